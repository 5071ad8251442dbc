// Package chart draws bars, box plots and histograms.
//
// A Chart holds what is to be shown, in the units of the data, and is small
// however large its samples were. Lines paints it for a terminal, and SVG for a
// page. Every chart has one horizontal scale, with a labelled row for each thing on it.
package chart

import (
	"fmt"
	"math"
	"slices"

	"srmlab/query"
	"srmlab/query/stats"
)

// Kind is a form of chart.
type Kind string

// The kinds.
const (
	Bars      Kind = "bars"
	Box       Kind = "box"
	Histogram Kind = "histogram"
)

const (
	// maxRows bounds the bars and boxes of a chart, and maxHistograms its histograms.
	maxRows, maxHistograms = 500, 24
	maxBins                = 30
	// maxOutliers bounds the distinct ones that a box keeps.
	maxOutliers = 200
)

// Chart is ready to paint.
type Chart struct {
	// Title says what is shown, and Axis what the scale measures.
	Title, Axis string
	Kind        Kind

	rows  []row
	scale scale
	// legend explains the marks, and omitted counts the rows beyond the limit.
	legend  string
	omitted int
	// bins divides the scale of histograms, of whose bars tallest is the highest.
	bins, tallest int
}

// Name labels a row. Rows that follow each other with one Label form a group, in which Series tells them apart.
type Name struct{ Label, Series string }

// Bar is a number, which is NaN if it is undefined, as its Text spells it.
type Bar struct {
	Name
	Value float64
	Text  string
	// Interval is drawn if it has a length.
	stats.Interval
}

// Sample is finite numbers.
type Sample struct {
	Name
	Values []float64
}

type row struct {
	// Bar has the median of a box, with its whiskers as the interval.
	Bar
	// ink numbers the series.
	ink      int
	q25, q75 float64
	outliers []float64
	counts   []int
}

func (b Bar) defined() bool { return !math.IsNaN(b.Value) && !math.IsInf(b.Value, 0) }

func (b Bar) spans() bool { return b.High > b.Low }

func newChart(kind Kind, title, axis string, rows, limit int) *Chart {
	return &Chart{Title: title, Axis: axis, Kind: kind, omitted: max(0, rows-limit)}
}

func (c *Chart) add(r row) {
	if at := slices.IndexFunc(c.rows, func(other row) bool { return other.Series == r.Series }); at >= 0 {
		r.ink = c.rows[at].ink
	} else {
		for _, other := range c.rows {
			r.ink = max(r.ink, other.ink+1)
		}
	}
	c.rows = append(c.rows, r)
}

// OfBars draws numbers from zero. Interval says what the bars' intervals are, if they have any.
func OfBars(title, axis, interval string, bars []Bar) *Chart {
	c := newChart(Bars, title, axis, len(bars), maxRows)
	var least, most float64
	for _, b := range bars[:len(bars)-c.omitted] {
		if c.add(row{Bar: b}); b.defined() {
			least, most = min(least, b.Value), max(most, b.Value)
		}
		if b.spans() {
			least, most, c.legend = min(least, b.Low), max(most, b.High), "whiskers: "+interval
		}
	}
	c.scale = around(least, most)
	return c
}

// OfSamples draws a histogram of each sample if that is the kind, and otherwise a box.
func OfSamples(kind Kind, title, axis string, samples []Sample) *Chart {
	c := newChart(Box, title, axis, len(samples), maxRows)
	if kind == Histogram {
		c = newChart(kind, title, axis, len(samples), maxHistograms)
	}
	samples = samples[:len(samples)-c.omitted]
	least, most, whole, largest := math.Inf(1), math.Inf(-1), true, 0
	for _, s := range samples {
		for _, v := range s.Values {
			least, most, whole = min(least, v), max(most, v), whole && v == math.Trunc(v)
		}
		largest = max(largest, len(s.Values))
	}
	if largest == 0 {
		least, most = 0, 1
	}
	if kind == Histogram {
		c.bin(samples, least, most, whole, largest)
		return c
	}
	c.scale, c.legend = around(least, most), "box: quartiles and median; whiskers: within 1.5 IQR; dots: beyond"
	for _, s := range samples {
		c.add(boxOf(s))
	}
	return c
}

// boxOf follows Tukey: the whiskers end at the last values within one and a half boxes of the box.
func boxOf(s Sample) row {
	d := stats.Describe(s.Values)
	r := row{Bar: Bar{Name: s.Name, Value: d.Median, Text: "no value", Interval: stats.Interval{Low: d.Q25, High: d.Q75}}, q25: d.Q25, q75: d.Q75}
	if d.N > 0 {
		r.Text = "median " + query.Figure(d.Median)
	}
	reach := 1.5 * (d.Q75 - d.Q25)
	for _, v := range s.Values {
		if v < d.Q25-reach || v > d.Q75+reach {
			r.outliers = append(r.outliers, v)
		} else {
			r.Low, r.High = min(r.Low, v), max(r.High, v)
		}
	}
	slices.Sort(r.outliers)
	r.outliers = slices.Clone(slices.CompactFunc(r.outliers, func(a, b float64) bool {
		return math.Floor((a-d.Min)/(d.Max-d.Min)*maxOutliers) == math.Floor((b-d.Min)/(d.Max-d.Min)*maxOutliers)
	}))
	return r
}

// bin gives all samples the same bins, of a round width. Each includes its lower edge.
func (c *Chart) bin(samples []Sample, least, most float64, whole bool, largest int) {
	wanted := min(maxBins-2, max(8, 2*math.Sqrt(float64(largest))))
	width := roundStep((most - least) / wanted)
	if whole && (width < 1 || most == least) {
		width = 1
	}
	// The allowance keeps 0.3, which is a little less than three times 0.1, in the bin that it starts.
	index := func(v float64) float64 { return math.Floor(v/width + 1e-9) }
	first := index(least)
	c.bins = max(1, min(maxBins, int(index(most)-first)+1))
	c.scale = scale{low: first * width, high: (first + float64(c.bins)) * width, unit: width}
	c.legend = "count in bins of " + query.Figure(width) + ", each with its lower edge"
	if whole && width == 1 {
		c.scale.low, c.scale.high, c.legend = c.scale.low-0.5, c.scale.high-0.5, "count of each value"
	}
	for _, s := range samples {
		r := row{Bar: Bar{Name: s.Name, Text: fmt.Sprint("n = ", len(s.Values))}, counts: make([]int, c.bins)}
		for _, v := range s.Values {
			r.counts[max(0, min(c.bins-1, int(index(v)-first)))]++
		}
		c.tallest = max(c.tallest, slices.Max(r.counts))
		c.add(r)
	}
}

// notes go below the axis.
func (c *Chart) notes() (notes []string) {
	if c.legend != "" {
		notes = append(notes, c.legend)
	}
	if c.omitted > 0 {
		notes = append(notes, fmt.Sprintf("the first %d are drawn, and %d more left out", len(c.rows), c.omitted))
	}
	return notes
}

// label is empty for a row that continues a group.
func (c *Chart) label(i int) string {
	if i > 0 && c.rows[i].Series != "" && c.rows[i-1].Label == c.rows[i].Label {
		return ""
	}
	return c.rows[i].Label
}
