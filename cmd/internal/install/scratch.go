package install

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/intake/hostfiles"
	"github.com/agentvector/agentvector/laws/pattern"
)

// scratch returns the directories outside a workspace that the host has its agent write to, with ordinary tools.
// Those are Claude Code's plans, and its memories of this project and no other.
func (h *Host) scratch(workspace string) []string {
	if h.Name != claudeCode {
		return nil
	}
	project := regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(workspace, "-")
	return []string{hostfiles.User(h.folder, "plans"), hostfiles.User(h.folder, "projects/"+project+"/memory")}
}

// Policy returns Vigil's default policy, with room for what the host's agent keeps outside a workspace.
func (h *Host) Policy(workspace string) (string, error) {
	dirs := h.scratch(workspace)
	if dirs == nil {
		return "", nil
	}
	for i := range dirs {
		dirs[i] = pattern.Escape(dirs[i])
	}
	list, err := json.Marshal(dirs)
	return fmt.Sprintf("domain: vigil\nboundary: {write: %s}\n", list), err
}

// Cramped says what to add to the policy in force, if it leaves no such room.
func (h *Host) Cramped(ctx context.Context, k *agentvector.Kernel, workspace string) (string, error) {
	var closed []string
	for _, dir := range h.scratch(workspace) {
		d, err := k.Check(ctx, agentvector.Proposal{Actor: h.Name, Kind: "file.write", Args: agentvector.Args{"path": dir + "/a.md"}})
		if err != nil {
			return "", err
		}
		if d.Code == "boundary.outside_scope" {
			closed = append(closed, dir)
		}
	}
	if closed == nil {
		return "", nil
	}
	return fmt.Sprintf("%s cannot save its plans or memories until boundary.write in the policy lists %s.", h.Title, strings.Join(closed, " and ")), nil
}

// Room is Cramped for Claude Code, in the policy's own workspace. It is only advice, so an error gives none.
func Room(ctx context.Context, k *agentvector.Kernel) (lacks string) {
	h, _ := Named(claudeCode)
	if status, err := k.Status(ctx); err == nil {
		lacks, _ = h.Cramped(ctx, k, status.Workspace)
	}
	return lacks
}
