package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/alecthomas/kong"
	"github.com/charmbracelet/x/ansi"

	"srmlab/query/stats"
	"srmlab/themes"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/chart"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// chartChoice is a switch that a kind of chart may follow.
type chartChoice struct {
	wanted bool
	kind   chart.Kind
}

func (*chartChoice) IsBool() bool { return true }

func (c *chartChoice) Decode(ctx *kong.DecodeContext) error {
	c.wanted = true
	next := ctx.Scan.Peek()
	switch kind := chart.Kind(next.String()); {
	case slices.Contains([]chart.Kind{chart.Bars, chart.Box, chart.Histogram}, kind):
		c.kind = kind
		ctx.Scan.Pop()
	case next.Type == kong.FlagValueToken:
		return fmt.Errorf("it takes bars, box or histogram, not %q", kind)
	}
	return nil
}

// chartFlag is shared by the commands whose result can be drawn.
type chartFlag struct {
	Chart chartChoice `help:"Draw a chart instead of the table; bars, box or histogram may follow. --output NAME.svg writes it as SVG."`
}

func (c chartFlag) draws(to formatFlag) bool { return c.Chart.wanted || to.Format == "svg" }

// present prints a figure's table or its chart.
func (c chartFlag) present(e *env, to formatFlag, f action.Figure) error {
	if e.warn(f.Warnings); !c.draws(to) {
		return to.print(e, f.Table)
	}
	drawn, err := f.Chart(c.Chart.kind)
	switch {
	case err != nil:
		return usageError{err}
	case to.Format == "svg":
		return to.printText(e, drawn.SVG())
	case to.Format != "table":
		return usageError{fmt.Errorf("a chart is text or svg, not %s", to.Format)}
	}
	pen, width, height := &draw.Pen{Ruler: show.Ruler{Method: ansi.GraphemeWidth}}, 80, 24
	if size, _ := terminalSize(e.stdout); size.Width >= 40 && to.Output == "" {
		width, height = min(size.Width, 160), size.Height
	}
	if to.colours(e) {
		// The terminal's own colours suit its background, whichever that is.
		pen = draw.NewPen(themes.Palette{Accent: "4", Warn: "3", Oracle: "5", Pass: "2"}, pen.Ruler)
	}
	return to.printText(e, drawn.Lines(pen, width, height-2).String())
}

func (c chartFlag) presentPivot(e *env, to formatFlag, folded action.Folded) error {
	f, err := folded.Figure()
	if err != nil {
		return err
	}
	return c.present(e, to, f)
}

// confidenceFlags say how intervals are made.
type confidenceFlags struct {
	Confidence float64 `default:"95" placeholder:"PERCENT" help:"The level of the intervals (${default})."`
	Resamples  int     `default:"2000" placeholder:"N" help:"How often a bootstrap resamples (${default})."`
	Seed       uint64  `placeholder:"N" help:"The seed of the bootstrap (0)."`
}

func (f confidenceFlags) confidence() (c stats.Confidence, err error) {
	switch {
	case !(f.Confidence >= 50 && f.Confidence < 100):
		err = usageError{errors.New("--confidence is in percent, from 50 to below 100")}
	case f.Resamples < 100 || f.Resamples > 1_000_000:
		err = usageError{errors.New("--resamples is from 100 to 1000000")}
	}
	return stats.Confidence{Level: f.Confidence, Resamples: f.Resamples, Seed: f.Seed}, err
}
