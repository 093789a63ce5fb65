// Package service is av serve: a store, or a node of a cluster, behind the public
// HTTP interface that openapi.yaml describes.
package service

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"golang.org/x/net/netutil"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/cluster"
	"github.com/agentvector/agentvector/internal/intake/textfile"
	"github.com/agentvector/agentvector/internal/ledger"
)

const (
	// maxConns bounds the memory of idle and slow callers. Further ones wait to be accepted.
	maxConns = 8192
	// lockWait outlasts a command that has the store for a moment.
	lockWait = 5 * time.Second

	// The calls on the store's socket that only av serve answers.
	pingPath = "/service/ping"
	stopPath = "/service/stop"
)

// Config says what to serve, and where.
type Config struct {
	Store string
	// Listen is a TCP address, or empty for the store's socket alone.
	Listen string
	// CertFile and KeyFile are in PEM. Without them, Listen must be on loopback.
	CertFile, KeyFile string
	// Options has the ledger's and the Log, which a store that stands alone needs too.
	cluster.Options
	// Started is called once callers are accepted, with the URL if there is one.
	Started func(url string)
	// Beside, if set, runs while the store is served, and the store stays open until it returns.
	Beside func(ctx context.Context, k *agentvector.Kernel, store string)
}

// Run serves until the context ends, av stop is called or the node is removed from
// its cluster. It returns an error if the store fails, or its log is not the cluster's.
func Run(ctx context.Context, c Config) error {
	dir, err := api.Locate(c.Store)
	if err != nil {
		return err
	}
	c.Ledger, c.Log = c.Ledger.WithDefaults(), cmp.Or(c.Log, slog.New(slog.DiscardHandler))
	if c.Options.Listen != "" && !ledger.IsNode(vfs.Default, dir) {
		return fmt.Errorf("--peer-listen is for a node, and %w", cluster.ErrNoNode)
	}
	if tell(ctx, dir, pingPath) == nil {
		return fmt.Errorf("av serve is running on %s already; av stop ends it", dir)
	}
	listener, err := c.listen()
	if err != nil {
		return err
	}
	if listener != nil {
		defer listener.Close()
	}
	s, err := acquire(ctx, dir, c.Options)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s.prepare(ctx, c.Options)

	local := s.routes(sameMachine)
	api.Route(local, pingPath, func(context.Context, struct{}) (bool, error) { return true, nil })
	api.Route(local, stopPath, func(context.Context, struct{}) (bool, error) { stop(); return true, nil })
	if s.node != nil {
		s.node.Routes(local)
	}
	socket, err := api.Listen(dir, s.replica, local)
	if err != nil {
		return errors.Join(err, s.replica.Close())
	}
	public := api.NewServer(s.routes(elsewhere))
	if listener != nil {
		go public.Serve(listener) //nolint:errcheck // it ends when Shutdown closes the listener
	}
	c.Log.Info("serving", "store", dir, "url", c.URL, "events", s.ledger.Head().Seq, "release", c.Ledger.Release)
	c.Started(c.URL)
	var beside sync.WaitGroup
	if c.Beside != nil {
		beside.Go(func() { c.Beside(ctx, api.NewKernel(s.replica, nil).(*agentvector.Kernel), dir) })
	}

	select {
	case <-ctx.Done():
	case <-s.replica.Failed():
	}
	failure := s.replica.Err()
	c.Log.Info("stopping", "because", cmp.Or(failure, errors.New("it was asked to")))
	stop()
	api.Shutdown(public)
	beside.Wait()
	if err = errors.Join(socket.Close(), s.replica.Close()); failure != nil && !errors.Is(failure, cluster.ErrRemoved) {
		return failure
	}
	return err
}

// Listen opens an address as av serve does, with TLS unless it is on loopback, and returns its URL.
func Listen(address, certFile, keyFile string) (net.Listener, string, error) {
	c := Config{Listen: cmp.Or(address, "127.0.0.1:0"), CertFile: certFile, KeyFile: keyFile}
	l, err := c.listen()
	return l, c.URL, err
}

