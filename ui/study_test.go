package ui_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

type stepRow struct {
	Step, State, Cube string
	Executed, Reused  int
}

// studyLab has the study folder gcd: three systems, of which one is wrong, and three tests.
func studyLab(t *testing.T) *lab {
	t.Parallel()
	needProgram(t, "python3")
	needLandlock(t)
	l := newLab(t).frugal()
	l.write("gcd/calls.txt", "gcd(12, 18) -> 6\ngcd(-8, -12) -> 4\ngcd(0, 0)\n",
		"gcd/systems/euclid.py", "def gcd(a, b):\n    return gcd(b, a % b) if b else a\n",
		"gcd/systems/positive.py", "def gcd(a, b):\n    return gcd(b, a % b) if b else abs(a)\n",
		"gcd/systems/library.py", "import math\ndef gcd(a, b):\n    return math.gcd(a, b)\n")
	return l
}

// wantSteps runs a script, and compares what it did with "NAME kept" or "NAME EXECUTED+REUSED" for each step.
func (l *lab) wantSteps(what, want string, args ...string) {
	l.Helper()
	var got []string
	for _, s := range decode[[]stepRow](l, append([]string{"study"}, args...)...) {
		if s.State == "kept" && s.Executed+s.Reused == 0 {
			got = append(got, s.Step+" kept")
		} else {
			got = append(got, fmt.Sprintf("%s %d+%d", s.Step, s.Executed, s.Reused))
		}
	}
	if strings.Join(got, ", ") != want {
		l.Errorf("%s: the steps are %q, want %q", what, strings.Join(got, ", "), want)
	}
}

func (l *lab) replace(name, old, with string) {
	l.Helper()
	if !strings.Contains(l.bytesOf(name), old) {
		l.Fatalf("%s lacks %q", name, old)
	}
	l.write(name, strings.Replace(l.bytesOf(name), old, with, 1))
}

const growingStudy = `
step("import")
import_("gcd", tag={"model": "m"})
step("run")
run()
step("grow")
add("gcd(9, -6) -> 3")
print("passing:", [s["system"] for s in systems() if s["verdict"] == "pass"])
run()
step("report")
passk(k=1, by="model", output="passk.csv")
clusters()
`

func TestAStudyResumesAtTheFirstStepThatChanged(t *testing.T) {
	l := studyLab(t)
	l.write("s.star", growingStudy)
	l.wantSteps("at first", "import 0+0, run 9+0, grow 3+0, report kept", "s.star")
	first := l.bytesOf("s.study/passk.csv")
	l.wantText("pass@1", first, "m,1,0.666")
	if got := len(l.matrix("s.study/run.srh")); got != 9 || len(l.matrix("s.study")) != 12 {
		t.Errorf("the step run has %d cells, want 9 and then 12", got)
	}

	// Nothing can be executed now, and a lost table is made again.
	python := l.env
	l.env = append(l.env, "SRMLAB_PYTHON=/bin/false")
	if err := os.Remove(l.path("s.study/passk.csv")); err != nil {
		t.Fatal(err)
	}
	printed, told := l.run("study", "s.star")
	l.wantText("a second run", printed+told, "passing: []", "library", "ran 0 of 4 steps and executed 0 cells")
	if l.bytesOf("s.study/passk.csv") != first {
		t.Error("the table differs")
	}
	l.env = python

	l.replace("s.star", "k=1,", "k=[1, 2],")
	l.wantSteps("another analysis", "import kept, run kept, grow kept, report kept", "s.star")
	l.wantText("pass@2", l.bytesOf("s.study/passk.csv"), "m,2,1")

	l.replace("s.star", "systems()", `systems(tests="*12*")`)
	printed, _ = l.run("study", "s.star")
	if want := `passing: ["library.py", "positive.py"]`; strings.Count(printed, "passing") != 1 || !strings.Contains(printed, want) {
		t.Errorf("a question in mid-step printed %q, want %q once", printed, want)
	}

	l.replace("s.star", "9, -6", "9, 6")
	l.wantSteps("another test", "import kept, run kept, grow 3+0, report kept", "s.star")
	l.write("gcd/systems/one.py", "def gcd(a, b):\n    return 1\n")
	l.wantSteps("a new system", "import 0+0, run 3+9, grow 1+3, report kept", "s.star")
	l.wantSteps("redo", "import kept, run 12+0, grow 0+4, report kept", "s.star", "--redo", "run")

	l.replace("s.star", `step("grow")`, `step("more")`)
	l.wantSteps("a new name", "import kept, run kept, more kept, report kept", "s.star")
	if cubes, _ := filepath.Glob(l.path("s.study/*.srh")); len(cubes) != 4 || len(l.matrix("s.study/more.srh")) != 16 {
		t.Errorf("the folder has %q", cubes)
	}
	l.fails([]string{"add", "s.study/run.srh", "gcd(1, 1)"}, "read-only", "srmlab import")
}

