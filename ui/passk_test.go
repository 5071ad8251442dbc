package ui_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strings"
	"testing"
)

type estimateRow struct {
	Model, Environment, Tests            string
	K, Abstractions, Of, Samples, Passed int
	Estimate                             *float64
}

func (e estimateRow) String() string {
	estimate := "undefined"
	if e.Estimate != nil {
		estimate = fmt.Sprint(math.Round(*e.Estimate*1e6) / 1e6)
	}
	return strings.TrimSpace(fmt.Sprintf("%s pass@%d %s over %d of %d", e.Model+e.Environment+e.Tests, e.K, estimate, e.Abstractions, e.Of))
}

func (l *lab) wantEstimates(args []string, want ...string) {
	l.Helper()
	if got := fmt.Sprint(decode[[]estimateRow](l, args...)); got != fmt.Sprint(want) {
		l.Errorf("srmlab %s gives\n%s, want\n%s", strings.Join(args, " "), got, want)
	}
}

const right, wrong, broken = "    return x + 1\n", "    return 2\n", "    return (\n"

// increments returns a lab with three problems, P/0 to P/2, in p.jsonl.
func increments(t *testing.T) *lab {
	t.Parallel()
	needProgram(t, "python3")
	l := newLab(t)
	var text string
	for i := range 3 {
		text += fmt.Sprintf(`{"task_id":"P/%d","prompt":"def inc(x):\n","entry_point":"inc","canonical_solution":%q,"test":%q}`+"\n",
			i, right, "def check(candidate):\n    assert candidate(1) == 2\n    assert candidate(5) == 6\n")
	}
	l.write("p.jsonl", text)
	return l
}

// sampleLines takes a task and a completion in turn.
func sampleLines(pairs ...string) (text string) {
	for i := 0; i < len(pairs); i += 2 {
		text += fmt.Sprintf(`{"task_id":%q,"completion":%q}`+"\n", pairs[i], pairs[i+1])
	}
	return text
}

func TestPassAtKIsUndefinedBelowKSamples(t *testing.T) {
	l := increments(t)
	l.write("s.jsonl", sampleLines("P/0", wrong, "P/0", wrong, "P/0", broken,
		"P/1", right, "P/1", right, "P/1", wrong, "P/1", wrong, "P/1", broken))
	l.wantEstimates([]string{"eval", "s.jsonl", "--problems", "p.jsonl"}, "s pass@1 0.2 over 2 of 3")
	l.wantEstimates([]string{"passk", "s.srh", "-a", "P/0", "--k", "10"}, "pass@10 undefined over 0 of 1")
	l.wantEstimates([]string{"passk", "s.srh", "-a", "P/1", "--k", "2"}, "pass@2 0.7 over 1 of 1")
	l.wantEstimates([]string{"passk", "s.srh", "--k", "1,5"}, "pass@1 0.2 over 2 of 3", "pass@5 1 over 1 of 3")
	l.wantEstimates([]string{"passk", "s.srh", "--tests", "inc(1)", "--k", "1"}, "pass@1 0.733333 over 2 of 3")
	if stdout, _ := l.run("passk", "s.srh", "--k", "10"); !strings.Contains(stdout, "undefined") {
		t.Errorf("the table does not say undefined:\n%s", stdout)
	}
}

func TestMissingAndUnknownProblems(t *testing.T) {
	l := increments(t)
	l.write("s.jsonl", sampleLines("P/0", right, "P/1", wrong, "Q/9", right))
	_, stderr := l.run("eval", "s.jsonl", "--problems", "p.jsonl", "--cube", "c.srh")
	if !strings.Contains(stderr, "line 3") || !strings.Contains(stderr, "Q/9") {
		t.Errorf("the unknown id is not named with its line: %s", stderr)
	}
	l.wantEstimates([]string{"passk", "c.srh", "--k", "1"}, "pass@1 0.5 over 2 of 3")
	if _, stderr := l.run("eval", "s.jsonl", "--problems", "p.jsonl", "--cube", "c.srh"); !strings.Contains(stderr, "executed 0 cells") {
		t.Errorf("a second eval does more than judge: %s", stderr)
	}
}

