package testcode

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube/lazy"
	"srmlab/cube/sheet"
	"srmlab/cube/syntax"
	"srmlab/cube/value"
)

var (
	checkStart   = lazy.Regexp(`^(?:(?:self|console|t|Assert|Assertions)\.)?(?:assert|expect\()|^(?:with|if|try)\b`)
	mayBeBoolean = lazy.Regexp(`(?i)^$|bool|object|any`)
	failure      = lazy.Regexp(`^(?:(?:Assert|Assertions|self|pytest|assert)\.)?fail\(|^t\.(?:Error|Fatal|Fail)\w*\(`)
	remarkCall   = lazy.Regexp(`^(?:print|System\.(?:out|err)\.print\w*|console\.log|t\.(?:Log\w*|Parallel|Helper)|fmt\.Print\w*|super\(\)\.setUp|super\.setUp)\(`)
)

// isCheck reports whether a statement only asserts, so that the rest of a test can do without it.
func (s *script) isCheck(n syntax.Node) bool { return checkStart().MatchString(n.Text) }

// helper follows a call that is an assertion, a subtest or a remark, and reports whether it was one.
func (s *script) helper(n syntax.Node) (done bool, err error) {
	c, _ := invocationOf(n)
	if remarkCall().MatchString(n.Text) {
		return true, nil
	}
	if (c.name == "Run" || c.name == "test") && c.receiver.Text == "t" {
		if err = s.statement(c.argument(1, "").Field("body")); errors.Is(err, errLeaves) {
			err = nil
		}
		return true, err
	}
	if owner, name, _ := member(c.receiver); name == "not" && strings.HasPrefix(owner.Text, "expect(") {
		return true, negative(n)
	}
	// expect(x).toBe(y) and assertThat(x).isEqualTo(y) are equal(x, y).
	if inner, is := invocationOf(c.receiver); is && (inner.name == "expect" || inner.name == "assertThat") {
		c.arguments = append([]syntax.Node{inner.argument(0, "")}, c.arguments...)
	} else if !strings.HasPrefix(c.name, "assert") && !slices.Contains([]string{"assert", "assert.strict", "t.assert", "require"}, c.receiver.Text) && c.name != "raises" {
		return false, nil
	}
	if c.receiver.Text == "assert" && s.language == "go" || c.receiver.Text == "require" {
		c.arguments = c.arguments[min(1, len(c.arguments)):] // testify's first is t
	}
	return true, s.assertion(c)
}

func (s *script) assertion(c invocation) error {
	name := strings.ToLower(strings.TrimPrefix(c.name, "assert"))
	one, two := c.arguments, c.arguments
	// JUnit 4 puts a message first, and JUnit 5 last.
	if s.language == "java" && len(one) > 1 && s.isMessage(one[0]) {
		if one = one[1:]; len(two) > 2 && (!s.isMessage(two[2]) || !s.mayCall(two[1])) {
			two = two[1:]
		}
	}
	only, a, b, third := syntax.Node{Children: one}.Child(0), syntax.Node{Children: two}.Child(0), syntax.Node{Children: two}.Child(1), syntax.Node{Children: two}.Child(2)
	fails, aboutError := map[string]bool{"error": true, "erroris": true, "equalerror": true, "errorcontains": true, "notnil": true, "noerror": false, "nil": false}[name]
	if aboutError && s.expectError(only, fails) {
		return nil
	}
	switch name {
	case "", "ok", "true", "istrue", "tobetruthy":
		return s.condition(only, true)
	case "false", "isfalse", "tobefalsy":
		return s.condition(only, false)
	case "null", "isnone", "nil", "isnull", "tobenull", "tobeundefined":
		return s.is(only, term{})
	case "notnull", "isnotnone", "notnil", "isnotnull":
		return s.present(only)
	case "equals", "arrayequals", "iterableequals", "equal", "same", "is", "listequal", "tupleequal", "setequal", "dictequal", "sequenceequal", "multilineequal",
		"strictequal", "deepstrictequal", "deepequal", "isequalto", "tobe", "toequal", "tostrictequal":
		if s.language == "java" && third.Kind != "" && !s.isMessage(third) {
			return s.equal(a, b, tolerance(s.number(third, 0)))
		} else if s.language == "javascript" && (name == "equal" || name == "deepequal") {
			return s.equal(a, b, "javascript")
		}
		return s.equal(a, b, "")
	case "notequals", "notequal", "notsame", "isnot", "isnotequalto", "notstrictequal", "notdeepequal", "notdeepstrictequal":
		return s.unequal(c.Node, a, b)
	case "countequal":
		return s.equal(a, b, "set")
	case "almostequal", "almostequals":
		return s.equal(a, b, tolerance(s.number(c.named["delta"], 0.5*math.Pow(10, -s.number(c.argument(2, "places"), 7)))))
	case "tobecloseto":
		return s.equal(a, b, tolerance(0.5*math.Pow(10, -s.number(third, 2))))
	case "throws", "throwsexactly", "tothrow":
		if s.language == "java" {
			a, b = b, a
		}
		err := s.throws(c.Node, b, func() error { return s.invoke(a) })
		if err == nil && name == "throwsexactly" {
			s.rows[len(s.rows)-1].Expected.Comparator = noSubclass
		}
		return err
	case "raises", "raisesregex":
		return s.raisedBy(c, name == "raisesregex")
	case "doesnotthrow":
		return s.invoke(a)
	case "all":
		for _, lambda := range slices.DeleteFunc(c.arguments, func(n syntax.Node) bool { return n.Kind == "string_literal" }) {
			if err := s.invoke(lambda); err != nil {
				return err
			}
		}
		return nil
	}
	return unreadable(c.Node, "asserts what a sheet cannot: it compares a call with a literal or an exception")
}

