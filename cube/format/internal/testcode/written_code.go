package testcode

import (
	"regexp"
	"slices"
	"strings"

	"srmlab/cube/format/internal/chat"
	"srmlab/cube/format/internal/mask"
	"srmlab/cube/lazy"
	"srmlab/cube/syntax"
)

// program is a passage of test code.
type program struct {
	*Collector
	language, code string
	// types are Go's, and fixtures are pytest's, by name.
	types, fixtures map[string]syntax.Node
	// steps counts the work so far, and met the tests.
	steps, met int
}

// testHeads match the line with which a test starts, in masked code.
var testHeads = map[string]func() *regexp.Regexp{
	"python":     lazy.Regexp(`(?m)^[ \t]*(?:async +)?def +test`),
	"java":       lazy.Regexp(`@(?:[\w.]+\.)?(?:Test|ParameterizedTest)\b`),
	"javascript": lazy.Regexp(`(?m)^[ \t]*(?:test|it)\(`),
	"go":         lazy.Regexp(`(?m)^func Test\w*\(\w+ \*testing\.T\)`),
}

func (r *Collector) readCode(language string, p chat.Passage) {
	code, lost := p.Text, ""
	if language == "python" {
		code = mask.Outdented(code, mask.Margin(mask.Code(language, code)))
	}
	if p.Cut && language == "python" {
		code, lost = wholePython(code)
	} else if language != "python" {
		code, lost = wholeBraces(language, code, p.Cut)
	}
	root, _ := syntax.Parse(language, code) // the grammar exists
	pr := &program{Collector: r, language: language, code: code, types: map[string]syntax.Node{}, fixtures: map[string]syntax.Node{}}
	pr.scope(pr.newScript(), root.Children)
	for range len(testHeads[language]().FindAllString(mask.Code(language, code), -1)) - pr.met {
		r.Drop("a test", DroppedSyntax, "a syntax error hides it")
	}
	if name := lostName().FindStringSubmatch(lost); name != nil && p.Cut {
		r.Drop(strings.Join(name[1:], ""), DroppedCutOff, "")
	} else if name != nil {
		r.Drop(strings.Join(name[1:], ""), DroppedSyntax, "a bracket is not closed")
	}
}

var (
	lostName      = lazy.Regexp(`(?:def|func|void) +(\w+)|(?:test|it)\(\s*["']([^"'\n]*)|(\bassert.*)|(@Test)\s*(?:public\s*)?\w*\s*$`)
	containerHead = lazy.Regexp(`\bclass\s[^{};]*\{$|\b(?:describe|suite)\($|\b(?:describe|suite)\([^{};]*\{$`)
)

// wholeBraces takes from code the test that it ends in, if any, and closes the classes or suites around that.
func wholeBraces(language, code string, cut bool) (whole, lost string) {
	masked := mask.Code(language, code)
	var open []byte
	// end is just after the last member of the innermost container, which the first kept of the open brackets make.
	end, kept := 0, 0
	for i := range len(masked) {
		switch c := masked[i]; {
		case mask.Nesting(c) > 0:
			if open = append(open, c); len(open) == kept+1 && c != '[' && containerHead().MatchString(masked[max(0, i-200):i+1]) {
				end, kept = i+1, kept+1
			}
		case mask.Nesting(c) < 0 && len(open) > 0:
			open = open[:len(open)-1]
			if kept = min(kept, len(open)); len(open) == kept && (c == '}' || c == ')' && language == "javascript") {
				end = i + 1
			}
		case c == ';' && len(open) == kept:
			end = i + 1
		}
	}
	if len(open) == 0 && !cut {
		return code, ""
	}
	whole = code[:end]
	for _, c := range slices.Backward(open[:kept]) {
		whole += map[byte]string{'{': "\n}", '(': ")"}[c]
	}
	return whole + "\n", code[end:]
}

// wholePython takes from code the test function or the statement that it ends in.
func wholePython(code string) (whole, lost string) {
	masked := mask.Code("python", code)
	// statement is where the last one starts that is in no function, with its decorators.
	statement, inFunction, decorated := 0, -1, false
	offset, depth := 0, 0
	for line := range strings.Lines(masked) {
		bare := strings.TrimSpace(line)
		if indent := len(mask.Margin(line)); depth <= 0 && bare != "" && (inFunction < 0 || indent <= inFunction) {
			if inFunction = -1; !decorated {
				statement = offset
			}
			if decorated = bare[0] == '@'; strings.HasSuffix(bare, ":") && !strings.HasPrefix(bare, "class ") || strings.HasPrefix(bare, "def ") {
				inFunction = indent
			}
		}
		for i := range len(line) {
			depth += mask.Nesting(line[i])
		}
		offset += len(line)
	}
	if inFunction < 0 && !decorated && depth <= 0 && strings.HasSuffix(code, "\n") {
		return code, ""
	}
	return code[:statement], code[statement:]
}

// scope reads a file, a class or a suite: first what sets up each of its tests, and then those.
func (p *program) scope(outer *script, members []syntax.Node) {
	base := outer.fork()
	var setUp, loose []syntax.Node
	var tests []func()
	var fault error
	for _, n := range members {
		switch role, inner := p.role(n); role {
		case aScope:
			tests = append(tests, func() { p.scope(base, inner.Children) })
		case aSetUp:
			setUp = append(setUp, inner)
		case aTest:
			tests = append(tests, func() { p.test(base, n, fault) })
		case aLoop:
			tests = append(tests, func() { p.declared(base, n, fault) })
		case aStatement:
			loose = append(loose, n)
		}
	}
	if slices.ContainsFunc(loose, func(n syntax.Node) bool { return holds(n, isAssertion) }) {
		p.loose(base, loose)
	}
	for _, n := range loose {
		// A constant that cannot be read matters only to the tests that use it.
		if trial := base.fork(); !holds(n, isAssertion) && holds(n, isAssignment) && trial.statement(n) == nil {
			base = trial
		}
	}
	fault = base.all(setUp)
	for _, test := range tests {
		test()
	}
}

func isAssertion(n syntax.Node) bool {
	return n.Kind == "assert_statement" || isKind(n, "identifier", "property_identifier") && (strings.HasPrefix(n.Text, "assert") || n.Text == "expect" || n.Text == "raises")
}

func isAssignment(n syntax.Node) bool {
	return isKind(n, "assignment", "variable_declarator", "var_spec", "const_spec")
}

// loose reads assertions that are in no function. A new instance begins a new test.
func (p *program) loose(base *script, statements []syntax.Node) {
	from, asserted := 0, false
	for i := 0; i <= len(statements); i++ {
		if i == len(statements) || asserted && holds(statements[i], isAssignment) && holds(statements[i], func(n syntax.Node) bool { return p.isClass(n.Text) }) {
			base.fork().test("", statements[from:i], nil)
			from, asserted = i, false
		} else {
			asserted = asserted || holds(statements[i], isAssertion)
		}
	}
}
