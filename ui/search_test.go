package ui_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const containers = `
class Pile:
    def __init__(self): self.items = []
    def add(self, x): self.items.append(x)
    def take(self): return self.items.pop()

class Lenient:
    def __init__(self): self.items = []
    def push(self, x): self.items.insert(0, x)
    def pop(self): return self.items.pop(0) if self.items else None

class Line:
    def __init__(self): self.items = []
    def push(self, x): self.items.append(x)
    def pop(self):
        first = self.items[0]
        del self.items[0]
        return first
`

const arithmetic = `
def greatest_common_divisor(a, b):
    return abs(a) if b == 0 else greatest_common_divisor(b, a % b)

def lesser(a, b):
    return min(a, b)
`

// searchLab has a corpus c, and a study of a stack that throws when it is empty.
func searchLab(t *testing.T) *lab {
	t.Parallel()
	needProgram(t, "python3")
	l := newLab(t)
	l.env = append(l.env, "XDG_STATE_HOME="+l.path("state"))
	l.write("lib/containers.py", containers, "lib/arithmetic.py", arithmetic,
		"stack/interface.lql", "Stack { push(Object) pop()->Object }",
		"stack/calls.txt", "push(1); pop() -> 1; pop() -> !IndexError; push(1); push(2); pop() -> 2\n")
	l.run("index", "c", "lib")
	return l
}

type matchRow struct {
	Abstraction, System, Verdict, Class, Mapping string
	Rank, Alike                                  int
	Strict                                       bool
}

func (l *lab) wantMatches(want string, args ...string) []matchRow {
	l.Helper()
	rows, got := decode[[]matchRow](l, args...), []string(nil)
	for _, row := range rows {
		got = append(got, row.Class+" "+row.Verdict)
	}
	if strings.Join(got, ", ") != want {
		l.Fatalf("%s lists %q, want %q", args, got, want)
	}
	return rows
}

func TestASearchIsRelaxedCompletedExportedAndRemoved(t *testing.T) {
	l := searchLab(t)
	best := l.wantMatches("containers.Pile pass", "search", "c", "stack", "--into", "s.srh")[0]
	l.wantText("the mapping", best.Mapping, "push(p1) = add(p1)", "pop() = take()")
	near := l.wantMatches("containers.Pile pass, containers.Line fail, containers.Lenient fail", "matches", "s.srh", "--failing")

	// It was pruned at the pop of an empty stack, so accepting that leaves it undecided.
	l.run("oracle", "accept", "s.srh", "wide", "--from", "expected", "--system", near[2].System)
	_, said := l.run("matches", "s.srh", "--relaxed", "wide")
	l.wantText("the advice", said, "1 adapter undecided", "search s.srh -a stack --relaxed wide --complete")
	if relaxed := l.wantMatches("containers.Pile pass, containers.Lenient pass", "search", "s.srh", "--complete", "--relaxed", "wide"); !relaxed[0].Strict || relaxed[1].Strict {
		t.Errorf("the relaxed matches are %+v", relaxed)
	}
	funnel := decode[[]map[string]any](l, "matches", "s.srh", "--funnel", "--relaxed", "wide")[0]
	if got := fmt.Sprint(funnel["testable"], funnel["matched"], funnel["relaxed"], funnel["recall_gain"]); got != "3 1 2 2" || funnel["precision_gain"] != funnel["clone_free"] {
		t.Errorf("the funnel is %v", funnel)
	}

	l.run("export", "s.srh", "found", "--as", "adapters", "--oracle", "wide")
	if files, _ := os.ReadDir(l.path("found")); len(files) != 2 {
		t.Errorf("the folder has %v", files)
	}
	adapter, _ := l.run("export", "s.srh", "-", "--as", "adapters", "--system", best.System)
	l.wantText("the adapter", adapter, "class Stack", "take()")
	source, _ := l.run("matches", "s.srh", "--source", best.System)
	l.wantText("the class", source, "class Pile:")

	l.run("search", "s.srh", "--remove")
	l.wantMatches("", "matches", "s.srh")
}

func TestASearchSaysWhereItRanDry(t *testing.T) {
	l := searchLab(t)
	gcd := []string{"search", "c", "--interface", "Gcd { gcd(long, long)->long }", "--call"}
	for _, c := range []struct {
		want string
		args []string
	}{
		{"nothing was retrieved", []string{"gcd(4, 6) -> 2", "--filter", "language:go"}},
		{"gcd(4, 6) gives 2, not 7", []string{"gcd(4, 6) -> 7"}},
	} {
		out, said := l.run(slices.Concat(gcd, c.args, []string{"--format", "json"})...)
		if l.wantText("the hint", said, c.want); strings.Join(strings.Fields(out), "") != "[]" {
			t.Errorf("%s lists %s", c.args, out)
		}
	}
	l.wantMatches("arithmetic unjudged", append(gcd, "gcd(4, 6)")...)

	l.fails([]string{"search", "nowhere", "stack", "--into", "new.srh"}, "nowhere: there is no such corpus")
	l.fails(append(gcd, "gcd(4", "--into", "new.srh"), "line 1", "not closed")
	l.fails([]string{"search", "c", "stack", "--relaxed", "absent"}, `no oracle "absent"`)
	if _, err := os.Stat(l.path("new.srh")); err == nil {
		t.Error("a search that was refused left a cube")
	}
}

