package install

import (
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentvector/agentvector/cmd/internal/install/jsonedit"
	"github.com/agentvector/agentvector/internal/intake/hostfiles"
	"github.com/agentvector/agentvector/internal/intake/paths"
	"github.com/agentvector/agentvector/laws/pattern"
)

var (
	//go:embed plugin/index.js
	pluginCode string
	//go:embed plugin/package.json
	pluginPackage string
	//go:embed plugin/openclaw.plugin.json
	pluginManifest string
)

// pluginConfig is hook.json, which index.js reads.
type pluginConfig struct {
	Command   []string `json:"command"`
	Workspace string   `json:"workspace"`
	// TimeoutMs is less than the time that index.js asks of OpenClaw, so that av is stopped and the cause is told.
	TimeoutMs int64 `json:"timeoutMs"`
}

func pluginDir() string { return hostfiles.User(hostfiles.OpenClaw, id) }

func pluginFiles(h *Host, k Hook, workspace string) map[string]string {
	config, _ := json.Marshal(pluginConfig{k.words(h), workspace, timeout.Milliseconds()}, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	in := func(name string) string { return filepath.Join(pluginDir(), name) }
	return map[string]string{
		in("index.js"): pluginCode, in("package.json"): pluginPackage, in("openclaw.plugin.json"): pluginManifest,
		in("hook.json"): string(config) + "\n",
	}
}

func readPluginConfig() (config pluginConfig, err error) {
	text, err := readFile(filepath.Join(pluginDir(), "hook.json"))
	if err == nil {
		err = json.Unmarshal([]byte(text), &config)
	}
	return config, err
}

// installedPlugin counts either half: the files, or the settings that load them.
func installedPlugin(s *settings) (k Hook, ok bool) {
	config, err := readPluginConfig()
	if err == nil {
		k, _ = hookIn(config.Command, &Host{Name: openClaw})
	}
	return k, err == nil || s.Root.Get("plugins", "entries", id) != nil || find(s.Root.Get("plugins", "load", "paths"), isPluginDir) != nil
}

func isPluginDir(path string) bool {
	path, _ = paths.Local.Expand(path)
	return filepath.Clean(path) == pluginDir()
}

func isID(name string) bool { return name == id }

func find(list *jsonedit.Node, match func(string) bool) *jsonedit.Node {
	for _, item := range list.Elements() {
		if match(item.Text()) {
			return item
		}
	}
	return nil
}

func addPlugin(s *settings) {
	if find(s.Root.Get("plugins", "load", "paths"), isPluginDir) == nil {
		s.append(pluginDir(), "plugins", "load", "paths")
	}
	// Without access to the conversation, the plugin hears of no tokens.
	s.put(map[string]any{"enabled": true, "hooks": map[string]any{"allowConversationAccess": true}}, "plugins", "entries", id)
	// An empty list allows every plugin, and would then allow only this one.
	if allow := s.Root.Get("plugins", "allow"); len(allow.Elements()) > 0 && find(allow, isID) == nil {
		s.Add(allow, "", id)
	}
}

func removePlugin(s *settings) {
	// Alone in the list, it keeps every other plugin out.
	if allow := s.Root.Get("plugins", "allow"); len(allow.Elements()) > 1 && find(allow, isID) != nil {
		s.Remove(find(allow, isID))
	}
	if entry := s.Root.Get("plugins", "entries", id); entry != nil {
		s.Remove(entry)
		s.prune("plugins", "entries")
	}
	if path := find(s.Root.Get("plugins", "load", "paths"), isPluginDir); path != nil {
		s.Remove(path)
		s.prune("plugins", "load", "paths")
	}
}

func removePluginFiles() error {
	for name := range pluginFiles(&Host{}, Hook{}, "") {
		if err := remove(name); err != nil {
			return err
		}
	}
	_ = os.Remove(pluginDir()) // it stays if the user has put something in it
	return nil
}

// strayWorkspace says so if OpenClaw's agent works outside the store's workspace.
func strayWorkspace(config any, workspace string) string {
	named, _ := lookup(config, "agents", "defaults", "workspace").(string)
	named, _ = paths.Local.Expand(named)
	own, err := hostfiles.Real(cmp.Or(named, hostfiles.User(hostfiles.OpenClaw, "workspace")))
	if err != nil || pattern.Within(own, workspace) {
		return ""
	}
	return fmt.Sprintf("OpenClaw works in %s, outside this store's workspace; to let it write there, run av install openclaw --workspace %s", own, quote(own))
}

// lookup follows keys down decoded JSON or TOML.
func lookup(value any, keys ...string) any {
	for _, key := range keys {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}
