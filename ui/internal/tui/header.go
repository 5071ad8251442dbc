package tui

import (
	"fmt"
	"strings"

	"srmlab/ui/internal/show"
)

// crumb is a part of the path, with the number of screens that lead to it.
type crumb struct {
	text  string
	depth int
}

func joinCrumbs(crumbs []crumb, gap string) string {
	texts := make([]string, len(crumbs))
	for i, c := range crumbs {
		texts[i] = c.text
	}
	return strings.Join(texts, gap)
}

func (a *app) header() string {
	crumbs, settings := a.headerParts()
	last := &crumbs[len(crumbs)-1]
	last.text = (a.pen.Accent + a.pen.Bold).On(last.text)
	return a.pen.Ends(" "+joinCrumbs(crumbs, a.pen.Dim.On(crumbGap)), a.pen.Dim.On(settings), a.width)
}

// headerParts returns the path and the settings, fitted to the width.
func (a *app) headerParts() ([]crumb, string) {
	if len(a.held) == 0 {
		if a.sessionName = a.session.Title(); a.session.Unsaved() {
			a.sessionName += " (unsaved)"
		} else if a.session.IsGuest() {
			a.sessionName += " (" + a.session.Guest.String() + ")"
		}
	}
	crumbs := []crumb{{a.sessionName, 1}}
	m := a.nearestMatrix()
	for i, s := range a.stack {
		if text := s.crumb(); text != "" {
			crumbs = append(crumbs, crumb{text, i + 1})
		}
	}
	settings := []string{"oracle: " + show.Text(a.oracle), "equality: " + a.equalityText()}
	if m != nil && len(m.Environments) > 1 {
		settings = append(settings, "in "+show.Text(m.Environment))
	}
	if _, folds := a.top().(*pivotScreen); m != nil && m.Repetitions > 1 && !folds {
		settings = append(settings, fmt.Sprintf("repetition %d/%d", m.Repetition, m.Repetitions))
	} else if m == nil && a.repetition > 1 && !folds {
		settings = append(settings, fmt.Sprint("repetition ", a.repetition))
	}
	right := strings.Join(settings, " · ") + " "
	if a.pen.StringWidth(joinCrumbs(crumbs, crumbGap)+right)+3 > a.width || a.pen.StringWidth(right) > a.width*3/4 {
		right = strings.NewReplacer("repetition", "rep", "equality:", "eq:").Replace(right)
	}
	right = a.pen.Cut(right, a.width*3/4)
	return a.path(crumbs, a.width-a.pen.StringWidth(right)-3), right
}

// path fits the crumbs into width by shortening the longest, then dropping the first.
func (a *app) path(crumbs []crumb, width int) []crumb {
	limit := width
	fitted := func() (parts []crumb) {
		for _, c := range crumbs {
			parts = append(parts, crumb{a.pen.Cut(show.Start(c.text, width), limit), c.depth})
		}
		return parts
	}
	for a.pen.StringWidth(joinCrumbs(fitted(), crumbGap)) > width && limit > 1 {
		if limit--; limit < 14 && len(crumbs) > 2 {
			crumbs, limit = append([]crumb{{"…", crumbs[1].depth}}, crumbs[2:]...), width
		}
	}
	return fitted()
}