// invoke follows a function without parameters that an assertion is given.
func (s *script) invoke(function syntax.Node) error {
	if body := function.Field("body"); body.Kind != "" {
		return s.statement(body)
	} else if function.Kind == "method_reference" {
		return s.statement(function)
	}
	return unreadable(function, "is not written out as a function")
}

func (s *script) isMessage(n syntax.Node) bool {
	return isKind(n, "string_literal", "lambda_expression") || n.Kind == "binary_expression" && n.Field("operator").Text == "+" && s.isMessage(n.Child(0))
}

// mayCall reports whether an expression is more than a literal.
func (s *script) mayCall(n syntax.Node) bool {
	_, err := s.fork().literal(n)
	return err != nil
}

// condition follows an expression that is to be true, or false.
func (s *script) condition(n syntax.Node, want bool) error {
	n = n.Bare()
	operator, left, right := oneLine(cmp.Or(n.Field("operators").Text, n.Field("operator").Text)), n.Child(0).Bare(), n.Child(1)
	c, isCall := invocationOf(n)
	inner, _ := invocationOf(left)
	equals, differs := slices.Contains([]string{"==", "===", "is"}, operator), slices.Contains([]string{"!=", "!==", "is not"}, operator)
	if operator == "is" && strings.HasPrefix(strings.TrimSpace(n.Text[n.Field("operators").End-n.Start:]), "not ") {
		equals, differs = false, true
	}
	if done, err := s.errorCondition(n, want); done {
		return err
	}
	switch difference := inner.argument(0, "").Bare(); {
	case n.Kind == "not_operator" || operator == "!":
		return s.condition(left, !want)
	case len(n.Children) > 2 && n.Kind == "comparison_operator":
	case want && (operator == "and" || operator == "&&") || !want && operator == "||":
		if err := s.condition(left, want); err != nil {
			return err
		}
		return s.condition(right, want)
	case equals && want || differs && !want:
		return s.equal(left, right, "")
	case equals || differs:
		return s.unequal(n, left, right)
	case strings.EqualFold(inner.name, "abs") && difference.Field("operator").Text == "-" && strings.HasPrefix(operator, map[bool]string{true: "<", false: ">"}[want]):
		return s.equal(difference.Child(0), difference.Child(1), tolerance(s.number(right, 0)))
	case want && c.name == "isclose":
		expected, err := s.fork().literal(c.argument(1, ""))
		if err != nil {
			expected, _ = s.fork().literal(c.argument(0, "")) // where neither is one, equal says so
		}
		return s.equal(c.argument(0, ""), c.argument(1, ""), tolerance(max(s.number(c.named["rel_tol"], 1e-9)*magnitude(expected.Value), s.number(c.named["abs_tol"], 0))))
	case want && isCall && slices.Contains([]string{"equals", "deepEquals", "DeepEqual", "Equal"}, c.name) && len(c.arguments) == 2:
		return s.equal(c.arguments[0], c.arguments[1], "")
	case want && isCall && c.name == "equals" && len(c.arguments) == 1:
		return s.equal(c.receiver, c.arguments[0], "")
	case operator == "":
		return s.truth(n, want)
	}
	return unreadable(n, "is no comparison of a call with a literal")
}

// truth follows a result that is a condition by itself. Python and JavaScript take any value for one.
func (s *script) truth(n syntax.Node, want bool) error {
	got, err := s.term(n)
	if err != nil {
		return err
	}
	if got.row > 0 {
		if op, _ := s.Operation(s.rows[got.row-1].Operation); !mayBeBoolean().MatchString(string(op.Result)) {
			return unreadable(n, "is no boolean, and a sheet cannot say that it counts as one")
		}
	}
	truth, _ := parsed(strconv.FormatBool(want))
	return s.expect(n, got, term{Value: truth})
}

func (s *script) equal(a, b syntax.Node, comparator string) error {
	got, err := s.term(a)
	if err != nil {
		return err
	}
	want, err := s.term(b)
	if err != nil {
		return err
	}
	if got.row == 0 {
		a, got, want = b, want, got
	}
	if want.row != 0 {
		return unreadable(a, "is compared with another call, and a sheet needs a literal")
	}
	want.comparator = cmp.Or(comparator, want.comparator)
	return s.expect(a, got, want)
}

