package action

import (
	"context"
	"slices"
	"time"

	"srmlab/cube"
	"srmlab/runner"
)

// A step of a study that runs again takes the replies of its last run, since they cost money and may not come again.

// question is all that a request depends on, but for its prompt.
type question struct {
	abstraction, model string
	purpose            cube.Purpose
	// temperature is negative where it was left to the server.
	temperature     float64
	maxTokens, seed int
}

func questionOf(abstraction string, x cube.Exchange) question {
	q := question{abstraction, x.Model, x.Purpose, -1, x.MaxTokens, x.Seed}
	if x.Temperature != nil {
		q.temperature = *x.Temperature
	}
	return q
}

// earlierReply is an exchange in a cube of the last run.
type earlierReply struct {
	in    *cube.Cube
	id    cube.ID
	asked time.Time
}

// earlierReplies lists those that the session's cube lacks, so that asking twice in one script still gives two replies.
// The latest cube's come first.
func (s *Session) earlierReplies(ctx context.Context) map[question][]earlierReply {
	all, earlier := map[question][]earlierReply{}, runner.LedgerOf(ctx).Earlier
	if earlier == nil {
		return all
	}
	met := map[time.Time]bool{}
	for _, c := range slices.Backward(append(slices.Clone(earlier()), s.cube)) {
		// What cannot be read is asked again.
		_ = c.View(ctx, func(tx *cube.Tx) error {
			names := namesByID(tx.Abstractions())
			for _, x := range tx.Exchanges(nil) {
				q, asked := questionOf(names[x.Abstraction], x), x.Asked.UTC()
				if c != s.cube && !met[asked] && x.Status.Answered() && x.Endpoint != givenEndpoint {
					all[q] = append(all[q], earlierReply{c, x.ID, asked})
				}
				met[asked] = true
			}
			return nil
		})
	}
	return all
}

// askOrReuse sends a request, unless the last run has its reply. Each serves once, so that branches stay independent.
func (in *interview) askOrReuse(ctx context.Context, abstraction, prompt string, seed int) (x cube.Exchange, err error) {
	if in.earlier == nil {
		in.earlier = in.s.earlierReplies(ctx)
	}
	c, ledger := in.client, runner.LedgerOf(ctx)
	q := questionOf(abstraction, cube.Exchange{Model: c.Hide(c.Model), Purpose: in.purpose, Temperature: c.Temperature, MaxTokens: c.MaxTokens, Seed: seed})
	for _, reply := range in.earlier[q] {
		if ledger.Taken[reply.asked] {
			continue
		}
		if reply.in.View(ctx, func(tx *cube.Tx) error { x, _ = tx.Exchange(reply.id); return nil }) == nil && x.Prompt == c.Hide(prompt) {
			x.ID, x.Tests, x.Systems, x.Removed, x.Dropped = 0, nil, nil, 0, nil
			ledger.Taken[reply.asked] = true
			return x, nil
		}
	}
	if x, err = c.Ask(ctx, prompt, seed); x.Status == cube.Failed {
		ledger.Lacking.Store(true)
	}
	return x, err
}
