package tui

import (
	"fmt"
	"math"
	"strings"

	"srmlab/runner/search"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// funnelLines has a column a stage. A bar's length goes by the logarithm, since a thousand classes may leave one.
func (s *foundScreen) funnelLines(width, height int) []string {
	type stage struct {
		name string
		search.Stage
		paint draw.Paint
	}
	f, running := s.funnel()
	stages := []stage{
		{"retrieved", search.Stage{Classes: f.Retrieved}, s.pen.Accent}, {"clone-free", search.Stage{Classes: f.CloneFree}, s.pen.Accent},
		{"adaptable", f.Adaptable, s.pen.Accent}, {"testable", f.Testable, s.pen.Accent}, {"matched", f.Matched, s.pen.Pass},
	}
	if s.found.IsRelaxed && !running {
		stages = append(stages, stage{s.found.Judge.Name, s.found.Relaxed, s.pen.Oracle})
	}
	texts := func(unit string) (all [][2]string, needed int) {
		for _, st := range stages {
			both := [2]string{fmt.Sprint(st.Classes, " ", s.pen.Cut(show.Text(st.name), 12)), ""}
			if st.Adapters > 0 {
				both[1] = strings.Replace(show.Count(st.Adapters, "adapter"), "adapters", unit, 1)
			}
			all, needed = append(all, both), needed+max(s.pen.StringWidth(both[0]), len(both[1]))+1
		}
		return all, needed
	}
	all, needed := texts("adapters")
	if needed > width {
		all, needed = texts("ad.")
	}
	spare := max(0, min(12, (width-needed)/len(stages)))
	lines, bar := []string{" ", " ", " "}, 9+max(0, spare-1)
	for i, st := range stages {
		cell := max(s.pen.StringWidth(all[i][0]), len(all[i][1])) + 1 + spare
		count, name, _ := strings.Cut(all[i][0], " ")
		filled := int(math.Ceil(float64(bar) * math.Log1p(float64(st.Classes)) / math.Log1p(float64(max(1, f.Retrieved, st.Classes)))))
		filled = min(filled, bar)
		lines[0] += s.pen.Left((st.paint+s.pen.Bold).On(count)+" "+name, cell)
		lines[1] += s.pen.Left(st.paint.On(strings.Repeat("█", filled))+s.pen.Dim.On(strings.Repeat("░", bar-filled)), cell)
		lines[2] += s.pen.Left(s.pen.Dim.On(all[i][1]), cell)
	}
	switch {
	case height < 12:
		return lines[:1]
	case height < 30:
		return lines
	}
	return []string{"", lines[0], lines[1], lines[2], ""}
}

// advice says what is amiss, and what to do next.
func (s *foundScreen) advice() (cause, keys string) {
	switch _, running := s.funnel(); {
	case running || s.found.Matrix == nil:
		return "", ""
	case s.found.Undecided != nil:
		return "", show.Count(len(s.found.Undecided), "adapter") + " undecided: no row fails, but some have not run. {r} runs them."
	case s.found.LacksCoverage() && !s.measured:
		return "", "{r} measures the coverage that the ranking goes by."
	case s.found.LacksCoverage() && s.running == nil:
		return "No match has a coverage, which is measured only of classes in jars.", "{#} chooses other criteria."
	case s.found.Dry() == "":
		return "", ""
	}
	dry := s.found.Dry()
	return strings.ToUpper(dry[:1]) + dry[1:] + ".", either(s.found.Candidates != nil, "{+} accepts a candidate's answers, and ", "") + "{e} changes the search."
}

// funnel is the live one, or else the one that the cube keeps.
func (s *foundScreen) funnel() (funnel search.Funnel, running bool) {
	run := s.searchOf(s.name)
	if run == nil {
		return s.found.Funnel(), false
	}
	if now := run.funnel.Load(); now != nil {
		funnel = *now
	}
	return funnel, true
}