func TestAStepRunsAgainOnceItsRuntimeIsThere(t *testing.T) {
	l := studyLab(t)
	l.write("s.star", "import_('gcd')\nrun()\nadd('gcd(1, 2)')\nadd('gcd(2, 4)')\nrun()\n")
	l.wantSteps("without Python", "import 0+0, run 0+0, add 0+0, run-2 0+0", "s.star", "--python", "/bin/false")
	_, told := l.run("study", "s.star", "--python", "/bin/false")
	l.wantText("a kept step", told, "warning: python systems are not run", "step run: kept")
	l.wantSteps("with it", "import kept, run 9+0, add 0+0, run-2 6+0", "s.star")
}

func TestStudiesBranchAndBuildOnEachOther(t *testing.T) {
	l := studyLab(t)
	l.write("base.star", "step('import')\nimport_(param_folder)\nstep('run')\nrun()\n", "lib/names.star", "def failing():\n    return [s['system'] for s in systems() if s['verdict'] == 'fail']\n")
	l.replace("base.star", "step('import')", "param_folder = param('folder', 'gcd', file=True)\nstep('import')")
	l.write("later/s.star", `
load("../lib/names.star", "failing")
step("strict", after="../base.star:run")
print(failing())
for n in [0, 1]:
    step("zero %d" % n, after="strict")
    oracle.set("expected", test="gcd(0, 0)", value=n)
    print(n, failing())
step("fresh", after=None)
define("Twice", interface="Twice { twice(int)->int }", calls=["twice(2) -> 4"],
       sheets={"both": [["", "create", "Twice"], [6, "twice", "A1", 3], [12, "twice", "A1", "A2"]]},
       systems={"add.py": "def twice(n): return n + n", "square.py": "def twice(n): return n * n"})
run()
table([{"system": s, "share": 1 / 3} for s in failing()], output="out/failing.md")
print(read("out/failing.md"), len(systems(src="zero 1.srh")), glob("../gcd/systems/[el]*"))
`)
	printed, _ := l.run("study", "later/s.star")
	l.wantText("the branches", printed, `["euclid.py"]`+"\n"+`0 ["euclid.py"]`+"\n"+`1 ["euclid.py", "library.py", "positive.py"]`,
		"| square.py | 0.333333 |", `3 ["../gcd/systems/euclid.py", "../gcd/systems/library.py"]`)
	l.wantSteps("again", "strict kept, zero 0 kept, zero 1 kept, fresh kept", "later/s.star")

	l.write("gcd/systems/one.py", "def gcd(a, b):\n    return 1\n")
	l.wantSteps("the earlier study", "import 0+0, run 3+9", "base.star", "--set", "folder=gcd")
	l.wantSteps("after it changed", "strict kept, zero 0 0+0, zero 1 0+0, fresh kept", "later/s.star")
	if got := len(l.systems("later/s.study/strict.srh")); got != 4 {
		t.Errorf("the later study has %d systems, want 4", got)
	}
}

