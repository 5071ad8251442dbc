package cube

import (
	"maps"
	"slices"

	"srmlab/cube/internal/duck"
)

// SetDerived makes the given systems the only mutants, or patches, of each parent in an
// abstraction, and sets their ids. It passes over a parent that has been retired.
func (tx *Tx) SetDerived(abstraction string, origin Origin, byParent map[ID][]System) (Count, error) {
	if len(byParent) == 0 {
		return Count{}, nil
	}
	parents := duck.Column[ID](tx.sql, "SELECT id FROM srm_system WHERE NOT retired AND "+duck.In("id", slices.Collect(maps.Keys(byParent)))+" ORDER BY position")
	study := &Study{Abstraction: Abstraction{Name: abstraction}}
	for _, parent := range parents {
		study.Systems = append(study.Systems, byParent[parent]...)
	}
	var changes Changes
	if len(study.Systems) > 0 {
		var err error
		if changes, err = tx.Merge([]*Study{study}); err != nil {
			return Count{}, err
		}
	}
	kept := map[ID]bool{}
	for _, s := range study.Systems {
		kept[s.ID] = true
	}
	for _, parent := range parents {
		study.Systems = study.Systems[copy(byParent[parent], study.Systems):]
	}
	others := slices.DeleteFunc(tx.Derived(origin, parents...), func(id ID) bool { return kept[id] })
	tx.setRetired("srm_system", others, true)
	changes.Systems.Removed = len(others)
	return changes.Systems, tx.sql.Err()
}

// Derived returns the mutants, or the patches, of some systems.
func (tx *Tx) Derived(origin Origin, parents ...ID) []ID {
	if len(parents) == 0 {
		return nil
	}
	return duck.Column[ID](tx.sql, "SELECT id FROM srm_system WHERE NOT retired AND origin = ? AND "+duck.In("parent", parents)+" ORDER BY position", string(origin))
}

// Parents returns the systems of an abstraction that have mutants, or patches.
func (tx *Tx) Parents(abstraction ID, origin Origin) []ID {
	return duck.Column[ID](tx.sql, "SELECT DISTINCT parent FROM srm_system WHERE NOT retired AND parent <> 0 AND abstraction = ? AND origin = ?", abstraction, string(origin))
}

// HasVariants reports whether LASSO recorded mutants, which are in the default view, for any abstraction.
func (tx *Tx) HasVariants() bool {
	return duck.One[bool](tx.sql, "SELECT count(*) > 0 FROM srm_system WHERE NOT retired AND origin = ? AND (tags->>?) <> ?",
		string(Recorded), VariantTag, OriginalVariant)
}
