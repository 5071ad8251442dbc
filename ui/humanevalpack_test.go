package ui_test

import (
	"strings"
	"testing"
)

func TestHumanEvalPackIsImportedAndRepaired(t *testing.T) {
	t.Parallel()
	for file, family := range map[string]string{"python": "Python", "js": "JavaScript"} {
		l := newLab(t)
		// Both have a term too many. Some tests of 2 stay scripts.
		l.write("pack.jsonl", l.sharedRecords("repair/humanevalpack-"+file+".jsonl.gz", "/(2|23)$"))
		l.run("import", "c.srh", "pack.jsonl")
		l.run("run", "c.srh")
		systems := decode[[]struct {
			System, Verdict string
			Sample          *int
		}](l, "systems", "c.srh")
		for _, s := range systems {
			if buggy := s.System == "buggy"; buggy != (s.Verdict == "fail") || buggy != (s.Sample != nil) || len(systems) != 4 {
				t.Errorf("%s: %+v, of %d", family, s, len(systems))
			}
		}
		if out, _ := l.run("systems", "c.srh", "--format", "csv"); !strings.Contains(out, "bug_type=excess logic") {
			t.Errorf("no bug_type in %s", out)
		}
		patches := map[string]string{}
		for _, r := range decode[[]struct{ Abstraction, Patch string }](l, "repair", "c.srh", "--operators", "all", "--patches", "1") {
			patches[r.Abstraction] = r.Patch
		}
		if patches[family+"/2"] != "number % 1.0 + 1.0 → number % 1.0" || patches[family+"/23"] == "" {
			t.Errorf("%s: the patches are %q", family, patches)
		}
	}
}

func TestHumanEvalPacksOtherLanguagesAreRefused(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	for _, id := range []string{"Java/0", "Go/0", "Rust/0"} {
		l.write("pack.jsonl", `{"task_id": "`+id+`", "prompt": "p", "test": "t", "canonical_solution": "c", "buggy_solution": "b"}`)
		l.fails([]string{"import", "c.srh", "pack.jsonl"}, "pack.jsonl: line 1: "+id, "Python and JavaScript files")
	}
}
