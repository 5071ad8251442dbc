package runner

import (
	"context"
	"sync"

	"srmlab/runner/internal/wire"
)

// heldQueue passes each reply to the dispatcher that awaits it.
type heldQueue struct {
	wire.Queue
	end context.CancelFunc
	// ended is closed once the queue is, and fault then says why if that was a failure.
	ended chan struct{}
	fault error

	mutex   sync.Mutex
	tenants map[*tenant]bool
	// addressees has, by its number in the queue, each batch that is not answered yet.
	addressees map[int]addressee
	lastID     int
	closing    bool
}

type addressee struct {
	*tenant
	batch int
}

// tenant is one dispatcher's share of a held queue.
type tenant struct {
	*heldQueue
	replies       chan wire.Reply
	changed, left chan struct{}
	ctx           context.Context
	stop          func() bool
}

// admit returns nil if there is no queue any more.
func (h *heldQueue) admit(ctx context.Context) *tenant {
	if h == nil {
		return nil
	}
	h.mutex.Lock()
	if h.tenants == nil || h.closing {
		h.mutex.Unlock()
		<-h.ended // the next may need its port
		return nil
	}
	defer h.mutex.Unlock()
	t := &tenant{heldQueue: h, replies: make(chan wire.Reply), changed: make(chan struct{}, 1), left: make(chan struct{}), ctx: ctx}
	h.tenants[t], t.stop = true, context.AfterFunc(ctx, h.abandon)
	return t
}

// abandon ends the queue once all its tenants are cancelled, which is what makes workers drop their batches.
func (h *heldQueue) abandon() {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for t := range h.tenants {
		if t.ctx.Err() == nil {
			return
		}
	}
	h.closing = true
	h.end()
}

func (h *heldQueue) route(life context.Context) {
	for open := true; open; {
		var reply wire.Reply
		select {
		case reply, open = <-h.Replies():
			h.deliver(life, reply)
		case <-h.Changed():
			h.mutex.Lock()
			for t := range h.tenants {
				select {
				case t.changed <- struct{}{}:
				default:
				}
			}
			h.mutex.Unlock()
		case <-life.Done():
			open = false
		}
	}
	h.fault = h.Close()
	h.end()
	h.mutex.Lock()
	defer h.mutex.Unlock()
	close(h.ended)
	for t := range h.tenants {
		close(t.replies)
	}
	h.tenants = nil
}

func (h *heldQueue) deliver(life context.Context, reply wire.Reply) {
	h.mutex.Lock()
	to, awaited := h.addressees[reply.Batch]
	delete(h.addressees, reply.Batch)
	h.mutex.Unlock()
	if reply.Batch = to.batch; awaited {
		select {
		case to.replies <- reply:
		case <-to.left:
		case <-life.Done():
		}
	}
}

// Send queues a batch under a number that no other tenant has.
func (t *tenant) Send(language string, id int, batch []byte) error {
	t.mutex.Lock()
	t.lastID++
	number := t.lastID
	t.addressees[number] = addressee{t, id}
	t.mutex.Unlock()
	return t.Queue.Send(language, number, batch)
}

// Replies has those to the tenant's own batches.
func (t *tenant) Replies() <-chan wire.Reply { return t.replies }

// Changed signals when a worker comes or goes.
func (t *tenant) Changed() <-chan struct{} { return t.changed }

// Close leaves the queue open, and says why if it has failed.
func (t *tenant) Close() error {
	if !t.stop() {
		t.abandon()
	}
	close(t.left)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if delete(t.tenants, t); t.tenants == nil {
		return t.fault
	}
	return nil
}
