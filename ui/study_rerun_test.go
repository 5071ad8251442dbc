package ui_test

import (
	"slices"
	"strings"
	"testing"
)

func TestEachRepeatHasCellsOfItsOwn(t *testing.T) {
	l := studyLab(t)
	const script = `names = param("names", ["b"])
step("define")
define("coin", calls=["coin(1)"], systems={"c.py": "import os\ndef coin(n): return os.urandom(8).hex()"})
for name in names:
    step(name, after="define")
    run()
    print(sql("SELECT value FROM observations")[0]["value"])
`
	l.write("s.star", script)
	for n, names := range []string{"b", "b,c", "b,c,d", "a,b,c,d", "a,b,c,d,e"} {
		if n == 4 {
			l.replace("s.star", `["coin(1)"]`, `["coin(1)", "coin(2)"]`)
			l.replace("s.star", "FROM observations", "FROM observations ORDER BY test")
		}
		printed, _ := l.run("study", "s.star", "--set", "names="+names)
		if got := slices.Compact(slices.Sorted(strings.FieldsSeq(printed))); len(got) != n+1 {
			t.Errorf("the repeats %s gave %q", names, printed)
		}
	}
}

func TestAMistakeCostsNoCellOfTheLastRun(t *testing.T) {
	l := studyLab(t)
	l.write("s.star", "step('all')\nimport_('gcd')\nrun()\n")
	l.wantSteps("at first", "all 9+0", "s.star")
	for _, slip := range []string{"gdc", "cgd"} {
		l.write("s.star", "step('all')\nimport_('gcd')\nadd('gcd(1, 2)')\nrun(abstraction='"+slip+"')\n")
		l.fails([]string{"study", "s.star"}, "s.star:4")
	}
	_, told := l.run("systems", "s.study")
	l.wantText("a stopped study", told, "s.study stopped before its end")
	l.replace("s.star", "cgd", "gcd")
	l.wantSteps("mended", "all 3+9", "s.star")
}

func TestMeasuringCoverageCountsAsExecuting(t *testing.T) {
	l := studyLab(t)
	l.write("s.star", "step('run')\nimport_('gcd')\nrun()\nstep('cover')\ncover()\n")
	l.wantSteps("at first", "run 9+0, cover 9+0", "s.star")
	l.wantSteps("again", "run kept, cover kept", "s.star")
}

func TestARerunSeesEveryKindOfInputChange(t *testing.T) {
	l := studyLab(t)
	l.write("p/alpha/x.py", "def f(x): return 1\n", "p/beta/x.py", "def f(x): return 1\n", "p/x.csv", "a\n1\n", "p/more/1.txt", "", "p/own/old.txt", "",
		"p/s.star", `d = param("d", "alpha")
define("alpha", calls=["f(1) -> 1"])
define("beta", calls=["f(1) -> 2"])
import_(d + "/x.py")
print(systems()[0]["abstraction"], sql("FROM read_csv('x.csv')")[0]["a"], len(glob("more/*")))
write("made/calls.txt", "g(1)")
import_("made")
write("x.csv", "a\n5\n")
print(sql("FROM 'x.csv'")[0]["a"] + sql("FROM './x.csv'")[0]["a"])
`)
	want := func(text string, args ...string) {
		t.Helper()
		if printed, _ := l.run(append([]string{"study", "p/s.star"}, args...)...); printed != text {
			t.Errorf("it printed %q, want %q", printed, text)
		}
	}
	want("alpha 1 1\n6\n")
	l.write("p/x.csv", "a\n2\n")
	want("beta 2 1\n7\n", "--set", "d=beta")
	l.write("p/more/2.txt", "")
	l.fails([]string{"bundle", "p/s.star", "b.zip"}, "not as when it ran: more/*")
}

