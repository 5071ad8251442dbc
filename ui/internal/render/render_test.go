package render_test

import (
	"bytes"
	"database/sql"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"srmlab/cube/value"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/render"
)

const injection = "x'); DROP TABLE t;--"

var (
	huge  = new(big.Int).Exp(big.NewInt(10), big.NewInt(40), nil)
	typed = []string{injection, "=1+1", "<script>alert(1)</script>", "_x0041_ 漢"}
	hard  = action.Table{
		Columns: []string{`"; DROP TABLE exported;--`, "n", "n", "", "N", "share"},
		Rows: [][]any{
			{typed[0], 1<<53 + 1, 1.25e-9, huge, true, action.Number{Value: 1.0 / 3, Text: "33%", Heat: 1}},
			{typed[1], -2, math.NaN(), 1, false, action.Undefined{}},
			{typed[2], nil, math.Inf(-1), nil, nil, action.Number{Value: 0, Text: "0%"}},
			{typed[3], 4, 2, 2, true, nil},
		},
	}
)

func written(t *testing.T, p render.Printer, tables ...action.Table) string {
	t.Helper()
	var out strings.Builder
	if err := p.Write(t.Context(), &out, tables...); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func same(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

func TestCSVGuardsFormulasAndKeepsDigits(t *testing.T) {
	rows, err := csv.NewReader(strings.NewReader(written(t, render.Printer{Format: "csv"}, hard))).ReadAll()
	same(t, err, nil)
	same(t, rows, [][]string{
		{hard.Columns[0], "n", "n_2", "column_4", "N", "share"},
		{injection, "9007199254740993", "1.25e-09", huge.String(), "true", "0.3333333333333333"},
		{"'=1+1", "-2", "NaN", "1", "false", ""},
		{typed[2], "", "-Infinity", "", "", "0"},
		{typed[3], "4", "2", "2", "true", ""},
	})
	same(t, written(t, render.Printer{Format: "csv"}, action.Table{Columns: []string{"a"}, Rows: [][]any{{nil}, {1}}}), "a\n\"\"\n1\n")
}

func TestJSONIsOneValidArray(t *testing.T) {
	decoder := json.NewDecoder(strings.NewReader(written(t, render.Printer{Format: "json"}, hard, hard)))
	decoder.UseNumber()
	var rows []map[string]any
	if err := decoder.Decode(&rows); err != nil || len(rows) != 8 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	same(t, rows[0], map[string]any{
		hard.Columns[0]: injection, "n": json.Number("9007199254740993"), "n_2": json.Number("1.25e-9"),
		"column_4": json.Number(huge.String()), "N": true, "share": json.Number("0.3333333333333333"),
	})
	same(t, []any{rows[1][hard.Columns[0]], rows[1]["n_2"], rows[1]["share"], rows[2]["n_2"]}, []any{"=1+1", "NaN", nil, "-Infinity"})
}

func TestParquetHasTypedColumns(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.parquet")
	more := action.Table{Columns: []string{"labels", "n"}, Rows: [][]any{{[]string{"a", "b\xff"}, 5}}}
	same(t, os.WriteFile(path, []byte(written(t, render.Printer{Format: "parquet"}, hard, more)), 0o644), nil)
	db, err := sql.Open("duckdb", "")
	same(t, err, nil)
	defer db.Close()
	read := func(query string) (text string) {
		same(t, db.QueryRow(query, path).Scan(&text), nil)
		return text
	}
	same(t, read("SELECT string_agg(column_name || ' ' || column_type, ', ') FROM (DESCRIBE FROM read_parquet(?))"),
		hard.Columns[0]+" VARCHAR, n BIGINT, n_2 DOUBLE, column_4 VARCHAR, N_3 BOOLEAN, share DOUBLE, labels VARCHAR[]")
	same(t, read("SELECT string_agg(concat_ws('|', *COLUMNS(*)), '\n') FROM (SELECT COLUMNS(*)::VARCHAR FROM read_parquet(?))"),
		injection+"|9007199254740993|1.25e-09|"+huge.String()+"|true|0.3333333333333333\n=1+1|-2|nan|1|false\n"+
			typed[2]+"|-inf|0.0\n"+typed[3]+"|4|2.0|2|true\n5|[a, b\ufffd]")
}

func workbook(t *testing.T, p render.Printer, tables ...action.Table) *excelize.File {
	t.Helper()
	p.Format = "xlsx"
	book, err := excelize.OpenReader(strings.NewReader(written(t, p, tables...)), excelize.Options{RawCellValue: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = book.Close() })
	return book
}

func TestAWorkbookHasNumbersAndNoFormula(t *testing.T) {
	outputs := action.Table{Title: "a/b", Columns: []string{"x"}}
	for _, text := range []string{"-4", "2.0", "NaN"} {
		outputs.Rows = append(outputs.Rows, []any{value.Output{Outcome: value.Returned, Text: text}})
	}
	book := workbook(t, render.Printer{}, hard, outputs, outputs)
	same(t, book.GetSheetList(), []string{"table", "a_b", "a_b_2"})
	for address, want := range map[string]string{
		"table!A2": "text " + injection, "table!A3": "text =1+1", "table!A4": "text " + typed[2], "table!A5": "text " + typed[3],
		"table!B2": "text 9007199254740993", "table!B3": "-2", "table!C2": "0.00000000125", "table!C3": "text NaN",
		"table!D2": "text " + huge.String(), "table!F2": "0.333333333333333", "a_b!A2": "-4", "a_b!A3": "text 2.0", "a_b!A4": "text NaN",
	} {
		sheet, cell, _ := strings.Cut(address, "!")
		got, _ := book.GetCellValue(sheet, cell)
		if kind, _ := book.GetCellType(sheet, cell); kind == excelize.CellTypeInlineString {
			got = "text " + got
		}
		if formula, _ := book.GetCellFormula(sheet, cell); got != want || formula != "" {
			t.Errorf("%s is %q with the formula %q, want %q", address, got, formula, want)
		}
	}
	if panes, _ := book.GetPanes("table"); !panes.Freeze || panes.YSplit != 1 {
		t.Errorf("the header is not frozen: %+v", panes)
	}
	for cell, fills := range map[string]int{"F2": 1, "F4": 0} {
		id, _ := book.GetCellStyle("table", cell)
		if style, _ := book.GetStyle(id); len(style.Fill.Color) != fills {
			t.Errorf("%s has the fill %v", cell, style.Fill)
		}
	}
}

func TestLimitsAreStated(t *testing.T) {
	var warning string
	book := workbook(t, render.Printer{Warn: func(text string) { warning = text }},
		action.Table{Columns: []string{"x"}, Rows: [][]any{{strings.Repeat("😀", 20_000)}, {strings.Repeat("<", 32_767)}}})
	cut, _ := book.GetCellValue("table", "A2")
	whole, _ := book.GetCellValue("table", "A3")
	if !strings.HasSuffix(cut, "😀… (cut, of 40000 characters)") || len(whole) != 32_767 || !strings.Contains(warning, "cut 1 cell") {
		t.Errorf("the cell ends %q, the next has %d characters, and the warning is %q", cut[len(cut)-40:], len(whole), warning)
	}
	wide, long := action.Table{Columns: make([]string, 16_385)}, action.Table{Columns: []string{"x"}, Rows: make([][]any, 1<<20)}
	for _, c := range []struct {
		format string
		table  action.Table
	}{{"xlsx", wide}, {"xlsx", long}, {"parquet", wide}} {
		var out bytes.Buffer
		if err := (render.Printer{Format: c.format}).Write(t.Context(), &out, c.table); err == nil || !strings.Contains(err.Error(), "write .csv") || out.Len() > 0 {
			t.Errorf("%s takes too large a table: %v", c.format, err)
		}
	}
}

func TestPeopleGetAlignedRoundedNumbers(t *testing.T) {
	long := strings.Repeat("x", 70)
	table := action.Table{Columns: []string{"p", "share", "name"}, Rows: [][]any{
		{1.23456e-7, action.Number{Value: 1, Text: "100%", Heat: 1}, action.Whole(long)}, {0.5, action.Undefined{}, long},
	}}
	same(t, written(t, render.Printer{Format: "table"}, table),
		"        p      share  name\n1.235e-07       100%  "+long+"\n   0.5000  undefined  "+long[:59]+"…\n")
	if got := written(t, render.Printer{Format: "table", Colour: true}, table); strings.Count(got, "48;5;") != 1 {
		t.Errorf("not one cell has heat: %q", got)
	}
	markdown := strings.Split(written(t, render.Printer{Format: "markdown"}, hard), "\n")
	same(t, markdown[1], "| --- | ---: | ---: | ---: | --- | ---: |")
	same(t, markdown[3:5], []string{"| =1+1 | -2 | NaN | 1 | false | undefined |", `| \<script>alert(1)\</script> |  | -Infinity |  |  | 0% |`})
}

func TestLaTeXCompiles(t *testing.T) {
	table := action.Table{Columns: hard.Columns, Rows: slices.Clone(hard.Rows)}
	table.Rows = append(table.Rows, []any{`[1] a---b \input{x} C1 ×9 ≠ ✓ ⧗ Â₁₂`})
	for _, block := range [][2]rune{{0, 0x400}, {0x2000, 0x2a00}} {
		for r := block[0]; r < block[1]; r++ {
			table.Rows = append(table.Rows, []any{fmt.Sprintf("%c%[1]c", r)})
		}
	}
	text := written(t, render.Printer{Format: "latex"}, table)
	for _, want := range []string{
		`{lrrrlr}`, `x\textquotesingle{}); DROP TABLE t;-{}- &`, `\textless{}script\textgreater{}`, `\texttt{<U+6F22>}`,
		`{[}1] a-{}-{}-b \textbackslash{}input\{x\} C1 $\times$9 $\neq$ $\surd$ $\bowtie$ Â$_1$$_2$`,
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%s is not in:\n%.1000s", want, text)
		}
	}
	if _, err := exec.LookPath("pdflatex"); err != nil {
		return // the spelling is checked all the same
	}
	cmd := exec.Command("pdflatex", "-halt-on-error", "-draftmode", "-no-shell-escape", "t.tex")
	cmd.Dir = t.TempDir()
	// In parts, since a table cannot be taller than TeX's largest length.
	document := `\documentclass{article}\begin{document}`
	for rows := range slices.Chunk(table.Rows, 500) {
		document += written(t, render.Printer{Format: "latex"}, action.Table{Columns: table.Columns, Rows: rows}) + "\\newpage\n"
	}
	same(t, os.WriteFile(filepath.Join(cmd.Dir, "t.tex"), []byte(document+`\end{document}`), 0o644), nil)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("pdflatex: %v: %s", err, out[max(0, len(out)-600):])
	}
}
