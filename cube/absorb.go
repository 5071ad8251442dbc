package cube

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"srmlab/cube/internal/duck"
)

// Absorbed is what the merge of another cube did.
type Absorbed struct {
	// Changes has no Undo.
	Changes
	// Annotations count notes, saved views and exchanges with models.
	Observations, Measurements, Annotations, Preconditions int
	// Warnings say what was renamed, and where the cubes disagree.
	Warnings []string
}

// absorption reads each table srm_X of the other cube as their_X, and maps the
// ids in it to ours through a temporary table X_map.
type absorption struct {
	*Tx
	Absorbed
	// tags are given to each sample.
	tags map[string]string
}

var absorbedTables = []string{
	"abstraction", "test", "system", "source", "presence", "output", "setup", "observation", "record", "oracle", "expectation", "note", "view", "setting",
	"precondition", "exchange", "yield", "prompt",
}

// Absorb merges the current content of the cube at path, which is not changed,
// giving tags to its samples. Nothing that is here already is replaced.
func (tx *Tx) Absorb(path string, tags map[string]string) (Absorbed, error) {
	if theirs, err := os.Stat(path); err == nil {
		if ours, err := os.Stat(tx.cube.path); err == nil && os.SameFile(ours, theirs) {
			return Absorbed{}, fmt.Errorf("%s is the cube that is being merged into; name another", path)
		}
	}
	folder, err := duck.NewScratch(os.TempDir())
	if err != nil {
		return Absorbed{}, err
	}
	defer folder.Remove()
	if err := tx.borrow(path, folder.Path); err != nil {
		return Absorbed{}, err
	}
	a := absorption{Tx: tx, tags: tags}
	a.abstractions()
	a.members()
	a.values()
	a.observations()
	a.records()
	a.oracles()
	a.notes()
	a.views()
	a.preconditions()
	a.settings()
	a.exchanges()
	a.prompts()
	tx.outdate("id IN (SELECT ours FROM abstraction_map)")
	tx.annotate("true")
	for _, table := range absorbedTables {
		tx.sql.Exec("DROP VIEW their_" + table + "; DROP TABLE IF EXISTS " + table + "_map")
	}
	return a.Absorbed, tx.sql.Err()
}

// borrow passes the other cube's tables through Parquet files in folder. That
// works alike for an older cube, which is migrated in a database of its own.
func (tx *Tx) borrow(path, folder string) error {
	ctx := tx.sql.Context()
	other, err := Borrow(ctx, path)
	if err != nil {
		return err
	}
	err = other.View(ctx, func(theirs *Tx) error {
		for _, table := range absorbedTables {
			file := filepath.Join(folder, table+".parquet")
			theirs.sql.Exec("COPY srm_" + table + " TO " + duck.Quote(file))
			if theirs.sql.Err() == nil {
				tx.sql.Exec("CREATE TEMP VIEW their_" + table + " AS FROM read_parquet(" + duck.QuotePath(file) + ", hive_partitioning = false)")
			}
		}
		return nil
	})
	return errors.Join(err, other.Close())
}

// warn reports the first of some things that have a cause in common.
func (a *absorption) warn(cause string, things []string) {
	const shown = 3
	if len(things) == 0 {
		return
	}
	text := cause + ": " + things[0]
	for _, thing := range things[1:min(shown, len(things))] {
		text += "; " + thing
	}
	if len(things) > shown {
		text += fmt.Sprintf("; and %d more", len(things)-shown)
	}
	a.Warnings = append(a.Warnings, text)
}

