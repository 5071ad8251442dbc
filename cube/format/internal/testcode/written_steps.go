package testcode

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"srmlab/cube/sheet"
	"srmlab/cube/syntax"
)

const (
	// maxWrittenRows bounds a sheet, and maxWrittenSteps the work on one reply's passage, whose loops are unrolled.
	maxWrittenRows  = 1000
	maxWrittenSteps = 200_000
)

// unfit is the error of code that cannot be a sheet.
type unfit struct{ reason, detail string }

func (u unfit) Error() string { return u.detail }

func unreadable(n syntax.Node, why string) error {
	return unfit{DroppedUnreadable, "`" + shortened(oneLine(n.Text)) + "` " + why}
}

// script follows one test's code, statement by statement, and writes down its calls.
type script struct {
	*program
	rows      sheet.Sheet
	variables map[string]term
}

func (p *program) newScript() *script { return &script{program: p, variables: map[string]term{}} }

func (s *script) fork() *script {
	return &script{program: s.program, rows: slices.Clone(s.rows), variables: maps.Clone(s.variables)}
}

// stateless reports whether each call so far stands alone, as those of a plain function do.
func (r *Collector) stateless(rows sheet.Sheet) bool {
	return len(r.in.Methods()) <= 1 && !slices.ContainsFunc(rows, func(row sheet.Row) bool {
		return row.Operation == sheet.Create || row.Operation != rows[0].Operation || len(row.Arguments) == 0
	})
}

// Apart makes a test of each call of a plain function, so that one wrong assertion costs no other.
func (r *Collector) Apart(rows sheet.Sheet) []sheet.Sheet {
	if len(rows) < 2 || !r.stateless(rows) || rows.Holds(sheet.Reference) {
		return []sheet.Sheet{rows}
	}
	return slices.Collect(slices.Chunk(rows, 1))
}

// test follows the statements of a test, and keeps its sheets or says why not.
func (s *script) test(name string, statements []syntax.Node, then func() error) {
	dropped, whole := len(s.Dropped), true
	var err error
	for i := 0; i < len(statements); i++ {
		before := len(s.rows)
		if err = s.statement(statements[i]); err == nil {
			continue
		} else if errors.Is(err, errLeaves) {
			err = nil
			break
		} else if s.steps >= maxWrittenSteps || !s.stateless(s.rows) || len(s.in.Methods()) != 1 {
			break
		}
		if s.isCheck(statements[i]) {
			if !s.keepScript(statements, i, i+1, err) {
				s.fail(statements[i].Text, err)
			}
		} else if s.keepScript(statements, i, len(statements), err) {
			i = len(statements)
		} else {
			break
		}
		s.rows, err, whole = s.rows[:before], nil, false
		maps.DeleteFunc(s.variables, func(_ string, t term) bool { return t.row > before })
	}
	if err == nil && then != nil {
		err = then()
	}
	switch {
	case err != nil:
		s.Dropped = s.Dropped[:dropped]
		s.fail(name, err)
	case len(s.rows) > 0 || whole:
		for _, part := range s.Apart(s.rows) {
			// What is left of an assertion that is no sheet is no test.
			if whole || slices.ContainsFunc(part, func(row sheet.Row) bool { return row.Expected != nil }) {
				s.Keep(name, part)
			}
		}
	}
}

func (s *script) fail(name string, err error) {
	why, _ := errors.AsType[unfit](err)
	s.Drop(name, why.reason, why.detail)
}

func (s *script) all(statements []syntax.Node) error {
	for _, n := range statements {
		if err := s.statement(n); err != nil {
			return err
		}
	}
	return nil
}

func (s *script) spend() error {
	if s.steps++; s.steps > maxWrittenSteps || len(s.rows) > maxWrittenRows {
		return unfit{DroppedSurplus, "it is too long"}
	}
	return nil
}

