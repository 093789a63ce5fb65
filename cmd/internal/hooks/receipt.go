package hooks

import (
	"context"
	"regexp"
	"strings"
	"sync"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/laws"
)

// The outcomes of a receipt.
const (
	succeeded = "ok"
	failed    = "failed"
)

// maxAlike bounds the calls with no id, and the same input, that wait for their receipts.
const maxAlike = 16

// permit is an action that the host was left to run.
type permit struct {
	Seq      int64  `json:"seq"`
	Approval string `json:"approval,omitempty"` // what the host's prompt asks for, if anything
}

// callKey is the same for the events before and after a call.
func (e *event) callKey() string {
	if e.call != "" {
		return digest(e.host.Name, e.session, e.agent, e.call)
	}
	return digest(e.host.Name, e.session, e.agent, e.tool, encode(e.input))
}

// expect notes a call's permits, for the event that follows it.
func (g *Guard) expect(e *event, permits []permit) error {
	if e.host.Name == Cursor && e.call == "" {
		return nil // none follows
	}
	return update(&g.notes, e.callKey(), func(calls [][]permit) [][]permit {
		if e.call != "" {
			calls = nil
		}
		return append(calls[max(len(calls)-maxAlike+1, 0):], permits)
	})
}

// settle records that a call has run. Of several alike it takes the latest, since the host may have refused an earlier one.
func (g *Guard) settle(ctx context.Context, e *event) error {
	g.overlaps.finish(e.call)
	var permits []permit
	err := update(&g.notes, e.callKey(), func(calls [][]permit) [][]permit {
		if len(calls) == 0 {
			return nil
		}
		permits = calls[len(calls)-1]
		return calls[:len(calls)-1]
	})
	if err != nil {
		return err
	}
	var proposals []agentvector.Proposal
	for _, p := range permits {
		receipt := agentvector.Args{"permit": p.Seq, "outcome": optional(e.outcome)}
		if p.Approval != "" {
			// OpenClaw reports a call that the person refused as an error too, so that shows no approval.
			if e.host.Name == OpenClaw && e.raw.in("event").set("error") {
				return nil
			}
			proposals = append(proposals, e.proposal(action{laws.ConfirmKind, agentvector.Args{"approval": p.Approval, "host": e.host.Name}}))
			receipt["used"] = agentvector.Args{"calls": 1} // an escalation was charged nothing
		}
		proposals = append(proposals, e.proposal(action{laws.ReceiptKind, receipt}))
	}
	return g.record(ctx, proposals)
}

var exitLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)^\(?(?:exit code:|(?:process|command) exited with code) (-?\d+)\)?$`)
})

// outcomeOf reads the result of a tool, for a host that reports a failed command as it does any other.
func outcomeOf(result any) string {
	switch result := result.(type) {
	case string:
		if strings.HasPrefix(result, "{") {
			if inner, err := decode([]byte(result)); err == nil {
				return outcomeOf(map[string]any(inner))
			}
		}
		// Hosts write the status before the output or after it.
		const margin = 512
		ends := result[:min(len(result), margin)] + "\n" + result[max(len(result)-margin, 0):]
		if status := exitLine().FindStringSubmatch(ends); status != nil && status[1] != "0" {
			return failed
		}
	case map[string]any:
		o := object(result)
		if o.set("error") || o.set("isError") || o["success"] == false {
			return failed
		}
		for _, key := range []string{"exit_code", "exitCode"} {
			if o[key] != nil && encode(o[key]) != "0" {
				return failed
			}
		}
		for _, key := range []string{"llmContent", "metadata", "details"} {
			if outcomeOf(o[key]) == failed {
				return failed
			}
		}
	}
	return succeeded
}
