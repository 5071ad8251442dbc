// Package sheet models tests as sequence sheets, and interfaces in LQL.
//
// A sheet is a table of calls: column A is the output, B the operation, C the
// target and D onward the arguments. Parse turns the texts of such a table into
// a Sheet, using the interface's types to read bare text. ParseCalls does the
// same for calls typed on one line.
package sheet

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"srmlab/cube/value"
)

// Create is the operation that makes an instance of the class in column C.
const Create = "create"

// Kind says what a cell holds.
type Kind string

// The kinds of cell. A blank cell has the zero Kind.
const (
	Literal    Kind = "literal"
	Reference  Kind = "reference"  // to an earlier cell, such as A1
	Parameter  Kind = "parameter"  // such as ?p1, until Bind replaces it
	Expression Kind = "expression" // evaluated in the system's language
	Java       Kind = "java"       // an expression that only Java can evaluate
	Subject    Kind = "subject"    // in a create row: the system under test
	Helper     Kind = "helper"     // in a create row: any other class
	// Script, as a target, is code in one language whose output is whether it held.
	Script Kind = "script"
)

// Cell is a target or an argument.
type Cell struct {
	Kind Kind `json:"kind,omitempty"`
	// Text is language-neutral for a Literal, and as typed otherwise.
	Text string `json:"text,omitempty"`
	// Java keeps a literal's Java spelling, which says more about its type.
	Java string `json:"java,omitempty"`
	// Language is that of a Script.
	Language string `json:"language,omitempty"`
}

// Row is one call.
type Row struct {
	// Expected is nil where the sheet expects nothing.
	Expected  *value.Output `json:"expected,omitempty"`
	Operation string        `json:"operation"`
	// Target is blank for a call on the system itself.
	Target    Cell   `json:"target,omitzero"`
	Arguments []Cell `json:"arguments,omitempty"`
}

// Sheet is a test: calls that run in order on fresh state.
type Sheet []Row

// ScriptTest returns a sheet whose one output, expected to be true, is whether code held.
func ScriptTest(language, code string) Sheet {
	held := &value.Output{Outcome: value.Returned, Text: "true"}
	return Sheet{{Expected: held, Operation: string(Script), Target: Cell{Kind: Script, Text: code, Language: language}}}
}

// Address names a cell by its column, from 0, and its row, from 1.
func Address(column, row int) string { return ColumnName(column) + strconv.Itoa(row) }

// ColumnName returns A for column 0, B for 1, and so on.
func ColumnName(column int) string {
	if column < 26 {
		return string(rune('A' + column))
	}
	return ColumnName(column/26-1) + ColumnName(column%26)
}

// ParseAddress is the inverse of Address.
func ParseAddress(text string) (column, row int, ok bool) {
	digits := strings.TrimLeft(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	letters := text[:len(text)-len(digits)]
	row, err := strconv.Atoi(digits)
	if err != nil || letters == "" || len(letters) > 2 || digits[0] < '1' {
		return 0, 0, false
	}
	for _, c := range letters {
		column = column*26 + int(c-'A') + 1
	}
	return column - 1, row, true
}

// Digest identifies the stimulus: everything in the sheet but its expectations.
func (s Sheet) Digest() string {
	h := sha256.New()
	for _, row := range s {
		h.Write(strconv.AppendQuote([]byte{'\n'}, row.Operation))
		for _, c := range row.Inputs() {
			h.Write(fmt.Appendf(nil, " %s %d:%s %d:%s", c.Kind, len(c.Text), c.Text, len(c.Java), c.Java))
			h.Write([]byte(c.Language))
		}
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}

// Inputs returns the cells from column C on.
func (r Row) Inputs() []Cell { return append([]Cell{r.Target}, r.Arguments...) }

// Literals returns the values of the arguments, if all are literals.
func (r Row) Literals() (all []value.Value, ok bool) {
	for _, cell := range r.Arguments {
		v, err := value.Parse(cell.Text)
		if cell.Kind != Literal || err != nil {
			return nil, false
		}
		all = append(all, v)
	}
	return all, true
}

// Holds reports whether any target or argument is of the given kind.
func (s Sheet) Holds(kind Kind) bool {
	for _, row := range s {
		for _, c := range row.Inputs() {
			if c.Kind == kind {
				return true
			}
		}
	}
	return false
}

// Calls spells each row as a call with its inputs, such as gcd(12, 18). Targets
// are named only where the sheet has more than one.
func (s Sheet) Calls() []string {
	targets := map[string]bool{}
	for _, row := range s {
		if row.Operation != Create {
			targets[row.Target.Text] = true
		}
	}
	calls := make([]string, len(s))
	for i, row := range s {
		name := row.Operation
		if row.Target.Kind == Script {
			calls[i] = "script: " + strings.Join(strings.Fields(row.Target.Text), " ")
			continue
		}
		switch {
		case name == Create:
			name += " " + row.Target.Text
		case len(targets) > 1 && row.Target.Text != "":
			name = row.Target.Text + "." + name
		}
		args := make([]string, len(row.Arguments))
		for j, c := range row.Arguments {
			args[j] = s.Follow(c).Text
		}
		calls[i] = name + "(" + strings.Join(args, ", ") + ")"
	}
	return calls
}

// Follow returns the literal that c refers to, or else c.
func (s Sheet) Follow(c Cell) Cell {
	for next := c; next.Kind == Reference; {
		column, row, _ := ParseAddress(next.Text)
		if column < 2 {
			break
		}
		if next = s[row-1].Inputs()[column-2]; next.Kind == Literal {
			return next
		}
	}
	return c
}

// Texts returns the sheet as a table that Parse reads back.
func (s Sheet) Texts() [][]string {
	table := make([][]string, len(s))
	for i, row := range s {
		table[i] = []string{"", row.Operation}
		if row.Expected != nil {
			table[i][0] = row.Expected.String()
		}
		for _, c := range row.Inputs() {
			if c.Java != "" {
				c.Text = c.Java
			}
			table[i] = append(table[i], c.Text)
		}
	}
	return table
}
