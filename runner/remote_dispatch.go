package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"srmlab/runner/internal/library"
	"srmlab/runner/internal/wire"
)

const (
	// Systems that need no compiler travel in batches that take about batchTime:
	// long enough to hide the exchange, and short enough to lose little.
	batchTime   = 250 * time.Millisecond
	maxLooseFit = 64
	// These bound what a worker may claim.
	maxOfferedBatch, maxOfferedJobs = 1000, 1024
	// grace is how long workers have to answer before the user is told that they are awaited.
	grace = time.Second
)

// lane is the work in one language.
type lane struct {
	// waiting has the references first, and suspects the units of a failed batch, which travel alone.
	waiting, suspects []*unit
	// out counts the batches that are not answered yet.
	out int
	// fit is the number of units that take batchTime, at the last batch's pace.
	fit     int
	awaited bool
	// executed counts cells by runtime and host.
	executed map[string]map[string]int
}

// dispatcher cuts batches as workers become free, and checks their replies.
type dispatcher struct {
	queue    wire.Queue
	complete bool
	filled   chan<- filling
	lanes    map[string]*lane
	// out holds the batches that are not answered yet. A reply to any other is dropped.
	out    map[int]shipment
	lastID int
	// notes collects warnings apart from the plan's summary, which the committer owns.
	notes Summary
	// gaveUp is why a unit was last given up.
	gaveUp string
}

func newDispatcher(complete bool, filled chan<- filling) *dispatcher {
	return &dispatcher{complete: complete, filled: filled, lanes: map[string]*lane{}, out: map[int]shipment{}}
}

// distribute fills the plan's cells through workers, and returns warnings.
func distribute(ctx context.Context, p *plan, options Options, filled chan<- filling) (warnings []string, err error) {
	options, done := options.WithBench()
	defer done()
	d := newDispatcher(options.Complete, filled)
	for _, reference := range []bool{true, false} {
		for _, u := range p.units {
			if u.reference == reference {
				d.add(u)
			}
		}
	}
	if len(d.lanes) == 0 {
		return nil, nil
	}
	err = d.dispatch(ctx, options, p.commands, false)
	d.report()
	return d.notes.Warnings, err
}

func (d *dispatcher) add(u *unit) {
	if d.reuse(u) {
		return
	}
	if d.lanes[u.language] == nil {
		d.lanes[u.language] = &lane{fit: 1, executed: map[string]map[string]int{}}
	}
	d.lanes[u.language].waiting = append(d.lanes[u.language].waiting, u)
}

func (d *dispatcher) languages() []string { return slices.Sorted(maps.Keys(d.lanes)) }

// reuse fills a unit that needs nothing executed, and reports whether it was one.
func (d *dispatcher) reuse(u *unit) bool {
	all, ok := u.fromKnown(d.complete)
	for _, f := range all {
		d.filled <- f
	}
	return ok
}

