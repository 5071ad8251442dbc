package remote

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"strconv"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"srmlab/cube/lazy"
	"srmlab/runner/internal/wire"
)

// Coordinator is a runner.Remote. It embeds a server at Listen, or else uses the cluster at URL.
type Coordinator struct {
	Listen, URL string
	Access      Access
	// Patience is how long a silent worker keeps its batch, from 1 s to 1 h, and 15 s if zero.
	Patience time.Duration
	// Tell, if set, gets news for the user, one line at a time.
	Tell func(string)
	// port is where the first run listened. Workers look for the later runs there, also if Listen left it to chance.
	port int
}

// Check finds the mistakes that need no network to be found.
func (c *Coordinator) Check() (err error) {
	switch {
	case c.Patience != 0 && (c.Patience < minPatience || c.Patience > maxPatience):
		err = errors.New("--patience must be from 1s to 1h")
	case c.Listen != "":
		_, err = c.Access.serverOptions(c.Listen)
	default:
		_, err = c.Access.at(c.URL)
	}
	return err
}

// queue is one run on a server.
type queue struct {
	post
	*roster
	call   call
	tell   func(string)
	server *embedded // nil with a cluster
	conn   *nats.Conn

	// life ends with the queue, and its cause says why if that was a failure.
	life    context.Context
	end     context.CancelCauseFunc
	tasks   sync.WaitGroup
	replies chan wire.Reply
	// stored names the object of each large batch.
	stored sync.Map
	// shared has the digests of the libraries that its batches require.
	shared sync.Map
}

// failure is a cause of a queue's end that the run reports.
type failure struct{ error }

var errLost = failure{errors.New("the server has lost this run's queue; the cells so far are stored, so run again to carry on")}

// vital matches the subjects without which a run would wait for ever.
var vital = lazy.Regexp(`"(srmlab\.|\$O\.|_INBOX\.)`)

// Open starts a run's queue.
func (c *Coordinator) Open(ctx context.Context, languages []string, own wire.Executor) (wire.Queue, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	q := &queue{tell: teller(c.Tell), replies: make(chan wire.Reply)}
	q.call = call{Run: runID(rand.Text()), Edition: wire.Edition(), Languages: languages, Patience: cmp.Or(c.Patience, defaultPatience)}
	q.roster = newRoster(q.tell)
	q.life, q.end = context.WithCancelCause(ctx)
	err := q.connect(c)
	if err == nil {
		err = q.start(own)
	}
	if err != nil {
		return nil, cmp.Or(q.Close(), err)
	}
	return q, nil
}

func (q *queue) connect(c *Coordinator) error {
	if c.Listen == "" {
		t, err := c.Access.at(c.URL)
		if err != nil {
			return err
		}
		q.conn, err = t.connect(q.tell,
			nats.DisconnectErrHandler(func(*nats.Conn, error) { q.Tell("lost %s; trying again", t.address) }),
			nats.ReconnectHandler(func(*nats.Conn) { q.Tell("connected to %s again", t.address) }),
			nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
				if errors.Is(err, nats.ErrPermissionViolation) && vital().MatchString(err.Error()) {
					q.end(failure{t.explain(err)})
				} else {
					q.Tell("warning: %v", t.explain(err))
				}
			}))
		if unreachable(err) {
			return fmt.Errorf("cannot reach %s: %s; start that server first, or embed one with --listen", t.address, absence(err))
		}
		return err
	}
	options, err := c.Access.serverOptions(c.Listen)
	if err != nil {
		return err
	}
	options.Port = cmp.Or(c.port, options.Port)
	if q.server, err = listen(options, q.tell); err != nil {
		return err
	}
	c.port = q.server.Addr().(*net.TCPAddr).Port
	inside := target{Access: Access{Token: c.Access.Token, User: c.Access.User, Password: c.Access.Password}, loopback: true}
	q.conn, err = inside.connect(q.tell, nats.InProcessServer(q.server))
	return err
}

