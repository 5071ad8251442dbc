package action

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/runner"
	"srmlab/ui/internal/show"
)

// MeasureCoverage executes what is missing and then measures it, for all systems or for those that are named.
func (s *Session) MeasureCoverage(ctx context.Context, req RunRequest, systems []string) (runner.Summary, error) {
	spell := func(tx *cube.Tx, run RunRequest) []call {
		calls := runCalls("cover")(tx, run)
		for i := range calls {
			calls[i].Flags = calls[i].Flags.With("--system", systems...)
		}
		return calls
	}
	return asJob(ctx, s, "MeasureCoverage", req, recorded(s, spell, func(ctx context.Context, run RunRequest) (runner.Summary, error) {
		if len(systems) == 0 {
			return s.cover(ctx, run)
		}
		all, err := s.Matrices(ctx, Scope{Abstraction: run.Abstraction, Environment: run.Environment})
		if err != nil {
			return runner.Summary{}, err
		}
		named, err := nameSystems(all, systems)
		if err != nil {
			return runner.Summary{}, err
		}
		if len(all) == 1 {
			pinSystems(ctx, namesAt(all[0], named[0]))
		}
		for i, m := range all {
			for _, system := range named[i] {
				run.Systems = append(run.Systems, m.Systems[system].ID)
			}
		}
		return s.cover(ctx, run)
	}))
}

// Reach reads the stored coverage of one system of a matrix.
func (s *Session) Reach(ctx context.Context, m *query.Matrix, oracle string, system int) (r query.Reach, err error) {
	err = s.cube.View(ctx, func(tx *cube.Tx) error {
		id := m.Systems[system].ID
		r = m.Reach(m.Oracle(oracle), system, tx.Coverages(m.Environment, id)[id])
		return nil
	})
	return r, err
}

// What a row of the coverage table can be about.
const (
	PerSystem = "system"
	PerTest   = "test"
	PerLine   = "line"
	PerClass  = "class"
)

// CoverageRequest asks for stored coverage.
type CoverageRequest struct {
	Scope
	// Systems are names, labels, clusters or patterns, and all if there are none.
	Systems []string
	// By is what a row is about, PerSystem by default.
	By string
	// Brief puts each count, total and share in one column, for people.
	Brief bool
	// Top, if set, bounds the suspicious lines of a system, and Limit the rows of a table.
	Top, Limit int
}

// Flags returns those with which the coverage and suspects commands make the table.
func (req CoverageRequest) Flags() Flags {
	f := req.Scope.Flags().With("--system", req.Systems...)
	if req.By != PerSystem {
		f = f.With("--by", req.By)
	}
	return f
}

// coverageTable is a table in the making.
type coverageTable struct {
	Table
	CoverageRequest
	// systems counts those that were looked at, and measured those of them that have coverage.
	systems, measured int
	// hidden is set if all that was measured of some system is its adapter.
	hidden bool
}

func (t *coverageTable) full() bool { return t.Limit > 0 && len(t.Rows) > t.Limit }

// reachedSystem is a system with its coverage.
type reachedSystem struct {
	query.Reach
	cube.System
	m       *query.Matrix
	verdict query.Verdict
}

// row adds one about a system. Its name comes last, since it can be long.
func (t *coverageTable) row(of reachedSystem, values ...[]any) {
	t.add(slices.Concat([]any{of.m.Name, of.Label}, slices.Concat(values...), []any{of.Name})...)
}

func (t *coverageTable) columns(names ...[]string) {
	t.Columns = slices.Concat([]string{"abstraction", "label"}, slices.Concat(names...), []string{"system"})
}

// coverageBatch bounds the cells whose coverage is in memory at once.
const coverageBatch = 200_000

// tabulateCoverage shows batches of the requested systems to rows. With failing, those are only the ones that the oracle fails.
func (s *Session) tabulateCoverage(ctx context.Context, t *coverageTable, failing bool, rows func(*cube.Tx, *query.Matrix, []int, func(system int) reachedSystem)) error {
	return s.cube.View(ctx, func(tx *cube.Tx) error {
		all, err := s.matricesNaming(ctx, tx, t.Scope, t.Systems)
		if err != nil {
			return err
		}
		named, err := nameSystems(all, t.Systems)
		for i := 0; i < len(all) && err == nil; i++ {
			m, oracle := all[i], all[i].Oracle(t.oracle())
			systems := systemsOf(m, named[i], func(system int) bool {
				return (len(t.Systems) == 0 || named[i] != nil) && (!failing || m.Score(oracle, system).Verdict == query.Fail)
			})
			for batch := range slices.Chunk(systems, 1+coverageBatch/max(1, m.AllTests)) {
				if err = ctx.Err(); err != nil || t.full() {
					break
				}
				stored := tx.Coverages(m.Environment, systemIDs(m, batch)...)
				t.systems, t.measured = t.systems+len(batch), t.measured+len(stored)
				rows(tx, m, batch, func(system int) reachedSystem {
					return reachedSystem{m.Reach(oracle, system, stored[m.Systems[system].ID]), m.Systems[system], m, m.Score(oracle, system).Verdict}
				})
			}
		}
		return cmp.Or(err, ctx.Err())
	})
}

// finished cuts the table to its limit, and says how much of it was measured.
func (t *coverageTable) finished(kind string) Table {
	switch t.Caption = fmt.Sprintf("coverage is stored for %d of %s", t.measured, show.Count(t.systems, kind)); {
	case t.full():
		t.Rows, t.Caption = t.Rows[:t.Limit], fmt.Sprintf("the first %d rows; an export has them all", t.Limit)
	case t.systems == 0:
		t.Caption = "there is no " + kind
	case t.measured == 0:
		t.Caption += "; srmlab cover measures those with source, as C does in the workbench"
	case t.hidden:
		t.Caption += "; of code that a search found, only Java libraries are measured"
	}
	return t.Table
}
