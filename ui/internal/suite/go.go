package suite

import (
	"cmp"
	"fmt"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"srmlab/cube/value"
)

type golang struct {
	*writer
	goSource
	supply []string
}

// goResult is an operand's type. Where its function's results are declared with the word rune, those are text.
type goResult struct {
	types.Type
	runes bool
}

func typeOf(x operand) types.Type {
	if result, ok := x.typ.(goResult); ok {
		return result.Type
	}
	return goAny
}

func newGo(w *writer) dialect {
	g, pack := &golang{writer: w}, folded(w.stem)
	if token.IsKeyword(pack) {
		pack += "s"
	}
	if w.Source == "" {
		g.supply = append([]string{"package " + pack}, w.assumedGo()...)
	}
	g.goSource = readGo(cmp.Or(w.Source, strings.Join(g.supply, "\n")), pack)
	return g
}

// refusal is the type of a call that the harness answers with an exception of its own.
const refusal = "refusal"

func refused(kind, format string, args ...any) operand {
	return operand{code: use("refuse", strconv.Quote(kind+": "+strings.ReplaceAll(fmt.Sprintf(format, args...), own, ""))), typ: refusal}
}

func (g *golang) create(class string, operations []string, arguments []*operand) operand {
	t := g.subject(class, operations)
	if t == nil {
		return operand{code: use("shaped", strconv.Quote(value.Instance)), module: true}
	}
	g.underTest(t.Obj().Name())
	return g.instance(t, class, arguments)
}

func (g *golang) construct(class string, arguments []*operand) operand {
	for _, t := range g.types {
		if folded(t.Obj().Name()) == folded(class) {
			return g.instance(t, class, arguments)
		}
	}
	return refused("undefined", "there is no type %s", class)
}

func (g *golang) instance(t *types.Named, name string, arguments []*operand) operand {
	if f, ok := g.constructor(t, name, len(arguments)); ok {
		return g.invoke(f, arguments)
	}
	made := operand{code: "new(" + goType(t) + ")", typ: goResult{Type: types.NewPointer(t)}}
	fields, isStruct := t.Underlying().(*types.Struct)
	if len(arguments) > 0 && (!isStruct || len(arguments) > fields.NumFields()) {
		return refused("mismatch", "%s has too few fields", t.Obj().Name())
	}
	var filled []string
	for i, x := range arguments {
		code, ok := g.pass(x, fields.Field(i).Type())
		if filled = append(filled, fields.Field(i).Name()+": "+code); !ok {
			return refused("mismatch", "argument %d does not fit %s", i+1, goType(fields.Field(i).Type()))
		}
	}
	if _, isMap := t.Underlying().(*types.Map); isMap || isStruct {
		made.code = "&" + goType(t) + "{" + strings.Join(filled, ", ") + "}"
	}
	return made
}

func (g *golang) send(target *operand, operation string, arguments []*operand) operand {
	x := g.settled(target)
	if x.typ == refusal {
		return x
	}
	if x.module {
		if f, ok := findFunction(g.functions, operation); ok {
			return g.invoke(f, arguments)
		}
		return refused("undefined", "there is no function %s", operation)
	}
	f, ok := findFunction(methodsOf(typeOf(x)), operation)
	switch name := goType(typeOf(x)); {
	case ok:
		f.code = x.code + "." + f.code
		return g.invoke(f, arguments)
	case types.IsInterface(typeOf(x)) || strings.Contains(name, "invalid type") || strings.Contains(name, own):
		return g.cannot("it calls a method of a value whose type the source does not declare")
	}
	return refused("undefined", "there is no method %s", operation)
}

// invoke makes one value of a call's results, and a panic of its error.
func (g *golang) invoke(f goFunction, arguments []*operand) operand {
	if !f.takes(len(arguments)) {
		return refused("mismatch", "%s takes %d arguments, not %d", f.name, f.Params().Len(), len(arguments))
	}
	codes := make([]string, len(arguments))
	for i, x := range arguments {
		t := f.Params().At(min(i, f.Params().Len()-1)).Type()
		if f.Variadic() && i >= f.Params().Len()-1 {
			t = t.(*types.Slice).Elem()
		}
		var ok bool
		if codes[i], ok = g.pass(x, t); !ok {
			return refused("mismatch", "argument %d of %s does not fit %s", i+1, f.name, goType(t))
		}
	}
	code, results := f.code+"("+strings.Join(codes, ", ")+")", slices.Collect(f.Results().Variables())
	fails := len(results) > 0 && results[len(results)-1].Type().String() == "error"
	result := goResult{Type: goAny}
	replaceNames(f.Results().String(), func(name string) string {
		result.runes = result.runes || name == "rune"
		return name
	})
	switch n := len(results); {
	case n == 0:
		return operand{code: code, void: true}
	case n == 1 && fails:
		return operand{code: use("succeed", code), void: true}
	case n == 1:
		result.Type = results[0].Type()
	case n == 2 && fails:
		code, result.Type = use("must", code), results[0].Type()
	case fails:
		code = use("mustAll", code)
	default:
		code = use("several", code)
	}
	return operand{code: code, typ: result}
}

func (g *golang) pass(x *operand, t types.Type) (code string, ok bool) {
	have := typeOf(*x)
	switch {
	case strings.Contains(goType(t), "invalid type"):
		g.cannot("a parameter has a type from a library")
		return "", false
	case x.literal != nil:
		if code, ok = goLiteral(*x.literal, t); ok {
			code = g.settle(x, operand{code: code, typ: goResult{Type: t}}).code
		}
		return code, ok
	case types.AssignableTo(have, t):
		return x.code, true
	case types.AssignableTo(types.NewPointer(have), t):
		return "&" + x.code, true
	case types.AssignableTo(have, types.NewPointer(t)):
		return "*" + x.code, true
	}
	return own + "converted[" + goType(t) + "](" + x.code + ")", true
}

