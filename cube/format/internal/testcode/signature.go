package testcode

import (
	"cmp"
	"errors"
	"strings"

	"srmlab/cube/sheet"
	"srmlab/cube/syntax"
)

// Signature is the function that a prompt asks for. Types are absent where the
// prompt declares none.
type Signature struct {
	name       string
	parameters []parameter
	result     syntax.Node
}

type parameter struct {
	name     string
	declared syntax.Node
}

// endings complete a prompt that stops at the start of a function's body.
var endings = map[string]string{"python": "\n    pass\n", "java": "\n}}\n", "javascript": "\n}\n", "go": "\n}\n"}

// ReadSignature finds the entry point, if need be in another letter case, or the
// prompt's last function where the problem names none.
func ReadSignature(p Problem) (Signature, error) {
	root, err := syntax.Parse(p.Language, p.Prompt+cmp.Or(p.Canonical, endings[p.Language]))
	if err != nil {
		return Signature{}, err
	}
	found, exact := Signature{name: p.Entry}, false
	for n := range root.All() {
		name := n.Field("name").Text
		if n.Kind == "variable_declarator" {
			n = n.Field("value")
		}
		if !isFunction(n) || name == "" {
			continue
		}
		if name == p.Entry || !exact && strings.EqualFold(name, p.Entry) || p.Entry == "" && n.Start < len(p.Prompt) {
			found, exact = signatureOf(name, n, p.Language), name == p.Entry
		}
	}
	if !sheet.IsName(found.name) {
		return found, errors.New("the prompt declares no function; name the one to test in entry_point")
	}
	return found, nil
}

func isFunction(n syntax.Node) bool {
	return isKind(n, "function_definition", "function_declaration", "method_declaration", "arrow_function", "function_expression", "function")
}

func signatureOf(name string, function syntax.Node, language string) Signature {
	s := Signature{name: name, result: function.Field(map[string]string{"python": "return_type", "java": "type", "go": "result"}[language])}
	if lone := function.Field("parameter"); lone.Kind != "" {
		s.parameters = []parameter{{name: lone.Text}}
	}
	for _, n := range function.Field("parameters").Children {
		declared := n.Field("type")
		switch {
		case isKind(n, "keyword_separator", "positional_separator"):
		case language == "go" && len(n.Children) > 1:
			for _, each := range n.Children[:len(n.Children)-1] {
				s.parameters = append(s.parameters, parameter{each.Text, declared})
			}
		default:
			first, _ := n.Find(func(n syntax.Node) bool { return n.Kind == "identifier" })
			s.parameters = append(s.parameters, parameter{cmp.Or(n.Field("name").Text, first.Text), declared})
		}
	}
	return s
}

// declared returns the type of the parameter at an index.
func (s Signature) declared(i int) syntax.Node {
	if i >= len(s.parameters) {
		return syntax.Node{}
	}
	return s.parameters[i].declared
}

// Name is that of the function.
func (s Signature) Name() string { return s.name }

// LQL spells an interface with this one operation.
func (s Signature) LQL() string {
	parameters := make([]string, len(s.parameters))
	for i, p := range s.parameters {
		if parameters[i] = lqlType(p.declared); sheet.IsName(p.name) {
			parameters[i] = p.name + "=" + parameters[i]
		}
	}
	return "Problem { " + s.name + "(" + strings.Join(parameters, ", ") + ")->" + lqlType(s.result) + " }"
}

// lqlType spells a declared type in LQL, or as Object where LQL cannot.
func lqlType(n syntax.Node) string {
	switch n.Kind {
	case "slice_type":
		return lqlType(n.Field("element")) + "[]"
	case "map_type":
		return "Map<" + lqlType(n.Field("key")) + ", " + lqlType(n.Field("value")) + ">"
	}
	text := oneLine(n.Text)
	if in, err := sheet.ParseLQL("T { f(" + text + ") }"); err != nil || len(in.Operations) != 1 || len(in.Operations[0].Parameters) != 1 {
		return "Object"
	}
	return text
}