func (s *script) statement(n syntax.Node) error {
	if err := s.spend(); err != nil {
		return err
	}
	if n.Broken {
		return unfit{DroppedSyntax, "`" + shortened(oneLine(n.Text)) + "` has a syntax error"}
	}
	if s.checksMessage(n) {
		return nil
	} else if isLoop(n) {
		return s.loop(n)
	}
	switch n.Kind {
	case "pass_statement", "empty_statement", "import_statement", "import_from_statement", "string":
		return nil
	case "block", "statement_block", "statement_list", "expression_statement", "await_expression", "lexical_declaration", "variable_declaration",
		"var_declaration", "var_spec_list", "const_declaration":
		return s.all(n.Children)
	case "local_variable_declaration", "field_declaration":
		return s.all(slices.DeleteFunc(slices.Clone(n.Children), func(n syntax.Node) bool { return n.Kind != "variable_declarator" }))
	case "variable_declarator", "var_spec", "const_spec":
		if n.Field("value").Kind == "" && s.language == "go" && s.isClass(n.Field("type").Text) {
			made, err := s.add(sheet.Row{Operation: sheet.Create, Target: s.subject()}, nil)
			return errors.Join(err, s.bind(n.Field("name"), made))
		} else if n.Field("value").Kind == "" {
			return nil
		}
		return s.assign(n.Field("name"), n.Field("value"))
	case "assignment", "assignment_expression", "short_var_declaration", "assignment_statement":
		if operator := n.Field("operator").Text; operator != "" && operator != "=" {
			break
		}
		return s.assign(n.Field("left"), n.Field("right"))
	case "assert_statement":
		return s.condition(n.Child(0), true)
	case "with_statement":
		return s.withRaises(n)
	case "try_statement":
		return s.tryAndFail(n)
	case "if_statement":
		return s.failsIf(n)
	case "return_statement", "continue_statement":
		if s.language == "go" && len(n.Children) == 0 {
			return map[string]error{"return_statement": errLeaves, "continue_statement": errContinues}[n.Kind]
		}
	case "type_declaration":
		s.declare(n)
		return nil
	case "method_reference":
		call, _ := syntax.Parse("java", n.Child(0).Text+"."+n.Child(1).Text+"();") // the grammar exists
		return s.all(call.Children)
	case "call", "method_invocation", "call_expression", "object_creation_expression", "new_expression":
		if done, err := s.helper(n); done {
			return err
		}
		_, err := s.term(n)
		return err
	}
	return unreadable(n, "is not a call, an assignment or an assertion")
}

func (s *script) assign(left, right syntax.Node) error {
	if done, err := s.helper(right); done {
		s.variables[left.Text] = term{isError: true} // as assertThrows returns it
		return err
	}
	t, err := s.term(right)
	if err != nil {
		return err
	}
	return s.bind(left, t)
}

// mayBeError reports whether the second name for a result in Go is that of its error. Where it is blank, the source says.
func (s *script) mayBeError(name syntax.Node, t term) bool {
	return strings.Contains(strings.ToLower(name.Text), "err") || name.Text == "_" && holds(s.source, func(n syntax.Node) bool {
		return sheet.SameName(n.Field("name").Text, s.rows[t.row-1].Operation) && strings.HasSuffix(n.Field("result").Text, "error)")
	})
}

// bind gives a name its value, or each of several names an item.
func (s *script) bind(names syntax.Node, t term) error {
	if name, ok := variableName(names); ok {
		s.variables[name] = t
		return nil
	}
	switch {
	case names.Kind == "expression_list" && len(names.Children) == 1:
		return s.bind(names.Child(0), t)
	case s.language == "go" && len(names.Children) == 2 && t.row > 0 && s.mayBeError(names.Child(1), t):
		return errors.Join(s.bind(names.Child(0), t), s.bind(names.Child(1), term{row: t.row, isError: true}))
	case names.Kind == "object_pattern" && t.row == 0:
		for _, name := range names.Children {
			item, found := t.field(name.Text)
			if s.variables[name.Text] = item; !found {
				return unreadable(names, "names what the case lacks")
			}
		}
		return nil
	case !isKind(names, "pattern_list", "tuple_pattern", "array_pattern", "expression_list") || t.row != 0 || len(names.Children) != len(t.Items):
		return unreadable(names, "is not a variable")
	}
	for i, name := range names.Children {
		if err := s.bind(name, term{Value: t.Items[i]}); err != nil {
			return err
		}
	}
	return nil
}
