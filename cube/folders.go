package cube

import (
	"srmlab/cube/internal/duck"
)

// Folders returns the study folders that tests or systems in use were imported from, each with its abstraction's name.
func (tx *Tx) Folders() map[string]string {
	all := map[string]string{}
	var folder, name string
	tx.sql.Each(`SELECT folder, name FROM srm_abstraction a JOIN (
			SELECT folder, abstraction FROM srm_test WHERE NOT retired UNION SELECT folder, abstraction FROM srm_system WHERE NOT retired
		) ON abstraction = a.id WHERE folder <> '' ORDER BY a.id`, nil, []any{&folder, &name}, func() { all[folder] = name })
	return all
}

// Folder returns the study folder that a system was imported from, or "".
func (tx *Tx) Folder(system ID) string {
	return duck.One[string](tx.sql, "SELECT folder FROM srm_system WHERE id = ?", system)
}

// SetFolder says which study folder a system belongs to.
func (tx *Tx) SetFolder(system ID, folder string) {
	tx.sql.Exec("UPDATE srm_system SET folder = ? WHERE id = ?", folder, system)
}
