package ui_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

// goSolutions are function bodies for MultiPL-E's Go problems. Replacing right
// by wrong in one makes a solution that must fail.
var goSolutions = []struct{ problem, body, right, wrong string }{
	{"53_add", `return x + y`, "+", "-"},
	{"13_greatest_common_divisor", `for b != 0 { a, b = b, a%b }; return a`, "b != 0", "true"},
	{"2_truncate_number", `return number - float64(int(number))`, "float64(int(number))", "int(number)"},
	{"21_rescale_to_unit", `low, high := numbers[0], numbers[0]
for _, x := range numbers { if x < low { low = x }; if x > high { high = x } }
for i := range numbers { numbers[i] = (numbers[i] - low) / (high - low) }
return numbers`, "(high - low)", "high"},
	{"15_string_sequence", `s := "0"; for i := 1; i <= n; i++ { s += fmt.Sprintf(" %d", i) }; return s`, "<=", "<"},
	{"14_all_prefixes", `var all []string; for i := range myString { all = append(all, myString[:i+1]) }; return all`, "i+1", "i"},
	{"3_below_zero", `sum := 0; for _, x := range operations { if sum += x; sum < 0 { return true } }; return false`, "sum +=", "sum -="},
	{"111_histogram", `counts, most := map[string]int{}, 0
for _, c := range test { if c != ' ' { counts[string(c)]++ } }
for _, n := range counts { if n > most { most = n } }
for c, n := range counts { if n < most { delete(counts, c) } }
return counts`, "n < most", "n > most"},
	{"95_check_dict_case", `cases := map[bool]bool{}
for key := range dict { for _, c := range key { if c < 'A' { return false }; cases[c >= 'a'] = true } }
return len(cases) == 1`, "== 1", "<= 1"},
	{"22_filter_integers", `var ints []int; for _, v := range values { if n, ok := v.(int); ok { ints = append(ints, int(n)) } }; return ints`, "(int)", "(float64)"},
	{"8_sum_product", `sum, product := 0, 1; for _, n := range numbers { sum += n; product *= n }; return []interface{}{sum, product}`, "0, 1", "0, 0"},
	{"136_largest_smallest_integers", `var below, above interface{}
for _, n := range lst {
	if n < 0 && (below == nil || n > below.(int)) { below = n }
	if n > 0 && (above == nil || n < above.(int)) { above = n }
}
return []interface{}{below, above}`, "n > 0", "n >= 0"},
	{"127_intersection", `from, to := interval1[0].(int), interval1[1].(int)
if n := interval2[0].(int); n > from { from = n }
if n := interval2[1].(int); n < to { to = n }
for d := 2; d < to-from; d++ { if (to-from)%d == 0 { return "NO" } }
if to-from < 2 { return "NO" }
return "YES"`, "< 2", "< 1"},
}

func TestGoSolutionsGetTheirVerdicts(t *testing.T) {
	t.Parallel()
	needProgram(t, "go")
	l := newLab(t)
	var samples strings.Builder
	for _, s := range goSolutions {
		for _, body := range []string{s.body, strings.Replace(s.body, s.right, s.wrong, 1)} {
			if err := json.NewEncoder(&samples).Encode(map[string]string{"task_id": "HumanEval_" + s.problem, "completion": body + "\n}\n"}); err != nil {
				t.Fatal(err)
			}
		}
	}
	l.write("samples.jsonl", samples.String())
	if _, stderr := l.run("import", "c.srh", "samples.jsonl", "--problems", shared(t, "problems/multiple-go.jsonl.gz")); !strings.Contains(stderr, "added 154 abstractions") {
		t.Errorf("import said %q, want 154 abstractions", stderr)
	}
	l.run("run", "c.srh")
	systems := l.systems("c.srh")
	if len(systems) != 2*len(goSolutions) {
		t.Fatalf("%d systems, want %d", len(systems), 2*len(goSolutions))
	}
	for _, s := range systems {
		if want := []string{"pass", "fail"}[s.Sample]; s.Verdict != want {
			t.Errorf("%s, sample %d: %s, want %s", s.Abstraction, s.Sample, s.Verdict, want)
		}
	}
	// The one solution that does not compile has its own error, at its own line.
	cells := l.matrix("c.srh", "-a", "HumanEval_2_truncate_number")
	if !slices.ContainsFunc(cells, func(c cellRow) bool {
		return c.Outcome == "compile-error" && strings.HasPrefix(c.Value, "line 15: ") && strings.Contains(c.Value, "mismatched types")
	}) {
		t.Errorf("no cell has the compiler's error: %+v", cells)
	}
}
