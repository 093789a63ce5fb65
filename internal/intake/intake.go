// Package intake is the only place that looks at the world. It turns a Proposal
// into an Action that holds all that a decision needs, and no secret, so that
// replay never needs the original machine.
package intake

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/intake/paths"
	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/internal/intake/units"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/modules/tools"
	"github.com/agentvector/agentvector/modules/vigil"
)

const (
	// maxID leaves room under kernel.MaxName for the ids that Do derives.
	maxID = 200
	// maxLabels is enough to find an Action by, and too few to store data in.
	maxLabels = 16
	// MaxText bounds an argument that is stored, such as a command.
	MaxText = 256 << 10
	// maxFound bounds what expansion can add to one Event.
	maxFound = 2 << 20
)

// Proposal is an action as its proposer states it. agentvector.Proposal documents the fields.
type Proposal struct {
	ID        string
	Actor     string
	Kind      string
	Args      map[string]any
	Labels    map[string]string
	At        time.Time
	Principal *kernel.Principal
}

// Prepared is a Proposal after intake.
type Prepared struct {
	Action kernel.Action
	// Fingerprint covers the unredacted arguments. The ledger keys it before it is stored.
	Fingerprint [sha256.Size]byte
	Target      Target
}

// Target is the one file that a file action or a download names.
type Target struct {
	Op   laws.Op
	Path string      // real, and not redacted
	Info fs.FileInfo // what was there, if anything
	Tree bool        // the operation was judged to reach all below it
}

// Intake prepares proposals for a ledger with one policy. The policy gives it
// the kinds, the default directory, and the rules for searching a tree.
type Intake struct {
	Policy     kernel.Value
	Digest     string // of the Policy
	workspace  string
	kinds      map[string]kernel.Kind
	meters     units.Meters
	tools      map[string][]tools.Argument
	watch      func() (vigil.Watch, *kernel.Fault)
	homeRules  func() homeRules
	proseRules func() proseRules
	lastHome   atomic.Pointer[ownHome]
}

// New returns the Intake for a resolved policy.
func New(policy kernel.Value) (*Intake, error) {
	domain := domainlaws.Named(policy.Get("domain").Text())
	if domain == nil {
		return nil, fmt.Errorf("this release has no Domain Law %s", policy.Get("domain"))
	}
	in := &Intake{Policy: policy, Digest: policy.Digest(), workspace: policy.Get("workspace").Text(), kinds: map[string]kernel.Kind{}, tools: map[string][]tools.Argument{}}
	for _, kind := range domain.Kinds(policy) {
		in.kinds[kind.Name] = kind
	}
	in.meters = units.MetersOf(policy)
	if slices.Contains(domain.Modules, tools.Module) {
		for name, tool := range policy.Get(tools.Module.Name).Entries() {
			in.tools[name] = tools.Arguments(tool)
		}
	}
	in.watch = sync.OnceValues(func() (vigil.Watch, *kernel.Fault) { return vigil.NewWatch(policy) })
	in.homeRules = sync.OnceValue(func() homeRules { return newHomeRules(policy) })
	in.proseRules = proseRulesOf(policy)
	return in, nil
}

// Cites reports whether an Action names an earlier Event, which the ledger will look up.
func (in *Intake) Cites(a *kernel.Action) bool {
	citation := in.kinds[a.Kind].Cites
	return citation != nil && a.Args.Get(citation.Arg).Exists()
}

// Prepare checks a Proposal, looks at what it would touch, and redacts it.
func (in *Intake) Prepare(ctx context.Context, p Proposal) (Prepared, error) {
	return in.PrepareOn(ctx, p, paths.Local)
}

// PrepareOn is Prepare with a view of the disk.
func (in *Intake) PrepareOn(ctx context.Context, p Proposal, disk paths.Disk) (Prepared, error) {
	out, err := in.prepare(ctx, p, disk)
	return out, redacted(err)
}

// PrepareBlind is Prepare for an action that will run on another machine. Its
// result depends on the Proposal and the policy alone: paths are taken as they
// are written, and what only the disk could tell is unknown.
func (in *Intake) PrepareBlind(ctx context.Context, p Proposal) (Prepared, error) {
	return in.PrepareOn(ctx, p, paths.Remote)
}

// redacted returns an error that can be shown, whatever it quotes.
func redacted(err error) error {
	if err == nil {
		return nil
	}
	text, _ := redact.Text(err.Error())
	return errors.New(text)
}

