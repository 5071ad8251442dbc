package action

import (
	"cmp"
	"context"
	"encoding/json"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/runner"
	"srmlab/runner/search"
)

// LastSearch is what a cube remembers of the search that an abstraction's adapters came from.
type LastSearch struct {
	SearchSettings
	Funnel search.Funnel `json:"funnel"`
	// Unfinished is set if it was cancelled, or failed.
	Unfinished bool `json:"unfinished,omitempty"`
}

func (l LastSearch) encoded() string {
	text, _ := json.Marshal(l) // it has only texts and numbers
	return string(text)
}

// lastSearch returns nil where there was none.
func lastSearch(tx *cube.Tx, abstraction string) *LastSearch {
	var last LastSearch
	if json.Unmarshal([]byte(tx.LastSearch(abstraction)), &last) != nil {
		return nil
	}
	return &last
}

func describingSearch(abstraction, text string) change {
	return func(tx *cube.Tx) (change, error) {
		before := tx.LastSearch(abstraction)
		tx.SetLastSearch(abstraction, text)
		return describingSearch(abstraction, before), nil
	}
}

// RemoveFound retires the adapters that searches added to a scope, and returns their number.
func (s *Session) RemoveFound(ctx context.Context, sc Scope) (removed int, err error) {
	if err := s.May("RemoveFound"); err != nil {
		return 0, err
	}
	err = s.apply(ctx, "removal of search results", func(tx *cube.Tx) (change, error) {
		all, err := s.matrices(tx, Scope{Abstraction: sc.Abstraction})
		var changes []change
		for _, m := range all {
			var found []cube.ID
			for _, system := range m.Systems {
				if system.Origin == cube.Found {
					found = append(found, system.ID)
				}
			}
			if removed += len(found); found != nil || lastSearch(tx, m.Name) != nil {
				changes = append(changes, revising(cube.Retirement(nil, found)), describingSearch(m.Name, ""))
			}
		}
		if err != nil {
			return nil, err
		}
		tx.Describe("%d in %s", removed, cmp.Or(sc.Abstraction, "every abstraction"))
		record(tx, newCall("search", in(sc.Abstraction).If(true, "--remove")))
		return inTurn(changes...)(tx)
	})
	return removed, err
}

// CompleteMatches runs the missing rows of the adapters that are undecided: pruned on an answer that has been accepted since.
// Then it measures the coverage of the matches, if they are to be ranked by that.
func (s *Session) CompleteMatches(ctx context.Context, req MatchesRequest, run RunRequest) (runner.Summary, error) {
	run.Abstraction, run.Repetitions, run.Complete = req.Abstraction, 1, true
	spell := func(_ *cube.Tx, run RunRequest) (calls []call) {
		names := req.Among
		if names == nil {
			names = []string{req.Abstraction}
		}
		for _, name := range names {
			plain := MatchesRequest{Scope: Scope{Abstraction: name, Oracle: req.Oracle, Equality: req.Equality}, Relaxed: req.Relaxed, Rank: req.Rank, AllAdapters: req.AllAdapters}
			calls = append(calls, newCall("search", plain.Flags().If(true, "--complete").duration("--timeout", run.Timeout)))
		}
		return calls
	}
	return asJob(ctx, s, "CompleteMatches", run, recorded(s, spell, func(ctx context.Context, run RunRequest) (runner.Summary, error) {
		var summary runner.Summary
		req.Failing = false
		all, err := s.Matches(ctx, req)
		for _, found := range all.List {
			run.Systems = append(run.Systems, found.Undecided...)
		}
		if run.Systems != nil {
			summary, err = s.execute(ctx, run)
		}
		if err != nil || !NeedsCoverage(req.Rank) {
			return summary, err
		}
		all, err = s.Matches(ctx, req)
		run.Systems = nil
		for _, found := range all.List {
			for _, c := range found.Candidates {
				run.Systems = append(run.Systems, c.ID)
			}
		}
		if run.Systems == nil {
			return summary, err
		}
		return s.cover(ctx, run)
	}))
}

// NeedsCoverage reports whether a ranking goes by coverage, which a search does not measure.
func NeedsCoverage(by query.Criteria) bool {
	return by.Has(query.LineCoverage) || by.Has(query.BranchCoverage)
}
