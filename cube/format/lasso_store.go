package format

import (
	"database/sql/driver"
	"fmt"

	"srmlab/cube"
	"srmlab/cube/internal/duck"
	"srmlab/cube/value"
)

// repetitionAction starts the ACTIONID under which srmlab exports the
// observations that it made itself. Their repetition follows.
const repetitionAction = "repetition-"

// store joins the staged rows to their ids and merges them into the cube.
func (li *lassoImport) store() error {
	if err := li.internOutputs(); err != nil {
		return err
	}
	li.internSetups()
	li.sql.Exec(`CREATE TEMP TABLE located_who AS
		SELECT who, a.id AS abstraction, w.environment, s.id AS system, u.id AS setup, u.turn,
			nullif(TRY_CAST(regexp_extract(action, '^` + repetitionAction + `(\d{1,4})$', 1) AS INTEGER), 0) AS stated
		FROM lasso_who w JOIN srm_abstraction a ON a.name = w.abstraction JOIN lasso_setup u USING (execution, action)
		LEFT JOIN lasso_system s USING (abstraction, system, variant, adapter);

		CREATE TEMP TABLE located_place AS
		SELECT place, t.id AS test, coalesce(t.name, sheet) AS sheet, x::INTEGER AS x, y::INTEGER AS y, "type"
		FROM lasso_place LEFT JOIN lasso_test t USING (abstraction, sheet, execution);

		CREATE TEMP VIEW located AS FROM lasso_fact JOIN located_who USING (who) JOIN located_place USING (place)`)
	if err := li.storeObservations(); err != nil {
		return err
	}
	li.storeRecords()
	li.sql.Insert("srm_presence", "SELECT abstraction, system, environment FROM located_who WHERE system IS NOT NULL EXCEPT FROM srm_presence", "ALL")
	li.sql.Exec(`DROP VIEW located; DROP TABLE located_who; DROP TABLE located_place;
		DROP TABLE lasso_test; DROP TABLE lasso_system; DROP TABLE lasso_setup; DROP TABLE lasso_output; ` + unstageLasso)
	return li.sql.Err()
}

func (li *lassoImport) internOutputs() (err error) {
	var spellings []cube.ID
	var outputs []value.Output
	var v lassoValue
	var spelling cube.ID
	var line int
	li.sql.Each(`SELECT spelling, "value", raw, kind, line FROM lasso_value
		JOIN (SELECT spelling, min(line) AS line FROM lasso_fact WHERE observed GROUP BY ALL) USING (spelling) ORDER BY line`, nil,
		[]any{&spelling, &v.value, &v.raw, &v.kind, &line}, func() {
			o, fault := v.decode()
			if fault != nil && err == nil {
				err = li.fault(line, fault)
			}
			spellings, outputs = append(spellings, spelling), append(outputs, o)
		})
	if err != nil {
		return err
	}
	ids := li.tx.Intern(outputs)
	li.sql.Exec("CREATE TEMP TABLE lasso_output (spelling INTEGER, output INTEGER)")
	li.sql.Append("temp.lasso_output", func(add func(...driver.Value)) {
		for i, spelling := range spellings {
			add(spelling, ids[i])
		}
	})
	return nil
}

func (li *lassoImport) internSetups() {
	var setups []cube.Setup
	var s cube.Setup
	li.sql.Each(`SELECT execution, action FROM lasso_who LEFT JOIN (SELECT who, min(line) AS first FROM lasso_fact WHERE observed GROUP BY ALL) USING (who)
		GROUP BY ALL ORDER BY min(first), min(line)`, nil,
		[]any{&s.Execution, &s.Action}, func() { setups = append(setups, s) })
	ids := li.tx.InternSetups(setups)
	li.sql.Exec("CREATE TEMP TABLE lasso_setup (execution VARCHAR, action VARCHAR, id INTEGER, turn INTEGER)")
	li.sql.Append("temp.lasso_setup", func(add func(...driver.Value)) {
		for turn, s := range setups {
			add(s.Execution, s.Action, ids[s], turn)
		}
	})
}

// storeObservations takes the short way for each abstraction that has no observation yet, and none twice in the file.
func (li *lassoImport) storeObservations() error {
	li.sql.Exec(`CREATE TEMP VIEW observed AS
		SELECT abstraction, environment, test, system, setup, turn, stated, y + 1 AS step, output, nanoseconds, line
		FROM located JOIN lasso_output USING (spelling) WHERE observed`)
	tangled := duck.In("abstraction", duck.Column[cube.ID](li.sql, `
		SELECT any_value(abstraction) FROM observed GROUP BY environment, test, system, step HAVING count(*) > 1
		UNION SELECT abstraction FROM srm_observation WHERE abstraction IN (SELECT abstraction FROM located_who)`))
	// In the order of abstractions, so that reading one skips the others.
	li.report.Observations.Added += li.sql.Insert("srm_observation BY NAME", `
		SELECT abstraction, environment, test, system, coalesce(stated, 1) AS repetition, step, output, setup, false AS stale, nanoseconds
		FROM observed WHERE NOT (`+tangled+`)`, "abstraction, line")
	defer li.sql.Exec("DROP VIEW observed")
	return li.reconcile(tangled)
}

