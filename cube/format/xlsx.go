package format

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"srmlab/cube/lazy"
	"srmlab/cube/sheet"
)

// worksheet is a named table of a workbook.
type worksheet struct {
	name    string
	records []record
}

// readWorkbook returns the visible worksheets that hold something.
func readWorkbook(data []byte) (sheets []worksheet, err error) {
	err = eachWorksheet(data, true, func(book *excelize.File, name string) error {
		records, err := readWorksheet(book, name)
		if len(records) > 0 {
			sheets = append(sheets, worksheet{name, records})
		}
		return err
	})
	return sheets, err
}

// eachWorksheet shows read the visible ones. Raw says whether cells are by default as stored, or as shown.
func eachWorksheet(data []byte, raw bool, read func(book *excelize.File, name string) error) error {
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{RawCellValue: raw, UnzipSizeLimit: 4 * maxText})
	if err != nil {
		return fmt.Errorf("this is not a readable .xlsx workbook: %w", err)
	}
	defer book.Close()
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		if err := read(book, name); err != nil {
			return fmt.Errorf("worksheet %s: %w", name, err)
		}
	}
	return nil
}

func readWorksheet(book *excelize.File, name string) (records []record, err error) {
	rows, err := book.GetRows(name)
	if err != nil {
		return nil, err
	}
	for y, fields := range rows {
		for x := range fields {
			if fields[x], err = cellText(book, name, sheet.Address(x, y+1), fields[x]); err != nil {
				return nil, err
			}
		}
		if r := (record{line: y + 1, fields: fields}); r.filled() > 0 {
			records = append(records, r)
		}
	}
	return records, nil
}

// datePattern matches a formatted number that shows a date or a time.
var datePattern = lazy.Regexp(`\d[-/:]\d+[-/:]\d|\d:\d\d|\d[- ][A-Z][a-z]{2}\b|\b[A-Z][a-z]{2}[- ]\d`)

// cellText gives what the author meant by a cell whose stored value is raw.
func cellText(book *excelize.File, name, address, raw string) (string, error) {
	formula, err := book.GetCellFormula(name, address)
	if err != nil {
		return "", err
	}
	if _, _, isReference := sheet.ParseAddress(strings.ReplaceAll(formula, "$", "")); isReference {
		return "=" + formula, nil
	}
	if formula != "" && raw == "" {
		return "", fmt.Errorf("%s has the formula =%s and no stored result; type the value, or save the file from a spreadsheet", address, formula)
	}
	kind, err := book.GetCellType(name, address)
	f, notNumber := strconv.ParseFloat(raw, 64)
	switch {
	case kind == excelize.CellTypeBool:
		return strconv.FormatBool(raw == "1" || strings.EqualFold(raw, "true")), nil
	case notNumber != nil || kind != excelize.CellTypeNumber && kind != excelize.CellTypeUnset:
		return raw, err
	case max(f, -f) >= 1e15 && max(f, -f) < 1e22 && !strings.Contains(raw, "."):
		return "", fmt.Errorf("%s is a number of more than 15 digits, which a spreadsheet rounds; format the cell as text and type it again", address)
	}
	shown, err := book.GetCellValue(name, address, excelize.Options{})
	if datePattern().MatchString(shown) {
		return "", fmt.Errorf("%s was turned into the date or time %s; format the cell as text and type it again", address, shown)
	}
	return raw, err
}
