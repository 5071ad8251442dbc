package cube

import (
	"slices"

	"srmlab/cube/internal/duck"
)

// Member names one version of a test or a system.
type Member struct {
	ID, Parent                ID
	Abstraction, Name, Digest string
	Origin                    Origin
	IsTest, Retired           bool
	// Ambiguous is set if another version has had the same name and other content.
	Ambiguous bool
}

// Members returns some tests and then some systems, each in the order of their matrices.
func (tx *Tx) Members(tests, systems []ID) []Member {
	var all []Member
	if len(tests) > 0 {
		all = tx.members(true, duck.In("m.id", tests))
	}
	if len(systems) > 0 {
		all = append(all, tx.members(false, duck.In("m.id", systems))...)
	}
	return all
}

// Versions returns every version of an abstraction's tests and systems, the retired ones too.
func (tx *Tx) Versions(abstraction ID) []Member {
	where := duck.In("m.abstraction", []ID{abstraction})
	return slices.Concat(tx.members(true, where), tx.members(false, where))
}

func (tx *Tx) members(tests bool, where string) (all []Member) {
	table, parent, m := "srm_system", "m.parent", Member{IsTest: tests}
	if tests {
		table, parent = "srm_test", "0"
	}
	tx.sql.Each("SELECT m.id, "+parent+", a.name, m.name, m.digest, m.origin, m.retired, EXISTS (FROM "+table+
		" o WHERE (o.abstraction, o.name) = (m.abstraction, m.name) AND o.digest <> m.digest) FROM "+table+
		" m JOIN srm_abstraction a ON a.id = m.abstraction WHERE "+where+" ORDER BY a.id, m.position, m.id", nil,
		[]any{&m.ID, &m.Parent, &m.Abstraction, &m.Name, &m.Digest, &m.Origin, &m.Retired, &m.Ambiguous}, func() { all = append(all, m) })
	return all
}

// Restoration returns the revision that brings retired tests and systems back.
func Restoration(tests, systems []ID) Revision {
	return Revision{tests: swap{restore: tests}, systems: swap{restore: systems}}
}

// Swapped returns the members that a revision retires, and those that it restores.
func (tx *Tx) Swapped(r Revision) (retired, restored []Member) {
	return tx.Members(r.tests.retire, r.systems.retire), tx.Members(r.tests.restore, r.systems.restore)
}
