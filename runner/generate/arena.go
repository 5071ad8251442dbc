package generate

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
	"srmlab/runner"
	"srmlab/runner/internal/breed"
)

// maxTimeouts ends a system's turn, since each costs as much as hundreds of sheets.
const maxTimeouts = 3

// stepCosts say how many conditions a language evaluates in the time of one in Python.
var stepCosts = map[string]int{"python": 1, "javascript": 20, "go": 100, "java": 100}

// member is a system or a mutant that takes part.
type member struct {
	cube.System
	votes int
	// parent indexes that of a mutant, and is -1 for a system.
	parent, line int
	// goals are known from its first trace.
	goals []cube.Goal
	// group is shared by the systems that no test has told apart.
	group int
	// holders has, for each of its goals, the test that reaches it, or nil.
	holders []*candidate
	// out is set once there is nothing more to find out about it: it is wrong, slow, killed, or absent for want of a runtime.
	out, slow, absent bool
	// These count how often it was suspected, and trustedUntil is the generation from which it may be again.
	accusations, hints, proofs, trustedUntil int
}

// candidate is a test with what it did.
type candidate struct {
	breed.Test
	sheet sheet.Sheet
	// size orders candidates by how easy they are to read.
	size int
	// traces are by member, and nil where it has not run. A plain run leaves only Rows.
	traces map[int]*runner.Trace
	// large is set for one that is beyond the steps of a trace.
	large bool
	// changes counts the attempts to improve on it.
	changes int
}

func newCandidate(t breed.Test) *candidate { return candidateOf(t, t.Sheet()) }

func candidateOf(t breed.Test, s sheet.Sheet) *candidate {
	c := &candidate{Test: t, sheet: s, traces: map[int]*runner.Trace{}}
	for _, row := range s {
		c.size += 20
		for _, cell := range row.Arguments {
			c.size += len(cell.Text)
		}
	}
	return c
}

// afresh returns the same test, not yet run.
func (c *candidate) afresh() *candidate { return candidateOf(c.Test, c.sheet) }

func (c *candidate) rows(member int) []cube.Result {
	if t := c.traces[member]; t != nil {
		return t.Rows
	}
	return nil
}

func ended(rows []cube.Result, outcome value.Outcome) bool {
	return len(rows) > 0 && rows[len(rows)-1].Outcome == outcome
}

// turn is some candidates for one member.
type turn struct {
	member     int
	candidates []*candidate
}

// manner says how turns are run.
type manner struct {
	// steps bounds a traced run, in Python's steps. It is 0 for a plain one.
	steps int
	limit time.Duration
	seed  int
	// spread lets several jobs share a turn.
	spread bool
	// enough, if set, ends a turn after a sheet. It is asked with the count of sheets that have run out of time.
	enough func(rows []cube.Result, timeouts int) bool
}

// arena runs candidates on members.
type arena struct {
	options runner.Options
	// benches has one for each job, on which every member stays built.
	benches []*runner.Bench
	members []*member
	// untraced has the languages that cannot be traced here, with the reason.
	untraced sync.Map
	mutex    sync.Mutex
}

func everyone(members []int, candidates []*candidate) (turns []turn) {
	for _, m := range members {
		turns = append(turns, turn{m, candidates})
	}
	return turns
}

// play runs the turns, and leaves what happened in their candidates.
func (a *arena) play(ctx context.Context, how manner, turns []turn) error {
	byLanguage := map[string][]turn{}
	for _, t := range turns {
		if language := a.members[t.member].Language; len(t.candidates) > 0 {
			byLanguage[language] = append(byLanguage[language], t)
		}
	}
	shares := make([]map[string][]turn, len(a.benches))
	for i := range shares {
		shares[i] = map[string][]turn{}
	}
	next := 0
	for _, language := range slices.Sorted(maps.Keys(byLanguage)) {
		for _, t := range byLanguage[language] {
			size := len(t.candidates)
			if how.spread && (len(byLanguage[language]) < 2*len(shares) || size == len(shares)) {
				size = (size + len(shares) - 1) / len(shares)
			}
			for some := range slices.Chunk(t.candidates, size) {
				shares[next][language], next = append(shares[next][language], turn{t.member, some}), (next+1)%len(shares)
			}
		}
	}
	all, ctx := errgroup.WithContext(ctx)
	for i, share := range shares {
		all.Go(func() error {
			for language, turns := range share {
				if err := a.playOn(ctx, a.benches[i], language, how, turns); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return all.Wait()
}

func (a *arena) playOn(ctx context.Context, bench *runner.Bench, language string, how manner, turns []turn) error {
	var sheets []sheet.Sheet
	var candidates []*candidate
	places, trials, steps := map[*candidate]int{}, make([]runner.Trial, len(turns)), how.steps*stepCosts[language]
	for i, t := range turns {
		trials[i] = runner.Trial{Source: a.members[t.member].Source, Timeout: how.limit, Seed: how.seed, Steps: steps}
		for _, c := range t.candidates {
			if _, placed := places[c]; !placed {
				places[c], sheets, candidates = len(sheets), append(sheets, c.sheet), append(candidates, c)
			}
			trials[i].Sheets = append(trials[i].Sheets, places[c])
		}
	}
	options := a.options
	options.Bench = bench
	suite, err := runner.NewSuite(ctx, options.Here(), language, sheets)
	if err != nil {
		return err
	}
	timeouts := make([]int, len(turns))
	see := func(trial, n int, t runner.Trace) error {
		a.mutex.Lock()
		defer a.mutex.Unlock()
		if candidates[n].traces[turns[trial].member] = &t; len(t.Goals) > 0 {
			a.members[turns[trial].member].goals = t.Goals
		}
		if ended(t.Rows, value.Timeout) && (steps == 0 || t.Steps < steps) {
			timeouts[trial]++
		}
		if how.enough != nil && how.enough(t.Rows, timeouts[trial]) {
			return runner.ErrEnough
		}
		return nil
	}
	if _, untraced := a.untraced.Load(language); steps > 0 && !untraced {
		if err = suite.Trace(ctx, trials, see); !errors.Is(err, runner.ErrNoCoverage) {
			return err
		}
		a.untraced.Store(language, err)
	}
	return suite.Try(ctx, trials, func(trial, n int, rows []cube.Result) error { return see(trial, n, runner.Trace{Rows: rows}) })
}
