package action_test

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"srmlab/cube"
	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/runner"
	"srmlab/samples"
	"srmlab/ui/internal/action"
)

const regenerateSamples = "run `go generate ./samples`"

func TestSamplesOpenWithoutPython(t *testing.T) {
	t.Setenv("PATH", "")
	t.Setenv("SRMLAB_PYTHON", "")
	s, err := action.OpenSamples(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	all, err := s.Matrices(t.Context(), action.Scope{})
	if err != nil {
		t.Fatal(err)
	}
	if len(all) < 4 {
		t.Errorf("got %d abstractions, want 4 or more", len(all))
	}
	for _, m := range all {
		t.Run(m.Name, func(t *testing.T) { checkSample(t, m) })
	}
}

// checkSample wants a complete matrix that shows each kind of misbehaviour.
func checkSample(t *testing.T, m *query.Matrix) {
	if len(m.Systems) < 10 {
		t.Errorf("got %d systems, want 10 or more", len(m.Systems))
	}
	if m.Repetitions != 3 {
		t.Fatalf("got %d repetitions, want 3; %s", m.Repetitions, regenerateSamples)
	}
	for n := 1; n <= m.Repetitions; n++ {
		repeated := m.InRepetition(n)
		for system, s := range m.Systems {
			for row, r := range m.Rows {
				if o := repeated.Output(row, system); !o.Observed() {
					t.Fatalf("%s on %s is %s in repetition %d; %s", s.Name, r.Call, o.Outcome, n, regenerateSamples)
				}
			}
		}
	}

	var timesOut, throws, varies, passesApart bool
	for system, s := range m.Systems {
		// A steady system neither loops nor varies, so only its answers set it apart.
		steady := true
		for row := range m.Rows {
			outcome := m.Output(row, system).Outcome
			timesOut = timesOut || outcome == value.Timeout
			throws = throws || outcome == value.Exception
			varies = varies || m.Varies(row, system)
			steady = steady && outcome != value.Timeout && !m.Varies(row, system)
		}
		passes := m.Score(m.Oracle(cube.DefaultOracle), system).Verdict == query.Pass
		if m.ClusterOf(system) != 1 {
			passesApart = passesApart || passes && steady
		} else if !passes {
			t.Errorf("%s is in the largest cluster and does not pass", s.Name)
		}
	}
	for what, found := range map[string]bool{
		"a timeout":                           timesOut,
		"an exception":                        throws,
		"a cell that varies over repetitions": varies,
		"a system that passes outside the largest cluster": passesApart,
	} {
		if !found {
			t.Errorf("the matrix lacks %s", what)
		}
	}
}

func TestOneSetOfSheetsPutsFourLanguagesInOneCluster(t *testing.T) {
	s, err := action.OpenSamples(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	all, err := s.Matrices(t.Context(), action.Scope{Abstraction: "gcd"})
	if err != nil {
		t.Fatal(err)
	}
	languages := map[string]bool{}
	for _, system := range all[0].Clusters[0].Systems {
		languages[all[0].Systems[system].Language] = true
	}
	if len(languages) != 4 {
		t.Errorf("the largest cluster has the languages %v", languages)
	}
}

func TestSampleObservationsAreCurrent(t *testing.T) {
	for _, f := range runner.Survey(t.Context()) {
		if !f.Usable && os.Getenv("CI") == "true" {
			t.Fatalf("recording the samples needs %s: %s", f.Name, f.Advice)
		}
		if !f.Usable {
			t.Skipf("recording the samples needs %s: %s", f.Name, f.Advice)
		}
	}
	recorded, err := action.RecordSamples(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	got := slices.Collect(bytes.Lines(recorded))
	shipped := slices.Collect(bytes.Lines(samples.Observations))
	if len(got) != len(shipped) {
		t.Fatalf("recorded %d lines, and observations.ndjson has %d; %s", len(got), len(shipped), regenerateSamples)
	}
	sameSetup := bytes.Equal(got[0], shipped[0])
	for i := 1; i < len(got); i++ {
		a, b := got[i], shipped[i]
		if !sameSetup {
			a, b = withoutMessages(t, a), withoutMessages(t, b)
		}
		if !bytes.Equal(a, b) {
			t.Fatalf("line %d of observations.ndjson is out of date; %s\nrecorded: %sshipped:  %s", i+1, regenerateSamples, got[i], shipped[i])
		}
	}
}

// withoutMessages drops from a line of observations the wording that differs between versions of Python.
func withoutMessages(t *testing.T, line []byte) []byte {
	t.Helper()
	var fields map[string]any
	if err := json.Unmarshal(line, &fields); err != nil {
		t.Fatalf("%v; %s", err, regenerateSamples)
	}
	rows, _ := fields["rows"].([]any)
	for _, item := range rows {
		row, _ := item.(map[string]any)
		text, _ := row["value"].(string)
		switch row["outcome"] {
		case string(value.Exception):
			row["value"] = value.Output{Text: text}.ExceptionType()
		case string(value.CompileError):
			delete(row, "value")
		}
	}
	line, err := json.Marshal(fields)
	if err != nil {
		t.Fatal(err)
	}
	return line
}
