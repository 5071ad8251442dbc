package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/runner"
	"srmlab/runner/model"
)

const (
	// DefaultRepeats is how often a model is asked for an abstraction's tests.
	DefaultRepeats = 6
	// DefaultSamples is how many systems a model is asked for.
	DefaultSamples = 10
	// MaxRepeats bounds both.
	MaxRepeats = 1000
	// guestRequests bounds those of a guest's command, for which the owner pays.
	guestRequests = 60
)

// ErrNoEndpoint says how to set one.
var ErrNoEndpoint = errors.New("no model endpoint is set, and there is no default; " +
	"give --endpoint URL, set SRMLAB_ENDPOINT, or put endpoint = \"URL\" under [defaults] in the config file")

// ModelRequest says which language model to ask, and how. A guest can set only Temperature and Repeats.
type ModelRequest struct {
	// Endpoint is as the user gave it, and may hold a credential. Key, if set, reads the key.
	Endpoint string
	Key      func() (string, error)
	model.Settings
	// Repeats counts the requests about each abstraction.
	Repeats int
	// Template names a file with the user's own prompt.
	Template string
	// Replies, if set, has what the model is taken to answer, a line of JSON each. No server is then asked.
	Replies *string
}

// flags leaves out the endpoint and the key.
func (req ModelRequest) flags(count string) Flags {
	f := Flags{}.With("--model", req.Model).With("--prompt", req.Template)
	if req.Temperature != nil {
		f = f.With("--temperature", fmt.Sprint(*req.Temperature))
	}
	if req.MaxTokens > 0 {
		f = f.With("--max-tokens", strconv.Itoa(req.MaxTokens))
	}
	if req.Repeats > 0 {
		f = f.With(count, strconv.Itoa(req.Repeats))
	}
	return f
}

// client checks a request without contacting anything.
func (req ModelRequest) client() (_ *model.Client, err error) {
	key := ""
	if req.Key != nil && req.Endpoint != "" {
		key, err = req.Key()
	}
	switch {
	case err != nil:
		return nil, err
	case req.Endpoint == "":
		return nil, ErrNoEndpoint
	case req.Repeats < 0 || req.Repeats > MaxRepeats:
		return nil, fmt.Errorf("a model can be asked from 1 to %d times about an abstraction", MaxRepeats)
	}
	endpoint, err := model.NewEndpoint(req.Endpoint, key)
	if err == nil && strings.TrimSpace(req.Model) == "" {
		err = errors.New("no model is named; give --model NAME or set SRMLAB_MODEL, with a name that the server lists")
	}
	return &model.Client{Endpoint: endpoint, Settings: req.Settings}, cmp.Or(err, req.Check())
}

// OfferModel lets the guests who may run code ask the owner's model, and says where that is. Call it before admitting any.
func (s *Session) OfferModel(_ context.Context, req ModelRequest) (where string, err error) {
	if err := s.May("OfferModel"); err != nil {
		return "", err
	}
	client, err := req.client()
	if err != nil {
		return "", err
	}
	s.guestModel = client
	return client.Hide(req.Model) + " at " + client.String(), nil
}

// CheckModel says why a request could not be sent, without contacting anything.
func (s *Session) CheckModel(_ context.Context, req ModelRequest) error {
	if err := s.May("CheckModel"); err != nil {
		return err
	}
	_, err := s.clientFor(req)
	return err
}

func (s *Session) clientFor(req ModelRequest) (*model.Client, error) {
	switch {
	case s.InScript && strings.TrimSpace(req.Model) == "":
		return nil, errors.New("no model is named; give --model NAME, since a script does not read SRMLAB_MODEL")
	case !s.IsGuest():
		return req.client()
	case req.Endpoint != "" || req.Key != nil || req.Model != "" || req.MaxTokens != 0 || req.Timeout != 0 || req.Template != "":
		return nil, s.MayReach("network, key and files as they choose; only the model that its owner set can be asked")
	case s.guestModel == nil:
		return nil, errors.New("this server offers no model; its owner can start serve with --endpoint and --model")
	}
	client := &model.Client{Endpoint: s.guestModel.Endpoint, Settings: s.guestModel.Settings}
	client.Temperature = cmp.Or(req.Temperature, client.Temperature)
	return client, client.Check()
}

// interview is one command's requests to a model.
type interview struct {
	s        *Session
	client   *model.Client
	purpose  cube.Purpose
	template string
	repeats  int
	batch    time.Time
	// replies, if set, has those that are left for each abstraction.
	replies map[string][]givenReply
	// earlier has those of a study's last run that are left, once one was looked for.
	earlier map[question][]earlierReply
	// progress counts the requests.
	progress runner.Summary
	tell     func(runner.Summary)
}

func (s *Session) newInterview(req ModelRequest, purpose cube.Purpose, repeats int) (in *interview, err error) {
	in = &interview{s: s, purpose: purpose, repeats: cmp.Or(req.Repeats, repeats)}
	if req.Replies != nil {
		err = in.takeReplies(*req.Replies)
	} else {
		in.client, err = s.clientFor(req)
	}
	if err != nil || req.Template == "" {
		return in, err
	}
	if in.template, err = format.ReadSource(req.Template); err != nil {
		return in, err
	}
	if err := model.CheckTemplate(in.template, purpose); err != nil {
		return in, fmt.Errorf("%s: %w", req.Template, err)
	}
	return in, nil
}

// start plans the requests, once the job's turn has come.
func (in *interview) start(run RunRequest, abstractions int) error {
	in.batch, in.tell = time.Now().UTC().Truncate(time.Microsecond), run.Progress
	in.progress = runner.Summary{Stage: "asking the model", Unit: "request", Planned: abstractions * in.repeats}
	in.client.Tell = func(text string) { in.tell(runner.Summary{Stage: text}) }
	if in.s.IsGuest() && in.progress.Planned > guestRequests {
		return fmt.Errorf("%w: a guest may send the model %d requests at a time, and these are %d; name fewer abstractions with -a", ErrDenied, guestRequests, in.progress.Planned)
	}
	return nil
}

// ask sends the request of a repeat, from 1, about the abstraction at an index.
func (in *interview) ask(ctx context.Context, index int, a cube.Abstraction, repeat int, prompt string, seed uint64) (x cube.Exchange, err error) {
	in.progress.Executed, in.progress.Elapsed = index*in.repeats+repeat-1, time.Since(in.batch)
	in.tell(in.progress)
	// Servers take a seed of 32 bits, and some read the highest as "any".
	if seed %= 1 << 31; in.replies != nil {
		x = in.nextReply(a.Name, prompt, int(seed))
	} else {
		x, err = in.askOrReuse(ctx, a.Name, prompt, int(seed))
	}
	x.Abstraction, x.Purpose, x.Batch, x.Repeat = a.ID, in.purpose, in.batch, repeat
	return x, err
}

// troubles sums up the exchanges that did not end well, a line for each way.
func troubles(all []cube.Exchange) (lines []string) {
	counts := map[cube.Status]int{}
	for _, x := range all {
		counts[x.Status]++
	}
	for _, x := range all {
		if n := counts[x.Status]; n > 0 && x.Status != cube.Complete {
			counts[x.Status], lines = 0, append(lines, fmt.Sprintf("%d of %d requests: %s", n, len(all), x.Detail))
		}
	}
	return lines
}
