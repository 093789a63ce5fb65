package agentvector

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"

	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/ledger"
)

// Service says how to reach av serve, or a cluster.
type Service struct {
	// URLs are those of any of its nodes. Plain HTTP is for loopback alone.
	URLs  []string
	Token string
	// TLS may be nil, to trust the system's roots.
	TLS *tls.Config
}

// Dial returns a Kernel whose ledger is a service's, acting as the holder of the
// token. Intake runs here, so paths are judged by this machine's disk.
//
// When a node fails, the Kernel tries the others for some seconds, under the same
// id, so that nothing is decided twice. Then it gives ErrUnavailable or ErrUnknown.
func Dial(ctx context.Context, s Service) (*Kernel, error) {
	if s.Token == "" {
		return nil, fmt.Errorf("%w: a service needs one, which a Steward makes with av token create", ErrUnauthenticated)
	}
	if !ledger.IsToken(s.Token) {
		return nil, ledger.ErrNotAToken
	}
	remote, err := api.NewRemote(s.URLs, s.Token, s.TLS)
	if err != nil {
		return nil, err
	}
	k := newKernel(remote, new(store))
	k.token = s.Token
	if _, err := k.actor(ctx); err != nil {
		return nil, errors.Join(err, k.Close())
	}
	return k, nil
}
