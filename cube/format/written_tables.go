package format

import (
	"slices"
	"strings"

	"srmlab/cube/format/internal/chat"
	"srmlab/cube/format/internal/mask"
	"srmlab/cube/lazy"
	"srmlab/cube/sheet"
)

var (
	listMark    = lazy.Regexp(`^\s*(?:[-*+]|\d+[.)]|>>>)?\s*`)
	callStart   = lazy.Regexp(`^([\pL_][\pL\pN_]*)\(`)
	callArrow   = lazy.Regexp("\\)`?\\s*(?:->|=>|→|==)")
	ruleLine    = lazy.Regexp(`^\s*\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?\s*)?$`)
	lineRemark  = lazy.Regexp(`\s+//[^"']*$`)
	sheetsApart = lazy.Regexp(`\n\s*\n`)
	// Headers of a table of cases, beside those of a sheet.
	labelHeaders = []string{"#", "no", "no.", "id", "case", "test", "test case", "name", "why", "reason", "purpose"}
)

// readTables reads a passage that is no code: Markdown tables, JSON Lines, CSV, or a call on each line.
func (r *writtenReader) readTables(p chat.Passage, fenced bool) {
	// Even a line that looks whole may have lost a digit.
	if last := mask.LineStart(p.Text, len(p.Text)); p.Cut {
		if rest := p.Text[last:]; r.isCallLine(rest, fenced) {
			r.Drop(rest, DroppedCutOff, "")
		}
		p.Text = p.Text[:last]
	}
	lines := strings.Split(p.Text, "\n")
	switch first := strings.TrimSpace(p.Text); {
	case slices.ContainsFunc(lines, ruleLine().MatchString):
		r.readMarkdown(lines, p.Cut)
	case strings.Contains(first, `"cells"`) && strings.ContainsAny(first[:1], "{["):
		r.readSheets(p, func(text string, cut bool) {
			table, err := readJSONL(text)
			r.addDraft(draft{table: table}, err, cut)
		})
	case slices.ContainsFunc(lines, func(line string) bool { return r.isCallLine(line, fenced) }) && p.Label != "csv" && p.Label != "tsv":
		for _, line := range lines {
			if r.isCallLine(line, fenced) {
				r.addCalls(line)
			}
		}
	default:
		r.readSheets(p, func(text string, cut bool) {
			records, err := readRecords(strings.NewReader(text))
			if labelled := p.Label == "csv" || p.Label == "tsv"; labelled || err == nil && (findHeader(records) >= 0 || slices.ContainsFunc(records, r.callsOperation)) {
				r.addRecords(records, err, cut)
			}
		})
	}
}

func (r *writtenReader) callsOperation(row record) bool {
	_, declared := r.Operation(row.field(1))
	return isCall(row) && (declared || row.field(1) == sheet.Create)
}

// readSheets takes an empty line for the end of a sheet.
func (r *writtenReader) readSheets(p chat.Passage, read func(text string, cut bool)) {
	texts := sheetsApart().Split(p.Text, -1)
	for i, text := range texts {
		if strings.TrimSpace(text) != "" {
			read(text, p.Cut && i == len(texts)-1)
		}
	}
}

func bareCall(line string) string {
	line = lineRemark().ReplaceAllString(strings.TrimSpace(line[len(listMark().FindString(line)):]), "")
	if strings.HasPrefix(line, "`") {
		line = strings.ReplaceAll(line, "`", "")
	}
	return line
}

// isCallLine takes a call without an expectation only in a fence, and only of the interface.
func (r *writtenReader) isCallLine(line string, fenced bool) bool {
	name := callStart().FindStringSubmatch(bareCall(line))
	if name == nil {
		return false
	}
	_, declared := r.Operation(name[1])
	return callArrow().MatchString(line) || fenced && declared && len(r.in.Operations) > 0
}

