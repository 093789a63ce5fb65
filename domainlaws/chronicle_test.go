package domainlaws_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/intake/policy"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/modules/chronicle"
)

var storyPolicy = sync.OnceValues(func() (kernel.Value, error) { return policy.Load(policy.Source{Text: []byte("domain: chronicle")}) })

func author(kind string, args ...any) kernel.Action {
	a := agent("author", kind, args...)
	a.Principal.Roles = []string{chronicle.Author}
	return a
}

// beginStory makes a small world, in which some facts that are usually freer are human only.
func (w *world) beginStory() {
	resolved, err := storyPolicy()
	if err != nil {
		w.t.Fatal(err)
	}
	w.beginUnder(resolved)
	for _, a := range []kernel.Action{
		author("world.add", "name", "inn", "sort", "place"),
		author("world.add", "name", "mill", "sort", "place"),
		author("world.route", "from", "inn", "to", "mill", "takes", kernel.Hour, "tier", "human"),
		author("world.add", "name", "ada", "sort", "character", "at", "inn"),
		author("world.add", "name", "bo", "sort", "character", "at", "inn"),
		author("world.add", "name", "cy", "sort", "character", "at", "inn"),
		author("world.add", "name", "key", "sort", "item", "at", "ada"),
		author("world.set", "subject", "ada", "attribute", "motive", "value", "debt"),
		author("world.set", "subject", "ada", "attribute", "relationship", "object", "bo", "value", "kin", "tier", "human"),
		author("world.retcon", "subject", "bo", "attribute", "location", "value", "inn", "reason", "rooted", "tier", "human"),
		author("world.retcon", "subject", "bo", "attribute", "status", "value", "alive", "reason", "spared", "tier", "human"),
		author("world.retcon", "subject", "key", "attribute", "holder", "value", "ada", "reason", "bound", "tier", "human"),
		author("world.branch", "name", "other", "at", 9, "reason", "to see"),
		author("world.switch", "name", "main"),
		author("character.die", "name", "cy", "cause", "age"),
	} {
		w.expect(a, allow)
	}
}

// fated returns what no model may change: the branch in play, and on it each fact that is human only, or is a death.
func (w *world) fated() map[string]string {
	branch := chronicle.Playing(w.state.At(w.now))
	all := map[string]string{"": branch.Name}
	for key := range w.state.Scan(laws.CanonPrefix) {
		parts := strings.Split(key, "/")
		stem := strings.Join(parts[:5], "/")
		entry := branch.Recall(stem, kernel.MaxInt)
		if entry.Get("class").Text() == chronicle.HumanOnly || entry.Get("value").Text() == "dead" && parts[2] == "cy" && parts[3] == "status" ||
			entry.Exists() && slices.Contains([]string{"motive", "goal", "plot"}, parts[3]) {
			all[stem] = entry.String()
		}
	}
	return all
}

// anyOf draws a Value of a Shape, from the words of the story, so that it often means something.
func anyOf(t *rapid.T, key string, shape *kernel.Shape) kernel.Value {
	switch {
	case shape.Choices != nil:
		return kernel.Of(pick(t, key, shape.Choices...))
	case shape.Form == kernel.ContentForm || shape.Form == kernel.DigestForm:
		return kernel.Of("sha256:" + strings.Repeat("0", 64))
	case shape.Type == kernel.BoolType:
		return kernel.Of(coin.Draw(t, key))
	case shape.Type == kernel.IntType:
		return kernel.Of(shape.Min + pick[int64](t, key, 0, 1, 9))
	case shape.Type == kernel.ListType:
		items := make([]kernel.Value, max(shape.Min, 1))
		for i := range items {
			items[i] = anyOf(t, key, shape.Item)
		}
		return kernel.Of(items)
	case shape.Type == kernel.MapType:
		v := kernel.Map()
		for _, f := range shape.Fields {
			if f.Required || sometimes(t, f.Name) {
				v = v.With(f.Name, anyOf(t, f.Name, &f.Shape))
			}
		}
		return v
	}
	words := map[string][]string{
		"attribute": {"motive", "Motive", "status", "location", "holder", "relationship", "goal", "plot", "detail", "route"},
		"value":     {"alive", "dead", "mill", "bo", "revenge"},
		"item":      {"key"},
		"to":        {"mill", "inn", "bo"},
		"from":      {"ada", "inn"},
	}[key]
	if words == nil {
		words = []string{"ada", "ada", "bo", "bo", "cy", "key", "inn", "other"}
	}
	return kernel.Of(pick(t, key, words...))
}

