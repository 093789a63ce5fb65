package main

import (
	"fmt"
	"strconv"

	"github.com/anishathalye/porcupine"
)

// The kinds of call: those that are proposed, and then reads.
const (
	draw    = "draw"
	tick    = "tick"
	receipt = "receipt"
	reset   = "resource.reset"
	deploy  = "deploy"
	approve = "authority.approve"

	readPool     = "read pool"
	readWindow   = "read window"
	readApproval = "read approval"
)

// The codes that the model tells apart. Any other that allows is just allowed.
const (
	allowed         = "allowed"
	overBudget      = "resource.over_budget"
	escalated       = "escalated"
	approvalUsed    = "authority.approved"
	unknownApproval = "authority.unknown_approval"
	alreadyAnswered = "authority.already_answered"
)

type input struct {
	kind   string
	amount int64 // that is drawn, or that a receipt used
	// A receipt names a permit, which held an amount.
	permit, held int64
	// target is what is deployed, also for a call about its approval.
	target, approval string
}

type output struct {
	// seq is the Event's, or the last that a read saw. The Go client's reads do not say.
	seq      int64
	code     string
	approval string // that an escalation waits for
	spent    int64
	stage    string
}

// object names the budget or request that a call is about. No call is about two.
func (in input) object() string {
	switch in.kind {
	case draw, receipt, reset, readPool:
		return "pool"
	case tick, readWindow:
		return "window"
	}
	return in.target
}

// state is one budget's account (SPEC 10.2), or one request's approval (SPEC 11.4).
// It has no time, since nothing should expire in a run.
type state struct {
	seq             int64
	spent, since    int64
	approval, stage string
}

func (s state) step(in input, out output) (bool, state) {
	switch in.kind {
	case readPool, readWindow, readApproval:
		if out.seq != 0 && out.seq < s.seq {
			return false, s
		}
		if s.seq = max(s.seq, out.seq); in.kind != readApproval {
			return out.spent == s.spent, s
		} else if in.approval != s.approval {
			return out.stage == "", s
		}
		return out.stage == s.stage, s
	}
	if out.seq <= s.seq {
		return false, s
	}
	s.seq = out.seq
	want := s.decide(in)
	return out == want, s
}

// decide changes the state by the Action with its seq.
func (s *state) decide(in input) output {
	out := output{seq: s.seq, code: allowed}
	switch in.kind {
	case draw, tick: // SPEC 10.4
		if limit := map[string]int64{draw: poolLimit, tick: windowLimit}[in.kind]; in.amount > limit-s.spent {
			out.code = overBudget
		} else if s.spent += in.amount; s.since == 0 {
			s.since = s.seq
		}
	case receipt: // SPEC 10.6: nothing is given back to an account that is newer than the permit
		if s.since != 0 && s.since <= in.permit {
			s.spent -= in.held - in.amount
		}
	case reset: // SPEC 10.8
		s.spent, s.since = 0, 0
	case deploy: // SPEC 11.5
		if s.stage == "approved" {
			out.code, s.approval, s.stage = approvalUsed, "", ""
			break
		}
		if s.stage == "" {
			s.approval, s.stage = strconv.FormatInt(s.seq, 10), "waiting"
		}
		out.code, out.approval = escalated, s.approval
	case approve: // SPEC 11.6
		switch {
		case in.approval != s.approval:
			out.code = unknownApproval
		case s.stage == "approved":
			out.code = alreadyAnswered
		default:
			s.stage = "approved"
		}
	}
	return out
}

var model = porcupine.Model{
	Init: func() any { return state{} },
	Step: func(s, in, out any) (bool, any) { return s.(state).step(in.(input), out.(output)) },

	DescribeOperation: func(in, out any) string { return fmt.Sprintf("%v: %v", in, out) },
}

// byObject splits a history, which is linearizable if each part is.
func byObject(ops []porcupine.Operation) map[string][]porcupine.Operation {
	parts := map[string][]porcupine.Operation{}
	for _, op := range ops {
		object := op.Input.(input).object()
		parts[object] = append(parts[object], op)
	}
	return parts
}
