package format

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"srmlab/cube/internal/duck"
)

// maxParquetColumns bounds DuckDB's buffers, which it keeps for each column.
const maxParquetColumns = 2000

// WriteParquet writes rows under distinct names. A column has the type of its
// values, where they are all nil or one of bool, int64, float64, time.Time and
// []string. Any other column is text, as spell gives it.
func WriteParquet(ctx context.Context, to io.Writer, names []string, rows [][]any, spell func(any) string) error {
	if len(names) == 0 || len(names) > maxParquetColumns {
		return fmt.Errorf("a Parquet file is written with 1 to %d columns, and this table has %d; put the long dimension on its rows, or write .csv",
			maxParquetColumns, len(names))
	}
	types, columns := make([]string, len(names)), make([]string, len(names))
	for x, name := range names {
		types[x] = columnType(rows, x)
		columns[x] = `"` + strings.ReplaceAll(name, `"`, `""`) + `" ` + types[x]
	}
	db, err := duck.Open(ctx, duck.Memory, false)
	if err != nil {
		return err
	}
	err = Spool(to, func(path string) error {
		return db.Transact(ctx, func(tx *duck.Tx) error {
			tx.Exec("CREATE TABLE exported (" + strings.Join(columns, ", ") + ")")
			tx.Append("exported", func(add func(...driver.Value)) {
				for y := 0; y < len(rows) && ctx.Err() == nil; y++ {
					values := make([]driver.Value, len(names))
					for x, v := range rows[y] {
						values[x] = asType(v, types[x], spell)
					}
					add(values...)
				}
			})
			tx.Exec("COPY exported TO " + duck.Quote(path) + " (FORMAT parquet, COMPRESSION zstd)")
			return tx.Err()
		})
	})
	return errors.Join(err, db.Close())
}

func columnType(rows [][]any, x int) string {
	seen, roundable := map[string]bool{}, false
	for _, row := range rows {
		if x >= len(row) {
			continue
		}
		switch v := row[x].(type) {
		case nil:
		case bool:
			seen["BOOLEAN"] = true
		case int64:
			seen["BIGINT"], roundable = true, roundable || v > 1<<53 || v < -1<<53
		case float64:
			seen["DOUBLE"] = true
		case time.Time:
			seen["TIMESTAMP"] = true
		case []string:
			seen["VARCHAR[]"] = true
		default:
			return "VARCHAR"
		}
	}
	if seen["DOUBLE"] && !roundable {
		delete(seen, "BIGINT")
	}
	for name := range seen {
		if len(seen) == 1 {
			return name
		}
	}
	return "VARCHAR"
}

func asType(v any, kind string, spell func(any) string) driver.Value {
	valid := func(text string) string { return strings.ToValidUTF8(text, "\ufffd") }
	if v != nil && kind == "VARCHAR" {
		return valid(spell(v))
	}
	switch v := v.(type) {
	case int64:
		if kind == "DOUBLE" {
			return float64(v)
		}
	case []string:
		list := make([]any, len(v))
		for i, text := range v {
			list[i] = valid(text)
		}
		return list
	}
	return v
}
