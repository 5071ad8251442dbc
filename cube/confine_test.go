package cube

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

var roomy = Limits{Time: time.Minute, Memory: 128 << 20}

func askAsGuest(ctx context.Context, c *Cube, limits Limits, query string, derived ...Relation) (string, error) {
	var rows strings.Builder
	err := c.Ask(ctx, Question{SQL: query, Confined: &limits, Derived: derived, Columns: func([]string, bool) {}, Row: func(row []any) error {
		_, err := fmt.Fprint(&rows, row)
		return err
	}})
	return rows.String(), err
}

func wantAnswer(t *testing.T, c *Cube, query, want string, derived ...Relation) {
	t.Helper()
	if got, err := askAsGuest(t.Context(), c, roomy, query, derived...); err != nil || got != want {
		t.Errorf("%s: got %.200q, %v; want %q", query, got, err, want)
	}
}

func createCube(t *testing.T) *Cube {
	t.Helper()
	c, err := Create(t.Context(), filepath.Join(t.TempDir(), "hidden.srh"))
	must(t, err)
	t.Cleanup(func() { must(t, c.Close()) })
	return c
}

func addOracle(ctx context.Context, c *Cube, name string) error {
	return c.Update(ctx, func(tx *Tx) error {
		tx.sql.Exec("INSERT INTO srm_oracle SELECT max(id) + 1, ? FROM srm_oracle", name)
		return nil
	})
}

