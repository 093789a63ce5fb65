package console

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

const (
	// LinkLife is how long a link waits to be used.
	LinkLife    = 10 * time.Minute
	sessionLife = 24 * time.Hour
	// Past maxPasses of either kind, the oldest ends.
	maxPasses = 64
)

// passes are secrets that stand for a token, so that a browser never keeps one. They end with the process.
// The page sends its own in a header, since a cookie would go to the agent's servers on other ports too.
type passes struct {
	life time.Duration
	mu   sync.Mutex
	all  []pass
}

type pass struct {
	digest  [sha256.Size]byte // compared in place of the secret, so that timing tells nothing
	token   string
	expires time.Time
}

func (p *passes) issue(token string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	secret := rand.Text()
	// By the wall clock, which goes on while a laptop sleeps.
	p.all = append(p.all[max(len(p.all)-maxPasses+1, 0):], pass{sha256.Sum256([]byte(secret)), token, time.Now().Round(0).Add(p.life)})
	return secret
}

// find returns the token that a secret stands for, and may use the secret up.
func (p *passes) find(secret string, spend bool) (string, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	digest := sha256.Sum256([]byte(secret))
	i := slices.IndexFunc(p.all, func(p pass) bool { return p.digest == digest && time.Now().Before(p.expires) })
	if i < 0 {
		return "", false
	}
	token := p.all[i].token
	if spend {
		p.all = slices.Delete(p.all, i, i+1)
	}
	return token, true
}

func unauthenticated(why string) error { return &api.Failure{Code: "unauthenticated", Message: why} }

// Link returns the fragment of a URL that signs a Steward in, once and for a short time.
func (c *Console) Link(ctx context.Context, token string) (string, error) {
	if _, err := c.steward(ctx, token); err != nil {
		return "", err
	}
	return "#link=" + c.links.issue(token), nil
}

// steward returns the name of a token's holder. It asks the ledger every time, so a revocation holds at once.
func (c *Console) steward(ctx context.Context, token string) (string, error) {
	if !ledger.IsToken(token) {
		return "", unauthenticated("that is not a token; one begins with avk_")
	}
	key := ledger.CredentialKey(token)
	entries, err := c.k.WithToken(token).State(ctx, key)
	if err != nil {
		return "", err
	}
	switch holder, known := kernel.ViewOf(entries, 0).Principal(key); {
	case !known:
		return "", unauthenticated("the token is unknown, revoked or expired")
	case !holder.Has(kernel.Steward):
		return "", unauthenticated("the token is not a Steward's; make one with av token create NAME --role steward")
	default:
		return holder.Name, nil
	}
}

func (c *Console) signIn(w http.ResponseWriter, r *http.Request) error {
	var in struct {
		Link  string `json:"link"`
		Token string `json:"token"`
	}
	if err := decode(r, &in); err != nil {
		return err
	}
	token := strings.TrimSpace(in.Token)
	if in.Link != "" {
		var ok bool
		if token, ok = c.links.find(in.Link, true); !ok {
			return unauthenticated("this link was used already, or has expired; press Enter where av console runs for another")
		}
	}
	if _, err := c.steward(r.Context(), token); err != nil {
		return err
	}
	api.Reply(w, http.StatusOK, map[string]string{"session": c.sessions.issue(token)})
	return nil
}

func bearer(r *http.Request) string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

func (c *Console) authenticate(r *http.Request) (*call, error) {
	token, ok := c.sessions.find(bearer(r), false)
	if !ok {
		return nil, unauthenticated("the session has ended; sign in again")
	}
	name, err := c.steward(r.Context(), token)
	return &call{r, r.Context(), c.k.WithToken(token), name}, err
}

func (c *Console) signOut(call *call) (any, error) {
	c.sessions.find(bearer(call.r), true)
	return struct{}{}, nil
}
