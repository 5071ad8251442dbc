package chart

import (
	"math"
	"strconv"
)

// scale is the range of a chart's axis. Its ticks are at multiples of unit.
type scale struct{ low, high, unit float64 }

// around returns a scale with round ends.
func around(least, most float64) scale {
	if least == most {
		least, most = min(least, 0), max(most, 0)
	}
	if least == most {
		most = 1
	}
	step := roundStep(most/10 - least/10)
	return scale{math.Floor(least/step+1e-9) * step, math.Ceil(most/step-1e-9) * step, step}
}

// roundStep returns the least of 1, 2 and 5 times a power of ten that is at least n.
func roundStep(n float64) float64 {
	if !(n > 1e-300) || math.IsInf(n, 0) {
		return 1
	}
	power := math.Pow10(int(math.Floor(math.Log10(n))))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= n*(1-1e-9) {
			return factor * power
		}
	}
	return 10 * power
}

// share is a number's place on the scale, from 0 to 1.
func (s scale) share(v float64) float64 {
	share := (v - s.low) / (s.high - s.low)
	if math.IsNaN(share) {
		return 0
	}
	return max(0, min(share, 1))
}

type tick struct {
	share float64
	text  string
}

// ticks returns as many as have room on an axis that is so many characters long.
func (s scale) ticks(characters int) (ticks []tick) {
	for _, factor := range []float64{1, 2, 5, 10, 20, 50} {
		step, widest := s.unit*factor, 0
		ticks = nil
		for i, first := 0.0, math.Ceil(s.low/step-1e-9); i <= maxBins && first+i <= s.high/step+1e-9; i++ {
			v := (first + i) * step
			ticks = append(ticks, tick{s.share(v), tickText(v, step)})
			widest = max(widest, len(ticks[len(ticks)-1].text))
		}
		if float64(characters)*step/(s.high-s.low) >= float64(widest+3) {
			break
		}
	}
	return ticks
}

func tickText(v, step float64) string {
	switch {
	case v == 0:
		return "0"
	case step < 1e-5 || step >= 1e7:
		return strconv.FormatFloat(v, 'g', 12, 64)
	}
	return strconv.FormatFloat(v, 'f', max(0, -int(math.Floor(math.Log10(step)+1e-9))), 64)
}
