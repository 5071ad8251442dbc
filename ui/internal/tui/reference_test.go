package tui

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/reference/keys.md")

func TestTheKeyReferenceMatchesTheBindings(t *testing.T) {
	u := onSamples(t, 80, 24)
	var page strings.Builder
	page.WriteString("# Keys and signs\n\nThis page is made from the workbench's bindings by `go test ./ui/internal/tui -update`. `?` shows the same on each screen.\n")
	moves := keyRows(movement(nil))
	section := func(title, header string, rows [][2]string, code func(string) string) {
		fmt.Fprintf(&page, "\n## %s\n\n| %s | Meaning |\n|---|---|\n", title, header)
		for _, row := range rows {
			fmt.Fprintf(&page, "| `%s` | %s |\n", code(row[0]), row[1])
		}
	}
	keys := func(title string, bindings []binding) {
		seen := map[string]bool{}
		for _, b := range bindings {
			for key := range strings.FieldsSeq(b.keys) {
				if seen[key] {
					t.Errorf("%s: %s is bound twice", title, key)
				}
				seen[key] = true
			}
		}
		rows := slices.DeleteFunc(keyRows(bindings), func(row [2]string) bool { return title != "Moving" && slices.Contains(moves, row) })
		section(title, "Keys", rows, func(keys string) string { return strings.ReplaceAll(keys, " ", "` `") })
	}
	keys("Everywhere", u.globalBindings())
	keys("Moving", movement(nil))
	for _, step := range []struct{ title, keys string }{
		{"Overview", ""}, {"Matrix, cluster and system", "enter"}, {"Sheet editor", "a tab"}, {"Source editor", "esc A p"},
		{"Pivot", "esc p"}, {"Actuation sheet", "esc enter enter enter"}, {"Value and help", "enter"},
		{"pass@k", "esc esc esc esc K"}, {"Statistics", "esc i s"}, {"Review", "esc W"}, {"Tree of clusters", "esc enter i t"},
		{"Comparison of columns", "esc ="}, {"Lists", "esc esc ~"}, {"SQL console", "esc ;"},
	} {
		keys(step.title, u.press(strings.Fields(step.keys)...).top().bindings())
	}
	keys("Mutants", (&mutantList{app: u.app}).bindings())
	keys("Ranking", (&rankScreen{}).rankKeys())
	keys("Criteria of a ranking", (&criteriaScreen{tableScreen: &tableScreen{app: u.app}}).bindings())
	keys("Clones", (&clonesScreen{}).cloneKeys())
	keys("Search form", (&searchForm{app: u.app}).bindings())
	keys("Matches of a search", (&foundScreen{app: u.app}).bindings())
	keys("Corpus", (&corpusScreen{tableScreen: &tableScreen{}}).holdingKeys())
	keys("Hits in a corpus", (&corpusScreen{}).hitKeys())
	keys("Fixes", (&repairList{}).patchKeys())
	keys("Report of generated tests", (&generatedReport{}).reportKeys())
	section("Signs", "Sign", legend, func(sign string) string { return sign })

	const path = "../../../docs/reference/keys.md"
	if *update {
		write(t, path, page.String())
	}
	if stored, _ := os.ReadFile(path); string(stored) != page.String() {
		t.Error("docs/reference/keys.md is out of date; run: go test ./ui/internal/tui -update")
	}
}
