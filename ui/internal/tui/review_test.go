package tui

import (
	"path/filepath"
	"testing"
)

func disputed(t *testing.T) *user {
	return onFile(t, export(t, "t", "a", "0|10|20", "b", "0|10|21", "c", "0|11|20", "d", "0|12|20", "e", "0|10|20"), 100, 30)
}

func TestAReviewTakesOneKeyForEachAnswer(t *testing.T) {
	u := disputed(t).press("W").sees("t, row 2", "splits 5 undecided systems into 3 groups", "3 of 5", "0 answered, 2 open (2 deciding)")
	u.press("7").sees("no answer 7")
	u.press("2").sees("t, row 3", "→ 11", "all agree here", "1 answered, 1 open (0 deciding)", "1 pass, 4 fail")
	u.press("u").sees("t, row 2")
	u.press("s").sees("t, row 3", "0 answered", "1 skipped")
	u.press("e", "20 | 22", "enter").sees("Only skipped rows", "4 pass, 1 fail")
	u.press("S", "+", "1", "2", "3", "2").sees("1 ●", "2 ○", "3 ●").press("enter").sees("Done", "3 pass, 2 fail")
	u.press("esc", "j").sees("10 | 12", "20 | 22", "settled in a review")
}

func TestKeysTypedAheadAnswerOneRowEach(t *testing.T) {
	disputed(t).press("W", "1", "2").sees("Done", "2 answered").press("esc", "O", "l").sees("│ 10 │ review", "│ 21 │ review")
}

func TestAVoteShowsItsSupportAndIsRelaxed(t *testing.T) {
	u := disputed(t).press("O", "V", "s", "many", "enter").sees("neither a share")
	u.press("ctrl+u", "70%", "enter").sees("least support: 70%").press("r").sees("weak", "80%", "1 with too little")
	u.press("esc", "G").sees("vote, 4 of 5", "set by")
	u.press("l", "+").sees("20 | 21", "5 pass, from 4", "accepted from")
	u.press("u").sees("vote, 4 of 5").misses("20 | 21")
	path := filepath.Join(t.TempDir(), "o.csv")
	u.press("O", "a", "O", "w", path, "enter").sees("wrote 2 rows")
	u.press("o", "copy", "enter", "O", "i", path, "enter").sees("2 expectations changed", "imported from o.csv")
}

func TestTheOverviewVotesAndReviewsTheWholeCube(t *testing.T) {
	u := onSamples(t, 80, 24).press("W").sees("review", "deciding", "undecided").press("1").sees("1 answered")
	u.press("esc", "O", "V", "a").sees("the systems that pass expected").press("o", "v").sees("expected already")
	u.press("O", "x", "O", "t").sees("expectations changed").misses("unjudged")
}
