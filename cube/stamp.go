package cube

import (
	"math/rand/v2"

	"srmlab/cube/internal/duck"
)

// Stamp changes whenever an abstraction does, so that a reader may keep what it
// derived while the stamp stays. The numbers are random, since a count could come
// again after a transaction that failed.
type Stamp struct {
	// Recorded covers tests, systems and observations; Annotated, expectations and notes.
	Recorded, Annotated int64
}

// Stamps returns the stamp of each abstraction.
func (tx *Tx) Stamps() map[ID]Stamp {
	all := map[ID]Stamp{}
	var id ID
	var s Stamp
	tx.sql.Each("SELECT id, recorded, annotated FROM srm_abstraction", nil, []any{&id, &s.Recorded, &s.Annotated}, func() { all[id] = s })
	return all
}

// Outdate must go with any change to the tests, systems or observations of
// abstractions. The methods of Tx call it themselves.
func (tx *Tx) Outdate(abstractions ...ID) {
	if len(abstractions) > 0 {
		tx.outdate(duck.In("id", abstractions))
	}
}

func (tx *Tx) outdate(where string) {
	tx.sql.Exec("UPDATE srm_abstraction SET recorded = ? WHERE "+where, rand.Int64())
	tx.sql.Exec("DELETE FROM srm_grid WHERE abstraction IN (SELECT id FROM srm_abstraction WHERE " + where + ")")
}

func (tx *Tx) outdateCells(cells []Cell) {
	var abstractions []ID
	seen := map[ID]bool{}
	for _, c := range cells {
		if !seen[c.Abstraction] {
			abstractions, seen[c.Abstraction] = append(abstractions, c.Abstraction), true
		}
	}
	tx.Outdate(abstractions...)
}

// annotate goes with any change to the expectations or notes of the abstractions that meet a condition.
func (tx *Tx) annotate(where string) {
	tx.sql.Exec("UPDATE srm_abstraction SET annotated = ? WHERE "+where, rand.Int64())
}
