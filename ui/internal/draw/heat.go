package draw

import (
	"math"

	"charm.land/lipgloss/v2"
)

// heatSteps are the backgrounds of a heat map. They go less than half the way
// from the palette's background to its accent, so that text stays readable.
const heatSteps = 6

// Heat returns a function that gives the background for a share from 0, which has none, to 1.
func (p *Pen) Heat() func(share float64) Paint {
	if p.Colourless() {
		return func(float64) Paint { return "" }
	}
	paints := make([]Paint, heatSteps+1)
	for i, colour := range lipgloss.Blend1D(heatSteps*5/2, lipgloss.Color(p.Palette.Background), lipgloss.Color(p.Palette.Accent))[1 : heatSteps+1] {
		paints[i+1] = paint(lipgloss.NewStyle().Background(colour))
	}
	return func(share float64) Paint { return paints[int(math.Round(share*heatSteps))] }
}
