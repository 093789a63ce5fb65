package agentvector

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

const (
	// Status looks for maxNotices notices among the last noticeSpan Events.
	noticeSpan = 1000
	maxNotices = 10
)

// Entry is an Event of the log, as a person or a program reads it.
type Entry struct {
	Decision
	Time      time.Time        `json:"time"`
	Actor     string           `json:"actor"`
	Principal kernel.Principal `json:"principal"`
	Kind      string           `json:"kind"`
	// Args are redacted, and Found holds the effects that intake resolved.
	Args   kernel.Value `json:"args"`
	Found  kernel.Value `json:"found"`
	Labels kernel.Value `json:"labels"`
	// ErasedBy is the Event that had this one's body erased. Only its seq, time, decision, code and hash are then left.
	ErasedBy int64 `json:"erased_by,omitzero"`
}

// EntryOf describes an Event, such as package replay yields.
func EntryOf(e kernel.Event) Entry {
	a := &e.Action
	entry := Entry{decisionOf(&e), time.UnixMilli(a.Time).UTC(), a.Actor, a.Principal, a.Kind, a.Args, a.Found, a.Labels, 0}
	if e.Erased != nil {
		entry.ErasedBy, entry.Reason = e.Erased.By, fmt.Sprintf("erased by Event %d", e.Erased.By)
		entry.Verdicts, entry.Approval, entry.Notify = nil, "", false
		entry.Args, entry.Found, entry.Labels = kernel.Map(), kernel.Map(), kernel.Map()
	}
	return entry
}

// Approval is an escalated action that waits for a Steward.
type Approval struct {
	// ID is what Approve and Reject take.
	ID      string       `json:"id"`
	Actor   string       `json:"actor"`
	Kind    string       `json:"kind"`
	Args    kernel.Value `json:"args"`
	Found   kernel.Value `json:"found"`
	Reasons []string     `json:"reasons"`
	// Causes are the Verdicts that the Reasons put in words.
	Causes  []kernel.Verdict `json:"-"`
	Asked   time.Time        `json:"asked"`
	Expires time.Time        `json:"expires"`
}

// Approvals returns the approvals that wait for an answer, oldest first.
func (k *Kernel) Approvals(ctx context.Context) ([]Approval, error) {
	view, _, err := k.view(ctx, laws.ApprovalPrefix)
	if err != nil {
		return nil, err
	}
	var all []Approval
	for _, open := range laws.Approvals(view) {
		asked, err := k.Entries(ctx, open.Seq, open.Seq)
		if err != nil {
			return nil, err
		}
		e := asked[0]
		a := Approval{fmt.Sprint(open.Seq), e.Actor, e.Kind, e.Args, e.Found, nil, nil, e.Time, time.UnixMilli(open.Expires).UTC()}
		if e.ErasedBy != 0 {
			a.Reasons = []string{"what it asks for was " + e.Reason + ", so reject it"}
		}
		wait, _ := laws.Wait(e.Verdicts)
		for _, v := range e.Verdicts {
			if v.Decision == Escalate && v != wait {
				a.Reasons, a.Causes = append(a.Reasons, v.Reason()), append(a.Causes, v)
			}
		}
		all = append(all, a)
	}
	return all, nil
}

// Status is where a store stands.
type Status struct {
	Domain    string      `json:"domain"`
	Workspace string      `json:"workspace"`
	Events    int64       `json:"events"`
	Head      kernel.Hash `json:"head"`
	// Waiting counts the approvals that wait for an answer.
	Waiting int                 `json:"waiting"`
	Halts   []laws.Halt         `json:"halts"`
	Budgets []laws.BudgetStatus `json:"budgets"`
	Gauges  []laws.GaugeStatus  `json:"gauges"`
	laws.Modes
	// Notices are the latest allowed actions that the Steward should hear of.
	Notices []Entry `json:"notices"`
}

// Status returns where the store stands.
func (k *Kernel) Status(ctx context.Context) (Status, error) {
	view, head, err := k.view(ctx, laws.StatusPrefixes...)
	if err != nil {
		return Status{}, err
	}
	recent, err := k.Entries(ctx, max(head.Seq-noticeSpan+1, 1), head.Seq)
	if err != nil {
		return Status{}, err
	}
	notices := slices.DeleteFunc(recent, func(e Entry) bool { return !e.Notify })
	policy := view.Get(kernel.PolicyKey)
	return Status{
		Domain: policy.Get("domain").Text(), Workspace: policy.Get("workspace").Text(),
		Events: head.Seq, Head: head.Hash, Waiting: len(laws.Approvals(view)),
		Halts: laws.Halts(view), Budgets: laws.Budgets(view), Gauges: laws.Gauges(view), Modes: laws.ModesOf(view),
		Notices: notices[max(len(notices)-maxNotices, 0):],
	}, nil
}

// State returns the entries of State whose keys have a prefix, in order. It is
// how to read a fact and its version, a grant or a model's stage. SPEC.md gives the keys.
func (k *Kernel) State(ctx context.Context, prefix string) ([]kernel.Change, error) {
	view, _, err := k.view(ctx, prefix)
	if err != nil {
		return nil, err
	}
	var all []kernel.Change
	for key, value := range view.Scan(prefix) {
		all = append(all, kernel.Change{Key: key, Value: value})
	}
	return all, nil
}

// Head returns the end of the log.
func (k *Kernel) Head(ctx context.Context) (kernel.Head, error) {
	_, head, err := k.view(ctx)
	return head, err
}

// Entries reads the Events from one to another, which must not be past the Head.
func (k *Kernel) Entries(ctx context.Context, from, to int64) (all []Entry, err error) {
	for page, err := range ledger.Batches(ctx, k.backend.Events, from, to) {
		if err != nil {
			return nil, err
		}
		for e, err := range page.Events() {
			if err != nil {
				return nil, fmt.Errorf("the store is damaged at Event %d: %w; run avreplay verify", from+int64(len(all)), err)
			}
			all = append(all, EntryOf(*e))
		}
	}
	return all, nil
}
