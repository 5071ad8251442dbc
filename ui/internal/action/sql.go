package action

import (
	"context"
	"fmt"
	"strings"

	"srmlab/cube"
	"srmlab/cube/lazy"
	"srmlab/cube/value"
)

// SQLRequest is a user's query over the views.
type SQLRequest struct {
	// Scope decides what the tables verdicts and clones hold, and nothing else.
	Scope
	Query string
	// Limit, unless it is 0, bounds the rows.
	Limit int
	// Batch, if set, takes the rows as they come, some thousands at a time, and leaves the rest to the result.
	Batch func(Table) error
}

// SQLResult is what a query gave.
type SQLResult struct {
	Table
	// Plan is set if the rows are the lines of an EXPLAIN.
	Plan bool
}

const batchRows = 4096

var (
	namesVerdicts = lazy.Regexp(`(?i)\bverdicts\b`)
	readsClones   = lazy.Regexp(`(?i)\bclones\b`)
)

// Flags returns the arguments of the command that runs the query.
func (req SQLRequest) Flags() Flags {
	f := Flags{}
	if namesVerdicts().MatchString(req.Query) || readsClones().MatchString(req.Query) {
		f = req.Scope.Flags()
	}
	if strings.HasPrefix(req.Query, "-") {
		return append(f, "--", req.Query)
	}
	return append(Flags{req.Query}, f...)
}

// SQL runs a query, which can change nothing. The caption says if the limit cut the result.
func (s *Session) SQL(ctx context.Context, req SQLRequest) (r SQLResult, err error) {
	derived := verdictsRelation()
	if namesVerdicts().MatchString(req.Query) {
		if derived.Rows, err = s.verdictRows(ctx, req.Scope); err != nil {
			return r, err
		}
	}
	q := cube.Question{SQL: req.Query, Derived: []cube.Relation{derived}}
	if clones := clonesRelation(); readsClones().MatchString(req.Query) {
		if clones.Rows, err = s.cloneRows(ctx, req.Scope); err != nil {
			return r, err
		}
		q.Derived = append(q.Derived, clones)
	}
	if s.IsGuest() {
		q.Confined = &cube.Limits{Time: s.QueryTime, Memory: s.QueryMemory}
	}
	if req.Limit > 0 {
		q.Limit = req.Limit + 1
	}
	q.Columns = func(names []string, plan bool) { r.Columns, r.Plan = names, plan }
	count := 0
	q.Row = func(row []any) (err error) {
		if count++; req.Limit > 0 && count > req.Limit {
			r.Caption = fmt.Sprintf("cut at the limit of %d rows; the query has more", req.Limit)
			return nil
		}
		for i, v := range row {
			if n, ok := v.(float64); ok {
				row[i] = Number{Value: n, Text: value.Value{Kind: value.Float, Number: n}.String()}
			}
		}
		if r.add(row...); req.Batch != nil && len(r.Rows) == batchRows {
			err, r.Rows = req.Batch(r.Table), nil
		}
		return err
	}
	err = s.cube.Ask(ctx, q)
	return r, err
}

func verdictsRelation() cube.Relation {
	return cube.Relation{
		Name:    "verdicts",
		Columns: []string{"abstraction", "system", "cluster", "verdict", "matches", "expected"},
		Types:   []string{"VARCHAR", "VARCHAR", "INTEGER", "VARCHAR", "INTEGER", "INTEGER"},
	}
}

func (s *Session) verdictRows(ctx context.Context, sc Scope) (rows [][]any, err error) {
	all, err := s.Matrices(ctx, sc)
	if err != nil {
		return nil, err
	}
	for _, m := range all {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		oracle := m.Oracle(sc.oracle())
		for i, system := range m.Systems {
			var cluster any
			if m.ClusterOf(i) > 0 {
				cluster = m.ClusterOf(i)
			}
			score := m.Score(oracle, i)
			rows = append(rows, []any{m.Name, system.Name, cluster, string(score.Verdict), score.Matches, score.Expected})
		}
	}
	return rows, nil
}

// Relations lists what a query can read, with the columns.
func (s *Session) Relations(ctx context.Context) (all []cube.Relation, err error) {
	err = s.cube.View(ctx, func(tx *cube.Tx) error {
		all = append(tx.Relations(), clonesRelation(), verdictsRelation())
		return nil
	})
	return all, err
}

// Null stands for NULL where people read a result, and could not tell it from empty text.
type Null struct{}

// String returns NULL.
func (Null) String() string { return "NULL" }

// Replacing returns a copy of the table with another value in the cells that hold old, which is nil or Null.
func (t Table) Replacing(old, with any) Table {
	rows := make([][]any, len(t.Rows))
	for y, row := range t.Rows {
		rows[y] = make([]any, len(row))
		for x, v := range row {
			if rows[y][x] = v; v == old {
				rows[y][x] = with
			}
		}
	}
	t.Rows = rows
	return t
}

// Text returns the lines of a plan.
func (r SQLResult) Text() string {
	var text strings.Builder
	for _, row := range r.Rows {
		fmt.Fprintln(&text, row[0])
	}
	return text.String()
}
