package generate

import (
	"context"
	"slices"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
	"srmlab/runner"
)

// sift returns the candidates that meet the preconditions.
func (s *search) sift(ctx context.Context, candidates []*candidate) (kept []*candidate, err error) {
	sheets := make([]sheet.Sheet, len(candidates))
	for i, c := range candidates {
		sheets[i] = c.sheet
	}
	valid, err := s.checker.valid(ctx, s.options, sheets, s.brief()/4)
	for i, c := range candidates {
		if err == nil && valid[i] {
			kept = append(kept, c)
		}
	}
	return kept, err
}

// evaluate runs a generation on the first system and on the panel, and takes in what that shows.
func (s *search) evaluate(ctx context.Context, all []*candidate) error {
	candidates, err := s.sift(ctx, all)
	if err != nil {
		return err
	}
	s.result.Invalid += len(all) - len(candidates)
	if err := s.play(ctx, s.traced(searchShare), []turn{{0, candidates}}); err != nil {
		return err
	}
	systems, mutants := s.panel()
	comparable := s.comparable(candidates)
	if err := s.play(ctx, s.traced(searchShare), everyone(systems, comparable)); err != nil {
		return err
	}
	if err := s.play(ctx, s.traced(searchShare), s.reaching(mutants, comparable)); err != nil {
		return err
	}
	s.countDenials(candidates)
	systems = append([]int{0}, systems...)
	if err := s.harvest(ctx, candidates, systems, mutants); err != nil {
		return err
	}
	s.population.advance(s, candidates, systems)
	return s.accuse(ctx, comparable)
}

// panel returns the members whose turn it is, beside the first.
func (s *search) panel() (systems, mutants []int) {
	some := func(members []int, round int) []int {
		if len(members) <= panelSize {
			return members
		}
		from := round * panelSize % len(members)
		return slices.Concat(members, members)[from : from+panelSize]
	}
	// A system stays for a few generations, so that its distances can fall.
	systems = some(s.those(func(i int, m *member) bool { return i > 0 && m.parent < 0 && !m.out }), s.generation/3)
	mutants = some(s.those(func(_ int, m *member) bool { return m.parent >= 0 && !m.out }), s.generation)
	for _, m := range mutants {
		if parent := s.members[m].parent; parent > 0 && !slices.Contains(systems, parent) {
			systems = append(slices.Clone(systems), parent)
		}
	}
	return systems, mutants
}

// comparable leaves out what the reference refuses, and most of what is too dear for any other first system.
func (s *search) comparable(candidates []*candidate) (kept []*candidate) {
	dear := 0
	for _, c := range candidates {
		returns := slices.ContainsFunc(c.rows(0), func(r cube.Result) bool { return r.Outcome == value.Returned })
		if !cube.Finished(c.rows(0)) {
			dear++
		}
		if cube.Finished(c.rows(0)) && returns || !s.hasReference() && (cube.Finished(c.rows(0)) || dear == 1) {
			kept = append(kept, c)
		}
	}
	return kept
}

// reaching gives each mutant the candidates that come to its line.
func (s *search) reaching(mutants []int, candidates []*candidate) (turns []turn) {
	for _, i := range mutants {
		m := s.members[i]
		line := slices.Index(s.members[m.parent].goals, cube.Goal{Line: m.line})
		turns = append(turns, turn{i, slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool {
			return !cube.Finished(c.rows(m.parent)) || line >= 0 && !slices.Contains(c.traces[m.parent].Reached, int32(line))
		})})
	}
	return turns
}

func (s *search) countDenials(candidates []*candidate) {
	for _, c := range candidates {
		var kinds []string
		for member, t := range c.traces {
			for _, row := range t.Rows {
				if kind := runner.Denied(row); kind != "" && member < len(s.Systems) && !slices.Contains(kinds, kind) {
					kinds = append(kinds, kind)
				}
			}
		}
		for _, kind := range kinds {
			if s.result.Denied == nil {
				s.result.Denied = map[string]int{}
			}
			s.result.Denied[kind]++
		}
	}
}
