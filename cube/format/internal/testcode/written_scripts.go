package testcode

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/format/internal/mask"
	"srmlab/cube/sheet"
	"srmlab/cube/syntax"
)

// scriptNames are all that a script may use beside the function and its own variables.
// Any other name could be the tested source's, which another system need not have.
var scriptNames = map[string][]string{
	"python": strings.Fields(`math self abs all any bool chr dict divmod enumerate filter float frozenset int isinstance len list map max min
		ord pow range repr reversed round set sorted str sum tuple type zip`),
	"javascript": strings.Fields(`assert Array BigInt Infinity JSON Map Math NaN Number Object Set String isFinite isNaN undefined`),
}

// binders are the nodes that give names values, with the field that has the names.
var binders = map[string]string{
	"assignment": "left", "for_statement": "left", "for_in_clause": "left", "lambda": "parameters",
	"variable_declarator": "name", "for_in_statement": "left", "arrow_function": "parameter",
}

// IsFunction reports whether the interface is one function, which the source defines at its top level under that very name.
func (of Tested) IsFunction() bool {
	ops := of.Methods()
	return len(ops) == 1 && regexp.MustCompile(`(?m)^(?:def|function|const|let|var) +`+regexp.QuoteMeta(ops[0].Name)+`\b`).MatchString(of.Source)
}

// keepScript makes a script test of some statements that no sheet can say, with the set-up before them, and reports whether it could.
func (s *script) keepScript(statements []syntax.Node, from, to int, why error) bool {
	if u, _ := errors.AsType[unfit](why); u.reason != DroppedUnreadable && u.reason != DroppedNegative || s.scripted != s.language || scriptNames[s.language] == nil || len(s.Tests) >= maxWritten || from > maxWrittenRows {
		return false
	}
	needed := slices.DeleteFunc(slices.Clone(statements[:from]), func(n syntax.Node) bool {
		return holds(n, isAssertion) || strings.HasPrefix(n.Kind, "import_") || n.Child(0).Kind == "string"
	})
	own, function := syntax.Node{Children: statements[from:to]}, s.in.Methods()[0].Name
	all := syntax.Node{Children: append(needed, own.Children...)}
	bound := boundNames(all.Children, binders)
	s.steps += len(joined(all.Children)) / 16
	if !holds(own, isAssertion) || !mentions(all, function) || bound[function] || !s.isClosed(all, function, bound) {
		return false
	}
	code := "(() => {\n" + joined(all.Children) + "\n})();\n"
	if s.language == "python" {
		code = s.pythonScript(all)
	}
	s.Tests = append(s.Tests, cube.Test{Name: shortened(oneLine(statements[from].Text)), Sheet: sheet.ScriptTest(s.language, code)})
	return true
}

// isClosed reports whether code is sound, and uses no name that it does not bring along.
func (s *script) isClosed(n syntax.Node, function string, bound map[string]bool) bool {
	switch owner, name, isMember := member(n); {
	case n.Broken || isKind(n, "yield", "await", "await_expression") || n.Kind == "string" && strings.Contains(n.Text, "\n"):
		return false
	case isMember:
		return (owner.Text != "self" || strings.HasPrefix(name, "assert")) && s.isClosed(owner, function, bound)
	case n.Kind == "keyword_argument":
		// Another system may name its parameters otherwise.
		return slices.Contains([]string{"key", "reverse", "rel_tol", "abs_tol", "places", "delta", "msg"}, n.Field("name").Text) && s.isClosed(n.Field("value"), function, bound)
	case n.Kind == "identifier":
		return n.Text == function || bound[n.Text] || slices.Contains(scriptNames[s.language], n.Text)
	}
	return !slices.ContainsFunc(n.Children, func(child syntax.Node) bool { return !s.isClosed(child, function, bound) })
}

// pythonScript keeps the statements in a function, so that their variables hide none of the system's names.
func (s *script) pythonScript(all syntax.Node) string {
	var lines []string
	if mentions(all, "math") {
		lines = append(lines, "import math")
	}
	if mentions(all, "self") {
		lines = append(lines, "import unittest", "self = unittest.TestCase()")
	}
	for _, n := range all.Children {
		indent := mask.Margin(s.code[strings.LastIndexByte(s.code[:n.Start], '\n')+1:])
		for line := range strings.SplitSeq(n.Text, "\n") {
			lines = append(lines, strings.TrimPrefix(line, indent))
		}
	}
	return "def _test():\n    " + strings.Join(lines, "\n    ") + "\n_test()\n"
}
