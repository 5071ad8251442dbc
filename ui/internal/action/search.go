package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube"
	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/runner"
	"srmlab/runner/search"
	"srmlab/ui/internal/show"
)

// SearchSettings are as in search.Options. An empty Corpus is the one that a server offers.
type SearchSettings struct {
	Corpus     string `json:"corpus"`
	Keywords   string `json:"keywords,omitempty"`
	Filters    string `json:"filters,omitempty"`
	Candidates int    `json:"candidates"`
	Adapters   int    `json:"adapters"`
	Clones     int    `json:"clones"`
	Full       bool   `json:"full,omitempty"`
}

// DefaultSearch has the settings of a search that names none.
func DefaultSearch() SearchSettings {
	return SearchSettings{Candidates: search.DefaultCandidates, Adapters: search.DefaultAdapters, Clones: 2}
}

// SearchRequest grows the systems of a scope, of which the abstraction, oracle and equality count.
type SearchRequest struct {
	Scope
	// Relaxed is as in MatchesRequest, and so prunes less.
	Relaxed string
	Run     RunRequest
	SearchSettings
	// A Draft that is not empty makes or changes one abstraction, which alone is then searched for.
	Draft SearchDraft
	// Among, unless it is nil, keeps the abstractions of these names.
	Among []string
	// Watch, if set, hears each change of a funnel, from any goroutine.
	Watch func(abstraction string, now search.Funnel)
}

// SearchReport is what a search did.
type SearchReport struct {
	// Abstractions names those that were searched for.
	Abstractions, Warnings []string
}

// searching is one Search in progress.
type searching struct {
	s   *Session
	req SearchRequest
	run RunRequest
	// undo has what takes back each step, the earliest first.
	undo []change
	SearchReport
}

// Search adds adapters of the code in a corpus as columns, in place of those that the last search found.
// What was found before an error or a cancellation is kept. All of it is one edit.
func (s *Session) Search(ctx context.Context, req SearchRequest) (SearchReport, error) {
	if err := s.May("Search"); err != nil {
		return SearchReport{}, err
	}
	study, err := s.checkSearch(ctx, &req)
	if err != nil {
		return SearchReport{}, err
	}
	if req.Run.Abstraction, req.Run.Environment, req.Run.Repetitions = req.Abstraction, "", 1; study != nil {
		req.Run.Abstraction = "" // it may not be there yet
	}
	s.rememberCorpus(req.Corpus)
	spell := func(_ *cube.Tx, run RunRequest) []call { return req.calls(s, run, study != nil) }
	return asJob(ctx, s, "Search", req.Run, recorded(s, spell, func(ctx context.Context, run RunRequest) (SearchReport, error) {
		g := &searching{s: s, req: req, run: run}
		defer g.remember(ctx)
		var err error
		if study != nil {
			g.req.Abstraction, g.req.Among, g.run.Abstraction = study.Name, nil, study.Name
			err = g.draft(ctx, study)
		}
		if err == nil {
			err = g.all(ctx)
		}
		g.Warnings = s.discreetly(g.Warnings)
		return g.SearchReport, err
	}))
}

// calls spells the request, once for each abstraction if it names several.
func (req SearchRequest) calls(s *Session, run RunRequest, drafted bool) (calls []call) {
	files, d, usual := []inputFile{s.locate(req.Corpus)}, req.Draft, DefaultSearch()
	flags := Flags{}.With("--interface", strings.TrimSpace(d.Interface))
	for line := range strings.Lines(d.Calls) {
		flags = flags.With("--call", strings.TrimSpace(line))
	}
	for _, cells := range d.Sheets {
		flags = flags.With("--sheet", sheetText(cells))
	}
	flags = flags.With("--like", s.reading(&files, d.Like)).With("--like-system", d.LikeSystem).If(d.New && drafted, "--new").
		With("--relaxed", req.Relaxed).With("--keywords", req.Keywords).With("--filter", req.Filters).
		number("--candidates", req.Candidates, usual.Candidates).number("--adapters", req.Adapters, usual.Adapters)
	if req.Clones != usual.Clones {
		flags = flags.With("--clones", strconv.Itoa(req.Clones))
	}
	flags = flags.If(req.Full, "--full").duration("--timeout", run.Timeout)
	names := []string{req.Abstraction}
	if req.Among != nil && !drafted && !slices.Contains(req.Among, req.Abstraction) {
		names = slices.DeleteFunc(slices.Clone(req.Among), func(name string) bool { return !nameMatcher(req.Abstraction)(name) })
	}
	for _, req.Abstraction = range names {
		c := newCall("search", append(req.Flags(), flags...), files[0].Path)
		c.Files = files
		calls = append(calls, c)
	}
	return calls
}

// all searches for each abstraction. One that cannot be searched for is no reason to give up the others.
func (g *searching) all(ctx context.Context) error {
	all, err := g.s.Matrices(ctx, g.req.Scope)
	if all = amongNames(all, g.req.Among); err != nil || len(all) == 0 {
		return cmp.Or(err, errors.New("there is nothing to search for; name a study folder, or give --interface or --like"))
	}
	var faults []error
	for i, m := range all {
		stage := "searching for " + m.Name
		if len(all) > 1 {
			stage += fmt.Sprintf(" (%d of %d)", i+1, len(all))
		}
		if err := g.one(ctx, m, stage); ctx.Err() != nil || err != nil && len(all) == 1 {
			return cmp.Or(ctx.Err(), err)
		} else if err != nil {
			faults = append(faults, err)
		}
	}
	if len(faults) == len(all) {
		return faults[0]
	}
	for _, fault := range faults {
		g.warn(fault.Error())
	}
	return nil
}