// mapBy makes the map of a table whose rows are the same where some columns are,
// adds the rows that are new, and returns their number. Ids stay without gaps.
func (a *absorption) mapBy(table, columns string) int {
	a.sql.Exec(fmt.Sprintf(`CREATE TEMP TABLE %[1]s_map AS
		SELECT t.id AS theirs, o.id IS NULL AS fresh,
			coalesce(o.id, (SELECT coalesce(max(id), 0) FROM srm_%[1]s) + row_number() OVER (PARTITION BY o.id IS NULL ORDER BY t.id))::INTEGER AS ours
		FROM their_%[1]s t LEFT JOIN srm_%[1]s o USING (%[2]s)`, table, columns))
	return a.sql.Insert("srm_"+table+" BY NAME",
		fmt.Sprintf("SELECT t.* REPLACE (ours AS id) FROM their_%[1]s t JOIN %[1]s_map ON theirs = id WHERE fresh", table), "ours")
}

func (a *absorption) abstractions() {
	a.Absorbed.Abstractions.Added = a.mapBy("abstraction", "name")
	a.Absorbed.Abstractions.Changed = a.sql.Exec(`UPDATE srm_abstraction o SET interface = t.interface
		FROM their_abstraction t WHERE t.name = o.name AND o.interface = '' AND t.interface <> ''`)
	const both = " FROM their_abstraction t JOIN srm_abstraction o USING (name) WHERE "
	a.warn("the interface here is kept, and the other cube's differs", duck.Column[string](a.sql,
		`SELECT name || ' has ' || regexp_replace(t.interface, '\s+', ' ', 'g')`+both+
			`t.interface <> '' AND regexp_replace(t.interface, '\s', '', 'g') <> regexp_replace(o.interface, '\s', '', 'g') ORDER BY o.id`))
	a.warn("the default environment here is kept", duck.Column[string](a.sql,
		"SELECT 'see the other results for ' || name || ' with --environment ' || t.environment"+both+"t.environment <> o.environment ORDER BY o.id"))
}

func (a *absorption) values() {
	a.mapBy("output", "digest")
	a.cube.outputs = nil
	a.mapBy("setup", "runtime, limits, execution, action")
	a.sql.Insert("srm_source", `FROM their_source ANTI JOIN srm_source USING (digest)
		WHERE digest IN (SELECT unnest([digest, completion, attached]) FROM srm_system)`, "")
}

// observations adds the runs of each cell that are not here yet. Two runs are the
// same if their outputs and setups are. A run keeps its repetition if that is free.
func (a *absorption) observations() {
	const cell = "environment, test, system"
	const runs = "SELECT " + cell + ", repetition, sum(hash(hash(step, output, setup))) AS content FROM "
	a.sql.Exec(`CREATE TEMP VIEW arriving AS
		SELECT o.* REPLACE (a.ours AS abstraction, t.ours AS test, s.ours AS system, v.ours AS output, u.ours AS setup), t.fresh OR s.fresh AS fresh
		FROM their_observation o JOIN abstraction_map a ON a.theirs = o.abstraction JOIN test_map t ON t.theirs = o.test
		JOIN system_map s ON s.theirs = o.system JOIN output_map v ON v.theirs = o.output JOIN setup_map u ON u.theirs = o.setup
		WHERE NOT stale;

		CREATE TEMP TABLE run_map AS
		WITH ours AS MATERIALIZED (` + runs + `srm_observation WHERE NOT stale
			AND test IN (SELECT ours FROM test_map WHERE NOT fresh) AND system IN (SELECT ours FROM system_map WHERE NOT fresh) GROUP BY ALL),
		theirs AS MATERIALIZED (` + runs + `arriving WHERE NOT fresh GROUP BY ALL),
		spare AS (SELECT ` + cell + `, content, count(*) AS spare FROM ours ANTI JOIN theirs USING (` + cell + `, repetition, content) GROUP BY ALL),
		unmatched AS (
			SELECT ` + cell + `, repetition FROM theirs ANTI JOIN ours USING (` + cell + `, repetition, content) LEFT JOIN spare USING (` + cell + `, content)
			QUALIFY row_number() OVER (PARTITION BY ` + cell + `, content ORDER BY repetition) > coalesce(spare, 0))
		SELECT ` + cell + `, repetition, content IS NOT NULL AS moved,
			if(moved, greatest(highest, max(repetition) FILTER (NOT moved) OVER (PARTITION BY ` + cell + `))
				+ row_number() OVER (PARTITION BY ` + cell + `, moved ORDER BY repetition), repetition) AS place
		FROM unmatched LEFT JOIN ours USING (` + cell + `, repetition)
		LEFT JOIN (SELECT ` + cell + `, max(repetition) AS highest FROM ours GROUP BY ALL) USING (` + cell + `)`)
	a.Observations = a.sql.Insert("srm_observation BY NAME", "SELECT * EXCLUDE (fresh) FROM arriving WHERE fresh", "") +
		a.sql.Insert("srm_observation BY NAME",
			"SELECT o.* EXCLUDE (fresh) REPLACE (place AS repetition) FROM arriving o JOIN run_map USING ("+cell+", repetition)",
			"o.abstraction, o.test, o.system")
	a.warn("cells that both cubes have, with other answers or another setup, became further repetitions", duck.Column[string](a.sql,
		`SELECT count(*) || ' in ' || a.name FROM run_map JOIN srm_test t ON t.id = test JOIN srm_abstraction a ON a.id = t.abstraction
		WHERE moved GROUP BY a.id, a.name ORDER BY a.id`))
	a.sql.Exec("DROP VIEW arriving; DROP TABLE run_map")
	// The other cube's default environment needed no list of its systems, and here it may.
	a.sql.Insert("srm_presence", `FROM (
			SELECT s.abstraction, s.id, environment FROM their_presence JOIN system_map ON theirs = system JOIN srm_system s ON s.id = ours
			UNION SELECT s.abstraction, s.id, t.environment
			FROM their_abstraction t JOIN srm_abstraction o USING (name) JOIN srm_system s ON s.abstraction = o.id
			WHERE t.environment <> o.environment AND s.digest <> '' AND s.id IN (SELECT ours FROM system_map)
		) EXCEPT FROM srm_presence`, "")
}

