package publish

import (
	"cmp"
	"fmt"
	"slices"

	"srmlab/cube"
	"srmlab/cube/lazy"
	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/runner"
)

// address matches where Python, Java and Go print an object's place in memory.
var address = lazy.Regexp(`( at 0x|0xc0[0-9a-f]{2}|(?:\b[A-Z][\w$]*|;|[0-9a-f]{8})@)[0-9a-f]{5,16}\b`)

// runtime is the recorded one, without the name of its environment.
func (c *cell) runtime() string { return runner.RuntimeOf(c.setup, c.Environment) }

// aside returns what a row did besides answering. How far it got before it was stopped is chance, and another tool kept none of it.
func (c *cell) aside(r cube.Result) string {
	if r.Outcome == value.Timeout || r.Outcome == value.Crash || c.setup.Runtime == "" {
		return ""
	}
	return r.Printed + "\x00" + r.Changed
}

// same is stricter than any equality, so that a bundle holds under each.
func (c *cell) same(a, b cube.Result) bool { return a.Output == b.Output && c.aside(a) == c.aside(b) }

func (c *cell) agrees(rows []cube.Result) bool { return slices.EqualFunc(c.recorded, rows, c.same) }

func rowOf(executions [][]cube.Result, row int) (all []cube.Result) {
	for _, rows := range executions {
		all = append(all, rows[row])
	}
	return all
}

func isTimeout(r cube.Result) bool { return r.Outcome == value.Timeout }

// finished returns the new results of a row that are no timeouts.
func (c *cell) finished(row int) []cube.Result {
	return slices.DeleteFunc(rowOf(slices.Concat(c.job.usual, c.job.loose), row), isTimeout)
}

// judge says how a row differs, if it does, by all executions so far.
func (c *cell) judge(row int) (kind Kind, detail string) {
	recorded, usual, finished := c.recorded[row], rowOf(c.job.usual, row), c.finished(row)
	switch {
	case c.same(recorded, usual[0]):
		return "", ""
	case !recorded.Observed():
		return Differs, "the bundle lacks the observation"
	case isTimeout(recorded) && isTimeout(usual[0]):
		return c.among(row, usual[:1])
	case isTimeout(recorded):
		tight := rowOf(c.job.tight, row)
		if slices.ContainsFunc(usual, isTimeout) {
			return TimeLimit, "it times out in some executions"
		} else if len(tight) == probes && !slices.ContainsFunc(tight, func(r cube.Result) bool { return !isTimeout(r) }) {
			return TimeLimit, fmt.Sprintf("it times out under 1/%d of the limit", margin)
		}
		return Differs, fmt.Sprintf("it ends within 1/%d of the limit", margin)
	case len(finished) == 0 && c.job.loose == nil:
		return Differs, "the system times out on other tests too"
	case len(finished) == 0:
		return Differs, fmt.Sprintf("it does not end within %d times the limit", margin)
	case isTimeout(usual[0]) && c.same(recorded, finished[0]):
		return TimeLimit, fmt.Sprintf("it gives the recorded answer within %d times the limit", margin)
	}
	return c.among(row, finished)
}

// among judges a row that ended by its new results.
func (c *cell) among(row int, results []cube.Result) (Kind, string) {
	recorded, tries := c.recorded[row], fmt.Sprintf("%d executions", len(results))
	if slices.ContainsFunc(results, func(r cube.Result) bool { return c.same(r, recorded) }) {
		return Varies, "the recorded answer came again within " + tries
	}
	keys := func(r cube.Result) string { return r.Key() }
	answered := slices.ContainsFunc(results, func(r cube.Result) bool { return r.Key() == recorded.Key() })
	otherRuntime := ""
	if c.runtime() != c.job.now.Runtime {
		otherRuntime = "; the runtime is not the recorded one"
	}
	switch {
	case !answered && !byChance(recorded, results, keys):
		return Differs, "the same in " + tries + otherRuntime
	case !slices.ContainsFunc(results, func(r cube.Result) bool { return c.alike(row, recorded.Output, r.Output) }):
		// Chance excuses an answer, but no verdict that never comes again.
		return Differs, "none of " + tries + " is of the recorded type and has its verdict" + otherRuntime
	}
	text := byChance(recorded, results, func(r cube.Result) string { return r.Text })
	switch aside := byChance(recorded, results, c.aside); {
	case text && aside && answered:
		return Varies, "only a message, printed text or a changed argument varies"
	case text && aside:
		return Varies, "the answer varies, or has an address in it"
	case otherRuntime != "" && (text || recorded.Outcome != value.Returned):
		return Wording, "the answer is the same" + otherRuntime
	}
	return Differs, "the same in " + tries + otherRuntime
}

