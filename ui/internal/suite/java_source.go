package suite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube/lazy"
	"srmlab/cube/sheet"
	"srmlab/cube/syntax"
)

// javaClass is a class of the source, or the one that it stands for by importing it.
type javaClass struct {
	// name is that of the code, such as Outer.Inner, and binary that of a class loader.
	name, binary string
	methods      []javaMethod
	constructors []javaMethod
	abstract     bool
	// opaque is set where only reflection knows all its members, or can reach it.
	opaque bool
}

type javaMethod struct {
	name, result string
	parameters   []string
	static       bool
	// awkward methods are private, generic or of variable arity, and are left to reflection.
	awkward bool
}

func (c *javaClass) simple() string { return c.name[strings.LastIndex(c.name, ".")+1:] }

// named returns the overloads of an operation.
func (c *javaClass) named(operation string) (found []javaMethod) {
	name := spelling(each(c.methods, func(m javaMethod) string { return m.name }), operation)
	return slices.DeleteFunc(slices.Clone(c.methods), func(m javaMethod) bool { return m.name != name })
}

func allStatic(methods []javaMethod) bool {
	return !slices.ContainsFunc(methods, func(m javaMethod) bool { return !m.static })
}

// javaSource is what a test must know of a source.
type javaSource struct {
	pack, public string
	imports      []string
	// classes has the top-level ones, the last first, and then the nested ones.
	classes []*javaClass
	// stateful is set if static fields could carry something from one test to the next.
	stateful bool
}

var (
	javaConstant = lazy.Regexp(`^(byte|short|int|long|float|double|char|boolean|String)$`)
	javaPackage  = lazy.Regexp(`\bjava\.(lang|util|math)\.([A-Z])`)
)

func readJava(source string) (s javaSource) {
	root, _ := syntax.Parse("java", source) // the language is known
	for _, n := range root.Children {
		switch n.Kind {
		case "package_declaration":
			s.pack = n.Child(len(n.Children) - 1).Text
		case "import_declaration":
			s.imports = append(s.imports, n.Text)
		default:
			s.readClass(n, nil)
		}
	}
	if name := syntax.ImportedClass("java", source); name != "" {
		s.classes, s.stateful = []*javaClass{{name: name, binary: name, opaque: true}}, true
	}
	return s
}

func hasModifier(n syntax.Node, word string) bool {
	return n.Child(0).Kind == "modifiers" && slices.Contains(strings.Fields(n.Child(0).Text), word)
}

func (s *javaSource) readClass(n syntax.Node, outer *javaClass) {
	if !slices.Contains([]string{"class_declaration", "interface_declaration", "enum_declaration", "record_declaration"}, n.Kind) {
		return
	}
	name, plain := n.Field("name").Text, n.Kind == "class_declaration"
	c := &javaClass{
		name: name, binary: strings.TrimPrefix(s.pack+"."+name, "."), abstract: hasModifier(n, "abstract") || n.Kind == "interface_declaration",
		opaque: !plain || hasModifier(n, "private") || n.Field("superclass").Text != "",
	}
	switch {
	case outer == nil:
		if s.classes = slices.Insert(s.classes, 0, c); hasModifier(n, "public") {
			s.public = name
		}
	case plain && !hasModifier(n, "static"):
		return
	default:
		c.name, c.binary, c.opaque = outer.name+"."+name, outer.binary+"$"+name, c.opaque || outer.opaque
		s.classes = append(s.classes, c)
	}
	if parent := s.class(strings.Split(n.Field("superclass").Child(0).Text, "<")[0]); parent != nil {
		c.methods = slices.Clone(parent.methods)
	}
	variables := n.Field("type_parameters").Children
	for _, member := range n.Field("body").Children {
		switch member.Kind {
		case "method_declaration":
			c.methods = append(c.methods, readMethod(member, variables))
		case "constructor_declaration":
			c.constructors = append(c.constructors, readMethod(member, variables))
		case "field_declaration":
			constant := hasModifier(member, "final") && javaConstant().MatchString(member.Field("type").Text) && !strings.Contains(member.Text, "[")
			s.stateful = s.stateful || hasModifier(member, "static") && !constant
		case "enum_body_declarations":
			s.stateful = true
		default:
			s.readClass(member, c)
		}
	}
	if c.constructors == nil {
		c.constructors = []javaMethod{{}}
	}
}

func readMethod(n syntax.Node, variables []syntax.Node) javaMethod {
	m := javaMethod{name: n.Field("name").Text, static: hasModifier(n, "static"), awkward: hasModifier(n, "private") || n.Field("type_parameters").Text != ""}
	// A class is made as a raw type, so its variables are Object unless they have a bound.
	spell := func(n syntax.Node) string {
		return replaceNames(javaType(n.Field("type").Text+n.Field("dimensions").Text), func(name string) string {
			if slices.ContainsFunc(variables, func(v syntax.Node) bool { return v.Text == name }) {
				return "Object"
			}
			return name
		})
	}
	m.result = spell(n)
	for _, p := range n.Field("parameters").Children {
		m.parameters, m.awkward = append(m.parameters, spell(p)), m.awkward || p.Kind != "formal_parameter"
	}
	return m
}

// javaType spells a type without spaces and the JDK's common packages.
func javaType(text string) string {
	return javaPackage().ReplaceAllString(strings.Join(strings.Fields(text), ""), "$2")
}

func (s *javaSource) class(name string) *javaClass {
	if at := slices.IndexFunc(s.classes, func(c *javaClass) bool { return c.simple() == name || c.name == name || c.binary == name }); at >= 0 {
		return s.classes[at]
	}
	return nil
}

// subject chooses the class that offers the most of the operations.
func (s *javaSource) subject(name string, operations []string) *javaClass {
	return best(s.classes, func(c *javaClass) (fit int) {
		if folded(c.simple()) == folded(name) {
			fit++
		}
		if !c.abstract {
			fit += 2
		}
		for _, op := range operations {
			if methods := c.named(op); len(methods) > 0 && (!c.abstract || allStatic(methods)) {
				fit += 4
			}
		}
		return fit
	})
}

var javaSpellings = map[string]string{
	"": "Object", "any": "Object", "str": "String", "string": "String", "bool": "boolean", "bytes": "byte[]",
	"list": "List", "dict": "Map", "set": "Set", "tuple": "List", "None": "void",
}

// assumedJava returns the declarations of a class that the user is to supply.
func (w *writer) assumedJava() []string {
	spell := func(t sheet.Type) string {
		return replaceNames(javaType(cmp.Or(string(t), "any")), func(name string) string { return cmp.Or(javaSpellings[name], name) })
	}
	lines := []string{"class " + w.class() + " {"}
	operations, _ := w.operations()
	for _, op := range operations {
		var parameters []string
		for i, t := range op.Parameters {
			parameters = append(parameters, fmt.Sprintf("%s p%d", spell(t), i+1))
		}
		head := spell(op.Result) + " " + op.Name
		if op.Name == w.class() {
			head = op.Name
		}
		lines = append(lines, "  "+head+"("+strings.Join(parameters, ", ")+") { }")
	}
	return append(lines, "}")
}
