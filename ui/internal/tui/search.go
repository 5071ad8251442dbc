package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/runner/search"
	"srmlab/ui/internal/action"
)

// relaxedOracle takes the answers that are accepted beyond what the tests expect.
const relaxedOracle = "relaxed"

// searchRun is a search that this workbench has begun.
type searchRun struct {
	abstraction string
	job         *job
	funnel      atomic.Pointer[search.Funnel]
}

// foundScreen shows a search, while it runs and afterwards: its funnel, its candidates and their matrix.
type foundScreen struct {
	*app
	gridded
	loading
	name        string
	allAdapters bool
	// measured is set once the user has asked for coverage, which some code cannot have.
	measured bool

	// found has no Matrix until the search has added to the cube.
	found action.Found
	// below is the matrix, whose cursor follows the list's.
	below *matrixScreen
	// laidOut is the width that the list's columns were fitted to.
	laidOut int
}

// startSearch shows a search as it runs. If that fails at once, its form comes back.
func (a *app) startSearch(name string, req action.SearchRequest, form *searchForm) {
	s, run := &foundScreen{app: a, name: name}, &searchRun{abstraction: name, job: a.onWorkers(a.newJob(name, 1, action.Added{}, nil))}
	if at := openAt[*foundScreen](a.stack); at > 0 {
		a.keep(at)
	}
	earlier := form.warnings
	req.Watch = func(_ string, now search.Funnel) { run.funnel.Store(&now) }
	run.job.work = func(ctx context.Context, options action.RunRequest) (reply, error) {
		req.Run = options
		done, err := a.session.Search(ctx, req)
		if errors.Is(err, context.Canceled) || errors.Is(err, action.ErrLeft) {
			return nil, err
		}
		warnings := slices.Concat(earlier, done.Warnings)
		return func() {
			switch a.addOverview(false); {
			case err != nil && done.Abstractions == nil && a.top() == s:
				a.back()
				a.push(form)
				form.refuse(err)
			case err != nil:
				a.fail("%v", err)
			case len(warnings) > 0:
				a.fail("%s", firstWarning(warnings))
			case a.top() != s:
				a.tell("the search for %s is done; %s on it shows the matches", name, a.keyFor("f"))
			}
		}, nil
	}
	a.searches, a.notice = append(a.searches, run), notice{}
	a.enqueue(run.job)
	a.push(s)
}

// searchOf returns the search for an abstraction that is running or waiting, or nil.
func (a *app) searchOf(name string) *searchRun {
	a.searches = slices.DeleteFunc(a.searches, func(run *searchRun) bool { return run.job != a.running && !slices.Contains(a.waiting, run.job) })
	if at := slices.IndexFunc(a.searches, func(run *searchRun) bool { return run.abstraction == name }); at >= 0 {
		return a.searches[at]
	}
	return nil
}

func (a *app) foundBinding(m *query.Matrix) binding {
	return binding{"f", either(m != nil && m.HasFound(), "matches", ""), "show the matches of the last search for code", func() {
		if a.derived != nil && !a.backTo(a.derived.depth) {
			return
		}
		if at := slices.IndexFunc(a.stack, func(s screen) bool { f, is := s.(*foundScreen); return is && f.name == m.Name }); at >= 0 {
			a.backTo(at + 1)
		} else {
			a.push(&foundScreen{app: a, name: m.Name})
		}
	}}
}

const (
	likeHelp  = "search a corpus for code that behaves like this system"
	classHelp = "show the source of the class that this adapter calls"
)

func (s *matrixScreen) foundBindings() []binding {
	return []binding{
		s.foundBinding(s.m),
		{"ctrl+l", "", likeHelp, func() { s.openSearch(true) }},
		{"U", "", classHelp, func() {
			_, system := s.subject()
			s.showClass(s.name, system)
		}},
	}
}

// runMissing begins with the adapters that are undecided, since most that lack rows have failed for good.
func (s *matrixScreen) runMissing() {
	if s.m.HasFound() && s.derived == nil && s.m.Tally(s.m.Oracle(s.oracle))[query.Incomplete] > 0 && s.session.May("CompleteMatches") == nil {
		s.completeMatches(s.name)
	}
	s.run(s.name, s.m.Repetitions, action.Added{}, nil)
}

func (s *foundScreen) crumb() string {
	if slices.ContainsFunc(s.stack, func(other screen) bool { m, is := other.(*matrixScreen); return is && m.name == s.name && s.isAbove(m) }) {
		return "matches"
	}
	return "matches of " + s.name
}

func (s *foundScreen) isAbove(other screen) bool {
	return slices.Index(s.stack, other) < slices.Index(s.stack, screen(s))
}

// shown is nil until the cube has the abstraction.
func (s *foundScreen) shown() *query.Matrix {
	if !slices.ContainsFunc(s.matrices, func(m *query.Matrix) bool { return m.Name == s.name }) {
		return nil
	}
	return s.matrix(s.name)
}

// matchesOf judges strictly by the tests' own oracle, and takes any other that is chosen as the relaxed one.
func (a *app) matchesOf(name string) action.MatchesRequest {
	req := action.MatchesRequest{Scope: action.Scope{Abstraction: name, Equality: a.equality}, Rank: a.criteria}
	if a.oracle != cube.DefaultOracle {
		req.Relaxed = a.oracle
	}
	return req
}

func (s *foundScreen) request() action.MatchesRequest {
	req := s.matchesOf(s.name)
	req.AllAdapters, req.Failing = s.allAdapters, true
	return req
}

func (s *foundScreen) command() (string, action.Flags) { return "matches", s.request().Flags() }

func (s *foundScreen) content() tableQuery {
	req := s.request()
	return func(ctx context.Context) (action.Table, error) {
		all, err := s.session.Matches(ctx, req)
		return all.Rows(), err
	}
}

func (s *foundScreen) follow() {
	if s.shown() == nil {
		return
	}
	s.addOverview(false)
	req := s.request()
	s.load(&s.loading, fmt.Sprintf("%q", req.Flags()), func(ctx context.Context) (reply, error) {
		all, err := s.session.Matches(ctx, req)
		return func() {
			was, _ := s.candidate()
			if s.found = (action.Found{}); all.List != nil {
				s.found = all.List[0]
			}
			// The cursor stays on its adapter, or else on the best while they come in.
			if at := slices.IndexFunc(s.candidates(), func(c action.Candidate) bool { return c.ID == was.ID }); at >= 0 && (s.grid.Row > 0 || s.searchOf(s.name) == nil && !was.IsMatch()) {
				s.grid.Row = at
			}
			s.grid.Show(s.table())
		}, err
	})
}

func (s *foundScreen) refresh() bool {
	if s.grid.Show(s.table()); s.shown() != nil && s.derived == nil {
		if s.below == nil {
			s.below = newMatrix(s.app, s.name)
		}
		s.below.refresh()
	}
	return true
}

// candidates leaves out those of an earlier search, which are about to go.
func (s *foundScreen) candidates() []action.Candidate {
	if funnel, running := s.funnel(); running && funnel.Screened == 0 {
		return nil
	}
	return s.found.Candidates
}

func (s *foundScreen) candidate() (c action.Candidate, ok bool) {
	if all := s.candidates(); s.grid.Row < len(all) {
		return all[s.grid.Row], true
	}
	return c, false
}

// confirms reports whether a candidate has passed its screening, and waits for its ordinary run.
func (s *foundScreen) confirms(c action.Candidate) bool {
	funnel, running := s.funnel()
	return running && action.Confirming(funnel) && c.Verdict == query.Incomplete
}
