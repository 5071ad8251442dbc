package bundle

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"srmlab/cube"
	"srmlab/cube/internal/duck"
	"srmlab/cube/value"
)

const (
	maxRepetition = 1000
	// A table may have rowsPerByte rows for each of its bytes, and freeRows more. It may unpack to tableRatio times its size, and to slack more.
	rowsPerByte, freeRows, tableRatio = 200, 10_000_000, 1000
	// maxStrays bounds the observations that are named for having no place.
	maxStrays = 1000
)

// tables stores the observations and the measurements.
func (l *loader) tables() error {
	scratch, err := duck.NewScratch(os.TempDir())
	if err != nil {
		return err
	}
	defer scratch.Remove()
	if err := l.table(scratch.Path, observationsFile, l.observations); err != nil || !l.has(measurementsFile) {
		return err
	}
	return l.table(scratch.Path, measurementsFile, l.measurements)
}

// table has a Parquet file stored from the view "bundled". It reads a copy, which cannot change meanwhile.
func (l *loader) table(scratch, name string, store func()) error {
	file := filepath.Join(scratch, name)
	to, err := os.Create(file)
	if err != nil {
		return err
	}
	err = l.Copy(name, to)
	info, errStat := to.Stat()
	if err = errors.Join(err, errStat, to.Close(), l.sql.Err()); err != nil {
		return err
	}
	if duck.One[bool](l.sql, `SELECT coalesce(max(n) > ? OR sum(size) > ?, false) FROM (
			SELECT sum(num_values) AS n, sum(total_uncompressed_size) AS size FROM parquet_metadata(`+duck.QuotePath(file)+") GROUP BY column_id)",
		info.Size()*rowsPerByte+freeRows, info.Size()*tableRatio+slack) {
		return fmt.Errorf("%s unpacks to far more than a table of its size can hold, and is not read", name)
	}
	l.sql.Exec("CREATE TEMP VIEW bundled AS FROM " + parquet(file))
	l.setups()
	store()
	if l.sql.Exec("DROP VIEW bundled"); l.sql.Err() != nil {
		return damaged{name, l.sql.Err()}
	}
	return nil
}

// damaged wraps the transaction's error, and names the file rather than its copy.
type damaged struct {
	file string
	error
}

func (d damaged) Unwrap() error { return d.error }

func (d damaged) Error() string {
	cause, _, _ := strings.Cut(d.error.Error(), "\n")
	return fmt.Sprintf("%s is damaged or lacks a column (%s)", d.file, cause)
}

const (
	setupOf   = "coalesce(b.runtime::VARCHAR, ''), coalesce(b.limits::VARCHAR, ''), coalesce(b.execution::VARCHAR, ''), coalesce(b.action::VARCHAR, '')"
	joinSetup = " JOIN srm_setup u ON (u.runtime, u.limits, u.execution, u.action) = (" + setupOf + ")"
	joinNames = ` LEFT JOIN srm_abstraction a ON a.name = b.abstraction::VARCHAR
		LEFT JOIN (SELECT id, abstraction, name, json_array_length(calls) AS size FROM srm_test) t ON t.abstraction = a.id AND t.name = b.test::VARCHAR
		LEFT JOIN srm_system s ON s.abstraction = a.id AND s.name = b.system::VARCHAR`
	joinEnvironment = ` LEFT JOIN (SELECT id, environment FROM srm_abstraction UNION SELECT abstraction, environment FROM srm_presence) e
		ON e.id = a.id AND e.environment = b.environment::VARCHAR`
)

func (l *loader) setups() {
	var all []cube.Setup
	var s cube.Setup
	l.sql.Each("SELECT DISTINCT "+setupOf+" FROM bundled b ORDER BY ALL", nil, []any{&s.Runtime, &s.Limits, &s.Execution, &s.Action}, func() { all = append(all, s) })
	l.tx.InternSetups(all)
}

