package action

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/cube/sheet"
	"srmlab/runner/generate"
	"srmlab/ui/internal/show"
)

// Conditions are the preconditions of a scope.
type Conditions struct {
	Table
	List []cube.Precondition
	// Operations, if the scope has one abstraction, are those that can have one.
	Operations []string
}

// Preconditions lists those of a scope.
func (s *Session) Preconditions(ctx context.Context, sc Scope) (c Conditions, err error) {
	c.Columns = []string{"abstraction", "operation", "origin", "code"}
	err = s.cube.View(ctx, func(tx *cube.Tx) error {
		chosen, err := sc.chosen(tx)
		if err != nil {
			return err
		}
		names := namesByID(chosen)
		c.List = tx.Preconditions(idsOf(chosen)...)
		for _, p := range c.List {
			c.add(names[p.Abstraction], p.Operation, string(p.Origin), p.Code)
		}
		if len(chosen) == 1 {
			c.Operations = operationsOf(tx, chosen[0])
		}
		return nil
	})
	return c, err
}

func operationsOf(tx *cube.Tx, a cube.Abstraction) []string {
	var sheets []sheet.Sheet
	for _, s := range tx.Sheets(a.ID) {
		sheets = append(sheets, s)
	}
	names := format.Operations(a.Interface(), sheets)
	slices.Sort(names)
	return names
}

// PreconditionRequest sets the precondition of an operation, or removes it if Code is empty.
type PreconditionRequest struct {
	// Run names one abstraction, and says how its tests are checked.
	Run RunRequest
	// Operation may be left out where there is only one.
	Operation, Code string
}

// SetPrecondition stores one, and says so. It warns if it cannot be evaluated, or if tests break it.
func (s *Session) SetPrecondition(ctx context.Context, req PreconditionRequest) (done string, warnings []string, err error) {
	if err := s.mayRun("SetPrecondition", &req.Run); err != nil {
		return "", nil, err
	}
	p := cube.Precondition{Origin: cube.Typed}
	if p.Code, err = format.ReadPrecondition(req.Code); err != nil {
		return "", nil, err
	}
	if p.Code == "" && strings.TrimSpace(req.Code) != "" {
		return "", nil, errors.New("the precondition has only comments; write a condition such as n > 0")
	}
	sc := Scope{Abstraction: req.Run.Abstraction}
	err = s.apply(ctx, "precondition", func(tx *cube.Tx) (change, error) {
		m, err := s.matrix(tx, sc)
		if err != nil {
			return nil, err
		}
		names, stored := operationsOf(tx, m.Abstraction), tx.Preconditions(m.ID)
		if p.Abstraction = m.ID; p.Code == "" {
			if names = nil; stored == nil {
				return nil, fmt.Errorf("%s has no precondition", m.Name)
			}
			for _, old := range stored {
				names = append(names, old.Operation)
			}
		}
		if p.Operation, err = format.FindOperation(names, req.Operation); err != nil {
			return nil, fmt.Errorf("in %s %w", m.Name, err)
		}
		if done = "set the precondition of " + p.Operation; p.Code == "" {
			done = "removed the precondition of " + p.Operation
		}
		tx.Describe("%s in %s", done, m.Name)
		return conditioning(p, nil)(tx)
	})
	if err != nil || p.Code == "" {
		return done, nil, err
	}
	return done, s.discreetly(s.breaches(ctx, req.Run, sc, p)), nil
}

// conditioning returns the change of a precondition. An undo or a redo gives what it must find there.
func conditioning(p cube.Precondition, found *cube.Precondition) change {
	return func(tx *cube.Tx) (change, error) {
		previous := tx.SetPreconditions(p)
		switch {
		case previous == nil:
			return nil, nil
		case found != nil && previous[0].Code != found.Code:
			return nil, &Conflict{text: "the precondition of " + p.Operation + " has been changed since, so it stays as it is"}
		}
		record(tx, preconditionCall(abstractionName(tx, p.Abstraction), p))
		return conditioning(previous[0], &p), nil
	}
}

// breaches warns of the tests that a precondition rules out, since one of the two is likely to be mistaken.
func (s *Session) breaches(ctx context.Context, run RunRequest, sc Scope, condition cube.Precondition) []string {
	var p *generate.Problem
	options, rest := run.WithBench()
	defer rest()
	err := s.cube.View(ctx, func(tx *cube.Tx) error {
		m, err := s.matrix(tx, sc)
		if err == nil {
			p, options = problemOf(tx, m, m.Oracle(cube.DefaultOracle), nil, nil), options.Settled(tx)
		}
		return err
	})
	var valid []bool
	if err == nil {
		p.Preconditions = []cube.Precondition{condition}
		sheets := make([]sheet.Sheet, len(p.Tests))
		for i, t := range p.Tests {
			sheets[i] = t.Sheet
		}
		valid, err = generate.Valid(ctx, options, p, sheets)
	}
	if err != nil {
		return []string{"it is stored, but could not be tried on the tests: " + err.Error()}
	}
	var broken []string
	for i, holds := range valid {
		if !holds {
			broken = append(broken, p.Tests[i].Name)
		}
	}
	if broken == nil {
		return nil
	}
	return []string{fmt.Sprintf("it rules out %d of %s, which stay: %s", len(broken), show.Count(len(valid), "test"), some(broken))}
}
