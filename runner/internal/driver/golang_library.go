package driver

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube/lazy"
)

// goUnnamedModule starts the import path of a package that no go.mod lies above.
const goUnnamedModule = "library"

var goModuleLine = lazy.Regexp(`(?m)^\s*module\s+"?([^\s"]+)`)

// goShelf is the libraries that some systems require. A package that they need is copied into the
// batch under a name of its own, so that another system can have another version of it.
type goShelf struct {
	toolchain goToolchain
	// folders has each package's by its import path.
	folders  map[string]string
	packages map[string]*goPackage
	digest   string
}

// goPackage is a library's package as one of a batch.
type goPackage struct {
	key, path string
	files     map[string]string
	needs     []*goPackage
	// quiet is set if loading it cannot disturb another system.
	quiet bool
	fault error
}

func newGoShelf(toolchain goToolchain, libraries []string) *goShelf {
	s := &goShelf{toolchain, map[string]string{}, map[string]*goPackage{}, ""}
	for _, root := range libraries {
		s.digest += filepath.Base(root)
		paths := map[string]string{} // by folder
		_ = fs.WalkDir(os.DirFS(root), ".", func(at string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return err
			}
			paths[at] = path.Join(paths[path.Dir(at)], entry.Name())
			module, _ := os.ReadFile(filepath.Join(root, at, "go.mod"))
			if m := goModuleLine().FindSubmatch(module); m != nil {
				paths[at] = string(m[1])
			} else if at == "." {
				paths[at] = goUnnamedModule
			} else if entry.Name() == "vendor" {
				paths[at] = ""
			}
			if s.folders[paths[at]] == "" {
				s.folders[paths[at]] = filepath.Join(root, at)
			}
			return nil
		}) // a package that cannot be listed is not found
	}
	return s
}

// folder also finds a package by the end of its path, for a folder from before modules, whose own path is unknown.
func (s *goShelf) folder(importPath string) string {
	host, rest, more := strings.Cut(importPath, "/")
	for found := s.folders[importPath]; ; _, rest, more = strings.Cut(rest, "/") {
		if found == "" && more && strings.Contains(host, ".") {
			found = s.folders[path.Join(goUnnamedModule, rest)]
		}
		if found != "" || !more {
			return found
		}
	}
}

// link returns a file that imports the batch's copies of packages, and those. It keeps the file from the harness and from other systems.
func (s *goShelf) link(text string, file *ast.File, positions *token.FileSet) (_ string, needs []*goPackage, _ error) {
	var linked strings.Builder
	copied := 0
	for _, spec := range file.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		if s.toolchain.isStandard(importPath) {
			continue
		}
		folder := s.folder(importPath)
		if folder == "" && s.digest == "" {
			return "", nil, fmt.Errorf("%s: package %s is not in the standard library", positions.Position(spec.Pos()), importPath)
		} else if folder == "" {
			return "", nil, fmt.Errorf("%s: package %s is in neither the standard library nor a required one", positions.Position(spec.Pos()), importPath)
		}
		p := s.load(importPath, folder)
		if p.fault != nil {
			return "", nil, p.fault
		}
		linked.WriteString(text[copied:spec.Path.Pos()-file.FileStart] + strconv.Quote("batch/"+p.key))
		needs, copied = append(needs, p), int(spec.Path.End()-file.FileStart)
	}
	return linked.String() + text[copied:], needs, nil
}

func (s *goShelf) load(importPath, folder string) *goPackage {
	if s.packages[folder] == nil {
		sum := sha256.Sum256([]byte(s.digest + importPath))
		p := &goPackage{key: fmt.Sprintf("p%x", sum[:12]), path: importPath, files: map[string]string{}, quiet: true}
		s.packages[folder], p.fault = p, fmt.Errorf("package %s imports itself", importPath)
		p.fault = s.read(p, importPath, folder)
	}
	return s.packages[folder]
}

func (s *goShelf) read(p *goPackage, importPath, folder string) error {
	plain := build.Default
	plain.CgoEnabled = false
	found, err := plain.ImportDir(folder, 0)
	if err != nil {
		return fmt.Errorf("%s", strings.ReplaceAll(err.Error(), folder, importPath))
	}
	names := slices.Concat(found.GoFiles, found.SFiles, found.HFiles)
	for _, pattern := range found.EmbedPatterns {
		matches, _ := fs.Glob(os.DirFS(folder), strings.TrimPrefix(pattern, "all:")) // the compiler reports a pattern that finds nothing
		for _, match := range matches {
			_ = fs.WalkDir(os.DirFS(folder), match, func(at string, entry fs.DirEntry, err error) error {
				if err == nil && !entry.IsDir() {
					names = append(names, at)
				}
				return err
			})
		}
	}
	for _, name := range names {
		text, err := os.ReadFile(filepath.Join(folder, name))
		if p.files[name] = string(text); err != nil {
			return err
		}
	}
	for _, name := range found.GoFiles {
		positions := token.NewFileSet()
		file, err := parser.ParseFile(positions, path.Join(importPath, name), p.files[name], parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		text, needs, err := s.link(p.files[name], file, positions)
		if err != nil {
			return err
		}
		if at := file.Name.Pos() - file.FileStart; file.Name.Name == "main" {
			text = text[:at] + "program" + text[int(at)+len("main"):] // which can be imported
		}
		p.files[name], p.needs, p.quiet = text, append(p.needs, needs...), p.quiet && loadsQuietly(file)
	}
	return nil
}

// goClosure returns some packages with all that they need, by their keys.
func goClosure(needs []*goPackage) map[string]*goPackage {
	all := map[string]*goPackage{}
	for ; len(needs) > 0; needs = needs[1:] {
		if p := needs[0]; all[p.key] == nil {
			all[p.key], needs = p, append(slices.Clip(needs), p.needs...)
		}
	}
	return all
}

// goCompany names the binary of the systems that load the same packages which are not quiet.
func goCompany(packages map[string]*goPackage) string {
	loud := slices.DeleteFunc(slices.Sorted(maps.Keys(packages)), func(key string) bool { return packages[key].quiet })
	if len(loud) == 0 {
		return goSharedBinary
	}
	return fmt.Sprintf("with%.8x", sha256.Sum256([]byte(strings.Join(loud, ""))))
}

var goLibraryPath = lazy.Regexp(`^[a-z0-9]+(/[a-z0-9]+)*$`)

func (g goToolchain) isStandard(importPath string) bool {
	entries, _ := os.ReadDir(filepath.Join(g.Root, "src", filepath.Clean("/"+importPath)))
	isPackage := slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.HasSuffix(e.Name(), ".go") })
	return isPackage && goLibraryPath().MatchString(importPath) && !strings.HasPrefix(importPath, "cmd/") && !strings.Contains(importPath, "internal")
}
