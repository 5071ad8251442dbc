package cube

import "srmlab/cube/internal/duck"

// The readings that srmlab takes itself. Any other name is that of an imported measurement.
const (
	Time   = "time"   // of all the rows of a test, in milliseconds
	Memory = "memory" // the peak, in MiB
)

// Reading is one measured thing about a system.
type Reading struct {
	// Test is 0 for a reading about the whole system, and Repetition for one that states none.
	Test, System ID
	Repetition   int
	// Number is NaN where Text is not a number.
	Number float64
	Text   string
}

// Readings calls fn for each reading of a name in one environment of an abstraction.
func (tx *Tx) Readings(name string, abstraction ID, environment string, fn func(Reading)) {
	var r Reading
	into, args := []any{&r.Test, &r.System, &r.Repetition, &r.Number, &r.Text}, []any{abstraction, environment}
	query := `SELECT coalesce(test, 0), system, 0, coalesce(TRY_CAST(value AS DOUBLE), 'NaN'), coalesce(value, '') FROM srm_record
		WHERE abstraction = ? AND environment = ? AND system IS NOT NULL AND type = ?`
	if own := map[string]string{Time: "sum(nanoseconds) / 1e6", Memory: "max(peak_kb) / 1024"}[name]; own != "" {
		query, into = "SELECT test, system, repetition, "+own+` AS number FROM srm_observation
			WHERE NOT stale AND abstraction = ? AND environment = ? GROUP BY ALL HAVING number IS NOT NULL`, into[:4]
	} else {
		args = append(args, name)
	}
	tx.sql.Each(query, args, into, func() { fn(r) })
}

// Measurements returns, for each imported measurement of the abstractions, the environments that have it.
func (tx *Tx) Measurements(abstractions ...ID) map[string][]string {
	all := map[string][]string{}
	var name, environment string
	tx.sql.Each(`SELECT DISTINCT type, environment FROM srm_record
		WHERE system IS NOT NULL AND type NOT IN ('op', 'service', 'input_value') AND `+duck.In("abstraction", abstractions)+" ORDER BY ALL", nil,
		[]any{&name, &environment}, func() { all[name] = append(all[name], environment) })
	return all
}
