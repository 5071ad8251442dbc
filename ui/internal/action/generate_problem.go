package action

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/runner/generate"
)

// failedClusters is how many clusters lend a system to a problem in which all have failed.
const failedClusters = 10

// problem returns one of the abstractions as it is now, or nil if it has nothing to execute. It may be called from any goroutine.
func (g *generation) problem(ctx context.Context, i int) (p *generate.Problem, err error) {
	sc := g.req.Scope
	sc.Abstraction = g.abstractions[i].Name
	err = g.s.cube.View(ctx, func(tx *cube.Tx) error {
		m, err := g.s.matrix(tx, sc)
		if err != nil {
			return err
		}
		mutants, err := g.mutants(ctx, tx, sc.Abstraction)
		p = problemOf(tx, m, m.Oracle(sc.oracle()), g.named[m.ID], mutants)
		return err
	})
	if err != nil || len(p.Systems) > 0 {
		return p, err
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.idle = append(g.idle, sc.Abstraction)
	return nil, nil
}

// mutants judges those that can be executed, in the abstractions that match a name.
func (g *generation) mutants(ctx context.Context, tx *cube.Tx, abstraction string) (query.Mutants, error) {
	sc := g.req.Scope
	sc.Abstraction, sc.Derived = abstraction, Mutants
	matrices, err := g.s.matrices(tx, sc)
	if err != nil {
		return nil, err
	}
	all, err := query.JudgeMutants(ctx, matrices, query.KillRule{Oracle: sc.oracle()})
	return slices.DeleteFunc(all, func(x query.Mutant) bool { return x.In.Systems[x.System].Digest == "" }), err
}

func problemOf(tx *cube.Tx, m *query.Matrix, oracle *query.Oracle, named []cube.ID, mutants query.Mutants) *generate.Problem {
	p := &generate.Problem{
		Abstraction: m.Abstraction, Tests: slices.Clone(m.Tests), Systems: targets(m, oracle, named), Preconditions: tx.Preconditions(m.ID), Rule: m.Rule,
	}
	sheets := tx.Sheets(m.ID)
	for i, t := range p.Tests {
		p.Tests[i].Sheet = sheets[t.ID]
	}
	p.Comparator = comparatorsOf(m, oracle, p.Tests)
	var ids []cube.ID
	for _, x := range mutants {
		if x.Status.Detected() {
			continue
		}
		mutant, parent := generate.Mutant{System: x.In.Systems[x.System]}, x.In.Systems[x.Parent]
		at := slices.IndexFunc(p.Systems, func(s generate.System) bool { return s.Digest == parent.Digest })
		if at < 0 {
			at, p.Systems = len(p.Systems), append(p.Systems, generate.System{System: parent})
		}
		mutant.Parent = p.Systems[at].ID
		mutant.Line, _ = strconv.Atoi(x.Tag(cube.LineTag)) // 0 is anywhere
		p.Mutants, ids = append(p.Mutants, mutant), append(ids, mutant.ID)
	}
	for _, s := range p.Systems {
		ids = append(ids, s.ID)
	}
	sources := tx.Sources(ids...)
	for i, s := range p.Systems {
		p.Systems[i].Source = sources[s.Digest]
	}
	for i, x := range p.Mutants {
		p.Mutants[i].Source = sources[x.Digest]
	}
	return p
}

// targets returns a system for each source that is worth a search, in the order that generate.Problem asks for.
func targets(m *query.Matrix, oracle *query.Oracle, named []cube.ID) (all []generate.System) {
	places, wanted, spoken := map[string]int{}, map[string]bool{}, map[string]int{}
	add := func(s cube.System, votes int) {
		at, seen := places[s.Digest]
		if !seen {
			at, places[s.Digest], all = len(all), len(all), append(all, generate.System{System: s})
		}
		if all[at].Origin != cube.Reference {
			all[at].Votes += votes
		}
	}
	if at := m.Reference(); at >= 0 && executes(m, at) {
		add(m.Systems[at], 0)
	}
	references := len(all)
	for system, s := range m.Systems {
		spoken[s.Language]++
		wanted[s.Digest] = wanted[s.Digest] || slices.Contains(named, s.ID)
		switch {
		case s.Origin == cube.Reference || !executes(m, system):
		case m.Score(oracle, system).Verdict != query.Fail:
			add(s, 1)
		case wanted[s.Digest]:
			add(s, 0)
		}
	}
	// Those that were asked for come early, but one that has failed is not typical, and nor is one in a rare language.
	rank := func(s generate.System) int {
		if wanted[s.Digest] {
			return len(m.Systems) + s.Votes
		}
		return s.Votes
	}
	others := all[references:]
	slices.SortStableFunc(others, func(a, b generate.System) int {
		return cmp.Or(rank(b)-rank(a), spoken[b.Language]-spoken[a.Language])
	})
	switch voter := slices.IndexFunc(others, func(s generate.System) bool { return s.Votes > 0 }); {
	case references > 0:
	case voter >= 0:
		others[0], others[voter] = others[voter], others[0]
	default:
		for _, c := range m.Clusters {
			if at := slices.IndexFunc(c.Systems, func(system int) bool { return executes(m, system) }); at >= 0 && len(all) < len(others)+failedClusters {
				add(m.Systems[c.Systems[at]], 0)
			}
		}
	}
	return all
}

// executes reports whether a system has a source that runs here. Where nothing has run, that is taken on trust.
func executes(m *query.Matrix, system int) bool {
	for row := range m.Rows {
		if o := m.Output(row, system); o.Observed() && o.Outcome != value.CompileError {
			return m.Systems[system].Digest != ""
		}
	}
	return m.Systems[system].Digest != "" && (len(m.Rows) == 0 || len(m.Clusters) == 0)
}

// comparatorsOf judges a new call as the oracle judges most calls of its operation.
func comparatorsOf(m *query.Matrix, oracle *query.Oracle, tests []cube.Test) func(sheet.Row) string {
	type use struct{ operation, kind string }
	counts, most, usual := map[use]int{}, map[string]int{}, map[string]string{}
	for i, row := range m.Rows {
		if oracle.Stored[i] == nil || row.Number > len(tests[row.Test].Sheet) {
			continue
		}
		call, comparator := tests[row.Test].Sheet[row.Number-1], oracle.Stored[i].Output.Comparator
		kind, _, _ := strings.Cut(comparator, ":")
		u := use{call.Operation, kind}
		if counts[u]++; counts[u] > most[u.operation] {
			most[u.operation], usual[u.operation] = counts[u], comparator
		}
	}
	return func(call sheet.Row) string { return format.ComparatorLike(usual[call.Operation], call) }
}
