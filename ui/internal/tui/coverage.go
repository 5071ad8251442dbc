package tui

import (
	"cmp"
	"context"
	"slices"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

const (
	measureHelp       = "measure the coverage that is missing"
	coverageListsHelp = "list coverage by system, test or line, or suspicious lines"
)

func (s *matrixScreen) coverageBindings() []binding {
	return []binding{
		{"C", "", measureHelp, func() {
			s.measureCoverage(s.name, func() {
				if s.gutter == noGutter {
					s.gutter = thisTest
				}
				s.reshape(func() { s.panes.hidden = false })
			})
		}},
		s.gutterBinding(&s.panes),
		{"B", "", coverageListsHelp, func() {
			var system []string
			if c := s.panes.cells[0].loadedCell; c != nil {
				system = []string{c.m.Systems[c.system].Name}
			} else if _, c := s.at(); c.systems != nil {
				system = []string{s.m.Systems[c.systems[0]].Name}
			}
			s.offerCoverage(func() action.Scope { return s.scope(s.matrix(s.name)) }, system)
		}},
	}
}

func (s *overview) coverageBindings() []binding {
	return []binding{
		{"C", "", measureHelp, func() {
			list := func() { s.openCoverage("coverage", s.wholeScope, action.CoverageRequest{By: action.PerSystem}) }
			if s.session.May("MeasureCoverage") != nil {
				list()
				return
			}
			s.measureCoverage("", func() {
				if s.undisturbed(s) {
					list()
				}
			})
		}},
		{"B", "", coverageListsHelp, func() { s.offerCoverage(s.wholeScope, nil) }},
	}
}

func (a *app) measureCoverage(abstraction string, then func()) {
	if !a.allowed(a.session.May("MeasureCoverage")) {
		return
	}
	a.launch(abstraction, func(ctx context.Context, run action.RunRequest) (reply, error) {
		done, err := a.session.MeasureCoverage(ctx, run, nil)
		return func() {
			keys := a.keyFor("b") + " switches the gutter, " + a.keyFor("B") + " has the lists"
			if _, onMatrix := a.top().(*matrixScreen); !onMatrix {
				keys = "enter shows a source"
			}
			switch then(); {
			case len(done.Warnings) > 0:
				a.fail("measured %s; %s", show.Count(done.Done(), "cell"), done.Warnings[0])
			case done.Done() > 0:
				a.tell("measured %s; %s", show.Count(done.Done(), "cell"), keys)
			case !slices.ContainsFunc(a.matrices, func(m *query.Matrix) bool {
				return (abstraction == "" || m.Name == abstraction) && slices.ContainsFunc(m.Systems, func(s cube.System) bool { return s.Digest != "" })
			}):
				a.fail("no system here has a source that can run, so there is nothing to measure")
			default:
				a.tell("no coverage is missing; %s", keys)
			}
		}, err
	})
}

// offerCoverage lists a scope's coverage. The long lists are of one system, if that is named.
func (a *app) offerCoverage(scope func() action.Scope, system []string) {
	open := func(title string, req action.CoverageRequest) func() {
		return func() { a.openCoverage(title, scope, req) }
	}
	of := "each system"
	if system != nil {
		of = "this system"
	}
	a.offer("Coverage",
		binding{"s", "", "each system, with its lines of code and complexity", open("coverage", action.CoverageRequest{By: action.PerSystem})},
		binding{"t", "", "each test of " + of, open("coverage by test", action.CoverageRequest{By: action.PerTest, Systems: system})},
		binding{"l", "", "each line of " + of, open("coverage by line", action.CoverageRequest{By: action.PerLine, Systems: system})},
		binding{"c", "", "each class in a jar", open("coverage by class", action.CoverageRequest{By: action.PerClass})},
		binding{"f", "", "the suspicious lines of each failing system", open("suspicious lines", action.CoverageRequest{})})
}

// coverageList is the coverage table or, if its request has no By, the suspicious lines.
type coverageList struct {
	*tableScreen
	scope func() action.Scope
	req   action.CoverageRequest
}

func (a *app) openCoverage(title string, scope func() action.Scope, req action.CoverageRequest) {
	s := &coverageList{&tableScreen{app: a, title: title}, scope, req}
	s.empty = cmp.Or(map[string]string{
		"":              "No measured test fails. {C} measures the coverage that is missing.",
		action.PerClass: "No measured test ran a class in a jar. {C} measures what is missing, and SRMLAB_CLASSPATH names the jars of Java systems.",
	}[req.By], "No coverage is stored here. {C} measures it.")
	s.keys = []binding{{"C", a.hintFor("MeasureCoverage", "measure"), measureHelp, func() { a.measureCoverage(scope().Abstraction, func() {}) }}}
	s.request = func() (string, action.Flags, tableQuery) {
		name, brief := "coverage", req
		if req.By == "" {
			name = "suspects"
		}
		brief.Scope, brief.Brief, brief.Limit = scope(), true, maxListed
		return name, brief.Flags(), s.list(brief)
	}
	if req.By != action.PerClass {
		s.open = s.openSource
	}
	a.push(s)
}

func (s *coverageList) list(req action.CoverageRequest) tableQuery {
	rows := s.session.Coverage
	if req.By == "" {
		rows = s.session.Suspects
	}
	return func(ctx context.Context) (action.Table, error) {
		t, err := rows(ctx, req)
		if req.Brief && req.Abstraction != "" {
			t = t.Without("abstraction")
		}
		return t, err
	}
}

func (s *coverageList) content() tableQuery {
	whole := s.req
	whole.Scope = s.scope()
	return s.list(whole)
}

// openSource shows the row's system at its line, beside a test that reaches it, with the gutter that suits the list.
func (s *coverageList) openSource(row []any) {
	m := s.matrix(cmp.Or(s.text(row, "abstraction"), s.scope().Abstraction))
	system := slices.IndexFunc(m.Systems, func(system cube.System) bool { return system.Name == s.field(row, "system") })
	if system < 0 || len(m.Tests) == 0 {
		s.tell("there is no test to show beside the source; in the matrix, a adds one")
		return
	}
	test := m.Tests[max(0, slices.IndexFunc(m.Tests, func(t cube.Test) bool { return t.Name == s.field(row, "test") }))]
	next := newSheet(s.app, m.Name, place{test: test.ID, number: len(test.Calls), system: m.Systems[system].ID})
	line, _ := s.field(row, "line").(int)
	next.panes.sought, next.panes.focus = &soughtLine{system: m.Systems[system].ID, line: line}, 1
	s.gutter = map[string]gutterMode{"": suspicion, action.PerTest: thisTest, action.PerLine: allTests, action.PerSystem: allTests}[s.req.By]
	s.push(next)
}
