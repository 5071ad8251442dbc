package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/alecthomas/kong"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"srmlab/cube/lazy"
	"srmlab/themes"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// exitDiffers is the status of diff --exit-code where the sides differ.
const exitDiffers = 3

type diffCommands struct {
	Diff  diffCommand  `cmd:"" help:"Show where two columns differ, or two repetitions, environments or cubes."`
	Flaky flakyCommand `cmd:"" help:"List the cells that vary over repetitions."`
}

type flakyCommand struct{ listing }

func (c flakyCommand) Run(e *env) error { return c.list(e, (*action.Session).Varying) }

type diffCommand struct {
	listing
	With         []string `arg:"" optional:"" sep:"none" help:"Two columns: systems, clusters such as C2, or oracles. Or one other SRC, to check a replication."`
	Repetitions  []int    `placeholder:"1,2" help:"Compare these two repetitions."`
	Environments []string `placeholder:"A,B" help:"Compare these two environments."`
	Values       bool     `xor:"form" help:"A row for each place at which two values differ."`
	Sources      bool     `xor:"form" help:"The diff of the two columns' sources, or of those that differ between two cubes."`
	Summary      bool     `xor:"form" help:"For two runs: a row of counts for each abstraction."`
	Test         string   `placeholder:"NAME" help:"List only this test."`
	Row          int      `placeholder:"N" help:"List only this row of a test."`
	System       string   `placeholder:"NAME" help:"For two runs: list only this system."`
	Limit        int      `placeholder:"N" help:"List no more differences than this. All are counted."`
	ExitCode     bool     `help:"Exit with 3 if anything differs."`
	Theme        string   `default:"auto" env:"SRMLAB_THEME" help:"For --sources on a terminal: a theme, as for the workbench."`
}

func (c diffCommand) check() error {
	columns, runs := len(c.With) == 2, c.Repetitions != nil || c.Environments != nil
	switch {
	case len(c.With) > 2 || len(c.With) == 0 && !runs:
		return errors.New("diff takes two columns (SRC C1 C2), another source (SRC OTHER), --repetitions 1,2 or --environments A,B")
	case c.Repetitions != nil && (len(c.Repetitions) != 2 || slices.Min(c.Repetitions) < 1):
		return errors.New("--repetitions takes two numbers from 1, such as 1,2")
	case c.Environments != nil && (len(c.Environments) != 2 || slices.Contains(c.Environments, "")):
		return errors.New("--environments takes two names, such as default,venv")
	case c.Repetitions != nil && c.Repetition > 0 || c.Environments != nil && c.Environment != "":
		return errors.New("--repetitions takes the place of --repetition, and --environments that of --environment")
	case columns && (runs || c.Summary || c.System != ""):
		return errors.New("--repetitions, --environments, --summary and --system are for two runs, and not for two columns")
	case c.Row < 0 || c.Limit < 0:
		return errors.New("--row and --limit count from 1")
	}
	return nil
}

func (c diffCommand) Run(e *env, parsed *kong.Context) error {
	if err := c.check(); err != nil {
		return usageError{err}
	}
	if len(c.With) == 1 {
		if err := e.caller.MayReach("files; to compare columns, name two"); err != nil {
			return err
		}
		c.With[0] = e.caller.Path(c.With[0])
		if _, err := os.Stat(c.With[0]); err != nil {
			return fmt.Errorf("there is no file %s; to compare columns, name two, as in: srmlab diff SRC C1 C2", c.With[0])
		}
	}
	var differs bool
	err := e.with(c.Src, action.Read, func(s *action.Session) (err error) {
		differs, err = c.compare(e, s)
		return err
	})
	if err == nil && differs && c.ExitCode {
		parsed.Exit(exitDiffers)
	}
	return err
}

func (c diffCommand) compare(e *env, s *action.Session) (differs bool, err error) {
	var all action.Differences
	filter := action.DiffFilter{Test: c.Test, System: c.System, Row: c.Row, Limit: c.Limit}
	if len(c.With) == 2 {
		req := action.ColumnsRequest{Scope: c.scope(c.Oracle), DiffFilter: filter, Columns: [2]string(c.With)}
		if c.Sources {
			diff, err := s.DiffSources(e, req)
			if err != nil {
				return false, err
			}
			return c.printSources(e, diff)
		}
		all, err = s.DiffColumns(e, req)
	} else {
		req := action.RunsRequest{Scope: c.scope(c.Oracle), DiffFilter: filter, Other: strings.Join(c.With, ""), CountOnly: c.Summary}
		copy(req.Repetitions[:], c.Repetitions)
		copy(req.Environments[:], c.Environments)
		all, err = s.DiffRuns(e, req)
	}
	if err != nil {
		return false, err
	}
	e.warn(all.Warnings)
	var t action.Table
	switch {
	case c.Sources:
		return c.printSources(e, all.SourceDiffs()...)
	case c.Summary:
		t = all.Abstractions
	case c.Values:
		t, err = all.Changes(e)
	default:
		t, err = all.Table(e)
	}
	if err != nil {
		return false, err
	}
	return len(all.List)+all.Unlisted > 0, c.print(e, t)
}

// printSources writes a patch, which a terminal gets highlighted, or a table of lines in any other format.
func (c diffCommand) printSources(e *env, diffs ...action.SourceDiff) (differs bool, err error) {
	var patch strings.Builder
	var tables []action.Table
	for _, d := range diffs {
		patch.WriteString(d.Patch())
		tables = append(tables, d.Table())
	}
	if differs = patch.Len() > 0; !differs {
		e.tell("no source differs")
	}
	switch {
	case c.Format != "table":
		return differs, c.print(e, tables...)
	case c.Output != "":
		return differs, c.printText(e, patch.String())
	case differs && c.colours(e):
		return differs, highlightSources(e, cmp.Or(c.Theme, "auto"), diffs)
	}
	return differs, c.printText(e, printable(patch.String()))
}

// printable spells out a patch's control characters. Tabs and line ends stay, so that it applies.
func printable(patch string) string {
	return controls().ReplaceAllStringFunc(patch, func(run string) string {
		if run == "\r\n" {
			return run
		}
		return show.Text(run)
	})
}

var controls = lazy.Regexp(`\r\n|[^\t\n -~]`)

func highlightSources(e *env, theme string, diffs []action.SourceDiff) error {
	size, _ := terminalSize(e.stdout)
	width := size.Width
	if width < 40 {
		width = 80
	}
	out := colorprofile.NewWriter(e.stdout, os.Environ())
	if e.visit != nil {
		out.Profile = colorprofile.Env(e.visit.Env)
	}
	name, follows := themes.Following(theme, false)
	if terminal, here := e.stdout.(*os.File); follows && here {
		name, _ = themes.Following(theme, !lipgloss.HasDarkBackground(os.Stdin, terminal))
	}
	palette, err := e.config.Theme(name)
	pen := draw.NewPen(palette, show.Ruler{Method: ansi.GraphemeWidth})
	for i := 0; i < len(diffs) && err == nil; i++ {
		page := pen.Code(diffs[i].Sources, diffs[i].Lines).Page(width, draw.SideBySide(width), true)
		_, err = fmt.Fprintln(out, strings.Join(page, "\n"))
	}
	return err
}