func (in *Intake) prepare(ctx context.Context, p Proposal, disk paths.Disk) (Prepared, error) {
	if err := checkNames(p); err != nil {
		return Prepared{}, err
	}
	labels, err := readLabels(p.Labels)
	if err != nil {
		return Prepared{}, err
	}
	out := Prepared{Action: kernel.Action{ID: p.ID, Actor: p.Actor, Kind: p.Kind, Labels: labels}}
	if !p.At.IsZero() {
		if out.Action.Time = p.At.UnixMilli(); out.Action.Time <= 0 {
			return Prepared{}, errors.New("at must be after the start of 1970")
		}
	}
	if p.Principal != nil {
		out.Action.Principal = kernel.Principal{Name: cmp.Or(p.Principal.Name, p.Actor), Roles: p.Principal.Roles}
	}

	var args kernel.Value
	kind, known := in.kinds[p.Kind]
	if known {
		if args, err = (argReader{in.workspace, in.meters, disk}).args(p.Args, &kind); err != nil {
			return Prepared{}, err
		}
	}
	// An action that took a receipt's id would keep that receipt from being recorded.
	if strings.HasPrefix(p.ID, receiptPrefix) && (p.Kind != laws.ReceiptKind || p.ID != ReceiptID(args.Get("permit").Int())) {
		return Prepared{}, fmt.Errorf("an id that begins with %s is kept for the receipt of that permit", receiptPrefix)
	}
	if !known {
		// The kernel will deny it. Nothing says which arguments are secret, so none is kept.
		text, err := json.Marshal(p.Args, json.Deterministic(true))
		if err != nil {
			return Prepared{}, fmt.Errorf("args: %w", err)
		}
		out.Fingerprint = fingerprint(p, kernel.Of(string(text)))
		return out, nil
	}
	out.Fingerprint = fingerprint(p, args)
	f := finder{Intake: in, ctx: ctx, disk: disk, given: p.Args, out: &out}
	out.Action.Args = f.redactArgs(args, &kind.Args, in.tools[p.Kind] != nil)
	if out.Action.Found, err = f.find(&kind, args); err != nil {
		return Prepared{}, errors.New(f.hide(err.Error()))
	}
	// A search that was cut short has found only part of the truth.
	return out, ctx.Err()
}

const receiptPrefix = "receipt:"

// ReceiptID is the id of a permit's receipt, unless the receipt is given another.
func ReceiptID(permit int64) string { return fmt.Sprint(receiptPrefix, permit) }

func fingerprint(p Proposal, args kernel.Value) [sha256.Size]byte {
	return sha256.Sum256(kernel.Map("actor", p.Actor, "args", args, "kind", p.Kind).Encode())
}

func checkNames(p Proposal) error {
	for _, name := range [...][2]string{{"actor", p.Actor}, {"kind", p.Kind}, {"id", p.ID}} {
		switch of, is := name[0], name[1]; {
		case is == "" && of == "id":
		case is == "":
			return fmt.Errorf("the proposal has no %s", of)
		case !kernel.ValidName(is):
			return fmt.Errorf("the %s must be %s", of, kernel.NameRule)
		case redact.InName(is):
			return fmt.Errorf("the %s holds a credential, and would be stored as it is", of)
		}
	}
	if len(p.ID) > maxID {
		return fmt.Errorf("the id is longer than %d bytes", maxID)
	}
	if p.Kind == kernel.ApplyKind {
		return errors.New("a policy is applied with av policy apply, not proposed")
	}
	return nil
}

func readLabels(labels map[string]string) (kernel.Value, error) {
	if len(labels) == 0 {
		return kernel.Value{}, nil
	}
	if len(labels) > maxLabels {
		return kernel.Value{}, fmt.Errorf("there are more than %d labels", maxLabels)
	}
	var pairs []any
	for key, value := range labels {
		if !kernel.ValidName(key) || redact.InName(key) || len(value) > kernel.MaxName {
			return kernel.Value{}, fmt.Errorf("a label's key must be %s, and its value no longer", kernel.NameRule)
		}
		// With its key, which may be what shows it to be a secret.
		if _, secrets := redact.Text(key + "=" + value); secrets != nil {
			value = redact.Mark
		}
		pairs = append(pairs, key, value)
	}
	return kernel.Map(pairs...), nil
}

// Amendment prepares the Action that applies a resolved policy.
func Amendment(actor string, policy, places kernel.Value) Prepared {
	args := kernel.Map("policy", policy)
	return Prepared{
		Action:      kernel.Action{Actor: actor, Kind: kernel.ApplyKind, Args: args, Found: kernel.Map("places", places)},
		Fingerprint: fingerprint(Proposal{Actor: actor, Kind: kernel.ApplyKind}, args),
	}
}
