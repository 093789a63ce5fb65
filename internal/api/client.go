package api

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

var (
	// ErrGone means that the other process is not there, or left in the middle of a call.
	ErrGone = errors.New("the connection failed")
	// ErrStranger means that what is at the address does not serve the call, so trying again is no help.
	ErrStranger = errors.New("no service that can be trusted is there; check the URL's scheme and port, that it has no route on its end, and --ca")
	errSilent   = errors.New("the process that holds the store does not answer; if it is suspended, resume it or end it")
)

// Client is a ledger that another process holds.
type Client struct {
	URL       string
	Transport *http.Transport
	// Token, if set, is sent as a bearer token.
	Token string
	// Wait is how long it waits for an answer, by default Patience.
	Wait time.Duration

	shuttle shuttle
}

// Connect returns a Client if a process is serving the store in a directory that Locate returned.
func Connect(ctx context.Context, dir string) (*Client, bool) {
	probe, err := dial(ctx, dir)
	if err != nil {
		return nil, false
	}
	probe.Close()
	return &Client{URL: "http://store", Transport: &http.Transport{
		DialContext:         func(ctx context.Context, _, _ string) (net.Conn, error) { return dial(ctx, dir) },
		MaxIdleConnsPerHost: 64,
	}}, true
}

// unanswered is the error of a call that may have been carried out.
type unanswered struct{ error }

func (u unanswered) Unwrap() error { return u.error }

// Call calls what Route serves.
func (c *Client) Call(ctx context.Context, path string, in, out any) error {
	return c.call(ctx, cmp.Or(c.Wait, Patience), path, in, out)
}

func (c *Client) call(ctx context.Context, wait time.Duration, path string, in, out any) error {
	body, err := json.Marshal(in, wire)
	if err != nil {
		return fmt.Errorf("%w: %w", ledger.ErrInvalid, err)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	ctx, cancel := context.WithTimeoutCause(ctx, wait, errSilent)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	if c.Token != "" {
		req.Header.Set("Authorization", "Bearer "+c.Token)
	}
	resp, err := c.Transport.RoundTrip(req)
	if err == nil {
		defer resp.Body.Close()
		read := bytes.NewBuffer(make([]byte, 0, min(max(resp.ContentLength, 0), maxBody)+bytes.MinRead))
		_, err = read.ReadFrom(resp.Body)
		body = read.Bytes()
	}
	data, isRaw := out.(*raw)
	switch f := new(Failure); {
	case err != nil && ctx.Err() != nil:
		return unanswered{context.Cause(ctx)}
	case err != nil && !unconnected(err) && mismatched(err):
		return fmt.Errorf("%w: %w: %w", ledger.ErrUnavailable, ErrStranger, err)
	case err != nil && unconnected(err):
		return fmt.Errorf("%w: %w: %w", ledger.ErrUnavailable, ErrGone, err)
	case err != nil:
		return unanswered{fmt.Errorf("%w: %w", ErrGone, err)}
	case resp.StatusCode == http.StatusOK && isRaw && resp.Header.Get("Content-Type") == rawType:
		*data = body
		return nil
	case resp.StatusCode == http.StatusOK && !isRaw && json.Unmarshal(body, out) == nil:
		return nil
	case resp.StatusCode == http.StatusNotFound, resp.StatusCode == http.StatusBadRequest && !bytes.HasPrefix(body, []byte("{")):
		return fmt.Errorf("%w: %w: it answered %s", ledger.ErrUnavailable, ErrStranger, resp.Status)
	case json.Unmarshal(body, f) != nil || f.Code == "":
		// Such as a proxy's, which cannot say what became of the call.
		return unanswered{fmt.Errorf("%w: %s answered %s, and not as a ledger does", ErrGone, c.URL, resp.Status)}
	case errors.Is(f, ledger.ErrClosed) && !errors.Is(f, ledger.ErrUnknown):
		return fmt.Errorf("%w: %w: the store is closing", ledger.ErrUnavailable, ErrGone)
	default:
		return f
	}
}

// unconnected reports whether a call failed before any of it was sent.
func unconnected(err error) bool {
	op, _ := errors.AsType[*net.OpError](err)
	return op != nil && op.Op == "dial"
}

func mismatched(err error) bool {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	plain, _ := errors.AsType[tls.RecordHeaderError](err)
	return untrusted || plain.Conn != nil // which is set only before the handshake
}

func (c *Client) submit(ctx context.Context, reqs []ledger.Request) ([]ledger.Answer, error) {
	var got []answer
	err := c.Call(ctx, SubmitPath, submission{reqs, findings}, &got)
	if _, doubt := errors.AsType[unanswered](err); doubt {
		return nil, ledger.Unknown(err)
	} else if err != nil {
		return nil, err
	} else if len(got) != len(reqs) {
		return nil, ledger.Unknown(fmt.Errorf("%d answers came for %d proposals", len(got), len(reqs)))
	}
	answers := make([]ledger.Answer, len(got))
	for i, a := range got {
		if a.Refused != nil {
			answers[i].Refused = a.Refused
			continue
		}
		e, err := kernel.DecodeEvent(a.Record)
		if err != nil {
			return nil, ledger.Unknown(err)
		}
		answers[i] = ledger.Answer{Event: &e, Record: a.Record, Duplicate: a.Duplicate}
	}
	return answers, nil
}

// Read implements Backend.
func (c *Client) Read(ctx context.Context, prefixes []string) (x ledger.Excerpt, err error) {
	err = c.Call(ctx, ReadPath, prefixes, &x)
	return x, err
}

// Events implements Backend.
func (c *Client) Events(ctx context.Context, from, to int64) (page ledger.Batch, err error) {
	err = c.Call(ctx, EventsPath, span{from, to}, (*raw)(&page))
	return page, err
}

// Unpurged implements Backend.
func (c *Client) Unpurged(ctx context.Context, seq int64) (names []string, err error) {
	err = c.Call(ctx, UnpurgedPath, seq, &names)
	return names, err
}

// Summary is Replica.Summary. It takes a while, since it hashes all of State.
func (c *Client) Summary(ctx context.Context) (sum ledger.Summary, err error) {
	err = c.call(ctx, 30*Patience, summaryPath, struct{}{}, &sum)
	return sum, err
}

// Close implements Backend.
func (c *Client) Close() error {
	c.Transport.CloseIdleConnections()
	return nil
}
