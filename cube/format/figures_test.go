package format

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"srmlab/cube/internal/duck"
)

func figuresIn(t *testing.T, path string, mark DecimalMark) string {
	table, err := ReadFigures(t.Context(), path, "a", "b")
	if err != nil {
		return err.Error()
	}
	numbers, err := table.Numbers(mark, "a", "b")
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(numbers, table.Warnings)
}

func TestFiguresAsPeopleSaveThem(t *testing.T) {
	const clean = "[[1.5 2] [1234.5 -4]] []"
	for _, c := range []struct {
		text string
		mark DecimalMark
		want string
	}{
		{"a,b\n1.5,1234.5\n2,-4\n", "", clean},
		{"\ufeffScores, by tool, 2024\r\n\r\n B ;A\r\n1.234,5;1,5\r\n;\r\n−4;2\r\n", "", clean},
		{"a\tb\n1,5 %\t1 234,5%\na\tb\n2%\t-4%\n", "", clean},
		{"a|b\n1.5|\"1,234.5\"\n# again\n2|-4", "", clean},
		{"a,b\n1,\nNA,2\n3\n", "", "[[1 NaN 3] [NaN 2 NaN]]"},
		{"n,a,b\nx,1,2\nTotal,1,2\n", "", `left out line 3, "Total"`},
		{"n,a,b\nsum,1,2\nsum,3,4\n", "", "[[1 3] [2 4]] []"},
		{"a;b\n1,234;2\n", "", `line 2: a is "1,234", where the comma may mark decimals or thousands`},
		{"a;b\n1,234;2\n", DecimalComma, "[[1.234] [2]]"},
		{"a;b\n1,234;2\n", DecimalPoint, "[[1234] [2]]"},
		{"a;b\n1,5;2.5\n", "", `line 2: b is "2.5", but the numbers are read with a decimal comma`},
		{"a,b\n83%,0.88\n", "", `b is "0.88", among percentages`},
		{"a,b\n1,5,2,5\n", "", "line 2 has 4 fields and the header 2"},
		{"a,b\n1 2,3\n", "", `a is "1 2", not a finite number`},
		{"a,b\n1,1e999\n", "", "not a finite number"},
		{"a,b,A\n1,2,3\n", "", `two columns are called "a"`},
		{"title\nx;b;y\n1;2;3\n", "", `there is no column "a"; there are: x, b, y`},
		{"", "", "holds no table"},
	} {
		path := filepath.Join(t.TempDir(), "t.csv")
		if err := os.WriteFile(path, []byte(c.text), 0o644); err != nil {
			t.Fatal(err)
		}
		if got := figuresIn(t, path, c.mark); !strings.Contains(got, c.want) {
			t.Errorf("%q gave %s, want %s", c.text, got, c.want)
		}
	}
}

func TestFiguresInWorkbooksParquetAndJSON(t *testing.T) {
	dir := t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	book := excelize.NewFile()
	must(book.SetCellValue("Sheet1", "A1", "notes"))
	_, err := book.NewSheet("data")
	must(err)
	for y, row := range [][]any{{"Results"}, {"day", "a", "b"}, {45000, 0.12345, 7}, {45001, 0.5}} {
		must(book.SetSheetRow("data", fmt.Sprint("A", y+1), &row))
	}
	for column, builtIn := range map[string]int{"A": 14, "B": 9} { // a date, and a whole percentage
		style, err := book.NewStyle(&excelize.Style{NumFmt: builtIn})
		must(err)
		must(book.SetCellStyle("data", column+"3", column+"4", style))
	}
	must(book.SaveAs(filepath.Join(dir, "t.xlsx")))
	db, err := duck.Open(t.Context(), duck.Memory, false)
	must(err)
	defer db.Close()
	for _, name := range []string{"t.parquet", "t.json"} {
		must(db.Exec(t.Context(), "COPY (FROM (VALUES (12.345, 7), (50, NULL)) t(a, b)) TO "+duck.Quote(filepath.Join(dir, name))))
	}
	for _, name := range []string{"t.xlsx", "t.parquet", "t.json"} {
		if got := figuresIn(t, filepath.Join(dir, name), ""); got != "[[12.345 50] [7 NaN]] []" {
			t.Errorf("%s gave %s", name, got)
		}
	}
}
