package runner

import (
	"context"
	"fmt"
	"os"
	"sync"
	"testing"
	"testing/fstest"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/query"
	"srmlab/runner/internal/driver"
	"srmlab/runner/internal/sandbox"
)

// unavailable skips a test that lacks something, except in CI, which must have it all.
func unavailable(t testing.TB, what string, err error) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("CI needs %s: %v", what, err)
	}
	t.Skipf("this test needs %s: %v", what, err)
}

// found has each runtime by its language and by the variables that tests change, since finding one starts it.
var found sync.Map

func needRuntime(t testing.TB, language string) (driver.Runtime, sandbox.Sandbox) {
	t.Helper()
	key := [3]string{language, os.Getenv("SRMLAB_CLASSPATH"), os.Getenv("SRMLAB_JACOCO")}
	find, _ := found.LoadOrStore(key, sync.OnceValues(func() (driver.Runtime, error) { return driver.Find(context.Background(), language, "") }))
	runtime, err := find.(func() (driver.Runtime, error))()
	if err != nil {
		unavailable(t, language, err)
	}
	box, err := sandbox.Strongest()
	if err != nil {
		unavailable(t, "Landlock", err)
	}
	return runtime, box
}

// needArena returns Python and the strongest sandbox.
func needArena(t testing.TB) (driver.Runtime, sandbox.Sandbox) {
	t.Helper()
	return needRuntime(t, "python")
}

// study is the files of a study folder, by their paths.
type study map[string]string

func newCube(t testing.TB, files study) *cube.Cube {
	t.Helper()
	c, err := cube.New(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	grow(t, c, files)
	return c
}

func grow(t testing.TB, c *cube.Cube, files study) {
	t.Helper()
	folder := fstest.MapFS{"f/calls.txt": {}}
	for name, text := range files {
		folder["f/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	err := c.Update(t.Context(), func(tx *cube.Tx) error {
		_, err := format.ImportFS(tx, folder)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func mustRun(t testing.TB, c *cube.Cube, options Options) Summary {
	t.Helper()
	summary, err := Run(t.Context(), c, options)
	if err != nil || summary.Warnings != nil || summary.Done() != summary.Planned {
		t.Fatalf("the run ended with %+v and %v", summary, err)
	}
	return summary
}

// outputs returns every row of every cell, under "system test row repetition".
func outputs(t testing.TB, c *cube.Cube) map[string]string {
	t.Helper()
	var m *query.Matrix
	err := c.View(t.Context(), func(tx *cube.Tx) error {
		snap, err := tx.Read(cube.Selection{})
		if err == nil {
			m = query.New(snap.Grid(snap.Slices[0]))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]string{}
	for n := 1; n <= m.Repetitions; n++ {
		m = m.InRepetition(n)
		for system, s := range m.Systems {
			for i, row := range m.Rows {
				all[fmt.Sprint(s.Name, " ", m.Tests[row.Test].Name, " ", row.Number, " ", n)] = m.Output(i, system).String()
			}
		}
	}
	return all
}
