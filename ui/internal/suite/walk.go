package suite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube/sheet"
	"srmlab/cube/syntax"
	"srmlab/cube/value"
)

// operand is a cell or a call as code.
type operand struct {
	code string
	// typ is the dialect's own account of it, or nil.
	typ any
	// literal has no code until a parameter gives it a type. If later rows refer to it, it then gets a variable.
	literal        *value.Value
	java, variable string
	// module stands for plain functions or static methods, and void for a call with no result.
	module, void bool
}

// inferred is the type of code whose type only its compiler knows.
const inferred = "var"

// dialect spells the parts of a test in one language.
type dialect interface {
	// create makes the system that offers the most of the operations, and construct any other class.
	create(class string, operations []string, arguments []*operand) operand
	construct(class string, arguments []*operand) operand
	send(target *operand, operation string, arguments []*operand) operand
	script(code string) operand
	// natural spells a literal that has no parameter to go by, and expected one that a helper compares.
	natural(v value.Value) operand
	expected(v value.Value) string
	// declare and statement return a line.
	declare(name string, x operand) string
	statement(code string) string
	// attempt keeps what a call returns or throws, and result gives that back from a variable.
	attempt(x operand) string
	result(name string, x operand) operand
	// plainly returns the framework's own assertion where that means the same, and otherwise "".
	plainly(x operand, want wanted) string
	check(x operand, want string) string
	// function is a whole test, which is skipped if there is a reason.
	function(name string, lines []string, reason string) string
	files(functions []string) (Written, error)
}

// writer is the state of one file as it is written.
type writer struct {
	Suite
	dialect
	language, stem, file string
	library              library
	names                Names
	// subjects names the classes of the instances under test.
	subjects []string

	// The rest is about the sheet in hand.
	lines  []string
	reason string
	cells  map[string]*operand
}

// cannot gives up the sheet. The walk goes on, and its lines are dropped.
func (w *writer) cannot(format string, args ...any) operand {
	w.reason = cmp.Or(w.reason, fmt.Sprintf(format, args...))
	return operand{}
}

func (w *writer) emit(line string) { w.lines = append(w.lines, line) }

func (w *writer) underTest(class string) {
	if !slices.Contains(w.subjects, class) {
		w.subjects = append(w.subjects, class)
	}
}

// walk returns a sheet's statements, or why it has none.
func (w *writer) walk(s sheet.Sheet) (lines []string, reason string) {
	w.lines, w.reason, w.cells = nil, "", map[string]*operand{}
	// What follows the last expectation decides no verdict, even if it never ends.
	end := len(s)
	for end > 0 && s[end-1].Expected == nil {
		end--
	}
	if end == 0 {
		return nil, "the oracle expects nothing"
	}
	if w.language == "java" && end > javaMethodLines {
		return nil, fmt.Sprintf("it has more than %d rows, which may not fit a Java method", javaMethodLines)
	}
	used, needed := dependencies(s[:end])
	for y, row := range s[:end] {
		address := sheet.Address(0, y+1)
		cells := make([]*operand, 1+len(row.Arguments))
		for x, cell := range row.Inputs() {
			at := sheet.Address(2+x, y+1)
			cells[x] = w.input(cell, at, used[at], needed[at])
			w.cells[at] = cells[x]
		}
		if w.reason != "" {
			break
		}
		x := w.call(s, row, address, cells[0], cells[1:])
		w.cells[address] = new(w.judge(x, row.Expected, strings.ToLower(address), used[address], needed[address]))
	}
	if w.reason != "" {
		return nil, w.reason
	}
	return w.lines, ""
}

// dependencies finds the cells that later ones use, and those that must not throw if the test is to pass.
func dependencies(s sheet.Sheet) (used, needed map[string]bool) {
	used, needed = map[string]bool{}, map[string]bool{}
	for y, row := range slices.Backward(s) {
		address := sheet.Address(0, y+1)
		if row.Expected != nil && !mayThrow(*row.Expected) || row.Expected == nil && row.Target.Kind == sheet.Subject && len(row.Arguments) == 0 {
			needed[address] = true
		}
		for x, cell := range slices.Backward(row.Inputs()) {
			at := sheet.Address(2+x, y+1)
			needed[at] = needed[at] || needed[address]
			if cell.Kind == sheet.Reference || cell.Kind == sheet.Expression || cell.Kind == sheet.Java {
				replaceNames(cell.Text, func(name string) string {
					used[name], needed[name] = true, needed[name] || needed[at]
					return name
				})
			}
		}
	}
	return used, needed
}

