package query

import (
	"context"
	"math"
	"slices"

	"srmlab/cube"
	"srmlab/query/internal/pick"
)

// Values has, for each quality, a number for every system of a matrix. NaN is unknown.
type Values map[Quality][]float64

// Place is where a ranking puts a system.
type Place struct {
	System int
	// Rank is one more than the number of systems that are ahead, so systems that tie share it.
	Rank int
	// Fronts has its Pareto front at each priority, from 1, among those that share its fronts at the higher ones.
	Fronts []int
}

// Rank orders systems by non-dominated sorting. The criteria of the highest priority divide them into fronts, those of
// the next divide each front, and so on. An unknown value is worse than any other. Systems that tie keep their order.
func Rank(ctx context.Context, systems []int, by Criteria, values Values) ([]Place, error) {
	places := make([]Place, len(systems))
	for i, system := range systems {
		places[i].System = system
	}
	divideFronts(ctx, places, 1, by, values)
	return places, ctx.Err()
}

func divideFronts(ctx context.Context, places []Place, rank int, by Criteria, values Values) {
	if len(by) == 0 {
		for i := range places {
			places[i].Rank = rank
		}
		return
	}
	costs := make([][]float64, len(places))
	for i, p := range places {
		for _, c := range by[0] {
			costs[i] = append(costs[i], c.cost(values[c.Quality][p.System]))
		}
	}
	for i, front := range frontsOf(ctx, costs) {
		places[i].Fronts = append(places[i].Fronts, front)
	}
	slices.SortStableFunc(places, func(a, b Place) int { return slices.Compare(a.Fronts, b.Fronts) })
	for from, to := 0, 0; from < len(places); from = to {
		for to < len(places) && slices.Equal(places[to].Fronts, places[from].Fronts) {
			to++
		}
		divideFronts(ctx, places[from:to], rank+from, by[1:], values)
	}
}

// cost is least for the best value.
func (c Criterion) cost(value float64) float64 {
	switch {
	case math.IsNaN(value):
		return math.Inf(1)
	case c.WantsMost():
		return -value
	}
	return value
}

// frontsOf numbers each point's front. In lexical order a point comes after all that dominate it, and if some front
// does then each earlier one does too, so a binary search finds its own.
func frontsOf(ctx context.Context, points [][]float64) []int {
	order, numbers := pick.Indexes(len(points)), make([]int, len(points))
	slices.SortFunc(order, func(a, b int) int { return slices.Compare(points[a], points[b]) })
	var fronts [][]float64 // each has its distinct points end to end
	for n, i := range order {
		if n%256 == 255 && ctx.Err() != nil {
			break
		}
		if n > 0 && slices.Equal(points[i], points[order[n-1]]) {
			numbers[i] = numbers[order[n-1]]
			continue
		}
		at, _ := slices.BinarySearchFunc(fronts, points[i], dominance)
		if at == len(fronts) {
			fronts = append(fronts, nil)
		}
		fronts[at], numbers[i] = append(fronts[at], points[i]...), at+1
	}
	return numbers
}

// dominance is -1 if a front has a point that is nowhere worse than a later one, and otherwise 1.
func dominance(front, point []float64) int {
	for at := len(front) - len(point); at >= 0; at -= len(point) {
		i := 1
		for i < len(point) && front[at+i] <= point[i] {
			i++
		}
		if i == len(point) {
			return -1
		}
		if len(point) == 2 {
			break // the last point is the front's best in the second criterion
		}
	}
	return 1
}

// BestAdapters leaves one of the systems that adapt each class: the one that passes most, unless the criteria say how
// that counts, then the first by the criteria, then the closest. Values must have Passed and Distance.
func (m *Matrix) BestAdapters(ctx context.Context, systems []int, by Criteria, values Values) (kept []int, err error) {
	if !by.Has(Passed) {
		by = slices.Concat(Criteria{{{Quality: Passed}}}, by)
	}
	by = slices.Concat(by, Criteria{{{Quality: Distance}}})
	classes := map[[2]string][]int{}
	for _, system := range systems {
		if s := m.Systems[system]; s.Origin == cube.Found && s.Tags[cube.ClassTag] != "" {
			class := [2]string{s.Tags[cube.ArtifactTag], s.Tags[cube.ClassTag]}
			classes[class] = append(classes[class], system)
		} else {
			kept = append(kept, system)
		}
	}
	for _, adapters := range classes {
		places, err := Rank(ctx, adapters, by, values)
		if err != nil {
			return nil, err
		}
		kept = append(kept, places[0].System)
	}
	slices.Sort(kept)
	return kept, nil
}
