package value

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// shape is a value with its finite numbers taken out, so that values of one
// skeleton can be compared number by number.
type shape struct {
	skeleton string
	numbers  []number
}

// number is an integer or a float, with the float nearest to it and any imaginary part.
type number struct {
	Value
	nearest, imaginary float64
}

// shape has no numbers where tolerance cannot apply.
func (r Rule) shape(o Output) shape {
	if r.Tolerance == 0 || o.Outcome != Returned {
		return shape{}
	}
	v, err := Parse(o.Text)
	if err != nil {
		return shape{}
	}
	return r.hollow(r.normal(v, false))
}

func (r Rule) hollow(v Value) shape {
	n, hole := number{Value: v}, "#"
	if v.Kind == Complex {
		n = number{Value: v.Items[0], imaginary: v.Items[1].Number}
	}
	if r.StrictNumbers {
		hole += strconv.Itoa(int(v.Kind))
	}
	finite := func(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }
	switch nearest, numeric := n.Real(); {
	case numeric && finite(n.Number) && finite(n.imaginary):
		n.nearest = nearest.Number
		return shape{hole, []number{n}}
	case numeric || len(v.Items) == 0:
		return shape{skeleton: r.normal(v, !r.StrictNumbers).String()}
	}
	var parts []shape
	for _, item := range v.Items {
		parts = append(parts, r.hollow(item))
	}
	if v.paired() {
		for i := range len(parts) / 2 {
			parts[i] = joined("", parts[2*i:2*i+2])
		}
		parts = parts[:len(parts)/2]
	}
	// Unordered parts go by skeleton first, so that near numbers get the same place.
	if !v.isSequence() || r.IgnoreOrder {
		slices.SortFunc(parts, func(a, b shape) int {
			return cmp.Or(strings.Compare(a.skeleton, b.skeleton), slices.CompareFunc(a.numbers, b.numbers, compareNumbers))
		})
	}
	return joined(strconv.Itoa(int(v.Kind)), parts)
}

func joined(kind string, parts []shape) (s shape) {
	skeletons := make([]string, len(parts))
	for i, part := range parts {
		skeletons[i], s.numbers = part.skeleton, append(s.numbers, part.numbers...)
	}
	s.skeleton = kind + "(" + strings.Join(skeletons, ",") + ")"
	return s
}

func compareNumbers(a, b number) int {
	if a.nearest != b.nearest {
		return cmp.Compare(a.nearest, b.nearest)
	}
	x, _ := a.Integer()
	y, _ := b.Integer()
	return cmp.Or(compare(x, y), cmp.Compare(a.imaginary, b.imaginary))
}

// near compares two shapes of one skeleton.
func (r Rule) near(a, b shape) bool {
	return slices.EqualFunc(a.numbers, b.numbers, func(x, y number) bool {
		t := tolerance{absolute: r.Tolerance}
		return t.near(x.Value, y.Value) && math.Abs(x.imaginary-y.imaginary) <= r.Tolerance
	})
}

// link is one output in a chain.
type link struct {
	shape
	text  string
	index int
}

// groups is a disjoint-set forest of outputs.
type groups struct {
	parent []int
	// integers has a group's integer at each place of its skeleton, or "" where it has only floats.
	integers [][]string
}

func (g *groups) root(i int) int {
	for g.parent[i] != i {
		g.parent[i] = g.parent[g.parent[i]]
		i = g.parent[i]
	}
	return i
}

// join merges two groups unless their integers disagree.
func (g *groups) join(a, b int) {
	a, b = g.root(a), g.root(b)
	if slices.EqualFunc(g.integers[a], g.integers[b], func(x, y string) bool { return x == y || x == "" || y == "" }) {
		for i, text := range g.integers[b] {
			g.integers[a][i] = cmp.Or(g.integers[a][i], text)
		}
		g.parent[b] = a
	}
}

// Chain groups the outputs of one row under the whole rule, and returns for each
// the index of one in its group. Tolerance is not transitive, so neighbours are
// chained, though never so far that two different integers meet.
func (r Rule) Chain(outputs []Output) []int {
	g := &groups{make([]int, len(outputs)), make([][]string, len(outputs))}
	byKey, bySkeleton := map[string]int{}, map[string][]link{}
	for i, o := range outputs {
		s, key := r.shape(o), r.Key(o)
		g.parent[i] = i
		for _, n := range s.numbers {
			g.integers[i] = append(g.integers[i], n.Text)
		}
		// Equal outputs join first, so that 2.0 cannot carry 2 into the group of 3.
		if equal, seen := byKey[key]; seen {
			g.join(equal, i)
		}
		if byKey[key] = i; s.numbers != nil {
			bySkeleton[s.skeleton] = append(bySkeleton[s.skeleton], link{s, o.Text, i})
		}
	}
	for _, links := range bySkeleton {
		if len(links) > 1 && slices.ContainsFunc(links, func(l link) bool {
			return slices.ContainsFunc(l.numbers, func(n number) bool { return n.Kind == Float })
		}) {
			r.sweep(links, g)
		}
	}
	for i := range g.parent {
		g.parent[i] = g.root(i)
	}
	return g.parent
}

// sweep joins the near ones among links of one skeleton. It sorts them by one
// place, so that each need only be compared with those in reach there.
func (r Rule) sweep(links []link, g *groups) {
	place := r.widestPlace(links)
	slices.SortFunc(links, func(a, b link) int {
		return cmp.Or(compareNumbers(a.numbers[place], b.numbers[place]), strings.Compare(a.text, b.text))
	})
	// past[i] ends the run of links from i that are known to be in one group.
	past := make([]int, len(links))
	for i, a := range slices.Backward(links) {
		past[i] = i + 1
		at := a.numbers[place].nearest
		// The slack is for integers that were rounded to floats.
		reach := at + r.Tolerance + math.Abs(at)*0x1p-50
		for j := i + 1; j < len(links) && !(links[j].numbers[place].nearest > reach); {
			b := links[j]
			if g.root(a.index) != g.root(b.index) && r.near(a.shape, b.shape) {
				g.join(a.index, b.index)
			}
			if g.root(a.index) != g.root(b.index) {
				j++
				continue
			}
			if past[i] == j {
				past[i] = past[j]
			}
			j = past[j]
		}
	}
}

// widestPlace returns the place at which the fewest links are in reach of each other.
func (r Rule) widestPlace(links []link) (best int) {
	fewest := math.MaxInt
	for place := range links[0].numbers {
		buckets, pairs := map[float64]int{}, 0
		for _, l := range links {
			bucket := math.Floor(l.numbers[place].nearest / r.Tolerance)
			pairs += buckets[bucket]
			buckets[bucket]++
		}
		if pairs < fewest {
			best, fewest = place, pairs
		}
		if fewest < len(links) {
			break
		}
	}
	return best
}
