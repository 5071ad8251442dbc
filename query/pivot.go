package query

import (
	"context"
	"fmt"
	"math"
	"slices"

	"srmlab/cube"
)

// maxGroups bounds the filled cells of a pivot.
const maxGroups = 500_000

// View describes a pivot. Drilling into a cell adds its members to Where.
type View struct {
	// Rows and Columns nest their dimensions, the outermost first. Either may have none.
	Rows      []Dimension `json:"rows"`
	Columns   []Dimension `json:"columns"`
	Where     Slice       `json:"where,omitempty"`
	Measure   Measure     `json:"measure"`
	Aggregate Aggregate   `json:"aggregate,omitempty"`
	// Sort orders the rows: by SortByName, or from the largest number down in a
	// column with that title or in SortByTotal. Reverse turns the order round.
	Sort    string `json:"sort,omitempty"`
	Reverse bool   `json:"reverse,omitempty"`
	// Totals adds a last row and column, each measured over all of its cells.
	Totals bool `json:"totals,omitempty"`
}

// Uses reports whether a dimension is on an axis or sliced.
func (v View) Uses(d Dimension) bool {
	return slices.Contains(v.Rows, d) || slices.Contains(v.Columns, d) || v.Where[d] != nil
}

// Source is what a pivot is folded from.
type Source struct {
	// Matrices has those of one abstraction together. All their repetitions count.
	Matrices []*Matrix
	Oracle   string
	// Readings yields a matrix's readings of the view's measure, where that is one.
	Readings func(*Matrix, func(cube.Reading))
}

// Pivot is the cube folded onto rows and columns.
type Pivot struct {
	Rows, Columns []Heading
	// Least and Most bound the numbers outside the totals, and are NaN if there is none.
	Least, Most float64
	cells       map[[2]int32]*Group
}

// At returns the group at a row and column, or nil where no cell is.
func (p *Pivot) At(row, column int) *Group {
	return p.cells[[2]int32{p.Rows[row].id, p.Columns[column].id}]
}

// Fold pivots matrices. Members of different abstractions that have the same
// name share a row or column.
func Fold(ctx context.Context, from Source, view View) (*Pivot, error) {
	f := folding{View: view, Source: from, rows: newAxis(view.Rows), columns: newAxis(view.Columns), cells: map[[2]int32]*Group{}, newGauge: view.gauge()}
	for _, m := range from.Matrices {
		if err := f.add(ctx, m); err != nil {
			return nil, err
		}
	}
	p := &Pivot{cells: f.cells, Least: math.NaN(), Most: math.NaN()}
	for at, g := range f.cells {
		g.Number = math.NaN()
		g.gauge.finish(g)
		if g.gauge = nil; f.rows.counts(at[0]) && f.columns.counts(at[1]) && !math.IsNaN(g.Number) {
			if math.IsNaN(p.Least) {
				p.Least, p.Most = g.Number, g.Number
			}
			p.Least, p.Most = min(p.Least, g.Number), max(p.Most, g.Number)
		}
	}
	if len(f.cells) == 0 {
		return p, nil
	}
	p.Rows, p.Columns = f.rows.ordered(), f.columns.ordered()
	if err := p.sort(view); err != nil {
		return nil, err
	}
	if view.Totals || len(view.Rows) == 0 {
		p.Rows = append(p.Rows, Heading{})
	}
	if view.Totals || len(view.Columns) == 0 {
		p.Columns = append(p.Columns, Heading{})
	}
	return p, nil
}

type folding struct {
	View
	Source
	rows, columns *axis
	cells         map[[2]int32]*Group
	newGauge      func() gauge
}

// band is the tests that have the same members on the axes, or all of them.
type band struct {
	tests []int
	// row and column identify those members. Where whole is set for an axis, the band spans all of its members.
	row, column           int32
	wholeRow, wholeColumn bool
}

