package webhook

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"syscall"
	"time"

	"github.com/agentvector/agentvector"
)

// patience bounds one try, from the look-up of the name to the answer's headers.
const patience = 15 * time.Second

// Test sends a message of the type test at once, ahead of any that wait.
func Test(ctx context.Context, k *agentvector.Kernel, store string) error {
	c, err := readConfig(store)
	if err != nil {
		return err
	}
	words, err := newComposer(ctx, k)
	if err != nil {
		return err
	}
	now := time.Now().UTC().Truncate(time.Millisecond)
	return c.send(ctx, patience, "msg_"+rand.Text(), message{"test", now, data{Workspace: words.workspace, Reason: "av webhook test was run"}})
}

func sign(key []byte, id, timestamp string, body []byte) string {
	mac := hmac.New(sha256.New, key)
	fmt.Fprintf(mac, "%s.%s.%s", id, timestamp, body)
	return "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

// send makes one try. It follows no redirect, and reads no body.
func (c config) send(ctx context.Context, patience time.Duration, id string, m message) error {
	key, err := c.key()
	if err != nil {
		return err
	}
	body, err := json.Marshal(m)
	if err != nil {
		return err
	}
	try, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	r, err := http.NewRequestWithContext(try, http.MethodPost, c.URL, bytes.NewReader(body))
	if err != nil {
		return errors.New("the webhook's URL cannot be used") // the cause would quote it
	}
	timestamp := strconv.FormatInt(time.Now().Unix(), 10)
	r.Header = http.Header{
		"Content-Type": {"application/json"}, "User-Agent": {"agentvector/" + agentvector.Version()},
		"Webhook-Id": {id}, "Webhook-Timestamp": {timestamp}, "Webhook-Signature": {sign(key, id, timestamp, body)},
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, MaxResponseHeaderBytes: 64 << 10, TLSHandshakeTimeout: patience}
	if r.URL.Scheme == "http" {
		transport.Proxy, transport.DialContext = nil, (&net.Dialer{Control: onlyLoopback}).DialContext
	}
	client := http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	answer, err := client.Do(r)
	if quoting, ok := errors.AsType[*url.Error](err); ok {
		err = quoting.Err
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return ctx.Err()
	case err != nil && try.Err() != nil:
		return fmt.Errorf("%s did not answer in %s", r.URL.Host, patience)
	case err != nil:
		return fmt.Errorf("%s cannot be reached: %w", r.URL.Host, err)
	}
	defer answer.Body.Close()
	switch status := answer.StatusCode; status / 100 {
	case 2:
		return nil
	case 3:
		return fmt.Errorf("%s answered with a redirect (%d), which is not followed; set the URL that it leads to", r.URL.Host, status)
	default:
		return fmt.Errorf("%s answered %d %s", r.URL.Host, status, http.StatusText(status))
	}
}

// onlyLoopback holds the name localhost to its word.
func onlyLoopback(_, address string, _ syscall.RawConn) error {
	if to, err := netip.ParseAddrPort(address); err != nil || !to.Addr().IsLoopback() {
		return errors.New("it is not on loopback, so it needs https")
	}
	return nil
}
