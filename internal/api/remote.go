package api

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/agentvector/agentvector/internal/ledger"
)

const (
	// tryFor is longer than a node takes to answer that it has no leader.
	tryFor = 4 * time.Second
	// retryFor outlasts an election, and still tells a caller soon that there is no quorum.
	retryFor = 5 * time.Second
)

// Remote is a Backend for a service. It stays with one node until that fails, and then tries the next.
type Remote struct {
	Relay
	*nodes
}

type nodes struct {
	urls      []string
	transport *http.Transport
	current   atomic.Uint64
	closed    atomic.Bool
}

// NewRemote checks the URLs, and connects to none yet.
func NewRemote(urls []string, token string, config *tls.Config) (*Remote, error) {
	n := &nodes{transport: &http.Transport{
		DialContext:     (&net.Dialer{Timeout: tryFor / 2}).DialContext,
		TLSClientConfig: config, MaxIdleConnsPerHost: 256,
		IdleConnTimeout: 6 * Patience, // before the server's own, or a call could meet a closing connection
	}}
	for _, text := range urls {
		u, err := url.Parse(strings.TrimSpace(text))
		switch {
		case err != nil || u.Host == "" || u.User != nil || u.RawQuery != "" || u.Scheme != "http" && u.Scheme != "https":
			return nil, errors.New("a service's URL is https://HOST:PORT, or http://127.0.0.1:PORT")
		case u.Scheme == "http" && !Loopback(u.Hostname()):
			return nil, fmt.Errorf("%s would carry the token in the clear; plain HTTP is for loopback alone, so use https", u)
		}
		n.urls = append(n.urls, strings.TrimSuffix(u.String(), "/")+DialPrefix)
	}
	if len(n.urls) == 0 {
		return nil, errors.New("a service needs at least one URL")
	}
	return n.As(token), nil
}

// Loopback reports whether a host is this machine, without asking a resolver.
func Loopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// As returns the same service, called with another token.
func (n *nodes) As(token string) *Remote {
	clients := make([]*Client, len(n.urls))
	for i, url := range n.urls {
		clients[i] = &Client{URL: url, Transport: n.transport, Token: token, Wait: tryFor}
	}
	return &Remote{func(ctx context.Context, call Call) error { return n.do(ctx, clients, call) }, n}
}

func (n *nodes) do(ctx context.Context, clients []*Client, call Call) error {
	if n.closed.Load() {
		return ledger.ErrClosed
	}
	deadline, hopeless := time.Now().Add(retryFor), true
	for tries, pause := 1, 10*time.Millisecond; ; tries++ {
		at := n.current.Load()
		err := call(ctx, clients[at%uint64(len(clients))])
		if !Passing(err) && !errors.Is(err, ledger.ErrBusy) || ctx.Err() != nil {
			return err
		}
		n.current.CompareAndSwap(at, at+1)
		if !errors.Is(err, ErrStranger) {
			hopeless = false
		}
		if tries >= len(n.urls) && (hopeless || time.Now().After(deadline)) {
			return Unheard(err)
		}
		if tries%len(n.urls) != 0 {
			continue
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause + rand.N(pause)):
			pause = min(2*pause, 200*time.Millisecond)
		}
	}
}

// Close implements Backend.
func (n *nodes) Close() error {
	n.closed.Store(true)
	n.transport.CloseIdleConnections()
	return nil
}
