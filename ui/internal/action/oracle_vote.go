package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube"
	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/ui/internal/show"
)

// Support is the least that an answer needs: a share of the voters, or a number of votes.
type Support struct {
	Share float64
	Votes int
}

// UnmarshalText reads 60% or 0.6 as a share, and 3 as a number of votes.
func (s *Support) UnmarshalText(text []byte) error {
	digits, percent := strings.CutSuffix(strings.TrimSpace(string(text)), "%")
	if n, err := strconv.Atoi(cmp.Or(digits, "0")); err == nil && n >= 0 && !percent {
		*s = Support{Votes: n}
		return nil
	}
	share, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if percent {
		share /= 100
	}
	if err != nil || !(share >= 0 && share <= 1) {
		return fmt.Errorf("the support %q is neither a share of the voters, such as 60%% or 0.6, nor a number of votes, such as 3", text)
	}
	*s = Support{Share: share}
	return nil
}

// String is what UnmarshalText reads, and empty where any support will do.
func (s Support) String() string {
	switch {
	case s.Share > 0:
		return fmt.Sprintf("%.6g%%", 100*s.Share)
	case s.Votes > 0:
		return strconv.Itoa(s.Votes)
	}
	return ""
}

func (s Support) metBy(votes, voters int) bool {
	return votes >= s.Votes && float64(votes)/float64(voters) >= s.Share-1e-12 // 0.7/100 need not be the nearest float
}

// VoteRequest fills the scope's oracle with the commonest answer on each row.
type VoteRequest struct {
	Scope
	// Among names the oracle that a system must pass to vote, on all tests whatever the scope selects.
	Among   string
	Minimum Support
	// OnlyOpen leaves alone the rows on which the oracle expects something.
	OnlyOpen bool
}

// terms says what a vote's count depended on.
func (req VoteRequest) terms() string {
	var terms []string
	if req.Among != "" {
		terms = append(terms, "among "+req.Among)
	}
	if !req.Equality.IsDefault() {
		terms = append(terms, "equality "+req.Equality.String())
	}
	if req.Environment != "" {
		terms = append(terms, "in "+req.Environment)
	}
	if req.Repetition > 1 {
		terms = append(terms, fmt.Sprint("repetition ", req.Repetition))
	}
	return strings.Join(terms, ", ")
}

// VoteCount says what became of the rows of a vote.
type VoteCount struct {
	// Weak rows lacked support, Kept ones had an expectation, and on Silent ones no voter answered.
	Decided, Unanimous, Tied, Weak, Kept, Silent int
	// doubt is the largest share against a decided answer, and support the sum of the shares for them.
	doubt, support float64
}

func (c *VoteCount) add(result string, share float64) {
	*map[string]*int{"decided": &c.Decided, "tied": &c.Tied, "weak": &c.Weak, "kept": &c.Kept, "silent": &c.Silent}[result]++
	if result == "decided" {
		if c.support, c.doubt = c.support+share, max(c.doubt, 1-share); share == 1 {
			c.Unanimous++
		}
	}
}

// VoteReport is what a vote did.
type VoteReport struct {
	VoteCount
	Changed int
	// Abstractions has a line for each, and Rows one for each row that was put to the vote.
	Abstractions, Rows Table
}

// String sums the vote up.
func (r VoteReport) String() string {
	parts := []string{show.Count(r.Changed, "expectation") + " changed", show.Count(r.Decided, "row") + " decided"}
	if r.Decided > 0 {
		parts[1] += fmt.Sprintf(" (support: least %s, mean %s)", supportShare(1-r.doubt), supportShare(r.support/float64(r.Decided)))
	}
	for _, part := range []struct {
		n    int
		text string
	}{
		{r.Tied, show.Count(r.Tied, "tie") + " left open"}, {r.Weak, fmt.Sprint(r.Weak, " with too little support")},
		{r.Kept, fmt.Sprint(r.Kept, " expected already")}, {r.Silent, fmt.Sprint(r.Silent, " with no voter")},
	} {
		if part.n > 0 {
			parts = append(parts, part.text)
		}
	}
	return strings.Join(parts, ", ")
}

// supportShare never rounds a disputed answer up to 100%.
func supportShare(share float64) Number {
	percent := 100 * share
	if share < 1 {
		percent = min(percent, 99)
	}
	return Number{Value: share, Text: fmt.Sprintf("%.0f%%", percent)}
}

