// Package stats describes samples of numbers, and compares two of them.
//
// A sample is a slice of finite numbers in any order, and is never changed. A
// figure that does not exist for a sample, such as the deviation of one value,
// is NaN.
package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Summary describes a sample. SD divides by N − 1.
type Summary struct {
	N                          int
	Min, Q25, Median, Q75, Max float64
	Mean, SD                   float64
}

// Describe summarises a sample, with the quartiles of R and NumPy.
func Describe(sample []float64) Summary {
	xs := sorted(sample)
	mean, variance := moments(xs)
	return Summary{
		N: len(xs), Min: quantile(xs, 0), Q25: quantile(xs, 0.25), Median: quantile(xs, 0.5), Q75: quantile(xs, 0.75), Max: quantile(xs, 1),
		Mean: mean, SD: math.Sqrt(variance),
	}
}

func sorted(sample []float64) []float64 {
	xs := slices.Clone(sample)
	slices.Sort(xs)
	return xs
}

// quantile is Hyndman and Fan's type 7, which gonum lacks.
func quantile(sorted []float64, p float64) float64 {
	if len(sorted) == 0 {
		return math.NaN()
	}
	whole, part := math.Modf(p * float64(len(sorted)-1))
	low := sorted[int(whole)]
	if part == 0 {
		return low
	}
	return low + part*(sorted[int(whole)+1]-low)
}

// moments gives a constant sample no variance at all, where rounding would leave enough for a huge t.
func moments(sample []float64) (mean, variance float64) {
	switch {
	case len(sample) == 0:
		return math.NaN(), math.NaN()
	case len(sample) == 1:
		return sample[0], math.NaN()
	case slices.Min(sample) == slices.Max(sample):
		return sample[0], 0
	}
	return stat.MeanVariance(sample, nil)
}
