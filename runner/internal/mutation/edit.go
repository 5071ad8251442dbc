package mutation

import (
	"sort"
	"strings"
	"unicode/utf8"

	"srmlab/cube/lazy"
)

// mutator collects the mutations of one source.
type mutator struct {
	*language
	source   string
	selected map[string]int
	// lines holds the offset at which each line starts.
	lines []int
	found map[edit]Mutation
	names
}

// edit replaces the bytes from start to end with text.
type edit struct {
	start, end int
	text       string
}

func newMutator(lang *language, source string, selected map[string]int) *mutator {
	m := &mutator{language: lang, source: source, selected: selected, lines: []int{0}, found: map[edit]Mutation{}, names: newNames()}
	for i := range len(source) {
		if source[i] == '\n' {
			m.lines = append(m.lines, i+1)
		}
	}
	return m
}

func (m *mutator) line(offset int) int { return sort.SearchInts(m.lines, offset+1) }

// propose records an edit of a node. The node decides which tests reach it, and what is shown around it.
func (m *mutator) propose(operator string, cost int, n *node, e edit) {
	m.proposeFrom(operator, cost, n, n, e)
}

// proposeFrom records an edit that takes effect as soon as an earlier node is reached.
func (m *mutator) proposeFrom(operator string, cost int, n, earlier *node, e edit) {
	if m.selected[operator] == 0 {
		return
	}
	e = m.separate(e)
	key := m.canonical(e)
	if key.start == key.end && key.text == "" || m.orphans(n, e) {
		return
	}
	if old, twin := m.found[key]; twin && (old.Cost < cost || old.Cost == cost && m.selected[old.Operator] >= m.selected[operator]) {
		return
	}
	small := m.trim(e)
	mutation := Mutation{Operator: operator, Start: small.start, End: small.end, Text: small.text, Line: m.line(small.start), Cost: cost}
	mutation.Change = m.describe(n, e)
	if mutation.ReachFrom = m.reach(earlier); mutation.ReachFrom > 0 {
		mutation.ReachFrom, mutation.ReachTo = min(mutation.ReachFrom, m.line(e.start)), m.line(max(e.start, e.end-1))
	}
	m.found[key] = mutation
}

func isWord(c byte) bool {
	return c == '_' || c == '$' || c >= utf8.RuneSelf || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func isSign(c byte) bool { return strings.IndexByte("+-*/%<>&|^!=", c) >= 0 }

// fuses reports whether two texts would read as one token where they meet.
func fuses(before, after string) bool {
	if before == "" || after == "" {
		return false
	}
	a, b := before[len(before)-1], after[0]
	return isWord(a) && isWord(b) || isSign(a) && isSign(b) && a != '='
}

// separate adds the spaces that keep an edit from fusing with its neighbours, as in a--1.
func (m *mutator) separate(e edit) edit {
	old := m.source[e.start:e.end]
	if before := m.source[:e.start]; fuses(before, e.text) && !fuses(before, old) {
		e.text = " " + e.text
	}
	if after := m.source[e.end:]; fuses(e.text, after) && !fuses(old, after) {
		e.text += " "
	}
	return e
}

// shared measures how much two texts have in common at the start, and then at the end.
func shared(a, b string) (head, tail int) {
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for tail < min(len(a), len(b))-head && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}

// canonical is the same for all edits that give the same text.
func (m *mutator) canonical(e edit) edit {
	head, tail := shared(m.source[e.start:e.end], e.text)
	e = edit{e.start + head, e.end - tail, e.text[head : len(e.text)-tail]}
	switch {
	case e.text == "" && e.start < e.end:
		for e.start > 0 && m.source[e.start-1] == m.source[e.end-1] {
			e.start, e.end = e.start-1, e.end-1
		}
	case e.text != "" && e.start == e.end:
		for last := len(e.text) - 1; e.start > 0 && m.source[e.start-1] == e.text[last]; {
			e = edit{e.start - 1, e.end - 1, e.text[last:] + e.text[:last]}
		}
	}
	return e
}

// trim cuts an edit down to the tokens that change. It keeps one, so that an editor has something to underline.
func (m *mutator) trim(e edit) edit {
	old := m.source[e.start:e.end]
	head, tail := shared(old, e.text)
	if head+tail == len(old) && tail > 0 && (head == 0 || old[head-1] == ' ') {
		tail--
	} else if head+tail == len(old) && head > 0 {
		head--
	}
	splits := func(s string, at int) bool {
		return fuses(s[:at], s[at:]) || strings.HasSuffix(s[:at], "=") && strings.HasPrefix(s[at:], "=") || strings.HasSuffix(s[:at], "\r")
	}
	for head > 0 && (splits(old, head) || splits(e.text, head)) {
		head--
	}
	for tail > 0 && (splits(old, len(old)-tail) || splits(e.text, len(e.text)-tail)) {
		tail--
	}
	return edit{e.start + head, e.end - tail, strings.Clone(e.text[head : len(e.text)-tail])}
}

var lineBreak = lazy.Regexp(`[ \t]*[\r\n]\s*`)

// describe shows an edit within its expression, before and after.
func (m *mutator) describe(n *node, e edit) string {
	const around, longest = 20, 90
	if len(n.kids) == 0 || m.literals[n.Kind] == text {
		for !m.isStatement(n) && n.parent != absent && !m.blocks[n.parent.Kind] && m.line(n.parent.Start) == m.line(n.parent.End) {
			if n = n.parent; !argumentKinds[n.Kind] && !n.is("expression_list", "slice", "parenthesized_expression", "literal_element") {
				break
			}
		}
	}
	small := m.trim(e)
	from, to := min(n.Start, e.start), max(n.End, e.end)
	if m.isStatement(n) && e.start > n.Start {
		to = e.end
	}
	before, after := m.source[from:small.start], m.source[small.end:to]
	if len(before) > around+len("…") {
		before = "…" + strings.ToValidUTF8(before[len(before)-around:], "")
	}
	if len(after) > around+len("…") {
		after = strings.ToValidUTF8(after[:around], "") + "…"
	}
	side := func(middle string) string {
		if len(middle) > longest {
			middle = strings.ToValidUTF8(middle[:longest/2]+"…"+middle[len(middle)-longest/2:], "")
		}
		whole := strings.TrimSpace(before + middle + after)
		if strings.ContainsAny(whole, "\r\n") {
			whole = lineBreak().ReplaceAllString(whole, " ⏎ ")
		}
		if whole == "" {
			return "(nothing)"
		}
		return whole
	}
	was, is := side(m.source[small.start:small.end]), side(small.text)
	if was == is && len(small.text) != small.end-small.start {
		is = map[bool]string{true: "(indented)", false: "(dedented)"}[len(small.text) > small.end-small.start]
	}
	return was + " → " + is
}

// reach returns the first line of the code that must run before a node can, or 0 if that is not certain.
func (m *mutator) reach(n *node) int {
	for ; !m.isStatement(n); n = n.parent {
		// Defaults, fields and constants are worked out at other times than the lines around them.
		if n == absent || n.fills("parameters") || n.is("class_body", "const_declaration") {
			return 0
		}
	}
	if n.is("break_statement", "continue_statement") {
		// A compiler may fold a jump into the branch before it.
		return m.reach(n.parent)
	}
	for n.is("if_statement") && (n.parent.is("else_clause") || n.fills("alternative")) {
		n = n.within(set{"if_statement": true})
	}
	if n.within(m.functions) == absent {
		return 0
	}
	return m.line(n.Start)
}
