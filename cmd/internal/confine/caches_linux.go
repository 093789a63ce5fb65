package confine

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// caches returns the directories that Go and npm write to in a build, if they are installed.
// It asks neither, since what is on the PATH may be the agent's own.
func caches(home string) (dirs []string) {
	if _, err := exec.LookPath("go"); err == nil {
		file := cmp.Or(os.Getenv("GOENV"), filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), home+"/.config"), "go/env"))
		goEnv := func(name string) string { return cmp.Or(os.Getenv(name), setting(file, name)) }
		first, _, _ := strings.Cut(cmp.Or(goEnv("GOPATH"), home+"/go"), ":")
		dirs = append(dirs, cmp.Or(goEnv("GOCACHE"), cmp.Or(os.Getenv("XDG_CACHE_HOME"), home+"/.cache")+"/go-build"),
			cmp.Or(goEnv("GOMODCACHE"), first+"/pkg/mod"), first+"/pkg/sumdb")
	}
	if _, err := exec.LookPath("npm"); err == nil {
		dirs = append(dirs, cmp.Or(os.Getenv("npm_config_cache"), os.Getenv("NPM_CONFIG_CACHE"), home+"/.npm"))
	}
	return dirs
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
