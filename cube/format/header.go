package format

import (
	"slices"
	"strings"

	"srmlab/cube/lazy"
	"srmlab/cube/sheet"
)

// Headers that name the columns of a sheet, in lower case. Letters do so only
// in a header that has A, B and C: elsewhere a and n are names of arguments.
var (
	outputHeaders    = []string{"output", "expected", "result", "oracle", "expected output"}
	operationHeaders = []string{"operation", "op", "method", "function"}
	targetHeaders    = []string{"target", "service", "object", "instance", "receiver"}
	remarkHeaders    = []string{"remark", "remarks", "note", "notes", "comment", "comments", "description"}
	numberedHeader   = lazy.Regexp(`^(?:arg|argument|input|param|parameter|p)s?[ _]?(\d+)$`)
	letterHeader     = lazy.Regexp(`^([d-z])$`)
)

// findHeader returns the index of the header, or -1. None comes after a call,
// whatever words a row's arguments are.
func findHeader(records []record) int {
	at := slices.IndexFunc(records, func(r record) bool { return isCall(r) || isWorded(r) || isLettered(r) })
	if at >= 0 && isCall(records[at]) {
		return -1
	}
	return at
}

func isCall(r record) bool {
	_, _, onInstance := sheet.ParseAddress(r.field(2))
	return strings.EqualFold(r.field(1), sheet.Create) ||
		sheet.IsName(r.field(1)) && (onInstance || r.field(2) == "" && r.filled() > 2 && isOutputCell(r.field(0)))
}

// isOutputCell reports whether text is blank, a literal or an exception.
func isOutputCell(text string) bool {
	_, err := sheet.ParseExpected(text, "")
	return err == nil
}

func isWorded(r record) bool {
	return r.column(operationHeaders...) >= 0 && (r.column(outputHeaders...) >= 0 || r.column(targetHeaders...) >= 0)
}

func isLettered(r record) bool {
	a, b, c := r.column("a"), r.column("b"), r.column("c")
	return min(a, b, c) >= 0 && a+c == 2*b
}

// headerColumns returns the index in a record of each column of the sheet. The
// arguments are the numbered columns in the order of their numbers or, failing
// that, all after the operation that are no remark; then come those to the
// right that have no header.
func headerColumns(header record, all []record) (columns []int, leftOut []string) {
	columns = []int{header.column(outputHeaders...), header.column(operationHeaders...), header.column(targetHeaders...)}
	numbering := numberedHeader()
	if !isWorded(header) {
		columns, numbering = []int{header.column("a"), header.column("b"), header.column("c")}, letterHeader()
	}
	var arguments, others []int
	numbers, last := map[int]string{}, slices.Max(columns)
	for i := range header.fields {
		name := strings.ToLower(header.field(i))
		if name == "" || slices.Contains(columns, i) {
			continue
		}
		if last = max(last, i); numbering.MatchString(name) {
			arguments, numbers[i] = append(arguments, i), numbering.FindStringSubmatch(name)[1]
		} else if !slices.Contains(remarkHeaders, name) {
			others = append(others, i)
		}
	}
	sortNaturally(arguments, func(i int) string { return numbers[i] })
	for _, i := range others {
		if len(numbers) == 0 && i > columns[1] {
			arguments = append(arguments, i)
		} else {
			leftOut = append(leftOut, header.field(i))
		}
	}
	for _, r := range all {
		for ; last+1 < len(r.fields); last++ {
			arguments = append(arguments, last+1)
		}
	}
	return append(columns, arguments...), leftOut
}
