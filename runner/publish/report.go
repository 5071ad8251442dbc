package publish

import (
	"cmp"
	"slices"

	"srmlab/cube/bundle"
)

// Kind says what is wrong, or odd.
type Kind string

// The kinds of finding, besides those of a bundle.Mismatch.
const (
	// Inconsistent is for files that contradict each other, or cannot be read.
	Inconsistent Kind = "inconsistent"
	// Differs is a row whose recorded answer does not come again.
	Differs Kind = "differs"
	Verdict Kind = "verdict"
	Cluster Kind = "cluster"
	// Varies is a row whose answer changes from one execution to the next.
	Varies Kind = "varies"
	// TimeLimit is a row that times out or not, depending on the speed of the machine.
	TimeLimit Kind = "time-limit"
	// Wording is a row with the same answer, for which another runtime prints another message.
	Wording Kind = "wording"
)

// Kinds lists them in the order of a report.
var Kinds = []Kind{bundle.Changed, bundle.Missing, bundle.Extra, Differs, Verdict, Cluster, Inconsistent, Varies, TimeLimit, Wording}

// Tolerated reports whether an honest bundle can have findings of the kind.
func (k Kind) Tolerated() bool { return k == Varies || k == TimeLimit || k == Wording }

// Finding is one thing that is not as the bundle says. The fields that do not apply are zero.
type Finding struct {
	Kind                                   Kind
	Abstraction, Environment, Test, System string
	Row, Repetition                        int
	Recorded, Now                          string
	Oracle, File, Detail                   string
}

// Unchecked counts the recorded cells that were not executed, for one reason.
type Unchecked struct {
	Reason string
	Cells  int
	// Mendable is set if the reason is in this machine, and not in the bundle.
	Mendable bool
}

// Setup is how some cells were made, and how they were made again.
type Setup struct {
	Environment, Recorded, Now string
	Cells                      int
}

// Report is what Verify found.
type Report struct {
	// Files were compared with their checksums, and Digest is that of the list.
	Files  int
	Digest string
	// Cells were compared with a new execution, and Executed counts those, of which identical cells share one.
	Cells, Executed int
	// Verdicts were computed again.
	Verdicts int
	// Population counts the systems that a sample is taken from.
	Population int
	// NotRun counts the cells that the bundle has no answer for, and so makes no claim about.
	NotRun    int
	Unchecked []Unchecked
	Setups    []Setup
	Warnings  []string
	Findings  []Finding
}

func (r *Report) leave(reason string, cells int, mendable bool) {
	at := slices.IndexFunc(r.Unchecked, func(u Unchecked) bool { return u.Reason == reason })
	if at < 0 {
		at, r.Unchecked = len(r.Unchecked), append(r.Unchecked, Unchecked{Reason: reason, Mendable: mendable})
	}
	r.Unchecked[at].Cells += cells
}

func (r *Report) sort() {
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return cmp.Compare(slices.Index(Kinds, a.Kind), slices.Index(Kinds, b.Kind)) })
	slices.SortFunc(r.Setups, func(a, b Setup) int {
		return cmp.Or(cmp.Compare(b.Cells, a.Cells), cmp.Compare(a.Environment, b.Environment), cmp.Compare(a.Recorded, b.Recorded))
	})
}
