package sources

import (
	"cmp"
	"go/ast"
	"go/types"
	"path"
	"strings"

	"srmlab/cube/lazy"
	"srmlab/runner/internal/code"
)

// maxSpelled bounds the types that are visited for one declaration, since aliases may refer to each other.
const maxSpelled = 5000

var goVersionSuffix = lazy.Regexp(`[/.]v\d+$`)

// goImports supposes that a package is named as its path ends.
func goImports(file *ast.File) map[string]string {
	imports := map[string]string{}
	for _, spec := range file.Imports {
		imported := strings.Trim(spec.Path.Value, "\"`")
		name := strings.TrimPrefix(path.Base(goVersionSuffix().ReplaceAllString(imported, "")), "go-")
		if spec.Name != nil {
			name = spec.Name.Name
		}
		imports[name] = imported
	}
	return imports
}

// goScope spells the types of one declaration.
type goScope struct {
	pkg       *goPackage
	file      *goFile
	variables map[string]code.Type
	spelled   *int
}

func (p *goPackage) scope(f *goFile) goScope { return goScope{p, f, map[string]code.Type{}, new(int)} }

// goArguments binds type parameters: to any where that is allowed, to the slice or the first type that a constraint names, and otherwise to int.
func (s goScope) goArguments(parameters *ast.FieldList) (arguments []code.Type) {
	if parameters == nil {
		return nil
	}
	for range 2 { // a constraint may name a later parameter, as in [S ~[]E, E any]
		arguments = nil
		for _, p := range parameters.List {
			for _, name := range p.Names {
				s.variables[name.Name] = s.satisfying(p.Type)
				arguments = append(arguments, s.variables[name.Name])
			}
		}
	}
	return arguments
}

func (s goScope) satisfying(constraint ast.Expr) code.Type {
	switch c := constraint.(type) {
	case *ast.BinaryExpr:
		return s.satisfying(c.X)
	case *ast.UnaryExpr:
		return s.spell(c.X)
	}
	switch t := s.spell(constraint); {
	case t == "comparable":
		return "any"
	case strings.HasPrefix(string(t), "interface") || strings.Contains(string(t), "."):
		return "int"
	default:
		return t
	}
}

func (s goScope) signature(name string, f *ast.FuncType, doc *ast.CommentGroup) code.Member {
	m := code.Member{Kind: code.Method, Name: name, Public: true, Deprecated: goDeprecated(doc.Text()), Result: "void"}
	m.Parameters, m.Variadic = s.fields(f.Params)
	if results, _ := s.fields(f.Results); len(results) == 1 {
		m.Result = results[0].Type
	} else if len(results) > 1 {
		var list []code.Type
		for _, r := range results {
			list = append(list, r.Type)
		}
		m.Result = "(" + joined(list) + ")"
	}
	return m
}

// fields gives a variadic parameter the type of its elements.
func (s goScope) fields(list *ast.FieldList) (all []code.Parameter, variadic bool) {
	for _, field := range cmp.Or(list, &ast.FieldList{}).List {
		t := field.Type
		if rest, is := t.(*ast.Ellipsis); is {
			t, variadic = rest.Elt, true
		}
		if len(field.Names) == 0 {
			all = append(all, code.Parameter{Type: s.spell(t)})
		}
		for _, name := range field.Names {
			all = append(all, code.Parameter{Name: name.Name, Type: s.spell(t)})
		}
	}
	return all, variadic
}

func (s goScope) spell(t ast.Expr) code.Type {
	if *s.spelled++; t == nil || *s.spelled > maxSpelled {
		return ""
	}
	switch t := t.(type) {
	case *ast.Ident:
		return s.named(t.Name)
	case *ast.SelectorExpr:
		return code.Type(cmp.Or(s.file.imports[types.ExprString(t.X)], types.ExprString(t.X)) + "." + t.Sel.Name)
	case *ast.ParenExpr:
		return s.spell(t.X)
	case *ast.StarExpr:
		return "*" + s.spell(t.X)
	case *ast.ArrayType:
		if t.Len == nil {
			return "[]" + s.spell(t.Elt)
		}
		return "[" + spelling(types.ExprString(t.Len)) + "]" + s.spell(t.Elt)
	case *ast.MapType:
		return "map[" + s.spell(t.Key) + "]" + s.spell(t.Value)
	case *ast.IndexExpr:
		return s.spell(t.X) + bracketed([]code.Type{s.spell(t.Index)})
	case *ast.IndexListExpr:
		var arguments []code.Type
		for _, index := range t.Indices {
			arguments = append(arguments, s.spell(index))
		}
		return s.spell(t.X) + bracketed(arguments)
	case *ast.InterfaceType:
		if len(t.Methods.List) == 0 {
			return "any"
		}
	}
	return spelling(types.ExprString(t))
}

// named sees through aliases, and through a name for the empty interface.
func (s goScope) named(name string) code.Type {
	if bound := s.variables[name]; bound != "" {
		return bound
	}
	t := s.pkg.types[name]
	if t == nil {
		return code.Type(name)
	}
	if declared := types.ExprString(t.spec.Type); t.spec.TypeParams == nil && (t.spec.Assign.IsValid() || declared == "any" || declared == "interface{}") {
		return goScope{s.pkg, t.file, nil, s.spelled}.spell(t.spec.Type)
	}
	return code.Type(t.Name())
}

// goNamed takes apart the type of a receiver.
func goNamed(t ast.Expr) (name string, parameters []ast.Expr) {
	switch t := ast.Unparen(t).(type) {
	case *ast.StarExpr:
		return goNamed(t.X)
	case *ast.IndexExpr:
		return types.ExprString(t.X), []ast.Expr{t.Index}
	case *ast.IndexListExpr:
		return types.ExprString(t.X), t.Indices
	default:
		return types.ExprString(t), nil
	}
}

func joined(list []code.Type) (text code.Type) {
	for i, t := range list {
		if i > 0 {
			text += ", "
		}
		text += t
	}
	return text
}

func bracketed(arguments []code.Type) code.Type {
	if len(arguments) == 0 {
		return ""
	}
	return "[" + joined(arguments) + "]"
}
