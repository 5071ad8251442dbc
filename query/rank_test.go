package query

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand"
	"slices"
	"strings"
	"testing"

	"srmlab/cube"
	"srmlab/query/internal/pick"
)

func criteria(t testing.TB, text string) (by Criteria) {
	t.Helper()
	if err := by.UnmarshalText([]byte(text)); err != nil {
		t.Fatal(err)
	}
	return by
}

// peel numbers fronts as they are defined: by taking away, again and again, the systems that none dominates.
func peel(systems []int, by Criteria, values Values, fronts map[int][]int) {
	for number := 1; len(by) > 0 && len(systems) > 0; number++ {
		var front, rest []int
		for _, s := range systems {
			if slices.ContainsFunc(systems, func(other int) bool {
				var better, worse bool
				for _, c := range by[0] {
					a, b := values[c.Quality][other], values[c.Quality][s]
					better = better || a != b && !math.IsNaN(a) && (math.IsNaN(b) || a > b == c.WantsMost())
					worse = worse || a != b && !math.IsNaN(b) && (math.IsNaN(a) || b > a == c.WantsMost())
				}
				return better && !worse
			}) {
				rest = append(rest, s)
			} else {
				front, fronts[s] = append(front, s), append(fronts[s], number)
			}
		}
		peel(front, by[1:], values, fronts)
		systems = rest
	}
}

func TestRanksFollowTheDefinitionOfFronts(t *testing.T) {
	for seed := range int64(300) {
		r := rand.New(rand.NewSource(seed))
		systems, values, by := pick.Indexes(r.Intn(40)), Values{}, Criteria{nil}
		for i, q := range r.Perm(len(Qualities()))[:1+r.Intn(6)] {
			if i > 0 && r.Intn(3) == 0 {
				by = append(by, nil)
			}
			c := Criterion{Qualities()[q], r.Intn(2) == 0}
			by[len(by)-1] = append(by[len(by)-1], c)
			for range systems {
				values[c.Quality] = append(values[c.Quality], []float64{0, 1, 2, 3, -1, math.NaN()}[r.Intn(6)])
			}
		}
		if read := criteria(t, by.String()); !slices.EqualFunc(read, by, slices.Equal) {
			t.Fatalf("%s is read as %s", by, read)
		}
		want := map[int][]int{}
		peel(systems, by, values, want)
		places, _ := Rank(t.Context(), systems, by, values)
		for i, p := range places {
			ahead := slices.IndexFunc(places, func(other Place) bool { return slices.Compare(want[other.System], want[p.System]) >= 0 })
			if !slices.Equal(p.Fronts, want[p.System]) || p.Rank != ahead+1 || i > 0 && slices.Compare(places[i-1].Fronts, p.Fronts) > 0 {
				t.Fatalf("seed %d by %s: %+v, want the fronts %v and the rank %d", seed, by, p, want[p.System], ahead+1)
			}
		}
	}
}

func TestCriteriaAreReadOrRefusedWithAWayOut(t *testing.T) {
	if got := criteria(t, " Passed:max , size:max + coverage:min").String(); got != "passed,lines:max+line_coverage:min" {
		t.Errorf("got %s", got)
	}
	for text, want := range map[string]string{
		"speed": "there are: passed, lines", "passed > lines": "put a comma", "lines,": "put a comma", "lines+size": "twice", "time:up": "time:min or time:max",
	} {
		if err := new(Criteria).UnmarshalText([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func FuzzCriteria(f *testing.F) {
	f.Add("passed:min, complexity+size,time:max")
	f.Fuzz(func(t *testing.T, text string) {
		var by Criteria
		if by.UnmarshalText([]byte(text)) == nil && !slices.EqualFunc(criteria(t, by.String()), by, slices.Equal) {
			t.Errorf("%q does not survive being spelt", text)
		}
	})
}

func TestFoundSystemsGoByTheCodeThatTheyAdapt(t *testing.T) {
	m := matrixOfCalls(5, 1, func(_, _ int) string { return "1" })
	for i, class := range []string{"A", "A", "A", "B"} {
		m.Systems[i].Origin = cube.Found
		m.Systems[i].Tags = map[string]string{cube.ClassTag: class, cube.DistanceTag: fmt.Sprint(i % 2), cube.Clone1Tag: class, cube.Clone2Tag: "same"}
	}
	values := Values{Passed: {0.5, 1, 1, 0, 0}, Distance: m.Tagged(Distance), Time: {1, 2, 3, 4, 5}, Lines: m.Tagged(Lines)}
	for by, want := range map[string][]int{"time": {1, 3, 4}, "lines": {2, 3, 4}, "passed:min": {0, 3, 4}} {
		if got, _ := m.BestAdapters(t.Context(), pick.Indexes(5), criteria(t, by), values); !slices.Equal(got, want) {
			t.Errorf("by %s the best are %v, want %v", by, got, want)
		}
	}

	m.GroupClones(map[int][2]string{0: {"adapter", "adapter"}, 3: {"adapter", "adapter"}})
	var groups []string
	for system := range m.Systems {
		groups = append(groups, m.GroupOf(system, ByClone1, "")+" "+m.GroupOf(system, ByClone2, ""))
	}
	if want := []string{"T1-1 T2-1", "T1-1 T2-1", "T1-1 T2-1", "T1-2 T2-1", " "}; !slices.Equal(groups, want) {
		t.Errorf("the groups are %q", groups)
	}

	own := cube.Coverage{Reached: []cube.Goal{{Line: 1}, {Line: 2}}}
	both := cube.Union(own, cube.Coverage{Reached: []cube.Goal{{Class: "A", Line: 1}}, Missed: []cube.Goal{{Class: "A", Line: 1, Branch: 1}, {Class: "A", Line: 2}}})
	if got := fmt.Sprintln(m.CoveredShares(0, both)) + fmt.Sprintln(m.CoveredShares(0, own)) + fmt.Sprintln(m.CoveredShares(4, own)); got != "0.5 0\nNaN NaN\n1 1\n" {
		t.Errorf("the shares are\n%s", got)
	}
}

// oneFront is the worst case, in which every pair is compared.
func oneFront(n int) Values {
	r, values := rand.New(rand.NewSource(1)), Values{}
	for range n {
		a, b := r.Float64(), r.Float64()
		values[Lines], values[Paths], values[Time] = append(values[Lines], a), append(values[Paths], b), append(values[Time], -a-b)
	}
	return values
}

func TestRankingCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Rank(ctx, pick.Indexes(1000), criteria(t, "lines+complexity+time"), oneFront(1000)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkRank(b *testing.B) {
	values := oneFront(20_000)
	for _, by := range []string{"lines+complexity,time", "lines+complexity+time"} {
		b.Run(by, func(b *testing.B) {
			for b.Loop() {
				_, _ = Rank(b.Context(), pick.Indexes(20_000), criteria(b, by), values)
			}
		})
	}
}
