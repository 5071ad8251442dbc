package testcode

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube/format/internal/mask"
	"srmlab/cube/lazy"
	"srmlab/cube/syntax"
	"srmlab/cube/value"
)

// role is what a member of a file, a class or a suite is to a test framework.
type role int

const (
	aBystander role = iota
	aScope
	aSetUp
	aTest
	aLoop
	aStatement
)

var (
	setUpName  = lazy.Regexp(`^(?:setUp|setUpClass|setup|setup_method|setup_function|setup_class)$`)
	setUpMark  = lazy.Regexp(`@(?:[\w.]+\.)?Before(?:Each|All|Class)?\b`)
	skipMark   = lazy.Regexp(`@(?:[\w.]+\.)?(?:Ignore|Disabled|skip|xfail)\b`)
	importLine = lazy.Regexp(`\brequire\(|^if\s*\(?\s*(?:__name__|require\.main)|^(?:unittest\.main|pytest\.main|check|test\w*)\(\w*\)`)
)

// function returns a definition without its decorators, and those or its annotations.
func function(n syntax.Node) (definition syntax.Node, marks []syntax.Node) {
	if n.Kind == "decorated_definition" {
		return n.Field("definition"), n.Children[:len(n.Children)-1]
	} else if n.Child(0).Kind == "modifiers" {
		return n, n.Child(0).Children
	}
	return n, nil
}

// role also returns the body of a scope or a set-up, and notes types and fixtures.
func (p *program) role(n syntax.Node) (role, syntax.Node) {
	definition, marks := function(n)
	name, body, marked := definition.Field("name").Text, definition.Field("body"), joined(marks)
	c, _ := invocationOf(n.Child(0))
	callback := c.argument(len(c.arguments)-1, "").Field("body")
	_, tabled := eachOf(c)
	switch isCall := n.Kind == "expression_statement" && callback.Kind != "" && p.language == "javascript"; {
	case n.Kind == "ERROR":
		return aScope, n
	case isKind(definition, "class_definition", "class_declaration") && !p.isClass(name):
		return aScope, body
	case isCall && (c.name == "describe" || c.name == "suite"):
		return aScope, callback
	case isCall && (c.name == "beforeEach" || c.name == "before"):
		return aSetUp, callback
	case isCall && (c.name == "test" || c.name == "it" || tabled):
		return aTest, n
	case p.declaresTests(n):
		return aLoop, n
	case n.Kind == "type_declaration":
		p.declare(n)
	case !isFunction(definition):
		if !isKind(definition, "class_definition", "class_declaration", "import_declaration", "import_statement", "import_from_statement", "package_declaration") && !importLine().MatchString(n.Text) {
			return aStatement, n
		}
	case strings.Contains(marked, "autouse=True") || setUpMark().MatchString(marked) || setUpName().MatchString(name):
		return aSetUp, syntax.Node{Kind: "block", Children: untilYield(body.Children)}
	case strings.Contains(marked, "fixture"):
		p.fixtures[name] = definition
	case testHeads["java"]().MatchString(marked) || strings.HasPrefix(strings.ToLower(name), "test") && name != "TestMain",
		(name == "main" || name == "check") && holds(body, isAssertion):
		return aTest, n
	}
	return aBystander, n
}

// declare notes Go's types, which give a table's fields their names.
func (p *program) declare(n syntax.Node) {
	for _, spec := range n.Children {
		p.types[spec.Field("name").Text] = spec.Field("type")
	}
}

// untilYield leaves out what a fixture does after the test.
func untilYield(statements []syntax.Node) []syntax.Node {
	if at := slices.IndexFunc(statements, func(n syntax.Node) bool { return n.Kind == "return_statement" || n.Child(0).Kind == "yield" }); at >= 0 {
		return statements[:at]
	}
	return statements
}

// test reads one test, once for each of its cases. The fault is that of its set-up.
func (p *program) test(base *script, n syntax.Node, fault error) {
	definition, marks := function(n)
	name, body := definition.Field("name").Text, definition.Field("body")
	c, isCall := invocationOf(n.Child(0))
	table, tabled := eachOf(c)
	if isCall && n.Kind == "expression_statement" {
		name, body = strings.Trim(c.argument(0, "").Text, "\"'`"), c.argument(len(c.arguments)-1, "").Field("body")
	}
	p.met += len(testHeads[p.language]().FindAllString(mask.Code(p.language, n.Text), -1))
	statements := []syntax.Node{body}
	if isKind(body, "block", "statement_block") {
		statements = body.Children
	}
	var cases []map[string]term
	switch {
	case n.Broken:
		fault = unfit{DroppedSyntax, "it has a syntax error"}
	case skipMark().MatchString(joined(marks)):
		fault = unfit{DroppedUnreadable, "it is marked to be skipped"}
	case fault == nil && tabled:
		cases, fault = base.fork().each(table, c.argument(len(c.arguments)-1, ""))
	case fault == nil:
		cases, fault = base.fork().cases(definition, marks)
	}
	if fault != nil {
		base.fail(name, fault)
		return
	}
	for i, variables := range cases {
		s, title := base.fork(), name
		if len(cases) > 1 {
			title = fmt.Sprintf("%s[%d]", name, i+1)
		}
		for variable, t := range variables {
			s.variables[variable] = t
		}
		if err := s.useFixtures(definition, 0); err != nil {
			s.fail(title, err)
		} else if expected := annotationValue(marks, "Test", "expected"); expected.Kind != "" {
			s.test(title, nil, func() error { return s.throws(definition, expected, func() error { return s.all(statements) }) })
		} else {
			s.test(title, statements, nil)
		}
	}
}

