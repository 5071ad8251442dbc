package harness

import (
	"reflect"
	"strings"
)

// module is what create yields for plain functions.
type module struct{}

var (
	moduleType = reflect.TypeOf(&module{})
	anyType    = reflect.TypeOf(new(any)).Elem()
	errorType  = reflect.TypeOf(new(error)).Elem()
)

type function struct {
	name  string
	value reflect.Value
	runes bool
}

// source matches the names in a sheet to what a system declares.
type source struct {
	functions, methods []function
	// types holds pointers to the declared types.
	types   []reflect.Type
	scripts map[string]func() bool
}

func folded(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// typeName leaves out a generic type's arguments.
func typeName(t reflect.Type) string {
	name, _, _ := strings.Cut(t.Name(), "[")
	return name
}

// spelled finds an operation: isEmpty also finds IsEmpty and is_empty.
func spelled(functions []function, name string) (found function, ok bool) {
	for _, f := range functions {
		if f.name == name {
			return f, true
		}
		if !ok && f.name[0] != '_' && folded(f.name) == folded(name) {
			found, ok = f, true
		}
	}
	return found, ok
}

// methodsOf lists the method expressions of a pointer type.
func (s *source) methodsOf(t reflect.Type) (methods []function) {
	for _, m := range s.methods {
		if m.value.Type().In(0) == t {
			methods = append(methods, m)
		}
	}
	// These add what is promoted from an embedded type, and the methods of a library's type.
	for i := 0; i < t.NumMethod(); i++ {
		methods = append(methods, function{name: t.Method(i).Name, value: t.Method(i).Func})
	}
	return methods
}

// operation returns a function of the module, or a method bound to any other target.
func (s *source) operation(target reflect.Value, name string) function {
	if target.Kind() == reflect.Interface && target.IsNil() {
		fail("undefined", "nil has no method %s", name)
	}
	if target = addressable(target); target.Kind() != reflect.Pointer {
		target = target.Addr()
	}
	if target.Type() == moduleType {
		f, ok := spelled(s.functions, name)
		if !ok {
			fail("undefined", "there is no function %s", name)
		}
		return f
	}
	m, ok := spelled(s.methodsOf(target.Type()), name)
	if !ok {
		fail("undefined", "%s has no method %s", typeName(target.Type().Elem()), name)
	}
	return m.boundTo(target)
}

func (f function) boundTo(receiver reflect.Value) function {
	method, t := f.value, f.value.Type()
	var in, out []reflect.Type
	for i := 1; i < t.NumIn(); i++ {
		in = append(in, t.In(i))
	}
	for i := 0; i < t.NumOut(); i++ {
		out = append(out, t.Out(i))
	}
	f.value = reflect.MakeFunc(reflect.FuncOf(in, out, t.IsVariadic()), func(arguments []reflect.Value) []reflect.Value {
		if arguments = append([]reflect.Value{receiver}, arguments...); t.IsVariadic() {
			return method.CallSlice(arguments)
		}
		return method.Call(arguments)
	})
	return f
}

// subject returns the type, or else the module, that offers the most of the operations.
func (s *source) subject(name string, operations map[string]bool) reflect.Type {
	var named, others []reflect.Type
	maker, hasMaker := spelled(s.functions, "New"+name)
	for i := len(s.types) - 1; i >= 0; i-- {
		if t := s.types[i]; folded(typeName(t.Elem())) == folded(name) || hasMaker && maker.makes(t) {
			named = append(named, t)
		} else {
			others = append(others, t)
		}
	}
	if len(operations) > 0 {
		named = append(named, moduleType)
	}
	best, most := moduleType, -1
	for _, t := range append(named, others...) {
		offered, fit := s.functions, 0
		if t != moduleType {
			offered = s.methodsOf(t)
		}
		for operation := range operations {
			if _, ok := spelled(offered, operation); ok {
				fit++
			}
		}
		if fit > most {
			best, most = t, fit
		}
	}
	return best
}

func (s *source) helper(name string, arguments int) function {
	for _, t := range s.types {
		if folded(typeName(t.Elem())) == folded(name) {
			return s.constructor(t, name, arguments)
		}
	}
	panic(failure("undefined: there is no type " + name))
}

// constructor returns a function such as NewQueue, or else one that fills a new
// value's fields in order.
func (s *source) constructor(t reflect.Type, name string, arguments int) function {
	var found []function
	for _, prefix := range []string{"new", "constructor", "make", "create"} {
		for _, f := range s.functions {
			n := folded(f.name)
			if !strings.HasPrefix(n, prefix) || !f.makes(t) {
				continue
			}
			if rest := n[len(prefix):]; rest == "" || rest == folded(name) || rest == folded(typeName(t.Elem())) {
				found = append([]function{f}, found...)
			} else if prefix == "new" && f.value.Type().Out(0).Kind() != reflect.Interface {
				found = append(found, f)
			}
		}
	}
	for _, f := range found {
		if f.takes(arguments) {
			return f
		}
	}
	if len(found) > 0 {
		return found[0] // binding it says what it wants
	}
	return byFields(t, arguments)
}

// makes reports whether the function's first result can be of a type, given as a pointer.
func (f function) makes(t reflect.Type) bool {
	if f.value.Type().NumOut() == 0 {
		return false
	}
	out := f.value.Type().Out(0)
	return out == t || out == t.Elem() || out.Kind() == reflect.Interface && out != errorType && t.Implements(out)
}

func byFields(t reflect.Type, arguments int) function {
	var in []reflect.Type
	for i := 0; t.Elem().Kind() == reflect.Struct && i < arguments && i < t.Elem().NumField(); i++ {
		in = append(in, t.Elem().Field(i).Type)
	}
	create := reflect.MakeFunc(reflect.FuncOf(in, []reflect.Type{t}, false), func(values []reflect.Value) []reflect.Value {
		made := reflect.New(t.Elem())
		for i, v := range values {
			field(made.Elem(), i).Set(v)
		}
		if t.Elem().Kind() == reflect.Map {
			made.Elem().Set(reflect.MakeMap(t.Elem()))
		}
		return []reflect.Value{made}
	})
	return function{name: typeName(t.Elem()), value: create}
}

// field returns a field of an addressable struct, as if it were exported.
func field(v reflect.Value, i int) reflect.Value {
	return reflect.NewAt(v.Field(i).Type(), v.Field(i).Addr().UnsafePointer()).Elem()
}

func (f function) takes(arguments int) bool {
	t := f.value.Type()
	return arguments == t.NumIn() || t.IsVariadic() && arguments >= t.NumIn()-1
}

// bind converts the arguments to the function's parameter types.
func (f function) bind(arguments []*slot) []reflect.Value {
	t := f.value.Type()
	if !f.takes(len(arguments)) {
		fail("mismatch", "%s takes %d arguments, not %d", f.name, t.NumIn(), len(arguments))
	}
	values := make([]reflect.Value, len(arguments))
	for i, argument := range arguments {
		if last := t.NumIn() - 1; t.IsVariadic() && i >= last {
			values[i] = argument.as(t.In(last).Elem())
		} else {
			values[i] = argument.as(t.In(i))
		}
	}
	return values
}
