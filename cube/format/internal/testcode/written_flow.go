package testcode

import (
	"strings"

	"srmlab/cube/syntax"
	"srmlab/cube/value"
)

// A test in Go leaves a case early with these. Where nothing catches one, it is the reason to drop the test.
var (
	errLeaves    = unfit{DroppedUnreadable, "it returns early"}
	errContinues = unfit{DroppedUnreadable, "it has a continue outside a loop"}
)

// failsIf follows Go's if got := f(); got != want { t.Errorf() }, and a choice that the case makes, such as if c.wantErr.
func (s *script) failsIf(n syntax.Node) error {
	if first := n.Field("initializer"); first.Kind != "" {
		if err := s.statement(first); err != nil {
			return err
		}
	}
	condition, then, otherwise := n.Field("condition"), n.Field("consequence"), n.Field("alternative")
	switch taken, known := s.constant(condition); {
	case known && taken:
		return s.statement(then)
	case known:
	case !failure().MatchString(then.Child(0).Text) || otherwise.Kind != "" && s.language != "go":
		return unreadable(n, "is not straight-line code")
	default:
		if err := s.condition(condition, false); err != nil {
			return err
		}
	}
	if otherwise.Kind == "" {
		return nil
	}
	return s.statement(otherwise)
}

// constant evaluates a condition in Go that depends on no call.
func (s *script) constant(n syntax.Node) (truth, known bool) {
	if n = n.Bare(); s.language != "go" {
		return false, false
	} else if n.Field("operator").Text == "!" {
		truth, known = s.constant(n.Child(0))
		return !truth, known
	}
	t, err := s.fork().literal(n)
	return t.String() == "true", err == nil && (t.String() == "true" || t.String() == "false")
}

// errorCondition follows what Go's tests say of an error: err != nil, (err != nil) != c.wantErr and !c.wantErr && got != c.want.
func (s *script) errorCondition(n syntax.Node, want bool) (done bool, err error) {
	operator, left, right := n.Field("operator").Text, n.Child(0).Bare(), n.Child(1)
	compares := operator == "==" || operator == "!="
	if s.language != "go" {
		return false, nil
	}
	if compares && right.Kind == "nil" && s.expectError(left, want == (operator == "!=")) {
		return true, nil
	}
	// A sheet cannot say which error it is.
	if c, _ := invocationOf(n); want && c.receiver.Text == "errors" && (c.name == "Is" || c.name == "As") && s.expectError(c.argument(0, ""), c.argument(1, "").Kind != "nil") {
		return true, nil
	}
	if truth, known := s.constant(right); compares && known && left.Kind == "binary_expression" {
		return true, s.condition(left, truth == (want == (operator == "==")))
	}
	for _, sides := range [][2]syntax.Node{{left, right}, {right, left}} {
		if truth, known := s.constant(sides[0]); known && operator == "&&" && !want {
			if truth {
				err = s.condition(sides[1], false)
			}
			return true, err
		}
	}
	return false, nil
}

// expectError notes whether a call in Go is to fail, and reports whether a node is the error of one.
func (s *script) expectError(n syntax.Node, fails bool) bool {
	t := s.variables[n.Text]
	if !t.isError || t.row == 0 {
		return false
	}
	if fails { // a row that expects nothing must return
		s.rows[t.row-1].Expected = new(value.Raised(anyException, ""))
	}
	return true
}

// goZero is the value of a field that a case leaves out.
func goZero(declared syntax.Node) value.Value {
	text := "null"
	switch name := declared.Text; {
	case name == "bool":
		text = "false"
	case name == "string":
		text = `""`
	case declared.Kind == "slice_type":
		text = "[]"
	case declared.Kind == "map_type":
		text = "{}"
	case strings.HasPrefix(name, "float"):
		text = "0.0"
	case declared.Kind == "type_identifier" && (strings.HasPrefix(strings.TrimPrefix(name, "u"), "int") || name == "byte" || name == "rune"):
		text = "0"
	}
	v, _ := parsed(text)
	return v
}
