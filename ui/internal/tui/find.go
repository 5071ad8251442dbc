package tui

import (
	"context"
	"time"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
)

const (
	// searchStep cells are searched at once, and such steps for searchSlice between two messages.
	searchStep  = 2048
	searchSlice = 12 * time.Millisecond
)

const findHelp = "find text on this screen"

// finder remembers what was last looked for in a grid.
type finder struct{ pattern string }

func (f *finder) bindings(a *app, grid *draw.Grid) []binding {
	find := func(direction int) {
		if f.pattern == "" {
			a.tell("%s says what to find", a.keyFor("/"))
			return
		}
		a.searching = grid.Search(action.Matcher(f.pattern), direction)
		a.searchOn(a.searching, f.pattern)
	}
	return []binding{
		{"/", "", findHelp, func() {
			a.ask(&prompt{label: "find", submit: func(text string) {
				a.prompt, f.pattern = nil, text
				find(1)
			}}, "")
		}},
		{"n", "", "find the next", func() { find(1) }},
		{"N", "", "find the previous", func() { find(-1) }},
	}
}

// searchOn searches for a moment, and comes back after any keys that have
// arrived. A grid's cells may only be read on the screen's goroutine.
func (a *app) searchOn(search *draw.Search, pattern string) {
	if a.searching != search {
		return
	}
	for start := time.Now(); time.Since(start) < searchSlice; {
		if done, found := search.Step(searchStep); done {
			if a.searching, a.notice = nil, (notice{}); !found {
				a.fail("nothing here matches %s", pattern)
			}
			a.still.remark = either(found, "this is the only match", "")
			return
		}
	}
	a.tell("finding %s… %d%% · any key stops", pattern, search.Percent())
	a.background(func(context.Context) reply { return func() { a.searchOn(search, pattern) } })
}
