package query

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"srmlab/cube"
)

// The orders of rows that name no column.
const (
	SortByName  = "name"
	SortByTotal = "total"
)

// ErrNoColumn is the error of sorting by a column that the pivot lacks.
var ErrNoColumn = errors.New("no column is called")

// Heading is a row or column of a pivot: a member of each dimension on its axis, or none for the total.
type Heading struct {
	Members []Member
	id      int32
}

// Title joins the members' labels.
func (h Heading) Title() string {
	labels := make([]string, len(h.Members))
	for i, m := range h.Members {
		labels[i] = m.Label
	}
	return cmp.Or(strings.Join(labels, " / "), SortByTotal)
}

// axis numbers the headings that occur. A heading has a part that depends on
// the system and one that depends on the test, which are numbered on their own
// so that a cell costs no lookup by name. Number 0 is the total.
type axis struct {
	dimensions []Dimension
	parts      [][]Member
	partIndex  map[string]int32
	headings   []Heading
	index      map[[2]int32]int32
}

func newAxis(dimensions []Dimension) *axis {
	return &axis{dimensions: dimensions, parts: [][]Member{nil}, partIndex: map[string]int32{"": 0}, index: map[[2]int32]int32{{}: 0}}
}

// counts reports whether a heading is more than a total of others.
func (a *axis) counts(id int32) bool { return id > 0 || len(a.dimensions) == 0 }

func (a *axis) part(ofTests bool, memberOf func(Dimension) Member) int32 {
	members, key := make([]Member, 0, 4), make([]byte, 0, 128)
	for _, d := range a.dimensions {
		if d.ofTests() == ofTests {
			members = append(members, memberOf(d))
			key = append(append(append(key, d...), members[len(members)-1].Name...), 0)
		}
	}
	id, seen := a.partIndex[string(key)]
	if !seen {
		id, a.parts = int32(len(a.parts)), append(a.parts, slices.Clone(members))
		a.partIndex[string(key)] = id
	}
	return id
}

func (a *axis) testPart(t cube.Test) int32 {
	return a.part(true, func(d Dimension) Member { return testMember(t, d) })
}

func (a *axis) systemPart(m *Matrix, system int, oracle string) int32 {
	return a.part(false, func(d Dimension) Member { return m.systemMember(system, d, oracle) })
}

func (a *axis) heading(systemPart, testPart int32) int32 {
	id, seen := a.index[[2]int32{systemPart, testPart}]
	if seen {
		return id
	}
	h := Heading{id: int32(len(a.headings) + 1)}
	left := map[bool][]Member{false: a.parts[systemPart], true: a.parts[testPart]}
	for _, d := range a.dimensions {
		h.Members, left[d.ofTests()] = append(h.Members, left[d.ofTests()][0]), left[d.ofTests()][1:]
	}
	a.headings, a.index[[2]int32{systemPart, testPart}] = append(a.headings, h), h.id
	return h.id
}

// ordered keeps the cube's order of its coordinates, and sorts other members by name.
func (a *axis) ordered() []Heading {
	return nested(a.headings, func(depth int) bool { return !slices.Contains(coordinates, a.dimensions[depth]) })
}

// nested sorts headings by each member in turn: by label at the depths that byLabel picks, and else by first occurrence.
func nested(headings []Heading, byLabel func(depth int) bool) []Heading {
	if len(headings) == 0 {
		return nil
	}
	natural := collate.New(language.Und, collate.Numeric)
	ranks := make([]map[string]int, len(headings[0].Members))
	for depth := range ranks {
		rank := map[string]int{}
		var members []Member
		for _, h := range headings {
			if m := h.Members[depth]; rank[m.Name] == 0 {
				members, rank[m.Name] = append(members, m), len(members)+1
			}
		}
		if byLabel(depth) {
			var buffer collate.Buffer
			keys := map[string]string{"": "\xff"}
			for _, m := range members {
				keys[m.Name] = cmp.Or(keys[m.Name], string(natural.KeyFromString(&buffer, m.Label)))
			}
			slices.SortStableFunc(members, func(a, b Member) int { return strings.Compare(keys[a.Name], keys[b.Name]) })
			for i, m := range members {
				rank[m.Name] = i
			}
		}
		ranks[depth] = rank
	}
	slices.SortStableFunc(headings, func(a, b Heading) (order int) {
		for depth := 0; depth < len(ranks) && order == 0; depth++ {
			order = ranks[depth][a.Members[depth].Name] - ranks[depth][b.Members[depth].Name]
		}
		return order
	})
	return headings
}

// sort puts the rows without a number last, whichever way the others go.
func (p *Pivot) sort(view View) error {
	column := Heading{}
	switch at := slices.IndexFunc(p.Columns, func(h Heading) bool { return h.Title() == view.Sort }); {
	case view.Sort == SortByName:
		p.Rows = nested(p.Rows, func(int) bool { return true })
		fallthrough
	case view.Sort == "":
		if view.Reverse {
			slices.Reverse(p.Rows)
		}
		return nil
	case view.Sort == SortByTotal, len(view.Columns) == 0 && view.Sort == string(view.Measure):
	case at >= 0:
		column = p.Columns[at]
	default:
		return fmt.Errorf("%w %q; sort by %s, by %s or by a column's title", ErrNoColumn, view.Sort, SortByName, SortByTotal)
	}
	groups := make([]Group, len(p.Rows)+1)
	for _, h := range p.Rows {
		if groups[h.id].Number = math.NaN(); p.cells[[2]int32{h.id, column.id}] != nil {
			groups[h.id] = *p.cells[[2]int32{h.id, column.id}]
		}
	}
	slices.SortStableFunc(p.Rows, func(x, y Heading) int {
		a, b := &groups[x.id], &groups[y.id]
		order := cmp.Or(cmp.Compare(b.Number, a.Number), strings.Compare(a.Text, b.Text))
		if view.Reverse && math.IsNaN(a.Number) == math.IsNaN(b.Number) {
			return -order
		}
		return order
	})
	return nil
}
