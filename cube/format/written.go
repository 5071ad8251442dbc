package format

import (
	"strings"

	"srmlab/cube"
	"srmlab/cube/format/internal/chat"
	"srmlab/cube/format/internal/testcode"
	"srmlab/cube/sheet"
)

// Why a test of a reply does not become a sheet.
const (
	DroppedCutOff     = testcode.DroppedCutOff
	DroppedSyntax     = testcode.DroppedSyntax
	DroppedUnreadable = testcode.DroppedUnreadable
	DroppedNegative   = testcode.DroppedNegative
	DroppedForeign    = testcode.DroppedForeign
	DroppedSurplus    = testcode.DroppedSurplus
)

// Tested is the code that a model was asked to test: its Interface, Language and Source.
// With Scripts, an assertion that no sheet can say becomes a script test.
type Tested = testcode.Tested

// Written is what a reply holds of tests.
type Written struct {
	// Tests have a Name and a Sheet, whose operations are spelled as in the interface.
	Tests   []cube.Test
	Dropped []cube.Dropped
}

// writtenReader reads what is no code in a reply.
type writtenReader struct {
	*testcode.Collector
	in sheet.Interface
}

// ReadTests finds the tests in a model's reply: calls, sheets, and straight-line code for JUnit, pytest,
// unittest, node's assert and Go's testing. If the reply was cut off, the test that it ends in is dropped.
func ReadTests(reply string, cutOff bool, of Tested) Written {
	r := &writtenReader{testcode.NewCollector(of), of.Interface}
	fenced, prose := chat.Passages(lineEnds.Replace(strings.TrimPrefix(reply, "\uFEFF")), cutOff)
	for _, p := range fenced {
		if !r.Read(p, true) {
			r.readTables(p, true)
		}
	}
	// Sentences that repeat the tests of a fence are no further tests.
	if len(r.Tests)+len(r.Dropped) == 0 && !r.Read(prose, false) {
		r.readTables(prose, false)
	}
	return Written{r.Tests, r.Dropped}
}
