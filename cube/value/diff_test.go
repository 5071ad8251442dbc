package value_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"srmlab/cube/value"
)

func outputOf(t *testing.T, text string) value.Output {
	t.Helper()
	if thrown, ok := strings.CutPrefix(text, "!"); ok {
		return value.Output{Outcome: value.Exception, Text: thrown}
	}
	v, err := value.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return v.Output()
}

func TestDiff(t *testing.T) {
	for _, c := range [][4]string{
		{"", `[1, 2, {"name": "x", "n": 1}]`, `[1, 2.0, {"name": "y", "m": 1}]`, `[2].n: removed 1; [2].name: "x" → "y"; [2].m: added 1`},
		{"", "[1, 2, 3, 4]", "[0, 1, 2, 4]", "[0]: added 0; [2]: removed 3"},
		{"", "[1, 2, 3]", "[1, 2, 3, 4, 5]", "[3]: added 4; [4]: added 5"},
		{"", "[0, 0, 1, 0]", "[0, 1, 1, 0]", "[1]: 0 → 1"},
		{"", "[1, 2, 3]", "[1, 3, 2]", "the same items in another order, from [1]"},
		{"ignore-order", "[1, 2, 2, 3]", "[3, 2, 1, 4]", "[2]: removed 2; [3]: added 4"},
		{"", "(1, 2)", "[1, 3]", "tuple → list; [1]: 2 → 3"},
		{"tuples-as-lists", "(1, 2)", "[1, 3]", "[1]: 2 → 3"},
		{"", `{1: 2, "a b": 1}`, `{"1": 2, "a b": True}`, `[1]: removed 2; ["a b"]: integer → boolean; ["1"]: added 2`},
		{"", `{"a", "b"}`, `{"c", "a"}`, `removed "b"; added "c"`},
		{"strict-numbers", "[2]", "[2.0]", "[0]: integer → float"},
		{"tolerance=1e-6", "[0.1, 0.2, 0.3, NaN]", "[9, 0.1000000001, 0.2000000001, 0.3000000001, NaN]", "[0]: added 9"},
		{"tolerance=1e-6", "{0.5, 1.5}", "{0.5000000001, 2.5}", "removed 1.5; added 2.5"},
		{"tolerance=1e-6", "[2.5]", "2.5", "list → float"},
		{"", `"the quick brown fox jumps over the lazy dog"`, `"the quick brown fox jumps over the lAzy dog"`, `[36:37]: "…s over the l‹a›zy dog" → "…s over the l‹A›zy dog"`},
		{"", `"漢字\n"`, `"漢字"`, `[2:3]: "漢字‹\n›" → "漢字‹›"`},
		{"ignore-space", `"a b c"`, `"abd"`, `[4:5]: "a b ‹c›" → "ab‹d›"`},
		{"", `b"ab"`, `b"a\x00"`, `[1:2]: b"a‹b›" → b"a‹\x00›"`},
		{"", "10**5000", "10**5000+1", "[5000:5001]: …000000000000‹0› → …000000000000‹1›"},
		{"", "!KeyError: a", "1", "exception → value"},
		{"", "!KeyError: a", "!KeyError: b", ""},
		{"", "!KeyError", "!IndexError", "!KeyError → !IndexError"},
		{"exceptions=message", "!KeyError: no a", "!KeyError: no b", `message[3:4]: "no ‹a›" → "no ‹b›"`},
	} {
		rule, err := value.ParseRule(c[0])
		var got []string
		for _, change := range rule.Diff(outputOf(t, c[1]), outputOf(t, c[2]), 10).Changes {
			got = append(got, change.String())
		}
		if err != nil || strings.Join(got, "; ") != c[3] {
			t.Errorf("%s against %s under %q:\ngot  %s\nwant %s (%v)", c[1], c[2], c[0], strings.Join(got, "; "), c[3], err)
		}
	}
}

func TestADiffTakesTheNearestAcceptedValue(t *testing.T) {
	several, err := value.AnyOf(outputOf(t, "!KeyError"), outputOf(t, "[7, 8]"), outputOf(t, "[1, 2]"))
	if d := (value.Rule{}).Diff(several, outputOf(t, "[1, 3]"), 9); err != nil || fmt.Sprint(d.Changes) != "[[1]: 2 → 3]" {
		t.Errorf("%v, %v", d, err)
	}
}

func TestADiffOfHugeValuesIsBounded(t *testing.T) {
	var a, b []string
	for i := range 30_000 {
		a, b = append(a, fmt.Sprint(i)), append(b, fmt.Sprint(-i-1))
	}
	list := func(items []string) string { return "[" + strings.Join(items, ",") + "]" }
	if d := (value.Rule{}).Diff(outputOf(t, list(a)), outputOf(t, list(b)), 5); len(d.Changes) != 5 || d.More != 29_995 {
		t.Errorf("%d changes and %d more", len(d.Changes), d.More)
	}
	for _, other := range []string{`"` + list(b) + `"`, "null"} {
		for _, c := range (value.Rule{}).Diff(outputOf(t, `"`+list(a)+`"`), outputOf(t, other), 5).Changes {
			if n := len(c.A.String() + c.B.String()); n > 600 {
				t.Errorf("a change is %d bytes long", n)
			}
		}
	}
}

func TestADiffIsEmptyExactlyForEqualValues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	atoms := []string{"1", "1.0", "1.0000001", "2", "NaN", "Infinity", "True", "None", `"a"`, `"a "`, `""`, `b"a"`, "complex(1, 0)", "[]", "()", "<instance>"}
	var text func(depth int) string
	text = func(depth int) string {
		if depth == 0 || random.IntN(4) == 0 {
			return atoms[random.IntN(len(atoms))]
		}
		shapes := []string{"[%s, %s]", "(%s, %s)", "{%s, %s}", "{%s: %s}", `P{"x": %s, "y": [%s]}`}
		return fmt.Sprintf(shapes[random.IntN(len(shapes))], text(depth-1), text(depth-1))
	}
	for _, options := range []string{"", "tolerance=1e-6", "strict-numbers", "tuples-as-lists,ignore-order,ignore-space,tolerance=1e-6"} {
		rule, _ := value.ParseRule(options)
		for range 1500 {
			a, b := outputOf(t, text(2)), outputOf(t, text(2))
			if d := rule.Diff(a, b, 9); (len(d.Changes) == 0) != rule.Accepts(a, b) {
				t.Fatalf("%s against %s under %q: %v", a, b, options, d)
			}
		}
	}
}
