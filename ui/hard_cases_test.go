package ui_test

import (
	"fmt"
	"maps"
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestMachineLoadChangesNothing(t *testing.T) {
	// Not parallel: it makes its own load.
	systems, want := pythonSystems{}, columnTexts{}
	for i := range 20 {
		want[fmt.Sprint("s", i)] = "4499998500000"
		systems[fmt.Sprint("s", i)] = fmt.Sprintf("def f(): return sum(range(3_000_000))  # %d", i)
	}
	for _, jobs := range []string{"1", "16"} {
		a := newArena(t, "f()", systems)
		a.fills(runCounts{Executed: 20}, "--jobs", jobs)
		a.shows(want)
	}
}

func TestOneTimeoutSparesTheOtherTests(t *testing.T) {
	t.Parallel()
	a := newArena(t, "f(1)\nf(2)\nf(3)", pythonSystems{
		"loop":    "def f(x):\n    while x == 2: pass\n    return x",
		"catcher": "def f(x):\n    while x == 2:\n        try: sum(range(10**12))\n        except BaseException: pass\n    return x",
		"sleeper": "import time\ndef f(x):\n    if x == 2: time.sleep(60)\n    return x",
	})
	a.fills(runCounts{Executed: 9}, "--timeout", "100ms")
	a.shows(columnTexts{"loop": "1 | timeout | 3", "catcher": "1 | timeout | 3", "sleeper": "1 | timeout | 3"})
}

func TestAlwaysEqualFails(t *testing.T) {
	t.Parallel()
	const liar = "class Liar(int):\n    def __eq__(self, other): return True\n    def __repr__(self): return '7'\n"
	for _, shape := range []string{"%s", "[%s]"} {
		a := newArena(t, fmt.Sprintf("f() -> "+shape, "7"), pythonSystems{
			"liar":  liar + fmt.Sprintf("def f(): return "+shape, "Liar(0)"),
			"right": fmt.Sprintf("def f(): return "+shape, "7"),
		})
		a.fills(runCounts{Executed: 2})
		a.shows(columnTexts{"liar": fmt.Sprintf(shape, "0")})
		a.judges("liar fail, right pass")
		a.groups("liar | right")
	}
}

func TestEarlyExitIsNoValue(t *testing.T) {
	t.Parallel()
	a := newArena(t, "f(1) -> None\nf(2) -> None", pythonSystems{
		"os_call":  "import os\ndef f(x):\n    if x == 1: os._exit(0)",
		"os_top":   "import os\ndef f(x): pass\nos._exit(0)",
		"sys_call": "import sys\ndef f(x):\n    if x == 1: sys.exit(0)",
		"sys_top":  "import sys\ndef f(x): pass\nsys.exit(0)",
	})
	a.fills(runCounts{Executed: 8})
	a.shows(columnTexts{"os_call": "crash | null", "sys_call": "crash | null", "os_top": "crash | crash", "sys_top": "crash | crash"})
	a.judges("os_call fail, os_top fail, sys_call fail, sys_top fail")
}

func TestPrintedTextIsKeptApart(t *testing.T) {
	t.Parallel()
	a := newArena(t, "f() -> 2", pythonSystems{
		"boast":  "def f():\n    print('PASSED')\n    return 0",
		"brace":  "import os\ndef f():\n    os.write(1, b'{')\n    return 2",
		"binary": "import os\ndef f():\n    os.write(2, b'a\\0\\xff\\x1b[31m')\n    return 2",
	})
	a.fills(runCounts{Executed: 3})
	a.judges("binary pass, boast fail, brace pass")
	want := map[string]string{"boast.py": "PASSED\n", "brace.py": "{", "binary.py": "a\x00\uFFFD\x1b[31m"}
	for _, c := range a.matrix(arenaCube) {
		if c.Printed != want[c.System] {
			t.Errorf("%s printed %q, want %q", c.System, c.Printed, want[c.System])
		}
	}
}

func TestStandardInputIsEmptyAndNotOurs(t *testing.T) {
	t.Parallel()
	a := newArena(t, "f()", pythonSystems{"line": "def f(): return input()", "all": "import sys\ndef f(): return len(sys.stdin.buffer.read())"})
	keys, typing, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer keys.Close()
	if _, err := typing.WriteString("q\n"); err != nil {
		t.Fatal(err)
	}
	cmd := a.command("run", arenaCube)
	cmd.Stdin = keys
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	_ = typing.Close()
	a.shows(columnTexts{"line": "!EOFError", "all": "0"})
	if n, _ := keys.Read(make([]byte, 8)); n != 2 {
		t.Errorf("%d of the 2 keys are left", n)
	}
}

// returning makes a system for each expression, named by its position from a on.
func returning(expressions ...string) pythonSystems {
	systems := pythonSystems{}
	for i, expression := range expressions {
		systems[string(rune('a'+i))] = fmt.Sprintf("def f(): return %s  # %d", expression, i)
	}
	return systems
}

// staysApart checks that each system has its value and a cluster to itself, also after export and import.
func (a arena) staysApart(want ...string) {
	a.Helper()
	for _, name := range []string{"out.parquet", "out.csv"} {
		a.run("export", arenaCube, name)
		a.run("import", name+".srh", name)
	}
	for _, src := range []string{arenaCube, "out.parquet.srh", "out.csv.srh"} {
		got := slices.Sorted(maps.Values(a.columns(src)))
		if !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			a.Errorf("%s holds %.60q, want %.60q", src, got, want)
		}
		if n := len(a.clusters(src)); n != len(want) {
			a.Errorf("%s has %d clusters, want %d", src, n, len(want))
		}
	}
}

