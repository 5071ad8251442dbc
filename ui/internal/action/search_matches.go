package action

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"srmlab/cube"
	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/runner/search"
)

// MatchesRequest judges what searches found. The scope's oracle is the strict one.
type MatchesRequest struct {
	Scope
	// Relaxed names a second oracle, which gives the verdicts wherever it expects something.
	Relaxed string
	// Rank orders the matches. Without it the strict come first, then those most like a reference, and then query.DefaultCriteria decide.
	Rank query.Criteria
	// AllAdapters lists each adapter, and not only the best of its class. Failing also lists those that do not match.
	AllAdapters, Failing bool
	// Among, unless it is nil, keeps the abstractions of these names.
	Among []string
}

// Flags returns those of the matches command.
func (req MatchesRequest) Flags() Flags {
	return req.Scope.Flags().With("--relaxed", req.Relaxed).With("--rank", req.Rank.String()).If(req.AllAdapters, "--all-adapters").If(req.Failing, "--failing")
}

// Matched is the answer to a MatchesRequest, for the abstractions that have been searched for.
type Matched struct {
	Request MatchesRequest
	List    []Found
}

// Found is what the search for one abstraction gave.
type Found struct {
	*query.Matrix
	// Last is nil while the search runs, and where the adapters came without it.
	Last *LastSearch
	// Judge is the oracle of the verdicts, which is the relaxed one if IsRelaxed.
	Judge     *query.Oracle
	IsRelaxed bool
	// Strict and Relaxed count what passes each oracle. Without a relaxed one they are equal.
	Strict, Relaxed search.Stage
	// Undecided have failed no row, but lack some.
	Undecided []cube.ID
	// By is the request's Rank.
	By query.Criteria
	// Candidates are those asked for, the best first. Nearest is the best that does not match, or nil.
	Candidates []Candidate
	Nearest    *Candidate
}

// Candidate is an adapter with its verdict.
type Candidate struct {
	cube.System
	// Index is its place among the matrix's systems.
	Index int
	query.Score
	// Strict is set if it passes the strict oracle.
	Strict bool
	// Alike counts the rows on which it does as the reference, and Returned the calls that gave a value.
	Alike, Returned int
	// Qualities has a cell of a Table for each criterion that the request ranks by.
	Qualities []any

	distance, retrieved float64
	// miss is as missOf gives it.
	miss int
}

// IsMatch reports whether it passes or, where nothing is expected, could be run.
func (c Candidate) IsMatch() bool { return c.Verdict == query.Pass || c.Verdict == query.Unjudged }

// Class names the code that it adapts.
func (c Candidate) Class() string { return c.Tags[cube.ClassTag] }

// unit tells classes of one name apart.
func (c Candidate) unit() [2]string { return [2]string{c.Class(), c.Tags[cube.RetrievedTag]} }

// Matches judges the adapters in a cube, and executes nothing.
func (s *Session) Matches(ctx context.Context, req MatchesRequest) (Matched, error) {
	all := Matched{Request: req}
	err := s.cube.View(ctx, func(tx *cube.Tx) error {
		matrices, err := s.matrices(tx, req.Scope)
		if names := tx.Oracles(); err == nil && req.Relaxed != "" && !slices.Contains(names, req.Relaxed) {
			return unknown("oracle", req.Relaxed, names)
		}
		for _, m := range amongNames(matrices, req.Among) {
			f := Found{Matrix: m, Last: lastSearch(tx, m.Name), Judge: judgeOf(m, req.Relaxed, req.oracle()), By: req.Rank}
			if f.Last != nil && s.IsGuest() {
				f.Last.Corpus = ""
			}
			if f.Last == nil && !m.HasFound() {
				continue
			}
			candidates := f.candidates(m.Oracle(req.oracle()))
			if err := s.rankMatches(ctx, tx, f, candidates); err != nil {
				return err
			}
			f.choose(req, candidates)
			all.List = append(all.List, f)
		}
		return err
	})
	return all, err
}

