// Package webhook tells a Steward's server of escalations, halts and notices, as
// Standard Webhooks has it. It follows the log, so no decision ever waits for it.
package webhook

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

// The files in a store's directory. Only the holder of the lock writes the cursor.
const (
	configFile = "webhook.json"
	cursorFile = "webhook.cursor"
	lockFile   = "webhook.lock"
)

const (
	secretPrefix = "whsec_"
	maxURL       = 2048
)

var errNone = errors.New("this store has no webhook; av webhook set URL makes one")

type config struct {
	URL    string `json:"url"`
	Secret string `json:"secret"`
	// Since is the last Event that is not to be sent.
	Since int64 `json:"since"`
}

// cursor is how far delivery has come.
type cursor struct {
	// For names a config. A cursor that was written for another counts for nothing.
	For string `json:"for"`
	// Seq is the last Event that was sent or passed over.
	Seq int64 `json:"seq"`
	// Told has the time at which each recent topic was sent.
	Told map[string]int64 `json:"told,omitempty"`
	// Problem is why the last try failed, if it did.
	Problem string `json:"problem,omitempty"`
}

func (c config) name() string { return kernel.Of(c.Secret).Digest() }

func (c config) key() ([]byte, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(c.Secret, secretPrefix))
	if err != nil || len(key) < 24 {
		return nil, errors.New("its secret is damaged")
	}
	return key, nil
}

// parseURL quotes no part of a URL but its host, since the rest is often a secret.
func parseURL(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	switch {
	case len(text) > maxURL:
		return nil, fmt.Errorf("a webhook's URL may have %d bytes", maxURL)
	case err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http":
		return nil, errors.New("a webhook needs a URL such as https://example.com/hook")
	case u.Scheme == "http" && !api.Loopback(u.Hostname()):
		return nil, fmt.Errorf("plain HTTP to %s would carry the agent's actions in the clear; use https, or an address on loopback", u.Hostname())
	}
	return u, nil
}

func readConfig(store string) (c config, err error) {
	if err = read(store, configFile, &c); errors.Is(err, fs.ErrNotExist) {
		return c, errNone
	}
	if err == nil {
		_, err = parseURL(c.URL)
	}
	if err == nil {
		_, err = c.key()
	}
	if err != nil {
		err = fmt.Errorf("%s cannot be used: %w; run av webhook set again", filepath.Join(store, configFile), err)
	}
	return c, err
}

// readCursor starts again if the file is damaged, which repeats notifications and loses none.
func readCursor(store string, c config) (at cursor) {
	if read(store, cursorFile, &at) != nil || at.For != c.name() {
		return cursor{For: c.name(), Seq: c.Since}
	}
	return at
}

func read(store, name string, into any) error {
	data, err := os.ReadFile(filepath.Join(store, name))
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func write(store, name string, v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return ledger.WriteFile(vfs.Default, store, name, string(data)+"\n")
}

// Set has a store's notifications sent to a URL from now on, and returns the new signing
// secret. What an earlier webhook had yet to send goes to this one.
func Set(ctx context.Context, k *agentvector.Kernel, store, address string) (secret string, err error) {
	if _, err := parseURL(address); err != nil {
		return "", err
	}
	head, err := k.Head(ctx)
	if err != nil {
		return "", err
	}
	key := make([]byte, 32)
	rand.Read(key)
	c := config{URL: address, Secret: secretPrefix + base64.StdEncoding.EncodeToString(key), Since: head.Seq}
	if old, err := readConfig(store); err == nil {
		c.Since = min(c.Since, readCursor(store, old).Seq)
	}
	return c.Secret, write(store, configFile, c)
}

// Remove ends a store's webhook, and drops what it had yet to send.
func Remove(store string) error {
	if err := os.Remove(filepath.Join(store, configFile)); errors.Is(err, fs.ErrNotExist) {
		return errNone
	} else if err != nil {
		return err
	}
	_ = os.Remove(filepath.Join(store, cursorFile)) // no later webhook heeds it
	return nil
}

// State is where a webhook stands.
type State struct {
	// Origin is the URL's scheme and host.
	Origin string `json:"origin"`
	// Through is the last Event that was sent or passed over.
	Through int64 `json:"through"`
	// Unsent counts the notifications after it.
	Unsent int `json:"unsent"`
	// Problem is why the last try failed, if it did.
	Problem string `json:"problem,omitempty"`
}

// Show returns where a store's webhook stands.
func Show(ctx context.Context, k *agentvector.Kernel, store string) (State, error) {
	c, err := readConfig(store)
	if err != nil {
		return State{}, err
	}
	u, _ := parseURL(c.URL) // readConfig has checked it
	at := readCursor(store, c)
	s := State{Origin: u.Scheme + "://" + u.Host, Through: at.Seq, Problem: at.Problem}
	err = at.advance(ctx, k, func(news, agentvector.Entry) error { s.Unsent++; return nil }, func() error { return nil })
	if s.Unsent == 0 {
		s.Through, s.Problem = at.Seq, ""
	}
	return s, err
}
