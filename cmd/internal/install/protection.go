package install

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/toolcall"
	"github.com/agentvector/agentvector/internal/intake/hostfiles"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws/pattern"
)

// Protect has the policy in force guard the program and the host's settings, which may have moved since
// it was applied. It reports whether that took applying it again, which changes no other rule.
func (h *Host) Protect(ctx context.Context, k *agentvector.Kernel, program, workspace string) (applied bool, err error) {
	open, err := h.unprotected(ctx, k, program, workspace)
	if err != nil || open == nil {
		return false, err
	}
	text, err := k.Policy(ctx)
	if err == nil {
		_, err = k.ApplyPolicy(ctx, agentvector.Policy{YAML: text})
	}
	if err == nil {
		if open, err = h.unprotected(ctx, k, program, workspace); err == nil && open != nil {
			err = errors.New("add them to boundary.read_only and boundary.governor")
		}
	}
	if err != nil {
		return false, fmt.Errorf("the hook was not installed, since %s: %w", exposed(open), err)
	}
	return true, nil
}

// unprotected returns those of the program and the host's settings that no rule of the policy in force guards.
// To be outside the agent's scope is not enough, since a trial lifts that.
func (h *Host) unprotected(ctx context.Context, k *agentvector.Kernel, program, workspace string) (open []string, err error) {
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

func exposed(files []string) string {
	return "the policy in force does not protect " + strings.Join(files, ", ")
}

// vouched reports whether the policy names that very file as part of the governor, as it does the av that applied it.
func vouched(ctx context.Context, k *agentvector.Kernel, program string) bool {
	policy, err := toolcall.Policy(ctx, k)
	return err == nil && slices.Contains(policy.Get("boundary").Get("governor").Texts(), pattern.Escape(program))
}
