package tui

import (
	"context"
	"strings"
	"testing"

	"srmlab/ui/internal/action"
)

func TestAPivotIsNestedSlicedAndRolledUpByKeys(t *testing.T) {
	u := onSamples(t, 120, 30).press("p", "c", "l", "m", "s").sees("abstraction ╲ language │ go │ java │ javascript │ python", "gcd │ 1 │ 1 │ 1 │ 13")
	u.press("R", "v", "t").sees("abstraction │ verdict ╲ language", "gcd │ pass │ 1 │ 1 │ 1 │ 8 │ 11", "total │")
	u.press("f", "a", "1").sees("abstraction=gcd").misses("median")
	u.press("x", "v").sees("gcd │ 1 │ 1 │ 1 │ 13 │ 16").press("Y").
		sees("srmlab pivot CUBE --rows abstraction --cols language --measure systems --where abstraction=gcd --totals")
	u.press("S", "by language", "enter", "esc", "V").sees("by language │ srmlab pivot").press("enter").sees("gcd │ 1 │ 1 │ 1 │ 13 │ 16")
	u.press("u", "esc").sees("No view is saved")
}

func TestEnterOnAClustersCellOpensItsSystems(t *testing.T) {
	u := onSamples(t, 120, 30).press("p", "c", "c", "f", "r", "1", "l", "enter", "c").sees("› gcd · C2", "one_liner.py").misses("euclid.py")
	u.press("esc", "t", "G", "$", "enter").sees("abstraction │ pass-rate", "slugify")
}

func TestHeatFollowsTheNumbers(t *testing.T) {
	u := onSamples(t, 80, 24).press("p", "c", "-", "s", "s", "G")
	hottest := string(u.pen.Heat()(1))
	if lines := u.frame(); !strings.Contains(lines[2], hottest) || strings.Contains(lines[4], hottest) {
		t.Errorf("the first row is not the only hottest:\n%q", lines[1:6])
	}
	if strings.Contains(u.press("H").frame()[2], hottest) {
		t.Error("H leaves the heat on")
	}
}

func TestASlowQueryHoldsNoKeyAndEndsWithItsScreen(t *testing.T) {
	u := onSamples(t, 80, 24)
	u.patience = 0
	endless := func(ctx context.Context) (action.Table, error) {
		<-ctx.Done()
		return action.Table{}, ctx.Err()
	}
	u.push(&tableScreen{app: u.app, title: "slow", request: func() (string, action.Flags, tableQuery) { return "slow", nil, endless }})
	u.hit("j", "?")
	u.until(func() bool { return strings.Contains(u.screen(), "On this screen") })
	u.hit("esc")
	u.until(func() bool { return strings.Contains(u.screen(), "working…") })
	u.press("esc").sees("4 abstractions").misses("canceled")
}

func TestRepetitionsInflateNoMeasureAndTimeoutsCount(t *testing.T) {
	u := onSamples(t, 120, 30).press("p", "c", "-", "m", "c").sees("gcd │ 6", "queue │ 6.667")
	u.press("f", "a", "1", "m", "t").sees("mean time").press("m", "a", "4").sees("gcd │ 1000")
	u.press("m", "f").sees("gcd │ 1 ")
}

func TestADrillShowsWhatWasFoldedAndLeavesTheSettingsAsTheyWere(t *testing.T) {
	u := onSamples(t, 120, 30).press("/", "queue", "enter", "enter", "t", "j", "j", "j", "t", "w", "esc").sees("queue (narrowed)")
	u.press("p", "j", "j", "l").sees("117/130").press("enter").sees("repetition 2/3", "of 40 rows")
	u.press("esc", "esc").sees("queue (narrowed)").misses("repetition 2")
	u.press("]", "K", "Y").sees("--repetition 2")
}

func TestAPivotOfAClusterHasItsSystemsAndSurvivesLosingItsSortColumn(t *testing.T) {
	u := onSamples(t, 120, 30).press("/", "gcd", "enter", "enter", "l", "enter", "p").sees("one_liner.py").misses("euclid.py")
	u.press("s", "s").sees("1 ▾").press("f", "r", "2").sees("repetition=2").misses("▾", "no column")
}
