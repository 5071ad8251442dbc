package format

import (
	"bytes"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"srmlab/cube/internal/duck"
	"srmlab/cube/lazy"
)

// This file reads a LASSO export, in either format, as a relation for stageLasso.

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

var globCharacter = lazy.Regexp(`[*?\[]`)

func (im *importer) lassoParquet(f file, in input) error {
	path := f.disk
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || in.gzipped {
		scratch, err := duck.NewScratch(os.TempDir())
		if err != nil {
			return err
		}
		defer scratch.Remove()
		copied, err := os.CreateTemp(scratch.Path, "*.parquet")
		if err != nil {
			return err
		}
		_, err = io.Copy(copied, in)
		if err := errors.Join(err, copied.Close()); err != nil {
			return err
		}
		path = copied.Name()
	}
	tx := im.tx.SQL()
	from := fmt.Sprintf("read_parquet(%s, file_row_number = true, hive_partitioning = false)", duck.Quote(globCharacter().ReplaceAllString(path, "[$0]")))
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
		if name != "EXECUTIONTIME" {
			source += "::VARCHAR"
		}
		columns = append(columns, fmt.Sprintf(`%s AS "%s"`, source, name))
	}
	stageLasso(tx, "(SELECT "+strings.Join(columns, ", ")+" FROM "+from+")")
	if err := tx.Err(); err != nil {
		return fmt.Errorf("this Parquet file is damaged (%w)", err)
	}
	return (&lassoImport{importer: im, sql: tx, file: f, unit: "row"}).run()
}