// annotationValue returns an element of one of Java's annotations, which may be its only one.
func annotationValue(marks []syntax.Node, annotation string, keys ...string) syntax.Node {
	for _, mark := range marks {
		for _, n := range mark.Field("arguments").Children {
			if !strings.HasSuffix(mark.Field("name").Text, annotation) {
				break
			} else if n.Kind != "element_value_pair" {
				return n
			} else if slices.Contains(keys, n.Field("key").Text) {
				return n.Field("value")
			}
		}
	}
	return syntax.Node{}
}

// useFixtures gives each parameter of a Python function the value of the fixture that it names.
func (s *script) useFixtures(definition syntax.Node, depth int) error {
	const deepest = 8
	for _, parameter := range signatureOf("", definition, s.language).parameters {
		fixture, exists := s.fixtures[parameter.name]
		if _, bound := s.variables[parameter.name]; bound || !exists || depth > deepest {
			continue
		}
		statements := fixture.Field("body").Children
		setUp := untilYield(statements)
		if err := cmp.Or(s.spend(), s.useFixtures(fixture, depth+1), s.all(setUp)); err != nil {
			return err
		}
		if len(setUp) < len(statements) {
			result := statements[len(setUp)].Child(0)
			if result.Kind == "yield" {
				result = result.Child(0)
			}
			t, err := s.term(result)
			if s.variables[parameter.name] = t; err != nil {
				return err
			}
		}
	}
	return nil
}

// cases returns the variables of each run of a test that is parametrised, or else one run without any.
func (s *script) cases(definition syntax.Node, marks []syntax.Node) ([]map[string]term, error) {
	all := []map[string]term{{}}
	for _, mark := range marks {
		names, rows, err := s.table(definition, mark)
		if err != nil {
			return nil, err
		} else if names == nil {
			continue
		} else if len(all)*len(rows) > maxWritten {
			return nil, unfit{DroppedSurplus, "it has too many cases"}
		}
		var product []map[string]term
		for _, earlier := range all {
			for _, row := range rows {
				if len(row) != len(names) {
					return nil, unreadable(mark, "has a case of another length")
				}
				variables := map[string]term{}
				for name, t := range earlier {
					variables[name] = t
				}
				for i, name := range names {
					variables[strings.TrimSpace(name)] = term{Value: row[i]}
				}
				product = append(product, variables)
			}
		}
		all = product
	}
	if len(all) == 0 {
		return nil, unfit{DroppedUnreadable, "it has no case"}
	}
	return all, nil
}

// table reads pytest's parametrize and JUnit's CsvSource and ValueSource. It returns no names for any other mark.
func (s *script) table(definition, mark syntax.Node) (names []string, rows [][]value.Value, err error) {
	if c, _ := invocationOf(mark.Child(0)); c.name == "parametrize" {
		spelled, errNames := s.literal(c.argument(0, "argnames"))
		cases, err := s.literal(c.argument(1, "argvalues"))
		if names = strings.Split(spelled.Text, ","); spelled.isSequence() {
			names = nil
			for _, name := range spelled.Items {
				names = append(names, name.Text)
			}
		}
		for _, item := range cases.Items {
			if rows = append(rows, item.Items); len(names) == 1 && !spelled.isSequence() {
				rows[len(rows)-1] = []value.Value{item}
			}
		}
		return names, rows, cmp.Or(errNames, err)
	}
	marks, parameters := []syntax.Node{mark}, signatureOf("", definition, s.language).parameters
	lines, values := annotationValue(marks, "CsvSource", "value"), annotationValue(marks, "ValueSource", "ints", "longs", "doubles", "strings", "booleans", "chars")
	if lines.Kind == "" && values.Kind == "" {
		return nil, nil, nil
	}
	for _, p := range parameters {
		names = append(names, p.name)
	}
	items, err := s.items(value.List, slices.Concat(lines.Children, values.Children))
	for _, item := range items.Items {
		row := []value.Value{item}
		if lines.Kind != "" {
			row = csvCase(item.Text, parameters)
		}
		rows = append(rows, row)
	}
	return names, rows, err
}

var csvField = lazy.Regexp(`^\s*('[^']*'|[^,]*?)\s*(,|$)`)

// csvCase converts the fields of a line as JUnit does: by the parameter's type, and an empty one to null.
func csvCase(line string, parameters []parameter) (row []value.Value) {
	for more := true; more; {
		match := csvField().FindStringSubmatch(line)
		line, more = line[len(match[0]):], match[2] != ""
		v, ok := parsed(match[1])
		if text := len(row) < len(parameters) && parameters[len(row)].declared.Text == "String"; match[1] == "" {
			v = value.Value{}
		} else if text || !ok {
			v = value.Of(strings.TrimSuffix(strings.TrimPrefix(match[1], "'"), "'"))
		}
		row = append(row, v)
	}
	return row
}
