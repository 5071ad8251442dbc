package testcode

import (
	"slices"
	"strings"

	"srmlab/cube/lazy"
	"srmlab/cube/syntax"
	"srmlab/cube/value"
)

const (
	// anyException is the type that a test expects where it names none, or one above all that a system would throw.
	anyException = "Exception"
	// noSubclass stands in an expected exception's comparator, until Widened, if no subclass will do.
	noSubclass = "exact"
)

// subclasses has the common exceptions of Python's and Java's libraries.
var subclasses = map[string]string{
	"ArithmeticError":           "ZeroDivisionError OverflowError FloatingPointError",
	"LookupError":               "IndexError KeyError",
	"ValueError":                "UnicodeError JSONDecodeError StatisticsError",
	"UnicodeError":              "UnicodeDecodeError UnicodeEncodeError UnicodeTranslateError",
	"RuntimeError":              "RecursionError NotImplementedError",
	"NameError":                 "UnboundLocalError",
	"OSError":                   "FileNotFoundError FileExistsError PermissionError IsADirectoryError NotADirectoryError TimeoutError",
	"IllegalArgumentException":  "NumberFormatException PatternSyntaxException IllegalFormatException InvalidPathException",
	"IndexOutOfBoundsException": "ArrayIndexOutOfBoundsException StringIndexOutOfBoundsException",
	"NoSuchElementException":    "InputMismatchException",
	"DateTimeException":         "DateTimeParseException",
	"IOException":               "FileNotFoundException EOFException UnsupportedEncodingException",
}

var subclassHead = lazy.Regexp(`\bclass\s+(\w+)\s*(?:\(([\w., ]+)\)|\sextends\s+([\w.]+))`)

// Widened returns a written test's expectation so that it accepts the exception thrown, if that is of a class
// under the one named. An output does not tell its superclasses, so they come from the source and a table.
func (of Tested) Widened(want, thrown value.Output) value.Output {
	if want.Comparator == noSubclass {
		want.Comparator = ""
		return want
	}
	actual, all := value.Raised(thrown.ExceptionType(), ""), want.Alternatives()
	above := of.superclasses(innerName(actual.Text))
	for i, one := range all {
		if one.Outcome == value.Exception && one.Text == anyException {
			all[i] = actual
		} else if one.Outcome == value.Exception && slices.Contains(above, innerName(one.Text)) {
			all = append(all, actual)
		}
	}
	if wider, err := value.AnyOf(all...); err == nil {
		return wider
	}
	return want
}

func (of Tested) superclasses(class string) []string {
	parents := map[string][]string{}
	for parent, children := range subclasses {
		for child := range strings.FieldsSeq(children) {
			parents[child] = []string{parent}
		}
	}
	for _, head := range subclassHead().FindAllStringSubmatch(of.Source, -1) {
		parents[head[1]] = strings.Split(head[2]+head[3], ",")
	}
	line := []string{class}
	for i := 0; i < len(line); i++ {
		for _, parent := range parents[line[i]] {
			if parent = innerName(strings.TrimSpace(parent)); !slices.Contains(line, parent) {
				line = append(line, parent)
			}
		}
	}
	return line[1:]
}

// innerName leaves out the package, and any class around this one.
func innerName(class string) string { return class[strings.LastIndexAny(class, ".$")+1:] }

// checksMessage reports whether an assertion is only about an exception that was caught. Its wording is one system's own.
func (s *script) checksMessage(n syntax.Node) bool {
	caught := func(n syntax.Node) bool {
		t := s.variables[n.Text]
		return n.Kind == "identifier" && t.isError && t.row == 0
	}
	calls := func(n syntax.Node) bool {
		_, declared := s.Operation(n.Text)
		return isKind(n, "identifier", "property_identifier") && declared
	}
	return isKind(n, "assert_statement", "expression_statement") && s.isCheck(n) && holds(n, caught) && !holds(n, calls)
}
