package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/agentvector/agentvector/internal/cluster"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/internal/service"
)

const (
	nodeMode = "node"
	// keep is so few Raft entries that a node which is away for seconds needs a snapshot.
	keep = 32
)

// settings are a node's argument. It reads them again from standard input, for the last two.
type settings struct {
	Store, Listen, Address, Proxy string
	Upgrades                      int

	Skew     time.Duration
	DiskFull bool
}

func nodeOptions(upgrades int) cluster.Options {
	return cluster.Options{Ledger: ledger.Options{Domains: rules(upgrades), Release: fmt.Sprint("torture-", upgrades)}, Keep: keep}
}

// serve is av serve, with a clock, a disk and a network that the driver controls.
func serve(argument string) error {
	var s settings
	if err := json.Unmarshal([]byte(argument), &s); err != nil {
		return err
	}
	var skew atomic.Int64
	obey := func(s settings) {
		// Every write to a file then fails. The log goes to a pipe, which has no size.
		if skew.Store(int64(s.Skew)); s.DiskFull {
			if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{}); err != nil {
				panic(err)
			}
		}
	}
	obey(s)
	go func() {
		var next settings
		for in := json.NewDecoder(os.Stdin); in.Decode(&next) == nil; {
			obey(next)
		}
		os.Exit(1) // the driver is gone
	}()

	c := service.Config{Store: s.Store, Listen: s.Listen, Options: nodeOptions(s.Upgrades), Started: func(string) {}}
	c.Log = slog.New(slog.NewTextHandler(os.Stderr, nil))
	c.Ledger.Clock = func() time.Time { return time.Now().Add(time.Duration(skew.Load())) }
	c.Dial = func(ctx context.Context, _, to string) (net.Conn, error) {
		return dialThrough(ctx, s.Proxy, link{s.Address, to})
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	return service.Run(ctx, c)
}
