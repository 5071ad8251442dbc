package ui_test

import (
	gobuild "go/build"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestTheDiagramIsTrueToTheImports(t *testing.T) {
	t.Parallel()
	page := readPage(t, "docs/reference/architecture.md")
	// A box lists a package by its path, and then its siblings by their names.
	boxOf := map[string]string{}
	for _, box := range regexp.MustCompile(`(?m)^  (\w+)\[".*: (.*)"]$`).FindAllStringSubmatch(page, -1) {
		names := strings.Split(box[2], ", ")
		for _, name := range names {
			boxOf[path.Join(path.Dir(names[0]), path.Base(name))] = box[1]
		}
	}
	arrows := map[string][]string{}
	for _, arrow := range regexp.MustCompile(`(?m)^  (\w+) --> (\w+)$`).FindAllStringSubmatch(page, -1) {
		arrows[arrow[1]] = append(arrows[arrow[1]], arrow[2])
	}
	if len(boxOf) == 0 || len(arrows) == 0 {
		t.Fatal("the page has no diagram")
	}
	var leads func(from, to string) bool
	leads = func(from, to string) bool {
		return from == to || slices.ContainsFunc(arrows[from], func(next string) bool { return leads(next, to) })
	}
	imports := map[[2]string]bool{}
	for folder, from := range boxOf {
		found, err := gobuild.ImportDir(path.Join("..", folder), 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, imported := range found.Imports {
			to, drawn := boxOf[strings.TrimPrefix(imported, "srmlab/")]
			if imports[[2]string{from, to}] = true; drawn && !leads(from, to) {
				t.Errorf("%s imports %s, but no arrows lead from %s to %s", folder, imported, from, to)
			}
		}
	}
	for from, targets := range arrows {
		for _, to := range targets {
			if !imports[[2]string{from, to}] {
				t.Errorf("no import stands behind the arrow from %s to %s", from, to)
			}
		}
	}
}
