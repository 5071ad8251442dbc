package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/runner/generate"
	"srmlab/runner/mutate"
	"srmlab/ui/internal/show"
)

const (
	// GeneratedTag is on every generated test.
	GeneratedTag = "generated"
	// NotGenerated selects the other tests.
	NotGenerated = "not:" + GeneratedTag
	// ByModel is the strategy that asks a language model.
	ByModel generate.Strategy = "llm"
	// DefaultSeed is that of a search that names none.
	DefaultSeed = 1
)

// What a guest may ask for: in each abstraction, and in all.
const (
	guestBudget      = 30 * time.Second
	guestEvaluations = 20_000
	guestSearch      = 15 * time.Minute
)

// IsGenerated reports whether a search or a model made a test.
func IsGenerated(t cube.Test) bool { return slices.Contains(t.Tags, GeneratedTag) }

// GenerateRequest grows the tests of a scope, of which the abstraction, environment, oracle and equality count.
type GenerateRequest struct {
	Scope
	Run RunRequest
	// Strategy, Budget and Evaluations are as in generate.Options, with its defaults.
	Strategy    generate.Strategy
	Budget      time.Duration
	Evaluations int
	Seed        uint64
	// Systems are aimed at even if they have failed, and the abstractions without any of them are left alone.
	Systems []string
	// Mutate makes and runs mutants first.
	Mutate bool
	Model  ModelRequest
	// Given, if set, has the tests to take in place of a search, a line of JSON each.
	Given *string
}

// Flags returns those of the generate command.
func (req GenerateRequest) Flags() Flags {
	f := req.Scope.Flags().With("--system", req.Systems...).If(req.Mutate, "--mutate")
	if req.Strategy != generate.Search {
		f = f.With("--strategy", string(req.Strategy))
	}
	if req.Strategy == ByModel {
		f = append(f, req.Model.flags("--repeats")...)
	}
	if req.Evaluations > 0 {
		f = f.With("--evaluations", strconv.Itoa(req.Evaluations))
	} else if req.Budget != 0 && req.Budget != generate.DefaultBudget {
		f = f.With("--budget", req.Budget.String())
	}
	if req.Seed != DefaultSeed {
		f = f.With("--seed", strconv.FormatUint(req.Seed, 10))
	}
	return f
}

// generation is one Generate in progress. Whatever makes the tests asks it for each problem, and gives it each result to keep.
type generation struct {
	s   *Session
	req GenerateRequest
	// interview is set for the strategy ByModel.
	interview *interview
	// run has the job's bench and progress. local has the cube's limit and runtimes too, and no workers.
	run, local RunRequest
	// abstractions are those to grow, and named has the systems that the request names in each.
	abstractions []cube.Abstraction
	named        map[cube.ID][]cube.ID

	// mutex guards the rest.
	mutex sync.Mutex
	grown map[cube.ID]*Growth
	// idle names the abstractions that have nothing to execute.
	idle   []string
	report Generated
	// spelled has the tests that were kept, as lines of Given, and inexact is set if one does not read back.
	spelled map[cube.ID]string
	inexact bool
}

