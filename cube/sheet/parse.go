package sheet

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"srmlab/cube/lazy"
	"srmlab/cube/value"
)

// maxRows bounds the length of a sheet.
const maxRows = 10_000

// Reader reads the texts of a table as a sheet.
type Reader struct {
	// Interface gives the types by which bare text is read.
	Interface Interface
	// Numbers gives the number by which references and messages name each row.
	// By default rows count from 1.
	Numbers []int
	// Recorded marks a sheet that has already run in LASSO. Its cells are Java,
	// so none is bare text, and none is refused.
	Recorded bool
	// Warn, if set, is told of whatever is accepted but may be a mistake.
	Warn func(string)
}

// CellError is a fault in one cell of a table.
type CellError struct {
	Column, Row int // from 0, in the table that was read
	message     string
}

func (e *CellError) Error() string { return e.message }

// Parse reads a table that has no header and no empty row.
func (r Reader) Parse(table [][]string) (Sheet, error) {
	if len(table) > maxRows {
		return nil, fmt.Errorf("%d rows are more than the limit of %d", len(table), maxRows)
	}
	p := tableParser{Reader: r, rowOf: map[int]int{}}
	if p.Numbers == nil {
		for i := range table {
			p.Numbers = append(p.Numbers, i+1)
		}
	}
	for i, number := range p.Numbers {
		p.rowOf[number] = i
	}
	for _, texts := range table {
		if err := p.row(trimmed(texts)); err != nil {
			return nil, err
		}
	}
	return p.sheet, nil
}

// trimmed returns columns A to C and the arguments, without surrounding space.
func trimmed(texts []string) []string {
	out := make([]string, max(len(texts), 3))
	for i, text := range texts {
		out[i] = strings.TrimSpace(text)
	}
	for len(out) > 3 && out[len(out)-1] == "" {
		out = out[:len(out)-1]
	}
	return out
}

// IsName reports whether text could name an operation or a class.
func IsName(text string) bool { return namePattern().MatchString(text) }

// tableParser appends to sheet; the last row is the one being read.
type tableParser struct {
	Reader
	sheet Sheet
	rowOf map[int]int
}

func (p *tableParser) address(column int) string { return Address(column, p.Numbers[len(p.sheet)-1]) }

func (p *tableParser) fault(column int, format string, args ...any) error {
	return &CellError{Column: column, Row: len(p.sheet) - 1, message: p.address(column) + fmt.Sprintf(format, args...)}
}

func (p *tableParser) warn(column int, format string, args ...any) {
	if p.Warn != nil && !p.Recorded {
		p.Warn(p.fault(column, format, args...).Error())
	}
}

// doubtPoint warns of a number such as 2.500, where no type settles what it is.
// Few people write a fraction with a last zero.
func (p *tableParser) doubtPoint(column int, text string, t Type) {
	if t.isOpen() && strings.HasSuffix(text, "0") && groupedPattern().MatchString(text) {
		p.warn(column, ": %s is read as a fraction; if its point separates thousands, leave it out", excerpt(text))
	}
}

func (p *tableParser) row(texts []string) error {
	p.sheet = append(p.sheet, Row{Operation: norm.NFKC.String(strings.TrimSuffix(texts[1], "()"))})
	row := &p.sheet[len(p.sheet)-1]
	if texts[1] == "" {
		return p.fault(1, " is empty; column B names the operation, after the output in A")
	}
	if !IsName(row.Operation) {
		return p.fault(1, ": %s is not the name of an operation; the columns are A output, B operation, C target, D onward arguments", excerpt(texts[1]))
	}
	op, err := p.operation(row, texts)
	if err != nil {
		return err
	}
	for i, text := range texts[3:] {
		var t Type
		if i < len(op.Parameters) {
			t = op.Parameters[i]
		}
		cell, err := p.input(3+i, text, t)
		if err != nil {
			return err
		}
		row.Arguments = append(row.Arguments, cell)
	}
	row.Expected, err = p.output(texts[0], op.Result)
	return err
}

// operation reads the target, and returns the declared signature if there is one.
func (p *tableParser) operation(row *Row, texts []string) (op Operation, err error) {
	count := len(texts) - 3
	if strings.EqualFold(row.Operation, Create) && (texts[2] != "" || !p.declares(Create)) {
		row.Operation = Create
		if texts[2] == "" && IsName(texts[0]) && !p.Recorded {
			if _, err := ParseExpected(texts[0], ""); err != nil {
				return op, p.fault(0, ": create takes its class in column C, and A is the output; without a header, the columns keep that order")
			}
		}
		if row.Target, err = p.class(texts[2]); row.Target.Kind == Subject {
			op, _ = p.Interface.Lookup(p.Interface.Name, count)
		}
		return op, err
	}
	if texts[2] != "" {
		if row.Target, err = p.input(2, texts[2], "instance"); err != nil {
			return op, err
		}
	}
	if !p.onSubject(row.Target) || len(p.Interface.Operations) == 0 {
		return op, nil
	}
	op, declared := p.Interface.Lookup(row.Operation, count)
	switch {
	case !declared && !p.declares("$"):
		p.warn(1, ": the interface has no operation %s", row.Operation)
	case declared && len(op.Parameters) != count:
		p.warn(1, ": %s is called with the wrong number of arguments, %d; the interface has %s", op.Name, count, op)
	}
	if declared {
		row.Operation = op.Name
	}
	return op, nil
}

