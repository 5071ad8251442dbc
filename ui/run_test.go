package ui_test

import (
	"bytes"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"srmlab/cube/value"
)

const arenaCube = "f.srh"

// arena is a lab with the study folder f, imported into arenaCube.
type arena struct{ *lab }

// pythonSystems are sources, and columnTexts the outputs joined by " | ", by the systems' names without .py.
type (
	pythonSystems map[string]string
	columnTexts   map[string]string
)

func newArena(t *testing.T, calls string, systems pythonSystems, files ...string) arena {
	t.Helper()
	needProgram(t, "python3")
	needLandlock(t)
	a := arena{newLab(t)}
	a.env = []string{"SRMLAB_PYTHON=" + realPython()}
	for name, source := range systems {
		files = append(files, "systems/"+name+".py", source)
	}
	a.grow(append(files, "calls.txt", calls)...)
	return a
}

// grow writes files into the study folder and imports it.
func (a arena) grow(files ...string) {
	a.Helper()
	for pair := range slices.Chunk(files, 2) {
		a.write("f/"+pair[0], pair[1])
	}
	a.run("import", arenaCube, "f")
}

func (a arena) fills(want runCounts, flags ...string) {
	a.Helper()
	if got := a.execute(append([]string{arenaCube}, flags...)...); got != want {
		a.Errorf("run %s: got %+v, want %+v", flags, got, want)
	}
}

// columns leaves out the messages of exceptions, which vary between versions of Python.
func (a arena) columns(src string) columnTexts {
	a.Helper()
	all := columnTexts{}
	for _, c := range a.matrix(src) {
		o := value.Output{Outcome: value.Outcome(c.Outcome), Text: c.Value}
		if o.Outcome == value.Exception {
			o.Text = o.ExceptionType()
		}
		name := strings.TrimSuffix(c.System, ".py")
		all[name] = strings.TrimPrefix(all[name]+" | "+o.String(), " | ")
	}
	return all
}

func (a arena) shows(want columnTexts) {
	a.Helper()
	got := a.columns(arenaCube)
	for name := range want {
		if got[name] != want[name] {
			a.Errorf("%s:\n got %s\nwant %s", name, got[name], want[name])
		}
	}
}

func (a arena) judges(want string) {
	a.Helper()
	var verdicts []string
	for _, s := range a.systems(arenaCube) {
		verdicts = append(verdicts, strings.TrimSuffix(s.System, ".py")+" "+s.Verdict)
	}
	if got := strings.Join(verdicts, ", "); got != want {
		a.Errorf("the verdicts are %s, want %s", got, want)
	}
}

// groups checks the clusters, which are spelled in alphabetical order.
func (a arena) groups(want string) {
	a.Helper()
	members := map[int]string{}
	for _, s := range a.systems(arenaCube) {
		members[s.Cluster] = strings.TrimSpace(members[s.Cluster] + " " + strings.TrimSuffix(s.System, ".py"))
	}
	if got := strings.Join(slices.Sorted(maps.Values(members)), " | "); got != want {
		a.Errorf("the clusters are %s, want %s", got, want)
	}
}

func TestRunExecutesOnlyNewCells(t *testing.T) {
	t.Parallel()
	a := newArena(t, "f(1)\nf(2)\nf(3) -> 3", pythonSystems{"a": "def f(x): return x", "b": "def f(x): return -x"})
	a.fills(runCounts{Executed: 6})
	a.fills(runCounts{})
	a.grow("systems/c.py", "def f(x): return 0")
	a.fills(runCounts{Executed: 3})
	a.grow("calls.txt", "f(1)\nf(2)\nf(3) -> 4\nf(4)")
	a.fills(runCounts{Executed: 3})
	a.run("oracle", "set", arenaCube, "mine", "-a", "f", "--test", "f(1)", "--row", "1", "--value", "0")
	a.fills(runCounts{})
	a.shows(columnTexts{"a": "1 | 2 | 3 | 4", "b": "-1 | -2 | -3 | -4", "c": "0 | 0 | 0 | 0"})
}

func TestRunExecutesIdenticalContentOnce(t *testing.T) {
	t.Parallel()
	const source = "import os\ndef f(x): return os.urandom(8).hex()"
	a := newArena(t, "f(1)\nf(2)", pythonSystems{"a": source, "b": source})
	a.fills(runCounts{Executed: 2, Reused: 2})
	a.grow("systems/c.py", source, "sheets/again.csv", ",f,,1")
	a.fills(runCounts{Reused: 5})
	a.groups("a b c")
}

func TestRepetitionsHaveTheirOwnSeeds(t *testing.T) {
	t.Parallel()
	a := newArena(t, "f()", pythonSystems{"a": "import random\ndef f(): return int(random.random() * 100)"})
	a.fills(runCounts{Executed: 1})
	a.fills(runCounts{Executed: 2}, "--repetitions", "3")
	a.fills(runCounts{}, "--repetitions", "2")
	a.shows(columnTexts{"a": "13 | 95 | 23"})
}

func TestDryRunChangesNothing(t *testing.T) {
	t.Parallel()
	a := newArena(t, "f(1)\nf(2)", pythonSystems{"a": "def f(x): return x", "b": "def f(x): return x"})
	a.fills(runCounts{Executed: 2, Reused: 2})
	before, errBefore := os.ReadFile(a.path(arenaCube))
	a.fills(runCounts{Executed: 4, Reused: 4}, "--dry-run", "--timeout", "2s", "--repetitions", "2")
	after, errAfter := os.ReadFile(a.path(arenaCube))
	if errBefore != nil || !bytes.Equal(before, after) {
		t.Errorf("the cube changed (%v, %v)", errBefore, errAfter)
	}
}

