package tui

import (
	"path/filepath"
	"testing"
)

func TestACorpusIsMadeAndQueriedFromThePalette(t *testing.T) {
	u, dir := onSamples(t, 120, 24), t.TempDir()
	write(t, filepath.Join(dir, "lib", "line.py"), "class Line:\n    def put(self, x): pass\n")
	u.press(":", "corpus: index", "enter", filepath.Join(dir, "c"), "enter")
	u.press(filepath.Join(dir, "none"), "enter").sees("no such file").press("ctrl+u")
	u.press(filepath.Join(dir, "lib"), "enter").sees("› corpus", "added 1 artifact", "lib", "python")
	u.press("f", "Queue { enqueue(Object) }", "enter").sees("› candidates", "line.Line", "relaxed")
	u.walkHere(noGuest)
	u.press("enter").sees("def put(self, x)").press("esc")
	u.press("&", "colour:red", "enter").sees("there is no key colour")
	u.press("ctrl+u", "language:go", "enter").sees("Nothing resembles that").press("esc")
	write(t, filepath.Join(dir, "lib", "more.py"), "def more(): pass\n")
	u.press("r").sees("added 1 artifact, changed 0, removed 0 and kept 1")
	u.press("x", "x").sees("removed 2", "Nothing is indexed")
}
