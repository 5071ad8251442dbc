package tui

import (
	"context"
	"errors"
	"strings"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
)

// bundleExporter writes the study whose steps are on the screen, or else the cube.
func (a *app) bundleExporter() exporter {
	help, write := "a bundle of the whole cube, for publication", a.session.Bundle
	if steps, shown := a.top().(*stepList); shown && steps.row() != nil {
		req := action.BundleStudyRequest{Study: steps.folder, Step: steps.row()[0].(string)}
		help = "a bundle of the study with this step's cube, for publication"
		write = func(ctx context.Context, path string) (action.Bundled, error) {
			req.Path = path
			return a.session.BundleStudy(ctx, req)
		}
	}
	return exporter{"b", help, "a new .zip, or a folder's name with / at its end", "-bundle.zip", func(ctx context.Context, path string) (string, error) {
		b, err := write(ctx, path)
		if b.Warnings != nil {
			return b.String() + " (" + strings.Join(b.Warnings, "; ") + ")", err
		}
		return b.String(), err
	}}
}

// bundleEntries are for the palette.
func (a *app) bundleEntries() []binding {
	if a.session.IsGuest() {
		return nil
	}
	return []binding{
		{"", "", "bundle: write plain files with checksums, for publication", func() { a.exportWith(a.bundleExporter()) }},
		{"", "", "verify: execute a bundle again, and list each cell that differs", a.askVerify},
	}
}

func (a *app) askVerify() {
	a.askPath("verify", "a bundle's folder or .zip", action.BundleOf(a.session), func(path string) {
		a.prompt = nil
		j := a.newJob("", 1, action.Added{}, nil)
		j.work = func(ctx context.Context, run action.RunRequest) (reply, error) {
			run.Timeout = 0 // the workbench's own limit is not the bundle's
			v, err := a.session.Verify(ctx, action.VerifyRequest{Path: path, RunRequest: run})
			if errors.Is(err, context.Canceled) {
				return func() { a.tell("cancelled; the bundle is not verified") }, nil
			}
			return func() { a.showVerification(path, v) }, err
		}
		a.enqueue(a.onWorkers(j))
	})
}

// verification lists the findings on a bundle, below the summary of what was checked.
type verification struct {
	*tableScreen
	path    string
	summary [][2]string
}

func (a *app) showVerification(path string, v action.Verification) {
	t := v.Table(true)
	t.Caption = v.Conclusion()
	s := &verification{tableScreen: &tableScreen{app: a, title: "verify"}, path: path, summary: v.Lines()}
	s.request = func() (string, action.Flags, tableQuery) {
		return "verify", nil, func(context.Context) (action.Table, error) { return t, nil }
	}
	s.keys = []binding{{"i", "summary", "show what was checked, and what was not", func() {
		a.push(&printedText{&textScreen{app: a, title: "summary", render: s.wrapped}, "verify", path, action.Flags{"--summary"}})
	}}}
	a.push(s)
}

func (s *verification) commandSource() string { return s.path }

func (s *verification) wrapped(p *draw.Pen, width int) (lines []string) {
	for _, line := range s.summary {
		heading := " " + line[0]
		for part := range strings.SplitSeq(p.Wrap(line[1], max(width-len(heading)-1, 10), ""), "\n") {
			lines, heading = append(lines, heading+part), strings.Repeat(" ", len(heading))
		}
	}
	return lines
}

func (s *verification) view(width, height int) []string {
	if len(s.table.Rows) == 0 {
		lines := append(s.wrapped(s.pen, width), s.advise("There is no finding to list. {esc} goes back.", width)...)
		return lines[:min(len(lines), height)]
	}
	return s.tableScreen.view(width, height)
}
