package bundle

import (
	"cmp"
	"encoding/json"
	"path"
	"path/filepath"
	"strings"
)

// abstraction writes the folder of one.
func (w *writer) abstraction(c *content) {
	folder := w.names.in("abstractions", c.Name, "")
	w.manifest.Abstractions = append(w.manifest.Abstractions, abstraction{c.Name, folder, c.Environment, c.prompt.Language, withoutCorpusPath(c.search)})
	if c.LQL != "" {
		w.text(path.Join(folder, interfaceFile), []byte(c.LQL))
	}
	if c.prompt.Text != "" {
		w.text(path.Join(folder, promptFile), []byte(c.prompt.Text))
	}
	putLines(&w.sink, path.Join(folder, sheetsFile), c.tests)
	putLines(&w.sink, path.Join(folder, oraclesFile), c.expectations)
	putLines(&w.sink, path.Join(folder, systemsFile), w.sources(folder, c.systems))
	putLines(&w.sink, path.Join(folder, preconditionsFile), c.preconditions)
	putLines(&w.sink, path.Join(folder, notesFile), c.notes)
	putLines(&w.sink, path.Join(folder, exchangesFile), c.exchanges)
}

// sources writes each distinct one once, and returns the systems with their files.
func (w *writer) sources(folder string, all []sourced) (systems []system) {
	files := map[string]string{}
	for _, s := range all {
		if s.digest != "" && files[s.digest] == "" {
			file := w.names.in(path.Join(folder, "sources"), s.Label, cmp.Or(w.Extension(s.Language), ".txt"))
			files[s.digest] = strings.TrimPrefix(file, folder+"/")
			w.text(file, []byte(s.text))
		}
		if s.own {
			s.Source = files[s.digest]
			w.libraries(s.Language, s.text)
		} else {
			s.Attached = files[s.digest]
		}
		systems = append(systems, s.system)
	}
	return systems
}

// withoutCorpusPath returns the settings of a search, with the name of its corpus in place of the path.
func withoutCorpusPath(search string) (fields map[string]json.RawMessage) {
	var corpus string
	if json.Unmarshal([]byte(search), &fields) == nil && json.Unmarshal(fields["corpus"], &corpus) == nil && corpus != "" {
		fields["corpus"], _ = json.Marshal(filepath.Base(corpus)) // a text always encodes
	}
	return fields
}
