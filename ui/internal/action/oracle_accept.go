package action

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"srmlab/cube"
	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/ui/internal/show"
)

// AcceptRequest relaxes the scope's oracle, so that it also accepts what some systems did.
type AcceptRequest struct {
	Scope
	// Systems may name clusters.
	Systems []string
	// Test, if set, narrows the request to one row, which is the test's last if Row is zero.
	Test string
	Row  int
	// From names an oracle to start as a copy of, in the abstractions of which the scope's expects nothing yet.
	From string
}

// Accepted is what accepting did.
type Accepted struct {
	Changed int
	// Refused counts the rows on which a system timed out, crashed or did not compile, which cannot be accepted.
	Refused int
	// Before and After count the systems that pass. Others are those that pass now without having been named.
	Before, After, Others int
}

// String sums it up.
func (a Accepted) String() string {
	text := fmt.Sprintf("%s changed; %d pass, from %d", show.Count(a.Changed, "cell"), a.After, a.Before)
	if a.Others > 0 {
		text += fmt.Sprintf(", of which %d newly without being named", a.Others)
	}
	if a.Refused > 0 {
		text += fmt.Sprintf("; a timeout, crash or compile error cannot be accepted, on %s", show.Count(a.Refused, "row"))
	}
	return text
}

// Accept adds systems' answers to the cells that they fail. A row without an expectation stays open,
// since filling it would fail others, unless it is the one row asked for or the whole matrix is open.
func (s *Session) Accept(ctx context.Context, req AcceptRequest) (a Accepted, err error) {
	if err := s.May("Accept"); err != nil {
		return a, err
	}
	a.Changed, err = s.fill(ctx, req.Scope, "relaxing of", func(tx *cube.Tx, sc Scope) (cells []cube.Expectation, err error) {
		all := make([]*query.Matrix, 1)
		if req.Test == "" {
			all, err = s.matrices(tx, sc)
		} else {
			all[0], err = s.matrix(tx, sc)
		}
		if err != nil {
			return nil, err
		}
		named, err := systemsNamed(all, req.Systems)
		if err != nil {
			return nil, err
		}
		systems := req.Systems
		if len(all) == 1 {
			systems = namesAt(all[0], named[all[0]])
		}
		flags := sc.pinned(all).With("--system", systems...).With("--test", req.Test).number("--row", req.Row, 0).With("--from", req.From)
		record(tx, newCall("oracle accept", flags, req.oracle()))
		for _, m := range all {
			started, copied, err := req.start(tx, m)
			if err != nil {
				return nil, err
			}
			changes, err := a.relax(req, started, named[m])
			if err != nil || ctx.Err() != nil {
				return nil, err
			}
			copied = slices.DeleteFunc(copied, func(e cube.Expectation) bool {
				return slices.ContainsFunc(changes, func(changed cube.Expectation) bool { return changed.Test == e.Test && changed.Row == e.Row })
			})
			cells = slices.Concat(cells, copied, changes)
		}
		if req.Test != "" && cells == nil && a.Refused > 0 {
			return nil, errors.New("only a value or an exception can be accepted, and this cell has neither")
		}
		return cells, nil
	})
	return a, err
}

// start returns the matrix with the request's oracle as a copy of From, and the cells of that, if a copy is due.
func (req AcceptRequest) start(tx *cube.Tx, m *query.Matrix) (started *query.Matrix, copied []cube.Expectation, err error) {
	if o := m.Oracle(req.oracle()); req.From == "" || o != nil && o.Cells > 0 {
		return m, nil, nil
	}
	if m.Oracle(req.From) == nil {
		return nil, nil, unknown("oracle", req.From, tx.Oracles())
	}
	for _, e := range m.Oracle(req.From).Stored {
		if e != nil {
			copied = append(copied, *e)
			copied[len(copied)-1].Oracle = req.oracle()
		}
	}
	return m.Annotated([]string{req.oracle()}, slices.Clone(copied), nil), copied, nil
}

