package publish

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"srmlab/cube"
	"srmlab/cube/bundle"
	"srmlab/query"
)

// column is a system in one environment and repetition.
type column struct {
	*query.Matrix
	index int
}

func (c column) system() cube.System { return c.Systems[c.index] }

// read returns every column of some abstractions, mutants and patches too, an abstraction after the other.
func read(tx *cube.Tx, abstractions []cube.Abstraction) (all []column, _ error) {
	ids := []cube.ID{}
	for _, a := range abstractions {
		ids = append(ids, a.ID)
	}
	oracles, expectations := tx.Oracles(), tx.Expectations(ids)
	for _, environment := range tx.Environments(ids) {
		plain, errPlain := tx.Grids(ids, environment)
		mutants, errMutants := tx.DerivedGrids(ids, environment, cube.Mutant)
		patches, errPatches := tx.DerivedGrids(ids, environment, cube.Patch)
		if err := cmp.Or(errPlain, errMutants, errPatches); err != nil {
			return nil, err
		}
		for i, g := range slices.Concat(plain, mutants, patches) {
			// Derived systems come with their parents, which are among the plain ones too.
			wanted := func(s cube.System) bool { return i < len(plain) || s.Parent != 0 }
			if slices.Contains(g.Environments, environment) && slices.ContainsFunc(g.Systems, wanted) {
				all = append(all, columnsOf(query.New(g).Annotated(oracles, expectations[g.ID], nil), wanted)...)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b column) int { return cmp.Compare(a.ID, b.ID) })
	return all, nil
}

func columnsOf(m *query.Matrix, wanted func(cube.System) bool) (all []column) {
	for n := 1; n <= m.Repetitions; n++ {
		repeated := m.InRepetition(n)
		for i, s := range m.Systems {
			if wanted(s) {
				all = append(all, column{repeated, i})
			}
		}
	}
	return all
}

// eachVerdict judges columns by the default oracle, and by any other that expects something of them.
func eachVerdict(all []column, see func(bundle.Verdict, column)) {
	for _, c := range all {
		for _, o := range c.Oracles {
			if o.Cells == 0 && o.Name != cube.DefaultOracle {
				continue
			}
			score := c.Score(o, c.index)
			v := bundle.Verdict{
				Abstraction: c.Name, System: c.system().Name, Environment: c.Environment, Repetition: c.Repetition, Cluster: c.ClusterOf(c.index),
				Oracle: o.Name, Verdict: string(score.Verdict), Matches: score.Matches, Expected: score.Expected,
			}
			for test := 0; test < len(c.Tests) && score.Verdict == query.Fail; test++ {
				if c.CheckTest(o, test, c.index) == query.Fail {
					v.Failed.Add(test+1, test+1)
				}
			}
			see(v, c)
		}
	}
}

func aboutVerdict(kind Kind, v bundle.Verdict, recorded, now string) Finding {
	return Finding{
		Kind: kind, Abstraction: v.Abstraction, Environment: v.Environment, System: v.System, Repetition: v.Repetition, Oracle: v.Oracle, Recorded: recorded, Now: now,
	}
}

func spell(v bundle.Verdict) string {
	return fmt.Sprintf("%s, %d of %d", v.Verdict, v.Matches, v.Expected)
}

// compareVerdicts compares those of some columns with the stated ones, which are of the same abstractions and environments.
func (r *Report) compareVerdicts(all []column, stated []bundle.Verdict) {
	type key struct {
		abstraction, environment, system, oracle string
		repetition                               int
	}
	keyOf := func(v bundle.Verdict) key { return key{v.Abstraction, v.Environment, v.System, v.Oracle, v.Repetition} }
	places, met := map[key]int{}, make([]bool, len(stated))
	for i, v := range stated {
		places[keyOf(v)] = i
	}
	var clusters []Finding
	eachVerdict(all, func(now bundle.Verdict, c column) {
		r.Verdicts++
		at, found := places[keyOf(now)]
		if !found {
			r.Findings = append(r.Findings, aboutVerdict(Verdict, now, "none", spell(now)))
			return
		}
		met[at] = true
		r.Findings = append(r.Findings, c.verdictFindings(stated[at], now)...)
		if was := stated[at].Cluster; was != now.Cluster {
			clusters = append(clusters, aboutVerdict(Cluster, now, strconv.Itoa(was), strconv.Itoa(now.Cluster)))
		}
	})
	for i, v := range stated {
		if !met[i] {
			r.Findings = append(r.Findings, aboutVerdict(Verdict, v, spell(v), "none"))
		}
	}
	// One wrong cell can renumber every cluster, which then says nothing new.
	explained := map[string]bool{}
	for _, f := range r.Findings {
		explained[f.Abstraction] = explained[f.Abstraction] || !f.Kind.Tolerated()
	}
	r.Findings = append(r.Findings, slices.DeleteFunc(clusters, func(f Finding) bool { return explained[f.Abstraction] })...)
}

// verdictFindings names each cell that is judged otherwise than was stated or, if there is none, the system.
func (c column) verdictFindings(was, now bundle.Verdict) (all []Finding) {
	o := c.Oracle(now.Oracle)
	for test := 0; test < len(c.Tests) && !slices.Equal(was.Failed, now.Failed); test++ {
		failed := was.Failed.Has(test + 1)
		if failed == now.Failed.Has(test+1) {
			continue
		}
		verdict := c.CheckTest(o, test, c.index)
		f := aboutVerdict(Verdict, now, string(query.Pass), string(verdict))
		if f.Test = c.Tests[test].Name; failed {
			f.Recorded = string(query.Fail)
		}
		for row, end := c.RowsOf(test); row < end && f.Row == 0; row++ {
			if o.Expected[row] != nil && c.Check(o, row, c.index) == verdict {
				f.Row, f.Detail = c.Rows[row].Number, fmt.Sprintf("it gives %.100s, and the oracle expects %.100s; ", c.Output(row, c.index), o.Expected[row])
			}
		}
		f.Detail += fmt.Sprintf("the system's verdict is stated as %s, and is %s", spell(was), spell(now))
		all = append(all, f)
	}
	if all == nil && (spell(was) != spell(now) || !slices.Equal(was.Failed, now.Failed)) {
		all = append(all, aboutVerdict(Verdict, now, spell(was), spell(now)))
	}
	return all
}
