package confine

import (
	"bufio"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"time"

	"golang.org/x/net/http/httpproxy"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/toolcall"
	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/intake/hosts"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/laws/pattern"
)

// connectFor bounds a decision, a look-up and a connection together.
const connectFor = 30 * time.Second

// proxy is a sandbox's only way to the network. It decides by the policy in force.
type proxy struct {
	kernel *agentvector.Kernel
	actor  string
	models pattern.Hosts
	// gateways are the models at one port of a host.
	gateways []string
	lookUp   func(ctx context.Context, network, host string) ([]netip.Addr, error)
	// upstream returns the proxy that this machine itself must use for a URL, if any.
	upstream func(*url.URL) (*url.URL, error)
	plain    *httputil.ReverseProxy

	// deciding keeps connections that start together from each asking for an approval.
	deciding           sync.Mutex
	recorded, approved map[string]bool
}

// refusal says why a host may not be reached.
type refusal string

func (r refusal) Error() string { return string(r) }

func newProxy(b api.Backend, a agent) *proxy {
	p := &proxy{
		kernel: kernelOf(b), actor: cmp.Or(a.name, "confined"), gateways: a.gateways(),
		models: pattern.Hosts{}, lookUp: net.DefaultResolver.LookupNetIP,
		upstream: httpproxy.FromEnvironment().ProxyFunc(), recorded: map[string]bool{}, approved: map[string]bool{},
	}
	for _, host := range a.hosts {
		p.models[host] = true
	}
	p.plain = &httputil.ReverseProxy{
		Rewrite: func(*httputil.ProxyRequest) {}, FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) { fail(w, err) },
		Transport: &http.Transport{
			DisableKeepAlives: true, DisableCompression: true, // each request is decided
			// To choose again, by the host as it was spelt, could give that host the password of the machine's proxy.
			Proxy: func(r *http.Request) (*url.URL, error) { return r.Context().Value(wayKey{}).(way).via, nil },
			DialContext: func(ctx context.Context, _, address string) (net.Conn, error) {
				if to := ctx.Value(wayKey{}).(way); to.via == nil {
					return dialAny(ctx, to.addresses)
				}
				return dialAny(ctx, []string{address})
			},
		},
	}
	return p
}

// way leads to a host: straight to the addresses that were decided with it, or by a proxy that looks them up.
type way struct {
	addresses []string
	via       *url.URL
}

type wayKey struct{}

func usualPort(scheme string) string {
	if scheme == "http" {
		return "80"
	}
	return "443"
}

func fail(w http.ResponseWriter, err error) {
	status := http.StatusBadGateway
	if _, refused := errors.AsType[refusal](err); refused {
		status = http.StatusForbidden
	}
	http.Error(w, "av confine: "+err.Error(), status)
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	tunnel, scheme := r.Method == http.MethodConnect, "http"
	if tunnel {
		scheme = "https"
	}
	host, err := hosts.Canonical(r.URL.Hostname())
	if err != nil || host == "" || !tunnel && r.URL.Scheme != scheme {
		http.Error(w, "av confine: this proxy takes CONNECT, and requests for http:// URLs", http.StatusBadRequest)
		return
	}
	target := &url.URL{Scheme: scheme, Host: net.JoinHostPort(host, cmp.Or(r.URL.Port(), usualPort(scheme))), Path: "/"}
	ctx, cancel := context.WithTimeout(r.Context(), connectFor)
	defer cancel()
	to, err := p.route(ctx, target)
	if err != nil {
		fail(w, err)
		return
	}
	if !tunnel {
		p.plain.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), wayKey{}, to)))
		return
	}
	var far net.Conn
	if to.via == nil {
		far, err = dialAny(ctx, to.addresses)
	} else {
		far, err = dialThrough(ctx, to.via, target.Host)
	}
	if err != nil {
		fail(w, err)
		return
	}
	defer far.Close()
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	early, _ := buffered.Peek(buffered.Reader.Buffered())
	if _, err = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n"); err == nil {
		_, err = far.Write(early)
	}
	if err == nil {
		splice(near, far)
	}
}

// route decides a host, and returns the way to it.
func (p *proxy) route(ctx context.Context, target *url.URL) (to way, err error) {
	policy, err := toolcall.Policy(ctx, p.kernel)
	if err != nil {
		return to, err
	}
	blocked, _ := pattern.CompileHosts(policy.Get(laws.Boundary.Name).Get("blocked_hosts"))
	host := target.Hostname()
	if err := p.admit(ctx, target, blocked); err != nil {
		return to, err
	}
	if to.via, err = p.upstream(target); to.via != nil || err != nil {
		return to, err
	}
	found, err := p.lookUp(ctx, "ip", host)
	if err != nil {
		return to, err
	}
	for _, dialled := range found {
		dialled = dialled.WithZone("").Unmap()
		ip, private := hosts.Reached(dialled)
		if _, barred := blocked.Match(dialled.String()); barred { // by its NAT64 form too
			ip = dialled
		}
		at := &url.URL{Scheme: target.Scheme, Host: net.JoinHostPort(ip.String(), target.Port()), Path: "/"}
		// Whoever owns a name can point it at this machine, or its network. A company's model is often there.
		inside := isLocal(ip) || private && !p.isModel(target)
		if _, barred := blocked.Match(ip.String()); ip.String() != host && (barred || host != "localhost" && inside) {
			if err := p.admit(ctx, at, blocked); err != nil {
				return way{}, fmt.Errorf("%s is at %s: %w", host, ip, err)
			}
		}
		to.addresses = append(to.addresses, net.JoinHostPort(dialled.String(), target.Port()))
	}
	return to, nil
}