func TestSeveralModelsInOneCube(t *testing.T) {
	l := increments(t)
	l.write("a.jsonl", sampleLines("P/0", right, "P/1", right), "b.jsonl", sampleLines("P/0", right, "P/0", wrong))
	l.run("import", "c.srh", "a.jsonl", "--problems", "p.jsonl", "--tag", "model=big")
	if _, stderr := l.run("passk", "c.srh"); !strings.Contains(stderr, "not all cells have run") {
		t.Errorf("pass@k before a run gives no warning: %s", stderr)
	}
	l.wantEstimates([]string{"passk", "c.srh"}, "pass@1 undefined over 0 of 3")
	l.wantEstimates([]string{"eval", "b.jsonl", "--problems", "p.jsonl", "--tag", "model=small", "--cube", "c.srh"},
		"big pass@1 1 over 2 of 3", "small pass@1 0.5 over 1 of 3")
	l.fails([]string{"passk", "c.srh", "--by", "colour"}, `no tag "colour"; there are: model`)
	if stdout, _ := l.run("systems", "c.srh", "-a", "P/2", "--format", "json"); !strings.Contains(stdout, `"sample":null`) {
		t.Errorf("the reference has a sample number: %s", stdout)
	}
}

func TestModelsStayApartWhateverTheirFiles(t *testing.T) {
	l := increments(t)
	for model, completion := range map[string]string{"big": right, "small": ""} {
		l.write("out.jsonl", sampleLines("P/0", completion))
		l.run("import", "c.srh", "out.jsonl", "--problems", "p.jsonl", "--tag", "model="+model)
	}
	l.fails([]string{"export", "c.srh", "r.jsonl"}, "has not finished running")
	l.write("both.jsonl", `{"task_id":"P/0","model":"m1","completion":"[PYTHON]\ndef inc(x):\n    return x + 1\n[/PYTHON]"}`+"\n"+
		`{"task_id":"P/0","model":"m2","completion":"    return 0"}`)
	l.wantEstimates([]string{"eval", "both.jsonl", "--problems", "p.jsonl", "--cube", "c.srh", "--clean"},
		"big pass@1 1 over 1 of 3", "m1 pass@1 1 over 1 of 3", "m2 pass@1 0 over 1 of 3", "small pass@1 0 over 1 of 3")
	if _, stderr := l.run("passk", "c.srh"); !strings.Contains(stderr, "4 models are pooled") {
		t.Errorf("pooling models gives no warning: %s", stderr)
	}
	l.fails([]string{"export", "c.srh", "p.jsonl"}, "is not replaced")
	l.run("export", "c.srh", "r.jsonl")
	l.run("export", "c.srh", "r.jsonl")
	if text, _ := os.ReadFile(l.path("r.jsonl")); !strings.Contains(string(text), `"completion":"",`) {
		t.Errorf("the empty completion is not given back: %s", text)
	}
}

func TestEvalSaysWhenItHasNothingToJudge(t *testing.T) {
	l := increments(t)
	l.fails([]string{"eval", "p.jsonl", "--python", "/bin/false"}, "nothing could be evaluated")
	if _, stderr := l.run("eval", "p.jsonl"); !strings.Contains(stderr, "no sample; 3 of 3 references pass") {
		t.Errorf("problems alone give %q", stderr)
	}
}

func TestResultsInHumanEvalsForm(t *testing.T) {
	l := increments(t)
	completions := []string{right, wrong, "    while True: pass\n", "    return 1 // 0\n"}
	l.write("s.jsonl", sampleLines("P/0", completions[0], "P/0", completions[1], "P/0", completions[2], "P/0", completions[3]))
	l.run("eval", "s.jsonl", "--problems", "p.jsonl", "--timeout", "200ms")
	l.run("export", "s.srh", "s_results.jsonl")
	text, err := os.ReadFile(l.path("s_results.jsonl"))
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	if err != nil || len(lines) != len(completions) {
		t.Fatalf("%d lines, %v", len(lines), err)
	}
	for i, want := range []string{"passed", "failed: inc(5) returned 2", "timed out", "failed: ZeroDivisionError"} {
		var got struct {
			Task               string `json:"task_id"`
			Completion, Result string
			Passed             bool
		}
		if err := json.Unmarshal([]byte(lines[i]), &got); err != nil ||
			got.Task != "P/0" || got.Completion != completions[i] || !strings.HasPrefix(got.Result, want) || got.Passed != (i == 0) {
			t.Errorf("line %d is %s, want the result %s", i+1, lines[i], want)
		}
	}
}

