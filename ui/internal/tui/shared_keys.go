package tui

import "srmlab/ui/internal/action"

// extent is what the keys that the overview and a matrix share apply to.
type extent struct {
	*app
	// name is an abstraction's, or empty for all.
	name  string
	scope func() action.Scope
}

func (r extent) reviewBinding() binding {
	return binding{"W", "review", reviewHelp, func() { r.review(r.scope()) }}
}

const (
	reviewHelp  = "review the disputed rows that have no expectation"
	oraclesHelp = "choose, fill or remove an oracle"
	runHelp     = "run what is missing"
	repeatHelp  = "run one more repetition"
	mutantsHelp = "show the mutants and the mutation score, or make mutants"
)

// generationBindings add tests. cursor names the abstraction whose precondition is offered.
func (r extent) generationBindings(cursor func() string) []binding {
	return []binding{
		{"S", r.hintFor("Generate", "generate"), "generate tests on which systems that pass disagree", func() { r.generate(r.name, defaultGeneration()) }},
		{"ctrl+g", "", "generate tests with other settings; edit preconditions", func() { r.offerGeneration(r.name, cursor(), "") }},
		{"@", "", "ask a language model for tests or systems", func() { r.offerModel(r.name, "") }},
	}
}

func (r extent) analysisBindings() []binding {
	return []binding{
		{"K", "pass@k", "show pass@k, by any tag and over any tests", func() { r.openPassK(r.scope()) }},
		{"#", "", "rank the systems by criteria of your choice", func() { r.openRanking(r.name) }},
		{"~", "", "list the flaky cells, which vary over repetitions", func() { r.openFlaky(r.name) }},
	}
}

func (a *app) repetitionBindings(count func() int) []binding {
	return []binding{
		{"]", "", "show the next repetition", func() { a.stepRepetition(1, count()) }},
		{"[", "", "show the previous repetition", func() { a.stepRepetition(-1, count()) }},
	}
}

// stepRepetition shows the next or previous of count repetitions.
func (a *app) stepRepetition(step, count int) {
	if count == 1 {
		a.tell("there is one repetition; on a matrix, %s runs another", a.keyFor("R"))
		return
	}
	a.repetition = (min(a.repetition, count)-1+step+count)%count + 1
	a.refresh()
}