func (p *tableParser) declares(name string) bool {
	_, found := p.Interface.Lookup(name, 0)
	return found
}

func (p *tableParser) onSubject(target Cell) bool {
	if column, row, _ := ParseAddress(target.Text); target.Kind == Reference && column == 0 {
		return p.sheet[row-1].Target.Kind == Subject
	}
	return target.Kind == ""
}

// class reads what a create row makes. The subject is the class that the
// interface names or, without one, the first class that has no package.
func (p *tableParser) class(text string) (Cell, error) {
	text = strings.Trim(text, `"'“”`)
	subject := p.Interface.Name
	if i := slices.IndexFunc(p.sheet, func(r Row) bool { return r.Target.Kind == Subject }); i >= 0 && (subject == "" || subject == "$") {
		subject = p.sheet[i].Target.Text
	}
	unnamed := subject == "" || subject == "$"
	name, _, _ := strings.Cut(text, "<")
	switch {
	case text == "" || parameterPattern().MatchString(text):
		if unnamed {
			subject = "$"
		}
		return Cell{Kind: Subject, Text: subject}, nil
	case !IsName(name):
		return Cell{}, p.fault(2, ": %s is not the name of a class; create takes one in column C", excerpt(text))
	case strings.EqualFold(name, subject):
		return Cell{Kind: Subject, Text: subject}, nil
	case unnamed && !strings.Contains(name, "."):
		return Cell{Kind: Subject, Text: name}, nil
	}
	return Cell{Kind: Helper, Text: text}, nil
}

// reference reads text as the address of a cell. Where text is allowed, an
// address beyond the sheet, such as B52, is that text.
func (p *tableParser) reference(at int, text string, t Type) (cell Cell, err error) {
	address := strings.ReplaceAll(strings.TrimPrefix(text, "="), "$", "")
	if at == 2 {
		address = strings.ToUpper(address)
	}
	column, number, ok := ParseAddress(address)
	row, exists := p.rowOf[number]
	current := len(p.sheet) - 1
	switch {
	case !ok || t.isText() && (!exists || column == 1 || column > 25):
		return cell, nil
	case !exists && number < p.Numbers[current]:
		return cell, p.fault(at, " refers to %s, which is not in a row of calls", address)
	case !exists || row > current || row == current && at > 0 && (column == 0 || column >= at):
		return cell, p.fault(at, " refers to %s, which comes later; a row can only use earlier rows", address)
	case column == 1 || column == 2 && !p.sheet[row].Target.holdsValue() || column > 2+len(p.sheet[row].Arguments):
		return cell, p.fault(at, " refers to %s, which holds no value", address)
	}
	return Cell{Kind: Reference, Text: Address(column, row+1)}, nil
}

func (c Cell) holdsValue() bool { return c.Kind != "" && c.Kind != Subject && c.Kind != Helper }

var keywordPattern = lazy.Regexp(`^[A-Za-z_]\w* ?= ?[^=]`)

func (p *tableParser) input(column int, text string, t Type) (Cell, error) {
	if text == "" {
		return Cell{}, p.fault(column, ` is empty, but a later argument is not; write null or "" if that is meant`)
	}
	if cell, err := p.reference(column, text, t); cell.Kind != "" || err != nil {
		return cell, err
	}
	if p.Recorded {
		if _, err := value.Parse(text); err != nil && !parameterPattern().MatchString(text) && !codePattern().MatchString(text) {
			return Cell{Kind: Java, Text: text}, nil
		}
		if t.isText() {
			t = ""
		}
	}
	p.doubtPoint(column, text, t)
	cell, err := t.argument(text)
	switch {
	case err == nil:
		if t.isOpen() && cell.Kind == Literal && keywordPattern().MatchString(text) {
			p.warn(column, ": %s is read as text, since arguments have no names; give the value alone, or put quotes around text", excerpt(text))
		}
		return cell, nil
	case p.Recorded:
		return Cell{Kind: Java, Text: text}, nil
	case column == 2:
		return cell, p.fault(column, ": %s is not a target; name the cell that holds the instance, such as A1, or leave C empty", excerpt(text))
	}
	return cell, p.fault(column, ": %v", err)
}

func (p *tableParser) output(text string, t Type) (*value.Output, error) {
	cell, err := p.reference(0, text, t)
	if err != nil {
		return nil, err
	}
	if cell.Kind == Reference {
		if column, row, _ := ParseAddress(cell.Text); column == 0 && p.sheet[row-1].Expected != nil {
			return p.sheet[row-1].Expected, nil
		}
		if cell = p.sheet.Follow(cell); cell.Kind != Literal {
			p.warn(0, " expects %s, which is not known before the sheet runs; the row has no expectation", text)
			return nil, nil
		}
		text, t = cell.Text, ""
	}
	p.doubtPoint(0, text, t)
	expected, err := t.expected(text, !p.Recorded)
	switch {
	case err == nil || p.Recorded:
		return expected, nil
	case errors.Is(err, errCode) && looksLikeJava(text):
		p.warn(0, ": %v; the row has no expectation", err)
		return nil, nil
	}
	return nil, p.fault(0, ": %v", err)
}
