package format

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"srmlab/cube/sheet"
)

// readJSONL reads a sheet that has a row on each line. The line decides the
// row, and only the letters of a key such as D2 count.
func readJSONL(text string) (table [][]string, err error) {
	add := func(data []byte) error {
		row, err := jsonRow(data)
		if slices.ContainsFunc(row, func(text string) bool { return text != "" }) {
			table = append(table, row)
		}
		return err
	}
	var array []json.RawMessage
	if json.Unmarshal([]byte(text), &array) == nil {
		for i, item := range array {
			if err := add(item); err != nil {
				return nil, fmt.Errorf("item %d: %w", i+1, err)
			}
		}
		return table, nil
	}
	err = eachLine(text, func(line string, _ int) error { return add([]byte(line)) })
	return table, err
}

func jsonRow(data []byte) (row []string, err error) {
	var line struct{ Cells map[string]json.RawMessage }
	if err := json.Unmarshal(data, &line); err != nil {
		return nil, fmt.Errorf("this is not a row of JSON: %w", err)
	}
	if line.Cells == nil {
		return nil, errors.New(`there is no "cells" object; a row looks like {"cells":{"B2":"push","C2":"A1","D2":"1"}}`)
	}
	for _, key := range slices.Sorted(maps.Keys(line.Cells)) {
		column, _, ok := sheet.ParseAddress(strings.TrimRight(strings.ToUpper(strings.TrimSpace(key)), "0123456789") + "1")
		if !ok {
			return nil, fmt.Errorf("the key %q is not a cell such as B2", key)
		}
		text := string(line.Cells[key])
		if text[0] == '"' {
			_ = json.Unmarshal(line.Cells[key], &text) // it was checked as part of the line
		} else if strings.Join(strings.Fields(text), "") == "{}" || text == "null" && (column == 1 || column == 2) {
			text = ""
		}
		for len(row) <= column {
			row = append(row, "")
		}
		if row[column] != "" && text != "" {
			return nil, fmt.Errorf("column %s is given twice; a line holds one row", sheet.ColumnName(column))
		}
		row[column] += text
	}
	return row, nil
}

func writeJSONL(table [][]string) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for y, row := range table {
		cells := map[string]string{}
		for x, text := range row {
			if text != "" {
				cells[sheet.Address(x, y+1)] = text
			}
		}
		_ = encoder.Encode(map[string]any{"cells": cells}) // strings always encode
	}
	return out.String()
}