func (l *loader) observations() {
	var outcomes []string
	for _, o := range observable {
		outcomes = append(outcomes, duck.Quote(string(o)))
	}
	known := "b.outcome::VARCHAR IN (" + strings.Join(outcomes, ", ") + ")"
	var outputs []value.Output
	var o value.Output
	l.sql.Each("SELECT DISTINCT outcome::VARCHAR, coalesce(value::VARCHAR, '') FROM bundled b WHERE "+known+" ORDER BY ALL", nil,
		[]any{&o.Outcome, &o.Text}, func() { outputs = append(outputs, o) })
	l.tx.Intern(outputs)
	cause := fmt.Sprintf(`CASE WHEN t.id IS NULL OR NOT coalesce(b."row"::BIGINT BETWEEN 1 AND t.size, false) THEN 'the observation is for no row of %s'
		WHEN s.id IS NULL THEN 'the observation is for no system of %s' WHEN e.id IS NULL THEN 'the abstraction has no such environment'
		WHEN NOT coalesce(b.repetition::BIGINT BETWEEN 1 AND %d, false) THEN 'a repetition is from 1 to %[3]d'
		WHEN NOT coalesce(%s, false) THEN 'the observation has no known outcome' END`, sheetsFile, systemsFile, maxRepetition, known)
	stored := l.sql.Insert("srm_observation", `
		SELECT a.id, e.environment, t.id, s.id, b.repetition, b."row", v.id, u.id, false, b.nanoseconds, b.peak_kb, b.printed, b.changed
		FROM bundled b`+joinNames+joinEnvironment+joinSetup+`
		JOIN srm_output v ON v.outcome = b.outcome::VARCHAR AND v.text = coalesce(b.value::VARCHAR, '') AND v.comparator = ''
		WHERE `+cause+" IS NULL", "1, 4, 3, 5, 6, 2")
	if stored != duck.One[int](l.sql, "SELECT count(*) FROM bundled") {
		l.strays(cause, "bundled b"+joinNames+joinEnvironment, "true")
	}
	const cell = "environment, test, system, repetition, step"
	if duck.One[bool](l.sql, "SELECT EXISTS (SELECT 1 FROM srm_observation GROUP BY "+cell+" HAVING count(*) > 1)") {
		l.strays("'the row has more than one observation'", "bundled b", "count(*) > 1")
		l.sql.Exec("DELETE FROM srm_observation WHERE rowid NOT IN (SELECT min(rowid) FROM srm_observation GROUP BY " + cell + ")")
	}
}

// strays reports the observations for which an expression gives a cause.
func (l *loader) strays(cause, from, having string) {
	f := Fault{File: observationsFile}
	l.sql.Each(fmt.Sprintf(`SELECT coalesce(b.abstraction::VARCHAR, ''), coalesce(b.environment::VARCHAR, ''), coalesce(b.system::VARCHAR, ''),
			coalesce(b.test::VARCHAR, ''), coalesce(b."row"::BIGINT, 0), coalesce(b.repetition::BIGINT, 0), %s AS cause
		FROM %s WHERE cause IS NOT NULL GROUP BY ALL HAVING %s ORDER BY ALL LIMIT %d`, cause, from, having, maxStrays), nil,
		[]any{&f.Abstraction, &f.Environment, &f.System, &f.Test, &f.Row, &f.Repetition, &f.Cause}, func() { l.Faults = append(l.Faults, f) })
}

func (l *loader) measurements() {
	l.sql.Insert("srm_record", `
		SELECT a.id, b.environment, t.id, s.id, u.id, b.sheet, b.x, b.y, b.measurement, b.value FROM bundled b`+joinNames+joinSetup+`
		WHERE a.id IS NOT NULL AND (b.test IS NULL) = (t.id IS NULL) AND (b.system IS NULL) = (s.id IS NULL)`, "1, 4, 3, 8, 7, 9")
	l.Measurements = duck.One[int](l.sql, "SELECT count(*) FROM measurements")
}
