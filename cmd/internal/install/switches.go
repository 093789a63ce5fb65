package install

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/agentvector/agentvector/cmd/internal/install/jsonedit"
	"github.com/agentvector/agentvector/internal/intake/hostfiles"
	"github.com/agentvector/agentvector/laws/pattern"
)

// system returns an administrator's directory on this operating system.
func system(linux, mac string) string {
	if runtime.GOOS == "darwin" {
		return "/Library/Application Support/" + mac
	}
	return "/etc/" + linux
}

// layers returns the files that can switch the hook off, the one that prevails first.
func (h *Host) layers(workspace string) []string {
	project := func(name string) string { return filepath.Join(cmp.Or(workspace, "/"), h.folder, name) }
	switch h.Name {
	case claudeCode:
		dir := system("claude-code", "ClaudeCode")
		parts, _ := filepath.Glob(dir + "/managed-settings.d/*.json")
		slices.Reverse(parts)
		return append(parts, dir+"/managed-settings.json", project("settings.local.json"), project("settings.json"), h.Settings(""))
	case codex:
		return []string{"/etc/codex/requirements.toml", "/etc/codex/managed_config.toml", project("config.toml"), codexConfig(), "/etc/codex/config.toml"}
	case gemini:
		dir := system("gemini-cli", "GeminiCli")
		settings, defaults := hostfiles.GeminiSystem()
		return []string{cmp.Or(settings, dir+"/settings.json"), project("settings.json"), h.Settings(""), cmp.Or(defaults, dir+"/system-defaults.json")}
	case openClaw:
		return []string{h.Settings("")}
	}
	return nil
}

func codexConfig() string     { return hostfiles.User(hostfiles.Codex, "config.toml") }
func geminiTrustFile() string { return hostfiles.User(hostfiles.Gemini, "trustedFolders.json") }

type layer struct {
	file   string
	values any
}

type layers []layer

// first returns the value that prevails, and its file.
func (all layers) first(keys ...string) (value any, file string) {
	for _, l := range all {
		if value := lookup(l.values, keys...); value != nil {
			return value, l.file
		}
	}
	return nil, ""
}

// read fails the exam for a file that is there and cannot be read, since it may hold a switch.
func (e *exam) read(file string) layer {
	var values any
	text, err := readFile(file)
	switch {
	case err != nil || isBlank(text):
	case strings.HasSuffix(file, ".toml"):
		if err = toml.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &values); err != nil {
			err = fmt.Errorf("%s: %w", file, err)
		}
	default:
		var s *settings
		if s, err = readSettings(file, e.dialect); err == nil {
			values = s.Root.Value()
		}
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		e.off("%v; it may turn hooks off, so mend it", err)
	}
	return layer{file, values}
}

func (e *exam) off(format string, args ...any) { e.add(Fail, "switches", format, args...) }

// offIf fails the exam if a setting has the value that turns the hook off.
func (e *exam) offIf(all layers, off bool, keys ...string) {
	if value, file := all.first(keys...); value == off {
		e.off("%s is %v in %s, so the hook does not run; remove it", strings.Join(keys, "."), off, file)
	}
}

// switches looks for what would keep the host from running the hook.
func (e *exam) switches() {
	var all layers
	for _, file := range e.layers(e.status.Workspace) {
		if !slices.ContainsFunc(all, func(l layer) bool { return l.file == file }) {
			all = append(all, e.read(file))
		}
	}
	switch e.Name {
	case claudeCode:
		e.claudeSwitches(all)
	case codex:
		e.codexSwitches(all)
	case gemini:
		e.geminiSwitches(all)
	case openClaw:
		e.openClawSwitches(all, e.settings.Root.Get("plugins"))
	}
}

func (e *exam) claudeSwitches(all layers) {
	e.offIf(all, true, "disableAllHooks")
	managed := slices.DeleteFunc(slices.Clone(all), func(l layer) bool { return !pattern.Within(l.file, system("claude-code", "ClaudeCode")) })
	e.offIf(managed, true, "allowManagedHooksOnly")
	for _, v := range [][2]string{
		{"CLAUDE_CODE_SIMPLE", "no hooks are loaded"},
		{"CLAUDE_CODE_SAFE_MODE", "no hooks are loaded"},
		{"CLAUDE_CODE_SHELL_PREFIX", "another program decides whether the hook runs"},
	} {
		value, where := all.first("env", v[0])
		if value == nil {
			value, where = os.Getenv(v[0]), "the environment"
		}
		if !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(fmt.Sprint(value))) {
			e.off("%s is set in %s, so %s; unset it", v[0], where, v[1])
		}
	}
}

