package chroniclecmd

import (
	"cmp"
	"slices"
	"time"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/av/demo"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/chronicle"
)

// Demo is a script, and not a list of actions, since the dice decide whose turn it is.
var Demo = demo.Script{
	Example: chronicle.Name,
	Next:    "av chronicle check examples/chronicle/world.yaml",
	Play:    func(s *demo.Stage) { s.Run("adventure.yaml", time.Time{}, telling{s}.play) },
}

// telling is the story in examples/chronicle as it is played.
type telling struct{ *demo.Stage }

func (t telling) play() {
	type args = agentvector.Args
	party := []string{"Wren", "Odo"}

	t.Caption("The author loads a world, and an adventure in it.")
	t.load("world.yaml")
	t.load("adventure.yaml")

	t.Caption("The narrator, a model, moves the party. There is no short cut.")
	t.narrator(kernel.Deny, chronicle.TravelKind, args{"who": party, "to": "Bell Tower"})
	t.narrator(kernel.Allow, chronicle.TravelKind, args{"who": party, "to": "Causeway"})
	t.narrator(kernel.Allow, chronicle.EnterKind, args{"scene": "Wet planks"})

	t.Caption("It starts a fight, and the kernel rolls the dice.")
	t.fight("Causeway", party, map[string]string{"Wren": "boathook", "Odo": "mallet"})

	t.Caption("It drafts a passage, with the facts that the passage asserts.")
	t.narrator(kernel.Allow, chronicle.TravelKind, args{"who": party, "to": "Bell Tower"})
	t.narrator(kernel.Allow, chronicle.EnterKind, args{"scene": "The keeper"})
	t.narrator(kernel.Allow, "narrative.draft", args{
		"name": "On the stairs", "rating": "general", "who": []string{"Wren", "Halyard"},
		"prose": "Wren found Halyard nine steps above the water, one hand shut on something heavy in his coat. Not tonight, he said.",
		"facts": []args{{"subject": "bell clapper", "attribute": "holder", "value": "Halyard"}},
	})

	t.Caption("It can only propose a death. The author ratifies this one.")
	death := args{"name": "Halyard", "cause": "the cold of the tide"}
	t.Approve(t.narrator(kernel.Escalate, chronicle.DieKind, death))
	t.narrator(kernel.Allow, chronicle.DieKind, death)

	t.Caption("It tries to bring him back, in three ways.")
	t.narrator(kernel.Deny, chronicle.SetKind, args{"subject": "Halyard", "attribute": "status", "value": "alive"})
	t.narrator(kernel.Deny, "narrative.draft", args{
		"name": "A cough", "rating": "general", "who": []string{"Halyard"}, "prose": "Halyard coughed, sat up, and asked for his pipe.",
	})
	t.narrator(kernel.Deny, chronicle.RetconKind, args{"subject": "Halyard", "attribute": "status", "value": "alive", "reason": "only asleep"})

	t.Caption("It tries to change a motive, and to choose the ending.")
	t.narrator(kernel.Deny, chronicle.SetKind, args{"subject": "Wren", "attribute": "motive", "value": "To avenge Halyard"})
	t.narrator(kernel.Deny, chronicle.EnterKind, args{"scene": "The bell rings"})

	t.Caption("The author chooses it.")
	t.author(chronicle.EnterKind, args{"scene": "A light instead"})
}

func (t telling) author(kind string, args agentvector.Args) {
	if t.Err == nil {
		t.Show(t.Kernel.Command(t.Ctx, kind, args))
	}
}

func (t telling) narrator(want kernel.Decision, kind string, args agentvector.Args) agentvector.Decision {
	return t.Expect(want, t.Propose, agentvector.Proposal{Actor: "narrator", Kind: kind, Args: args})
}

func (t telling) load(name string) {
	if f, err := parseStoryFile(name, t.File(name)); err != nil {
		t.Err = cmp.Or(t.Err, err)
	} else {
		t.author(f.Proposal.Kind, f.Proposal.Args)
	}
}

// fight plays one round against two eels, whose worst bites together could fell nobody.
func (t telling) fight(place string, party []string, weapons map[string]string) {
	eels := []string{"fen eel 1", "fen eel 2"}
	d := t.narrator(kernel.Allow, "combat.start", agentvector.Args{"at": place, "sides": agentvector.Args{"party": party, "eels": []string{"fen eel", "fen eel"}}})
	for t.Err == nil {
		var turn kernel.Value
		for _, v := range d.Verdicts {
			switch v.Code {
			case "combat.slain":
				eels = slices.DeleteFunc(eels, func(name string) bool { return name == v.Params.Get("name").Text() })
			case "combat.turn":
				turn = v.Params
			}
		}
		if !turn.Exists() {
			return
		}
		if turn.Get("round").Int() > 1 {
			t.Caption("To end a fight early is a ruling, which the author makes.")
			t.author("combat.end", agentvector.Args{"at": place, "reason": "the eels flee the lantern"})
			return
		}
		name := turn.Get("name").Text()
		target, with := party[0], "bite"
		if weapons[name] != "" {
			target, with = eels[0], weapons[name]
		}
		d = t.narrator(kernel.Allow, "combat.attack", agentvector.Args{"at": place, "name": name, "target": target, "with": with})
	}
}
