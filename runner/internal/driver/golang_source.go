package driver

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"srmlab/cube/lazy"
	"srmlab/cube/syntax"
)

const goSourceFile = "subject.go"

// goSystem is a source as a package of a batch.
type goSystem struct {
	key string
	// files are the source and the code that registers its parts with the harness.
	// Each script and generic declaration has its own, which is dropped if it fails.
	files map[string]string
	// scripts holds the file of each script's text.
	scripts map[string]string
	// fault is the source's first error, and dropped holds that of each dropped file.
	fault   string
	dropped map[string]string
	// alone is set if merely loading the package could disturb another system.
	alone bool
	// packages are those that it needs of its libraries, by their keys.
	packages map[string]*goPackage
	// build numbers the worker's build that holds it.
	build int
}

func newGoSystem(source string, scripts []string, shelf *goShelf) *goSystem {
	sum := sha256.Sum256([]byte(source))
	s := &goSystem{key: fmt.Sprintf("s%x", sum[:12]), files: map[string]string{}, scripts: map[string]string{}, dropped: map[string]string{}}
	if _, err := parser.ParseFile(token.NewFileSet(), "", source, parser.PackageClauseOnly); err != nil {
		source = "package subject; " + source
	}
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, goSourceFile, source, parser.SkipObjectResolution)
	if err == nil {
		var needs []*goPackage
		if source, needs, err = shelf.link(source, file, positions); needs != nil {
			s.packages = goClosure(needs)
			file, err = parser.ParseFile(positions, goSourceFile, source, parser.SkipObjectResolution)
		}
	}
	if err != nil {
		s.fault = byLine(firstGoError(err))
		return s
	}
	// A lone file often says "ignore", to stay out of the package around it.
	header := strings.NewReplacer("//go:build", "// go:build", "// +build", "// build")
	rewritten := syntax.RepackageGo(source, file, "subject")
	clause := min(positions.Position(file.Package).Offset, len(rewritten))
	s.files[goSourceFile] = header.Replace(rewritten[:clause]) + rewritten[clause:]
	s.alone = !loadsQuietly(file)
	for i, statements := range goRegistrations(file) {
		s.register(fmt.Sprintf("register%d.go", i), "", statements)
	}
	for _, text := range scripts {
		s.addScript(text)
	}
	return s
}

func firstGoError(err error) string {
	if list := (scanner.ErrorList{}); errors.As(err, &list) && len(list) > 0 {
		return list[0].Error()
	}
	return err.Error()
}

var goSourcePosition = lazy.Regexp(`^` + regexp.QuoteMeta(goSourceFile) + `:(\d+)(?::\d+)?: `)

// byLine words an error as Java's are. The file's name is the batch's own, since systems with one source share their cells.
func byLine(text string) string { return goSourcePosition().ReplaceAllString(text, "line $1: ") }

func (s *goSystem) register(file, imports, statements string) {
	const layout = "package subject\nimport srmlab_harness \"batch/harness\"\n%s\nfunc init() {\nif srmlab_harness.Chosen(%q) {\n%s}\n}\n"
	s.files[file] = fmt.Sprintf(layout, imports, s.key, statements)
}

func (s *goSystem) addScript(text string) {
	if s.scripts[text] != "" {
		return
	}
	file := fmt.Sprintf("script%d.go", len(s.scripts))
	s.scripts[text] = file
	if _, err := parser.ParseExpr(text); err != nil {
		s.dropped[file] = "script:" + firstGoError(err)
		return
	}
	s.register(file, "import \"fmt\"\nvar _ = fmt.Sprint", fmt.Sprintf("srmlab_harness.Script(%q, func() bool { return %s\n})\n", text, strings.TrimSpace(text)))
}

// has reports whether the system was built with the scripts, or never can be.
func (s *goSystem) has(scripts []string) bool {
	return s.fault != "" || !slices.ContainsFunc(scripts, func(text string) bool { return s.scripts[text] == "" })
}

// faultWith returns why a sheet with these scripts does not compile, if so.
func (s *goSystem) faultWith(scripts []string) string {
	for _, text := range scripts {
		if fault := s.dropped[s.scripts[text]]; fault != "" && s.fault == "" {
			return fault
		}
	}
	return s.fault
}

// blame records a compiler's error, given with and without its position, and
// reports whether it was news.
func (s *goSystem) blame(file, line, message string) bool {
	_, generated := s.files[file]
	switch {
	case s.fault != "" || s.dropped[file] != "":
		return false
	case generated && file != goSourceFile && file != "register0.go":
		s.dropped[file] = "script: " + message
		delete(s.files, file)
	default:
		s.fault = fmt.Sprintf("%.1000s", byLine(line))
	}
	return true
}

