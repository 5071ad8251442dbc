package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/sahilm/fuzzy"

	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// commandPalette is a prompt that searches everything that can be done here.
type commandPalette struct {
	*prompt
	// entries have as their help the text that is searched, safe to show.
	entries     []binding
	pattern     string
	found       []paletteMatch
	cursor, top int
	page        int
}

type paletteMatch struct {
	binding
	// marked holds the offsets of the bytes that start a matched character.
	marked []int
	// loose counts the words that are only found with gaps.
	loose, score int
}

const (
	paletteWidth, paletteRows = 116, 16
	// paletteHead is the number of lines above the entries.
	paletteHead = 2
)

func (a *app) paletteEntries() (entries []binding) {
	add := func(prefix string, bindings ...binding) {
		for _, b := range bindings {
			// A hint has the words that the user knows from the footer.
			if slices.ContainsFunc(strings.Fields(b.hint), func(word string) bool { return !strings.Contains(b.help, strings.TrimSuffix(word, "s")) }) {
				b.help = b.hint + ": " + b.help
			}
			b.help = show.Start(prefix+b.help, paletteWidth)
			entries = append(entries, b)
		}
	}
	var moves []binding
	taken := map[string]bool{}
	for _, b := range a.keyed(slices.Concat(a.top().bindings(), a.globalBindings())) {
		// A screen's key hides the same key of the whole app.
		keys := slices.DeleteFunc(strings.Fields(b.keys), func(key string) bool { return taken[key] })
		for _, key := range keys {
			taken[key] = true
		}
		switch b.keys = strings.Join(keys, " "); {
		case isMovement(b):
			moves = append(moves, b)
		case b.help != paletteHelp && b.help != "" && !b.isHeading():
			add("", b)
		}
	}
	add("", binding{"", "", "corpus: index code to search in, or look into a corpus", a.askCorpus})
	add("", a.scriptEntries()...)
	add("", a.bundleEntries()...)
	for _, b := range a.copyChoices() {
		add("copy ", binding{"", "", b.help, b.run})
	}
	for _, m := range a.matrices {
		add("go to ", binding{"", "", m.Name, func() { a.goToAbstraction(m.Name) }})
	}
	if !a.options.NoColor {
		add("theme ", a.themeChoices()...)
	}
	add("move ", moves...)
	return entries
}

const paletteHelp = "find any command, abstraction or theme"

func (a *app) goToAbstraction(name string) {
	if !a.backTo(1) {
		return
	}
	if s, ok := a.top().(*matrixScreen); !ok || s.name != name {
		a.push(newMatrix(a, name))
	} else {
		a.tell("this is %s", name)
	}
}

func (a *app) openPalette() {
	p := &commandPalette{entries: a.paletteEntries()}
	p.prompt = &prompt{
		placeholder: "type a few letters", palette: p, submit: func(string) { p.choose(a) },
		changed: func(text string) {
			if text != p.pattern {
				p.search(text)
			}
		},
		keys: []binding{
			{"down tab ctrl+n", "next", "", func() { p.step(1) }},
			{"up shift+tab ctrl+p", "previous", "", func() { p.step(-1) }},
			{"pgdown", "", "", func() { p.move(p.page) }},
			{"pgup", "", "", func() { p.move(-p.page) }},
		},
	}
	p.search("")
	a.ask(p.prompt, "")
}

func (p *commandPalette) move(by int) { p.cursor = max(0, min(p.cursor+by, len(p.found)-1)) }

// step goes round the ends, as in a menu.
func (p *commandPalette) step(by int) {
	p.cursor = max(0, (p.cursor+by+len(p.found))%max(1, len(p.found)))
}

func (p *commandPalette) choose(a *app) {
	if len(p.found) == 0 {
		a.tell("no command matches; type fewer letters, or press esc")
		return
	}
	a.prompt = nil
	a.trigger(p.found[p.cursor].binding)
}

// search keeps the entries that match every word, in any order. Helps are sentences, in
// which most short words occur with gaps, so a word that occurs whole ranks above all those.
func (p *commandPalette) search(pattern string) {
	p.pattern, p.found, p.cursor, p.top = pattern, nil, 0, 0
	words := strings.Fields(pattern)
	for _, entry := range p.entries {
		m := paletteMatch{binding: entry}
		all := !slices.ContainsFunc(words, func(word string) bool { return !m.match(word) })
		if len(words) == 1 && slices.Contains(strings.Fields(entry.keys), words[0]) && (!all || len(words[0]) == 1) {
			all, m.loose = true, -1
		}
		if all {
			p.found = append(p.found, m)
		}
	}
	slices.SortStableFunc(p.found, func(a, b paletteMatch) int { return cmp.Or(a.loose-b.loose, b.score-a.score) })
}

func (m *paletteMatch) match(word string) bool {
	for at := range m.help {
		if end := at + len(word); end <= len(m.help) && strings.EqualFold(m.help[at:end], word) {
			for i := range word {
				m.marked = append(m.marked, at+i)
			}
			// Best is a word that comes early and whole.
			m.score -= at
			if at > 0 && m.help[at-1] != ' ' {
				m.score -= paletteWidth
			}
			if end < len(m.help) && !strings.Contains(" ,;:", m.help[end:end+1]) {
				m.score -= 10
			}
			return true
		}
	}
	found := fuzzy.Find(word, []string{m.help})
	if len(found) > 0 {
		m.marked, m.loose, m.score = append(m.marked, found[0].MatchedIndexes...), m.loose+1, m.score+found[0].Score
	}
	return len(found) > 0
}

func (p *commandPalette) width(screen int) int { return min(paletteWidth, screen-6) }

func (p *commandPalette) lines(pen *draw.Pen, width, height int) []string {
	const keyWidth = 10
	width, p.page = p.width(width), max(1, min(paletteRows, height-2-paletteHead))
	p.top = max(0, min(p.top, p.cursor), p.cursor-p.page+1)
	count := fmt.Sprintf(" %d/%d", min(p.cursor+1, len(p.found)), len(p.found))
	lines := []string{(pen.Accent + pen.Bold).On(" › ") + p.input.View(), pen.Border.On(strings.Repeat("─", width-len(count))) + pen.Dim.On(count)}
	for i, m := range p.found[p.top:min(len(p.found), p.top+p.page)] {
		plain, marked := draw.Paint(""), pen.Match
		if p.top+i == p.cursor {
			plain, marked = pen.Cursor, pen.Cursor+draw.Underline
		}
		var text strings.Builder
		for at, r := range pen.Left(m.help, width-keyWidth-2) {
			if slices.Contains(m.marked, at) && strings.HasPrefix(m.help[at:], string(r)) {
				text.WriteString(ansi.ResetStyle + marked.On(string(r)) + string(plain))
			} else {
				text.WriteRune(r)
			}
		}
		lines = append(lines, pen.Key.On(pen.Right(m.firstKey(), keyWidth-1))+" "+plain.On(" "+text.String()+" "))
	}
	if len(p.found) == 0 {
		lines = append(lines, pen.Dim.On(" Nothing matches. Try fewer letters, or esc."))
	}
	return pen.Fill(lines, width, paletteHead+p.page)
}