func TestAScriptAsksAModelOnceForEachCall(t *testing.T) {
	l, m := studyLab(t), newModelServer(t, "system")
	l.write("config.toml", "[defaults]\noracle = 'other'\n", "s.star", `
import_("gcd")
run()
sample(model="replay", samples=1, describe="the greatest common divisor")
define("next", calls=["next(1) -> 2", "next(5) -> 6"], systems={"off.py": "def next(n): return n - 1"})
run()
print([(r["system"], r["repaired"]) for r in repair(abstraction="next")])
accept("off.py", abstraction="next")
print([s["verdict"] for s in rank(abstraction="next")], len(systems(abstraction="gcd")))
step("second repeat", after="run")
sample(model="replay", samples=1, describe="the greatest common divisor")
`)
	// The endpoint is the user's to give, and what would change a result is not.
	l.env = append(l.env, "SRMLAB_MODEL=another", "SRMLAB_CONFIG="+l.path("config.toml"))
	l.fails([]string{"study", "s.star"}, "s.star:4: sample:", "--endpoint")
	for range 2 {
		printed, _ := l.run("study", "s.star", "--endpoint", m.URL)
		l.wantText("the script", printed, `[("off.py", True)]`+"\n"+`["pass", "fail"] 4`)
	}
	if len(m.requests) != 2 || m.requests[0].Model != "replay" {
		t.Errorf("the model was asked %+v", m.requests)
	}
}

func TestNeitherAStudyNorAnotherUserStartsAProgramThatACubeNames(t *testing.T) {
	l := studyLab(t)
	l.write("s.star", "step('more', after='c.srh')\nadd('gcd(1, 2)')\nrun()\n", "their-python", "#!/bin/sh\ntouch "+l.path("started")+"\n")
	// The runner resolves a link, so the program is a copy until the cube has its name.
	l.must("mkdir", l.path("bin"))
	l.must("cp", "-L", realPython(), l.path("bin/python3"))
	l.must("cp", l.path("bin/python3"), l.path("bin/copy"))
	l.run("import", "c.srh", "gcd")
	l.execute("c.srh", "--python", l.path("bin/python3"))
	l.must("install", l.path("their-python"), l.path("bin/python3"))
	l.run("study", "s.star")
	if _, err := os.Stat(l.path("started")); err == nil || len(l.matrix("s.study")) != 12 {
		t.Error("the study started the cube's program")
	}
	ours := l.env
	l.env = append(slices.Clone(ours), "XDG_CACHE_HOME="+l.path("another's"))
	_, told := l.run("run", "c.srh", "--repetitions", "2")
	if _, err := os.Stat(l.path("started")); err == nil || !strings.Contains(told, "run it once with --python") {
		t.Errorf("another user's run started the cube's program, or said %q", told)
	}
	l.run("run", "c.srh", "--python", realPython(), "--dry-run")
	if marks, _ := os.ReadDir(l.path("another's/srmlab/programs")); len(marks) > 0 {
		t.Error("a dry run left its program trusted")
	}
	l.run("import", "d.srh", "c.srh")
	l.run("run", "d.srh", "--python", l.path("bin/copy"))
	l.run("run", "d.srh", "--python", realPython())
	l.must("rm", l.path("bin/copy"))
	if _, told = l.run("run", "d.srh", "--repetitions", "2"); strings.Contains(told, "not run") {
		t.Errorf("a run that had nothing to execute left the cube its old program: %s", told)
	}
	l.env = ours
	l.run("run", "c.srh", "--repetitions", "2")
	if _, err := os.Stat(l.path("started")); err != nil {
		t.Error("the cube does not name the program")
	}
}

