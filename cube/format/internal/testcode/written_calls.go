package testcode

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube/sheet"
	"srmlab/cube/syntax"
	"srmlab/cube/value"
)

// invocation is a call in any of the languages.
type invocation struct {
	syntax.Node
	receiver syntax.Node
	name     string
	// arguments leaves out those that Python passes by name.
	arguments []syntax.Node
	named     map[string]syntax.Node
}

func invocationOf(n syntax.Node) (c invocation, ok bool) {
	c.Node = n.Bare()
	switch function := c.Field("function"); c.Kind {
	case "method_invocation":
		c.receiver, c.name = c.Field("object").Bare(), c.Field("name").Text
	case "object_creation_expression", "new_expression":
		c.name, _, _ = strings.Cut(c.Field("type").Text+c.Field("constructor").Text, "<")
	case "call", "call_expression":
		if c.name = function.Text; isKind(function, "attribute", "member_expression", "selector_expression") {
			c.receiver, c.name, _ = member(function)
		}
	default:
		return c, false
	}
	c.named = map[string]syntax.Node{}
	for _, argument := range c.Field("arguments").Children {
		if argument.Kind == "keyword_argument" {
			c.named[argument.Field("name").Text] = argument.Field("value")
		} else {
			c.arguments = append(c.arguments, argument)
		}
	}
	return c, true
}

// argument returns the one with a name, or else the one at an index.
func (c invocation) argument(at int, name string) syntax.Node {
	if n, given := c.named[name]; given {
		return n
	}
	return syntax.Node{Children: c.arguments}.Child(at)
}

// libraries have functions with the names of operations, as math has gcd.
var libraries = []string{
	"math", "statistics", "np", "numpy", "str", "random", "strings", "sort", "slices",
	"Math", "Arrays", "Collections", "Objects", "String", "Integer", "Long", "Double", "List", "JSON",
}

// inspectors are the built-in functions with which tests look into a result.
var inspectors = []string{"len", "isinstance", "type", "all", "any", "sum", "min", "max", "abs", "str", "bool", "float", "tuple", "hasattr"}

// call adds the row for a call of the system, or computes one that only spells a literal.
func (s *script) call(n syntax.Node) (t term, err error) {
	c, _ := invocationOf(n)
	op, declared := s.Operation(c.name)
	variable, isVariable := variableName(c.receiver)
	held, bound := s.variables[variable]
	bound = bound && isVariable
	free := c.receiver.Kind == "" || c.receiver.Kind == "identifier" && !bound && !slices.Contains(libraries, variable)
	creates := isKind(n, "object_creation_expression", "new_expression")
	switch {
	case free && s.isClass(c.name) && (creates || !declared || len(s.in.Operations) == 0 || op.Name != c.name && len(c.arguments) != len(op.Parameters)),
		free && s.language == "go" && !declared && (c.name == "New" || s.isClass(strings.TrimPrefix(c.name, "New"))):
		return s.add(sheet.Row{Operation: sheet.Create, Target: s.subject()}, &c)
	case free && s.language == "go" && c.name == "new" && s.isClass(c.argument(0, "").Text):
		return s.add(sheet.Row{Operation: sheet.Create, Target: s.subject()}, nil)
	case free && declared && !creates && len(s.in.Operations) > 0:
		return s.add(sheet.Row{Operation: op.Name}, &c)
	case free && c.name == "candidate" && len(s.in.Methods()) == 1:
		return s.add(sheet.Row{Operation: s.in.Methods()[0].Name}, &c)
	case bound && held.row == 0:
		return t, s.grow(variable, c)
	}
	if t, known, err := s.builtIn(c); known {
		return t, err
	}
	if free && !creates {
		if slices.Contains(inspectors, c.name) {
			return t, unreadable(n, "computes something, and a sheet can only compare a result with a literal")
		} else if !declared {
			return t, unfit{DroppedForeign, "it calls " + shortened(c.name)}
		}
		return s.add(sheet.Row{Operation: c.name}, &c)
	}
	target, err := s.term(c.receiver)
	switch {
	case err != nil && target.row == 0 && !isKind(c.receiver, "attribute", "field_access", "member_expression"), err == nil && target.row == 0:
		return t, unreadable(n, "is neither a literal nor a call of the system")
	case err != nil:
		return t, err
	case !s.isInstance(target):
		return t, unreadable(n, "works on a result, which a sheet can only compare")
	}
	return s.add(sheet.Row{Operation: op.Name, Target: target.cell()}, &c)
}

func (s *script) isInstance(t term) bool {
	made := s.rows[t.row-1].Operation
	op, _ := s.Operation(made)
	result, _, _ := strings.Cut(string(op.Result), "<")
	return made == sheet.Create || len(s.in.Operations) == 0 || result != "" && s.isClass(result)
}

func (s *script) add(row sheet.Row, c *invocation) (term, error) {
	if c != nil {
		places, err := s.places(row.Operation, *c)
		if err != nil {
			return term{}, err
		}
		row.Arguments = slices.Grow(row.Arguments, len(places))[:len(places)]
		for i, n := range c.Field("arguments").Children {
			t, err := s.term(n)
			if err != nil {
				return t, err
			}
			row.Arguments[places[i]] = t.cell()
		}
	}
	s.rows = append(s.rows, row)
	return term{row: len(s.rows)}, nil
}

