package bundle

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
)

// part is what an abstraction's folder holds.
type part struct {
	cube.Study
	stated abstraction
	// test and system give the places of names. listed is parallel to Systems.
	test, system map[string]int
	listed       []system
	sources      map[string]string
	expectations []expectation
}

func (p *part) file(name string) string { return path.Join(p.stated.Folder, name) }

func (l *loader) readPart(a abstraction) (p *part, err error) {
	p = &part{stated: a, test: map[string]int{}, system: map[string]int{}, sources: map[string]string{}}
	if p.Name, p.Environment = a.Name, a.Environment; l.has(p.file(interfaceFile)) {
		if p.LQL, err = l.text(p.file(interfaceFile)); err != nil {
			return nil, err
		}
	}
	expected := map[expectation]bool{}
	err = cmp.Or(
		eachLine(l.Bundle, p.file(sheetsFile), p.addTest),
		eachLine(l.Bundle, p.file(systemsFile), func(s system) error { return l.addSystem(p, s) }),
		eachLine(l.Bundle, p.file(oraclesFile), func(e expectation) error {
			key := expectation{Oracle: e.Oracle, Test: e.Test, Row: e.Row}
			if expected[key] {
				return errors.New("an earlier line has the same oracle, test and row")
			}
			expected[key] = true
			return l.addExpectation(p, e)
		}))
	for _, s := range p.listed {
		at, found := p.system[s.Parent]
		if err == nil && s.Parent != "" && (!found || p.listed[at].Parent != "" || s.Origin != cube.Mutant && s.Origin != cube.Patch) {
			err = fmt.Errorf("%s: %.100q is no mutant or patch of a system named %.100q", p.file(systemsFile), s.Name, s.Parent)
		}
	}
	return p, err
}

func claim(places map[string]int, name string) error {
	if _, taken := places[name]; taken {
		return fmt.Errorf("an earlier line has the name %.100q", name)
	}
	places[name] = len(places)
	return nil
}

func (p *part) addTest(t test) error {
	if err := cmp.Or(checkSheet(t.Rows), claim(p.test, t.Name)); err != nil {
		return err
	}
	p.Tests = append(p.Tests, cube.Test{Name: t.Name, Origin: t.Origin, Tags: t.Tags, Sheet: t.Rows})
	return nil
}

// checkSheet refuses what no parsed sheet has, and what its users thus do not look for.
func checkSheet(s sheet.Sheet) error {
	for y, row := range s {
		if row.Expected != nil {
			return fmt.Errorf("row %d has an expectation, which belongs in %s", y+1, oraclesFile)
		}
		for x, cell := range append([]sheet.Cell{row.Target}, row.Arguments...) {
			column, at, ok := sheet.ParseAddress(cell.Text)
			earlier := ok && (at <= y || at == y+1 && column >= 2 && column < x+2)
			if cell.Kind == sheet.Reference && (!earlier || column == 1 || column > 2+len(s[at-1].Arguments)) {
				return fmt.Errorf("%s refers to %.20q, which is no earlier cell", sheet.Address(x+2, y+1), cell.Text)
			}
		}
	}
	return nil
}

func (l *loader) addSystem(p *part, s system) (err error) {
	if err := claim(p.system, s.Name); err != nil {
		return err
	}
	stored := cube.System{Name: s.Name, Label: s.Label, Origin: s.Origin, Sample: cube.NoSample, Tags: s.Tags, Completion: s.Completion}
	if s.Sample != nil && *s.Sample >= 0 {
		stored.Sample = *s.Sample
	}
	file := cmp.Or(s.Source, s.Attached)
	switch _, read := p.sources[file]; {
	case file == "" || read:
	case !l.has(p.file(file)):
		l.Faults = append(l.Faults, Fault{File: p.file(file), Abstraction: p.Name, System: s.Name, Cause: "the system's source is not in the bundle"})
	default:
		p.sources[file], err = l.text(p.file(file))
	}
	if text, found := p.sources[s.Source]; found {
		stored.Language, stored.Source = s.Language, text
	}
	p.Systems, p.listed = append(p.Systems, stored), append(p.listed, s)
	return err
}

