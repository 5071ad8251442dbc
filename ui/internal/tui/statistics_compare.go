package tui

import (
	"context"
	"slices"

	"srmlab/cube/format"
	"srmlab/ui/internal/action"
)

// chooseTwo asks for two different names.
func (a *app) chooseTwo(kind string, names []string, chosen func(first, second string)) {
	a.chooseName("The first "+kind+", a", names, func(i int) {
		rest := slices.Delete(slices.Clone(names), i, i+1)
		if len(rest) == 1 {
			chosen(names[i], rest[0])
			return
		}
		a.chooseName("The second "+kind+", b", rest, func(j int) { chosen(names[i], rest[j]) })
	})
}

// compareGroups asks for a dimension, and for two of its members.
func (a *app) compareGroups(sampling action.Sampling) {
	from := a.top()
	a.await(true, func(ctx context.Context) reply {
		all, err := a.session.Comparable(ctx, sampling.Scope)
		return func() {
			var choices []binding
			for _, sides := range all {
				choices = append(choices, binding{"", "", string(sides.Dimension), func() {
					a.chooseTwo(string(sides.Dimension), sides.Members, func(first, second string) {
						a.openGroupComparison(action.GroupComparison{Sampling: sampling, Between: sides.Dimension, A: first, B: second})
					})
				}})
			}
			switch {
			case err != nil:
				a.fail("%v", err)
			case choices == nil:
				a.fail("no dimension has two members; import --tag model=NAME makes groups")
			case a.top() == from && a.prompt == nil:
				a.offer("Compare two members of", lettered(choices)...)
			}
		}
	})
}

func swapKey(first, second *string) binding {
	return binding{"T", "swap", "swap a and b", func() { *first, *second = *second, *first }}
}

func (a *app) openGroupComparison(req action.GroupComparison) {
	s := a.newFigure("compare")
	s.describe = func() (string, action.Flags, figureQuery) {
		req.Oracle, req.Equality = a.oracle, a.equality
		now := req
		return "compare", now.Flags(), func(ctx context.Context) (action.Figure, error) { return a.session.CompareGroups(ctx, now) }
	}
	s.keys = append(a.samplingKeys(&req.Sampling), swapKey(&req.A, &req.B))
	a.push(s)
}

// compareFile asks for a file, and for two of its columns.
func (a *app) compareFile() {
	a.askPath("compare columns of", "a table with a header: CSV, TSV, xlsx, Parquet or JSON", "", func(path string) {
		asked := a.prompt
		a.await(true, func(ctx context.Context) reply {
			columns, err := a.session.FileColumns(ctx, path)
			return func() {
				switch {
				case a.prompt != asked:
				case err != nil:
					a.fail("%v", err)
				case len(columns) < 2:
					a.fail("%s has one column, and a comparison needs two", path)
				default:
					a.prompt = nil
					a.chooseTwo("column", columns, func(first, second string) {
						a.openFileComparison(action.FileComparison{Path: path, A: first, B: second}, columns)
					})
				}
			}
		})
	})
}

func (a *app) openFileComparison(req action.FileComparison, columns []string) {
	s := a.newFigure("compare")
	s.source, s.empty = req.Path, "These columns have no numbers. {a} chooses others."
	s.describe = func() (string, action.Flags, figureQuery) {
		now := req
		return "compare", now.Flags(), func(ctx context.Context) (action.Figure, error) { return a.session.CompareFile(ctx, now) }
	}
	s.keys = []binding{
		{"b", "group by", "group the rows by one more column, or by one less", func() {
			a.chooseName("Group by, or no longer by", columns, func(at int) {
				if used := slices.Index(req.By, columns[at]); used >= 0 {
					req.By = slices.Delete(slices.Clone(req.By), used, used+1)
				} else {
					req.By = append(slices.Clip(req.By), columns[at])
				}
			})
		}},
		{"a", "columns", "choose the two columns again", func() {
			a.chooseTwo("column", columns, func(first, second string) { req.A, req.B = first, second })
		}},
		swapKey(&req.A, &req.B),
		{",", "", "say which decimal mark the file has", func() {
			a.offer("The decimal mark", binding{"p", "", "point", func() { req.Decimal = format.DecimalPoint }},
				binding{"c", "", "comma", func() { req.Decimal = format.DecimalComma }})
		}},
	}
	a.push(s)
}
