package cube

import (
	"srmlab/cube/internal/duck"
)

// Setting returns a value that SetSetting stored, or "".
func (tx *Tx) Setting(name string) string {
	return duck.One[string](tx.sql, "SELECT value FROM srm_setting WHERE name = ?", name)
}

// SetSetting stores a value with the cube.
func (tx *Tx) SetSetting(name, text string) {
	if tx.Setting(name) != text {
		tx.sql.Exec("DELETE FROM srm_setting WHERE name = ?", name)
		tx.sql.Exec("INSERT INTO srm_setting VALUES (?, ?)", name, text)
	}
}

// lastSearch starts the name of the setting that describes an abstraction's last search.
const lastSearch = "last search of "

// LastSearch returns what SetLastSearch stored for the abstraction of a name, or "".
func (tx *Tx) LastSearch(abstraction string) string { return tx.Setting(lastSearch + abstraction) }

// SetLastSearch stores a description of the search that an abstraction's Found systems came from.
func (tx *Tx) SetLastSearch(abstraction, text string) { tx.SetSetting(lastSearch+abstraction, text) }
