package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"srmlab/cube/lazy"
	"srmlab/cube/value"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

// largestExact bounds the integers that a spreadsheet, with its 15 digits, does not round.
const largestExact = 1e15

// workbook is a spreadsheet in the making, with a worksheet for each table.
type workbook struct {
	*excelize.File
	header int
	heat   []int
	// cut counts the texts that were too long for a cell.
	cut int
}

func (p Printer) writeWorkbook(ctx context.Context, to io.Writer, tables []action.Table) (err error) {
	names := make([]string, len(tables))
	for i, t := range tables {
		if len(t.Rows) >= excelize.TotalRows || len(t.Columns) > excelize.MaxColumns {
			return fmt.Errorf("a worksheet holds %d rows below its header and %d columns, and this table has %d and %d; narrow it, or write .csv",
				excelize.TotalRows-1, excelize.MaxColumns, len(t.Rows), len(t.Columns))
		}
		names[i] = sheetName(t.Title)
	}
	b := &workbook{File: excelize.NewFile()}
	defer b.Close()
	if err := b.addStyles(); err != nil {
		return err
	}
	for i, name := range distinct(names, strings.ToLower) {
		if i == 0 {
			err = b.SetSheetName(b.GetSheetName(0), name)
		} else {
			_, err = b.NewSheet(name)
		}
		if err == nil {
			err = b.fill(ctx, name, tables[i])
		}
		if err != nil {
			return err
		}
	}
	if b.cut > 0 && p.Warn != nil {
		p.Warn(fmt.Sprintf("cut %s at a spreadsheet's limit of %d characters; .json and .parquet keep everything", show.Count(b.cut, "cell"), excelize.TotalCellChars))
	}
	return b.Write(to)
}

var notInSheetNames = lazy.Regexp(`[:\\/?*\[\]'\x{fffe}-\x{10ffff}]`)

// sheetName leaves room for a number that tells equal names apart.
func sheetName(title string) string {
	name := []rune(notInSheetNames().ReplaceAllString(show.Text(cmp.Or(title, "table")), "_"))
	return string(name[:min(len(name), excelize.MaxSheetNameLength-6)])
}

func (b *workbook) addStyles() (err error) {
	b.header, err = b.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	for _, step := range heatSteps {
		style, failure := b.NewStyle(&excelize.Style{Fill: excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{step.rgb}}})
		b.heat, err = append(b.heat, style), errors.Join(err, failure)
	}
	return err
}

func (b *workbook) fill(ctx context.Context, name string, t action.Table) error {
	w, err := b.NewStreamWriter(name)
	if err != nil {
		return err
	}
	err = w.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"})
	// Setting a width costs by the number of those set before it.
	const fitted = 100
	cells := make([]any, len(t.Columns))
	for x, name := range t.Columns {
		cells[x] = excelize.Cell{StyleID: b.header, Value: b.text(name)}
		if x < fitted {
			width := len(name)
			for _, row := range t.Rows[:min(len(t.Rows), fitted)] {
				width = max(width, len(Text(at(row, x))))
			}
			err = errors.Join(err, w.SetColWidth(x+1, x+1, float64(max(8, min(width, maxColumn))+2)))
		}
	}
	err = errors.Join(err, w.SetRow("A1", cells))
	for y := 0; y < len(t.Rows) && err == nil; y++ {
		for x := range cells {
			v := at(t.Rows[y], x)
			cells[x] = b.value(v)
			if step := heatStep(v); step >= 0 {
				cells[x] = excelize.Cell{StyleID: b.heat[step], Value: cells[x]}
			}
		}
		err = cmp.Or(w.SetRow(fmt.Sprint("A", y+2), cells), ctx.Err())
	}
	if err != nil {
		return err
	}
	return w.Flush()
}

// value is a number wherever a spreadsheet keeps every digit of it, and otherwise text.
func (b *workbook) value(cell any) any {
	v := exact(cell)
	switch cell.(type) {
	case value.Output, *value.Output:
		// An output such as 2.0 stays text, or it would look like 2.
		if text, ok := v.(string); ok && len(text) <= 16 {
			if f, err := strconv.ParseFloat(text, 64); err == nil && digits(f) == text && math.Abs(f) < largestExact {
				v = f
			}
		}
	}
	switch v := v.(type) {
	case nil, bool:
		return v
	case int64:
		if math.Abs(float64(v)) < largestExact {
			return v
		}
	case float64:
		if finite(v) {
			return v
		}
	}
	return b.text(exactText(v))
}

// text keeps line ends, and makes visible the other control characters, which XML cannot hold.
func (b *workbook) text(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = show.Text(line)
	}
	if text = strings.Join(lines, "\n"); len(text) <= excelize.TotalCellChars {
		return text
	}
	units := utf16.Encode([]rune(text))
	if len(units) <= excelize.TotalCellChars {
		return text
	}
	b.cut++
	mark := fmt.Sprintf("… (cut, of %d characters)", len(units))
	return strings.TrimSuffix(string(utf16.Decode(units[:excelize.TotalCellChars-len(mark)])), "\ufffd") + mark
}