func (q *queue) start(own wire.Executor) error {
	js, err := jetstream.New(q.conn)
	if err != nil {
		return err
	}
	storage := jetstream.MemoryStorage
	if q.server == nil {
		storage = jetstream.FileStorage
		sweep(q.life, js)
	}
	post, consumer, err := create(q.life, js, q.call, storage)
	if q.objects, q.js = post.objects, js; err != nil {
		return fmt.Errorf("cannot make the run's queue: %w; the server needs JetStream, and the account room for two streams", err)
	}
	messages, err := consumer.Messages(jetstream.PullMaxMessages(16), jetstream.PullExpiry(5*time.Second), jetstream.WithMessagesErrOnMissingHeartbeat(false))
	if err != nil {
		return err
	}
	context.AfterFunc(q.life, messages.Stop)
	inbox, hello := q.conn.NewInbox(), make(chan struct{}, 1)
	if _, err := q.conn.Subscribe(inbox, func(m *nats.Msg) { q.hear(m.Data) }); err != nil {
		return err
	}
	if _, err := q.conn.Subscribe(helloSubject, func(*nats.Msg) { signal(hello) }); err != nil {
		return err
	}
	if _, err := q.conn.Subscribe(q.call.Run.librarySubject(), q.serveLibrary); err != nil {
		return err
	}
	if own != nil && len(own.Offer().Runtimes) > 0 {
		w, err := newWorker(q.conn, own, func(string) {}, q.call.Run)
		if err != nil {
			return err
		}
		q.tasks.Go(func() { w.work(q.life) })
	}
	q.tasks.Go(func() { q.receive(messages) })
	q.tasks.Go(func() { q.callOut(inbox, hello) })
	q.tasks.Go(q.watch)
	return nil
}

func (q *queue) callOut(inbox string, hello <-chan struct{}) {
	tick := time.NewTicker(beat(q.call.Patience))
	defer tick.Stop()
	for {
		_ = q.conn.PublishRequest(callSubject, inbox, marshal(q.call)) // there is always the next beat
		select {
		case <-hello:
		case <-tick.C:
			q.expire(q.call.Patience)
		case <-q.life.Done():
			return
		}
	}
}

// watch ends a run whose stream is gone, as after a cluster has lost its disk.
func (q *queue) watch() {
	for pause(q.life, 5*beat(q.call.Patience)) {
		if _, err := q.js.Consumer(q.life, q.call.Run.stream(), replyConsumer); gone(err) {
			q.end(errLost)
		}
	}
}

func (q *queue) receive(messages jetstream.MessagesContext) {
	defer close(q.replies)
	for q.life.Err() == nil {
		m, err := messages.Next()
		if errors.Is(err, jetstream.ErrMsgIteratorClosed) || errors.Is(err, jetstream.ErrConsumerDeleted) {
			q.end(errLost)
		} else if err != nil {
			pause(q.life, retryDelay)
		} else {
			q.deliver(m)
		}
	}
}

func (q *queue) deliver(m jetstream.Msg) {
	reply := wire.Reply{Fault: m.Headers().Get(faultHeader)}
	reply.Batch, _ = strconv.Atoi(m.Headers().Get(batchHeader)) // no batch has the number 0
	var err error
	if reply.Body, err = q.body(q.life, m); err != nil {
		if deliveries(m) < maxDeliveries {
			_ = m.NakWithDelay(retryDelay) // or else it comes again by itself
			return
		}
		reply.Fault = "the reply cannot be fetched: " + err.Error()
	}
	select {
	case q.replies <- reply:
	case <-q.life.Done():
		return
	}
	// If these fail, the runner drops the repeated reply, and the objects go with the run.
	_ = m.Ack()
	if name := m.Headers().Get(objectHeader); name != "" {
		_ = q.objects.Delete(q.life, name)
	}
	if name, large := q.stored.LoadAndDelete(reply.Batch); large {
		_ = q.objects.Delete(q.life, name.(string))
	}
}

// Send queues a batch.
func (q *queue) Send(language string, id int, batch []byte) error {
	m := message(q.call.Run.subject(language), id)
	if err := q.send(q.life, m, batch); err != nil {
		return fmt.Errorf("cannot queue a batch: %w", err)
	}
	if name := m.Header.Get(objectHeader); name != "" {
		q.stored.Store(id, name)
	}
	return nil
}

// Replies is closed when the queue ends.
func (q *queue) Replies() <-chan wire.Reply { return q.replies }

// Tell informs the user.
func (q *queue) Tell(format string, args ...any) { q.tell(fmt.Sprintf(format, args...)) }

// Close dismisses the workers and removes the run from the server.
func (q *queue) Close() error {
	q.end(nil)
	q.mute()
	q.tasks.Wait()
	if q.conn != nil {
		ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
		defer cancel()
		// Workers that miss this notice the silence.
		_ = q.conn.Publish(callSubject, marshal(call{Run: q.call.Run, Ended: true}))
		_ = q.conn.FlushWithContext(ctx)
		if q.server == nil && q.js != nil && remove(ctx, q.js, q.call.Run) != nil && q.objects != nil {
			q.Tell("warning: the stream %s stays on the server, until a later run or a worker removes it", q.call.Run.stream())
		}
		q.conn.Close()
	}
	if q.server != nil {
		q.server.stop()
	}
	if cause, failed := errors.AsType[failure](context.Cause(q.life)); failed {
		return cause
	}
	return nil
}
