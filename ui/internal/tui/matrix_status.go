package tui

import (
	"fmt"
	"slices"
	"strings"

	"srmlab/ui/internal/show"
)

func (s *matrixScreen) status() (about, place string) {
	m := s.m
	parts := []string{fmt.Sprintf("%d of %s %s clusters apart", s.telling, show.Count(len(m.Rows), "row"), either(s.telling == 1, "tells", "tell"))}
	switch {
	case len(m.Clusters) < 2 && s.level != comparison:
		parts[0] = show.Count(len(m.Rows), "row") + either(len(m.Clusters) == 1, ", one cluster", "")
	case s.level == comparison:
		parts[0] = fmt.Sprintf("they differ on %s in %s", show.Count(s.telling, "call"), show.Count(s.tellingTests, "test"))
	case s.level > comparison && s.columnFilter == "" && s.baseline >= 0 && !s.only[m.Systems[s.baseline].ID]:
		parts[0] = fmt.Sprintf("differs from C1 on %d of %s", s.telling, show.Count(len(m.Rows), "row"))
	}
	if s.killsShown() && s.level != comparison {
		parts[0] = s.killStatus()
	}
	if s.differing && s.level != comparison {
		parts[0] += s.pen.Accent.On(" (only these)")
	}
	if n := ignoredRows(m); n > 0 {
		parts = append(parts, s.pen.Accent.On(fmt.Sprint(n, " ignored")))
	}
	if n := len(s.chosenTests()); n > 0 {
		parts = slices.Insert(parts, 0, s.pen.Accent.On("w reclusters on "+show.Count(n, "marked test")))
	} else if isNarrowed(m) {
		parts = slices.Insert(parts, 0, s.pen.Accent.On(fmt.Sprintf("on %d of %d tests, w for all", len(m.Tests), m.AllTests)))
	}
	if !s.killsShown() {
		parts = append(parts, tallyText(s.pen, m.Tally(m.Oracle(s.oracle))))
	}
	if s.columnOrder == byRank && s.ranks.by != nil {
		parts = append(parts, s.pen.Accent.On("by "+s.ranks.by.String()))
	}
	for _, filter := range []struct{ key, text string }{{"&", s.rowFilter}, {"*", s.columnFilter}} {
		if filter.text != "" {
			parts = append(parts, s.pen.Accent.On(filter.key+" "+show.Text(filter.text)))
		}
	}
	if n := m.Missing(); n > 0 {
		parts = append(parts, s.missingText(n))
	}
	return strings.Join(parts, " · "), gridPlace(&s.grid)
}

func (a *app) missingText(cells int) string {
	if a.session.May("Run") != nil {
		return a.pen.Warn.On(fmt.Sprintf("%d missing", cells))
	}
	return a.pen.Warn.On(fmt.Sprintf("%s runs %d missing", a.keyFor("r"), cells))
}
