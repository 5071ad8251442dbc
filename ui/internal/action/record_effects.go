package action

import (
	"encoding/csv"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/ui/internal/show"
)

// These spell a change by what it leaves, with full names, so that it means the same whatever else the cube holds.

func byAbstraction(members []cube.Member) (groups [][]cube.Member) {
	at := map[string]int{}
	for _, m := range members {
		if _, seen := at[m.Abstraction]; !seen {
			at[m.Abstraction], groups = len(groups), append(groups, nil)
		}
		groups[at[m.Abstraction]] = append(groups[at[m.Abstraction]], m)
	}
	return groups
}

func splitNames(members []cube.Member) (tests, systems []string) {
	for _, m := range members {
		if m.IsTest {
			tests = append(tests, m.Name)
		} else {
			systems = append(systems, m.Name)
		}
	}
	return tests, systems
}

func namesAt(m *query.Matrix, systems []int) (names []string) {
	for _, system := range systems {
		names = append(names, m.Systems[system].Name)
	}
	return names
}

func memberCalls(command string, members []cube.Member, more Flags) (calls []call) {
	for _, group := range byAbstraction(members) {
		tests, systems := splitNames(group)
		calls = append(calls, newCall(command, append(in(group[0].Abstraction).With("--test", tests...).With("--system", systems...), more...)))
	}
	return calls
}

// revisionCalls is given the revision that would undo the one to spell.
func revisionCalls(tx *cube.Tx, undo cube.Revision) (calls []call) {
	restored, retired := tx.Swapped(undo)
	gone, kinds := map[cube.ID]bool{}, map[string][]cube.Member{}
	for _, m := range retired {
		gone[m.ID] = gone[m.ID] || !m.IsTest
	}
	for _, m := range retired {
		switch {
		case m.Parent == 0:
			kinds[""] = append(kinds[""], m)
		case gone[m.Parent]: // it goes with its parent
		case m.Origin == cube.Mutant:
			kinds[Mutants] = append(kinds[Mutants], m)
		default:
			kinds[Patches] = append(kinds[Patches], m)
		}
	}
	for _, kind := range []string{Mutants, Patches, ""} {
		calls = append(calls, memberCalls("remove", kinds[kind], Flags{}.With("--derived", kind))...)
	}
	// A mutant or a patch is named too, since its parent may have others that stay out.
	for i, m := range restored {
		if m.Ambiguous {
			restored[i].Name = versionName(m)
		}
	}
	return append(calls, memberCalls("restore", restored, nil)...)
}

// cellCalls spells cells of an oracle as a table for oracle import.
func cellCalls(tx *cube.Tx, oracle string, cells []cube.Expectation, isNew bool) []call {
	ids := make([]cube.ID, len(cells))
	for i, e := range cells {
		ids[i] = e.Test
	}
	slices.Sort(ids)
	tests := map[cube.ID]cube.Member{}
	for _, m := range tx.Members(slices.Compact(ids), nil) {
		tests[m.ID] = m
	}
	rows := [][]string{{"abstraction", "test", "row", "outcome", "value", "comparator"}}
	for _, e := range cells {
		t, known := tests[e.Test]
		if row := []string{show.Text(t.Abstraction), show.Text(t.Name), strconv.Itoa(e.Row), "", "", ""}; known && !t.Retired {
			if o := e.Output; o != nil {
				row[3], row[4], row[5] = string(o.Outcome), o.Exact(), o.Comparator
			}
			if row[3] == "reference" {
				row[4] = ""
			}
			rows = append(rows, row)
		}
	}
	switch {
	case len(rows) > 1:
		return []call{newCall("oracle import", nil, oracle, "-").given(csvText(rows))}
	case isNew:
		return []call{newCall("oracle new", nil, oracle)}
	}
	return nil
}

func csvText(rows [][]string) string {
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll(rows) // a builder takes anything
	return text.String()
}

func abstractionName(tx *cube.Tx, id cube.ID) string {
	for _, a := range tx.Abstractions() {
		if a.ID == id {
			return a.Name
		}
	}
	return ""
}

// noteCall sets or removes a note. A cluster is named by the system that its note is kept with.
func noteCall(n, old cube.Note, sc Scope) call {
	sc.Oracle = ""
	subject := sc.Flags().With("--"+string(n.Kind), n.Name)
	if n.Label+n.Text == "" {
		return newCall("note remove", subject)
	}
	// A part that is left out stays as it is.
	subject = subject.With("--label", n.Label).With("--text", n.Text)
	if n.Label == "" && old.Label != "" {
		subject = subject.always("--label", "")
	}
	if n.Text == "" && old.Text != "" {
		subject = subject.always("--text", "")
	}
	return newCall("note set", subject)
}

func preconditionCall(abstraction string, p cube.Precondition) call {
	flags := in(abstraction).With("--operation", p.Operation)
	if p.Code == "" {
		return newCall("precondition remove", flags)
	}
	return newCall("precondition set", flags, p.Code)
}
