package cube

import (
	"cmp"
	"database/sql/driver"
	"encoding/json"
	"slices"

	"srmlab/cube/internal/duck"
)

// Study is an abstraction with tests and systems to merge into a cube.
type Study struct {
	// Abstraction is matched by name. An empty LQL keeps the stored one, and
	// Environment applies only while the abstraction has no observations.
	Abstraction
	Tests   []Test
	Systems []System
	// Folder is set when the study is the whole content of a folder. What an
	// earlier import took from that folder and is no longer there is retired.
	Folder string
}

// Count says how many things of one kind a merge touched.
type Count struct{ Added, Changed, Removed int }

// Changes is what a merge did.
type Changes struct {
	Abstractions, Tests, Systems Count
	Expectations                 int
	// Undo is the revision that takes the merge back.
	Undo Revision
}

// Revision swaps versions of tests and systems, and sets oracle cells.
type Revision struct {
	tests, systems swap
	expectations   []Expectation
}

type swap struct{ retire, restore []ID }

// Revise applies a revision and returns the one that undoes it.
func (tx *Tx) Revise(r Revision) Revision {
	apply := func(table string, s swap) swap {
		s.retire = tx.withDerived(table, s.retire)
		tx.setRetired(table, s.retire, true)
		tx.setRetired(table, s.restore, false)
		return swap{retire: s.restore, restore: s.retire}
	}
	return Revision{tests: apply("srm_test", r.tests), systems: apply("srm_system", r.systems), expectations: tx.Expect(r.expectations)}
}

// Namesake returns the name of a test or system that a revision brought back and that another has too, or "".
func (tx *Tx) Namesake(r Revision) string {
	twice := func(table string, ids []ID) string {
		return duck.One[string](tx.sql, "SELECT name FROM "+table+" WHERE NOT retired GROUP BY abstraction, name HAVING count(*) > 1 AND bool_or("+duck.In("id", ids)+")")
	}
	return cmp.Or(twice("srm_test", r.tests.restore), twice("srm_system", r.systems.restore))
}

// Retirement returns the revision that takes tests and systems out of their
// matrices, keeping their observations as history.
func Retirement(tests, systems []ID) Revision {
	return Revision{tests: swap{retire: tests}, systems: swap{retire: systems}}
}

// withDerived adds to some systems the mutants and patches that were made from them.
func (tx *Tx) withDerived(table string, ids []ID) []ID {
	if table != "srm_system" || len(ids) == 0 {
		return ids
	}
	return slices.Concat(ids, duck.Column[ID](tx.sql, "SELECT id FROM srm_system WHERE NOT retired AND "+duck.In("parent", ids)+" ORDER BY id"))
}

func (tx *Tx) setRetired(table string, ids []ID, retired bool) {
	if len(ids) > 0 {
		tx.sql.Exec("UPDATE "+table+" SET retired = ? WHERE "+duck.In("id", ids), retired)
		tx.outdate("id IN (SELECT abstraction FROM " + table + " WHERE " + duck.In("id", ids) + ")")
	}
}

// Merge adds what is new in the studies and replaces what differs, matching by
// name. It sets the ids of the studies and of their tests and systems.
func (tx *Tx) Merge(studies []*Study) (Changes, error) {
	var changes Changes
	ids := tx.mergeAbstractions(studies, &changes.Abstractions)
	tx.Outdate(ids...)
	tests, systems := tx.versions("srm_test", ids), tx.versions("srm_system", ids)
	expectations := tx.mergeTests(studies, tests)
	tx.mergeSystems(studies, systems)
	changes.Tests, changes.Undo.tests = tests.commit(studies)
	changes.Systems, changes.Undo.systems = systems.commit(studies)
	changes.Undo.expectations = tx.Expect(expectations)
	changes.Expectations = len(changes.Undo.expectations)
	return changes, tx.sql.Err()
}

func (tx *Tx) mergeAbstractions(studies []*Study, count *Count) (ids []ID) {
	stored := map[string]Abstraction{}
	for _, a := range tx.Abstractions() {
		stored[a.Name] = a
	}
	var added []Abstraction
	for _, s := range studies {
		old, exists := stored[s.Name]
		s.ID, s.LQL = cmp.Or(old.ID, ID(len(stored)+1)), cmp.Or(s.LQL, old.LQL)
		s.Environment = cmp.Or(s.Environment, old.Environment, DefaultEnvironment)
		if exists && s.Environment != old.Environment &&
			duck.One[bool](tx.sql, "SELECT count(*) > 0 FROM srm_observation WHERE abstraction = ?", s.ID) {
			s.Environment = old.Environment
		}
		switch {
		case !exists:
			added = append(added, s.Abstraction)
		case s.Abstraction != old:
			tx.sql.Exec("UPDATE srm_abstraction SET interface = ?, environment = ? WHERE id = ?", s.LQL, s.Environment, s.ID)
			count.Changed++
		}
		stored[s.Name] = s.Abstraction
		ids = append(ids, s.ID)
	}
	count.Added = len(added)
	tx.sql.Append("srm_abstraction", func(add func(...driver.Value)) {
		for _, a := range added {
			add(a.ID, a.Name, a.LQL, a.Environment, int64(0), int64(0))
		}
	})
	return ids
}

