package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"srmlab/cube/value"
	"srmlab/runner/model"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

type modelCommands struct {
	Sample sampleCommand `cmd:"" help:"Ask a language model for new systems, add them and run them."`
	Model  struct {
		Report    modelReportCommand `cmd:"" help:"Print the mutation scores of model-written tests again. No model is asked."`
		Exchanges exchangesCommand   `cmd:"" help:"List the requests to models."`
		Show      transcriptCommand  `cmd:"" help:"Print one request: its settings, prompt and reply, and what came of it."`
	} `cmd:"" help:"Read what language models were asked, and what they gave."`
}

// endpointFlags say which language model to ask, and how. They are shared with the workbench and the server.
type endpointFlags struct {
	serverFlags
	Model       string   `group:"Model" host:"" env:"SRMLAB_MODEL" placeholder:"NAME" help:"The model, by the server's name for it."`
	Temperature *float64 `group:"Model" placeholder:"T" help:"From 0 to 2. By default the server's."`
	MaxTokens   int      `group:"Model" host:"" placeholder:"N" help:"The longest reply. By default the server's."`
}

// serverFlags say how to reach a model, and do not decide what it answers.
type serverFlags struct {
	Endpoint string `group:"Model" host:"" secret:"" env:"SRMLAB_ENDPOINT" placeholder:"URL" help:"An OpenAI-compatible server, such as http://localhost:11434/v1. There is no default."`
	// The flag is there for its variable, since other users can see a command line.
	APIKey         string   `hidden:"" host:"" secret:"" name:"api-key" env:"SRMLAB_API_KEY" placeholder:"TEXT" help:"The endpoint's key."`
	APIKeyFile     string   `group:"Model" host:"" file:"" name:"api-key-file" placeholder:"FILE" help:"A file that holds the endpoint's key, in place of SRMLAB_API_KEY."`
	RequestTimeout duration `group:"Model" host:"" placeholder:"D" help:"How long to wait for one reply. By default 5m."`
	Retries        int      `group:"Model" host:"" default:"3" placeholder:"N" help:"Further attempts after a timeout, a 429 or a 5xx (${default})."`
}

func (f endpointFlags) endpoint() (action.ModelRequest, error) {
	req := action.ModelRequest{Endpoint: f.Endpoint, Settings: model.Settings{
		Model: f.Model, Temperature: f.Temperature, MaxTokens: f.MaxTokens, Timeout: time.Duration(f.RequestTimeout), Retries: f.Retries,
	}}
	if f.APIKey != "" || f.APIKeyFile != "" {
		req.Key = func() (string, error) { return secret(f.APIKey, f.APIKeyFile) }
	}
	if err := req.Check(); err != nil {
		return req, usageError{err}
	}
	return req, nil
}

// offer lets a server's runners ask the model, if one is set, and says where that is.
func (f endpointFlags) offer(e *env, s *action.Session) (where string, err error) {
	req, err := f.endpoint()
	if err != nil || req.Endpoint == "" {
		return "", err
	}
	return s.OfferModel(e, req)
}

type promptFlags struct {
	endpointFlags
	Prompt  string `group:"Model" file:"" placeholder:"FILE" help:"Your own template of the prompt, with placeholders such as {{interface}}."`
	Replies bool   `group:"Model" host:"" help:"Take the model's replies from standard input instead of asking it, as a recording gives them."`
}

func (f promptFlags) asking(flag string, count int) (action.ModelRequest, error) {
	req, err := f.endpoint()
	if req.Template, req.Repeats = f.Prompt, count; count < 1 || count > action.MaxRepeats {
		err = usageError{fmt.Errorf("%s must be from 1 to %d", flag, action.MaxRepeats)}
	}
	return req, err
}

// modelFlags are those of generate.
type modelFlags struct {
	Repeats int `group:"Model" default:"6" placeholder:"N" help:"With --strategy llm: how often to ask for each abstraction's tests (${default})."`
	promptFlags
}

func (f modelFlags) model() (action.ModelRequest, error) { return f.asking("--repeats", f.Repeats) }

// judgingFlags select what a model's work is judged by.
type judgingFlags struct {
	abstractionFlag
	Oracle      string     `placeholder:"NAME" default:"expected" help:"The oracle that judges (${default})."`
	Equality    value.Rule `placeholder:"RULE" help:"Options of equality, separated by commas: ${equality}."`
	Environment string     `placeholder:"NAME" help:"Another environment than the default."`
}

