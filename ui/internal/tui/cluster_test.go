package tui

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// onFourClusters has a and b alike, c near them, and d and e further off. No one test tells all apart.
func onFourClusters(t *testing.T, width, height int) *user {
	text := "ABSTRACTIONID,EXECUTIONID,ARENAID,SHEETID,SYSTEMID,X,Y,TYPE,VALUE\n"
	for system, answers := range []string{"1 1 1 1", "1 1 1 1", "1 1 1 1.001", "1 5 5 1", "1 5 5 1.001"} {
		for test, answer := range strings.Fields(answers) {
			text += fmt.Sprintf("A,e,execute,t%d,%c,0,0,value,%s\n", test+1, 'a'+system, answer)
		}
	}
	path := filepath.Join(t.TempDir(), "e.csv")
	write(t, path, text)
	return onFile(t, path, width, height)
}

func TestReclusteringOnMarkedTests(t *testing.T) {
	u := onFourClusters(t, 80, 24).press("w").sees("mark some tests with t")
	u.press("j", "t").sees("● call()", "w reclusters on 1 marked test")
	u.press("w").sees("A on 1/4 tests", "2 clusters instead of 4", "C1 ×3 │ C2 ×2")
	u.press("Y").sees("--only t2").press("k").sees("on 1 of 4 tests, w for all")
	u.press("w").sees("4 clusters instead of 2", "● call()").misses("1/4 tests")
	u.press("m").sees("2 of 4 tests can tell the 4 clusters apart (exact", "A on 2/4 tests", "C4 ×1").misses("●")
	u.press("w", "g", "j", "t", "G", "t", "&", "t4", "enter", "w").sees("A on 1/4 tests", "2 clusters instead of 4")
}

func TestATestAddedWhileNarrowedJoinsIn(t *testing.T) {
	needPython(t)
	u := onStudy(t, 80, 24, "calls.txt", "f(1)\nf(2)", "systems/a.py", "def f(x): return x", "systems/b.py", "def f(x): return abs(x)")
	u.press("t", "w", "a", "f(-3)", "enter").sees("f on 2/3 tests", "f(-3)", "there are 2 clusters")
	u.press("u").sees("f on 1/2 tests").press("ctrl+r").sees("f on 2/3 tests")
}

func TestTheEqualityMenu(t *testing.T) {
	u := onFourClusters(t, 80, 24).press("%", "f", "-1", "enter").sees("not a number from 0")
	u.press("ctrl+u", "0,01", "enter").sees("2 clusters instead of 4", "tolerance=0.01")
	u.press("%", "n", "%", "t", "%", "o", "%", "s", "%", "a").sees("4 clusters", "±0.01 strict +4")
	u.press("%").sees("[x] floats may differ by 0.01", "[x] exceptions are all alike", "[ ] exceptions differ").press("d").sees("equality: default")
	u.press("enter", "G", "%", "i").sees("2 clusters instead of 4", "ignore-rows=t4@1", "former C1").press("esc").sees("1 ignored")
	u.press("%", "r", "nowhere", "enter").sees("no row matches nowhere").press("ctrl+u", "call", "enter").sees("ignores every row")
	u.press("%", "2", "%", "1").sees("4 clusters instead of 2", "equality: default")
}

func TestTheTreeAndTheListsOfClusters(t *testing.T) {
	u := onFourClusters(t, 80, 24).press("l", "l", "i", "t").sees("C3 ×1 │ ╰─┬── │ 37.5% │ · │ C4 │ 75.0%", "C3 differs from C4, its nearest, on 1 of 4 rows")
	u.press("=").sees("C3 vs C4").press("esc", "space", "g", "=").sees("C1 vs C3").press("esc", "enter").sees("tree › C1").press("esc")
	u.press("%", "f", "0.01", "enter").sees("C1 ×3").misses("C3").press("%", "d", "esc")
	u.press("i", "s").sees("t2 │ 2 │ 4 │ exact").press("m").sees("A on 2/4 tests")
	u.press("i", "c", "2", "enter").sees("systems │ │ │ │ 2 │ 1", "the 2 largest of 4").press("Y").sees("--largest 2")
}

func TestMakeUpOpensItsSystems(t *testing.T) {
	u := onFile(t, lassoFile(t, "DGAI.parquet"), 120, 30).press("l", "i", "m").sees("make-up by package", "deepseekr132b │ 9 │ 81.8%")
	u.press("k", "enter").sees("C1 · llama31latest").misses("deepseekr132b.GCD").press("esc", "b", "o").sees("recorded │ 11 │ 100.0%")
}

func TestLabelsAndNotes(t *testing.T) {
	u := onFourClusters(t, 100, 30).press("L", "c", "good", "enter", "as in the book", "enter").sees("good ¶", "cluster good: as in the book")
	u.press("l", "L", "c", strings.Repeat("x", 41), "enter").sees("at most 40").press("ctrl+u", "off", "enter", "enter").sees("good ¶ │ off")
	u.press("L", "t", "easy", "enter", "enter").sees("call() easy").press("T").sees("│ off").press("T")
	u.press("L", "s", "mine", "enter", "enter", "c").sees("│ mine │", "system mine").press("c")
	u.press("%", "f", "0.01", "enter").sees("good + off").press("L").sees("as that of a/original (good)", "as that of c/original (off)")
	u.press("2", "ctrl+u", "enter", "enter").misses("off").press("u").sees("good + off")
	u.press("L", "l").sees("cluster │ 1 │ good │ as in the book │ a/original").press("x").misses("as in the book").press("u").sees("as in the book")
}
