// Package remote runs the same batches on other machines, over NATS JetStream.
//
// Each run has a work-queue stream and an object store of its own, under a random
// name, so runs share a cluster and a restarted coordinator never meets the
// leftovers of the last. The stream has a consumer for each language, from which
// workers pull batches, and one for the replies. A body that is too large for a
// message waits in the object store.
//
// The coordinator calls out its run at a steady beat, and workers answer with what
// they offer. They pull only from runs that they hear. A worker reports progress on
// a batch until its reply is stored, and then acknowledges it; JetStream redelivers
// any other batch.
package remote

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"srmlab/cube/lazy"
	"srmlab/runner/internal/wire"
)

// The bounds and the default of Coordinator.Patience.
const (
	minPatience, defaultPatience, maxPatience = time.Second, 15 * time.Second, time.Hour
)

const (
	callSubject = "srmlab.call"
	// helloSubject asks for a call, so that a new worker need not wait for the beat.
	helloSubject = "srmlab.hello"

	streamPrefix  = "srmlab-"
	replyConsumer = "replies"

	batchHeader, objectHeader, faultHeader = "Srmlab-Batch", "Srmlab-Object", "Srmlab-Fault"

	// maxDeliveries is how many workers may fail at a batch.
	maxDeliveries = 3
	maxBody       = 1 << 30
	// headroom is kept free in a message for its headers.
	headroom = 4 << 10
	// transferTime bounds the move of one object.
	transferTime = 10 * time.Minute
	retryDelay   = 250 * time.Millisecond
)

// call announces a run, or its end.
type call struct {
	Run       runID
	Edition   string
	Languages []string
	Patience  time.Duration
	Ended     bool
}

// answer is a worker's response to a call.
type answer struct {
	wire.Offer
	ID, Edition string
	// Fault is why its last batch failed.
	Fault   string
	Leaving bool
}

// beat is the time between signs of life.
func beat(patience time.Duration) time.Duration { return min(time.Second, patience/5) }

type runID string

var runPattern = lazy.Regexp(`^[A-Z2-7]{26}$`)

func (r runID) valid() bool                { return runPattern().MatchString(string(r)) }
func (r runID) stream() string             { return streamPrefix + string(r) }
func (r runID) subject(last string) string { return "srmlab.run." + string(r) + "." + last }

// post sends and receives the bodies of one run.
type post struct {
	js      jetstream.JetStream
	objects jetstream.ObjectStore
}

var errTooLarge = fmt.Errorf("it is larger than %d MiB", maxBody>>20)

func message(subject string, batch int) *nats.Msg {
	m := nats.NewMsg(subject)
	m.Header.Set(batchHeader, strconv.Itoa(batch))
	m.Header.Set(jetstream.MsgIDHeader, rand.Text())
	return m
}

// send stores a message with its body, and tries again for as long as the server is out of reach.
func (p post) send(ctx context.Context, m *nats.Msg, body []byte) error {
	if len(body) > maxBody {
		return errTooLarge
	}
	if m.Data = body; int64(len(body)) > p.js.Conn().MaxPayload()-headroom {
		m.Data = nil
		m.Header.Set(objectHeader, rand.Text())
	}
	for stored := m.Header.Get(objectHeader) == ""; ; {
		var err error
		if !stored {
			err = p.put(ctx, m.Header.Get(objectHeader), body)
		}
		if stored = err == nil; stored {
			_, err = p.js.PublishMsg(ctx, m)
		}
		if _, refused := errors.AsType[*jetstream.APIError](err); err == nil || refused && !isTemporary(err) {
			return err
		}
		if !pause(ctx, retryDelay) {
			return context.Cause(ctx)
		}
	}
}

// isTemporary recognises a cluster that is choosing a leader.
func isTemporary(err error) bool {
	const clusterNotAvailable, streamOffline = 10008, 10118
	api, ok := errors.AsType[*jetstream.APIError](err)
	return ok && (api.ErrorCode == clusterNotAvailable || api.ErrorCode == streamOffline)
}

func (p post) put(ctx context.Context, name string, body []byte) error {
	const chunk = 128 << 10
	size := min(chunk, p.js.Conn().MaxPayload()/2)
	meta := jetstream.ObjectMeta{Name: name, Opts: &jetstream.ObjectMetaOptions{ChunkSize: uint32(size)}}
	// With no deadline, the library gives each chunk its own, and so notices a lost connection.
	_, err := p.objects.Put(ctx, meta, bytes.NewReader(body))
	return err
}

// body returns what a message carries.
func (p post) body(ctx context.Context, m jetstream.Msg) ([]byte, error) {
	name := m.Headers().Get(objectHeader)
	if name == "" {
		return m.Data(), nil
	}
	info, err := p.objects.GetInfo(ctx, name)
	switch {
	case err != nil:
		return nil, err
	case info.Size > maxBody:
		return nil, errTooLarge
	case info.Opts != nil && info.Opts.Link != nil: // it could lead outside the run
		return nil, jetstream.ErrObjectNotFound
	}
	ctx, cancel := context.WithTimeout(ctx, transferTime)
	defer cancel()
	object, err := p.objects.Get(ctx, name)
	if err != nil {
		return nil, err
	}
	defer object.Close()
	defer context.AfterFunc(ctx, func() { _ = object.Close() })()
	return io.ReadAll(io.LimitReader(object, maxBody))
}

// pause reports whether the time passed before the context ended.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// signal wakes whoever waits on a channel of capacity one.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func oneLine(text string) string {
	return fmt.Sprintf("%.500s", strings.Join(strings.Fields(text), " "))
}
