// Package console is the Steward's page: the approval queue, budgets, decisions and the halt switch.
package console

import (
	"context"
	"crypto/x509"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/theme"
	"github.com/agentvector/agentvector/internal/api"
)

//go:embed web
var web embed.FS

const (
	// maxBody holds the longest note that the page takes.
	maxBody = 16 << 10

	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)

// Console is an http.Handler. Without a Steward's session it serves only its own static files.
type Console struct {
	k     *agentvector.Kernel
	store string
	cert  *x509.Certificate
	mux   *http.ServeMux

	links, sessions passes
}

// New returns the Console of a Kernel. The store is its directory, or empty for a service, whose
// decisions cannot be replayed from here. The certificate is the server's, or nil on loopback.
func New(k *agentvector.Kernel, store string, cert *x509.Certificate) *Console {
	c := &Console{k: k, store: store, cert: cert, mux: http.NewServeMux(), links: passes{life: LinkLife}, sessions: passes{life: sessionLife}}
	files, _ := fs.Sub(web, "web") // the name is valid
	c.mux.Handle("GET /", http.FileServerFS(files))
	c.mux.HandleFunc("GET /theme.css", func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "theme.css", time.Time{}, strings.NewReader(theme.CSS))
	})
	c.mux.Handle("POST /api/session", api.Handler(c.signIn))
	for pattern, serve := range map[string]func(*call) (any, error){
		"DELETE /api/session":              c.signOut,
		"GET /api/state":                   (*call).state,
		"GET /api/events":                  (*call).feed,
		"GET /api/events/{seq}":            c.explain,
		"GET /api/approvals/{seq}":         (*call).approval,
		"POST /api/approvals/{seq}/{verb}": (*call).answer,
		"POST /api/orders/{verb}":          (*call).order,
	} {
		c.mux.Handle(pattern, api.Handler(func(w http.ResponseWriter, r *http.Request) error {
			call, err := c.authenticate(r)
			if err != nil {
				return err
			}
			out, err := serve(call)
			if err == nil {
				api.Reply(w, http.StatusOK, out)
			}
			return err
		}))
	}
	return c
}

// call is a request of a Steward's.
type call struct {
	r   *http.Request
	ctx context.Context
	// k has the Steward's token.
	k       *agentvector.Kernel
	steward string
}

func (c *Console) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range map[string]string{
		"Content-Security-Policy": contentPolicy, "X-Frame-Options": "DENY", "X-Content-Type-Options": "nosniff",
		"Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Resource-Policy": "same-origin",
		"Referrer-Policy": "same-origin", "Cache-Control": "no-store",
	} {
		w.Header().Set(name, value)
	}
	if err := c.admit(r); err != nil {
		api.Fail(w, &api.Failure{Code: "forbidden", Message: err.Error()})
		return
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxBody)
	c.mux.ServeHTTP(w, r)
}

// admit keeps out what another site makes a browser send. Another port of this machine is another site.
func (c *Console) admit(r *http.Request) error {
	host, scheme := (&url.URL{Host: r.Host}).Hostname(), "http://"
	if c.cert != nil {
		scheme = "https://"
	}
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	followsLink := r.Method == http.MethodGet && r.URL.Path == "/" && r.Header.Get("Sec-Fetch-Dest") == "document"
	switch {
	// Any port will do, since a tunnel has its own, and it is a name that rebinding needs.
	case c.cert == nil && !api.Loopback(host), c.cert != nil && c.cert.VerifyHostname(host) != nil:
		return errors.New("the console does not answer to that name; use the URL that av console printed")
	case origin != "" && origin != scheme+r.Host, site != "" && site != "same-origin" && site != "none" && !followsLink:
		return errors.New("the console takes no request from another site")
	case r.Method == http.MethodPost && r.Header.Get("Content-Type") != "application/json":
		return errors.New("the console takes only application/json")
	}
	return nil
}

func decode(r *http.Request, into any) error {
	err := json.UnmarshalRead(r.Body, into, json.RejectUnknownMembers(true))
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		return fmt.Errorf("%w: the limit is %d KiB", api.ErrTooLarge, maxBody>>10)
	} else if err != nil {
		return api.BodyError(err)
	}
	return nil
}
