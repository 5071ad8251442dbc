package ui_test

import (
	"strings"
	"testing"
)

// The scenario: run a study folder, settle a row, add a test and a system, and keep the systems that pass.
const (
	scenarioSystem = "def gcd(a, b):\n    return max(d for d in range(1, 99) if a % d == b % d == 0) if a or b else 0\n"
	scenarioScript = `
import_("gcd")
run()
oracle.set("expected", test="gcd(0, 0)", value=0)
add("gcd(9, -6) -> 3")
add(system="trial.py", input=read("trial.py"))
run()
select(passing=True)
`
)

var scenarioCommands = [][]string{
	{"run"},
	{"oracle set", "expected", "--test", "gcd(0, 0)", "--value", "0"},
	{"add", "gcd(9, -6) -> 3"},
	{"add", "--system", "trial.py"},
	{"run"},
	{"select", "--passing"},
}

// resultOf is all that a cube says of its cells, verdicts, clusters and expectations.
func (l *lab) resultOf(source string) (all string) {
	l.Helper()
	for _, question := range [][]string{
		{"matrix", source}, {"systems", source}, {"clusters", source},
		{"sql", source, "SELECT oracle, test, row, value FROM expectations ORDER BY ALL"},
	} {
		answer, _ := l.run(append(question, "--format", "csv")...)
		all += answer
	}
	return all
}

func TestOneScenarioGivesOneResultThroughEveryFrontEnd(t *testing.T) {
	l := studyLab(t)
	l.env = append(l.env, "XDG_STATE_HOME="+l.path("state"))
	l.write("trial.py", scenarioSystem, "s.star", scenarioScript)
	results := map[string]string{}

	l.run("import", "commands.srh", "gcd")
	for _, words := range scenarioCommands {
		args := append(append(strings.Fields(words[0]), "commands.srh"), words[1:]...)
		if got := l.outcomeOf(l.command(args...), scenarioSystem); got.status != 0 {
			t.Fatalf("%q: %s", args, got.stderr)
		}
	}
	want := l.resultOf("commands.srh")
	l.wantText("the result", want, "trial.py", `"gcd(9, -6)"`, `expected,"gcd(0, 0)",1,0`, ",1,pass,4,4,")
	if strings.Contains(want, "euclid.py") {
		t.Errorf("the wrong system is still there:\n%s", want)
	}

	l.run("study", "s.star")
	results["a script"] = l.resultOf("s.study")

	l.makeKeys()
	l.run("import", "c.srh", "gcd")
	s := l.serve()
	for _, words := range scenarioCommands {
		line := words[0] + " '" + strings.Join(words[1:], "' '") + "'"
		if got := s.outcomeOf(s.client(runnerGuest, strings.TrimSuffix(line, " ''")), scenarioSystem); got.status != 0 {
			t.Fatalf("ssh %s: %s", line, got.stderr)
		}
	}
	s.stop()
	results["SSH"] = l.resultOf("c.srh")

	w := l.workbench(100, 30, "gcd").sees("gcd(0, 0)")
	w.press("r").sees("executed 9 cells")
	w.press("G", "e").sees("expect").press("C-u", "0", "Enter")
	w.press("a").press("gcd(9, -6) -> 3", "Enter").sees("executed 3 cells")
	w.press("A", "f").press("trial.py", "Enter").sees("executed 4 cells")
	w.press("x", "f").sees("kept 3 systems and removed 1")
	w.press("C-s", "workbench.srh", "Enter").sees("saved workbench.srh").press("C-c").sees("exit 0")
	results["the workbench"] = l.resultOf("workbench.srh")

	l.run("script", "workbench.srh", "-o", "recorded.star")
	l.run("study", "recorded.star")
	results["the workbench's recording"] = l.resultOf("recorded.study")

	for through, got := range results {
		if got != want {
			t.Errorf("through %s the result is\n%s\nand through commands\n%s", through, got, want)
		}
	}
}

func TestTheWorkbenchRunsAStudyAndOpensItsSteps(t *testing.T) {
	l := studyLab(t)
	l.write("s.star", growingStudy)
	w := l.workbench(80, 24, "s.star").sees("no step yet")
	w.press("v").sees(`import_("gcd"`).press("Escape").sees("no step yet")
	w.press("r").sees("ran 3 of 4 steps and executed 12 cells", "library")
	w.press("Escape").sees("line 1/4", "grow").press("j", "Enter").sees("step 2 of 4, run", "gcd(0, 0)")
	before := l.bytesOf("s.study/run.srh")
	w.press("a").press("gcd(1, 1)", "Enter").sees("executed 3 cells")
	w.press("C-p").sees("line 1/4").press("G", "Enter").sees("discard them, and open the step").press("d").sees("step 4 of 4, report", "gcd(9, -6)")
	if l.bytesOf("s.study/run.srh") != before {
		t.Error("an edit changed the step's cube")
	}
}

func TestSelectKeepsSystems(t *testing.T) {
	l := studyLab(t)
	l.write("gcd/systems/copy.py", l.bytesOf("gcd/systems/library.py"))
	l.run("import", "all.srh", "gcd")
	l.fails([]string{"select", "all.srh", "--passing"}, "would keep no system")
	l.fails([]string{"select", "all.srh", "--where", "maker=m"}, `no dimension of systems "maker"`)
	l.execute("all.srh")
	kept := func(flags ...string) (names string) {
		l.write("c.srh", l.bytesOf("all.srh"))
		l.run(append([]string{"select", "c.srh"}, flags...)...)
		for _, s := range l.systems("c.srh") {
			names += " " + strings.TrimSuffix(s.System, ".py")
		}
		return strings.TrimSpace(names)
	}
	for flags, want := range map[string]string{
		"--passing --distinct":              "copy positive",
		"--where verdict=fail":              "euclid",
		"--passing --tests *18* --sample 9": "copy euclid library positive",
		"--where cluster=C1 --where system=copy.py --where system=euclid.py": "copy",
	} {
		if got := kept(strings.Fields(flags)...); got != want {
			t.Errorf("%s keeps %q, want %q", flags, got, want)
		}
	}
	first, again, other := kept("--sample", "2"), kept("--sample", "2"), kept("--sample", "2", "--seed", "3")
	if len(strings.Fields(first)) != 2 || first != again || first == other {
		t.Errorf("the random choices are %q, %q and with another seed %q", first, again, other)
	}
}
