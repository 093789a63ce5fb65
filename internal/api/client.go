package api

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

// errGone means that the holder left, perhaps in the middle of a call.
var errGone = errors.New("the process that held the store has gone")

var errSilent = errors.New("the process that holds the store does not answer; if it is suspended, resume it or end it")

// client is a ledger that another process holds.
type client struct{ transport *http.Transport }

// connect returns a client if a process is serving the store.
func connect(ctx context.Context, dir string) (*client, bool) {
	probe, err := dial(ctx, dir)
	if err != nil {
		return nil, false
	}
	probe.Close()
	return &client{&http.Transport{
		DialContext:         func(ctx context.Context, _, _ string) (net.Conn, error) { return dial(ctx, dir) },
		MaxIdleConnsPerHost: 64,
	}}, true
}

func (c *client) call(ctx context.Context, path string, in, out any) error {
	body, err := json.Marshal(in, wire)
	if err != nil {
		return err
	}
	wait := patience
	if path == summaryPath {
		wait *= 30 // it hashes all of State
	}
	ctx, cancel := context.WithTimeoutCause(ctx, wait, errSilent)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://store"+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	resp, err := c.transport.RoundTrip(req)
	if err == nil {
		defer resp.Body.Close()
		body, err = io.ReadAll(resp.Body)
	}
	switch f := new(failure); {
	case err != nil && errors.Is(context.Cause(ctx), errSilent):
		return errSilent
	case err != nil && ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return fmt.Errorf("%w: %w", errGone, err)
	case resp.StatusCode == http.StatusOK:
		return json.Unmarshal(body, out)
	case json.Unmarshal(body, f) != nil:
		return fmt.Errorf("the process that holds the store answered %s", resp.Status)
	case errors.Is(f, ledger.ErrClosed):
		return errGone
	default:
		return f
	}
}

func (c *client) Submit(ctx context.Context, req ledger.Request) (a ledger.Answer, err error) {
	if err = c.call(ctx, submitPath, submission{req, kernel.Revision}, &a); err == nil {
		a.Event, err = kernel.DecodeEvent(a.Record)
	}
	return a, err
}

func (c *client) Read(ctx context.Context, prefixes []string) (x ledger.Excerpt, err error) {
	err = c.call(ctx, readPath, prefixes, &x)
	return x, err
}

func (c *client) Events(ctx context.Context, from, to int64) (page [][]byte, err error) {
	err = c.call(ctx, eventsPath, span{from, to}, &page)
	return page, err
}

func (c *client) Summary(ctx context.Context) (sum ledger.Summary, err error) {
	err = c.call(ctx, summaryPath, struct{}{}, &sum)
	return sum, err
}

func (c *client) Close() error {
	c.transport.CloseIdleConnections()
	return nil
}
