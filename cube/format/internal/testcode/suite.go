package testcode

import (
	"errors"
	"fmt"
	"slices"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/syntax"
	"srmlab/cube/value"
)

// maxScriptName bounds the characters in the name of a script test.
const maxScriptName = 100

// Suite is a harness's test program taken apart. An assertion becomes a sheet
// only where that means the same; a script is always right, and says less.
type Suite struct {
	Problem
	signature Signature
	Tests     []cube.Test
	// Closing is what the test program adds to a completion to make it whole.
	Closing string
	// Broken is set where the test program has a syntax error.
	Broken bool
	named  map[string]sheet.Sheet
}

// comparison is an assertion that a call on literals returns a literal.
type comparison struct {
	arguments  []sheet.Cell
	expected   value.Value
	comparator string
}

// ReadSuite takes a problem's test program apart. It calls the function by the signature's name.
func ReadSuite(p Problem, signature Signature) (*Suite, error) {
	p.Entry = signature.name
	s := &Suite{Problem: p, signature: signature, named: map[string]sheet.Sheet{}}
	read := map[string]func() error{"python": s.readPython, "java": s.readJava, "javascript": s.readJavaScript, "go": s.readGo}
	err := read[p.Language]()
	if err == nil && len(s.Tests) == 0 {
		err = errors.New("its tests are empty")
	}
	return s, err
}

// addCall adds a sheet, unless an equal call already expects something else.
func (s *Suite) addCall(c comparison) bool {
	expected := c.expected.Output()
	expected.Comparator = c.comparator
	call := sheet.Sheet{{Expected: &expected, Operation: s.Entry, Arguments: c.arguments}}
	name := call.Calls()[0]
	if earlier, seen := s.named[name]; seen {
		return earlier.Digest() == call.Digest() && *earlier[0].Expected == expected
	}
	s.add(name, call)
	return true
}

// addScript adds code under the text of the assertion that it makes.
func (s *Suite) addScript(assertion, code string) {
	title := oneLine(assertion)
	if letters := []rune(title); len(letters) > maxScriptName {
		title = string(letters[:maxScriptName]) + "…"
	}
	script, name := sheet.ScriptTest(s.Language, code), title
	for n := 2; s.named[name] != nil; n++ {
		if s.named[name].Digest() == script.Digest() {
			return
		}
		name = fmt.Sprintf("%s #%d", title, n)
	}
	s.add(name, script)
}

func (s *Suite) add(name string, test sheet.Sheet) {
	s.named[name] = test
	s.Tests = append(s.Tests, cube.Test{Name: name, Origin: cube.Imported, Sheet: test})
}

// body is the statements of a test function, with what a language knows of them.
type body struct {
	statements []syntax.Node
	// compare reads a statement that can be a sheet.
	compare func(syntax.Node) (comparison, bool)
	// asserts reports whether a statement is there to check something.
	asserts func(syntax.Node) bool
	// variables are the names that the statements bind.
	variables map[string]bool
	// script makes a program of some of the statements.
	script func([]syntax.Node) string
}

// addBody makes a test of each statement that asserts. A script keeps the
// earlier set-up and, if it uses variables, the earlier assertions that do,
// since those may have changed them.
func (s *Suite) addBody(b body) {
	var setUp, stateful []syntax.Node
	for i, statement := range b.statements {
		if c, ok := b.compare(statement); ok && s.addCall(c) {
			continue
		}
		if !b.asserts(statement) && i < len(b.statements)-1 {
			setUp, stateful = append(setUp, statement), append(stateful, statement)
			continue
		}
		needed := append(slices.Clone(setUp), statement)
		if holds(statement, func(n syntax.Node) bool { return n.Kind == "identifier" && b.variables[n.Text] }) {
			stateful = append(stateful, statement)
			needed = stateful
		}
		s.addScript(statement.Text, b.script(needed))
	}
}
