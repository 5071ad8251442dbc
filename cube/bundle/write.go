package bundle

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"os"
	"slices"

	"srmlab/cube"
	"srmlab/cube/internal/duck"
)

// Request is what a bundle takes besides the cube, from the packages that know it.
type Request struct {
	// Zip receives the bundle as an archive. If it is nil, the files go into Folder, which is empty.
	Zip    io.Writer
	Folder string
	// Program, Script and Study are those of the Manifest.
	Program, Script string
	Study           any
	Files           []File
	Verdicts        []Verdict
	// Extension returns the ending of a source in a language.
	Extension func(language string) string
	// Requires lists the libraries of a source, each with its File on this machine.
	Requires func(language, source string) []Library
	// Private is a text to look out for, such as the author's home folder.
	Private string
}

// File is a further file of a bundle, with a Name from a Namer. Its content is that of Path, or else Text.
type File struct{ Name, Path, Text string }

// Written describes a new bundle.
type Written struct {
	Manifest
	Files int
	// Digest is that of SHA256SUMS, and so stands for the whole.
	Digest string
	// Revealing lists the files that have the private text.
	Revealing []string
}

type writer struct {
	sink
	Request
	tx       *cube.Tx
	manifest Manifest
	names    names
}

// Write makes a bundle of what is current in a cube. The same cube gives the same bytes.
func Write(tx *cube.Tx, req Request) (Written, error) {
	w := writer{tx: tx, Request: req, names: names{}}
	if w.sink = (sink{sql: tx.SQL(), folder: req.Folder, sums: map[string][]byte{}, private: []byte(req.Private)}); req.Zip != nil {
		w.archive = zip.NewWriter(req.Zip)
	}
	w.manifest = Manifest{
		Format: formatName, Version: version, Program: req.Program, Counts: count(w.sql),
		Runtimes: runtimes(w.sql), Oracles: tx.Oracles(), Script: req.Script, Study: req.Study, Abstractions: []abstraction{},
	}
	// No other setting of a run travels, since those name programs and hosts.
	if limit := tx.Timeout(); limit > 0 {
		w.manifest.Timeout = limit.String()
	}
	for _, c := range readContents(tx) {
		w.abstraction(c)
	}
	w.tables()
	w.views()
	putLines(&w.sink, VerdictsFile, req.Verdicts)
	for _, f := range req.Files {
		w.file(f)
	}
	var text bytes.Buffer
	e := encoder(&text)
	e.SetIndent("", "  ")
	w.sql.Fail(e.Encode(w.manifest))
	w.text(manifestFile, text.Bytes())
	w.text(readmeFile, w.readme())
	digest := w.seal()
	return Written{w.manifest, len(w.sums), digest, w.revealing}, w.sql.Err()
}

func (w *writer) file(f File) {
	if f.Path == "" {
		w.text(f.Name, []byte(f.Text))
		return
	}
	if info, err := os.Stat(f.Path); err != nil || info.Size() > maxText {
		w.copy(f.Name, f.Path)
		return
	}
	text, err := os.ReadFile(f.Path)
	w.sql.Fail(err)
	w.text(f.Name, text)
}

func (w *writer) views() {
	var all []view
	saved := w.tx.Views()
	for _, name := range slices.Sorted(maps.Keys(saved)) {
		all = append(all, view{name, json.RawMessage(saved[name])})
	}
	putLines(&w.sink, viewsFile, all)
}

// libraries adds those of a source that are not there yet.
func (w *writer) libraries(language, source string) {
	for _, l := range w.Requires(language, source) {
		if slices.ContainsFunc(w.manifest.Libraries, func(other Library) bool { return other.Digest == l.Digest }) {
			continue
		}
		if kept := l.File; kept != "" {
			l.File = w.names.in("libraries", l.Name, ".zip")
			w.copy(l.File, kept)
		}
		w.manifest.Libraries = append(w.manifest.Libraries, l)
	}
}

func count(sql *duck.Tx) (c Counts) {
	sql.Each(`SELECT (SELECT count(*) FROM srm_abstraction), (SELECT count(*) FROM srm_system WHERE NOT retired),
		(SELECT count(*) FROM srm_test WHERE NOT retired), (SELECT count(*) FROM expectations), (SELECT count(*) FROM `+current+`)`, nil,
		[]any{&c.Abstractions, &c.Systems, &c.Tests, &c.Expectations, &c.Observations}, func() {})
	return c
}

func runtimes(sql *duck.Tx) []Runtime {
	all := []Runtime{}
	var r Runtime
	sql.Each("SELECT environment, runtime, limits, count(*) FROM "+current+" o JOIN srm_setup u ON u.id = setup WHERE runtime <> '' GROUP BY ALL ORDER BY ALL",
		nil, []any{&r.Environment, &r.Runtime, &r.Limits, &r.Observations}, func() { all = append(all, r) })
	return all
}
