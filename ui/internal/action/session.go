// Package action holds each operation once, for every front end.
//
// A Session is an open cube. Its methods take a typed request and return a
// typed result; they know nothing of keys, flags or screens. Each edit is one
// transaction and can be undone.
package action

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"srmlab/cube"
	"srmlab/cube/format"
)

// Session is an open cube with its history of edits. It is safe for concurrent use.
type Session struct {
	cube *cube.Cube
	// sources are the files that the session was opened on.
	sources []string
	// running is held by the one run in progress.
	running sync.Mutex
	cache   cache

	mu         sync.Mutex
	ran        bool
	undo, redo []edit
}

// Access says what a session may do to a cube's file.
type Access int

const (
	// Read leaves the file as it is, and shares it with other readers.
	Read Access = iota
	// Browse stores edits in a cube's file, and keeps them in memory for any other source.
	Browse
	// Write needs a cube's file.
	Write
)

// Open opens one cube, or reads any other sources into memory. It returns the
// warnings of that import.
func Open(ctx context.Context, sources []string, access Access) (s *Session, warnings []string, err error) {
	s = &Session{sources: sources}
	at := slices.IndexFunc(sources, cube.IsCube)
	switch {
	case access == Write || at == 0 && len(sources) == 1 && access == Browse && writable(sources[0]):
		s.cube, err = cube.Open(ctx, sources[0])
		return s, nil, err
	case at == 0 && len(sources) == 1 && access == Read:
		s.cube, err = cube.OpenReadOnly(ctx, sources[0])
		return s, nil, err
	case at >= 0:
		s.cube, err = cube.OpenCopy(ctx, sources[at])
		sources = slices.Delete(slices.Clone(sources), at, at+1)
	default:
		s.cube, err = cube.New(ctx)
	}
	if err != nil {
		return nil, nil, err
	}
	report, err := s.importFiles(ctx, sources, format.Options{})
	if err != nil {
		return nil, nil, errors.Join(err, s.Close())
	}
	return s, report.Warnings, nil
}

func writable(path string) bool {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	return err == nil && f.Close() == nil
}

// ImportRequest creates or grows a cube.
type ImportRequest struct {
	Cube  string
	Paths []string
	format.Options
}

// Import merges files into a cube. A cube that it had to create is removed
// again if the import fails.
func Import(ctx context.Context, req ImportRequest) (report format.Report, err error) {
	s := &Session{}
	info, err := os.Stat(req.Cube)
	created := err != nil || info.Size() == 0
	if created {
		s.cube, err = cube.Create(ctx, req.Cube)
	} else {
		s.cube, err = cube.Open(ctx, req.Cube)
	}
	if err != nil {
		return report, err
	}
	report, err = s.importFiles(ctx, req.Paths, req.Options)
	if closeErr := s.Close(); err == nil {
		return report, closeErr
	}
	if created {
		err = errors.Join(err, os.Remove(req.Cube))
	}
	return report, err
}

func (s *Session) importFiles(ctx context.Context, paths []string, options format.Options) (report format.Report, err error) {
	err = s.cube.Update(ctx, func(tx *cube.Tx) (err error) {
		report, err = format.Import(tx, paths, options)
		return err
	})
	return report, err
}

// Close releases the cube.
func (s *Session) Close() error { return s.cube.Close() }

// Title names what is open.
func (s *Session) Title() string {
	switch {
	case s.cube.Path() != "":
		return filepath.Base(s.cube.Path())
	case len(s.sources) == 0:
		return "samples"
	case len(s.sources) == 1:
		return filepath.Base(s.sources[0])
	}
	return fmt.Sprintf("%s +%d", filepath.Base(s.sources[0]), len(s.sources)-1)
}

// Stored reports whether edits go straight to a file.
func (s *Session) Stored() bool { return s.cube.Path() != "" }

// Unsaved reports whether closing the session would lose edits or observations.
func (s *Session) Unsaved() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return (s.ran || len(s.undo) > 0) && !s.Stored()
}

func (s *Session) touch() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ran = true
}

// FreeName suggests a file in the working folder that does not exist yet.
func (s *Session) FreeName(extension string) string {
	stem, _, _ := strings.Cut(strings.TrimLeft(s.Title(), "."), ".")
	name := stem + extension
	for n := 2; ; n++ {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
		name = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
}

// Save makes a new file the session's cube, and returns its name.
func (s *Session) Save(ctx context.Context, path string) (string, error) {
	if filepath.Ext(path) == "" {
		path += cube.Extension
	}
	if !strings.EqualFold(filepath.Ext(path), cube.Extension) {
		return path, fmt.Errorf("a cube's name ends in %s; export writes Parquet and CSV", cube.Extension)
	}
	return path, s.cube.SaveAs(ctx, path)
}
