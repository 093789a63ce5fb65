package mcpproxy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/toolcall"
	"github.com/agentvector/agentvector/laws"
)

const (
	// patience bounds the wait for the store and for the server's list of tools.
	patience = time.Minute
	// codeRefused is the JSON-RPC error for a resource or a prompt, whose results cannot say that they failed.
	codeRefused = 403
)

// permit is an allowed call that has no receipt yet.
type permit struct {
	agentvector.Decision
	// call is the same for each round of a call that asks for input.
	call string
}

// govern decides a request, and forwards or answers it.
func (r *relay) govern(ctx context.Context, x *exchange) {
	deciding, stop := context.WithTimeout(ctx, patience)
	defer stop()
	allowed, err := r.decide(deciding, x)
	if err == nil {
		r.forward(ctx, x, allowed)
		return
	}
	text := explain(err)
	response := &jsonrpc.Response{ID: x.ID, Error: &jsonrpc.Error{Code: codeRefused, Message: text}}
	if x.Method == callTool {
		// A client shows the model a result, and may keep an error from it.
		response.Error = nil
		response.Result, _ = json.Marshal(object{"resultType": "complete", "isError": true, "content": []any{object{"type": "text", "text": text}}})
	}
	r.end(x, func() { r.toClient(response) })
}

func (r *relay) decide(ctx context.Context, x *exchange) (*permit, error) {
	p, err := r.proposal(ctx, x)
	if err != nil {
		return nil, err
	}
	call, err := json.Marshal([]any{p, x.Method, x.params["name"], x.params["uri"], x.params["arguments"]})
	if err != nil {
		return nil, err
	}
	if allowed, err := r.resume(ctx, x, p, digest(call)); allowed != nil || err != nil {
		return allowed, err
	}
	d, err := r.propose(ctx, p)
	if err != nil {
		return nil, err
	}
	return &permit{d, digest(call)}, nil
}

// propose returns a *Refusal unless the action may run.
func (r *relay) propose(ctx context.Context, p agentvector.Proposal) (agentvector.Decision, error) {
	d, err := r.Kernel.Propose(ctx, p)
	if err == nil && !d.Allowed() {
		err = &agentvector.Refusal{Decision: d}
	}
	return d, err
}

// invalid is a fault in a call that the model can mend.
type invalid struct{ error }

func invalidf(format string, args ...any) error { return invalid{fmt.Errorf(format, args...)} }

// explain tells the model why its call did not run, and what to do.
func explain(err error) string {
	refusal, refused := errors.AsType[*agentvector.Refusal](err)
	_, mendable := errors.AsType[invalid](err)
	switch {
	case refused && refusal.Decision.Outcome == agentvector.Escalate:
		return fmt.Sprintf("AgentVector held this call for approval, and it did not run: %v [%s]. Ask the user to run: av approve %s. "+
			"After that, make the call again with exactly the same arguments, and it will run once.", err, refusal.Decision.Code, refusal.Decision.Approval)
	case refused:
		return fmt.Sprintf("AgentVector denied this call, and it did not run: %v [%s]. Do not try to reach the same effect another way.", err, refusal.Decision.Code)
	case mendable || errors.Is(err, agentvector.ErrInvalid):
		return fmt.Sprintf("AgentVector cannot judge this call as it is, so it did not run: %v.", err)
	}
	return fmt.Sprintf("AgentVector could not decide this call, so it did not run: %v. Tell the user, who can check the store with: av status", err)
}

// conclude records how an allowed call went.
func (r *relay) conclude(allowed *permit, response *jsonrpc.Response) {
	if allowed == nil {
		return
	}
	result, err := toolcall.Decode(response.Result, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	switch {
	case errors.Is(err, toolcall.ErrTooMany): // it is passed on unread
		r.settle(allowed, "")
	case response.Error != nil || err != nil || get[bool](result, "isError"):
		r.settle(allowed, "failed")
	case result["resultType"] == "input_required":
		r.pause(allowed, get[string](result, "requestState"))
	case result["task"] != nil || result["resultType"] == "task": // it has only begun
		r.settle(allowed, "")
	default:
		r.settle(allowed, "ok")
	}
}

// settle records a permit's receipt, whose outcome is "" if nobody knows it.
func (r *relay) settle(allowed *permit, outcome string) {
	if allowed == nil {
		return
	}
	ctx, stop := context.WithTimeout(context.Background(), patience)
	defer stop()
	args := agentvector.Args{"permit": allowed.Seq}
	if outcome != "" {
		args["outcome"] = outcome
	}
	// The effect has happened, so its result is the client's whatever the store says.
	if _, err := r.propose(ctx, r.as(laws.ReceiptKind, args)); err != nil {
		r.Warn("av mcp: the receipt for Event %d was not recorded: %v", allowed.Seq, err)
	}
}

func (r *relay) as(kind string, args agentvector.Args) agentvector.Proposal {
	return agentvector.Proposal{Actor: r.Actor, Kind: kind, Args: args, Labels: map[string]string{"mcp": r.Server.Name}}
}
