package action

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"strings"

	"srmlab/runner/publish"
	"srmlab/ui/internal/show"
)

// VerifyRequest checks a bundle. Its abstraction and environment narrow what is executed.
type VerifyRequest struct {
	Path string
	RunRequest
	// Sample, unless it is 0, is how many systems to execute. Without a Seed, one is drawn that the bundle's author cannot foresee.
	Sample int
	Seed   *uint64
	// Strict lets no cell vary, and none go unchecked.
	Strict bool
}

// Standing is the end of a verification.
type Standing string

// The standings.
const (
	Verified Standing = "verified"
	// VerifiedInPart is for a choice of cells, or a bundle some of whose systems have no source.
	VerifiedInPart Standing = "verified in part"
	Refuted        Standing = "differs"
	// Unverified is for a bundle in which nothing differs, and too little could be executed.
	Unverified Standing = "not verified"
)

// Verification is the report on a bundle.
type Verification struct {
	publish.Report
	Standing Standing
	request  VerifyRequest
}

// Verify checks a bundle's files, executes its cells again and computes its verdicts anew. It changes no cube.
func (caller Caller) Verify(ctx context.Context, req VerifyRequest) (v Verification, err error) {
	if err := caller.May("Verify"); err != nil {
		return v, err
	}
	req.Seed = cmp.Or(req.Seed, new(rand.Uint64N(1e9)))
	v.request = req
	v.Report, err = publish.Verify(ctx, req.Path, publish.Options{
		Options: req.Options, Choose: Scope{Abstraction: req.Abstraction}.chosen, Sample: req.Sample, Seed: *req.Seed,
	})
	v.Standing = v.standing()
	return v, err
}

func (v Verification) sampled() bool { return v.request.Sample > 0 && v.request.Sample < v.Population }

func (v Verification) standing() Standing {
	for _, f := range v.Findings {
		if v.request.Strict || !f.Kind.Tolerated() {
			return Refuted
		}
	}
	for _, u := range v.Unchecked {
		if v.request.Strict || u.Mendable {
			return Unverified
		}
	}
	switch {
	case v.Cells == 0:
		return Unverified
	case v.Unchecked != nil || v.sampled() || v.request.Abstraction != "" || v.request.Environment != "":
		return VerifiedInPart
	}
	return Verified
}

// Table has a row for each finding. For people it leaves out the columns that say nothing.
func (v Verification) Table(forPeople bool) Table {
	t := Table{Columns: []string{"kind", "abstraction", "test", "row", "system", "repetition", "recorded", "now", "environment", "oracle", "file", "detail"}}
	for _, f := range v.Findings {
		if forPeople && f.File != "" && f.Recorded != "" {
			f.Recorded, f.Now = "", "" // checksums would widen the answers' columns
		}
		if forPeople {
			f.Recorded, f.Now = fromWhereTheyPart(f.Recorded, f.Now)
		}
		t.add(string(f.Kind), orAbsent(f.Abstraction), orAbsent(f.Test), orAbsent(f.Row), orAbsent(f.System), orAbsent(f.Repetition),
			orAbsent(f.Recorded), orAbsent(f.Now), orAbsent(f.Environment), orAbsent(f.Oracle), orAbsent(f.File), orAbsent(f.Detail))
	}
	if !forPeople || t.Rows == nil {
		return t
	}
	usual := map[string]any{"repetition": 1, "environment": "default", "oracle": "expected"}
	shown := Table{Rows: make([][]any, len(t.Rows))}
	for x, name := range t.Columns {
		telling := false
		for _, row := range t.Rows {
			telling = telling || row[x] != nil && row[x] != usual[name]
		}
		for y := 0; y < len(t.Rows) && telling; y++ {
			shown.Rows[y] = append(shown.Rows[y], t.Rows[y][x])
		}
		if telling {
			shown.Columns = append(shown.Columns, name)
		}
	}
	return shown
}

// fromWhereTheyPart cuts a long common start, which would be all that a column shows.
func fromWhereTheyPart(a, b string) (string, string) {
	const shown, context = 40, 15
	x, y, same := []rune(a), []rune(b), 0
	for same < min(len(x), len(y)) && x[same] == y[same] {
		same++
	}
	if same < shown || a == b {
		return a, b
	}
	return "…" + string(x[same-context:]), "…" + string(y[same-context:])
}

func orAbsent[T comparable](v T) any {
	if v == *new(T) {
		return nil
	}
	return v
}

// Conclusion says in a line how the verification ended.
func (v Verification) Conclusion() string {
	counts := map[publish.Kind]int{}
	for _, f := range v.Findings {
		counts[f.Kind]++
	}
	var found []string
	for _, kind := range publish.Kinds {
		if counts[kind] > 0 {
			found = append(found, fmt.Sprintf("%d %s", counts[kind], kind))
		}
	}
	switch listed := show.Count(len(v.Findings), "finding") + " (" + strings.Join(found, ", ") + ")"; {
	case v.Standing == Refuted:
		return "the bundle does not hold: " + listed
	case v.Standing == Unverified && v.Cells == 0:
		return "not verified: no cell could be executed"
	case v.Standing == Unverified:
		return "not verified: some cells could not be executed"
	case found != nil:
		return fmt.Sprintf("%s: %s, with %s that an honest bundle can have", v.Standing, show.Count(v.Cells, "cell"), listed)
	}
	return fmt.Sprintf("%s: %s as recorded", v.Standing, show.Count(v.Cells, "cell"))
}

// Summary has a row for each thing that was checked or could not be, and ends with the conclusion.
func (v Verification) Summary() Table {
	t := Table{Columns: []string{"about", "count", "detail"}}
	if v.Digest != "" {
		t.add("files", v.Files, "compared with SHA256SUMS, whose own SHA-256 is "+v.Digest)
	}
	t.add("cells", v.Cells, "compared with new answers, from "+show.Count(v.Executed, "execution"))
	if v.sampled() {
		t.add("systems", v.request.Sample, fmt.Sprintf("a random choice among %d, with the seed %d", v.Population, *v.request.Seed))
	}
	t.add("verdicts", v.Verdicts, "computed again, with their clusters")
	for _, u := range v.Unchecked {
		t.add("not checked", u.Cells, "cells: "+u.Reason)
	}
	if v.NotRun > 0 {
		t.add("never run", v.NotRun, "cells that are missing or skipped in the bundle")
	}
	for _, s := range v.Setups {
		if s.Recorded == s.Now {
			t.add("same runtime", s.Cells, fmt.Sprintf("cells in %s: %s", s.Environment, s.Now))
		} else {
			t.add("other runtime", s.Cells, fmt.Sprintf("cells in %s: recorded with %s, and now %s", s.Environment, s.Recorded, s.Now))
		}
	}
	for _, text := range v.Warnings {
		t.add("warning", nil, text)
	}
	t.add(string(v.Standing), len(v.Findings), v.Conclusion())
	return t
}

// Lines is the summary for people, without the conclusion: for each row a heading, all of one width, and a text.
func (v Verification) Lines() (lines [][2]string) {
	rows := v.Summary().Rows
	for _, row := range rows[:len(rows)-1] {
		lines = append(lines, [2]string{fmt.Sprintf("%-13s %8v  ", row[0], cmp.Or(row[1], any(""))), show.Text(row[2].(string))})
	}
	return lines
}

// Text is the whole summary for people.
func (v Verification) Text() (text string) {
	for _, line := range v.Lines() {
		text += line[0] + line[1] + "\n"
	}
	return text + v.Conclusion()
}
