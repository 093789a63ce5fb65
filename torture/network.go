package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"sync"
)

// link is one direction between two nodes' addresses.
type link struct{ from, to string }

type damage int

const (
	// silent holds back the bytes that go this way, on any connection. They arrive
	// late once it heals, as TCP would send lost packets again.
	silent damage = iota + 1
	// cut closes the connections that are made this way, as a firewall would.
	cut
)

// network is a proxy that carries every connection between nodes.
type network struct {
	net.Listener
	mu      sync.Mutex
	changed *sync.Cond
	damaged map[link]damage
	open    map[net.Conn]link
	hits    int // the writes and connections that damage has stopped
}

func newNetwork() (*network, error) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	w := &network{Listener: l, damaged: map[link]damage{}, open: map[net.Conn]link{}}
	w.changed = sync.NewCond(&w.mu)
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			go w.carry(conn)
		}
	}()
	return w, nil
}

// dialThrough is a node's end: it names the link on a first line.
func dialThrough(ctx context.Context, proxy string, l link) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", proxy)
	if err == nil {
		_, _ = fmt.Fprintln(conn, l.from, l.to) // the handshake will fail too
	}
	return conn, err
}

func (w *network) carry(caller net.Conn) {
	defer caller.Close()
	var l link
	in := bufio.NewReader(caller)
	if _, err := fmt.Fscanln(in, &l.from, &l.to); err != nil || !w.admit(caller, l) {
		return
	}
	defer func() { w.mu.Lock(); delete(w.open, caller); w.mu.Unlock() }()
	callee, err := net.Dial("tcp", l.to)
	if err != nil {
		return
	}
	go w.pump(caller, callee, link{l.to, l.from})
	w.pump(callee, in, l)
}

func (w *network) admit(conn net.Conn, l link) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.damaged[l] == cut {
		w.hits++
		return false
	}
	w.open[conn] = l
	return true
}

func (w *network) pump(to net.Conn, from io.Reader, l link) {
	defer to.Close()
	for buf := make([]byte, 16<<10); ; {
		n, err := from.Read(buf)
		w.mu.Lock()
		for w.damaged[l] == silent {
			w.hits++
			w.changed.Wait()
		}
		w.mu.Unlock()
		if _, unsent := to.Write(buf[:n]); err != nil || unsent != nil {
			return
		}
	}
}

// harm damages the links from each of some nodes to each of others.
func (w *network) harm(d damage, from, to []*node) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, a := range from {
		for _, b := range to {
			w.damaged[link{a.Address, b.Address}] = d
		}
	}
	for conn, l := range w.open {
		if w.damaged[l] == cut {
			w.hits++
			conn.Close()
		}
	}
	w.changed.Broadcast()
}

func (w *network) heal() {
	w.mu.Lock()
	defer w.mu.Unlock()
	clear(w.damaged)
	w.hits = 0
	w.changed.Broadcast()
}

// felt reports whether damage has stopped anything since the last healing.
func (w *network) felt() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.hits > 0
}
