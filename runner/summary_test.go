package runner

import (
	"testing"
	"time"
)

func TestTheTimeLeftWaitsForASettledPace(t *testing.T) {
	for _, c := range []struct {
		done          int
		elapsed, want time.Duration
	}{
		{500, time.Second, 0},
		{10, 10 * time.Second, 0},
		{100, 10 * time.Second, 90 * time.Second},
		{10, time.Minute, 99 * time.Minute},
		{0, time.Hour, 0},
		{999, time.Minute, time.Second},
		{1000, time.Minute, 0},
	} {
		if got := (Summary{Planned: 1000, Executed: c.done, Elapsed: c.elapsed}).Left(); got != c.want {
			t.Errorf("%d of 1,000 cells after %s: %s left, want %s", c.done, c.elapsed, got, c.want)
		}
	}
}
