package ui_test

import (
	"strings"
	"testing"
)

func TestSamplesOfAnotherBenchmarkAreRefused(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.write("problems.jsonl", doubleProblem("D/0"), "samples.jsonl", completed("Other/0", "    return 1\n"), "f/calls.txt", "f(1)\n")
	l.run("import", "samples.srh", "f")
	l.fails([]string{"eval", "samples.jsonl", "--problems", "problems.jsonl"}, "samples.srh exists, so it grows", "there is no problem Other/0", "--problems FILE")
	if got := decode[[]struct{ Abstraction string }](l, "abstractions", "samples.srh"); len(got) != 1 {
		t.Errorf("the cube has %v", got)
	}
}

func TestAMisnamedPartOfAStudyFolderIsPointedOut(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	const source = "def f(x): return x\n"
	l.write("a/calls.txt", "f(1)\n", "a/system/a.py", source, "b/tests.txt", "f(1)\n", "b/systems/a.py", source,
		"c/calls.txt", "f(1)\n", "c/systems/a.py", source, "c/notes.txt", "mine", "c/old/a.py", source)
	for folder, want := range map[string]string{"a": "system is left out", "b": "tests.txt is left out"} {
		_, told := l.run("import", folder+".srh", folder)
		l.wantText("the import", told, want)
		_, told = l.run("run", folder+".srh")
		l.wantText("the run", told, "no matrix here has both a test and a system")
	}
	if _, told := l.run("import", "c.srh", "c"); strings.Contains(told, "warning") {
		t.Errorf("a whole study folder with notes gets %q", told)
	}
}

func TestSlipsInCommandsAreNamed(t *testing.T) {
	l := studyLab(t)
	l.write("gcd/calls.txt", "gcd(12, 18) -> 6\ngcd(-8, -12) -> 4\nrebase(1)\n")
	l.run("import", "c.srh", "gcd")
	l.execute("c.srh")
	for line, want := range map[string]string{
		"add c.srh --system gcd/systems/euclid.py": "--system euclid.py < gcd/systems/euclid.py",
		"select c.srh --where verdict=passed":      `there is no verdict "passed"`,
		"passk c.srh --tests base":                 `no test has the tag "base"`,
		"diff c.srh C1 C9":                         "C1 to C2",
		"export c.srh test_gcd.py":                 "pytest",
		"run c.srh --python /absent/python3":       "--python names /absent/python3, which does not exist",
	} {
		l.fails(strings.Fields(line), want)
	}
	add := l.command("add", "c.srh", "--system", "a.rs")
	add.Stdin = strings.NewReader("fn gcd() {}")
	told, _ := add.CombinedOutput()
	l.wantText("another language", string(told), "ends in .py, .java, .js or .go")

	_, warned := l.run("add", "c.srh", "gcd(a=1, b=2)")
	l.wantText("keywords", warned, "`a=1` is read as text")
	if _, warned = l.run("add", "c.srh", `gcd("a=3", 1)`); strings.Contains(warned, "warning") {
		t.Errorf("quoted text gets %q", warned)
	}
	for _, want := range []string{"expceted, a new oracle: 1 expectation changed", "expceted: 0 expectations changed"} {
		_, said := l.run("oracle", "set", "c.srh", "expceted", "--test", "gcd(12, 18)", "--value", "6")
		l.wantText("a mistyped oracle", said, want)
	}
}

func TestPatchesThatPartOnlyOnLongerListsDisagree(t *testing.T) {
	l := studyLab(t)
	l.write("m/calls.txt", "mid([1, 2]) -> 1\nmid([1, 2, 3, 4]) -> 2\n", "m/systems/a.py", "def mid(xs):\n    return sorted(xs)[len(xs) // 2]\n")
	l.run("import", "c.srh", "m")
	printed, _ := l.run("repair", "c.srh", "--each")
	l.wantText("the patches", printed, "disagree on mid(")
}