func amongNames(all []*query.Matrix, names []string) []*query.Matrix {
	return slices.DeleteFunc(slices.Clone(all), func(m *query.Matrix) bool { return names != nil && !slices.Contains(names, m.Name) })
}

func (g *searching) warn(warnings ...string) {
	for _, text := range warnings {
		if !slices.Contains(g.Warnings, text) {
			g.Warnings = append(g.Warnings, text)
		}
	}
}

func (g *searching) one(ctx context.Context, m *query.Matrix, stage string) (err error) {
	if m, err = g.withReference(ctx, m); err != nil {
		return err
	}
	set := g.req.SearchSettings
	options := search.Options{
		Corpus: set.Corpus, Keywords: set.Keywords, Filters: set.Filters, Candidates: set.Candidates, Adapters: set.Adapters, Clones: set.Clones, Full: set.Full,
		Expected: expectedByTest(m, judgeOf(m, g.req.Relaxed, g.req.oracle())), Rule: m.Rule,
		Watch: func(now search.Funnel) {
			if g.req.Watch != nil {
				g.req.Watch(m.Name, now)
			}
			progress := runner.Summary{Stage: stage, Unit: "class", Planned: now.Adaptable.Classes, Executed: now.Screened, Elapsed: now.Elapsed}
			if Confirming(now) {
				progress.Stage = strings.Replace(stage, "searching for", "confirming", 1)
			}
			g.run.Progress(progress)
		},
	}
	if options.Options, err = g.settled(ctx); err != nil {
		return err
	}
	options.Abstractions, options.Progress = []cube.ID{m.ID}, nil
	options.Watch(search.Funnel{})
	done, err := search.Run(ctx, g.s.cube, m.ID, options)
	if g.warn(done.Warnings...); err != nil && done.Added == nil && done.Retired == nil {
		return err
	}
	g.Abstractions = append(g.Abstractions, m.Name)
	return cmp.Or(err, g.s.update(context.WithoutCancel(ctx), "search", func(tx *cube.Tx) (bool, error) {
		tx.Describe("for %s: %s", m.Name, show.Count(len(done.Added), "adapter"))
		// Retiring them again changes nothing, and yields the revision that brings them back.
		restore := tx.Revise(cube.Retirement(nil, done.Retired))
		last := LastSearch{SearchSettings: set, Funnel: done.Funnel, Unfinished: err != nil}
		forget, err := describingSearch(m.Name, last.encoded())(tx)
		g.undo = append(g.undo, revising(restore), revising(cube.Retirement(nil, done.Added)), forget)
		return true, err
	}))
}

// Confirming reports whether a search that still runs has screened every class, and now runs the matches whole.
func Confirming(f search.Funnel) bool {
	return f.Matched.Classes > 0 && f.Screened == f.Adaptable.Classes
}

// settled returns the job's options with the cube's time limit and runtimes.
func (g *searching) settled(ctx context.Context) (options runner.Options, err error) {
	err = g.s.cube.View(ctx, func(tx *cube.Tx) error {
		options = g.run.Settled(tx)
		return nil
	})
	return options, err
}

// withReference runs a matrix's reference, if it has one, since an oracle may expect what that returns.
func (g *searching) withReference(ctx context.Context, m *query.Matrix) (*query.Matrix, error) {
	at := m.Reference()
	if at < 0 {
		return m, nil
	}
	run, sc := g.run, g.req.Scope
	run.Abstractions, run.Systems, sc.Abstraction = []cube.ID{m.ID}, []cube.ID{m.Systems[at].ID}, m.Name
	ran, err := g.s.execute(ctx, run)
	if g.warn(ran.Warnings...); err != nil {
		return nil, err
	}
	if ran.Done() > 0 && g.req.Draft.IsEmpty() {
		outlast(ctx)
	}
	return g.s.Matrix(ctx, sc)
}

// judgeOf returns the oracle of a name or, where that expects nothing of the matrix, another.
func judgeOf(m *query.Matrix, name, otherwise string) *query.Oracle {
	if o := m.Oracle(name); o != nil && o.Cells > 0 {
		return o
	}
	return m.Oracle(otherwise)
}

func expectedByTest(m *query.Matrix, o *query.Oracle) map[cube.ID][]*value.Output {
	all := map[cube.ID][]*value.Output{}
	for i, row := range m.Rows {
		expected := o.Expected[i]
		if expected != nil && !expected.Observed() {
			expected = nil
		}
		all[m.Tests[row.Test].ID] = append(all[m.Tests[row.Test].ID], expected)
	}
	return all
}

// remember makes one edit of all the steps.
func (g *searching) remember(ctx context.Context) {
	if g.undo != nil {
		slices.Reverse(g.undo)
		g.s.remember(ctx, "search for "+cmp.Or(some(g.Abstractions), g.req.Abstraction), inTurn(g.undo...))
	}
}

// inTurn makes one change of several.
func inTurn(changes ...change) change {
	return func(tx *cube.Tx) (change, error) {
		var reverses []change
		for _, c := range changes {
			reverse, err := c(tx)
			if err != nil {
				return nil, err
			}
			if reverse != nil {
				reverses = slices.Insert(reverses, 0, reverse)
			}
		}
		if reverses == nil {
			return nil, nil
		}
		return inTurn(reverses...), nil
	}
}
