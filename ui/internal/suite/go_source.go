package suite

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"

	"srmlab/cube/lazy"
	"srmlab/cube/sheet"
	"srmlab/cube/syntax"
)

// goSource is a source's declarations, with their types.
type goSource struct {
	// text is the source as go test takes it.
	text, pack string
	scope      *types.Scope
	// functions and types are in the order of the source, with their type arguments chosen.
	functions []goFunction
	types     []*types.Named
	stateful  bool
}

type goFunction struct {
	name, code string
	*types.Signature
}

// bareImporter knows only big.Int, so that no Go installation is needed. Other types of libraries are invalid.
type bareImporter struct{}

func (bareImporter) Import(from string) (*types.Package, error) {
	p := types.NewPackage(from, path.Base(from))
	if from == "math/big" {
		p.Scope().Insert(types.NewNamed(types.NewTypeName(token.NoPos, p, "Int", nil), types.NewStruct(nil, nil), nil).Obj())
	}
	p.MarkComplete()
	return p, nil
}

var goConstraint = lazy.Regexp(`(?m)^//(go:build| \+build) .*\n+`)

func readGo(source, fallback string) goSource {
	s, files := goSource{text: goConstraint().ReplaceAllString(source, ""), pack: fallback, scope: types.NewScope(nil, 0, 0, "")}, token.NewFileSet()
	if _, err := parser.ParseFile(files, "", s.text, parser.PackageClauseOnly); err != nil {
		s.text = "package " + fallback + "\n\n" + s.text
	}
	file, _ := parser.ParseFile(files, "", s.text, parser.SkipObjectResolution) // go test reports what is wrong
	if file == nil || !file.Name.Pos().IsValid() {
		return s
	}
	config := types.Config{Importer: bareImporter{}, IgnoreFuncBodies: true, Error: func(error) {}}
	pack, _ := config.Check("", files, []*ast.File{file}, nil)
	s.scope, s.pack = pack.Scope(), cmp.Or(strings.TrimSuffix(file.Name.Name, "_test"), fallback)
	s.text = syntax.RepackageGo(s.text, file, s.pack)
	objects := each(s.scope.Names(), s.scope.Lookup)
	slices.SortFunc(objects, func(a, b types.Object) int { return int(a.Pos() - b.Pos()) })
	for _, o := range objects {
		switch o := o.(type) {
		case *types.Var:
			s.stateful = true
		case *types.Func:
			if t, arguments := instantiated(o.Type(), o.Signature().TypeParams()); t != nil {
				s.functions = append(s.functions, goFunction{o.Name(), o.Name() + arguments, t.(*types.Signature)})
			}
		case *types.TypeName:
			if named, ok := o.Type().(*types.Named); ok && !types.IsInterface(named) {
				if t, _ := instantiated(named, named.TypeParams()); t != nil {
					s.types = append(s.types, t.(*types.Named))
				}
			}
		}
	}
	return s
}

var goAny = types.Universe.Lookup("any").Type()

// instantiated picks any where a type parameter allows it, and otherwise int. It returns nil if that does not fit.
func instantiated(generic types.Type, parameters *types.TypeParamList) (types.Type, string) {
	if parameters.Len() == 0 {
		return generic, ""
	}
	var arguments []types.Type
	for p := range parameters.TypeParams() {
		if arguments = append(arguments, types.Typ[types.Int]); slices.Contains([]string{"any", "interface{}", "comparable"}, p.Constraint().String()) {
			arguments[len(arguments)-1] = goAny
		}
	}
	t, err := types.Instantiate(nil, generic, arguments, true)
	if err != nil {
		return nil, ""
	}
	return t, "[" + listed(arguments, goType) + "]"
}

func goType(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		if p.Path() == "" {
			return ""
		}
		return own + p.Name()
	})
}

func methodsOf(t types.Type) (methods []goFunction) {
	if _, pointer := t.(*types.Pointer); !pointer && !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	for m := range types.NewMethodSet(t).Methods() {
		methods = append(methods, goFunction{m.Obj().Name(), m.Obj().Name(), m.Type().(*types.Signature)})
	}
	return methods
}