// version is the part of a test or system that the two tables share.
type version struct {
	id, position   ID
	digest, folder string
	origin         Origin
	retired        bool
}

type named struct {
	abstraction ID
	name        string
}

// versions tracks one of the two tables through a merge.
type versions struct {
	tx      *Tx
	table   string
	latest  map[named]version // the current version, or else the newest retired one
	kept    map[ID]bool
	lastID  ID
	rows    [][]driver.Value
	count   Count
	undo    swap
	refiled map[string][]ID // unchanged, but now imported from another folder
}

func (tx *Tx) versions(table string, abstractions []ID) *versions {
	vs := &versions{tx: tx, table: table, latest: map[named]version{}, kept: map[ID]bool{}, refiled: map[string][]ID{}}
	vs.lastID = duck.One[ID](tx.sql, "SELECT coalesce(max(id), 0) FROM "+table)
	var key named
	var v version
	// What was made here and removed again leaves nothing to a namesake, so that an undone edit has no effect on later ones.
	const forgotten = "retired AND origin IN ('typed', 'generated', 'found', 'patch')"
	tx.sql.Each("SELECT abstraction, name, id, position, digest, folder, origin, retired FROM "+table+
		" WHERE "+duck.In("abstraction", abstractions)+" AND NOT ("+forgotten+") ORDER BY NOT retired, id", nil,
		[]any{&key.abstraction, &key.name, &v.id, &v.position, &v.digest, &v.folder, &v.origin, &v.retired},
		func() { vs.latest[key] = v })
	return vs
}

// current returns the version in use under a name.
func (vs *versions) current(s *Study, name string) (version, bool) {
	v, ok := vs.latest[named{s.ID, name}]
	return v, ok && !v.retired
}

func (vs *versions) keep(s *Study, v version) ID {
	vs.kept[v.id] = true
	if s.Folder != "" && s.Folder != v.folder {
		vs.refiled[s.Folder] = append(vs.refiled[s.Folder], v.id)
	}
	return v.id
}

// add makes a new version, in the place of any earlier one of that name.
func (vs *versions) add(s *Study, name string, origin Origin, digest string, rest ...driver.Value) ID {
	old, replaces := vs.current(s, name)
	if replaces {
		vs.undo.restore = append(vs.undo.restore, old.id)
		vs.count.Changed++
	} else {
		vs.count.Added++
	}
	vs.lastID++
	v := version{id: vs.lastID, position: cmp.Or(old.position, vs.lastID), digest: digest, folder: s.Folder, origin: origin}
	vs.latest[named{s.ID, name}], vs.kept[v.id] = v, true
	vs.undo.retire = append(vs.undo.retire, v.id)
	vs.rows = append(vs.rows, append([]driver.Value{v.id, s.ID, name, v.position, string(origin), s.Folder, false, digest}, rest...))
	return v.id
}

func (vs *versions) commit(studies []*Study) (Count, swap) {
	folders := map[named]bool{}
	for _, s := range studies {
		folders[named{s.ID, s.Folder}] = s.Folder != ""
	}
	for key, v := range vs.latest {
		if !v.retired && !vs.kept[v.id] && folders[named{key.abstraction, v.folder}] {
			vs.undo.restore = append(vs.undo.restore, v.id)
			vs.count.Removed++
		}
	}
	vs.tx.sql.Append(vs.table, func(add func(...driver.Value)) {
		for _, row := range vs.rows {
			add(row...)
		}
	})
	slices.Sort(vs.undo.restore)
	vs.undo.restore = vs.tx.withDerived(vs.table, vs.undo.restore)
	vs.tx.setRetired(vs.table, vs.undo.restore, true)
	for folder, ids := range vs.refiled {
		vs.tx.sql.Exec("UPDATE "+vs.table+" SET folder = ? WHERE "+duck.In("id", ids), folder)
	}
	return vs.count, vs.undo
}

func (tx *Tx) encode(v any) string {
	text, err := json.Marshal(v)
	tx.sql.Fail(err)
	return string(text)
}
