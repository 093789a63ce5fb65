// Command effects fetches a URL and runs a command, each only if Vigil allows it.
//
//	go run ./examples/effects STORE https://go.dev/VERSION?m=text go version
package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"

	"github.com/agentvector/agentvector"
)

func main() {
	if len(os.Args) < 4 {
		fmt.Fprintln(os.Stderr, "usage: effects STORE URL COMMAND...")
		os.Exit(1)
	}
	if err := act(context.Background(), os.Args[1], os.Args[2], os.Args[3:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func act(ctx context.Context, store, url string, words []string) error {
	k, err := agentvector.Open(ctx, store)
	if err != nil {
		return err
	}
	defer k.Close()

	client := &http.Client{Transport: k.Transport("agent-1", nil)}
	resp, err := client.Get(url)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if _, err := io.Copy(os.Stdout, resp.Body); err != nil {
		return err
	}

	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	_, err = k.Run(ctx, "agent-1", cmd)
	return err
}
