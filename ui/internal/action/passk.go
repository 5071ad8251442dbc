package action

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"

	"srmlab/cube"
	"srmlab/cube/value"
	"srmlab/query"
)

// Undefined stands in a Table for a figure that does not exist. It is null in JSON.
type Undefined struct{}

// MarshalJSON returns null.
func (Undefined) MarshalJSON() ([]byte, error) { return []byte("null"), nil }

// PassKRequest asks for pass@k over a scope.
type PassKRequest struct {
	Scope
	// K is by default 1, and 10 and 100 where they are defined.
	K []int
	// By is a tag that groups the samples, or language, environment or abstraction.
	By string
}

// Groupings lists what the matrices' samples can be grouped by, a model first.
func Groupings(matrices []*query.Matrix) []string {
	tags := map[string]bool{}
	for _, m := range matrices {
		for _, s := range m.Systems {
			for tag := range s.Tags {
				tags[tag] = true
			}
		}
	}
	names := slices.Sorted(maps.Keys(tags))
	if at := slices.Index(names, "model"); at > 0 {
		names = slices.Insert(slices.Delete(names, at, at+1), 0, "model")
	}
	for _, name := range []string{"language", string(query.ByEnvironment), string(query.ByAbstraction)} {
		if !tags[name] {
			names = append(names, name)
		}
	}
	return names
}

// TestTags lists the tags of the matrices' tests.
func TestTags(matrices []*query.Matrix) []string {
	tags := map[string]bool{}
	for _, m := range matrices {
		for _, t := range m.Tests {
			for _, tag := range t.Tags {
				tags[tag] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(tags))
}

// Estimates returns pass@k for each group and each k.
func (s *Session) Estimates(ctx context.Context, req PassKRequest) ([]query.Estimate, error) {
	read := s.Matrices
	if req.By == string(query.ByEnvironment) && req.Environment == "" {
		read = s.Everywhere
	}
	all, err := read(ctx, req.Scope)
	if err != nil {
		return nil, err
	}
	if names := Groupings(all); req.By != "" && !slices.Contains(names, req.By) {
		return nil, unknown("tag", req.By, names)
	}
	if req.K != nil {
		return query.Estimates(all, req.oracle(), req.By, req.K), nil
	}
	estimates := query.Estimates(all, req.oracle(), req.By, []int{1, 10, 100})
	return slices.DeleteFunc(estimates, func(e query.Estimate) bool { return e.K > 1 && e.Abstractions == 0 }), nil
}

// PassK lists a row for each group and each k, and warns of what it left out.
func (s *Session) PassK(ctx context.Context, req PassKRequest) (t Table, warnings []string, err error) {
	estimates, err := s.Estimates(ctx, req)
	t.Columns = []string{"k", "estimate", "abstractions", "of", "samples", "passed"}
	if req.By != "" {
		t.Columns = slices.Insert(t.Columns, 0, req.By)
	}
	unfinished := 0
	for _, e := range estimates {
		row := []any{e.Group, e.K, e.Value, e.Abstractions, e.Total, e.Samples, e.Passed}
		if e.Abstractions == 0 {
			row[2] = Undefined{}
		}
		t.add(row[len(row)-len(t.Columns):]...)
		unfinished = max(unfinished, e.Unfinished)
	}
	if unfinished > 0 {
		warnings = append(warnings, fmt.Sprintf("%d of the abstractions are left out, since not all of their cells have run; srmlab run executes them", unfinished))
	}
	return t, warnings, err
}

// result is a line of human-eval's _results.jsonl, with the system's name besides.
type result struct {
	TaskID     string `json:"task_id"`
	Completion string `json:"completion"`
	Result     string `json:"result"`
	Passed     bool   `json:"passed"`
	System     string `json:"system"`
}

func writeResults(tx *cube.Tx, sc Scope, path string) (rows int, err error) {
	all, err := sc.matrices(tx)
	if err != nil {
		return 0, err
	}
	var out bytes.Buffer
	lines := json.NewEncoder(&out)
	lines.SetEscapeHTML(false)
	for _, m := range all {
		ids := make([]cube.ID, len(m.Systems))
		for i, s := range m.Systems {
			ids[i] = s.ID
		}
		completions, sources, oracle := tx.Completions(ids...), tx.Sources(ids...), m.Oracle(sc.oracle())
		for i, s := range m.Systems {
			if s.Origin == cube.Reference {
				continue
			}
			completion, given := completions[s.ID]
			if !given {
				completion = sources[s.Digest]
			}
			text := resultText(m, oracle, i)
			if err := lines.Encode(result{m.Name, completion, text, text == "passed", s.Name}); err != nil {
				return 0, err
			}
			rows++
		}
	}
	return rows, os.WriteFile(path, out.Bytes(), 0o666)
}

// resultText words a verdict as human-eval does, by the first row that fails.
func resultText(m *query.Matrix, oracle *query.Oracle, system int) string {
	for row := range m.Rows {
		if m.Check(oracle, row, system) != query.Fail {
			continue
		}
		switch o := m.Output(row, system); o.Outcome {
		case value.Timeout:
			return "timed out"
		case value.Returned:
			return fmt.Sprintf("failed: %s returned %.200s", m.Rows[row].Call, o.Text)
		default:
			return fmt.Sprintf("failed: %.200s", o.Text)
		}
	}
	if verdict := m.Score(oracle, system).Verdict; verdict != query.Pass {
		return string(verdict)
	}
	return "passed"
}
