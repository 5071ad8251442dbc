package chart

import (
	"encoding/xml"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

var plain = &draw.Pen{Ruler: show.Ruler{Method: ansi.GraphemeWidth}}

func wantLines(t *testing.T, c *Chart, width, height int, want ...string) {
	t.Helper()
	got := c.Lines(plain, width, height).String()
	if !strings.Contains(got, strings.Join(want, "\n")+"\n") {
		t.Errorf("got\n%s\nwant\n%s", got, strings.Join(want, "\n"))
	}
}

func TestBarsGrowFromZero(t *testing.T) {
	wantLines(t, OfBars("t", "x", "", []Bar{
		{Name: Name{Label: "a"}, Value: 15, Text: "15"}, {Name: Name{Label: "b"}, Value: -4, Text: "-4"},
		{Name: Name{Label: "c"}, Value: 0.001, Text: "0+"}, {Name: Name{Label: "d"}, Value: math.NaN(), Text: "no"},
	}), 28, 24,
		" a │    ███████████████ 15",
		" b │████ -4",
		" c │    ▏ 0+",
		" d │ no")
}

func TestABoxHasWhiskersAndOutliers(t *testing.T) {
	wantLines(t, OfSamples(Box, "t", "x", []Sample{{Name{Label: "a"}, []float64{0, 2, 4, 6, 20}}}), 54, 4,
		" a │├───▒▒▒▒┃▒▒▒▒                          • median 4")
}

func TestAValueOnAnEdgeStartsItsBin(t *testing.T) {
	c := OfSamples(Histogram, "t", "x", []Sample{{Values: []float64{0, 0.1, 0.3, 0.3, 0.6, 0.7}}})
	if want := []int{1, 1, 0, 2, 0, 0, 1, 1}; !slices.Equal(c.rows[0].counts, want) {
		t.Errorf("got %v, want %v", c.rows[0].counts, want)
	}
}

func TestTooManyRowsAreCounted(t *testing.T) {
	wantLines(t, OfBars("t", "x", "", make([]Bar, maxRows+7)), 80, 24, " the first 500 are drawn, and 7 more left out")
}

func TestAnyChartFitsItsWidthAndIsXML(t *testing.T) {
	texts := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"</text><script>", "\x1b[31m\x00\n", "\uffff\xff", strings.Repeat("漢", 90)}))
	numbers := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-5, 5), rapid.Just(0.0))
	rapid.Check(t, func(t *rapid.T) {
		var samples []Sample
		var bars []Bar
		for range rapid.IntRange(0, 3).Draw(t, "rows") {
			name := Name{texts.Draw(t, "label"), texts.Draw(t, "series")}
			samples = append(samples, Sample{name, rapid.SliceOf(numbers).Draw(t, "values")})
			b := Bar{Name: name, Value: numbers.Draw(t, "value"), Text: texts.Draw(t, "text")}
			b.Low, b.High = numbers.Draw(t, "low"), numbers.Draw(t, "high")
			bars = append(bars, b)
		}
		title, width, height := texts.Draw(t, "title"), rapid.IntRange(39, 200).Draw(t, "width"), rapid.IntRange(1, 60).Draw(t, "height")
		for _, c := range []*Chart{OfBars(title, title, "i", bars), OfSamples(Box, title, title, samples), OfSamples(Histogram, title, title, samples)} {
			for line := range strings.SplitSeq(c.Lines(plain, width, height).String(), "\n") {
				if plain.StringWidth(line) > width || show.Text(line) != line {
					t.Fatalf("%s: %q", c.Kind, line)
				}
			}
			var svg struct {
				Text []string `xml:"text"`
			}
			if err := xml.Unmarshal([]byte(c.SVG()), &svg); err != nil || strings.Contains(c.SVG(), "<script") || strings.Contains(c.SVG(), `"NaN"`) {
				t.Fatalf("%v in %s", err, c.SVG())
			}
		}
	})
}
