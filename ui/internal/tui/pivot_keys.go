package tui

import (
	"context"
	"maps"
	"slices"

	"srmlab/query"
)

func (s *pivotScreen) bindings() []binding {
	req := &s.request
	return slices.Concat([]binding{
		{"enter", "open", "open what is behind the cell", s.drill},
		{"r", "rows", "choose the dimension down the rows", func() { s.place("Rows", &req.Rows, &req.Columns, false) }},
		{"c", "columns", "choose the dimension across the columns", func() { s.place("Columns", &req.Columns, &req.Rows, false) }},
		{"m", "measure", "choose the measure", s.chooseMeasure},
		{"& f", "slice", "keep one member of a dimension", s.slice},
		{"x", "roll up", "take a dimension off its axis, or a slice away", s.rollUp},
		{"R", "nest rows", "nest a further dimension in the rows", func() { s.place("Nest in the rows", &req.Rows, &req.Columns, true) }},
		{"C", "nest columns", "nest a further dimension in the columns", func() { s.place("Nest in the columns", &req.Columns, &req.Rows, true) }},
		{"s", "sort", "sort the rows", s.sort},
		{"t", "totals", "show or hide the totals", func() {
			req.Totals = !req.Totals
			s.still.remark = "there is nothing to total"
		}},
		{"H", "", "turn the heat colours on or off", func() {
			req.Heat = !req.Heat
			s.tell("heat colours are %s", either(req.Heat, "on", "off"))
		}},
		{"T", "transpose", "transpose", func() {
			req.Rows, req.Columns, req.Sort = req.Columns, req.Rows, ""
			s.still.remark = "there is nothing to transpose"
			s.grid.Row, s.grid.Column = s.grid.Column-s.grid.Labels, s.grid.Row+s.grid.Labels
		}},
		{"S", s.hintFor("SaveView", "save view"), "keep this pivot in the cube, as a saved view", s.saveView},
	}, s.statisticsBindings(), s.finder.bindings(s.app, &s.grid), movement(&s.grid))
}

func without(axis []query.Dimension, d query.Dimension) []query.Dimension {
	return slices.DeleteFunc(slices.Clone(axis), func(other query.Dimension) bool { return other == d })
}

// place puts a dimension on an axis, alone or innermost, and takes it off the other.
func (s *pivotScreen) place(title string, axis, other *[]query.Dimension, nest bool) {
	set := func(dimensions ...query.Dimension) {
		if *axis = dimensions; s.request.Sort != query.SortByName && s.request.Sort != query.SortByTotal {
			s.request.Sort = ""
		}
		s.grid.Row, s.grid.Column = 0, s.grid.Labels
	}
	var none []binding
	if !nest {
		none = []binding{{"-", "", "nothing", func() { set() }}}
	}
	s.chooseDimension(title, func(d query.Dimension) {
		if *other = without(*other, d); nest {
			set(append(without(*axis, d), d)...)
		} else {
			set(d)
		}
	}, none...)
}

func (s *pivotScreen) rollUp() {
	req := &s.request
	var choices []binding
	for _, d := range slices.Backward(slices.Concat(req.Rows, req.Columns)) {
		choices = append(choices, binding{"", "", string(d) + ": merge its members", func() {
			if slices.Contains(req.Columns, d) && req.Sort != query.SortByName && req.Sort != "" {
				req.Sort = query.SortByTotal
			}
			req.Rows, req.Columns = without(req.Rows, d), without(req.Columns, d)
		}})
	}
	for _, d := range s.sliced() {
		choices = append(choices, binding{"", "", string(d) + ": take its slice away", func() {
			req.Where = maps.Clone(req.Where)
			delete(req.Where, d)
		}})
	}
	if choices == nil {
		s.tell("everything is merged already; r and c choose dimensions")
		return
	}
	s.offer("Roll up", lettered(choices)...)
}

// slice asks for a dimension, and then for one of its members.
func (s *pivotScreen) slice() {
	s.chooseDimension("Slice by", func(d query.Dimension) {
		req := s.request
		req.View = query.View{Rows: []query.Dimension{d}, Measure: query.SystemCount, Where: maps.Clone(req.Where)}
		delete(req.Where, d)
		s.await(true, func(ctx context.Context) reply {
			members, err := s.session.Fold(ctx, req)
			return func() {
				if err != nil {
					s.fail("%v", err)
				} else if s.top() == s && s.prompt == nil {
					s.chooseMember(d, members.Rows)
				}
			}
		})
	})
}

func (s *pivotScreen) chooseMember(d query.Dimension, members []query.Heading) {
	if len(members) == 0 {
		s.tell("there is no cell to slice; x takes a slice away")
		return
	}
	labels := make([]string, len(members))
	for i, h := range members {
		labels[i] = h.Title()
	}
	s.chooseName(string(d), labels, func(at int) { s.request.Where = s.request.Where.With(d, members[at].Members[0].Name) })
}

func (s *pivotScreen) chooseMeasure() {
	s.offerMeasures(&s.request.Measure, &s.request.Aggregate, s.measurements)
}

func (s *pivotScreen) sort() {
	by := func(order string) func() {
		return func() { s.request.Sort, s.request.Reverse, s.grid.Row = order, false, 0 }
	}
	var choices []binding
	if x := s.grid.Column - s.grid.Labels; x < len(s.folded.Columns) {
		choices = []binding{{"s", "", "this column, the largest first", by(s.folded.Columns[x].Title())}}
	}
	s.offer("Sort the rows by", append(choices,
		binding{"t", "", "total, the largest first", by(query.SortByTotal)},
		binding{"n", "", "name", by(query.SortByName)},
		binding{"c", "", "the cube's order", by("")},
		binding{"r", "", "the same, in reverse", func() { s.request.Reverse = !s.request.Reverse }})...)
}
