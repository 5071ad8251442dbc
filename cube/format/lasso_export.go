package format

import (
	"cmp"
	"database/sql/driver"
	"fmt"
	"strings"

	"srmlab/cube"
	"srmlab/cube/internal/duck"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
)

// presenceType is the TYPE of the row that lists a system which has no other.
const presenceType = "srmlab.system"

// Export says what ExportLASSO writes.
type Export struct {
	Path string
	// CSV selects CSV, compressed if Gzip is set, rather than Parquet.
	CSV, Gzip bool
	// Abstractions are all of them if nil.
	Abstractions []cube.ID
	// Oracle is the one that becomes LASSO's.
	Oracle string
}

// ExportLASSO writes the cube in LASSO's newer layout and returns the number of rows.
func ExportLASSO(tx *cube.Tx, e Export) (int, error) {
	snap, err := tx.Read(cube.Selection{Abstractions: e.Abstractions, Sheets: true})
	if err != nil {
		return 0, err
	}
	sql := tx.SQL()
	sql.Exec(`CREATE TEMP TABLE chosen (abstraction INTEGER, name VARCHAR, class VARCHAR, arena VARCHAR);
		CREATE TEMP TABLE spelled (output INTEGER, "value" VARCHAR, raw VARCHAR, kind VARCHAR);
		CREATE TEMP TABLE defined (abstraction INTEGER, test INTEGER, who VARCHAR, x INTEGER, y INTEGER, "type" VARCHAR,
			"value" VARCHAR, raw VARCHAR, kind VARCHAR)`)
	sql.Append("temp.chosen", func(add func(...driver.Value)) {
		for _, s := range snap.Slices {
			add(s.ID, s.Name, cmp.Or(s.Interface().Name, s.Name), s.Environment)
		}
	})
	sql.Append("temp.spelled", func(add func(...driver.Value)) {
		for id, o := range snap.Outputs {
			v := encodeLasso(o)
			add(id, v.value, v.raw, duck.OrNull(v.kind))
		}
	})
	sql.Append("temp.defined", func(add func(...driver.Value)) {
		for _, s := range snap.Slices {
			defineTests(s, plainExpectations(s, e.Oracle, snap.Outputs), add)
		}
	})
	columns, options := "*", "FORMAT parquet, COMPRESSION zstd"
	if e.CSV {
		columns = fmt.Sprintf(`* REPLACE (%s)`, guarded("ABSTRACTIONID", "EXECUTIONID", "ACTIONID", "ARENAID", "SHEETID", "SYSTEMID",
			"VARIANTID", "ADAPTERID", "TYPE", "VALUE", "RAWVALUE"))
		if options = "FORMAT csv, HEADER, COMPRESSION none"; e.Gzip {
			options = "FORMAT csv, HEADER, COMPRESSION gzip"
		}
	}
	rows := sql.Exec(fmt.Sprintf("COPY (SELECT %s FROM (%s)) TO %s (%s, USE_TMP_FILE false)", columns, exportQuery, duck.Quote(e.Path), options))
	sql.Exec("DROP TABLE chosen; DROP TABLE spelled; DROP TABLE defined")
	return rows, sql.Err()
}

// guarded does GuardFormula in SQL.
func guarded(columns ...string) string {
	for i, name := range columns {
		columns[i] = fmt.Sprintf(`if(regexp_matches("%[1]s", %[2]s) AND NOT regexp_matches("%[1]s", %[3]s), '''' || "%[1]s", "%[1]s") AS "%[1]s"`,
			name, duck.Quote(formulaPattern), duck.Quote(numberPattern))
	}
	return strings.Join(columns, ", ")
}

type testRow struct {
	test cube.ID
	row  int
}

// plainExpectations returns an oracle as LASSO can hold it: without comparators,
// and with the reference's own values where it stands for them.
func plainExpectations(s *cube.Slice, oracle string, outputs map[cube.ID]value.Output) map[testRow]value.Output {
	references, expected := map[testRow]value.Output{}, map[testRow]value.Output{}
	if at := cube.ReferenceIn(s.Systems); at >= 0 {
		for _, o := range s.Observations {
			if o.System == s.Systems[at].ID && o.Repetition == 1 && outputs[o.Output].Outcome == value.Returned {
				references[testRow{o.Test, int(o.Row)}] = outputs[o.Output]
			}
		}
	}
	for _, e := range s.Expectations {
		at := testRow{e.Test, e.Row}
		switch reference, known := references[at]; {
		case e.Oracle != oracle:
		case e.Output.Outcome != value.AsReference:
			expected[at] = value.Output{Outcome: e.Output.Outcome, Text: e.Output.Text}
		case known:
			expected[at] = reference
		}
	}
	return expected
}

// severalType marks an expectation of several outputs. LASSO's tools see the first, and RAWVALUE has them all.
const severalType = exactType + string(value.OneOf)

func encodeExpected(o value.Output) lassoValue {
	v := encodeLasso(o.Alternatives()[0])
	if o.Outcome == value.OneOf {
		v.raw, v.kind = o.Text, severalType
	}
	return v
}

// decodeExpected is the inverse of encodeExpected.
func (v lassoValue) decodeExpected() (value.Output, error) {
	if v.kind != severalType {
		return v.decode()
	}
	o, ok := value.ParseExact(v.raw)
	if !ok {
		return o, fmt.Errorf("RAWVALUE %.60q is not the list of outputs that VALUETYPE %s needs", v.raw, v.kind)
	}
	return o, nil
}

