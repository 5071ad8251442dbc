package adapt

import (
	"fmt"
	"slices"
	"strings"

	"srmlab/cube/lazy"
	"srmlab/cube/sheet"
	"srmlab/runner/internal/code"
)

// python knows types only from annotations, so it tries what might fit, and converts results by what they turn out to be.
type python struct {
	unit code.Unit
	want *Want
}

var (
	pythonName     = lazy.Regexp(`^[\pL_][\pL\pN_]*(\.[\pL_][\pL\pN_]*)*$`)
	pythonKeywords = strings.Fields(`False None True and as assert async await break class continue def del elif else except finally for
		from global if import in is lambda nonlocal not or pass raise return try while with yield`)
	// pythonProtocols are the special methods that are operations. The others serve the language.
	pythonProtocols = lazy.Regexp(`^__(len|contains|(get|set|del)item|call|iter|next|str|bool|int|float|abs|neg|add|sub|mul|truediv|pow|and|or|eq|lt)__$`)
)

func newPython(unit code.Unit, want *Want) dialect {
	if !isPythonName(unit.Name()) {
		return nil
	}
	return python{unit, want}
}

func isPythonName(name string) bool {
	return pythonName().MatchString(name) && !slices.ContainsFunc(strings.Split(name, "."), func(part string) bool { return slices.Contains(pythonKeywords, part) })
}

func (p python) usable(m code.Member) bool {
	if m.Kind == code.Constructor {
		return true
	}
	// A factory that another module holds would need an import of its own.
	reachable := m.Depth > 0 || m.Owner == "" || string(m.Owner) == p.unit.Name() || string(m.Owner) == p.unit.Package
	return reachable && isPythonName(m.Name) && (!strings.HasPrefix(m.Name, "__") || pythonProtocols().MatchString(m.Name))
}

// annotated returns the family of an annotation, which is anyKind unless it is one plain type.
func (p python) annotated(t code.Type) kind {
	if s := p.want.shape(sheet.Type(t)); t != "" && !strings.Contains(string(t), "|") && s.kind != otherKind && s.kind != selfKind {
		return s.family()
	}
	return anyKind
}

func (p python) arguments(from shape, to code.Type) (all []fit) {
	given, wanted := from.family(), p.annotated(to)
	switch {
	case given == selfKind && wanted == anyKind:
		return []fit{{distance: widened, code: "§._target"}}
	case given == wanted && given != anyKind:
		return []fit{{}}
	case given == anyKind || given == otherKind || wanted == anyKind || given == intKind && wanted == doubleKind:
		all = []fit{{distance: widened}}
	}
	if given == stringKind && (wanted == bytesKind || wanted == anyKind) {
		all = append(all, fit{distance: converted, code: "§.encode()", shown: "§ as bytes", far: wanted == anyKind})
	} else if given == bytesKind && (wanted == stringKind || wanted == anyKind) {
		all = append(all, fit{distance: converted, code: "§.decode()", shown: "§ as str", far: wanted == anyKind})
	}
	return all
}

func (p python) spare(parameter code.Parameter, _ shape, making bool) []fit {
	switch p.annotated(parameter.Type) {
	case boolKind:
		return constants("False", "True")
	case intKind:
		return spareNumber(making)
	case anyKind:
		if making && capacityName().MatchString(parameter.Name) || !making && indexName().MatchString(parameter.Name) {
			return spareNumber(making)
		}
	}
	return nil
}

func (p python) result(from code.Type, to shape) (fit, bool) {
	given, wanted := p.annotated(from), to.family()
	f := fit{distance: widened}
	switch {
	case given == wanted:
		return fit{}, true
	case wanted == voidKind:
		return f, true
	case wanted == selfKind:
		f.code = "None if § is None else self._around(§)"
	case wanted == stringKind && (given == anyKind || given == bytesKind):
		f.code = "§.decode() if isinstance(§, (bytes, bytearray)) else §"
	case wanted == bytesKind && (given == anyKind || given == stringKind):
		f.code = "§.encode() if isinstance(§, str) else §"
	case wanted == listKind && (given == anyKind || given == setKind):
		f.code = `list(§) if hasattr(§, "__iter__") and not isinstance(§, (str, bytes, dict)) else §`
	case given == voidKind || given != anyKind && wanted != anyKind && (given != intKind || wanted != doubleKind):
		return fit{distance: mismatched, loose: true, far: true}, true
	}
	return f, true
}

func (python) gathered(p code.Parameter) (code.Type, string) { return p.Type, hole }

func (p python) call(m code.Member, receiver string, arguments []string) string {
	list, class := argumentList(m, arguments), strings.TrimSuffix("adapted."+p.unit.Local, ".")
	switch {
	case m.Kind == code.Constructor:
		return class + list
	case m.Static && string(m.Owner) == p.unit.Package:
		receiver = "adapted"
	case m.Static:
		receiver = class
	case receiver == "":
		receiver = "self._target"
	}
	return receiver + "." + m.Name + list
}

func (python) comment(text string) string { return "# " + text }

func (p python) frame(makers, _ []*Binding) (head, foot string) {
	// An import statement would give what a package has put in the module's place, such as a function of the same name.
	head = fmt.Sprintf("from importlib import import_module\n\nadapted = import_module(%q)\n\n\nclass %sAdapter:\n    \"\"\"Delegates to %s.\"\"\"", p.unit.Package, p.want.Name, p.unit.Name())
	if len(makers) == 1 {
		head += fmt.Sprintf("\n\n    def __init__(%s):\n        self._target = %s", pythonParameters(p.want.Constructors[0]), makers[0].call)
	} else if makers != nil {
		head += "\n\n    def __init__(self, *arguments):"
		for i, b := range makers {
			names := variables(p.want.Constructors[i])
			head += fmt.Sprintf("\n        if len(arguments) == %d:\n            [%s] = arguments\n            self._target = %s", len(names), strings.Join(names, ", "), b.call)
		}
	}
	if p.want.returnsSelf() {
		head += "\n\n    def _around(self, made):\n        other = object.__new__(type(self))\n        other._target = made\n        return other"
	}
	return head, ""
}

func pythonParameters(op sheet.Operation) string {
	return strings.Join(append([]string{"self"}, variables(op)...), ", ")
}

func (p python) method(name string, op sheet.Operation, b *Binding) string {
	body := "return " + b.call
	if p.want.shape(op.Result).kind == voidKind {
		body = b.call
	} else if b.result.code != "" {
		body = fmt.Sprintf("result = %s\n        return %s", b.call, b.result.apply("result"))
	}
	all, at := p.want.overloads(name, op)
	if slices.Contains(pythonKeywords, name) {
		name += "_" // which the harness overlooks
	}
	dispatch := ""
	if all != nil && at == 0 {
		dispatch = fmt.Sprintf("    def %s(self, *given):\n", name)
		for i, other := range all {
			dispatch += fmt.Sprintf("        if len(given) == %d:\n            return self._%s%d(*given)\n", len(other.Parameters), name, i)
		}
		dispatch += "\n"
	}
	if all != nil {
		name = fmt.Sprint("_", name, at)
	}
	return dispatch + fmt.Sprintf("    def %s(%s):\n        %s", name, pythonParameters(op), body)
}
