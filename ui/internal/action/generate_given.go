package action

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
	"srmlab/runner/generate"
)

// What is found within a time budget depends on the machine, so such a generation is recorded with its tests, and replays by taking them.

// givenTest is a line of GenerateRequest.Given.
type givenTest struct {
	Abstraction string         `json:"abstraction"`
	Sheet       [][]string     `json:"sheet"`
	Aims        []generate.Aim `json:"aims,omitempty"`
	Expected    []givenAnswer  `json:"expected,omitempty"`
}

type givenAnswer struct {
	Row int `json:"row"`
	value.Output
	Method cube.Method `json:"method,omitempty"`
	Source string      `json:"source,omitempty"`
	Votes  int         `json:"votes,omitempty"`
	Voters int         `json:"voters,omitempty"`
}

func jsonLine(v any) string {
	var text strings.Builder
	lines := json.NewEncoder(&text)
	lines.SetEscapeHTML(false)
	_ = lines.Encode(v) // it has only texts and numbers
	return text.String()
}

// eachJSONLine decodes the lines that are not blank.
func eachJSONLine[T any](text string, take func(T) error) error {
	for i, line := range strings.Split(text, "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var v T
		fields := json.NewDecoder(strings.NewReader(line))
		fields.DisallowUnknownFields()
		err := fields.Decode(&v)
		if err == nil {
			err = take(v)
		}
		if err != nil {
			return fmt.Errorf("line %d of the input: %w", i+1, err)
		}
	}
	return nil
}

func (t givenTest) found(in sheet.Interface) (f generate.Found, err error) {
	if f.Sheet, err = (sheet.Reader{Interface: in}).Parse(t.Sheet); err != nil {
		return f, err
	}
	if f.Aims = t.Aims; len(f.Sheet) == 0 || f.Sheet.Holds(sheet.Parameter) {
		return f, errors.New("the sheet needs a row, and values in the place of any parameters")
	}
	for _, a := range t.Expected {
		if _, exact := value.ParseExact(a.Exact()); a.Row < 1 || a.Row > len(f.Sheet) || !exact && a.Outcome != value.AsReference {
			return f, fmt.Errorf("the sheet has no row %d, or that expects neither a value in canonical text nor an exception", a.Row)
		}
		how := cube.Provenance{Method: a.Method, Source: a.Source, Votes: a.Votes, Voters: a.Voters}
		f.Expected = append(f.Expected, cube.Expectation{Row: a.Row, Output: &a.Output, Provenance: how})
		if err := value.CheckComparator(a.Comparator); err != nil {
			return f, err
		}
	}
	return f, nil
}

// spellFound returns the lines that give a problem these tests, and whether they read back exactly.
func spellFound(p *generate.Problem, all []generate.Found) (lines string, exact bool) {
	exact = true
	for _, f := range all {
		t := givenTest{Abstraction: p.Name, Sheet: f.Sheet.Texts(), Aims: f.Aims}
		for _, e := range f.Expected {
			t.Expected = append(t.Expected, givenAnswer{e.Row, *e.Output, e.Method, e.Source, e.Votes, e.Voters})
		}
		again, err := t.found(p.Interface())
		lines, exact = lines+jsonLine(t), exact && err == nil && again.Sheet.Digest() == f.Sheet.Digest()
	}
	return lines, exact
}

// takeGiven is search for a request that brings its tests.
func (g *generation) takeGiven(ctx context.Context) error {
	found := map[cube.ID][]generate.Found{}
	err := eachJSONLine(*g.req.Given, func(t givenTest) error {
		at := slices.IndexFunc(g.abstractions, func(a cube.Abstraction) bool { return a.Name == t.Abstraction })
		if at < 0 {
			return fmt.Errorf("%q is not among the abstractions to grow", t.Abstraction)
		}
		f, err := t.found(g.abstractions[at].Interface())
		found[g.abstractions[at].ID] = append(found[g.abstractions[at].ID], f)
		return err
	})
	for i := 0; i < len(g.abstractions) && err == nil; i++ {
		var p *generate.Problem
		if p, err = g.problem(ctx, i); p != nil && err == nil {
			err = g.keep(ctx, p, generate.Result{Tests: found[p.ID]})
		}
	}
	return err
}

// call spells the request as it was made.
func (req GenerateRequest) call(in *interview, run RunRequest) call {
	if in == nil {
		return newCall("generate", req.Flags().duration("--timeout", run.Timeout))
	}
	req.Budget = 0
	return in.replayed(req.Model, func(m ModelRequest) call {
		req.Model = m
		return newCall("generate", req.Flags().duration("--timeout", run.Timeout))
	})
}

// recordTests makes the job's call bring the tests that were kept, unless its seed will find them again.
func (g *generation) recordTests(ctx context.Context, complete bool) {
	if g.interview != nil || g.req.Evaluations > 0 && g.req.Given == nil && complete {
		return
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	amend(ctx, func(c *call) {
		for _, flag := range []string{"--budget", "--evaluations", "--seed"} {
			c.setValues(flag, nil)
		}
		c.Flags = c.Flags.If(true, "--given")
		for _, a := range g.abstractions {
			c.Input += g.spelled[a.ID]
		}
		if g.req.Given == nil {
			c.Remark = "What is found in a given time depends on the machine, so these are the tests that were found. Without given and input, it looks anew."
		}
		if g.inexact {
			c.Caveat = "some of these tests cannot be written as text, and replay with other arguments"
		}
	})
}
