package cube

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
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
	// db and path change.
	files sync.RWMutex
	db    *duck.DB
	path  string

	// writer admits one Update at a time, and guards outputs.
	writer sync.Mutex
	// outputs maps the digest of each interned output to its id. It is read
	// when first needed, and dropped when a transaction fails.
	outputs map[string]ID
	// owned is set while the cube has a file open for writing.
	owned atomic.Bool
}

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
	return &Cube{db: db}, nil
}

// Create makes an empty cube at path, where no file with content may be.
func Create(ctx context.Context, path string) (*Cube, error) {
	err := publish(path, func(draft string) error {
		c, err := initialise(ctx, draft)
		if err != nil {
			return err
		}
		return c.Close()
	})
	if err != nil {
		return nil, err
	}
	return Open(ctx, path)
}

// publish has write make a file beside path and then moves it there, so that
// path never holds half a cube.
func publish(path string, write func(draft string) error) error {
	if info, err := os.Stat(path); err == nil && (info.Size() > 0 || !info.Mode().IsRegular()) {
		return fmt.Errorf("%s already exists; choose another name", path)
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("%s: its folder does not exist", path)
	}
	draft := filepath.Join(filepath.Dir(path), ".srmlab-"+rand.Text()[:8])
	defer os.Remove(draft)
	defer os.Remove(duck.Log(draft))
	if err := write(draft); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	// A log left by an earlier cube of this name would be replayed into this one.
	if err := os.Remove(duck.Log(path)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Rename(draft, path)
}

// Open opens the cube at path for this process alone, migrating it if it has
// an older format.
func Open(ctx context.Context, path string) (*Cube, error) {
	c, version, err := attach(ctx, path, false)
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
	c, version, err := attach(ctx, path, true)
	if err != nil || version == FormatVersion() {
		return c, err
	}
	if err := c.Close(); err != nil {
		return nil, err
	}
	return OpenCopy(ctx, path)
}

// OpenCopy reads a cube into memory, where it can change while its file does not.
func OpenCopy(ctx context.Context, path string) (*Cube, error) {
	original, version, err := attach(ctx, path, true)
	if err != nil {
		return nil, err
	}
	if err := original.Close(); err != nil {
		return nil, err
	}
	db, err := duck.Open(ctx, duck.Memory, false)
	if err != nil {
		return nil, err
	}
	if err := copyDatabase(ctx, db, path, "other", duck.Catalog); err != nil {
		return nil, errors.Join(explain(path, err), db.Close())
	}
	return (&Cube{db: db}).upgraded(ctx, path, version)
}

// copyDatabase attaches the file at path as "other" for the length of one copy.
func copyDatabase(ctx context.Context, db *duck.DB, path, from, to string) error {
	if err := db.Attach(ctx, path, "other", from == "other"); err != nil {
		return err
	}
	err := db.Exec(ctx, "COPY FROM DATABASE "+from+" TO "+to)
	return errors.Join(err, db.Exec(context.WithoutCancel(ctx), "DETACH other"))
}

func attach(ctx context.Context, path string, readOnly bool) (c *Cube, version int, err error) {
	switch isDuckDB, err := hasMagic(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, 0, fmt.Errorf("%s: no such file; make a cube with srmlab import", path)
	case err != nil:
		return nil, 0, err
	case isDuckDB:
	case strings.EqualFold(filepath.Ext(path), Extension):
		return nil, 0, fmt.Errorf("%s is damaged or is not a cube: it does not start as a DuckDB file does", path)
	default:
		return nil, 0, fmt.Errorf("%s is not a cube; make one from it with: srmlab import NAME%s %s", path, Extension, path)
	}
	db, err := duck.Open(ctx, path, readOnly)
	if err != nil {
		return nil, 0, explain(path, err)
	}
	err = db.Transact(ctx, func(tx *duck.Tx) (err error) {
		version, err = versionOf(tx)
		return err
	})
	if err != nil {
		return nil, 0, errors.Join(explain(path, err), db.Close())
	}
	return &Cube{db: db, path: path}, version, nil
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

// ErrInUse is why a cube that another process holds cannot be opened.
var ErrInUse = errors.New("in use by another process")

var (
	lockHolder = regexp.MustCompile(`\(PID \d+\)`)
	damage     = regexp.MustCompile(`(?i)corrupt|checksum|could not read (enough|all) bytes|serialization error|not a valid duckdb`)
)

// explain words DuckDB's errors about a file for the user.
func explain(path string, err error) error {
	switch text := err.Error(); {
	case strings.Contains(text, "Could not set lock"):
		return fmt.Errorf("%s is %w %s; close that one first", path, ErrInUse, lockHolder.FindString(text))
	case strings.Contains(text, "newer version of DuckDB"):
		return fmt.Errorf("%s was written by a newer DuckDB; open it with a newer srmlab", path)
	case damage.MatchString(text):
		first, _, _ := strings.Cut(text, "\n")
		return fmt.Errorf("%s is damaged; restore a copy, or import its sources again (%s)", path, first)
	}
	return fmt.Errorf("%s: %w", path, err)
}

// Path returns the cube's file, or "" for a cube in memory.
func (c *Cube) Path() string {
	c.files.RLock()
	defer c.files.RUnlock()
	return c.path
}

// SaveAs writes the cube to a new file, which from then on is the cube.
func (c *Cube) SaveAs(ctx context.Context, path string) error {
	c.files.Lock()
	defer c.files.Unlock()
	err := publish(path, func(draft string) error { return copyDatabase(ctx, c.db, draft, duck.Catalog, "other") })
	if err != nil {
		return err
	}
	saved, err := Open(ctx, path)
	if err != nil {
		return err
	}
	old := c.db
	c.db, c.path = saved.db, path
	c.owned.Store(true)
	return old.Close()
}

// Close packs what has changed, and releases the cube.
func (c *Cube) Close() (err error) {
	if c.owned.Swap(false) {
		err = c.Update(context.Background(), func(tx *Tx) error {
			tx.pack()
			return nil
		})
	}
	c.files.Lock()
	defer c.files.Unlock()
	return errors.Join(err, c.db.Close())
}

func (c *Cube) transact(ctx context.Context, fn func(*duck.Tx) error) error {
	c.files.RLock()
	defer c.files.RUnlock()
	err := c.db.Transact(ctx, fn)
	// A caller's words stay, unless they blame its input for the cube's damage.
	if cause := duck.Cause(err); c.path != "" && cause != nil {
		text := cause.Error()
		if text == err.Error() || strings.Contains(text, "database file") || strings.Contains(text, "/"+filepath.Base(c.path)+`"`) {
			return explain(c.path, cause)
		}
	}
	return err
}

// Tx is one transaction on a cube.
type Tx struct {
	sql  *duck.Tx
	cube *Cube
	// author is who asked, or empty for the operating system's user.
	author string
	// details go into the log.
	details []string
}

// SQL gives the packages below cube their bulk access. It is no public interface.
func (tx *Tx) SQL() *duck.Tx { return tx.sql }

// Update runs fn as one transaction: all of it is stored, or none.
func (c *Cube) Update(ctx context.Context, fn func(*Tx) error) error {
	c.writer.Lock()
	defer c.writer.Unlock()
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
