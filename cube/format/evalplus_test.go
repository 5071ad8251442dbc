package format

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"srmlab/cube/value"
)

func evalPlusProblem(entry, base, plus, assertion string) *problem {
	quoted, _ := json.Marshal(assertion)
	return &problem{id: "T/1", entry: entry, fields: map[string]json.RawMessage{
		"base_input": []byte(base), "plus_input": []byte(plus), "assertion": quoted, "atol": []byte("0"),
	}}
}

func TestEvalPlusInputsRegainTheirTypes(t *testing.T) {
	for _, c := range []struct{ assertion, inputs, want string }{
		{``, `[[[1], 2.0, {"b": 1, "a": Infinity}, 9007199254740993]]`, `f([1], 2.0, {"b": 1, "a": Infinity}, 9007199254740993)`},
		{`assert set(f((1, 2), [")"])) == {1}`, `[[[3, [4]], [5], [6]]]`, `f((3, [4]), [5], [6])`},
		{`assert f ([(1, 2)], {"a": (1,)})`, `[[[[], [1]], {"b": [2, 3]}]]`, `f([(), (1,)], {"b": (2, 3)})`},
		{`assert f((1, (2, 3)))`, `[[[1, [2, [3, [4]]]]]]`, `f((1, (2, (3, (4,)))))`},
		{"assert f((1, 2))\nassert f([1])\nassert f(x)", `[[[1, 2]]]`, `f([1, 2])`},
		{`assert f([{1, 2}, {}])`, `[[[[3], [], [[4]]]]]`, `f([{3}, {}, [[4]]])`},
		{`assert f(0, 1j, "1j")`, `[["2", "(-0-1j)", "1j"]]`, `f(2.0, complex(-0.0, -1.0), "1j")`},
		{`assert f(0)`, `[["2"]]`, `f("2")`},
	} {
		tests, err := evalPlusTests(evalPlusProblem("f", c.inputs, "{}", c.assertion), Options{})
		if err != nil || len(tests) != 1 || tests[0].Name != c.want {
			t.Errorf("%s after %q gives %+v (%v), want %s", c.inputs, c.assertion, tests, err, c.want)
		}
	}
}

func TestEvalPlusTestsAreDistinctAndTagged(t *testing.T) {
	long := strings.Repeat("é", 100)
	p := evalPlusProblem("f", `[[1], [1], ["`+long+`a"]]`, `[[1], [1.0], ["`+long+`b"]]`, "")
	all, err := evalPlusTests(p, Options{})
	if err != nil {
		t.Fatal(err)
	}
	var tags []string
	for _, test := range all {
		tags = append(tags, test.Tags...)
		if len([]rune(test.Name)) > maxInputName || test.Sheet[0].Expected.Outcome != value.AsReference {
			t.Errorf("%s is too long, or expects %v", test.Name, test.Sheet[0].Expected)
		}
	}
	if !slices.Equal(tags, []string{"base", "base", "plus", "plus"}) || all[1].Name == all[3].Name {
		t.Fatalf("the tests are %+v", all)
	}
	if base, _ := evalPlusTests(p, Options{BaseOnly: true}); len(base) != 2 || base[1].Name != all[1].Name {
		t.Errorf("the base tests are %+v", base)
	}
}

func TestEvalPlusProblemsWithARuleOfTheirOwn(t *testing.T) {
	for _, c := range []struct{ entry, input, want string }{
		{"other", `[1]`, "evalplus"},
		{"Diff", `[[1], [2]]`, "set"},
		{"check_str", `["a"]`, "not-none"},
		{"find_zero", `[[-10, 2.5]]`, "root:([-10,2.5],0)"},
		{"surface_Area", `[6, 4]`, "also:96.0"},
		{"surface_Area", `["6", 4]`, "evalplus"},
		{"digit_distance_nums", `[9, 123]`, "also:9"},
		{"digit_distance_nums", `[-9, 123]`, "evalplus"},
	} {
		tests, err := evalPlusTests(evalPlusProblem(c.entry, "["+c.input+"]", "", ""), Options{})
		if err != nil || tests[0].Sheet[0].Expected.Comparator != c.want {
			t.Errorf("%s on %s gives %+v (%v), want the comparator %s", c.entry, c.input, tests, err, c.want)
		}
	}
}

func TestEarlyEvalPlusLacksTheLaterRules(t *testing.T) {
	for entry, want := range map[string]string{
		"Diff": "evalplus", "surface_Area": "evalplus", "digit_distance_nums": "evalplus", "check_str": "not-none", "sum_div": "also:0",
	} {
		tests, err := evalPlusTests(evalPlusProblem(entry, "[[6, 4]]", "", ""), Options{EarlyEvalPlus: true})
		if err != nil || tests[0].Sheet[0].Expected.Comparator != want {
			t.Errorf("%s gives %+v (%v), want the comparator %s", entry, tests, err, want)
		}
	}
}

func TestMalformedEvalPlusFieldsAreNamed(t *testing.T) {
	for _, c := range [][2]string{{"base_input", `[1]`}, {"plus_input", `"[[1]]"`}, {"plus_input", `[[1`}, {"atol", `"small"`}, {"atol", `-1`}} {
		p := evalPlusProblem("f", `[[1]]`, `[]`, "")
		p.fields[c[0]] = []byte(c[1])
		if _, err := evalPlusTests(p, Options{}); err == nil || !strings.Contains(err.Error(), c[0]+" of T/1") {
			t.Errorf("%s = %s: %v", c[0], c[1], err)
		}
	}
}
