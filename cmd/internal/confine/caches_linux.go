package confine

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// cache is a directory that builds write to, and the variable that moves it.
type cache struct{ variable, dir, ownName string }

// grantCaches gives builds caches of the workspace's own, since a script could poison
// the user's for the builds outside. One that the policy makes writable is used as it is.
func (p *plan) grantCaches() {
	usual := cmp.Or(os.Getenv("XDG_CACHE_HOME"), p.home+"/.cache")
	var shared []cache
	// It asks neither program, since what is on the PATH may be the agent's own.
	if _, err := exec.LookPath("go"); err == nil {
		file := cmp.Or(os.Getenv("GOENV"), filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), p.home+"/.config"), "go/env"))
		goEnv := func(name string) string { return cmp.Or(os.Getenv(name), setting(file, name)) }
		first, _, _ := strings.Cut(cmp.Or(goEnv("GOPATH"), p.home+"/go"), ":")
		shared = append(shared, cache{"GOCACHE", cmp.Or(goEnv("GOCACHE"), usual+"/go-build"), "go-build"},
			cache{"GOMODCACHE", cmp.Or(goEnv("GOMODCACHE"), first+"/pkg/mod"), "pkg/mod"})
		if sums := first + "/pkg/sumdb"; creatable(sums) {
			p.provide(sums, "Go checks its signature", true)
		}
	}
	if _, err := exec.LookPath("npm"); err == nil {
		shared = append(shared, cache{"npm_config_cache", cmp.Or(os.Getenv("npm_config_cache"), os.Getenv("NPM_CONFIG_CACHE"), p.home+"/.npm"), "npm"})
	}
	sum := sha256.Sum256([]byte(p.workspace))
	own := fmt.Sprintf("%s/agentvector/%x", usual, sum[:8])
	p.granted[resolved(filepath.Dir(own))] = true
	for _, c := range shared {
		dir := resolved(c.dir)
		if p.granted[dir] = true; p.writes(dir) || !creatable(own) {
			continue
		}
		if p.provide(own, "this workspace's build caches", true); p.writes(resolved(own)) {
			p.cacheEnv = append(p.cacheEnv, c.variable+"="+own+"/"+c.ownName)
		}
	}
}

// setting returns the value of a line NAME = VALUE in a file.
func setting(file, name string) string {
	for line := range strings.Lines(smallFile(file)) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// smallFile returns a file's text, or nothing for what is no short plain file.
func smallFile(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > 1<<20 {
		return ""
	}
	text, _ := os.ReadFile(path)
	return strings.TrimSpace(string(text))
}
