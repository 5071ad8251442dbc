package action

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"srmlab/cube"
	"srmlab/cube/bundle"
	"srmlab/runner/publish"
	"srmlab/ui/internal/show"
	"srmlab/ui/internal/study"
)

// Bundled describes a new bundle.
type Bundled struct {
	bundle.Written
	Warnings []string
}

// String says what it holds.
func (b Bundled) String() string {
	return fmt.Sprintf("%s, %s and %s", show.Count(b.Counts.Systems, "system"), show.Count(b.Counts.Tests, "test"), show.Count(b.Counts.Observations, "observation"))
}

// Table has one row.
func (b Bundled) Table() Table {
	c := b.Counts
	return Table{
		Columns: []string{"abstractions", "systems", "tests", "observations", "files", "sha256"},
		Rows:    [][]any{{c.Abstractions, c.Systems, c.Tests, c.Observations, b.Files, Whole(b.Digest)}},
	}
}

// Bundle writes the cube for publication, to a new folder or zip archive, which appears whole or not at all.
func (s *Session) Bundle(ctx context.Context, path string) (Bundled, error) {
	if err := s.May("Bundle"); err != nil {
		return Bundled{}, err
	}
	history, err := s.Script(ctx, ScriptRequest{Discreet: true, anonymous: true})
	if err != nil {
		return Bundled{}, err
	}
	const script = "script/history" + study.ScriptExtension
	return s.bundle(ctx, path, bundle.Request{Script: script, Files: []bundle.File{{Name: script, Text: history.Text}}})
}

func (s *Session) bundle(ctx context.Context, path string, req bundle.Request) (b Bundled, err error) {
	req.Program = Version()
	if home, _ := os.UserHomeDir(); len(home) > 1 {
		req.Private = filepath.Clean(home) + "/"
	}
	write := func() error {
		return s.cube.View(ctx, func(tx *cube.Tx) (err error) {
			if tx.Abstractions() == nil {
				return errors.New("the cube has no abstraction, so there is nothing to bundle; import something first")
			}
			b.Written, err = publish.Write(tx, req)
			return err
		})
	}
	_, absent := os.Lstat(path)
	switch {
	case cube.IsCube(path):
		err = fmt.Errorf("%s is a cube's name; a bundle is a new folder, or ends in .zip", path)
	case !bundle.IsZip(path):
		err = stageFolder(path, func(draft string) error {
			req.Folder = draft
			return write()
		})
	case absent == nil:
		err = fmt.Errorf("%s exists, and is not replaced; name a new archive", path)
	default:
		err = s.WriteFile(ctx, path, func(to io.Writer) error {
			buffered := bufio.NewWriter(to)
			req.Zip = buffered
			return cmp.Or(write(), buffered.Flush())
		})
	}
	b.warn(req.Private)
	return b, err
}

func (b *Bundled) warn(home string) {
	if len(b.Runtimes) == 0 {
		b.Warnings = append(b.Warnings, "srmlab has executed no cell of this cube, so the bundle can be read but not verified")
	}
	var missing []string
	for _, l := range b.Libraries {
		if l.File == "" {
			missing = append(missing, l.Name)
		}
	}
	if missing != nil {
		b.Warnings = append(b.Warnings, "the bundle lacks libraries that this machine no longer keeps, and searching again restores: "+some(missing))
	}
	if b.Revealing != nil {
		b.Warnings = append(b.Warnings, fmt.Sprintf("your home folder, %s, is named in: %s", strings.TrimSuffix(home, "/"), some(b.Revealing)))
	}
}

// equip keeps the libraries of bundles that were imported, so that their systems can run, and returns warnings.
func equip(paths []string) (warnings []string) {
	for _, path := range paths {
		b, err := bundle.Open(path)
		if err == nil {
			err = errors.Join(publish.Equip(b), b.Close())
		}
		if err != nil {
			warnings = append(warnings, fmt.Sprintf("%s: %v", path, err))
		}
	}
	return warnings
}

// BundleOf returns the path of the bundle that a session was opened on, or "".
func BundleOf(s *Session) string {
	if len(s.sources) == 1 && bundle.Is(s.sources[0]) {
		return s.sources[0]
	}
	return ""
}