func TestASearchFromCodeIsNotDecidedByCornerCases(t *testing.T) {
	l := searchLab(t)
	l.write("mine.py", "def gcd(a, b):\n    while b:\n        a, b = b, a % b\n    return a\n")
	rows := decode[[]matchRow](l, "search", "c", "--like", "mine.py", "--into", "g.srh", "--all-adapters")
	if len(rows) == 0 || slices.ContainsFunc(rows, func(r matchRow) bool { return !strings.Contains(r.Mapping, "greatest_common_divisor") }) {
		t.Fatalf("the matches are %+v", rows)
	}
	// The sign of its result differs for negative numbers, which shows and does not fail it.
	if tests := decode[[]struct{ Rows int }](l, "abstractions", "g.srh")[0].Rows; rows[0].Alike >= tests || rows[0].Alike < 10 {
		t.Errorf("it is alike on %d of %d rows", rows[0].Alike, tests)
	}
}

func TestRunnersSearchOnlyTheCorpusThatIsOffered(t *testing.T) {
	l := searchLab(t)
	needProgram(t, "ssh")
	l.makeKeys()
	l.run("import", "c.srh", "stack")
	s := l.serve("--corpus", "c")
	s.wantRefusal("an editor's search", s.ssh(editor, "search"), "not allowed")
	s.wantRefusal("a file", s.ssh(runnerGuest, "search --like lib/arithmetic.py"), "not allowed")
	s.wantRefusal("too many", s.ssh(runnerGuest, "search --candidates 5000"), "ask for less")
	s.wantText("a runner's search", s.does(runnerGuest, "search"), "containers.Pile#", "push→add, pop→take")
	s.wantText("a viewer's list", s.does(viewer, "matches"), "containers.Pile#")
}

func TestSearchingInTheWorkbench(t *testing.T) {
	l := searchLab(t)
	l.write("other/calls.txt", "f(1) -> 1\n")
	w := l.workbench(80, 24, "other").sees("f(1)")
	w.press("C-f", "C-n").sees("Search for code that passes some tests")
	w.press("Stack { push(Object) pop(->Object }", "C-s").sees("✗ line 1: expected a type")
	w.press("C-u", "Stack { push(Object) pop()->Object }", "Enter", "push(1); pop(); pop() -> !IndexError; push(1); push(2); pop() -> 2", "Enter", "Enter")
	w.sees("3 testable", "1 matched", "containers.Pile │ ✓ 2/2 │ push→add, pop→take", "precision ×")
	w.press("G").sees("pop() gives null, not ! IndexError").press("+").sees("1 adapter undecided", "1 relaxed")
	w.press("r").sees("1 matched", "2 relaxed", "✓ 2/2 relaxed")
	w.press("g", "C-e", "a").sees("export to › containers_Pile_1.py").press("C-c").sees("m matrix")
	w.press("C-l").sees("behaves like containers.Pile#1").press("C-c").sees("m matrix")
	w.press("Enter").sees("› Pile#", "push→add").press("U").sees("class Pile:")
	w.press("q").sees("f matches").press("q").sees("m matrix")
	w.press("u").sees("undid the relaxing").press("u").sees("undid the search for stack", "There is no system yet")
	w.press("C-r").sees("redid the search").press(":", "go to stack", "Enter").sees("f matches").press("f").sees("1 matched", "containers.Pile")
	w.press("e", "C-n", "Tab", "gcd(4, 6) -> 2", "Tab", "Tab", "divisor", "C-s").sees("matches of divisor", "arithmetic │ ✓ 1/1", "precision ×")
	w.press("C-c").sees("not in a cube yet").press("d").sees("exit 0")
}

func TestTheWorkbenchSearchesOnWorkers(t *testing.T) {
	l := searchLab(t)
	l.env = append(l.env, "SRMLAB_NATS_TOKEN="+farmToken)
	w := l.workbench(80, 24, "stack", "--listen", anyPort).sees("push(1)")
	w.press("C-f", "C-s").sees("waiting for a worker that runs python", "0 testable")
	url := regexp.MustCompile(`nats://\S+`).FindString(w.tmux("capture-pane", "-p"))
	worker := startDaemon(t, l.command("worker", url, "--languages", "python"))
	w.sees("containers.Pile │ ✓ 3/3", "precision ×")
	if worker.says("batches done here: ") == "0" {
		t.Error("the worker executed nothing")
	}
	w.press("C-c").sees("not in a cube yet").press("d").sees("exit 0")
}
