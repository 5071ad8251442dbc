package runner

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/value"
	"srmlab/runner/internal/driver"
)

// referenceAllowance is how many times the limit a reference system gets.
const referenceAllowance = 10

// plan is the cells that a cube lacks.
type plan struct {
	units   []*unit
	stale   []cube.Cell
	summary Summary
	// entering has a cell for each system that runs outside its abstraction's own environment.
	entering []cube.Cell
	// named are the runtimes that the user gave, and programs those that the cube has yet to remember, by their settings.
	named    []string
	programs map[string]string
	// commands names the runtimes for a coordinator's own jobs.
	commands map[string]string
}

type planner struct {
	plan
	Options
	ctx      context.Context
	snap     *cube.Snapshot
	tx       *cube.Tx
	runtimes map[string]*driver.Runtime // nil where there is none
	byKey    map[unitKey]*unit
	systems  []cube.ID // that lack a cell

	wantedTest, wantedSystem func(cube.ID) bool
}

type unitKey struct {
	digest     string
	repetition int
	setup      cube.Setup
}

func makePlan(ctx context.Context, tx *cube.Tx, options Options) (*plan, error) {
	snap, err := read(tx, options)
	if err != nil {
		return nil, err
	}
	p := planner{Options: options, ctx: ctx, tx: tx, snap: snap, runtimes: map[string]*driver.Runtime{}, byKey: map[unitKey]*unit{}}
	p.summary.Timeout = timeLimit(tx, options)
	p.wantedTest, p.wantedSystem = among(options.Tests), among(options.Systems)
	p.programs, p.commands = map[string]string{}, map[string]string{}
	for _, s := range snap.Slices {
		p.addSlice(s)
	}
	if len(p.units) > 0 {
		digests := make([]string, len(p.units))
		for i, u := range p.units {
			digests[i] = u.digest
		}
		sources, known := tx.Sources(p.systems...), LedgerOf(ctx).known(ctx, tx, digests)
		var origins map[cube.Identity]cube.Setup
		if options.Remote != nil {
			known, origins = anyRuntime(known, snap.Setups)
		}
		for _, u := range p.units {
			u.source, u.known, u.origins = sources[u.digest], known, origins
		}
		p.leaveUnequipped()
	}
	return &p.plan, ctx.Err()
}

// read returns the part of the cube to run. A new environment has the same
// tests and systems as the default one, and no observation.
func read(tx *cube.Tx, options Options) (*cube.Snapshot, error) {
	selection := cube.Selection{Abstractions: options.Abstractions, Sheets: true, Environment: options.Environment, Derived: options.Derived}
	if options.Environment == "" || slices.Contains(tx.Environments(options.Abstractions), options.Environment) {
		return tx.Read(selection)
	}
	selection.Environment = ""
	snap, err := tx.Read(selection)
	if err != nil {
		return nil, err
	}
	for _, s := range snap.Slices {
		s.Environment, s.Observations = options.Environment, nil
	}
	return snap, nil
}

func (p *planner) runtime(language string) *driver.Runtime {
	runtime, tried := p.runtimes[language]
	if !tried {
		p.commands[language] = command(p.tx, p.Options, language)
		if p.Remote != nil && slices.Contains(driver.Names(), language) {
			runtime = &driver.Runtime{} // whichever a worker has
		} else if found, err := p.find(language); err == nil {
			if runtime = &found; p.Commands[language] != "" {
				p.named = append(p.named, found.Path)
				if setting := commandSetting(p.Options, language); p.tx.Setting(setting) != found.Path {
					p.programs[setting] = found.Path
				}
			}
		} else {
			p.summary.warn("%s systems are not run: %v", language, err)
		}
		p.runtimes[language] = runtime
	}
	return runtime
}

func (p *planner) find(language string) (driver.Runtime, error) {
	found, err := p.Bench.find(p.ctx, language, p.commands[language])
	LedgerOf(p.ctx).chose(RuntimeChoice{language, found.Version, driver.Revision})
	return found, err
}