func (w *writer) input(cell sheet.Cell, address string, used, needed bool) *operand {
	name := strings.ToLower(address)
	switch cell.Kind {
	case sheet.Literal:
		v, err := value.Parse(cell.Text)
		if err != nil || v.Holds(ofKind(value.Marker)) {
			return new(w.cannot("an input stands for no particular value"))
		}
		x := &operand{literal: &v, java: cell.Java}
		if used && v.Kind >= value.Bytes {
			x.variable = name
		}
		return x
	case sheet.Reference:
		return cmp.Or(w.cells[cell.Text], &operand{literal: &value.Value{}})
	case sheet.Parameter:
		w.cannot("the parameter %s has no value", cell.Text)
	case sheet.Script:
		if cell.Language != w.language {
			w.cannot("it is a script test in %s", cell.Language)
		}
	case sheet.Java, sheet.Expression:
		if w.language == "go" || cell.Kind == sheet.Java && w.language != "java" {
			return new(w.cannot("it holds an expression that %s cannot evaluate", w.language))
		}
		x := w.expression(cell.Text)
		if used {
			x = w.judge(x, nil, name, true, needed)
		}
		return &x
	}
	return &operand{}
}

func (w *writer) expression(text string) operand {
	if !w.parses(text, map[string]string{"python": "x = (%s\n)", "javascript": "x = (%s\n);", "java": "class X { Object x = (%s\n); }"}[w.language]) {
		return w.cannot("an expression is not valid %s", w.language)
	}
	code := replaceNames(text, func(name string) string {
		cell := w.cells[name]
		switch {
		case cell == nil && name == "math" && w.language == "python":
			return own + name
		case cell == nil:
			return name
		case cell.literal != nil && cell.literal.Kind < value.String:
			return "(" + w.settled(cell).code + ")"
		}
		x := w.settled(cell)
		if w.language == "java" && (x.typ == nil || x.typ == "Object") && !javaCast().MatchString(text) {
			w.cannot("an expression uses a cell whose Java type is known only when it runs")
		}
		return x.code
	})
	if strings.Contains(code, "#") || strings.Contains(code, "//") {
		code += "\n"
	}
	return operand{code: "(" + code + ")", typ: inferred}
}

// parses reports whether a user's code is well formed in a frame, and stays inside it.
func (w *writer) parses(code, frame string) bool {
	root, err := syntax.Parse(w.language, fmt.Sprintf(frame, code))
	start := strings.Index(frame, "%s") - 1
	_, inside := root.Find(func(n syntax.Node) bool { return n.Start == start && n.End == start+len(code)+3 })
	return err == nil && !root.Broken && inside && !strings.Contains(code, own)
}

// settled gives a literal its natural type.
func (w *writer) settled(x *operand) operand {
	if x.literal == nil {
		return *x
	}
	return w.settle(x, w.natural(*x.literal))
}

// settle takes a spelling for a literal. One that later rows use becomes a variable, so that they see what calls did to it.
func (w *writer) settle(x *operand, as operand) operand {
	if x.variable == "" {
		return as
	}
	w.emit(w.declare(x.variable, as))
	*x = operand{code: x.variable, typ: as.typ}
	return *x
}

// naturally spells arguments in a language without declared types.
func (w *writer) naturally(arguments []*operand) string {
	return listed(arguments, func(x *operand) string { return w.settled(x).code })
}

func (w *writer) call(s sheet.Sheet, row sheet.Row, address string, target *operand, arguments []*operand) operand {
	switch row.Target.Kind {
	case sheet.Subject:
		return w.create(row.Target.Text, operationsOn(s, address), arguments)
	case sheet.Helper:
		return w.construct(row.Target.Text, arguments)
	case sheet.Script:
		return w.script(row.Target.Text)
	case "":
		if w.cells[""] == nil {
			w.cells[""] = new(w.judge(w.create("", operationsOn(s, ""), nil), nil, "system", true, true))
		}
		target = w.cells[""]
	}
	return w.send(target, row.Operation, arguments)
}

func operationsOn(s sheet.Sheet, target string) (operations []string) {
	for _, row := range s {
		if (row.Target.Kind == "" || row.Target.Kind == sheet.Reference) && row.Target.Text == target && !slices.Contains(operations, row.Operation) {
			operations = append(operations, row.Operation)
		}
	}
	return operations
}

// judge makes a call, asserts what is expected of it, and returns its cell.
func (w *writer) judge(x operand, want *value.Output, name string, used, needed bool) operand {
	switch {
	case x.module && (want == nil || want.Text == value.Instance):
		return x
	case !needed:
		outcome := operand{code: w.attempt(x)}
		if used {
			w.emit(w.declare(name, outcome))
			outcome.code = name
		}
		if want != nil {
			w.emit(w.check(outcome, w.matcher(*want)))
		} else if !used {
			w.emit(w.statement(outcome.code))
		}
		return w.result(name, x)
	case x.void:
		w.emit(w.statement(x.code))
		if want != nil && !w.Rule.Accepts(*want, value.Value{}.Output()) {
			w.emit(w.check(operand{code: w.expected(value.Value{})}, w.matcher(*want)))
		}
		return operand{literal: &value.Value{}}
	case used:
		w.emit(w.declare(name, x))
		x.code = name
	case want == nil:
		w.emit(w.statement(x.code))
	}
	if want != nil {
		w.emit(w.assertion(x, *want))
	}
	return x
}
