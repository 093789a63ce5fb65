package agentvector

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/agentvector/agentvector/modules/vigil"
)

// maxBody is as much of a request as is held in memory, to be digested before it is sent.
const maxBody = 64 << 20

// Transport returns an http.RoundTripper that sends only what is allowed, as Do would. It decides
// each request, and so each redirect, and then each address that it is about to connect to. An
// http.Client wraps its *Refusal, which errors.As finds.
//
// It copies base, which may be nil for the default, and replaces its dialers. A proxy that base
// names is trusted, and the addresses that the proxy resolves are not seen.
func (k *Kernel) Transport(actor string, base *http.Transport, opts ...DoOption) http.RoundTripper {
	if base == nil {
		base = http.DefaultTransport.(*http.Transport)
	}
	t := &transport{k, actor, opts, base.Clone()}
	t.base.DialContext, t.base.DialTLSContext, t.base.DialTLS = t.dial, nil, nil //nolint:staticcheck // which would otherwise be used
	// A dialer of one's own turns HTTP/2 off, while the copied TLS settings would go on offering it.
	if tls := t.base.TLSClientConfig; tls != nil && slices.Contains(tls.NextProtos, "h2") {
		t.base.ForceAttemptHTTP2 = true
	}
	return t
}

type transport struct {
	kernel *Kernel
	actor  string
	opts   []DoOption
	base   *http.Transport
}

// proxied marks the context of a request that goes through a proxy.
type proxied struct{}

func (t *transport) RoundTrip(req *http.Request) (resp *http.Response, err error) {
	target := *req.URL
	if req.Header.Get("Upgrade") != "" { // after which anything may be sent, as on a WebSocket
		target.Scheme = strings.Replace(target.Scheme, "http", "ws", 1)
	}
	args := Args{"url": target.String(), "method": optional(req.Method)}
	body, err := readBody(req)
	if err != nil {
		return nil, err
	} else if len(body) > 0 {
		args["body"] = body
	}
	if req.Host != "" && !strings.EqualFold(req.Host, req.URL.Host) {
		return nil, fmt.Errorf("%w: the request's Host is not its URL's, so it would reach a host that was not judged", ErrInvalid)
	}
	_, err = t.kernel.Do(req.Context(), Proposal{Actor: t.actor, Kind: vigil.FetchKind, Args: args}, func(ctx context.Context, _ *Permit) error {
		if t.base.Proxy != nil {
			if proxy, _ := t.base.Proxy(req); proxy != nil { // the base will meet its error again
				ctx = context.WithValue(ctx, proxied{}, true)
			}
		}
		sent := req.Clone(ctx)
		if sent.Body, sent.GetBody, sent.ContentLength = nil, nil, int64(len(body)); len(body) > 0 {
			sent.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
			sent.Body, _ = sent.GetBody()
		}
		resp, err = t.base.RoundTrip(sent) //nolint:bodyclose // the caller does
		return err
	}, t.opts...)
	if err != nil && resp != nil { // the receipt was not recorded
		resp.Body.Close()
		return nil, err
	}
	return resp, err
}

// readBody reads it once, so that what is sent is what was judged.
func readBody(req *http.Request) ([]byte, error) {
	if req.Body == nil {
		return nil, nil
	}
	defer req.Body.Close()
	body, err := io.ReadAll(io.LimitReader(req.Body, maxBody+1))
	if err == nil && len(body) > maxBody {
		err = fmt.Errorf("%w: a request's body may have %d MiB", ErrInvalid, maxBody>>20)
	}
	return body, err
}

// dial resolves a name only once its request is allowed, since a look-up can carry data out too.
func (t *transport) dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{KeepAlive: 30 * time.Second, FallbackDelay: -1}
	host, _, err := net.SplitHostPort(address)
	if _, named := netip.ParseAddr(host); err == nil && named != nil && ctx.Value(proxied{}) == nil {
		dialer.ControlContext = func(ctx context.Context, _, resolved string, _ syscall.RawConn) error {
			ip, _, _ := net.SplitHostPort(resolved)
			_, err := t.kernel.permit(ctx, Proposal{Actor: t.actor, Kind: vigil.ConnectKind, Args: Args{"host": host, "address": ip}}, t.opts)
			return err
		}
	}
	return dialer.DialContext(ctx, network, address)
}

// CloseIdleConnections lets an http.Client do so.
func (t *transport) CloseIdleConnections() { t.base.CloseIdleConnections() }
