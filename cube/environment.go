package cube

import (
	"database/sql/driver"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube/internal/duck"
)

// Enter lists the systems of the given cells in their environments, which
// makes those environments known to their abstractions.
func (tx *Tx) Enter(cells []Cell) {
	if len(cells) == 0 {
		return
	}
	tx.outdateCells(cells)
	tx.sql.Exec("CREATE TEMP TABLE entering AS FROM srm_presence LIMIT 0")
	tx.sql.Append("temp.entering", func(add func(...driver.Value)) {
		for _, c := range cells {
			add(c.Abstraction, c.System, c.Environment)
		}
	})
	tx.sql.Insert("srm_presence", "FROM entering EXCEPT FROM srm_presence", "")
	tx.sql.Exec("DROP TABLE entering")
}

// Environments lists those that the given abstractions have, or all if that is nil.
func (tx *Tx) Environments(abstractions []ID) []string {
	where := "true"
	if abstractions != nil {
		where = duck.In("id", abstractions)
	}
	return duck.Column[string](tx.sql, `SELECT DISTINCT environment FROM (
		SELECT id, environment FROM srm_abstraction UNION ALL SELECT abstraction, environment FROM srm_presence) WHERE `+where+" ORDER BY 1")
}

// CheckEnvironment refuses a name that none of the abstractions has. The empty name is each one's own.
func (tx *Tx) CheckEnvironment(abstractions []ID, environment string) error {
	if environment == "" {
		return nil
	}
	if known := tx.Environments(abstractions); !slices.Contains(known, environment) {
		return fmt.Errorf("there is no environment %q; there are: %s", environment, strings.Join(known, ", "))
	}
	return nil
}
