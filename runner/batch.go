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
		all = append(all, split(groups[language], groups[language][0].runtime.Batch, jobs)...)
	}
	return all
}

// split cuts units into batches of at most limit. Those of a long run shrink
// toward its end, so that no job is left waiting for another's last one.
func split(units []*unit, limit, jobs int) (all [][]*unit) {
	if len(units) <= limit*jobs {
		return slices.Collect(slices.Chunk(units, (len(units)+jobs-1)/jobs))
	}
	for len(units) > 0 {
		size := min(len(units), limit, max(1, limit/4, len(units)/(2*jobs)))
		all, units = append(all, units[:size]), units[size:]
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
