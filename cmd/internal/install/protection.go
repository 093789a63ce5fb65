package install

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/intake/hostfiles"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws/pattern"
)

// Unprotected returns those of the program and the host's settings that no rule of the policy in force guards.
// To be outside the agent's scope is not enough, since a trial lifts that.
func (h *Host) Unprotected(ctx context.Context, k *agentvector.Kernel, program, workspace string) (open []string, err error) {
	files := slices.Concat([]string{program, h.Settings(workspace), h.Settings("")}, h.layers(workspace))
	switch h.Name {
	case gemini:
		files = append(files, geminiTrustFile())
	case openClaw:
		files = append(files, pluginDir()+"/index.js")
	}
	for _, file := range files {
		// A link's name may be guarded while the file behind it is not.
		target, err := hostfiles.Real(file)
		if err != nil || file == "" || slices.Contains(open, target) {
			continue
		}
		d, err := k.Check(ctx, agentvector.Proposal{Actor: h.Name, Kind: "file.write", Args: agentvector.Args{"path": target}})
		if err != nil {
			return nil, err
		}
		if !guarded(d.Verdicts) {
			open = append(open, target)
		}
	}
	return open, nil
}

func guarded(verdicts []kernel.Verdict) bool {
	return slices.ContainsFunc(verdicts, func(v kernel.Verdict) bool {
		return v.Code == "boundary.read_only" || v.Code == "boundary.protected_path"
	})
}

// Exposed says what to do about the files that Unprotected returned.
func Exposed(files []string) string {
	return fmt.Sprintf("the policy in force does not protect %s, so the agent might switch the guard off; "+
		"apply the policy again, with this av and the host's environment: av policy apply FILE (av policy show prints it)", strings.Join(files, ", "))
}

// vouched reports whether the policy names that very file as part of the governor, as it does the av that applied it.
func vouched(ctx context.Context, k *agentvector.Kernel, program string) bool {
	policy, err := k.State(ctx, kernel.PolicyKey)
	return err == nil && len(policy) > 0 && slices.Contains(policy[0].Value.Get("boundary").Get("governor").Texts(), pattern.Escape(program))
}
