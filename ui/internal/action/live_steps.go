package action

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"time"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/query"
	"srmlab/runner"
)

// liveStep is what a study needs next. The earliest step of any study is taken first.
type liveStep int

const (
	bringIn liveStep = iota
	judgeSaved
	searchSaved
	judgeRest
	searchRest
	idle
)

// liveStudy is the state of the work on one study folder.
type liveStudy struct {
	folder, name string
	step         liveStep
	// saved are files, the latest first.
	saved  []string
	scope  Scope
	matrix *query.Matrix
	// wanted are the matrix's systems that were last judged, and unsearched those that wait for a search.
	wanted     []int
	unsearched []Finding
	// told and searched are by system. They hold as long as the tests and the oracle have the sum spec.
	spec     string
	told     map[cube.ID]query.Score
	searched map[cube.ID]Finding
}

// advance takes one step. If that is interrupted, it can be taken again.
func (l *live) advance(ctx context.Context, st *liveStudy) (err error) {
	switch {
	case st.step == bringIn:
		err = l.bringIn(ctx, st)
	case st.step == judgeSaved || st.step == judgeRest:
		err = l.judge(ctx, st)
	case len(st.unsearched) > 0:
		return l.search(ctx, st)
	case st.step == searchRest:
		l.settle(st)
	}
	if err == nil {
		st.step++
	}
	return err
}

func (l *live) bringIn(ctx context.Context, st *liveStudy) error {
	once := func() (format.Report, error) {
		paths := []string{st.folder}
		return l.takeIn(ctx, "import", paths, l.importing(paths, format.Options{Abstraction: st.name}))
	}
	report, err := once()
	if errors.Is(err, fs.ErrNotExist) {
		report, err = once() // an editor's temporary file went while the folder was listed
	}
	if err != nil {
		return err
	}
	if st.scope = l.req.Scope; l.req.Rescope != nil {
		st.scope = l.req.Rescope(st.name)
	}
	st.scope.Abstraction, st.scope.Repetition, st.scope.Derived = st.name, 0, ""
	l.tell(st, News{Kind: Saved, Files: st.saved})
	l.warn(st, report.Warnings...)
	return nil
}

// run returns the request to execute some of a study's systems.
func (l *live) run(st *liveStudy, systems []cube.ID) RunRequest {
	run := l.req.Run
	run.Abstraction, run.Environment, run.Systems = st.name, st.scope.Environment, systems
	return run
}

// calls spells a run for every system, unless only some are wanted: the others follow, and a later save may remove one.
func (l *live) calls(command string) func(*cube.Tx, RunRequest) []call {
	return func(tx *cube.Tx, run RunRequest) []call {
		if l.req.Wanted == nil && len(l.req.Systems) == 0 {
			run.Systems = nil
		}
		return runCalls(command)(tx, run)
	}
}

func (l *live) wants(system cube.System) bool {
	if l.req.Wanted != nil {
		return l.req.Wanted(system.Name)
	}
	return len(l.req.Systems) == 0 || slices.ContainsFunc(l.req.Systems, func(name string) bool { return nameMatcher(name)(system.Name) })
}

// pick returns a matrix's wanted systems: the saved ones, the latest first, and then, if all is set, the others.
func (l *live) pick(st *liveStudy, m *query.Matrix, all bool) (systems []int) {
	rank := map[string]int{}
	for i, file := range st.saved {
		rank[format.SystemName(st.folder, file)] = i - len(st.saved)
	}
	for i, system := range m.Systems {
		if (all || rank[system.Name] < 0) && l.wants(system) {
			systems = append(systems, i)
		}
	}
	slices.SortStableFunc(systems, func(a, b int) int { return rank[m.Systems[a].Name] - rank[m.Systems[b].Name] })
	return systems
}

// judge runs the saved systems, or the rest, and tells what is new about them.
func (l *live) judge(ctx context.Context, st *liveStudy) error {
	m, err := l.Matrix(ctx, Scope{Abstraction: st.name}) // the scope's environment may be new
	if err != nil {
		return err
	}
	all := st.step == judgeRest
	systems := l.pick(st, m, all)
	if len(systems) == 0 {
		st.wanted = nil
	}
	if len(systems) == 0 || all && slices.Equal(idsAt(m, systems), idsAt(st.matrix, st.wanted)) {
		return nil
	}
	ran, err := asJob(ctx, l.Session, "Run", l.run(st, idsAt(m, systems)), recorded(l.Session, l.calls("run"), l.execute))
	if l.warn(st, ran.Warnings...); err != nil {
		return err
	}
	var news []Finding
	err = l.cube.View(ctx, func(tx *cube.Tx) (err error) {
		if m, err = l.matrix(tx, st.scope); err == nil {
			news = st.review(tx, m, l.pick(st, m, all), !all)
		}
		return err
	})
	if err != nil {
		return err
	}
	if !l.req.Search {
		st.unsearched = nil
	}
	for _, f := range news {
		st.told[f.System.ID] = f.Score
	}
	if news != nil {
		l.tell(st, News{Kind: Judged, Findings: news})
	}
	return nil
}

