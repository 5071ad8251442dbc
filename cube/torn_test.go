package cube

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"srmlab/cube/internal/duck"
)

func observeMany(tx *Tx, n int) {
	tx.sql.Exec(fmt.Sprintf("INSERT INTO srm_observation SELECT 1, 'd', n, n, 1, 1, 1, 1, false, NULL, NULL, NULL, NULL FROM range(%d) r(n) ORDER BY -n", n))
}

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
		// Past one row group, DuckDB writes rows to the file, and only their place to the log.
		if tx.SetView(name, "{}"); name == "torn" {
			observeMany(tx, 130000)
		}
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
	must(t, c.Update(t.Context(), func(tx *Tx) error {
		observeMany(tx, 2000)
		return nil
	}))
	must(t, c.Close())
	// The mark of a commit is the log's last 21 bytes.
	for _, lost := range []int64{1, 21} {
		reader, err := OpenReadOnly(t.Context(), killedAfter(t, path, "torn", lost))
		must(t, err)
		wantColumn(t, reader, "SELECT count(*) FROM srm_observation", "2000")
		must(t, reader.Close())

		c, err := OpenReadOnly(t.Context(), killedAfter(t, killedAfter(t, path, "torn", lost), "whole", 0))
		must(t, err)
		wantColumn(t, c, "SELECT name FROM srm_view", "whole")
		wantColumn(t, c, "SELECT count(*) FROM srm_observation", "2000")
		must(t, c.Close())

		c, err = Open(t.Context(), killedAfter(t, killedAfter(t, killedAfter(t, path, "first", 0), "torn", lost), "last", 0))
		must(t, err)
		wantColumn(t, c, "SELECT name FROM srm_view", "first", "last")
		wantColumn(t, c, "SELECT count(*) FROM srm_observation", "2000")
		must(t, c.Close())
	}
}
