package value_test

import (
	"math/rand"
	"strings"
	"testing"

	"srmlab/cube/value"
)

func expectation(t *testing.T, comparator, text string) value.Output {
	t.Helper()
	o := output(t, text)
	o.Comparator = comparator
	return o
}

func TestComparators(t *testing.T) {
	// Each case lists the results that pass and those that fail, with semicolons between them.
	for _, c := range []struct{ comparator, expected, pass, fail string }{
		{"python", `1`, `1; True; 1.0; 1+0j`, `"1"; [1]; 2; 1.0000000001`},
		{"python", `[0, (1, 2)]`, `[False, (True, 2.0)]`, `[0, [1, 2]]; (0, (1, 2)); [0]; [None, (1, 2)]`},
		{"python", `{1: {0, 2}}`, `{True: {2.0, False}}`, `{"1": {0, 2}}; {1: [0, 2]}; {1: {0}}`},
		{"python", `nan`, ``, `nan; 0`},
		{"python", `[nan]`, ``, `[nan]`},
		{"python", `"NaN"`, `"NaN"`, `nan; b"NaN"`},
		{"python", `2**53 + 1`, `2**53 + 1`, `2**53; 9007199254740992.0`},

		{"javascript", `1`, `true; "1"; " 1.0 "; "0x1"; 1.0`, `[1]; "one"; null; "1_"; {}`},
		{"javascript", `false`, `0; ""; "0"`, `null; []; "false"; nan`},
		{"javascript", `"1"`, `1; true`, `"1.0"; "01"`},
		{"javascript", `null`, `null`, `0; ""; false; []`},
		{"javascript", `nan`, `nan`, `"NaN"; 0`},
		{"javascript", `[1, {"2": "3"}]`, `["1", {2: 3}]; (1, Thing{"2": 3})`, `[1, {"2": 3, "4": null}]; [1, [3]]; [1]; "1,3"`},
		{"javascript", `{1, 2}`, `{"2", true}`, `{1, "1"}; [1, 2]`},

		{"go", `[1, 2]`, `[1.0, 2.0]; ["1", "2"]; ["1 2"]; "[1 2]"; b"\x01\x02"`, `[2, 1]; [[1, 2]]; [1.5, 2]`},
		{"go", `{"a": 1, "b": null}`, `{"b": "<nil>", "a": 1.0}`, `{"a": 1}; {"a": true, "b": null}`},
		{"go", `nan`, `nan`, `inf`},
		{"go", `[]`, `[""]`, `null; {}`},

		{"tolerance:1e-6", `[2.5]`, `[2.5000000001]`, `[]; 2.5; [2.5, 2.5]; (2.5,); [2.50001]; ["2.5"]`},
		{"tolerance:1e-6", `0.3`, `0.30000000000000004`, `nan; inf; null`},
		{"tolerance:1e-6", `10**5000`, `10**5000`, `10**5000 + 1; 2**53; inf`},
		{"tolerance:1e-6", `2**53 + 1`, `2**53 + 1`, `2**53; 9007199254740992.0`},
		{"tolerance:2", `2**53`, `9007199254740994.0`, `2**53 + 1`},
		{"tolerance", `{"a": 1, "b": inf}`, `{"b": inf, "a": 1.0000001}`, `{"a": true, "b": inf}; {"a": 1, "b": -inf}; {"a": 1}`},

		{"evalplus", `[2.5]`, `[2.5000000001]`, `[]; 2.5; [2.5, 2.5]; (2.5,); [2.50001]`},
		{"evalplus", `0.3`, `0.30000000000000004`, `nan; inf`},
		{"evalplus", `1e9`, `10**9; 1000000090.0`, `1000000110.0`},
		{"evalplus", `1`, `True; 1.0`, `1.0000000001`},
		{"evalplus", `[[0.5]]`, `[[0.5]]`, `[[0.5000000001]]`},
		{"evalplus:0.01", `[[0.5], 1]`, `[[0.505], 1.001]`, `[[0.52], 1]`},
		{"evalplus:1e-6", `2**53`, `2**53`, `2**53 + 1`},
		{"also:0", `7`, `7; 0; 0.0`, `1; None`},
		{"set", `(4, 5)`, `[5, 4, 4]; {4.0, 5}; {4: 0, 5: 0}`, `[4]; [4, 5, 6]; 4; None`},
		{"set", `[]`, `set(); ""`, `None`},
		{"not-none", `Match{"text": "a"}`, `True; Match{"text": "b"}; 0`, `None; False`},
		{"not-none", `None`, `None; False`, `True; ""`},
		{"root:([-6,11,-6,1],1e-4)", `1.0`, `1.0; 2; 3.00001`, `0; 3.001; nan; inf; "1"; [1.0]`},
		{"root:([1,1],1e-4)", `5.0`, `-1.0`, `5.0`},
		{"root:1", `1`, ``, `1`},
		{"any", `True`, `False; None`, ``},
		{"from-a-later-version", `2`, `2.0`, `3`},
	} {
		expected := expectation(t, c.comparator, c.expected)
		for want, results := range map[bool]string{true: c.pass, false: c.fail} {
			for got := range strings.SplitSeq(results, "; ") {
				if got != "" && (value.Rule{}).Accepts(expected, output(t, got)) != want {
					t.Errorf("%s of %s accepts %s: %t, want %t", c.comparator, c.expected, got, !want, want)
				}
			}
		}
		for _, outcome := range []value.Outcome{value.Exception, value.Timeout, value.Crash, value.Missing} {
			if (value.Rule{}).Accepts(expected, value.Output{Outcome: outcome, Text: expected.Text}) {
				t.Errorf("%s accepts the outcome %s", c.comparator, outcome)
			}
		}
	}
}

func TestComparatorProperties(t *testing.T) {
	for seed := range 2000 {
		v := values(2).Example(seed)
		a, b := v.Output(), values(seed%3).Example(seed/2).Output()
		// Another spelling of a, which no comparison of texts can accept.
		respelled := value.Output{Outcome: value.Returned, Text: " " + shuffled(v, rand.New(rand.NewSource(int64(seed)))).Literal()}
		accepts := func(comparator string, expected, got value.Output) bool {
			expected.Comparator = comparator
			return (value.Rule{}).Accepts(expected, got)
		}
		for _, name := range []string{"python", "go", "tolerance:0", "evalplus", "not-none"} {
			if accepts(name, a, a) != accepts(name, a, respelled) {
				t.Fatalf("seed %d: %s tells %s from %s", seed, name, a, respelled)
			}
		}
		for _, name := range []string{"python", "javascript", "go", "tolerance:0.5", "set", "not-none"} {
			if accepts(name, a, b) != accepts(name, b, a) {
				t.Fatalf("seed %d: %s is not symmetric on %s and %s", seed, name, a, b)
			}
		}
		if accepts("python", a, b) && !accepts("evalplus:1", a, b) || accepts("tolerance:0", a, b) && a.Key() != b.Key() {
			t.Fatalf("seed %d: a stricter comparator accepts more, on %s and %s", seed, a, b)
		}
	}
}
