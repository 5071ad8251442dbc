package action

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"srmlab/cube"
	"srmlab/cube/lazy"
	"srmlab/ui/internal/paths"
)

// WriteFile makes a file that appears whole or not at all, and never in the
// place of a cube or of what the session was opened on.
func (s *Session) WriteFile(ctx context.Context, path string, write func(io.Writer) error) error {
	if err := s.May("WriteFile"); err != nil {
		return err
	}
	if err := s.CheckTarget(path); err != nil {
		return err
	}
	return s.Caller.WriteFile(ctx, path, write)
}

// WriteFile makes a file that appears whole or not at all, and never in the place of a cube.
func (caller Caller) WriteFile(ctx context.Context, path string, write func(io.Writer) error) error {
	if err := caller.May("WriteFile"); err != nil {
		return err
	}
	return stage(ctx, path, func(draft string) error {
		f, err := os.OpenFile(draft, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(f), f.Close())
	})
}

// stage is WriteFile for a writer that needs a file's name, as DuckDB does. The draft exists, and is empty.
func stage(ctx context.Context, path string, write func(draft string) error) error {
	if err := CheckTarget(path); err != nil {
		return err
	}
	// The link stays, and the file behind it is replaced.
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		target = path
	}
	draft, err := filepath.Abs(filepath.Join(filepath.Dir(target), ".srmlab-"+rand.Text()[:8]))
	if err != nil {
		return err
	}
	defer os.Remove(draft)
	if err = os.WriteFile(draft, nil, 0o666); err == nil {
		err = write(draft)
	}
	if old, absent := os.Stat(target); err == nil && absent == nil {
		err = os.Chmod(draft, old.Mode().Perm())
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == draft {
		return fmt.Errorf("%s cannot be written: %w", path, failed.Err)
	}
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return os.Rename(draft, target)
}

// CheckTarget refuses a path at which a file would destroy a cube or the session's source.
func (s *Session) CheckTarget(path string) error {
	if err := s.MayReach("files"); err != nil {
		return err
	}
	return CheckTarget(path, append([]string{s.cube.Path()}, s.sources...)...)
}

const importablePattern = `(?i)\.(csv|tsv|xlsx|jsonl?|parquet|gz|txt|lql|py|java|js|go)$`

var importable = lazy.Regexp(importablePattern)

// CheckTarget refuses a path at which a file would destroy a cube or one of the sources, which may be folders.
func CheckTarget(path string, sources ...string) error {
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("%s: its folder does not exist", path)
	}
	target, err := os.Stat(path)
	if err != nil {
		return nil //nolint:nilerr // there is nothing to replace
	}
	for _, source := range sources {
		switch info, err := os.Stat(source); {
		case err != nil:
		case os.SameFile(info, target):
			return fmt.Errorf("%s is what is being exported; choose another name", path)
		case info.IsDir() && importable().MatchString(path) && strings.HasPrefix(paths.Resolved(path), paths.Resolved(source)+string(filepath.Separator)):
			return fmt.Errorf("%s is in %s, which is being exported, and is not replaced; choose another name", path, source)
		}
	}
	if !target.Mode().IsRegular() || cube.IsCube(path) {
		return fmt.Errorf("%s is a cube or not a plain file, and is not replaced; choose another name", path)
	}
	return nil
}

// stageFolder makes a folder, which appears whole or not at all.
func stageFolder(name string, write func(draft string) error) error {
	path, err := filepath.Abs(name)
	if err != nil {
		return err
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("%s: its folder does not exist", name)
	}
	if entries, err := os.ReadDir(path); len(entries) > 0 || err != nil && !errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("%s exists, and is not replaced; name a new or empty folder", name)
	}
	draft := filepath.Join(filepath.Dir(path), ".srmlab-"+rand.Text()[:8])
	if err := os.Mkdir(draft, 0o777); err != nil {
		return fmt.Errorf("%s cannot be written: %w", name, errors.Unwrap(err))
	}
	defer os.RemoveAll(draft)
	if err := write(draft); err != nil {
		return err
	}
	// Unlike os.Rename, this takes the place of an empty folder.
	return syscall.Rename(draft, path)
}
