package adapt

import (
	"cmp"
	"strings"

	"srmlab/cube/lazy"
	"srmlab/cube/sheet"
	"srmlab/runner/internal/code"
)

// dialect is how one unit is called, and adapted, in its language.
type dialect interface {
	// usable reports whether generated code can name a member. Names come from files that nobody has checked.
	usable(m code.Member) bool
	// arguments returns the ways in which a value of the interface can be passed for a parameter.
	arguments(from shape, to code.Type) []fit
	// spare returns constants for a parameter that the operation has nothing for. The result is that of the
	// operation, and making is set if that creates the instance.
	spare(p code.Parameter, result shape, making bool) []fit
	// result returns how what a member gives becomes what the operation returns.
	result(from code.Type, to shape) (fit, bool)
	// gathered returns the element of a variadic parameter, and the argument that holds some of them, where § stands.
	gathered(p code.Parameter) (element code.Type, holder string)
	// call spells a call, a construction or the reading of a field. The receiver is empty for the adapter's own instance.
	call(m code.Member, receiver string, arguments []string) string

	comment(text string) string
	// frame returns what comes before and after the methods. The makers are as in an Adapter, and the bindings those of the methods.
	frame(makers, bindings []*Binding) (head, foot string)
	method(name string, op sheet.Operation, b *Binding) string
}

// dialectFor returns nil if the unit cannot be named in its language.
func dialectFor(world World, unit code.Unit, want *Want) dialect {
	switch unit.Language {
	case "java":
		return newJava(world, unit, want)
	case "python":
		return newPython(unit, want)
	case "javascript":
		return newJavaScript(unit, want)
	case "go":
		return newGolang(unit, want)
	}
	return nil
}

// argumentList is what follows a member's name in every language. A field has none.
func argumentList(m code.Member, arguments []string) string {
	if m.Kind == code.Field {
		return ""
	}
	return "(" + strings.Join(arguments, ", ") + ")"
}

// fit is a conversion or a constant. The zero fit passes a value as it is.
type fit struct {
	distance int
	// code and shown have § for the value. The first is in the language, and the second is short, for a mapping.
	code, shown string
	// far marks a fit that is tried only where the names have something in common.
	far bool
	// loose marks a result that is not of the operation's type. Only a relaxed match can have one.
	loose bool
}

const hole = "§"

func (f fit) apply(value string) string { return strings.ReplaceAll(cmp.Or(f.code, hole), hole, value) }
func (f fit) show(value string) string  { return strings.ReplaceAll(cmp.Or(f.shown, hole), hole, value) }

func constants(texts ...string) (all []fit) {
	for i, text := range texts {
		all = append(all, fit{distance: min(i, 1), code: text, shown: text})
	}
	return all
}

// Where a parameter has no type, only its name can say that it takes a number.
var (
	capacityName = lazy.Regexp(`(?i)capacity|size|limit|max`)
	indexName    = lazy.Regexp(`(?i)^(i|idx|index|pos|position)$`)
)

// spareNumber is a capacity, or else an index.
func spareNumber(making bool) []fit {
	if making {
		return constants("64")
	}
	return constants("0")
}

// The parts of an adapter's distance.
const (
	unlikeName = 40 // less as names are more alike
	widened    = 1  // boxing, a supertype, a wider number, or a type that is not declared
	reordered  = 3
	discarded  = 2 // a result that the operation does not return
	converted  = 6
	narrowed   = 8 // a cast that may fail
	filled     = 7 // a constant for a spare parameter
	mismatched = 25
	inherited  = 1 // for each step, up to three
	deprecated = 2
	unusual    = 5 // a field for a method, a static method among others, a factory, an instance made from an argument
)