// listen opens the TCP address, if there is one, and sets the URL.
func (c *Config) listen() (net.Listener, error) {
	secure := c.CertFile != "" || c.KeyFile != ""
	host, _, err := net.SplitHostPort(c.Listen)
	switch {
	case c.Listen == "" && secure:
		return nil, errors.New("a certificate needs --listen")
	case secure && (c.CertFile == "" || c.KeyFile == ""):
		return nil, errors.New("TLS needs both --tls-cert and --tls-key")
	case c.Listen == "":
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("--listen takes HOST:PORT, such as 127.0.0.1:7400: %w", err)
	case !secure && !api.Loopback(host):
		return nil, fmt.Errorf("plain HTTP on %s would carry tokens in the clear; listen on loopback, such as 127.0.0.1:7400, or give --tls-cert and --tls-key for TLS", c.Listen)
	}
	config, scheme := &tls.Config{MinVersion: tls.VersionTLS12, NextProtos: []string{"http/1.1"}}, "http://"
	if secure {
		pair, err := LoadKeyPair(c.CertFile, c.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("reading the certificate and its key, in PEM: %w", err)
		}
		config.Certificates, scheme = []tls.Certificate{pair}, "https://"
	}
	l, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return nil, err
	}
	bound := l.Addr().(*net.TCPAddr)
	if !secure && !bound.IP.IsLoopback() {
		return nil, errors.Join(fmt.Errorf("%s is not loopback on this machine, so it needs TLS", host), l.Close())
	}
	if c.URL, l = scheme+bound.String(), netutil.LimitListener(l, maxConns); secure {
		l = tls.NewListener(l, config)
	}
	return l, nil
}

// acquire takes the store, once any brief holder has let it go.
func acquire(ctx context.Context, dir string, opts cluster.Options) (*service, error) {
	for deadline := time.Now().Add(lockWait); ; time.Sleep(20 * time.Millisecond) {
		s, err := hold(dir, opts)
		switch {
		case !errors.Is(err, ledger.ErrLocked) || ctx.Err() != nil:
			return s, err
		case time.Now().After(deadline):
			return nil, fmt.Errorf("%w; end that process, and it can use the service once this has started", err)
		}
	}
}

func hold(dir string, opts cluster.Options) (*service, error) {
	if ledger.IsNode(vfs.Default, dir) {
		n, err := cluster.Start(dir, opts)
		if err != nil {
			return nil, err
		}
		return &service{replica: n, ledger: n.Ledger, node: n}, nil
	}
	l, err := ledger.Open(dir, opts.Ledger)
	if err != nil {
		return nil, err
	}
	return &service{replica: l, ledger: l}, nil
}

// ErrNotRunning comes from Stop.
var ErrNotRunning = errors.New("av serve is not running on this store")

func tell(ctx context.Context, dir, path string) error {
	holder, ok := api.Connect(ctx, dir)
	if !ok {
		return ErrNotRunning
	}
	defer holder.Close()
	err := holder.Call(ctx, path, struct{}{}, new(bool))
	if errors.Is(err, api.ErrGone) || errors.Is(err, api.ErrStranger) {
		return ErrNotRunning
	}
	return err
}

// Stop ends the av serve that holds a store, and waits until it has let go.
func Stop(ctx context.Context, dir string) error {
	dir, err := api.Locate(dir)
	if err == nil {
		err = tell(ctx, dir, stopPath)
	}
	if err != nil {
		return err
	}
	for deadline := time.Now().Add(3 * api.Patience); tell(ctx, dir, pingPath) == nil && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	evidence := api.Examine(dir)
	defer evidence.Close()
	_, err = evidence.Events(ctx, 0, 0) // waits for the lock
	return err
}

// maxPEM is hundreds of certificates.
const maxPEM = 1 << 20

// LoadKeyPair is [tls.LoadX509KeyPair] for files as people save them.
func LoadKeyPair(certFile, keyFile string) (tls.Certificate, error) {
	cert, certErr := textfile.ReadFile(certFile, maxPEM)
	key, keyErr := textfile.ReadFile(keyFile, maxPEM)
	if err := cmp.Or(certErr, keyErr); err != nil {
		return tls.Certificate{}, err
	}
	return tls.X509KeyPair(cert, key)
}
