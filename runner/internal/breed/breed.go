// Package breed makes sheets for a search, and makes others from them.
//
// All chance comes from the generator that a caller passes, and nothing depends on
// the order of a map, so a seed repeats exactly. A breeder is for one goroutine.
package breed

import (
	"context"
	"iter"
	"math/rand/v2"
	"slices"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/runner"
)

// Test is a candidate. It never changes.
type Test interface {
	// Sheet expects nothing.
	Sheet() sheet.Sheet
	// Changed returns a test near this one.
	Changed(*rand.Rand) Test
	// Crossed mixes it with another of the same breeder.
	Crossed(*rand.Rand, Test) Test
	// Larger returns it with some input about factor times as large, or nil if none can be.
	Larger(r *rand.Rand, factor int) Test
	// Smaller yields simpler tests, the boldest first. Following them always ends.
	Smaller() iter.Seq[Test]
	// Without returns it without some rows and those that need them, or nil if none is left.
	Without(func(row int) bool) Test
}

// Breeder makes the tests of one abstraction.
type Breeder interface {
	New(*rand.Rand) Test
	// Adopt returns an existing sheet as a test, or nil if it cannot be one.
	Adopt(sheet.Sheet) Test
	// Learn hears what a test did on the first system, and whether it reached anything new. Only a guided search calls it.
	Learn(t Test, rows []cube.Result, fruitful bool)
}

// Subject is what there is to go by.
type Subject struct {
	// Options have a Bench.
	Options runner.Options
	// Interface is zero if the abstraction has none.
	Interface sheet.Interface
	Sheets    []sheet.Sheet
	// Preconditions are Python code, whose constants are worth trying.
	Preconditions []string
	// Systems have their sources, the most trusted first.
	Systems []cube.System
}

// maxPooled bounds the systems whose constants are taken.
const maxPooled = 30

func (s Subject) languages() (all []string) {
	for _, system := range s.Systems {
		if !slices.Contains(all, system.Language) {
			all = append(all, system.Language)
		}
	}
	return all
}

// For returns the breeder that suits a subject: of single calls for a function, and otherwise of sequences.
func For(ctx context.Context, s Subject) (Breeder, error) {
	if b := function(s); b != nil {
		return b, nil
	}
	return newSequences(ctx, s)
}
