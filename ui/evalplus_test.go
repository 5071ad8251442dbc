package ui_test

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// sampleVerdicts lists the verdicts of the samples in c.srh.
func (l *lab) sampleVerdicts(args ...string) (verdicts []string) {
	l.Helper()
	for _, s := range l.systems(append([]string{"c.srh"}, args...)...) {
		if s.System != "reference" {
			verdicts = append(verdicts, s.Verdict)
		}
	}
	return verdicts
}

func (l *lab) wantSampleVerdicts(want string, args ...string) {
	l.Helper()
	if got := strings.Join(l.sampleVerdicts(args...), " "); got != want {
		l.Errorf("with %q the verdicts are %s, want %s", args, got, want)
	}
}

func meanProblem(base, plus string) string {
	return jsonLine("task_id", "Mbpp/1", "prompt", "\"\"\"Average.\"\"\"\n", "entry_point", "mean", "atol", 0,
		"canonical_solution", "def mean(xs):\n    return sum(xs + ()) / len(xs)\n", "assertion", "assert mean((1, 2)) == 1.5",
		"base_input", json.RawMessage(base), "plus_input", json.RawMessage(plus))
}

func TestEvalPlusJudgesByTheReference(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	var samples string
	for _, body := range []string{"sum(xs + ()) / len(xs) + 1e-9", "sum(xs) / 2", "[sum(xs) / len(xs)]", "sum(xs) / max(1, len(xs))"} {
		samples += jsonLine("task_id", "Mbpp/1", "solution", "def mean(xs):\n    return "+body+"\n")
	}
	l.write("p.jsonl", meanProblem(`[[[1, 2]]]`, `[[[1, 2, 4]], [[]]]`), "s.jsonl", samples)
	l.imports("s.jsonl --problems p.jsonl --tests base", "1 test")
	l.imports("s.jsonl --problems p.jsonl", "2 tests")
	l.wantRows("c.srh", "SELECT test, tags::VARCHAR, outcome, comparator FROM tests JOIN expectations USING (test) ORDER BY ALL",
		`mean(())|["plus"]|reference|evalplus`, `mean((1, 2))|["base"]|reference|evalplus`, `mean((1, 2, 4))|["plus"]|reference|evalplus`)
	l.wantRows("c.srh", "SELECT origin, completion LIKE 'def mean%' FROM systems WHERE sample IS NULL", "reference|true")
	l.execute("c.srh")
	l.wantSampleVerdicts("pass pass fail pass", "--tests", "base")
	// The reference throws on the empty tuple, so nothing is expected there.
	l.wantSampleVerdicts("pass fail fail pass", "--tests", "plus")

	// A later release may move an input from one set to the other.
	l.write("p.jsonl", meanProblem(`[[[1, 2]], [[1, 2, 4]]]`, `[[[]]]`))
	l.imports("p.jsonl", "changed 1 test")
	l.wantSampleVerdicts("pass fail fail pass", "--tests", "base")
	if counts := l.execute("c.srh"); counts.Executed != 0 {
		t.Errorf("a new tag ran %d cells again", counts.Executed)
	}
	l.importChangesNothing("c.srh", "p.jsonl")
}

var taskID = regexp.MustCompile(`"task_id": ?"([^"]+)"`)

// sharedRecords returns the lines of a shared file whose task_id matches ids.
// They stay text, since Python's JSON has numbers that Go's has not.
func (l *lab) sharedRecords(name, ids string) string {
	l.Helper()
	r, err := gzip.NewReader(strings.NewReader(l.bytesAt(shared(l, name))))
	if err != nil {
		l.Fatal(err)
	}
	text, err := io.ReadAll(r)
	if err != nil {
		l.Fatal(err)
	}
	wanted := regexp.MustCompile(ids)
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(string(text))), func(line string) bool {
		return !wanted.MatchString(taskID.FindStringSubmatch(line)[1])
	}), "")
}

func TestVerdictsAgreeWithEvalPlus(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		samples, problems, ids string
		// differ lists the samples that pass here and not in the record; docs/reference/benchmarks.md says why.
		differ []string
	}{
		// With tolerances and the polynomial.
		{"qwen-7b-humaneval", "HumanEvalPlus", `/(2|4|32|\d7)$`, nil},
		// With tuples, sets, complex numbers, infinities and each special comparison.
		{"qwen-7b-mbpp", "MbppPlus-v0.1.0", `/(2|7|111|115|124|140|164|252|278|295|404|558|580|581|722|737|787|793|794)$`, []string{"Mbpp/111", "Mbpp/2"}},
	} {
		t.Run(c.samples, func(t *testing.T) {
			l := newLab(t).allCores()
			l.write("s.jsonl", l.sharedRecords("completions/"+c.samples+".jsonl.gz", c.ids),
				"p.jsonl", l.sharedRecords("problems/"+c.problems+".jsonl.gz", c.ids))
			l.imports("s.jsonl --problems p.jsonl")
			l.execute("c.srh")
			recorded := map[string][]string{}
			for line := range strings.Lines(l.bytesAt(shared(t, "completions/"+c.samples+".verdicts.csv"))) {
				fields := strings.Split(strings.TrimSpace(line), ",")
				recorded[fields[0]] = fields[2:]
			}
			wantDiffering := func(want []string) {
				differ := map[string]bool{}
				for column, tests := range []string{"base", "plus"} {
					systems := l.systems("c.srh", "--tests", tests)
					if len(systems) < 24 {
						t.Errorf("only %d systems were judged", len(systems))
					}
					for _, s := range systems {
						if s.System == "reference" && s.Verdict != "pass" {
							t.Errorf("the reference of %s has the verdict %s on %s", s.Abstraction, s.Verdict, tests)
						}
						if s.System != "reference" && s.Verdict != recorded[s.Abstraction][column] {
							differ[s.Abstraction] = true
						}
					}
				}
				if got := slices.Sorted(maps.Keys(differ)); !slices.Equal(got, want) {
					t.Errorf("the verdicts differ on %q, want %q", got, want)
				}
			}
			wantDiffering(c.differ)

			// The record was made under the early rules, and a change of rules only judges again.
			l.imports("s.jsonl --problems p.jsonl --evalplus-rules early")
			if counts := l.execute("c.srh"); counts.Executed != 0 {
				t.Errorf("other rules ran %d cells again", counts.Executed)
			}
			wantDiffering(nil)
		})
	}
}
