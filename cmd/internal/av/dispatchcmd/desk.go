package dispatchcmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/intake/roster"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/dispatch"
)

// desk is where a release is judged, and nothing is kept.
type desk struct {
	*base.Rehearsal
	// history says where the crew's history came from.
	history string
}

// standIn proposes a release that is only tried, and the history that goes with it.
var standIn = kernel.Principal{Name: "(a dispatcher)", Roles: []string{dispatch.Dispatcher, dispatch.CrewScheduler}}

// findDesk takes the policy that is named, or else the store, or else the policy beside the release.
// A policy file comes with the history beside the release, if there is one.
func (a app) findDesk(ctx context.Context, policy, release string) (*desk, error) {
	if policy == "" {
		r, err := a.RehearseStore(ctx, domainlaws.Dispatch, "")
		if errors.Is(err, agentvector.ErrForbidden) {
			err = fmt.Errorf("%w, or use av dispatch sign --dry-run", err)
		}
		// A store that was asked for is never passed over.
		if a.Asked() || !base.Absent(err) {
			return &desk{Rehearsal: r}, err
		}
		if policy = beside(release, "policy.yaml"); policy == "" {
			return nil, fmt.Errorf("there is no store for DispatchLaw here, and no policy.yaml beside %s; give --policy FILE or --store DIR", release)
		}
	}
	r, err := a.RehearsePolicy(domainlaws.Dispatch, policy)
	return &desk{r, beside(release, "history.csv")}, err
}

// beside returns the path of a file in another's directory, or "" if it is not there.
func beside(file, name string) string {
	path := filepath.Join(filepath.Dir(file), name)
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		return ""
	}
	return path
}

// learn takes in the crew's history, as av dispatch import would at a time.
func (d *desk) learn(ctx context.Context, history io.Reader, at time.Time) error {
	proposals, err := roster.Proposals(history, time.Time{})
	if err != nil {
		return fmt.Errorf("%s cannot be read:\n%w", d.history, err)
	}
	for _, p := range proposals {
		p.At = at
		if err := d.Take(ctx, p, standIn); err != nil {
			return fmt.Errorf("%s: %w", d.history, err)
		}
	}
	return nil
}

func (a app) readRelease(file string) (agentvector.Proposal, error) {
	text, err := a.ReadText(file)
	if err != nil {
		return agentvector.Proposal{}, err
	}
	return parseRelease(file, text)
}

func parseRelease(file, text string) (agentvector.Proposal, error) {
	p, err := intake.ReadDocument(file, text, "release", &dispatch.Base.Kinds[0])
	return agentvector.Proposal(p), err
}
