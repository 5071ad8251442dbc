package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/render"
	"srmlab/ui/internal/show"
)

type exchangeCommands struct {
	SQL    sqlCommand    `cmd:"" name:"sql" help:"Run a query over the SQL views. SHOW TABLES lists them."`
	Merge  mergeCommand  `cmd:"" host:"" help:"Bring other cubes into a cube, as import does."`
	Attach attachCommand `cmd:"" host:"" help:"Give the systems of a LASSO export their sources."`
}

type sqlCommand struct {
	listing
	Query string `arg:"" optional:"" help:"One query, or - or nothing to read it from standard input. The flags of scope, oracle and equality apply to the table verdicts alone."`
}

// maxQuery bounds a query from standard input, in bytes.
const maxQuery = 1 << 20

func (c sqlCommand) query(e *env) (string, error) {
	if c.Query != "" && c.Query != "-" {
		return c.Query, nil
	}
	if c.Query == "" && isTerminal(e.stdin) {
		return "", usageError{errors.New("give a query, such as 'FROM systems', or pipe one in")}
	}
	return e.input("query", maxQuery)
}

// input reads standard input, up to a limit in bytes.
func (e *env) input(what string, limit int) (string, error) {
	var text []byte
	read := make(chan error, 1)
	go func() {
		var err error
		text, err = io.ReadAll(io.LimitReader(e.stdin, int64(limit)+1))
		read <- err
	}()
	select {
	case <-e.Done():
		return "", e.Err()
	case err := <-read:
		if len(text) > limit {
			err = fmt.Errorf("the %s is longer than the limit of %d MiB", what, limit>>20)
		}
		return strings.TrimPrefix(string(text), "\uFEFF"), err
	}
}

// maxGiven bounds a table, tests or replies on standard input, in bytes.
const maxGiven = 256 << 20

// inputIf reads standard input if a flag asks for that, and otherwise returns nil.
func (e *env) inputIf(wanted bool, what string) (*string, error) {
	if !wanted {
		return nil, nil
	}
	text, err := e.input(what, maxGiven)
	return &text, err
}

func (c sqlCommand) Run(e *env) (err error) {
	req := action.SQLRequest{Scope: c.scope(c.Oracle)}
	return e.with(c.Src, action.Read, func(s *action.Session) error {
		if req.Query, err = c.query(e); err != nil {
			return err
		}
		if c.Format == "csv" || c.Format == "json" {
			return c.emit(e, func(w io.Writer) error {
				stream := render.Stream{To: w, Format: c.Format}
				req.Batch = stream.Write
				rest, err := s.SQL(e, req)
				if err != nil {
					return err
				}
				return stream.End(rest.Table)
			})
		}
		req.Limit = maxHeldRows
		result, err := s.SQL(e, req)
		switch {
		case err != nil:
			return err
		case result.Caption != "":
			return fmt.Errorf("the result has more than %d rows, the limit of the %s format; use --format csv or json, which have none", maxHeldRows, c.Format)
		case c.Format != "table":
			return c.print(e, result.Table)
		case result.Plan:
			return c.printText(e, strings.Join(show.Lines(result.Text()), "\n")+"\n")
		}
		return c.print(e, result.Replacing(nil, action.Null{}))
	})
}

// maxHeldRows bounds a result in the formats that need all of it at once.
const maxHeldRows = 1_000_000

type mergeCommand struct {
	Cube  string            `arg:"" file:"" help:"The cube to create or grow."`
	Other []string          `arg:"" file:"" help:"The cubes to bring in, which are not changed."`
	Tag   map[string]string `mapsep:"none" placeholder:"K=V" help:"A tag for every system that is brought in. May be repeated."`
}

func (c mergeCommand) Run(e *env) error {
	if at := slices.IndexFunc(c.Other, func(path string) bool { return !cube.IsCube(path) }); at >= 0 {
		return fmt.Errorf("%s is not a cube; srmlab import takes other files", c.Other[at])
	}
	report, err := e.importInto(action.ImportRequest{Cube: c.Cube, Paths: c.Other, Options: format.Options{Tags: c.Tag}})
	return e.report(c.Cube, report, err)
}

type attachCommand struct {
	Cube        string   `arg:"" file:"" help:"A cube with recorded systems."`
	Path        []string `arg:"" file:"" help:"LASSO's Solr JSON, or sources named by system id, as ID.java or ID/Stack.java, or folders of them."`
	Abstraction string   `short:"a" placeholder:"NAME" help:"Only this abstraction, where ids repeat."`
}

func (c attachCommand) Run(e *env) error {
	return e.with(c.Cube, action.Write, func(s *action.Session) error {
		report, err := s.Attach(e, c.Path, format.Options{Abstraction: c.Abstraction})
		return e.report(c.Cube, report, err)
	})
}
