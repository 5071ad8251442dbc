package value

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// sequences aligns two lists, so that one inserted item is one change.
func (d *differ) sequences(path string, a, b []Value) {
	x, y := d.keys(a, asWritten), d.keys(b, asWritten)
	unlike := func(i, j int) bool { return x[i] != y[j] && (d.rule.Tolerance == 0 || !d.alike(a[i], b[j])) }
	byPlace, first := max(len(a), len(b))-min(len(a), len(b)), -1
	for i := min(len(a), len(b)) - 1; i >= 0; i-- {
		if unlike(i, i) {
			byPlace, first = byPlace+1, i
		}
	}
	if first >= 0 && len(a) == len(b) && slices.Equal(slices.Sorted(slices.Values(x)), slices.Sorted(slices.Values(y))) {
		from := func(items []Value) Excerpt {
			text := Value{Kind: List, Items: items[first:min(len(items), first+maxExcerpt)]}.Literal()
			if first > 0 {
				text = "[…, " + text[1:]
			}
			return whole(text)
		}
		d.add(Change{Path: path, Kind: Reordered, A: from(a), B: from(b), Note: fmt.Sprintf("the same items in another order, from [%d]", first)})
		return
	}
	var hunks []lcs.Diff
	if d.rule.Tolerance > 0 {
		hunks = lcs.DiffLines(d.keys(a, d.coarse), d.keys(b, d.coarse))
	} else {
		hunks = lcs.DiffLines(x, y)
	}
	aligned := 0
	for _, h := range hunks {
		aligned += max(h.End-h.Start, h.ReplEnd-h.ReplStart)
	}
	if byPlace <= aligned {
		hunks = []lcs.Diff{{End: len(a), ReplEnd: len(b)}}
	}
	i, j := 0, 0
	for _, h := range append(hunks, lcs.Diff{End: len(a), ReplEnd: len(b)}) {
		for ; i < h.End && j < h.ReplEnd; i, j = i+1, j+1 {
			if unlike(i, j) {
				d.values(index(path, i), a[i], b[j])
			}
		}
		for ; i < h.End; i++ {
			d.report(index(path, i), Removed, a[i], Value{}, "")
		}
		for ; j < h.ReplEnd; j++ {
			d.report(index(path, j), Added, Value{}, b[j], "")
		}
	}
}

func (d *differ) keys(items []Value, view func(Value) Value) []string {
	keys := make([]string, len(items))
	for i, item := range items {
		keys[i] = d.key(view(item))
	}
	return keys
}

func asWritten(v Value) Value { return v }

// coarse rounds numbers to well above the tolerance, so that most near ones align.
func (d *differ) coarse(v Value) Value {
	if n, ok := v.Real(); ok && v.Kind != Bool {
		return float(math.Round(n.Number / (d.rule.Tolerance * 8)))
	}
	items := make([]Value, len(v.Items))
	for i, item := range v.Items {
		items[i] = d.coarse(item)
	}
	v.Items = items
	return v
}

// bags compares items whose order does not count. A set's have no path of their own.
func (d *differ) bags(path string, a, b Value) {
	x, y := d.keys(a.Items, asWritten), d.keys(b.Items, asWritten)
	left, right := surplus(x, y), surplus(y, x)
	if d.rule.Tolerance > 0 {
		left, right = d.withoutNear(a.Items, b.Items, left, right)
	}
	place := func(i int) string {
		if a.Kind == Set {
			return path
		}
		return index(path, i)
	}
	for _, i := range left {
		d.report(place(i), Removed, a.Items[i], Value{}, "")
	}
	for _, j := range right {
		d.report(place(j), Added, Value{}, b.Items[j], "")
	}
}

// surplus returns the indexes of the keys that have no partner among others.
func surplus(keys, others []string) (indexes []int) {
	counts := map[string]int{}
	for _, key := range others {
		counts[key]++
	}
	for i, key := range keys {
		if counts[key]--; counts[key] < 0 {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// withoutNear drops the pairs of items that are within the tolerance, walking both in order of size.
func (d *differ) withoutNear(a, b []Value, x, y []int) (left, right []int) {
	var shapes [2]map[int]shape
	for side, indexes := range [][]int{x, y} {
		shapes[side] = map[int]shape{}
		for _, i := range indexes {
			shapes[side][i] = d.rule.hollow(d.rule.normal([][]Value{a, b}[side][i], false))
		}
		slices.SortStableFunc(indexes, func(i, j int) int { return bySize(shapes[side][i], shapes[side][j]) })
	}
	for len(x) > 0 && len(y) > 0 {
		switch {
		case d.alike(a[x[0]], b[y[0]]):
			x, y = x[1:], y[1:]
		case bySize(shapes[0][x[0]], shapes[1][y[0]]) < 0:
			left, x = append(left, x[0]), x[1:]
		default:
			right, y = append(right, y[0]), y[1:]
		}
	}
	return slices.Sorted(slices.Values(append(left, x...))), slices.Sorted(slices.Values(append(right, y...)))
}

func bySize(a, b shape) int {
	return cmp.Or(cmp.Compare(a.skeleton, b.skeleton), slices.CompareFunc(a.numbers, b.numbers, compareNumbers))
}