// totals returns whether the rows and the columns are merged, for each kind of group that the view needs.
func (f *folding) totals() [][2]bool {
	rows, columns := f.Totals && len(f.Rows) > 0, (f.Totals || f.Sort == SortByTotal) && len(f.Columns) > 0
	kinds := [][2]bool{{false, false}}
	for _, kind := range [][2]bool{{true, false}, {false, true}, {true, true}} {
		if (rows || !kind[0]) && (columns || !kind[1]) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// bands groups the sliced tests, and returns the bands that each is in.
func (f *folding) bands(tests []cube.Test) (bands []*band, of [][]int) {
	type key struct {
		kind        [2]bool
		row, column int32
	}
	index, of := map[key]int{}, make([][]int, len(tests))
	for i, t := range tests {
		if !f.Where.HasTest(t) || len(t.Calls) == 0 && t.ID != 0 {
			continue
		}
		row, column := f.rows.testPart(t), f.columns.testPart(t)
		for _, kind := range f.totals() {
			k := key{kind, row, column}
			if kind[0] {
				k.row = 0
			}
			if kind[1] {
				k.column = 0
			}
			if _, seen := index[k]; !seen {
				index[k], bands = len(bands), append(bands, &band{row: k.row, column: k.column, wholeRow: kind[0], wholeColumn: kind[1]})
			}
			bands[index[k]].tests, of[i] = append(bands[index[k]].tests, i), append(of[i], index[k])
		}
	}
	return bands, of
}

func (f *folding) add(ctx context.Context, m *Matrix) error {
	if !f.Where.hasMatrix(m) {
		return nil
	}
	tests := m.Tests
	var readings []cube.Reading
	if f.Measure.IsReading() {
		// A test without a name stands for the readings about a whole system.
		tests = append(slices.Clone(tests), cube.Test{})
		f.Readings(m, func(r cube.Reading) { readings = append(readings, r) })
	}
	bands, bandsOf := f.bands(tests)
	for n := 1; n <= m.Repetitions; n++ {
		l := layer{folding: f, m: m.InRepetition(n), bands: bands, groups: map[[2]int32][]*Group{}}
		if f.Measure.IsReading() {
			l.read(readings, tests, bandsOf)
		} else {
			l.judge(ctx, bandsOf)
		}
		if len(f.cells) > maxGroups {
			return fmt.Errorf("this pivot has more than %d cells; slice it, or take a dimension off", maxGroups)
		}
	}
	return ctx.Err()
}

// layer folds one repetition of one matrix.
type layer struct {
	*folding
	m     *Matrix
	bands []*band
	// groups has the group of each band, for the systems that have the same members on the axes.
	groups map[[2]int32][]*Group
}

// place returns a function that finds a system's group in a band, or nil if the system is sliced away.
func (l *layer) place(system int) func(band int) *Group {
	if !l.Where.HasSystem(l.m, system, l.Oracle) {
		return nil
	}
	parts := [2]int32{l.rows.systemPart(l.m, system, l.Oracle), l.columns.systemPart(l.m, system, l.Oracle)}
	if l.groups[parts] == nil {
		l.groups[parts] = make([]*Group, len(l.bands))
	}
	groups := l.groups[parts]
	return func(i int) *Group {
		if groups[i] == nil {
			var at [2]int32
			if b := l.bands[i]; !b.wholeRow {
				at[0] = l.rows.heading(parts[0], b.row)
			}
			if b := l.bands[i]; !b.wholeColumn {
				at[1] = l.columns.heading(parts[1], b.column)
			}
			if l.cells[at] == nil {
				l.cells[at] = &Group{gauge: l.newGauge()}
			}
			groups[i] = l.cells[at]
		}
		return groups[i]
	}
}

func (l *layer) judge(ctx context.Context, bandsOf [][]int) {
	m, oracle := l.m, l.m.Oracle(l.Oracle)
	// Unless the oracle tells them apart, the systems of a cluster share their verdicts.
	known := map[int][]Verdict{}
	for system := range m.Systems {
		group := l.place(system)
		if group == nil {
			continue
		}
		if len(l.cells) > maxGroups || system%256 == 0 && ctx.Err() != nil {
			return
		}
		number := m.ClusterOf(system)
		verdicts := known[number]
		if verdicts == nil {
			verdicts = make([]Verdict, len(m.Tests))
			for test := range verdicts {
				if from, to := m.RowsOf(test); bandsOf[test] != nil {
					verdicts[test] = m.score(oracle, system, from, to).Verdict
				}
			}
			if number > 0 && !oracle.bySystem && len(m.Clusters[number-1].Systems) > 1 {
				known[number] = verdicts
			}
		}
		for i, b := range l.bands {
			g, whole := group(i), Unjudged
			for _, test := range b.tests {
				switch whole = whole.and(verdicts[test]); verdicts[test] {
				case Pass:
					g.Passed, g.Judged = g.Passed+1, g.Judged+1
				case Fail:
					g.Judged++
				}
			}
			if number > 0 {
				g.Cells += len(b.tests)
			}
			g.gauge.add(part{m, system, b.tests, whole})
		}
	}
}

// read counts a reading that states no repetition in the first.
func (l *layer) read(readings []cube.Reading, tests []cube.Test, bandsOf [][]int) {
	places, bands := map[cube.ID]func(int) *Group{}, map[cube.ID][]int{}
	for system, s := range l.m.Systems {
		places[s.ID] = l.place(system)
	}
	for i, t := range tests {
		bands[t.ID] = bandsOf[i]
	}
	for _, r := range readings {
		if group := places[r.System]; group != nil && max(r.Repetition, 1) == l.m.Repetition && len(l.cells) <= maxGroups {
			for _, band := range bands[r.Test] {
				g := group(band)
				g.Cells++
				g.gauge.(*readingGauge).read(r)
			}
		}
	}
}
