// Command embed writes a file, if Vigil allows it.
//
//	go run ./examples/embed STORE notes.md
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/agentvector/agentvector"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: embed STORE PATH")
		os.Exit(1)
	}
	if err := save(context.Background(), os.Args[1], os.Args[2], "written under Vigil\n"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func save(ctx context.Context, store, path, text string) error {
	// Once, with Vigil's defaults for the current directory. av init does the same.
	if err := agentvector.Init(store, agentvector.Policy{}); err != nil && !errors.Is(err, agentvector.ErrExists) {
		return err
	}

	k, err := agentvector.Open(ctx, store)
	if err != nil {
		return err
	}
	defer k.Close()

	write := agentvector.Proposal{Actor: "agent-1", Kind: "file.write", Args: agentvector.Args{"path": path}}
	_, err = k.Do(ctx, write, func(_ context.Context, permit *agentvector.Permit) error {
		f, err := permit.Path.Create() // runs only if allowed, and follows no link
		if err != nil {
			return err
		}
		_, err = f.WriteString(text)
		return errors.Join(err, f.Close())
	}, agentvector.WaitForApproval(func(d agentvector.Decision) { fmt.Println(d.Reason) }))
	return err
}
