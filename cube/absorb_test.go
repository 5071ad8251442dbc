package cube

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The cubes are larger than a row group of DuckDB, and no run of theirs is here already.
func TestLargeMergesAreSeenWholeAtOnce(t *testing.T) {
	const observations = 400_000
	path := filepath.Join(t.TempDir(), "theirs.srh")
	theirs, err := Create(t.Context(), path)
	must(t, err)
	must(t, theirs.Update(t.Context(), func(tx *Tx) error {
		random := rand.New(rand.NewPCG(1, 2))
		change(t, tx, random, 0)
		change(t, tx, random, 2)
		tx.sql.Exec(`CREATE TEMP TABLE one AS FROM srm_observation LIMIT 1; DELETE FROM srm_observation;
			INSERT INTO srm_observation SELECT one.* REPLACE (range + 1 AS repetition) FROM one, range(` + fmt.Sprint(observations) + ")")
		return nil
	}))
	must(t, theirs.Close())

	ours, err := Create(t.Context(), filepath.Join(t.TempDir(), "ours.srh"))
	must(t, err)
	defer ours.Close()
	must(t, ours.Update(t.Context(), func(tx *Tx) error {
		for _, model := range []string{"a", "b"} {
			if _, err := tx.Absorb(path, map[string]string{"model": model}); err != nil {
				return err
			}
		}
		return nil
	}))
	each := fmt.Sprint(observations)
	wantColumn(t, ours, "SELECT count(*)::VARCHAR FROM srm_observation GROUP BY system", each, each)
}

// duck.Tx.Insert says why.
func TestNoQueryIsInsertedPastTheCheckForRows(t *testing.T) {
	insert := regexp.MustCompile(`INSERT INTO .*`)
	must(t, filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") || filepath.Base(path) == "duck.go" {
			return err
		}
		source, err := os.ReadFile(path)
		for _, line := range insert.FindAllString(string(source), -1) {
			if !strings.Contains(line, " VALUES (") {
				t.Errorf("%s: use Insert for %s", path, line)
			}
		}
		return err
	}))
}
