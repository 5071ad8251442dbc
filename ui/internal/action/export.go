package action

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/format"
)

// ExportRequest writes the scope in LASSO's layout, with its oracle as LASSO's,
// or its verdicts as human-eval writes them.
type ExportRequest struct {
	Scope
	Path string
	// As is parquet or csv, with or without lasso- before it, or results. By
	// default the extension of Path decides.
	As string
	// Stream, if set, receives the export instead of Path.
	Stream io.Writer
}

// Export writes a file, which appears whole or not at all, and returns its number of rows.
func (s *Session) Export(ctx context.Context, req ExportRequest) (rows int, err error) {
	if err := s.MayReach("files"); err != nil && req.Stream == nil {
		return 0, err
	}
	defer s.exported(ctx, &err, req.Stream, req.Path, req.exportFlags(req.As))
	if strings.EqualFold(req.As, "lakehouse") {
		return s.exportLakehouse(ctx, req)
	}
	var e format.Export
	results := strings.EqualFold(req.As, "results") || req.As == "" && strings.EqualFold(filepath.Ext(req.Path), ".jsonl")
	if !results {
		if e, err = req.format(); err != nil {
			return 0, err
		}
	}
	write := func(draft string) error {
		return s.cube.View(ctx, func(tx *cube.Tx) (err error) {
			if results {
				rows, err = s.writeResults(tx, req.Scope, draft)
				return err
			}
			if names := tx.Oracles(); !slices.Contains(names, e.Oracle) {
				return unknown("oracle", e.Oracle, names)
			}
			e.Path = draft
			if e.Abstractions, err = req.abstractions(tx); err == nil {
				rows, err = format.ExportLASSO(tx, e)
			}
			return err
		})
	}
	if req.Stream != nil {
		err = format.Spool(req.Stream, write)
		return rows, err
	}
	if err := s.CheckTarget(req.Path); err != nil {
		return 0, err
	}
	// Samples and problems have the same extension as results.
	if info, err := os.Stat(req.Path); results && err == nil && info.Size() > 0 && !holdsResults(req.Path) {
		return 0, fmt.Errorf("%s holds something other than results, and is not replaced; choose another name", req.Path)
	}
	err = stage(ctx, req.Path, write)
	return rows, err
}

// exportFlags are those of the export command, which looks at the first repetition and at no derived system.
func (sc Scope) exportFlags(as string) Flags {
	sc.Repetition, sc.Derived = 0, ""
	return sc.Flags().With("--as", as)
}

// exported notes an export to a file, unless it failed. It is deferred.
func (s *Session) exported(ctx context.Context, err *error, stream io.Writer, path string, flags Flags) {
	if *err == nil && stream == nil {
		*err = s.Exported(ctx, "export", flags, path)
	}
}

func (req ExportRequest) format() (format.Export, error) {
	name, gzipped := strings.CutSuffix(strings.ToLower(req.Path), ".gz")
	kind := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(req.As), "lasso"), "-")
	if kind == "" {
		kind = strings.TrimPrefix(filepath.Ext(name), ".")
	}
	if kind != "csv" && (kind != "parquet" || gzipped) {
		return format.Export{}, fmt.Errorf("%s: an export ends in .parquet, .csv, .csv.gz or .jsonl, or names its format with --as: parquet, csv or results, or for the tests junit, pytest, node or go", req.Path)
	}
	return format.Export{CSV: kind == "csv", Gzip: gzipped, Oracle: req.oracle()}, nil
}
