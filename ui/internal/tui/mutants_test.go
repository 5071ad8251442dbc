package tui

import (
	"path/filepath"
	"testing"

	"srmlab/ui/internal/action"
)

func TestASurvivorIsKilledByAddingATest(t *testing.T) {
	needPython(t)
	u := onStudy(t, 100, 30, "calls.txt", "low(1, 5) -> 1\n", "systems/low.py", "def low(a, b):\n    if a < b:\n        return a\n    return b\n")
	u.press("M").sees("No mutants yet").press("b").sees("f › mutants", "survives 1 test: low(1, 5)", "- if a < b:", "survived")
	u.walkHere(action.Editor)
	u.press("&", "a != b", "enter").sees("+ if a != b:", "1/1")
	u.press("a", "low(7, 2) -> 2", "enter").sees("the test kills", "killed by low(7, 2)")
	u.press("enter").sees("kill matrix", "✓ original", "† 7", "+ if a != b:")
	u.press("a", "low(4, 5) -> 5", "enter").sees("the test kills", "but low.py fails it too, with 4").misses("missing")
	u.press("M", "&", "ctrl+u", "enter", "b", "b", "2").sees("scores by operator", "swap-operands", "mutation score")
	u.press("enter").sees("kills").press("esc", "esc", "t").sees("unique_kills").press("m").sees("minimal suite", "adds")
	u.press("esc", "esc").sees("low(4, 5)", "C1 ×1").misses("~2.", "†")
}

func TestAReportOpensOnItsMutants(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mutations.xml")
	mutation := func(class, status, test string) string {
		return "<mutation status='" + status + "'><mutatedClass>" + class + "</mutatedClass><lineNumber>7</lineNumber><mutator>MathMutator</mutator><killingTest>" +
			test + "</killingTest><description>Replaced addition</description></mutation>"
	}
	write(t, path, "<mutations>"+mutation("p.A", "KILLED", "p.T.[engine:junit-jupiter]/[class:p.T]/[method:adds()]")+mutation("p.A", "SURVIVED", "")+
		mutation("p.B", "NO_COVERAGE", "")+"</mutations>")
	u := onFile(t, path, 80, 24).sees("score 33.3%", "survived │ A~7.2", "line 7 · Math · Replaced addition")
	u.press("a").sees("another tool ran this mutant")
	u.press("G", "enter").sees("T.adds()", `† "failed"`, "… missing")
	u.press("esc", "x").sees("removed A~7.1").misses("killed │").press("u").sees("killed │ A~7.1")
	u.press("b", "G", "enter").sees("uncovered │ B~7.1").misses("A~7")
	u.press("esc", "esc", "esc").sees("2 abstractions")
}

func TestLASSOsMutantsHaveAKillMatrixAndKeepTheirView(t *testing.T) {
	u := onFile(t, lassoFile(t, "BOUNDED_QUEUE_MUTATION.parquet"), 120, 30).sees("C1 ×17")
	u.press("M").sees("16 survived", "12 killed").press("G", "enter").sees("†", "original")
	u.press("esc", "esc").sees("C1 ×17").misses("†")
}