// defineTests adds the rows of the abstraction and the oracle and, for no one
// in particular, the cells of each call.
func defineTests(s *cube.Slice, expected map[testRow]value.Output, add func(...driver.Value)) {
	if s.LQL != "" {
		add(s.ID, nil, "abstraction", -1, -1, "interface", s.LQL, nil, nil)
	}
	for _, t := range s.Tests {
		table := t.Sheet.Texts()
		for y, call := range t.Sheet {
			v := lassoValue{value: "null", raw: "null"}
			table[y][0] = ""
			if o, ok := expected[testRow{t.ID, y + 1}]; ok {
				v, table[y][0] = encodeExpected(o), o.Alternatives()[0].String()
			}
			add(s.ID, t.ID, "oracle", 0, y, "value", v.value, v.raw, duck.OrNull(v.kind))
			add(s.ID, t.ID, "", 1, y, "op", call.Operation, call.Operation, nil)
			add(s.ID, t.ID, "", 2, y, "service", call.Target.Text, call.Target.Text, nil)
			for x, cell := range call.Arguments {
				text := cell.Text
				if v, err := value.Parse(text); err == nil && cell.Kind == sheet.Literal {
					text = v.JSON()
				}
				add(s.ID, t.ID, "", 3+x, y, "input_value", text, text, nil)
			}
		}
		add(s.ID, t.ID, "abstraction", -1, -1, "stimulussheet", writeJSONL(table), nil, nil)
	}
}

// exportQuery orders systems by sample and runs by repetition, which is how an
// import numbers them.
const exportQuery = `
	WITH named AS (
		SELECT id AS system, abstraction, sample, digest, coalesce(tags::JSON->>'systemid', name) AS system_id,
			coalesce(tags::JSON->>'variantid', 'original') AS variant, coalesce(tags::JSON->>'adapterid', '` + directAdapter + `') AS adapter
		FROM srm_system WHERE NOT retired AND parent = 0),
	observed AS (
		SELECT o.*, runtime <> '' OR starts_with(action, '` + repetitionAction + `') AS own, if(runtime = '', execution, 'srmlab') AS execution,
			if(own, '` + repetitionAction + `' || repetition, action) AS action
		FROM srm_observation o JOIN srm_setup u ON u.id = setup WHERE NOT stale),
	by_system AS (
		SELECT abstraction, execution, action, environment, test, system, repetition, 0 AS x, step - 1 AS y, 'value' AS "type",
			"value", raw, kind, nanoseconds, NULL AS sheet
		FROM observed JOIN spelled USING (output)
		UNION ALL
		SELECT o.abstraction, execution, action, environment, o.test, system, repetition, x, y, "type", "value", raw, kind, 0, NULL
		FROM observed o JOIN defined d ON (d.test, d.y) = (o.test, o.step - 1) WHERE own AND who = ''
		UNION ALL
		SELECT abstraction, if(runtime = '', execution, 'srmlab'), if(runtime = '', action, 'coverage'), environment, test, system, 1, x, y, "type",
			"value", "value", NULL, 0, sheet
		FROM srm_record JOIN srm_setup u ON u.id = setup
		UNION ALL
		SELECT abstraction, 'srmlab', 'export', coalesce(environment, arena), NULL, system, 1, -1, -1, '` + presenceType + `', '', NULL, NULL, 0, 'all'
		FROM named JOIN chosen USING (abstraction) LEFT JOIN srm_presence USING (abstraction, system)),
	everything AS (
		SELECT b.*, coalesce(system_id, 'abstraction') AS system_id, coalesce(variant, 'abstraction') AS variant,
			coalesce(adapter, 'abstraction') AS adapter, sample
		FROM by_system b LEFT JOIN named n USING (system) WHERE system IS NULL OR n.abstraction IS NOT NULL
		UNION ALL BY NAME
		SELECT d.* EXCLUDE (who), who AS system_id, who AS variant, who AS adapter, 'srmlab' AS execution, 'export' AS action,
			arena AS environment, 'all' AS sheet, -1 AS sample, 0 AS repetition
		FROM defined d JOIN chosen USING (abstraction) WHERE who <> '')
	SELECT execution AS EXECUTIONID, c.name AS ABSTRACTIONID, action AS ACTIONID, environment AS ARENAID,
		coalesce(t.name, e.sheet) AS SHEETID, system_id AS SYSTEMID, variant AS VARIANTID, adapter AS ADAPTERID,
		x::INTEGER AS X, y::INTEGER AS Y, "type" AS "TYPE",
		if("value" = '` + instancePrefix + `', "value" || class || '@' || y, "value") AS "VALUE",
		if(raw = '` + instancePrefix + `', raw || class || '@' || y, raw) AS RAWVALUE,
		kind AS VALUETYPE, NULL::TIMESTAMPTZ AS LASTMODIFIED, coalesce(nanoseconds, 0)::BIGINT AS EXECUTIONTIME
	FROM everything e JOIN chosen c USING (abstraction) LEFT JOIN srm_test t ON t.id = e.test
	WHERE NOT coalesce(t.retired, false)
	ORDER BY c.abstraction, repetition, sample, system, t.position, environment, e.y, e.x, e."type", system_id, e.sheet, e."value"`
