package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/ui/internal/show"
)

// Import merges files, folders and other cubes into the open cube.
func (s *Session) Import(ctx context.Context, paths []string, options format.Options) (format.Report, error) {
	if err := s.May("Import"); err != nil {
		return format.Report{}, err
	}
	return s.bringIn(ctx, "import", paths, s.importing(paths, options))
}

func (s *Session) importing(paths []string, options format.Options) func(*cube.Tx) (format.Report, error) {
	return func(tx *cube.Tx) (format.Report, error) {
		r, err := format.Import(tx, paths, options)
		if err == nil && Describe(r) != Describe(format.Report{}) {
			record(tx, s.importCall("import", paths, options))
		}
		return r, err
	}
}

// Attach gives recorded systems their sources, in the abstractions that options name or in all.
func (s *Session) Attach(ctx context.Context, paths []string, options format.Options) (format.Report, error) {
	if err := s.May("Attach"); err != nil {
		return format.Report{}, err
	}
	return s.bringIn(ctx, "attaching of sources", paths, func(tx *cube.Tx) (format.Report, error) {
		if options.Abstraction != "" {
			chosen, err := Scope{Abstraction: options.Abstraction}.chosen(tx)
			if err != nil {
				return format.Report{}, err
			}
			if len(chosen) > 1 {
				return format.Report{}, fmt.Errorf("%s fits %d abstractions; name one, or none for all", options.Abstraction, len(chosen))
			}
			options.Abstraction = chosen[0].Name
		}
		record(tx, s.importCall("attach", paths, format.Options{Abstraction: options.Abstraction}))
		return format.Attach(tx, paths, options)
	})
}

// Lend writes the cube as it is now to a new file, for another process to read.
func (s *Session) Lend(ctx context.Context, path string) error {
	if err := s.May("Lend"); err != nil {
		return err
	}
	return s.cube.Lend(ctx, path)
}

// bringIn is takeIn as an edit, which is lost unless the cube is saved.
func (s *Session) bringIn(ctx context.Context, what string, paths []string, do func(*cube.Tx) (format.Report, error)) (format.Report, error) {
	r, err := s.takeIn(ctx, what, paths, do)
	if err == nil && Describe(r) != Describe(format.Report{}) {
		s.ran.Store(true)
	}
	return r, err
}

// takeIn makes a change that cannot be undone. Where it adds or replaces tests
// or systems, earlier edits cannot be either: undoing one could give two of them one name.
func (s *Session) takeIn(ctx context.Context, what string, paths []string, do func(*cube.Tx) (format.Report, error)) (r format.Report, err error) {
	err = s.update(ctx, what, func(tx *cube.Tx) (altered bool, err error) {
		if r, err = do(tx); err == nil {
			r.Warnings = append(r.Warnings, equip(r.Bundles)...)
		}
		// Guests read the log, and need not learn the machine's folders.
		names := make([]string, len(paths))
		for i, path := range paths {
			names[i] = filepath.Base(path)
		}
		tx.Describe("%s: %s", some(names), Describe(r))
		return Describe(r) != Describe(format.Report{}), err
	})
	if err != nil || Describe(r) == Describe(format.Report{}) {
		return r, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.Tests != (cube.Count{}) || r.Systems != (cube.Count{}) {
		if len(s.undo) > 0 {
			s.ran.Store(true)
		}
		s.undo, s.redo = nil, nil
	}
	return r, nil
}

// Describe says in a line what an import did.
func Describe(r format.Report) string {
	counts := []struct {
		noun string
		cube.Count
	}{
		{"abstraction", r.Abstractions}, {"system", r.Systems}, {"test", r.Tests}, {"observation", r.Observations},
		{"measurement", cube.Count{Added: r.Measurements}},
	}
	var clauses []string
	for i, verb := range []string{"added", "changed", "removed"} {
		var things []string
		for _, c := range counts {
			if n := []int{c.Added, c.Changed, c.Removed}[i]; n > 0 {
				things = append(things, show.Count(n, c.noun))
			}
		}
		if things != nil {
			clauses = append(clauses, verb+" "+strings.Join(things, ", "))
		}
	}
	if r.Expectations > 0 {
		clauses = append(clauses, "set "+show.Count(r.Expectations, "expectation"))
	}
	if r.Preconditions > 0 {
		clauses = append(clauses, "updated "+show.Count(r.Preconditions, "precondition"))
	}
	if r.Sources > 0 {
		clauses = append(clauses, "attached the source of "+show.Count(r.Sources, "system"))
	}
	if r.Annotations > 0 {
		clauses = append(clauses, "brought over notes or saved views")
	}
	if clauses == nil {
		return "nothing changed"
	}
	return strings.Join(clauses, "; ")
}

func (s *Session) exportLakehouse(ctx context.Context, req ExportRequest) (rows int, err error) {
	if err := s.MayReach("files, and a Lakehouse is a folder; export --as parquet gives one file"); err != nil {
		return 0, err
	}
	if req.Stream != nil {
		return 0, errors.New("a Lakehouse is a folder; name a new one")
	}
	dataSet, _, _ := strings.Cut(strings.TrimLeft(s.Title(), "."), ".")
	err = stageFolder(req.Path, func(draft string) error {
		e := format.Export{Oracle: req.oracle(), Path: draft}
		return s.cube.View(ctx, func(tx *cube.Tx) (err error) {
			if names := tx.Oracles(); !slices.Contains(names, e.Oracle) {
				return unknown("oracle", e.Oracle, names)
			}
			if e.Abstractions, err = req.abstractions(tx); err == nil {
				rows, err = format.ExportLakehouse(tx, e, cmp.Or(dataSet, "srmlab"))
			}
			return err
		})
	})
	return rows, err
}
