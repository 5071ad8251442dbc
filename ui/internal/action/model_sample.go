package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/query"
	"srmlab/runner/model"
	"srmlab/ui/internal/show"
)

const (
	// maxDescription bounds what a user adds to a prompt, in bytes.
	maxDescription = 16 << 10
	// promptWitnesses is how many imported samples are searched for the prompt that an older cube did not keep.
	promptWitnesses = 20
)

// SampleRequest asks a model for new systems, Model.Repeats of them in each abstraction of a scope.
type SampleRequest struct {
	Scope
	Run   RunRequest
	Model ModelRequest
	// Language is by default the benchmark's, or else that of most systems, or else Python.
	Language string
	// Description says what the system is to do, beside the interface or the benchmark's prompt.
	Description string
	Seed        uint64
}

// Flags returns those of the sample command.
func (req SampleRequest) Flags() Flags {
	f := append(req.Scope.Flags(), req.Model.flags("--samples")...).With("--language", req.Language).With("--describe", req.Description)
	if req.Seed != DefaultSeed {
		f = f.With("--seed", strconv.FormatUint(req.Seed, 10))
	}
	return f
}

// Sampled is the new systems, a row each.
type Sampled struct {
	Table
	Systems []cube.ID
	Passing int
	// Again is the command that prints pass@k by model.
	Again    string
	Warnings []string
}

// String sums the sampling up.
func (s Sampled) String() string {
	return fmt.Sprintf("added %s; %d of them pass", show.Count(len(s.Systems), "sample"), s.Passing)
}

// Sample adds the systems that a model writes, and runs them. Those from before an error or a cancellation are kept.
func (s *Session) Sample(ctx context.Context, req SampleRequest) (Sampled, error) {
	req.Scope = Scope{Abstraction: req.Abstraction, Environment: req.Environment, Oracle: req.Oracle, Equality: req.Equality}
	req.Run.Abstraction, req.Run.Environment, req.Run.Repetitions = req.Abstraction, req.Environment, 1
	if err := s.May("Sample"); err != nil {
		return Sampled{}, err
	}
	in, err := s.newInterview(req.Model, cube.ForSystem, DefaultSamples)
	switch {
	case err != nil:
		return Sampled{}, err
	case req.Language != "" && format.ExtensionOf(req.Language) == "":
		return Sampled{}, unknown("language", req.Language, []string{"python", "java", "javascript", "go"})
	case len(req.Description) > maxDescription:
		return Sampled{}, fmt.Errorf("the description is over the limit of %d KiB", maxDescription>>10)
	}
	spell := one(func(run RunRequest) call {
		return in.replayed(req.Model, func(m ModelRequest) call {
			plain := req
			plain.Model = m
			return newCall("sample", plain.Flags().duration("--timeout", run.Timeout))
		})
	})
	return asJob(ctx, s, "Sample", req.Run, recorded(s, spell, func(ctx context.Context, run RunRequest) (done Sampled, err error) {
		asked, err := s.askForSystems(ctx, in, req, run, &done)
		if done.Systems == nil {
			restate(ctx) // a replay would fail as well
			if err == nil && asked != nil {
				err = errors.New("the model gave no reply: " + asked[0].Detail)
			}
			return done, cmp.Or(err, errors.New("nothing says what to write; give the abstraction an interface.lql, or describe it with --describe"))
		}
		s.remember(ctx, "sampling of "+show.Count(len(done.Systems), "system"), revising(cube.Retirement(nil, done.Systems)))
		if done.Warnings = append(done.Warnings, troubles(asked)...); ctx.Err() == nil {
			run.Systems = done.Systems
			ran, fault := s.execute(ctx, run)
			done.Warnings, err = append(done.Warnings, ran.Warnings...), cmp.Or(err, fault)
		}
		done.Again = s.Command("passk", PassKRequest{Scope: req.Scope, By: "model"}.Flags())
		return done, cmp.Or(err, s.listSampled(context.WithoutCancel(ctx), req.Scope, asked, &done))
	}))
}

