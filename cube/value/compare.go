package value

import (
	"fmt"
	"strings"
)

// A comparator reports whether got meets want. The argument is what follows
// the colon in Output.Comparator.
type comparator func(want, got Value, argument string) bool

func comparatorNamed(name string) comparator {
	switch name {
	case "python":
		return func(want, got Value, _ string) bool { return pythonEqual(want, got) }
	case "javascript":
		return func(want, got Value, _ string) bool { return looselyEqual(want, got) }
	case "go":
		return func(want, got Value, _ string) bool { return goPrinted(want) == goPrinted(got) }
	case "tolerance":
		return withinTolerance
	case "evalplus":
		return evalPlusEqual
	case "also":
		return alsoAccepted
	case "set":
		return sameElements
	case "not-none":
		return samePresence
	case "root":
		return isRoot
	case "any":
		return func(_, _ Value, _ string) bool { return true }
	}
	return nil
}

// comparatorNames lists what CheckComparator takes.
const comparatorNames = "tolerance:1e-6, set, not-none, any, python, javascript, go, evalplus, also:VALUE, root:COEFFICIENTS"

// CheckComparator refuses a comparator that a user has misspelled, which would fall back silently.
func CheckComparator(text string) error {
	name, argument, _ := strings.Cut(text, ":")
	if text != "" && comparatorNamed(name) == nil {
		return fmt.Errorf("there is no comparator %.40q; there are: %s", name, comparatorNames)
	}
	if name == "tolerance" {
		return new(Rule).set(name, argument)
	}
	return nil
}

// compares judges a returned value by o's comparator. One that this version
// does not know falls back to the default equality.
func (o Output) compares(text string) bool {
	name, argument, _ := strings.Cut(o.Comparator, ":")
	// Only NaN fails to meet itself, and a root is judged without the expected value.
	if o.Text == text && name != "root" && !strings.Contains(text, "NaN") {
		return true
	}
	meets := comparatorNamed(name)
	want, errWant := Parse(o.Text)
	got, errGot := Parse(text)
	if meets == nil || errWant != nil || errGot != nil {
		return o.Key() == Output{Outcome: Returned, Text: text}.Key()
	}
	return meets(want, got, argument)
}

func (v Value) isSequence() bool { return v.Kind == List || v.Kind == Tuple }
