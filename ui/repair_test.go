package ui_test

import (
	"os"
	"slices"
	"strings"
	"testing"
)

type repairRow struct {
	Abstraction, System, Patch, Operator, Note, Diff string
	Repaired                                         bool
	Agree                                            *bool
	Line, Rank, Patches                              int
}

const (
	repairCalls = "adult(17) -> false\nadult(18) -> true\nadult(19) -> true\nadult(0) -> false\n"
	repairBug   = "def adult(age):\n    return age > 18\n"
)

func TestRepairFindsTheNaturalFixInEachLanguage(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"python3", "javac", "node", "go"} {
		needProgram(t, program)
	}
	l := newLab(t)
	l.write("adult/calls.txt", repairCalls, "adult/systems/a.py", repairBug,
		"adult/systems/b.js", "function adult(age) {\n  return age > 18;\n}\n",
		"adult/systems/C.java", "class C {\n  static boolean adult(int age) { return age > 18; }\n}\n",
		"adult/systems/d.go", "package d\nfunc Adult(age int) bool { return age > 18 }\n",
		"adult/systems/right.py", "def adult(age): return age >= 18\n",
		"adult/systems/torn.py", "def adult(age:\n",
		"adult/systems/wrong.py", "def adult(age): return 'no'\n")
	rows := decode[[]repairRow](l, "repair", "adult", "--operators", "basic")
	var systems []string
	for _, r := range rows {
		systems = append(systems, r.System)
		switch note, hopeless := map[string]string{"torn.py": "does not compile", "wrong.py": "no mutation applies"}[r.System]; {
		case hopeless && (r.Repaired || !strings.Contains(r.Note, note)):
			t.Errorf("%+v, want no patch and a note with %q", r, note)
		case !hopeless && (!r.Repaired || r.Patch != "age > 18 → age >= 18" || r.Line != 2 || r.Patches < 2 || !strings.Contains(r.Diff, "age >= 18")):
			t.Errorf("%+v, want age >= 18 on line 2 before the other patches", r)
		}
	}
	if want := []string{"a.py", "b.js", "C.java", "d.go", "torn.py", "wrong.py"}; !slices.Equal(systems, want) {
		t.Errorf("the rows are for %q, want %q", systems, want)
	}
}

func TestAPatchIsAcceptedAsASystemOrWrittenUnlessTheFileChanged(t *testing.T) {
	t.Parallel()
	needProgram(t, "python3")
	l, saved := newLab(t), "\uFEFF"+strings.ReplaceAll(repairBug, "\n", "\r\n")
	l.write("adult/calls.txt", repairCalls, "adult/systems/a.py", saved)
	l.run("import", "c.srh", "adult")
	l.fails([]string{"accept", "c.srh", "a.py"}, "no patch", "repair")
	l.run("repair", "c.srh")
	l.run("accept", "c.srh", "a.py")
	if all := l.systems("c.srh"); len(all) != 2 || all[1].System != "a-fixed.py" || all[1].Verdict != "pass" {
		t.Errorf("the systems are %+v, want a.py and a passing a-fixed.py", all)
	}
	if got := decode[[]struct{ Estimate, Samples float64 }](l, "passk", "c.srh", "--k", "1"); got[0].Estimate != 0 || got[0].Samples != 1 {
		t.Errorf("pass@1 is %+v, want 0 of 1 sample", got)
	}
	content := func() string {
		text, _ := os.ReadFile(l.path("adult/systems/a.py"))
		return string(text)
	}
	l.write("adult/systems/a.py", saved+"# later\r\n")
	if l.fails([]string{"accept", "c.srh", "a.py+1", "--write"}, "has changed"); content() != saved+"# later\r\n" {
		t.Errorf("the changed file became %q", content())
	}
	l.write("adult/systems/a.py", saved)
	if l.run("accept", "c.srh", "a.py+1", "--write"); content() != strings.Replace(saved, ">", ">=", 1) {
		t.Errorf("the file became %q", content())
	}
	if all := l.systems("c.srh", "--derived", "patches"); len(all) != 1 {
		t.Errorf("the patches of the old source remain: %+v", all)
	}
	if _, said := l.run("repair", "c.srh"); !strings.Contains(said, "nothing to repair") {
		t.Errorf("after the patch was written, repair says %q", said)
	}
}

func TestAPatchThatFailsALaterTestIsRefused(t *testing.T) {
	t.Parallel()
	needProgram(t, "python3")
	l := newLab(t)
	l.write("f/calls.txt", "f(2, 2) -> 4\nf(2, 0) -> 2\n", "f/systems/a.py", "def f(a, b):\n    return a - b\n")
	l.run("import", "c.srh", "f")
	l.run("repair", "c.srh", "--operators", "basic")
	l.run("add", "c.srh", "f(2, 3) -> 6")
	l.fails([]string{"accept", "c.srh", "a.py", "--write"}, "a.py+1 fails 1 test: f(2, 3) gives 5", "search again")
	l.fails([]string{"accept", "c.srh", "a.py"}, "a.py+1 fails")
	l.run("accept", "c.srh", "a.py", "--write", "--only", "f(2, 2)")
}

func TestRepairSaysWhenPatchesDisagreeAndMendsAnEndlessLoop(t *testing.T) {
	t.Parallel()
	needProgram(t, "python3")
	l := newLab(t)
	l.write("s/weak/calls.txt", "f(2, 2) -> 4\n", "s/weak/systems/a.py", "def f(a, b):\n    return a - b\n",
		"s/loop/calls.txt", "f(0) -> 0\nf(1) -> 1\nf(4) -> 10\nf(7) -> 28\n",
		"s/loop/systems/a.py", "def f(n):\n    total = 0\n    while n > 0:\n        total += n\n        n += 1\n    return total\n",
		// The right answer takes far longer than the wrong one, and so more than a candidate's first limit.
		"s/slow/calls.txt", "f(0) -> 0\nf(5000000) -> 5000000\n",
		"s/slow/systems/a.py", "def f(n):\n    i = 0\n    while i > n:\n        i += 1\n    return i\n")
	rows := decode[[]repairRow](l, "repair", "s", "--operators", "basic", "--timeout", "700ms")
	if len(rows) != 3 {
		t.Fatalf("%+v", rows)
	}
	if loop := rows[0]; loop.Patch != "n += 1 → n -= 1" || loop.Line != 5 {
		t.Errorf("the endless loop gets %+v", loop)
	}
	if slow := rows[1]; !slow.Repaired || slow.Line != 3 {
		t.Errorf("the slow fix is %+v", slow)
	}
	if weak := rows[2]; !weak.Repaired || weak.Agree == nil || *weak.Agree || !strings.Contains(weak.Note, "disagree on f(") {
		t.Errorf("a + b and a * b both pass, and the row is %+v", weak)
	}
}