// among returns a test for the given ids, or for all if they are nil.
func among(ids []cube.ID) func(cube.ID) bool {
	set := make(map[cube.ID]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return func(id cube.ID) bool { return ids == nil || set[id] }
}

type cellKey struct {
	test, system cube.ID
	repetition   int32
}

// state is what the cube holds for a cell.
type state struct {
	setup cube.ID
	// ending is the outcome that ended the sheet, if one did.
	ending value.Outcome
}

func statesOf(snap *cube.Snapshot, s *cube.Slice) map[cellKey]state {
	states := make(map[cellKey]state, len(s.Observations))
	for _, o := range s.Observations {
		key := cellKey{o.Test, o.System, o.Repetition}
		now := state{o.Setup, states[key].ending}
		if output := snap.Outputs[o.Output]; !output.Finished() {
			now.ending = output.Outcome
		}
		states[key] = now
	}
	return states
}

func (p *planner) addSlice(s *cube.Slice) {
	states, tests := statesOf(p.snap, s), map[testKey]*test{}
	for _, system := range s.Systems {
		if system.Digest == "" || !p.wantedSystem(system.ID) || p.runtime(system.Language) == nil {
			continue
		}
		for repetition := 1; repetition <= max(p.Repetitions, 1); repetition++ {
			p.addColumn(s, system, repetition, states, tests)
		}
	}
}

func (p *planner) addColumn(s *cube.Slice, system cube.System, repetition int, states map[cellKey]state, tests map[testKey]*test) {
	runtime := p.runtime(system.Language)
	timeout, reference := cmp.Or(p.Timeouts[system.ID], p.summary.Timeout), system.Origin == cube.Reference
	if reference {
		timeout *= referenceAllowance
	}
	setup := cube.Setup{Runtime: runtime.Version, Limits: limits(timeout, p.NoSandbox && p.Remote == nil)}
	// Two environments may differ in more than a version says, such as their packages.
	if s.Environment != s.Environments[0] {
		setup.Runtime += inEnvironment + s.Environment
	}
	c := column{cell: cube.Cell{Abstraction: s.ID, Environment: s.Environment, System: system.ID, Repetition: repetition}}
	timeouts := system.TimeoutsForfeited()
	for _, t := range s.Tests {
		now, filled := states[cellKey{t.ID, system.ID, int32(repetition)}]
		made := p.snap.Setups[now.setup]
		// What another tool recorded is never run again.
		if filled && (p.satisfies(made, setup) || made.Runtime == "") || !p.wantedTest(t.ID) || len(t.Sheet) == 0 {
			if now.ending == value.Timeout {
				timeouts++
			}
			continue
		}
		prepared := p.prepare(s, t, system.Language, tests)
		if filled {
			stale := c.cell
			stale.Test = t.ID
			p.stale = append(p.stale, stale)
		}
		if prepared != nil && (p.Complete || reference || timeouts < cube.TimeoutsBeforeSkip) {
			c.steps = append(c.steps, step{prepared, timeouts})
		}
	}
	if len(c.steps) == 0 {
		return
	}
	if s.Environment != s.Environments[0] {
		p.entering = append(p.entering, c.cell)
	}
	key := unitKey{system.Digest, repetition, setup}
	if p.byKey[key] == nil {
		p.byKey[key] = &unit{
			digest: system.Digest, language: system.Language, repetition: repetition, runtime: *runtime, setup: setup,
			timeout: timeout, reference: reference, name: s.Name + ": " + system.Name,
		}
		if p.Remote == nil && !p.DryRun {
			p.byKey[key].settles = p.Settles
		}
		p.units, p.systems = append(p.units, p.byKey[key]), append(p.systems, system.ID)
	}
	p.byKey[key].columns = append(p.byKey[key].columns, c)
	p.summary.Planned += len(c.steps)
}

// satisfies reports whether a cell that was made in one way need not be run in another.
func (p *planner) satisfies(made, wanted cube.Setup) bool {
	if p.Remote != nil {
		return strings.TrimSuffix(made.Limits, unconfined) == wanted.Limits
	}
	return made == wanted
}

type testKey struct {
	id       cube.ID
	language string
}

// prepare converts a test once, or returns nil if it cannot run.
func (p *planner) prepare(s *cube.Slice, t cube.Test, language string, tests map[testKey]*test) *test {
	prepared, tried := tests[testKey{t.ID, language}]
	if !tried {
		if stimulus, err := driver.Prepare(t.Sheet, language); err == nil {
			prepared = &test{id: t.ID, digest: t.Digest, stimulus: stimulus}
		} else {
			p.summary.warn("%s: the test %s is not run: %v", s.Name, t.Name, err)
		}
		tests[testKey{t.ID, language}] = prepared
	}
	return prepared
}
