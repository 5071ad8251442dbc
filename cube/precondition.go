package cube

import (
	"database/sql/driver"

	"srmlab/cube/internal/duck"
)

// Precondition says which inputs of an operation are valid.
type Precondition struct {
	Abstraction ID
	Operation   string
	// Code is Python over the names of the parameters: an expression that must hold, or statements that must not raise.
	Code string
	// Origin is Typed or Imported, and Folder the study folder that brought it, if one did.
	Origin Origin
	Folder string
}

// Preconditions returns those of some abstractions.
func (tx *Tx) Preconditions(abstractions ...ID) (all []Precondition) {
	var p Precondition
	tx.sql.Each("SELECT abstraction, operation, code, origin, folder FROM srm_precondition WHERE "+duck.In("abstraction", abstractions)+" ORDER BY 1, 2", nil,
		[]any{&p.Abstraction, &p.Operation, &p.Code, &p.Origin, &p.Folder}, func() { all = append(all, p) })
	return all
}

// SetPreconditions stores those of distinct operations, and removes those without code.
// It returns the previous state of each that changed, which is the change that undoes this one.
func (tx *Tx) SetPreconditions(changes ...Precondition) (previous []Precondition) {
	var abstractions []ID
	for _, p := range changes {
		abstractions = append(abstractions, p.Abstraction)
	}
	stored := map[named]Precondition{}
	for _, p := range tx.Preconditions(abstractions...) {
		stored[named{p.Abstraction, p.Operation}] = p
	}
	var added []Precondition
	for _, p := range changes {
		old, exists := stored[named{p.Abstraction, p.Operation}]
		if old == p || !exists && p.Code == "" {
			continue
		}
		if exists {
			tx.sql.Exec("DELETE FROM srm_precondition WHERE abstraction = ? AND operation = ?", p.Abstraction, p.Operation)
		}
		old.Abstraction, old.Operation = p.Abstraction, p.Operation
		if previous = append(previous, old); p.Code != "" {
			added = append(added, p)
		}
	}
	tx.sql.Append("srm_precondition", func(add func(...driver.Value)) {
		for _, p := range added {
			add(p.Abstraction, p.Operation, p.Code, string(p.Origin), p.Folder)
		}
	})
	return previous
}

// preconditions adds those of the operations that have none here.
func (a *absorption) preconditions() {
	const theirs = "(SELECT p.* REPLACE (ours AS abstraction) FROM their_precondition p JOIN abstraction_map ON theirs = abstraction) t"
	a.warn("the preconditions here are kept, and the other cube's differ", duck.Column[string](a.sql, "SELECT operation || ' in ' || a.name FROM "+theirs+
		" JOIN srm_precondition o USING (abstraction, operation) JOIN srm_abstraction a ON a.id = abstraction WHERE o.code <> t.code ORDER BY a.id, operation"))
	a.Absorbed.Preconditions = a.sql.Insert("srm_precondition BY NAME", "FROM "+theirs+" ANTI JOIN srm_precondition USING (abstraction, operation)", "")
}
