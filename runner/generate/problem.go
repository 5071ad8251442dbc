// Package generate searches for tests that tell an abstraction's systems apart.
//
// It evolves sheets, so one search serves every language. It stores nothing: a
// Problem goes in, and the few tests worth keeping come out, with their expectations.
//
// A search has members, which are the systems and mutants, and candidates, which are sheets with
// what members did on them. It runs the existing tests (prepare.go), and then generations: candidates
// are proposed (search.go), run on a panel of members (evaluate.go), and kept if they reach a goal
// (archive.go) or show a disagreement (accuse.go). Now and then one input is made ever larger, to
// find slow systems (climb.go). At the end the keepers are minimised and shrunk (finish.go).
package generate

import (
	"time"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
	"srmlab/runner"
)

// Strategy is a way of making candidates.
type Strategy string

// The strategies. Random makes each candidate afresh, and is the baseline for Search.
const (
	Search Strategy = "search"
	Random Strategy = "random"
)

// DefaultBudget is the time for one abstraction.
const DefaultBudget = 5 * time.Second

// Options say how to search. Their Timeout and Commands are the cube's, and their Progress counts abstractions.
type Options struct {
	runner.Options
	Strategy Strategy
	// Budget bounds the time for each abstraction. Evaluations, unless it is 0, bounds the candidates in its place.
	Budget      time.Duration
	Evaluations int
	Seed        uint64
}

// Problem is one abstraction as a search sees it.
type Problem struct {
	cube.Abstraction
	// Tests have their sheets. They are the seeds, and what they achieve is not aimed at again.
	Tests []cube.Test
	// Systems have distinct sources. The first is the reference, if there is one, and otherwise a typical one.
	Systems []System
	// Mutants are those that the tests do not kill.
	Mutants       []Mutant
	Preconditions []cube.Precondition
	Rule          value.Rule
	// Comparator names the one by which a new call is to be judged, if any.
	Comparator func(sheet.Row) string
}

// System is one to cover, and to tell from the others. It has its Source.
type System struct {
	cube.System
	// Votes counts the systems with this source that have not failed the oracle. A reference has none.
	Votes int
}

// Mutant has its Source, and its Parent is among the problem's systems.
type Mutant struct {
	cube.System
	// Line is that of the mutation, or 0.
	Line int
}

// Aim is a reason to keep a test.
type Aim string

// The aims.
const (
	Exposes Aim = "exposes" // a system fails its expectation
	Splits  Aim = "splits"  // systems disagree, and nothing says who is right
	Slows   Aim = "slows"   // a system passes the time limit, and the reference is well under it
	Kills   Aim = "kills"   // a mutant
	Covers  Aim = "covers"  // a line or a branch
)

// Found is a test worth keeping. Its sheet expects nothing.
type Found struct {
	Sheet sheet.Sheet
	Aims  []Aim
	// Expected has a Row, an Output and a Provenance for each row that the reference or a majority settles.
	Expected []cube.Expectation
}

// Result is what a search of one abstraction gave.
type Result struct {
	Tests []Found
	// Evaluations counts the candidates. Of those, Invalid broke a precondition and Flaky varied by themselves.
	Evaluations, Invalid, Flaky int
	// Branches are those of the first system as the search counts them, of which the tests took some Before and some After.
	Branches, Before, After int
	// Denied counts the candidates in which the sandbox refused something, by its kind.
	Denied   map[string]int
	Elapsed  time.Duration
	Warnings []string
}
