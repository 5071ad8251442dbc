package runner

import (
	"fmt"
	"slices"
	"time"
)

const maxWarnings = 20

// Summary counts cells: a test on a system in a repetition.
type Summary struct {
	// Stage says what is under way, and Unit what is counted, unless that is running cells.
	Stage, Unit string
	// Planned were lacking at the start. Each ends up executed, reused from
	// identical content, or skipped after timeouts.
	Planned, Executed, Reused, Skipped int
	Timeout                            time.Duration
	// Elapsed is the time since execution began.
	Elapsed time.Duration
	// Warnings say why other cells stay missing.
	Warnings []string
}

// Done counts the planned cells that have been dealt with.
func (s Summary) Done() int { return s.Executed + s.Reused + s.Skipped }

// Left estimates the time to the end from the pace so far. It is 0 while that says too little:
// the first cells also pay for starting runtimes and compiling.
func (s Summary) Left() time.Duration {
	early := s.Elapsed < 2*time.Second || s.Done()*10 < s.Planned && s.Elapsed < time.Minute
	if early || s.Done() == 0 || s.Done() >= s.Planned {
		return 0
	}
	left := time.Duration(float64(s.Elapsed) * float64(s.Planned-s.Done()) / float64(s.Done()))
	return max(left.Round(time.Second), time.Second)
}

func (s *Summary) warn(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); len(s.Warnings) < maxWarnings && !slices.Contains(s.Warnings, text) {
		s.Warnings = append(s.Warnings, text)
	}
}

func (s *Summary) count(f filling) {
	switch {
	case f.skipped():
		s.Skipped++
	case f.reused:
		s.Reused++
	default:
		s.Executed++
	}
}