func (e *exam) codexSwitches(all layers) {
	e.offIf(all, false, "features", "hooks")
	e.offIf(all, false, "features", "codex_hooks")
	e.offIf(all[:1], true, "allow_managed_hooks_only")

	// Only the user's own file holds trust.
	user := all[slices.IndexFunc(all, func(l layer) bool { return l.file == codexConfig() })]
	if e.file != e.Settings("") {
		var level any
		for dir := e.status.Workspace; level == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			level = lookup(user.values, "projects", dir, "trust_level")
		}
		if level != "trusted" {
			e.add(Fail, "trust", "%s does not trust this project, so Codex ignores its hooks; start codex here, and trust it", user.file)
		}
	}
	var record any
	records, _ := lookup(user.values, "hooks", "state").(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(records)) {
		if file, ok := strings.CutSuffix(key, fmt.Sprintf(":pre_tool_use:%d:%d", e.place[0], e.place[1])); ok && sameFile(file, e.file) {
			record = records[key]
		}
	}
	switch {
	case lookup(record, "enabled") == false:
		e.off("hooks.state in %s disables the hook; enable it in Codex's /hooks", user.file)
	case lookup(record, "trusted_hash") == nil:
		e.add(Fail, "trust", "%s has no record that you trust the hook, so Codex skips it; start codex, and trust it in /hooks", user.file)
	case newer(e.file, user.file):
		e.add(Warn, "trust", "%s has changed since trust was recorded, and Codex skips a changed hook; look at it in /hooks", e.file)
	}
}

func newer(a, b string) bool {
	first, err1 := os.Stat(a)
	second, err2 := os.Stat(b)
	return err1 == nil && err2 == nil && first.ModTime().After(second.ModTime())
}

func (e *exam) geminiSwitches(all layers) {
	e.offIf(all, false, "hooksConfig", "enabled")
	for _, l := range all {
		if names := texts(lookup(l.values, "hooksConfig", "disabled")); slices.Contains(names, id) || e.line != "" && slices.Contains(names, e.line) {
			e.off("hooksConfig.disabled in %s lists the hook; remove it", l.file)
		}
	}
	// A project has no say in whether it is trusted.
	own := slices.DeleteFunc(slices.Clone(all), func(l layer) bool { return l.file == e.Settings(e.status.Workspace) && l.file != e.Settings("") })
	asks, _ := own.first("security", "folderTrust", "enabled")
	switch told := os.Getenv("GEMINI_CLI_TRUST_WORKSPACE"); {
	case told == "false" || os.Getenv("GEMINI_RESTRICTED_MODE") == "true":
		e.add(Fail, "trust", "GEMINI_CLI_TRUST_WORKSPACE or GEMINI_RESTRICTED_MODE makes every folder untrusted, so no hooks load; unset it")
	case told == "true" || asks == false:
	case !trusts(e.read(geminiTrustFile()), e.status.Workspace):
		e.add(Fail, "trust", "%s does not trust the workspace, so Gemini CLI loads no hooks there; start gemini in it, and trust it", geminiTrustFile())
	}
}

// trusts applies the rule for the deepest folder around a workspace. Of two for one folder, distrust prevails.
func trusts(rules layer, workspace string) (trusted bool) {
	levels, _ := rules.values.(map[string]any)
	deepest := -1
	for folder, level := range levels {
		if level == "TRUST_PARENT" {
			folder = filepath.Dir(folder)
		}
		folder, err := hostfiles.Real(folder)
		if err != nil || !pattern.Within(workspace, folder) || len(folder) < deepest {
			continue
		}
		trusted, deepest = (level == "TRUST_FOLDER" || level == "TRUST_PARENT") && (trusted || len(folder) > deepest), len(folder)
	}
	return trusted
}

func (e *exam) openClawSwitches(all layers, plugins *jsonedit.Node) {
	e.offIf(all, false, "plugins", "enabled")
	if find(plugins.Get("deny"), isID) != nil {
		e.off("plugins.deny in %s lists %s; remove it", e.file, id)
	}
	if allow := plugins.Get("allow"); len(allow.Elements()) > 0 && find(allow, isID) == nil {
		e.off("plugins.allow in %s lacks %s; run %s", e.file, id, e.again())
	}
	if find(plugins.Get("load", "paths"), isPluginDir) == nil {
		e.off("plugins.load.paths in %s lacks %s; run %s", e.file, pluginDir(), e.again())
	}
	entry := plugins.Get("entries", id)
	if entry.Get("enabled").Value() != true {
		e.off("plugins.entries.%s.enabled in %s is not true; run %s", id, e.file, e.again())
	} else if entry.Get("hooks", "allowConversationAccess").Value() != true {
		e.add(Warn, "switches", "the plugin lacks allowConversationAccess, so no tokens are charged; run %s", e.again())
	}
	if e.settings.Root.Get("$include") != nil || plugins.Get("$include") != nil {
		e.add(Warn, "switches", "%s includes other files, which were not read, and may turn the plugin off", e.file)
	}
}
