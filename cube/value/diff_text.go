package value

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"
)

const (
	// maxExcerpt bounds, in bytes, the text that a change shows of either side.
	maxExcerpt = 200
	// contextRunes surround the differing part of a string. Parts closer than that are one.
	contextRunes = 12
)

// Excerpt is a bounded piece of a value's text: the Part that differs and, in a string, what surrounds it.
type Excerpt struct{ Before, Part, After string }

// String marks the differing part of a string as "ab‹c›d".
func (e Excerpt) String() string {
	if e.Before == "" && e.After == "" {
		return e.Part
	}
	return e.Before + "‹" + e.Part + "›" + e.After
}

func whole(text string) Excerpt {
	if len(text) > maxExcerpt {
		text = strings.ToValidUTF8(text[:maxExcerpt], "") + "…"
	}
	return Excerpt{Part: text}
}

// letters is a string, a byte string or an integer's digits, taken apart.
type letters struct {
	Value
	// offsets has the start of each character in Text, and then its end.
	offsets []int
	// counted are the characters that the rule compares, and places their indexes among all.
	counted []rune
	places  []int
}

func (d *differ) letters(v Value) letters {
	l := letters{Value: v}
	for at := 0; at < len(v.Text); {
		r, size := rune(v.Text[at]), 1
		if v.Kind == String {
			r, size = decodeRune(v.Text[at:])
		}
		if v.Kind != String || !d.rule.IgnoreSpace || !unicode.IsSpace(r) {
			l.counted, l.places = append(l.counted, r), append(l.places, len(l.offsets))
		}
		l.offsets, at = append(l.offsets, at), at+size
	}
	l.places, l.offsets = append(l.places, len(l.offsets)), append(l.offsets, len(v.Text))
	return l
}

// span turns a range of the counted characters into one of all.
func (l letters) span(from, to int) (start, end int) {
	if from == to {
		return l.places[from], l.places[from]
	}
	return l.places[from], l.places[to-1] + 1
}

func (l letters) excerpt(from, to int) Excerpt {
	start, end := l.span(from, to)
	length := len(l.offsets) - 1
	open, shut, _ := strings.Cut(map[Kind]string{String: `" "`, Bytes: `b" "`}[l.Kind], " ")
	piece := func(from, to int) string {
		text := Value{Kind: l.Kind, Text: l.Text[l.offsets[max(from, 0)]:l.offsets[min(to, length)]]}.Literal()
		return text[len(open) : len(text)-len(shut)]
	}
	e := Excerpt{piece(start-contextRunes, start), whole(piece(start, min(end, start+maxExcerpt+1))).Part, piece(end, end+contextRunes)}
	if start > contextRunes {
		e.Before = "…" + e.Before
	}
	if end+contextRunes < length {
		e.After += "…"
	}
	e.Before, e.After = open+e.Before, e.After+shut
	return e
}

// texts reports each differing part of two strings, with the range that it has in the first.
func (d *differ) texts(path string, a, b Value) {
	x, y := d.letters(a), d.letters(b)
	var parts []lcs.Diff
	for _, h := range lcs.DiffRunes(x.counted, y.counted) {
		if last := len(parts) - 1; last >= 0 && h.Start-parts[last].End < contextRunes {
			parts[last].End, parts[last].ReplEnd = h.End, h.ReplEnd
		} else {
			parts = append(parts, h)
		}
	}
	for _, h := range parts {
		if h == (lcs.Diff{End: len(x.counted), ReplEnd: len(y.counted)}) {
			d.report(path, Changed, a, b, "")
			continue
		}
		start, end := x.span(h.Start, h.End)
		d.add(Change{Path: fmt.Sprintf("%s[%d:%d]", path, start, end), Kind: Changed, A: x.excerpt(h.Start, h.End), B: y.excerpt(h.ReplStart, h.ReplEnd)})
	}
}