// Every kind of every module is tried, so a new one is held to this too. The human ratifies whatever is asked.
func TestNoModelChangesAHumanOnlyFact(t *testing.T) {
	var kinds []kernel.Kind
	for _, module := range domainlaws.Chronicle.Modules {
		kinds = append(kinds, module.Kinds...)
	}
	machine{
		clauses: []string{"16.12", "HW4"},
		reaches: []string{"chronicle.human_only", "chronicle.needs_human", "chronicle.too_free", "character.dead", "authority.approved", "a free fact changed"},
		run: func(t *rapid.T, w *world) {
			w.beginStory()
			before := w.fated()
			for range 60 {
				kind := pick(t, "kind", kinds...)
				a := agent("narrator", kind.Name)
				a.Args = anyOf(t, "", &kind.Args)
				if kind.Name == chronicle.DraftKind {
					a.Found = measured("a draft", 2)
				}
				e := w.do(a)
				w.saw("a free fact changed", e.Decision() == kernel.Allow && len(e.Changes) > 0)
				if e.Decision() == kernel.Escalate {
					w.expect(steward("steward", "authority.approve", "approval", approvalOf(e)), allow)
					w.do(a)
				}
				w.agree("what is human only", before, w.fated())
			}
		},
	}.check(t)
}

// The model copies the whole world at every Event, where the kernel keeps only what changed.
func TestABranchIsTheWorldAsItStood(t *testing.T) {
	machine{
		clauses: []string{"16.10", "16.13", "HW11"},
		reaches: []string{"a branch of a branch", "a branch from before its parent began"},
		run: func(t *rapid.T, w *world) {
			w.beginStory()
			start, playing := w.seq(), "main"
			began, now := map[string]int64{"main": 0}, map[string]map[string]string{"main": {}}
			history := map[string]map[int64]map[string]string{"main": {start: {}}} // by branch, and then Event
			for range 40 {
				switch names := slices.Sorted(maps.Keys(now)); pick(t, "move", "set", "set", "set", "branch", "switch") {
				case "set":
					label, value := pick(t, "label", "rain", "fog", "war"), fmt.Sprint(w.seq())
					w.expect(agent("narrator", "world.set", "subject", "inn", "attribute", "condition", "object", label, "value", value), allow)
					now[playing] = maps.Clone(now[playing])
					now[playing][label] = value
				case "branch":
					from, at, name := pick(t, "from", names...), rapid.Int64Range(start, w.seq()).Draw(t, "at"), fmt.Sprint("b", w.seq())
					w.expect(author("world.branch", "name", name, "from", from, "at", at, "reason", "to see"), allow)
					w.saw("a branch of a branch", from != "main")
					w.saw("a branch from before its parent began", at < began[from])
					playing, began[name], now[name], history[name] = name, w.seq(), history[from][at], map[int64]map[string]string{}
					for seq := start; seq < w.seq(); seq++ {
						history[name][seq] = history[from][min(seq, at)]
					}
				case "switch":
					playing = pick(t, "to", names...)
					w.expect(author("world.switch", "name", playing), allow)
				}
				for name := range now {
					history[name][w.seq()] = now[name]
				}
				got, branch := map[string]string{}, chronicle.Playing(w.state.At(w.now))
				for _, label := range []string{"rain", "fog", "war"} {
					if v := branch.Recall(laws.CanonPrefix+kernel.Key("inn", "condition", label), w.seq()); v.Exists() {
						got[label] = v.Get("value").Text()
					}
				}
				w.agree("the world on "+playing, now[playing], got)
			}
		},
	}.check(t)
}

func TestByDefaultAModelCannotFillAStory(t *testing.T) {
	resolved, err := storyPolicy()
	if err != nil {
		t.Fatal(err)
	}
	versions := []kernel.Change{{Key: kernel.PolicyKey, Value: resolved}}
	for i := range 100_000 - 1 {
		versions = append(versions, kernel.Change{Key: fmt.Sprintf("%sinn/detail//main/%06d", laws.CanonPrefix, i), Value: kernel.Of(true)})
	}
	state, err := kernel.NewState(domainlaws.Chronicle).Apply(versions)
	if err != nil {
		t.Fatal(err)
	}
	wait := agent("narrator", "world.wait", "for", kernel.Hour)
	for i, step := range []struct {
		kernel.Action
		want string
	}{{wait, "allowed"}, {wait, "world.full"}, {author("world.wait", "for", kernel.Hour), "allowed"}} {
		step.Seq, step.Time = int64(i+2), 1
		var e kernel.Event
		if state, e, _ = kernel.Decide(state, kernel.Hash{}, step.Action); e.Verdicts[0].Code != step.want {
			t.Errorf("step %d: got %s, want %s", i, e.Verdicts[0].Code, step.want)
		}
	}
}
