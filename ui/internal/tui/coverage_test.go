package tui

import (
	"strings"
	"testing"

	"srmlab/ui/internal/action"
)

func TestCoverageInTheGutterAndInLists(t *testing.T) {
	needPython(t)
	source := "def f(x):\n    if x > 0:\n        return 1\n" + strings.Repeat("    # far\n", 40) + "    if x < 0:\n        return 2\n    return 0\n"
	u := onStudy(t, 120, 30, "calls.txt", "f(5) -> 1\nf(-5) -> -1\n", "systems/wrong.py", source)
	u.press("b").sees("no coverage is stored").press("B", "f").sees("C measures").press("esc")
	u.press("C").sees("measured 2 cells", "● 1 def f(x):", "◐ 2 if x > 0:", "● 3 return 1", "this test: 50% of lines, 25% of branches")
	u.press("j").sees("○ 3 return 1")
	u.press("b").sees("● 2 if x > 0:", "● 3 return 1", "83%", "75%")
	u.press("b").sees("0.71 2 if x > 0:", "most on line 44").press("b").misses("0.71", "● 1")
	u.press("C").sees("no coverage is missing", "○ 3 return 1")

	u.press("B", "f").sees("44 │ 1.00 │ 1 │ 0 │ if x < 0:").press("j", "enter").sees("▸1.00 45 return 2", "f(-5)").misses("def f")
	u.press("esc", "esc", "B", "s").sees("5/6 83% │ 3/4 75% │ 6 │ 3").press("enter").sees("▸◐ 44 if x < 0:", "○ 46 return 0")
	u.press("esc", "esc", "B", "c").sees("No measured test ran a class in a jar")

	viewer := u.session.Admit(t.Context(), action.Caller{Name: "vera", Guest: action.Viewer})
	start(t, viewer, 80, 24).sees("◐ 2 if x > 0:", "50%").press("C").sees("not allowed").press("B", "s").sees("5/6 83%")
}

func TestTheOverviewMeasuresTheWholeCube(t *testing.T) {
	needPython(t)
	u := onStudy(t, 100, 24, "g/calls.txt", "g(1)\n", "g/systems/a.py", "def g(x):\n    return x or 2\n",
		"h/calls.txt", "h(1)\n", "h/systems/b.py", "def h(x):\n    if x:\n        return 1\n    return 2\n")
	u.press("C").sees("measured 2 cells", "a.py", "2/2 100%", "b.py", "3/4 75%").press("j", "enter").sees("▸◐ 2 if x:", "○ 4 return 2")
}