// unequal follows an assertion that two things differ, which a sheet can say only of null.
func (s *script) unequal(whole, a, b syntax.Node) error {
	for _, pair := range [][2]syntax.Node{{a, b}, {b, a}} {
		if isKind(pair[1], "none", "null", "null_literal", "nil") {
			return s.present(pair[0])
		}
	}
	return negative(whole)
}

func negative(n syntax.Node) error {
	return unfit{DroppedNegative, "`" + shortened(oneLine(n.Text)) + "` rules out one answer, and a sheet has to expect one"}
}

func (s *script) is(n syntax.Node, want term) error {
	got, err := s.term(n)
	if err != nil {
		return err
	}
	return s.expect(n, got, want)
}

func (s *script) present(n syntax.Node) error {
	got, err := s.term(n)
	if err != nil || got.row > 0 && s.rows[got.row-1].Operation == sheet.Create {
		return err
	}
	some, _ := parsed("true")
	return s.expect(n, got, term{Value: some, comparator: "not-none"})
}

func (s *script) expect(n syntax.Node, got, want term) error {
	if got.row == 0 || got.isError {
		return unreadable(n, "is not the result of a call")
	}
	expected, row := want.Output(), &s.rows[got.row-1]
	if expected.Comparator = cmp.Or(want.comparator, got.comparator); expected.Comparator == "" && s.language == "python" {
		expected.Comparator = "python"
	}
	switch old := row.Expected; {
	case value.CheckComparator(expected.Comparator) != nil || strings.Contains(expected.Comparator, "NaN"):
		return unreadable(n, "has a tolerance that is not a number")
	case old != nil && old.Outcome == value.Exception && s.language == "go": // what comes with an error is no output
	case old == nil || old.Comparator == "not-none":
		row.Expected = &expected
	case old.Text != expected.Text && expected.Comparator != "not-none":
		return unreadable(n, "is expected to be two things")
	}
	return nil
}

// throws follows code whose last call is to raise one of the types that a node names.
func (s *script) throws(whole, types syntax.Node, code func() error) error {
	before := len(s.rows)
	if err := code(); err != nil {
		return err
	}
	if len(s.rows) == before {
		return unreadable(whole, "calls no operation")
	}
	names := []syntax.Node{types}
	if isKind(types, "tuple", "catch_type") {
		names = types.Children
	}
	var outputs []value.Output
	for _, n := range names {
		if pair, named := n.Find(func(n syntax.Node) bool { return n.Kind == "pair" && n.Field("key").Text == "name" }); named {
			n.Text = strings.Trim(pair.Field("value").Text, `"'`)
		}
		name := strings.TrimSuffix(n.Text, ".class")
		if name = name[strings.LastIndexByte(name, '.')+1:]; !sheet.IsName(name) || slices.Contains([]string{"BaseException", "Throwable", "RuntimeException", "Error"}, name) {
			name = anyException
		}
		outputs = append(outputs, value.Raised(name, ""))
	}
	expected, err := value.AnyOf(outputs...)
	if err != nil {
		return unreadable(whole, "names no exception")
	}
	s.rows[len(s.rows)-1].Expected = &expected
	return nil
}

// raisedBy follows assertRaises(Type, function, arguments...).
func (s *script) raisedBy(c invocation, withPattern bool) error {
	rest := c.arguments[min(len(c.arguments), map[bool]int{false: 1, true: 2}[withPattern]):]
	return s.throws(c.Node, c.argument(0, ""), func() error {
		if len(rest) == 0 {
			return nil
		} else if rest[0].Kind == "lambda" {
			return s.statement(rest[0].Field("body"))
		}
		call := rest[0].Text + "(" + strings.ReplaceAll(joined(rest[1:]), "\n", ",") + ")"
		root, _ := syntax.Parse("python", call) // the grammar exists
		return s.all(root.Children)
	})
}

// withRaises follows Python's with pytest.raises(Type), and a subtest.
func (s *script) withRaises(n syntax.Node) error {
	item := n.Child(0).Child(0).Field("value")
	if item.Kind == "as_pattern" {
		s.variables[item.Field("alias").Text], item = term{isError: true}, item.Child(0)
	}
	body := func() error { return s.statement(n.Field("body")) }
	switch c, _ := invocationOf(item); c.name {
	case "raises", "assertRaises", "assertRaisesRegex":
		return s.throws(n, c.argument(0, "expected_exception"), body)
	case "subTest":
		return body()
	}
	return unreadable(item, "is not an assertion")
}

// tryAndFail follows try { call(); fail(); } catch (Type e) { }.
func (s *script) tryAndFail(n syntax.Node) error {
	body, handler := n.Field("body").Children, n.Child(1)
	if len(n.Children) != 2 || len(body) == 0 || !failure().MatchString(body[len(body)-1].Text) {
		return unreadable(n, "is not straight-line code")
	}
	types, found := handler.Find(func(n syntax.Node) bool { return n.Kind == "catch_type" })
	if !found && handler.Kind == "except_clause" {
		if types = handler.Child(0); types.Kind == "as_pattern" {
			types = types.Child(0)
		}
	}
	return s.throws(n, types, func() error { return s.all(body[:len(body)-1]) })
}