func TestAnExportHoldsTheReferencesValuesAndScripts(t *testing.T) {
	l := increments(t)
	l.write("plus.jsonl", `{"task_id":"E/0","prompt":"def inv(x):\n","entry_point":"inv","canonical_solution":"    return 8 // x\n",`+
		`"base_input":[[2],[0]],"plus_input":[[4]],"atol":0}`+"\n"+
		`{"task_id":"E/1","prompt":"def inv(x):\n","entry_point":"inv","canonical_solution":"    return x\n",`+
		`"test":"def check(candidate):\n    for x in range(3):\n        assert candidate(x) == x\n"}`,
		"s.jsonl", sampleLines("E/0", "    return 4\n", "E/1", "    return 4\n"))
	l.run("eval", "s.jsonl", "--problems", "plus.jsonl")
	l.run("export", "s.srh", "out.csv")
	var got []string
	for _, cell := range decode[[]cellRow](l, "oracle", "list", "out.csv", "expected") {
		got = append(got, cell.Value)
	}
	if fmt.Sprint(got) != "[4 2 true]" {
		t.Errorf("the exported oracle is %q; where the reference fails it must expect nothing", got)
	}
}

// secondPython returns an interpreter that differs from python3 in what a subject can see.
func secondPython(l *lab) string {
	if out, err := exec.Command("python3", "-m", "venv", "--without-pip", l.path("other")).CombinedOutput(); err != nil {
		l.Fatalf("%v: %s", err, out)
	}
	return l.path("other/bin/python")
}

func TestEnvironmentsStandSideBySide(t *testing.T) {
	t.Parallel()
	needProgram(t, "python3")
	l := newLab(t)
	l.write("f/calls.txt", "f() -> true", "f/systems/steady.py", "def f(): return True",
		"f/systems/fickle.py", "import sys\ndef f(): return not sys.prefix.endswith('other')")
	l.run("import", "c.srh", "f")
	l.execute("c.srh")
	if counts := l.execute("c.srh", "--environment", "venv", "--python", secondPython(l)); counts.Executed != 2 {
		t.Errorf("the second environment: %+v", counts)
	}
	l.wantEstimates([]string{"passk", "c.srh", "--by", "environment"}, "default pass@1 1 over 1 of 1", "venv pass@1 0.5 over 1 of 1")
	stdout, _ := l.run("pivot", "c.srh", "--rows", "system", "--cols", "environment", "--measure", "output", "--format", "csv")
	if want := "system,default,venv\nfickle.py,true,false\nsteady.py,true,true\n"; stdout != want {
		t.Errorf("the pivot is\n%swant\n%s", stdout, want)
	}
	l.run("add", "c.srh", "f(); f() -> true")
	if again, first := l.execute("c.srh", "--environment", "venv"), l.execute("c.srh"); again.Executed != 2 || first.Executed != 2 {
		t.Errorf("growing both environments: %+v and %+v", again, first)
	}
	if cells := l.matrix("c.srh", "--environment", "venv", "--system", "fickle.py"); cells[len(cells)-1].Value != "false" {
		t.Errorf("the environment forgot its interpreter: %+v", cells)
	}
}

func TestAMissingRuntimeLeavesOnlyItsCellsMissing(t *testing.T) {
	t.Parallel()
	needProgram(t, "python3")
	l := newLab(t)
	l.env = []string{"SRMLAB_NODE=" + l.path("absent")}
	l.write("f/calls.txt", "f() -> 1", "f/systems/a.py", "def f(): return 1", "f/systems/b.js", "function f() { return 1 }")
	l.run("import", "c.srh", "f")
	if _, stderr := l.run("run", "c.srh"); !strings.Contains(stderr, "install Node.js") {
		t.Errorf("no advice in %q", stderr)
	}
	if cells := l.matrix("c.srh"); cells[0].Outcome != "value" || cells[1].Outcome != "missing" {
		t.Errorf("the cells are %+v", cells)
	}
	found := map[string]string{}
	for _, f := range decode[[]struct {
		Name, Found, Advice string
		Usable              bool
	}](l, "doctor") {
		found[f.Name] = fmt.Sprint(f.Usable, " ", f.Found, f.Advice)
	}
	for name, want := range map[string]string{"sandbox": "Landlock", "python": "true CPython 3.", "javascript": "install Node.js", "libraries": "kept by searches"} {
		if !strings.Contains(found[name], want) || len(found) != 6 {
			t.Errorf("doctor says of %s: %q, want %q", name, found[name], want)
		}
	}
}
