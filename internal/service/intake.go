package service

import (
	"context"
	"fmt"
	"time"

	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/modules/vigil"
)

// A few bytes of shell can take intake a second, and have megabytes of effects. These are
// what all the proposals of one request may take before the rest are refused.
const (
	maxFound  = 8 << 20
	maxIntake = 10 * time.Second
)

// The ways of intake. A caller on the store's socket shares the server's disk. One that
// comes by TCP may not, even on loopback, where it could be a tunnel or a container.
var sameMachine, elsewhere api.Prepare = (*intake.Intake).Prepare, (*intake.Intake).PrepareBlind

// expense is what a request with many proposals has cost intake so far. It is its own key in a context.
type expense struct {
	bytes int
	time  time.Duration
}

// countExpense begins to hold the request's proposals to one limit.
func (c *call) countExpense() { c.ctx = context.WithValue(c.ctx, expense{}, new(expense)) }

// bounded keeps intake from taking memory and time without end.
func (s *service) bounded(prepare api.Prepare) api.Prepare {
	return func(in *intake.Intake, ctx context.Context, p intake.Proposal) (out intake.Prepared, err error) {
		spent, counted := ctx.Value(expense{}).(*expense)
		if counted && (spent.bytes > maxFound || spent.time > maxIntake) {
			return out, fmt.Errorf("%w: those before it took all that one request may; send it in another", api.ErrTooLarge)
		}
		if p.Kind == vigil.ExecKind {
			select {
			case s.shells <- struct{}{}:
				defer func() { <-s.shells }()
			case <-ctx.Done():
				return out, ctx.Err()
			}
		}
		if counted {
			defer func(start time.Time) {
				spent.bytes, spent.time = spent.bytes+out.Action.Found.Size(), spent.time+time.Since(start)
			}(time.Now())
		}
		return prepare(in, ctx, p)
	}
}