// byChance reports whether some part of a recorded result came again, but for addresses, or is not the same in all new results.
func byChance(recorded cube.Result, results []cube.Result, part func(cube.Result) string) bool {
	masked := func(r cube.Result) string { return address().ReplaceAllString(part(r), "$1") }
	return slices.ContainsFunc(results, func(r cube.Result) bool { return masked(r) == masked(recorded) || masked(r) != masked(results[0]) })
}

// alike reports whether two answers on a row are of one type, and get the same verdict from every oracle.
func (c *cell) alike(row int, a, b value.Output) bool {
	kindOf := func(o value.Output) value.Kind {
		v, _ := value.Parse(o.Text) // what is no value has the zero kind
		return v.Kind
	}
	return a.Outcome == b.Outcome && (a.Outcome != value.Returned || kindOf(a) == kindOf(b)) &&
		!slices.ContainsFunc(c.Oracles, func(o *query.Oracle) bool {
			want := o.Expected[c.row(row)]
			return want != nil && c.Rule.Accepts(*want, a) != c.Rule.Accepts(*want, b) && !c.copiedFromIt(o, c.row(row))
		})
}

// row returns the place in the matrix of a row of the cell.
func (c *cell) row(n int) int {
	first, _ := c.RowsOf(c.test)
	return first + n
}

// copiedFromIt reports whether an expectation was taken from this very source, whose next answer need not meet it.
func (c *cell) copiedFromIt(o *query.Oracle, row int) bool {
	if o.Stored[row].Output.Outcome == value.AsReference {
		return c.system().Origin == cube.Reference
	}
	for i, s := range c.Systems {
		if s.Digest != c.system().Digest && c.Same(row, i, c.index) {
			return false
		}
	}
	return slices.Contains([]cube.Method{cube.BySystem, cube.ByVote, cube.ByReview, cube.ByAccepting}, o.Stored[row].Method)
}

// shown picks the new result for a report. A wrong answer under a higher limit says more than a timeout.
func (c *cell) shown(row int, kind Kind) cube.Result {
	if finished := c.finished(row); kind == Differs && len(finished) > 0 {
		return finished[0]
	}
	return c.job.usual[0][row]
}

// verdictChange says so if an oracle judges a row's new answer otherwise than the recorded one.
func (c *cell) verdictChange(row int, now value.Output) string {
	for _, o := range c.Oracles {
		if want := o.Expected[c.row(row)]; want != nil && c.Rule.Accepts(*want, now) != c.Rule.Accepts(*want, c.recorded[row].Output) {
			return fmt.Sprintf("by the oracle %s the row now %s", o.Name, map[bool]string{true: "passes", false: "fails"}[c.Rule.Accepts(*want, now)])
		}
	}
	return ""
}

// spellBoth spells two results so that their difference shows.
func spellBoth(a, b cube.Result) (string, string) {
	spell := func(r cube.Result) string {
		switch {
		case a.String() != b.String():
			return r.String()
		case a.Text != b.Text:
			return fmt.Sprintf("%s: %s", r.Outcome, r.Text)
		case a.Changed != b.Changed:
			return fmt.Sprintf("%s, changing %s", r.Output, cmp.Or(r.Changed, "nothing"))
		}
		return fmt.Sprintf("%s, printing %q", r.Output, r.Printed)
	}
	return spell(a), spell(b)
}