func idsAt(m *query.Matrix, systems []int) (ids []cube.ID) {
	for _, i := range systems {
		ids = append(ids, m.Systems[i].ID)
	}
	return ids
}

// review returns the findings that were not told yet, or all if again is set, and lines up those that need a search.
func (st *liveStudy) review(tx *cube.Tx, m *query.Matrix, systems []int, again bool) (news []Finding) {
	oracle := m.Oracle(st.scope.oracle())
	if spec := specOf(m, oracle); spec != st.spec {
		st.spec, st.told, st.searched = spec, nil, map[cube.ID]Finding{}
	}
	if st.told == nil {
		st.told = map[cube.ID]query.Score{}
	}
	current := map[cube.ID]bool{}
	for _, system := range m.Systems {
		current[system.ID] = true
	}
	maps.DeleteFunc(st.searched, func(id cube.ID, _ Finding) bool { return !current[id] })
	st.matrix, st.wanted, st.unsearched = m, systems, nil
	sources := tx.Sources(idsAt(m, systems)...)
	for _, i := range systems {
		f, known := st.searched[m.Systems[i].ID]
		if !known {
			f = findingOf(m, oracle, i, sources[m.Systems[i].Digest])
		}
		if !known && f.Verdict == query.Fail && f.CompileError == "" && f.System.Digest != "" {
			st.unsearched = append(st.unsearched, f)
		}
		if again || st.told[f.System.ID] != f.Score {
			news = append(news, f)
		}
	}
	return news
}

// specOf sums up all that a search depends on, apart from the system.
func specOf(m *query.Matrix, oracle *query.Oracle) string {
	sum := sha256.New()
	_, _ = fmt.Fprintln(sum, m.Environment, m.Rule, oracle.Name)
	for _, t := range m.Tests {
		_, _ = fmt.Fprintln(sum, t.Name, t.Digest)
	}
	for _, expected := range oracle.Expected {
		_, _ = fmt.Fprintf(sum, "%#v\n", expected)
	}
	return string(sum.Sum(nil))
}

// search repairs the first system in line, with those of the same source. Each search is a job, so that others get their turn.
func (l *live) search(ctx context.Context, st *liveStudy) error {
	digest := st.unsearched[0].System.Digest
	alike := func(f Finding) bool { return f.System.Digest == digest }
	group := slices.DeleteFunc(slices.Clone(st.unsearched), func(f Finding) bool { return !alike(f) })
	var ids []cube.ID
	for _, f := range group {
		ids = append(ids, f.System.ID)
	}
	amend := func(one Repair) []Finding {
		for i := range group {
			group[i].Result, group[i].Fault = one.Result, one.Fault
		}
		return slices.Clone(group)
	}
	r := repairer{Session: l.Session, req: l.req.RepairRequest, matrices: map[cube.ID]*query.Matrix{st.matrix.ID: st.matrix}}
	r.req.Scope, r.req.Found = st.scope, func(one Repair) { l.tell(st, News{Kind: Patched, Findings: amend(one)}) }
	spell := l.calls("cover")
	if l.req.Store {
		spell = one(r.req.call)
	}
	done, err := asJob(ctx, l.Session, "Repair", l.run(st, ids), recorded(l.Session, spell, func(ctx context.Context, run RunRequest) ([]Repair, error) {
		run.Repetitions = 1
		covered, err := l.measure(ctx, run)
		if l.warn(st, covered.Warnings...); err != nil {
			return nil, err
		}
		err = l.cube.View(ctx, func(tx *cube.Tx) error {
			line := mostSuspicious(tx, st.matrix, st.matrix.Oracle(st.scope.oracle()), ids[0])
			for i := range group {
				group[i].Line = line
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		l.tell(st, News{Kind: Suspected, Findings: amend(Repair{})})
		r.run, r.progress, r.start = run, runner.Summary{Stage: "repairing", Unit: "system", Planned: len(ids)}, time.Now()
		if err = r.abstraction(ctx, st.matrix); err == nil && l.req.Store {
			err = r.store(ctx, true)
		}
		return r.done, err
	}))
	if err != nil {
		return err
	}
	st.unsearched = slices.DeleteFunc(st.unsearched, alike)
	for i := range group {
		group[i].Searched = true
	}
	for _, f := range amend(done[0]) {
		st.searched[f.System.ID] = f
	}
	l.tell(st, News{Kind: Searched, Findings: group})
	return nil
}

func (l *live) settle(st *liveStudy) {
	n := News{Kind: Settled, Files: st.saved, Tally: map[query.Verdict]int{}}
	for _, system := range st.wanted {
		n.Tally[st.matrix.Score(st.matrix.Oracle(st.scope.oracle()), system).Verdict]++
		if f, known := st.searched[st.matrix.Systems[system].ID]; known {
			n.Repairs.List = append(n.Repairs.List, f.Repair)
		}
	}
	l.tell(st, n)
}
