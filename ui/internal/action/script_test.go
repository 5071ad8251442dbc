package action

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"go.starlark.net/syntax"

	"srmlab/cube"
)

func checkLiteral(t *testing.T, text string) {
	t.Helper()
	spelled := starlarkText(text)
	parsed, err := (&syntax.FileOptions{}).ParseExpr("", spelled, 0)
	if literal, is := parsed.(*syntax.Literal); err != nil || !is || literal.Value != text {
		t.Fatalf("%q is spelled %s (%v)", text, spelled, err)
	}
	if strings.ContainsFunc(spelled, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) || strings.Count(comment(text), "\n") != strings.Count("\n"+comment(text), "\n#") {
		t.Fatalf("%q leaves its literal %q or its comment %q", text, spelled, comment(text))
	}
}

func TestAnyTextStaysTextInAScript(t *testing.T) {
	pieces := []string{`"`, `'`, `"""`, `'''`, `\`, "\n", "\n", "\r", "\t", "\x00", "\x1b[31m", "a", " ", "é", "\u2028", "\U000e0001", "😀", "#", `\n`}
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var text strings.Builder
		for range r.IntN(7) {
			text.WriteString(pieces[r.IntN(len(pieces))])
		}
		checkLiteral(t, text.String())
	}
}

func FuzzLiteral(f *testing.F) {
	f.Add("a\\\"\n'''\n")
	f.Fuzz(func(t *testing.T, text string) {
		if utf8.ValidString(text) {
			checkLiteral(t, text)
		}
	})
}

func TestAJournalFromElsewherePutsNoCodeIntoAScript(t *testing.T) {
	s := samplesSession(t)
	err := s.cube.Update(t.Context(), func(tx *cube.Tx) error {
		for _, calls := range []string{"", "{", `[{"command":"fail(1);run"}]`, `[{"command":"run","flags":["--a);fail(1"]}]`, `[{"command":"run","arguments":3}]`} {
			tx.SetEntry(cube.Entry{Calls: calls})
		}
		return nil
	})
	r, fault := s.Script(t.Context(), ScriptRequest{})
	if err != nil || fault != nil || r.Calls != 1 || len(r.Warnings) != 5 || strings.Contains(r.Text, "fail") || !strings.Contains(r.Warnings[0], "were not recorded") {
		t.Errorf("the script is\n%s\nwith %q (%v, %v)", r.Text, r.Warnings, err, fault)
	}
}
