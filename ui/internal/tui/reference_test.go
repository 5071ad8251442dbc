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

// keyPage is the key reference, which says each thing once.
type keyPage struct {
	strings.Builder
	said map[[2]string]bool
}

func codes(keys string) string { return "`" + strings.ReplaceAll(keys, " ", "` `") + "`" }

func (p *keyPage) table(title, about, first string) {
	fmt.Fprintf(p, "\n## %s\n\n%s| %s | Keys | Meaning |\n|---|---|---|\n", title, either(about == "", "", about+"\n\n"), first)
}

// keys lists what is new under its headings, or else the title, and then names the keys that have been explained.
func (p *keyPage) keys(title string, bindings []binding) {
	var again []string
	for _, section := range keySections(title, bindings) {
		name := strings.TrimSuffix(section.title, ", in every abstraction")
		for _, row := range section.rows {
			if !p.said[row] {
				fmt.Fprintf(p, "| %s | %s | %s |\n", name, codes(row[0]), row[1])
				p.said[row], name = true, ""
			} else if !p.said[[2]string{"everywhere", row[1]}] {
				again = append(again, row[0])
			}
		}
	}
	if again != nil {
		fmt.Fprintf(p, "| | %s | as above |\n", codes(strings.Join(again, " ")))
	}
}

func TestTheKeyReferenceMatchesTheBindings(t *testing.T) {
	u, page := onSamples(t, 80, 24), &keyPage{said: map[[2]string]bool{}}
	page.WriteString("# Keys and signs\n\nThis page is made from the workbench's bindings by `go test ./ui/internal/tui -run KeyRef -update`.\n" +
		"`?` lists the keys of the screen that is open, and `f1` those of an editor or a form.\n")
	keys := page.keys
	after := func(presses string) []binding { return u.press(strings.Fields(presses)...).top().bindings() }

	page.table("Everywhere", "In an editor or a form, only its own keys work.", "Topic")
	finding := new(finder).bindings(u.app, nil)
	keys("General", u.globalBindings())
	keys("Moving", movement(nil))
	keys("Finding", finding)
	for _, b := range slices.Concat(movement(nil), finding) {
		page.said[[2]string{"everywhere", b.help}] = true
	}
	overview, matrix := after(""), after("enter")
	page.table("Matrix", "A cluster and a system have these keys too.", "Topic")
	keys("", matrix)
	page.table("Overview", "These apply to every abstraction.", "Topic")
	keys("", overview)

	page.table("Other screens", "", "Screen")
	keys("Any list", after("~"))
	for _, b := range u.top().bindings() {
		page.said[[2]string{"everywhere", b.help}] = true
	}
	keys("Diff of columns", slices.DeleteFunc(after("esc ="), func(b binding) bool {
		return slices.ContainsFunc(matrix, func(same binding) bool { return same.help == b.help })
	}))
	for _, step := range [][2]string{
		{"Actuation sheet", "esc enter enter enter"}, {"Pivot", "esc esc esc p"}, {"Statistics", "i"}, {"pass@k", "esc esc K"}, {"Review", "esc W"},
		{"Tree of clusters", "esc i t"}, {"Ranking", "esc #"}, {"Criteria of a ranking", "b"}, {"Clones", "esc esc i l"},
	} {
		keys(step[0], after(step[1]))
	}
	keys("Mutants", (&mutantList{app: u.app}).bindings())
	keys("Patches", (&repairList{tableScreen: &tableScreen{app: u.app}}).patchKeys())
	keys("Report of generated tests", (&generatedReport{}).reportKeys())
	keys("Matches of a search", (&foundScreen{app: u.app}).bindings())
	corpus := &corpusScreen{tableScreen: &tableScreen{}}
	keys("Corpus", append(corpus.holdingKeys(), corpus.removeKeys()...))
	keys("Candidates in a corpus", corpus.candidateKeys())

	page.table("Editors and forms", "", "Screen")
	for _, step := range [][2]string{{"Sheet editor", "esc a tab"}, {"Source editor", "esc A p"}, {"SQL console", "esc ;"}} {
		keys(step[0], after(step[1]))
	}
	keys("Search form", (&searchForm{app: u.app}).bindings())

	page.WriteString("\n## Signs\n\n| Sign | Meaning |\n|---|---|\n")
	for _, row := range legend {
		fmt.Fprintf(page, "| `%s` | %s |\n", row[0], row[1])
	}

	const path = "../../../docs/reference/keys.md"
	if *update {
		write(t, path, page.String())
	}
	if stored, _ := os.ReadFile(path); string(stored) != page.String() {
		t.Error("docs/reference/keys.md is out of date; run: go test ./ui/internal/tui -run KeyRef -update")
	}
}
