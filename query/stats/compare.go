package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// TTest is Welch's two-sided test of the difference of two means.
type TTest struct {
	// Difference is the mean of a less that of b, and Interval is around it.
	Difference float64
	Interval
	T, DF, P float64
}

// Welch tests two independent samples. It needs two values in each, and one sample that is not constant.
func Welch(a, b []float64, c Confidence) TTest {
	meanA, varianceA := moments(a)
	meanB, varianceB := moments(b)
	test := TTest{Difference: meanA - meanB, Interval: noInterval(), T: math.NaN(), DF: math.NaN(), P: math.NaN()}
	m, n := float64(len(a)), float64(len(b))
	square := varianceA/m + varianceB/n
	if !(square > 0) || math.IsInf(square, 0) {
		return test
	}
	shareA, shareB := varianceA/m/square, varianceB/n/square
	test.T, test.DF = test.Difference/math.Sqrt(square), 1/(shareA*shareA/(m-1)+shareB*shareB/(n-1))
	student := distuv.StudentsT{Sigma: 1, Nu: test.DF}
	reach := -student.Quantile(c.tail()) * math.Sqrt(square)
	test.P, test.Interval = 2*student.CDF(-math.Abs(test.T)), Interval{test.Difference - reach, test.Difference + reach}
	return test
}

// exactBelow is the size of sample from which the test of ranks is approximate, as in R.
const exactBelow = 50

// RankTest is the two-sided Mann-Whitney test, with Vargha and Delaney's effect size.
type RankTest struct {
	// U counts the pairs in which a is larger, and A12 is the share of those in which b is. Ties count half.
	U, A12 float64
	// P is twice the smaller tail. If Exact, that is over every way to deal out the
	// values, tied or not. Otherwise it is normal, corrected for ties and continuity.
	P     float64
	Exact bool
}

// MannWhitney tests two independent samples. It needs a value in each.
func MannWhitney(a, b []float64) RankTest {
	if len(a) == 0 || len(b) == 0 {
		return RankTest{U: math.NaN(), A12: math.NaN(), P: math.NaN()}
	}
	runs, doubled := ties(sorted(a), sorted(b))
	m, n := float64(len(a)), float64(len(b))
	test := RankTest{U: float64(doubled)/2 - m*(m+1)/2, Exact: max(len(a), len(b)) < exactBelow || len(runs) == 1}
	switch test.A12 = (m*n - test.U) / (m * n); {
	case len(runs) == 1:
		test.P = 1
	case test.Exact:
		test.P = min(1, 2*smallerTail(runs, len(a), len(b), doubled))
	default:
		tied := 0.0
		for _, size := range runs {
			tied += math.Pow(float64(size), 3) - float64(size)
		}
		deviation := math.Sqrt(m * n / 12 * (m + n + 1 - tied/((m+n)*(m+n-1))))
		test.P = min(1, 2*distuv.UnitNormal.CDF((0.5-math.Abs(test.U-m*n/2))/deviation))
	}
	return test
}

// ties returns the size of each run of equal values in two sorted samples, and
// the sum of a's ranks, doubled so that it is whole.
func ties(a, b []float64) (runs []int, doubled int) {
	for i, j := 0, 0; i < len(a) || j < len(b); {
		var least float64
		if j == len(b) || i < len(a) && a[i] < b[j] {
			least = a[i]
		} else {
			least = b[j]
		}
		first, before := i, i+j
		for i < len(a) && a[i] == least {
			i++
		}
		for j < len(b) && b[j] == least {
			j++
		}
		runs, doubled = append(runs, i+j-before), doubled+(i-first)*(before+1+i+j)
	}
	return runs, doubled
}

// smallerTail counts the ways in which m of the m + n doubled ranks have each sum.
func smallerTail(runs []int, m, n, observed int) float64 {
	ways := make([][]float64, m+1)
	for taken := range ways {
		ways[taken] = make([]float64, taken*(2*(m+n)-taken+1)+1)
	}
	ways[0][0] = 1
	seen := 0
	for _, size := range runs {
		rank := 2*seen + size + 1
		for range size {
			seen++
			for taken := min(seen, m); taken >= max(1, seen-n); taken-- {
				for sum, count := range ways[taken-1] {
					if count > 0 {
						ways[taken][sum+rank] += count
					}
				}
			}
		}
	}
	var below, above, all float64
	for sum, count := range ways[m] {
		if all += count; sum <= observed {
			below += count
		}
		if sum >= observed {
			above += count
		}
	}
	return min(below, above) / all
}