func TestAStudyReplacesNoFolderWithTheUsersWork(t *testing.T) {
	l := studyLab(t)
	l.write("s.star", "import_('gcd')\noracle.set('mine', test='gcd(0, 0)', value=None)\nrun()\nexport('tests', as_='pytest')\n", "s.study/tests/mine.py", "mine")
	for range 2 {
		l.fails([]string{"study", "s.star"}, "s.star:4", "is not as this study left it")
	}
	l.must("mv", l.path("s.study/tests"), l.path("moved"))
	l.run("study", "s.star")
	printed, _ := l.run("sql", "s.study", "SELECT * FROM expectations WHERE oracle = 'mine'")
	l.wantText("None", printed, "null")
	l.replace("gcd/calls.txt", "12, 18", "18, 12")
	l.run("study", "s.star")
	l.write("s.study/tests/.git/HEAD", "mine")
	l.replace("gcd/calls.txt", "18, 12", "18, 6")
	l.fails([]string{"study", "s.star"}, "is not as this study left it")
	l.write("s.study/tests/mine.py", "mine")
	l.fails([]string{"study", "s.star"}, "is not as this study left it")
	if l.bytesOf("s.study/tests/mine.py") != "mine" || l.bytesOf("moved/mine.py") != "mine" {
		t.Error("the user's file is lost")
	}
}

func TestAResultsFolderKnowsItsScript(t *testing.T) {
	l := studyLab(t)
	l.write("s.star", "n = param('n', 1)\nimport_('gcd')\nadd('gcd(%d, 7)' % n)\nrun()\nindex('corpus', 'gcd')\nprint('n is', n)\n", "far/x", "")
	l.env = append(l.env, "XDG_STATE_HOME="+l.path("state"))
	l.run("study", "s.star", "--into", "far/b.study", "--set", "n=14")
	if _, err := os.Stat(l.path("state/srmlab/last-corpus")); err == nil {
		t.Error("the script's corpus became the user's")
	}
	l.replace("gcd/calls.txt", "gcd(0, 0)", "gcd(0, 5)")
	l.fails([]string{"bundle", "far/b.study", "b.zip"}, "not as when it ran: gcd", "srmlab study far/b.study")
	l.wantSteps("by its folder", "import 0+0, add 0+0, run 3+9", "far/b.study")
	l.run("bundle", "far/b.study", "b.zip")

	screen := l.workbench(100, 24, "far/b.study").sees("step 3 of 3")
	screen.press("C-p").sees("import", "add").press("v").sees("s.star", "param(").press("q").sees("add")
	screen.press("r").sees("n is 14", "ran 0 of 3 steps")
}

func TestAFailedStudyKeepsItsWork(t *testing.T) {
	l := studyLab(t)
	l.write("s.star", "step('all')\nimport_('gcd')\nrun()\noracle.set('mine', test='gcd(1, 1)', value=1)\n")
	l.fails([]string{"study", "s.star"}, "s.star:4: oracle.set:", `no test "gcd(1, 1)"`)
	if got := l.clusters("s.study/all.srh"); len(got) != 2 {
		t.Errorf("the step so far has the clusters %v", got)
	}
	l.replace("s.star", "gcd(1, 1)", "gcd(0, 0)")
	l.wantSteps("mended", "all 0+0", "s.star")
}

func TestAnInterruptedStudyReusesItsCells(t *testing.T) {
	l := studyLab(t)
	var calls strings.Builder
	for n := range 20 {
		fmt.Fprintf(&calls, "slow(%d)\n", n)
	}
	l.write("slow/calls.txt", calls.String(), "slow/systems/s.py", "import time\ndef slow(n):\n    time.sleep(0.1)\n    return n\n", "s.star", "import_('slow')\nrun()\n")
	cmd := l.command("study", "s.star")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	// The log grows with each commit: first the run's settings, and then its cells.
	sizes := map[int64]bool{}
	pollUntil(l, "some cells", func() bool {
		if _, err := os.Stat(l.path("s.study/import.srh")); err == nil {
			if log, err := os.Stat(l.path("s.study/.kept/work/s.srh.wal")); err == nil && log.Size() > 0 {
				sizes[log.Size()] = true
			}
		}
		return len(sizes) >= 4
	})
	l.fails([]string{"study", "s.star"}, "another srmlab is running this study")
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	steps := decode[[]stepRow](l, "study", "s.star")
	if run := steps[1]; steps[0].State != "kept" || run.Executed == 20 || len(l.matrix("s.study")) != 20 {
		t.Errorf("after a kill the steps are %+v", steps)
	}
}

