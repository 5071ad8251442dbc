package format

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"srmlab/cube"
	"srmlab/cube/sheet"
)

func taken(t testing.TB, p *problem) *cube.Study {
	t.Helper()
	task, err := new(importer).task(posed{problem: p})
	if err != nil {
		t.Fatalf("%s: %v", p.id, err)
	}
	return task.study
}

// outline spells a sheet as its call and expectation, and a script as its code.
func outline(test cube.Test) string {
	row := test.Sheet[0]
	if row.Target.Kind == sheet.Script {
		return "script " + strings.Join(strings.Fields(row.Target.Text), " ")
	}
	return strings.TrimSpace(fmt.Sprintf("%s -> %s %s", test.Name, row.Expected.Text, row.Expected.Comparator))
}

func pythonCheck(lines ...string) string {
	return "def check(candidate):\n    " + strings.Join(lines, "\n    ") + "\n"
}

func javaMain(lines ...string) string {
	return "    }\n    public static void main(String[] args) {\n" + strings.Join(lines, "\n") + "\n    }\n}\n"
}

func goTable(rows ...string) string {
	return "func TestF(t *testing.T) {\n  candidate := f\n  tests := []test{\n" + strings.Join(rows, ",\n") + ",\n  }\n}\n"
}

var suites = []struct {
	name, language, prompt, tests, lql string
	want                               []string
}{
	{"Python literals", "python", "def helper(y):\n    return y\n\ndef f(xs: List[int], *, t: Tuple[int, ...] = ()) -> str:\n", pythonCheck(
		`assert candidate([1, -2.5], (1,)) == 'a\n', "a message"`, `assert {1: None} == (candidate({"b", b"c"}, r"\d"))`,
		`assert candidate([1, -2.5], (1,)) == "a\n"`, `assert True`, `assert candidate("""x"y""") == set()`),
		"f(xs=List[int], t=Object)->str",
		[]string{`f([1, -2.5], (1,)) -> "a\n" python`, `f({"b", b"c"}, "\\d") -> {1:null} python`, `f("x\"y") -> set() python`}},
	{"Python assertions that no sheet can make", "python", "def f(x):\n", pythonCheck(
		`assert candidate(1) == 2`, `assert candidate(1) == 3`, `assert candidate(x=1) == 2`, `assert candidate(true) == 2`,
		`assert candidate({1: 2, True: 3}) == 2`, `assert candidate(1) == 2 == 3`, `assert candidate(f"{1}") == 2`),
		"f(x=Object)->Object",
		[]string{"f(1) -> 2 python", "script def check(candidate): assert candidate(1) == 3 check(f)",
			"script def check(candidate): assert candidate(x=1) == 2 check(f)", "script def check(candidate): assert candidate(true) == 2 check(f)",
			"script def check(candidate): assert candidate({1: 2, True: 3}) == 2 check(f)",
			"script def check(candidate): assert candidate(1) == 2 == 3 check(f)", `script def check(candidate): assert candidate(f"{1}") == 2 check(f)`}},
	{"Python set-up", "python", "def f(x):\n", "import math\nMETADATA = {}\n" + pythonCheck(
		`xs = [1]`, `assert candidate(xs) == 1`, `assert candidate([]) is None`, `assert xs == []`) + "check(f)\n",
		"f(x=Object)->Object",
		[]string{"script import math def check(candidate): xs = [1] assert candidate(xs) == 1 check(f)",
			"script import math def check(candidate): xs = [1] assert candidate([]) is None check(f)",
			"script import math def check(candidate): xs = [1] assert candidate(xs) == 1 assert xs == [] check(f)"}},
	{"Python without check", "python", "def f(x):\n", "assert f(1) == 2\nassert f(2) > 2\n", "f(x=Object)->Object",
		[]string{"f(1) -> 2 python", "script assert f(2) > 2"}},
	{"Python with nothing but assert True", "python", "def f():\n", "def check(c): assert True", "f()->Object",
		[]string{"script def check(c): assert True check(f)"}},
	{"JavaScript", "javascript", "function f(a, b){\n", `const assert = require('node:assert');
		function test() {
		  let candidate = f;
		  assert.deepEqual(candidate({"a": 1, b: [2], 3: null}, 9007199254740993),undefined);
		  assert.deepEqual(candidate(undefined, 1),2);
		}
		test();`, "f(a=Object, b=Object)->Object",
		[]string{`f({"a": 1, "b": [2], "3": null}, 9007199254740992.0) -> null javascript`,
			"script (() => { const assert = require('node:assert'); let candidate = f; assert.deepEqual(candidate(undefined, 1),2); })();"}},
	{"console.assert", "javascript", "const f = (a) => {\n", `const testF = () => {
		  console.assert(f(1) === 'a')
		  console.assert(JSON.stringify(f(2)) === JSON.stringify([1]))
		  console.assert(f(3) === [1])
		  console.assert(f(4) === null)
		}
		testF()`, "f(a=Object)->Object",
		[]string{`f(1) -> "a"`, "f(2) -> [1]", "script (() => { console.assert(f(3) === [1]); })();", "script (() => { console.assert(f(4) === null); })();"}},
	{"Java", "java", "class Problem {\n    public static Optional<Long> f(ArrayList<Float> xs, long n) {\n", javaMain(
		`assert(f((new ArrayList<Float>(Arrays.asList((float)0.1f))), (2l)).equals(Optional.of(-9l)));`,
		`assert(f((new ArrayList<Float>(Arrays.asList())), (2)).equals(Optional.empty()));`,
		`assert(f(new ArrayList<Float>(), 3l).equals(9l));`, `assert(f(new ArrayList<Float>(), 4l).equals(Optional.of(9)));`,
		`assert(f(new ArrayList<Float>(), 5l) == Optional.empty());`),
		"f(xs=ArrayList<Float>, n=long)->Optional<Long>",
		[]string{"f([0.1], 2) -> -9", "f([], 2) -> null", "script assert(f(new ArrayList<Float>(), 3l).equals(9l));",
			"script assert(f(new ArrayList<Float>(), 4l).equals(Optional.of(9)));", "script assert(f(new ArrayList<Float>(), 5l) == Optional.empty());"}},
	{"Go", "go", "package f_test\nfunc f(a, b []float64, m map[string]interface{}) []interface{} {\n", goTable(
		`{ actual: candidate([]float64{1, -2.5}, []float64{}, map[string]interface{}{"k": nil}), expected: []int{4} }`,
		`{ actual: candidate([]int{1}, nil, nil), expected: 1 }`),
		"f(a=float64[], b=float64[], m=Map<string, Object>)->Object[]",
		[]string{`f([1.0, -2.5], [], {"k": null}) -> [4] go`,
			`script func() bool { candidate := f; _ = candidate; return fmt.Sprintf("%v", candidate([]int{1}, nil, nil)) == fmt.Sprintf("%v", 1) }()`}},
}

func TestAssertionsBecomeSheetsOnlyWhereThatMeansTheSame(t *testing.T) {
	for _, c := range suites {
		t.Run(c.name, func(t *testing.T) {
			study := taken(t, &problem{language: c.language, prompt: c.prompt, tests: c.tests})
			var got []string
			for _, test := range study.Tests {
				got = append(got, outline(test))
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(c.want, "\n"))
			}
			if !strings.Contains(study.LQL, "{ "+c.lql+" }") || len(study.Interface().Operations) != 1 {
				t.Errorf("the interface is %s, want %s", study.LQL, c.lql)
			}
		})
	}
}

func FuzzSuites(f *testing.F) {
	for _, c := range suites {
		f.Add(c.language, c.prompt, c.tests)
	}
	f.Fuzz(func(t *testing.T, language, prompt, tests string) {
		task, err := new(importer).task(posed{problem: &problem{language: language, prompt: prompt, tests: tests}})
		if err != nil {
			return
		}
		if len(task.study.Tests) == 0 {
			t.Error("tests were accepted, and none was made")
		}
		if _, err := sheet.ParseLQL(task.study.LQL); err != nil {
			t.Errorf("%s: %v", task.study.LQL, err)
		}
	})
}
