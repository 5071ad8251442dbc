package cube

import (
	"encoding/json"
	"fmt"
	"slices"

	"srmlab/cube/internal/duck"
	"srmlab/cube/value"
)

// Selection says what to read.
type Selection struct {
	// Abstractions are all of them if nil.
	Abstractions []ID
	// Environment is each abstraction's own if empty.
	Environment string
	// Sheets asks for the tests' sheets as well as their labels.
	Sheets bool
	// Derived, if it is Mutant or Patch, reads those systems with their parents and
	// any reference, in place of all that are not derived.
	Derived Origin
}

// systems returns a condition that keeps the ids of the selected systems in a column.
func (sel Selection) systems(column string) string {
	if sel.Derived == "" {
		return column + " NOT IN (SELECT id FROM srm_system WHERE parent <> 0)"
	}
	return fmt.Sprintf("%s IN (SELECT unnest([id, parent]) FROM srm_system WHERE NOT retired AND origin IN (%s, %s))",
		column, duck.Quote(string(sel.Derived)), duck.Quote(string(Reference)))
}

// Snapshot is a consistent copy of part of a cube.
type Snapshot struct {
	Slices  []*Slice
	Oracles []string
	Outputs map[ID]value.Output
	Setups  map[ID]Setup
}

// Slice is one abstraction in one environment, which its Environment names.
type Slice struct {
	Abstraction
	// Environments lists all that the abstraction has, its own first.
	Environments []string
	Tests        []Test
	Systems      []System
	// Observations and Expectations may belong to retired tests and systems.
	Observations []Observation
	Expectations []Expectation
}

// ReferenceIn returns the place of the reference among systems, or -1.
func ReferenceIn(systems []System) int {
	return slices.IndexFunc(systems, func(s System) bool { return s.Origin == Reference })
}

// Observation is the output of one row of a cell. Row counts from 1.
type Observation struct {
	Test, System, Output, Setup ID
	Repetition, Row             int32
}

// Abstractions lists the cube's abstractions in the order of their import.
func (tx *Tx) Abstractions() (all []Abstraction) {
	var a Abstraction
	tx.sql.Each("SELECT id, name, interface, environment FROM srm_abstraction ORDER BY id", nil,
		[]any{&a.ID, &a.Name, &a.LQL, &a.Environment}, func() { all = append(all, a) })
	return all
}

// Read copies the selected abstractions out of the cube.
func (tx *Tx) Read(sel Selection) (*Snapshot, error) {
	if err := tx.CheckEnvironment(sel.Abstractions, sel.Environment); err != nil {
		return nil, err
	}
	snap := tx.read(sel)
	snap.Oracles, snap.Setups = tx.Oracles(), tx.setups()
	expectations := tx.Expectations(sel.Abstractions)
	for _, s := range snap.Slices {
		s.Expectations = expectations[s.ID]
	}
	return snap, tx.sql.Err()
}

// read returns a snapshot without its oracles and setups.
func (tx *Tx) read(sel Selection) *Snapshot {
	r := reader{tx: tx.sql, sel: sel, where: "true", slices: map[ID]*Slice{}}
	if sel.Abstractions != nil {
		r.where = duck.In("abstraction", sel.Abstractions)
	}
	snap := &Snapshot{Outputs: map[ID]value.Output{}}
	for _, a := range tx.Abstractions() {
		if sel.Abstractions == nil || slices.Contains(sel.Abstractions, a.ID) {
			r.slices[a.ID] = &Slice{Abstraction: a, Environments: []string{a.Environment}}
			snap.Slices = append(snap.Slices, r.slices[a.ID])
		}
	}
	present := r.environments(sel.Environment)
	r.tests(sel.Sheets)
	r.systems(present)
	r.observations(sel.Environment)
	r.outputs(snap.Outputs)
	return snap
}

type reader struct {
	tx     *duck.Tx
	sel    Selection
	where  string
	slices map[ID]*Slice
}

// environments selects one for each slice, and returns the systems in it.
func (r reader) environments(chosen string) map[ID]bool {
	if chosen != "" {
		for _, s := range r.slices {
			s.Environment = chosen
		}
	}
	present := map[ID]bool{}
	var abstraction, system ID
	var environment string
	r.tx.Each("SELECT abstraction, system, environment FROM srm_presence WHERE "+r.where+" ORDER BY environment", nil,
		[]any{&abstraction, &system, &environment}, func() {
			s := r.slices[abstraction]
			if !slices.Contains(s.Environments, environment) {
				s.Environments = append(s.Environments, environment)
			}
			present[system] = present[system] || environment == s.Environment
		})
	return present
}

func (r reader) tests(sheets bool) {
	var abstraction ID
	var t Test
	var calls, tags, body []byte
	r.tx.Each(fmt.Sprintf(`SELECT abstraction, id, name, origin, digest, calls, tags, if(%t, sheet, 'null')
		FROM srm_test WHERE NOT retired AND %s ORDER BY position`, sheets, r.where), nil,
		[]any{&abstraction, &t.ID, &t.Name, &t.Origin, &t.Digest, &calls, &tags, &body}, func() {
			t.Calls, t.Tags, t.Sheet = nil, nil, nil
			r.tx.Fail(json.Unmarshal(tags, &t.Tags))
			r.tx.Fail(json.Unmarshal(calls, &t.Calls))
			r.tx.Fail(json.Unmarshal(body, &t.Sheet))
			r.slices[abstraction].Tests = append(r.slices[abstraction].Tests, t)
		})
}

func (r reader) systems(present map[ID]bool) {
	var abstraction ID
	var s System
	var tags []byte
	r.tx.Each(`SELECT abstraction, id, name, label, origin, sample, language, digest, tags, parent
		FROM srm_system WHERE NOT retired AND `+r.where+" AND "+r.sel.systems("id")+" ORDER BY position", nil,
		[]any{&abstraction, &s.ID, &s.Name, &s.Label, &s.Origin, &s.Sample, &s.Language, &s.Digest, &tags, &s.Parent}, func() {
			s.Tags = nil
			r.tx.Fail(json.Unmarshal(tags, &s.Tags))
			if s.Digest != "" || present[s.ID] {
				r.slices[abstraction].Systems = append(r.slices[abstraction].Systems, s)
			}
		})
}

func (r reader) observations(environment string) {
	// The driver's cost is for each value, so two numbers share one.
	var abstraction ID
	var cell, place, result int64
	r.tx.Each(`SELECT abstraction, (test::BIGINT << 32) | system, (repetition::BIGINT << 32) | step, (output::BIGINT << 32) | setup
		FROM srm_observation o JOIN srm_abstraction a ON a.id = abstraction
		WHERE NOT stale AND o.environment = coalesce(?, a.environment) AND `+r.where+" AND "+r.sel.systems("system"), []any{duck.OrNull(environment)},
		[]any{&abstraction, &cell, &place, &result}, func() {
			s := r.slices[abstraction]
			s.Observations = append(s.Observations, Observation{
				Test: ID(cell >> 32), System: ID(cell), Repetition: int32(place >> 32), Row: int32(place), Output: ID(result >> 32), Setup: ID(result),
			})
		})
}

func (r reader) outputs(into map[ID]value.Output) {
	var id ID
	var o value.Output
	r.tx.Each(`SELECT id, outcome, text, comparator FROM srm_output WHERE id IN (
		SELECT output FROM srm_observation WHERE NOT stale AND `+r.where+" AND "+r.sel.systems("system")+")", nil,
		[]any{&id, &o.Outcome, &o.Text, &o.Comparator}, func() { into[id] = o })
}
