package cube

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"srmlab/cube/internal/duck"
)

// Extension ends the name of a cube's file.
const Extension = ".srh"

// Cube is an open hypercube. It is safe for concurrent use.
type Cube struct {
	// files is held for reading by every transaction, and for writing while
	// db, path and hold change.
	files sync.RWMutex
	db    *duck.DB
	path  string
	hold  *hold
	// broken is set from when DuckDB gives up on db until it is opened again.
	broken atomic.Bool

	// writer admits one Update at a time, and guards outputs.
	writer sync.Mutex
	// outputs maps the digest of each interned output to its id. It is read
	// when first needed, and dropped when a transaction fails.
	outputs map[string]ID
	// owned is set while the cube has a file open for writing.
	owned atomic.Bool
	// updates counts the calls of Update that have ended.
	updates atomic.Int64
	guests  guests
	// copier admits one copy at a time, since each attaches its file under the same name.
	copier sync.Mutex
}

func newCube(db *duck.DB) *Cube { return &Cube{db: db, guests: newGuests()} }

// New returns an empty cube in memory.
func New(ctx context.Context) (*Cube, error) { return initialise(ctx, duck.Memory) }

func initialise(ctx context.Context, path string) (*Cube, error) {
	db, err := duck.Open(ctx, path, false)
	if err != nil {
		return nil, err
	}
	if err := db.Transact(ctx, func(tx *duck.Tx) error { return migrate(tx, 0) }); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return newCube(db), nil
}

// Open opens the cube at path for this process alone, migrating it if it has
// an older format.
func Open(ctx context.Context, path string) (*Cube, error) {
	if IsReadOnly(path) {
		return nil, fmt.Errorf("%s is read-only; change a copy, which srmlab import NAME%s %[1]s makes", path, Extension)
	}
	h, err := holdCube(path, false)
	if err != nil {
		return nil, err
	}
	duck.Sweep(filepath.Dir(path))
	return h.own(ctx, path)
}

// IsReadOnly reports whether a file is marked as one that nobody writes, which root too then respects.
func IsReadOnly(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode().Perm()&0o222 == 0
}

// own opens a held file for writing.
func (h *hold) own(ctx context.Context, path string) (*Cube, error) {
	c, version, err := h.attach(ctx, path)
	if err != nil {
		return nil, err
	}
	if c, err = c.upgraded(ctx, path, version); err == nil {
		c.owned.Store(true)
	}
	return c, err
}

// OpenReadOnly opens a cube without changing its file, which other readers
// may share. An older format is migrated in memory.
func OpenReadOnly(ctx context.Context, path string) (*Cube, error) {
	c, version, err := share(ctx, path)
	if err != nil || version == FormatVersion() {
		return c, err
	}
	return c.intoMemory(ctx, version)
}

// OpenCopy reads a cube into memory, where it can change while its file does not.
func OpenCopy(ctx context.Context, path string) (*Cube, error) { return orCopy(ctx, path, openCopy) }

func openCopy(ctx context.Context, path string) (*Cube, error) {
	c, version, err := share(ctx, path)
	if err != nil {
		return nil, err
	}
	return c.intoMemory(ctx, version)
}

// intoMemory closes the cube, and returns a copy in the current format.
func (c *Cube) intoMemory(ctx context.Context, version int) (*Cube, error) {
	defer c.hold.release()
	if err := c.db.Close(); err != nil {
		return nil, err
	}
	db, err := duck.Open(ctx, duck.Memory, false)
	if err != nil {
		return nil, err
	}
	if err := db.CopyFrom(ctx, c.path); err != nil {
		return nil, errors.Join(explain(c.path, err), db.Close())
	}
	return newCube(db).upgraded(ctx, c.path, version)
}

func share(ctx context.Context, path string) (c *Cube, version int, err error) {
	h, err := holdCube(path, true)
	if err != nil {
		return nil, 0, err
	}
	return h.attach(ctx, path)
}

func holdCube(path string, readOnly bool) (*hold, error) {
	switch isDuckDB, err := hasMagic(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: no such file; make a cube with srmlab import", path)
	case err != nil:
		return nil, err
	case isDuckDB:
		return acquire(path, readOnly)
	case strings.EqualFold(filepath.Ext(path), Extension):
		return nil, fmt.Errorf("%s is damaged or is not a cube: it does not start as a DuckDB file does", path)
	}
	return nil, fmt.Errorf("%s is not a cube; make one from it with: srmlab import NAME%s %s", path, Extension, path)
}

