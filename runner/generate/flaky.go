package generate

import (
	"context"
	"slices"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/runner/internal/breed"
)

// flakes is what second runs have shown. One erratic operation, such as a clock, is in nearly every
// long sequence, and would otherwise cost the tests of all the others.
type flakes struct {
	// These count, by operation, the rows that were the first to vary and those that came before any did.
	varied, same map[string]int
	// salvaged are flaky sequences without the rows that varied, for the next generation.
	salvaged []breed.Test
}

func (f *flakes) erratic(row sheet.Row) bool {
	varied := f.varied[row.Operation]
	return varied > 1 && varied > 2*f.same[row.Operation]
}

// doubtful reports whether a sequence is likely to vary, so that a disagreement on it says little.
func (f *flakes) doubtful(c *candidate) bool {
	return len(c.sheet) > 1 && slices.ContainsFunc(c.sheet, f.erratic)
}

func (f *flakes) learn(c *candidate, varies func(row int) bool) {
	for y, row := range c.sheet {
		if !varies(y) {
			f.same[row.Operation]++
			continue
		}
		f.varied[row.Operation]++
		if rest := c.Without(varies); rest != nil {
			f.salvaged = append(f.salvaged, rest)
		}
		return
	}
}

// calmed takes the erratic rows out of most sequences. Some keep them, since such a call may refuse an input in the same way every time.
func (s *search) calmed(c *candidate) *candidate {
	if s.flakes.doubtful(c) && s.r.IntN(5) > 0 {
		if rest := c.Without(func(y int) bool { return s.flakes.erratic(c.sheet[y]) }); rest != nil {
			return newCandidate(rest)
		}
	}
	return c
}

// steady runs candidates again, each on some system that has run it, plainly and with another seed. It returns those that do the same.
func (s *search) steady(ctx context.Context, candidates []*candidate, on func(*candidate) int) (kept []*candidate, err error) {
	var turns []turn
	again := make([]*candidate, len(candidates))
	for i, c := range candidates {
		again[i] = c.afresh()
		turns = enlist(turns, on(c), again[i])
	}
	if err := s.play(ctx, manner{limit: s.asked.Timeout, seed: 2}, turns); err != nil {
		return nil, err
	}
	for i, c := range candidates {
		first, second := c.rows(on(c)), again[i].rows(on(c))
		if s.varies(first, second) {
			s.result.Flaky++
		} else {
			kept = append(kept, c)
		}
		if s.guided() && cube.Finished(first) && cube.Finished(second) {
			s.flakes.learn(c, func(y int) bool { return s.varies(first[y:y+1], second[y:y+1]) })
		}
	}
	return kept, nil
}