// OracleByVote expects the commonest answer on each row. A row that it cannot
// decide stays as it is, except that an earlier vote's answer is taken away.
func (s *Session) OracleByVote(ctx context.Context, req VoteRequest) (r VoteReport, err error) {
	if err := s.May("OracleByVote"); err != nil {
		return r, err
	}
	r.Abstractions.Columns = []string{
		"abstraction", "voters", "decided", "unanimous", "tied", "weak", "kept", "silent", "least_support", "mean_support",
	}
	r.Rows.Columns = []string{"abstraction", "test", "row", "call", "result", "value", "votes", "voters", "support"}
	r.Changed, err = s.fill(ctx, req.Scope, "vote for", func(tx *cube.Tx, sc Scope) (cells []cube.Expectation, err error) {
		all, err := s.matrices(tx, sc)
		if err != nil {
			return nil, err
		}
		flags := sc.pinned(all).With("--among", req.Among).With("--min-support", req.Minimum.String()).If(req.OnlyOpen, "--only-open")
		record(tx, newCall("oracle vote", flags, req.oracle()))
		// The voters are chosen on every test, so that those that pass the old tests can judge the new.
		sc.Tests, sc.Only, sc.Oracle = "", nil, req.Among
		whole, err := s.matrices(tx, sc)
		if err != nil {
			return nil, err
		}
		voters, ballots := make([][]int, len(all)), make([][]query.Ballot, len(all))
		inParallel(len(all), func(i int) {
			voters[i] = whole[i].Electorate(whole[i].Oracle(req.Among))
			poll := all[i].Poll(voters[i])
			for row := 0; row < len(all[i].Rows) && ctx.Err() == nil; row++ {
				b := poll.Ballot(row)
				b.Candidates = slices.Clone(b.Candidates[:min(2, len(b.Candidates))]) // enough to tell a tie
				ballots[i] = append(ballots[i], b)
			}
		})
		for i, m := range all {
			cells = append(cells, r.count(req, m, len(voters[i]), ballots[i])...)
		}
		switch {
		case slices.ContainsFunc(voters, func(systems []int) bool { return systems != nil }):
			return cells, nil
		case req.Among != "":
			return nil, fmt.Errorf("no system passes %s here, so none can vote; choose another oracle, or vote among all", req.Among)
		}
		return nil, errors.New("no system has run here, so none can vote; run them first")
	})
	return r, err
}

// count adds one matrix to the report, and returns the changes to its cells.
func (r *VoteReport) count(req VoteRequest, m *query.Matrix, voters int, ballots []query.Ballot) (cells []cube.Expectation) {
	var own VoteCount
	o, terms := m.Oracle(req.oracle()), req.terms()
	for row, b := range ballots {
		var best query.Candidate
		if b.Voters > 0 {
			best = b.Candidates[0]
		}
		if m.Rows[row].Ignored || best.Text == value.Instance && !b.Tied() || b.Voters == 0 && m.Rows[row].Creates() {
			continue
		}
		result := "decided"
		switch {
		case req.OnlyOpen && o != nil && o.Expected[row] != nil:
			result = "kept"
		case b.Voters == 0:
			result = "silent"
		case b.Tied():
			result = "tied"
		case !req.Minimum.metBy(best.Votes, b.Voters):
			result = "weak"
		}
		if result == "decided" {
			cells = append(cells, cellAt(m, row, &best.Output, cube.Provenance{Method: cube.ByVote, Source: terms, Votes: best.Votes, Voters: b.Voters}))
		} else if result != "kept" && o != nil && o.Stored[row] != nil && o.Stored[row].Method == cube.ByVote {
			cells = append(cells, cellAt(m, row, nil, cube.Provenance{}))
		}
		share := float64(best.Votes) / float64(max(1, b.Voters))
		own.add(result, share)
		r.add(result, share)
		var text, support any
		if b.Voters > 0 {
			support = supportShare(share)
		}
		if b.Voters > 0 && !b.Tied() {
			text = best.Exact()
		}
		r.Rows.add(m.Name, m.Tests[m.Rows[row].Test].Name, m.Rows[row].Number, m.Rows[row].Call, result, text, best.Votes, b.Voters, support)
	}
	var least, mean any
	if own.Decided > 0 {
		least, mean = supportShare(1-own.doubt), supportShare(own.support/float64(own.Decided))
	}
	r.Abstractions.add(m.Name, voters, own.Decided, own.Unanimous, own.Tied, own.Weak, own.Kept, own.Silent, least, mean)
	return cells
}
