package cube

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func namesIn(t *testing.T, folder string) string {
	t.Helper()
	entries, err := os.ReadDir(folder)
	must(t, err)
	var names []string
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return strings.Join(names, " ")
}

func TestAHoldOutlastsOtherReadsOfTheFile(t *testing.T) {
	c := createCube(t)
	_, err := ask(t.Context(), c, "SELECT size FROM read_blob('"+c.Path()+"')")
	must(t, err)
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	for name, open := range openers {
		if _, err := open(t.Context(), c.Path()); !errors.Is(err, ErrInUse) || !strings.Contains(err.Error(), fmt.Sprintf("(PID %d)", os.Getpid())) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if left := namesIn(t, temporary) + namesIn(t, filepath.Dir(c.Path())); left != "hidden.srh" {
		t.Errorf("the refusals left %s", left)
	}
	must(t, c.Close())
	for range 2 {
		reader, err := OpenReadOnly(t.Context(), c.Path())
		must(t, err)
		defer reader.Close()
	}
	if _, err := Open(t.Context(), c.Path()); !errors.Is(err, ErrInUse) {
		t.Errorf("a writer among readers: %v", err)
	}
}

func TestOfManyWhoCreateACubeOneSucceeds(t *testing.T) {
	for _, placeholder := range []bool{false, true} {
		path := filepath.Join(t.TempDir(), "c.srh")
		if placeholder {
			must(t, os.WriteFile(path, nil, 0o644))
		}
		var all sync.WaitGroup
		var made atomic.Int32
		for range 4 {
			all.Go(func() {
				c, err := Create(t.Context(), path)
				if err == nil {
					made.Add(1)
					err = errors.Join(addOracle(t.Context(), c, "mine"), c.Close())
				}
				if err != nil && !errors.Is(err, fs.ErrExist) && !errors.Is(err, ErrInUse) {
					t.Error(err)
				}
			})
		}
		all.Wait()
		if left := namesIn(t, filepath.Dir(path)); made.Load() != 1 || left != "c.srh" {
			t.Errorf("%d made the cube, and left %s", made.Load(), left)
		}
	}
}

func TestOnlyWhatWasAbandonedIsSwept(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	live, err := New(t.Context())
	must(t, err)
	defer live.Close()
	used := namesIn(t, folder)
	for _, name := range []string{".srmlab-scratch-1", ".srmlab-OLDDRAFT", ".srmlab-NEWDRAFT", ".srmlab-mine"} {
		must(t, os.MkdirAll(filepath.Join(folder, name, "part"), 0o700))
		if name != ".srmlab-NEWDRAFT" {
			must(t, os.Chtimes(filepath.Join(folder, name), time.Time{}, time.Now().Add(-48*time.Hour)))
		}
	}
	must(t, createCube(t).Close())
	if left := namesIn(t, folder); left != ".srmlab-NEWDRAFT .srmlab-mine "+used {
		t.Errorf("the folder holds %s", left)
	}
}
