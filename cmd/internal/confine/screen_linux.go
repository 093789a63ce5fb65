package confine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/intake/paths"
)

// screened returns the Kernel for a sandbox's hooks. It reads no file that the sandbox lacks, since
// a script can ask it any number of questions, and its answers would spell a secret out.
func (p *plan) screened(sandbox *vouching) *agentvector.Kernel {
	disk := paths.Screened(func(f *os.File) error {
		if info, err := f.Stat(); err != nil || info.IsDir() {
			return err
		}
		// By what was opened, since a link can be swapped in after any look at a name.
		name, err := os.Readlink(fmt.Sprint("/proc/self/fd/", f.Fd()))
		switch name = strings.TrimSuffix(name, " (deleted)"); {
		case err != nil:
			return errors.New("the file's name is unknown")
		case p.shows(name):
			return nil
		}
		return fs.ErrPermission
	})
	return api.NewKernel(sandbox, func(in *intake.Intake, ctx context.Context, proposal intake.Proposal) (intake.Prepared, error) {
		return in.PrepareOn(ctx, proposal, disk)
	}).(*agentvector.Kernel)
}
