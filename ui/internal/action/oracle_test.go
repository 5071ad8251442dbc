package action

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
	"srmlab/query"
)

// judged is a session on one abstraction, whose tests t1, t2 and so on have a row each.
type judged struct {
	*testing.T
	*Session
}

// judging takes columns such as "a: 1 !E timeout -", where - has not run. The test t1 expects 1.
func judging(t *testing.T, columns ...string) judged {
	c, err := cube.New(t.Context())
	j := judged{t, newSession(c)}
	j.must(err)
	t.Cleanup(func() { j.must(j.Close()) })
	study := &cube.Study{Abstraction: cube.Abstraction{Name: "f"}}
	for i := range len(strings.Fields(columns[0])) - 1 {
		study.Tests = append(study.Tests, cube.Test{Name: fmt.Sprint("t", i+1), Origin: cube.Typed, Sheet: sheet.Sheet{{Operation: fmt.Sprint("f", i+1)}}})
	}
	study.Tests[0].Sheet[0].Expected = &value.Output{Outcome: value.Returned, Text: "1"}
	for _, column := range columns {
		name, _, _ := strings.Cut(column, ":")
		origin := cmp.Or(map[string]cube.Origin{"reference": cube.Reference}[name], cube.Imported)
		study.Systems = append(study.Systems, cube.System{Name: name, Label: name, Origin: origin, Language: "python", Source: name})
	}
	j.must(c.Update(t.Context(), func(tx *cube.Tx) error {
		_, err := tx.Merge([]*cube.Study{study})
		var executions []cube.Execution
		for x, column := range columns {
			for y, text := range strings.Fields(column)[1:] {
				o, ok := value.ParseExact(text)
				if !ok {
					o = value.Output{Outcome: value.Outcome(text)}
				}
				cell := cube.Cell{Abstraction: study.ID, Test: study.Tests[y].ID, System: study.Systems[x].ID, Environment: study.Environment, Repetition: 1}
				if text != "-" {
					executions = append(executions, cube.Execution{Cell: cell, Rows: []cube.Result{{Output: o}}})
				}
			}
		}
		tx.Observe(executions)
		return err
	}))
	return j
}

func (j judged) must(err error) {
	if j.Helper(); err != nil {
		j.Fatal(err)
	}
}

func (j judged) listed(oracle string) Table {
	t, err := j.Expectations(j.Context(), Scope{Oracle: oracle})
	j.must(err)
	return t
}

// has compares some columns of a table, with commas between its lines.
func (j judged) has(t Table, columns, want string) {
	j.Helper()
	var lines []string
	for _, row := range t.Rows {
		var cells []any
		for name := range strings.FieldsSeq(columns) {
			cells = append(cells, row[slices.Index(t.Columns, name)])
		}
		lines = append(lines, strings.TrimSpace(fmt.Sprintln(cells...)))
	}
	if got := strings.Join(lines, ", "); got != want {
		j.Errorf("%s: got %s, want %s", columns, got, want)
	}
}

func (j judged) vote(req VoteRequest) VoteReport {
	req.Oracle = cmp.Or(req.Oracle, "v")
	r, err := j.OracleByVote(j.Context(), req)
	j.must(err)
	return r
}

func (j judged) set(ctx context.Context, test, text string) {
	_, err := j.Expect(ctx, ExpectRequest{Test: test, Value: text})
	j.must(err)
}

func TestOnlySamplesThatAnswerHaveAVote(t *testing.T) {
	j := judging(t, "reference: 1 7 5 <instance> 3", "a: 1 7 - <instance> timeout", "b: 1 8 - <instance> crash", "c: 2 - 6 !Bad -")
	r := j.vote(VoteRequest{})
	j.has(j.listed("v"), "test value votes voters", "t1 1 2 3, t3 6 1 1")
	j.has(r.Rows, "test result", "t1 decided, t2 tied, t3 decided, t5 silent")
	j.has(r.Abstractions, "voters decided unanimous tied silent least_support mean_support", "3 2 1 1 1 67% 83%")
}

func TestAVoteOnTerms(t *testing.T) {
	j := judging(t, "a: 1 4 5", "b: 1 4 6", "c: 0 9 6", "d: 0 9 6", "e: 0 9 6")
	j.vote(VoteRequest{})
	j.has(j.listed("v"), "test value", "t1 0, t2 9, t3 6")

	j.vote(VoteRequest{Among: "expected", Scope: Scope{Only: []string{"t2", "t3"}}})
	j.has(j.listed("v"), "test value votes voters source", "t1 0 3 5 <nil>, t2 4 2 2 among expected")

	for text, want := range map[string]string{"60%": "t1, t2, t3", "0.61": "t3", "4": "t3", "5": ""} {
		var least Support
		j.must(least.UnmarshalText([]byte(text)))
		j.vote(VoteRequest{Minimum: least})
		j.has(j.listed("v"), "test", want)
	}

	j.vote(VoteRequest{OnlyOpen: true, Scope: Scope{Oracle: "expected"}})
	j.has(j.listed("expected"), "value method", "1 test, 9 vote, 6 vote")

	j.set(t.Context(), "t1", "77")
	if _, err := j.OracleByVote(t.Context(), VoteRequest{Among: "expected"}); err == nil || !strings.Contains(err.Error(), "no system passes") {
		t.Errorf("a vote without voters gives %v", err)
	}
}