func (f judgingFlags) scope() action.Scope {
	return action.Scope{Abstraction: f.Abstraction, Environment: f.Environment, Oracle: f.Oracle, Equality: f.Equality}
}

type sampleCommand struct {
	Cube string `arg:"" file:"" help:"The cube."`
	judgingFlags
	Samples  int    `short:"n" default:"10" placeholder:"N" help:"New systems for each abstraction (${default})."`
	Language string `placeholder:"NAME" help:"python, java, javascript or go. By default the benchmark's, or that of most systems."`
	Describe string `placeholder:"TEXT" help:"What the system is to do, for an abstraction that has only an interface."`
	Seed     uint64 `placeholder:"N" default:"1" help:"The seed of the model's first sample (${default})."`
	promptFlags
	executionFlags
	remoteFlags
	formatFlag
}

func (c sampleCommand) Run(e *env) (err error) {
	req := action.SampleRequest{Scope: c.scope(), Language: c.Language, Description: c.Describe, Seed: c.Seed}
	if req.Model, err = c.asking("--samples", c.Samples); err != nil {
		return err
	}
	if c.Format == "svg" || c.Format == "html" {
		return usageError{errors.New("the list of samples has no chart; passk --by model draws one")}
	}
	if req.Run, err = (runFlags{Repetitions: 1, executionFlags: c.executionFlags, remoteFlags: c.remoteFlags}).request(); err != nil {
		return err
	}
	return e.with(c.Cube, action.Write, func(s *action.Session) error {
		if req.Model.Replies, err = e.inputIf(c.Replies, "list of replies"); err != nil {
			return err
		}
		defer e.host(s)()
		finish := e.follow(&req.Run)
		done, err := s.Sample(e, req)
		if errors.Is(err, context.Canceled) && done.Systems != nil {
			return finish(nil, fmt.Errorf("interrupted; the cube keeps %s, and srmlab run executes what is missing", show.Count(len(done.Systems), "new sample")))
		}
		if err = finish(done.Warnings, err); done.Systems == nil {
			return err
		}
		defer e.tell("%s\npass@k by model: %s", done, done.Again)
		return errors.Join(c.print(e, done.Table), err)
	})
}

type modelReportCommand struct {
	Src string `arg:"" file:"" help:"The cube."`
	judgingFlags
	By string `enum:"all,batch,repeat,reason" default:"all" help:"One table alone: a row for each batch, repeat, or reason to drop a test."`
	formatFlag
}

func (c modelReportCommand) Run(e *env) error {
	return e.with(c.Src, action.Read, func(s *action.Session) error {
		r, err := s.ModelReport(e, c.scope())
		if err != nil {
			return err
		}
		if c.By == "all" && !c.forPrograms() && len(r.ModelScores) > 0 {
			return c.print(e, slices.Concat(r.Tables(), r.Losses)...)
		}
		t := r.By(c.By)
		if len(r.ModelScores) == 0 {
			t.Caption = "no model has written tests here; srmlab generate --strategy llm asks one"
		}
		return c.print(e, t)
	})
}

type exchangesCommand struct {
	Src string `arg:"" file:"" help:"The cube."`
	abstractionFlag
	formatFlag
}

func (c exchangesCommand) Run(e *env) error {
	return e.with(c.Src, action.Read, func(s *action.Session) error {
		t, err := s.Exchanges(e, action.Scope{Abstraction: c.Abstraction})
		if err != nil {
			return err
		}
		return c.print(e, t)
	})
}

type transcriptCommand struct {
	Src      string `arg:"" file:"" help:"The cube."`
	Exchange int    `arg:"" help:"The number of the exchange."`
	formatFlag
}

func (c transcriptCommand) Run(e *env) error {
	return e.with(c.Src, action.Read, func(s *action.Session) error {
		t, err := s.Transcript(e, c.Exchange)
		if err != nil {
			return err
		} else if c.Format != "table" {
			return c.print(e, t.Row())
		}
		var parts []string
		for _, section := range t.Sections() {
			parts = append(parts, "── "+show.Text(section[0])+"\n"+strings.Join(show.Lines(section[1]), "\n")+"\n")
		}
		return c.printText(e, strings.Join(parts, "\n"))
	})
}
