package cube

import (
	"time"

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

const timeoutSetting = "timeout"

// Timeout returns the time limit of the last run, or 0. With it, growing a cube does not run everything again under the default.
func (tx *Tx) Timeout() time.Duration {
	limit, _ := time.ParseDuration(tx.Setting(timeoutSetting))
	return limit
}

// SetTimeout stores what Timeout returns.
func (tx *Tx) SetTimeout(limit time.Duration) { tx.SetSetting(timeoutSetting, limit.String()) }

// lastSearch starts the name of the setting that describes an abstraction's last search.
const lastSearch = "last search of "

// LastSearch returns what SetLastSearch stored for the abstraction of a name, or "".
func (tx *Tx) LastSearch(abstraction string) string { return tx.Setting(lastSearch + abstraction) }

// SetLastSearch stores a description of the search that an abstraction's Found systems came from.
func (tx *Tx) SetLastSearch(abstraction, text string) { tx.SetSetting(lastSearch+abstraction, text) }
