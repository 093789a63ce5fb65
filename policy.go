package agentvector

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/intake/paths"
	"github.com/agentvector/agentvector/internal/intake/policy"
	"github.com/agentvector/agentvector/kernel"
)

// Policy says where a policy comes from. Set File or YAML, or neither for Vigil's defaults.
type Policy struct {
	// File is a YAML file, which the policy then protects from the agent.
	File string
	// YAML is the policy's text.
	YAML string
	// Workspace is the directory that the agent works in. It replaces the one
	// that the policy names. With neither, it is the current directory, or for
	// Kernel.ApplyPolicy the store's workspace.
	Workspace string
}

// Validate returns the Policy's resolved workspace, or what is wrong with it,
// each fault with its line.
func (p Policy) Validate() (workspace string, err error) {
	resolved, _, err := p.resolve("", "")
	return resolved.Get("workspace").Text(), err
}

// Show returns the Policy as YAML, with its defaults filled in and its paths resolved.
func (p Policy) Show() (string, error) {
	resolved, _, err := p.resolve("", "")
	if err != nil {
		return "", err
	}
	return show(resolved)
}

func show(resolved kernel.Value) (string, error) {
	text, err := policy.Show(resolved)
	return string(text), err
}

func (p Policy) resolve(store, workspace string) (resolved, places kernel.Value, err error) {
	src := policy.Source{File: p.File, Workspace: p.Workspace, Fallback: workspace, Store: store}
	// Nobody means to hand over the whole home or disk by standing in it.
	if here, err := os.Getwd(); err == nil && workspace == "" && here != "/" && here != paths.Home() {
		src.Fallback = here
	}
	switch {
	case p.File == "":
		src.Text = []byte(cmp.Or(p.YAML, "domain: vigil"))
	case p.YAML != "":
		return resolved, places, errors.New("a Policy has a File or YAML, not both")
	default:
		if src.Text, err = policy.ReadFile(p.File); err != nil {
			return resolved, places, err
		}
	}
	return policy.Resolve(src)
}

// Policy returns the policy in force as YAML, defaults included.
func (k *Kernel) Policy(ctx context.Context) (string, error) {
	in, err := k.refresh(ctx)
	if err != nil {
		return "", err
	}
	return show(in.Policy)
}

// ApplyPolicy replaces the policy, as the Steward. Approvals and halts carry over, and so does
// the spending of a budget that keeps its name, meter, per and window.
func (k *Kernel) ApplyPolicy(ctx context.Context, p Policy) (Decision, error) {
	in, err := k.refresh(ctx)
	if err != nil {
		return Decision{}, err
	}
	dir := k.dir
	if k.rehearsal {
		dir = ""
	} else if dir == "" {
		x, err := k.backend.Read(ctx, nil)
		if err != nil {
			return Decision{}, err
		}
		dir = x.Store
	}
	return k.amend(ctx, func(actor string) (intake.Prepared, error) {
		resolved, places, err := p.resolve(dir, in.Policy.Get("workspace").Text())
		if err != nil {
			return intake.Prepared{}, fmt.Errorf("the policy in force is unchanged:\n%w", err)
		}
		return intake.Amendment(actor, resolved, places), nil
	})
}
