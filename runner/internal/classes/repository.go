package classes

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"srmlab/cube/lazy"
	"srmlab/runner/internal/classes/maven"
)

var (
	errAbsent = errors.New("it is not there")
	// A snapshot that was downloaded has its time and number in place of SNAPSHOT.
	snapshotTime = lazy.Regexp(`-\d{8}\.\d{6}-\d+`)
)

// repository is the root of folders that are laid out by group, artifact and version.
type repository string

// repositoryOf tells whether a jar lies where the pom beside it, or an earlier one of its repository, would put it.
func (f *finder) repositoryOf(jar string) (repository, maven.Coordinates, bool) {
	versions := filepath.Dir(filepath.Dir(jar))
	c := maven.Coordinates{Artifact: filepath.Base(versions), Version: filepath.Base(filepath.Dir(jar))}
	rest, named := strings.CutPrefix(plain(filepath.Base(jar), c), c.Artifact+"-"+c.Version)
	if !named {
		return "", c, false
	}
	c.Classifier = strings.TrimPrefix(strings.TrimSuffix(rest, ".jar"), "-")
	groups := filepath.Dir(versions)
	for root := range f.repositories {
		if group, ok := strings.CutPrefix(groups, string(root)+"/"); ok && !strings.Contains(group, ".") {
			c.Group = strings.ReplaceAll(group, "/", ".")
			return root, c, true
		}
	}
	text, err := repository(groups).POM(c)
	if err == nil {
		c.Group, err = maven.Group(text)
	}
	root, ok := strings.CutSuffix(groups, "/"+strings.ReplaceAll(c.Group, ".", "/"))
	return repository(root), c, ok && err == nil
}

func plain(name string, c maven.Coordinates) string {
	if strings.HasSuffix(c.Version, "-SNAPSHOT") {
		return snapshotTime().ReplaceAllString(name, "-SNAPSHOT")
	}
	return name
}

// folder is where an artifact's versions are, or "" if its coordinates would lead out of the repository.
func (r repository) folder(c maven.Coordinates) string {
	if all := c.String(); strings.Contains(all, "/") || strings.Contains(all, "..") {
		return ""
	}
	return filepath.Join(string(r), strings.ReplaceAll(c.Group, ".", "/"), c.Artifact)
}

func (r repository) Versions(c maven.Coordinates) (versions []string) {
	entries, _ := os.ReadDir(r.folder(c))
	for _, entry := range entries {
		if !entry.Type().IsRegular() {
			versions = append(versions, entry.Name())
		}
	}
	return versions
}

func (r repository) file(c maven.Coordinates, ending string) (path string) {
	if r.folder(c) == "" {
		return ""
	}
	folder, name := filepath.Join(r.folder(c), c.Version), c.Artifact+"-"+c.Version+ending
	if path = regular(filepath.Join(folder, name)); path != "" {
		return path
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if plain(entry.Name(), c) == name {
			path = regular(filepath.Join(folder, entry.Name()))
		}
	}
	return path
}

func (r repository) POM(c maven.Coordinates) (string, error) {
	path := r.file(c, ".pom")
	if path == "" {
		return "", errAbsent
	}
	return onDisk("", path).read()
}

func (r repository) Jar(c maven.Coordinates) string {
	return r.file(c, strings.TrimSuffix("-"+c.Classifier, "-")+".jar")
}
