package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"srmlab/cube/lazy"
	"srmlab/cube/value"
)

// Call is a call as typed, such as gcd(12, 18) -> 6.
type Call struct {
	Text      string // the call without its expectation
	Name      string
	Arguments []string
	Expected  string
}

var (
	arrowPattern   = lazy.Regexp(`^\s*(->|=>|→|==?)\s*`)
	genericPattern = lazy.Regexp(`^<(?:[\w.]*[A-Z?][\w\s.,<>?\[\]]*)?>`)
	namedPattern   = lazy.Regexp(`(?s)^(\w+)\s*=\s*([^=].*)$`)
)

// ParseCalls reads a line of calls, with semicolons between them.
func ParseCalls(line string) ([]Call, error) {
	var calls []Call
	for line = strings.TrimSpace(line); line != "" || len(calls) == 0; {
		call, rest, err := parseCall(line)
		if err != nil {
			return nil, err
		}
		calls, line = append(calls, call), strings.TrimSpace(rest)
	}
	return calls, nil
}

func parseCall(line string) (call Call, rest string, err error) {
	name, _, found := strings.Cut(line, "(")
	if call.Name = strings.TrimSpace(name); !found || !IsName(call.Name) {
		return call, "", fmt.Errorf("%s is not a call; write it like gcd(12, 18) -> 6", excerpt(line))
	}
	start := len(name) + 1
	length, err := scanTo(line[start:], ")")
	if err == nil && start+length == len(line) {
		err = errors.New("a bracket is not closed")
	}
	if err != nil {
		return call, "", fmt.Errorf("%s cannot be read: %w", excerpt(line), err)
	}
	call.Text, rest = line[:start+length+1], strings.TrimSpace(line[start+length+1:])
	call.Arguments, _ = split(line[start:start+length], ',')
	if arrow := arrowPattern().FindString(rest); arrow != "" {
		rest = rest[len(arrow):]
		end, err := scanTo(rest, ";#")
		if err != nil || end < len(rest) && rest[end] == '#' && (end == 0 || rest[end-1] != ' ') {
			end = len(rest)
		}
		if call.Expected, rest = strings.TrimSpace(rest[:end]), rest[end:]; call.Expected == "" {
			return call, "", fmt.Errorf("%s has an arrow and no expectation after it", excerpt(line))
		}
	}
	switch {
	case rest == "" || rest[0] == '#':
		return call, "", nil
	case rest[0] == ';':
		return call, rest[1:], nil
	}
	return call, "", fmt.Errorf("%s follows the call; put -> before an expectation", excerpt(rest))
}

// scanTo returns the index of the first of stops outside quotes and brackets,
// or the length of text if there is none.
func scanTo(text, stops string) (int, error) {
	var open []rune
	quotes, skipTo, previous := "", 0, ' '
	for i, r := range text {
		switch {
		case i < skipTo:
		case quotes != "" && r == '\\':
			skipTo = i + 2
		case quotes != "":
			if strings.ContainsRune(quotes, r) {
				quotes = ""
			}
		case len(open) == 0 && strings.ContainsRune(stops, r):
			return i, nil
		case r == '<' && unicode.IsLetter(previous):
			skipTo = i + len(genericPattern().FindString(text[i:]))
		case strings.ContainsRune("([{", r):
			open = append(open, rune(")]}"[strings.IndexRune("([{", r)]))
		case strings.ContainsRune(")]}", r):
			if len(open) == 0 || open[len(open)-1] != r {
				return i, fmt.Errorf("%c closes nothing", r)
			}
			open = open[:len(open)-1]
		default:
			quotes = value.ClosingQuotes(r)
		}
		previous = r
	}
	switch {
	case quotes != "":
		return len(text), errors.New("a quote is not closed")
	case len(open) > 0:
		return len(text), errors.New("a bracket is not closed")
	}
	return len(text), nil
}

// split cuts text at each separator that is outside quotes and brackets.
func split(text string, separator byte) (parts []string, err error) {
	for strings.TrimSpace(text) != "" {
		end, err := scanTo(text, string(separator))
		if err != nil {
			return nil, err
		}
		parts = append(parts, strings.TrimSpace(text[:end]))
		text = text[min(end+1, len(text)):]
	}
	return parts, nil
}

// Name returns the name of a test that consists of calls.
func Name(calls []Call) string {
	texts := make([]string, len(calls))
	for i, call := range calls {
		texts[i] = call.Text
	}
	return strings.Join(texts, "; ")
}

// Calls reads calls on the system itself as a sheet. Its messages name the
// call, since the user typed no cell.
func (r Reader) Calls(calls []Call) (Sheet, error) {
	table := make([][]string, len(calls))
	for i, call := range calls {
		if slices.Contains(call.Arguments, "") {
			return nil, fmt.Errorf("%s lacks an argument before a comma", excerpt(call.Text))
		}
		table[i] = append([]string{call.Expected, call.Name, ""}, call.Arguments...)
	}
	withoutCell := func(message string) string { return strings.TrimLeft(message[strings.IndexAny(message, ": "):], ": ") }
	if warn := r.Warn; warn != nil {
		r.Warn = func(message string) { warn(withoutCell(message)) }
	}
	s, err := r.Parse(table)
	if fault, ok := errors.AsType[*CellError](err); ok {
		return nil, fmt.Errorf("%s: %s", calls[fault.Row].Name, withoutCell(fault.message))
	}
	if err == nil && s.Holds(Parameter) {
		return nil, errors.New("a call cannot have parameters such as ?p1; give it values")
	}
	return s, err
}

// Parameters lists the parameters of a table in the order in which Bind takes
// their values. One that only names the class to create is the system under
// test, and takes none.
func Parameters(table [][]string) []string {
	var names []string
	for _, row := range table {
		row = trimmed(row)
		for column, text := range row {
			if parameterPattern().MatchString(text) && (column != 2 || !strings.EqualFold(row[1], Create)) {
				names = append(names, text)
			}
		}
	}
	slices.SortFunc(names, func(a, b string) int {
		stemA, stemB := strings.TrimRight(a, "0123456789"), strings.TrimRight(b, "0123456789")
		if stemA != stemB {
			return strings.Compare(stemA, stemB)
		}
		return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
	})
	return slices.Compact(names)
}

// Bind returns the table with the call's arguments in place of its parameters,
// by position or as p1=value, and the call's expectation on its last row.
func Bind(table [][]string, call Call) ([][]string, error) {
	names := Parameters(table)
	if len(call.Arguments) != len(names) {
		return nil, fmt.Errorf("%s gives %d values, but the sheet takes %d (%s)",
			excerpt(call.Text), len(call.Arguments), len(names), strings.Join(names, ", "))
	}
	values := map[string]string{}
	for i, text := range call.Arguments {
		name := names[i]
		if named := namedPattern().FindStringSubmatch(text); named != nil && slices.Contains(names, "?"+named[1]) {
			name, text = "?"+named[1], named[2]
		}
		values[name] = text
	}
	if len(values) != len(names) {
		return nil, fmt.Errorf("%s gives a parameter twice", excerpt(call.Text))
	}
	bound := make([][]string, len(table))
	for i, row := range table {
		bound[i] = trimmed(row)
		for column, text := range bound[i] {
			if v, ok := values[text]; ok {
				bound[i][column] = v
			}
		}
	}
	if call.Expected != "" && len(bound) > 0 {
		bound[len(bound)-1][0] = call.Expected
	}
	return bound, nil
}
