package tui

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

// conditionEditor takes the precondition of an operation.
type conditionEditor struct {
	*sourceEditor
	abstraction, operation, start string
	// then, if set, follows the storing.
	then func()
}

// choosePrecondition edits that of an abstraction's operation, asking which if there are several.
func (a *app) choosePrecondition(abstraction string, then func()) {
	a.hold(func(ctx context.Context) reply {
		all, err := a.session.Preconditions(ctx, action.Scope{Abstraction: abstraction})
		return func() {
			var choices []binding
			for i, name := range all.Operations {
				code := ""
				if at := slices.IndexFunc(all.List, func(p cube.Precondition) bool { return p.Operation == name }); at >= 0 {
					code = all.List[at].Code
				}
				help := a.pen.Cut(name+": "+cmp.Or(strings.Join(strings.Fields(show.Start(strings.ReplaceAll(code, "\n", " "), a.width)), " "), "none"), a.width*2/3)
				choices = append(choices, binding{digit(i), "", help, func() { a.editPrecondition(abstraction, name, code, then) }})
			}
			switch {
			case !a.allowed(err):
			case len(choices) == 0:
				a.fail("no operation of %s is known; add a test first", abstraction)
			case len(choices) == 1:
				choices[0].run()
			default:
				a.offer("The precondition of", choices...)
			}
		}
	})
}

func (a *app) editPrecondition(abstraction, operation, code string, then func()) {
	if !a.allowed(a.session.May("SetPrecondition")) {
		return
	}
	e := &conditionEditor{sourceEditor: newSourceEditor(newMatrix(a, abstraction), code), abstraction: abstraction, operation: operation, then: then}
	e.start, e.area.Placeholder = e.area.Value(), "Python over the parameters or args: a condition such as args[0] > 0, or asserts"
	a.push(e)
}

func (a *app) listPreconditions(abstraction string) {
	sc := action.Scope{Abstraction: abstraction}
	s := &tableScreen{app: a, title: "preconditions", empty: "There is none, so any input is valid. {esc} goes back, and then {ctrl+g} sets one."}
	s.request = func() (string, action.Flags, tableQuery) {
		return "precondition list", sc.Flags(), func(ctx context.Context) (action.Table, error) {
			all, err := a.session.Preconditions(ctx, sc)
			return all.Table, err
		}
	}
	s.open = func(row []any) { a.editPrecondition(row[0].(string), row[1].(string), row[3].(string), nil) }
	a.push(s)
}

func (*conditionEditor) familyName() string { return "source-editor" }

func (e *conditionEditor) crumb() string { return "precondition of " + e.operation }

func (e *conditionEditor) touched() bool { return e.area.Value() != e.start }

// status shows the interface as it was written, since that may name the parameters.
func (e *conditionEditor) status() (about, place string) {
	declared, _, _ := strings.Cut(e.matrix(e.abstraction).LQL, "\n// ")
	return show.Start(cmp.Or(strings.Join(strings.Fields(declared), " "), "no interface is declared"), e.width), "empty removes it"
}

func (e *conditionEditor) bindings() []binding {
	bindings := e.sourceEditor.bindings()
	bindings[0].hint, bindings[0].help, bindings[0].run = "store", "store the precondition, and try it on the tests", e.store
	bindings[len(bindings)-1] = e.leaveEditor(e)
	return bindings
}

func (e *conditionEditor) store() {
	leave := func() {
		if e.back(); e.then != nil {
			e.then()
		}
	}
	if !e.touched() {
		e.tell("the precondition is as it was")
		leave()
		return
	}
	req := action.PreconditionRequest{Run: action.RunRequest{Abstraction: e.abstraction, Options: e.options.Run}, Operation: e.operation, Code: e.source()}
	var done string
	var warnings []string
	e.change(func(ctx context.Context) (err error) {
		done, warnings, err = e.session.SetPrecondition(ctx, req)
		return err
	}, func() {
		leave()
		e.tell("%s", strings.Join(append([]string{done}, warnings...), "; "))
	})
}
