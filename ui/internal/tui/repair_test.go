package tui

import (
	"testing"

	"srmlab/ui/internal/action"
)

func TestAFixIsShownAcceptedAndWritten(t *testing.T) {
	needPython(t)
	u := onStudy(t, 80, 24, "calls.txt", "f(2, 2) -> 4\n", "systems/a.py", "def f(a, b):\n    return a - b\n")
	u.press("F").sees("› patches", "a - b → a + b", "a - b → a * b", "+ return a + b", "disagree on f(")
	// The list takes its keys when it opens, so it is given an editor's for the walk.
	list, owner := u.top().(*repairList), u.session
	u.session = owner.Admit(t.Context(), action.Caller{Name: "ed", Guest: action.Editor})
	list.keys, u.session = list.patchKeys(), owner
	u.walkHere(action.Editor)
	u.press("j", "m").sees("matrix of patches", "a.py+2", "+ return a * b")
	u.press("a", "f(5, 2)", "enter").sees("25").misses("missing").press("u", "esc", "k").sees("a - b → a + b")
	u.press("a").sees("a-fixed.py behaves like no other")
	u.press("u", "t").sees("f(3, 2)", "e says what is right").misses("› patches")
	u.press("F").sees("› patches").press("w").sees("it passes now").misses("› patches")
	u.press("F").sees("nothing to repair")
}

func TestALongChangeKeepsWhatDiffers(t *testing.T) {
	for change, want := range map[string]string{
		"a > b → a >= b": "a > b → a >= b",
		"len(self.items) > cap → len(self.items) >= cap":    "… > cap → … >= cap",
		"a + b * longer(x, y) → a - b * longer(x, y)":       "… + b … → … - b …",
		"len(self.items) > cap → len(self.items) > cap - 1": "… cap → … cap - 1",
	} {
		if got := briefChange(change, 20); got != want {
			t.Errorf("%q becomes %q, want %q", change, got, want)
		}
	}
}
