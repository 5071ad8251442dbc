package cube

import "srmlab/cube/internal/duck"

// Entry is a line of the journal, which says how to repeat each change. The log says who made it.
type Entry struct {
	// Number orders the entries, from 1.
	Number int
	// Edit is shared by an edit and each undo and redo of it, whose Turn counts up from the edit's 0.
	Edit int64
	Turn int
	// Calls means nothing to the cube. It is empty in the entry that stands for all changes from before the journal.
	Calls string
}

// Journal returns the entries in order.
func (tx *Tx) Journal() (all []Entry) {
	var e Entry
	tx.sql.Each("SELECT number, edit, turn, calls FROM srm_journal ORDER BY number", nil,
		[]any{&e.Number, &e.Edit, &e.Turn, &e.Calls}, func() { all = append(all, e) })
	return all
}

// SetEntry replaces the entry of a number or, for 0, adds one at the end. It returns the number.
func (tx *Tx) SetEntry(e Entry) int {
	if e.Number == 0 {
		return duck.One[int](tx.sql, "INSERT INTO srm_journal VALUES ((SELECT coalesce(max(number), 0) + 1 FROM srm_journal), ?, ?, ?) RETURNING number", e.Edit, e.Turn, e.Calls)
	}
	tx.sql.Exec("UPDATE srm_journal SET calls = ? WHERE number = ?", e.Calls, e.Number)
	return e.Number
}

// RemoveEntry takes an entry out of the journal.
func (tx *Tx) RemoveEntry(number int) {
	tx.sql.Exec("DELETE FROM srm_journal WHERE number = ?", number)
}

// Draft keeps something until the transaction ends, for whoever writes its entry.
func (tx *Tx) Draft(part any) { tx.drafts = append(tx.drafts, part) }

// Drafts returns what Draft was given.
func (tx *Tx) Drafts() []any { return tx.drafts }
