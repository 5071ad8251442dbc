package tui

import (
	"context"
	"slices"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"

	"srmlab/ui/internal/action"
)

// sessionHistory is the history of a workbench that was given none.
type sessionHistory struct {
	sync.Mutex
	queries []string
}

func (h *sessionHistory) Load() ([]string, error) {
	h.Lock()
	defer h.Unlock()
	return slices.Clone(h.queries), nil
}

func (h *sessionHistory) Add(query string) error {
	h.Lock()
	defer h.Unlock()
	h.queries = action.Remembering(h.queries, query)
	return nil
}

func (c *console) remember(query string) {
	if c.nth = 0; query == "" || len(c.queries) > 0 && c.queries[len(c.queries)-1] == query {
		return
	}
	c.queries = action.Remembering(c.queries, query)
	history := c.options.History
	c.await(true, func(context.Context) reply {
		err := history.Add(query)
		return func() {
			if err != nil {
				c.fail("the query is not kept for next time: %v", err)
			}
		}
	})
}

// vertical moves the cursor, and goes through the history where it cannot.
func (c *console) vertical(key rune, older int) {
	if !atEdge(&c.area, -older) {
		c.typed(tea.KeyPressMsg{Code: key})
		return
	}
	nth := c.nth + older
	if c.nth == 0 {
		c.draft = c.area.Value()
	}
	// The query that has just run is still in the area.
	if nth == 1 && len(c.queries) > 0 && c.queries[len(c.queries)-1] == strings.TrimSpace(c.draft) {
		nth += older
	}
	if nth < 0 || nth > len(c.queries) {
		c.tell("there is no %s query", either(older > 0, "earlier", "later"))
		return
	}
	text := c.draft
	if c.nth, c.fault = nth, ""; nth > 0 {
		text = c.queries[len(c.queries)-nth]
	}
	c.area.SetValue(text)
}