// rankMatches orders the matches, which come first among the candidates.
func (s *Session) rankMatches(ctx context.Context, tx *cube.Tx, f Found, all []Candidate) error {
	var systems []int
	for _, c := range all {
		if c.IsMatch() {
			systems = append(systems, c.Index)
		}
	}
	by := f.By
	if by == nil {
		by = query.DefaultCriteria([]*query.Matrix{f.Matrix})
	}
	values := s.qualities(ctx, tx, Scope{Oracle: f.Judge.Name}, f.Matrix, systems, by)
	places, err := query.Rank(ctx, systems, by, values)
	placeOf := map[int]int{}
	for i, p := range places {
		placeOf[p.System] = i
	}
	slices.SortStableFunc(all[:len(systems)], func(a, b Candidate) int {
		if f.By != nil {
			return placeOf[a.Index] - placeOf[b.Index]
		}
		return cmp.Or(a.compare(b), placeOf[a.Index]-placeOf[b.Index])
	})
	for i := range all {
		for _, criterion := range f.By.All() {
			all[i].Qualities = append(all[i].Qualities, spellQuality(criterion.Quality, values[criterion.Quality][all[i].Index]))
		}
	}
	return err
}

// HasReference reports whether the matrix has a system that the candidates are meant to be like.
func (f Found) HasReference() bool { return f.Matrix != nil && f.Reference() >= 0 }

// LacksCoverage reports whether the ranking goes by coverage, and no match that is listed has any.
func (f Found) LacksCoverage() bool {
	at := slices.IndexFunc(f.By.All(), func(c query.Criterion) bool { return NeedsCoverage(query.Criteria{{c}}) })
	return at >= 0 && f.Relaxed.Classes > 0 && !slices.ContainsFunc(f.Candidates, func(c Candidate) bool { return c.Qualities[at] != nil })
}

// choose counts the candidates, which are in order, and keeps those that a request asks for.
func (f *Found) choose(req MatchesRequest, all []Candidate) {
	f.IsRelaxed = f.Judge.Name != req.oracle()
	f.Strict = stageOf(all, func(c Candidate) bool { return c.Strict })
	f.Relaxed = stageOf(all, func(c Candidate) bool { return c.Verdict == query.Pass })
	listed := map[[2]string]bool{}
	for _, c := range all {
		if c.Verdict == query.Incomplete {
			f.Undecided = append(f.Undecided, c.ID)
		}
		if f.Nearest == nil && !c.IsMatch() && !listed[c.unit()] {
			f.Nearest = &c
		}
		matches := c.Verdict == query.Pass || c.Verdict == query.Unjudged && c.Returned > 0
		if (matches || req.Failing) && (req.AllAdapters || !listed[c.unit()]) {
			f.Candidates, listed[c.unit()] = append(f.Candidates, c), true
		}
	}
}

// candidates returns every adapter: by verdict, by how much it gets right, and then by how closely it fits.
func (f *Found) candidates(strict *query.Oracle) (all []Candidate) {
	reference := f.Reference()
	for i, system := range f.Systems {
		if system.Origin != cube.Found {
			continue
		}
		c := Candidate{System: system, Index: i, Score: f.Score(f.Judge, i), Strict: f.Score(strict, i).Verdict == query.Pass}
		c.distance, _ = strconv.ParseFloat(system.Tags[cube.DistanceTag], 64)
		c.retrieved, _ = strconv.ParseFloat(system.Tags[cube.RetrievedTag], 64)
		for row, r := range f.Rows {
			got := f.Output(row, i)
			if got.Outcome == value.Returned && !r.Creates() {
				c.Returned++
			}
			// Libraries choose their own exceptions.
			if reference >= 0 && (f.Same(row, i, reference) || got.Outcome == value.Exception && f.Output(row, reference).Outcome == value.Exception) {
				c.Alike++
			}
		}
		if c.Verdict == query.Fail {
			c.miss = f.missOf(c)
		}
		all = append(all, c)
	}
	slices.SortStableFunc(all, func(a, b Candidate) int {
		return cmp.Or(a.compare(b), a.miss-b.miss, cmp.Compare(a.distance, b.distance), cmp.Compare(a.retrieved, b.retrieved))
	})
	return all
}

// compare goes by behaviour alone.
func (c Candidate) compare(other Candidate) int {
	standing := func(c Candidate) int {
		if c.Strict && c.IsMatch() {
			return -1
		}
		return slices.Index([]query.Verdict{query.Pass, query.Unjudged, query.Incomplete, query.Fail}, c.Verdict)
	}
	order := cmp.Or(standing(c)-standing(other), other.Matches-c.Matches, other.Alike-c.Alike)
	if c.Verdict == query.Pass {
		return order
	}
	return cmp.Or(order, other.Returned-c.Returned)
}

func stageOf(all []Candidate, counts func(Candidate) bool) (stage search.Stage) {
	classes := map[[2]string]bool{}
	for _, c := range all {
		if counts(c) {
			stage.Adapters, classes[c.unit()] = stage.Adapters+1, true
		}
	}
	stage.Classes = len(classes)
	return stage
}
