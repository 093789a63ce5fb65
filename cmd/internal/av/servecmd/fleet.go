package servecmd

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/internal/cluster"
	"github.com/agentvector/agentvector/internal/ledger"
)

const (
	localNodes = 3
	// formWithin is far longer than a sound cluster takes.
	formWithin = time.Minute
)

// fleet is the processes of av cluster local.
type fleet struct {
	nodes []*localNode
	exits chan *localNode
	taken []string // addresses
}

type localNode struct {
	store, listen string
	leader        bool
	process       *os.Process
	gone          chan struct{}
	ended         *os.ProcessState // set before gone is closed
}

func (n *localNode) url() string { return "http://" + n.listen }

// address finds a free port below those that the system hands to outgoing connections,
// one of which could take it while its node is down.
func (f *fleet) address() (address string, err error) {
	for range 100 {
		address = fmt.Sprint("127.0.0.1:", 20000+rand.N(12000))
		if err = f.take(address); err == nil {
			return address, nil
		}
	}
	return "", fmt.Errorf("no port is free: %w", err)
}

func (f *fleet) take(address string) error {
	if !strings.HasPrefix(address, "127.0.0.1:") || slices.Contains(f.taken, address) {
		return syscall.EADDRNOTAVAIL
	}
	l, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	f.taken = append(f.taken, address)
	return l.Close()
}

// form starts the nodes that there are, joins the rest, and waits until all vote.
func (f *fleet) form(ctx context.Context) error {
	var missing []*localNode
	for _, n := range f.nodes {
		if ledger.CheckFormat(vfs.Default, n.store) != nil {
			missing = append(missing, n)
		} else if err := f.start(n); err != nil {
			return err
		}
	}
	for i, n := range missing {
		leader, err := f.await(ctx, localNodes-len(missing)+i)
		if err != nil {
			return err
		}
		// A node whose directory was deleted is still a member.
		members, err := cluster.Members(ctx, f.nodes[0].store)
		for _, m := range members {
			if m.Role == cluster.Unreachable && err == nil {
				_, err = cluster.Remove(ctx, f.nodes[0].store, m.ID)
			}
		}
		if err != nil {
			return err
		}
		key, err1 := os.ReadFile(filepath.Join(f.nodes[0].store, cluster.KeyFile))
		address, err2 := f.address()
		if err := cmp.Or(err1, err2); err != nil {
			return err
		}
		if _, err := cluster.Join(ctx, n.store, address, leader.Address, key, base.NodeOptions()); err != nil {
			return err
		}
		if err := f.start(n); err != nil {
			return err
		}
	}
	_, err := f.await(ctx, localNodes)
	return err
}

func (f *fleet) start(n *localNode) (err error) {
	// A node keeps its URL from one run to the next, if that is still free.
	if last, _ := os.ReadFile(n.store + ".listen"); f.take(string(last)) == nil {
		n.listen = string(last)
	} else if n.listen, err = f.address(); err != nil {
		return err
	}
	program, err := os.Executable()
	if err = cmp.Or(err, os.WriteFile(n.store+".listen", []byte(n.listen), 0o600)); err != nil {
		return err
	}
	log, err := os.OpenFile(n.store+".log", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(program, "serve", "--store", n.store, "--listen", n.listen)
	cmd.Stderr, cmd.SysProcAttr = log, childAttributes()
	if err := cmd.Start(); err != nil {
		return err
	}
	n.process, n.gone = cmd.Process, make(chan struct{})
	go func() {
		_ = cmd.Wait() // its state says it all
		n.ended = cmd.ProcessState
		close(n.gone)
		f.exits <- n
	}()
	return nil
}

// await returns the leader, once there is one and enough of the fleet vote.
func (f *fleet) await(ctx context.Context, voters int) (leader cluster.Member, err error) {
	timeout := time.After(formWithin)
	for {
		// Not Status, which would open the store of a node that has yet to.
		members, _ := cluster.Members(ctx, f.nodes[0].store)
		ready := 0
		leader = cluster.Member{}
		for _, n := range f.nodes {
			if i := slices.IndexFunc(members, func(m cluster.Member) bool { return m.URL == n.url() && m.Voter }); i >= 0 {
				if ready, n.leader = ready+1, members[i].Role == cluster.Leader; n.leader {
					leader = members[i]
				}
			}
		}
		if ready >= voters && leader.ID != "" {
			return leader, nil
		}
		select {
		case <-time.After(25 * time.Millisecond):
		case <-ctx.Done():
			return leader, ctx.Err()
		case <-timeout:
			return leader, fmt.Errorf("the nodes formed no cluster in %s; their logs are in %s", formWithin, filepath.Dir(f.nodes[0].store))
		case n := <-f.exits:
			return leader, fmt.Errorf("a node did not start: %s", lastLine(n.store+".log"))
		}
	}
}

func lastLine(name string) string {
	text, _ := os.ReadFile(name)
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return strings.TrimPrefix(lines[len(lines)-1], "av: ")
}

// stop ends the nodes one at a time, so that each can first catch up with the rest.
func (f *fleet) stop() {
	for _, n := range f.nodes {
		if n.process != nil {
			// It may have ended already, or be suspended.
			_, _ = n.process.Signal(syscall.SIGTERM), n.process.Signal(syscall.SIGCONT)
			<-n.gone
		}
	}
}
