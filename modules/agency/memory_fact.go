package agency

import (
	"cmp"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// The stages of a memory (AM2).
const (
	memoryAbsent     = "absent"
	memoryCandidate  = "candidate"
	memoryVerified   = "verified"
	memoryDeprecated = "deprecated"
	memoryDeleted    = "deleted"
)

var memoryStages = kernel.Machine{
	Field: "stage",
	Steps: map[string]kernel.Step{
		memoryWriteKind:     {From: []string{memoryAbsent, memoryDeleted, memoryCandidate, memoryVerified, memoryDeprecated}, To: memoryCandidate},
		memoryReadKind:      {From: []string{memoryCandidate, memoryVerified}},
		memoryVerifyKind:    {From: []string{memoryCandidate}, To: memoryVerified},
		memoryDeprecateKind: {From: []string{memoryCandidate, memoryVerified}, To: memoryDeprecated},
		memoryDeleteKind:    {From: []string{memoryCandidate, memoryVerified, memoryDeprecated}, To: memoryDeleted},
		memoryResolveKind:   {From: []string{memoryCandidate, memoryVerified}, To: memoryDeprecated},
	},
	Refusal: kernel.Denial("memory.wrong_stage",
		"{kind} does not apply to a memory that is {stage}; check its class, key and owner"),
}

// Recollection is one memory, as the Persistence Law holds it (AM2).
type Recollection struct {
	Class, Path string
	fact, value kernel.Value
}

// RecollectionOf returns the memory that some arguments name, which may be absent.
func RecollectionOf(state kernel.View, args kernel.Value) Recollection {
	class, path := args.Get("class").Text(), kernel.Key(args.Get("owner").Text(), args.Get("key").Text())
	return recollect(class, path, state.Get(laws.FactPrefix+kernel.Key(class, path)))
}

// RecollectionIn returns the memory that a change to State saves, if it saves one.
func RecollectionIn(c kernel.Change) (_ Recollection, saved bool) {
	rest, isFact := strings.CutPrefix(c.Key, laws.FactPrefix)
	class, path, _ := strings.Cut(rest, "/")
	if !isFact || memoryClass.Check(kernel.Of(class)) != nil {
		return Recollection{}, false
	}
	return recollect(class, kernel.Unescape(path), c.Value), true
}

func recollect(class, path string, fact kernel.Value) Recollection {
	value := fact.Get("value")
	// A Steward's persistence.set leaves a string there.
	if !value.Get("stage").Exists() {
		value = kernel.Map("stage", memoryAbsent)
	}
	return Recollection{class, path, fact, value}
}

// String is the memory's name in a Verdict.
func (r Recollection) String() string { return r.Class + " " + r.Path }

// Stage is candidate, verified, deprecated, deleted or absent.
func (r Recollection) Stage() string { return r.value.Get("stage").Text() }

// Version is 0 if the memory was never written.
func (r Recollection) Version() int64 { return r.fact.Get("version").Int() }

// Previous is the Event of the version before, or 0.
func (r Recollection) Previous() int64 { return r.fact.Get("previous").Int() }

// Text returns the digest, tier, proof or status.
func (r Recollection) Text(field string) string { return r.value.Get(field).Text() }

func (r Recollection) live() bool { return r.Stage() == memoryCandidate || r.Stage() == memoryVerified }

func (r Recollection) held() bool { return r.live() || r.Stage() == memoryDeprecated }

// privilege returns the one that a kind needs (AM3).
func (r Recollection) privilege(kind string) string {
	switch {
	case kind == memoryReadKind:
		return "read"
	case kind == memoryDeleteKind:
		return "delete"
	case kind == memoryWriteKind && !r.held():
		return "write"
	case kind == memoryWriteKind, kind == memoryDeprecateKind && r.Stage() != memoryVerified:
		return "edit"
	}
	return "verify"
}

// classAuthority leaves notes and pointers, which the source does not rank, level with lessons.
var classAuthority = map[string]int{"M1": 2, "M2": 1}

// compare orders two memories by their standing (AM9).
func (r Recollection) compare(other Recollection) int {
	return cmp.Or(cmp.Compare(classAuthority[r.Class], classAuthority[other.Class]),
		cmp.Compare(r.value.Get("verified").Int(), other.value.Get("verified").Int()))
}
