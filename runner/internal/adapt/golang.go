package adapt

import (
	"cmp"
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"srmlab/cube/lazy"
	"srmlab/cube/sheet"
	"srmlab/runner/internal/code"
)

// golang writes an adapter that holds a pointer to the unit's type, or the interface that the unit is.
type golang struct {
	unit code.Unit
	want *Want
	// self is the type of an instance without the pointer, as the unit's members spell it, and target is as the adapter does.
	self, target string
}

var goImportPath = lazy.Regexp(`^[\w.~+-]+(/[\w.~+-]+)*$`)

// goHelpers are added to an adapter that uses them. The underscores keep the harness from taking one for an operation.
var goHelpers = []string{
	"func _check(err error) {\n\tif err != nil {\n\t\tpanic(err)\n\t}\n}",
	"func _must[T any](value T, err error) T {\n\tif err != nil {\n\t\tpanic(err)\n\t}\n\treturn value\n}",
	"func _found[T any](value T, ok bool) any {\n\tif !ok {\n\t\treturn nil\n\t}\n\treturn value\n}",
	"func _first[T, U any](value T, _ U) T { return value }",
	"func _ok[T any](_ T, ok bool) bool { return ok }",
	"func _pointer[T any](value T) *T { return &value }",
	"func _each[T, U any](items []T, convert func(T) U) []U {\n\tall := make([]U, len(items))\n\tfor i, item := range items {\n\t\tall[i] = convert(item)\n\t}\n\treturn all\n}",
}

func newGolang(unit code.Unit, want *Want) dialect {
	if !goImportPath().MatchString(unit.Package) || unit.Kind != code.Module && !isGoExported(unit.Local) {
		return nil
	}
	g := golang{unit: unit, want: want, self: unit.Name()}
	// The zero value, or else a factory, shows a generic type's arguments.
	for _, m := range unit.Members {
		if made, _ := goResults(m.Result); m.Depth == 0 && (m.Kind == code.Constructor || m.Static && unit.Kind == code.Interface) {
			g.self = strings.TrimPrefix(made, "*")
		}
	}
	arguments, own := strings.CutPrefix(g.self, unit.Name())
	if !own || arguments != "" && !goPlain().MatchString(arguments) {
		return nil
	}
	if g.target = "adapted." + unit.Local + arguments; unit.Kind == code.Class {
		g.target = "*" + g.target
	}
	return g
}

func isGoExported(name string) bool { return token.IsIdentifier(name) && token.IsExported(name) }

// presented is the unit as the core is to see it: whatever gives an instance, by value, by pointer or with
// an error, has the unit's name for its result. The zero value is left out where there is a plain New.
func (g golang) presented() code.Unit {
	u := g.unit
	u.Members = slices.Clone(u.Members)
	plainNew := false
	for i, m := range u.Members {
		if _, makes := g.instance(m.Result); makes {
			u.Members[i].Result = code.Type(u.Name())
			plainNew = plainNew || (m.Name == "New" || m.Name == "New"+u.Local) && (len(m.Parameters) == 0 || len(m.Parameters) == 1 && m.Variadic)
		}
	}
	u.Members = slices.DeleteFunc(u.Members, func(m code.Member) bool { return plainNew && m.Kind == code.Constructor })
	return u
}

// instance returns how a result becomes the adapter's target, if it can.
func (g golang) instance(result code.Type) (f fit, makes bool) {
	first, second := goResults(result)
	if f.code = hole; second == "error" {
		f.code = "_must(§)"
	}
	if first == g.self && g.unit.Kind == code.Class {
		f.code = "_pointer(" + f.code + ")"
	}
	return f, g.unit.Kind != code.Module && strings.TrimPrefix(first, "*") == g.self && (second == "" || second == "error")
}

func (g golang) usable(m code.Member) bool {
	if m.Kind == code.Constructor {
		return true
	}
	// A type has its package's factories among its own members.
	reachable := m.Depth > 0 && !m.Static || m.Owner == "" || string(m.Owner) == g.unit.Name()
	return reachable && isGoExported(m.Name) && !slices.ContainsFunc(m.TypeArguments, func(t code.Type) bool { return !goPlain().MatchString(string(t)) })
}

func (golang) gathered(p code.Parameter) (code.Type, string) { return spread + p.Type, hole }

