// Package mcpproxy stands between an MCP client and a server. It relays every
// message, and has a Kernel decide each call before the server sees it.
package mcpproxy

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentvector/agentvector"
)

const (
	// maxOpen bounds the requests that wait for an answer, each of which holds its arguments.
	maxOpen = 256
	// lastAnswers is how long the open requests have to finish once the client's input has ended.
	lastAnswers = 10 * time.Second
)

// Proxy governs one client's use of one server.
type Proxy struct {
	Kernel *agentvector.Kernel
	Server Server
	// Actor may be empty if the Kernel has a token.
	Actor string
	// Memory is a directory, out of the agent's reach, for the definitions that were seen.
	Memory string
	// Warn tells the person who runs the proxy.
	Warn func(format string, args ...any)
}

// relay is a running Proxy.
type relay struct {
	Proxy
	server  mcp.Connection
	catalog catalog
	paused  paused

	writing sync.Mutex
	out     io.Writer

	// work counts the goroutines that may yet record something. None starts once the relay is ending.
	work     sync.WaitGroup
	answered chan struct{}

	mu     sync.Mutex
	ending bool
	open   map[jsonrpc.ID]*exchange
	dirs   []string // where the server may start a relative path from
}

// exchange is a request to the server that has no answer yet.
type exchange struct {
	*jsonrpc.Request
	params object
	// own takes the answer to a request of the proxy's own.
	own chan *jsonrpc.Response

	// mu keeps a cancellation from overtaking its request.
	mu        sync.Mutex
	sent, off bool
	permit    *permit
}

// Run relays between the server and a client that writes to in and reads from out, until one of them ends.
func (p Proxy) Run(ctx context.Context, in io.Reader, out io.Writer) error {
	server, err := p.Server.connect(ctx)
	if err != nil {
		return err
	}
	r := &relay{Proxy: p, server: server, out: out, answered: make(chan struct{}, 1), open: map[jsonrpc.ID]*exchange{}, dirs: p.Server.dirs()}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	clientEnded, serverEnded := make(chan error, 1), make(chan error, 1)
	go func() { clientEnded <- r.fromClient(ctx, in) }()
	go func() { serverEnded <- r.fromServer(ctx) }()
	select {
	case err = <-clientEnded:
	case err = <-serverEnded:
	case <-ctx.Done():
	}
	if ctx.Err() != nil { // a signal is how many clients say goodbye
		err = nil
	}
	stop()

	// The records come first, since a client that has said goodbye does not wait long.
	r.mu.Lock()
	r.ending = true
	left := r.open
	r.open = map[jsonrpc.ID]*exchange{}
	r.mu.Unlock()
	closed := make(chan error)
	go func() { closed <- server.Close() }()
	for id, x := range left {
		r.settle(x.abandon(), "")
		if x.own == nil && err != nil {
			r.toClient(failure(id, jsonrpc.CodeInternalError, fmt.Errorf("%w; the request may or may not have run", err)))
		}
	}
	r.work.Wait()
	for _, permit := range r.paused.all() {
		r.settle(permit, "")
	}
	if exit := <-closed; exit != nil && err != nil {
		err = fmt.Errorf("%w (%w)", err, exit)
	}
	return err
}

func (r *relay) fromClient(ctx context.Context, in io.Reader) error {
	for lines := bufio.NewReaderSize(in, 64<<10); ctx.Err() == nil; {
		line, err := readLine(lines)
		switch {
		case errors.Is(err, io.EOF):
			r.drain(ctx)
			return nil
		case errors.Is(err, errTooLong):
			r.refuse(ctx, line, err)
		case err != nil:
			return fmt.Errorf("reading from the client: %w", err)
		case len(line) > 0:
			if err := r.take(ctx, line); err != nil {
				r.refuse(ctx, line, err)
			}
		}
	}
	return nil
}

// take passes on one message of the client's.
func (r *relay) take(ctx context.Context, line []byte) error {
	msg, whole, err := parse(line)
	if err != nil {
		return err
	}
	r.noteRoots(whole)
	req, isRequest := msg.(*jsonrpc.Request)
	switch {
	case isRequest && req.IsCall():
		x := &exchange{Request: req, params: get[object](whole, "params")}
		if err := r.begin(x); err != nil {
			return err
		}
		if slices.Contains(judged, req.Method) {
			r.spawn(func() { r.govern(ctx, x) })
		} else {
			r.forward(ctx, x, nil)
		}
		return nil
	case isRequest && req.Method == cancelled:
		id, _ := idOf(get[any](whole, "params", "requestId"))
		if !r.cancel(id) {
			return nil
		}
	}
	if err := r.server.Write(ctx, msg); err != nil && ctx.Err() == nil {
		r.Warn("av mcp: a message did not reach the server: %v", err)
	}
	return nil
}

// refuse tells whoever waits for a message that it was not passed on.
func (r *relay) refuse(ctx context.Context, line []byte, why error) {
	id, answer := salvage(line)
	why = fmt.Errorf("the client's message was refused: %w", why)
	r.Warn("av mcp: %v", why)
	if response := failure(id, jsonrpc.CodeInvalidRequest, why); !answer {
		r.toClient(response)
	} else if id.IsValid() {
		_ = r.server.Write(ctx, response) // a server that is gone waits for nothing
	}
}

