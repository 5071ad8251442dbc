package suite

import (
	"embed"
	"slices"
	"strings"

	"srmlab/cube/lazy"
)

// Each language's file is a row of sections. A line "--- name" opens a helper, and "--- name path" is an import.
//
//go:embed helpers
var helpers embed.FS

func helperText(name string) string {
	text, _ := helpers.ReadFile("helpers/" + name) // the names are constants
	return string(text)
}

type section struct{ name, path, text string }

type library []section

func readLibrary(language string) (all library) {
	for _, part := range strings.Split("\n"+helperText(language+".txt"), "\n--- ")[1:] {
		head, text, _ := strings.Cut(part, "\n")
		name, path, _ := strings.Cut(head, " ")
		all = append(all, section{name, path, strings.TrimSpace(text)})
	}
	return all
}

// own marks a name of the library in generated code, where users' text can hold no such character.
const own = "\x01"

var ownName = lazy.Regexp(own + `\w+`)

// use calls a helper.
func use(name string, arguments ...string) string {
	return own + name + "(" + strings.Join(arguments, ", ") + ")"
}

// link returns code without its marks, and the helpers and imports that it needs. A name becomes what rename says, if that is not nil.
func (l library) link(code string, rename func(section) string) (linked string, helpers []string, imports []section) {
	needed := map[string]string{}
	texts := map[string]string{}
	var need func(name string) string
	need = func(name string) string {
		if known, ok := needed[name]; ok {
			return known
		}
		at := slices.IndexFunc(l, func(s section) bool { return s.name == name })
		if at < 0 {
			return name
		}
		if needed[name] = name; rename != nil {
			needed[name] = rename(l[at])
		}
		texts[name] = replaceNames(l[at].text, need)
		return needed[name]
	}
	linked = ownName().ReplaceAllStringFunc(code, func(name string) string { return need(name[len(own):]) })
	for _, s := range l {
		switch name, ok := needed[s.name]; {
		case ok && s.path != "":
			imports = append(imports, section{name: name, path: s.path})
		case ok:
			helpers = append(helpers, texts[s.name])
		}
	}
	return linked, helpers, imports
}

// define adds a helper that depends on the suite.
func (l *library) define(name, text string) {
	*l = slices.Insert(*l, 0, section{name: name, text: text})
}
