package adapt

import (
	"fmt"
	"slices"
	"strings"

	"srmlab/cube/lazy"
	"srmlab/cube/sheet"
	"srmlab/runner/internal/code"
)

// java writes adapters with raw types and a cast for each argument, so that javac picks the very overload that was meant.
type java struct {
	world World
	unit  code.Unit
	want  *Want
	// self is the unit's type, and class the adapter's.
	self  code.Type
	class string
}

var (
	javaName     = lazy.Regexp(`^[\pL_$][\pL\pN_$]*(\.[\pL_$][\pL\pN_$]*)*(\[\])*$`)
	javaLang     = lazy.Regexp(`\bjava\.lang\.([A-Z])`)
	javaKeywords = strings.Fields(`abstract assert boolean break byte case catch char class const continue default do double else enum
		extends false final finally float for goto if implements import instanceof int interface long native new null package private
		protected public return short static strictfp super switch synchronized this throw throws transient true try void volatile while _`)
)

func newJava(world World, unit code.Unit, want *Want) dialect {
	if !javaName().MatchString(unit.Name()) {
		return nil
	}
	return java{world, unit, want, code.Type(unit.Name()), want.Name + "Adapter"}
}

func (j java) usable(m code.Member) bool {
	names := []string{string(m.Owner), string(m.Result), m.Name}
	for _, p := range m.Parameters {
		names = append(names, string(p.Type))
	}
	return !slices.Contains(javaKeywords, m.Name) && !slices.ContainsFunc(names, func(name string) bool { return name != "" && !javaName().MatchString(name) })
}

func (j java) gathered(p code.Parameter) (code.Type, string) {
	return code.Type(strings.TrimSuffix(string(p.Type), "[]")), fmt.Sprintf("new %s {§}", p.Type)
}

func (j java) call(m code.Member, receiver string, arguments []string) string {
	list := argumentList(m, arguments)
	generic := slices.ContainsFunc(m.Parameters, func(p code.Parameter) bool { return !isPrimitive(p.Type) && p.Type != javaString })
	switch {
	case m.Kind == code.Constructor:
		return "new " + string(j.self) + list
	case m.Static && m.Depth == 0 && m.Owner != "":
		receiver = string(m.Owner)
	case m.Static:
		receiver = string(j.self)
	case receiver == "":
		receiver = "target"
	}
	// A subclass may have bound its parent's type variables, which the raw parent has not.
	if !m.Static && m.Depth > 0 && !m.Hidden && generic {
		receiver = fmt.Sprintf("((%s) %s)", m.Owner, receiver)
	}
	return receiver + "." + m.Name + list
}

func (java) comment(text string) string { return "// " + text }

func (j java) frame(makers, _ []*Binding) (head, foot string) {
	head = "@SuppressWarnings({\"rawtypes\", \"unchecked\"})\npublic class " + j.class + " {"
	if makers != nil {
		head += fmt.Sprintf("\n    private final %s target;", j.self)
	}
	for i, b := range makers {
		head += fmt.Sprintf("\n\n    public %s(%s) throws Exception {\n        target = %s;\n    }", j.class, j.parameters(j.want.Constructors[i]), b.call)
	}
	if makers != nil && j.want.returnsSelf() {
		head += fmt.Sprintf("\n\n    private %s(%s made, Void around) {\n        target = made;\n    }", j.class, j.self)
	}
	return javaLang().ReplaceAllString(head, "$1"), "}"
}

func (j java) parameters(op sheet.Operation) string {
	list := variables(op)
	for i, t := range op.Parameters {
		list[i] = j.spelled(j.want.shape(t)) + " " + list[i]
	}
	return strings.Join(list, ", ")
}

func (j java) method(name string, op sheet.Operation, b *Binding) string {
	result, body := j.want.shape(op.Result), "return "+b.result.apply(b.call)+";"
	declared := string(j.erased(result))
	switch {
	case result.kind == voidKind || b.gives == "void":
		declared, body = "void", b.call+";"
	case b.result.loose:
		declared = "Object"
	case strings.Count(b.result.code, hole) > 1:
		local := "var" // its type may not be public
		if strings.HasPrefix(string(b.gives), "java.") {
			local = string(b.gives)
		}
		body = fmt.Sprintf("%s result = %s;\n        return %s;", local, b.call, b.result.apply("result"))
	}
	if result.kind == selfKind && declared == string(j.self) {
		declared = j.class
	}
	throws := " throws Exception"
	if slices.Contains([]string{"toString()", "hashCode()", "equals(java.lang.Object p1)"}, name+"("+j.parameters(op)+")") {
		throws = ""
	} else if slices.Contains(javaKeywords, name) {
		name += "_" // which the harness overlooks
	}
	return javaLang().ReplaceAllString(fmt.Sprintf("    public %s %s(%s)%s {\n        %s\n    }", declared, name, j.parameters(op), throws, body), "$1")
}
