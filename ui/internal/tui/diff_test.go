package tui

import (
	"os"
	"strings"
	"testing"
)

func TestAComparisonLeadsToValuesAndSources(t *testing.T) {
	u := onSamples(t, 80, 24).press("/", "gcd", "enter", "enter", "=")
	u.sees("values: C1 (-) → C2 (+)", "4 → -4 (by -8)", "─ C1 · euclid.py", "= values", "X sources")
	u.press("j").sees("3 → -3").press("h").sees("values: expected (-) → C2 (+)")
	u.press("=").sees("› gcd(9, -6)", "- expected + C2 · calculator.py").press("Y").sees("oracle:expected calculator.py", "--values")
	u.press("esc", "X").sees("- euclid.py + calculator.py", "1 + class Calculator:").misses("│")
	u.press("T").sees("│ 1+ class Calculator:")
}

func TestSourcesFoldAndScrollTogether(t *testing.T) {
	needPython(t)
	body := "def f():\n" + strings.Repeat("    x = 0\n", 50) + "    return "
	u := onStudy(t, 160, 30, "interface.lql", "F { f()->int }", "calls.txt", "f()", "systems/a.py", body+"[1, 2]", "systems/b.py", body+"[1, 3]")
	u.press("r").press("=").sees("[1] 2 → 3", "… 48 equal lines", "52- return [1, 2] │ 52+ return [1, 3]")
	u.press("X").sees("1 line removed, 1 added", "… 48 equal lines").press("d").misses("equal lines").sees("1 def f():")
	u = onSamples(t, 80, 19).press("/", "queue", "enter", "enter", "=").sees(`"x" → "y"`).press("tab", "tab", "j", "j")
	if n := strings.Count(u.screen(), " · 3–"); n != 2 {
		t.Errorf("%d sources have scrolled:\n%s", n, u.screen())
	}
}

func TestAComparisonWithoutSourcesSaysSo(t *testing.T) {
	u := onFile(t, lassoFile(t, "DGAI.parquet"), 80, 24).press("=").sees("values: C1 (-) → C2 (+)").misses("X sources")
	u.press("X").sees("has no source")
}

func TestRunsAndFlakyCellsInTheWorkbench(t *testing.T) {
	t.Chdir(t.TempDir())
	u := onSamples(t, 80, 24).press("=", "r", "1", "2").sees("10 differing, 1 verdict changed", "(verdict) │ fail │ pass", "repetition 2: pass")
	u.press("j").sees("21 → 42").press("enter").sees("- repetition 1 + repetition 2", "system sampling.py")
	u.press("esc", "ctrl+e", "v", "runs.csv", "enter").sees("wrote 11 rows to runs.csv")
	if text, _ := os.ReadFile("runs.csv"); !strings.Contains(string(text), `gcd,output,sampling.py,of_three,2,"gcd(84, 126)",21,42,by +21`) {
		t.Errorf("the export is:\n%s", text)
	}
	u.press("a").sees("by abstraction", "verdicts_changed").press("esc", "esc", "=", "e").sees("there is one environment")
	u.press("~").sees("10 cells varying", "21, 42, 42").press("enter").sees("actuation sheet", "varies 1: 21 2: 42 3: 42")
	u.press("ctrl+e", "v", "sheet.md", "enter").sees("wrote 3 rows")
	if text, _ := os.ReadFile("sheet.md"); !strings.Contains(string(text), "| 2 | 42 | 21 | gcd | A1 | 84 | 126 |") {
		t.Errorf("the export is:\n%s", text)
	}
	u.press("esc", "esc", "/", "gcd", "enter", "enter", "l", "X", "1").sees("expected vs C2", "2 of 11 calls differ", "4 → -4")
	u.press("esc", "ctrl+e", "l", "all.parquet", "enter").press("X", "c", "absent.srh", "enter").sees("there is no file")
	u.press("ctrl+u", "all.parquet", "enter").sees("vs all.parquet", " 0 differing")
}

func TestAFailedExportKeepsTheNameToMend(t *testing.T) {
	t.Chdir(t.TempDir())
	u := onSamples(t, 80, 24).press("ctrl+e", "v", "view.xls", "enter").sees("ends in .csv")
	u.press("x", "enter").sees("wrote 4 rows to view.xlsx")
}
