package library

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"srmlab/cube/lazy"
)

const (
	// maxData bounds a file that is not code, and maxVisited the entries that are looked at.
	maxData    = 4 << 20
	maxVisited = 10 * maxFiles
)

// file is one of a folder, by its path there.
type file struct {
	path string
	info fs.FileInfo
}

// diet says, by the endings of their names, which files a language's code needs.
type diet struct {
	code, data []string
	// spare names folders that are left out if the library is too large with them.
	spare string
}

var diets = map[string]diet{
	"python":     {[]string{".py"}, []string{".json", ".txt", ".csv", ".tsv", ".dat"}, "site-packages"},
	"javascript": {[]string{".js", ".cjs", ".mjs"}, []string{".json"}, "node_modules"},
	"go":         {[]string{".go", ".s"}, []string{"go.mod", ".h", ".json", ".txt", ".csv", ".tmpl", ".html"}, "testdata"},
	"java":       {[]string{".java", ".class"}, []string{".properties", ".json", ".txt", ".csv"}, ""},
}

func endsIn(name string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// choose lists the files to keep, in a fixed order.
func choose(language string, folder fs.FS) ([]file, error) {
	d, known := diets[language]
	if !known {
		return nil, fmt.Errorf("srmlab has no driver for %s", language)
	}
	files, err := d.list(folder, "")
	if errors.Is(err, errTooLarge) && d.spare != "" {
		files, err = d.list(folder, d.spare)
	}
	if err == nil && !slices.ContainsFunc(files, func(f file) bool { return endsIn(f.path, d.code) }) {
		err = fmt.Errorf("it has no %s file", strings.Join(d.code, " or "))
	}
	if err == nil && language == "java" && !slices.ContainsFunc(files, func(f file) bool { return path.Ext(f.path) == ".java" }) {
		d.data = []string{""} // as a jar would, a folder of classes holds its resources
		return d.list(folder, "")
	}
	return files, err
}

func (d diet) list(folder fs.FS, without string) (files []file, err error) {
	var size, visited int64
	err = fs.WalkDir(folder, ".", func(at string, entry fs.DirEntry, err error) error {
		if at == "." {
			return err
		}
		name := entry.Name()
		hidden := name[0] == '.' || !utf8.ValidString(name) || strings.Contains(name, `\`)
		if visited++; visited > maxVisited {
			return errTooLarge
		} else if entry.IsDir() && (hidden || err != nil || name == without || name == "__pycache__") {
			return fs.SkipDir
		}
		code := endsIn(name, d.code)
		if hidden || strings.HasSuffix(name, "_test.go") || !code && !endsIn(name, d.data) {
			return nil
		}
		if info, err := fs.Stat(folder, at); err == nil && info.Mode().IsRegular() && (code || info.Size() <= maxData) {
			files, size = append(files, file{at, info}), size+info.Size()
		}
		if size > MaxBytes || len(files) > maxFiles {
			return errTooLarge
		}
		return nil
	})
	return files, err
}

var javaPackage = lazy.Regexp(`^\x{FEFF}?(?:\s|//.*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*package\s+([\pL\pN_$]+(?:\s*\.\s*[\pL\pN_$]+)*)\s*;`)

// place returns a file's path in the library, or "" if it has none. Java's files are found by their
// package, so a source moves there, and a class file that lies elsewhere is some build's output.
func place(at string, content []byte) string {
	switch path.Ext(at) {
	case ".java":
		home := ""
		if m := javaPackage().FindSubmatch(content); m != nil {
			home = strings.ReplaceAll(strings.Join(strings.Fields(string(m[1])), ""), ".", "/")
		}
		return path.Join(home, path.Base(at))
	case ".class":
		if !bytes.Contains(content, []byte(strings.TrimSuffix(at, ".class"))) {
			return ""
		}
	}
	return at
}