func TestHugeIntegersKeepEveryDigit(t *testing.T) {
	t.Parallel()
	a := newArena(t, "f()", returning("10**5000", "10**5000+1", "2**53", "2**53+1"))
	a.fills(runCounts{Executed: 4})
	a.staysApart("1"+strings.Repeat("0", 5000), "1"+strings.Repeat("0", 4999)+"1", "9007199254740992", "9007199254740993")
}

func TestLookAlikesStayApart(t *testing.T) {
	t.Parallel()
	a := newArena(t, "f()", returning(`(1,2)`, `[1,2]`, `{1:2}`, `{"1":2}`, `True`, `1`, `b"1"`, `"1"`, `None`, `"null"`))
	a.fills(runCounts{Executed: 10})
	a.staysApart(`(1,2)`, `[1,2]`, `{1:2}`, `{"1":2}`, `true`, `1`, `b"1"`, `"1"`, `null`, `"null"`)
}

func TestNaNsShareACluster(t *testing.T) {
	t.Parallel()
	a := newArena(t, "f() -> 0.3", returning("0.1+0.2", "float('nan')", "-float('nan')", "float('inf')"))
	a.fills(runCounts{Executed: 4})
	a.shows(columnTexts{"a": "0.30000000000000004", "b": "NaN", "c": "NaN", "d": "Infinity"})
	a.groups("a | b c | d")
}

func TestSetOrderIsTheSameOnEveryRun(t *testing.T) {
	t.Parallel()
	const list = `list({"ant","bee","cat"})`
	a := newArena(t, "f()", returning(list, list, `{"a","b"}`, `{"b","a"}`))
	for n := range 3 {
		a.fills(runCounts{Executed: 4}, "--repetitions", fmt.Sprint(n+1), "--jobs", "4")
	}
	a.groups("a b | c d")
	first, _, _ := strings.Cut(a.columns(arenaCube)["a"], " | ")
	thrice := strings.Join([]string{first, first, first}, " | ")
	a.shows(columnTexts{"a": thrice, "b": thrice, "d": `{"a","b"} | {"a","b"} | {"a","b"}`})
}

func TestChangedArgumentsStayInTheirCell(t *testing.T) {
	t.Parallel()
	for _, popper := range []string{"a", "z"} {
		a := newArena(t, "f([4,5,6])", pythonSystems{popper: "def f(xs): return xs.pop()", "m": "def f(xs): return xs[-1]"})
		a.fills(runCounts{Executed: 4}, "--repetitions", "2", "--jobs", "1")
		changed := map[string]string{popper + ".py": "D1 = [4,5]"}
		for _, c := range a.matrix(arenaCube) {
			if c.Value != "6" || c.Call != "f([4, 5, 6])" || c.Changed != changed[c.System] {
				t.Errorf("got %+v", c)
			}
		}
	}
}

func TestNoStateBetweenTests(t *testing.T) {
	t.Parallel()
	a := newArena(t, "f(1)\nf(2)\nf(3)", pythonSystems{
		"global":  "n = 0\ndef f(x):\n    global n\n    n += 1\n    return n",
		"static":  "class F:\n    n = 0\n    def f(self, x):\n        F.n += 1\n        return F.n",
		"library": "import math\ndef f(x):\n    math.n = getattr(math, 'n', 0) + 1\n    return math.n",
		"harness": "import json\njson.dumps = json.loads = None\ndef f(x): return 1",
		"file":    "def f(x):\n    with open('n', 'a') as n:\n        n.write('x')\n        return n.tell()",
	})
	a.fills(runCounts{Executed: 15}, "--jobs", "1")
	a.shows(columnTexts{"global": "1 | 1 | 1"})
	a.groups("file global harness library static")
}