// reconcile places each run of a cell in a repetition: the one that it
// states, or has from an earlier import, or else the next. An observation that
// is already there is left alone, and one that differs is made stale.
func (li *lassoImport) reconcile(where string) error {
	const cell = "environment, test, system"
	li.sql.Exec(`
		CREATE TEMP TABLE incoming AS
		SELECT abstraction, environment, test, system, setup, turn, stated, step,
			min(output) AS output, max(output) AS other, max(nanoseconds) AS nanoseconds, min(line) AS first, max(line) AS last
		FROM observed WHERE ` + where + ` GROUP BY ALL;

		CREATE TEMP TABLE present AS
		SELECT ` + cell + `, repetition, step, setup, output FROM srm_observation
		WHERE NOT stale AND abstraction IN (SELECT abstraction FROM incoming);

		CREATE TEMP TABLE placed AS
		WITH repeated AS (SELECT DISTINCT ` + cell + `, true AS repeated FROM incoming GROUP BY ` + cell + `, step HAVING count(*) > 1),
		earlier AS (SELECT ` + cell + `, setup, min(repetition) AS earlier FROM present GROUP BY ALL),
		taken AS (
			SELECT ` + cell + `, max(repetition) AS taken FROM (
				SELECT ` + cell + `, repetition FROM present UNION ALL SELECT ` + cell + `, stated FROM incoming WHERE stated IS NOT NULL
			) GROUP BY ALL),
		ranked AS (
			SELECT ` + cell + `, setup, row_number() OVER (PARTITION BY ` + cell + ` ORDER BY turn) AS rank
			FROM (SELECT DISTINCT ` + cell + `, setup, turn FROM incoming JOIN repeated USING (` + cell + `) WHERE stated IS NULL)
			ANTI JOIN earlier USING (` + cell + `, setup))
		SELECT incoming.*, coalesce(stated, earlier, coalesce(taken, 0) + coalesce(rank, 1)) AS repetition
		FROM incoming LEFT JOIN earlier USING (` + cell + `, setup) LEFT JOIN taken USING (` + cell + `)
		LEFT JOIN ranked USING (` + cell + `, setup)`)
	var first, last int
	li.sql.Each(`SELECT min(first), max(last) FROM placed GROUP BY `+cell+`, repetition, step
		HAVING min(output) <> max(other) ORDER BY 2 LIMIT 1`, nil, []any{&first, &last}, func() {})
	if last > 0 {
		return li.fault(last, fmt.Errorf("its value contradicts %s %d, which is for the same system, sheet and row", li.unit, first))
	}
	changed := li.sql.Exec(`UPDATE srm_observation o SET stale = true FROM placed p
		WHERE (o.environment, o.test, o.system, o.repetition, o.step) = (p.environment, p.test, p.system, p.repetition, p.step)
			AND NOT o.stale AND o.output <> p.output`)
	added := li.sql.Insert("srm_observation (abstraction, "+cell+", repetition, step, output, setup, stale, nanoseconds)", `
		SELECT abstraction, `+cell+`, repetition, step, output, min(setup), false, max(nanoseconds)
		FROM placed ANTI JOIN present USING (`+cell+`, repetition, step, output) GROUP BY ALL`, "ALL")
	li.sql.Exec("DROP TABLE incoming; DROP TABLE present; DROP TABLE placed")
	li.report.Observations.Added += added - changed
	li.report.Observations.Changed += changed
	return nil
}

// storeRecords keeps every other row, known or not, except the calls in
// srmlab's own exports, which repeat their sheets.
func (li *lassoImport) storeRecords() {
	const key = `abstraction, environment, system, setup, sheet, x, y, "type", "value"`
	li.sql.Exec(`CREATE TEMP TABLE fresh AS
		SELECT DISTINCT abstraction, environment, test, coalesce(system, 0) AS system, setup, sheet, x, y, "type", spelling
		FROM located WHERE NOT observed AND NOT ("type" = 'value' AND x <= 0) AND "type" NOT IN ('interface', 'stimulussheet', '` + presenceType + `') AND stated IS NULL;

		DELETE FROM fresh WHERE rowid IN (
			SELECT id FROM (SELECT fresh.rowid AS id, * FROM fresh JOIN lasso_value USING (spelling))
			SEMI JOIN (SELECT * REPLACE (coalesce(system, 0) AS system) FROM srm_record) USING (` + key + `))`)
	li.sql.Insert("srm_record BY NAME", `SELECT fresh.* EXCLUDE (spelling) REPLACE (nullif(system, 0) AS system), "value"
		FROM fresh JOIN lasso_value USING (spelling)`, "abstraction, system")
	li.report.Measurements += duck.One[int](li.sql, `SELECT count(*) FROM fresh WHERE "type" NOT IN ('op', 'service', 'input_value')`)
	li.sql.Exec("DROP TABLE fresh")
}