// records adds those that are not here yet. A cell has one coverage, so it keeps any that it has.
func (a *absorption) records() {
	const measurements = "SELECT count(*) FROM measurements"
	before := duck.One[int](a.sql, measurements)
	a.sql.Insert("srm_record", `FROM (
			SELECT r.* REPLACE (a.ours AS abstraction, t.ours AS test, s.ours AS system, u.ours AS setup, coalesce(t.name, sheet) AS sheet)
			FROM their_record r JOIN abstraction_map a ON a.theirs = r.abstraction JOIN setup_map u ON u.theirs = r.setup
			LEFT JOIN test_map t ON t.theirs = r.test LEFT JOIN system_map s ON s.theirs = r.system
			WHERE (r.test IS NULL) = (t.ours IS NULL) AND (r.system IS NULL) = (s.ours IS NULL)
				AND NOT (r.type IN (?, ?, ?, ?) AND EXISTS (
					FROM srm_record o WHERE o.type = ? AND o.environment = r.environment AND o.test = t.ours AND o.system = s.ours))
			EXCEPT FROM srm_record WHERE system IS NULL OR system IN (SELECT ours FROM system_map WHERE NOT fresh)
		)`, "abstraction, system", reachedGoals, missedGoals, LineCoverage, BranchCoverage, reachedGoals)
	a.Absorbed.Measurements = duck.One[int](a.sql, measurements) - before
}

