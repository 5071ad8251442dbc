package cube

import (
	"slices"

	"srmlab/cube/internal/duck"
)

// Shelved is an abstraction that was taken out of the cube. Its rows stay, under an id that no abstraction has.
type Shelved struct {
	Abstraction
	shelf ID
}

func (tx *Tx) moveRows(from, to ID) {
	for _, table := range []string{"test", "system", "presence", "observation", "record", "expectation", "note", "precondition", "exchange", "prompt"} {
		tx.sql.Exec("UPDATE srm_"+table+" SET abstraction = ? WHERE abstraction = ?", to, from)
	}
}

// Shelve takes out the abstraction of a name, if it has no test or system in use. Ids have no gaps, so it must be the newest.
func (tx *Tx) Shelve(name string) (s Shelved, done bool) {
	all := tx.Abstractions()
	const members = "(SELECT abstraction, retired FROM srm_test UNION ALL SELECT abstraction, retired FROM srm_system)"
	if len(all) == 0 || all[len(all)-1].Name != name {
		return s, false
	}
	if s.Abstraction = all[len(all)-1]; duck.One[bool](tx.sql, "SELECT count(*) > 0 FROM "+members+" WHERE abstraction = ? AND NOT retired", s.ID) {
		return s, false
	}
	s.shelf = duck.One[ID](tx.sql, "SELECT least(coalesce(min(abstraction), 0), 0) - 1 FROM "+members)
	tx.Outdate(s.ID)
	tx.moveRows(s.ID, s.shelf)
	tx.sql.Exec("DELETE FROM srm_abstraction WHERE id = ?", s.ID)
	return s, true
}

// Unshelve puts an abstraction back, unless another has been added since.
func (tx *Tx) Unshelve(s Shelved) (done bool, err error) {
	all := tx.Abstractions()
	if len(all) != int(s.ID)-1 || slices.ContainsFunc(all, func(a Abstraction) bool { return a.Name == s.Name }) {
		return false, nil
	}
	_, err = tx.Merge([]*Study{{Abstraction: s.Abstraction}})
	tx.moveRows(s.shelf, s.ID)
	return true, err
}