func (s *Session) askForSystems(ctx context.Context, in *interview, req SampleRequest, run RunRequest, done *Sampled) (asked []cube.Exchange, err error) {
	all, err := s.Matrices(ctx, Scope{Abstraction: req.Abstraction})
	if err = cmp.Or(err, in.start(run, len(all))); err != nil {
		return nil, err
	}
	for i, m := range all {
		var task format.Task
		if err := s.cube.View(ctx, func(tx *cube.Tx) error {
			task = taskOf(tx, m, req.Language)
			return nil
		}); err != nil {
			return asked, err
		}
		if task.Prompt == "" && len(m.Interface().Operations) == 0 && req.Description == "" && in.template == "" {
			done.Warnings = append(done.Warnings, m.Name+" has neither a prompt nor an interface, so the model is not asked")
			continue
		}
		prompt, next := model.SystemPrompt(in.template, task, req.Description), nextSample(m, in.client.Model)
		for n := 1; n <= in.repeats; n++ {
			// Seeds go on from the model's earlier samples, which the same seeds would only repeat.
			x, err := in.ask(ctx, i, m.Abstraction, n, prompt, req.Seed+uint64(next))
			if x.Status == "" {
				return asked, err
			}
			fault := s.keepSample(context.WithoutCancel(ctx), task, &x)
			x.Prompt, x.Reply, next = "", "", next+len(x.Systems)
			if asked, done.Systems = append(asked, x), append(done.Systems, x.Systems...); err != nil || fault != nil {
				return asked, cmp.Or(err, fault)
			}
			if x.Status == cube.Rejected {
				break
			}
		}
	}
	return asked, nil
}

// nextSample returns the number after the highest in the names of a model's systems.
func nextSample(m *query.Matrix, model string) (next int) {
	for _, s := range m.Systems {
		if rest, is := strings.CutPrefix(s.Name, model+"/"); is {
			if n, err := strconv.Atoi(rest); err == nil {
				next = max(next, n+1)
			}
		}
	}
	return next
}

func taskOf(tx *cube.Tx, m *query.Matrix, language string) format.Task {
	counts, commonest := map[string]int{}, "python"
	for _, s := range m.Systems {
		if counts[s.Language]++; s.Language != "" && counts[s.Language] > counts[commonest] {
			commonest = s.Language
		}
	}
	stored := tx.Prompt(m.ID)
	t := format.Task{Abstraction: m.Abstraction, Language: cmp.Or(language, stored.Language, commonest)}
	if stored.Language == t.Language {
		t.Prompt = stored.Text
	}
	for i, s := range m.Systems {
		if t.Prompt == "" && stored.Text == "" && s.Language == t.Language && (s.Origin == cube.Reference || s.Origin == cube.Imported && i < promptWitnesses) {
			s.Source, s.Completion = tx.Source(s.ID), tx.Completions(s.ID)[s.ID]
			t.Prompt = format.PromptOf(m.Abstraction, s)
		}
	}
	return t
}

// keepSample stores an exchange and, if the model answered, the system.
func (s *Session) keepSample(ctx context.Context, task format.Task, x *cube.Exchange) error {
	return s.update(ctx, "exchange with a model", func(tx *cube.Tx) (bool, error) {
		m, err := s.matrix(tx, Scope{Abstraction: task.Name})
		if err != nil {
			return false, err
		}
		if x.Status.Answered() {
			system := task.System(x.Model, nextSample(m, x.Model), x.Reply, model.Answer(x.Reply))
			if system.Tags["temperature"] = "default"; x.Temperature != nil {
				system.Tags["temperature"] = fmt.Sprint(*x.Temperature)
			}
			study := &cube.Study{Abstraction: cube.Abstraction{Name: m.Name}, Systems: []cube.System{system}}
			if _, err := tx.Merge([]*cube.Study{study}); err != nil {
				return false, err
			}
			x.Systems = []cube.ID{study.Systems[0].ID}
		}
		x.ID = addExchange(ctx, tx, *x)
		tx.Describe("number %d, about %s: %s", x.ID, m.Name, x.Status)
		return true, nil
	})
}

func (s *Session) listSampled(ctx context.Context, sc Scope, asked []cube.Exchange, done *Sampled) (err error) {
	by := map[cube.ID]cube.Exchange{}
	for _, x := range slices.DeleteFunc(slices.Clone(asked), func(x cube.Exchange) bool { return x.Systems == nil }) {
		by[x.Systems[0]] = x
	}
	done.Table, err = s.list(ctx, sc, []string{"abstraction", "system", "sample", "status", "cluster", "verdict", "exchange"}, func(t *Table, m *query.Matrix, o *query.Oracle) {
		for i, system := range m.Systems {
			x, isNew := by[system.ID]
			if !isNew {
				continue
			}
			var cluster any
			if m.ClusterOf(i) > 0 {
				cluster = m.ClusterOf(i)
			}
			verdict := m.Score(o, i).Verdict
			if t.add(m.Name, system.Name, system.Sample, string(x.Status), cluster, verdict, int(x.ID)); verdict == query.Pass {
				done.Passing++
			}
		}
	})
	return err
}
