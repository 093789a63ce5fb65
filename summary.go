package agentvector

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sort"
	"time"

	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/modules/vigil"
)

// maxTallied bounds what a Summary tells apart. Further names are counted under "".
const maxTallied = 10_000

// Summary is what agents have done since some time.
type Summary struct {
	Since time.Time `json:"since"`
	// From and To are its Events. If there are none, From is the greater.
	From int64 `json:"from"`
	To   int64 `json:"to"`

	// These count actions, and not receipts, readings or the Steward's commands.
	Allowed   int64 `json:"allowed"`
	Denied    int64 `json:"denied"`
	Escalated int64 `json:"escalated"`
	// NotEnforced counts the denials and escalations that a trial let run, and Failed the effects that ran and failed.
	NotEnforced int64 `json:"not_enforced"`
	Failed      int64 `json:"failed"`
	Erased      int64 `json:"erased"`

	// Spent has what model calls, spending and receipts add up to, by meter.
	Spent map[string]int64 `json:"spent"`
	// These have the commonest first.
	Actors   []Tally `json:"actors"`
	Refusals []Tally `json:"refusals"` // by code
	Changed  []Tally `json:"changed"`  // the paths that actions were let write or delete
	Hosts    []Tally `json:"hosts"`
}

// Tally is how often something came up, and the last Event in which it did.
type Tally struct {
	Name  string `json:"name"`
	Count int64  `json:"count"`
	Last  int64  `json:"last"`
}

// Summarize reads the log since a time.
func (k *Kernel) Summarize(ctx context.Context, since time.Time) (Summary, error) {
	_, head, err := k.view(ctx)
	from := 1 + int64(sort.Search(int(head.Seq), func(i int) bool {
		var at []Entry
		if err == nil {
			at, err = k.Entries(ctx, int64(i)+1, int64(i)+1)
		}
		return err != nil || !at[0].Time.Before(since)
	}))
	if err != nil {
		return Summary{}, err
	}
	s := summing{Summary{Since: since.UTC(), From: from, To: head.Seq, Spent: map[string]int64{}}, tallies{}, tallies{}, tallies{}, tallies{}, map[int64]kernel.Value{}}
	for batch, err := range ledger.Batches(ctx, k.backend.Events, from, head.Seq) {
		if err != nil {
			return Summary{}, err
		}
		for e, err := range batch.Events() {
			if err != nil {
				return Summary{}, err
			}
			s.see(e)
		}
	}
	s.Actors, s.Refusals, s.Changed, s.Hosts = s.actors.sorted(), s.refusals.sorted(), s.changed.sorted(), s.hosts.sorted()
	return s.Summary, nil
}

type summing struct {
	Summary
	actors, refusals, changed, hosts tallies
	estimates                        map[int64]kernel.Value // by permit, until its receipt
}

func (s *summing) see(e *kernel.Event) {
	a, runs := &e.Action, e.Decision() == Allow || laws.NotEnforced(e.Verdicts)
	switch {
	case e.Erased != nil:
		s.Erased++
	case a.Kind == laws.ReceiptKind && runs, a.Kind == laws.UseKind && runs:
		permit := a.Args.Get("permit").Int()
		for meter, amount := range a.Args.Get("used").Entries() {
			s.spend(meter, amount.Int()-s.estimates[permit].Get(meter).Int())
		}
		if delete(s.estimates, permit); a.Args.Get("outcome").Text() == "failed" {
			s.Failed++
		}
	case a.Principal.Has(kernel.Steward), a.Principal.Has(kernel.Ledger), a.Actor == vigil.Monitor, a.Kind == laws.ConfirmKind, a.Kind == laws.GaugeKind:
	default:
		*[...]*int64{Deny: &s.Denied, Escalate: &s.Escalated, Allow: &s.Allowed}[e.Decision()]++
		if s.actors.add(a.Actor, a.Seq); e.Decision() != Allow {
			if s.refusals.add(e.Verdicts[0].Code, a.Seq); runs {
				s.NotEnforced++
			}
		}
		if runs {
			s.effects(a)
		}
	}
}

func (s *summing) effects(a *kernel.Action) {
	for _, found := range a.Found.Get("paths").Items() {
		if laws.Op(found.Get("op").Text()).Changes() {
			s.changed.add(found.Get("path").Text(), a.Seq)
		}
	}
	for _, found := range a.Found.Get("hosts").Items() {
		s.hosts.add(found.Get("host").Text(), a.Seq)
	}
	var estimate kernel.Value
	switch a.Kind {
	case vigil.ModelKind:
		estimate = kernel.Map("tokens", a.Args.Get("tokens"), kernel.Money, a.Args.Get(kernel.Money))
	case laws.SpendKind:
		estimate = kernel.Map(a.Args.Get("meter").Text(), a.Args.Get("amount"))
	default:
		return
	}
	for meter, amount := range estimate.Entries() {
		s.spend(meter, amount.Int())
	}
	s.estimates[a.Seq] = estimate
}

func (s *summing) spend(meter string, amount int64) {
	if _, known := s.Spent[meter]; known || len(s.Spent) < maxTallied {
		s.Spent[meter] = min(s.Spent[meter]+amount, kernel.MaxInt)
	}
}

type tallies map[string]Tally

func (t tallies) add(name string, seq int64) {
	if _, known := t[name]; !known && len(t) >= maxTallied {
		name = ""
	}
	t[name] = Tally{name, t[name].Count + 1, seq}
}

func (t tallies) sorted() []Tally {
	return slices.SortedFunc(maps.Values(t), func(a, b Tally) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Name, b.Name)) })
}