func (p *proxy) isModel(target *url.URL) bool {
	_, model := p.models.Match(target.Hostname())
	return model || slices.Contains(p.gateways, target.Host)
}

// isLocal reports whether an address is link-local, or may be one of this machine's.
func isLocal(ip netip.Addr) bool {
	own, err := net.InterfaceAddrs()
	return err != nil || !ip.IsGlobalUnicast() || slices.ContainsFunc(own, func(a net.Addr) bool {
		network, is := a.(*net.IPNet)
		return is && network.IP.Equal(ip.AsSlice())
	})
}

// admit records the first connection to a host, and each refusal. An approval
// lasts as long as the sandbox, since one command makes many connections.
func (p *proxy) admit(ctx context.Context, target *url.URL, blocked pattern.Hosts) error {
	_, barred := blocked.Match(target.Hostname())
	if p.isModel(target) && !barred {
		return nil
	}
	p.deciding.Lock()
	defer p.deciding.Unlock()
	key := target.String()
	proposal := agentvector.Proposal{Actor: p.actor, Kind: "net.fetch", Args: agentvector.Args{"url": key}}
	if p.recorded[key] && !barred {
		d, err := p.kernel.Check(ctx, proposal)
		if err != nil || d.Allowed() && !wasApproved(d) || p.approved[key] && onlyUnlisted(d) {
			return err
		}
	}
	d, err := p.kernel.Propose(ctx, proposal)
	if err != nil {
		return err
	}
	if !d.Allowed() || barred { // which not even a trial opens
		return refusal(d.Reason)
	}
	p.recorded[key], p.approved[key] = true, wasApproved(d)
	return nil
}

func wasApproved(d agentvector.Decision) bool {
	return slices.ContainsFunc(d.Verdicts, func(v kernel.Verdict) bool { return v.Code == "authority.approved" })
}

func onlyUnlisted(d agentvector.Decision) bool {
	return !slices.ContainsFunc(d.Verdicts, func(v kernel.Verdict) bool { return v.Decision != kernel.Allow && v.Code != "boundary.unlisted_host" })
}

func dialAny(ctx context.Context, addresses []string) (conn net.Conn, err error) {
	err = errors.New("the host has no address")
	for _, address := range addresses {
		// One that does not answer must leave time for the next.
		if conn, err = (&net.Dialer{Timeout: connectFor / 4}).DialContext(ctx, "tcp", address); err == nil {
			break
		}
	}
	return conn, err
}

// dialThrough opens a tunnel through the machine's own proxy.
func dialThrough(ctx context.Context, via *url.URL, address string) (net.Conn, error) {
	if via.Scheme != "http" {
		return nil, fmt.Errorf("this machine's proxy is %s://, and only http:// is supported", via.Scheme)
	}
	conn, err := dialAny(ctx, []string{net.JoinHostPort(via.Hostname(), cmp.Or(via.Port(), "80"))})
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	req := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if password, _ := via.User.Password(); via.User != nil {
		req.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(via.User.Username()+":"+password)))
	}
	if err = req.Write(conn); err == nil {
		var resp *http.Response
		// A byte at a time, to take nothing that follows the answer.
		resp, err = http.ReadResponse(bufio.NewReader(byteReader{conn}), req) //nolint:bodyclose // its body is the tunnel
		if err == nil && resp.StatusCode != http.StatusOK {
			err = fmt.Errorf("this machine's proxy answered %s", resp.Status)
		}
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

type byteReader struct{ io.Reader }

func (b byteReader) Read(into []byte) (int, error) { return b.Reader.Read(into[:min(1, len(into))]) }

// splice copies both ways until both have ended.
func splice(a, b net.Conn) {
	pour := func(to, from net.Conn) {
		_, err := io.Copy(to, from)
		if half, ok := to.(*net.TCPConn); !ok || err != nil || half.CloseWrite() != nil {
			to.Close()
		}
	}
	var both sync.WaitGroup
	both.Go(func() { pour(a, b) })
	pour(b, a)
	both.Wait()
}

func loopback(port uint) string { return fmt.Sprint("127.0.0.1:", port) }

// forward joins each connection to the same port on this machine, until the listener is closed.
func forward(ctx context.Context, l net.Listener) {
	for {
		near, err := l.Accept()
		if err != nil {
			return
		}
		go func() {
			defer near.Close()
			if far, err := dialAny(ctx, []string{l.Addr().String()}); err == nil {
				defer far.Close()
				splice(near, far)
			}
		}()
	}
}