func (g golang) call(m code.Member, receiver string, arguments []string) string {
	if m.Kind == code.Constructor {
		return "new(" + g.target[1:] + ")"
	}
	if receiver = cmp.Or(receiver, "a.target"); m.Static {
		receiver = "adapted"
	}
	text := receiver + "." + m.Name
	if len(m.TypeArguments) > 0 {
		var list []string
		for _, t := range m.TypeArguments {
			list = append(list, string(t))
		}
		text += "[" + strings.Join(list, ", ") + "]"
	}
	text += argumentList(m, arguments)
	if at := slices.IndexFunc(g.unit.Members, func(declared code.Member) bool { return declared.Name == m.Name && declared.Static == m.Static }); at >= 0 {
		if f, makes := g.instance(g.unit.Members[at].Result); makes {
			return f.apply(text)
		}
	}
	return text
}

func (golang) comment(text string) string { return "// " + text }

func (g golang) class() string { return goExported(g.want.Name) + "Adapter" }

func goExported(name string) string {
	runes := []rune(name)
	runes[0] = unicode.ToUpper(runes[0])
	return string(runes)
}

func (g golang) frame(makers, bindings []*Binding) (head, foot string) {
	used := ""
	for _, b := range slices.Concat(makers, bindings) {
		used += b.result.apply(b.call) + "\n"
	}
	head = "package subject\n\nimport (\n"
	for _, name := range []string{"bytes", "context", "fmt", "strings"} {
		if regexp.MustCompile(`(^|[^\w.])` + name + `\.[A-Z]`).MatchString(used) {
			head += fmt.Sprintf("\t%q\n", name)
		}
	}
	head += fmt.Sprintf("\tadapted %q\n)\n\ntype %s struct", g.unit.Package, g.class())
	if g.unit.Kind == code.Module {
		head += "{}"
	} else {
		head += "{ target " + g.target + " }"
	}
	for i, b := range makers {
		name := "New" + g.class() + strings.Repeat("_", i) // the harness picks one by its arguments
		head += fmt.Sprintf("\n\nfunc %s(%s) *%s {\n\treturn &%[3]s{%s}\n}", name, g.parameters(g.want.Constructors[i]), g.class(), b.call)
	}
	around := fmt.Sprintf("func _around(made %s) *%s {\n\tif made == nil {\n\t\treturn nil\n\t}\n\treturn &%[2]s{made}\n}", g.target, g.class())
	for _, helper := range append(slices.Clip(goHelpers), around) {
		if name := helper[len("func "):strings.IndexAny(helper, "[(")]; strings.Contains(used, name+"(") {
			foot += "\n" + helper + "\n"
		}
	}
	return head, foot
}

func (g golang) parameters(op sheet.Operation) string {
	list := variables(op)
	for i, t := range op.Parameters {
		list[i] += " " + g.spelled(g.want.shape(t))
	}
	return strings.Join(list, ", ")
}

func (g golang) method(name string, op sheet.Operation, b *Binding) (text string) {
	_, declared := g.returned(b.gives, g.want.shape(op.Result))
	body := b.result.apply(b.call)
	if all, at := g.want.overloads(name, op); all != nil {
		if at == 0 {
			text = g.dispatcher(name, all)
		}
		if name = fmt.Sprint("_", name, at); declared == "" {
			body += "\n\treturn nil"
		} else {
			body = "return " + body
		}
		declared = "any "
	} else if declared != "" {
		body, declared = "return "+body, declared+" "
	}
	return text + fmt.Sprintf("func (a *%s) %s(%s) %s{\n\t%s\n}", g.class(), goExported(name), g.parameters(op), declared, body)
}

func (g golang) dispatcher(name string, all []sheet.Operation) string {
	text := fmt.Sprintf("func (a *%s) %s(given ...any) any {\n\tswitch {\n", g.class(), goExported(name))
	for i, op := range all {
		var arguments []string
		for at, t := range op.Parameters {
			arguments = append(arguments, goAsserted(fmt.Sprintf("given[%d]", at), g.spelled(g.want.shape(t))))
		}
		text += fmt.Sprintf("\tcase len(given) == %d:\n\t\treturn a._%s%d(%s)\n", len(arguments), name, i, strings.Join(arguments, ", "))
	}
	return text + "\t}\n\tpanic(\"no operation takes that many arguments\")\n}\n\n"
}
