package tui

import (
	"path/filepath"
	"testing"
	"time"

	"srmlab/ui/internal/action"
)

const twoStacks = "../../testdata/new.csv"

func TestTheConsoleKeepsItsTextAndOpensPlaces(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	u := onFile(t, twoStacks, 80, 24)
	u.options.History = action.LocalHistory()
	u.press(";").sees("observations abstraction environment")
	u.press("SELECT sys", "tab").sees("system systems").press(`, test, "row", printed, nope`, "ctrl+j", "FROM obs", "tab", " ORDER BY ALL DESC", "enter")
	u.sees(`"nope" not found`, "2 FROM observations")
	u.press("up", "end", "backspace", "backspace", "backspace", "backspace", "value", "enter").sees("result", "NULL", "6 rows")
	u.press("Y").sees("srmlab sql").press("enter").sees("pushes()", "EmptyStackException")
	u.press(";").sees("2 FROM observations").press("ctrl+l", "FROM range(100001)", "enter").sees("cut at the limit of 100000 rows")
	u.press("esc", "ctrl+l", "SELECT system FROM verdicts WHERE verdict = 'fail'", "enter", "enter").sees("Stack · 2/original/0")

	later := onFile(t, twoStacks, 80, 24)
	later.options.History = action.LocalHistory()
	later.press(";", "up").sees("1 SELECT system FROM verdicts").press("up").sees("1 FROM range(100001)")
}

func TestKeysWorkWhileAQueryRunsAndEscCancelsIt(t *testing.T) {
	u := onFile(t, twoStacks, 80, 24)
	u.press(";", "SELECT sum(hash(range)) FROM range(1000000000000)")
	u.patience = time.Millisecond
	u.hit("enter", " -- more")
	u.until(func() bool { return len(u.typedAhead) == 0 })
	u.sees("working…", "-- more").press("esc").sees("cancelled", "-- more")
}

func TestImportingAndAttachingShowAtOnce(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "src", "1.java"), "class Stack { int marker; }")
	write(t, filepath.Join(dir, "src", "2.java"), "class Pile { int marker; }")
	write(t, filepath.Join(dir, "gcd", "calls.txt"), "gcd(4, 6) -> 2")
	u := onFile(t, twoStacks, 100, 30).misses("marker")
	u.press("I", "a", filepath.Join(dir, "src"), "enter").sees("attached the source of 2 systems", "marker", "(unsaved)")
	u.press("I", "f", filepath.Join(dir, "gc"), "enter").sees("no such file").press("d", "enter").sees("added 1 abstraction", "gcd", "Stack")
	u.press("ctrl+e", "o", filepath.Join(dir, "lake"), "enter").sees("wrote 8 rows")
}
