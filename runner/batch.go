package runner

import (
	"slices"

	"srmlab/cube"
	"srmlab/runner/internal/driver"
)

// batches groups units by language, in sizes that the runtime compiles well and
// that still give every job something to do. Reference systems come first.
func batches(units []*unit, jobs int) [][]*unit {
	references := slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return !u.reference })
	samples := slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return u.reference })
	return append(byLanguage(references, jobs), byLanguage(samples, jobs)...)
}

func byLanguage(units []*unit, jobs int) (all [][]*unit) {
	var order []string
	groups := map[string][]*unit{}
	for _, u := range units {
		if groups[u.language] == nil {
			order = append(order, u.language)
		}
		groups[u.language] = append(groups[u.language], u)
	}
	for _, language := range order {
		group := groups[language]
		size := max(1, min(group[0].runtime.Batch, (len(group)+jobs-1)/jobs))
		all = slices.AppendSeq(all, slices.Chunk(group, size))
	}
	return all
}

// builds lists what a batch will execute, leaving out what it will reuse.
func builds(batch []*unit) (all []driver.Build) {
	for _, u := range batch {
		b, seen := driver.Build{Source: u.source}, map[string]bool{}
		for _, c := range u.columns {
			for _, s := range c.steps {
				if !seen[s.test.digest] && u.known[u.identity(s.test)] == nil {
					b.Stimuli, seen[s.test.digest] = append(b.Stimuli, s.test.stimulus), true
				}
			}
		}
		if b.Stimuli != nil {
			all = append(all, b)
		}
	}
	return all
}

func (u *unit) identity(t *test) cube.Identity {
	return cube.Identity{System: u.digest, Test: t.digest, Setup: u.setup, Repetition: u.repetition}
}
