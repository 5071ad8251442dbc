package tui

import (
	"slices"

	"srmlab/query"
	"srmlab/ui/internal/action"
)

func (s *matrixScreen) chooseEnvironment() {
	var choices []binding
	for i, name := range s.m.Environments {
		choices = append(choices, binding{digit(i), "", name, func() {
			s.environments[s.name] = name
			s.change(nothing, func() {})
		}})
	}
	if len(choices) > 1 {
		choices = append(choices, binding{"p", "", "all of them side by side", func() {
			s.newPivot(s.scope(s.m), query.BySystem, query.ByEnvironment, query.PassRate)
		}})
	}
	s.offer("Environment", append(choices, binding{"n", "", "run these systems on another runtime", s.newEnvironment})...)
}

// newEnvironment runs the abstraction under a new name, with another program for the cursor's language.
func (s *matrixScreen) newEnvironment() {
	_, c := s.at()
	if c.systems == nil || s.m.Systems[c.systems[0]].Digest == "" {
		s.tell("move to a system with source first; its language gets the other runtime")
		return
	}
	language := s.m.Systems[c.systems[0]].Language
	s.askPath("program for "+language, "an interpreter, a JDK's java, or go", "", func(program string) {
		s.ask(&prompt{label: "name of the environment", submit: func(name string) {
			if name == "" || slices.Contains(s.m.Environments, name) {
				s.fail("choose a name that no environment has")
				return
			}
			j := s.newJob(s.name, 1, action.Added{}, func() string { return "E shows " + name })
			j.request.Environment, j.request.Commands = name, map[string]string{language: program}
			s.prompt = nil
			s.enqueue(j)
		}}, "")
	})
}
