package action

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube"
	"srmlab/cube/value"
	"srmlab/query"
)

// Scope is the part of the cube that a request is about, and how it is judged. Its zero fields
// mean every abstraction, each one's own environment, repetition 1, and the default oracle and equality.
type Scope struct {
	// Abstraction is a name or, failing that, a pattern.
	Abstraction string `json:"abstraction,omitempty"`
	Environment string `json:"environment,omitempty"`
	Repetition  int    `json:"repetition,omitempty"`
	Oracle      string `json:"oracle,omitempty"`
	// Tests keeps the tests with a tag or, failing that, whose names match a
	// pattern. The tag plus includes base, as in EvalPlus. After not: it keeps the others.
	Tests string `json:"tests,omitempty"`
	// Only, unless it is empty, keeps the tests of these names.
	Only     []string   `json:"only,omitempty"`
	Equality value.Rule `json:"equality"`
	// Derived, if it is Mutants or Patches, has those beside their parents, in place of the other systems.
	Derived string `json:"derived,omitempty"`
}

// The kinds of derived systems.
const (
	Mutants = "mutants"
	Patches = "patches"
)

func (sc Scope) origin() cube.Origin {
	return map[string]cube.Origin{Mutants: cube.Mutant, Patches: cube.Patch}[sc.Derived]
}

// whole is the scope with all its tests, for an edit that must see them.
func (sc Scope) whole() Scope { return Scope{Abstraction: sc.Abstraction, Environment: sc.Environment} }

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

// chosen returns the abstractions that the scope selects.
func (sc Scope) chosen(tx *cube.Tx) (chosen []cube.Abstraction, err error) {
	all := tx.Abstractions()
	if sc.Abstraction == "" {
		return all, nil
	}
	if at := slices.IndexFunc(all, func(a cube.Abstraction) bool { return a.Name == sc.Abstraction }); at >= 0 {
		return all[at : at+1], nil
	}
	var names []string
	matches := nameMatcher(sc.Abstraction)
	for _, a := range all {
		if names = append(names, a.Name); matches(a.Name) {
			chosen = append(chosen, a)
		}
	}
	if chosen == nil {
		return nil, unknown("abstraction", sc.Abstraction, names)
	}
	return chosen, nil
}

// abstractions returns the ids that the scope selects, or nil for all.
func (sc Scope) abstractions(tx *cube.Tx) ([]cube.ID, error) {
	if sc.Abstraction == "" {
		return nil, nil
	}
	chosen, err := sc.chosen(tx)
	return idsOf(chosen), err
}

func idsOf(abstractions []cube.Abstraction) (ids []cube.ID) {
	for _, a := range abstractions {
		ids = append(ids, a.ID)
	}
	return ids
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

// selectTests returns a test for the tests that the scope keeps, or nil for all,
// and a text that is the same whenever that test is.
func (sc Scope) selectTests(all []*query.Matrix) (keep func(cube.Test) bool, description string, err error) {
	anywhere := func(is func(cube.Test) bool) bool {
		return slices.ContainsFunc(all, func(m *query.Matrix) bool { return slices.ContainsFunc(m.Tests, is) })
	}
	tagged := func(t cube.Test) bool { return slices.Contains(t.Tags, sc.Tests) }
	switch rest, negated := strings.CutPrefix(sc.Tests, "not:"); {
	case sc.Tests == "" || sc.Tests == "all":
	case sc.Tests == NotGenerated && !anywhere(IsGenerated):
	case negated && rest != "" && rest != "all":
		others, like, err := Scope{Tests: rest}.selectTests(all)
		if err != nil {
			return nil, "", err
		}
		keep, description = func(t cube.Test) bool { return others != nil && !others(t) }, "not "+like
	case anywhere(tagged):
		keep, description = func(t cube.Test) bool { return hasTag(t, sc.Tests) }, "tag "+sc.Tests
	default:
		matches := nameMatcher(sc.Tests)
		if keep, description = func(t cube.Test) bool { return matches(t.Name) }, "like "+sc.Tests; sc.Tests == "base" || sc.Tests == "plus" || !anywhere(keep) {
			return nil, "", fmt.Errorf("no test has the tag %q or a name like it", sc.Tests)
		}
	}
	if len(sc.Only) == 0 || len(all) == 0 {
		return keep, description, nil
	}
	named := map[string]bool{}
	for _, name := range sc.Only {
		found := false
		for _, m := range all {
			var test int
			if test, err = findTest(m, name); err == nil {
				named[m.Tests[test].Name], found = true, true
			}
		}
		if !found {
			return nil, "", err
		}
	}
	also := keep
	return func(t cube.Test) bool { return named[t.Name] && (also == nil || also(t)) }, fmt.Sprintf("%s %#v", description, named), nil
}

func hasTag(t cube.Test, tag string) bool {
	return slices.Contains(t.Tags, tag) || tag == "plus" && slices.Contains(t.Tags, "base")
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

// findSystems takes a system's name or label, a cluster such as C2 or, in a matrix that has them, a group of clones such as T1-2.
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
	if t, n := query.ParseClone(name); t > 0 && n <= len(m.Clones(t)) {
		return m.Clones(t)[n-1].Systems, nil
	}
	for _, s := range m.Systems {
		labels = append(labels, s.Label)
	}
	if len(m.Clusters) > 0 {
		labels = slices.Insert(labels, 0, strings.TrimSuffix(fmt.Sprint("C1 to C", len(m.Clusters)), " to C1"))
	}
	return nil, fmt.Errorf("in %s %w", m.Name, unknown("system or cluster", name, labels))
}
