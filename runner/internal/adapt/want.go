package adapt

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"srmlab/cube/lazy"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
)

// Want is what an adapter has to offer: the interface, and whatever else the sheets call on the system.
type Want struct {
	Name string
	// Constructors are those that the sheets use.
	Constructors, Operations []sheet.Operation
	// Calls has, for each row of each sheet, the index of its operation, or -1 if it calls none.
	Calls [][]int
	// Spelled is set if code in a cell calls an operation, which must then have its own name wherever the sheets run.
	Spelled bool

	// called has an entry for each operation.
	called []bool
	// stateless is set if no sheet calls the system twice, or gives it anything to start from.
	stateless bool
}

var identifier = lazy.Regexp(`^[\pL_][\pL\pN_]*$`)

// Wanted works out what adapters must offer. The types of an operation that the interface lacks are those of its first call's literals.
func Wanted(in sheet.Interface, sheets []sheet.Sheet) (*Want, error) {
	w := &Want{Name: "Subject", stateless: true}
	if identifier().MatchString(in.Name) {
		w.Name = in.Name
	}
	var constructors []sheet.Operation
	for _, op := range in.Operations {
		if op.Name == in.Name && (op.Result == "" || w.isSelf(op.Result)) {
			constructors = append(constructors, op)
		} else {
			w.Operations = append(w.Operations, op)
		}
	}
	for _, rows := range sheets {
		w.read(rows, constructors)
	}
	if len(w.Constructors) == 0 {
		w.Constructors = []sheet.Operation{{Name: w.Name}}
	}
	w.stateless = w.stateless && !w.createsWithArguments()
	for i, op := range w.Operations {
		if !identifier().MatchString(op.Name) {
			return nil, fmt.Errorf("no adapter can have an operation named %q; use letters, digits and underscores", op.Name)
		}
		w.called = append(w.called, slices.ContainsFunc(w.Calls, func(calls []int) bool { return slices.Contains(calls, i) }))
		if spells(sheets, op.Name) {
			w.Spelled, w.called[i] = true, true
		}
	}
	return w, nil
}

func (w *Want) read(rows sheet.Sheet, constructors []sheet.Operation) {
	instances, calls, count := map[string]bool{}, make([]int, len(rows)), 0
	isInstance := func(c sheet.Cell) bool { return c.Kind == sheet.Reference && instances[c.Text] }
	for y, row := range rows {
		op := sheet.Operation{Name: row.Operation, Result: "Object"}
		for x, cell := range row.Inputs() {
			if instances[sheet.Address(2+x, y+1)] = isInstance(cell); x > 0 && isInstance(cell) {
				op.Parameters = append(op.Parameters, sheet.Type(w.Name))
			} else if x > 0 {
				op.Parameters = append(op.Parameters, typeOf(rows.Follow(cell).Text))
			}
		}
		if row.Expected != nil && row.Expected.Outcome == value.Returned {
			op.Result = typeOf(row.Expected.Text)
		}
		calls[y] = -1
		switch row.Target.Kind {
		case sheet.Subject:
			w.create(op.Parameters, constructors)
			instances[sheet.Address(0, y+1)] = true
		case "", sheet.Script:
			w.create(nil, nil)
		}
		if row.Target.Kind == "" || isInstance(row.Target) {
			calls[y], count = w.operation(op), count+1
			instances[sheet.Address(0, y+1)] = w.isSelf(w.Operations[calls[y]].Result)
		}
	}
	w.Calls, w.stateless = append(w.Calls, calls), w.stateless && count <= 1
}

func (w *Want) create(parameters []sheet.Type, declared []sheet.Operation) {
	takesAsMany := func(op sheet.Operation) bool { return len(op.Parameters) == len(parameters) }
	if slices.ContainsFunc(w.Constructors, takesAsMany) {
		return
	}
	op := sheet.Operation{Name: w.Name, Parameters: parameters}
	if i := slices.IndexFunc(declared, takesAsMany); i >= 0 {
		op = declared[i]
	}
	w.Constructors = append(w.Constructors, op)
}

// operation returns the index of the one that a call means, adding it if there is none. Of overloads, it takes the one with the most types in common.
func (w *Want) operation(call sheet.Operation) int {
	best, most := len(w.Operations), -1
	for i, op := range w.Operations {
		if !sheet.SameName(op.Name, call.Name) || len(op.Parameters) != len(call.Parameters) {
			continue
		}
		alike := 0
		for at, t := range op.Parameters {
			if w.shape(t).family() == w.shape(call.Parameters[at]).family() {
				alike++
			}
		}
		if alike > most {
			best, most = i, alike
		}
	}
	if most < 0 {
		w.Operations = append(w.Operations, call)
	}
	return best
}

// overloads returns the operations that share a name, if there are several, and the place of one among them.
// A language without overloading tells them apart by the number of arguments.
func (w *Want) overloads(name string, op sheet.Operation) (all []sheet.Operation, at int) {
	all = slices.DeleteFunc(slices.Clone(w.Operations), func(other sheet.Operation) bool { return other.Name != name })
	if len(all) < 2 {
		return nil, 0
	}
	return all, slices.IndexFunc(all, func(other sheet.Operation) bool { return slices.Equal(other.Parameters, op.Parameters) })
}

func (w *Want) isSelf(t sheet.Type) bool { return w.shape(t).kind == selfKind }

func (w *Want) returnsSelf() bool {
	return slices.ContainsFunc(w.Operations, func(op sheet.Operation) bool { return w.isSelf(op.Result) })
}

func (w *Want) createsWithArguments() bool {
	return slices.ContainsFunc(w.Constructors, func(op sheet.Operation) bool { return len(op.Parameters) > 0 })
}

func typeOf(literal string) sheet.Type {
	v, err := value.Parse(literal)
	if err != nil {
		return "Object"
	}
	if v.Kind == value.Int && len(v.Text) > 9 {
		return "long"
	}
	return cmp.Or(map[value.Kind]sheet.Type{
		value.Bool: "boolean", value.Int: "int", value.Float: "double", value.String: "String", value.Bytes: "byte[]",
		value.List: "List", value.Set: "Set", value.Map: "Map",
	}[v.Kind], "Object")
}

// spells reports whether a script calls an operation, or an expression calls it on a cell.
func spells(sheets []sheet.Sheet, name string) bool {
	called, onCell := regexp.MustCompile(`\b`+name+`\s*\(`), regexp.MustCompile(`\b[A-Z]\d+\b.*\.\s*`+name+`\s*\(`)
	for _, rows := range sheets {
		for _, row := range rows {
			for _, c := range row.Inputs() {
				if c.Kind == sheet.Script && called.MatchString(c.Text) || (c.Kind == sheet.Expression || c.Kind == sheet.Java) && onCell.MatchString(c.Text) {
					return true
				}
			}
		}
	}
	return false
}

// variables names an operation's parameters in adapters. The user's own names could hide a package or be keywords.
func variables(op sheet.Operation) (names []string) {
	for i := range op.Parameters {
		names = append(names, fmt.Sprint("p", i+1))
	}
	return names
}