func TestErrorsNameTheScriptsLine(t *testing.T) {
	l := studyLab(t)
	l.write("lib.star", "def f():\n    return 1 // 0\n", "broken.star", "\n\nx = (\n", "outside/keep.txt", "mine")
	for text, want := range map[string]string{
		"x = 1\ny = = 2":                           "s.star:2: got '='",
		"\xef\xbb\xbfx = 1\r\n\r\nnothing(x)":      "s.star:3: undefined: nothing",
		"import('gcd')":                            "s.star:1: import is a keyword of Starlark; write import_",
		"import os":                                "s.star:1: a script imports no module",
		"\nfail('no good')":                        "s.star:2: fail: no good",
		"load('lib.star', 'f')\n\nf()":             "lib.star:2: floored division by zero\n  called from s.star:3",
		"\nload('broken.star', 'x')":               "broken.star:4: got end of file, want primary expression\n  loaded at s.star:2",
		"load('s.star', 'x')":                      "s.star:1: cannot load s.star: it loads itself",
		"import_('gdc')":                           "s.star:1: import_: gdc: no such file or folder",
		"passk(kay=1)":                             "s.star:1: passk: it has no kay; it has src, ",
		"passk(k=0)":                               "s.star:1: passk: k= takes whole numbers from 1",
		"matrix(differ='yes')":                     "differ takes True or False, not a string",
		"oracle.set('mine', value=1)":              "s.star:1: oracle.set: it needs test=",
		"run(no_sandbox=True)":                     "cannot give no_sandbox; whoever runs it does, with srmlab study --no-sandbox",
		"run(python='/bin/sh')":                    "cannot give python",
		"sample(endpoint='x')":                     "cannot give endpoint",
		"oracle.vote('v', author='x')":             "cannot give author; its cells are signed",
		"index('c', 'gcd')\nindex('c', 'outside')": "s.star:2: index: c is made already",
		"import_(glob('nothing/*'))":               "the list for path is empty",
		"sql('FROM read_csv([])')":                 "names each file in a string of its own",
		"add(system='a.py', input='\u00e9'[:1])":   "not UTF-8",
		"accept('p', write=True)":                  "cannot give write",
		"run('other.srh')":                         "changes the script's own cube",
		"write('../outside/keep.txt', '')":         "a script writes only into its results folder",
		"systems(output='link/keep.txt')":          "a script writes only into its results folder",
		"export('run.srh')":                        "kept for the study's own files",
		"sql(\"COPY (SELECT 1) TO 'x.csv'\")":      "s.star:1: sql:",
		"step('a/b')":                              "cannot name a file",
		"step('a')\nstep('A')":                     "s.star:2: step: there is a step a already, at s.star:1",
		"step('a', after='b')":                     "is no script, cube or earlier step",
		"step('a', after='s.star')":                "would build on itself",
		"step('a')\nparam('n', 1)":                 "s.star:2: param: parameters come before",
		"param('data')":                            "give it with --set data=VALUE",
		"define('X', calls=['f(1'])":               "s.star:1: define: X/calls.txt",
		"define('X', systems={'../../a.py': 'x'})": "cannot name a file",
		"table([1])":                               "a row is a dict",
	} {
		l.write("s.star", text, "s.study/.kept/x", "")
		_ = os.Symlink("../outside", l.path("s.study/link"))
		l.fails([]string{"study", "s.star"}, want)
	}
	l.write("s.star", "print(param('n', 1) + 1, '\\x1b[2J')")
	l.fails([]string{"study", "s.star", "--set", "m=2"}, `no parameter "m"; it has n`)
	l.fails([]string{"study", "s.star", "--set", "n=x"}, "s.star:1", "whole number")
	if printed, _ := l.run("study", "s.star", "--set", "n=2"); !strings.HasPrefix(printed, "3 ") || strings.Contains(printed, "\x1b") || l.bytesOf("outside/keep.txt") != "mine" {
		t.Errorf("it printed %q", printed)
	}
}
