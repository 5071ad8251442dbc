package tui

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// passkScreen shows pass@k as bars, for the cube or one abstraction.
type passkScreen struct {
	*app
	gridded
	loading
	request   action.PassKRequest
	estimates []query.Estimate
}

func (a *app) openPassK(scope action.Scope) {
	s := &passkScreen{app: a, request: action.PassKRequest{Scope: scope}}
	if action.Groupings(a.matrices)[0] == "model" {
		s.request.By = "model"
	}
	a.push(s)
}

func (s *passkScreen) crumb() string { return "pass@k" }

func (s *passkScreen) follow() {
	s.request.Oracle, s.request.Equality = s.oracle, s.equality
	req := s.request
	s.load(&s.loading, fmt.Sprint(req), func(ctx context.Context) (reply, error) {
		estimates, err := s.session.Estimates(ctx, req)
		return func() {
			s.estimates = estimates
			s.refresh()
		}, err
	})
}

func (s *passkScreen) refresh() bool {
	headers := []string{show.Text(s.request.By), "k", "pass@k", "", "abstractions", "passed"}
	s.grid.Show(draw.Table{
		Rows: len(s.estimates), Columns: len(headers), Frozen: len(headers), HeaderLines: 1, WholeRows: true, At: s.cell,
		Header: func(x, _ int) draw.Cell { return draw.Cell{Text: headers[x], Right: x > 0} },
		MaxWidth: func(x, width int) int {
			if x == 0 {
				return width / 5
			}
			return width
		},
	})
	return true
}

func (s *passkScreen) cell(y, x int) draw.Cell {
	e := s.estimates[y]
	switch {
	case x == 0 && e.Group == "" && s.request.By == "":
		return draw.Cell{Text: "all samples"}
	case x == 0 && e.Group == "":
		return draw.Cell{Text: "(none)"}
	case x == 0:
		return draw.Cell{Text: middleCut(s.pen, e.Group, s.width/5)}
	case x == 2 && e.Abstractions == 0:
		return draw.Cell{Text: "undefined", Paint: s.pen.Dim, Right: true}
	case x == 3 && e.Abstractions == 0:
		return draw.Cell{}
	case x == 3:
		passing := int(1000*e.Value + 0.5)
		return draw.Cell{Own: true, Text: draw.Bar(max(5, min(50, s.width*4/5-54)),
			draw.Share{Count: passing, Glyph: "█", Paint: s.pen.Pass}, draw.Share{Count: 1000 - passing, Glyph: "░", Paint: s.pen.Dim})}
	}
	texts := []string{
		1: strconv.Itoa(e.K), 2: fmt.Sprintf("%.4f", e.Value),
		4: fmt.Sprintf("%d of %d", e.Abstractions, e.Total), 5: fmt.Sprintf("%d/%d", e.Passed, e.Samples),
	}
	return draw.Cell{Text: texts[x], Right: true}
}

func (s *passkScreen) view(width, height int) []string { return s.grid.View(s.pen, width, height) }

func (s *passkScreen) status() (about, place string) {
	if about = "on all tests"; s.request.Tests != "" {
		about = "on the tests " + show.Text(s.request.Tests)
	}
	if len(s.estimates) > 0 && s.estimates[s.grid.Row].Unfinished > 0 {
		return about + s.pen.Warn.On(" · left out, since not all has run: "+show.Count(s.estimates[s.grid.Row].Unfinished, "abstraction")), ""
	}
	return about + " · averaged over the abstractions with k samples or more", ""
}

func (s *passkScreen) bindings() []binding {
	return append([]binding{
		{"b", "group by", "group the samples by a tag", func() {
			var choices []binding
			for i, tag := range append([]string{""}, action.Groupings(s.matrices)...) {
				choices = append(choices, binding{digit(i), "", tag, func() { s.request.By = tag }})
			}
			choices[0].help = "nothing"
			s.offer("Group by", choices...)
		}},
		{"t", "tests", "choose the tests, by tag or by a pattern of names", func() {
			about := "a pattern of names; empty takes all"
			if tags := action.TestTags(s.matrices); len(tags) > 0 {
				about = strings.Join(tags, ", ") + ", or " + about
			}
			s.ask(&prompt{label: "tests", about: about, submit: func(text string) { s.prompt, s.request.Tests = nil, text }}, "")
		}},
		{"K", "values of k", "choose the values of k", func() {
			s.ask(&prompt{label: "k", placeholder: "1, 10, 100", submit: s.setK}, "")
		}},
	}, movement(&s.grid)...)
}

func (s *passkScreen) setK(text string) {
	var ks []int
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		k, err := strconv.Atoi(word)
		if err != nil || k < 1 {
			s.fail("%s is not a whole number from 1", word)
			return
		}
		ks = append(ks, k)
	}
	s.prompt, s.request.K = nil, slices.Compact(ks)
}

// doctor shows what this machine can run.
func (a *app) doctor() {
	a.await(true, func(ctx context.Context) reply {
		_, text := action.Doctor(ctx)
		return func() {
			a.push(&textScreen{app: a, title: "doctor", render: func(p *draw.Pen, width int) []string {
				return p.Listing(show.Lines(text), width, false)
			}})
		}
	})
}
