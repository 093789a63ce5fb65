package service

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

// begin sends the start of a proposal, and no more.
func (s *site) begin(token, header, body string) net.Conn {
	conn := must(net.Dial("tcp", strings.TrimPrefix(s.url, "http://")))(s.t)
	s.t.Cleanup(func() { conn.Close() })
	check(s.t, conn.SetDeadline(time.Now().Add(time.Minute)))
	// The server may refuse before it has read it all.
	_, _ = fmt.Fprintf(conn, "POST /v1/decide HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer %s\r\n%s\r\n\r\n%s", token, header, body)
	return conn
}

func statusOn(t *testing.T, conn net.Conn) int {
	t.Helper()
	resp := must(http.ReadResponse(bufio.NewReader(conn), nil))(t) //nolint:bodyclose // with the connection
	return resp.StatusCode
}

func TestAnOversizedBodyIsRefusedUnread(t *testing.T) {
	s := serve(t)
	token := s.token("a")
	for _, tc := range []struct {
		token, header, body string
		want                int
	}{
		{token, fmt.Sprint("Content-Length: ", intake.MaxLine+1), "", 413},
		{"guess", "Content-Length: 100000", "", 401},
		{token, "Transfer-Encoding: chunked", fmt.Sprintf("%x\r\n%s", 1<<30, strings.Repeat(" ", intake.MaxLine+1)), 413},
		{token, "X: " + strings.Repeat("x", 64<<10), "", 431},
	} {
		if got := statusOn(t, s.begin(tc.token, tc.header, tc.body)); got != tc.want {
			t.Errorf("%.40s: %d, want %d", tc.header, got, tc.want)
		}
	}
	const shell = `{"kind":"file.write","args":{"path":"a","content":""}}`
	s.decide(token, strings.Replace(shell, `""`, `"`+strings.Repeat("x", intake.MaxLine-len(shell))+`"`, 1)).want(200, "decision", "allow")
}

func TestAShortBatchCannotRecordWithoutEnd(t *testing.T) {
	s := serve(t)
	const large = `{"kind":"shell.exec","args":{"command":"a=xxxxxxxxxxxxxxx/;a=$a$a$a$a;a=$a$a$a$a;a=$a$a$a$a;cat $a{1..800}"}}`
	s.call(s.token("a"), "POST /v1/batch", `{"proposals":[`+strings.Repeat(large+",", 99)+large+`]}`).want(200, "results.0.seq", "3", "results.99.code", "too_large")
	if events := s.events(); events > 20 {
		t.Errorf("%d Events were recorded", events)
	}
}

func TestASlowClientIsCutOff(t *testing.T) {
	t.Parallel()
	s := serve(t)
	token := s.token("a")
	slowBody, silent := s.begin(token, "Content-Length: 50", "{"), must(net.Dial("tcp", strings.TrimPrefix(s.url, "http://")))(t)
	defer silent.Close()
	s.decide(token, spend("", 1)).want(200)
	if got := statusOn(t, slowBody); got != 408 {
		t.Errorf("half a body: %d", got)
	}
	check(t, silent.SetDeadline(time.Now().Add(time.Second)))
	if _, err := io.ReadAll(silent); err != nil {
		t.Errorf("a connection that sent nothing is still open: %v", err)
	}
}

func TestOneCallerCannotFillTheService(t *testing.T) {
	s := serve(t)
	hog, other := s.token("hog"), s.token("b")
	part := strings.Repeat(" ", intake.MaxLine-100)
	var held []net.Conn
	for range maxBytes / 2 / intake.MaxLine {
		held = append(held, s.begin(hog, fmt.Sprint("Content-Length: ", intake.MaxLine), part))
	}
	large := spend("", 0) + strings.Repeat(" ", 2*smallBody)
	until := func(status int) reply {
		t.Helper()
		r := s.decide(hog, large)
		for deadline := time.Now().Add(5 * time.Second); r.StatusCode != status && time.Now().Before(deadline); r = s.decide(hog, large) {
			// A probe may have taken the room that one of these needed, and so ended it.
			if status == 429 {
				time.Sleep(200 * time.Millisecond)
				held = append(held, s.begin(hog, fmt.Sprint("Content-Length: ", intake.MaxLine), part))
				time.Sleep(200 * time.Millisecond)
			}
		}
		return r.want(status)
	}
	if r := until(429); r.at("code") != "overloaded" || r.Header.Get("Retry-After") == "" {
		t.Errorf("the refusal is %v %s", r.Header, r.text)
	}
	s.decide(other, large).want(200)
	for _, conn := range held {
		conn.Close()
	}
	until(200)
}

func TestARoomHoldsSoMany(t *testing.T) {
	var m room
	enter := func(name string, roles ...string) (*seat, error) {
		return m.enter(kernel.Principal{Name: name, Roles: roles}, new(http.Request))
	}
	var seats []*seat
	for _, name := range []string{"a", "b"} {
		for range maxRequests / 2 {
			seats = append(seats, must(enter(name))(t))
		}
		if _, err := enter(name); !errors.Is(err, ledger.ErrBusy) {
			t.Errorf("past its half, %s got %v", name, err)
		}
	}
	if _, err := enter("c"); !errors.Is(err, ledger.ErrBusy) {
		t.Errorf("in a full room: %v", err)
	}
	for _, s := range append(seats, must(enter("dana", kernel.Steward))(t)) {
		s.leave()
	}
	if m.total != (load{}) || len(m.each) != 0 {
		t.Errorf("the empty room holds %v, %v", m.total, m.each)
	}
}

func TestPlainHTTPIsForLoopbackAlone(t *testing.T) {
	s := newStore(t)
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0", "192.0.2.1:0", "host.test:0"} {
		if err := Run(t.Context(), Config{Store: s.store, Listen: address, Options: options()}); err == nil || !strings.Contains(err.Error(), "in the clear") {
			t.Errorf("listening on %s: %v", address, err)
		}
	}
	if _, err := agentvector.Dial(t.Context(), agentvector.Service{URLs: []string{"http://host.test"}, Token: "avk_" + strings.Repeat("0", 48)}); err == nil || !strings.Contains(err.Error(), "in the clear") {
		t.Errorf("dialling: %v", err)
	}
}

func TestTLS(t *testing.T) {
	sample := httptest.NewTLSServer(nil) // for its certificate
	sample.Close()
	file, roots := filepath.Join(t.TempDir(), "both.pem"), x509.NewCertPool()
	roots.AddCert(sample.Certificate())
	check(t, os.WriteFile(file, append(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: sample.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(sample.TLS.Certificates[0].PrivateKey))(t)})...), 0o600))

	s := newStore(t).start(Config{CertFile: file, KeyFile: file})
	service := agentvector.Service{URLs: []string{s.url}, Token: s.token("a")}
	if _, err := agentvector.Dial(t.Context(), service); !errors.Is(err, agentvector.ErrUnavailable) || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("without the certificate: %v", err)
	}
	service.TLS = &tls.Config{RootCAs: roots}
	check(t, must(agentvector.Dial(t.Context(), service))(t).Close())
	s.client = sample.Client()
	s.call("", "GET /.well-known/authzen-configuration", "").want(200, "policy_decision_point", s.url)
}
