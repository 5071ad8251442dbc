// Package cube stores a stimulus response hypercube in one DuckDB file.
//
// A cube records what code did and judges nothing. Its abstractions have tests
// and systems; an observation is the output of one row of one test on one
// system, in one environment and repetition. Outputs are interned. Nothing is
// overwritten: editing a test or system retires it in favour of a new version,
// and an observation that no longer applies is marked stale.
//
// All changes go through Update, one transaction each. Read returns a
// consistent Snapshot of some abstractions, and Grids their outputs alone, for
// package query to analyse.
package cube

import (
	"crypto/sha256"
	"encoding/hex"
	"time"

	"srmlab/cube/sheet"
	"srmlab/cube/value"
)

// ID identifies a row of one of the cube's tables. The zero ID is none.
type ID = int32

const (
	// DefaultOracle is filled from the tests' own expectations.
	DefaultOracle = "expected"
	// DefaultEnvironment holds the observations that name no other.
	DefaultEnvironment = "default"
	// TimeoutsBeforeSkip is the number of timeouts, in test order, after which
	// a system's cells that have not run are skipped.
	TimeoutsBeforeSkip = 3
)

// Origin says how a test or system came into the cube.
type Origin string

// The origins.
const (
	Imported Origin = "imported" // from a sheet or source file
	Recorded Origin = "recorded" // from another tool's observations
	Typed    Origin = "typed"
	// Generated is a test that a search or a model made, or a system that a model wrote on request.
	Generated Origin = "generated"
	// Found is an adapter of code that a search of a corpus found.
	Found Origin = "found"
	// Reference is a problem's canonical solution, which is no sample.
	Reference Origin = "reference"
	// A Mutant or a Patch is derived from its Parent. It is read only on request, and is retired with its parent.
	Mutant Origin = "mutant"
	Patch  Origin = "patch"
)

// The tags of a system that was Found. They describe the code that it adapts.
const (
	ClassTag      = "class"
	ArtifactTag   = "artifact"
	MappingTag    = "mapping"   // what each operation calls, on one line
	RetrievedTag  = "retrieved" // the place of its class, from 1
	DistanceTag   = "distance"  // of the adapter from a perfect fit, which is 0
	LinesTag      = "lines"
	ComplexityTag = "complexity"
	Clone1Tag     = "clone1"
	Clone2Tag     = "clone2"
)

// The tags of a derived system.
const (
	OperatorTag = "operator" // the kind of mutation
	LineTag     = "line"     // where it is in the parent, from 1
	ChangeTag   = "change"   // what it does, on one line
	// StatusTag is another tool's verdict on a mutant that it ran.
	StatusTag = "status"
	// CellsTag says which cells that tool reported: AllCells whose tests reach the mutant, or its FirstKill.
	CellsTag  = "cells"
	AllCells  = "all"
	FirstKill = "first"
	// MethodTag and PITStatusTag are as PIT reports them. ReportTag, on their parent, is a digest of what it says of the abstraction.
	MethodTag    = "method"
	PITStatusTag = "pit"
	ReportTag    = "report"
)

// The tags of a system that LASSO recorded. A variant other than the original is a mutant, though it has no Parent.
const (
	SystemIDTag     = "systemid"
	VariantTag      = "variantid"
	AdapterTag      = "adapterid"
	OriginalVariant = "original"
)

// Abstraction is a piece of functionality.
type Abstraction struct {
	ID   ID
	Name string
	LQL  string
	// Environment is the one that is shown and run unless another is chosen.
	Environment string
}

// Interface returns the parsed LQL, or the zero Interface if there is none.
func (a Abstraction) Interface() sheet.Interface {
	in, err := sheet.ParseLQL(a.LQL)
	if err != nil {
		return sheet.Interface{}
	}
	return in
}

// Test is one version of a named sheet.
type Test struct {
	ID     ID
	Name   string
	Origin Origin
	Digest string   // of the stimulus
	Calls  []string // a label for each row, cut to a readable length
	Tags   []string // such as base and plus
	// Sheet is read only on request.
	Sheet sheet.Sheet
}

// SheetsOf returns the sheet of each test.
func SheetsOf(tests []Test) []sheet.Sheet {
	sheets := make([]sheet.Sheet, len(tests))
	for i, t := range tests {
		sheets[i] = t.Sheet
	}
	return sheets
}

// System is one version of a named implementation.
type System struct {
	ID     ID
	Name   string
	Label  string // short, for a column's header
	Origin Origin
	Sample int // the position in its input, from 0, or NoSample
	Tags   map[string]string
	// Parent is the system that a mutant or a patch was made from.
	Parent ID
	// Digest is empty for a system that cannot be executed, and so is Language, unless a source is attached.
	Language string
	Digest   string
	// Source is given to Merge, and read back through Tx.Sources.
	Source string
	// Completion is the text that a sample's source was made from, as it was
	// given. It is read back through Tx.Completions.
	Completion string
}

// TimeoutsForfeited is how many of TimeoutsBeforeSkip a system starts with. One timeout settles a mutant.
func (s System) TimeoutsForfeited() int {
	if s.Origin == Mutant {
		return TimeoutsBeforeSkip - 1
	}
	return 0
}

// Setup is how observations were made: by a runtime under limits, or, for
// recorded ones, in another tool's execution and action.
type Setup struct {
	Runtime   string `json:"runtime,omitempty"`
	Limits    string `json:"limits,omitempty"`
	Execution string `json:"execution,omitempty"`
	Action    string `json:"action,omitempty"`
}

// Cell locates one run of a test on a system.
type Cell struct {
	Abstraction, Test, System ID
	Environment               string
	Repetition                int // from 1
}

// Result is everything observed on one row of a sheet.
type Result struct {
	value.Output
	Printed string `json:"printed,omitempty"`
	// Changed describes the arguments that the call changed, such as D1 = [4,5].
	Changed string        `json:"changed,omitempty"`
	Time    time.Duration `json:"nanoseconds,omitempty"`
	PeakKB  int64         `json:"peak_kb,omitempty"`
	// Littered is set on the last row of a sheet that left a thread, a file or a setting in a JVM, which is dear to replace. It is not stored.
	Littered bool `json:"littered,omitempty"`
}

// Finished reports whether a sheet ran to its end.
func Finished(rows []Result) bool { return len(rows) > 0 && rows[len(rows)-1].Finished() }

// Took returns the time of all rows.
func Took(rows []Result) (total time.Duration) {
	for _, row := range rows {
		total += row.Time
	}
	return total
}

// Execution is a filled cell, with a result for each row.
type Execution struct {
	Cell
	Setup Setup
	Rows  []Result
}

func digest(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		h.Write([]byte(part))
		h.Write([]byte{0})
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}
