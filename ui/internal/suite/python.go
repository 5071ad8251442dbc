package suite

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"srmlab/cube/sheet"
	"srmlab/cube/syntax"
	"srmlab/cube/value"
)

var pythonKeywords = strings.Fields(`False None True and as assert async await break class continue def del elif else except
	finally for from global if import in is lambda nonlocal not or pass raise return try while with yield`)

// namespace is a module or a class of Python or JavaScript.
type namespace struct {
	name string
	// members are defined there, and borrowed are imported or are no plain methods.
	members, borrowed []string
	// open is set if it may have more, by inheritance from a library.
	open bool
}

func (n *namespace) all() []string { return slices.Concat(n.members, n.borrowed) }

// outline is what a source of Python or JavaScript declares.
type outline struct {
	module  *namespace
	classes []*namespace
	supply  []string
}

func (o outline) class(name string) *namespace {
	if at := slices.IndexFunc(o.classes, func(c *namespace) bool { return c.name == name }); at >= 0 {
		return o.classes[at]
	}
	return nil
}

// subject chooses the class, or else the module, that offers the most of the operations.
func (o outline) subject(name string, operations []string) *namespace {
	var candidates []*namespace
	for _, c := range o.classes {
		if folded(c.name) == folded(name) {
			candidates = append(candidates, c)
		}
	}
	if len(operations) > 0 || len(o.classes) == 0 {
		candidates = append(candidates, o.module)
	}
	for _, c := range slices.Backward(o.classes) {
		candidates = append(candidates, c)
	}
	return best(candidates, func(n *namespace) int {
		fit := offered(n.all(), operations)<<16 + offered(n.members, operations)<<1
		if n.open {
			fit++
		}
		return fit
	})
}

// assumed is the outline of a system that the user is to supply.
func (w *writer) assumed(constructor string) outline {
	operations, stateful := w.operations()
	o, owner := outline{module: &namespace{}}, &namespace{name: w.class()}
	if stateful {
		o.classes, o.supply = []*namespace{owner}, []string{"class " + owner.name}
	} else {
		o.module = owner
	}
	for _, op := range operations {
		if op.Name == w.class() {
			op.Name = constructor
		}
		op.Parameters = each(op.Parameters, func(t sheet.Type) sheet.Type { return cmp.Or(t, "any") })
		owner.members, o.supply = append(owner.members, op.Name), append(o.supply, op.String())
	}
	return o
}

type python struct {
	*writer
	outline
}

func newPython(w *writer) dialect {
	if w.Source == "" {
		return &python{w, w.assumed("__init__")}
	}
	p := &python{w, outline{module: &namespace{}}}
	root, _ := syntax.Parse("python", w.Source) // the language is known
	p.read(root, p.module)
	return p
}

func (p *python) read(block syntax.Node, into *namespace) {
	for _, n := range block.Children {
		switch n.Kind {
		case "function_definition":
			into.members = append(into.members, n.Field("name").Text)
		case "assignment":
			into.members = append(into.members, n.Field("left").Text)
		case "import_from_statement":
			for _, name := range n.Children[1:] {
				into.borrowed = append(into.borrowed, cmp.Or(name.Field("alias").Text, name.Text))
			}
		case "class_definition":
			c := &namespace{name: n.Field("name").Text}
			p.read(n.Field("body"), c)
			for _, base := range n.Field("superclasses").Children {
				if parent := p.outline.class(base.Text); parent != nil {
					c.members, c.open = append(c.members, parent.members...), c.open || parent.open
				} else {
					c.open = c.open || base.Text != "object"
				}
			}
			if into == p.module {
				p.classes = append(p.classes, c)
			}
		default:
			p.read(n, into)
		}
	}
}

func (p *python) member(owner, name string) string {
	if !isIdentifier(name) || slices.Contains(pythonKeywords, name) {
		return "getattr(" + owner + ", " + quote(name, true) + ")"
	}
	return owner + "." + name
}

func (p *python) create(class string, operations []string, arguments []*operand) operand {
	c := p.subject(class, operations)
	// A class that the source only imports counts if it has the interface's name.
	if imported := spelling(p.module.borrowed, class); imported != "" && imported == capital(imported) && offered(c.all(), operations) == 0 {
		c = &namespace{name: imported}
	}
	if c == p.module {
		return operand{code: "subject", typ: c, module: true}
	}
	p.underTest(c.name)
	return operand{code: p.member("subject", c.name) + "(" + p.naturally(arguments) + ")", typ: c}
}

func (p *python) construct(class string, arguments []*operand) operand {
	if c := p.outline.class(class); c != nil {
		return operand{code: p.member("subject", class) + "(" + p.naturally(arguments) + ")", typ: c}
	}
	return operand{code: use("find", "subject", quote(class, true)) + "(" + p.naturally(arguments) + ")"}
}

func (p *python) send(target *operand, operation string, arguments []*operand) operand {
	x := p.settled(target)
	if target.literal != nil && target.literal.Kind < value.String {
		x.code = "(" + x.code + ")"
	}
	owner, _ := x.typ.(*namespace)
	method := use("method", x.code, quote(operation, true))
	if owner != nil && spelling(owner.all(), operation) != "" {
		method = p.member(x.code, spelling(owner.all(), operation))
	}
	return operand{code: method + "(" + p.naturally(arguments) + ")"}
}

