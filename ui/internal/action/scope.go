package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/query"
)

// Scope is the part of the cube that a request is about. Its zero fields mean
// every abstraction, each one's own environment, repetition 1 and the default oracle.
type Scope struct {
	// Abstraction is a name or, failing that, a pattern.
	Abstraction string
	Environment string
	Repetition  int
	Oracle      string
	// Tests keeps the tests with a tag or, failing that, whose names match a
	// pattern. The tag plus includes base, as in EvalPlus.
	Tests string
}

func (sc Scope) oracle() string { return cmp.Or(sc.Oracle, cube.DefaultOracle) }

// Matcher returns a test for texts that contain a pattern, in any letter case.
// In it, * stands for any text and ? for one character.
func Matcher(pattern string) func(string) bool { return matcher("", pattern, "") }

// nameMatcher is Matcher, except that a pattern with * or ? must match the whole name.
func nameMatcher(pattern string) func(string) bool {
	if strings.ContainsAny(pattern, "*?") {
		return matcher("^", pattern, "$")
	}
	return Matcher(pattern)
}

func matcher(start, pattern, end string) func(string) bool {
	expression := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "")))
	return regexp.MustCompile("(?is)" + start + expression + end).MatchString
}

// abstractions returns the ids that the scope selects, or nil for all.
func (sc Scope) abstractions(tx *cube.Tx) (ids []cube.ID, err error) {
	if sc.Abstraction == "" {
		return nil, nil
	}
	var names []string
	matches := nameMatcher(sc.Abstraction)
	for _, a := range tx.Abstractions() {
		if a.Name == sc.Abstraction {
			return []cube.ID{a.ID}, nil
		}
		if names = append(names, a.Name); matches(a.Name) {
			ids = append(ids, a.ID)
		}
	}
	if ids == nil {
		return nil, unknown("abstraction", sc.Abstraction, names)
	}
	return ids, nil
}

func unknown(kind, name string, names []string) error {
	if len(names) == 0 {
		return fmt.Errorf("there is no %s %q, nor any other", kind, name)
	}
	return fmt.Errorf("there is no %s %q; there are: %s", kind, name, some(names))
}

func some(names []string) string {
	if len(names) > 8 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:8], ", "), len(names)-8)
	}
	return strings.Join(names, ", ")
}

func (sc Scope) matrices(tx *cube.Tx) ([]*query.Matrix, error) {
	ids, err := sc.abstractions(tx)
	if err != nil {
		return nil, err
	}
	snap, err := tx.Read(cube.Selection{Abstractions: ids, Environment: sc.Environment})
	if err != nil {
		return nil, err
	}
	if !slices.Contains(snap.Oracles, sc.oracle()) {
		return nil, unknown("oracle", sc.Oracle, snap.Oracles)
	}
	if err := sc.selectTests(snap); err != nil {
		return nil, err
	}
	all := query.Matrices(snap)
	if sc.Repetition <= 1 {
		return all, nil
	}
	all = slices.DeleteFunc(all, func(m *query.Matrix) bool { return m.Repetitions < sc.Repetition })
	if len(all) == 0 {
		return nil, fmt.Errorf("there is no repetition %d; make it with: srmlab run --repetitions %[1]d", sc.Repetition)
	}
	for i, m := range all {
		all[i] = m.InRepetition(sc.Repetition)
	}
	return all, nil
}

func (sc Scope) selectTests(snap *cube.Snapshot) error {
	if sc.Tests == "" || sc.Tests == "all" {
		return nil
	}
	keep := func(t cube.Test) bool {
		return slices.Contains(t.Tags, sc.Tests) || sc.Tests == "plus" && slices.Contains(t.Tags, "base")
	}
	anywhere := func(is func(cube.Test) bool) bool {
		return slices.ContainsFunc(snap.Slices, func(s *cube.Slice) bool { return slices.ContainsFunc(s.Tests, is) })
	}
	if !anywhere(func(t cube.Test) bool { return slices.Contains(t.Tags, sc.Tests) }) {
		matches := nameMatcher(sc.Tests)
		if keep = func(t cube.Test) bool { return matches(t.Name) }; sc.Tests == "plus" || !anywhere(keep) {
			return fmt.Errorf("no test has the tag %q or a name like it", sc.Tests)
		}
	}
	for _, s := range snap.Slices {
		s.Tests = slices.DeleteFunc(s.Tests, func(t cube.Test) bool { return !keep(t) })
	}
	return nil
}

