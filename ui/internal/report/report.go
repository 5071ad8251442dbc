// Package report writes one HTML page about a cube.
//
// The page needs no network and no other file. Its content security policy admits
// its own style sheet and script, by their hashes, and nothing else. Its size is
// bounded, and it says what that left out.
package report

import (
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// DefaultDetails is the usual number of abstractions that get their matrix.
const DefaultDetails = 200

const (
	maxListed                   = 5000
	maxViews                    = 20
	maxTableRows, maxTableWidth = 200, 30
)

// Request says what a report is about.
type Request struct {
	action.Scope
	// By groups the samples. It is by default their model, if they have one.
	By string
	// Details is the most abstractions that get their matrix.
	Details int
}

// CheckName refuses a file that a browser would not take for a page.
func CheckName(path string) error {
	if !slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(path))) {
		return fmt.Errorf("%s: a report's file ends in .html", path)
	}
	return nil
}

type page struct {
	Title, Policy   string
	Style           template.CSS
	Script          template.JS
	Totals, Method  []fact
	Setups          table
	PassK, Clusters section
	Abstractions    table
	Details         []detail
	Views           []section
	LeftOut         []string
}

type fact struct{ Name, Text string }

// section is a table with its charts, and the command that prints it.
type section struct {
	Title, Command string
	Warnings       []string
	Charts         []template.HTML
	Table          table
}

func sectionOf(f action.Figure, command string, charts int) section {
	s := section{Command: command, Warnings: f.Warnings, Table: tableOf(f.Table, maxTableRows)}
	for _, c := range f.Charts[:charts] {
		s.Charts = append(s.Charts, template.HTML(c.SVG())) // the painter escapes all text
	}
	return s
}

// Write writes the page.
func Write(ctx context.Context, to io.Writer, s *action.Session, req Request) error {
	all, err := s.Matrices(ctx, req.Scope)
	if err != nil {
		return err
	}
	if req.Oracle = cmp.Or(req.Oracle, cube.DefaultOracle); req.By == "" && action.Groupings(all)[0] == "model" {
		req.By = "model"
	}
	p := &page{Title: show.Text(s.Title()), Style: template.CSS(style), Script: template.JS(script)}
	p.Policy = fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; base-uri 'none'; form-action 'none'", hash(style), hash(script))
	overview := query.Overview(all, req.Oracle)
	p.describe(req, overview)
	setups, err := s.Setups(ctx, all)
	if err != nil {
		return err
	}
	p.Setups = tableOf(setups, maxTableRows)
	if err := p.addFigures(ctx, s, req); err != nil {
		return err
	}
	if len(all) < 2 {
		p.Clusters.Charts = nil // one value has no spread
	}
	if err := p.addDetails(ctx, s, req, overview); err != nil {
		return err
	}
	p.list(overview)
	if err := p.addViews(ctx, s); err != nil {
		return err
	}
	t, err := template.New("page").Funcs(template.FuncMap{"text": show.Text}).Parse(layout)
	if err != nil {
		return err
	}
	return t.Execute(to, p)
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func (p *page) leave(format string, args ...any) {
	p.LeftOut = append(p.LeftOut, fmt.Sprintf(format, args...))
}

func (p *page) describe(req Request, all []query.Summary) {
	var systems, tests, clusters, repetitions int
	tally := map[query.Verdict]int{}
	for _, a := range all {
		systems, tests, clusters, repetitions = systems+a.Observed(), tests+len(a.Tests), clusters+len(a.Clusters), max(repetitions, a.Repetitions)
		for verdict, n := range a.Tally {
			tally[verdict] += n
		}
	}
	for _, text := range []string{show.Count(len(all), "abstraction"), show.Count(systems, "system"), show.Count(tests, "test"), show.Count(clusters, "cluster")} {
		n, things, _ := strings.Cut(text, " ")
		p.Totals = append(p.Totals, fact{things, n})
	}
	for _, verdict := range []query.Verdict{query.Pass, query.Fail, query.Incomplete, query.Unjudged} {
		if tally[verdict] > 0 {
			p.Totals = append(p.Totals, fact{string(verdict), fmt.Sprint(tally[verdict])})
		}
	}
	equality := req.Equality.String()
	if req.Equality.IsDefault() {
		equality += ": structural; 2 equals 2.0, a tuple is no list, NaN equals NaN, exceptions compare by type"
	}
	p.Method = []fact{
		{"Abstractions", cmp.Or(req.Abstraction, "all")},
		{"Tests", cmp.Or(strings.TrimSpace(req.Tests+" "+strings.Join(req.Only, ", ")), "all")},
		{"Repetition", fmt.Sprint(max(1, req.Repetition), " of ", max(1, repetitions))},
		{"Oracle", req.Oracle},
		{"Equality", equality},
		{"Written", time.Now().Format("2006-01-02 15:04 MST") + " by " + action.Version()},
	}
}

func (p *page) addFigures(ctx context.Context, s *action.Session, req Request) error {
	passk := action.PassKRequest{Scope: req.Scope, By: req.By}
	f, err := s.PassK(ctx, passk)
	if err != nil {
		return err
	}
	p.PassK = sectionOf(f, s.Command("passk", passk.Flags()), 1)
	clusters := action.Sampling{Scope: req.Scope, Measure: query.ClusterCount}
	if clusters.Repetition = max(1, req.Repetition); req.By != "" {
		clusters.By = []query.Dimension{query.Dimension(req.By)}
	}
	if f, err = s.Statistics(ctx, clusters); err != nil {
		return err
	}
	p.Clusters = sectionOf(f, s.Command("stats", clusters.Flags()), 2)
	return nil
}

// list links the abstractions that have details, which come first.
func (p *page) list(all []query.Summary) {
	t := action.Table{Columns: []string{"abstraction", "systems", "tests", "clusters", "telling rows", "disagreement", "pass", "fail", "neither"}}
	for _, a := range all {
		t.Rows = append(t.Rows, []any{
			a.Name, a.Observed(), len(a.Tests), len(a.Clusters), a.Telling,
			action.Number{Value: a.Disagreement, Text: fmt.Sprintf("%.0f%%", 100*a.Disagreement), Heat: a.Disagreement},
			a.Tally[query.Pass], a.Tally[query.Fail], a.Tally[query.Incomplete] + a.Tally[query.Unjudged],
		})
	}
	p.Abstractions = tableOf(t, maxListed)
	for i, d := range p.Details[:min(len(p.Details), maxListed)] {
		p.Abstractions.Rows[i][0].Link = d.ID
	}
}

// addViews shows each saved view under its own scope. One that no longer applies says why.
func (p *page) addViews(ctx context.Context, s *action.Session) error {
	views, err := s.Views(ctx)
	if err != nil {
		return err
	}
	if len(views.Rows) > maxViews {
		p.leave("The last %d of the %d saved views.", len(views.Rows)-maxViews, len(views.Rows))
	}
	for _, row := range views.Rows[:min(len(views.Rows), maxViews)] {
		view := section{Title: fmt.Sprint(row[0]), Command: fmt.Sprint(row[1])}
		req, err := s.View(ctx, view.Title)
		if err != nil {
			return err
		}
		req.Heat = true
		if folded, err := s.Fold(ctx, req); err != nil {
			view.Warnings = []string{err.Error()}
		} else {
			view.Table = tableOf(folded.Grid(), maxTableRows)
		}
		p.Views = append(p.Views, view)
	}
	return ctx.Err()
}
