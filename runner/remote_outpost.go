package runner

import (
	"cmp"
	"context"
	"sync"

	"srmlab/runner/internal/driver"
	"srmlab/runner/internal/wire"
)

// openQueue starts a queue, with this machine's own jobs if it has any. The commands are for those.
func openQueue(ctx context.Context, options Options, languages []string, commands map[string]string) (_ wire.Queue, err error) {
	var own wire.Executor
	var warnings []string
	if options.Jobs > 0 {
		machine := Machine{Jobs: options.Jobs, Languages: languages, Commands: commands, NoSandbox: options.NoSandbox}
		if own, warnings, err = machine.Executor(ctx); err != nil {
			return nil, err
		}
	}
	if languages == nil {
		languages = driver.Names()
	}
	queue, err := options.Remote.Open(ctx, languages, own)
	if err != nil {
		return nil, err
	}
	for _, text := range warnings {
		queue.Tell("warning: %s", text)
	}
	return queue, nil
}

// outpost is the queue that a bench holds open from its first trial on, so that workers stay warm for
// the next ones and for the run that follows. Several dispatchers can use it at once, each as a tenant.
type outpost struct {
	// opening is held while the queue is opened or closed.
	opening sync.Mutex
	held    *heldQueue
	// runtimes has, by language, the version with which a worker last answered a trial.
	runtimes sync.Map
}

// join returns a share of the queue. If none is held, it opens one, or returns nil unless it may.
func (o *outpost) join(ctx context.Context, options Options, mayOpen bool) (*tenant, error) {
	o.opening.Lock()
	defer o.opening.Unlock()
	if t := o.held.admit(ctx); t != nil || !mayOpen {
		return t, nil
	}
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, end)
	queue, err := openQueue(life, options, nil, options.Commands)
	if stop(); err != nil {
		end()
		return nil, err
	}
	o.held = &heldQueue{Queue: queue, end: end, ended: make(chan struct{}), tenants: map[*tenant]bool{}, addressees: map[int]addressee{}}
	t := o.held.admit(ctx)
	go o.held.route(life)
	return t, nil
}

func (o *outpost) close() {
	o.opening.Lock()
	defer o.opening.Unlock()
	if o.held != nil {
		o.held.end()
		<-o.held.ended
	}
}

// dispatch does all of a dispatcher's work, on the bench's queue or else on one of its own.
func (d *dispatcher) dispatch(ctx context.Context, options Options, commands map[string]string, hold bool) error {
	t, err := options.Bench.outpost.join(ctx, options, hold)
	if d.queue = t; t == nil && err == nil {
		d.queue, err = openQueue(ctx, options, d.languages(), commands)
	}
	if err != nil {
		return err
	}
	err = d.run(ctx)
	return cmp.Or(d.queue.Close(), err)
}
