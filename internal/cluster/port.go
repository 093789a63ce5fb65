package cluster

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/hashicorp/raft"
	"golang.org/x/net/netutil"
)

const (
	// The protocols that share a node's port, told apart in the TLS handshake.
	raftProtocol = "agentvector-raft/1"
	callProtocol = "http/1.1"

	handshakeWait = 2 * time.Second
	// maxPeerConns bounds what strangers can make a node hold, and has room for every forwarded call.
	maxPeerConns = 8192
)

// port is a node's listener. Only a caller with the cluster's certificate gets past it.
type port struct {
	raft, calls *queue

	ctx    context.Context
	dial   func(ctx context.Context, network, address string) (net.Conn, error)
	config *tls.Config
}

// listen serves until the context ends, and then ends every Raft connection too.
func listen(ctx context.Context, address string, self *identity, opts Options) (*port, error) {
	l, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("listening for the other nodes: %w", err)
	}
	p := &port{raft: newQueue(ctx, l, self.Address), calls: newQueue(ctx, l, self.Address), ctx: ctx, dial: opts.Dial, config: self.tls(raftProtocol)}
	go func(l net.Listener, config *tls.Config) {
		for ctx.Err() == nil {
			if conn, err := l.Accept(); err == nil {
				go p.admit(tls.Server(conn, config))
			} else {
				pause(ctx, 50*time.Millisecond) // out of descriptors, or closed
			}
		}
	}(netutil.LimitListener(l, maxPeerConns), self.tls(raftProtocol, callProtocol))
	context.AfterFunc(ctx, func() { l.Close() })
	return p, nil
}

func (p *port) admit(conn *tls.Conn) {
	ctx, cancel := context.WithTimeout(p.ctx, handshakeWait)
	defer cancel()
	switch err := conn.HandshakeContext(ctx); {
	case err != nil:
		conn.Close()
	case conn.ConnectionState().NegotiatedProtocol == raftProtocol:
		p.raft.offer(p.bound(conn))
	default:
		p.calls.offer(conn)
	}
}

// bound ties a connection to the port's life, since Raft's transport never interrupts one.
func (p *port) bound(conn *tls.Conn) net.Conn {
	return &boundConn{conn, context.AfterFunc(p.ctx, func() { conn.NetConn().Close() })}
}

type boundConn struct {
	*tls.Conn
	unbind func() bool
}

// Close sends no farewell, which could wait on a peer that has stopped reading.
func (c *boundConn) Close() error {
	c.unbind()
	return c.NetConn().Close()
}

// stream is the port as a raft.StreamLayer.
type stream struct {
	*queue
	port *port
}

func (s stream) Dial(address raft.ServerAddress, _ time.Duration) (net.Conn, error) {
	conn, err := secure(s.port.ctx, s.port.dial, string(address), s.port.config)
	if err != nil {
		return nil, err
	}
	return s.port.bound(conn), nil
}

// secure connects to a node. Any failure is one of dialling, so that a caller knows that nothing was sent.
func secure(ctx context.Context, dial func(context.Context, string, string) (net.Conn, error), address string, config *tls.Config) (*tls.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, handshakeWait)
	defer cancel()
	plain, err := dial(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	conn := tls.Client(plain, config)
	if err := conn.HandshakeContext(ctx); err != nil {
		plain.Close()
		return nil, &net.OpError{Op: "dial", Net: "tls", Addr: nodeAddress(address), Err: err}
	}
	return conn, nil
}

func peerTransport(self *identity, opts Options) *http.Transport {
	config := self.tls(callProtocol)
	return &http.Transport{
		DialTLSContext: func(ctx context.Context, _, address string) (net.Conn, error) {
			conn, err := secure(ctx, opts.Dial, address, config)
			if err != nil {
				return nil, err
			}
			return conn, nil
		},
		MaxIdleConnsPerHost: 256, IdleConnTimeout: time.Minute, DisableCompression: true,
	}
}

// queue is a listener for one protocol's connections. Closing either closes the port.
type queue struct {
	port    net.Listener
	address nodeAddress
	conns   chan net.Conn
	closed  context.Context
	close   func()
}

func newQueue(ctx context.Context, port net.Listener, address string) *queue {
	q := &queue{port: port, address: nodeAddress(address), conns: make(chan net.Conn)}
	q.closed, q.close = context.WithCancel(ctx)
	return q
}

func (q *queue) offer(conn net.Conn) {
	select {
	case q.conns <- conn:
	case <-q.closed.Done():
		conn.Close()
	}
}

func (q *queue) Accept() (net.Conn, error) {
	select {
	case conn := <-q.conns:
		return conn, nil
	case <-q.closed.Done():
		return nil, net.ErrClosed
	}
}

func (q *queue) Close() error {
	q.close()
	_ = q.port.Close() // it may be closed already
	return nil
}

func (q *queue) Addr() net.Addr { return q.address }

// nodeAddress is where the others reach a node, which need not be where it listens.
type nodeAddress string

func (nodeAddress) Network() string  { return "tcp" }
func (a nodeAddress) String() string { return string(a) }
