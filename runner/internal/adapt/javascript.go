package adapt

import (
	"fmt"
	"strings"
	"unicode"

	"srmlab/cube/lazy"
	"srmlab/cube/sheet"
	"srmlab/runner/internal/code"
)

// javascript knows types only from JSDoc, so it tries what might fit, and converts results by what they turn out to be.
type javascript struct {
	unit code.Unit
	want *Want
}

// spread comes before the element type of a variadic parameter, over which a list can be spread.
const spread = "..."

var (
	jsPath = lazy.Regexp(`^(\.[\pL_$][\pL\pN_$]*)*$`)
)

func newJavaScript(unit code.Unit, want *Want) dialect {
	if !jsPath().MatchString(unit.Export) || strings.ContainsFunc(unit.Name(), func(r rune) bool { return !unicode.IsPrint(r) }) {
		return nil
	}
	return javascript{unit, want}
}

func (j javascript) usable(m code.Member) bool {
	// A factory that another file holds would have to be required too.
	reachable := m.Depth > 0 || m.Owner == "" || string(m.Owner) == j.unit.Name()
	return m.Kind == code.Constructor || reachable && jsPath().MatchString(m.Export+"."+m.Name)
}

// documented returns the family of a JSDoc type, which is anyKind unless it is one plain type. Every number is a double.
func (j javascript) documented(t code.Type) kind {
	text := strings.ReplaceAll(strings.TrimLeft(string(t), "?!"), ".<", "<")
	switch s := j.want.shape(sheet.Type(text)); {
	case text == "Buffer" || text == "Uint8Array":
		return bytesKind
	case text == "undefined":
		return voidKind
	case text == "" || strings.Contains(text, "|") || s.kind == otherKind || s.kind == selfKind:
		return anyKind
	default:
		return jsFamily(s)
	}
}

func jsFamily(s shape) kind {
	if s.family() == intKind {
		return doubleKind
	}
	return s.family()
}

func (j javascript) arguments(from shape, to code.Type) (all []fit) {
	element, variadic := strings.CutPrefix(string(to), spread)
	given, wanted := jsFamily(from), j.documented(code.Type(element))
	buffer := fit{distance: converted, code: "Buffer.from(§)", shown: "§ as Buffer", far: wanted == anyKind}
	switch {
	case variadic && given == listKind && wanted != listKind:
		return []fit{{distance: widened, code: "...§", shown: "...§"}}
	case given == selfKind && wanted == anyKind:
		return []fit{{distance: widened, code: "§?._target"}}
	case given == bytesKind && element == "Buffer":
		return []fit{{distance: widened, code: buffer.code}}
	case given == wanted && given != anyKind:
		return []fit{{}}
	case given == anyKind || given == otherKind || wanted == anyKind:
		all = []fit{{distance: widened}}
	}
	if given == stringKind && (wanted == bytesKind || wanted == anyKind) {
		all = append(all, buffer)
	} else if given == bytesKind && (wanted == stringKind || wanted == anyKind) {
		all = append(all, fit{distance: converted, code: "Buffer.from(§).toString()", shown: "§ as string", far: wanted == anyKind})
	}
	return all
}

func (j javascript) spare(p code.Parameter, _ shape, making bool) []fit {
	switch t := j.documented(p.Type); {
	case t == boolKind:
		return constants("false", "true")
	case t == doubleKind:
		return spareNumber(making)
	case capacityName().MatchString(p.Name):
		return constants("undefined", "64")
	}
	return constants("undefined") // many parameters are optional without saying so
}

func (j javascript) result(from code.Type, to shape) (fit, bool) {
	given, wanted := j.documented(from), jsFamily(to)
	f := fit{distance: widened}
	switch {
	case given == wanted:
		return fit{}, true
	case wanted == voidKind || strings.HasPrefix(string(from), "Promise"): // which the harness awaits
	case wanted == selfKind:
		f.code = "§ == null ? null : Object.assign(Object.create(Object.getPrototypeOf(this)), { _target: § })"
	case wanted == stringKind && (given == anyKind || given == bytesKind):
		f.code = "ArrayBuffer.isView(§) ? Buffer.from(§).toString() : §"
	case wanted == bytesKind && (given == anyKind || given == stringKind || given == listKind):
		f.code = `typeof § === "string" || Array.isArray(§) ? Buffer.from(§) : §`
	case wanted == listKind && (given == anyKind || given == setKind):
		f.code = `typeof § === "object" && §?.[Symbol.iterator] ? [...§] : §`
	case given == voidKind || given != anyKind && wanted != anyKind:
		return fit{distance: mismatched, loose: true, far: true}, true
	}
	if given != anyKind && wanted != voidKind && f.code != "" {
		f.distance, f.shown = converted, "§ as "+string(wanted)
	}
	return f, true
}

func (javascript) gathered(p code.Parameter) (code.Type, string) { return spread + p.Type, hole }

func (j javascript) call(m code.Member, receiver string, arguments []string) string {
	list := argumentList(m, arguments)
	switch {
	case m.Kind == code.Constructor:
		return "new adapted" + j.unit.Export + list
	case j.unit.Kind == code.Module && m.Kind == code.Method:
		return "adapted" + m.Export + list
	case m.Static:
		receiver = "adapted" + j.unit.Export
	case receiver == "":
		receiver = "this._target"
	}
	return receiver + "." + m.Name + list
}

func (javascript) comment(text string) string { return "// " + text }

func (j javascript) frame(makers, _ []*Binding) (head, foot string) {
	head = fmt.Sprintf("const adapted = require(%q);\n\n/** Delegates to the library. */\nclass %sAdapter {", j.unit.Package, j.want.Name)
	if len(makers) == 1 {
		head += fmt.Sprintf("\n  constructor(%s) {\n    this._target = %s;\n  }", strings.Join(variables(j.want.Constructors[0]), ", "), makers[0].call)
	} else if makers != nil {
		head += "\n  constructor(...given) {"
		for i, b := range makers {
			names := variables(j.want.Constructors[i])
			head += fmt.Sprintf("\n    if (given.length === %d) {\n      const [%s] = given;\n      this._target = %s;\n    }", len(names), strings.Join(names, ", "), b.call)
		}
		head += "\n  }"
	}
	return head, fmt.Sprintf("}\n\nmodule.exports = %sAdapter;", j.want.Name)
}

func (j javascript) method(name string, op sheet.Operation, b *Binding) (text string) {
	body := "return " + b.call + ";"
	if j.want.shape(op.Result).kind == voidKind {
		body = b.call + ";"
	} else if b.result.code != "" {
		body = fmt.Sprintf("const result = %s;\n    return %s;", b.call, b.result.apply("result"))
	}
	if name == "constructor" {
		name += "_" // which the harness overlooks
	}
	if all, at := j.want.overloads(name, op); all != nil {
		if at == 0 {
			text = fmt.Sprintf("  %s(...given) {\n", name)
			for i, other := range all {
				text += fmt.Sprintf("    if (given.length === %d) return this._%s%d(...given);\n", len(other.Parameters), name, i)
			}
			text += "  }\n\n"
		}
		name = fmt.Sprint("_", name, at)
	}
	return text + fmt.Sprintf("  %s(%s) {\n    %s\n  }", name, strings.Join(variables(op), ", "), body)
}
