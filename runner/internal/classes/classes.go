// Package classes reads units from class files: jars, a JDK, a Maven repository.
//
// Find walks folders, and works out what each jar needs. An artifact's Read parses its classes, one top-level
// class with those declared in it at a time, and describes, measures and digests each. Nothing is executed.
package classes

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"srmlab/runner/internal/classes/maven"
	"srmlab/runner/internal/code"
	"srmlab/runner/internal/host"
)

// Find lists the artifacts of this package's kinds at or below an absolute path, without reading their code.
// Their paths have links resolved, so they may lie elsewhere. That of a module in a JDK's image is HOME/lib/modules!/NAME.
// They may be read concurrently.
func Find(ctx context.Context, path string) (found []code.Artifact, warnings []string, err error) {
	actual, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, nil, err
	}
	f := finder{
		seen: map[string]bool{}, loose: map[string][]string{}, covers: map[string]*cover{}, shelves: map[string]*shelf{},
		repositories: map[repository]*maven.Resolver{}, sources: map[string]func() (archive, error){},
	}
	_, home, _ := installed(ctx)
	_, f.release = versionOf(home)
	if strings.HasSuffix(actual, ".class") && regular(actual) != "" {
		f.classFiles([]string{actual})
	} else {
		f.visit(ctx, path)
	}
	f.folders(actual)
	return f.found, f.warnings, ctx.Err()
}

type finder struct {
	found    []code.Artifact
	warnings []string
	// release is that of the Java that systems run on, or 0.
	release int
	// seen has the real paths of folders and jars.
	seen map[string]bool
	// loose has class files, by the folder where their packages start.
	loose map[string][]string

	// What is read once for many artifacts, by its path.
	covers       map[string]*cover
	shelves      map[string]*shelf
	repositories map[repository]*maven.Resolver
	sources      map[string]func() (archive, error)
}

// java is the release to resolve dependencies for.
func (f *finder) java() int { return cmp.Or(f.release, host.OldestJava) }

func (f *finder) warn(format string, args ...any) {
	f.warnings = append(f.warnings, fmt.Sprintf(format, args...))
}

func (f *finder) add(path, stamp string, read func(context.Context) ([]code.Unit, []string, error)) {
	f.found = append(f.found, code.Artifact{Path: path, Stamp: stamp, Read: read})
}

func (f *finder) visit(ctx context.Context, path string) {
	actual, err := filepath.EvalSymlinks(path)
	var info os.FileInfo
	if err == nil {
		info, err = os.Stat(actual)
	}
	switch {
	case ctx.Err() != nil || f.seen[actual]:
	case err == nil && info.IsDir():
		f.seen[actual] = true
		f.folder(ctx, path, actual)
	case err == nil && strings.HasSuffix(path, ".jmod"):
		f.seen[actual] = true
		f.jmod(actual)
	case !holdsCode(path):
	case err != nil:
		f.warn("%s is left out: its link leads nowhere", path)
	case !info.Mode().IsRegular():
		f.warn("%s is left out: it is not a regular file", path)
	default:
		f.seen[actual] = true
		f.jar(path, actual)
	}
}

// folder goes on by the path that it was reached by, since that may tell a jar's coordinates.
func (f *finder) folder(ctx context.Context, path, actual string) {
	if isJDK(actual) {
		f.jdk(actual)
		return
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		f.warn("%v", err)
	}
	var classes []string
	for _, entry := range entries {
		switch name := entry.Name(); {
		case strings.HasPrefix(name, ".") || name == "node_modules" || name == "module-info.class":
		case strings.HasSuffix(name, ".class") && !entry.IsDir():
			classes = append(classes, filepath.Join(actual, name))
		case !entry.Type().IsRegular() || strings.HasSuffix(name, ".jar") || strings.HasSuffix(name, ".jmod"):
			f.visit(ctx, filepath.Join(path, name))
		}
	}
	f.classFiles(classes)
}

// label joins words that files gave into one printable line.
func label(words ...string) string {
	unprintable := func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }
	return fmt.Sprintf("%.200s", strings.Join(strings.FieldsFunc(strings.ToValidUTF8(strings.Join(words, " "), " "), unprintable), " "))
}
