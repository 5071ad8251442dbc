package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/runner/generate"
	"srmlab/runner/model"
	"srmlab/runner/mutate"
)

// byModel selects the tests that a model wrote.
func byModel(t cube.Test) bool { return slices.Contains(t.Tags, string(ByModel)) }

// askModel is search for the strategy ByModel: it takes each problem, and keeps what the model writes for it.
func (g *generation) askModel(ctx context.Context) (err error) {
	in := g.interview
	if err := in.start(g.run, len(g.abstractions)); err != nil {
		return err
	}
	var asked []cube.Exchange
	for i := 0; i < len(g.abstractions) && err == nil; i++ {
		var p *generate.Problem
		if p, err = g.problem(ctx, i); p == nil || err != nil {
			continue
		}
		if first := p.Systems[0]; first.Origin != cube.Reference && first.Votes == 0 && !slices.Contains(g.named[p.ID], first.ID) {
			g.warn(p.Name + " has no reference and no system that passes, so the model is not asked; --system names one to test")
			continue
		}
		var more []cube.Exchange
		more, err = g.repeat(ctx, i, p)
		if asked = append(asked, more...); ctx.Err() == nil && slices.ContainsFunc(more, func(x cube.Exchange) bool { return x.Status.Answered() }) {
			err = cmp.Or(err, g.ensureMutants(ctx, p))
		}
	}
	switch answered := slices.ContainsFunc(asked, func(x cube.Exchange) bool { return x.Status.Answered() }); {
	case answered:
		g.warn(troubles(asked)...)
	case err == nil && asked != nil:
		err = errors.New("the model gave no reply: " + asked[0].Detail)
	case err == nil && len(g.idle) < len(g.abstractions):
		err = errors.New("there is nothing to show the model: no reference, and no system that passes; --system names one to test")
	}
	return err
}

// repeat asks for one problem's tests again and again, and stores each exchange with those that it gave.
func (g *generation) repeat(ctx context.Context, index int, p *generate.Problem) (asked []cube.Exchange, err error) {
	in, began := g.interview, time.Now()
	prompt := model.TestsPrompt(in.template, p)
	for n := 1; n <= in.repeats && err == nil; n++ {
		if g.req.Budget > 0 && n > 1 && time.Since(began) > g.req.Budget {
			g.warn(fmt.Sprintf("%s: the budget of %s was spent after %d of %d repeats", p.Name, g.req.Budget, n-1, in.repeats))
			break
		}
		var x cube.Exchange
		if x, err = in.ask(ctx, index, p.Abstraction, n, prompt, g.req.Seed+uint64(n)-1); x.Status == "" {
			break
		}
		var r generate.Result
		if x.Subject = p.Systems[0].Name; x.Status.Answered() {
			// The reply has been paid for, so it is kept even if it cannot be tried.
			if r, err = model.Vet(ctx, g.local.Options, p, &x); err != nil {
				r, x.Dropped, x.Status, x.Detail = generate.Result{}, nil, cube.Failed, "its tests could not be tried: "+in.client.Hide(err.Error())
			}
		}
		err = cmp.Or(err, g.keepExchange(context.WithoutCancel(ctx), p, r, x))
		x.Prompt, x.Reply = "", ""
		if asked = append(asked, x); x.Status == cube.Rejected {
			break // the same prompt would meet the same answer
		}
	}
	return asked, err
}

