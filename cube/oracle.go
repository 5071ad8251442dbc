package cube

import (
	"database/sql/driver"
	"slices"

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
	tx.sql.Exec("INSERT INTO srm_oracle SELECT max(id) + 1, ? FROM srm_oracle", name)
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

func (tx *Tx) expectations(where string, args ...any) (all []Expectation) {
	var e Expectation
	var o value.Output
	tx.sql.Each(`SELECT n.name, abstraction, test, step, outcome, text, comparator FROM srm_expectation e
		JOIN srm_oracle n ON n.id = e.oracle JOIN srm_output v ON v.id = e.output WHERE `+where, args,
		[]any{&e.Oracle, &e.Abstraction, &e.Test, &e.Row, &o.Outcome, &o.Text, &o.Comparator}, func() {
			e.Output = new(o)
			all = append(all, e)
		})
	return all
}

// Expect sets cells of oracles that exist; of two changes to one cell the later
// holds. It returns the previous state of each cell that changed, which is the
// change that undoes this one.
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
	ids := tx.Intern(outputs)
	tx.sql.Exec("CREATE TEMP TABLE given (turn INTEGER, name VARCHAR, abstraction INTEGER, test INTEGER, step INTEGER, output INTEGER)")
	tx.sql.Append("temp.given", func(add func(...driver.Value)) {
		for i, e := range changes {
			var id ID
			if e.Output != nil {
				id, ids = ids[0], ids[1:]
			}
			add(i, e.Oracle, e.Abstraction, e.Test, e.Row, duck.OrNull(id))
		}
	})
	tx.sql.Exec(`CREATE TEMP TABLE changing AS
		SELECT g.*, n.id AS oracle, e.output AS before
		FROM (SELECT name, abstraction, test, step, last(output ORDER BY turn) AS output FROM given GROUP BY ALL) g
		JOIN srm_oracle n USING (name)
		LEFT JOIN srm_expectation e ON (e.oracle, e.test, e.step) = (n.id, g.test, g.step)
		WHERE e.output IS DISTINCT FROM g.output`)
	var e Expectation
	var o value.Output
	tx.sql.Each(`SELECT name, abstraction, test, step, coalesce(outcome, ''), coalesce(text, ''), coalesce(comparator, '')
		FROM changing LEFT JOIN srm_output ON id = before`, nil,
		[]any{&e.Oracle, &e.Abstraction, &e.Test, &e.Row, &o.Outcome, &o.Text, &o.Comparator}, func() {
			if e.Output = nil; o.Outcome != "" {
				e.Output = new(o)
			}
			previous = append(previous, e)
		})
	tx.annotate("id IN (SELECT abstraction FROM changing)")
	tx.sql.Exec(`DELETE FROM srm_expectation e USING changing c WHERE (e.oracle, e.test, e.step) = (c.oracle, c.test, c.step);
		INSERT INTO srm_expectation BY NAME SELECT oracle, abstraction, test, step, output FROM changing WHERE output IS NOT NULL;
		DROP TABLE given; DROP TABLE changing`)
	return previous
}
