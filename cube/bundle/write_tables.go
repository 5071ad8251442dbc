package bundle

import (
	"os"
	"path/filepath"

	"srmlab/cube"
	"srmlab/cube/internal/duck"
)

// current is the observations that a bundle holds.
const current = `(FROM srm_observation WHERE NOT stale
	AND test IN (SELECT id FROM srm_test WHERE NOT retired) AND system IN (SELECT id FROM srm_system WHERE NOT retired))`

const setupColumns = `nullif(u.runtime, '') AS runtime, nullif(u.limits, '') AS limits, nullif(u.execution, '') AS execution, nullif(u.action, '') AS action`

const observationRows = `
	SELECT a.name AS abstraction, o.environment, t.name AS test, o.step AS "row", s.name AS system, o.repetition,
		v.outcome, v.text AS value, o.printed, o.changed, o.nanoseconds, o.peak_kb, ` + setupColumns + `
	FROM ` + current + ` o JOIN srm_abstraction a ON a.id = o.abstraction JOIN srm_test t ON t.id = o.test JOIN srm_system s ON s.id = o.system
	JOIN srm_output v ON v.id = o.output JOIN srm_setup u ON u.id = o.setup
	ORDER BY a.id, o.environment, o.repetition, s.position, t.position, o.step`

const measurementRows = `
	SELECT a.name AS abstraction, r.environment, t.name AS test, s.name AS system, r.sheet, r.x, r.y, r.type AS measurement, r.value, ` + setupColumns + `
	FROM srm_record r JOIN srm_abstraction a ON a.id = r.abstraction JOIN srm_setup u ON u.id = r.setup
	LEFT JOIN srm_test t ON t.id = r.test LEFT JOIN srm_system s ON s.id = r.system
	WHERE t.retired IS NOT TRUE AND s.retired IS NOT TRUE
	ORDER BY a.id, r.environment, s.position, t.position, r.sheet, r.y, r.x, r.type, r.value, u.runtime, u.limits, u.execution, u.action`

func (w *writer) tables() {
	scratch, err := duck.NewScratch(os.TempDir())
	if w.sql.Fail(err); err != nil {
		return
	}
	defer scratch.Remove()
	table := func(name, query, texts string) {
		file := filepath.Join(scratch.Path, name)
		rows := w.sql.Exec("COPY (" + query + ") TO " + duck.Quote(file) + " (FORMAT parquet, COMPRESSION zstd)")
		if rows == 0 && name != observationsFile || w.sql.Err() != nil {
			return
		}
		w.copy(name, file)
		if w.Private != "" && duck.One[bool](w.sql, "SELECT EXISTS (FROM "+parquet(file)+" WHERE contains("+texts+", ?))", w.Private) {
			w.revealing = append(w.revealing, name)
		}
	}
	table(observationsFile, observationRows, "concat(value, printed, changed)")
	table(measurementsFile, measurementRows, "value")
}

func parquet(file string) string {
	return "read_parquet(" + duck.QuotePath(file) + ", hive_partitioning = false)"
}

// observedOf returns the cells that each system has.
func observedOf(sql *duck.Tx) map[cube.ID][]observed {
	all := map[cube.ID][]observed{}
	var id cube.ID
	var o observed
	var from, to, rows int
	// Within a span, a test's number runs level with its place among the system's cells.
	sql.Each(`SELECT system, environment, repetition, min(n), max(n), sum(size)::BIGINT FROM (
			SELECT *, n - row_number() OVER (PARTITION BY system, environment, repetition ORDER BY n) AS span
			FROM (SELECT system, environment, repetition, test, count(*) AS size FROM `+current+` GROUP BY ALL)
			JOIN (SELECT id AS test, row_number() OVER (PARTITION BY abstraction ORDER BY position) AS n FROM srm_test WHERE NOT retired) USING (test)
		) GROUP BY system, environment, repetition, span ORDER BY ALL`, nil, []any{&id, &o.Environment, &o.Repetition, &from, &to, &rows}, func() {
		if n := len(all[id]); n == 0 || !all[id][n-1].isLike(o) {
			all[id] = append(all[id], o)
		}
		last := &all[id][len(all[id])-1]
		last.Tests.Add(from, to)
		last.Rows += rows
	})
	return all
}

func (o observed) isLike(other observed) bool {
	return o.Environment == other.Environment && o.Repetition == other.Repetition
}
