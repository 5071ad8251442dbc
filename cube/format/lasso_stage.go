package format

import (
	"errors"
	"strings"

	"srmlab/cube/internal/duck"
)

// A LASSO export says few things many times. So each distinct thing is tidied
// once, in a temporary table of its own, and a row becomes three numbers:
//
//	lasso_who    a system, in an execution, action and arena
//	lasso_place  a cell of a sheet, with the type of its record
//	lasso_value  a value
//	lasso_fact   a row of the file, and whether it is an observation
//
// The first two keep the first line that has them. The view lasso joins all four.

const (
	whoColumns   = "EXECUTIONID, ACTIONID, ARENAID, ABSTRACTIONID, SYSTEMID, VARIANTID, ADAPTERID"
	placeColumns = "EXECUTIONID, ABSTRACTIONID, SHEETID, given_x, given_y, given_type"
	valueColumns = `"value", raw, kind`
)

// stageLasso takes a relation with a line and the columns of lassoRead, which are text, except perhaps EXECUTIONTIME.
func stageLasso(tx *duck.Tx, table string) {
	var filled []string
	for name := range strings.SplitSeq(whoColumns+", SHEETID", ", ") {
		filled = append(filled, "coalesce("+name+", '') AS "+name)
	}
	given := `(SELECT line, ` + strings.Join(filled, ", ") + `,
		coalesce(X, '') AS given_x, coalesce(Y, '') AS given_y, coalesce("TYPE", '') AS given_type, coalesce("VALUE", '') AS "value",
		if(starts_with(VALUETYPE, '` + exactType + `') OR contains("VALUE", '_EXCEPTION_') AND trim("VALUE") = '_EXCEPTION_', coalesce(RAWVALUE, ''), '') AS raw,
		if(starts_with(VALUETYPE, '` + exactType + `'), VALUETYPE, '') AS kind,
		if(typeof(EXECUTIONTIME) IN ('BIGINT', 'INTEGER'), TRY_CAST(EXECUTIONTIME AS BIGINT), whole(EXECUTIONTIME::VARCHAR)) AS took,
		if(took IS NULL, tidy(EXECUTIONTIME::VARCHAR) <> '', false) AS mistimed
		FROM ` + table + `)`
	same := func(alias, columns string) string {
		var equal []string
		for name := range strings.SplitSeq(columns, ", ") {
			equal = append(equal, alias+"."+name+" = g."+name)
		}
		return " " + alias + " ON " + strings.Join(equal, " AND ")
	}
	tx.Exec(`
		CREATE OR REPLACE TEMP MACRO composed(t) AS if(contains(t, chr(0)), t, nfc_normalize(t)); -- it would stop at a NUL
		CREATE OR REPLACE TEMP MACRO tidy(t) AS composed(trim(coalesce(t, '')));
		CREATE OR REPLACE TEMP MACRO keyword(t, words) AS if(list_contains(words, lower(t)), lower(t), t);
		CREATE OR REPLACE TEMP MACRO numeric_text(t) AS TRY_CAST(replace(t, '−', '-') AS DOUBLE);
		CREATE OR REPLACE TEMP MACRO whole(t) AS if(numeric_text(t) % 1 = 0, TRY_CAST(numeric_text(t) AS BIGINT), NULL);

		CREATE TEMP TABLE lasso_who AS SELECT (row_number() OVER ())::INTEGER AS who, *,
			tidy(EXECUTIONID) AS execution, tidy(ACTIONID) AS action, tidy(ABSTRACTIONID) AS abstraction,
			if(tidy(ARENAID) = '' OR regexp_matches(tidy(ARENAID), '` + uuidPattern + `'), 'default',
				keyword(tidy(ARENAID), ['execute', 'jacoco'])) AS environment,
			keyword(tidy(SYSTEMID), ['oracle', 'abstraction']) AS system,
			keyword(coalesce(nullif(tidy(VARIANTID), ''), 'original'), ['original']) AS variant,
			coalesce(if(contains(ADAPTERID, '.'), whole(ADAPTERID)::VARCHAR, NULL), tidy(ADAPTERID)) AS adapter,
			` + realSystem + ` AS real
		FROM (SELECT ` + whoColumns + `, min(line) AS line FROM ` + given + ` GROUP BY ALL);

		CREATE TEMP TABLE lasso_place AS SELECT (row_number() OVER ())::INTEGER AS place, *,
			tidy(EXECUTIONID) AS execution, tidy(ABSTRACTIONID) AS abstraction,
			trim(SHEETID) AS sheet, -- not normalised: a test may be named by a string that it passes
			whole(given_x) AS x, whole(given_y) AS y,
			keyword(tidy(given_type), ['value', 'op', 'service', 'input_value', 'interface', 'stimulussheet']) AS "type",
			"type" = 'value' AND x <= 0 AS output
		FROM (SELECT ` + placeColumns + `, min(line) AS line FROM ` + given + ` GROUP BY ALL);

		CREATE TEMP TABLE lasso_value AS SELECT (row_number() OVER ())::INTEGER AS spelling, *
		FROM (SELECT DISTINCT ` + valueColumns + ` FROM ` + given + `);

		-- The planner cannot know how few the distinct things are, and a left join keeps the rows streaming.
		CREATE TEMP TABLE lasso_fact AS SELECT g.line, who, place, spelling, nullif(took, 0) AS nanoseconds, mistimed,
			w.real AND p.output AS observed
		FROM ` + given + ` g LEFT JOIN lasso_who` + same("w", whoColumns) + `
		LEFT JOIN lasso_place` + same("p", placeColumns) + ` LEFT JOIN lasso_value` + same("v", valueColumns) + `;

		CREATE TEMP VIEW lasso AS
		SELECT f.*, w.execution, action, w.abstraction, environment, system, variant, adapter, sheet, x, y, "type", ` + valueColumns + `
		FROM lasso_fact f JOIN lasso_who w USING (who) JOIN lasso_place USING (place) JOIN lasso_value USING (spelling)`)
}

