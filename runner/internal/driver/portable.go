package driver

import (
	"errors"
	"fmt"
	"strings"

	"srmlab/cube"
	"srmlab/cube/value"
)

// Portable is a stimulus in a form that gob can carry to another machine.
type Portable []wireRow

// Portable returns the stimulus for sending.
func (s Stimulus) Portable() Portable { return s.rows }

// Stimulus restores what gob leaves out: empty lists, and pointers to empty text.
func (p Portable) Stimulus() Stimulus {
	for i := range p {
		p[i].group()
		if p[i].Arguments == nil {
			p[i].Arguments = []wireCell{}
		}
	}
	return Stimulus{p}
}

// Check refuses results from another machine that no driver could have given
// for the stimulus, and makes the rest canonical in place.
func (s Stimulus) Check(rows []cube.Result) error {
	if len(rows) != len(s.rows) {
		return fmt.Errorf("it has %d rows for a sheet of %d", len(rows), len(s.rows))
	}
	var end *value.Output
	for i := range rows {
		row := &rows[i]
		for _, text := range []*string{&row.Text, &row.Printed, &row.Changed} {
			*text = strings.ToValidUTF8(*text, "\uFFFD")
		}
		row.Comparator, row.Time, row.PeakKB = "", max(row.Time, 0), max(row.PeakKB, 0)
		if end != nil && row.Output != *end {
			return errors.New("a sheet goes on after the row that ended it")
		}
		switch row.Outcome {
		case value.Returned:
			v, err := value.Parse(row.Text)
			if err != nil {
				return fmt.Errorf("%.40q is not a value", row.Text)
			}
			row.Output = v.Output()
		case value.Exception:
			row.Text = strings.TrimSpace(row.Text)
		case value.Timeout, value.Crash, value.CompileError:
			end = &row.Output
		default:
			return fmt.Errorf("%.40q is not the outcome of an execution", row.Outcome)
		}
	}
	return nil
}