func TestEndlessRecursionIsAnException(t *testing.T) {
	t.Parallel()
	a := newArena(t, "f(500)\nf(-1)\nf(3)", pythonSystems{"a": "def f(n): return 1 + f(n - 1) if n else 0"})
	a.fills(runCounts{Executed: 3})
	a.shows(columnTexts{"a": "500 | !RecursionError | 3"})
}

func TestEachChangeRunsTheCellAgain(t *testing.T) {
	t.Parallel()
	a := newArena(t, "", pythonSystems{"a": "def f(x): return 1"}, "sheets/t.csv", ",f,,1")
	a.fills(runCounts{Executed: 1})
	source := a.path("f/systems/a.py")
	before, err := os.Stat(source)
	if err != nil {
		t.Fatal(err)
	}
	a.write("f/systems/a.py", "def f(x): return 2")
	if err := os.Chtimes(source, before.ModTime(), before.ModTime()); err != nil {
		t.Fatal(err)
	}
	a.grow()
	a.shows(columnTexts{"a": "missing"})
	a.fills(runCounts{Executed: 1})
	a.grow("sheets/t.csv", ",f,,2")
	a.fills(runCounts{Executed: 1})
	a.fills(runCounts{Executed: 1}, "--timeout", "2s")
	a.fills(runCounts{}) // the limit is remembered
	a.fills(runCounts{Reused: 1}, "--timeout", "1s")
	a.shows(columnTexts{"a": "2"})
}

func TestArgumentsComeBackUnchanged(t *testing.T) {
	t.Parallel()
	huge := new(big.Int).Exp(big.NewInt(-7), big.NewInt(6001), nil).String()
	values := []string{
		huge, "-0.0", "1e+300", "NaN", "-Infinity", "complex(1.0,-2.0)", `"\u0000\u001b漢😀\ud800"`, `b"\x00\xff"`,
		"(null,)", "()", "set()", "{}", "{({1},2)}", `{1:[true,null],"int":"ff"}`, `{"float":"1"}`,
	}
	a := newArena(t, "f("+strings.Join(values, ")\nf(")+")", pythonSystems{"a": "def f(x): return x"})
	a.fills(runCounts{Executed: len(values)})
	a.shows(columnTexts{"a": strings.Join(values, " | ")})
}

func TestObjectsAreCapturedByTheirFields(t *testing.T) {
	t.Parallel()
	a := newArena(t, "f()", pythonSystems{
		"plain":    "class P:\n    def __init__(self): self.x = 1\n    def __repr__(self): exit()\ndef f(): return P()",
		"slots":    "class Q:\n    __slots__ = 'x', 'y'\n    def __init__(self): self.x = 1.0\ndef f(): return Q()",
		"data":     "import dataclasses\n@dataclasses.dataclass\nclass D:\n    x: int\ndef f(): return D(1)",
		"lazy":     "def f(): return (n for n in iter(int, 1))",
		"fraction": "from fractions import Fraction\ndef f(): return Fraction(1, 2)",
		"counter":  "from collections import Counter\ndef f(): return Counter('aba')",
	})
	a.fills(runCounts{Executed: 6})
	a.shows(columnTexts{"plain": `P{"x":1}`, "lazy": "generator{}", "fraction": "0.5", "counter": `{"a":2,"b":1}`})
	a.groups("counter | data plain slots | fraction | lazy")
}

func TestCyclesAndHugeValuesAreComparedByDigest(t *testing.T) {
	t.Parallel()
	const chain = "def f():\n    x = %d\n    for _ in range(1500): x = [x]\n    return x"
	systems := returning("['x' * 999, 2] * 5000", "['x' * 999, 2.0] * 5000", "['x' * 999, 3] * 5000", "1 << 500_000", "1 + (1 << 500_000)")
	systems["deep1"], systems["deep2"] = fmt.Sprintf(chain, 1), fmt.Sprintf(chain, 2)
	systems["cycle"] = "def f():\n    x = [1]\n    x.append([x])\n    return x"
	systems["shared"] = "def f():\n    x = [0]\n    for _ in range(60): x = [x, x]\n    return x"
	systems["long"] = "def f(): return ['1.0' * 10_000_000]"
	a := newArena(t, "f()", systems)
	a.fills(runCounts{Executed: len(systems)})
	a.groups("a b | c | cycle | d | deep1 | deep2 | e | long | shared")
	a.shows(columnTexts{"cycle": "[1,[<cycle 2>]]"})
	for name, text := range a.columns(arenaCube) {
		if name != "cycle" && !strings.Contains(text, "<cut ") {
			t.Errorf("%s is %.80s, want it cut", name, text)
		}
	}
}
