package cube

import (
	"os"
	"path/filepath"
	"testing"

	"srmlab/cube/internal/duck"
)

// killedAfter makes a change, and returns a copy of the files as a kill would leave them, less the end of the log.
func killedAfter(t *testing.T, path, name string, lost int64) string {
	copied := func(path string) string {
		dir := filepath.Join(t.TempDir(), "copy")
		must(t, os.CopyFS(dir, os.DirFS(filepath.Dir(path))))
		return filepath.Join(dir, filepath.Base(path))
	}
	path = copied(path)
	c, err := Open(t.Context(), path)
	must(t, err)
	defer c.Close()
	must(t, c.Update(t.Context(), func(tx *Tx) error {
		tx.SetView(name, "{}")
		return nil
	}))
	path = copied(path)
	log, err := os.Stat(duck.Log(path))
	must(t, err)
	must(t, os.Truncate(duck.Log(path), log.Size()-lost))
	return path
}

func TestAChangeThatWasCutShortDoesNotComeBackWithTheNext(t *testing.T) {
	path := filepath.Join(t.TempDir(), "c.srh")
	c, err := Create(t.Context(), path)
	must(t, err)
	must(t, c.Close())
	// The mark of a commit is the log's last 21 bytes.
	for _, lost := range []int64{1, 21, 22, 40} {
		c, err := OpenReadOnly(t.Context(), killedAfter(t, killedAfter(t, path, "torn", lost), "whole", 0))
		must(t, err)
		wantColumn(t, c, "SELECT name FROM srm_view", "whole")
		must(t, c.Close())

		c, err = Open(t.Context(), killedAfter(t, killedAfter(t, killedAfter(t, path, "first", 0), "torn", lost), "last", 0))
		must(t, err)
		wantColumn(t, c, "SELECT name FROM srm_view", "first", "last")
		must(t, c.Close())
	}
}
