// Package duck is the project's door to DuckDB: one instance with one attached
// database, transactions on it, and bulk inserts.
package duck

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/duckdb/duckdb-go/v2"
)

// Memory is the path of a database that is never written to disk. No file has it.
const Memory = ""

// Catalog is the name under which the database is attached.
const Catalog = "srh"

// DB is an open database.
type DB struct {
	pool *sql.DB
	// spill takes what does not fit into memory.
	spill *Scratch
}

// Open attaches the database at path, creating it if need be.
func Open(ctx context.Context, path string, readOnly bool) (*DB, error) {
	if path != Memory {
		// A reader may lack the right to write.
		if err := trimLog(path); err != nil && !readOnly {
			return nil, err
		}
	}
	db, err := start(url.Values{})
	if err != nil {
		return nil, err
	}
	// Without a temporary folder, all that fits into memory still works.
	var spill string
	if db.spill, err = NewScratch(os.TempDir()); err == nil {
		spill = db.spill.Path
	}
	if err = db.Exec(ctx, "SET temp_directory = "+Quote(spill)); err == nil {
		err = db.attach(ctx, path, Catalog, readOnly)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// start makes an instance that loads no extension.
func start(settings url.Values) (*DB, error) {
	settings.Set("autoinstall_known_extensions", "false")
	settings.Set("autoload_known_extensions", "false")
	connector, err := duckdb.NewConnector("?"+settings.Encode(), nil)
	if err != nil {
		return nil, err
	}
	return &DB{pool: sql.OpenDB(connector)}, nil
}

// attach opens a further database. The path goes through SQL rather than the
// driver's URL, so that any file name works.
func (db *DB) attach(ctx context.Context, path, name string, readOnly bool) (err error) {
	if path == Memory {
		path = ":memory:"
	} else if path, err = filepath.Abs(path); err != nil {
		return err
	}
	if !readOnly && filepath.Dir(Log(path)) != filepath.Dir(path) {
		return errors.New("DuckDB cannot write below a folder with ? in its name; rename the folder, or choose another")
	}
	return db.Exec(ctx, fmt.Sprintf("ATTACH %s AS %s (TYPE duckdb, READ_ONLY %t)", Quote(path), name, readOnly))
}

// CopyFrom fills an empty database from the file at path.
func (db *DB) CopyFrom(ctx context.Context, path string) error {
	return db.withOther(ctx, path, true, "COPY FROM DATABASE other TO "+Catalog)
}

// CopyTo writes one state of the database to a new file, which then needs no log.
// The edits are statements on that copy, which they call "other".
func (db *DB) CopyTo(ctx context.Context, path string, edits ...string) error {
	statements := append([]string{"COPY FROM DATABASE " + Catalog + " TO other"}, edits...)
	return db.withOther(ctx, path, false, append(statements, "CHECKPOINT other")...)
}

// withOther attaches the file at path as "other" for the length of some statements.
func (db *DB) withOther(ctx context.Context, path string, readOnly bool, statements ...string) error {
	err := db.attach(ctx, path, "other", readOnly)
	for _, statement := range statements {
		if err == nil {
			err = db.Exec(ctx, statement)
		}
	}
	return errors.Join(err, db.Exec(context.WithoutCancel(ctx), "DETACH DATABASE IF EXISTS other"))
}

// Log returns the path of a database's write-ahead log. DuckDB takes a question
// mark for the start of a URL's query.
func Log(path string) string {
	if before, after, found := strings.Cut(path, "?"); found {
		return before + ".wal?" + after
	}
	return path + ".wal"
}

// Exec runs a statement outside any transaction.
func (db *DB) Exec(ctx context.Context, query string) error {
	_, err := db.pool.ExecContext(ctx, query)
	return err
}

// Close checkpoints and releases the database.
func (db *DB) Close() error {
	defer db.spill.Remove()
	return db.pool.Close()
}

// Tx is a transaction. Its first error sticks and makes later calls do nothing,
// so a sequence of statements needs one check, of Err.
type Tx struct {
	ctx  context.Context
	conn *sql.Conn
	err  error
}

// Transact commits what fn does, or nothing if it fails.
func (db *DB) Transact(ctx context.Context, fn func(*Tx) error) error {
	conn, err := db.pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	tx := &Tx{ctx: ctx, conn: conn}
	tx.Exec("USE " + Catalog + "; BEGIN")
	if err = fn(tx); tx.err != nil && !errors.Is(err, tx.err) {
		err = tx.err
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	// A commit is not cancelled halfway, so its result is always the truth.
	ctx = context.WithoutCancel(ctx)
	if err != nil {
		_, _ = conn.ExecContext(ctx, "ROLLBACK") // fails only if there is nothing to roll back
		return err
	}
	_, err = conn.ExecContext(ctx, "COMMIT")
	return err
}

// Context returns the one that cancels the transaction.
func (tx *Tx) Context() context.Context { return tx.ctx }

// Err returns the transaction's first error.
func (tx *Tx) Err() error { return tx.err }

// Exec runs a statement and returns the number of rows that it changed.
func (tx *Tx) Exec(query string, args ...any) int {
	if tx.err != nil {
		return 0
	}
	var result sql.Result
	if result, tx.err = tx.conn.ExecContext(tx.ctx, query, args...); tx.err != nil {
		return 0
	}
	var n int64
	n, tx.err = result.RowsAffected()
	return int(n)
}

// Insert adds the rows of a query to a table, sorted if order is not "", and returns their number.
//
// It asks first whether there are any. In DuckDB 1.5, an INSERT of no rows can leave an empty
// row group beside a large insert of the same transaction, and scans end there until the next checkpoint.
func (tx *Tx) Insert(into, query, order string, args ...any) int {
	if !One[bool](tx, "SELECT EXISTS ("+query+")", args...) {
		return 0
	}
	if order != "" {
		query += " ORDER BY " + order
	}
	return tx.Exec("INSERT INTO "+into+" "+query, args...)
}

// Each scans every row of a query into the same destinations and calls fn.
func (tx *Tx) Each(query string, args, into []any, fn func()) {
	if tx.err != nil {
		return
	}
	var rows *sql.Rows
	if rows, tx.err = tx.conn.QueryContext(tx.ctx, query, args...); tx.err != nil {
		return
	}
	defer rows.Close()
	for tx.err == nil && rows.Next() {
		if tx.err = rows.Scan(into...); tx.err == nil {
			fn()
		}
	}
	tx.Fail(rows.Err())
}

// Fail makes err the transaction's error, unless it is nil or there is one.
func (tx *Tx) Fail(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

// Column returns the first column of a query's rows.
func Column[T any](tx *Tx, query string, args ...any) (all []T) {
	var v T
	tx.Each(query, args, []any{&v}, func() { all = append(all, v) })
	return all
}

// One returns the value of a query's last row, or the zero value.
func One[T any](tx *Tx, query string, args ...any) (v T) {
	tx.Each(query, args, []any{&v}, func() {})
	return v
}

// Append inserts the rows that fill passes to add. A table whose name starts
// with "temp." is a temporary one. The transaction is busy while fill runs.
func (tx *Tx) Append(table string, fill func(add func(row ...driver.Value))) {
	if tx.err != nil {
		return
	}
	catalog := Catalog
	if name, ok := strings.CutPrefix(table, "temp."); ok {
		catalog, table = "temp", name
	}
	tx.Fail(tx.conn.Raw(func(conn any) error {
		appender, err := duckdb.NewAppender(conn.(driver.Conn), catalog, "main", table)
		if err != nil {
			return err
		}
		fill(func(row ...driver.Value) {
			if err == nil {
				err = appender.AppendRow(row...)
			}
		})
		return errors.Join(err, appender.Close())
	}))
}

// Quote makes text an SQL string literal, for where no parameter is allowed.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// QuotePath is Quote for a file to read, whose name DuckDB would take for a pattern.
func QuotePath(path string) string {
	return Quote(strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]").Replace(path))
}

// In returns an SQL condition that column is one of ids.
func In[T ~int32](column string, ids []T) string {
	if len(ids) == 0 {
		return "false"
	}
	list := make([]string, len(ids))
	for i, id := range ids {
		list[i] = strconv.Itoa(int(id))
	}
	return column + " IN (" + strings.Join(list, ",") + ")"
}

// OrNull returns nil for the zero value, which is stored as NULL.
func OrNull[T comparable](v T) driver.Value {
	var zero T
	if v == zero {
		return nil
	}
	return v
}
