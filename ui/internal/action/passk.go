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
	"srmlab/cube/format"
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
	names := query.Tags(matrices)
	for _, name := range []string{"language", string(query.ByEnvironment), string(query.ByAbstraction)} {
		if !slices.Contains(names, name) {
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
	estimates, _, err := s.estimates(ctx, req)
	return estimates, err
}

func (s *Session) estimates(ctx context.Context, req PassKRequest) (estimates []query.Estimate, all []*query.Matrix, err error) {
	read := s.Matrices
	if req.By == string(query.ByEnvironment) && req.Environment == "" {
		read = s.Everywhere
	}
	if all, err = read(ctx, req.Scope); err != nil {
		return nil, nil, err
	}
	if names := Groupings(all); req.By != "" && !slices.Contains(names, req.By) {
		return nil, nil, unknown("tag", req.By, names)
	}
	if req.K != nil {
		return query.Estimates(all, req.oracle(), req.By, req.K), all, nil
	}
	estimates = query.Estimates(all, req.oracle(), req.By, []int{1, 10, 100})
	return slices.DeleteFunc(estimates, func(e query.Estimate) bool { return e.K > 1 && e.Abstractions == 0 }), all, nil
}

// PassK lists a row for each group and each k, and warns of what it left out.
func (s *Session) PassK(ctx context.Context, req PassKRequest) (t Table, warnings []string, err error) {
	estimates, all, err := s.estimates(ctx, req)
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
		warnings = append(warnings, fmt.Sprintf("%d of the abstractions are left out, since not all of their cells have run%s; srmlab run executes them",
			unfinished, otherEnvironments(all[0])))
	}
	models := map[string]bool{}
	for _, m := range all {
		for _, system := range m.Systems {
			models[system.Tags["model"]] = true
		}
	}
	if delete(models, ""); len(models) > 1 && req.By != "model" {
		warnings = append(warnings, fmt.Sprintf("the samples of %d models are pooled; --by model keeps them apart", len(models)))
	}
	return t, warnings, err
}

func otherEnvironments(m *query.Matrix) string {
	if len(m.Environments) == 1 {
		return ""
	}
	return fmt.Sprintf(" in the environment %s (--environment chooses among %s)", m.Environment, some(m.Environments))
}

// holdsResults reports whether a file starts with a line of results.
func holdsResults(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	var first struct{ Passed *bool }
	return json.NewDecoder(f).Decode(&first) == nil && first.Passed != nil
}

// result is a line of human-eval's _results.jsonl, with the system's name and position besides.
type result struct {
	TaskID     string `json:"task_id"`
	Completion string `json:"completion"`
	Result     string `json:"result"`
	Passed     bool   `json:"passed"`
	System     string `json:"system"`
	Sample     int    `json:"sample"`
}

func (s *Session) writeResults(tx *cube.Tx, sc Scope, path string) (rows int, err error) {
	all, err := s.matrices(tx, sc)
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
			if s.Sample == cube.NoSample {
				continue
			}
			completion, given := completions[s.ID]
			// A system from a source file is its own completion.
			if !given && format.LanguageOf(s.Name) != "" {
				completion = sources[s.Digest]
			}
			text := resultText(m, oracle, i)
			if text == string(query.Incomplete) && s.Digest != "" {
				return 0, fmt.Errorf("%s of %s has not finished running%s, so it has no result yet", s.Name, m.Name, otherEnvironments(m))
			}
			if err := lines.Encode(result{m.Name, completion, text, text == "passed", s.Name, s.Sample}); err != nil {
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
