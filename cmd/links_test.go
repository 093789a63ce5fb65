package cmd_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

var (
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	code        = regexp.MustCompile("`[^`\n]+`")
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

// prose returns a page without its blocks of code.
func prose(t *testing.T, page string) string {
	text, err := os.ReadFile(page)
	check(t, err)
	return fence.ReplaceAllString(string(text), "")
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(t *testing.T, page string) (names []string) {
	for _, m := range heading.FindAllStringSubmatch(prose(t, page), -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
	}
	return names
}

// TestLinks follows every link within the repository, and looks for each page of the manual in an index.
func TestLinks(t *testing.T) {
	pages, err := doublestar.FilepathGlob("../{*.md,docs/**/*.md,fixtures/README.md,fixtures/tskernel/README.md}")
	check(t, err)
	listed := map[string]bool{}
	for _, page := range pages {
		for _, m := range link.FindAllStringSubmatch(code.ReplaceAllString(prose(t, page), ""), -1) {
			if strings.Contains(m[1], "://") {
				continue
			}
			target := page
			file, anchor, _ := strings.Cut(m[1], "#")
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: the link %s leads to no file", page, m[1])
			} else if anchor != "" && !slices.Contains(anchors(t, target), anchor) {
				t.Errorf("%s: the link %s leads to no heading", page, m[1])
			}
			listed[target] = listed[target] || page == indexOf(target)
		}
	}
	for _, page := range pages {
		if strings.HasPrefix(page, "../docs/") && !listed[page] {
			t.Errorf("%s does not list %s", indexOf(page), page)
		}
	}
}

// indexOf returns the README that must list a page: that of its folder, or for a README the one above.
func indexOf(page string) string {
	if filepath.Base(page) == "README.md" {
		page = filepath.Dir(page)
	}
	return filepath.Join(filepath.Dir(page), "README.md")
}