func TestBuildingOnAStudyThatHasChanged(t *testing.T) {
	l := studyLab(t)
	l.write("base.star", "import_('gcd')\n", "top.star", "step('more', after='base.star')\nadd('gcd(1, 2)')\n")
	l.run("study", "top.star")
	l.write("gcd/systems/one.py", "def gcd(a, b): return 1\n")
	_, told := l.run("study", "top.star")
	l.wantText("a changed input", told, "warning: gcd has changed", "srmlab study base.study")
	l.fails([]string{"bundle", "top.star", "b.zip"}, "after the same for base.star")
	l.must("chmod", "u+w", l.path("base.study/import.srh"))
	l.run("add", "base.study/import.srh", "gcd(7, 7)")
	l.fails([]string{"study", "top.star"}, "not as its study left it")
}

func TestACopiedStudySearchesItsOwnCode(t *testing.T) {
	l := studyLab(t)
	l.write("p/lib/util.py", "def double(x):\n    return 2 * x\n", "p/s.star", `define("dbl", interface="Dbl { double(int)->int }", calls=["double(2) -> 4"])
index("corpus", "lib")
search("corpus", candidates=3)
step("more")
add("double(3) -> 6")
run()
print([s["verdict"] for s in systems()])
`)
	l.run("study", "p/s.star")
	l.must("cp", "-r", l.path("p"), l.path("q"))
	l.replace("p/lib/util.py", "2 *", "3 *")
	l.replace("q/s.star", "=3", "=4")
	printed, _ := l.run("study", "q/s.star")
	l.wantText("the copy", printed, `["pass"]`)

	// A step that lacked a library is not kept.
	l.replace("q/s.star", "(3) -> 6", "(4) -> 8")
	ours := l.env
	l.env = append(slices.Clone(ours), "XDG_CACHE_HOME="+l.path("empty"))
	printed, _ = l.run("study", "q/s.star")
	l.wantText("without the library", printed, `["incomplete"]`)
	l.env = ours
	printed, _ = l.run("study", "q/s.star")
	l.wantText("with it", printed, `["pass"]`)
}

func TestARecordingOfTwoRuntimesAndAMergeReplays(t *testing.T) {
	l := studyLab(t)
	for _, name := range []string{"c.srh", "run.srh"} {
		l.run("import", name, "gcd")
	}
	l.execute("c.srh")
	l.execute("c.srh", "--environment", "other", "--python", realPython())
	l.run("add", "run.srh", "gcd(5, 5)")
	l.run("merge", "c.srh", "run.srh")
	_, told := l.run("script", "c.srh", "-o", "s.star")
	l.wantText("the warning", told, "--runtime other:python=")
	l.wantSteps("with a runtime that is none", "import 0+0, run 9+0, import-2 0+0", "s.star", "--runtime", "other:python=/bin/false")
	l.wantSteps("with a true one", "import kept, run 9+9, import-2 0+0", "s.star", "--runtime", "other:python="+realPython())
	printed, _ := l.run("sql", "s.study", "FROM tests")
	l.wantText("the merged test", printed, "gcd(5, 5)")
	_, told, _ = l.try("study", "s.star", "--runtime", "python=x")
	l.wantText("no environment", told, "--runtime takes an environment")
}

func TestAStudyOnWorkersReusesTheCellsOfItsLastRun(t *testing.T) {
	l := studyLab(t)
	l.env = append(l.env, "SRMLAB_NATS_TOKEN="+farmToken)
	l.write("s.star", "step('all')\nimport_('gcd')\nrun()\n")
	l.wantSteps("here", "all 9+0", "s.star")
	l.write("gcd/systems/more.py", "def gcd(a, b): return 1\n")
	run := startDaemon(l, l.command("study", "s.star", "--listen", anyPort))
	l.wantText("the advice", run.says("start workers with: "), "--token-file FILE")
	startDaemon(l, l.command("worker", run.url(), "--languages", "python"))
	l.wantText("on a worker", run.says("step all: done"), "executed 3 cells and reused 9")
}

func TestAStepThatHasNotRunNamesTheFunction(t *testing.T) {
	l := studyLab(t)
	l.write("s.star", "import_('gcd')\nabstractions()\n")
	_, stderr := l.run("study", "s.star")
	l.wantText("the advice", stderr, "run() does that")
}
