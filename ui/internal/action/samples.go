package action

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/runner"
	"srmlab/samples"
)

// sampleRepetitions is enough to show a flaky system.
const sampleRepetitions = 3

// recording is a line of the samples' observations, after the first, which has
// the cube.Setup of each language. It names its system and test by their digests too, so that
// it cannot outlive an edit of either.
type recording struct {
	Abstraction string        `json:"abstraction"`
	System      string        `json:"system"`
	Test        string        `json:"test"`
	Repetition  int           `json:"repetition"`
	Digests     string        `json:"digests"`
	Rows        []cube.Result `json:"rows"`

	language string
}

func (r recording) key() string {
	return fmt.Sprint(r.Abstraction, "\x00", r.System, "\x00", r.Test, "\x00", r.Digests)
}

// sampleCells imports the sample studies and lists their cells, without repetitions.
func sampleCells(tx *cube.Tx) (format.Report, map[cube.Cell]recording, error) {
	report, err := format.ImportFS(tx, samples.Studies)
	if err != nil {
		return report, nil, err
	}
	snap, err := tx.Read(cube.Selection{})
	if err != nil {
		return report, nil, err
	}
	cells := map[cube.Cell]recording{}
	for _, s := range snap.Slices {
		for _, system := range s.Systems {
			for _, t := range s.Tests {
				cells[cube.Cell{Abstraction: s.ID, Environment: s.Environment, System: system.ID, Test: t.ID}] = recording{
					Abstraction: s.Name, System: system.Name, Test: t.Name, Digests: system.Digest[:6] + t.Digest[:6],
					language: system.Language,
				}
			}
		}
	}
	return report, cells, nil
}

// OpenSamples opens the embedded studies with their recorded observations.
func OpenSamples(ctx context.Context) (*Session, error) {
	c, err := cube.New(ctx)
	if err != nil {
		return nil, err
	}
	// They are no change of the user's, so they are journalled but not logged.
	err = c.Update(ctx, func(tx *cube.Tx) error {
		_, err := importSamples(tx)
		tx.SetEntry(cube.Entry{Calls: encodeCalls(callsOf(tx, ""))})
		return err
	})
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return newSession(c), nil
}

// importSamples brings in the embedded studies, with the observations of those that are new to the cube.
func importSamples(tx *cube.Tx) (format.Report, error) {
	record(tx, newCall("import", Flags{"--samples"}))
	old := idsOf(tx.Abstractions())
	report, cells, err := sampleCells(tx)
	if err != nil {
		return report, err
	}
	byKey := map[string]cube.Cell{}
	for cell, r := range cells {
		if !slices.Contains(old, cell.Abstraction) {
			byKey[r.key()] = cell
		}
	}
	var setups map[string]cube.Setup
	var executions []cube.Execution
	lines := json.NewDecoder(bytes.NewReader(samples.Observations))
	for err = lines.Decode(&setups); err == nil && lines.More(); {
		var r recording
		err = lines.Decode(&r)
		if cell, current := byKey[r.key()]; current {
			setup := setups[cells[cell].language]
			cell.Repetition = r.Repetition
			executions = append(executions, cube.Execution{Cell: cell, Setup: setup, Rows: r.Rows})
			report.Observations.Added += len(r.Rows)
		}
	}
	tx.Observe(executions)
	return report, err
}

// ImportSamples merges the embedded studies into the open cube.
func (s *Session) ImportSamples(ctx context.Context) (format.Report, error) {
	if err := s.May("ImportSamples"); err != nil {
		return format.Report{}, err
	}
	return s.bringIn(ctx, "import", []string{"the built-in samples"}, importSamples)
}

// RecordSamples runs the embedded studies and returns their observations, less
// the times and memory that differ on every run.
func RecordSamples(ctx context.Context) ([]byte, error) {
	c, err := cube.New(ctx)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	var cells map[cube.Cell]recording
	err = c.Update(ctx, func(tx *cube.Tx) (err error) {
		_, cells, err = sampleCells(tx)
		return err
	})
	if err != nil {
		return nil, err
	}
	summary, err := runner.Run(ctx, c, runner.Options{Repetitions: sampleRepetitions})
	if err != nil || len(summary.Warnings) > 0 {
		return nil, cmp.Or(err, fmt.Errorf("%s", summary.Warnings))
	}
	var executions []*cube.Execution
	err = c.View(ctx, func(tx *cube.Tx) error {
		for _, a := range tx.Abstractions() {
			executions = slices.AppendSeq(executions, maps.Values(tx.Results(cube.Cell{Abstraction: a.ID, Environment: a.Environment})))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(executions, func(a, b *cube.Execution) int {
		return cmp.Or(cmp.Compare(a.System, b.System), cmp.Compare(a.Test, b.Test), cmp.Compare(a.Repetition, b.Repetition))
	})
	setups := map[string]cube.Setup{}
	var out bytes.Buffer
	lines := json.NewEncoder(&out)
	lines.SetEscapeHTML(false)
	for _, e := range executions {
		repetition := e.Repetition
		e.Repetition = 0
		r := cells[e.Cell]
		r.Repetition, r.Rows, setups[r.language] = repetition, e.Rows, e.Setup
		for i := range r.Rows {
			r.Rows[i].Time, r.Rows[i].PeakKB = 0, 0
		}
		err = errors.Join(err, lines.Encode(r))
	}
	first, setupErr := json.Marshal(setups)
	return slices.Concat(first, []byte("\n"), out.Bytes()), errors.Join(err, setupErr)
}
