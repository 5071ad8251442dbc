package sources

import (
	"cmp"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"srmlab/cube/lazy"
	"srmlab/runner/internal/code"
)

// Go is parsed by its own library, which also knows build constraints. Its types are spelled as in source, but
// qualified by import paths, as in *example.com/m/queue.Queue[any], and several results are listed in parentheses.
// Type parameters are replaced by the types that goArguments picks. A type's static members are the functions and
// variables of its package that give one, and its Constructor is its zero value.

var goModule = lazy.Regexp(`(?m)^\s*module\s+"?([^\s"]+)`)

// golang adds the package in a folder. One in no module is imported as library/ and its path below the given folder.
func (f *finder) golang(folder string) {
	root := cmp.Or(f.above(folder, func(at string) bool { return f.has(at, "go.mod") }), f.top)
	origin := code.Unit{Artifact: filepath.Base(root), Libraries: []string{root}, Test: f.inTestFolder(filepath.Join(folder, "x"))}
	names := append([]string{"library"}, steps(root, folder)...)
	if module := goModule().FindStringSubmatch(f.manifest(root, "go.mod")); module != nil {
		origin.Artifact, names[0] = summary(module[1]), summary(module[1])
	}
	if names[0] == "std" {
		version, _, _ := strings.Cut(f.manifest(filepath.Dir(root), "VERSION"), "\n")
		names, origin.Libraries, origin.Artifact = names[1:], nil, summary("Go "+strings.TrimPrefix(version, "go"))
	}
	origin.Package = path.Join(names...)
	origin.Public = !slices.Contains(strings.Split(origin.Package, "/"), "internal") && (origin.Libraries != nil || origin.Package != "builtin" && origin.Package != "unsafe")
	var files, stamps []string
	for _, name := range f.files(folder, ".go") {
		if file := filepath.Join(folder, name); !strings.HasSuffix(name, "_test.go") {
			files, stamps = append(files, file), append(stamps, name, stamp(file))
		}
	}
	if files != nil {
		f.add("go", folder, []any{origin, stamps}, func(r *reading) { r.golang(origin, files) })
	}
}

type goFile struct {
	*ast.File
	path, text string
	// imports has the path for each name.
	imports map[string]string
}

func (f *goFile) source(n ast.Node) string {
	end := min(max(int(n.End()-f.FileStart), 0), len(f.text))
	return f.text[min(max(int(n.Pos()-f.FileStart), 0), end):end]
}

// goUnit is a unit as its declarations are collected.
type goUnit struct {
	code.Unit
	pieces []string
	spec   *ast.TypeSpec
	file   *goFile
}

type goPackage struct {
	module *goUnit
	types  map[string]*goUnit
	order  []*goUnit
}

// parseGo returns the files that a build for this machine would compile.
func (r *reading) parseGo(paths []string) (files []*goFile) {
	for _, at := range paths {
		text, err := readText(at)
		if err != nil {
			r.warnings = append(r.warnings, err.Error())
			continue
		}
		context := build.Default
		context.CgoEnabled = false
		context.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
		if matches, err := context.MatchFile(filepath.Split(at)); err == nil && !matches {
			continue
		}
		tree, err := parser.ParseFile(token.NewFileSet(), at, text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			r.warnings = append(r.warnings, summary(err.Error())+"; the file is left out")
			continue
		}
		files = append(files, &goFile{tree, at, text, goImports(tree)})
	}
	return files
}

func (r *reading) golang(origin code.Unit, paths []string) {
	files := r.parseGo(paths)
	if len(files) == 0 {
		return
	}
	origin.Public = origin.Public && files[0].Name.Name != "main"
	p := &goPackage{module: &goUnit{Unit: origin}, types: map[string]*goUnit{}}
	p.module.Kind = code.Module
	for _, f := range files {
		p.module.Doc = cmp.Or(p.module.Doc, f.Doc.Text())
		p.declareTypes(f, origin)
	}
	p.module.Deprecated = goDeprecated(p.module.Doc)
	for _, f := range files {
		for _, d := range f.Decls {
			if function, is := d.(*ast.FuncDecl); is && function.Name.IsExported() {
				p.function(f, function)
			} else if is && function.Recv != nil {
				if t, _ := p.receiver(function); t != nil {
					t.pieces = append(t.pieces, f.source(function))
				}
			}
		}
	}
	for _, f := range files {
		p.variables(f)
	}
	if len(p.module.Members) > 0 {
		r.keep(p.module.Unit, p.module.pieces...)
	}
	for _, t := range p.order {
		p.complete(t)
		if len(t.Supertypes) > 0 || slices.ContainsFunc(t.Members, func(m code.Member) bool { return m.Kind == code.Method && !m.Static }) {
			r.keep(t.Unit, t.pieces...)
		}
	}
}

func goDeprecated(doc string) bool { return strings.Contains("\n"+doc, "\nDeprecated:") }

func (p *goPackage) declareTypes(f *goFile, origin code.Unit) {
	for _, d := range f.Decls {
		group, is := d.(*ast.GenDecl)
		if !is || group.Tok != token.TYPE {
			continue
		}
		for _, spec := range group.Specs {
			spec := spec.(*ast.TypeSpec)
			t := &goUnit{Unit: origin, spec: spec, file: f, pieces: []string{"type " + f.source(spec)}}
			t.Kind, t.Local, t.Source, t.Doc = code.Class, spec.Name.Name, f.path, cmp.Or(spec.Doc, group.Doc).Text()
			t.Public, t.Deprecated = t.Public && spec.Name.IsExported(), goDeprecated(t.Doc)
			if p.types[t.Local] = t; !spec.Assign.IsValid() {
				p.order = append(p.order, t)
			}
		}
	}
}

