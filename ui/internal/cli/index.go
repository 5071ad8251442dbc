package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/alecthomas/kong"

	"srmlab/runner/search"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

const defaultHits = 20

// filterFlag gathers each use of a flag, whose value may start with a hyphen, as that of a list may not.
type filterFlag string

// Decode adds a line.
func (f *filterFlag) Decode(ctx *kong.DecodeContext) error {
	var text string
	err := ctx.Scan.PopValueInto("filter", &text)
	*f += filterFlag(text + "\n")
	return err
}

type indexCommand struct {
	Corpus string     `arg:"" file:"" help:"The corpus, a folder."`
	Paths  []string   `arg:"" name:"path" file:"" optional:"" help:"Jars, Maven repositories, folders of classes or sources, or the words jdk and python. By default, all that were given before."`
	Remove bool       `xor:"verb" help:"Remove the paths from the corpus instead."`
	List   bool       `xor:"verb" help:"List what the corpus has instead."`
	Find   *string    `xor:"verb" placeholder:"QUERY" help:"List the classes that resemble an interface in LQL, or keywords, instead. Nothing is executed."`
	Filter filterFlag `placeholder:"FILTER" help:"Narrow --find, as with 'language:java extends:Collection -package:sun.* complexity>=2'. May be repeated."`
	Limit  *int       `placeholder:"N" help:"The most that --find lists. By default 20."`
	Source *string    `xor:"verb" placeholder:"CLASS" help:"Print a class's source instead."`
	formatFlag
}

func (c indexCommand) check() error {
	switch {
	case len(c.Paths) > 0 && (c.List || c.Find != nil || c.Source != nil):
		return fmt.Errorf("--list, --find and --source take no PATH, but got %q; put a query of several words in quotes", c.Paths[0])
	case c.Remove && len(c.Paths) == 0:
		return errors.New("--remove needs the paths to forget, which --list shows as given")
	case c.Find == nil && (c.Filter != "" || c.Limit != nil):
		return errors.New("--filter and --limit go with --find")
	case c.Limit != nil && *c.Limit < 1:
		return errors.New("--limit must be at least 1")
	}
	return search.CheckFilter(string(c.Filter))
}

func (c indexCommand) Run(e *env) error {
	if err := c.check(); err != nil {
		return usageError{err}
	}
	switch {
	case c.List:
		t, err := e.caller.Holdings(e, c.Corpus)
		if err != nil {
			return err
		}
		return c.print(e, t)
	case c.Find != nil:
		return c.find(e)
	case c.Source != nil:
		text, _, err := e.caller.IndexedSource(e, c.Corpus, *c.Source, "")
		if err != nil {
			return err
		}
		if c.Output == "" && isTerminal(e.stdout) {
			text = strings.Join(show.Lines(text), "\n") + "\n"
		}
		return c.printText(e, text)
	}
	return c.index(e)
}

func (c indexCommand) find(e *env) error {
	limit := *cmp.Or(c.Limit, new(defaultHits))
	t, warnings, err := e.caller.Retrieve(e, action.RetrieveRequest{Corpus: c.Corpus, Query: *c.Find, Filters: string(c.Filter), Limit: limit})
	if e.warn(warnings); err != nil {
		return err
	}
	if len(t.Rows) == 0 {
		e.tell("nothing resembles that; try other words, fewer filters or a larger corpus")
	}
	return c.print(e, t)
}

func (c indexCommand) index(e *env) error {
	bar := e.newProgressLine()
	done, err := e.caller.Index(e, action.IndexRequest{Corpus: c.Corpus, Paths: c.Paths, Remove: c.Remove, Progress: func(done, all int) {
		bar.draw(done, all, fmt.Sprintf("read %d of %s", done, show.Count(all, "artifact")))
	}})
	bar.clear()
	switch e.warn(done.Warnings); {
	case errors.Is(err, context.Canceled):
		return errors.New("interrupted; what was read is stored, and the same command carries on")
	case err != nil:
		return err
	case c.Format == "table" && c.Output == "":
		e.tell("%s", done)
		return nil
	}
	return c.print(e, action.Table{
		Columns: []string{"added", "changed", "removed", "unchanged", "classes"},
		Rows:    [][]any{{done.Added, done.Changed, done.Removed, done.Unchanged, done.Units}},
	})
}
