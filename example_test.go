package agentvector_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/agentvector/agentvector"
)

func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	store, workspace := filepath.Join(dir, "store"), filepath.Join(dir, "app")

	if err := agentvector.Init(store, agentvector.Policy{Workspace: workspace}); err != nil {
		panic(err)
	}
	k, err := agentvector.Open(ctx, store)
	if err != nil {
		panic(err)
	}
	defer k.Close()

	for _, path := range []string{"notes.md", "/etc/hosts"} {
		write := agentvector.Proposal{Actor: "agent-1", Kind: "file.write", Args: agentvector.Args{"path": path}}
		d, _ := k.Do(ctx, write, func(_ context.Context, permit *agentvector.Permit) error {
			f, err := permit.Path.Create()
			if err != nil {
				return err
			}
			fmt.Println("writing", path)
			return f.Close()
		})
		fmt.Println(d.Outcome, d.Code)
	}
	// Output:
	// writing notes.md
	// allow allowed
	// deny boundary.outside_scope
}

// A model call reserves its estimate, and the receipt corrects it.
func ExamplePermit_Used() {
	ctx := context.Background()
	k, err := agentvector.InMemory(agentvector.Policy{YAML: `
domain: vigil
resource:
  budgets: [{name: run, meter: tokens, limit: 10k}]`}, nil)
	if err != nil {
		panic(err)
	}
	defer k.Close()

	call := agentvector.Proposal{Actor: "agent-1", Kind: "model.call", Args: agentvector.Args{"tokens": 4000}}
	_, err = k.Do(ctx, call, func(_ context.Context, permit *agentvector.Permit) error {
		permit.Used("tokens", 1250)
		return nil
	})
	status, _ := k.Status(ctx)
	fmt.Println(status.Budgets[0].Spent, err)
	// Output: 1250 <nil>
}

func ExampleWaitForApproval() {
	ctx := context.Background()
	k, err := agentvector.InMemory(agentvector.Policy{}, nil)
	if err != nil {
		panic(err)
	}
	defer k.Close()

	// In real use, a person runs av approve.
	steward := agentvector.WaitForApproval(func(d agentvector.Decision) {
		fmt.Println("waiting:", d.Code)
		if _, err := k.Approve(ctx, d.Approval, "known host"); err != nil {
			panic(err)
		}
	})
	fetch := agentvector.Proposal{Actor: "agent-1", Kind: "net.fetch", Args: agentvector.Args{"url": "https://example.com/"}}
	d, err := k.Do(ctx, fetch, func(context.Context, *agentvector.Permit) error { return nil }, steward)
	fmt.Println(d.Code, err)
	// Output:
	// waiting: boundary.unlisted_host
	// authority.approved <nil>
}

// A Clock lets a test cross a budget's window without waiting for it.
func ExampleInMemory() {
	var clock agentvector.Clock
	clock.Set(time.Date(2027, 1, 31, 23, 0, 0, 0, time.UTC))
	k, err := agentvector.InMemory(agentvector.Policy{YAML: `
domain: vigil
resource:
  budgets: [{name: daily, meter: money, limit: $5, window: day}]`}, &clock)
	if err != nil {
		panic(err)
	}
	defer k.Close()

	for range 3 {
		d, _ := k.Propose(context.Background(), agentvector.Proposal{
			Actor: "agent-1", Kind: "model.call", Args: agentvector.Args{"tokens": 0, "money": "$3"},
		})
		fmt.Println(clock.Now().Format("15:04"), d.Code)
		clock.Advance(30 * time.Minute)
	}
	// Output:
	// 23:00 allowed
	// 23:30 resource.over_budget
	// 00:00 allowed
}
