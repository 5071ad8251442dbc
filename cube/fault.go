package cube

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"srmlab/cube/internal/duck"
	"srmlab/cube/lazy"
)

var (
	lockHolder = lazy.Regexp(`\(PID (\d+)\)|$`)
	damage     = lazy.Regexp(`(?i)corrupt|checksum|could not read (enough|all) bytes|serialization error|not a valid duckdb`)
)

// explain words DuckDB's errors about a file for the user.
func explain(path string, err error) error {
	switch text := err.Error(); {
	case strings.Contains(text, "Could not set lock"):
		pid, _ := strconv.Atoi(lockHolder().FindStringSubmatch(text)[1])
		return inUse(path, pid)
	case duck.DiskFull(err) && duck.InScratch(err) && !strings.Contains(text, "/draft"):
		return fmt.Errorf("%s: the disk is full where temporary files go; make room or set TMPDIR, and try again", path)
	case duck.DiskFull(err):
		return fmt.Errorf("%s: the disk is full; what was saved before is safe, so make room and try again", path)
	case strings.Contains(text, "newer version of DuckDB"):
		return fmt.Errorf("%s was written by a newer DuckDB; open it with a newer srmlab", path)
	case damage().MatchString(text):
		first, _, _ := strings.Cut(text, "\n")
		return fmt.Errorf("%s is damaged; restore a copy, or import its sources again (%s)", path, first)
	}
	return fmt.Errorf("%s: %w", path, err)
}

// use runs fn on the database, which it first opens again if DuckDB has given up on it.
func (c *Cube) use(fn func(*duck.DB) error) error {
	if err := c.revive(); err != nil {
		return err
	}
	c.files.RLock()
	defer c.files.RUnlock()
	err := fn(c.db)
	if c.hold != nil {
		_ = c.hold.renew() // fn may have read the cube's file as any other
	}
	c.suspect(err)
	return err
}

// suspect notes whether an error has left the database unusable, as a checkpoint that fails does.
func (c *Cube) suspect(err error) {
	if err != nil && c.hold != nil && c.db.Invalidated() {
		c.broken.Store(true)
	}
}

// revive reads the file and its log again, which have all that was committed. The hold stays meanwhile.
func (c *Cube) revive() error {
	// To wait in Lock would block the readers that a running transaction waits for.
	for deadline := time.Now().Add(5 * time.Second); c.broken.Load(); time.Sleep(5 * time.Millisecond) {
		if c.files.TryLock() {
			defer c.files.Unlock()
			return c.reopen()
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("%s is being opened again after a write that failed; try again", c.Path())
		}
	}
	return nil
}

func (c *Cube) reopen() error {
	if !c.broken.Load() || c.hold == nil {
		return nil
	}
	_ = c.db.Close()
	db, err := duck.Open(context.Background(), c.path, c.hold.readOnly)
	if err != nil {
		return explain(c.path, err)
	}
	c.db = db
	c.broken.Store(false)
	return nil
}