func (g *golang) script(code string) operand {
	if _, err := parser.ParseExpr(code); err != nil || strings.Contains(code, own) {
		return g.cannot("its script test is not valid Go")
	}
	code = replaceNames(strings.TrimSpace(code), func(name string) string { return cmp.Or(map[string]string{"fmt": own + name}[name], name) })
	return operand{code: "func() bool {\nreturn " + code + "\n}()", typ: goResult{Type: types.Typ[types.Bool]}}
}

func (g *golang) declare(name string, x operand) string { return name + " := " + x.code }
func (g *golang) statement(code string) string {
	if strings.HasPrefix(code, "&") || strings.HasPrefix(code, "new(") || isIdentifier(code) {
		return "_ = " + code
	}
	return code
}

// spellable is the type of an operand, or any if the test has no name for that.
func spellable(x operand) types.Type {
	if strings.Contains(goType(typeOf(x)), "invalid type") {
		return goAny
	}
	return typeOf(x)
}

func (g *golang) attempt(x operand) string {
	if x.void {
		return use("attempt", "func() any { "+x.code+"; return nil }")
	}
	code := use("attempt", "func() "+goType(spellable(x))+" { return "+x.code+" }")
	if result, _ := x.typ.(goResult); result.runes {
		code += ".ofRunes()"
	}
	return code
}

func (g *golang) result(name string, x operand) operand {
	if x.typ == refusal {
		return x
	}
	return operand{code: "(*" + name + ".get())", typ: goResult{Type: spellable(x)}}
}

func (g *golang) plainly(x operand, want wanted) string {
	t := typeOf(x)
	element, items := t, []value.Value{want.Value}
	if slice, ok := t.Underlying().(*types.Slice); ok && want.Kind == value.List && len(want.Items) > 0 {
		element, items = slice.Elem(), want.Items
	}
	kind, b := value.Marker, basicOf(element)
	switch result, _ := x.typ.(goResult); {
	case result.runes || b.Kind() == types.Byte:
	case b.Info()&types.IsInteger != 0:
		kind = value.Int
	case b.Kind() == types.Bool:
		kind = value.Bool
	case b.Kind() == types.String && want.how != "printed":
		kind = value.String
	}
	code, fits := goLiteral(want.Value, t)
	if !fits || !want.plain() || slices.ContainsFunc(items, func(v value.Value) bool { return v.Kind != kind || v.Kind == value.String && !utf8.ValidString(v.Text) }) {
		return ""
	}
	if want.Kind == value.List {
		return "if got, want := " + x.code + ", (" + code + "); !" + own + "reflect.DeepEqual(got, want) {\nt.Errorf(\"got %#v, want %#v\", got, want)\n}"
	}
	return "if got := " + x.code + "; got != " + code + " {\nt.Errorf(\"got %#v, want %#v\", got, " + goType(t) + "(" + code + "))\n}"
}

func (g *golang) check(x operand, want string) string {
	if result, _ := x.typ.(goResult); result.runes {
		x.code = own + "runes{" + x.code + "}"
	}
	return use("check", "t", x.code, want)
}

func (g *golang) function(name string, lines []string, reason string) string {
	// A refused call uses none of its arguments.
	uses := map[string]int{}
	replaceNames(strings.Join(lines, "\n"), func(name string) string {
		uses[name]++
		return name
	})
	for _, line := range lines {
		if variable, _, _ := strings.Cut(line, " := "); uses[variable] == 1 {
			lines = append(lines, "_ = "+variable)
		}
	}
	start := use("limit", "t")
	switch {
	case reason != "":
		start = "t.Skip(" + strconv.Quote(reason) + ")"
	case g.stateful || g.Source == "":
		start = "if " + use("ranAlone", "t") + " {\nreturn\n}"
	}
	function := "Test_" + g.names.Take(name)
	return "// " + function + " is " + comment(name) + "\nfunc " + function + "(t *" + own + "testing.T) {\n" + start + "\n" + indented(lines, "") + "}\n"
}

func (g *golang) files(functions []string) (Written, error) {
	// A name that ended in _windows, say, would be a build constraint.
	stem := strings.ToLower(g.stem)
	source := stem + "_system.go"
	g.library.define("subjects", "var subjects = map[string]bool{"+listed(g.subjects, func(s string) string { return strconv.Quote(s) + ": true" })+"}")
	g.library.define("timeout", fmt.Sprintf("const timeout = %d * time.Millisecond", max(1, g.wallLimit().Milliseconds())))
	tests, helpers, imports := g.library.link(strings.Join(functions, "\n"), func(s section) string {
		name := s.name
		for g.scope.Lookup(name) != nil {
			name += "_"
		}
		return name
	})
	text := g.header("//", source, g.supply) + "\npackage " + g.pack + "\n\nimport (\n"
	for _, s := range imports {
		if s.name != path.Base(s.path) {
			text += s.name + " "
		}
		text += strconv.Quote(s.path) + "\n"
	}
	tidy, err := format.Source([]byte(text + ")\n\n" + tests + "\n" + strings.Join(helpers, "\n\n") + "\n"))
	if err != nil {
		return Written{}, fmt.Errorf("the tests of %s cannot be written in Go: %w", g.Name, err)
	}
	return Written{Tests: File{cmp.Or(g.file, stem+"_system_test.go"), string(tidy)}, Source: File{source, g.text}, Supply: g.supply}, nil
}