func (a *absorption) oracles() {
	a.mapBy("oracle", "name")
	a.sql.Exec(`CREATE TEMP TABLE expectation_map AS
		SELECT e.* REPLACE (n.ours AS oracle, a.ours AS abstraction, t.ours AS test, v.ours AS output)
		FROM their_expectation e JOIN oracle_map n ON n.theirs = e.oracle JOIN abstraction_map a ON a.theirs = e.abstraction
		JOIN test_map t ON t.theirs = e.test JOIN output_map v ON v.theirs = e.output`)
	a.warn("the expectations here are kept, and the other cube's differ", duck.Column[string](a.sql, `
		SELECT format('its oracle {} has {:.60} for {} {} row {}', n.name, if(v.outcome = 'value', v.text, v.outcome || ' ' || v.text), a.name, t.name, step)
		FROM expectation_map e SEMI JOIN srm_expectation USING (oracle, test, step) ANTI JOIN srm_expectation USING (oracle, test, step, output)
		JOIN srm_oracle n ON n.id = e.oracle JOIN srm_abstraction a ON a.id = e.abstraction JOIN srm_test t ON t.id = e.test
		JOIN srm_output v ON v.id = e.output ORDER BY n.id, t.id, step`))
	a.Changes.Expectations = a.sql.Insert("srm_expectation BY NAME", "FROM expectation_map ANTI JOIN srm_expectation USING (oracle, test, step)", "")
}

// notes adds theirs. Where a subject has a note in both, ours gains the words that it lacks.
func (a *absorption) notes() {
	a.sql.Exec(`CREATE TEMP TABLE note_map AS
		SELECT n.* REPLACE (a.ours AS abstraction, m.name AS subject) FROM their_note n JOIN abstraction_map a ON a.theirs = n.abstraction
		JOIN (
			SELECT true AS of_test, abstraction, t.name AS subject, m.name FROM their_test t JOIN test_map m ON theirs = id
			UNION ALL SELECT false, abstraction, s.name, m.name FROM their_system s JOIN system_map m ON theirs = id
		) m ON (m.abstraction, m.subject, m.of_test) = (n.abstraction, n.subject, n.kind = 'test')`)
	const same = " FROM note_map t WHERE (t.abstraction, t.kind, t.subject) = (o.abstraction, o.kind, o.subject) AND "
	const adding = "UPDATE srm_note o SET note = concat_ws(' / ', nullif(o.note, ''), "
	a.Annotations = a.sql.Exec("UPDATE srm_note o SET label = t.label"+same+"o.label = '' AND t.label <> ''") +
		a.sql.Exec(adding+"t.label)"+same+"t.label <> o.label AND NOT contains(o.note, t.label)") +
		a.sql.Exec(adding+"t.note)"+same+"NOT contains(o.note, t.note)") +
		a.sql.Insert("srm_note BY NAME", "FROM note_map ANTI JOIN srm_note USING (abstraction, kind, subject)", "")
}

func (a *absorption) views() {
	ours := a.Views()
	var theirs [][2]string
	var view [2]string
	a.sql.Each("SELECT name, definition FROM their_view ORDER BY name", nil, []any{&view[0], &view[1]}, func() { theirs = append(theirs, view) })
	var renamed []string
	for _, view := range theirs {
		name := freeName(view[0], func(name string) bool {
			reserved := name != view[0] && slices.ContainsFunc(theirs, func(v [2]string) bool { return v[0] == name })
			return reserved || ours[name] != "" && ours[name] != view[1]
		})
		if ours[name] != "" {
			continue
		}
		if name != view[0] {
			renamed = append(renamed, name)
		}
		a.SetView(name, view[1])
		ours[name] = view[1]
		a.Annotations++
	}
	a.warn("saved views whose names were taken are renamed", renamed)
}

// settings are those of the last run. A cube that has never run takes them all, so that
// it finds nothing to run again, and any other takes the runtimes of further environments.
func (a *absorption) settings() {
	a.sql.Insert("srm_setting", `FROM their_setting ANTI JOIN srm_setting USING (name)
		WHERE NOT EXISTS (FROM srm_setting) OR starts_with(name, ?) OR contains(name, ' in ') AND NOT ends_with(name, ?)`, "", lastSearch, " in "+DefaultEnvironment)
	a.warn("run keeps the settings of this cube, and will execute again the cells made under the other's", duck.Column[string](a.sql,
		"SELECT name || ' ' || value FROM (FROM their_setting EXCEPT FROM srm_setting) WHERE NOT starts_with(name, ?) ORDER BY name", lastSearch))
}
