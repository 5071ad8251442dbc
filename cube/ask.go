package cube

import (
	"context"
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"srmlab/cube/internal/duck"
	"srmlab/cube/value"
)

// Relation is a view, or a table that is derived for one query.
type Relation struct {
	Name    string
	Columns []string
	// Types, in SQL, and Rows are those of a derived table.
	Types []string
	Rows  [][]any
}

// Question is a user's SQL.
type Question struct {
	SQL string
	// Limit, unless it is 0, bounds the rows.
	Limit int
	// Derived are tables that the query can read besides the views.
	Derived []Relation
	// Confined, if set, makes this a guest's query, which can touch no file.
	Confined *Limits
	// Columns is called once, with plan set if the rows are the lines of an EXPLAIN.
	Columns func(names []string, plan bool)
	// Row gets each row, whose values are nil, bool, int64, float64,
	// json.Number for any other exact number, JSON, or string.
	Row func([]any) error
}

// JSON is a list, struct, map or JSON value in a query's result.
type JSON string

// MarshalJSON returns the text, with NaN and the infinities, which DuckDB writes bare, as strings.
func (j JSON) MarshalJSON() ([]byte, error) {
	if json.Valid([]byte(j)) {
		return []byte(j), nil
	}
	if v, err := value.Parse(string(j)); err == nil {
		return []byte(v.JSON()), nil
	}
	return json.Marshal(string(j))
}

// Ask is the one door for users' SQL. The query can change nothing. It can read
// the cube and, unless it is confined, the user's files.
func (c *Cube) Ask(ctx context.Context, q Question) error {
	var fields []duck.Field
	query := duck.Query{
		SQL: strings.ToValidUTF8(q.SQL, "\uFFFD"), Limit: q.Limit,
		Fields: func(all []duck.Field) {
			names := make([]string, len(all))
			for i, f := range all {
				names[i] = f.Name
			}
			fields = all
			q.Columns(names, all[0].Kind == duck.Plan)
		},
		Row: func(cells []duck.Cell) error {
			row := make([]any, len(cells))
			for i, cell := range cells {
				if cell.Valid {
					row[i] = typed(cell.String, fields[i].Kind)
				}
			}
			return q.Row(row)
		},
	}
	for _, r := range q.Derived {
		query.Tables = append(query.Tables, duck.Table(r))
	}
	if q.Confined != nil {
		return c.askConfined(ctx, query, *q.Confined)
	}
	return c.use(func(db *duck.DB) error { return db.Ask(ctx, query) })
}

func typed(text string, kind duck.Kind) any {
	switch kind {
	case duck.Boolean:
		return text == "true"
	case duck.JSON:
		return JSON(text)
	case duck.Exact:
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return n
		}
		// DuckDB leaves out the 0 of a decimal that has no room for it.
		if digits := strings.TrimPrefix(text, "-"); digits[0] == '.' {
			text = strings.Replace(text, ".", "0.", 1)
		}
		return json.Number(text)
	case duck.Float:
		if n, err := strconv.ParseFloat(text, 64); err == nil {
			return n
		}
		return math.NaN() // DuckDB may give it a sign
	}
	return text
}

// Relations lists the views with their columns.
func (tx *Tx) Relations() (all []Relation) {
	var name, columns string
	tx.sql.Each(`SELECT view_name, string_agg(column_name, ' ' ORDER BY column_index)
		FROM duckdb_views() v JOIN duckdb_columns() ON table_oid = view_oid
		WHERE v.database_name = ? AND NOT v.internal GROUP BY ALL ORDER BY ALL`, []any{duck.Catalog},
		[]any{&name, &columns}, func() { all = append(all, Relation{Name: name, Columns: strings.Fields(columns)}) })
	return all
}
