package cube

import (
	"cmp"
	"database/sql/driver"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube/internal/duck"
)

// The measurements that hold a cell's coverage. The first two are lists of goals, and the others shares from 0 to 1.
const (
	reachedGoals   = "coverage.reached"
	missedGoals    = "coverage.missed"
	LineCoverage   = "line_coverage"
	BranchCoverage = "branch_coverage"
)

// partialMark starts the reached goals of a Partial coverage.
const partialMark = "?"

// Goal is something that a test can reach: a line, or one way out of a decision on a line.
type Goal struct {
	// Class is empty for the system's own source, and otherwise names a class in a jar.
	Class string
	// Line counts from 1. So does Branch, within the line, and it is 0 for the line itself.
	Line, Branch int
}

// String spells a goal as 12, 12.1 or a.B:12.1.
func (g Goal) String() string {
	text := strconv.Itoa(g.Line)
	if g.Branch > 0 {
		text += "." + strconv.Itoa(g.Branch)
	}
	if g.Class != "" {
		text = strings.Join(strings.Fields(g.Class), "_") + ":" + text
	}
	return text
}

// Compare orders goals by class, line and branch.
func (g Goal) Compare(other Goal) int {
	return cmp.Or(cmp.Compare(g.Class, other.Class), cmp.Compare(g.Line, other.Line), cmp.Compare(g.Branch, other.Branch))
}

// Coverage is what one test, or several, reached of a system. Both lists are in the order of Goal.Compare.
type Coverage struct {
	Reached, Missed []Goal
	// Partial is set where a test did not end, so that it may reach goals that are in Missed or in neither list.
	Partial bool
}

// MayReach reports whether any of the source's lines, from one to another, may have run. Code that
// is no goal itself, such as the rest of a long statement, counts with the nearest line above it that is.
func (c Coverage) MayReach(from, to int) bool {
	nearest := func(goals []Goal) (line int) {
		for _, g := range goals {
			if g.Class == "" && g.Branch == 0 && g.Line <= to {
				line = g.Line
			}
		}
		return line
	}
	reached, missed := nearest(c.Reached), nearest(c.Missed)
	return c.Partial || reached >= from || reached >= missed || missed > from && c.MayReach(from, from)
}

// Union is the coverage of several tests together.
func Union(all ...Coverage) (u Coverage) {
	reached := map[Goal]bool{}
	for _, c := range all {
		for _, g := range c.Missed {
			if !reached[g] {
				reached[g] = false
			}
		}
		for _, g := range c.Reached {
			reached[g] = true
		}
		u.Partial = u.Partial || c.Partial
	}
	for g, is := range reached {
		if is {
			u.Reached = append(u.Reached, g)
		} else {
			u.Missed = append(u.Missed, g)
		}
	}
	slices.SortFunc(u.Reached, Goal.Compare)
	slices.SortFunc(u.Missed, Goal.Compare)
	return u
}

// Lines counts the lines that were reached, and all that could be.
func (c Coverage) Lines() (reached, all int) { return c.count(false) }

// Branches counts the branches that were taken, and all that could be.
func (c Coverage) Branches() (taken, all int) { return c.count(true) }

func (c Coverage) count(branches bool) (reached, all int) {
	among := func(goals []Goal) (n int) {
		for _, g := range goals {
			if g.Branch > 0 == branches {
				n++
			}
		}
		return n
	}
	reached = among(c.Reached)
	return reached, reached + among(c.Missed)
}

// Covered is the coverage of one cell, which is the same for every repetition, and how it was taken.
type Covered struct {
	Cell
	Setup Setup
	Coverage
}

// Cover stores coverage as measurements, in place of any that the cells had.
func (tx *Tx) Cover(all []Covered) {
	var cells []Cell
	var setups []Setup
	tx.sql.Exec("CREATE TEMP TABLE covering AS FROM srm_record LIMIT 0")
	for _, c := range all {
		cells, setups = append(cells, c.Cell), append(setups, c.Setup)
	}
	ids, names := tx.InternSetups(setups), map[ID]string{}
	var id ID
	var name string
	tx.sql.Each("SELECT id, name FROM srm_test WHERE "+duck.In("id", testsOf(cells)), nil, []any{&id, &name}, func() { names[id] = name })
	tx.sql.Append("temp.covering", func(add func(...driver.Value)) {
		for _, c := range all {
			record := func(kind, text string) {
				add(c.Abstraction, c.Environment, c.Test, c.System, ids[c.Setup], names[c.Test], -1, -1, kind, text)
			}
			share := func(kind string, branches bool) {
				if reached, all := c.count(branches); all > 0 {
					record(kind, fmt.Sprintf("%.4g", float64(reached)/float64(all)))
				}
			}
			record(reachedGoals, spellGoals(c.Reached, c.Partial))
			record(missedGoals, spellGoals(c.Missed, false))
			share(LineCoverage, false)
			share(BranchCoverage, true)
		}
	})
	tx.sql.Exec(`DELETE FROM srm_record r USING covering c
		WHERE (r.environment, r.test, r.system) = (c.environment, c.test, c.system) AND r.type IN (?, ?, ?, ?)`,
		reachedGoals, missedGoals, LineCoverage, BranchCoverage)
	tx.sql.Insert("srm_record", "FROM covering", "")
	tx.sql.Exec("DROP TABLE covering")
}

func testsOf(cells []Cell) (tests []ID) {
	for _, c := range cells {
		tests = append(tests, c.Test)
	}
	slices.Sort(tests)
	return slices.Compact(tests)
}

// Coverages returns what is stored for systems in an environment, by system and then by test.
func (tx *Tx) Coverages(environment string, systems ...ID) map[ID]map[ID]Covered {
	all, setups, lists := map[ID]map[ID]Covered{}, tx.setups(), map[string][]Goal{}
	at := Cell{Environment: environment}
	var setup ID
	var kind, text string
	tx.sql.Each(`SELECT abstraction, system, test, setup, type, coalesce(value, '') FROM srm_record
		WHERE environment = ? AND type IN (?, ?) AND test IS NOT NULL AND `+duck.In("system", systems),
		[]any{environment, reachedGoals, missedGoals}, []any{&at.Abstraction, &at.System, &at.Test, &setup, &kind, &text}, func() {
			if all[at.System] == nil {
				all[at.System] = map[ID]Covered{}
			}
			if lists[text] == nil {
				lists[text] = readGoals(text)
			}
			c := all[at.System][at.Test]
			if c.Cell, c.Setup = at, setups[setup]; kind == reachedGoals {
				c.Reached, c.Partial = lists[text], strings.HasPrefix(text, partialMark)
			} else {
				c.Missed = lists[text]
			}
			all[at.System][at.Test] = c
		})
	return all
}

func spellGoals(goals []Goal, partial bool) string {
	var words []string
	if partial {
		words = append(words, partialMark)
	}
	for _, g := range goals {
		words = append(words, g.String())
	}
	return strings.Join(words, " ")
}

// readGoals passes over what is no goal.
func readGoals(text string) (goals []Goal) {
	for word := range strings.FieldsSeq(text) {
		var g Goal
		if at := strings.LastIndexByte(word, ':'); at >= 0 {
			g.Class, word = word[:at], word[at+1:]
		}
		line, branch, _ := strings.Cut(word, ".")
		g.Branch, _ = strconv.Atoi(branch)
		if g.Line, _ = strconv.Atoi(line); g.Line > 0 {
			goals = append(goals, g)
		}
	}
	return slices.Clip(goals)
}
