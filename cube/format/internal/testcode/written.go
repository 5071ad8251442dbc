package testcode

import (
	"regexp"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/format/internal/chat"
	"srmlab/cube/lazy"
	"srmlab/cube/sheet"
	"srmlab/cube/syntax"
)

// Why a test of a reply does not become a sheet.
const (
	DroppedCutOff     = "cut off"
	DroppedSyntax     = "does not compile"
	DroppedUnreadable = "cannot be read"
	DroppedNegative   = "only says what is wrong"
	DroppedForeign    = "outside the interface"
	DroppedSurplus    = "over the limit"
)

const (
	// maxWritten bounds the tests of one reply.
	maxWritten = 500
	// maxWrittenName bounds the characters of a test's name, and of code that a reason quotes.
	maxWrittenName = 120
)

// Tested is the code that a model was asked to test.
type Tested struct {
	sheet.Interface
	Language, Source string
	// Scripts lets an assertion that no sheet can say become a script test.
	Scripts bool
}

// Collector gathers the tests of one reply.
type Collector struct {
	// Tests have a Name and a Sheet, whose operations are spelled as in the interface.
	Tests   []cube.Test
	Dropped []cube.Dropped

	in sheet.Interface
	// classes are the names by which code may know the system.
	classes []string
	// source is the tested code, and scripted the language of script tests, if there may be any.
	source   syntax.Node
	scripted string
}

// NewCollector returns one for the tests of some code.
func NewCollector(of Tested) *Collector {
	r := &Collector{in: of.Interface}
	r.source, _ = syntax.Parse(of.Language, of.Source) // a source without a grammar declares nothing
	if r.classes = r.testedClasses(); of.Scripts {
		r.scripted = of.Language
	}
	return r
}

// Models mislabel fences, so the content says what a passage is.
var testSigns = []struct {
	language string
	sign     func() *regexp.Regexp
}{
	{"go", lazy.Regexp(`(?m)^func Test\w*\(`)},
	{"java", lazy.Regexp(`(?m)^\s*@(?:[\w.]+\.)?(?:Test|ParameterizedTest)\b|^\s*(?:Assert(?:ions)?\.)?assert(?:[A-Z]\w*\(| ).*;\s*(?://.*)?$`)},
	{"python", lazy.Regexp(`(?m)^\s*(?:async )?def test|^\s*(?:assert |self\.assert|@pytest\.|with pytest\.)`)},
	{"javascript", lazy.Regexp(`(?m)^\s*(?:(?:test|it)\(\s*["'` + "`" + `]|(?:test|it)\.each\(|(?:console\.)?assert[.(]|expect\()`)},
}

// Read takes in the tests of a passage, and reports whether it is code for a test framework.
func (r *Collector) Read(p chat.Passage, fenced bool) bool {
	for _, each := range testSigns {
		if !each.sign().MatchString(p.Text) || each.language == "java" && strings.HasPrefix(p.Label, "py") {
			continue
		}
		if !fenced {
			code := chat.WithoutProse(each.language, p.Text)
			p.Text, p.Cut = code, p.Cut && strings.HasSuffix(p.Text, code)
		}
		r.readCode(each.language, p)
		return true
	}
	return false
}

// Drop notes a test that is not kept.
func (r *Collector) Drop(test, reason, detail string) {
	r.Dropped = append(r.Dropped, cube.Dropped{Test: shortened(oneLine(test)), Reason: reason, Detail: detail})
}

// Keep adds a sheet whose calls are all the interface's, since another system need not have the rest.
func (r *Collector) Keep(name string, s sheet.Sheet) {
	for i, row := range s {
		if row.Operation == sheet.Create {
			if row.Target.Kind == sheet.Helper && r.isClass(row.Target.Text) {
				s[i].Target = r.subject()
			}
			continue
		}
		if _, at, _ := sheet.ParseAddress(row.Target.Text); row.Target.Kind == sheet.Reference && s[at-1].Target.Kind == sheet.Helper {
			continue
		}
		op, declared := r.Operation(row.Operation)
		if !declared {
			r.Drop(name, DroppedForeign, "it calls "+shortened(row.Operation))
			return
		}
		s[i].Operation = op.Name
	}
	calls := slices.DeleteFunc(s.Calls(), func(call string) bool { return strings.HasPrefix(call, sheet.Create+" ") })
	switch {
	case len(calls) == 0 && !slices.ContainsFunc(s, func(row sheet.Row) bool { return row.Expected != nil }):
		r.Drop(name, DroppedUnreadable, "it calls no operation")
	case s.Holds(sheet.Parameter):
		r.Drop(name, DroppedUnreadable, "it has a parameter without a value")
	case len(r.Tests) >= maxWritten:
		r.Drop(name, DroppedSurplus, "a reply may have 500 tests")
	default:
		if len(s) == 1 || name == "" {
			name = strings.Join(s.Calls()[len(s)-max(1, len(calls)):], "; ")
		}
		r.Tests = append(r.Tests, cube.Test{Name: shortened(name), Sheet: s})
	}
}

func (r *Collector) subject() sheet.Cell {
	if r.in.Name == "" {
		return sheet.Cell{Kind: sheet.Subject, Text: "$"}
	}
	return sheet.Cell{Kind: sheet.Subject, Text: r.in.Name}
}

// Operation finds one as the drivers do, without regard to case and underscores. An interface that lists none has any.
func (r *Collector) Operation(name string) (sheet.Operation, bool) {
	ops := r.in.Methods()
	at := slices.IndexFunc(ops, func(op sheet.Operation) bool { return op.Name == name })
	if at < 0 {
		at = slices.IndexFunc(ops, func(op sheet.Operation) bool { return sheet.SameName(op.Name, name) })
	}
	if at < 0 {
		return sheet.Operation{Name: name}, len(ops) == 0 || slices.ContainsFunc(ops, func(op sheet.Operation) bool { return op.Name == "$" })
	}
	return ops[at], true
}

func (r *Collector) isClass(name string) bool {
	return slices.Contains(r.classes, name[strings.LastIndexByte(name, '.')+1:])
}

// testedClasses returns the interface's name, and those of the source's classes that have one of its operations.
func (r *Collector) testedClasses() []string {
	classes := []string{r.in.Name}
	offers := func(n syntax.Node) bool {
		_, declared := r.Operation(n.Field("name").Text)
		return declared && (isFunction(n) || n.Kind == "method_definition")
	}
	for n := range r.source.All() {
		if isKind(n, "class_definition", "class_declaration") && holds(n, offers) {
			classes = append(classes, n.Field("name").Text)
		} else if receiver, is := n.Field("receiver").Find(func(n syntax.Node) bool { return n.Kind == "type_identifier" }); is && offers(n) {
			classes = append(classes, receiver.Text)
		}
	}
	return classes
}

func shortened(text string) string {
	if letters := []rune(text); len(letters) > maxWrittenName {
		return string(letters[:maxWrittenName]) + "…"
	}
	return text
}
