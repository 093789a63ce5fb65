package shell

// Past these two limits Analyze fails.
const (
	// maxCommand is the size of a command in bytes. It leaves room for a source
	// file in a heredoc, and also bounds any one value that expansion builds.
	maxCommand = 256 << 10
	// maxNesting is how deep blocks, substitutions, calls and wrappers may lie
	// within each other. People write fewer than ten levels.
	maxNesting = 100
)

// Past these limits the Report holds an Unreadable hazard.
const (
	// maxWords is how many words one command may have after expansion, and so
	// how many rounds of one loop are followed.
	maxWords = 4096
	// maxSteps bounds the work on one command to a fraction of a second. A step
	// is a statement, a word, a variable copied, or bytesPerStep of text.
	maxSteps = 500_000
	// maxDiskEntries is how many names may be looked up or listed.
	maxDiskEntries = 100_000
	// maxEffects is how many Commands, how many Accesses and how many Contacts a
	// Report holds. Each becomes part of a stored Event.
	maxEffects = 4096
)

// Past these limits less is known: a value, or the exact list of files.
const (
	// maxStates is how many ways through a command are kept apart.
	maxStates = 16
	// maxMatches is how many files of a glob are named one by one. More become a Tree.
	maxMatches = 256
	// maxReadings is how many places one name may reach through links that the
	// command itself may or may not have made.
	maxReadings = 32
	// maxPattern is the longest pattern that is compiled, and the longest value
	// that one is cut from, since cutting takes quadratic time.
	maxPattern = 1024
	// maxFileBytes is how much is read, in all, of patches, archives and Git's files.
	maxFileBytes = 64 << 20
	// maxTracked is how many names of a Git index are kept.
	maxTracked = 500_000
	// bytesPerStep makes a long text cost more than a short one.
	bytesPerStep = 16
)
