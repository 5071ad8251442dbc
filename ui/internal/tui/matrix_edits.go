package tui

import (
	"cmp"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"srmlab/ui/internal/action"
)

// typed starts an edit, as in a spreadsheet, when a value is typed on an oracle.
// A paste is taken as a call or, if it has several lines, as a system.
func (s *matrixScreen) typed(msg tea.Msg) bool {
	_, c := s.at()
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		if c.oracle == nil || msg.Text == "" || !strings.Contains(`0123456789-"'({`, msg.Text) {
			return false
		}
		s.edit(msg.Text)
	case tea.PasteMsg:
		switch text := strings.TrimSpace(msg.Content); {
		case strings.ContainsAny(text, "\r\n"):
			s.push(newSourceEditor(s, msg.Content))
		case c.oracle != nil:
			s.edit(text)
		default:
			s.addTest()
			s.prompt.input.SetValue(text)
		}
	}
	return true
}

func (s *matrixScreen) remove() {
	row, c := s.at()
	req := action.RemoveRequest{Scope: s.scope(s.m)}
	remove := func(req action.RemoveRequest) func() {
		return func() {
			s.change(s.removal(req), s.removed(""))
		}
	}
	var choices []binding
	if row >= 0 {
		if oracle := cmp.Or(c.oracle, s.m.Oracle(s.oracle)); oracle.Expected[row] != nil {
			choices = append(choices, binding{"e", "", "this row's expectation in the oracle " + oracle.Name, func() {
				s.chooseOracle(oracle.Name)
				s.expect(s.m, row, "")
			}})
		}
		test := req
		test.Tests = []string{s.m.Tests[s.m.Rows[row].Test].Name}
		choices = append(choices, binding{"t", "", "the test " + test.Tests[0], remove(test)})
	}
	for _, system := range c.systems {
		req.Systems = append(req.Systems, s.m.Systems[system].Name)
	}
	switch len(c.systems) {
	case 0:
	case 1:
		choices = append(choices, binding{"s", "", "the system " + s.m.Systems[c.systems[0]].Label, remove(req)})
	default:
		choices = append(choices, binding{"s", "", fmt.Sprintf("the %d systems of %s", len(c.systems), s.columnName(c)), remove(req)})
	}
	s.offer("Remove", append(choices, s.selections(s.scope(s.m))...)...)
}
