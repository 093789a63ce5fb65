// Package shell works out what a shell command would do, without running it.
// It knows no policy: it reports effects, and Vigil judges them.
package shell

import (
	"github.com/agentvector/agentvector/internal/intake/paths"
	"github.com/agentvector/agentvector/laws"
)

// Env is what is known of the shell that will run the command. Every other
// variable is unknown.
type Env struct {
	Disk paths.Disk
	Dir  string // absolute, with links resolved
	Home string
	Temp string // $TMPDIR
	// Project is taken to hold the top of any repository in it, on a disk that cannot be seen.
	Project string
}

// Report is everything that a command may do, on any of its branches, in the
// order first seen and without repeats.
type Report struct {
	Commands []Command
	Accesses []Access
	Contacts []Contact
}

// Command is one program or builtin that may run. A wrapper and the program
// that it wraps are a Command each. Doubts that belong to no program, such as a
// parse error, are carried by a Command without Words.
type Command struct {
	// Words begin with the program's name: no directory, lower case.
	Words []Word
	// Builtin is set for what the shell does itself, such as cd, echo or test.
	Builtin bool
	// Runs holds the real path of each script or binary outside the system's
	// program folders that this runs, or of the project whose code it runs.
	Runs    []string
	Hazards []Hazard
}

// Word is an argument after expansion.
type Word struct {
	Text    string
	Unknown bool // it may be anything, or several words
}

// Hazard is a danger that no path or host expresses.
type Hazard struct {
	Kind HazardKind
	// Detail is a short piece of the command that shows the danger.
	Detail string
}

// HazardKind is recorded in Events: never rename one.
type HazardKind string

// The kinds of Hazard.
const (
	Unreadable     HazardKind = "unreadable"      // code, a path or a host that cannot be known
	UnknownProgram HazardKind = "unknown_program" // a program or subcommand that the table lacks
	Destroy        HazardKind = "destroy"         // loses work: rm -r, git reset --hard, git push -f
	Plant          HazardKind = "plant"           // leaves code to run later: crontab, core.hooksPath
	Privilege      HazardKind = "privilege"       // sudo, su, chmod u+s
	System         HazardKind = "system"          // changes the machine: pkill, apt install, mount
	Publish        HazardKind = "publish"         // changes a remote service: npm publish, terraform apply
	Push           HazardKind = "push"            // an ordinary git push
	Environment    HazardKind = "environment"     // prints every variable: env, export -p
	Credential     HazardKind = "credential"      // prints or sends a secret that is in no file: gh auth token
	Governor       HazardKind = "governor"        // commands or stops AgentVector itself
)

// Op is what is done to a path.
type Op = laws.Op

// The operations.
const (
	List   = laws.List
	Read   = laws.Read
	Write  = laws.Write
	Delete = laws.Delete
)

// Access is one operation on one path.
type Access struct {
	Op   Op
	Path paths.Path
	// Tree is set if the operation also reaches what lies below Path.
	Tree *Tree
	// Unseen is set if what the command does depends on the names in this directory, which cannot be seen.
	Unseen bool
}

// Tree says which entries below a directory an operation reaches. The zero
// Tree reaches all that are on disk, and follows no link.
type Tree struct {
	// Skip leaves out a file, or a directory with all that it holds. It is
	// given a path relative to the top of the tree.
	Skip func(rel string, dir bool) bool
	// Shows reports whether a search would print any of this content.
	Shows func(content []byte) bool
	// Follow is set if the operation goes through links that it meets.
	Follow bool
	// From is the real directory whose entries a copy or move puts below Path.
	From string
	// Names, if not nil, are the only entries reached, such as an archive's
	// members. They are relative to Path, and need not exist.
	Names []string
}

// Contact is a connection to a host.
type Contact struct {
	Host string // from hosts.Canonical
	// Send is set if local data or a change goes to the host: an upload, a POST.
	Send bool
}
