package runner

import (
	"context"
	"slices"
	"sync"

	"srmlab/runner/internal/driver"
	"srmlab/runner/internal/sandbox"
)

// Bench keeps runtimes found and harnesses warm, from one piece of work to the next.
// Its zero value is ready, and it is safe for concurrent use.
type Bench struct {
	runtimes sync.Map // by language and command
	mutex    sync.Mutex
	idle     []warm
	outpost  outpost
}

// warm is a worker or a coverer that nobody uses.
type warm struct {
	kind   warmKind
	worker interface{ Close() }
}

type warmKind struct {
	path, version string
	box           sandbox.Sandbox
	purpose       purpose
}

type purpose int

const (
	running purpose = iota
	covering
	tracing
)

// find is driver.Find, once for each runtime that is there.
func (b *Bench) find(ctx context.Context, language, command string) (driver.Runtime, error) {
	if LedgerOf(ctx).ShellRuntimes {
		command = ""
	}
	key := [2]string{language, command}
	if found, known := b.runtimes.Load(key); known {
		return found.(driver.Runtime), nil
	}
	found, err := driver.Find(ctx, language, command)
	if err == nil {
		b.runtimes.Store(key, found)
	}
	return found, err
}

// borrow lends a warm worker of a kind, or a new one, to use. One that failed is not kept.
func borrow[W interface{ Close() }](b *Bench, kind warmKind, create func(sandbox.Sandbox) W, use func(W) error) error {
	var w W
	b.mutex.Lock()
	if i := slices.IndexFunc(b.idle, func(w warm) bool { return w.kind == kind }); i >= 0 {
		w = b.idle[i].worker.(W)
		b.idle = slices.Delete(b.idle, i, i+1)
	} else {
		w = create(kind.box)
	}
	b.mutex.Unlock()
	if err := use(w); err != nil {
		w.Close()
		return err
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.idle = append(b.idle, warm{kind, w})
	return nil
}

func (b *Bench) withWorker(r driver.Runtime, box sandbox.Sandbox, use func(driver.Worker) error) error {
	return borrow(b, warmKind{r.Path, r.Version, box, running}, r.Worker, use)
}

// Close ends the warm harnesses, dismisses any workers and forgets the runtimes. The bench can be used again.
func (b *Bench) Close() {
	b.outpost.close()
	b.rest(true)
}

func (b *Bench) rest(forget bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, w := range b.idle {
		w.worker.Close()
	}
	if b.idle = nil; forget {
		b.runtimes.Clear()
	}
}
