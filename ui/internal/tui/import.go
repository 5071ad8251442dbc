package tui

import (
	"context"
	"slices"
	"strings"

	"srmlab/cube/format"
	"srmlab/ui/internal/action"
)

// bringer is an action that takes files into the session.
type bringer func(context.Context, []string, format.Options) (format.Report, error)

func (a *app) offerImport() {
	if !a.allowed(a.session.MayReach("files")) {
		return
	}
	from := func(label, about string, bring bringer, options format.Options) func() {
		return func() {
			a.askPath(label, about, "", func(path string) { a.bringIn(path, bring, options) })
		}
	}
	const anything = "a LASSO export, a Lakehouse, a study folder, completions, a sheet or a source"
	choices := []binding{
		{"f", "", "import a file or a folder", from("import", anything, a.session.Import, format.Options{})},
		{"s", "", "import completions, with the file of their problems", func() {
			a.askPath("problems", "such as HumanEval.jsonl.gz", "", func(problems string) {
				from("completions", "a file or folder of completions", a.session.Import, format.Options{Problems: problems})()
			})
		}},
		{"m", "", "merge another cube", from("merge", "a .srh file, which is not changed", a.session.Import, format.Options{})},
		{"a", "", "attach sources to recorded systems",
			from("attach", "LASSO's Solr JSON, or a folder with ID.java or ID/Stack.java", a.session.Attach, format.Options{})},
	}
	if s, ok := a.top().(shower); ok && s.shown() != nil {
		name := s.shown().Name
		choices = slices.Insert(choices, 1, binding{"h", "", "import sheets, calls or sources here, into " + name,
			from("import", "a file, or a folder of them", a.session.Import, format.Options{Abstraction: name})})
	}
	a.offer("Import into "+a.session.Title()+" (this cannot be undone)", choices...)
}

func (a *app) bringIn(path string, bring bringer, options format.Options) {
	s := &waitScreen{title: "import", doing: "Reading " + path, stopping: "leaves the cube as it was", stopped: "nothing was imported"}
	reread := a.reread()
	a.waitFor(s, func(ctx, whole context.Context) (func(bool), error) {
		report, err := bring(ctx, []string{path}, options)
		if err != nil {
			return nil, err
		}
		accept := reread(whole)
		return func(waited bool) {
			accept()
			a.showImported(report, waited)
		}, nil
	})
}

// addOverview is for a cube that had one abstraction, and so was opened without one.
func (a *app) addOverview(waited bool) {
	if len(a.matrices) > 1 && a.underlay() && waited && len(a.stack) == 2 {
		a.back()
	}
}

func (a *app) showImported(report format.Report, waited bool) {
	a.addOverview(waited)
	done := action.Describe(report)
	switch text := strings.Join(report.Warnings, "\n\n"); {
	case len(report.Warnings) == 0:
		a.tell("%s", done)
	case len(report.Warnings) == 1 && len(done+text) < 2*a.width || !waited:
		a.tell("%s · warning: %s", done, report.Warnings[0])
	default:
		a.push(a.newProse("warnings", text))
		a.tell("%s", done)
	}
}
