package testcode

import (
	"slices"
	"strings"

	"srmlab/cube/syntax"
	"srmlab/cube/value"
)

// readPython reads the function check(candidate), which the harness or the
// tests' own last lines call with the entry point.
func (s *Suite) readPython() error {
	source := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(s.Harness)
	root, err := syntax.Parse("python", source)
	if err != nil {
		return err
	}
	run := "check(" + s.Entry + ")"
	var check syntax.Node
	var around []syntax.Node
	for _, n := range root.Children {
		switch text := oneLine(n.Text); {
		case n.Kind == "function_definition" && n.Field("name").Text == "check" && check.Kind == "":
			check = n
		case text != run && text != "def test_check(): "+run && text != "test_check()" && n.Child(0).Field("left").Text != "METADATA":
			around = append(around, n)
		}
	}
	parameters := check.Field("parameters").Children
	switch s.Broken = root.Broken; {
	case !root.Broken && check.Kind == "":
		s.addPython(root.Children, s.Entry, source, "", "")
	case root.Broken || len(parameters) != 1 || parameters[0].Kind != "identifier" || slices.ContainsFunc(around, func(n syntax.Node) bool { return !isPythonSetUp(n) }):
		s.addScript(run, source+"\n"+run+"\n")
	default:
		// The statements stay in a function, so that their variables hide none of the subject's names.
		head := strings.TrimLeft(joined(around)+"\ndef check("+parameters[0].Text+"):\n", "\n")
		s.addPython(check.Field("body").Children, parameters[0].Text, source, head, run+"\n")
	}
	return nil
}

func isPythonSetUp(n syntax.Node) bool {
	return isKind(n, "import_statement", "import_from_statement", "function_definition", "class_definition", "decorated_definition") ||
		n.Kind == "expression_statement" && isKind(n.Child(0), "assignment", "augmented_assignment", "string")
}

func (s *Suite) addPython(statements []syntax.Node, candidate, source, head, tail string) {
	// `assert True` holds wherever any other test can run.
	if rest := slices.DeleteFunc(slices.Clone(statements), func(n syntax.Node) bool {
		return n.Kind == "assert_statement" && n.Child(0).Bare().Kind == "true"
	}); len(rest) > 0 {
		statements = rest
	}
	variables := boundNames(statements, map[string]string{"assignment": "left", "for_statement": "left", "function_definition": "name"})
	s.addBody(body{
		statements: statements,
		variables:  variables,
		compare: func(n syntax.Node) (comparison, bool) {
			c, ok := pythonComparison(n, candidate)
			return c, ok && !variables[candidate]
		},
		asserts: func(n syntax.Node) bool {
			return !isPythonSetUp(n) && (mentions(n, candidate) || holds(n, func(n syntax.Node) bool {
				return isKind(n, "assert_statement", "raise_statement") || n.Kind == "identifier" && strings.HasPrefix(n.Text, "assert")
			}))
		},
		script: func(needed []syntax.Node) string {
			line := source[strings.LastIndexByte(source[:statements[0].Start], '\n')+1 : statements[0].Start]
			indent := line
			if strings.TrimSpace(line) != "" {
				indent = "    " // the body was on the line of its def
			}
			code := head
			for _, n := range needed {
				code += indent + n.Text + "\n"
			}
			return code + tail
		},
	})
}

func pythonComparison(statement syntax.Node, candidate string) (c comparison, ok bool) {
	test := statement.Child(0).Bare()
	if statement.Kind != "assert_statement" || test.Kind != "comparison_operator" || len(test.Children) != 2 || test.Field("operators").Text != "==" {
		return c, false
	}
	c, ok = compared(test.Child(0), test.Child(1), candidate, pythonLiteral)
	c.comparator = "python"
	return c, ok
}

var pythonCollections = map[string]value.Kind{"list": value.List, "tuple": value.Tuple, "set": value.Set}

func pythonLiteral(n syntax.Node) (value.Value, bool) {
	switch n = n.Bare(); n.Kind {
	case "integer", "float", "true", "false", "none":
		return parsed(n.Text)
	case "unary_operator":
		return signedLiteral(n.Field("operator").Text, n.Field("argument"), pythonLiteral)
	case "string":
		return pythonString(n)
	case "list", "tuple", "set":
		return collection(pythonCollections[n.Kind], n.Children, pythonLiteral)
	case "dictionary":
		if items, ok := pairs(n.Children, "pair"); ok {
			return collection(value.Map, items, pythonLiteral)
		}
	case "call":
		return value.Value{Kind: value.Set}, n.Text == "set()"
	}
	return value.Value{}, false
}

// pythonString leaves out the few escapes that value.Parse reads otherwise than Python.
func pythonString(n syntax.Node) (value.Value, bool) {
	opening := n.Child(0).Text
	prefix := strings.TrimRight(opening, `"'`)
	content := strings.TrimSuffix(n.Text[len(opening):], opening[len(prefix):])
	switch prefix = strings.ToLower(prefix); {
	case prefix == "r", prefix == "" && !strings.Contains(content, `\`):
		return value.Of(content), true
	case prefix != "" && prefix != "b", strings.Contains(content, `\/`), strings.Contains(content, `\N`), strings.Contains(content, "\\\n"),
		strings.Contains(strings.ToLower(content), `\ud`), prefix == "b" && strings.Contains(strings.ToLower(content), `\u`):
		return value.Value{}, false
	}
	return parsed(n.Text)
}
