package confine

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"golang.org/x/net/http/httpproxy"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/ledger"
)

// testProxy finds every name at 127.0.0.1.
func testProxy(t *testing.T, boundary string) *proxy {
	dir := t.TempDir() + "/store"
	if err := agentvector.Init(dir, agentvector.Policy{YAML: "domain: vigil\nboundary: " + boundary, Workspace: t.TempDir()}); err != nil {
		t.Fatal(err)
	}
	conn, err := api.Attach(t.Context(), dir, ledger.Options{Domains: domainlaws.All()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	p := newProxy(conn, agent{})
	p.upstream = func(*url.URL) (*url.URL, error) { return nil, nil }
	p.lookUp = func(context.Context, string, string) ([]netip.Addr, error) {
		return []netip.Addr{netip.MustParseAddr("::ffff:127.0.0.1")}, nil
	}
	return p
}

func TestAListedNameIsJudgedByItsAddressToo(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "hello ", r.Host) }))
	defer server.Close()
	for boundary, want := range map[string]string{
		"{hosts: [listed.test, 127.0.0.1]}":                  "hello listed.test",
		"{hosts: [listed.test]}":                             "listed.test is at 127.0.0.1: 127.0.0.1 is not in boundary.hosts",
		"{hosts: [listed.test], blocked_hosts: [127.0.0.1]}": "listed.test is at 127.0.0.1: 127.0.0.1 is blocked",
	} {
		w := httptest.NewRecorder()
		testProxy(t, boundary).ServeHTTP(w, httptest.NewRequest(http.MethodGet, strings.Replace(server.URL, "127.0.0.1", "listed.test", 1), nil))
		if !strings.Contains(w.Body.String(), want) {
			t.Errorf("%s: got %q, want %q", boundary, w.Body, want)
		}
	}
}

func TestATunnelGoesThroughTheMachinesOwnProxy(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "hello") }))
	defer server.Close()
	// Only the machine's proxy can find the name, which is in the test server's certificate.
	machines := httptest.NewServer(testProxy(t, "{hosts: [example.com, 127.0.0.1]}"))
	defer machines.Close()
	p := testProxy(t, "{hosts: [example.com]}")
	p.upstream = func(*url.URL) (*url.URL, error) { return url.Parse(machines.URL) }
	ours := httptest.NewServer(p)
	defer ours.Close()

	client := server.Client()
	client.Transport.(*http.Transport).Proxy = func(*http.Request) (*url.URL, error) { return url.Parse(ours.URL) }
	resp, err := client.Get(strings.Replace(server.URL, "127.0.0.1", "example.com", 1))
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	if body, _ := io.ReadAll(resp.Body); string(body) != "hello" {
		t.Errorf("got %q", body)
	}
}

// Only the way is asked for, and nothing is dialled.
func TestEveryAddressOfThisMachineIsJudged(t *testing.T) {
	own, err := net.InterfaceAddrs()
	if err != nil || len(own) == 0 {
		t.Fatal(own, err)
	}
	p := testProxy(t, "{hosts: [listed.test]}")
	for _, address := range own {
		ip := netip.MustParsePrefix(address.String()).Addr()
		p.lookUp = func(context.Context, string, string) ([]netip.Addr, error) { return []netip.Addr{ip}, nil }
		if _, err := p.route(t.Context(), &url.URL{Scheme: "http", Host: "listed.test:80"}); !strings.Contains(fmt.Sprint(err), "is not in boundary.hosts") {
			t.Errorf("at %s: %v", ip, err)
		}
	}
}

// Only the way is asked for, and nothing is dialled.
func TestAPrivateAddressIsJudgedUnlessItIsTheModels(t *testing.T) {
	p := testProxy(t, "{hosts: [listed.test, 10.9.8.7]}")
	p.models["model.test"] = true
	for _, c := range []struct {
		host, address string
		open          bool
	}{
		{"listed.test", "203.0.113.7", true},
		{"listed.test", "64:ff9b::203.0.113.7", true},
		{"listed.test", "10.9.8.7", true},
		{"listed.test", "10.9.8.6", false},
		{"listed.test", "100.100.9.8", false},
		{"listed.test", "fd09:8:7::6", false},
		{"listed.test", "64:ff9b::10.9.8.6", false},
		{"model.test", "10.9.8.6", true},
		{"model.test", "127.0.0.1", false},
	} {
		ip := netip.MustParseAddr(c.address)
		p.lookUp = func(context.Context, string, string) ([]netip.Addr, error) { return []netip.Addr{ip}, nil }
		to, err := p.route(t.Context(), &url.URL{Scheme: "http", Host: c.host + ":80"})
		if c.open && (err != nil || to.addresses[0] != netip.AddrPortFrom(ip, 80).String()) || !c.open && !strings.Contains(fmt.Sprint(err), "is not in boundary.hosts") {
			t.Errorf("%s at %s: %v, %v", c.host, ip, to.addresses, err)
		}
	}
}

// Only the way is asked for, and nothing is dialled.
func TestANAT64AddressIsBlockedInEitherForm(t *testing.T) {
	for _, form := range []string{"203.0.113.7", "64:ff9b::cb00:7107"} {
		p := testProxy(t, "{hosts: [listed.test], blocked_hosts: ['"+form+"']}")
		p.lookUp = func(context.Context, string, string) ([]netip.Addr, error) {
			return []netip.Addr{netip.MustParseAddr("64:ff9b::203.0.113.7")}, nil
		}
		if _, err := p.route(t.Context(), &url.URL{Scheme: "http", Host: "listed.test:80"}); !strings.Contains(fmt.Sprint(err), form+" is blocked") {
			t.Errorf("%s: %v", form, err)
		}
	}
}

func TestAHostNeverGetsThePasswordOfTheMachinesProxy(t *testing.T) {
	says := func(who string) *httptest.Server {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, who, " ", r.Header.Get("Proxy-Authorization") != "")
		}))
		t.Cleanup(server.Close)
		return server
	}
	server, machines := says("host"), says("proxy")
	p := testProxy(t, "{hosts: [near.test, far.test, 127.0.0.1]}")
	p.upstream = (&httpproxy.Config{HTTPProxy: strings.Replace(machines.URL, "//", "//user:word@", 1), NoProxy: "near.test"}).ProxyFunc()
	for host, want := range map[string]string{"near.test": "host false", "near.test.": "host false", "127.1": "host false", "far.test": "proxy true"} {
		w := httptest.NewRecorder()
		p.ServeHTTP(w, httptest.NewRequest(http.MethodGet, strings.Replace(server.URL, "127.0.0.1", host, 1), nil))
		if got := w.Body.String(); got != want {
			t.Errorf("%s: got %q, want %q", host, got, want)
		}
	}
}
