package replay_test

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	av "github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/replay"
)

func TestACheckpointCatchesWhatTheLogAloneCannot(t *testing.T) {
	s := newStore(t, budget(100)).propose(call(10))
	early := s.log().Checkpoint()
	late := s.propose(call(20), call(500), call(30)).log().Checkpoint()
	original := s.propose(call(1)).events()
	otherState := replay.Checkpoint{Head: late.Head, State: early.State}
	whole := s.log()
	for _, c := range []struct {
		name, want string
		log        *replay.Log
		points     []replay.Checkpoint
	}{
		{"grown since", "ok to 6, 0 erased", whole, []replay.Checkpoint{late, early}},
		{"a range from it", "ok to 5, 0 erased", bundled(t, export(t, whole, 3, 5)), []replay.Checkpoint{early, late}},
		{"a range short of it", "missing_tail at 5, good to 4", bundled(t, export(t, whole, 1, 4)), []replay.Checkpoint{late}},
		{"a range between others", "ok to 4, 0 erased", bundled(t, export(t, whole, 3, 4)), []replay.Checkpoint{early, late}},
		{"a range after one", "ok to 5, 0 erased", bundled(t, export(t, whole, 5, 5)), []replay.Checkpoint{early, late}},
		{"another State", "altered_state at 5, good to 5", whole, []replay.Checkpoint{otherState}},
		{"another log", "rewritten at 5, good to 0", fiveEvents(t).log(), []replay.Checkpoint{late}},
	} {
		if got := outcome(t, c.log, c.points...); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
	if got := outcome(t, bundled(t, export(t, whole, 4, 5)), early); !strings.Contains(got, "reaches one") {
		t.Errorf("a range after it: %s", got)
	}
	if got := outcome(t, s.erase(av.Erasure{Actor: "a"}).log(), late); got != "ok to 7, 5 erased" {
		t.Errorf("after erasure: %s", got)
	}

	cut := original[:4]
	denialHidden := append([]kernel.Event{}, original...)
	denialHidden[3].Action.Labels = kernel.Map("run", "another")
	for want, events := range map[string][]kernel.Event{"missing_tail at 5, good to 4": cut, "rewritten at 5, good to 2": denialHidden} {
		log := s.rewrite(events, all).log()
		if alone, held := outcome(t, log), outcome(t, log, early, late); !strings.HasPrefix(alone, "ok") || held != want {
			t.Errorf("alone: %s; with checkpoints: %s, want %s", alone, held, want)
		}
	}
}

func TestCheckpointsAreReadAsPeopleKeepThem(t *testing.T) {
	log := fiveEvents(t).log()
	key, c := must(log.Key(t.Context())), log.Checkpoint()
	note := must(c.Sign(key))
	for name, text := range map[string]string{
		"as printed":         note,
		"with no last break": strings.TrimSpace(note),
		"from Windows":       "\ufeff" + strings.ReplaceAll(note, "\n", " \r\n"),
		"in a reply":         "On Monday:\n> " + strings.ReplaceAll(note, "\n", "\n> ") + "\nThanks\n",
		"in a ticket":        "```\n" + strings.ReplaceAll(note, "\n", "\n\n") + "```\n",
		"in a sentence":      "Tuesday: " + note + "\n— Operations\n",
		"as JSON":            fmt.Sprintf(`{"events":5,"checkpoint":%q}`, note),
	} {
		if got, err := replay.ReadCheckpoints(text+"\n"+text, key.Public+"\n"); err != nil || !cmp.Equal(got, []replay.Checkpoint{c, c}) {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
	for want, text := range map[string]string{
		"changed after it was signed":     strings.Replace(note, "events 5", "events 4", 1),
		"not signed by that key":          must(c.Sign(must(replay.NewKey(rand.Reader)))),
		"no whole signature":              strings.Replace(note, "—", "-", 1),
		"2 has no whole signature":        note + note[:60],
		"2 has a signature, and has lost": note + note[5:],
		"newer release":                   strings.Replace(note, "checkpoint 1", "checkpoint 2", 1),
		"holds no checkpoint":             "",
	} {
		if _, err := replay.ReadCheckpoints(text, key.Public); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
