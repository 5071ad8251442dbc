package sources

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"srmlab/cube/lazy"
	"srmlab/runner/internal/code"
	"srmlab/runner/internal/host"
)

var (
	pythonFolder   = lazy.Regexp(`^(?:python|pypy)(\d+\.\d+)`)
	pythonKeywords = strings.Fields(`False None True and as assert async await break class continue def del elif else except
		finally for from global if import in is lambda nonlocal not or pass raise return try while with yield`)
)

// PythonLibrary returns the folder of the standard library of the interpreter that runs systems.
func PythonLibrary(ctx context.Context) (folder string, err error) {
	name := host.Python.Locate(ctx, "")
	out, err := exec.CommandContext(ctx, name, "-I", "-S", "-c", "import os, sys; sys.stdout.buffer.write(os.fsencode(os.path.dirname(os.__file__)))").Output()
	if err != nil {
		return "", fmt.Errorf("%s cannot be run (%w); install Python, or name it in SRMLAB_PYTHON", name, err)
	}
	if !filepath.IsAbs(string(out)) {
		return "", fmt.Errorf("%s does not say where its standard library is; give that folder instead", name)
	}
	return filepath.EvalSymlinks(string(out))
}

// isPythonLibrary recognises a standard library, or typeshed's stubs of one.
func (f *finder) isPythonLibrary(folder string) bool {
	return f.has(folder, "os.py") && f.has(folder, "abc.py") && f.has(folder, "encodings") || f.has(folder, "builtins.pyi") && f.has(folder, "VERSIONS")
}

func (f *finder) isPythonPackage(folder string) bool {
	return (f.has(folder, "__init__.py") || f.has(folder, "__init__.pyi")) && isPythonName(strings.TrimSuffix(filepath.Base(folder), "-stubs"))
}

func isPythonName(name string) bool {
	return isIdentifier(name) && !slices.Contains(pythonKeywords, name)
}

// pythonRoot returns the folder from which the modules of a folder are imported.
func (f *finder) pythonRoot(folder string) string {
	if root := f.above(folder, func(at string) bool {
		return f.isPythonLibrary(at) || filepath.Base(at) == "site-packages" || filepath.Base(at) == "dist-packages"
	}); root != "" {
		return root
	}
	// A folder inside a package is a package too, with or without __init__.py.
	return cmp.Or(f.above(folder, func(at string) bool {
		return !f.isPythonPackage(at) && (!isPythonName(filepath.Base(at)) || !f.isPythonPackage(filepath.Dir(at)))
	}), folder)
}

func (f *finder) python(path string) {
	folder, stem := filepath.Dir(path), strings.TrimSuffix(path, filepath.Ext(path))
	name := filepath.Base(stem)
	if path != stem+".py" && f.has(folder, name+".py") {
		return // a stub is read with its module
	}
	root := f.pythonRoot(folder)
	standard, names := f.isPythonLibrary(root), steps(root, strings.TrimSuffix(stem, string(filepath.Separator)+"__init__"))
	if len(names) > 0 {
		names[0] = strings.TrimSuffix(names[0], "-stubs")
	}
	if len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return !isPythonName(name) }) {
		if !standard {
			f.warn("%s is left out: an import statement cannot name it", path)
		}
		return
	}
	origin := code.Unit{
		Package: strings.Join(names, "."), Artifact: filepath.Base(root), Libraries: []string{root}, Source: path,
		Public: !slices.ContainsFunc(names, func(name string) bool { return name[0] == '_' }),
		Test:   f.inTestFolder(path) || strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test") || name == "conftest" || name == "tests",
	}
	if version := pythonFolder().FindStringSubmatch(origin.Artifact); standard && version != nil {
		origin.Artifact, origin.Libraries = "Python "+version[1], nil
	} else if standard {
		origin.Artifact, origin.Libraries = "Python", nil
	} else if len(names) > 1 || name == "__init__" {
		origin.Artifact = names[0]
	}
	var stub string
	if path == stem+".py" && f.has(folder, name+".pyi") {
		stub = stem + ".pyi"
	}
	var private map[string]string
	if name == "__init__" {
		private = f.pythonPrivate(folder)
	}
	stamps := map[string]string{stub: stamp(stub)}
	for _, module := range private {
		stamps[module] = stamp(module)
	}
	f.add("python", path, []any{origin, stamps}, func(r *reading) { r.python(origin, stub, private) })
}