func (s *goSystem) binary() string {
	if s.alone {
		return goBinary(s.key, s.build)
	}
	return goBinary(goCompany(s.packages), s.build)
}

func goBinary(name string, build int) string { return fmt.Sprint(name, "-", build) }

// loadsQuietly reports whether initialising the package surely runs none of its
// code, cannot panic and takes little memory. Every package of a binary is
// initialised for every sheet.
func loadsQuietly(file *ast.File) bool {
	quiet := !slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return strings.Contains(spec.Path.Value, "unsafe") })
	variables, arrays := false, false
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			quiet = quiet && (d.Recv != nil || d.Name.Name != "init")
		case *ast.GenDecl:
			variables = variables || d.Tok == token.VAR
			ast.Inspect(d, func(n ast.Node) bool {
				if array, ok := n.(*ast.ArrayType); ok && array.Len != nil {
					arrays = true
				}
				if spec, ok := n.(*ast.ValueSpec); ok && d.Tok == token.VAR {
					// A variable named errors would make errors.New the source's own code.
					quiet = quiet && inert(spec.Values...) && !slices.ContainsFunc(spec.Names, func(n *ast.Ident) bool { return n.Name == "errors" })
				}
				return true
			})
		}
	}
	return quiet && (!variables || !arrays)
}

// inert reports whether the expressions are made only of literals.
func inert(expressions ...ast.Expr) bool {
	return !slices.ContainsFunc(expressions, func(x ast.Expr) bool {
		switch x := x.(type) {
		case *ast.BasicLit, *ast.FuncLit, *ast.Ident:
			return false
		case *ast.UnaryExpr:
			return x.Op == token.ARROW || !inert(x.X)
		case *ast.CompositeLit:
			return !inert(x.Elts...)
		case *ast.KeyValueExpr:
			// Any other key could be unhashable, or the index that makes a slice huge.
			key, literal := x.Key.(*ast.BasicLit)
			return !literal || key.Kind != token.STRING && (len(key.Value) > 4 || strings.ContainsAny(key.Value, "eE")) || !inert(x.Value)
		case *ast.CallExpr:
			return types.ExprString(x.Fun) != "errors.New" || !inert(x.Args...)
		}
		return true
	})
}

// goRegistrations returns statements that hand the source's declarations to the
// harness: first all the plain ones, then each generic one, which may not compile.
func goRegistrations(file *ast.File) []string {
	groups := []string{""}
	add := func(generic bool, format string, args ...any) {
		if statement := "srmlab_harness." + fmt.Sprintf(format, args...) + "\n"; generic {
			groups = append(groups, statement)
		} else {
			groups[0] += statement
		}
	}
	declared := map[string]string{} // each type's name, with its type arguments
	var functions []*ast.FuncDecl
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			functions = append(functions, d)
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				t, ok := spec.(*ast.TypeSpec)
				if !ok || t.Name.Name == "_" || t.Assign.IsValid() {
					continue
				}
				if _, isInterface := t.Type.(*ast.InterfaceType); !isInterface {
					declared[t.Name.Name] = t.Name.Name + goTypeArguments(t.TypeParams)
					add(t.TypeParams != nil, "Type((*%s)(nil))", declared[t.Name.Name])
				}
			}
		}
	}
	for _, f := range functions {
		name, runes := f.Name.Name, returnsRunes(f)
		switch {
		case name == "_" || f.Recv == nil && name == "init":
		case f.Recv == nil:
			add(f.Type.TypeParams != nil, "Function(%q, %s%s, %t)", name, name, goTypeArguments(f.Type.TypeParams), runes)
		case len(f.Recv.List) == 1:
			receiver, _, generic := strings.Cut(strings.Trim(types.ExprString(f.Recv.List[0].Type), "*()"), "[")
			if t, ok := declared[receiver]; ok {
				add(generic, "Method(%q, (*%s).%s, %t)", name, t, name, runes)
			}
		}
	}
	return groups
}

// goTypeArguments picks interface{} where a type parameter allows anything, and otherwise int.
func goTypeArguments(parameters *ast.FieldList) string {
	if parameters == nil {
		return ""
	}
	var arguments []string
	for _, p := range parameters.List {
		argument := "int"
		if slices.Contains([]string{"any", "interface{}", "comparable"}, types.ExprString(p.Type)) {
			argument = "interface{}"
		}
		arguments = append(arguments, slices.Repeat([]string{argument}, len(p.Names))...)
	}
	return "[" + strings.Join(arguments, ", ") + "]"
}

func returnsRunes(f *ast.FuncDecl) (found bool) {
	if f.Type.Results != nil {
		ast.Inspect(f.Type.Results, func(n ast.Node) bool {
			name, ok := n.(*ast.Ident)
			found = found || ok && name.Name == "rune"
			return true
		})
	}
	return found
}
