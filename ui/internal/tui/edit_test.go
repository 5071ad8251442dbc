package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
)

func doubling(t *testing.T) *user {
	needPython(t)
	u := onStudy(t, 100, 30, "interface.lql", "F { f(int)->int }", "calls.txt", "f(1) -> 2\nf(2) -> 4\nf(3)",
		"systems/twice.py", "def f(x): return 2 * x", "systems/sum.py", "def f(x): return x + x", "systems/square.py", "def f(x): return x * x")
	return u.sees("not run ×3", "… missing", "r runs 9 missing").press("r").sees("executed 9 cells", "C1 ×2")
}

func TestOracleEditsUpdateVerdictsAndUndo(t *testing.T) {
	u := doubling(t).press("G").sees("2 pass, 1 fail", "✓ 2/2 │ ✗ 1/2")
	u.press("e", "7").sees("oracle expected › 7").press("enter").sees("3 fail", "✗ 2/3 │ ✗ 1/3", "≠ 6")
	u.press("6", "enter").sees("✓ 3/3").press("r").sees("executed nothing")
	u.press("u").sees("undid the edit of expected", "✗ 2/3").press("u").sees("✓ 2/2").press("u").sees("nothing to undo")
	u.press("ctrl+r", "ctrl+r").sees("✓ 3/3")
	u.press("e", "ctrl+u", "[1,", "enter").sees("a bracket is not closed", "› [1,").press("esc").sees("✓ 3/3")
}

func TestKeysTypedDuringAnEditAreNotLost(t *testing.T) {
	u := doubling(t)
	u.hit("o", "mine", "enter", "1", "enter", "j", "4", "enter")
	u.idle()
	u.sees("oracle: mine", "f(1) │ 2 │ 1 │ ≠ 2 │ 1", "f(2) │ 4 │ 4 │ 4 │ 4")
}

func TestOraclesAreFilledChosenAndRemoved(t *testing.T) {
	u := doubling(t).press("o", "mine", "enter", "end", "O", "f").sees("3 expectations changed", "f(3) │ · │ 9 │ ≠ 6 │ 9")
	u.press("O", "v").sees("2 expectations changed", "f(3) │ · │ 6 │ 6 │ ≠ 9")
	u.press("o", "mine", "enter").sees("already an oracle mine").press("esc", "O", "x").sees("oracle: expected").misses("│ mine")
	u.press("u").sees("oracle: mine", "f(3) │ · │ 6 │")
}

func TestAnUntouchedPromptKeepsALongExpectation(t *testing.T) {
	u := onFile(t, export(t, "t", "a", `"`+strings.Repeat("a", 5000)+`"`), 80, 24).press("O", "f").sees("✓ 1/1")
	u.press("e").sees("too long to edit").press("enter").sees("1 pass").press("u").misses("unsaved")
}

func TestAnUneditedPasteIsAddedExactly(t *testing.T) {
	u := doubling(t)
	u.send(tea.PasteMsg{Content: "def f(x):\n\treturn len('\t') * x * 2\n"})
	u.press("ctrl+s", "enter").sees("typed.py joins C1")
}

func TestUndoingANewSystemStopsItsRun(t *testing.T) {
	u := doubling(t)
	u.options.Run.Timeout = 1 << 40
	u.send(tea.PasteMsg{Content: "import time\ntime.sleep(600)"})
	u.press("ctrl+s").hit("enter", "u")
	u.idle()
	u.sees("undid the new system").misses("not run")
}

func TestATestCannotBeAddedTwiceOrRunWithoutSource(t *testing.T) {
	doubling(t).press("a", "f( 1 ) -> 3", "enter").sees("already has a test f(1)").press("tab").sees("2 │ 3 │ f │ A1 │ 1")
	u := onFile(t, export(t, "t", "a", "1"), 120, 24)
	u.press("a", "g(1) -> 1", "enter").sees("no system here has source", "0✓ 0✗ 1?")
}

