package draw

import (
	"math"

	"charm.land/lipgloss/v2"
)

// Heat returns a function that gives the background for a share from 0, which has none, to 1.
// The blues are among a terminal's 256 colours, since a blend loses its order when it is rounded to those.
func (p *Pen) Heat() func(share float64) Paint {
	blues := []string{"#00005f", "#000087", "#0000af", "#005faf"}
	if _, green, _, _ := lipgloss.Color(p.Palette.Background).RGBA(); green > 0x8000 {
		blues = []string{"#d7ffff", "#afd7ff", "#87d7ff", "#5fafff"}
	}
	paints := []Paint{""}
	for _, blue := range blues {
		paints = append(paints, paint(lipgloss.NewStyle().Background(lipgloss.Color(blue))))
	}
	if p.Colourless() {
		clear(paints)
	}
	return func(share float64) Paint { return paints[int(math.Round(share*float64(len(blues))))] }
}
