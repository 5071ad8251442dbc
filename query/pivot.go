package query

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube/value"
)

// Dimension is an axis of the cube.
type Dimension string

// The dimensions.
const (
	ByAbstraction Dimension = "abstraction"
	BySystem      Dimension = "system"
	ByTest        Dimension = "test"
	ByRepetition  Dimension = "repetition"
	ByEnvironment Dimension = "environment"
)

// Dimensions lists them in the order of drilling.
func Dimensions() []Dimension {
	return []Dimension{ByAbstraction, BySystem, ByTest, ByRepetition, ByEnvironment}
}

// Measure is what a pivot shows of the cells that it merges.
type Measure string

// The measures.
const (
	// Outputs is the cells' output if they all agree, and otherwise says that they differ.
	Outputs Measure = "output"
	// PassRate is the share of judged cells that meet the oracle on every row.
	PassRate Measure = "pass-rate"
	// ClusterCount is the number of distinct behaviours over the cells' tests.
	ClusterCount Measure = "clusters"
)

// Measures lists them.
func Measures() []Measure { return []Measure{Outputs, PassRate, ClusterCount} }

// View describes a pivot. Drilling into a cell adds its members to Where.
type View struct {
	Rows, Columns Dimension
	Where         map[Dimension]string
	Oracle        string
}

// Member is one value of a dimension.
type Member struct{ Name, Label string }

// Pivot is the cube folded onto two dimensions.
type Pivot struct {
	Rows, Columns []Member
	cells         map[[2]int]*Group
}

// Group is the cells that meet at one place in a pivot.
type Group struct {
	Cells, Judged, Passed int
	// Outputs counts the distinct results of the cells, and Sample is the first.
	Outputs int
	Sample  []value.Output
	// Clusters counts the distinct behaviours of each system in each repetition.
	Clusters int

	outputs, behaviours map[string]bool
	pending             []byte
}

// At returns the group at a row and column, or nil where no cell is.
func (p *Pivot) At(row, column int) *Group { return p.cells[[2]int{row, column}] }

// Text spells one measure of the group.
func (g *Group) Text(measure Measure) string {
	switch {
	case g == nil:
		return ""
	case measure == ClusterCount:
		return strconv.Itoa(g.Clusters)
	case measure == PassRate && g.Judged == 0:
		return string(Unjudged)
	case measure == PassRate:
		return fmt.Sprintf("%d/%d", g.Passed, g.Judged)
	case g.Outputs > 1:
		return fmt.Sprintf("%d differ", g.Outputs)
	}
	texts := make([]string, len(g.Sample))
	for i, o := range g.Sample {
		texts[i] = o.String()
	}
	return strings.Join(texts, "; ")
}

type axis struct {
	members []Member
	index   map[string]int
}

func (a *axis) place(member Member) int {
	i, seen := a.index[member.Name]
	if !seen {
		i = len(a.members)
		a.members, a.index[member.Name] = append(a.members, member), i
	}
	return i
}

// Fold pivots matrices. Members of different abstractions that have the same
// name share a row or column.
func Fold(matrices []*Matrix, view View) *Pivot {
	f := folding{View: view, cells: map[[2]int]*Group{}, at: map[Dimension]Member{}}
	f.rows.index, f.columns.index = map[string]int{}, map[string]int{}
	for _, m := range matrices {
		if !f.enter(ByAbstraction, m.Name, m.Name) || !f.enter(ByEnvironment, m.Environment, m.Environment) {
			continue
		}
		for n := 1; n <= m.Repetitions; n++ {
			if f.enter(ByRepetition, strconv.Itoa(n), strconv.Itoa(n)) {
				f.add(m.InRepetition(n))
			}
		}
	}
	for _, g := range f.cells {
		g.Outputs, g.Clusters, g.outputs, g.behaviours = len(g.outputs), len(g.behaviours), nil, nil
	}
	return &Pivot{Rows: f.rows.members, Columns: f.columns.members, cells: f.cells}
}

// Drill returns the view of what is behind one cell of a pivot, and the
// dimensions along which that still has more than one member.
func Drill(matrices []*Matrix, view View, row, column Member) (next View, free []Dimension) {
	next = View{Oracle: view.Oracle, Rows: view.Rows, Columns: view.Columns, Where: map[Dimension]string{}}
	maps.Copy(next.Where, view.Where)
	next.Where[view.Rows], next.Where[view.Columns] = row.Name, column.Name
	for _, d := range Dimensions() {
		along := next
		along.Rows, along.Columns = d, d
		if members := Fold(matrices, along).Rows; len(members) == 1 {
			next.Where[d] = members[0].Name
		} else {
			free = append(free, d)
		}
	}
	// With one free dimension, the other axis shows the member that was drilled into.
	axes := append(slices.Clone(free), view.Rows, view.Columns)
	next.Rows, next.Columns = axes[0], axes[1]
	return next, free
}

type folding struct {
	View
	rows, columns axis
	cells         map[[2]int]*Group
	at            map[Dimension]Member
}

// enter moves along a dimension, and reports whether the view includes that member.
func (f *folding) enter(d Dimension, name, label string) bool {
	f.at[d] = Member{name, label}
	only := f.Where[d]
	return only == "" || only == name || only == label
}

func (f *folding) add(m *Matrix) {
	oracle := m.Oracle(f.Oracle)
	for system, s := range m.Systems {
		if !f.enter(BySystem, s.Name, s.Label) {
			continue
		}
		var touched []*Group
		for test, t := range m.Tests {
			from, to := m.RowsOf(test)
			if from == to || !f.enter(ByTest, t.Name, t.Name) {
				continue
			}
			g := f.group()
			if m.column(system)[from] == missing && g.Sample == nil {
				g.Sample = []value.Output{{Outcome: value.Missing}}
			}
			if m.ClusterOf(system) == 0 {
				continue
			}
			if g.pending == nil {
				touched, g.pending = append(touched, g), []byte(m.Name+"\x00")
			}
			g.count(m, oracle, system, from, to)
		}
		for _, g := range touched {
			g.behaviours[string(g.pending)], g.pending = true, nil
		}
	}
}

func (f *folding) group() *Group {
	at := [2]int{f.rows.place(f.at[f.Rows]), f.columns.place(f.at[f.Columns])}
	if f.cells[at] == nil {
		f.cells[at] = &Group{outputs: map[string]bool{}, behaviours: map[string]bool{}}
	}
	return f.cells[at]
}

func (g *Group) count(m *Matrix, oracle *Oracle, system, from, to int) {
	start := len(g.pending)
	g.pending = m.behaviour(g.pending, m.column(system)[from:to])
	g.outputs[string(g.pending[start:])] = true
	if g.Cells++; g.Cells == 1 {
		g.Sample = nil
		for row := from; row < to; row++ {
			if o := m.Output(row, system); o.Text != value.Instance || row == to-1 {
				g.Sample = append(g.Sample, o)
			}
		}
	}
	switch m.score(oracle, system, from, to).Verdict {
	case Pass:
		g.Passed++
		g.Judged++
	case Fail:
		g.Judged++
	}
}
