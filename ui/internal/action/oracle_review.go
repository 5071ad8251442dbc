package action

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"srmlab/query"
	"srmlab/ui/internal/show"
)

const (
	// maxProposals bounds the answers on a line of a review's form, and maxEarlier its earlier calls.
	maxProposals = 9
	maxEarlier   = 8
)

// Review is the work that is left for a person, under one oracle.
type Review struct {
	// Queue has the most informative row first.
	Queue []query.Dispute
	// Deciding counts the first of them, which split systems that have not failed.
	Deciding int
	Tally    map[query.Verdict]int
}

// Review finds the disputed rows without an expectation. An oracle that does not exist yet is an empty one.
func (s *Session) Review(ctx context.Context, sc Scope) (r Review, err error) {
	name := sc.oracle()
	sc.Oracle = ""
	all, err := s.Matrices(ctx, sc)
	if err != nil {
		return r, err
	}
	inParallel(len(all), func(i int) {
		if all[i].Oracle(name) == nil {
			all[i] = all[i].Annotated([]string{name}, nil, nil)
		}
		if ctx.Err() == nil {
			query.Disputes(all[i:i+1], name) // each matrix remembers its own
		}
	})
	if ctx.Err() != nil {
		return r, ctx.Err()
	}
	r.Queue, r.Tally = query.Disputes(all, name), map[query.Verdict]int{}
	if r.Deciding = slices.IndexFunc(r.Queue, func(d query.Dispute) bool { return d.Information == 0 }); r.Deciding < 0 {
		r.Deciding = len(r.Queue)
	}
	for _, m := range all {
		for verdict, n := range m.Tally(m.Oracle(name)) {
			r.Tally[verdict] += n
		}
	}
	return r, nil
}

// ReviewForm lists the queue, or its first rows if there is a limit, as a table
// that ImportOracle reads once choice or value is filled in.
func (s *Session) ReviewForm(ctx context.Context, sc Scope, limit int) (t Table, err error) {
	r, err := s.Review(ctx, sc)
	if err != nil {
		return t, err
	}
	t.Caption = fmt.Sprintf("%s open under %s, of which %d split systems that have not failed",
		show.Count(len(r.Queue), "disputed row"), sc.oracle(), r.Deciding)
	if limit > 0 {
		r.Queue = r.Queue[:min(limit, len(r.Queue))]
	}
	t.Columns, t.Rows = []string{"abstraction", "test", "row", "call", "choice", "value", "information", "undecided", "voters"}, make([][]any, len(r.Queue))
	inParallel(len(r.Queue), func(i int) {
		if ctx.Err() == nil {
			t.Rows[i] = formLine(r.Queue[i].Question(sc.oracle()))
		}
	})
	for _, line := range t.Rows {
		for len(t.Columns) < len(line) {
			n := (len(t.Columns) - 6) / 3
			t.Columns = append(t.Columns, fmt.Sprint("answer_", n), fmt.Sprint("votes_", n), fmt.Sprint("clusters_", n))
		}
	}
	for i, d := range r.Queue {
		t.Rows[i] = append(append(t.Rows[i], make([]any, len(t.Columns)-len(t.Rows[i]))...), earlierCalls(d))
	}
	t.Columns = append(t.Columns, "earlier_calls")
	return t, ctx.Err()
}

func formLine(q query.Question) []any {
	m, row := q.Matrix, q.Matrix.Rows[q.Row]
	line := []any{
		m.Name, m.Tests[row.Test].Name, row.Number, row.Call, nil, nil,
		Number{Value: q.Information, Text: fmt.Sprintf("%.1f", q.Information)}, q.Undecided.Voters + q.Undecided.Failed, q.All.Voters,
	}
	for _, p := range q.Answers[:min(len(q.Answers), maxProposals)] {
		line = append(line, p.Exact(), p.Votes, Backers(p))
	}
	return line
}

// Backers names the first clusters that gave an answer, and the reference if it did.
func Backers(p query.Proposal) string {
	const named = 4
	var names []string
	if p.Reference {
		names = append(names, "reference")
	}
	for _, number := range p.Clusters[:min(named, len(p.Clusters))] {
		names = append(names, fmt.Sprint("C", number))
	}
	if more := len(p.Clusters) - named; more > 0 {
		names = append(names, fmt.Sprint("+", more))
	}
	return strings.Join(names, " ")
}

func earlierCalls(d query.Dispute) string {
	row := d.Matrix.Rows[d.Row]
	calls := d.Matrix.Tests[row.Test].Calls[:row.Number-1]
	if len(calls) > maxEarlier {
		return "…; " + strings.Join(calls[len(calls)-maxEarlier:], "; ")
	}
	return strings.Join(calls, "; ")
}