// places returns the position of each argument, since a sheet has no names for them.
func (s *script) places(operation string, c invocation) (places []int, err error) {
	var names []string
	if len(c.named) > 0 {
		names = s.parameterNames(operation)
	}
	arguments := c.Field("arguments").Children
	for at, n := range arguments {
		if n.Kind == "keyword_argument" {
			at = slices.Index(names, n.Field("name").Text)
		}
		switch {
		case at < 0:
			return nil, unreadable(n, "names no parameter")
		case at >= len(arguments):
			return nil, unreadable(n, "passes over a parameter, and a sheet gives arguments by position")
		case slices.Contains(places, at):
			return nil, unreadable(n, "gives a parameter twice")
		}
		places = append(places, at)
	}
	return places, nil
}

// parameterNames are those of the source, which the model saw, or else the interface's.
func (s *script) parameterNames(operation string) (names []string) {
	within, name := s.source, operation
	if operation == sheet.Create {
		within, _ = s.source.Find(func(n syntax.Node) bool { return n.Kind == "class_definition" && s.isClass(n.Field("name").Text) })
		name, operation = "__init__", s.in.Name
	}
	definition, found := within.Find(func(n syntax.Node) bool {
		return n.Kind == "function_definition" && sheet.SameName(n.Field("name").Text, name)
	})
	if at := slices.IndexFunc(s.in.Operations, func(op sheet.Operation) bool { return op.Name == operation }); !found && at >= 0 {
		return s.in.Operations[at].Names
	}
	for _, n := range definition.Field("parameters").Children {
		if strings.HasPrefix(n.Text, "*") {
			break // what follows has no position
		}
		if first, is := n.Find(func(n syntax.Node) bool { return n.Kind == "identifier" }); is && first.Text != "self" && first.Text != "cls" {
			names = append(names, first.Text)
		}
	}
	return names
}

// grow follows a test that fills a list or a map before it passes it.
func (s *script) grow(variable string, c invocation) error {
	t := s.variables[variable]
	more, err := s.items(t.Kind, c.arguments)
	switch {
	case err != nil:
		return err
	case t.Kind == value.Map && c.name == "put" && len(more.Items) == 2:
	case (t.Kind == value.List || t.Kind == value.Set) && slices.Contains([]string{"add", "append", "push"}, c.name) && len(more.Items) == 1:
	default:
		return unreadable(c.Node, "is not a call of the system")
	}
	t.Items = slices.Concat(t.Items, more.Items)
	s.variables[variable], s.steps = t, s.steps+len(t.Items)/16
	return nil
}

// builtIn reads the functions that wrap a literal, or that say how a result is to be compared.
func (s *script) builtIn(c invocation) (t term, known bool, err error) {
	name, first := c.name, c.argument(0, "expected")
	if c.receiver.Kind != "" && c.receiver.Text != "pytest" {
		name = c.receiver.Text + "." + name
	}
	switch name {
	case "Arrays.asList", "List.of", "Collections.singletonList", "Arguments.of", "arguments":
		t, err = s.items(value.List, c.arguments)
	case "Integer.valueOf", "Long.valueOf", "Double.valueOf", "Boolean.valueOf", "Character.valueOf", "ArrayList", "LinkedList", "int64", "int", "float64":
		t, err = s.term(first)
	case "list":
		if t, err = s.literal(first); err == nil && !t.isSequence() {
			err = unreadable(c.Node, "is not a literal")
		}
		t.Kind = value.List
	case "len":
		if t = s.variables[first.Text]; !t.isSequence() {
			return t, false, nil
		}
		t = term{Value: wholeNumber(len(t.Items))}
	case "range":
		t, err = s.counted(c)
	case "sorted", "set":
		if t, err = s.term(first); name == "set" && t.isSequence() {
			t.Kind = value.Set
		}
		t.comparator = "set"
	case "round":
		t, err = s.term(first)
		t.comparator = tolerance(0.5 * math.Pow(10, -s.number(c.argument(1, "ndigits"), 0)))
	case "approx":
		t, err = s.literal(first)
		relative := 1e-6
		if c.argument(2, "abs").Kind != "" {
			relative = 0
		}
		t.comparator = tolerance(max(s.number(c.argument(1, "rel"), relative)*magnitude(t.Value), s.number(c.argument(2, "abs"), 1e-12)))
	default:
		return t, false, nil
	}
	return t, true, err
}

// counted reads Python's range.
func (s *script) counted(c invocation) (term, error) {
	t := term{Value: value.Value{Kind: value.List}}
	from, to, step := 0.0, s.number(c.argument(0, ""), math.NaN()), s.number(c.argument(2, ""), 1)
	if len(c.arguments) > 1 {
		from, to = to, s.number(c.argument(1, ""), math.NaN())
	}
	count := math.Ceil((to - from) / step)
	if !(count < maxFolded/8) {
		return t, unreadable(c.Node, "is not a short list")
	}
	for i := 0.0; i < count; i++ {
		t.Items = append(t.Items, value.Value{Kind: value.Int, Text: strconv.FormatInt(int64(from+i*step), 10)})
	}
	s.steps += len(t.Items) / 16
	return t, nil
}

// number returns the value of an argument, or the default if it is absent, or else NaN.
func (s *script) number(n syntax.Node, absent float64) float64 {
	if n.Kind == "" {
		return absent
	}
	t, err := s.literal(n)
	if v, is := t.Real(); is && err == nil {
		return v.Number
	}
	return math.NaN()
}

// magnitude returns the largest size of a number in a value.
func magnitude(v value.Value) (most float64) {
	if number, is := v.Real(); is && !math.IsInf(number.Number, 0) && !math.IsNaN(number.Number) {
		return math.Abs(number.Number)
	}
	for _, item := range v.Items {
		most = max(most, magnitude(item))
	}
	return most
}

func tolerance(distance float64) string {
	return "tolerance:" + strconv.FormatFloat(distance, 'g', 6, 64)
}
