package agencycmd

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/av/demo"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/intake/agentfile"
	"github.com/agentvector/agentvector/internal/service"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/agency"
)

// Demo plays the organisation in examples/agency at work, through a service.
var Demo = demo.Script{
	Example: agency.Name,
	Next:    "av init --policy examples/agency/policy.yaml, then av agency import examples/agency/agent_registry.json",
	Play:    func(s *demo.Stage) { s.Err = (&office{Stage: s, agents: map[string]*agentvector.Kernel{}}).serve() },
}

type office struct {
	*demo.Stage
	agents map[string]*agentvector.Kernel // each with its own token and connection
	behind atomic.Int64                   // how far the service's clock is behind this machine's
}

// officeWait is longer than the example's leases.
const officeWait = 6 * time.Minute

// serve serves a store on loopback, as av serve does, for as long as its agents work.
func (o *office) serve() error {
	// The clock starts in the past, so that a store which is kept has no Event in the future.
	o.behind.Store(int64(officeWait))
	now := func() time.Time { return time.Now().Add(-time.Duration(o.behind.Load())) }
	o.Clock.Set(now())
	k, err := agentvector.InitAt(o.Dir, o.Policy, &o.Clock)
	if err != nil {
		return err
	}
	if err := k.Close(); err != nil {
		return err
	}

	started, ended := make(chan string, 1), make(chan error, 1)
	c := service.Config{Store: o.Dir, Listen: "127.0.0.1:0", Options: base.NodeOptions(), Started: func(url string) { started <- url }}
	c.Ledger.Clock = now
	serving, stop := context.WithCancel(o.Ctx)
	defer stop()
	go func() { ended <- service.Run(serving, c) }()
	select {
	case err := <-ended:
		return err
	case url := <-started:
		o.Narrate("Serving a new store on loopback to the agents of examples/agency, with a token each. No tool is run.")
		k, err = agentvector.Open(o.Ctx, o.Dir)
		err = o.Use(o.Ctx, k, err, func(k *agentvector.Kernel) error {
			o.Kernel = k
			o.admit(url)
			o.play()
			for _, agent := range o.agents {
				o.Err = errors.Join(o.Err, agent.Close())
			}
			return o.Err
		})
		stop()
		return errors.Join(err, <-ended)
	}
}

func (o *office) admit(url string) {
	o.Caption("The Steward imports the registry, and starts its agents.")
	o.Err = o.importExample()
	for _, name := range []string{"orchestrator", "worker-1", "worker-2", "verifier", "consumer"} {
		var token string
		var agent *agentvector.Kernel
		if o.Err == nil {
			token, o.Err = o.Kernel.CreateToken(o.Ctx, name, 0, kernel.Agent)
		}
		if o.Err == nil {
			agent, o.Err = agentvector.Dial(o.Ctx, agentvector.Service{URLs: []string{url}, Token: token})
		}
		if o.Err == nil {
			o.agents[name] = agent
		}
	}
}

func (o *office) importExample() error {
	const name = "agent_registry.json"
	a := app{o.App}
	file, err := agentfile.Read(strings.NewReader(o.File(name)))
	if err != nil {
		return err
	}
	entries, err := base.Entries(o.Ctx, o.Kernel, domainlaws.Agency)
	if err != nil {
		return err
	}
	plan := file.Plan(entries)
	if plan.Faults != nil {
		return a.registryFaults(name, plan.Faults, file.Faults != nil)
	}
	done := imported{File: "examples/agency/" + name, Added: len(plan.Added)}
	if err = a.importAgents(o.Ctx, o.Kernel, file, plan, true, &done); err == nil && !o.JSON {
		a.tellImported(done)
	}
	return err
}

func (o *office) play() {
	type args = agentvector.Args
	sum := func(of string) string { return "sha256:" + kernel.Of(of).Digest() }
	evaluator, source, notes := sum("style check"), sum("tickets"), sum("notes")
	step := func(want kernel.Decision, actor, kind string, given args) agentvector.Decision {
		given["workload"] = "notes"
		return o.take(want, actor, kind, given)
	}
	contract := func(name, goal string, workers ...string) args {
		return args{"workload": name, "goal": goal, "workers": workers, "verifier": "verifier", "consumer": "consumer", "evaluator": evaluator, "source": source}
	}
	finding := func(evaluator string) args {
		return args{"result": notes, "finding": "pass", "evaluator": evaluator, "source": source}
	}

	o.Caption("The orchestrator hands out work. A worker has nobody to hand it on to.")
	o.take(kernel.Allow, "orchestrator", "work.open", contract("notes", "Write the release notes", "worker-1", "worker-2"))
	o.take(kernel.Deny, "worker-1", "work.open", contract("favour", "Write them for me", "worker-2"))

	o.Caption("A worker takes the lease, starts, and falls silent.")
	old := step(kernel.Allow, "worker-1", "work.claim", args{}).Seq
	o.receipt("worker-1", step(kernel.Allow, "worker-1", agency.ActKind, args{"tool": "ticket_read", "lease": old, "tokens": 900}))
	step(kernel.Allow, "worker-1", "work.checkpoint", args{"lease": old, "state": sum("outline")})

	o.Caption("Six minutes later its lease has lapsed. The other takes over, and the first is fenced out.")
	o.behind.Store(0)
	lease := step(kernel.Allow, "worker-2", "work.claim", args{}).Seq
	step(kernel.Deny, "worker-1", "work.result", args{"lease": old, "result": sum("late notes"), "source": source})
	o.receipt("worker-2", step(kernel.Allow, "worker-2", agency.ActKind, args{"tool": "draft_write", "lease": lease, "tokens": 2400}))

	o.Caption("A result must come from the source in the contract.")
	step(kernel.Deny, "worker-2", "work.result", args{"lease": lease, "result": notes, "source": sum("old tickets")})
	step(kernel.Allow, "worker-2", "work.result", args{"lease": lease, "result": notes, "source": source})

	o.Caption("Only the verifier can pass it, with the frozen evaluator. Then the consumer can accept it.")
	step(kernel.Deny, "worker-2", "work.verify", finding(evaluator))
	step(kernel.Deny, "consumer", "work.ack", args{"result": notes, "answer": "accept"})
	step(kernel.Deny, "verifier", "work.verify", finding(sum("milder check")))
	step(kernel.Allow, "verifier", "work.verify", finding(evaluator))
	step(kernel.Allow, "consumer", "work.ack", args{"result": notes, "answer": "accept"})

	o.Caption("The consumer's oversight tier is 1, so a person approves the effect. It happens once.")
	publish := args{"tool": "site_publish", "result": notes, "tokens": 100}
	o.Approve(step(kernel.Escalate, "consumer", agency.ActKind, publish))
	o.receipt("consumer", step(kernel.Allow, "consumer", agency.ActKind, publish))
	step(kernel.Deny, "consumer", agency.ActKind, publish)
	step(kernel.Allow, "consumer", "work.close", args{})

	o.Caption("The next generation derives from the accepted result.")
	next := contract("summary", "Shorten the notes", "worker-1")
	next["parent"] = "notes"
	o.take(kernel.Allow, "orchestrator", "work.open", next)
}

func (o *office) take(want kernel.Decision, actor, kind string, args agentvector.Args) agentvector.Decision {
	return o.Expect(want, o.agents[actor].Propose, agentvector.Proposal{Actor: actor, Kind: kind, Args: args})
}

func (o *office) receipt(actor string, permit agentvector.Decision) {
	o.take(kernel.Allow, actor, "receipt", agentvector.Args{"permit": permit.Seq, "outcome": "ok"})
}
