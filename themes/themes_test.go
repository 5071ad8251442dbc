package themes

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

type vector [3]float64

func (v vector) times(m [3]vector) (out vector) {
	for i, row := range m {
		out[i] = max(0, row[0]*v[0]+row[1]*v[1]+row[2]*v[2])
	}
	return out
}

func linear(t *testing.T, colour string) (v vector) {
	var rgb [3]int
	if _, err := fmt.Sscanf(colour, "#%02x%02x%02x", &rgb[0], &rgb[1], &rgb[2]); err != nil {
		t.Fatalf("%q: %v", colour, err)
	}
	for i, n := range rgb {
		if v[i] = float64(n) / 255 / 12.92; n > 10 {
			v[i] = math.Pow((float64(n)/255+0.055)/1.055, 2.4)
		}
	}
	return v
}

// toXYZ is scaled so that white is 1, 1, 1.
var toXYZ = [3]vector{{0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0177, 0.1095, 0.8728}}

// contrast is the ratio that WCAG defines.
func contrast(a, b vector) float64 {
	x, y := a.times(toXYZ)[1]+0.05, b.times(toXYZ)[1]+0.05
	return max(x/y, y/x)
}

// distance is ΔE in CIELAB, where about 2 is just noticeable.
func distance(a, b vector) float64 {
	lab := func(v vector) vector {
		v = v.times(toXYZ)
		x, y, z := math.Cbrt(v[0]), math.Cbrt(v[1]), math.Cbrt(v[2])
		return vector{116*y - 16, 500 * (x - y), 200 * (y - z)}
	}
	p, q := lab(a), lab(b)
	return math.Hypot(math.Hypot(p[0]-q[0], p[1]-q[1]), p[2]-q[2])
}

// sights are the simulations of Machado, Oliveira and Fernandes at full severity.
var sights = map[string][3]vector{
	"full colour":  {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
	"protanopia":   {{0.152286, 1.052583, -0.204868}, {0.114503, 0.786281, 0.099216}, {-0.003882, -0.048116, 1.051998}},
	"deuteranopia": {{0.367322, 0.860646, -0.227968}, {0.280085, 0.672501, 0.047413}, {-0.011820, 0.042940, 0.968881}},
}

func coloured(t *testing.T) (all []Palette) {
	for _, name := range Names() {
		if p, err := Named(name); err != nil {
			t.Fatal(err)
		} else if name != Mono {
			all = append(all, p)
		}
	}
	return all
}

func TestEveryInkIsReadableOnTheBackgroundAndOnTheCursorsRow(t *testing.T) {
	for _, p := range coloured(t) {
		for _, ink := range []string{p.Text, p.Dim, p.Accent, p.Oracle, p.Pass, p.Fail, p.Warn} {
			for _, paper := range []string{p.Background, p.Row} {
				if ratio := contrast(linear(t, ink), linear(t, paper)); ratio < 4.5 {
					t.Errorf("%s: %s on %s has a contrast of %.2f", p.Name, ink, paper, ratio)
				}
			}
		}
		if err := p.Set("syntax", p.Syntax); err != nil {
			t.Error(err)
		}
	}
}

// The ordinary palettes fail the same measure, which shows that it can fail.
func TestVerdictsStayApartForTheColourBlind(t *testing.T) {
	for _, p := range coloured(t) {
		least := math.Inf(1)
		for _, sight := range sights {
			for _, pair := range [][2]string{{p.Pass, p.Fail}, {p.Pass, p.Warn}, {p.Fail, p.Warn}} {
				least = min(least, distance(linear(t, pair[0]).times(sight), linear(t, pair[1]).times(sight)))
			}
		}
		t.Logf("%s: ΔE %.0f", p.Name, least)
		if safe := strings.HasPrefix(p.Name, "colorblind"); safe != (least >= 20) {
			t.Errorf("%s: the nearest two of pass, fail and warn are ΔE %.1f apart", p.Name, least)
		}
	}
}
