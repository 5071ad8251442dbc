package stats

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// maxResampled is the largest sample that is resampled. The means of a larger
// one are taken to be normal, which is where the bootstrap converges.
const maxResampled = 20_000

// Interval is a confidence interval.
type Interval struct{ Low, High float64 }

func noInterval() Interval { return Interval{math.NaN(), math.NaN()} }

// Confidence says how intervals are made. Its zero fields mean 95%, 2,000 resamples and the seed 0.
type Confidence struct {
	// Level is in percent.
	Level     float64
	Resamples int
	Seed      uint64
}

// WithDefaults fills in the zero fields.
func (c Confidence) WithDefaults() Confidence {
	return Confidence{cmp.Or(c.Level, 95), cmp.Or(c.Resamples, 2000), c.Seed}
}

// tail is the chance that is left out at each end.
func (c Confidence) tail() float64 { return (100 - c.WithDefaults().Level) / 200 }

// Bootstrap returns the percentile interval of a sample's mean. It depends on
// the seed and the values, and not on their order. One value has none.
func (c Confidence) Bootstrap(ctx context.Context, sample []float64) (Interval, error) {
	xs := sorted(sample)
	mean, variance := moments(xs)
	switch {
	case len(xs) < 2:
		return noInterval(), nil
	case variance == 0 || len(xs) > maxResampled:
		reach := -distuv.UnitNormal.Quantile(c.tail()) * math.Sqrt(variance/float64(len(xs)))
		return Interval{mean - reach, mean + reach}, nil
	}
	random, means := rand.New(rand.NewPCG(c.Seed, 0)), make([]float64, c.WithDefaults().Resamples)
	for i := range means {
		if i%64 == 0 && ctx.Err() != nil {
			return noInterval(), ctx.Err()
		}
		sum := 0.0
		for range xs {
			sum += xs[random.IntN(len(xs))]
		}
		means[i] = sum / float64(len(xs))
	}
	slices.Sort(means)
	return Interval{quantile(means, c.tail()), quantile(means, 1-c.tail())}, nil
}
