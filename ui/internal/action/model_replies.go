package action

import (
	"context"
	"errors"
	"fmt"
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
	MaxTokens   int         `json:"max_tokens,omitempty"`
	Status      cube.Status `json:"status"`
	Detail      string      `json:"detail,omitempty"`
	Reply       string      `json:"reply"`
}

var exchangeStatuses = []cube.Status{cube.Complete, cube.CutOff, cube.Filtered, cube.Refused, cube.Empty, cube.Oversized, cube.Rejected, cube.Failed}

// givenEndpoint stands for the server of an exchange that had none.
const givenEndpoint = "given"

func namesByID(all []cube.Abstraction) map[cube.ID]string {
	names := map[cube.ID]string{}
	for _, a := range all {
		names[a.ID] = a.Name
	}
	return names
}

func repliesOf(tx *cube.Tx, exchanges []cube.ID) (lines string) {
	names := namesByID(tx.Abstractions())
	for _, id := range exchanges {
		if x, found := tx.Exchange(id); found {
			if !x.Status.Answered() {
				x.Detail = "the request failed" // its words may name the endpoint
			}
			lines += jsonLine(givenReply{names[x.Abstraction], x.Model, x.Temperature, x.MaxTokens, x.Status, x.Detail, x.Reply})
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
		in.client.Model, in.client.Temperature, in.client.MaxTokens = r.Model, r.Temperature, r.MaxTokens
		in.replies[r.Abstraction] = append(in.replies[r.Abstraction], r)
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
		x = cube.Exchange{
			Asked: time.Now(), Endpoint: givenEndpoint, Model: r.Model, Temperature: r.Temperature, MaxTokens: r.MaxTokens,
			Seed: seed, Prompt: prompt, Reply: r.Reply, Status: r.Status, Detail: r.Detail,
		}
	}
	return x
}

// replayed spells a request without the model's settings, since the exchanges that it will have bring their own.
func (in *interview) replayed(req ModelRequest, spell func(ModelRequest) call) call {
	var files []inputFile
	c := spell(ModelRequest{Repeats: req.Repeats, Template: in.s.reading(&files, req.Template)})
	c.Flags, c.Files = c.Flags.If(true, "--replies"), files
	settings := fmt.Sprintf("model=%q", in.client.Hide(in.client.Model))
	if t := in.client.Temperature; t != nil {
		settings += fmt.Sprint(", temperature=", *t)
	}
	if n := in.client.MaxTokens; n > 0 {
		settings += fmt.Sprint(", max_tokens=", n)
	}
	c.Remark = "These are the replies that the model gave. To ask it anew, replace replies and input with " + settings
	return c
}

// addExchange stores an exchange, and adds it to the job's call.
func addExchange(ctx context.Context, tx *cube.Tx, x cube.Exchange) cube.ID {
	id := tx.AddExchange(x)
	amend(ctx, func(c *call) { c.Exchanges = append(slices.Clip(c.Exchanges), id) })
	return id
}
