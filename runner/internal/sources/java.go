package sources

import (
	"path/filepath"
	"slices"
	"strings"

	"srmlab/cube/lazy"
	"srmlab/cube/syntax"
	"srmlab/runner/internal/code"
)

var (
	javaDeclarations = []string{"class_declaration", "interface_declaration", "enum_declaration", "record_declaration", "annotation_type_declaration"}
	javaTestImports  = lazy.Regexp(`^(org\.junit|junit\.framework|org\.testng\.annotations)\.`)
)

// java adds the files of one folder. What a name means in each depends on which others there are.
func (f *finder) java(folder string, names []string) {
	siblings := digest(f.files(folder, ".java"))
	for _, name := range names {
		if path := filepath.Join(folder, name); isJavaName(strings.TrimSuffix(name, ".java")) {
			test := f.inTestFolder(path)
			f.add("java", path, []any{siblings, test}, func(r *reading) { r.java(path, test) })
		} else if !strings.HasSuffix(name, "-info.java") {
			f.warn("%s is left out: no class can have its name", path)
		}
	}
}

func isJavaName(name string) bool { return isIdentifier(strings.ReplaceAll(name, "$", "_")) }

func (r *reading) java(path string, test bool) {
	text, root := r.parse(path)
	file := newJavaFile(path, text, root, map[string]*javaFile{})
	origin := code.Unit{
		Package: file.pkg, Public: true, Test: test || slices.ContainsFunc(file.imports, javaTestImports().MatchString),
		Libraries: []string{file.root}, Source: path, Artifact: javaProject(file.root),
	}
	for _, class := range file.classes {
		r.javaClass(class, origin)
	}
}

// javaProject names a source root by the folder that holds src/main/java or the like.
func javaProject(root string) string {
	for range 3 {
		if slices.Contains([]string{"src", "main", "test", "java"}, filepath.Base(root)) {
			root = filepath.Dir(root)
		}
	}
	return filepath.Base(root)
}

// modifiers are those of a declaration, with its documentation.
type modifiers struct {
	words []string
	doc   docComment
}

var javaComments = lazy.Regexp(`//.*|/\*(?s:.*?)\*/`)

func (c *javaClass) modifiers(n syntax.Node) modifiers {
	m := modifiers{doc: commentBefore(c.file.text, n.Start)}
	list := n.Child(0)
	if list.Kind != "modifiers" {
		return m
	}
	keywords, at := "", list.Start
	for _, annotation := range list.Children {
		m.words = append(m.words, "@"+lastName(annotation.Field("name").Text))
		keywords, at = keywords+c.file.text[at:annotation.Start]+" ", annotation.End
	}
	m.words = append(m.words, strings.Fields(javaComments().ReplaceAllString(keywords+c.file.text[at:list.End], " "))...)
	return m
}

func (m modifiers) has(word string) bool { return slices.Contains(m.words, word) }
func (m modifiers) deprecated() bool     { return m.has("@Deprecated") || m.doc.has("@deprecated") }

// javaClass adds a class and those inside it. Outer is the unit around it, or the file's.
func (r *reading) javaClass(c *javaClass, outer code.Unit) {
	if !r.hasRoom(outer.Source) {
		return
	}
	declared := c.modifiers(c.node)
	u := outer
	u.Kind, u.Local, u.Doc, u.Supertypes = code.Class, c.local, declared.doc.prose(), c.supertypes()
	u.Public = outer.Public && (declared.has("public") || outer.Kind == code.Interface)
	u.Deprecated = outer.Deprecated || declared.deprecated()
	if c.isInterface() {
		u.Kind = code.Interface
	}
	u.Members = c.members(declared)
	u.Abstract = c.isInterface() || declared.has("abstract") || slices.ContainsFunc(u.Members, func(m code.Member) bool { return m.Abstract })
	if c.node.Kind == "class_declaration" && outer.Kind == code.Class && !declared.has("static") {
		// An inner class cannot be made without an instance of the outer one.
		u.Members = slices.DeleteFunc(u.Members, func(m code.Member) bool { return m.Kind == code.Constructor })
	}
	r.keep(u, c.node.Text)
	for _, inner := range c.nested {
		r.javaClass(inner, u)
	}
}

