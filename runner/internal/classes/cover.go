package classes

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"srmlab/cube/lazy"
	"srmlab/runner/internal/classes/maven"
)

var (
	versioned = lazy.Regexp(`^(.+?)-(\d+(?:[.-].*)?)$`)
	// A clause of an OSGi header ends at a comma that is not quoted.
	osgiClause = lazy.Regexp(`(?:"[^"]*"|[^,"])+`)
)

// cover is what a jar says of itself.
type cover struct {
	path     string
	manifest map[string]string
	// Coordinates and pom are those that Maven put in it, if it did.
	maven.Coordinates
	pom string
}

func (f *finder) cover(path string) *cover {
	if f.covers[path] != nil {
		return f.covers[path]
	}
	c := &cover{path: path}
	f.covers[path] = c
	a, err := openArchive(path, "META-INF/")
	if err != nil {
		return c
	}
	defer a.Close()
	c.manifest = a.manifest()
	var folders []string
	for name := range a.files {
		if folder, ok := strings.CutSuffix(name, "/pom.properties"); ok && strings.HasPrefix(name, "META-INF/maven/") {
			folders = append(folders, folder)
		}
	}
	// A jar into which others were shaded has their poms too.
	if name, _ := nameOf(path); len(folders) > 1 {
		folders = slices.DeleteFunc(folders, func(folder string) bool { return filepath.Base(folder) != name })
	}
	if len(folders) == 1 {
		p := properties(a.files[folders[0]+"/pom.properties"], "=")
		c.Coordinates = maven.Coordinates{Group: p["groupid"], Artifact: p["artifactid"], Version: p["version"]}
		if pom, ok := a.files[folders[0]+"/pom.xml"]; ok {
			c.pom, _ = pom.read()
		}
	}
	return c
}

// nameOf splits the name of a jar's file.
func nameOf(path string) (name, version string) {
	name = strings.TrimSuffix(filepath.Base(path), ".jar")
	if match := versioned().FindStringSubmatch(name); match != nil {
		return match[1], match[2]
	}
	return name, ""
}

// classPath returns the jars that its manifest names, and the entries that lead to none.
func (c *cover) classPath() (jars, missing []string) {
	for entry := range strings.FieldsSeq(c.manifest["class-path"]) {
		u, err := url.Parse(entry)
		if err != nil || u.Scheme != "" && u.Scheme != "file" || !strings.HasSuffix(u.Path, ".jar") {
			continue
		}
		if !filepath.IsAbs(u.Path) {
			u.Path = filepath.Join(filepath.Dir(c.path), u.Path)
		}
		if jar := regular(u.Path); jar != "" {
			jars = append(jars, jar)
		} else {
			missing = append(missing, entry)
		}
	}
	return jars, missing
}

// packages returns those that an OSGi header lists, but for the optional ones.
func (c *cover) packages(header string) (names []string) {
	for _, clause := range osgiClause().FindAllString(c.manifest[header], -1) {
		if name, rest, _ := strings.Cut(clause, ";"); !strings.Contains(strings.ReplaceAll(rest, `"`, ""), "resolution:=optional") {
			names = append(names, strings.TrimSpace(name))
		}
	}
	return names
}
