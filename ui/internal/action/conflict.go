package action

import (
	"cmp"
	"fmt"
	"reflect"

	"srmlab/cube"
	"srmlab/cube/value"
	"srmlab/query"
)

// Conflict is the error of an edit that would have overwritten another, which its author had not seen.
type Conflict struct {
	text string
	// Now is what the cell holds, where the edit was of one cell.
	Now Seen
	// Theirs is that in words, with who set it and when.
	Theirs string
}

func (c *Conflict) Error() string { return c.text }

// Seen is what an oracle expected on a row when the user looked. Output is nil for nothing.
type Seen struct{ Output *value.Output }

func expectedText(o *value.Output) string {
	if o == nil {
		return "nothing"
	}
	return fmt.Sprintf("%.60s", o.String())
}

// brief cuts a text so that two fit on a line of a menu.
func brief(text string) string {
	if start := fmt.Sprintf("%.20s", text); start != text {
		return start + "…"
	}
	return text
}

func conflictWith(by cube.Provenance, now *value.Output, consequence string) *Conflict {
	text, theirs := "someone has since removed this expectation", "nothing is expected"
	if now != nil {
		author, at := cmp.Or(by.Author, "someone"), by.SetAt.Format("15:04 MST")
		text = fmt.Sprintf("%s set this cell to %s at %s", author, expectedText(now), at)
		theirs = fmt.Sprintf("%s (%s, %s)", brief(now.String()), brief(author), at)
	}
	return &Conflict{text: text + ", " + consequence, Now: Seen{now}, Theirs: theirs}
}

// conflicts refuses an edit of a cell that has changed since the user saw it.
// A guest's command has seen nothing, and so conflicts with whatever another person decided.
func (s *Session) conflicts(req ExpectRequest, now *value.Output, by cube.Provenance, wanted *value.Output) error {
	decided := by.Method == cube.ByTyping || by.Method == cube.ByReview || by.Method == cube.ByAccepting
	switch {
	case req.Replace || reflect.DeepEqual(now, wanted):
	case req.Seen != nil && !reflect.DeepEqual(now, req.Seen.Output):
		return conflictWith(by, now, "so yours is not stored")
	case req.Seen == nil && s.IsGuest() && decided && by.Author != s.Name:
		return conflictWith(by, now, "so yours is not stored; --replace overrules that")
	}
	return nil
}

// unlessOvertaken refuses to take back cells that no longer hold what the edit left in them.
func unlessOvertaken(left, found []cube.Expectation) error {
	type place struct {
		test cube.ID
		row  int
	}
	outputs := make(map[place]*value.Output, len(left))
	for _, e := range left {
		outputs[place{e.Test, e.Row}] = e.Output
	}
	for _, e := range found {
		if !reflect.DeepEqual(e.Output, outputs[place{e.Test, e.Row}]) {
			return conflictWith(e.Provenance, e.Output, "so the edit stays as it is")
		}
	}
	return nil
}

// SeenIn returns what a matrix shows of an oracle's cell.
func SeenIn(m *query.Matrix, oracle string, row int) *Seen {
	if o := m.Oracle(oracle); o != nil && o.Stored[row] != nil {
		return &Seen{o.Stored[row].Output}
	}
	return &Seen{}
}