// Generate runs what is missing, finds tests, stores them with their expectations, runs them and reports
// what they changed. The tests that were found before an error or a cancellation are kept, and reported.
func (s *Session) Generate(ctx context.Context, req GenerateRequest) (Generated, error) {
	req.Scope = Scope{Abstraction: req.Abstraction, Environment: req.Environment, Oracle: req.Oracle, Equality: req.Equality}
	req.Run.Abstraction, req.Run.Environment, req.Run.Repetitions = req.Abstraction, req.Environment, 1
	req.Strategy = cmp.Or(req.Strategy, generate.Search)
	err := cmp.Or(s.May("Generate"), s.checkGeneration(req))
	var in *interview
	if req.Strategy != ByModel {
		req.Budget = cmp.Or(req.Budget, generate.DefaultBudget)
	} else if err == nil {
		in, err = s.newInterview(req.Model, cube.ForTests, DefaultRepeats)
	}
	if err != nil {
		return Generated{}, err
	}
	spell := one(func(run RunRequest) call { return req.call(in, run) })
	return asJob(ctx, s, "Generate", req.Run, recorded(s, spell, func(ctx context.Context, run RunRequest) (Generated, error) {
		g := &generation{s: s, req: req, interview: in, run: run, grown: map[cube.ID]*Growth{}, spelled: map[cube.ID]string{}, report: Generated{Request: req}}
		if err := g.begin(ctx); err != nil {
			return g.report, err
		}
		if jobIn(ctx).logged() || in != nil {
			outlast(ctx)
		}
		find := g.search
		if req.Strategy == ByModel {
			find = g.askModel
		} else if req.Given != nil {
			find = g.takeGiven
		}
		err := find(ctx)
		g.recordTests(ctx, err == nil && !s.IsGuest()) // a guest's search may end at the limit of its time
		if _, tests := g.added(); tests != nil {
			s.remember(ctx, "generation of "+show.Count(len(tests), "test"), revising(cube.Retirement(tests, nil)))
		}
		if err == nil && len(g.grown) == 0 {
			err = errors.New("no system here has a source that compiles; add one, or import a study folder")
		}
		if len(g.grown) == 0 && !req.Mutate {
			jobIn(ctx).beyondCells.Store(false) // a model that never answered leaves nothing to replay
		}
		if ctx.Err() == nil {
			err = cmp.Or(err, g.execute(ctx))
		}
		if in != nil {
			err = cmp.Or(err, g.scoreModel(ctx))
		}
		err = cmp.Or(err, g.conclude(context.WithoutCancel(ctx)))
		return g.report, err
	}))
}

func (s *Session) checkGeneration(req GenerateRequest) error {
	switch {
	case !slices.Contains([]generate.Strategy{generate.Search, generate.Random, ByModel}, req.Strategy):
		return unknown("strategy", string(req.Strategy), []string{string(generate.Search), string(generate.Random), string(ByModel)})
	case req.Budget < 0 || req.Evaluations < 0:
		return errors.New("neither the budget nor the evaluations can be negative")
	case req.Given != nil && req.Strategy == ByModel || req.Model.Replies != nil && req.Strategy != ByModel:
		return errors.New("--given is for a search, and --replies for --strategy llm")
	case req.Given != nil && s.IsGuest():
		return s.MayReach("own way of adding generated tests")
	case req.Strategy == ByModel && req.Evaluations > 0:
		return errors.New("--evaluations is for a search; --repeats says how often to ask a model")
	case s.IsGuest() && req.Strategy != ByModel && (req.Budget > guestBudget || req.Evaluations > guestEvaluations):
		return fmt.Errorf("%w: a guest may search each abstraction for %s, or for %d evaluations; ask for less", ErrDenied, guestBudget, guestEvaluations)
	}
	return nil
}

// warn adds to the report's warnings.
func (g *generation) warn(warnings ...string) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	for _, text := range g.s.discreetly(warnings) {
		if !slices.Contains(g.report.Warnings, text) {
			g.report.Warnings = append(g.report.Warnings, text)
		}
	}
}

