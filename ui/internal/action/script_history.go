package action

import (
	"fmt"
	"slices"
	"strings"
)

// entry is one of the journal's, decoded.
type entry struct {
	turn
	calls []call
}

func (e entry) has(is func(call) bool) bool { return slices.ContainsFunc(e.calls, is) }

func commandIn(names ...string) func(call) bool {
	return func(c call) bool { return slices.Contains(names, c.Command) }
}

// withoutUndone drops each undo with its redo, and then each edit with its undo. A pair
// stays if a call between them may have seen the difference, since that would replay otherwise.
func withoutUndone(all []entry) []entry {
	return cancelled(cancelled(all, func(first entry) bool { return first.number > 0 }), func(first entry) bool {
		return first.number == 0 && !slices.ContainsFunc(first.calls, func(c call) bool { return c.Lasting })
	})
}

func cancelled(all []entry, may func(first entry) bool) (kept []entry) {
	last := map[int64]int{}
	for i, e := range all {
		last[e.edit] = i
	}
	for i, e := range all {
		at := len(kept) - 1
		for at >= 0 && e.number > 0 && kept[at].edit != e.edit {
			at--
		}
		// An edit stays if a later redo brings back what it made.
		if e.number == 0 || at < 0 || !may(kept[at]) || kept[at].number == 0 && last[e.edit] != i || !unseen(kept[at], e, kept[at+1:]) {
			kept = append(kept, e)
			continue
		}
		for j := at + 1; j < len(kept); j++ {
			kept[j].calls = withoutRemoved(kept[j].calls, e.calls)
		}
		kept = slices.Delete(kept, at, at+1)
	}
	return kept
}

// unseen reports whether the entries between a change and its reversal did the same as they would have without both.
func unseen(first, second entry, between []entry) bool {
	annotates := func(c call) bool {
		return strings.HasPrefix(c.Command, "note ") || c.Command == "pivot" || c.Command == "views"
	}
	onlyAnnotates := !second.has(func(c call) bool { return !annotates(c) })
	// Cells depend on no oracle. Those of a new row or column go with it, but one that was away has missed its own.
	wasAway := first.has(commandIn("restore")) || second.has(commandIn("restore"))
	return !slices.ContainsFunc(between, func(e entry) bool {
		return e.has(func(c call) bool {
			switch c.Command {
			case "":
				return false
			case "run", "cover":
				return wasAway
			}
			return !onlyAnnotates || annotates(c) || c.Output != ""
		})
	})
}

// withoutRemoved takes the tests and systems that an undo removed out of the runs that name them.
func withoutRemoved(calls, undo []call) (kept []call) {
	for _, c := range calls {
		emptied := false
		for _, removal := range undo {
			if removal.Command != "remove" || !commandIn("run", "cover")(c) || !slices.Equal(c.values("-a"), removal.values("-a")) {
				continue
			}
			for _, flag := range []string{"--test", "--system"} {
				if names, gone := c.values(flag), removal.values(flag); names != nil {
					names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(gone, name) })
					c.setValues(flag, names)
					emptied = emptied || len(names) == 0
				}
			}
		}
		if !emptied {
			kept = append(kept, c)
		}
	}
	return kept
}

// flattened lists the calls, and says which of them are an undo or a redo that had to stay.
func flattened(all []entry) (calls []call) {
	for _, e := range all {
		if e.number > 0 && len(e.calls) > 0 {
			e.calls[0].Remark = []string{"A redo.", "An undo. What it takes back stays above, since something has depended on it."}[e.number%2]
		}
		calls = append(calls, e.calls...)
	}
	return calls
}

func (c call) same(other call) bool {
	return c.Command == other.Command && slices.Equal(c.Flags, other.Flags) && c.Input == other.Input
}

// withoutRepeats drops an export whose file was written again, and a run that the next call carried on. Of the calls
// that followed saves, it keeps the last of each, with the imports first: the files no longer hold what the earlier ones read.
func withoutRepeats(all []call) (kept []call) {
	for _, c := range all {
		from := len(kept)
		for c.Watched && from > 0 && kept[from-1].Watched {
			from--
		}
		stretch := append(slices.DeleteFunc(slices.Clone(kept[from:]), c.same), c)
		slices.SortStableFunc(stretch, func(a, b call) int {
			order := []string{"import", "run", "cover", "repair"}
			return slices.Index(order, a.Command) - slices.Index(order, b.Command)
		})
		if kept = kept[:from]; c.Output != "" {
			kept = slices.DeleteFunc(kept, func(old call) bool { return old.Output == c.Output && old.Place == c.Place })
		} else if from > 0 && c.Command == "run" && c.same(kept[from-1]) {
			kept = kept[:from-1]
		}
		kept = append(kept, stretch...)
	}
	return withOwnOutputs(kept)
}

// withOwnOutputs gives a folder to each export whose name an earlier one has, since a script writes all into one place.
func withOwnOutputs(all []call) []call {
	taken := map[string]int{}
	for i, c := range all {
		if taken[c.Output]++; c.Output == "" || taken[c.Output] == 1 {
			continue
		}
		at := 0
		if flag := slices.Index(c.Flags, "--output"); flag >= 0 {
			at = flag + 1
		}
		all[i].Flags = slices.Clone(c.Flags)
		all[i].Flags[at] = fmt.Sprintf("%d/%s", taken[c.Output], c.Output)
	}
	return all
}
