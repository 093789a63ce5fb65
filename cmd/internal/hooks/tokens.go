package hooks

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/laws"
)

// charge records the tokens that an event reveals.
func (g *Guard) charge(ctx context.Context, e *event) error {
	switch transcript := e.raw.text("transcript_path"); {
	case e.host.Name == ClaudeCode && transcript != "":
		return g.chargeClaude(ctx, e, transcript)
	case e.host.Name == Codex && transcript != "":
		return g.chargeTranscript(ctx, e, transcript, codexUsage)
	case e.host.Name == Gemini && e.phase == modelled:
		return g.chargeGemini(ctx, e)
	case e.host.Name == OpenClaw && e.phase == modelled:
		inner := e.raw.in("event")
		usage, id := inner.in("usage"), ""
		if inner.set("runId") {
			id = digest(encode(e.raw))
		}
		return g.record(ctx, e.using(id, max(usage.count("total"), usage.count("input", "output", "cacheRead", "cacheWrite"))))
	}
	return nil
}

// chargeClaude reads the session's transcript, and those that its sub-agents have beside it.
func (g *Guard) chargeClaude(ctx context.Context, e *event, transcript string) error {
	of := func(agent string) *event {
		other := *e
		other.agent = agent
		return &other
	}
	err := g.chargeTranscript(ctx, of(""), transcript, claudeUsage)
	prefix := strings.TrimSuffix(transcript, ".jsonl") + "/subagents/agent-"
	agents := []string{e.raw.text("agent_id"), e.raw.in("tool_response").text("agentId")}
	if e.phase == stopping { // a sub-agent's last words follow its last tool
		files, _ := filepath.Glob(prefix + "*.jsonl")
		for _, file := range files {
			agents = append(agents, strings.TrimSuffix(strings.TrimPrefix(file, prefix), ".jsonl"))
		}
	}
	for _, agent := range agents {
		if err != nil || agent == "" {
			continue
		}
		if err = g.admit(ctx, of(agent)); err == nil {
			err = g.chargeTranscript(ctx, of(agent), prefix+agent+".jsonl", claudeUsage)
		}
	}
	return err
}

// chargeGemini charges what a response has added. The event comes for each piece of a stream, with the total so far.
func (g *Guard) chargeGemini(ctx context.Context, e *event) error {
	response := e.raw.in("llm_response")
	total := response.in("usageMetadata").count("totalTokenCount")
	candidates, _ := response["candidates"].([]any)
	finished := len(candidates) == 0 || slices.ContainsFunc(candidates, func(c any) bool { return arguments(c).set("finishReason") })
	var charged int64
	err := update(&g.notes, digest("stream", e.session, encode(e.raw["llm_request"])), func(was *int64) *int64 {
		if was != nil {
			charged = *was
		}
		if finished {
			return nil
		}
		return new(max(total, charged))
	})
	if err != nil {
		return err
	}
	id := ""
	if e.raw.set("timestamp") {
		id = digest(encode(e.raw))
	}
	return g.record(ctx, e.using(id, total-charged))
}

// using returns the report of some tokens, if there are any. Under the same id they are charged once.
func (e *event) using(id string, tokens int64) []agentvector.Proposal {
	if tokens <= 0 {
		return nil
	}
	p := e.proposal(action{laws.UseKind, agentvector.Args{"used": agentvector.Args{"tokens": tokens}}})
	delete(p.Labels, "call")
	delete(p.Labels, "tool")
	if id != "" {
		p.ID = "use-" + id
	}
	return []agentvector.Proposal{p}
}

// record proposes facts, any of which may have been recorded before.
func (g *Guard) record(ctx context.Context, facts []agentvector.Proposal) error {
	for _, err := range g.k.ProposeAll(ctx, facts) {
		if err != nil && !errors.Is(err, agentvector.ErrIDReused) {
			return err
		}
	}
	return nil
}
