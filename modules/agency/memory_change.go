package agency

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// maxAuthors keeps the longest names within the size of a fact.
const maxAuthors = 12

// memoryScan is what intake makes of the content, which the kernel never sees (AM4).
var memoryScan = kernel.Record(kernel.Required("digest", kernel.Text), kernel.Required("secrets", kernel.Count), kernel.Required("size", kernel.Count))

var (
	memoryUnexamined = kernel.Denial("memory.unexamined",
		"the content was not scanned for secrets; propose it again")
	memorySecret = kernel.Denial("memory.secret",
		"the content holds a key, token or password, and those are never remembered; leave it out, or say where it is kept")
	memoryTooLong = kernel.Denial("memory.too_long",
		"the content is {size} bytes, and a memory of the class {class} may be {limit}; summarise it, or point to a document with an M5")
	memoryIncomplete = kernel.Denial("memory.incomplete",
		"a memory of the class {class} needs the argument {argument}")
	tooManyMemories = kernel.Denial("memory.too_many",
		"{agent} has added {limit} memories, which is the most; replace one, or ask a person to assign its role again")
	ownMemory = kernel.Denial("memory.own_work",
		"{memory} cannot be judged by one of its authors, or under a credential that one used; ask someone else")
	noRivalMemory = kernel.Denial("memory.no_rival",
		"{memory} cannot be the one to keep: it must be another memory, and a candidate or verified")
	outrankedMemory = kernel.Denial("memory.outranked",
		"{memory} gives way to {by}, whose class is higher or which was verified later; keep that one, or ask a person")

	memoryConflict = kernel.Phrase("memory.conflict", "is a conflict between memories that a person must settle")
)

// revision is an Action on one memory.
type revision struct {
	Recollection
	b   *kernel.Brief
	m   *memory
	who caller
	// next is the value at the stage that the Action leads to.
	next kernel.Value
}

func (r revision) change() {
	args := r.b.Action.Args
	switch r.b.Action.Kind {
	case memoryWriteKind:
		r.write()
	case memoryVerifyKind:
		r.judge()
		r.save(r.next.With("proof", args.Get("proof")).With("verified", r.b.Action.Seq))
	case memoryDeprecateKind:
		if r.Stage() == memoryVerified && !r.who.human {
			r.judge()
		} else if args.Get("did").Exists() {
			checkReceipt(r.b, r.who, nil)
		}
		r.save(r.next.With("proof", args.Get("proof")))
	case memoryDeleteKind:
		r.save(kernel.Map("stage", memoryDeleted))
	case memoryResolveKind:
		r.giveWay(RecollectionOf(r.b.State, args.Get("keep").With("owner", args.Get("owner"))))
	}
}

// save always names a version, so that no write replaces what its writer has not seen.
func (r revision) save(value kernel.Value) {
	kernel.File(r.b, laws.Assert{Class: r.Class, Key: r.Path, Value: value, Version: kernel.Of(r.b.Action.Args.Get("version").Int())})
}

func (r revision) retrieve(what Recollection) {
	kernel.File(r.b, laws.Retrieve{Tier: what.Text("tier"), Source: memoryName + "/" + what.Class})
}

func (r revision) ask(cause, what string) {
	kernel.File(r.b, laws.Risk{Tier: laws.High, Cause: cause, What: what})
}

func (r revision) wrote(what Recollection) bool { return r.m.hadPartIn(r.b, what.value) }

// write is AM4.
func (r revision) write() {
	b, args := r.b, r.b.Action.Args
	switch scan, limit := b.Action.Found.Get(memoryName), r.m.maxBytes.Get(r.Class).Int(); {
	case memoryScan.Check(scan) != nil || scan.Get("digest") != args.Get("content"):
		b.Refuse(memoryUnexamined.With())
	case scan.Get("secrets").Int() > 0:
		b.Refuse(memorySecret.With())
	case scan.Get("size").Int() > limit:
		b.Refuse(memoryTooLong.With(scan.Get("size"), r.Class, limit))
	}
	if r.Class == "M3" && !args.Get("status").Exists() {
		b.Refuse(memoryIncomplete.With(r.Class, "status"))
	} else if r.Class == "M4" && !args.Get("proof").Exists() {
		b.Refuse(memoryIncomplete.With(r.Class, "proof"))
	}
	if args.Get("did").Exists() || !r.who.human && args.Get("status").Text() == "done" {
		checkReceipt(b, r.who, nil)
	}
	if !r.who.human && !r.fact.Exists() {
		seat := b.State.Get(seatKey(r.who.name))
		made := seat.Get("made").Int()
		if made >= r.m.maxNew {
			b.Refuse(tooManyMemories.With(r.who.name, r.m.maxNew))
		}
		b.Put(seatKey(r.who.name), kernel.Map("made", made+1, "role", seat.Get("role")))
	}
	// Earlier authors stay, or a colleague's small correction would let one verify its own lesson.
	authors := r.m.families.Parties(b.State, &b.Action)
	for _, name := range r.value.Get("parties").Texts() {
		if len(authors) < maxAuthors && !slices.Contains(authors, name) {
			authors = append(authors, name)
		}
	}
	r.save(kernel.Map("digest", args.Get("content"), "parties", authors, "proof", args.Get("proof"),
		"stage", memoryCandidate, "status", args.Get("status"), "tier", r.tier()))
}

// tier is AM5. Only a person can put a memory below what its writer has read.
func (r revision) tier() string {
	given, old := r.m.defaultTier, r.m.marks.Highest()
	if r.held() {
		given, old = r.Text("tier"), r.Text("tier")
	}
	if given = cmp.Or(r.b.Action.Args.Get("tier").Text(), given); r.who.human {
		return r.m.marks.Highest(given)
	}
	return r.m.marks.Highest(given, old, r.m.marks.Of(r.b.State, r.b.Action.Actor))
}

// judge is AM8. What was done before a version was written is no test of it.
func (r revision) judge() {
	if r.wrote(r.Recollection) {
		r.b.Refuse(ownMemory.With(r.String()))
	}
	if !r.who.human || r.b.Action.Args.Get("did").Exists() {
		checkReceipt(r.b, r.who, func(deed kernel.Value) bool {
			return deed.Get("kind").Text() == ActKind && deed.Get("permit").Int() > r.fact.Get("seq").Int()
		})
	}
}

// giveWay is AM10.
func (r revision) giveWay(kept Recollection) {
	if kept.String() == r.String() || !kept.live() {
		r.b.Refuse(noRivalMemory.With(kept.String()))
		return
	}
	if !r.who.human {
		r.retrieve(kept)
		// Or anyone could undo a verification by writing a rival to it.
		partial := r.Stage() == memoryVerified && (kept.Stage() != memoryVerified || r.wrote(kept) || r.wrote(r.Recollection))
		if order := kept.compare(r.Recollection); order < 0 {
			r.b.Refuse(outrankedMemory.With(kept.String(), r.String()))
		} else if order == 0 || partial {
			// With the version in it, an approval does not outlive the memory that it preferred.
			r.ask(memoryConflict, kept.String()+" version "+strconv.FormatInt(kept.Version(), 10)+" over "+r.String())
		} else if r.Stage() == memoryVerified {
			r.judge() // the kernel cannot tell that the two conflict, so this is no cheaper than deprecating
		}
	}
	r.save(r.next)
}
