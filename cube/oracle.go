package cube

import (
	"database/sql/driver"
	"slices"
	"time"

	"srmlab/cube/internal/duck"
	"srmlab/cube/value"
)

// Expectation is one cell of an oracle.
type Expectation struct {
	Oracle            string
	Abstraction, Test ID
	Row               int // from 1
	// Output is nil where a change takes the expectation away.
	Output *value.Output
	Provenance
}

// Expectations returns the cells of every oracle in some abstractions or, if that is nil, in all.
func (tx *Tx) Expectations(abstractions []ID) map[ID][]Expectation {
	where, all := "true", map[ID][]Expectation{}
	if abstractions != nil {
		where = duck.In("abstraction", abstractions)
	}
	for _, e := range tx.expectations(where) {
		all[e.Abstraction] = append(all[e.Abstraction], e)
	}
	return all
}

// Oracles lists the names of the cube's oracles, the default first.
func (tx *Tx) Oracles() []string {
	return duck.Column[string](tx.sql, "SELECT name FROM srm_oracle ORDER BY id")
}

// AddOracle makes an empty oracle, and reports whether the name was new.
func (tx *Tx) AddOracle(name string) bool {
	if slices.Contains(tx.Oracles(), name) {
		return false
	}
	tx.sql.Exec("INSERT INTO srm_oracle VALUES ((SELECT max(id) + 1 FROM srm_oracle), ?)", name)
	return true
}

// RemoveOracle deletes an oracle and returns the cells that it had. The default
// oracle is only emptied.
func (tx *Tx) RemoveOracle(name string) []Expectation {
	const owned = "oracle = (SELECT id FROM srm_oracle WHERE name = ?)"
	cells := tx.expectations(owned, name)
	tx.sql.Exec("DELETE FROM srm_expectation WHERE "+owned, name)
	tx.annotate("true")
	tx.sql.Exec("DELETE FROM srm_oracle WHERE name = ? AND name <> ?", name, DefaultOracle)
	return cells
}

func (tx *Tx) expectations(where string, args ...any) []Expectation {
	return tx.readCells(`srm_expectation e JOIN srm_oracle n ON n.id = e.oracle JOIN srm_output v ON v.id = e.output WHERE `+where, args...)
}

// readCells reads expectations from a join of them with their oracles' names and their outputs.
func (tx *Tx) readCells(from string, args ...any) (all []Expectation) {
	var e Expectation
	var o value.Output
	var how string
	var seconds int64
	tx.sql.Each(`SELECT name, abstraction, test, step, coalesce(outcome, ''), coalesce(text, ''), coalesce(comparator, ''),
		coalesce(author, ''), coalesce(epoch(set_at)::BIGINT, 0), coalesce(method, ''), coalesce(votes, 0), coalesce(voters, 0) FROM `+from, args,
		[]any{&e.Oracle, &e.Abstraction, &e.Test, &e.Row, &o.Outcome, &o.Text, &o.Comparator, &e.Author, &seconds, &how, &e.Votes, &e.Voters}, func() {
			if e.Output = nil; o.Outcome != "" {
				e.Output = new(o)
			}
			if e.SetAt = (time.Time{}); seconds != 0 {
				e.SetAt = time.Unix(seconds, 0).UTC()
			}
			e.setHow(how)
			all = append(all, e)
		})
	return all
}

// Expect sets cells of oracles that exist; of two changes to one cell the later
// holds. A change with a method and no time is signed by the transaction's author,
// now. A cell that keeps its output keeps its provenance, unless a vote is counted again.
//
// It returns the previous state of each cell that changed, which is the change that undoes this one.
func (tx *Tx) Expect(changes []Expectation) (previous []Expectation) {
	if len(changes) == 0 {
		return nil
	}
	outputs := make([]value.Output, 0, len(changes))
	for _, e := range changes {
		if e.Output != nil {
			outputs = append(outputs, *e.Output)
		}
	}
	ids, now := tx.Intern(outputs), time.Now().UTC().Truncate(time.Second)
	tx.sql.Exec(`CREATE TEMP TABLE given (turn INTEGER, name VARCHAR, abstraction INTEGER, test INTEGER, step INTEGER, output INTEGER,
		author VARCHAR, set_at TIMESTAMP, method VARCHAR, votes INTEGER, voters INTEGER)`)
	tx.sql.Append("temp.given", func(add func(...driver.Value)) {
		for i, e := range changes {
			var id ID
			if e.Output != nil {
				id, ids = ids[0], ids[1:]
			}
			if e.Method != "" && e.SetAt.IsZero() {
				e.Author, e.SetAt = tx.Author(), now
			}
			add(i, e.Oracle, e.Abstraction, e.Test, e.Row, duck.OrNull(id), e.Author, duck.OrNull(e.SetAt), e.how(), e.Votes, e.Voters)
		}
	})
	tx.sql.Exec(`CREATE TEMP TABLE changing AS
		SELECT g.*, n.id AS oracle
		FROM (FROM given WHERE turn IN (SELECT max(turn) FROM given GROUP BY name, test, step)) g
		JOIN srm_oracle n USING (name)
		LEFT JOIN srm_expectation e ON (e.oracle, e.test, e.step) = (n.id, g.test, g.step)
		WHERE e.output IS DISTINCT FROM g.output
			OR e.voters > 0 AND g.voters > 0 AND (e.votes, e.voters, e.method) <> (g.votes, g.voters, g.method)`)
	previous = tx.readCells(`(SELECT name, oracle, abstraction, test, step FROM changing)
		LEFT JOIN srm_expectation USING (oracle, abstraction, test, step) LEFT JOIN srm_output ON id = output`)
	tx.annotate("id IN (SELECT abstraction FROM changing)")
	tx.sql.Exec("DELETE FROM srm_expectation e USING changing c WHERE (e.oracle, e.test, e.step) = (c.oracle, c.test, c.step)")
	tx.sql.Insert("srm_expectation BY NAME", "SELECT * EXCLUDE (turn, name) FROM changing WHERE output IS NOT NULL", "")
	tx.sql.Exec("DROP TABLE given; DROP TABLE changing")
	return previous
}
