package harness

import (
	"encoding/json"
	"fmt"
	"math/rand"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
)

// maxStack ends endless recursion well before the time limit does.
const maxStack = 32 << 20

// slot is what a cell holds. A literal has no value until a parameter gives it a type.
type slot struct {
	literal *literal
	value   reflect.Value
	// failure is the exception of the call that should have filled it.
	failure string
}

// actuation is the state of one sheet as it runs.
type actuation struct {
	request
	key           string
	clock         clock
	report, marks *os.File
	cells         map[string]*slot
	// subjects are the types of the instances under test.
	subjects map[reflect.Type]bool
	implicit reflect.Value
}

// failure is an exception that is already described.
type failure string

func fail(kind, format string, args ...any) {
	panic(failure(kind + ": " + fmt.Sprintf(format, args...)))
}

func begin() *actuation {
	if len(os.Args) != 2 || os.Args[0] != "subject" {
		return nil
	}
	a := &actuation{
		key: os.Args[1], report: os.NewFile(reportDescriptor, "report"), marks: os.NewFile(markDescriptor, "marks"),
		cells: map[string]*slot{}, subjects: map[reflect.Type]bool{moduleType: true},
	}
	os.Args = os.Args[:1]
	syscall.CloseOnExec(reportDescriptor)
	syscall.CloseOnExec(markDescriptor)
	input := os.NewFile(requestDescriptor, "request")
	must(json.NewDecoder(input).Decode(&a.request))
	must(input.Close())
	rand.Seed(a.Seed) //nolint:staticcheck // it is the subject's generator that needs the seed
	debug.SetMaxStack(maxStack)
	a.clock = clock{remaining: seconds(a.CPUSeconds), spare: captureTime}
	a.clock.enter()
	return a
}

func (a *actuation) send(r result) {
	r.Nanoseconds, a.clock.charged = int64(a.clock.charged), 0
	must(json.NewEncoder(a.report).Encode(r))
}

func (a *actuation) leave() {
	if !a.clock.leave() {
		a.send(result{Outcome: "timeout"})
		os.Exit(0)
	}
}

func (a *actuation) run() {
	a.leave()
	_, _ = a.report.WriteString("\n") // a failure shows at the first row
	for i, r := range a.Rows {
		if i > 0 {
			_, _ = a.marks.WriteString(rowMark)
		}
		a.send(a.perform(r))
	}
}

// perform runs a row. Whatever panics in it is its exception.
func (a *actuation) perform(r row) (res result) {
	returned := false
	defer func() {
		if thrown := recover(); !returned {
			res.Outcome, res.Value = "exception", describePanic(thrown)
			a.cells[r.Address] = &slot{failure: res.Value}
		}
	}()
	target, arguments := a.inputs(r)
	f := a.resolve(r, target, len(arguments))
	values := f.bind(arguments)
	before := make([]string, len(arguments))
	for i, argument := range arguments {
		before[i] = a.mutable(argument.value)
	}
	defer func() {
		var changes []string
		for i, argument := range arguments {
			if now := a.mutable(argument.value); now != before[i] {
				changes = append(changes, fmt.Sprintf("%s = %.1000s", r.Arguments[i].Address, now))
			}
		}
		res.Changed = strings.Join(changes, "\n")
	}()
	v := a.call(f, values)
	a.cells[r.Address] = &slot{value: v}
	res.Outcome, res.Value = "value", capture(v, a.subjects, f.runes)
	returned = true
	return res
}

// mutable returns the text of a value that a call could change.
func (a *actuation) mutable(v reflect.Value) string {
	if v.Kind() < reflect.Array || v.Kind() == reflect.String {
		return ""
	}
	return capture(v, a.subjects, false)
}

// inputs fills all the row's cells before any can fail it, since later rows may refer to them.
func (a *actuation) inputs(r row) (target *slot, arguments []*slot) {
	var slots []*slot
	for _, c := range append([]cell{r.Target}, r.Arguments...) {
		s := &slot{}
		switch earlier := a.cells[c.Text]; {
		case c.Kind == "literal":
			s.literal = parseLiteral(c.Text)
		case c.Kind == "reference" && earlier != nil:
			s = earlier
		}
		a.cells[c.Address] = s
		slots = append(slots, s)
	}
	for _, s := range slots {
		if s.failure != "" {
			panic(failure(s.failure))
		}
	}
	return slots[0], slots[1:]
}

// resolve returns the function that a row calls.
func (a *actuation) resolve(r row, target *slot, arguments int) function {
	switch r.Target.Kind {
	case "script":
		return function{name: "script", value: reflect.ValueOf(system.scripts[r.Target.Text])}
	case "subject":
		return a.creator(r.Target.Text, r.Address, arguments)
	case "helper":
		return system.helper(r.Target.Text, arguments)
	case "":
		if !a.implicit.IsValid() {
			f := a.creator("", "", 0)
			a.implicit = a.call(f, f.bind(nil))
		}
		return system.operation(a.implicit, r.Operation)
	}
	return system.operation(target.as(anyType), r.Operation)
}

func (a *actuation) creator(name, target string, arguments int) function {
	operations := map[string]bool{}
	for _, r := range a.Rows {
		if r.On != nil && *r.On == target {
			operations[r.Operation] = true
		}
	}
	t := system.subject(name, operations)
	if t == moduleType {
		return function{name: name, value: reflect.ValueOf(func(...any) *module { return &module{} })}
	}
	a.subjects[t] = true
	return system.constructor(t, name, arguments)
}

// call runs the subject's code under its limit, and makes one value of the results.
func (a *actuation) call(f function, arguments []reflect.Value) reflect.Value {
	a.clock.enter()
	defer a.leave()
	results := f.value.Call(arguments)
	if last := len(results) - 1; last >= 0 && f.value.Type().Out(last) == errorType {
		if err, failed := results[last].Interface().(error); failed {
			panic(failure(describeError(err)))
		}
		results = results[:last]
	}
	switch len(results) {
	case 0:
		return reflect.Value{}
	case 1:
		return addressable(results[0])
	}
	several := make(tuple, len(results))
	for i, v := range results {
		several[i] = v.Interface()
	}
	return reflect.ValueOf(several)
}

// addressable copies a value to where methods with a pointer receiver can change it.
func addressable(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Interface && !v.IsNil() {
		v = v.Elem()
	}
	if v.CanAddr() {
		return v
	}
	place := reflect.New(v.Type()).Elem()
	place.Set(v)
	return place
}

func describePanic(thrown any) string {
	switch thrown := thrown.(type) {
	case failure:
		return string(thrown)
	case runtime.Error:
		return "runtime.Error: " + strings.TrimPrefix(thrown.Error(), "runtime error: ")
	case error, string:
		return fmt.Sprintf("panic: %.1000s", thrown)
	}
	return fmt.Sprintf("panic: %.1000s", capture(reflect.ValueOf(thrown), nil, false))
}

// describeError names an error by its type, unless that is a library's secret.
func describeError(err error) string {
	name := strings.TrimPrefix(reflect.TypeOf(err).String(), "*")
	owner, bare, _ := strings.Cut(name, ".")
	if owner == "subject" {
		name = bare
	} else if bare == "" || bare[0] > 'Z' {
		name = "error"
	}
	return fmt.Sprintf("%s: %.1000s", name, err)
}