// systemsNamed finds systems and clusters in each matrix. The names may be those of thousands of systems.
func systemsNamed(all []*query.Matrix, names []string) (map[*query.Matrix][]int, error) {
	named, exact := map[*query.Matrix][]int{}, map[string]int{}
	if len(all) == 1 {
		for i, system := range all[0].Systems {
			exact[system.Name] = i
		}
	}
	for _, name := range names {
		if system, ok := exact[name]; ok {
			named[all[0]] = append(named[all[0]], system)
		} else if err := systemsIn(all, name, func(m *query.Matrix, systems []int) { named[m] = append(named[m], systems...) }); err != nil {
			return nil, err
		}
	}
	return named, nil
}

func (a *Accepted) relax(req AcceptRequest, m *query.Matrix, systems []int) (changes []cube.Expectation, err error) {
	from, to, name := 0, len(m.Rows), req.oracle()
	if req.Test != "" {
		if from, err = findRow(m, req.Test, req.Row); err != nil {
			return nil, err
		}
		to = from + 1
	}
	if m.Oracle(name) == nil {
		m = m.Annotated([]string{name}, nil, nil)
	}
	o := m.Oracle(name)
	for row := from; row < to; row++ {
		if m.Rows[row].Ignored || o.Expected[row] == nil && o.Cells > 0 && req.Test == "" {
			continue
		}
		outputs, givers, refused := unaccepted(m, o, row, systems)
		if refused {
			a.Refused++
		}
		if outputs == nil || o.Expected[row] == nil && req.Test == "" && m.Rows[row].Creates() {
			continue
		}
		if o.Expected[row] != nil {
			outputs = slices.Insert(outputs, 0, *o.Expected[row])
		}
		output, err := value.AnyOf(outputs...)
		if err != nil {
			return nil, fmt.Errorf("in %s, %.80s: %w", m.Name, m.Rows[row].Call, err)
		}
		changes = append(changes, cellAt(m, row, &output, cube.Provenance{Method: cube.ByAccepting, Source: some(givers)}))
	}
	a.compare(m, o, changes, systems)
	return changes, nil
}

// unaccepted returns the distinct answers of systems on a row that the oracle does
// not accept, with the name of a system for each, and whether any gave no answer.
func unaccepted(m *query.Matrix, o *query.Oracle, row int, systems []int) (outputs []value.Output, givers []string, refused bool) {
	for _, system := range systems {
		got, verdict := m.Output(row, system), m.Check(o, row, system)
		switch {
		case verdict == query.Pass || verdict == query.Incomplete || !got.Observed() || len(outputs) > value.MaxAlternatives:
		case got.Outcome != value.Returned && got.Outcome != value.Exception:
			refused = true
		case !slices.ContainsFunc(outputs, func(other value.Output) bool { return other == got || m.Rule.Accepts(other, got) }):
			outputs, givers = append(outputs, m.Rule.Expectable(got)), append(givers, m.Systems[system].Name)
		}
	}
	return outputs, givers, refused
}

// compare counts who passes without the changes and with them.
func (a *Accepted) compare(m *query.Matrix, o *query.Oracle, changes []cube.Expectation, named []int) {
	before := m.Electorate(o)
	if a.Before, a.After = a.Before+len(before), a.After+len(before); changes == nil {
		return
	}
	var cells []cube.Expectation
	for _, e := range o.Stored {
		if e != nil {
			cells = append(cells, *e)
		}
	}
	for _, e := range changes {
		e.Oracle = o.Name
		cells = append(cells, e)
	}
	relaxed, known := m.Annotated([]string{o.Name}, cells, nil), make([]bool, len(m.Systems))
	for _, system := range slices.Concat(before, named) {
		known[system] = true
	}
	after := relaxed.Electorate(relaxed.Oracles[0])
	a.After += len(after) - len(before)
	a.Others += len(slices.DeleteFunc(after, func(system int) bool { return known[system] }))
}
