package cube

import (
	_ "embed" // for the SQL below
	"errors"
	"fmt"

	"srmlab/cube/internal/duck"
)

var (
	//go:embed sql/1.sql
	version1 string
	//go:embed sql/2.sql
	version2 string
	//go:embed sql/3.sql
	version3 string
	//go:embed sql/4.sql
	version4 string
	//go:embed sql/5.sql
	version5 string
	//go:embed sql/6.sql
	version6 string
	//go:embed sql/views.sql
	views string
)

// migrations[n] takes a cube from format version n to n+1. A released step is
// never edited: a change to the schema is a new step.
var migrations = []string{version1, version2, version3, version4, version5, version6}

// FormatVersion is the version of the cubes that this build writes.
func FormatVersion() int { return len(migrations) }

// versionOf returns a database's format version, and refuses what this build
// cannot read.
func versionOf(tx *duck.Tx) (int, error) {
	if !duck.One[bool](tx, "SELECT count(*) > 0 FROM duckdb_tables() WHERE database_name = ? AND table_name = 'srm_format'", duck.Catalog) {
		return 0, errors.New("this DuckDB file is not a cube; name a file that srmlab import made, or a new one")
	}
	version := duck.One[int](tx, "SELECT version FROM srm_format")
	if version < 1 {
		return 0, errors.New("this cube is damaged: it has no format version; restore a copy, or import its sources again")
	}
	if version > FormatVersion() {
		return 0, fmt.Errorf("this cube has format version %d, and this srmlab reads up to %d; open it with a newer srmlab",
			version, FormatVersion())
	}
	return version, nil
}

// migrate brings a database from the given version up to date.
func migrate(tx *duck.Tx, from int) error {
	for _, step := range migrations[from:] {
		tx.Exec(step)
	}
	tx.Exec(views)
	tx.Exec("DELETE FROM srm_grid") // a step may change what a packed grid holds
	tx.Exec("UPDATE srm_format SET version = ?", FormatVersion())
	return tx.Err()
}
