// Package agentvector decides whether an agent's action may run, records the
// decision durably, and only then answers.
//
// Make a store once with [Init], then [Open] it, or [Dial] a service that holds it.
// [InMemory] gives the same Kernel for tests.
//
// An agent's host needs one method. [Kernel.Do] governs an effect from decision to
// receipt, and [Kernel.Run] and [Kernel.Transport] are Do for commands and for HTTP.
// [Kernel.Propose] only decides.
//
// The other methods are for whoever oversees the agent. Some read, such as
// [Kernel.Status] and [Kernel.Approvals]. The rest act as the Steward, such as
// [Kernel.Approve], [Kernel.Halt] and [Kernel.ApplyPolicy]: keep them out of the agent's reach.
package agentvector

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

// Errors to test for with errors.Is. After any error, the action must not run.
var (
	// ErrNoStore comes from Open, for a directory that Init has not made a store.
	ErrNoStore = ledger.ErrNoStore
	// ErrExists comes from Init, for a directory that is one already.
	ErrExists = ledger.ErrExists
	// ErrInvalid means that a Proposal is malformed. Nothing was recorded.
	ErrInvalid = ledger.ErrInvalid
	// ErrIDReused means that the id was given to a different Proposal before.
	ErrIDReused = ledger.ErrIDReused
	// ErrUnauthenticated means that the token is missing, unknown, revoked or expired.
	ErrUnauthenticated = ledger.ErrUnauthenticated
	// ErrForbidden means that the token may not name that actor, or read that.
	ErrForbidden = ledger.ErrForbidden
	// ErrUnavailable means that no node, or no quorum, could be reached. Nothing was recorded.
	ErrUnavailable = ledger.ErrUnavailable
	// ErrBusy means that too much is waiting to be decided. Nothing was recorded.
	ErrBusy = ledger.ErrBusy
	// ErrUnknown means that the decision may have been recorded. Retry with the same id.
	ErrUnknown = ledger.ErrUnknown
	// ErrFailed means that the disk is full or failing. Mend it, then Close and Open.
	ErrFailed = ledger.ErrFailed
	// ErrClosed comes from a Kernel after Close.
	ErrClosed = ledger.ErrClosed
)

// Kernel decides proposals against one store. It is safe for concurrent use.
type Kernel struct {
	*store
	backend api.Backend
	token   string
	name    atomic.Pointer[string] // the token's, once it is known
}

// store is what the Kernels for one ledger share, whatever their tokens.
type store struct {
	files     vfs.FS // where dir is, if it is on this machine
	dir       string
	rehearsal bool // nothing is stored
	prepare   api.Prepare
	intake    atomic.Pointer[intake.Intake]
}

func newKernel(backend api.Backend, s *store) *Kernel {
	if s.prepare == nil {
		s.prepare = (*intake.Intake).Prepare
	}
	return &Kernel{store: s, backend: backend}
}

func init() {
	api.NewKernel = func(b api.Backend, prepare api.Prepare) any { return newKernel(b, &store{prepare: prepare}) }
}

// Version returns the release, as the Go toolchain stamped it.
func Version() string {
	const module = "github.com/agentvector/agentvector"
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
			if m.Path == module && m.Version != "" && m.Version != "(devel)" {
				return m.Version
			}
		}
	}
	return "devel"
}

func options() ledger.Options { return ledger.Options{Domains: domainlaws.All(), Release: Version()} }

// Init makes a store in dir, which must be new or empty, and leaves the Steward's key in it.
func Init(dir string, policy Policy) error {
	k, err := InitAt(dir, policy, nil)
	if err != nil {
		return err
	}
	return k.Close()
}

// InitAt is Init for a history that has its own times, such as an imported log. It
// returns the Kernel, whose Events take their times from the clock, and which
// nothing else can open until it is closed. A nil clock is the machine's.
func InitAt(dir string, policy Policy, clock *Clock) (*Kernel, error) {
	opts := options()
	resolved, places, err := policy.resolve(dir, "")
	if err != nil {
		return nil, err
	}
	if opts.Places = places; clock != nil {
		opts.Clock = clock.Now
	}
	l, err := ledger.Create(dir, resolved, opts)
	if errors.Is(err, ledger.ErrLocked) {
		return nil, fmt.Errorf("%w at %s", ErrExists, dir)
	} else if err != nil {
		return nil, err
	}
	return newKernel(l, &store{files: vfs.Default, dir: dir}), nil
}

// Open connects to the store in dir. Any number of processes may do so at once:
// one holds the store and serves the others, and another takes over when it closes.
func Open(ctx context.Context, dir string) (*Kernel, error) {
	dir, err := api.Locate(dir)
	if err != nil {
		return nil, err
	}
	conn, err := api.Attach(ctx, dir, options())
	if err != nil {
		return nil, err
	}
	return newKernel(conn, &store{files: vfs.Default, dir: dir}), nil
}

// InMemory returns a Kernel that stores nothing and has no secrets of its own, so
// the same proposals at the same times give the same hashes. It honours a
// Proposal's At and Principal. A nil clock is the machine's.
func InMemory(policy Policy, clock *Clock) (*Kernel, error) {
	resolved, _, err := policy.resolve("", "")
	if err != nil {
		return nil, err
	}
	opts := options()
	opts.FS, opts.Rehearsal, opts.Salt = vfs.NewMem(), true, func([]byte) {}
	if clock != nil {
		opts.Clock = clock.Now
	}
	const dir = "store"
	l, err := ledger.Create(dir, resolved, opts)
	if err != nil {
		return nil, err
	}
	return newKernel(l, &store{files: opts.FS, dir: dir, rehearsal: true}), nil
}

// WithToken returns the same Kernel, acting as the holder of a token instead of
// as the agent that each Proposal names.
func (k *Kernel) WithToken(token string) *Kernel {
	backend := k.backend
	if remote, ok := backend.(*api.Remote); ok {
		backend = remote.As(token)
	}
	return &Kernel{store: k.store, backend: backend, token: token}
}

// Close releases the store, or the connections to the service.
func (k *Kernel) Close() error { return k.backend.Close() }

// view returns the part of State under some prefixes, at the ledger's time.
func (k *Kernel) view(ctx context.Context, prefixes ...string) (kernel.View, kernel.Head, error) {
	x, err := k.backend.Read(ctx, prefixes)
	if err != nil {
		return kernel.View{}, x.Head, err
	}
	for _, entry := range x.Entries {
		if entry.Key != kernel.PolicyKey {
			continue
		}
		if err := ledger.CheckDomain(entry.Value, domainlaws.All()); err != nil {
			return kernel.View{}, x.Head, err
		}
	}
	return x.View(), x.Head, nil
}

// refresh reads the policy in force, which another process may have changed, and returns its Intake.
func (k *Kernel) refresh(ctx context.Context) (*intake.Intake, error) {
	x, err := k.backend.Read(ctx, []string{kernel.PolicyKey})
	if err != nil {
		return nil, err
	}
	if len(x.Entries) == 0 {
		return nil, errors.New("the store has no policy")
	}
	if in := k.intake.Load(); in != nil && in.Policy == x.Entries[0].Value {
		return in, nil
	}
	if err := ledger.CheckDomain(x.Entries[0].Value, domainlaws.All()); err != nil {
		return nil, err
	}
	in, err := intake.New(x.Entries[0].Value)
	if err == nil {
		k.intake.Store(in)
	}
	return in, err
}