// attach opens a held file. The hold passes to the cube, or is released.
func (h *hold) attach(ctx context.Context, path string) (c *Cube, version int, err error) {
	db, err := duck.Open(ctx, path, h.readOnly)
	if err != nil {
		h.release()
		return nil, 0, explain(path, err)
	}
	c = newCube(db)
	c.path, c.hold = path, h
	err = db.Transact(ctx, func(tx *duck.Tx) (err error) {
		version, err = versionOf(tx)
		return err
	})
	if err != nil {
		return nil, 0, errors.Join(explain(path, err), c.Close())
	}
	return c, version, nil
}

func (c *Cube) upgraded(ctx context.Context, path string, version int) (*Cube, error) {
	if version < FormatVersion() {
		if err := c.db.Transact(ctx, func(tx *duck.Tx) error { return migrate(tx, version) }); err != nil {
			return nil, errors.Join(explain(path, fmt.Errorf("migrating from format version %d failed, and changed nothing: %w", version, err)), c.Close())
		}
	}
	return c, nil
}

// IsCube reports whether path is meant as a cube, by its name or its content.
func IsCube(path string) bool {
	if strings.EqualFold(filepath.Ext(path), Extension) {
		return true
	}
	isDuckDB, _ := hasMagic(path) // whoever reads the file next reports the fault
	return isDuckDB
}

func hasMagic(path string) (bool, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false, err
	}
	f, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer f.Close()
	var header [12]byte
	_, err = io.ReadFull(f, header[:])
	return err == nil && string(header[8:]) == "DUCK", nil
}

// Path returns the cube's file, or "" for a cube in memory.
func (c *Cube) Path() string {
	c.files.RLock()
	defer c.files.RUnlock()
	return c.path
}

// Close packs what has changed, and releases the cube.
func (c *Cube) Close() error {
	if c.owned.Swap(false) {
		// Every change is stored already, and a cube without packed copies is only slower.
		_ = c.Update(context.Background(), func(tx *Tx) error {
			tx.pack()
			return nil
		})
	}
	c.guests.close()
	c.files.Lock()
	defer c.files.Unlock()
	defer c.shut()
	return c.db.Close()
}

// shut gives up the file for good.
func (c *Cube) shut() {
	c.hold.release()
	c.hold = nil
	c.broken.Store(false)
}

func (c *Cube) transact(ctx context.Context, fn func(*duck.Tx) error) error {
	return c.use(func(db *duck.DB) error {
		err := db.Transact(ctx, fn)
		if c.path != "" && duck.DiskFull(err) && (duck.InScratch(err) || strings.Contains(err.Error(), "/"+filepath.Base(c.path))) {
			return explain(c.path, err)
		}
		// A caller's words stay, unless they blame its input for the cube's damage.
		if cause := duck.Cause(err); c.path != "" && cause != nil {
			text := cause.Error()
			if text == err.Error() || strings.Contains(text, "database file") || strings.Contains(text, "/"+filepath.Base(c.path)+`"`) {
				return explain(c.path, cause)
			}
		}
		return err
	})
}

// Tx is one transaction on a cube.
type Tx struct {
	sql  *duck.Tx
	cube *Cube
	// author is who asked, or empty for the operating system's user.
	author string
	// details go into the log.
	details []string
	// drafts go into the journal.
	drafts []any
}

// SQL gives the packages below cube their bulk access. It is no public interface.
func (tx *Tx) SQL() *duck.Tx { return tx.sql }

// Update runs fn as one transaction: all of it is stored, or none.
func (c *Cube) Update(ctx context.Context, fn func(*Tx) error) error {
	c.writer.Lock()
	defer c.writer.Unlock()
	defer c.updates.Add(1)
	err := c.View(ctx, fn)
	if err != nil {
		c.outputs = nil
	}
	return err
}

// View runs fn on one consistent state of the cube, which it must not change.
func (c *Cube) View(ctx context.Context, fn func(*Tx) error) error {
	return c.transact(ctx, func(tx *duck.Tx) error { return fn(&Tx{sql: tx, cube: c, author: authorIn(ctx)}) })
}

// LogOf returns the path of the file that has an open cube's latest changes.
func LogOf(path string) string { return duck.Log(path) }
