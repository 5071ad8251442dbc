package duck

import (
	"bufio"
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// A confined query runs in a process of its own, which is this program started
// again. DuckDB's memory limit does not cover what a function such as repeat
// allocates, and it notices an interrupt only between calls of functions, so
// only ending a process keeps either limit. No state outlives the query.

// confinedName is what the program is called when it is to answer one query.
const confinedName = "srmlab-confined-sql"

// The statuses with which that process fails.
const (
	exitRefused = 10 + iota // the reason is on standard error
	exitMemory
	exitSize
)

// The limits that a confined query can pass.
var (
	ErrMemory = errors.New("out of memory")
	ErrSize   = errors.New("the result is too large")
)

// Bounds are the bytes that a confined query may use, and return.
type Bounds struct{ Memory, Result int64 }

// cellCost is what a cell counts besides its text, so that empty ones are bounded too.
const cellCost = 16

type request struct {
	Query  Query
	Bounds Bounds
}

// Confined is a query that has started.
type Confined struct {
	ctx            context.Context
	cmd            *exec.Cmd
	query          Query
	result, reason bytes.Buffer
}

// Confine starts a query that can read the database in file and nothing else, until ctx ends.
// The file needs no name, and may be closed at once.
func Confine(ctx context.Context, file *os.File, q Query, b Bounds) (*Confined, error) {
	program := "/proc/self/exe" // which outlasts an upgrade
	if runtime.GOOS != "linux" {
		program, _ = os.Executable() // Start reports the lack of one
	}
	c := &Confined{ctx: ctx, cmd: exec.CommandContext(ctx, program), query: q}
	c.cmd.Args, c.cmd.Dir, c.cmd.Env = []string{confinedName}, "/", []string{}
	if zone := os.Getenv("TZ"); zone != "" {
		c.cmd.Env = []string{"TZ=" + zone}
	}
	c.cmd.Stdout, c.cmd.Stderr, c.cmd.ExtraFiles = &c.result, &c.reason, []*os.File{file}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(request{q, b}); err != nil {
		return nil, err
	}
	input, err := c.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := c.cmd.Start(); err != nil {
		return nil, err
	}
	go encoded.WriteTo(input) //nolint:errcheck // Wait says why the process did not read
	return c, nil
}

// Wait returns when the query has ended.
func (c *Confined) Wait() error {
	err := c.cmd.Wait()
	switch status := c.cmd.ProcessState.ExitCode(); {
	case status == 0:
		return nil
	case c.ctx.Err() != nil:
		return c.ctx.Err()
	case status == exitRefused:
		return errors.New(c.reason.String())
	case status == exitMemory:
		return ErrMemory
	case status == exitSize:
		return ErrSize
	}
	return fmt.Errorf("DuckDB crashed on this query (%w), which harmed nothing else; try it in another form", err)
}

// Deliver passes on the result of a query that has ended well.
func (c *Confined) Deliver(ctx context.Context) error {
	decoder := gob.NewDecoder(&c.result)
	var fields []Field
	if err := decoder.Decode(&fields); err != nil {
		return err
	}
	c.query.Fields(fields)
	for c.result.Len() > 0 && ctx.Err() == nil {
		var row []Cell
		if err := decoder.Decode(&row); err != nil {
			return err
		}
		if err := c.query.Row(row); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// This is in init so that any program which imports the cube can confine a query.
func init() {
	if len(os.Args) != 1 || os.Args[0] != confinedName {
		return
	}
	err := answer()
	switch {
	case err == nil:
		syscall.Exit(0) // os.Exit would wait a second for the race detector
	case outOfMemory().MatchString(err.Error()):
		os.Exit(exitMemory)
	}
	fmt.Fprintf(os.Stderr, "%.4000s", refusedFile().ReplaceAllString(err.Error(), "a guest's SQL reads the cube and no file; SHOW TABLES lists what there is"))
	os.Exit(exitRefused)
}

func answer() error {
	var req request
	if err := gob.NewDecoder(os.Stdin).Decode(&req); err != nil {
		return err
	}
	go func() {
		// The input ends when the asking process does, even if that is killed.
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
	ctx := context.Background()
	db, err := openLocked(ctx, "/dev/fd/3", req.Bounds.Memory)
	if err != nil {
		return err
	}
	go watchMemory(ownMemory() + req.Bounds.Memory)

	out := bufio.NewWriter(os.Stdout)
	encoder, room := gob.NewEncoder(out), req.Bounds.Result
	spend := func(text string) {
		if room -= int64(len(text)) + cellCost; room < 0 {
			os.Exit(exitSize)
		}
	}
	var unsent error
	req.Query.Fields = func(fields []Field) {
		for _, f := range fields {
			spend(f.Name)
		}
		unsent = encoder.Encode(fields)
	}
	req.Query.Row = func(row []Cell) error {
		for _, cell := range row {
			spend(cell.String)
		}
		return encoder.Encode(row)
	}
	return errors.Join(db.Ask(ctx, req.Query), unsent, out.Flush())
}

// openLocked opens a database in an instance that can touch no other file, and cannot be told otherwise.
func openLocked(ctx context.Context, path string, memory int64) (*DB, error) {
	// DuckDB fills its share with cached blocks. The rest is for what it does not count.
	db, err := start(url.Values{"threads": {"2"}, "memory_limit": {fmt.Sprint(memory/4*3, "B")}})
	if err != nil {
		return nil, err
	}
	if err := db.attach(ctx, path, Catalog, true); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	// Without external access alone, the database's own file and its log could still be reached.
	err = db.Exec(ctx, `SET temp_directory = ''; SET allow_persistent_secrets = false; SET allow_community_extensions = false;
		SET enable_external_access = false; SET disabled_filesystems = 'LocalFileSystem'; SET lock_configuration = true`)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func watchMemory(limit int64) {
	for range time.Tick(2 * time.Millisecond) {
		if ownMemory() > limit {
			os.Exit(exitMemory)
		}
	}
}

// ownMemory returns the resident bytes that no file backs, or 0 where the system does not say.
func ownMemory() int64 {
	var size, resident, shared int64
	text, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(text), &size, &resident, &shared)
	return (resident - shared) * int64(os.Getpagesize())
}
