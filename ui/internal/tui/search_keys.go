package tui

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"srmlab/cube"
	"srmlab/cube/lazy"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

func (s *foundScreen) bindings() []binding {
	with := func(do func(action.Candidate)) func() {
		return func() {
			if c, ok := s.candidate(); ok {
				do(c)
			} else {
				s.tell("there is no candidate here")
			}
		}
	}
	c, ok := s.candidate()
	idle := s.searchOf(s.name) == nil
	return slices.Concat([]binding{
		{"enter", either(ok, "open", ""), "open the adapter, with its source and its rows", with(s.open)},
		{"+", s.hintFor("Accept", either(ok && c.Verdict != query.Pass && c.Verdict != query.Incomplete, "accept", "")), "also accept this adapter's answers, in a relaxed oracle", with(s.relax)},
		{"r", s.hintFor("CompleteMatches", either(idle && s.found.Undecided != nil, "run undecided", "")), "run undecided adapters, and measure the coverage that ranks", func() {
			s.measured = s.measured || action.NeedsCoverage(s.criteria)
			s.completeMatches(s.name)
		}},
		{"m", either(ok, "matrix", ""), "open the whole matrix", with(func(c action.Candidate) { s.openMatrix(c) })},
		{"U", s.hintFor("ClassSource", either(ok, "source", "")), classHelp, with(func(c action.Candidate) { s.showClass(s.name, c.System) })},
		{"#", either(ok, "rank", ""), "choose the criteria that rank the matches", with(func(action.Candidate) { s.pickCriteria() })},
		{"c", either(ok, either(s.allAdapters, "classes", "adapters"), ""), "show a row for each adapter, or for each class", with(func(action.Candidate) { s.allAdapters = !s.allAdapters })},
		{"e", s.hintFor("Search", either(s.found.Matrix == nil, "search", "search again")), "change the search, and run it again", func() { s.openSearch(false) }},
		{"ctrl+l", "", likeHelp, func() { s.openSearch(true) }},
		{"O", "", "choose the oracle", func() { s.offer("Oracles", s.oracleChoices()...) }},
		{"x delete", "", "remove what the search found", s.remove},
	}, s.finder.bindings(s.app, &s.grid), movement(&s.grid))
}

func (s *foundScreen) openMatrix(c action.Candidate) *matrixScreen {
	whole := newMatrix(s.app, s.name)
	s.push(whole)
	whole.jump(s.placeOf(c))
	return whole
}

// open goes to the adapter without a stop at the matrix, so that going back returns to the list.
func (s *foundScreen) open(c action.Candidate) {
	one := newSystemMatrix(s.app, s.name, c.Label, c.ID)
	if s.push(one); s.top() == one {
		one.jump(s.placeOf(c))
	}
}

// placeOf is the first cell that a candidate fails, or else its first.
func (s *foundScreen) placeOf(c action.Candidate) place {
	p := place{system: c.ID}
	if rows := s.found.Rows; len(rows) > 0 {
		row := rows[max(0, s.found.FirstFailure(c))]
		p.test, p.number = s.found.Tests[row.Test].ID, row.Number
	}
	return p
}

// relax leaves the tests' own oracle as it is, so that strict and relaxed matches can be compared.
func (s *foundScreen) relax(c action.Candidate) {
	req := action.AcceptRequest{Scope: action.Scope{Abstraction: s.name, Oracle: s.oracle, Equality: s.equality}, Systems: []string{c.Name}, From: cube.DefaultOracle}
	switch {
	case c.Verdict == query.Pass:
		s.tell("%s matches already; move to one that fails", c.Label)
		return
	case c.Verdict == query.Incomplete:
		s.tell("%s fails no row, but was pruned; %s runs the rest", c.Label, s.keyFor("r"))
		return
	case s.oracle == cube.DefaultOracle:
		req.Oracle = relaxedOracle
	}
	var done action.Accepted
	s.change(func(ctx context.Context) (err error) {
		done, err = s.session.Accept(ctx, req)
		return err
	}, func() {
		if s.chooseOracle(req.Oracle); done.Refused > 0 {
			s.fail("%s: %s", req.Oracle, done)
		} else {
			s.notice = notice{} // the funnel and the advice say what changed
		}
	})
}

func (a *app) completeMatches(name string) {
	req := a.matchesOf(name)
	j := a.onWorkers(a.newJob(name, 1, action.Added{}, nil))
	j.work = func(ctx context.Context, run action.RunRequest) (reply, error) {
		ran, err := a.session.CompleteMatches(ctx, req, run)
		return func() {
			if ran.Planned == 0 {
				a.tell("no adapter that may match lacks anything")
			}
			if len(ran.Warnings) > 0 {
				a.fail("%s", ran.Warnings[0])
			}
		}, err
	}
	a.enqueue(j)
}

func (s *foundScreen) pickCriteria() {
	by := s.criteria
	if by == nil {
		by = query.DefaultCriteria([]*query.Matrix{s.found.Matrix})
	}
	s.grid.Row = 0
	s.push(newCriteriaScreen(s.app, by, func() action.RankRequest {
		return action.RankRequest{Scope: s.scope(s.matrix(s.name)), By: s.criteria, Passing: true}
	}))
}

func (s *foundScreen) remove() {
	if s.searchOf(s.name) != nil {
		s.tell("the search is still running; ctrl+c cancels it")
		return
	}
	removed := 0
	s.change(func(ctx context.Context) (err error) {
		removed, err = s.session.RemoveFound(ctx, action.Scope{Abstraction: s.name})
		return err
	}, func() { s.tell("%s", undoable("removed "+show.Count(removed, "adapter"), removed)) })
}

// showClass opens the code behind an adapter.
func (a *app) showClass(abstraction string, system cube.System) {
	if system.Origin != cube.Found {
		a.tell("move to an adapter first; %s searches for some", a.keyFor("ctrl+f"))
		return
	}
	a.hold(func(ctx context.Context) reply {
		source, err := a.session.ClassSource(ctx, action.Scope{Abstraction: abstraction}, system.Name)
		return func() {
			if a.allowed(err) {
				listing := a.newListing(system.Tags[cube.ClassTag], source, system.Language)
				listing.opensAt = declarationOf(system)
				a.push(listing)
			}
		}
	})
}

// calledName is the first name that a mapping calls.
var calledName = lazy.Regexp(`= (?:[^ (]*\.)?([^ .(]+)\(`)

// declarationOf finds an adapter's class in a numbered listing or, in a module, the function that it calls.
func declarationOf(system cube.System) func(lines []string) int {
	class := system.Tags[cube.ClassTag]
	patterns := []string{`(class|interface|enum|record|type) +` + regexp.QuoteMeta(class[strings.LastIndex(class, ".")+1:])}
	if called := calledName().FindStringSubmatch(system.Tags[cube.MappingTag]); called != nil {
		patterns = append(patterns, `(def|function|func|const) +`+regexp.QuoteMeta(called[1]))
	}
	return func(lines []string) int {
		for _, pattern := range patterns {
			declares, err := regexp.Compile(`^ *\d+ [\w @-]*` + pattern + `([^\pL\pN_$]|$)`)
			if err != nil {
				continue // the name is not UTF-8
			}
			if at := slices.IndexFunc(lines, func(line string) bool { return declares.MatchString(ansi.Strip(line)) }); at >= 0 {
				return at
			}
		}
		return 0
	}
}
