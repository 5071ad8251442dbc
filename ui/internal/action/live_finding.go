package action

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/cube/lazy"
	"srmlab/cube/syntax"
	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/ui/internal/show"
)

// maxFailures bounds the failing tests that a finding lists.
const maxFailures = 10

// Finding is what live work knows of one system.
type Finding struct {
	// Repair has the system with its source, and the patches so far. They are final once Searched is set.
	Repair
	Searched bool
	query.Score
	// Failures has the first wrong row of the first few of the Failing tests.
	Failures []Failure
	Failing  int
	// CompileError is set where the source does not compile.
	CompileError string
	// Line is that of the compile error, or else the most suspicious, from 1. It is 0 if that is not known.
	Line int
}

// Failure is a call that does not meet the oracle.
type Failure struct {
	Test, Call    string
	Got, Expected value.Output
}

func (f Failure) String() string {
	const width = 120
	got, expected := "gives "+f.Got.String(), f.Expected.String()
	switch f.Got.Outcome {
	case value.Exception:
		got = "throws " + f.Got.Text
	case value.Timeout:
		got = "times out"
	case value.Crash:
		got = "crashes (" + f.Got.Text + ")"
	}
	return fmt.Sprintf("%s %s; expected %s", show.Start(f.Call, width), show.Start(got, width), show.Start(expected, width))
}

// Outcome says in a line how the system fared, without its name.
func (f Finding) Outcome() string {
	switch {
	case f.CompileError != "":
		return "does not compile: " + f.CompileError
	case f.Verdict == query.Fail && len(f.Failures) > 0:
		return fmt.Sprintf("fails %s: %s", show.Count(f.Failing, "test"), f.Failures[0])
	case f.Verdict == query.Pass:
		return "passes"
	case f.Verdict == query.Unjudged:
		return "is unjudged: no test expects anything"
	}
	return fmt.Sprintf("is %s, with %d of %d expectations met", f.Verdict, f.Matches, f.Expected)
}

// Fix names the system and its best patch, which it must have.
func (r Repair) Fix() string {
	return fmt.Sprintf("%s, line %d: %s", r.System.Label, r.Patches[0].Line, r.Patches[0].Change)
}

// Counts spells the verdicts of Settled news.
func (n News) Counts() string {
	var parts []string
	for _, verdict := range []query.Verdict{query.Pass, query.Fail, query.Incomplete, query.Unjudged} {
		if count := n.Tally[verdict]; count > 0 {
			parts = append(parts, fmt.Sprint(count, " ", verdict))
		}
	}
	if parts == nil {
		return "no system"
	}
	return strings.Join(parts, ", ")
}

func findingOf(m *query.Matrix, oracle *query.Oracle, system int, source string) Finding {
	f := Finding{Repair: Repair{Abstraction: m.Name, System: m.Systems[system]}, Score: m.Score(oracle, system)}
	f.System.Source = source
	compiled, lastFailed := false, -1
	for row, r := range m.Rows {
		got := m.Output(row, system)
		if got.Outcome != value.CompileError {
			compiled = compiled || got.Observed()
		} else if f.CompileError == "" {
			f.CompileError = got.Text
		}
		if r.Test == lastFailed || f.Verdict != query.Fail || m.Check(oracle, row, system) != query.Fail {
			continue
		}
		if f.Failing, lastFailed = f.Failing+1, r.Test; len(f.Failures) < maxFailures && oracle.Expected[row] != nil {
			f.Failures = append(f.Failures, Failure{m.Tests[r.Test].Name, r.Call, got, *oracle.Expected[row]})
		}
	}
	if compiled {
		f.CompileError = "" // it was that of a test's script
	} else if f.CompileError != "" {
		f.Line = errorLine(f.System, f.CompileError)
	}
	return f
}

// compilerLine finds the line in a message of Python, of javac and of Go.
var compilerLine = lazy.Regexp(`, line (\d+)\)$|^line (\d+): |^(?:\S+\.go:)?(\d+):\d+: `)

// errorLine returns the line of a compile error. Node names none, so that is where the syntax first breaks.
func errorLine(system cube.System, message string) int {
	if found := compilerLine().FindStringSubmatch(message); found != nil {
		line, _ := strconv.Atoi(strings.Join(found[1:], ""))
		return line
	}
	n, err := syntax.Parse(system.Language, system.Source)
	if err != nil || !n.Broken {
		return 0
	}
	for {
		at := slices.IndexFunc(n.Children, func(child syntax.Node) bool { return child.Broken })
		if at < 0 {
			break
		}
		n = n.Children[at]
	}
	offset := n.Start
	if n.Kind != "ERROR" { // it lacks a token, most likely its last
		offset = n.Start + len(strings.TrimRight(n.Text, " \t\r\n"))
	}
	return strings.Count(system.Source[:offset], "\n") + 1
}

// mostSuspicious returns the line that Ochiai's formula ranks first, or 0 without coverage.
func mostSuspicious(tx *cube.Tx, m *query.Matrix, oracle *query.Oracle, id cube.ID) int {
	system := slices.IndexFunc(m.Systems, func(s cube.System) bool { return s.ID == id })
	if suspects := m.Reach(oracle, system, tx.Coverages(m.Environment, id)[id]).Suspects(); len(suspects) > 0 {
		return suspects[0].Line
	}
	return 0
}

// Fault is an error in a study. Place has the file that it names, if any, and Cause is then the rest of the message.
type Fault struct {
	Err error
	format.Place
	Cause string
}

// faultLine finds a line, or the row of a sheet's cell.
var faultLine = lazy.Regexp(`^(?:line|row) (\d+)\b|^[A-Z]{1,2}(\d+)\b`)

func locate(folder string, err error) Fault {
	files, _ := format.StudyFiles(folder, func(string) {}) // err may be that they cannot be listed
	for _, file := range files {
		for _, gap := range []string{": ", ", "} {
			if cause, named := strings.CutPrefix(err.Error(), file+gap); named {
				f := Fault{err, format.Place{File: file, Line: 1}, cause}
				if found := faultLine().FindStringSubmatch(cause); found != nil {
					f.Line, _ = strconv.Atoi(found[1] + found[2])
				}
				return f
			}
		}
	}
	return Fault{Err: err}
}