func TestAVoteHonoursEquality(t *testing.T) {
	j := judging(t, "a: 0.31 [1] 2", "b: 0.3 (1,) 2.0", "c: 0.3 5 3", "d: 9 5 4", "e: 9 [1] 5")
	j.has(j.vote(VoteRequest{}).Rows, "result votes", "tied 2, tied 2, decided 2")
	j.vote(VoteRequest{Scope: Scope{Equality: value.Rule{Tolerance: 0.1, TuplesAsLists: true, IgnoreRows: []string{"f3"}}}})
	j.has(j.listed("v"), "value votes", "0.3 3, [1] 3, 2 2")
}

func TestAcceptingRelaxesEachRowOnItsOwn(t *testing.T) {
	j := judging(t, "a: 1 2 3", "b: -1 !Bad 4", "mixed: 1 !Bad 5", "wrong: 0 2 3", "slow: 1 timeout 3")
	j.set(t.Context(), "t2", "2")
	accept := func(req AcceptRequest, want Accepted) {
		t.Helper()
		if got, err := j.Accept(t.Context(), req); err != nil || got != want {
			t.Errorf("accepting %v gives %+v, %v, want %+v", req.Systems, got, err, want)
		}
	}
	accept(AcceptRequest{Systems: []string{"b", "slow"}}, Accepted{Changed: 2, Refused: 1, Before: 1, After: 3, Others: 1})
	j.has(j.listed("expected"), "value method source", "1 | -1 accepted b, 2 | !Bad accepted b")
	accept(AcceptRequest{Systems: []string{"b"}}, Accepted{Before: 3, After: 3})
	accept(AcceptRequest{Systems: []string{"b"}, Test: "t3"}, Accepted{Changed: 1, Before: 3, After: 1})
	accept(AcceptRequest{Systems: []string{"a", "wrong"}, Scope: Scope{Oracle: "new"}}, Accepted{Changed: 3, After: 2})
	j.has(j.listed("new"), "value", "1 | 0, 2, 3")
}

func TestUndoAndRedoRestoreWhoSetACell(t *testing.T) {
	j := judging(t, "a: 1 2", "b: 1 2")
	j.set(cube.WithAuthor(t.Context(), "ann"), "t2", "5")
	typed := j.listed("expected")
	j.has(Table{Columns: typed.Columns, Rows: typed.Rows[1:]}, "author method", "ann typed")
	_, err := j.OracleByVote(cube.WithAuthor(t.Context(), "bob"), VoteRequest{})
	j.must(err)
	voted := j.listed("expected")
	j.has(voted, "method votes", "test <nil>, vote 2")
	j.must(j.RemoveOracle(t.Context(), "expected"))
	for i, step := range []struct {
		travel func(context.Context) (string, error)
		want   Table
	}{{j.Undo, voted}, {j.Undo, typed}, {j.Redo, voted}} {
		_, err := step.travel(cube.WithAuthor(t.Context(), "eve"))
		if j.must(err); !reflect.DeepEqual(j.listed("expected"), step.want) {
			t.Errorf("step %d gives %v, want %v", i, j.listed("expected"), step.want)
		}
	}
	j.must(j.RemoveOracle(t.Context(), "expected"))
	_, err = j.OracleFromTests(t.Context(), Scope{})
	j.must(err)
	j.has(j.listed("expected"), "test value method", "t1 1 test")
}

func TestAReviewRanksAgainAfterEachAnswer(t *testing.T) {
	j := judging(t, "reference: 1 1 9 1 1", "a: 1 1 1 1 1", "b: 1 1 2 1 1", "c: 1 2 1 2 1", "d: 1 2 1 3 1", "e: 1 3 1 3 -",
		"broken: compile-error compile-error compile-error compile-error compile-error")
	form := func() Table {
		table, err := j.ReviewForm(t.Context(), Scope{}, 0)
		j.must(err)
		return table
	}
	j.has(form(), "test information", "t2 7.6, t4 7.6, t3 3.6")
	j.set(t.Context(), "t2", "1")
	j.has(form(), "test information undecided answer_1 votes_1 answer_3", "t3 2.0 2 1 4 9, t4 0.0 2 1 2 2")
	if r, _ := j.Review(t.Context(), Scope{}); r.Deciding != 1 || r.Tally[query.Pass] != 2 {
		t.Errorf("got %+v", r)
	}
}

func TestAnOraclesFileIsReadOrRefusedWhole(t *testing.T) {
	j := judging(t, "reference: 1 2 3", "a: 1 2 3")
	load := func(text string) error {
		path := filepath.Join(t.TempDir(), "o.csv")
		j.must(os.WriteFile(path, []byte(text), 0o644))
		_, err := j.ImportOracle(t.Context(), Scope{}, path)
		return err
	}
	for text, want := range map[string]string{
		"test,value\nt2,4\nt2,5":                  "line 3: line 2 expects something else",
		"test,value,comparator\nt2,4,near":        `no comparator "near"`,
		"test,value,comparator\nt2,4,tolerance:x": "not a number",
		"test,value\nt2,[1,2]":                    "more fields than the header",
		"test,choice,value,answer_1\nt2,2,,7":     `the choice "2"`,
	} {
		if err := load(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
	j.must(load("test,choice,value,answer_1,answer_2\nt1,,,7,8\nt2,1 | 2,9,7,!Bad"))
	j.has(j.listed("expected"), "value method", "1 test, 7 | !Bad | 9 review")
	j.must(load("test,value,outcome,comparator\nt1,,,\nt2,2,reference,python\nt3,8,reference,"))
	j.has(j.listed("expected"), "value outcome comparator source", "2 reference python o.csv, 8 value <nil> o.csv")
}
