package action

import (
	"context"
	"errors"
	"slices"
	"time"

	"srmlab/cube"
	"srmlab/runner/model"
)

// A model may not answer the same twice, so a request to one is recorded with its replies, and replays by taking those.

// givenReply is a line of ModelRequest.Replies.
type givenReply struct {
	Abstraction string      `json:"abstraction"`
	Model       string      `json:"model"`
	Temperature *float64    `json:"temperature,omitempty"`
	Status      cube.Status `json:"status"`
	Detail      string      `json:"detail,omitempty"`
	Reply       string      `json:"reply"`
}

var exchangeStatuses = []cube.Status{cube.Complete, cube.CutOff, cube.Filtered, cube.Refused, cube.Empty, cube.Oversized, cube.Rejected, cube.Failed}

func repliesOf(tx *cube.Tx, exchanges []cube.ID) (lines string) {
	names := map[cube.ID]string{}
	for _, a := range tx.Abstractions() {
		names[a.ID] = a.Name
	}
	for _, id := range exchanges {
		if x, found := tx.Exchange(id); found {
			if !x.Status.Answered() {
				x.Detail = "the request failed" // its words may name the endpoint
			}
			lines += jsonLine(givenReply{names[x.Abstraction], x.Model, x.Temperature, x.Status, x.Detail, x.Reply})
		}
	}
	return lines
}

// takeReplies makes the interview do without a server.
func (in *interview) takeReplies(text string) error {
	if err := in.s.MayReach("model in any other way than by asking it"); err != nil {
		return err
	}
	in.client, in.replies = &model.Client{Endpoint: &model.Endpoint{}}, map[string][]givenReply{}
	err := eachJSONLine(text, func(r givenReply) error {
		switch {
		case !slices.Contains(exchangeStatuses, r.Status):
			return unknown("status", string(r.Status), Names(exchangeStatuses))
		case r.Model == "" || in.client.Model != "" && r.Model != in.client.Model:
			return errors.New("every reply names the same model")
		}
		in.client.Model, in.replies[r.Abstraction] = r.Model, append(in.replies[r.Abstraction], r)
		return nil
	})
	if err == nil && len(in.replies) == 0 {
		return errors.New("the input has no reply; give a line of JSON for each, with abstraction, model, status and reply")
	}
	return err
}

// nextReply stands in for a request. The exchange has no status once the abstraction's replies are used up.
func (in *interview) nextReply(abstraction, prompt string, seed int) (x cube.Exchange) {
	if left := in.replies[abstraction]; len(left) > 0 {
		r := left[0]
		in.replies[abstraction] = left[1:]
		x = cube.Exchange{Asked: time.Now(), Endpoint: "given", Model: r.Model, Temperature: r.Temperature, Seed: seed, Prompt: prompt, Reply: r.Reply, Status: r.Status, Detail: r.Detail}
	}
	return x
}

// replayed spells a request without the model's settings, since the exchanges that it will have bring their own.
func (req ModelRequest) replayed(s *Session, spell func(ModelRequest) call) call {
	var files []inputFile
	c := spell(ModelRequest{Repeats: req.Repeats, Template: s.reading(&files, req.Template)})
	c.Flags, c.Files = c.Flags.If(true, "--replies"), files
	c.Remark = "These are the replies that the model gave. Without replies and input, a model is asked anew."
	return c
}

// addExchange stores an exchange, and adds it to the job's call.
func addExchange(ctx context.Context, tx *cube.Tx, x cube.Exchange) cube.ID {
	id := tx.AddExchange(x)
	amend(ctx, func(c *call) { c.Exchanges = append(slices.Clip(c.Exchanges), id) })
	return id
}
