package format

import (
	"bytes"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"srmlab/cube/internal/duck"
)

// This file brings a LASSO export, in either format, into the temporary table
// lasso, with a row for each of the file's.

var (
	lassoRequired = []string{"ABSTRACTIONID", "SHEETID", "SYSTEMID", "X", "Y", "TYPE", "VALUE"}
	lassoRead     = append([]string{
		"EXECUTIONID", "ACTIONID", "ARENAID", "VARIANTID", "ADAPTERID", "RAWVALUE", "VALUETYPE", "EXECUTIONTIME",
	}, lassoRequired...)
)

const uuidPattern = `^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$`

func isLassoHeader(r record) bool {
	ids := 0
	for _, name := range lassoRead {
		if strings.HasSuffix(name, "ID") && r.column(name) >= 0 {
			ids++
		}
	}
	return ids >= 2
}

func isLassoCSV(head []byte) bool {
	found := errors.New("found")
	text, separator := delimited(bytes.NewReader(head))
	return errors.Is(eachRecord(csvReader(text, separator, true), func(r record) error {
		if isLassoHeader(r) {
			return found
		}
		return nil
	}), found)
}

// lassoColumns returns the index in the header of each column that is read, or -1.
func lassoColumns(header record) (at []int, err error) {
	var missing []string
	for _, name := range lassoRead {
		if at = append(at, header.column(name)); header.column(name) < 0 && slices.Contains(lassoRequired, name) {
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("a LASSO export needs the column %s, which this file lacks", strings.Join(missing, ", "))
	}
	return at, nil
}

func (im *importer) lassoCSV(f file, in io.Reader) (err error) {
	tx := im.tx.SQL()
	tx.Exec(`CREATE TEMP TABLE lasso_text (line BIGINT, "` + strings.Join(lassoRead, `" VARCHAR, "`) + `" VARCHAR)`)
	tx.Append("temp.lasso_text", func(add func(...driver.Value)) {
		var at []int
		var header record
		row := make([]driver.Value, 1+len(lassoRead))
		text, separator := delimited(in)
		err = eachRecord(csvReader(text, separator, true), func(r record) (err error) {
			if isHeader := r.field(0) == header.field(0) || at == nil; isHeader && isLassoHeader(r) {
				header = r
				at, err = lassoColumns(r)
				return err
			}
			if at == nil {
				return nil
			}
			if len(r.fields) <= slices.Max(at) || len(r.fields) > len(header.fields) && (record{fields: r.fields[len(header.fields):]}).filled() > 0 {
				return fmt.Errorf("line %d has %d fields, and the header has %d; is the file cut short, or a quote missing?",
					r.line, len(r.fields), len(header.fields))
			}
			row[0] = r.line
			for i, column := range at {
				if row[1+i] = nil; column >= 0 {
					row[1+i] = unguard(r.fields[column])
				}
			}
			add(row...)
			return nil
		})
	})
	if err != nil {
		return err
	}
	stageLasso(tx, "lasso_text")
	tx.Exec("DROP TABLE lasso_text")
	return (&lassoImport{importer: im, sql: tx, file: f, unit: "line"}).run()
}

var globCharacter = regexp.MustCompile(`[*?\[]`)

func (im *importer) lassoParquet(f file, in input) error {
	path := f.disk
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || in.gzipped {
		copied, err := os.CreateTemp("", "srmlab-*.parquet")
		if err != nil {
			return err
		}
		defer os.Remove(copied.Name())
		_, err = io.Copy(copied, in)
		if err := errors.Join(err, copied.Close()); err != nil {
			return err
		}
		path = copied.Name()
	}
	tx := im.tx.SQL()
	from := fmt.Sprintf("read_parquet(%s, file_row_number = true, hive_partitioning = false)", duck.Quote(globCharacter.ReplaceAllString(path, "[$0]")))
	header := record{fields: duck.Column[string](tx, "SELECT column_name FROM (DESCRIBE FROM "+from+")")}
	if err := tx.Err(); err != nil {
		return fmt.Errorf("this Parquet file is damaged or cut short (%w)", err)
	}
	at, err := lassoColumns(header)
	if err != nil {
		return err
	}
	columns := []string{"file_row_number + 1 AS line"}
	for i, name := range lassoRead {
		source := "NULL"
		if at[i] >= 0 {
			source = fmt.Sprintf("#%d", at[i]+1)
		}
		columns = append(columns, fmt.Sprintf(`%s::VARCHAR AS "%s"`, source, name))
	}
	stageLasso(tx, "(SELECT "+strings.Join(columns, ", ")+" FROM "+from+")")
	if err := tx.Err(); err != nil {
		return fmt.Errorf("this Parquet file is damaged (%w)", err)
	}
	return (&lassoImport{importer: im, sql: tx, file: f, unit: "row"}).run()
}

// stageLasso tidies the rows of a table whose columns are all text.
func stageLasso(tx *duck.Tx, table string) {
	tx.Exec(`
		CREATE OR REPLACE TEMP MACRO composed(t) AS if(contains(t, chr(0)), t, nfc_normalize(t)); -- it would stop at a NUL
		CREATE OR REPLACE TEMP MACRO tidy(t) AS composed(trim(coalesce(t, '')));
		CREATE OR REPLACE TEMP MACRO keyword(t, words) AS if(list_contains(words, lower(t)), lower(t), t);
		CREATE OR REPLACE TEMP MACRO numeric_text(t) AS TRY_CAST(replace(t, '−', '-') AS DOUBLE);
		CREATE OR REPLACE TEMP MACRO whole(t) AS if(numeric_text(t) % 1 = 0, TRY_CAST(numeric_text(t) AS BIGINT), NULL);
		CREATE TEMP TABLE lasso AS SELECT line,
			tidy(EXECUTIONID) AS execution, tidy(ACTIONID) AS action, tidy(ABSTRACTIONID) AS abstraction,
			trim(coalesce(SHEETID, '')) AS sheet, -- not normalised: a test may be named by a string that it passes
			if(tidy(ARENAID) = '' OR regexp_matches(tidy(ARENAID), '` + uuidPattern + `'), 'default',
				keyword(tidy(ARENAID), ['execute', 'jacoco'])) AS environment,
			keyword(tidy(SYSTEMID), ['oracle', 'abstraction']) AS system,
			keyword(coalesce(nullif(tidy(VARIANTID), ''), 'original'), ['original']) AS variant,
			coalesce(if(contains(ADAPTERID, '.'), whole(ADAPTERID)::VARCHAR, NULL), tidy(ADAPTERID)) AS adapter,
			whole(X) AS x, whole(Y) AS y,
			if(whole(X) IS NULL OR whole(Y) IS NULL, 'X is "' || coalesce(X, '') || '" and Y is "' || coalesce(Y, '') || '"', NULL) AS misplaced,
			keyword(tidy("TYPE"), ['value', 'op', 'service', 'input_value', 'interface', 'stimulussheet']) AS "type",
			coalesce("VALUE", '') AS "value",
			if(starts_with(VALUETYPE, '` + exactType + `') OR trim("VALUE") = '_EXCEPTION_', coalesce(RAWVALUE, ''), '') AS raw,
			if(starts_with(VALUETYPE, '` + exactType + `'), VALUETYPE, '') AS kind,
			nullif(whole(EXECUTIONTIME), 0) AS nanoseconds,
			tidy(EXECUTIONTIME) <> '' AND whole(EXECUTIONTIME) IS NULL AS mistimed
		FROM ` + table)
}

// check refuses rows that cannot be placed.
func (li *lassoImport) check() error {
	var line int
	var cause string
	li.sql.Each(`SELECT line, CASE
			WHEN abstraction = '' THEN 'ABSTRACTIONID is empty'
			WHEN system = '' THEN 'SYSTEMID is empty'
			WHEN "type" = '' THEN 'TYPE is empty'
			WHEN misplaced IS NOT NULL THEN misplaced || '; both must be whole numbers such as 0 or -1'
			WHEN x NOT BETWEEN -1 AND 700 OR y NOT BETWEEN -1 AND 9999 THEN 'X must be from -1 to 700, and Y from -1 to 9999'
			WHEN sheet = '' AND y >= 0 THEN 'SHEETID is empty'
			WHEN "type" = 'value' AND y < 0 THEN 'a value needs a row Y from 0'
		END AS cause FROM lasso WHERE cause IS NOT NULL ORDER BY line LIMIT 1`, nil, []any{&line, &cause}, func() {})
	if cause != "" {
		return li.fault(line, errors.New(cause))
	}
	if duck.One[int](li.sql, "SELECT count(*) FROM lasso") == 0 {
		return errors.New("it has a header and no rows")
	}
	for _, doubt := range []struct{ condition, consequence string }{
		{"mistimed", "EXECUTIONTIME is not a plain whole number, and is left out"},
		{isOutput + ` AND "value" = ''`, "VALUE is empty, and is read as null"},
	} {
		if line := duck.One[int](li.sql, "SELECT coalesce(min(line), 0) FROM lasso WHERE "+doubt.condition); line > 0 {
			li.warn("%s: %s %d and any like it: %s", li.file.shown, li.unit, line, doubt.consequence)
		}
	}
	return li.sql.Err()
}
