package stats

import (
	"context"
	"math"
	"slices"
	"testing"
)

// These are the two groups of R's sleep data. The expected figures are from SciPy 1.18.
var (
	sleepA = []float64{0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0}
	sleepB = []float64{1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4}
	nan    = math.NaN()
)

func near(t *testing.T, within float64, got []float64, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= within || math.IsNaN(a) && math.IsNaN(b) }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func series(n int, at func(int) int) (xs []float64) {
	for i := range n {
		xs = append(xs, float64(at(i)))
	}
	return xs
}

func TestDescribe(t *testing.T) {
	of := func(xs ...float64) []float64 {
		d := Describe(xs)
		return []float64{float64(d.N), d.Min, d.Q25, d.Median, d.Q75, d.Max, d.Mean, d.SD}
	}
	near(t, 1e-9, of(sleepA...), 10, -1.6, -0.175, 0.35, 1.7, 3.7, 0.75, 1.7890096577591623)
	near(t, 0, of(3), 1, 3, 3, 3, 3, 3, 3, nan)
	near(t, 0, of(), 0, nan, nan, nan, nan, nan, nan, nan)
}

func TestWelch(t *testing.T) {
	of := func(a, b []float64, level float64) []float64 {
		w := Welch(a, b, Confidence{Level: level})
		return []float64{w.Difference, w.T, w.DF, w.P, w.Low, w.High}
	}
	near(t, 1e-9, of(sleepA, sleepB, 0), -1.58, -1.8608134674868526, 17.776473516178488, 0.0793941401873583, -3.3654832307117104, 0.20548323071171137)
	near(t, 1e-9, of(sleepA, sleepB, 99)[4:], -4.027632919919039, 0.86763291991904)
	near(t, 1e-9, of([]float64{0.1, 0.1, 0.1}, []float64{0.7, 0.7, 0.7}, 0), -0.6, nan, nan, nan, nan, nan)
	near(t, 1e-9, of([]float64{1}, sleepA, 0), 0.25, nan, nan, nan, nan, nan)
	near(t, 0, of(nil, sleepA, 0), nan, nan, nan, nan, nan, nan)
}

func TestMannWhitney(t *testing.T) {
	for name, c := range map[string]struct {
		a, b      []float64
		u, p, a12 float64
		exact     bool
	}{
		"no ties":       {[]float64{19, 22, 16, 29, 24}, []float64{20, 11, 17, 12}, 17, 0.1111111111111111, 0.15, true},
		"a few ties":    {sleepA, sleepB, 25.5, 0.0658165364047717, 0.745, true},
		"skewed ties":   {[]float64{1, 2, 2, 3, 3, 3, 3}, []float64{3, 4, 4, 2}, 7, 0.2727272727272727, 0.75, true},
		"largest exact": {series(49, func(i int) int { return 2 * i }), series(49, func(i int) int { return 2*i + 21 }), 741, 0.0009595747152989115, 1 - 741.0/2401, true},
		"large":         {series(60, func(i int) int { return i % 7 }), series(50, func(i int) int { return i % 9 }), 1208, 0.07778303533901786, 1 - 1208.0/3000, false},
		"all alike":     {make([]float64, 100), make([]float64, 100), 5000, 1, 0.5, true},
		"empty":         {nil, sleepA, nan, nan, nan, false},
	} {
		t.Run(name, func(t *testing.T) {
			got, swapped := MannWhitney(c.a, c.b), MannWhitney(c.b, c.a)
			near(t, 1e-12, []float64{got.U, got.P, got.A12, swapped.P, swapped.A12}, c.u, c.p, c.a12, c.p, 1-c.a12)
			if got.Exact != c.exact {
				t.Errorf("exact is %t", got.Exact)
			}
		})
	}
}

func TestBootstrap(t *testing.T) {
	of := func(c Confidence, xs []float64) []float64 {
		in, err := c.Bootstrap(t.Context(), xs)
		if err != nil {
			t.Fatal(err)
		}
		return []float64{in.Low, in.High}
	}
	near(t, 0.02, of(Confidence{Resamples: 200_000}, sleepA), -0.26, 1.83)
	near(t, 0, of(Confidence{}, sleepA), of(Confidence{}, sorted(sleepA))...)
	if slices.Equal(of(Confidence{Seed: 1}, sleepA), of(Confidence{Seed: 2}, sleepA)) {
		t.Error("the seed changes nothing")
	}
	near(t, 0, of(Confidence{}, []float64{0.1, 0.1, 0.1}), 0.1, 0.1)
	near(t, 0, of(Confidence{}, []float64{1}), nan, nan)
	near(t, 1e-6, of(Confidence{}, series(40_000, func(i int) int { return i % 2 })), 0.4951, 0.5049)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (Confidence{}).Bootstrap(ctx, sleepA); err == nil {
		t.Error("it went on when cancelled")
	}
}
