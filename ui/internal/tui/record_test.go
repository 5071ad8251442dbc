package tui

import (
	"os"
	"strings"
	"testing"

	"srmlab/ui/internal/action"
)

func TestTheRecordingIsShownAndWrittenWithItsExports(t *testing.T) {
	t.Chdir(t.TempDir())
	// The session that other tests share has their exports.
	s, err := action.OpenSamples(t.Context())
	check(t, err)
	u := start(t, s, 80, 24).press("/", "gcd", "enter", "enter", "e", "ctrl+u", "77", "enter", "ctrl+e", "v", "ctrl+u", "gcd.md", "enter")
	u.press(":", "recording show", "enter").sees("import_(samples=True)", `value="77"`, "3 calls").press("Y").sees("copied: srmlab script")
	u.press("esc", "ctrl+e", "s", "enter").sees("wrote 3 calls to samples.star")
	if text, _ := os.ReadFile("samples.star"); !strings.Contains(string(text), `matrix(abstraction="gcd", `) || !strings.Contains(string(text), `output="gcd.md")`) {
		t.Errorf("the script is:\n%s", text)
	}
	check(t, os.Mkdir("other", 0o777))
	u.press("e", "ctrl+u", "78", "enter", "ctrl+e", "v", "ctrl+u", "other/gcd.md", "enter").sees("to other/gcd.md")
	u.press("ctrl+e", "s", "ctrl+u", "both.star", "enter")
	if text, _ := os.ReadFile("both.star"); !strings.Contains(string(text), `output="gcd.md")`) || !strings.Contains(string(text), `output="2/gcd.md")`) {
		t.Errorf("with two exports of one name, the script is:\n%s", text)
	}
}

func TestUndoingASearchTakesItsNewAbstractionAway(t *testing.T) {
	needPython(t)
	t.Chdir(t.TempDir())
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	write(t, "lib/numbers.py", "def lesser(a, b):\n    return min(a, b)\n")
	s, err := action.OpenSamples(t.Context())
	if err == nil {
		_, err = s.Index(t.Context(), action.IndexRequest{Corpus: "corpus", Paths: []string{"lib"}})
	}
	if err == nil {
		draft := action.SearchDraft{Interface: "Lesser { lesser(int, int)->int }", Calls: "lesser(1, 2) -> 1"}
		_, err = s.Search(t.Context(), action.SearchRequest{SearchSettings: action.SearchSettings{Corpus: "corpus"}, Draft: draft})
	}
	if err != nil {
		t.Fatal(err)
	}
	u := start(t, s, 80, 24).press(":", "go to lesser", "enter").sees("lesser(1, 2)")
	u.press("u").sees("undid the search", "gcd").press("down").misses("lesser")
	u.press("ctrl+r", ":", "go to lesser", "enter").sees("lesser(1, 2)", "✓")
}