// receiver returns the type that has a method, and the method's names for that type's parameters.
func (p *goPackage) receiver(method *ast.FuncDecl) (*goUnit, []ast.Expr) {
	if len(method.Recv.List) == 0 {
		return nil, nil
	}
	name, parameters := goNamed(method.Recv.List[0].Type)
	return p.types[name], parameters
}

func (p *goPackage) function(f *goFile, d *ast.FuncDecl) {
	s, owner := p.scope(f), p.module
	var arguments []code.Type
	if d.Recv == nil {
		arguments, owner.Source = s.goArguments(d.Type.TypeParams), cmp.Or(owner.Source, f.path)
	} else if t, parameters := p.receiver(d); t != nil {
		owner = t
		for i, argument := range p.scope(t.file).goArguments(t.spec.TypeParams) {
			if i < len(parameters) {
				s.variables[f.source(parameters[i])] = argument
			}
		}
	} else {
		return
	}
	m := s.signature(d.Name.Name, d.Type, d.Doc)
	m.Static, m.TypeArguments = d.Recv == nil, arguments
	owner.Members, owner.pieces = append(owner.Members, m), append(owner.pieces, f.source(d))
	if made := p.made(m.Result); made != nil && m.Static {
		made.Members = append(made.Members, m)
	}
}

var goResult = lazy.Regexp(`^\(?\*?([^\[\s,()]+)(?:\[.*\])?(?:, error\))?$`)

// made returns the package's own type that a result is or points to, with or without an error.
func (p *goPackage) made(result code.Type) *goUnit {
	if match := goResult().FindStringSubmatch(string(result)); match != nil {
		if local, own := strings.CutPrefix(match[1], p.module.Package+"."); own {
			return p.types[local]
		}
	}
	return nil
}

// variables gives each type the exported variables that hold one.
func (p *goPackage) variables(f *goFile) {
	for _, d := range f.Decls {
		group, is := d.(*ast.GenDecl)
		if !is || group.Tok != token.VAR {
			continue
		}
		for _, spec := range group.Specs {
			v := spec.(*ast.ValueSpec)
			for i, name := range v.Names {
				t := p.scope(f).spell(v.Type)
				if t == "" && len(v.Values) == len(v.Names) {
					t = p.typeOf(f, v.Values[i])
				}
				if made := p.made(t); made != nil && name.IsExported() {
					made.Members = append(made.Members, code.Member{
						Kind: code.Field, Name: name.Name, Result: t, Public: true, Static: true, Deprecated: goDeprecated(cmp.Or(v.Doc, group.Doc).Text()),
					})
				}
			}
		}
	}
}

// typeOf knows literals, and exported names of the package and calls of them.
func (p *goPackage) typeOf(f *goFile, x ast.Expr) code.Type {
	among, name := p.order, ""
	switch x := x.(type) {
	case *ast.CompositeLit:
		return p.scope(f).spell(x.Type)
	case *ast.UnaryExpr:
		if x.Op == token.AND {
			return "*" + p.typeOf(f, x.X)
		}
	case *ast.CallExpr:
		return p.typeOf(f, x.Fun)
	case *ast.Ident:
		name = x.Name
	case *ast.SelectorExpr:
		if owner := p.made(p.typeOf(f, x.X)); owner != nil {
			among, name = []*goUnit{owner}, x.Sel.Name
		}
	}
	_, plain := x.(*ast.Ident)
	for _, t := range among {
		if i := slices.IndexFunc(t.Members, func(m code.Member) bool { return m.Name == name && m.Static == plain }); i >= 0 {
			return t.Members[i].Result
		}
	}
	return ""
}

// complete adds what a type's own declaration says.
func (p *goPackage) complete(t *goUnit) {
	s := p.scope(t.file)
	self := code.Type("*"+t.Name()) + bracketed(s.goArguments(t.spec.TypeParams))
	parts := &ast.FieldList{}
	switch declared := t.spec.Type.(type) {
	case *ast.InterfaceType:
		t.Kind, t.Abstract, parts = code.Interface, true, declared.Methods
	case *ast.StructType:
		parts = declared.Fields
	}
	for _, part := range parts.List {
		if embedded := goResult().FindStringSubmatch(string(s.spell(part.Type))); len(part.Names) == 0 && embedded != nil && embedded[1] != "any" {
			t.Supertypes = append(t.Supertypes, code.Type(embedded[1]))
		}
		for _, name := range part.Names {
			m := code.Member{Kind: code.Field, Name: name.Name, Result: s.spell(part.Type), Public: true, Deprecated: goDeprecated(part.Doc.Text())}
			if signature, is := part.Type.(*ast.FuncType); is && t.Abstract {
				m = s.signature(name.Name, signature, part.Doc)
				m.Abstract = true
			}
			if name.IsExported() {
				t.Members = append(t.Members, m)
			}
		}
	}
	if !t.Abstract {
		t.Members = append(t.Members, code.Member{Kind: code.Constructor, Result: self, Public: true})
	}
}
