package action

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/runner"
	"srmlab/ui/internal/show"
)

// Progress says how far a run is, and how long it may still take.
func Progress(s runner.Summary) string {
	if s.Planned == 0 {
		return cmp.Or(s.Stage, "preparing") + "…"
	}
	text := fmt.Sprintf("%s: %d of %s", cmp.Or(s.Stage, "running"), s.Done(), show.Count(s.Planned, cmp.Or(s.Unit, "cell")))
	if left := s.Left(); left > 0 {
		text += fmt.Sprintf(", about %s left", left)
	}
	return text
}

// Doctor says, for the sandbox and each language, what was found and what to
// install: as a table, and as text for people.
func (caller Caller) Doctor(ctx context.Context) (t Table, text string, err error) {
	if err := caller.May("Doctor"); err != nil {
		return t, "", err
	}
	t.Columns = []string{"name", "usable", "found", "path", "advice"}
	for _, f := range runner.Survey(ctx) {
		t.add(f.Name, f.Usable, f.Found, f.Path, strings.Join(f.Advice, "; "))
		sign, lines := "✗", f.Advice
		if f.Usable {
			sign, lines = "✓", append([]string{f.Found}, f.Advice...)
		}
		if f.Path != "" {
			lines = slices.Insert(lines, 1, f.Path)
		}
		text += fmt.Sprintf("%s %-11s %s\n", sign, f.Name, strings.Join(lines, "\n"+strings.Repeat(" ", 14)))
	}
	return t, text, nil
}

// WhyNoCell says why matrices have nothing that a run could execute, if that is so.
func WhyNoCell(all []*query.Matrix) string {
	whole := slices.DeleteFunc(slices.Clone(all), func(m *query.Matrix) bool { return len(m.Tests) == 0 || len(m.Systems) == 0 })
	switch {
	case len(whole) == 0:
		return "no matrix here has both a test and a system; import or add them"
	case !slices.ContainsFunc(whole, func(m *query.Matrix) bool {
		return slices.ContainsFunc(m.Systems, func(s cube.System) bool { return s.Digest != "" })
	}):
		return "these answers were recorded without their code; attach sources, or add a system"
	}
	return ""
}