// Everywhere reads the abstractions in a scope in each environment that they have.
func (s *Session) Everywhere(ctx context.Context, sc Scope) (all []*query.Matrix, err error) {
	err = s.cube.View(ctx, func(tx *cube.Tx) error {
		ids, err := sc.abstractions(tx)
		if err != nil {
			return err
		}
		for _, sc.Environment = range tx.Environments(ids) {
			some, err := sc.matrices(tx)
			if err != nil {
				return err
			}
			all = append(all, slices.DeleteFunc(some, func(m *query.Matrix) bool { return !slices.Contains(m.Environments, m.Environment) })...)
		}
		return nil
	})
	return all, err
}

// matrix returns the one abstraction that the scope selects.
func (sc Scope) matrix(tx *cube.Tx) (*query.Matrix, error) {
	all, err := sc.matrices(tx)
	switch {
	case err != nil:
		return nil, err
	case len(all) == 0:
		return nil, errors.New("the cube has no abstraction; import a study folder first")
	case len(all) > 1:
		names := make([]string, len(all))
		for i, m := range all {
			names[i] = m.Name
		}
		return nil, fmt.Errorf("name one abstraction with -a: %s", some(names))
	}
	return all[0], nil
}

// Matrices reads the abstractions in a scope.
func (s *Session) Matrices(ctx context.Context, sc Scope) (all []*query.Matrix, err error) {
	err = s.cube.View(ctx, func(tx *cube.Tx) (err error) {
		all, err = sc.matrices(tx)
		return err
	})
	return all, err
}

// findTest takes a test's name, in which white space does not count unless it must.
func findTest(m *query.Matrix, name string) (int, error) {
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), "") }
	var names []string
	var alike []int
	for i, t := range m.Tests {
		if t.Name == name {
			return i, nil
		}
		if names = append(names, t.Name); squeezed(t.Name) == squeezed(name) {
			alike = append(alike, i)
		}
	}
	if len(alike) != 1 {
		return 0, fmt.Errorf("in %s %w", m.Name, unknown("test", name, names))
	}
	return alike[0], nil
}

// findSystems takes a system's name or label, or a cluster such as C2.
func findSystems(m *query.Matrix, name string) ([]int, error) {
	var labels []string
	for _, is := range []func(cube.System) bool{
		func(s cube.System) bool { return s.Name == name },
		func(s cube.System) bool { return s.Label == name },
	} {
		if i := slices.IndexFunc(m.Systems, is); i >= 0 {
			return []int{i}, nil
		}
	}
	if n, err := strconv.Atoi(strings.TrimPrefix(name, "C")); err == nil && name[0] == 'C' && n >= 1 && n <= len(m.Clusters) {
		return m.Clusters[n-1].Systems, nil
	}
	for _, s := range m.Systems {
		labels = append(labels, s.Label)
	}
	return nil, fmt.Errorf("in %s %w", m.Name, unknown("system or cluster", name, labels))
}

// Actuation is one cell in full: a sheet, with what one system did on it.
type Actuation struct {
	Sheet sheet.Sheet
	// Results has an entry for each row, and Setup says how they were made.
	Results []cube.Result
	Setup   cube.Setup
	// Source is empty for a system that another tool recorded, which has Records instead.
	Source  string
	Records []cube.Record
}

// Actuation reads one cell of a matrix. With a test of -1 it reads the system alone.
func (s *Session) Actuation(ctx context.Context, m *query.Matrix, test, system int) (a Actuation, err error) {
	err = s.cube.View(ctx, func(tx *cube.Tx) error {
		sys := m.Systems[system]
		if a.Source = tx.Sources(sys.ID)[sys.Digest]; sys.Digest == "" {
			a.Records = tx.Records(cube.Cell{Abstraction: m.ID, Environment: m.Environment, System: sys.ID})
		}
		if test < 0 {
			return nil
		}
		cell := m.Cell(test, system)
		a.Sheet = tx.Sheet(cell.Test)
		a.Results = make([]cube.Result, len(a.Sheet))
		if e := tx.Results(cell)[cell]; e != nil {
			copy(a.Results, e.Rows)
			a.Setup = e.Setup
		}
		from, _ := m.RowsOf(test)
		for i := range a.Results {
			a.Results[i].Output = m.Output(from+i, system)
		}
		return nil
	})
	return a, err
}
