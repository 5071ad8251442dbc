// Package action holds each operation once, for every front end.
//
// A Session is an open cube. Its methods take a typed request and return a
// typed result; they know nothing of keys, flags or screens. Each edit is one
// transaction and can be undone. Admit gives another caller a session of their own
// on the same cube, whose role each action checks; see rights.go.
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
	"sync/atomic"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/runner"
	"srmlab/runner/model"
)

// Session is one caller's use of an open cube, with their edits to undo. It is safe for concurrent use.
type Session struct {
	*store
	Caller
	// admitted is set where another session opened the cube, and will close it.
	admitted bool
	// own counts the session's changes on the board, under its lock.
	own int

	mu         sync.Mutex
	undo, redo []edit
}

// store is what the sessions on one cube share.
type store struct {
	cube *cube.Cube
	// sources are the files that it was opened on.
	sources      []string
	cache        cache
	line         readLine
	board        board
	exports      exports
	guestOptions runner.Options
	guestModel   *model.Client
	guestCorpus  string
	// ran is set by a change that cannot be undone.
	ran atomic.Bool
	// watched is set once study folders are followed. What they and their runs give is then no edit, since watching again restores it.
	watched atomic.Bool
	// shared is set once another session has been admitted.
	shared atomic.Bool
	// signatures is used only within an Update, of which there is one at a time.
	signatures map[content]signature
}

func newSession(c *cube.Cube, sources ...string) *Session {
	return &Session{store: &store{cube: c, sources: sources, signatures: map[content]signature{}, line: readLine{turn: make(chan struct{}, 1)}}}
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
	// Borrow is Read, but takes a copy of a cube that another process holds.
	Borrow
)

// Open opens one cube, or reads any other sources into memory. It returns the
// warnings of that import.
func (caller Caller) Open(ctx context.Context, sources []string, access Access) (s *Session, warnings []string, err error) {
	if err := caller.May("Open"); err != nil {
		return nil, nil, err
	}
	s, sources = newSession(nil, sources...), slices.Clone(sources)
	for i := range sources {
		var more []string
		if sources[i], more, err = lastStep(sources[i]); err != nil {
			return nil, nil, err
		}
		warnings = append(warnings, more...)
	}
	s.InScript = caller.InScript
	at := slices.IndexFunc(sources, cube.IsCube)
	switch {
	case access == Write || at == 0 && len(sources) == 1 && access == Browse && writable(sources[0]):
		s.cube, err = cube.Open(ctx, sources[0])
		return s, warnings, err
	case at == 0 && len(sources) == 1 && access == Read:
		s.cube, err = cube.OpenReadOnly(ctx, sources[0])
		return s, warnings, err
	case at == 0 && len(sources) == 1 && access == Borrow:
		s.cube, err = cube.Borrow(ctx, sources[0])
		return s, warnings, err
	case at >= 0:
		s.cube, err = cube.OpenCopy(ctx, sources[at])
		sources = slices.Delete(sources, at, at+1)
	default:
		s.cube, err = cube.New(ctx)
	}
	if err != nil {
		return nil, nil, err
	}
	report, err := s.Import(ctx, sources, format.Options{})
	if err != nil {
		return nil, nil, errors.Join(err, s.Close())
	}
	s.ran.Store(false)
	return s, append(warnings, report.Warnings...), nil
}

func writable(path string) bool {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	return err == nil && f.Close() == nil && !cube.IsReadOnly(path)
}

// ImportRequest creates or grows a cube.
type ImportRequest struct {
	Cube  string
	Paths []string
	// Samples brings in the embedded studies, in place of Paths.
	Samples bool
	format.Options
}

// Into makes the import in a cube that is open.
func (req ImportRequest) Into(ctx context.Context, s *Session) (format.Report, error) {
	if req.Samples {
		return s.ImportSamples(ctx)
	}
	return s.Import(ctx, req.Paths, req.Options)
}

// ImportInto merges files into a cube. A cube that it had to create is removed
// again if the import fails.
func (caller Caller) ImportInto(ctx context.Context, req ImportRequest) (report format.Report, err error) {
	if err := caller.May("ImportInto"); err != nil {
		return report, err
	}
	s := newSession(nil)
	s.cube, err = cube.Create(ctx, req.Cube)
	created := err == nil
	if errors.Is(err, os.ErrExist) {
		s.cube, err = cube.Open(ctx, req.Cube)
	}
	if err != nil {
		return report, err
	}
	report, err = req.Into(ctx, s)
	if err != nil && created {
		return report, errors.Join(err, s.cube.Discard())
	}
	return report, errors.Join(err, s.Close())
}

// Close cancels any run and releases the cube, unless another session opened it.
func (s *Session) Close() error {
	if s.admitted {
		return nil
	}
	s.board.stopJobs()
	return s.cube.Close()
}

// Path returns the cube's file, or "" for one in memory.
func (s *Session) Path() string { return s.cube.Path() }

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
	return (s.ran.Load() || len(s.undo) > 0) && !s.Stored()
}

// observed notes that cells were executed or measured.
func (s *store) observed() {
	if !s.watched.Load() {
		s.ran.Store(true)
	}
}

// FreeName suggests a file in the working folder that does not exist yet.
// It is named after the cube, unless the extension is a whole name, which starts with neither a dot nor a dash.
func (s *Session) FreeName(extension string) string {
	stem, _, _ := strings.Cut(strings.TrimLeft(s.Title(), "."), ".")
	if strings.IndexAny(extension, ".-") > 0 {
		stem, extension = strings.TrimSuffix(extension, filepath.Ext(extension)), filepath.Ext(extension)
	}
	name := stem + extension
	for n := 2; ; n++ {
		if _, err := os.Lstat(s.Caller.Path(name)); err != nil || s.IsGuest() {
			return name
		}
		name = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
}

// Save makes a new file the session's cube, and returns its name.
func (s *Session) Save(ctx context.Context, path string) (string, error) {
	if err := s.May("Save"); err != nil {
		return path, err
	}
	if filepath.Ext(path) == "" {
		path += cube.Extension
	}
	if !strings.EqualFold(filepath.Ext(path), cube.Extension) {
		return path, fmt.Errorf("a cube's name ends in %s; export writes Parquet and CSV", cube.Extension)
	}
	return path, s.cube.SaveAs(ctx, path)
}