// keepExchange stores the new tests, and links the exchange to them and to those that it gave again.
func (g *generation) keepExchange(ctx context.Context, p *generate.Problem, r generate.Result, x cube.Exchange) error {
	if x.Status.Answered() {
		if err := g.keep(ctx, p, r); err != nil {
			return err
		}
	}
	return g.s.update(ctx, "exchange with a model", func(tx *cube.Tx) (bool, error) {
		m, err := g.s.matrix(tx, Scope{Abstraction: p.Name})
		if err != nil {
			return false, err
		}
		tag, study := fmt.Sprintf("repeat-%d", x.Repeat), &cube.Study{Abstraction: cube.Abstraction{Name: m.Name}}
		for _, f := range r.Tests {
			digest := f.Sheet.Digest()
			at := slices.IndexFunc(m.Tests, func(t cube.Test) bool { return t.Digest == digest })
			if at < 0 {
				continue // somebody has removed it meanwhile
			}
			t := m.Tests[at]
			if x.Tests = append(x.Tests, t.ID); byModel(t) && !slices.Contains(t.Tags, tag) {
				t.Sheet, t.Tags = f.Sheet, append(slices.Clone(t.Tags), tag)
				study.Tests = append(study.Tests, t)
			}
		}
		if study.Tests != nil {
			_, err = tx.Merge([]*cube.Study{study})
		}
		tx.Describe("number %d, about %s: %s", addExchange(ctx, tx, x), p.Name, x.Status)
		return true, err
	})
}

// ensureMutants mutates the system that the model saw, unless the abstraction has mutants.
func (g *generation) ensureMutants(ctx context.Context, p *generate.Problem) error {
	needed := false
	err := g.s.cube.View(ctx, func(tx *cube.Tx) error {
		needed = tx.Parents(p.ID, cube.Mutant) == nil && len(tx.Sheets(p.ID)) > 0
		return nil
	})
	if err != nil || !needed {
		return err
	}
	run := g.run
	run.Abstraction, run.Abstractions = p.Name, []cube.ID{p.ID}
	done, err := g.s.mutate(ctx, run, MutateRequest{Systems: []string{p.Systems[0].Name}, Oracle: g.req.Oracle})
	g.warn(done.Warnings...)
	return err
}

// scoreModel adds the mutation scores of the repeats to the report.
func (g *generation) scoreModel(ctx context.Context) (err error) {
	if ctx.Err() == nil {
		err = g.settleMutants(ctx)
	}
	scores, fault := g.s.modelScores(context.WithoutCancel(ctx), g.req.Scope, g.interview.batch)
	g.report.Scores, g.report.More = scores, append(g.report.More, scores.Tables()...)
	return cmp.Or(err, fault)
}

// settleMutants runs the cells that were left out after a mutant's timeout, as far as a repeat's own score depends on them.
// Each of those may time out too, so it takes a few tests of each repeat at first, and more only for the mutants that stay open.
func (g *generation) settleMutants(ctx context.Context) error {
	for count, longest := 1, 1; count < 2*longest; count *= 2 {
		options := mutate.Options{Options: g.run.Options}
		options.Abstractions, options.Systems, options.Tests = nil, nil, nil
		err := g.s.cube.View(ctx, func(tx *cube.Tx) error {
			mutants, err := g.mutants(ctx, tx, g.req.Abstraction)
			byAbstraction := mutantsByAbstraction(mutants)
			for _, x := range tx.Exchanges(g.run.Abstractions) {
				for i, mutant := range byAbstraction[x.Abstraction] {
					if !x.Batch.Equal(g.interview.batch) || len(x.Tests) == 0 || byAbstraction[x.Abstraction][i : i+1].ScoreOn(among(x.Tests))[query.Pending] == 0 {
						continue
					}
					options.Abstractions, options.Systems = append(options.Abstractions, x.Abstraction), append(options.Systems, mutant.In.Systems[mutant.Parent].ID)
					options.Resume, options.Tests = append(options.Resume, mutant.In.Systems[mutant.System].ID), append(options.Tests, x.Tests[:min(count, len(x.Tests))]...)
					longest = max(longest, len(x.Tests))
				}
			}
			return err
		})
		if err != nil || options.Resume == nil {
			return err
		}
		for _, ids := range []*[]cube.ID{&options.Abstractions, &options.Systems, &options.Tests} {
			slices.Sort(*ids)
			*ids = slices.Compact(*ids)
		}
		if _, err := mutate.Run(ctx, g.s.cube, options); err != nil {
			return err
		}
	}
	return nil
}
