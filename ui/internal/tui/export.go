package tui

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/render"
	"srmlab/ui/internal/show"
)

// exporter is one choice of the export menu.
type exporter struct {
	// key is a free letter of help, if it is empty.
	key, help string
	// about goes with the question for the file, and extension ends the name that is suggested, or is all of it.
	about, extension string
	// write runs off the screen's goroutine, and says what it wrote, such as "12 rows".
	// Session.WriteFile makes a file safely.
	write func(ctx context.Context, path string) (what string, err error)
}

// exporting is a screen with exports of its own, such as its chart. They come first in the menu.
type exporting interface{ exporters() []exporter }

func (a *app) export() {
	if a.session.IsGuest() {
		a.tell("over SSH an export is a command's output: %s shows this screen's", a.keyFor("Y"))
		return
	}
	var all []exporter
	if s, ok := a.top().(exporting); ok {
		all = s.exporters()
	}
	if s, ok := a.top().(tabular); ok {
		content := s.content()
		if a.topIsBusy() {
			content = func(context.Context) (action.Table, error) {
				return action.Table{}, errors.New("the table was still being made; press esc, and export it when it is there")
			}
		}
		all = append(all, a.scriptedScreen(a.viewExporter(content), ""))
	}
	var choices []binding
	for _, e := range slices.Concat(all, a.reportExporters(), a.cubeExporters(), a.layoutExporters(), []exporter{a.scriptExporter(), a.bundleExporter()}) {
		choices = append(choices, binding{e.key, "", e.help, func() { a.exportWith(e) }})
	}
	a.offer("Export", lettered(append(choices, a.suiteExport()))...)
}

func (a *app) viewExporter(content tableQuery) exporter {
	const kinds = ".csv .json .parquet .md .tex .xlsx or .txt"
	return exporter{"v", "this table: CSV, JSON, Parquet, Markdown, LaTeX or xlsx", "the ending decides: " + kinds, ".csv",
		func(ctx context.Context, path string) (string, error) {
			format, err := render.FormatOf(path)
			if err != nil {
				return "", err
			}
			t, err := content(ctx)
			if err != nil {
				return "", err
			}
			what := show.Count(len(t.Rows), "row")
			printer := render.Printer{Format: format, Uncut: true, Warn: func(text string) { what += " (" + text + ")" }}
			err = a.session.WriteFile(ctx, path, func(w io.Writer) error { return printer.Write(ctx, w, t) })
			return what, err
		}}
}

func (a *app) cubeExporters() []exporter {
	scope := action.Scope{Oracle: a.oracle}
	as := func(kind string) func(context.Context, string) (string, error) {
		return func(ctx context.Context, path string) (string, error) {
			rows, err := a.session.Export(ctx, action.ExportRequest{Scope: scope, Path: path, As: kind})
			return show.Count(rows, "row"), err
		}
	}
	return []exporter{
		{"l", "the whole cube, for LASSO", "with the oracle " + a.oracle + ": .parquet, .csv or .csv.gz", ".parquet", as("")},
		{"r", "each sample's verdict, as human-eval writes them", "judged by the oracle " + a.oracle, ".jsonl", as("results")},
	}
}

// exportWith asks for a file, and writes it while the keys go on working.
func (a *app) exportWith(e exporter) { a.exportThen(e, func() {}) }

// exportThen is exportWith, with something to do once the file is there.
func (a *app) exportThen(e exporter, then func()) {
	a.askPath("export to", e.about, a.session.FreeName(e.extension), func(path string) {
		if filepath.Ext(path) == "" && !strings.HasSuffix(path, "/") {
			path += filepath.Ext(e.extension)
		}
		asked := a.prompt
		write := func() {
			a.prompt = nil
			a.tell("writing %s…", path)
			a.background(func(ctx context.Context) reply {
				// Quitting waits for the file, rather than dropping it without a word.
				what, err := e.write(context.WithoutCancel(ctx), path)
				return func() {
					if err == nil {
						then()
						a.tell("wrote %s to %s", what, path)
						return
					}
					// The name can be mended, unless the user has gone on to something else.
					if a.prompt == nil && a.menu == nil && strings.HasPrefix(a.notice.text, "writing ") {
						a.prompt = asked
					}
					a.fail("%v", err)
				}
			})
		}
		// No folder or archive is ever replaced, which the writer says.
		if info, err := os.Lstat(path); err == nil && !info.IsDir() && filepath.Ext(e.extension) != ".zip" {
			a.offer(path+" exists", binding{"r", "", "replace it", write})
		} else {
			write()
		}
	})
}

func (s *sheetScreen) content() tableQuery {
	m, test, system, oracle := s.m, s.test, s.system, s.oracle
	return func(ctx context.Context) (action.Table, error) {
		return s.session.ActuationTable(ctx, m, test, system, oracle)
	}
}
