package runner

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"srmlab/cube"
	"srmlab/runner/internal/driver"
)

// Ledger follows all runs in a context, whichever technique starts them.
type Ledger struct {
	// Earlier, if set, returns other cubes. A cell whose identity one of them has is filled from there.
	Earlier func() []*cube.Cube
	// ShellRuntimes finds runtimes by the variables alone, and never by the programs that a cube remembers, which may be someone else's.
	ShellRuntimes bool
	// Lacking is set by work that a second try may complete: a run without a library, or a request to a model that failed.
	Lacking atomic.Bool
	// Taken, which is needed with Earlier, has the replies of a model that were taken from there, by when each was asked for.
	Taken map[time.Time]bool

	mutex            sync.Mutex
	executed, reused int
	runtimes         []RuntimeChoice
}

// RuntimeChoice is the runtime that a run looked for. Version is empty if there was none.
type RuntimeChoice struct {
	Language, Version string
	Harness           int
}

// Superseded reports whether the variables now lead to another runtime, or this build has another harness.
// A runtime that has gone supersedes nothing.
func (r RuntimeChoice) Superseded(ctx context.Context) bool {
	now, err := driver.Find(ctx, r.Language, "")
	return err == nil && (now.Version != r.Version || r.Harness != driver.Revision)
}

type ledgerKey struct{}

// WithLedger returns a context whose runs are entered in a ledger.
func WithLedger(ctx context.Context, l *Ledger) context.Context {
	return context.WithValue(ctx, ledgerKey{}, l)
}

// LedgerOf returns a context's ledger, or else one that nobody reads.
func LedgerOf(ctx context.Context) *Ledger {
	if l, has := ctx.Value(ledgerKey{}).(*Ledger); has {
		return l
	}
	return new(Ledger)
}

// Totals returns the cells that the runs have filled, and the runtimes that they looked for on this machine.
func (l *Ledger) Totals() (executed, reused int, runtimes []RuntimeChoice) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.executed, l.reused, slices.Clone(l.runtimes)
}

func (l *Ledger) enter(s Summary) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.executed, l.reused = l.executed+s.Executed, l.reused+s.Reused
}

func (l *Ledger) chose(r RuntimeChoice) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if !slices.Contains(l.runtimes, r) {
		l.runtimes = append(l.runtimes, r)
	}
}

// known returns the results that a cube, or an earlier one, has for some sources.
func (l *Ledger) known(ctx context.Context, tx *cube.Tx, digests []string) map[cube.Identity][]cube.Result {
	if l.Earlier == nil {
		return tx.Known(digests)
	}
	all := map[cube.Identity][]cube.Result{}
	for _, earlier := range l.Earlier() {
		var known map[cube.Identity][]cube.Result
		// What cannot be read is executed.
		if earlier.View(ctx, func(tx *cube.Tx) error { known = tx.Known(digests); return nil }) == nil {
			maps.Copy(all, known)
		}
	}
	maps.Copy(all, tx.Known(digests))
	return all
}
