package cube

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func ask(ctx context.Context, c *Cube, query string) (string, error) {
	var rows []string
	err := c.Ask(ctx, Question{SQL: query, Columns: func([]string, bool) {}, Row: func(row []any) error {
		rows = append(rows, fmt.Sprint(row))
		return nil
	}})
	return strings.Join(rows, ""), err
}

func TestAQueryReadsAndChangesNothing(t *testing.T) {
	dir := t.TempDir()
	c, err := Create(t.Context(), filepath.Join(dir, "c.srh"))
	must(t, err)
	defer c.Close()
	out := filepath.Join(dir, "out")
	const insert, pivot = "INSERT INTO srm_oracle VALUES (9, 'x')", "PIVOT srm_oracle ON name USING max(id)"
	for query, want := range map[string]string{
		insert: "only reads", insert + "; SELECT 1": "more than one", "SELECT 1; " + insert + ";": "more than one",
		"COMMIT; " + insert: "more than one", "COMMIT": "only reads", "EXPLAIN ANALYZE " + insert: "only reads",
		"/* a */ explain (analyze) DELETE FROM srm_oracle": "only reads", pivot + "; " + insert: "more than one",
		"WITH p AS (" + pivot + ") " + insert: "only reads", "SELECT 1); " + insert + "; FROM (SELECT 1": "syntax error",
		"SELECT 1 -- a\r; " + insert: "more than one", `SELECT E'\''; ` + insert + "; --'": "more than one",
		"SET threads = 1": "only reads", "PRAGMA threads = 1": "only reads", "USE memory": "only reads", "DETACH srh": "only reads",
		"ATTACH '" + out + "'": "only reads", "COPY (" + pivot + ") TO '" + out + "'": "only reads", "EXPORT DATABASE '" + out + "'": "only reads",
		"CREATE TEMP TABLE srm_oracle AS SELECT 1": "only reads", "DROP VIEW systems": "only reads", "CALL checkpoint()": "only reads",
		"FROM force_checkpoint()": "cannot call", `FROM system.main."Enable_Logging" /**/ (storage_path = '` + out + "')": "cannot call",
		"FROM enable_profiling(save_location = '" + out + "')": "cannot call", "FROM query('FROM checkpoint' || '()')": "cannot call",
		"SELECT 1\x00; " + insert: "NUL", " ; -- nothing": "no query", "EXPLAIN " + pivot: "no plan",
		"SELECT 1,\n  nope FROM systems": "LINE 2:   nope FROM systems\n          ^", "SELECT 'é',\n1 1": "LINE 2: 1 1\n          ^",
	} {
		if _, err := ask(t.Context(), c, query); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", query, err, want)
		}
	}
	for query, want := range map[string]string{
		"SELECT ';' AS \"a;\" -- b; c": "[;]", "SELECT 1;; -- a; b\n": "[1]", "SELECT ';--';": "[;--]", "SELECT $$query(;$$ AS query": "[query(;]",
		"WITH a AS (SELECT 2) FROM a": "[2]", pivot + ";": "[1]", "DESCRIBE notes": "[abstraction VARCHAR", "SUMMARIZE srm_oracle;": "[id INTEGER 1 1",
		"SHOW TABLES": "[systems]", "SHOW ALL TABLES;": "srh main systems", "EXPLAIN FROM srm_oracle;": "srm_oracle", "EXPLAIN ANALYZE SELECT 1": "Total Time",
		"UNPIVOT (SELECT 1 AS a) ON a": "[a 1]", "FROM range(3) ORDER BY 1 DESC": "[2][1][0]",
	} {
		if got, err := ask(t.Context(), c, query); err != nil || !strings.Contains(got, want) {
			t.Errorf("%q: got %q, %v; want %q", query, got, err, want)
		}
	}
	wantColumn(t, c, "SELECT name FROM srm_oracle", "expected")
	if _, err := os.Stat(out); err == nil {
		t.Error("a query wrote a file")
	}
}

func TestAQueryIsCancelledAndLeavesNoTable(t *testing.T) {
	c, err := New(t.Context())
	must(t, err)
	defer c.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	err = c.Ask(ctx, Question{
		SQL: "SELECT sum(hash(range)) FROM range(1000000000000)", Columns: func([]string, bool) {},
		Derived: []Relation{{Name: "srm_oracle", Columns: []string{"name"}, Types: []string{"VARCHAR"}}},
	})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	wantColumn(t, c, "SELECT name FROM srm_oracle", "expected")
}