var (
	observable = []value.Outcome{value.Returned, value.Exception, value.Timeout, value.Crash, value.CompileError, value.Skipped}
	expectable = append([]value.Outcome{value.OneOf, value.AsReference}, observable...)
)

func (l *loader) addExpectation(p *part, e expectation) error {
	at, found := p.test[e.Test]
	switch {
	case !slices.Contains(expectable, e.Outcome):
		return fmt.Errorf("%.40q is no outcome", e.Outcome)
	case e.Oracle != "" && !slices.Contains(l.Oracles, e.Oracle):
		return fmt.Errorf("%s has no oracle %.100q", manifestFile, e.Oracle)
	case !found || e.Row < 1 || e.Row > len(p.Tests[at].Sheet):
		l.Faults = append(l.Faults, Fault{File: p.file(oraclesFile), Abstraction: p.Name, Test: e.Test, Row: e.Row, Cause: "the expectation is for no row of " + sheetsFile})
		return nil
	}
	if e.InSheet {
		p.Tests[at].Sheet[e.Row-1].Expected = &e.Output
	}
	if e.Oracle != "" {
		p.expectations = append(p.expectations, e)
	}
	return nil
}

// annotations stores all that decides no cell and no verdict.
func (l *loader) annotations() (err error) {
	prompts := map[cube.ID]cube.Prompt{}
	var preconditions []cube.Precondition
	for _, p := range l.parts {
		if l.has(p.file(promptFile)) {
			text, fault := l.text(p.file(promptFile))
			prompts[p.ID], err = cube.Prompt{Language: p.stated.PromptLanguage, Text: text}, cmp.Or(err, fault)
		}
		if text, fault := json.Marshal(p.stated.Search); fault == nil && p.stated.Search != nil {
			l.tx.SetLastSearch(p.Name, string(text))
		}
		operations := map[string]int{}
		err = cmp.Or(err,
			eachLine(l.Bundle, p.file(preconditionsFile), func(c precondition) error {
				preconditions = append(preconditions, cube.Precondition{Abstraction: p.ID, Operation: c.Operation, Code: c.Code, Origin: c.Origin})
				return claim(operations, c.Operation)
			}),
			eachLine(l.Bundle, p.file(notesFile), func(n note) error {
				l.tx.SetNote(cube.Note{Abstraction: p.ID, Kind: n.Kind, Name: n.Subject, Label: n.Label, Text: n.Note})
				l.Annotations++
				return nil
			}),
			eachLine(l.Bundle, p.file(exchangesFile), func(x exchange) error {
				l.tx.AddExchange(p.exchange(x))
				return nil
			}))
	}
	l.tx.SetPrompts(prompts)
	l.Preconditions = len(l.tx.SetPreconditions(preconditions...))
	return cmp.Or(err, eachLine(l.Bundle, viewsFile, func(v view) error {
		l.tx.SetView(v.Name, string(v.Definition))
		l.Annotations++
		return nil
	}))
}

func (p *part) exchange(x exchange) cube.Exchange {
	stored := cube.Exchange{
		Abstraction: p.ID, Purpose: x.Purpose, Batch: x.Batch, Repeat: x.Repeat, Asked: x.Asked, Model: x.Model, Temperature: x.Temperature,
		MaxTokens: x.MaxTokens, Seed: x.Seed, Subject: x.Subject, Prompt: x.Prompt, Reply: x.Reply, Status: x.Status, Detail: x.Detail,
		Attempts: x.Attempts, PromptTokens: x.PromptTokens, ReplyTokens: x.ReplyTokens, Elapsed: x.Elapsed, Dropped: x.Dropped,
	}
	for _, name := range x.Tests {
		if at, found := p.test[name]; found {
			stored.Tests = append(stored.Tests, p.Tests[at].ID)
		}
	}
	for _, name := range x.Systems {
		if at, found := p.system[name]; found {
			stored.Systems = append(stored.Systems, p.Systems[at].ID)
		}
	}
	return stored
}