func (p *python) script(code string) operand {
	lines := each(strings.Split(code, "\n"), func(line string) string {
		quoted := quote(line, true)
		return quoted[1 : len(quoted)-1]
	})
	return operand{code: use("holds", "subject", `"""`+strings.Join(lines, "\n")+`"""`)}
}

func (p *python) natural(v value.Value) operand { return operand{code: p.literal(v, false)} }

// literal spells a value, as a key of a set or a dict if frozen is set.
func (p *python) literal(v value.Value, frozen bool) string {
	item := func(v value.Value) string { return p.literal(v, frozen) }
	key := func(v value.Value) string { return p.literal(v, true) }
	switch v.Kind {
	case value.Null:
		return "None"
	case value.Bool:
		return capital(v.Text)
	case value.Int:
		if n, _ := new(big.Int).SetString(v.Text, 10); len(v.Text) > 600 { // Python limits decimal digits
			return fmt.Sprintf("%#x", n)
		}
	case value.Float:
		if math.IsNaN(v.Number) || math.IsInf(v.Number, 0) {
			return `float("` + v.String() + `")`
		}
	case value.Complex:
		return "complex(" + listed(v.Items, item) + ")"
	case value.String:
		return quote(v.Text, true)
	case value.List:
		return "[" + listed(v.Items, item) + "]"
	case value.Tuple:
		if len(v.Items) == 1 {
			return "(" + item(v.Items[0]) + ",)"
		}
		return "(" + listed(v.Items, item) + ")"
	case value.Set:
		if frozen {
			return "frozenset([" + listed(v.Items, key) + "])"
		} else if len(v.Items) > 0 {
			return "{" + listed(v.Items, key) + "}"
		}
	case value.Map, value.Object:
		entries := "{" + paired(v, func(k, v value.Value) string { return key(k) + ": " + item(v) }) + "}"
		if v.Kind == value.Object {
			return own + "types.SimpleNamespace(**" + entries + ")"
		}
		return entries
	}
	return v.String()
}

// unspellable reports whether Python's literal would not be v: keys must be hashable, and 1 is the key True.
func unspellable(v value.Value) bool {
	if v.Kind != value.Set && v.Kind != value.Map {
		return v.Kind == value.Marker || v.Kind == value.Object
	}
	all := value.Value{Kind: value.List, Items: keys(v)}
	return slices.ContainsFunc(all.Items, func(key value.Value) bool { return key.Holds(ofKind(value.List, value.Map)) }) ||
		all.Holds(ofKind(value.Int)) && all.Holds(ofKind(value.Bool, value.Float))
}

func (p *python) expected(v value.Value) string {
	if v.Holds(unspellable) {
		return p.shaped(v)
	}
	return p.literal(v, false)
}

func (p *python) declare(name string, x operand) string { return name + " = " + x.code }
func (p *python) statement(code string) string          { return code }
func (p *python) attempt(x operand) string              { return use("Attempt", "lambda: "+x.code) }

func (p *python) result(name string, x operand) operand {
	return operand{code: name + ".get()", typ: x.typ}
}

func (p *python) plainly(x operand, want wanted) string {
	// To Python, True is 1.
	ambiguous := func(v value.Value) bool {
		n, numeric := v.Real()
		return v.Kind == value.Bool || numeric && (n.Number == 0 || n.Number == 1)
	}
	switch {
	case want.how != "" && want.how != "pythonic" || want.Holds(unspellable) || want.Holds(isNaN):
	case want.Kind == value.Null || want.Kind == value.Bool && want.how == "":
		return "assert " + x.code + " is " + p.expected(want.Value)
	case want.how == "pythonic" || !want.Holds(ambiguous):
		return "assert " + x.code + " == " + p.expected(want.Value)
	case want.Kind == value.Int || want.Kind == value.Float:
		return "assert " + use("not_boolean", x.code) + " == " + p.expected(want.Value)
	}
	return ""
}

func (p *python) check(x operand, want string) string { return use("check", x.code, want) }

func (p *python) function(name string, lines []string, reason string) string {
	head, doc := "def test_"+p.names.Take(name), "    "+quote(fmt.Sprintf("%.200s", name), true)+"\n"
	if reason != "" {
		return "@pytest.mark.skip(reason=" + quote(reason, true) + ")\n" + head + "():\n" + doc
	}
	return head + "(subject):\n" + doc + indented(lines, "    ")
}

func (p *python) files(functions []string) (Written, error) {
	stem := strings.ToLower(p.stem)
	source := stem + "_system.py"
	p.library.define("SUBJECTS", "SUBJECTS = ["+listed(p.subjects, func(s string) string { return quote(s, true) })+"]")
	tests, helpers, imports := p.library.link(own+"subject\n"+strings.Join(functions, "\n\n"), nil)
	text := p.header("#", source, p.supply) + "\n"
	for _, module := range imports {
		text += "import " + module.path + "\n"
	}
	text += fmt.Sprintf("\nSOURCE = pathlib.Path(__file__).with_name(%q)\nCPU_SECONDS = %g\n\n\n", source, p.Limit.Seconds())
	text += strings.TrimPrefix(tests, "subject\n") + "\n\n" + strings.Join(helpers, "\n\n\n") + "\n"
	return Written{Tests: File{cmp.Or(p.file, "test_"+stem+".py"), text}, Source: File{source, p.Source}, Supply: p.supply}, nil
}
