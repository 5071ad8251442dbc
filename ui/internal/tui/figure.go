package tui

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/chart"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// figureQuery makes a figure off the screen's goroutine.
type figureQuery func(context.Context) (action.Figure, error)

// figureScreen shows an action's table above its chart.
type figureScreen struct {
	tableScreen
	// describe is tableScreen's request, for a figure.
	describe func() (name string, flags action.Flags, query figureQuery)
	// source, if set, is the file that the command reads instead of the cube.
	source string

	figure action.Figure
	// kind indexes the figure's charts, and zoomed gives that one the whole screen.
	kind   int
	zoomed bool

	picture  chart.Picture
	painted  painting
	scroll   draw.Scroll
	position string
}

// painting is all that a picture depends on.
type painting struct {
	chart         *chart.Chart
	pen           *draw.Pen
	width, height int
}

func (a *app) newFigure(title string) *figureScreen {
	return &figureScreen{tableScreen: tableScreen{app: a, title: title, empty: "No cell has this measure here. {m} chooses another."}}
}

func (s *figureScreen) chart() *chart.Chart {
	if len(s.figure.Charts) == 0 {
		return nil
	}
	return s.figure.Charts[s.kind%len(s.figure.Charts)]
}

func (s *figureScreen) command() (string, action.Flags) {
	name, flags, _ := s.describe()
	if s.zoomed && s.chart() != nil {
		flags = flags.With("--chart", string(s.chart().Kind))
	}
	return name, flags
}

func (s *figureScreen) commandSource() string { return s.source }

func (s *figureScreen) follow() {
	name, flags, query := s.describe()
	sorted := s.sorted
	s.load(&s.loading, fmt.Sprintf("%s %q", name, flags), func(ctx context.Context) (reply, error) {
		f, err := query(ctx)
		f.Rows = sortedRows(f.Rows, sorted)
		return func() {
			s.figure, s.table = f, f.Table
			s.refresh()
		}, err
	})
}

func (s *figureScreen) view(width, height int) []string {
	c := s.chart()
	switch {
	case s.err != nil:
		// The last figure would pass for the one that was asked for.
		return s.failed(s.err, width)
	case c == nil || len(s.table.Rows) == 0 || !s.zoomed && height < paneHeight:
		return s.tableScreen.view(width, height)
	}
	var lines []string
	if !s.zoomed {
		lines = s.rowsView(width, min(len(s.table.Rows)+1, height*2/5))
	}
	notes := s.longCaption(width)
	for _, warning := range s.figure.Warnings {
		notes = append(notes, s.pen.Paragraph("! "+show.Start(warning, width), s.pen.Warn, width)...)
	}
	lines = append(lines, notes[:min(len(notes), height/5)]...)
	room := height - len(lines) - 1
	if now := (painting{c, s.pen, width, room}); s.painted != now {
		s.painted, s.picture = now, c.Lines(s.pen, width-1, room)
	}
	var body []string
	body, s.position = s.scroll.View(s.picture.Body, max(1, room-len(s.picture.Axis)))
	title := show.Start(c.Title, width)
	if s.position != "" && !s.zoomed {
		title += " · tab shows all"
	}
	return append(lines, s.pen.Panes(room+1, draw.Pane{Title: title, Focused: s.zoomed, Width: width, Lines: append(body, s.picture.Axis...)})...)
}

func (s *figureScreen) status() (about, place string) {
	if about, place = s.tableScreen.status(); s.zoomed {
		place = strings.TrimPrefix(s.position, " · ")
	}
	return about, place
}

func (s *figureScreen) bindings() []binding {
	own := s.unless(either(s.chart() == nil || len(s.table.Rows) == 0, "there is no chart here", ""), binding{"tab", either(s.zoomed, "table", "chart"), "give the chart the whole screen, or bring the table back", func() {
		s.zoomed, s.scroll.Top = !s.zoomed, 0
	}})
	if len(s.figure.Charts) > 1 {
		next := s.figure.Charts[(s.kind+1)%len(s.figure.Charts)].Kind
		own = slices.Insert(own, 0, binding{"c", string(next), "show the next kind of chart: box plots, histograms, bars", func() { s.kind, s.scroll.Top = s.kind+1, 0 }})
	}
	if s.zoomed {
		return slices.Concat(s.keys, own, movement(&s.scroll))
	}
	// The screen's own keys come before those of any table.
	rest := slices.DeleteFunc(s.tableScreen.bindings(), func(b binding) bool {
		return slices.ContainsFunc(s.keys, func(key binding) bool { return key.keys == b.keys })
	})
	rest[0].hint = ""
	return slices.Concat(s.keys, own, rest)
}

func (s *figureScreen) exporters() []exporter {
	c := s.chart()
	if c == nil || s.err != nil {
		return nil
	}
	return []exporter{s.scriptedScreen(exporter{"c", "this chart, as SVG", c.Title, ".svg", func(ctx context.Context, path string) (string, error) {
		if !strings.HasSuffix(strings.ToLower(path), ".svg") {
			return "", fmt.Errorf("%s: a chart's file ends in .svg", path)
		}
		return "the chart", s.session.WriteFile(ctx, path, func(w io.Writer) error {
			_, err := io.WriteString(w, c.SVG())
			return err
		})
	}}, string(c.Kind))}
}