func (r *writtenReader) addCalls(line string) {
	calls, err := sheet.ParseCalls(bareCall(line))
	if err != nil {
		r.Drop(line, DroppedUnreadable, err.Error())
		return
	}
	r.addParsed(calls)
}

func (r *writtenReader) addParsed(calls []sheet.Call) {
	for i, call := range calls {
		op, _ := r.Operation(call.Name)
		calls[i].Name = op.Name
	}
	s, err := sheet.Reader{Interface: r.in}.Calls(calls)
	if err != nil {
		r.Drop(sheet.Name(calls), DroppedUnreadable, err.Error())
		return
	}
	r.Keep(sheet.Name(calls), s)
}

func (r *writtenReader) readMarkdown(lines []string, cut bool) {
	for at := 1; at < len(lines); at++ {
		if !ruleLine().MatchString(lines[at]) {
			continue
		}
		records := []record{{line: 1, fields: markdownCells(lines[at-1])}}
		for ; at+1 < len(lines) && strings.Contains(lines[at+1], "|"); at++ {
			records = append(records, record{line: len(records) + 1, fields: markdownCells(lines[at+1])})
		}
		r.addRecords(records, nil, cut && at+2 >= len(lines))
	}
}

func markdownCells(line string) []string {
	line = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(strings.ReplaceAll(line, `\|`, "\x00")), "|"), "|")
	cells := strings.Split(line, "|")
	for i, cell := range cells {
		cell = strings.TrimSpace(strings.ReplaceAll(cell, "\x00", "|"))
		for _, mark := range []string{"**", "`"} {
			if len(cell) > 2*len(mark) && strings.HasPrefix(cell, mark) && strings.HasSuffix(cell, mark) {
				cell = cell[len(mark) : len(cell)-len(mark)]
			}
		}
		cells[i] = cell
	}
	return cells
}

// addRecords reads a table as one sheet or, if it has expected values and no operations, as a case a row.
func (r *writtenReader) addRecords(records []record, err error, cut bool) {
	if err != nil || len(records) == 0 || findHeader(records) >= 0 || records[0].column(outputHeaders...) < 0 {
		var d draft
		d.layOut(records)
		r.addDraft(d, err, cut)
		return
	}
	header, ops := records[0], r.in.Methods()
	expected := header.column(outputHeaders...)
	for _, row := range records[1:] {
		var inputs []string
		for i, name := range header.fields {
			if name = strings.ToLower(strings.TrimSpace(name)); i != expected && !slices.Contains(labelHeaders, name) && !slices.Contains(remarkHeaders, name) {
				inputs = append(inputs, row.field(i))
			}
		}
		switch at := slices.IndexFunc(row.fields, func(text string) bool { return r.isCallLine(text, true) }); {
		case at >= 0 && at != expected:
			r.addCalls(row.field(at) + " -> " + row.field(expected))
		case len(ops) == 1 && len(inputs) == len(ops[0].Parameters):
			r.addParsed([]sheet.Call{{Text: ops[0].Name + "(" + strings.Join(inputs, ", ") + ")", Name: ops[0].Name, Arguments: inputs, Expected: row.field(expected)}})
		default:
			r.Drop(strings.Join(row.fields, ", "), DroppedUnreadable, "its columns name no call")
		}
	}
	if cut {
		r.Drop("the last row", DroppedCutOff, "")
	}
}

func (r *writtenReader) addDraft(d draft, err error, cut bool) {
	var s sheet.Sheet
	if err == nil {
		s, err = d.parse(d.table, r.in, func(string, ...any) {})
	}
	if err != nil && !cut {
		r.Drop("a sheet", DroppedUnreadable, strings.TrimPrefix(err.Error(), ": "))
		return
	}
	// Rows that stand alone are whole as far as they go.
	if parts := r.Apart(s); len(parts) > 1 || !cut {
		for _, part := range parts {
			r.Keep("", part)
		}
	}
	if cut {
		r.Drop("the last sheet", DroppedCutOff, "")
	}
}
