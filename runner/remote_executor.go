package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"

	"srmlab/cube"
	"srmlab/cube/lazy"
	"srmlab/runner/internal/driver"
	"srmlab/runner/internal/library"
	"srmlab/runner/internal/sandbox"
	"srmlab/runner/internal/wire"
)

// Machine says how this machine executes the batches of coordinators, which have no say in it.
type Machine struct {
	// Name is the host's if empty, and Jobs the number of cores if zero.
	Name string
	Jobs int
	// Languages are all that have a runtime here if nil. Commands names their runtimes.
	Languages []string
	Commands  map[string]string
	NoSandbox bool
}

type executor struct {
	Machine
	box   sandbox.Sandbox
	offer wire.Offer

	bench   Bench
	started time.Time
	// fetching keeps two jobs from fetching one library.
	fetching sync.Mutex
}

var notInHostName = lazy.Regexp(`[^\w.-]`)

// Executor sets up the sandbox and finds the runtimes. The warnings name the
// languages that were asked for and cannot run.
func (m Machine) Executor(ctx context.Context) (_ wire.Executor, warnings []string, err error) {
	if m.Name == "" {
		host, _ := os.Hostname()
		m.Name = fmt.Sprintf("%.64s", notInHostName().ReplaceAllString(cmp.Or(host, "worker"), "-"))
	}
	if !hostName().MatchString(m.Name) {
		return nil, nil, fmt.Errorf("%q cannot name a worker; use up to 64 letters, digits, dots and dashes", m.Name)
	}
	e := &executor{Machine: m, started: time.Now()}
	e.offer = wire.Offer{Name: m.Name, Jobs: cmp.Or(m.Jobs, runtime.GOMAXPROCS(0)), Runtimes: map[string]wire.Runtime{}}
	if e.box, err = confinement(m.NoSandbox); err != nil {
		return nil, nil, err
	}
	if !e.box.Namespaces {
		sandbox.Sweep()
	}
	languages := m.Languages
	if len(languages) == 0 {
		languages = driver.Names()
	}
	found, faults := make([]driver.Runtime, len(languages)), make([]error, len(languages))
	var searches sync.WaitGroup
	for i, language := range languages {
		searches.Go(func() { found[i], faults[i] = e.bench.find(ctx, language, m.Commands[language]) })
	}
	searches.Wait()
	for i, language := range languages {
		if faults[i] == nil {
			e.offer.Runtimes[language] = wire.Runtime{Version: found[i].Version, Batch: found[i].Batch}
		} else if len(m.Languages) > 0 || m.Commands[language] != "" {
			warnings = append(warnings, fmt.Sprintf("%s systems are not run on this machine: %v", language, faults[i]))
		}
	}
	return e, warnings, ctx.Err()
}

// Offer says what was found.
func (e *executor) Offer() wire.Offer { return e.offer }

// Execute turns a parcel into a receipt.
func (e *executor) Execute(ctx context.Context, language string, batch []byte, fetch wire.Fetch) ([]byte, error) {
	var p parcel
	err := decode(batch, &p)
	units, fault := p.unpack()
	if err = cmp.Or(err, fault); err != nil {
		return nil, fmt.Errorf("the batch is unreadable: %w", err)
	}
	if _, offered := e.offer.Runtimes[language]; !offered {
		return nil, errors.New("this worker does not run " + language)
	}
	found, err := e.bench.find(ctx, language, e.Commands[language])
	if err != nil {
		return nil, err
	}
	if err := e.equip(ctx, language, units, fetch); err != nil {
		return nil, err
	}
	start := time.Now()
	r := receipt{Host: e.Name, Runtime: strings.ToValidUTF8(found.Version, "\uFFFD")}
	err = e.bench.withWorker(found, e.box, func(w driver.Worker) (err error) {
		r.Units, err = e.perform(ctx, w, units)
		return err
	})
	if err != nil {
		return nil, err
	}
	r.Elapsed = time.Since(start)
	return encode(r)
}

func (e *executor) perform(ctx context.Context, w driver.Worker, units []*unit) ([]receiptUnit, error) {
	if err := w.Compile(ctx, builds(units)); err != nil {
		return nil, err
	}
	done := make([]receiptUnit, len(units))
	for i, u := range units {
		done[i].Limits = limits(u.timeout, e.NoSandbox)
		record := func(t *test) ([]cube.Result, error) {
			rows, err := w.Run(ctx, u.job(t))
			done[i].Results = append(done[i].Results, receiptResult{int(t.id), rows})
			return rows, err
		}
		if err := u.run(false, record, func(filling) {}); err != nil {
			return nil, err
		}
	}
	return done, nil
}

// Rest ends the warm harnesses. Runtimes are then looked for again, since a worker outlives upgrades.
func (e *executor) Rest() {
	// What was found a moment ago spares the first run a second search.
	e.bench.rest(time.Since(e.started) > 10*time.Second)
}

// equip fetches the libraries that a batch requires and this machine lacks.
func (e *executor) equip(ctx context.Context, language string, units []*unit, fetch wire.Fetch) error {
	e.fetching.Lock()
	defer e.fetching.Unlock()
	for _, u := range units {
		for _, r := range library.Required(language, u.source) {
			if err := r.Obtain(func(to io.Writer) error { return fetch(ctx, r.Digest, to) }); err != nil {
				return fmt.Errorf("the library %s cannot be fetched: %w", r.Name, err)
			}
		}
	}
	return nil
}