func TestANewTestRunsOnlyItsRow(t *testing.T) {
	u := doubling(t).press("a", "f(five)", "enter").sees("not a value of type int", "› f(five)")
	u.press("ctrl+u", "f(5) -> 10", "enter").sees("executed 3 cells", "f(5) │ 10 │ 10 │ ≠ 25")
	u.press("u").misses("f(5) │").press("ctrl+r").sees("f(5) │ 10 │ 10 │ ≠ 25")
	u.press("G", "x", "t").misses("f(5) │")
}

func TestANewSystemRunsOnlyItsColumn(t *testing.T) {
	u := doubling(t)
	path := filepath.Join(t.TempDir(), "shift.py")
	write(t, path, "def f(x): return x << 1")
	u.press("A", "f", path[:len(path)-5], "tab", "enter").sees("executed 3 cells", "shift.py joins C1", "C1 ×3")
	u.press("A", "f", "absent.py", "enter").sees("absent.py: no such file").press("esc")

	u.send(tea.PasteMsg{Content: "def f(x):\r\treturn 1 // (x - 2)\r"})
	u.sees("new system", "2 return 1 // (x - 2)").press("ctrl+s", "enter")
	u.sees("executed 3 cells", "typed.py behaves like no other", "! ZeroDiv")
	u.press("A", "p", "def f(", "esc").sees("not added yet").press("esc").sees("def f(").press("esc", "d").sees("C1 ×3")
}

func TestTheSheetEditorMakesAStatefulTest(t *testing.T) {
	needPython(t)
	u := onSamples(t, 120, 40).press("/", "queue", "enter", "enter", "a", "tab").sees("new test", "create │ Queue")
	u.press("enqueue", "tab", "tab", "41", "enter", "dequeue", "tab", "A9", "ctrl+s", "enter").sees("C3 refers to A9, which comes later")
	u.press("A1", "enter", "up", "left", "41", "ctrl+s", "answer", "enter").sees("executed 13 cells", "answer", "dequeue() │ 41 │ 41")
}

func TestCellsAppearLiveAndARunCanBeCancelled(t *testing.T) {
	needPython(t)
	u := onStudy(t, 100, 30, "calls.txt", "f(0)\nf(600)\nf(700)", "systems/slow.py", "import time\ndef f(x):\n    time.sleep(x)\n    return 77")
	u.options.Run.Timeout = 1 << 40
	u.hit("r")
	u.until(func() bool { return strings.Contains(u.screen(), "1 of 3 cells") })
	u.sees("f(0) │ · │ 77", "f(600) │ · │ … missing", "ctrl+c cancels")
	u.hit("j")
	u.sees("2/3")
	u.press("ctrl+c").sees("cancelled: executed 1 cell", "f(0) │ · │ 77")
}

func TestEditsWithoutACubeAreOfferedForSaving(t *testing.T) {
	t.Chdir(t.TempDir())
	u := onFile(t, export(t, "t", "a", "1", "b", "2"), 80, 24).misses("unsaved")
	u.press("e", "2", "enter").sees("(unsaved)").press("q").sees("save them as a cube").press("esc", "ctrl+c").sees("save them as a cube")
	write(t, "taken.srh", "mine")
	if u.press("s", "taken.srh", "enter").sees("already exists"); u.quit {
		t.Fatal("the workbench quit although saving failed")
	}
	if u.press("ctrl+u", "enter"); !u.quit {
		t.Fatal("the workbench did not quit after saving")
	}
	if err := u.session.Close(); err != nil {
		t.Fatal(err)
	}
	again := onFile(t, "export.srh", 80, 24).sees("1 pass, 1 fail").press("e", "ctrl+u", "1", "enter").misses("unsaved")
	if again.press("q"); !again.quit {
		t.Error("edits to a cube need no saving")
	}
}

func TestExportAsksBeforeReplacingAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "out.csv", "mine")
	u := onSamples(t, 80, 24).press("ctrl+e", "l", "out.csv", "enter").sees("out.csv exists").press("r").sees("rows to out.csv")
	if text, _ := os.ReadFile("out.csv"); !strings.HasPrefix(string(text), "EXECUTIONID,") {
		t.Errorf("the export starts %.40q", text)
	}
	u.press("ctrl+e", "l", "out.txt", "enter").sees("ends in .parquet")
}