func (c *javaClass) members(class modifiers) (members []code.Member) {
	constructed := false
	for _, n := range c.body() {
		declared := c.modifiers(n)
		m := code.Member{Public: declared.has("public") || c.isInterface(), Static: declared.has("static"), Deprecated: declared.deprecated()}
		constructed = constructed || n.Kind == "constructor_declaration"
		if declared.has("private") || n.Broken && n.Field("parameters").Broken {
			continue
		}
		switch n.Kind {
		case "method_declaration", "annotation_type_element_declaration":
			m.Kind, m.Name, m.Result = code.Method, n.Field("name").Text, c.erase(n.Field("type"), n)+dimensions(n)
			m.Abstract = declared.has("abstract") || c.isInterface() && n.Field("body").Kind == ""
			m.Parameters, m.Variadic = c.parameters(n)
			members = append(members, m)
		case "constructor_declaration", "compact_constructor_declaration":
			if n.Kind == "compact_constructor_declaration" {
				n = c.node
			}
			m.Kind = code.Constructor
			if m.Parameters, m.Variadic = c.parameters(n); c.node.Kind != "enum_declaration" {
				members = append(members, m)
			}
		case "field_declaration", "constant_declaration":
			for _, v := range n.Children {
				if v.Kind == "variable_declarator" {
					m.Kind, m.Name, m.Result, m.Static = code.Field, v.Field("name").Text, c.erase(n.Field("type"), n)+dimensions(v), m.Static || c.isInterface()
					members = append(members, m)
				}
			}
		case "enum_constant":
			m.Kind, m.Name, m.Result, m.Static, m.Public = code.Field, n.Field("name").Text, c.name(), true, true
			members = append(members, m)
		}
	}
	for _, m := range c.implicit(class, constructed) {
		if !slices.ContainsFunc(members, func(written code.Member) bool {
			return written.Kind == m.Kind && written.Name == m.Name && slices.EqualFunc(written.Parameters, m.Parameters, func(a, b code.Parameter) bool { return a.Type == b.Type })
		}) {
			members = append(members, m)
		}
	}
	return members
}

// implicit returns the members that the compiler supplies unless they are written.
func (c *javaClass) implicit(class modifiers, constructed bool) (members []code.Member) {
	method := func(static bool, name string, result code.Type, parameters ...code.Parameter) {
		members = append(members, code.Member{Kind: code.Method, Name: name, Result: result, Parameters: parameters, Public: true, Static: static})
	}
	switch c.node.Kind {
	case "enum_declaration":
		method(true, "values", c.name()+"[]")
		method(true, "valueOf", c.name(), code.Parameter{Name: "name", Type: "java.lang.String"})
		return members
	case "record_declaration":
		components, _ := c.parameters(c.node)
		for _, p := range components {
			method(false, p.Name, p.Type)
		}
		method(false, "toString", "java.lang.String")
		method(false, "hashCode", "int")
		method(false, "equals", "boolean", code.Parameter{Name: "o", Type: javaObject})
	default:
		if constructed || c.isInterface() {
			return nil
		}
	}
	if !class.has("private") {
		m := code.Member{Kind: code.Constructor, Public: class.has("public") || c.outer != nil && c.outer.isInterface()}
		m.Parameters, m.Variadic = c.parameters(c.node)
		members = append(members, m)
	}
	return members
}

func (c *javaClass) parameters(method syntax.Node) (parameters []code.Parameter, variadic bool) {
	for _, n := range method.Field("parameters").Children {
		switch last := len(n.Children) - 1; {
		case n.Kind == "formal_parameter" && n.Field("name").Text != "this":
			parameters = append(parameters, code.Parameter{Name: n.Field("name").Text, Type: c.erase(n.Field("type"), method) + dimensions(n)})
		case n.Kind == "spread_parameter":
			element := n.Child(0)
			if element.Kind == "modifiers" {
				element = n.Child(1)
			}
			parameters, variadic = append(parameters, code.Parameter{Name: n.Child(last).Field("name").Text, Type: c.erase(element, method) + "[]"}), true
		}
	}
	return parameters, variadic
}

func dimensions(n syntax.Node) code.Type {
	return code.Type(strings.Repeat("[]", strings.Count(n.Field("dimensions").Text, "[")))
}
