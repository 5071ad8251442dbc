package generate

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
	"srmlab/runner"
)

const (
	largest       = "def f(xs): return sorted(xs)[-1]"
	largestToo    = "def f(xs): return max(xs)"
	largestOrZero = "def f(xs): return max(xs + [0]) if xs else xs[0]"
)

func wantCalls(t *testing.T, r Result, aim Aim, want ...string) {
	t.Helper()
	if got := callsFor(r, aim); !slices.Equal(got, want) {
		t.Fatalf("the tests with the aim %q are %q, not %q; warnings: %v", aim, got, want, r.Warnings)
	}
}

func TestAFalsePassIsExposedByTheSmallestInput(t *testing.T) {
	const lql, calls = "F { f(List<int>)->int }", "f([3, 9, 4])\nf([7])"
	results := solved(t, Options{Evaluations: 300},
		posed(t, lql, calls, "#\n"+largest, largestToo, largestOrZero),
		posed(t, lql, calls, largestOrZero, largest, largestToo),
		posed(t, lql, calls, largest, largestOrZero))
	for i, want := range []*cube.Expectation{
		{Row: 1, Output: &value.Output{Outcome: value.AsReference}, Provenance: cube.Provenance{Method: cube.ByTest}},
		{Row: 1, Output: &value.Output{Outcome: value.Returned, Text: "-1"}, Provenance: cube.Provenance{Method: cube.ByVote, Votes: 2, Voters: 3}},
	} {
		wantCalls(t, results[i], Exposes, "f([-1])")
		got := results[i].Tests[0].Expected
		if !reflect.DeepEqual(got, []cube.Expectation{*want}) {
			t.Errorf("problem %d expects %+v of %+v", i, got, got[0].Output)
		}
	}
	tie := results[2]
	if wantCalls(t, tie, Splits, "f([-1])"); tie.Tests[0].Expected != nil {
		t.Errorf("a tie expects %v", tie.Tests[0].Expected)
	}
}

func TestRoundingAndRefusedInputsExposeNobody(t *testing.T) {
	p := posed(t, "F { f(List<double>)->double }", "f([1.5, 2.5])",
		"#\ndef f(xs): return sum(map(abs, xs)) / len(xs)", "def f(xs): return sum(abs(x) / len(xs) for x in xs)")
	wantCalls(t, solved(t, Options{Evaluations: 400}, p)[0], "")
}

func TestOnlyValidInputsAreKept(t *testing.T) {
	const reference = "#\ndef is_odd(n): return n % 2\ndef f(n, unit): return n"
	pose := func(lql, code string) *Problem {
		p := posed(t, lql, `f(7, "m")`, reference, "def f(n, unit): return n if 0 < n < 10 else 0")
		p.Preconditions = []cube.Precondition{{Operation: "f", Code: code}}
		return p
	}
	results := solved(t, Options{Evaluations: 300},
		pose("F { f(int, String)->int }", "n in (7, 41)\nunit == 'm'"),
		pose("F { f(count=int, String)->int }", "for x in [count]:\n\tassert is_odd(x) and 0 < x < 12\nassert args[1] == 'm'"),
		pose("F { f(int, String)->int }", "m > 0"),
		pose("F { f(int, String)->int }", "False"))
	wantCalls(t, results[0], "", `f(41, "m")`)
	wantCalls(t, results[1], "", `f(11, "m")`)
	for i, want := range []string{"NameError: name 'm'", "none of the 300 tests"} {
		if r := results[2+i]; r.Tests != nil || !strings.Contains(strings.Join(r.Warnings, ""), want) {
			t.Errorf("want no test and a warning of %q, got %v and %v", want, r.Tests, r.Warnings)
		}
	}
}

func TestEveryExpressionOfAPreconditionCounts(t *testing.T) {
	for _, code := range []string{"import re\nre.fullmatch('[0-9]', str(n))", "xs = [n]\nxs.sort()\nstr(xs[0]).isdigit() # no sign"} {
		p := posed(t, "", "f(1)\nf(-1)", "class F:\n  def f(this, n): return n")
		p.Preconditions = []cube.Precondition{{Operation: "f", Code: code}}
		valid, err := Valid(t.Context(), runner.Options{}, p, []sheet.Sheet{p.Tests[0].Sheet, p.Tests[1].Sheet})
		if must(t, err); !slices.Equal(valid, []bool{true, false}) {
			t.Errorf("%q says %v of 1 and -1", code, valid)
		}
	}
}