func functionNames(all []goFunction) []string {
	return each(all, func(f goFunction) string { return f.name })
}

func findFunction(all []goFunction, operation string) (goFunction, bool) {
	names := functionNames(all)
	if at := slices.Index(names, spelling(names, operation)); at >= 0 {
		return all[at], true
	}
	return goFunction{}, false
}

func (f goFunction) makes(t *types.Named) bool {
	if f.Results().Len() == 0 {
		return false
	}
	out, pointer := f.Results().At(0).Type(), types.NewPointer(t)
	return types.Identical(out, t) || types.Identical(out, pointer) || types.IsInterface(out) && out.String() != "error" && types.AssignableTo(pointer, out)
}

func (f goFunction) takes(arguments int) bool {
	return arguments == f.Params().Len() || f.Variadic() && arguments >= f.Params().Len()-1
}

// subject returns the type that offers the most of the operations, or nil for the package.
func (s goSource) subject(name string, operations []string) *types.Named {
	var named, others []*types.Named
	maker, hasMaker := findFunction(s.functions, "New"+name)
	for _, t := range slices.Backward(s.types) {
		if folded(t.Obj().Name()) == folded(name) || hasMaker && maker.makes(t) {
			named = append(named, t)
		} else {
			others = append(others, t)
		}
	}
	if len(operations) > 0 || len(s.types) == 0 {
		named = append(named, nil)
	}
	return best(append(named, others...), func(t *types.Named) int {
		if t == nil {
			return offered(functionNames(s.functions), operations)
		}
		return offered(functionNames(methodsOf(t)), operations)
	})
}

// constructor returns a function such as NewQueue.
func (s goSource) constructor(t *types.Named, name string, arguments int) (goFunction, bool) {
	var found []goFunction
	for _, prefix := range []string{"new", "constructor", "make", "create"} {
		for _, f := range s.functions {
			switch rest, prefixed := strings.CutPrefix(folded(f.name), prefix); {
			case !prefixed || !f.makes(t):
			case rest == "" || rest == folded(name) || rest == folded(t.Obj().Name()):
				found = slices.Insert(found, 0, f)
			case prefix == "new" && !types.IsInterface(f.Results().At(0).Type()):
				found = append(found, f)
			}
		}
	}
	if found == nil {
		return goFunction{}, false
	}
	return found[max(0, slices.IndexFunc(found, func(f goFunction) bool { return f.takes(arguments) }))], true
}

var goSpellings = map[string]string{
	"int": "int", "integer": "int", "long": "int64", "short": "int16", "byte": "byte", "double": "float64", "float": "float64", "boolean": "bool", "bool": "bool",
	"string": "string", "str": "string", "char": "rune", "character": "rune", "bytes": "[]byte", "void": " ", "none": " ",
}

func goSpelling(t sheet.Type) string {
	raw, arguments := typeArguments(javaType(string(t)))
	if element, array := strings.CutSuffix(string(t), "[]"); array {
		return "[]" + goSpelling(sheet.Type(element))
	}
	switch raw = strings.ToLower(raw); {
	case strings.HasSuffix(raw, "list"):
		return "[]" + goSpelling(sheet.Type(arguments[0]))
	case strings.HasSuffix(raw, "map"):
		return "map[" + goSpelling(sheet.Type(arguments[0])) + "]" + goSpelling(sheet.Type(arguments[1]))
	}
	return cmp.Or(goSpellings[raw], "any")
}

// assumedGo returns the declarations that the user is to supply.
func (w *writer) assumedGo() (lines []string) {
	operations, stateful := w.operations()
	receiver := ""
	if stateful {
		lines, receiver = []string{"type " + w.class() + " struct{}"}, "(*"+w.class()+") "
	}
	for _, op := range operations {
		head, result := receiver+capital(op.Name), goSpelling(op.Result)
		if op.Name == w.class() {
			head, result = "New"+op.Name, "*"+op.Name
		}
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("func %s(%s) %s", head, listed(op.Parameters, goSpelling), result)))
	}
	return lines
}