func TestCellsAfterTheThirdTimeoutAreSkipped(t *testing.T) {
	t.Parallel()
	a := newArena(t, "f(1)\nf(2)\nf(3)\nf(5)\nf(6) -> 6\nf(7)", pythonSystems{"a": "def f(x):\n    while x % 2: pass\n    return x"})
	a.fills(runCounts{Executed: 4, Skipped: 2}, "--timeout", "50ms")
	a.shows(columnTexts{"a": "timeout | 2 | timeout | timeout | skipped | skipped"})
	a.judges("a incomplete")
	a.fills(runCounts{})
	a.fills(runCounts{Executed: 2}, "--complete")
	a.shows(columnTexts{"a": "timeout | 2 | timeout | timeout | 6 | timeout"})
	a.judges("a pass")
}

func TestAStatefulSheetRunsOnClassesAndFunctions(t *testing.T) {
	t.Parallel()
	const methods = ":\n    def __init__(self): self.xs = []\n    def push(self, x): self.xs.append(x)\n" +
		"    def pop(self): return self.xs.pop()\n    def is_empty(self): return not self.xs\n"
	a := newArena(t, "", pythonSystems{
		"named":     "class Stack" + methods,
		"renamed":   "class Pile" + methods + "class Node:\n    def __init__(self, x): pass",
		"functions": "xs = []\ndef push(x): xs.append(x)\ndef pop(): return xs.pop()\ndef isEmpty(): return not xs",
		"exits":     "class Stack" + methods + "    def pop(self): exit(1)",
		"loops":     "class Stack" + methods + "    def pop(self):\n        while True: pass",
		"unmade":    "class Stack" + methods + "    def __init__(self): raise ValueError(' ')",
		"syntax":    "class Stack",
		"imports":   "import no_such_module",
	}, "interface.lql", "Stack { push(Object)  pop()->Object  isEmpty()->boolean }",
		"sheets/t.csv", ",create,Stack\n,pop,A1\n,push,A1,7\n,isEmpty,A1\n7,pop,A1")
	a.fills(runCounts{Executed: 8}, "--timeout", "200ms")
	all := func(text string) string { return text + strings.Repeat(" | "+text, 4) }
	const right = "<instance> | !IndexError | null | false | 7"
	a.shows(columnTexts{
		"named": right, "renamed": right, "functions": right,
		"exits": "<instance> | crash | crash | crash | crash", "loops": "<instance> | timeout | timeout | timeout | timeout",
		"unmade": all("!ValueError"), "syntax": all("compile-error"), "imports": all("!ModuleNotFoundError"),
	})
}

func TestASystemsOwnCodeBeatsWhatItImports(t *testing.T) {
	t.Parallel()
	a := newArena(t, "", pythonSystems{
		"class":    "from queue import Queue\nclass Mine:\n    def empty(self): return 'mine'",
		"method":   "from random import random as empty\nclass Solution:\n    def empty(self): return 'mine'",
		"function": "from queue import Queue\ndef empty(): return 'mine'\nif __name__ == '__main__': exit()",
		"imported": "from queue import Queue",
	}, "sheets/t.csv", ",create,Queue\n,empty,A1")
	a.fills(runCounts{Executed: 4})
	const mine = `<instance> | "mine"`
	a.shows(columnTexts{"class": mine, "method": mine, "function": mine, "imported": "<instance> | true"})
}

func TestCellsOfEveryKind(t *testing.T) {
	t.Parallel()
	const source = "class Box:\n    def __init__(self, x): self.x = x\ndef f(*xs): return xs[0]"
	for name, c := range map[string]struct{ calls, sheet, want string }{
		"references":  {"", ",f,,[1]\n,append,A1,2\n,f,,D1", "[1] | null | [1,2]"},
		"parameters":  {"t(1, \"a\")\nt(2, \"b\")", ",f,,?p1\n,f,,?p2", `1 | "a" | 2 | "b"`},
		"helpers":     {"", ",create,Box,5\n,create,collections.deque,[1]\n,pop,A2\n,f,,A1", `Box{"x":5} | deque{"items":[1]} | 1 | Box{"x":5}`},
		"expressions": {"", ",f,,list(range(2))\n,f,,math.sqrt(len(A1) * 8)\n,f,,[n + A2 for n in A1]", "[0,1] | 4.0 | [4.0,5.0]"},
		"failures":    {"", ",f\n,f,,A1,5\n,f,,E2\n,f,,A1 + 1", "!IndexError | !IndexError | 5 | !IndexError"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newArena(t, c.calls, pythonSystems{"a": source}, "sheets/t.csv", c.sheet, "interface.lql", "F { }")
			a.execute(arenaCube)
			a.shows(columnTexts{"a": c.want})
		})
	}
}

func TestPrintedTextBelongsToItsRow(t *testing.T) {
	t.Parallel()
	a := newArena(t, "f(1); f(0); f(2)", pythonSystems{"a": "print('top')\ndef f(x): print('x' * x, end='')"})
	a.fills(runCounts{Executed: 1})
	var got []string
	for _, c := range a.matrix(arenaCube) {
		got = append(got, c.Printed)
	}
	if want := []string{"top\nx", "", "xx"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAMissingInterpreterLeavesCellsMissing(t *testing.T) {
	t.Parallel()
	a := newArena(t, "f()", pythonSystems{"a": "def f(): return 1"})
	installed := a.env
	a.env = []string{"SRMLAB_PYTHON=" + a.path("no-python")}
	if _, stderr := a.run("run", arenaCube); !strings.Contains(stderr, "install Python") || !strings.Contains(stderr, "SRMLAB_PYTHON") {
		t.Errorf("the advice is %q", stderr)
	}
	a.shows(columnTexts{"a": "missing"})
	a.env = installed
	a.fills(runCounts{Executed: 1})
}