func TestAResultIsNoArgumentThatAPreconditionReads(t *testing.T) {
	s, err := sheet.Reader{}.Parse([][]string{{"", "create", "F"}, {"", "f", "A1", "1", "2"}, {"", "f", "A1", "D2", "A2"}})
	must(t, err)
	for code, want := range map[string]bool{"b > 0": true, "args[1] > 0": true, "min(args) > 0": true, "a > 0": false, "args[0] > 0": false} {
		p := &Problem{Abstraction: cube.Abstraction{LQL: "F { f(a=int, b=int)->int }"}, Preconditions: []cube.Precondition{{Operation: "f", Code: code}}}
		if checks, doubtful := newChecker(p).checksOf(s); doubtful != want || !want && len(checks) != 2 {
			t.Errorf("%s: doubtful is %t, with the checks %v", code, doubtful, checks)
		}
	}
}

func TestWithoutTestsWhatDoesNotCompileNeitherLeadsNorVotes(t *testing.T) {
	p := posed(t, "F { f(int)->int }", "", "def f(:", "def f(n): return n", "def f(n): return abs(n)", "def f(n): return max(n, -n)")
	wantCalls(t, solved(t, Options{Evaluations: 48}, p)[0], Exposes, "f(-1)")
}

func TestDistanceLeadsWhereChanceDoesNot(t *testing.T) {
	p := posed(t, "F { f(int, int)->int }", "f(1, 2)", "def f(x, y):\n  if y > 100000 and 3 * x + 7 == y:\n    return 1\n  return 0")
	for strategy, want := range map[Strategy]int{Search: 4, Random: 3} {
		if r := solved(t, Options{Strategy: strategy, Evaluations: 3000, Seed: 1}, p)[0]; r.Before != 1 || r.After != want || r.Branches != 4 {
			t.Errorf("%s went from %d to %d of %d branches: %v", strategy, r.Before, r.After, r.Branches, callsFor(r, ""))
		}
	}
}

func TestASeedRepeatsExactlyWhateverTheJobs(t *testing.T) {
	p := posed(t, "F { f(String, int)->int }", `f("ab", 1)`,
		"def f(s, n):\n  if len(s) > n > 2 and s[n] == s[0]:\n    return n % 7\n  return s.count('a') if n % 97 == len(s) else 0",
		"def f(s, n): return 0", "def f(s, n): return 0 * n")
	p.Mutants = []Mutant{{System: cube.System{Parent: 1, Language: "python", Source: "def f(s, n): return int(len(s) > 20)"}}}
	run := func(seed uint64, jobs int) Result {
		r := solved(t, Options{Options: runner.Options{Jobs: jobs}, Evaluations: 500, Seed: seed}, p)[0]
		r.Elapsed = 0
		return r
	}
	first := run(1, 1)
	if again := run(1, 3); first.Tests == nil || !reflect.DeepEqual(first, again) {
		t.Errorf("one seed gave\n%+v\n%+v", first, again)
	}
	if other := run(2, 1); reflect.DeepEqual(first, other) {
		t.Errorf("two seeds gave %v", callsFor(first, ""))
	}
}

func TestASlowSystemIsShownWellPastTheLimit(t *testing.T) {
	p := posed(t, "F { f(int)->int }", "f(10)\nf(3)",
		"#\ndef f(n):\n  a, b = 0, 1\n  for _ in range(n): a, b = b, a + b\n  return a", "def f(n): return n if n < 2 else f(n - 1) + f(n - 2)")
	p.Preconditions = []cube.Precondition{{Operation: "f", Code: "0 <= n <= 500"}}
	r := solved(t, Options{Options: runner.Options{Timeout: 200 * time.Millisecond}, Evaluations: 500}, p)[0]
	slow := callsFor(r, Slows)
	if len(slow) != 1 {
		t.Fatalf("the tests are %v", callsFor(r, ""))
	}
	// The limit falls at about 30.
	if n, _ := strconv.Atoi(strings.Trim(slow[0], "f()")); n < 45 || n > 500 {
		t.Errorf("%s is near the edge, or invalid", slow[0])
	}
}

