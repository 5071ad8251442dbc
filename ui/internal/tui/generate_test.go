package tui

import (
	"fmt"
	"strings"
	"testing"

	"srmlab/ui/internal/action"
)

const (
	twiceN       = "def f(n):\n    return 2 * n\n"
	nearlyTwiceN = "def f(n):\n    if n == 4711:\n        return 0\n    return n + n\n"
)

// generateFew starts from the dialog, with a budget that repeats.
func (u *user) generateFew() *user {
	return u.press("ctrl+g", "b", "150", "enter").sees("150 candidates").press("g")
}

func TestAGenerationLeadsToTheFailingCellAndIsOneEdit(t *testing.T) {
	needPython(t)
	u := onStudy(t, 80, 24, "calls.txt", "f(1) -> 2\n", "systems/a.py", twiceN, "systems/b.py", twiceN, "systems/odd.py", nearlyTwiceN)
	u.generateFew().sees("odd.py │ f(4711) │ 9422 │ 0", "1 system newly exposed", "all samples 1.0000 0.6667 0.3333 33.3")
	u.walkHere(action.Editor)
	u.press("enter").sees("✦ f(4711)", "≠ 0", "if n == 4711").press("enter").sees("› odd.py").press("esc", "esc")
	u.press("tab").sees("kept", "1 → 2").press("K").sees("0.6667").press("esc", "esc").sees("✦ f(4711)", "2 pass, 1 fail")
	u.press("ctrl+g", "l").sees("newly exposed").press("u").sees("undid the generation").misses("✦", "newly exposed")
	u.press("ctrl+r").sees("✦ f(4711)", "≠ 0")
	u.press("ctrl+g", "x").sees("removed the generated tests").misses("✦")
}

func TestAPreconditionIsTypedAndUndoneAndATieIsReviewed(t *testing.T) {
	needPython(t)
	u := onStudy(t, 80, 24, "calls.txt", "f(1) -> 2\n", "systems/a.py", twiceN, "systems/odd.py", nearlyTwiceN)
	u.press("ctrl+g", "b", "soon", "enter").sees("soon is not a time").press("esc")
	u.press("p", "n >", "ctrl+s").sees("not valid Python", "precondition of f")
	u.press(" 5", "ctrl+s").sees("rules out 1 of 1 test").press("P").sees("typed │ n > 5")
	u.press("u").sees("There is none").press("esc")
	u.generateFew().sees("1 new row that nothing settles").press("W").sees("f(4711)", "9422")
}

func TestTheKeyStartsAJobThatCanBeCancelled(t *testing.T) {
	needPython(t)
	u := onStudy(t, 80, 24, "calls.txt", "f(1) -> 2\n", "systems/a.py", twiceN)
	u.hit("S")
	u.sees("ctrl+c cancels").press("ctrl+c").sees("cancelled")
}

func TestAGuestsBudgetIsLimited(t *testing.T) {
	owner := onStudy(t, 80, 24, "calls.txt", "f(1) -> 2\n", "systems/a.py", twiceN).session
	guest := func(role action.Role) *user {
		return start(t, owner.Admit(t.Context(), action.Caller{Name: "guest", Guest: role}), 80, 24)
	}
	guest(action.Editor).press("S").sees("not allowed")
	guest(action.Runner).press("ctrl+g", "b", "1m", "enter", "g").sees("each abstraction for 30s")
}

func TestTheReportLeadsToTheNewRowsOfALongMatrix(t *testing.T) {
	needPython(t)
	var calls strings.Builder
	for n := range 40 {
		fmt.Fprintf(&calls, "f(%d) -> %d\n", n, 2*n)
	}
	otherFault := "def f(n):\n    if n == 815:\n        return 0\n    return n * 2\n"
	u := onStudy(t, 80, 24, "calls.txt", calls.String(), "systems/a.py", twiceN, "systems/b.py", twiceN, "systems/odd.py", nearlyTwiceN, "systems/other.py", otherFault)
	u.generateFew().press("tab", "enter").sees("✦ f(4711)", "✦ f(815)").press("esc", "esc").sees("✦ f(4711)", "✦ f(815)")
}