// begin settles what is to be grown, and runs what is missing there.
func (g *generation) begin(ctx context.Context) error {
	var undecided []cube.ID
	err := g.s.cube.View(ctx, func(tx *cube.Tx) error {
		sc := g.req.Scope
		// A new environment is not there until it has run.
		if !slices.Contains(tx.Environments(g.run.Abstractions), sc.Environment) {
			sc.Environment = ""
		}
		all, err := g.s.matrices(tx, sc)
		if err != nil {
			return err
		}
		named, err := nameSystems(all, g.req.Systems)
		g.named = map[cube.ID][]cube.ID{}
		for i, m := range all {
			for _, system := range named[i] {
				g.named[m.ID] = append(g.named[m.ID], m.Systems[system].ID)
			}
			if len(g.req.Systems) == 0 || named[i] != nil {
				g.abstractions = append(g.abstractions, m.Abstraction)
			}
		}
		return err
	})
	if err != nil || g.abstractions == nil {
		return cmp.Or(err, errors.New("the cube has no abstraction; import a study folder first"))
	}
	g.run.Abstractions = idsOf(g.abstractions)
	if g.req.Mutate {
		done, err := g.s.mutate(ctx, g.run, MutateRequest{Systems: g.req.Systems, Oracle: g.req.Oracle})
		if g.warn(done.Warnings...); err != nil {
			return err
		}
	} else {
		ran, err := g.s.execute(ctx, g.run)
		if g.warn(ran.Warnings...); err != nil {
			return err
		}
	}
	err = g.s.cube.View(ctx, func(tx *cube.Tx) error {
		g.local = RunRequest{Options: g.run.Settled(tx)}
		g.local.Remote = nil
		mutants, err := g.mutants(ctx, tx, g.req.Abstraction)
		for _, x := range mutants {
			if x.Status == query.Pending && slices.Contains(g.run.Abstractions, x.In.ID) {
				undecided = append(undecided, x.In.ID)
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	return g.runMutants(ctx, slices.Compact(undecided), nil)
}

func (g *generation) search(ctx context.Context) error {
	if g.s.IsGuest() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, guestSearch)
		defer cancel()
	}
	options := generate.Options{Options: g.local.Options, Strategy: g.req.Strategy, Budget: g.req.Budget, Evaluations: g.req.Evaluations, Seed: g.req.Seed}
	err := generate.Run(ctx, options, len(g.abstractions),
		func(i int) (*generate.Problem, error) { return g.problem(ctx, i) },
		func(_ int, p *generate.Problem, r generate.Result) error { return g.keep(ctx, p, r) })
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		g.warn(fmt.Sprintf("the search ended at a guest's limit of %s; name the other abstractions with -a", guestSearch))
		return nil
	}
	return err
}

// execute runs the new tests on every system and mutant.
func (g *generation) execute(ctx context.Context) error {
	run := g.run
	if run.Abstractions, run.Tests = g.added(); run.Tests == nil {
		return nil
	}
	ran, err := g.s.execute(ctx, run)
	if g.warn(ran.Warnings...); err != nil {
		return err
	}
	// Timeouts on rows that expect nothing fail no system, but get its later rows skipped, which would leave it without a verdict.
	all, err := g.s.Matrices(ctx, g.req.Scope)
	for _, m := range all {
		for system, s := range m.Systems {
			if slices.Contains(run.Abstractions, m.ID) && m.Score(m.Oracle(g.req.oracle()), system).Verdict == query.Incomplete {
				run.Systems = append(run.Systems, s.ID)
			}
		}
	}
	if run.Complete = true; run.Systems != nil {
		_, err = g.s.execute(ctx, run)
	}
	if err != nil {
		return err
	}
	return g.runMutants(ctx, run.Abstractions, run.Tests)
}

// runMutants runs some tests, or all if nil, on the mutants that abstractions have.
func (g *generation) runMutants(ctx context.Context, abstractions, tests []cube.ID) error {
	run := g.run
	run.Abstractions, run.Systems, run.Tests = nil, nil, tests
	err := g.s.cube.View(ctx, func(tx *cube.Tx) error {
		for _, id := range abstractions {
			if parents := tx.Parents(id, cube.Mutant); parents != nil {
				run.Abstractions, run.Systems = append(run.Abstractions, id), append(run.Systems, parents...)
			}
		}
		return nil
	})
	if err != nil || run.Systems == nil {
		return err
	}
	covered, err := g.s.measure(ctx, run)
	if g.warn(covered.Warnings...); err != nil {
		return err
	}
	done, err := mutate.Run(ctx, g.s.cube, mutate.Options{Options: run.Options})
	g.warn(done.Warnings...)
	return cmp.Or(err, g.s.update(context.WithoutCancel(ctx), "run", func(tx *cube.Tx) (bool, error) {
		tx.Describe("%s: executed %s of mutants", cmp.Or(run.Abstraction, "every abstraction"), show.Count(done.Executed, "cell"))
		return done.Done()+done.Unreached > 0, nil
	}))
}
