package cube

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"srmlab/cube/internal/duck"
)

// Limits bound a guest's query.
type Limits struct {
	Time time.Duration
	// Memory is in bytes. The result may take a quarter of it.
	Memory int64
}

// confinedAtOnce bounds the guests' queries that run together.
const confinedAtOnce = 4

// guests is what confined queries share. They read a snapshot, since the
// settings that lock DuckDB down would stop the cube's own writes.
type guests struct {
	// running has an element for each query.
	running chan struct{}
	// turn is a lock on the fields below, for which one can stop waiting.
	turn chan struct{}
	// snapshot has no name on disk. It is gone once it is closed here and its last query has ended.
	snapshot *os.File
	// updates is the cube's count when the snapshot was begun.
	updates int64
}

func newGuests() guests {
	return guests{running: make(chan struct{}, confinedAtOnce), turn: make(chan struct{}, 1)}
}

func (g *guests) close() {
	g.turn <- struct{}{}
	g.drop()
	<-g.turn
}

func (g *guests) drop() {
	if g.snapshot != nil {
		_ = g.snapshot.Close()
		g.snapshot = nil
	}
}

func (c *Cube) askConfined(ctx context.Context, q duck.Query, limits Limits) error {
	if limits.Time <= 0 || limits.Memory <= 0 {
		return errors.New("a confined query needs a limit of time and one of memory")
	}
	updates := c.updates.Load()
	select {
	case c.guests.running <- struct{}{}:
	case <-time.After(limits.Time):
		return fmt.Errorf("the limit of %d guests' queries at once is reached; try again", confinedAtOnce)
	case <-ctx.Done():
		return ctx.Err()
	}
	// The place is given up before the rows are read, which a guest may be slow to do.
	ended, err := c.runConfined(ctx, q, limits, updates)
	<-c.guests.running
	if err != nil {
		return err
	}
	return ended.Deliver(ctx)
}

// runConfined runs a query to its end, on a snapshot that has at least so many updates.
func (c *Cube) runConfined(ctx context.Context, q duck.Query, limits Limits, updates int64) (*duck.Confined, error) {
	select {
	case c.guests.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	var err error
	if c.guests.snapshot == nil || c.guests.updates < updates {
		err = c.takeSnapshot(ctx)
	}
	timed, cancel := context.WithTimeout(ctx, limits.Time)
	defer cancel()
	var query *duck.Confined
	bounds := duck.Bounds{Memory: limits.Memory, Result: limits.Memory / 4}
	if err == nil {
		query, err = duck.Confine(timed, c.guests.snapshot, q, bounds)
	}
	if <-c.guests.turn; err == nil {
		err = query.Wait()
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("the query passed the time limit of %v; ask for less", limits.Time)
	case errors.Is(err, duck.ErrMemory):
		return nil, fmt.Errorf("the query passed the memory limit of %s; ask for less", mebibytes(bounds.Memory))
	case errors.Is(err, duck.ErrSize):
		return nil, fmt.Errorf("the result passed the size limit of %s; ask for fewer rows or columns, or use export", mebibytes(bounds.Result))
	}
	return query, err
}

func mebibytes(bytes int64) string { return fmt.Sprintf("%.6g MiB", float64(bytes)/(1<<20)) }

// takeSnapshot words its errors for a guest, who is told no path.
func (c *Cube) takeSnapshot(ctx context.Context) (err error) {
	c.guests.drop()
	c.guests.updates = c.updates.Load()
	switch c.guests.snapshot, err = c.namelessCopy(ctx); {
	case err == nil:
		return nil
	case duck.DiskFull(err):
		return errors.New("the host's disk is full, so the cube cannot be copied for guests' SQL; tell its owner")
	}
	return errors.New("the cube cannot be copied to the host's temporary folder for guests' SQL; tell its owner")
}

// hideFolders blanks the host's paths. An UPDATE would leave them in the column's statistics.
const hideFolders = `ALTER TABLE other.srm_test ALTER folder TYPE VARCHAR USING '';
	ALTER TABLE other.srm_system ALTER folder TYPE VARCHAR USING '';
	ALTER TABLE other.srm_precondition ALTER folder TYPE VARCHAR USING '';
	DROP TABLE other.srm_setting;
	DROP TABLE other.srm_journal`

func (c *Cube) namelessCopy(ctx context.Context) (*os.File, error) {
	scratch, err := duck.NewScratch(os.TempDir())
	if err != nil {
		return nil, err
	}
	defer scratch.Remove()
	path := filepath.Join(scratch.Path, "snapshot")
	if err := c.copyTo(ctx, path, hideFolders); err != nil {
		return nil, err
	}
	return os.Open(path)
}
