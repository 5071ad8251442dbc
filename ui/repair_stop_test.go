package ui_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"srmlab/runner"
	"srmlab/ui/internal/action"
)

func TestAStoppedRepairCountsTheSystemsThatItDidNotReach(t *testing.T) {
	l := recordLab(t)
	l.write("adult/calls.txt", repairCalls, "adult/systems/a.py", repairBug,
		"adult/systems/b.py", "def adult(age):\n    return age >= 19\n", "adult/systems/c.py", "def adult(age):\n    return age >= 17\n")
	s, _, err := action.Caller{}.Open(t.Context(), []string{l.path("adult")}, action.Browse)
	l.check(err)
	defer s.Close()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var req action.RepairRequest
	req.Run.Progress = func(now runner.Summary) {
		if now.Stage == "repairing" && now.Done() == 1 {
			stop()
		}
	}
	all, err := s.Repair(ctx, req)
	want := fmt.Sprintf("repaired %d of 3 failing systems, and stopped with %d still to search", len(all.List), 3-len(all.List))
	if !errors.Is(err, context.Canceled) || all.String() != want {
		t.Errorf("got %q and %v, want %q", all, err, want)
	}
}
