package ui_test

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	markdownLink = regexp.MustCompile(`]\(([^)\s]+)\)`)
	codeSpan     = regexp.MustCompile("`[^`]*`")
	pageHeading  = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor  = regexp.MustCompile(`[^\pL\pN _-]`)
	namedPage    = regexp.MustCompile(`\b(docs/[\w/-]+\.\w+|README\.md)(#[\w-]+)?`)
)

// wantTarget checks a path from the top of the checkout, and its anchor as GitHub makes them.
func wantTarget(t *testing.T, from, target string) {
	t.Helper()
	file, anchor, _ := strings.Cut(target, "#")
	if _, err := os.Stat(filepath.Join("..", file)); err != nil {
		t.Errorf("%s leads to %s, which does not exist", from, file)
		return
	}
	if anchor != "" && !slices.ContainsFunc(pageHeading.FindAllStringSubmatch(fencedBlock.ReplaceAllString(readPage(t, file), ""), -1), func(heading []string) bool {
		return strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-") == anchor
	}) {
		t.Errorf("%s leads to %s, but there is no such heading", from, target)
	}
}

func TestEveryLinkOfTheManualResolves(t *testing.T) {
	t.Parallel()
	for _, page := range manualPages(t) {
		prose := codeSpan.ReplaceAllString(fencedBlock.ReplaceAllString(readPage(t, page), ""), "")
		for _, link := range markdownLink.FindAllStringSubmatch(prose, -1) {
			if strings.HasPrefix(link[1], "#") {
				wantTarget(t, page, page+link[1])
			} else if !strings.HasPrefix(link[1], "https://") {
				wantTarget(t, page, path.Join(path.Dir(page), link[1]))
			}
		}
		if page != "README.md" && !strings.Contains(readPage(t, "README.md"), "]("+page+")") {
			t.Errorf("the README's table lacks %s", page)
		}
	}
}

func TestThePagesThatTheCodeNamesExist(t *testing.T) {
	t.Parallel()
	named := 0
	err := fs.WalkDir(os.DirFS(".."), ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "dist", "docs", "testdata", "node_modules"}, entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular() && (path.Dir(file) == ".ci" || slices.Contains([]string{".go", ".1", ".py", ".js", ".java", ".sql", ".star", ".toml"}, path.Ext(file))):
			for _, target := range namedPage.FindAllString(readPage(t, file), -1) {
				named++
				wantTarget(t, file, target)
			}
		}
		return nil
	})
	if err != nil || named == 0 {
		t.Errorf("the code names %d pages: %v", named, err)
	}
}
