package duck

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"

	"srmlab/cube/lazy"
)

// Kind says how to read the text of a result's column.
type Kind int

// The kinds of column.
const (
	Text Kind = iota
	Boolean
	Exact // an integer or a decimal, of any size
	Float
	JSON // a list, struct or map too
	Plan // a line of what EXPLAIN draws
)

// Field is a column of a result.
type Field struct {
	Name string
	Kind Kind
}

// Query is a user's SQL, with where its result goes.
type Query struct {
	SQL string
	// Limit, unless it is 0, bounds the rows.
	Limit int
	// Tables are made for this query alone.
	Tables []Table
	// Fields is called once, and then Row with the text of each cell, which it must not keep.
	Fields func([]Field)
	Row    func([]Cell) error
}

// Table is a temporary table, with the Types of its columns in SQL.
type Table struct {
	Name    string
	Columns []string
	Types   []string
	Rows    [][]any
}

func (t Table) create(tx *Tx) {
	columns := make([]string, len(t.Columns))
	for i, name := range t.Columns {
		columns[i] = `"` + name + `" ` + t.Types[i]
	}
	tx.Exec("CREATE TEMP TABLE " + t.Name + " (" + strings.Join(columns, ", ") + ")")
	tx.Append("temp."+t.Name, func(add func(...driver.Value)) {
		values := make([]driver.Value, len(columns))
		for _, row := range t.Rows {
			for i, v := range row {
				values[i] = v
			}
			add(values...)
		}
	})
}

// Cell is the text of one value of a result, unless that is NULL.
type Cell = sql.NullString

// Ask runs a user's query so that it can change nothing: the text must be one
// statement that parses as a subquery, its transaction is read-only, and its
// connection is thrown away with any temporary state.
func (db *DB) Ask(ctx context.Context, q Query) error {
	conn, err := db.pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Raw(func(any) error { return driver.ErrBadConn }) //nolint:errcheck // this is how a pool is told to close a connection
	tx := &Tx{ctx: ctx, conn: conn}
	tx.Exec("USE " + Catalog)
	explain, query := tx.vet(q.SQL)
	for _, table := range q.Tables {
		table.create(tx)
	}
	if tx.Exec("BEGIN TRANSACTION READ ONLY"); explain != "" {
		tx.plan(explain+query, q)
	} else {
		tx.result(query, q)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return tx.err
}

// subquery keeps the lines of a query apart from those around it, so that a final comment ends.
func subquery(query string) string { return "FROM (\n" + query + "\n)" }

// result has DuckDB spell the values, since the driver rounds the numbers in
// JSON, forgets the order of a struct's fields and lacks some types.
func (tx *Tx) result(query string, q Query) {
	var fields []Field
	var columns []string
	var name, kind string
	tx.Each("SELECT column_name, column_type FROM (DESCRIBE "+subquery(query)+")", nil, []any{&name, &kind}, func() {
		fields = append(fields, Field{name, kindOf(kind)})
		column := fmt.Sprintf("#%d", len(fields))
		if kindOf(kind) == JSON {
			column = "to_json(" + column + ")"
		}
		columns = append(columns, column+"::VARCHAR")
	})
	if tx.err != nil {
		tx.err = renumbered(tx.err)
		return
	}
	q.Fields(fields)
	text := "SELECT " + strings.Join(columns, ", ") + " " + subquery(query)
	if q.Limit > 0 {
		text += fmt.Sprint(" LIMIT ", q.Limit)
	}
	cells, into := make([]Cell, len(fields)), make([]any, len(fields))
	for i := range cells {
		into[i] = &cells[i]
	}
	tx.Each(text, nil, into, func() { tx.Fail(q.Row(cells)) })
	tx.err = renumbered(tx.err)
}

func (tx *Tx) plan(statement string, q Query) {
	q.Fields([]Field{{"plan", Plan}})
	var key, drawing string
	tx.Each(statement, nil, []any{&key, &drawing}, func() {
		for line := range strings.Lines(drawing) {
			tx.Fail(q.Row([]Cell{{String: strings.TrimRight(line, " \n"), Valid: true}}))
		}
	})
	if drawing == "" {
		tx.Fail(errors.New("DuckDB has no plan for a PIVOT until it knows the columns; list them, as in ON verdict IN ('pass', 'fail')"))
	}
}

var (
	nestedType = lazy.Regexp(`^(JSON|VARIANT)$|^(STRUCT|MAP)\b|\]$`)
	exactType  = lazy.Regexp(`^(U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|BIGNUM|DECIMAL\(.*)$`)
)

func kindOf(name string) Kind {
	switch {
	case nestedType().MatchString(name):
		return JSON
	case exactType().MatchString(name):
		return Exact
	case name == "FLOAT" || name == "DOUBLE":
		return Float
	case name == "BOOLEAN":
		return Boolean
	}
	return Text
}

var quotedLine = lazy.Regexp(`\nLINE (\d+): (.*)\n( *\^)`)

// renumbered makes an error about a subquery count the lines of the user's text.
func renumbered(err error) error {
	if Cause(err) == nil {
		return err
	}
	return errors.New(quotedLine().ReplaceAllStringFunc(err.Error(), func(quote string) string {
		parts := quotedLine().FindStringSubmatch(quote)
		var line int
		if _, _ = fmt.Sscan(parts[1], &line); line < 2 {
			return ""
		}
		return fmt.Sprintf("\nLINE %*d: %s\n%s", len(parts[1]), line-1, parts[2], parts[3])
	}))
}
