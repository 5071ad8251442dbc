package search

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/cube/value"
	"srmlab/runner/internal/corpus"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// needed skips a test for want of something, which CI must have.
func needed(t testing.TB, err error) {
	t.Helper()
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
}

func needProgram(t testing.TB, name string) {
	t.Helper()
	_, err := exec.LookPath(name)
	needed(t, err)
}

func indexed(t testing.TB, paths ...string) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "corpus")
	_, err := corpus.Update(t.Context(), folder, paths, func(int, int) {})
	must(t, err)
	return folder
}

// lab is a cube with one abstraction.
type lab struct {
	testing.TB
	cube *cube.Cube
}

// study imports an interface and other files, given as names and texts in turn.
func study(t testing.TB, lql string, files ...string) lab {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "sought")
	must(t, os.MkdirAll(filepath.Join(folder, "sheets"), 0o755))
	for pair := range slices.Chunk(append(files, "interface.lql", lql), 2) {
		must(t, os.WriteFile(filepath.Join(folder, pair[0]), []byte(pair[1]), 0o644))
	}
	return imported(t, folder)
}

func imported(t testing.TB, folder string) lab {
	t.Helper()
	c, err := cube.New(t.Context())
	must(t, err)
	t.Cleanup(func() { _ = c.Close() })
	must(t, c.Update(t.Context(), func(tx *cube.Tx) error {
		_, err := format.Import(tx, []string{folder}, format.Options{})
		return err
	}))
	return lab{t, c}
}

func (l lab) read() (snap *cube.Snapshot) {
	l.Helper()
	must(l, l.cube.View(l.Context(), func(tx *cube.Tx) (err error) {
		snap, err = tx.Read(cube.Selection{Sheets: true})
		return err
	}))
	return snap
}

// search searches against the tests' own expectations.
func (l lab) search(options Options) Result {
	l.Helper()
	s := l.read().Slices[0]
	options.Expected = map[cube.ID][]*value.Output{}
	for _, t := range s.Tests {
		options.Expected[t.ID] = make([]*value.Output, len(t.Sheet))
	}
	for _, e := range s.Expectations {
		options.Expected[e.Test][e.Row-1] = e.Output
	}
	result, err := Run(l.Context(), l.cube, s.ID, options)
	must(l, err)
	return result
}

// columns returns each system's outputs, under its class and mapping, and lists those that meet every expectation.
func (l lab) columns() (outputs map[string]string, matches []string) {
	l.Helper()
	snap := l.read()
	s, grid := snap.Slices[0], snap.Grid(snap.Slices[0])
	first, rows := map[cube.ID]int{}, 0
	for _, t := range s.Tests {
		first[t.ID], rows = rows, rows+len(t.Sheet)
	}
	outputs = map[string]string{}
	for i, system := range s.Systems {
		name, cells := system.Tags[cube.ClassTag]+": "+system.Tags[cube.MappingTag], grid.Cells[0][i*rows:][:rows]
		var texts []string
		for _, cell := range cells {
			texts = append(texts, strings.SplitN(grid.Outputs[cell].String(), ":", 2)[0])
		}
		outputs[name] = strings.Join(texts, " ")
		if !slices.ContainsFunc(s.Expectations, func(e cube.Expectation) bool {
			return !(value.Rule{}).Accepts(*e.Output, grid.Outputs[cells[first[e.Test]+e.Row-1]])
		}) {
			matches = append(matches, name)
		}
	}
	return outputs, matches
}

func (l lab) wantMatches(want ...string) {
	l.Helper()
	if outputs, matches := l.columns(); !slices.Equal(matches, want) {
		l.Errorf("the matches are %q, not %q; all columns: %q", matches, want, outputs)
	}
}