const unstageLasso = "DROP VIEW lasso; DROP TABLE lasso_fact; DROP TABLE lasso_who; DROP TABLE lasso_place; DROP TABLE lasso_value"

// check refuses rows that cannot be placed.
func (li *lassoImport) check() error {
	var line int
	var cause string
	li.sql.Each(`SELECT line, cause FROM (
			SELECT line, 1 AS rank, CASE WHEN abstraction = '' THEN 'ABSTRACTIONID is empty' WHEN system = '' THEN 'SYSTEMID is empty' END AS cause
			FROM lasso_who
			UNION ALL SELECT line, 2, CASE
				WHEN "type" = '' THEN 'TYPE is empty'
				WHEN x IS NULL OR y IS NULL THEN 'X is "' || given_x || '" and Y is "' || given_y || '"; both must be whole numbers such as 0 or -1'
				WHEN x NOT BETWEEN -1 AND 700 OR y NOT BETWEEN -1 AND 9999 THEN 'X must be from -1 to 700, and Y from -1 to 9999'
				WHEN sheet = '' AND y >= 0 THEN 'SHEETID is empty'
				WHEN "type" = 'value' AND y < 0 THEN 'a value needs a row Y from 0'
			END FROM lasso_place
		) WHERE cause IS NOT NULL ORDER BY line, rank LIMIT 1`, nil, []any{&line, &cause}, func() {})
	if cause != "" {
		return li.fault(line, errors.New(cause))
	}
	if duck.One[int](li.sql, "SELECT count(*) FROM lasso_who") == 0 {
		return errors.New("it has a header and no rows")
	}
	for _, doubt := range []struct{ condition, consequence string }{
		{"mistimed", "EXECUTIONTIME is not a plain whole number, and is left out"},
		{`observed AND spelling IN (SELECT spelling FROM lasso_value WHERE "value" = '')`, "VALUE is empty, and is read as null"},
	} {
		if line := duck.One[int](li.sql, "SELECT coalesce(min(line), 0) FROM lasso_fact WHERE "+doubt.condition); line > 0 {
			li.warn("%s: %s %d and any like it: %s", li.file.shown, li.unit, line, doubt.consequence)
		}
	}
	return li.sql.Err()
}
