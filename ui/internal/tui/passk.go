package tui

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"srmlab/ui/internal/action"
)

// openPassK shows pass@k with its bars, for the cube or one abstraction.
func (a *app) openPassK(scope action.Scope) {
	req := action.PassKRequest{Scope: scope}
	if action.Groupings(a.matrices)[0] == "model" {
		req.By = "model"
	}
	a.showPassK(req)
}

func (a *app) showPassK(first action.PassKRequest) {
	s, req := a.newFigure("pass@k"), &first
	s.empty = "No sample has run here. {esc} goes back, and then {r} runs what is missing."
	s.describe = func() (string, action.Flags, figureQuery) {
		req.Oracle, req.Equality = a.oracle, a.equality
		now, about := *req, "on all tests"
		if now.Tests != "" {
			about = "on the tests " + now.Tests
		}
		return "passk", now.Flags(), func(ctx context.Context) (action.Figure, error) {
			f, err := a.session.PassK(ctx, now)
			if f.Caption == "" {
				f.Caption = about + " · over the abstractions with k samples or more"
			}
			return f, err
		}
	}
	s.keys = []binding{
		{"b", "group by", "group the samples by a tag", func() {
			var choices []binding
			for i, tag := range append([]string{""}, action.Groupings(a.matrices)...) {
				choices = append(choices, binding{digit(i), "", tag, func() { req.By = tag }})
			}
			choices[0].help = "nothing"
			a.offer("Group by", choices...)
		}},
		{"t", "tests", "choose the tests, by tag or by a pattern of names", func() { a.askTests(func(text string) { req.Tests = text }) }},
		{"K", "values of k", "choose the values of k", func() { a.askK(&req.K) }},
		{"B", "before", "show the loss against fewer tests, or another oracle", func() { a.chooseBefore(req) }},
	}
	a.push(s)
}

func (a *app) askTests(chosen func(string)) {
	about := "a pattern of names; empty takes all"
	if tags := action.TestTags(a.matrices); len(tags) > 0 {
		about = strings.Join(tags, ", ") + ", or " + about
	}
	a.ask(&prompt{label: "tests", about: about, submit: func(text string) {
		a.prompt = nil
		chosen(text)
	}}, "")
}

func (a *app) askK(into *[]int) {
	a.ask(&prompt{label: "k", about: "how many samples are drawn; several numbers, or nothing for the usual ones", placeholder: "1, 10, 100", submit: func(text string) {
		var ks []int
		for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
			k, err := strconv.Atoi(word)
			if err != nil || k < 1 {
				a.fail("%s is not a whole number from 1", word)
				return
			}
			ks = append(ks, k)
		}
		a.prompt, *into = nil, slices.Compact(ks)
	}}, "")
}

func (a *app) chooseBefore(req *action.PassKRequest) {
	var choices []binding
	add := func(help, tests, oracle string) {
		choices = append(choices, binding{digit(len(choices)), "", help, func() { req.Before, req.BeforeOracle = tests, oracle }})
	}
	if slices.Contains(action.TestTags(a.matrices), action.GeneratedTag) {
		add("the tests that were not generated", action.NotGenerated, "")
	}
	for _, tag := range action.TestTags(a.matrices) {
		add("the tests "+tag, tag, "")
	}
	for _, m := range a.matrices[:min(1, len(a.matrices))] {
		for _, o := range m.Oracles {
			if o.Name != a.oracle {
				add("the oracle "+o.Name, "", o.Name)
			}
		}
	}
	a.offer("Before, the samples were judged by", append(choices,
		binding{"t", "", "the tests that match a pattern", func() { a.askTests(func(text string) { req.Before, req.BeforeOracle = text, "" }) }},
		binding{"-", "", "nothing: show pass@k alone", func() { req.Before, req.BeforeOracle = "", "" }})...)
}
