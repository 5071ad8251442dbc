package value_test

import (
	"fmt"
	"math/rand"
	"reflect"
	"slices"
	"strings"
	"testing"

	"srmlab/cube/value"
)

func rule(t testing.TB, text string) value.Rule {
	t.Helper()
	r, err := value.ParseRule(text)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestEachOptionOfEquality(t *testing.T) {
	read := func(text string) value.Output {
		if thrown, ok := strings.CutPrefix(text, "!"); ok {
			return value.Output{Outcome: value.Exception, Text: thrown}
		}
		return output(t, text)
	}
	for _, c := range []struct {
		rule, a, b string
		equal      bool
	}{
		{"default", "[2]", "[2.0]", true},
		{"strict-numbers", "[2]", "[2.0]", false},
		{"strict-numbers,tolerance", "2", "2.0000001", false},
		{"strict-numbers,tolerance", "2.0", "2.0000001", true},
		{"tuples-as-lists", "[(1,2)]", "([1,2],)", true},
		{"tuples-as-lists", "[1,2]", "{1,2}", false},
		{"ignore-order", "[[1,2],3]", "[3,[2.0,1]]", true},
		{"ignore-order", "[1,1,2]", "[1,2,2]", false},
		{"ignore-order", "(1,2)", "[2,1]", false},
		{"ignore-space", `{"a b":" c\n"}`, `{"ab":"c"}`, true},
		{"ignore-space", `["a","b"]`, `["ab"]`, false},
		{"exceptions=message", "!E: a", "!E: b", false},
		{"exceptions=alike", "!E: a", "!F", true},
		{"exceptions=alike", "!E", `"E"`, false},
		{"tolerance", "[1,true]", "[1.0000001,true]", true},
		{"tolerance", "true", "1.0", false},
		{"tolerance", "[1.0,2.0]", "[2.0,1.0]", false},
		{"tolerance", "[NaN,1.0]", "[NaN,1.0000001]", true},
		{"tolerance", "complex(2.0,1e-9)", "2", true},
		{"tolerance", "complex(2.0,1.0)", "2", false},
		{"tolerance", `{1.0:0.5,2:"b"}`, `{1:0.5000001,2:"b"}`, true},
		{"tolerance,ignore-order", `[[1.0000001,"b"],[1.0,"a"]]`, `[[1.0,"b"],[1.0000001,"a"]]`, true},
		{"tolerance=5", "1", "2", false},
		{"tolerance", "9007199254740993", "9007199254740992.0", false},
		{"tolerance", "10**400", "Infinity", false},
	} {
		r, a, b := rule(t, c.rule), read(c.a), read(c.b)
		groups := r.Chain([]value.Output{a, b})
		if got := []bool{groups[0] == groups[1], r.Accepts(a, b), r.Accepts(b, a)}; slices.Contains(got, !c.equal) {
			t.Errorf("under %s, %s and %s: chained and accepted both ways are %v, want %v", c.rule, c.a, c.b, got, c.equal)
		}
	}
}

// lookAlike makes values from so few parts that many are equal under some rule.
func lookAlike(r *rand.Rand, depth int) string {
	pick := func(texts ...string) string { return texts[r.Intn(len(texts))] }
	if depth == 0 || r.Intn(3) == 0 {
		return pick("1", "1.0", "2", "2.0", "1.25", "1.5", "1.75", "NaN", "true", `"a b"`, `"ab"`, "complex(1.0,0.0)")
	}
	return fmt.Sprintf(pick("[%s,%s]", "[%s,%s]", "(%s,%s)", "{%s,%s}", "{%s:%s}"), lookAlike(r, depth-1), lookAlike(r, depth-1))
}

func lookAlikes(t *testing.T, r *rand.Rand, n int) (all []value.Output) {
	for range n {
		if o := output(t, lookAlike(r, 1+r.Intn(4)/3)); !slices.Contains(all, o) {
			all = append(all, o)
		}
	}
	return append(all, value.Raised("E", "a"), value.Raised("E", "b"), value.Raised("F", "a"), value.Output{Outcome: value.Timeout})
}

func anyRule(r *rand.Rand) value.Rule {
	on := func() bool { return r.Intn(2) == 0 }
	return value.Rule{
		StrictNumbers: on(), TuplesAsLists: on(), IgnoreOrder: on(), IgnoreSpace: on(),
		Exceptions: []value.Exceptions{value.ByType, value.ByMessage, value.AllAlike}[r.Intn(3)],
	}
}

// Accepts is computed pair by pair, so it is an equivalence just if it agrees with Key.
func TestKeyIsTheEquivalenceThatVerdictsUse(t *testing.T) {
	for seed := range int64(30) {
		r := rand.New(rand.NewSource(seed))
		rule, outputs := anyRule(r), lookAlikes(t, r, 60)
		for _, a := range outputs {
			if normal, ok := strings.CutPrefix(rule.Key(a), "="); ok && rule.Key(output(t, normal)) != rule.Key(a) {
				t.Fatalf("seed %d, %s: %s is not equal to its own normal form %s", seed, rule, a, normal)
			}
			for _, b := range outputs {
				if rule.Accepts(a, b) != (rule.Key(a) == rule.Key(b)) {
					t.Fatalf("seed %d, %s: Key and Accepts disagree on %s and %s", seed, rule, a, b)
				}
			}
		}
	}
}

func TestOptionsOnlyCoarsenExceptTheStrictOnes(t *testing.T) {
	for name, loosen := range map[string]func(*value.Rule){
		"not strict-numbers": func(r *value.Rule) { r.StrictNumbers = false },
		"tuples-as-lists":    func(r *value.Rule) { r.TuplesAsLists = true },
		"ignore-order":       func(r *value.Rule) { r.IgnoreOrder = true },
		"ignore-space":       func(r *value.Rule) { r.IgnoreSpace = true },
		"exceptions=alike":   func(r *value.Rule) { r.Exceptions = value.AllAlike },
		"tolerance":          func(r *value.Rule) { r.Tolerance = 0.3 },
		"not exceptions=message": func(r *value.Rule) {
			if r.Exceptions == value.ByMessage {
				r.Exceptions = value.ByType
			}
		},
	} {
		merged := false
		for seed := range int64(30) {
			r := rand.New(rand.NewSource(seed))
			fine, outputs := anyRule(r), lookAlikes(t, r, 200)
			coarse := fine
			loosen(&coarse)
			before, after := fine.Chain(outputs), coarse.Chain(outputs)
			for i, group := range before {
				if after[i] != after[group] {
					t.Fatalf("seed %d: %s parts %s from %s, which %s joins", seed, coarse, outputs[i], outputs[group], fine)
				}
				merged = merged || before[after[i]] != group
			}
		}
		if !merged {
			t.Errorf("%s never joined anything", name)
		}
	}
}

// partition spells groups whatever their order.
func partition(outputs []value.Output, groups []int) []string {
	members := map[int][]string{}
	for i, group := range groups {
		members[group] = append(members[group], outputs[i].String())
	}
	var all []string
	for _, texts := range members {
		slices.Sort(texts)
		all = append(all, strings.Join(texts, " "))
	}
	slices.Sort(all)
	return all
}

func TestChainIgnoresOrderAndKeepsIntegersApart(t *testing.T) {
	for seed := range int64(100) {
		r := rand.New(rand.NewSource(seed))
		rule, outputs := anyRule(r), lookAlikes(t, r, 150)
		exact := rule
		rule.Tolerance = []float64{0.1, 0.25, 0.5, 3}[r.Intn(4)]
		groups := rule.Chain(outputs)
		whole := map[int]value.Output{}
		for i, o := range outputs {
			if o.Outcome != value.Returned || strings.Contains(o.Text, ".") {
				continue
			}
			if other, seen := whole[groups[i]]; seen && exact.Key(o) != exact.Key(other) {
				t.Fatalf("seed %d, %s: %s meets %s", seed, rule, o, other)
			}
			whole[groups[i]] = o
		}
		want := partition(outputs, groups)
		r.Shuffle(len(outputs), func(i, j int) { outputs[i], outputs[j] = outputs[j], outputs[i] })
		if got := partition(outputs, rule.Chain(outputs)); !slices.Equal(got, want) {
			t.Fatalf("seed %d, %s: another order gives\n%q instead of\n%q", seed, rule, got, want)
		}
	}
}

func TestChainIsTheClosureOfNearFloats(t *testing.T) {
	rule := value.Rule{Tolerance: 1}
	for seed := range int64(100) {
		r := rand.New(rand.NewSource(seed))
		outputs, want := make([]value.Output, 30), make([]int, 30)
		for i := range outputs {
			outputs[i], want[i] = output(t, fmt.Sprintf("[%.2f,%.2f]", 8*r.Float64(), 8*r.Float64())), i
			for j := range i {
				if old := want[j]; rule.Accepts(outputs[i], outputs[j]) {
					for k := range want[:i] {
						if want[k] == old {
							want[k] = i
						}
					}
				}
			}
		}
		if got := partition(outputs, rule.Chain(outputs)); !slices.Equal(got, partition(outputs, want)) {
			t.Fatalf("seed %d: got %q, want %q", seed, got, partition(outputs, want))
		}
	}
}

// Comparing all pairs would take minutes.
func TestChainOfManyOutputs(t *testing.T) {
	for format, want := range map[string]int{"[0,1.0000000%05d]": 1, "[0.5,%d.5]": 20_000} {
		outputs := make([]value.Output, 20_000)
		for i := range outputs {
			outputs[i] = output(t, fmt.Sprintf(format, i))
		}
		if got := len(partition(outputs, rule(t, "tolerance").Chain(outputs))); got != want {
			t.Errorf("%s: %d groups, want %d", format, got, want)
		}
	}
}

func TestRulesReadBack(t *testing.T) {
	pieces := []string{"f(", ")", ",", " ", "=", `"`, `\`, "tolerance", "ignore-rows", "ignore-order", "2", "@", "*", "é"}
	for seed := range int64(3000) {
		r := rand.New(rand.NewSource(seed))
		want := anyRule(r)
		want.Tolerance = []float64{0, 1e-6, 1e-12, r.Float64(), 1e21}[r.Intn(5)]
		for range r.Intn(3) {
			pattern := ""
			for range 1 + r.Intn(5) {
				pattern += pieces[r.Intn(len(pieces))]
			}
			if !slices.Contains(want.IgnoreRows, pattern) {
				want.IgnoreRows = append(want.IgnoreRows, pattern)
			}
		}
		if got, err := value.ParseRule(want.String()); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: %s reads back as %#v, %v", seed, want, got, err)
		}
	}
}

func TestRulesAsTyped(t *testing.T) {
	for text, want := range map[string]string{
		" Ignore-Order , TOLERANCE = 0.001,":       "tolerance=0.001,ignore-order",
		"ignore-rows=gcd(1, 2), tolerance":         "tolerance=1e-6,ignore-rows=gcd(1, 2)",
		"exceptions=message,exceptions=type":       "default",
		"tolerance=-1":                             "not a number from 0",
		"tolerance=NaN":                            "not a number from 0",
		"ignore-case":                              "no option of equality; there are: tolerance",
		"ignore-order=no":                          "no option of equality",
		"exceptions":                               "by type, by message or all alike",
		"ignore-rows":                              "needs a row's number",
		"ignore-rows=1,ignore-rows=1,ignore-space": "ignore-space,ignore-rows=1",
	} {
		if r, err := value.ParseRule(text); err == nil && r.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %s, %v; want %q", text, r, err, want)
		}
	}
}

func FuzzParseRule(f *testing.F) {
	for _, seed := range []string{"default", "tolerance=1e-6,strict-numbers,exceptions=alike", `ignore-rows="a, tolerance",ignore-rows=f(1, 2),ignore-space`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		r, err := value.ParseRule(text)
		if err != nil {
			return
		}
		if again, err := value.ParseRule(r.String()); err != nil || !reflect.DeepEqual(again, r) {
			t.Fatalf("%q is %#v, which reads back as %#v, %v", text, r, again, err)
		}
	})
}