func (r *relay) begin(x *exchange) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.ending:
		return errors.New("the session has ended")
	case r.open[x.ID] != nil:
		return errors.New("its id is that of a request that has no answer yet")
	case len(r.open) >= maxOpen && x.own == nil:
		return fmt.Errorf("%d requests have no answer yet", maxOpen)
	}
	r.open[x.ID] = x
	return nil
}

func (r *relay) find(id jsonrpc.ID) *exchange {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.open[id]
}

// end reports whether the exchange was open, and so is the caller's to answer.
// If so, then is run as work that Run waits for.
func (r *relay) end(x *exchange, then func()) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.open[x.ID] != x {
		return false
	}
	delete(r.open, x.ID)
	if then != nil {
		r.work.Go(then)
	}
	select {
	case r.answered <- struct{}{}:
	default:
	}
	return true
}

func (r *relay) spawn(work func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.ending {
		r.work.Go(work)
	}
}

// forward sends a request as it came, unless it was cancelled while it was judged.
func (r *relay) forward(ctx context.Context, x *exchange, allowed *permit) {
	x.mu.Lock()
	if x.off {
		x.mu.Unlock()
		r.settle(allowed, "")
		return
	}
	x.sent, x.permit = true, allowed
	err := r.server.Write(ctx, x.Request)
	x.mu.Unlock()
	if err != nil {
		r.answer(x, failure(x.ID, jsonrpc.CodeInternalError, fmt.Errorf("the request did not reach the server: %w", err)))
	}
}

// abandon keeps a request from being sent, and returns its permit if it has been.
func (x *exchange) abandon() *permit {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.off = true
	return x.permit
}

// cancel reports whether the server has to be told.
func (r *relay) cancel(id jsonrpc.ID) bool {
	x := r.find(id)
	if x == nil {
		return true
	}
	allowed := x.abandon()
	r.end(x, func() { r.settle(allowed, "") })
	return x.sent
}

// drain waits for the answers to what the client sent before its input ended.
func (r *relay) drain(ctx context.Context) {
	ctx, stop := context.WithTimeout(ctx, lastAnswers)
	defer stop()
	for waits := true; waits && ctx.Err() == nil; {
		waits = false
		r.mu.Lock()
		for _, x := range r.open {
			waits = waits || x.Method != "subscriptions/listen"
		}
		r.mu.Unlock()
		if waits {
			select {
			case <-r.answered:
			case <-ctx.Done():
			}
		}
	}
}

func (r *relay) fromServer(ctx context.Context) error {
	for {
		msg, err := r.server.Read(ctx)
		if errors.Is(err, io.EOF) {
			return errors.New("the server has ended")
		} else if err != nil {
			return fmt.Errorf("the server's output is not MCP, or has broken off: %w", err)
		}
		switch msg := msg.(type) {
		case *jsonrpc.Request:
			if msg.Method == "notifications/tools/list_changed" {
				r.catalog.outdate()
			}
			r.toClient(msg)
		case *jsonrpc.Response:
			// Any other is dropped: a client may take "1" for 1, and so be shown tools that were not noted.
			if x := r.find(msg.ID); x != nil {
				r.answer(x, msg)
			}
		}
	}
}

// answer ends an exchange with the server's response.
func (r *relay) answer(x *exchange, response *jsonrpc.Response) {
	switch {
	case x.own != nil:
		if r.end(x, nil) {
			x.own <- response
		}
	case slices.Contains(judged, x.Method):
		// The receipt comes first, so that the client's next call is judged in the light of it.
		r.end(x, func() {
			r.conclude(x.abandon(), response)
			r.toClient(response)
		})
	default:
		if err := r.overhear(x, response); err != nil {
			response = failure(x.ID, jsonrpc.CodeInternalError, err)
		}
		// It must not be overtaken by what the server says next.
		if written := make(chan struct{}); r.end(x, func() { r.toClient(response); close(written) }) {
			<-written
		}
	}
}

// ask makes a request of the proxy's own.
func (r *relay) ask(ctx context.Context, method string, params object) (json.RawMessage, error) {
	id, _ := idOf("av-" + rand.Text())
	text, err := json.Marshal(params)
	if err != nil {
		return nil, err
	}
	x := &exchange{Request: &jsonrpc.Request{ID: id, Method: method, Params: text}, own: make(chan *jsonrpc.Response, 1)}
	if err := r.begin(x); err != nil {
		return nil, err
	}
	defer r.end(x, nil)
	r.forward(ctx, x, nil)
	select {
	case response := <-x.own:
		return response.Result, response.Error
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (r *relay) toClient(msg jsonrpc.Message) {
	line, err := jsonrpc.EncodeMessage(msg)
	if err == nil {
		r.writing.Lock()
		defer r.writing.Unlock()
		_, err = r.out.Write(append(line, '\n'))
	}
	if err != nil {
		r.Warn("av mcp: a message did not reach the client: %v", err)
	}
}
