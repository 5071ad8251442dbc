package cube

import (
	"database/sql/driver"
	"strings"

	"srmlab/cube/internal/duck"
	"srmlab/cube/value"
)

// Intern returns the id of each output, storing those that are new.
func (tx *Tx) Intern(outputs []value.Output) []ID {
	known := tx.cube.outputs
	if known == nil {
		known = map[string]ID{}
		var key string
		var id ID
		tx.sql.Each("SELECT digest, id FROM srm_output", nil, []any{&key, &id}, func() { known[key] = id })
		tx.cube.outputs = known
	}
	ids := make([]ID, len(outputs))
	tx.sql.Append("srm_output", func(add func(...driver.Value)) {
		for i, o := range outputs {
			text := strings.ToValidUTF8(o.Text, "\uFFFD")
			key := digest(string(o.Outcome), text)
			if o.Comparator != "" {
				key = digest(key, o.Comparator)
			}
			if known[key] == 0 {
				known[key] = ID(len(known) + 1)
				add(known[key], key, string(o.Outcome), text, o.Comparator)
			}
			ids[i] = known[key]
		}
	})
	return ids
}

func (tx *Tx) setups() map[ID]Setup {
	all := map[ID]Setup{}
	var id ID
	var s Setup
	tx.sql.Each("SELECT id, runtime, limits, execution, action FROM srm_setup", nil,
		[]any{&id, &s.Runtime, &s.Limits, &s.Execution, &s.Action}, func() { all[id] = s })
	return all
}

// InternSetups returns the id of each setup, storing those that are new.
func (tx *Tx) InternSetups(setups []Setup) map[Setup]ID {
	ids := map[Setup]ID{}
	for id, s := range tx.setups() {
		ids[s] = id
	}
	tx.sql.Append("srm_setup", func(add func(...driver.Value)) {
		for _, s := range setups {
			if ids[s] == 0 {
				ids[s] = ID(len(ids) + 1)
				add(ids[s], s.Runtime, s.Limits, s.Execution, s.Action)
			}
		}
	})
	return ids
}

// Observe stores executions in cells that are empty or stale.
func (tx *Tx) Observe(executions []Execution) {
	var outputs []value.Output
	var setups []Setup
	var cells []Cell
	for _, e := range executions {
		setups, cells = append(setups, e.Setup), append(cells, e.Cell)
		for _, r := range e.Rows {
			outputs = append(outputs, r.Output)
		}
	}
	tx.outdateCells(cells)
	ids, setupIDs := tx.Intern(outputs), tx.InternSetups(setups)
	tx.sql.Append("srm_observation", func(add func(...driver.Value)) {
		for _, e := range executions {
			for i, r := range e.Rows {
				add(e.Abstraction, e.Environment, e.Test, e.System, e.Repetition, i+1, ids[i], setupIDs[e.Setup], false,
					duck.OrNull(int64(r.Time)), duck.OrNull(r.PeakKB), duck.OrNull(r.Printed), duck.OrNull(r.Changed))
			}
			ids = ids[len(e.Rows):]
		}
	})
}

// MarkStale empties cells, keeping their observations as history.
func (tx *Tx) MarkStale(cells []Cell) {
	if len(cells) == 0 {
		return
	}
	tx.outdateCells(cells)
	tx.sql.Exec("CREATE TEMP TABLE outdated (environment VARCHAR, test INTEGER, system INTEGER, repetition INTEGER)")
	tx.sql.Append("temp.outdated", func(add func(...driver.Value)) {
		for _, c := range cells {
			add(c.Environment, c.Test, c.System, c.Repetition)
		}
	})
	tx.sql.Exec(`UPDATE srm_observation o SET stale = true FROM outdated d
		WHERE (o.environment, o.test, o.system, o.repetition) = (d.environment, d.test, d.system, d.repetition) AND NOT o.stale;
		DROP TABLE outdated`)
}
