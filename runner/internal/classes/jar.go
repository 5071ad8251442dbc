package classes

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"srmlab/runner/internal/classes/maven"
	"srmlab/runner/internal/code"
	"srmlab/runner/internal/host"
)

// jar is everything but its files that reading one depends on.
type jar struct {
	name string
	test bool
	// libraries start with itself.
	libraries []string
	// missing are dependencies that were not found. Unless they are certain, its code may not use them.
	missing []string
	certain bool
	sources string
	release int
}

func holdsCode(name string) bool {
	return strings.HasSuffix(name, ".jar") && !strings.HasSuffix(name, "-sources.jar") && !strings.HasSuffix(name, "-javadoc.jar")
}

// jar adds a jar by its real path, though it was reached by another.
func (f *finder) jar(reached, path string) {
	j := jar{libraries: []string{path}, release: f.release}
	for _, name := range []string{reached, path} {
		stem, test := strings.CutSuffix(strings.TrimSuffix(name, ".jar"), "-tests")
		if test {
			j.test, stem = true, stem+"-test"
		}
		j.sources = cmp.Or(j.sources, regular(stem+"-sources.jar"))
	}
	if !f.inRepository(&j, reached) && !f.inRepository(&j, path) {
		f.onShelf(&j, reached, path)
	}
	f.add(path, stamp(j, path, j.sources), j.read)
}

func (j *jar) need(jars []string) {
	for _, path := range jars {
		if !slices.Contains(j.libraries, path) {
			j.libraries = append(j.libraries, path)
		}
	}
}

func (f *finder) inRepository(j *jar, path string) bool {
	root, c, ok := f.repositoryOf(path)
	if !ok {
		return false
	}
	if f.repositories[root] == nil {
		f.repositories[root] = maven.NewResolver(root, f.java())
	}
	resolver := f.repositories[root]
	if c.Classifier == "tests" {
		if tested := root.Jar(maven.Coordinates{Group: c.Group, Artifact: c.Artifact, Version: c.Version}); tested != "" {
			j.need([]string{tested})
		}
	}
	needs := resolver.Resolve(c)
	j.need(needs.Jars)
	j.name, j.missing, j.certain = label(c.Artifact, resolver.Version(c), c.Classifier), append(needs.Missing, needs.Unread...), true
	return true
}

func (f *finder) onShelf(j *jar, reached, path string) {
	own := f.cover(path)
	name, version := nameOf(path)
	j.name = label(name, cmp.Or(version, known(own.Version), own.manifest["implementation-version"], own.manifest["bundle-version"]))
	// A link's folder comes first, and then that of the jar itself.
	for _, folder := range slices.Compact([]string{filepath.Dir(reached), filepath.Dir(path)}) {
		s := f.shelf(folder)
		if tested := s.names[name]; j.test && len(tested) > 0 {
			j.need([]string{cmp.Or(s.Jar(own.Coordinates), tested[0])})
		}
		if j.missing = s.complete(j); len(j.missing) == 0 {
			break
		}
	}
}

// known drops the aliases that Debian has for versions.
func known(version string) string {
	if version == "debian" || strings.HasSuffix(version, ".x") {
		return ""
	}
	return version
}

func (j jar) read(ctx context.Context) ([]code.Unit, []string, error) {
	path := j.libraries[0]
	a, err := openArchive(path, "")
	if err != nil {
		return nil, nil, err
	}
	defer a.Close()
	r := reading{path: path, common: code.Unit{Artifact: j.name, Test: j.test, Libraries: j.libraries}}
	if j.sources != "" {
		if sources, err := openArchive(j.sources, ""); err != nil {
			r.warnings = append(r.warnings, err.Error())
		} else {
			defer sources.Close()
			r.sources = sourceArchive{path: j.sources, files: sources.files}
		}
	}
	units, warnings, err := r.all(ctx, a.visible(cmp.Or(j.release, host.OldestJava)))
	if j.release != 0 && r.release > j.release {
		warnings = append(warnings, fmt.Sprintf("%s needs Java %d, but systems run on Java %d; set SRMLAB_JAVA to a newer one", path, r.release, j.release))
	}
	if len(j.missing) > 0 && j.certain {
		warnings = append(warnings, fmt.Sprintf("%s needs what its repository lacks: %s; have Maven fetch that, and index again", path, listed(j.missing)))
	} else if len(j.missing) > 0 && lacks(j.libraries, r.used) {
		warnings = append(warnings, fmt.Sprintf("%s uses classes that were not found; put what it needs beside it: %s", path, listed(j.missing)))
	}
	return units, warnings, err
}

func listed(names []string) string {
	text := ""
	for _, name := range names[:min(len(names), mostWarnings)] {
		text += ", " + label(name)
	}
	if len(names) > mostWarnings {
		text += fmt.Sprintf(" and %d more", len(names)-mostWarnings)
	}
	return text[2:]
}

// lacks reports whether any of some classes is in none of the jars.
func lacks(jars []string, classes map[string]bool) bool {
	for _, path := range jars {
		if a, err := openArchive(path, ""); err == nil {
			maps.DeleteFunc(classes, func(name string, _ bool) bool { return a.files[name+".class"].open != nil || ofRuntime(name) })
			a.Close()
		}
	}
	return len(classes) > 0
}

// ofRuntime reports whether a binary name is in packages that the JDK has, or may have.
func ofRuntime(name string) bool {
	return slices.ContainsFunc([]string{"java/", "javax/", "jdk/", "sun/", "com/sun/", "org/w3c/dom/", "org/xml/sax/", "org/ietf/jgss/"},
		func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
