package sources

import (
	"cmp"
	"slices"
	"strings"

	"srmlab/cube/lazy"
	"srmlab/cube/syntax"
	"srmlab/runner/internal/code"
)

var (
	// jsDocTag matches a type with one level of braces inside it.
	jsDocTag   = lazy.Regexp(`@(param|arg|argument|returns?|type)\s*\{((?:[^{}]|\{[^{}]*\})*)\}[ \t]*(\[?)([\pL\pN_$.]*)`)
	jsKeywords = lazy.Regexp(`^(?:(?:static|async|get|set)\s+)*`)
)

// jsClass adds a class, a constructor function or an object of functions. Names has those of the exported values.
func (r *reading) jsClass(f *jsFile, class jsProperty, path string, names map[*jsValue]string) {
	if !r.hasRoom(f.origin.Source) {
		return
	}
	u, v := f.origin, class.value
	u.Kind, u.Local, u.Doc, u.Abstract, u.Deprecated = code.Class, class.name, v.doc.prose(), v.doc.has("@abstract"), v.doc.has("@deprecated")
	u.Export, u.Public = path, u.Public && class.name[0] != '_' && !v.doc.has("@private")
	seen := map[[2]any]bool{}
	add := func(m code.Member, static bool) {
		if key := [2]any{m.Name, static}; !seen[key] && (m.Kind == code.Constructor || isJavaName(m.Name) && m.Name != "constructor") {
			m.Static, seen[key] = static, true
			u.Members = append(u.Members, m)
		}
	}
	var fields []jsProperty
	construct := func(constructor *jsValue) {
		m := jsMember(jsProperty{value: constructor})
		m.Kind, m.Result = code.Constructor, ""
		add(m, false)
		fields = instanceFields(constructor.node)
	}
	parent := v.parent
	switch {
	case v.isObject():
		add(code.Member{Kind: code.Constructor}, false)
	case v.isFunction():
		construct(v)
	default:
		if heritage := v.node.Child(len(v.node.Children) - 2); heritage.Kind == "class_heritage" {
			parent = heritage.Child(0)
		}
		for _, n := range v.node.Field("body").Children {
			p := jsProperty{unquoted(n.Field("name")), &jsValue{node: n, doc: commentBefore(f.text, n.Start)}}
			if n.Kind == "field_definition" {
				p.name, p.value.node = unquoted(n.Field("property")), n.Field("value")
			}
			if p.name == "constructor" {
				construct(p.value)
			} else if !hasKeyword(n, "set") {
				add(jsMember(p), hasKeyword(n, "static"))
			}
		}
	}
	for _, p := range slices.Concat(v.methods, fields) {
		add(jsMember(p), false)
	}
	for _, p := range v.statics {
		if !p.value.isClass() {
			add(jsMember(p), true)
		}
	}
	if name := f.qualify(parent, names); name != "" {
		u.Supertypes = []code.Type{code.Type(name)}
	}
	r.keep(u, append([]string{v.code()}, v.later...)...)
}

// qualify names a parent class as its own unit would be named, supposing that a default export is imported under its own name.
func (f *jsFile) qualify(parent syntax.Node, names map[*jsValue]string) string {
	switch v, holder := f.variables[parent.Text], f.imports[parent.Field("object").Text]; {
	case v != nil:
		return f.origin.Package + "." + cmp.Or(names[v], v.name)
	case holder != "":
		return strings.TrimSuffix(holder, lastName(holder)) + parent.Field("property").Text
	case parent.Kind == "identifier":
		return cmp.Or(f.imports[parent.Text], parent.Text)
	}
	return ""
}

// hasKeyword looks before the name of a method or a field.
func hasKeyword(n syntax.Node, keyword string) bool {
	head := n.Text
	if name := max(n.Field("name").Start, n.Field("property").Start); name >= n.Start && name > 0 {
		head = n.Text[:name-n.Start]
	}
	return slices.Contains(strings.Fields(jsKeywords().FindString(head)), keyword)
}

// instanceFields returns what a constructor assigns to this.
func instanceFields(constructor syntax.Node) (fields []jsProperty) {
	for _, statement := range constructor.Field("body").Children {
		for n := statement.Child(0); n.Kind == "assignment_expression"; n = n.Field("right") {
			if left := n.Field("left"); left.Field("object").Kind == "this" {
				fields = append(fields, jsProperty{left.Field("property").Text, &jsValue{node: n.Field("right")}})
			}
		}
	}
	return fields
}

// jsMember describes a function as a method, and a getter or any other value as a field.
func jsMember(p jsProperty) code.Member {
	v := cmp.Or(p.value, &jsValue{})
	m := code.Member{
		Kind: code.Field, Name: p.name, Public: !strings.HasPrefix(p.name, "_") && !v.doc.has("@private") && !v.doc.has("@protected"),
		Abstract: v.doc.has("@abstract") && p.name != "", Deprecated: v.doc.has("@deprecated"),
	}
	documented := map[string]code.Parameter{}
	for _, tag := range jsDocTag().FindAllStringSubmatch(string(v.doc), -1) {
		t, optional := strings.CutSuffix(strings.TrimPrefix(tag[2], "..."), "=")
		if strings.HasPrefix(tag[1], "return") || tag[1] == "type" && !v.isFunction() {
			m.Result = spelling(t)
		} else {
			documented[tag[4]] = code.Parameter{Type: spelling(t), Optional: optional || tag[3] != ""}
		}
	}
	if !v.isFunction() || hasKeyword(v.node, "get") {
		return m
	}
	if m.Kind = code.Method; hasKeyword(v.node, "async") || v.node.Kind != "method_definition" && strings.HasPrefix(v.node.Text, "async") {
		m.Result = "Promise"
	}
	nodes := v.node.Field("parameters").Children
	if lone := v.node.Field("parameter"); lone.Kind != "" {
		nodes = []syntax.Node{lone}
	}
	for _, n := range nodes {
		name := strings.TrimPrefix(cmp.Or(n.Field("left").Text, n.Text), "...")
		parameter := documented[name]
		if isJavaName(name) {
			parameter.Name = name
		}
		parameter.Optional, m.Variadic = parameter.Optional || n.Kind == "assignment_pattern", n.Kind == "rest_pattern"
		m.Parameters = append(m.Parameters, parameter)
	}
	if _, uses := v.node.Find(func(n syntax.Node) bool { return n.Kind == "identifier" && n.Text == "arguments" }); uses && len(nodes) == 0 {
		m.Parameters, m.Variadic = []code.Parameter{{Name: "arguments"}}, true
	}
	return m
}