func TestSurvivingMutantsAreKilledByFewTests(t *testing.T) {
	const source = "def f(n): return 1 if n >= 700 else 0"
	p := posed(t, "F { f(int)->int }", "f(5)\nf(9000)", source)
	for _, change := range []string{"> 700", ">= 701", "> 699 + 0 * n"} {
		p.Mutants = append(p.Mutants, Mutant{System: cube.System{Parent: 1, Language: "python", Source: strings.Replace(source, ">= 700", change, 1)}, Line: 1})
	}
	r := solved(t, Options{Evaluations: 400}, p)[0]
	wantCalls(t, r, "", "f(700)")
	wantCalls(t, r, Kills, "f(700)")
}

func TestFlakyCandidatesAreDroppedAndDenialsCounted(t *testing.T) {
	p := posed(t, "F { f(int)->int }", "f(0)",
		"import random\ndef f(n):\n  if n < 0:\n    return random.getrandbits(60)\n  if n == 9:\n    open('"+t.TempDir()+"/x', 'w')\n  return 0")
	r := solved(t, Options{Evaluations: 150}, p)[0]
	if wantCalls(t, r, "", "f(9)"); r.Flaky == 0 || r.After != r.Branches-1 {
		t.Errorf("%d were flaky, and %d of %d branches are taken", r.Flaky, r.After, r.Branches)
	}
	if len(r.Denied) != 1 {
		t.Errorf("denied: %v", r.Denied)
	}
}

func TestAnErraticOperationCostsNoOtherItsTests(t *testing.T) {
	const stack = "import random\nclass S:\n  def __init__(s): s.xs = []\n  def push(s, x): s.xs.append(x)\n  def stamp(s): return random.random() + %d\n" +
		"  def roll(s): return random.getrandbits(60)\n  def size(s): return min(len(s.xs), %d)\n"
	p := posed(t, "S { push(int)->void stamp()->double roll()->long size()->int }", "push(1); size() -> 1",
		fmt.Sprintf(stack, 0, 99), fmt.Sprintf(stack, 1, 99), fmt.Sprintf(stack, 2, 5))
	r := solved(t, Options{Evaluations: 300}, p)[0]
	if calls := callsFor(r, Exposes); len(calls) != 1 || strings.Count(calls[0], "push(") != 6 || strings.Contains(calls[0], "stamp") || r.Flaky == 0 {
		t.Errorf("%d were flaky, and these expose: %q", r.Flaky, calls)
	}
}

func TestCancellingKeepsWhatWasConfirmed(t *testing.T) {
	p := posed(t, "F { f(List<int>)->int }", "f([3])", "#\n"+largest, largestToo, largestOrZero)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	// The comparator is asked about every disagreement, so the search has long confirmed the first by the time that this is called often.
	asked := 0
	p.Systems[1].Source = "def f(xs): return max(xs) + 1e-9"
	p.Comparator = func(sheet.Row) string {
		if asked++; asked == 3000 {
			cancel()
		}
		return "tolerance:0.1"
	}
	p.Preconditions = []cube.Precondition{{Operation: "f", Code: "len(xs) < 9 and all(abs(x) < 1000 for x in xs)"}}
	var kept Result
	err := Run(ctx, Options{Evaluations: 1e6}, 1, func(int) (*Problem, error) { return p, nil }, func(_ int, _ *Problem, r Result) error {
		kept = r
		return nil
	})
	if !errors.Is(err, context.Canceled) || len(callsFor(kept, Exposes)) != 1 {
		t.Errorf("got %v and %v", err, callsFor(kept, ""))
	}
}

func TestWithoutTestsTheDocumentationShowsWhatToPass(t *testing.T) {
	p := posed(t, "F { f(Object)->int }", "", `
def f(span):
    """f(('12:30', '(14:05)')) is 1."""
    (a, _), (b, _) = (x.strip('()').split(':') for x in span)
    return 1 if int(a) < int(b) else 0`)
	if r := solved(t, Options{Evaluations: 300}, p)[0]; r.After != r.Branches || r.Branches == 0 {
		t.Errorf("%v take %d of %d branches", callsFor(r, ""), r.After, r.Branches)
	}
}