func TestAGuestTouchesNoFile(t *testing.T) {
	c := createCube(t)
	dir := t.TempDir()
	in, out := filepath.Join(dir, "in.csv"), filepath.Join(dir, "out.csv")
	must(t, os.WriteFile(in, []byte("word\nsecret\n"), 0o600))
	files := strings.NewReplacer("$in", in, "$out", out, "$dir", dir, "$cube", c.Path())
	for _, query := range []string{
		"FROM read_csv('$in')", "FROM read_text('$in')", "FROM read_blob('$in')", "FROM glob('$dir/*')", "FROM '$in'",
		"FROM sniff_csv('$in')", "FROM query_table('$in')", "DESCRIBE FROM '$in'", "EXPLAIN ANALYZE FROM read_text('$in')",
	} {
		query = files.Replace(query)
		if _, err := ask(t.Context(), c, query); err != nil {
			t.Errorf("the owner's %s: %v", query, err)
		}
		if got, err := askAsGuest(t.Context(), c, roomy, query); err == nil || !strings.Contains(err.Error(), "and no file") {
			t.Errorf("%s: got %q, %v", query, got, err)
		}
	}
	for query, want := range map[string]string{
		"FROM read_blob('$cube')": "and no file", "FROM read_duckdb('$cube')": "and no file",
		"COPY (SELECT 1) TO '$out'": "only reads", "ATTACH '$out'": "only reads", "INSTALL '$in'": "only reads", "LOAD '$in'": "only reads",
		"SET enable_external_access = true": "only reads", "SELECT getenv('PATH')": "getenv does not exist",
		"FROM query('FROM ''$in''')": "cannot call", "FROM json_execute_serialized_sql(json_serialize_sql('FROM ''$in'''))": "cannot call",
		"DELETE FROM srm_oracle": "only reads",
	} {
		if got, err := askAsGuest(t.Context(), c, roomy, files.Replace(query)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %q, %v; want %q", query, got, err, want)
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestAGuestLearnsNoPathAndLeavesNothing(t *testing.T) {
	c := createCube(t)
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	t.Setenv("HOME", temporary)
	must(t, c.Update(t.Context(), func(tx *Tx) error {
		_, err := tx.Merge([]*Study{{Abstraction: Abstraction{Name: "f"}, Folder: "hidden", Tests: []Test{{Name: "t"}}, Systems: []System{{Name: "s"}}}})
		return err
	}))
	for _, query := range []string{
		"FROM duckdb_databases()", "FROM duckdb_settings()", "FROM pragma_database_size()", "FROM duckdb_extensions()", "FROM nothing",
		"FROM srm_test, srm_system", "FROM pragma_storage_info('srm_system')",
	} {
		got, err := askAsGuest(t.Context(), c, roomy, query)
		if said := fmt.Sprint(got, err); strings.Contains(said, "hidden") || strings.Contains(said, filepath.Dir(temporary)) {
			t.Errorf("%s: %s", query, said)
		}
	}
	wantAnswer(t, c, "SELECT system, test FROM systems, tests", "[s t]")
	verdicts := Relation{Name: "verdicts", Columns: []string{"system", "cluster"}, Types: []string{"VARCHAR", "INTEGER"}, Rows: [][]any{{"a", 1}, {"b", nil}}}
	wantAnswer(t, c, "SELECT *, [1.5], '' FROM verdicts ORDER BY 1", "[a 1 [1.5] ][b <nil> [1.5] ]", verdicts)
	wantAnswer(t, c, "SELECT count(*) FROM (PIVOT srm_oracle ON name USING max(id))", "[1]")
	wantAnswer(t, c, "SELECT count(*) FROM duckdb_tables() WHERE database_name <> 'srh' UNION ALL SELECT count(*) FROM duckdb_types() WHERE NOT internal", "[0][0]")
	if entries, _ := os.ReadDir(temporary); len(entries) > 0 {
		t.Errorf("the snapshot can be found: %v", entries)
	}
	snapshot := c.guests.snapshot
	must(t, c.Close())
	if _, err := snapshot.Stat(); !errors.Is(err, os.ErrClosed) {
		t.Errorf("the snapshot outlives the cube: %v", err)
	}
}

func TestAGuestIsHeldToTheLimits(t *testing.T) {
	c := createCube(t)
	for query, want := range map[string]string{
		"SELECT count(DISTINCT hash(range)) FROM range(100000000)": "memory limit of 128 MiB",
		// DuckDB's own limit sees neither of these.
		"SELECT length(repeat('x', 1000000000))": "memory limit of 128 MiB", "FROM range(100000000)": "memory limit of 128 MiB",
		"SELECT repeat('x', 1000000) FROM range(34)": "size limit of 32 MiB", "SELECT error(repeat('x', 1000000))": "xxx",
	} {
		if _, err := askAsGuest(t.Context(), c, roomy, query); err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 5000 {
			t.Errorf("%s: got %.200v, want %q", query, err, want)
		}
	}
	// One call of a function, which DuckDB does not interrupt.
	const endless = "SELECT levenshtein(repeat('a', 1000000), repeat('b', 1000000))"
	brief := Limits{Time: 300 * time.Millisecond, Memory: roomy.Memory}
	if _, err := askAsGuest(t.Context(), c, brief, endless); err == nil || !strings.Contains(err.Error(), "time limit of 300ms") {
		t.Errorf("got %v", err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	for range confinedAtOnce {
		running.Go(func() {
			if _, err := askAsGuest(ctx, c, roomy, "SELECT sleep_ms(60000)"); !errors.Is(err, context.Canceled) {
				t.Errorf("a cancelled query gave %v", err)
			}
		})
	}
	for len(c.guests.running) < confinedAtOnce && !t.Failed() {
		time.Sleep(time.Millisecond)
	}
	if _, err := askAsGuest(t.Context(), c, brief, "SELECT 1"); err == nil || !strings.Contains(err.Error(), "4 guests' queries at once") {
		t.Errorf("got %v", err)
	}
	cancel()
	running.Wait()
	wantAnswer(t, c, "SELECT 1", "[1]")
}

func TestGuestsSeeEachChangeWithoutDisturbingOneAnother(t *testing.T) {
	inMemory, err := New(t.Context())
	must(t, err)
	defer inMemory.Close()
	for _, c := range []*Cube{createCube(t), inMemory} {
		const count = "SELECT count(*) FROM srm_oracle"
		wantAnswer(t, c, count, "[1]")
		first := c.guests.snapshot
		if wantAnswer(t, c, count, "[1]"); c.guests.snapshot != first {
			t.Error("an unchanged cube was copied again")
		}
		var running sync.WaitGroup
		running.Go(func() { wantAnswer(t, c, "SELECT sleep_ms(700), min(name) FROM srm_oracle", "[<nil> expected]") })
		for n := 2; n < 5; n++ {
			must(t, addOracle(t.Context(), c, fmt.Sprint("o", n)))
			wantAnswer(t, c, count, fmt.Sprint([]int{n}))
		}
		running.Wait()
	}
}
