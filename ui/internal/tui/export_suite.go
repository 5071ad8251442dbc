package tui

import (
	"context"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
	"srmlab/ui/internal/suite"
)

// suiteExport offers the tests of the matrix on screen, or elsewhere those of the whole cube.
func (a *app) suiteExport() binding {
	req, what, cursor := action.SuiteRequest{Scope: a.wholeScope()}, "all tests", []binding(nil)
	speaks := func(string) bool { return true }
	if s, ok := a.top().(*matrixScreen); ok {
		speaks = func(language string) bool {
			return slices.ContainsFunc(s.m.Systems, func(system cube.System) bool { return system.Language == language })
		}
		req.Scope, what = s.currentScope(), "the tests of "+show.Text(s.name)
		if _, c := s.at(); len(c.systems) > 0 {
			system, frameworks := s.m.Systems[c.systems[0]], suite.Frameworks()
			if at := slices.IndexFunc(frameworks, func(f suite.Framework) bool { return f.Language == system.Language }); at >= 0 && system.Digest != "" {
				chosen := req
				chosen.System = system.Name
				cursor = []binding{a.suiteChoice("s", frameworks[at].Title+", against "+show.Text(system.Label)+" under the cursor", chosen, frameworks[at])}
			}
		}
	}
	return binding{"t", "", what + ", for JUnit, pytest, node:test or Go", func() {
		var choices []binding
		for i, f := range suite.Frameworks() {
			against := "the interface"
			if speaks(f.Language) {
				against = "a system that passes"
			}
			choices = append(choices, a.suiteChoice("upng"[i:i+1], f.Title+", against "+against, req, f))
		}
		a.offer("Export "+what+" with the oracle "+a.oracle, append(choices, cursor...)...)
	}}
}

func (a *app) suiteChoice(key, help string, req action.SuiteRequest, f suite.Framework) binding {
	var report action.SuiteReport
	req.As = f.Name
	e := exporter{about: "a new folder, or one file that ends in " + f.Extension, extension: "-" + f.Name,
		write: func(ctx context.Context, path string) (_ string, err error) {
			req.Path = path
			report, err = a.session.ExportSuite(ctx, req)
			return report.Summary(), err
		}}
	return binding{key, "", help, func() {
		a.exportThen(e, func() {
			lines := []string{"Wrote " + report.Summary() + " to " + req.Path + "."}
			for _, need := range report.Needs {
				lines = append(lines, "", "First "+need)
			}
			lines = append(lines, "", "Run them with:", "", "  "+report.Command, "")
			for _, warning := range report.Warnings {
				lines = append(lines, "Warning: "+warning)
			}
			text := a.newProse("exported tests", strings.Join(lines, "\n"))
			text.whole = report.Command
			a.push(text)
		})
	}}
}
