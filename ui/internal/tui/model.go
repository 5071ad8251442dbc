package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"srmlab/ui/internal/action"
)

// asking holds the settings of the menu for language models.
type asking struct {
	action.ModelRequest
	samples                      int
	seed                         uint64
	description, systemsTemplate string
}

const noEndpoint = `No model endpoint is set, and there is no default.

srmlab can ask any OpenAI-compatible server, such as Ollama, llama.cpp or LM Studio, for tests and systems. Start the workbench again with its address and a model:

  srmlab CUBE --endpoint http://localhost:11434/v1 --model NAME

or set SRMLAB_ENDPOINT and SRMLAB_MODEL, or put these lines in the file that srmlab config names:

  [defaults]
  endpoint = "http://localhost:11434/v1"
  model = "NAME"

If the server needs a key, set SRMLAB_API_KEY or give --api-key-file FILE.`

// offerModel shows what can be asked about an abstraction, or all, with the cursor on the choice that has a key.
func (a *app) offerModel(abstraction, key string) {
	if a.generating.asking == nil {
		a.generating.asking = &asking{ModelRequest: a.options.Model, samples: action.DefaultSamples, seed: action.DefaultSeed}
		a.generating.asking.Repeats = action.DefaultRepeats
	}
	m := a.generating.asking
	set := settingsMenu{a, func(key string) { a.offerModel(abstraction, key) }}
	count := func(key, label string, n *int) binding {
		return set.typed(key, label, strconv.Itoa(*n), fmt.Sprint("a number from 1 to ", action.MaxRepeats), func(text string) bool {
			given, err := strconv.Atoi(text)
			if err != nil || given < 1 || given > action.MaxRepeats {
				return false
			}
			*n = given
			return true
		})
	}
	text := func(key, label, absent, about string, to *string) binding {
		return set.typed(key, label, cmp.Or(*to, absent), about, func(text string) bool {
			*to = text
			return true
		})
	}
	temperature := "the server's"
	if m.Temperature != nil {
		temperature = fmt.Sprint(*m.Temperature)
	}
	choices := []binding{
		{"t", "", "write tests, and score them on mutants", func() { a.withModel(func() { a.askForTests(abstraction, *m) }) }},
		{"s", "", "write new systems", func() { a.withModel(func() { a.askForSystems(abstraction, *m) }) }},
		heading("Settings"),
		count("r", "repeats of tests", &m.Repeats),
		count("n", "new systems", &m.samples),
		set.typed("T", "temperature", temperature, "a number from 0 to 2; nothing leaves it to the server", func(text string) bool {
			t, err := strconv.ParseFloat(text, 64)
			if valid := err == nil && t >= 0 && t <= 2; valid {
				m.Temperature = &t
			} else if text == "" {
				m.Temperature = nil
			}
			return m.Temperature == &t
		}),
		set.seed("e", &m.seed),
		text("d", "what a system is to do", "as its interface or prompt says", "a sentence or two for the model", &m.description),
	}
	if !a.session.IsGuest() {
		const file = "a file with a template; nothing is the built-in one"
		choices = append(choices,
			set.typed("m", "model", cmp.Or(m.Model, "none"), "the server's name for it", func(text string) bool {
				m.Model = cmp.Or(text, m.Model)
				return true
			}),
			text("p", "prompt for tests", "built in", file, &m.Template), text("P", "prompt for systems", "built in", file, &m.systemsTemplate))
	}
	choices = append(choices, heading("Look back"),
		binding{"l", "", "the scores of the tests that models wrote", func() { a.openModelReport(abstraction) }},
		binding{"x", "", "the prompts and replies", func() { a.listExchanges(abstraction) }})
	title := "Ask a model about " + a.pen.Cut(cmp.Or(abstraction, "every abstraction"), 30)
	if m.Endpoint == "" && !a.session.IsGuest() {
		title += " (no endpoint is set)"
	}
	a.offer(title, choices...)
	a.menu.startAt(key)
}

// withModel goes on if a model can be asked, and otherwise says what is lacking.
func (a *app) withModel(then func()) {
	req := a.generating.asking.ModelRequest
	a.hold(func(ctx context.Context) reply {
		err := a.session.CheckModel(ctx, req)
		return func() {
			if errors.Is(err, action.ErrNoEndpoint) {
				a.push(a.newProse("language model", noEndpoint))
			} else if a.allowed(err) {
				then()
			}
		}
	})
}

func (a *app) askForTests(abstraction string, m asking) {
	a.generate(abstraction, action.GenerateRequest{Strategy: action.ByModel, Seed: m.seed, Model: m.ModelRequest})
}

func (a *app) askForSystems(abstraction string, m asking) {
	from, req := a.top(), action.SampleRequest{Scope: a.modelScope(abstraction), Model: m.ModelRequest, Description: m.description, Seed: m.seed}
	req.Model.Repeats, req.Model.Template = m.samples, m.systemsTemplate
	a.launch(abstraction, func(ctx context.Context, run action.RunRequest) (reply, error) {
		req.Run = run
		done, err := a.session.Sample(ctx, req)
		return func() {
			if a.undisturbed(from) {
				done.Caption = done.String() + " · " + a.keyFor("u") + " takes them back"
				a.pushExchanges("new systems", "", func() (string, action.Flags, tableQuery) {
					return "sample", req.Flags(), func(context.Context) (action.Table, error) { return done.Table, nil }
				})
			} else {
				a.tell("%s", done)
			}
			if len(done.Warnings) > 0 {
				a.fail("%s; %s", done, done.Warnings[0])
			}
		}, err
	})
}

func (a *app) modelScope(abstraction string) action.Scope {
	return action.Scope{Abstraction: abstraction, Environment: a.environments[abstraction], Oracle: a.oracle, Equality: a.equality}
}