func (d *dispatcher) run(ctx context.Context) error {
	patient, languages := time.After(grace), d.languages()
	for {
		workers, busy := d.queue.Workers(), false
		for _, language := range languages {
			l := d.lanes[language]
			jobs, limit := capacity(workers, language)
			// One batch in reserve for each job keeps workers busy, and little is left over from a killed run.
			for l.out < 2*jobs && len(l.waiting)+len(l.suspects) > 0 {
				if err := d.send(language, l.cut(jobs, limit)); err != nil {
					return err
				}
			}
			left := l.out+len(l.waiting)+len(l.suspects) > 0
			awaited := left && jobs == 0 && patient == nil
			if awaited && !l.awaited {
				d.queue.Tell("waiting for a worker that runs %s", language)
			}
			l.awaited, busy = awaited, busy || left
		}
		if !busy {
			return nil
		}
		select {
		case reply, open := <-d.queue.Replies():
			if !open {
				return cmp.Or(ctx.Err(), errors.New("the queue has closed"))
			}
			d.settle(reply)
		case <-d.queue.Changed():
		case <-patient:
			patient = nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// capacity returns the jobs that can run a language, and the size of batch that it compiles well.
func capacity(workers []wire.Offer, language string) (jobs, limit int) {
	for _, w := range workers {
		if r, has := w.Runtimes[language]; has {
			jobs, limit = jobs+min(max(w.Jobs, 1), maxOfferedJobs), min(max(limit, r.Batch), maxOfferedBatch)
		}
	}
	return jobs, limit
}

// cut takes the next batch. Batches shrink toward the end, so that no job is left waiting for another's last one.
func (l *lane) cut(jobs, limit int) (batch []*unit) {
	if len(l.suspects) > 0 {
		batch, l.suspects = l.suspects[:1], l.suspects[1:]
		return batch
	}
	share := len(l.waiting) / (2 * jobs)
	size := min(l.fit, max(1, share))
	if limit > 1 {
		size = min(limit, max(1, limit/4, share))
		if free := jobs - l.out; free > 0 && len(l.waiting) <= limit*free && len(l.executed) == 0 {
			size = (len(l.waiting) + free - 1) / free // a short run compiles once in each job
		}
	}
	batch = l.waiting[:min(size, len(l.waiting))]
	if i := slices.IndexFunc(batch, func(u *unit) bool { return u.reference != batch[0].reference }); i > 0 {
		batch = batch[:i]
	}
	l.waiting = l.waiting[len(batch):]
	return batch
}

func (d *dispatcher) send(language string, units []*unit) error {
	sent, p := pack(units, d.complete)
	body, err := encode(p)
	if err != nil {
		return err
	}
	for _, u := range units {
		for _, required := range library.Required(language, u.source) {
			d.queue.Share(required.Digest)
		}
	}
	d.lastID++
	d.out[d.lastID] = sent
	d.lanes[language].out++
	return d.queue.Send(language, d.lastID, body)
}

// settle takes the first reply to a batch.
func (d *dispatcher) settle(reply wire.Reply) {
	sent, awaited := d.out[reply.Batch]
	if !awaited {
		return
	}
	delete(d.out, reply.Batch)
	l := d.lanes[sent.units[0].language]
	l.out--
	if reply.Fault != "" {
		d.fail(l, sent.units, fmt.Sprintf("%.500s", reply.Fault))
		return
	}
	var r receipt
	var all []filling
	err := decode(reply.Body, &r)
	if err == nil {
		all, err = sent.accept(r, d.complete)
	}
	if err != nil {
		d.fail(l, sent.units, fmt.Sprintf("the reply of worker %.64q was refused: %v", r.Host, err))
		return
	}
	l.fit = min(2*l.fit, maxLooseFit, max(1, int(batchTime*time.Duration(len(sent.units))/max(r.Elapsed, 1))))
	if l.executed[r.Runtime] == nil {
		l.executed[r.Runtime] = map[string]int{}
	}
	for _, f := range all {
		if !f.skipped() && !f.reused {
			l.executed[r.Runtime][r.Host]++
		}
		d.filled <- f
	}
}

// fail gives up a system that failed alone. Those of a larger batch get another chance, one by one.
func (d *dispatcher) fail(l *lane, units []*unit, cause string) {
	if len(units) > 1 {
		d.queue.Tell("a batch of %d systems failed, so each is tried alone: %s", len(units), cause)
		l.suspects = append(l.suspects, units...)
		return
	}
	d.gaveUp = cause
	d.notes.warn("%s is not run, and another run will try again: %s", units[0].name, cause)
}

func (d *dispatcher) report() {
	for _, language := range d.languages() {
		executed := d.lanes[language].executed
		runtimes := slices.Sorted(maps.Keys(executed))
		for _, runtime := range runtimes {
			var shares []string
			for _, host := range slices.Sorted(maps.Keys(executed[runtime])) {
				shares = append(shares, fmt.Sprintf("%d on %s", executed[runtime][host], host))
			}
			d.queue.Tell("cells executed with %.100s: %s", runtime, strings.Join(shares, ", "))
		}
		if len(runtimes) > 1 {
			d.notes.warn("the workers have %d different runtimes for %s, which may behave differently; each cell records its own", len(runtimes), language)
		}
	}
}
