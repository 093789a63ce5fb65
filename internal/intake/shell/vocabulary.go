package shell

// The words that the table may use. docs/shell.md explains each. The maps are
// filled in init, because the functions in them lead back to the table.
var (
	// roles say what is done with a value. "command" and "chdir" are followed by call itself.
	roles map[string]func(*call, string)
	// handlers follow what an entry cannot say.
	handlers map[string]func(*call)
	// marks take no value.
	marks = []string{
		"attached", "pair", "last", "supplies", // how a flag is read
		"recursive", "follow", "in-place", "dry", "send", "alters", // how it changes the rest
		"builds", "changes", "commits", "remote", "builtin", // what a program does with no operand to say so
	}
	hazards = []HazardKind{Unreadable, Destroy, Plant, Privilege, System, Publish, Push, Environment, Credential, Governor}
)

func init() {
	roles = map[string]func(*call, string){
		"chdir":      func(*call, string) {},
		"code":       func(c *call, _ string) { c.hazard(Unreadable) },
		"command":    func(*call, string) {},
		"create":     func(c *call, v string) { c.access(Write, unlessDash(v), nil) },
		"data":       (*call).data,
		"delete":     func(c *call, v string) { c.remove(v, c.tree()) },
		"download":   (*call).download,
		"goal":       (*call).goal,
		"host":       (*call).host,
		"installed":  (*call).installed,
		"list":       func(c *call, v string) { c.access(List, v, c.tree()) },
		"log":        (*call).logFile,
		"lookup":     (*call).lookupName,
		"mention":    func(c *call, v string) { c.mention(v) },
		"method":     (*call).method,
		"mode":       (*call).mode,
		"module":     (*call).module,
		"names":      (*call).nameList,
		"package":    (*call).dependency,
		"paged":      (*call).paged,
		"preload":    (*call).preload,
		"process":    (*call).process,
		"program":    func(c *call, v string) { c.spawn([]string{v, "--version"}) },
		"project":    func(c *call, v string) { c.runs(v) },
		"read":       (*call).input,
		"read-tree":  func(c *call, v string) { c.access(Read, v, &Tree{Follow: c.marked("follow")}) },
		"registry":   (*call).url,
		"remote-url": func(c *call, v string) { c.gitURL(v, Read) },
		"resource":   (*call).resource,
		"revision":   (*call).revision,
		"run":        func(c *call, v string) { c.script(v, nil, false) },
		"search":     (*call).searchPath,
		"setting":    (*call).setting,
		"shell":      func(c *call, v string) { c.child([]string{several}).eval(v) },
		"source":     (*call).sourceCode,
		"target":     (*call).target,
		"text":       func(*call, string) {},
		"toolflags":  (*call).toolFlags,
		"tunable":    (*call).tunable,
		"url":        (*call).url,
		"urls":       (*call).urls,
		"variable":   (*call).printsVariable,
		"volume":     (*call).volume,
		"write":      func(c *call, v string) { c.access(Write, unlessDash(v), c.tree()) },
	}
	handlers = map[string]func(*call){
		"again":          (*call).again,
		"awk":            (*call).awk,
		"basename":       (*call).pathPart,
		"cat":            (*call).cat,
		"compress":       (*call).compress,
		"copy":           (*call).copyFiles,
		"curl":           (*call).curl,
		"date":           (*call).date,
		"dd":             (*call).dd,
		"diff":           (*call).diff,
		"echo":           (*call).echo,
		"env":            (*call).envCommand,
		"fd":             (*call).fd,
		"find":           (*call).find,
		"flock":          (*call).flock,
		"git-checkout":   (*call).gitCheckout,
		"git-clone":      (*call).gitClone,
		"git-config":     (*call).gitConfig,
		"git-diff":       (*call).gitDiff,
		"git-fetch":      (*call).gitFetch,
		"git-grep":       (*call).gitGrep,
		"git-ls-files":   (*call).gitListFiles,
		"git-push":       (*call).gitPush,
		"git-ref":        (*call).gitRef,
		"git-restore":    (*call).gitRestore,
		"git-rev-parse":  (*call).gitRevParse,
		"git-rm":         (*call).gitRemove,
		"go-run":         (*call).goRun,
		"grep":           (*call).grep,
		"id":             (*call).id,
		"jq":             (*call).jq,
		"link":           (*call).link,
		"ls":             (*call).ls,
		"mkdir":          (*call).mkdir,
		"mktemp":         (*call).mktemp,
		"parallel":       (*call).parallel,
		"patch":          (*call).patch,
		"pgrep":          (*call).pgrep,
		"pwd":            (*call).printDir,
		"realpath":       (*call).realpath,
		"rename":         (*call).rename,
		"rg":             (*call).ripgrep,
		"run-tool":       (*call).runTool,
		"script-or-tool": (*call).scriptOrTool,
		"sed":            (*call).sed,
		"seq":            (*call).seq,
		"sh":             (*call).subshellProgram,
		"sh-words":       (*call).shellWords,
		"stat":           (*call).stat,
		"tar":            (*call).tar,
		"tee":            (*call).tee,
		"test":           (*call).testCommand,
		"tr":             (*call).tr,
		"unzip":          (*call).unzip,
		"wget":           (*call).wget,
		"xargs":          (*call).xargs,
	}
}
