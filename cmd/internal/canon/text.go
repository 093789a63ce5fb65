package canon

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/chronicle"
)

// Linef prints a line, and must keep its arguments from breaking out of it.
type Linef func(format string, args ...any)

const humanOnly = " [human only]"

// Print writes the Canon as text for a prompt.
func (c *Canon) Print(linef Linef) {
	linef("Branch %s, as of Event %d. The story's time is %s.", c.Branch, c.Event, span(c.Time))
	for _, b := range c.Branches {
		linef("The branch %s left %s after Event %d.", b.Name, b.From, b.At)
	}
	linef("Only a human decides a motive, a goal, the plot, or what is marked%s. A death waits for a human.", humanOnly)
	if c.Scene != nil {
		c.Scene.print(linef)
	}

	bySubject, held, bySort := map[string][]chronicle.Fact{}, map[string][]string{}, map[string][]string{}
	var decided []chronicle.Fact
	for _, f := range c.Facts {
		bySubject[f.Subject] = append(bySubject[f.Subject], f)
		switch f.Attribute {
		case "sort":
			bySort[f.Value.Text()] = append(bySort[f.Value.Text()], f.Subject)
		case "holder":
			held[f.Value.Text()] = append(held[f.Value.Text()], f.Subject)
		case "plot":
			decided = append(decided, f)
		}
	}
	for _, heading := range []string{"Characters", "Places", "Factions", "Items", "Creatures"} {
		for i, name := range bySort[strings.ToLower(strings.TrimSuffix(heading, "s"))] {
			if i == 0 {
				linef("\n%s", heading)
			}
			c.subject(linef, name, bySubject[name], held[name])
		}
	}
	for i, f := range decided {
		if i == 0 {
			linef("\nPlot%s", humanOnly)
		}
		linef("  %s: %s", joined(", ", f.Subject, f.Object), text(f))
	}
	for i, f := range c.History {
		if i == 0 {
			linef("\nRecent history")
		}
		linef("  %s: %s", joined(", ", span(f.Value.Get("when").Int()), f.Object, phrase("at ", f.Value.Get("place").Text()),
			phrase("with ", strings.Join(f.Value.Get("who").Texts(), " and "))), oneLine(f.Value.Get("summary").Text()))
	}
}

func (s *Scene) print(linef Linef) {
	linef("\nScene: %s", joined(", ", s.Name, "of "+s.Adventure, phrase("at ", s.At)))
	var foes []string
	for name, number := range s.Encounter.Entries() {
		foes = append(foes, fmt.Sprint(number.Int(), " × ", name))
	}
	for _, line := range []string{
		phrase("summary: ", oneLine(s.Summary)), phrase("party: ", strings.Join(s.Party, ", ")),
		phrase("cast: ", strings.Join(s.Cast, ", ")), phrase("encounter: ", strings.Join(foes, ", ")),
	} {
		if line != "" {
			linef("  %s", line)
		}
	}
	for _, exit := range s.Exits {
		line := joined(": ", joined(", ", exit.To, phrase("at ", exit.At)), oneLine(exit.When))
		if exit.Plot {
			line += humanOnly
		}
		linef("  exit to %s", line)
	}
	if s.Ending {
		linef("  This is an ending.")
	}
}

// subject prints where one is and how it fares beside its name, and its other facts below.
func (c *Canon) subject(linef Linef, name string, facts []chronicle.Fact, holds []string) {
	var life, where string
	var lines []string
	for _, f := range facts {
		mark := ""
		if f.Tier == chronicle.HumanOnly {
			mark = humanOnly
		}
		switch f.Attribute {
		case "sort", "plot":
		case "status":
			life = text(f) + mark
		case "location":
			where = "at " + text(f) + mark
		case "holder":
			where = "with " + text(f) + mark
		case "route":
			lines = append(lines, "route to "+f.Object+": "+text(f)+mark)
		default:
			lines = append(lines, joined(" ", f.Attribute, bracketed(f.Object))+": "+text(f)+mark)
		}
	}
	if vitals := c.Vitals[name]; vitals.Exists() && !strings.HasPrefix(life, "dead") {
		life = joined(", ", life, strings.TrimPrefix(vitals.Get("state").Text(), "up"), fmt.Sprint(vitals.Get("hp").Int(), " hp left"))
	}
	linef("  %s", joined(": ", name, joined("; ", life, where, phrase("holds ", strings.Join(holds, ", ")))))
	if fight := c.Fights[name]; fight.Exists() {
		lines = append(lines, fightText(fight))
	}
	for _, line := range lines {
		linef("    %s", line)
	}
}

func text(f chronicle.Fact) string {
	switch v := f.Value; {
	case f.Attribute == "route" && v.Get("closed").Bool():
		return "closed"
	case f.Attribute == "route":
		return span(v.Get("takes").Int())
	case f.Attribute == "stats":
		var figures, attacks []string
		for _, key := range []string{"level", "cr", "ac", "hp"} {
			if figure := v.Get(key); figure.Exists() {
				figures = append(figures, key+" "+cmp.Or(figure.Text(), figure.String()))
			}
		}
		for name := range v.Get("attacks").Entries() {
			attacks = append(attacks, name)
		}
		return joined("; ", strings.Join(figures, ", "), phrase("attacks with ", strings.Join(attacks, ", ")))
	}
	words := oneLine(cmp.Or(f.Value.Text(), f.Value.String()))
	if f.Tier == chronicle.HumanOnly {
		return words
	}
	return rounded.Replace(words)
}

// rounded keeps a model's words from posing as the mark of a human's.
var rounded = strings.NewReplacer("[", "(", "]", ")")

func fightText(fight kernel.Value) string {
	var fighters []string
	for i, fighter := range fight.Get("order").Items() {
		about := fighter.Get("side").Text()
		if hp := fighter.Get("hp"); hp.Exists() {
			about += fmt.Sprintf(", %d hp", hp.Int())
		}
		if int64(i) == fight.Get("turn").Int() {
			about += ", to act"
		}
		fighters = append(fighters, fighter.Get("name").Text()+" "+bracketed(about))
	}
	return fmt.Sprintf("fight, round %d: %s", fight.Get("round").Int(), strings.Join(fighters, ", "))
}

// span writes a length of the story's time, such as 2d 1h 15m.
func span(ms int64) string {
	var parts []string
	for _, unit := range []int64{kernel.Day, kernel.Hour, kernel.Minute, 1} {
		if ms >= unit {
			parts, ms = append(parts, kernel.FormatDuration(ms-ms%unit)), ms%unit
		}
	}
	return cmp.Or(strings.Join(parts, " "), "0m")
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// phrase is nothing if its text is.
func phrase(opening, text string) string {
	if text == "" {
		return ""
	}
	return opening + text
}

func bracketed(text string) string {
	if text == "" {
		return ""
	}
	return "(" + text + ")"
}

// joined passes over the parts that are empty.
func joined(separator string, parts ...string) (all string) {
	for _, part := range parts {
		if all != "" && part != "" {
			all += separator
		}
		all += part
	}
	return all
}
