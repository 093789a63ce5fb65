package mcpproxy

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentvector/agentvector/cmd/internal/toolcall"
)

// stateless is the first revision with no session, whose requests repeat their method in headers.
const stateless = "2026-07-28"

// httpConn adds to the SDK's HTTP transport what that does only for the SDK's own
// client: the headers that depend on earlier answers, the stream of the server's
// own messages, and calls that do not wait for each other.
type httpConn struct {
	mcp.Connection
	endpoint *url.URL
	given    http.Header // by the user
	ctx      context.Context
	stop     context.CancelCauseFunc
	incoming chan jsonrpc.Message
	listens  sync.Once

	mu      sync.Mutex
	version string
	calls   map[jsonrpc.ID]httpCall
	schemas map[string]object // of each tool's input
}

type httpCall struct {
	method string
	end    context.CancelFunc
}

func dial(ctx context.Context, s Server) (mcp.Connection, error) {
	endpoint, err := url.Parse(s.URL)
	if err != nil {
		return nil, err
	}
	c := &httpConn{endpoint: endpoint, given: s.Header, incoming: make(chan jsonrpc.Message), calls: map[jsonrpc.ID]httpCall{}, schemas: map[string]object{}}
	transport := mcp.StreamableClientTransport{Endpoint: s.URL, HTTPClient: &http.Client{Transport: c}, MaxEventSize: maxMessage}
	if c.Connection, err = transport.Connect(ctx); err != nil {
		return nil, err
	}
	c.ctx, c.stop = context.WithCancelCause(context.WithoutCancel(ctx))
	go func() {
		for {
			msg, err := c.Connection.Read(c.ctx)
			if err != nil {
				c.stop(c.plain(err))
				return
			}
			c.deliver(msg)
		}
	}()
	return c, nil
}

func (c *httpConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case msg := <-c.incoming:
		return msg, nil
	case <-c.ctx.Done():
		return nil, context.Cause(c.ctx)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *httpConn) Close() error {
	c.stop(mcp.ErrConnectionClosed)
	return c.plain(c.Connection.Close())
}

func (c *httpConn) Write(ctx context.Context, msg jsonrpc.Message) error {
	req, isRequest := msg.(*jsonrpc.Request)
	if !isRequest {
		req = new(jsonrpc.Request)
	}
	params, _ := toolcall.Decode(req.Params) // there may be none
	header := c.header(req.Method, params)
	switch {
	case req.IsCall():
		c.call(req, header)
		return nil
	case req.Method == cancelled:
		id, _ := idOf(params["requestId"])
		defer c.end(id)
		if header.Get(versionHeader) >= stateless { // closing the request's stream says it
			return nil
		}
	case req.Method == "notifications/initialized":
		c.listens.Do(c.startListening)
	}
	ctx, stop := context.WithTimeout(context.WithValue(ctx, extraKey{}, extra{header: header}), patience)
	defer stop()
	return c.plain(c.Connection.Write(ctx, msg))
}

// call does not wait, since a server may send no header until the call is done.
func (c *httpConn) call(req *jsonrpc.Request, header http.Header) {
	ctx := c.begin(req, extra{header: header})
	go func() {
		err := c.Connection.Write(ctx, req)
		if answer, is := errors.AsType[*statusError](err); is && answer.wire != nil {
			c.deliver(&jsonrpc.Response{ID: req.ID, Error: answer.wire})
		} else if err != nil && ctx.Err() == nil {
			c.deliver(failure(req.ID, jsonrpc.CodeInternalError, c.plain(err)))
		}
	}()
}

func (c *httpConn) begin(req *jsonrpc.Request, with extra) context.Context {
	ctx, end := context.WithCancel(context.WithValue(c.ctx, extraKey{}, with))
	c.mu.Lock()
	defer c.mu.Unlock()
	c.calls[req.ID] = httpCall{req.Method, end}
	return ctx
}

// end closes a call's stream, and returns its method.
func (c *httpConn) end(id jsonrpc.ID) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	call, open := c.calls[id]
	if delete(c.calls, id); open {
		call.end()
	}
	return call.method
}

func (c *httpConn) deliver(msg jsonrpc.Message) {
	if response, is := msg.(*jsonrpc.Response); is {
		method := c.end(response.ID)
		if method == "" {
			return
		}
		c.learn(method, response)
	}
	select {
	case c.incoming <- msg:
	case <-c.ctx.Done():
	}
}

// startListening keeps a GET open for the messages that belong to no request. The SDK
// reads and resumes the stream of any call, so it is given a call that goes out as that GET.
func (c *httpConn) startListening() {
	tried := make(chan struct{})
	go func() {
		ready := sync.OnceFunc(func() { close(tried) })
		for pause := time.Second; c.ctx.Err() == nil; pause = min(2*pause, time.Minute) {
			id, _ := idOf("av-" + rand.Text())
			req := &jsonrpc.Request{ID: id}
			ctx := c.begin(req, extra{header: c.header("", nil), listen: true})
			err := c.Connection.Write(ctx, req)
			ready()
			if err == nil {
				<-ctx.Done()
				pause = time.Second
			}
			c.end(id)
			if answer, is := errors.AsType[*statusError](err); is && answer.status < 500 && answer.status != http.StatusConflict {
				return // the server has no such stream
			}
			select {
			case <-time.After(pause):
			case <-c.ctx.Done():
			}
		}
	}()
	// A server may ask for the client's roots at once, and one may send no header until it has something to say.
	select {
	case <-tried:
	case <-time.After(2 * time.Second):
	}
}

// plain returns an error without the URL's path and query, which may be a secret, since a model will read it.
func (c *httpConn) plain(err error) error {
	if failed, is := errors.AsType[*url.Error](err); is {
		err = failed.Err
	}
	if err == nil {
		return nil
	}
	return errors.New(strings.ReplaceAll(err.Error(), c.endpoint.String(), c.endpoint.Host))
}
