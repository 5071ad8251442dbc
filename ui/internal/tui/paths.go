package tui

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/paths"
)

// askPath asks for a file. An empty answer takes the suggested one, and tab completes a name.
func (a *app) askPath(label, about, suggested string, submit func(path string)) {
	if !a.allowed(a.session.MayReach("files")) {
		return
	}
	p := &prompt{label: label, about: about, placeholder: suggested}
	p.submit = func(text string) {
		switch {
		case text != "":
			submit(a.session.Caller.Path(paths.ExpandHome(text)))
		case suggested != "":
			submit(a.session.Caller.Path(suggested))
		default:
			a.tell("type a path first; tab completes it")
		}
	}
	p.keys = []binding{{"tab", "complete", "", func() {
		typed := p.input.Value()
		a.hold(func(context.Context) reply {
			completed, names := complete(a.session.Caller, typed)
			return func() {
				p.input.SetValue(completed)
				if p.input.CursorEnd(); len(names) > 1 {
					a.tell("%s", strings.Join(names, "  "))
				} else if completed == typed {
					a.tell("%s", either(names == nil, "no name here starts so", "the name is complete"))
				}
			}
		})
	}}}
	a.ask(p, "")
}

// complete extends a path as far as the names in its folder agree.
func complete(caller action.Caller, path string) (completed string, names []string) {
	folder, start := filepath.Split(path)
	entries, _ := os.ReadDir(caller.Path(filepath.Clean(paths.ExpandHome(folder)))) // a folder that cannot be read completes nothing
	common := ""
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, start) || start == "" && name[0] == '.' {
			continue
		}
		if entry.IsDir() {
			name += "/"
		}
		if names = append(names, name); len(names) == 1 {
			common = name
		}
		for !strings.HasPrefix(name, common) {
			common = common[:len(common)-1]
		}
	}
	return folder + max(start, strings.ToValidUTF8(common, "")), names
}
