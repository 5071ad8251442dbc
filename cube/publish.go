package cube

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"srmlab/cube/internal/duck"
)

// Create makes an empty cube at path. If a file with content is there, or
// another process makes one first, the error is fs.ErrExist or ErrInUse.
func Create(ctx context.Context, path string) (*Cube, error) {
	return publish(ctx, path, func(draft string) error {
		c, err := initialise(ctx, draft)
		if err != nil {
			return err
		}
		// Closing would keep quiet about a checkpoint that fails.
		return errors.Join(c.db.Exec(ctx, "CHECKPOINT "+duck.Catalog), c.Close())
	})
}

// SaveAs writes the cube to a new file, which from then on is the cube.
func (c *Cube) SaveAs(ctx context.Context, path string) error {
	c.files.Lock()
	defer c.files.Unlock()
	saved, err := publish(ctx, path, func(draft string) error { return c.db.CopyTo(ctx, draft) })
	if err != nil {
		c.suspect(err)
		return err
	}
	defer c.hold.release()
	old := c.db
	c.db, c.path, c.hold = saved.db, path, saved.hold
	c.owned.Store(true)
	return old.Close()
}

// Discard removes the file of a cube that is open for writing, and closes it.
// No other process can put anything into it between the two.
func (c *Cube) Discard() error {
	if !c.owned.Swap(false) {
		return errors.Join(errors.New("only its writer can discard a cube"), c.Close())
	}
	c.guests.close()
	c.files.Lock()
	defer c.files.Unlock()
	defer c.shut()
	return errors.Join(c.db.Close(), os.RemoveAll(duck.Log(c.path)), os.Remove(c.path))
}

type existsError string

func (path existsError) Error() string { return string(path) + " already exists; choose another name" }
func (existsError) Unwrap() error      { return fs.ErrExist }

// vacant refuses a path that holds anything but an empty file.
func vacant(path string) error {
	if info, err := os.Stat(path); err == nil && (info.Size() > 0 || !info.Mode().IsRegular()) {
		return existsError(path)
	}
	return nil
}

// publish has write make a file beside path, moves it there and opens it. So path
// never holds half a cube, and the cube is held from the moment that it has a name.
func publish(ctx context.Context, path string, write func(draft string) error) (*Cube, error) {
	// A log that is there before its cube was left by an earlier one, and would be replayed into this.
	_, noLog := os.Lstat(duck.Log(path))
	if err := vacant(path); err != nil {
		return nil, err
	}
	if noLog == nil {
		if err := os.Remove(duck.Log(path)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	folder := filepath.Dir(path)
	if _, err := os.Stat(folder); err != nil {
		return nil, fmt.Errorf("%s: its folder does not exist", path)
	}
	scratch, err := duck.NewScratch(folder)
	if err != nil {
		return nil, explain(path, fmt.Errorf("its folder cannot be written: %w", errors.Unwrap(err)))
	}
	defer scratch.Remove()
	draft := filepath.Join(scratch.Path, "draft")
	if err := write(draft); err != nil {
		return nil, explain(path, err)
	}
	h, err := acquire(draft, false)
	if err != nil {
		return nil, explain(path, err)
	}
	if err = h.file.Sync(); err == nil {
		err = place(draft, path)
	}
	if err != nil {
		h.release()
		return nil, err
	}
	syncFolder(folder)
	return h.own(ctx, path)
}

// place gives draft the name path, and replaces nothing but an empty file.
func place(draft, path string) error {
	if os.Link(draft, path) == nil {
		return nil
	}
	// A file is there, or this file system has no links.
	if err := vacant(path); err != nil {
		return err
	}
	empty, err := acquire(path, false)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	defer empty.release()
	if err := vacant(path); err != nil {
		return err
	}
	if err := os.Rename(draft, path); err != nil {
		return explain(path, err)
	}
	return nil
}

// syncFolder makes a new name outlast a power cut, on the file systems that can.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}
