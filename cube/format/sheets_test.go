package format

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/xuri/excelize/v2"

	"srmlab/cube/sheet"
)

// readSheets reads a file as an import does.
func readSheets(name, content string) (sheets []sheet.Sheet, warnings string, err error) {
	f := file{fsys: fstest.MapFS{name: {Data: []byte(content)}}, name: name, shown: name}
	var p parts
	if err := f.with(func(in input) error { return p.addSheets(f, f.stem(), in) }); err != nil {
		return nil, "", err
	}
	tests := testSet{importer: &importer{}, in: sheet.Interface{Name: "Stack", Operations: []sheet.Operation{
		{Name: "push", Parameters: []sheet.Type{"Object"}}, {Name: "pop"}, {Name: "add", Parameters: []sheet.Type{"long", "long"}, Result: "long"},
		{Name: "join", Parameters: []sheet.Type{"Object", "Object", "Object"}},
	}}}
	err = tests.read(p)
	for _, t := range tests.all {
		sheets = append(sheets, t.Sheet)
	}
	return sheets, strings.Join(tests.report.Warnings, "\n"), err
}

func spelled(sheets []sheet.Sheet) string {
	var calls []string
	for _, s := range sheets {
		for i, call := range s.Calls() {
			if s[i].Expected != nil {
				call += " -> " + s[i].Expected.String()
			}
			calls = append(calls, call)
		}
	}
	return strings.Join(calls, "; ")
}

// workbook has one call of add, and whatever edit does to it.
func workbook(edit func(*excelize.File) error) string {
	book := excelize.NewFile()
	if err := book.SetSheetRow("Sheet1", "A1", &[]any{3, "add", nil, 1, 2}); err != nil {
		panic(err)
	}
	if err := edit(book); err != nil {
		panic(err)
	}
	out, err := book.WriteToBuffer()
	if err != nil {
		panic(err)
	}
	return out.String()
}

const pushPop = `create Stack(); push("é") -> true; pop() -> "é"`

var readable = []struct{ name, content, want, warning string }{
	{"plain.csv", ",create,Stack\ntrue,push,A1,é\nD2,pop,A1\n", pushPop, ""},
	{"excel.csv", "\ufeff;create;Stack;\r\nTRUE;push;A1;“é”\r\n\"\"\"é\"\"\";pop;A1;\r\n;;;\r\n", pushPop, ""},
	{"mac.csv", ", create, Stack\rtrue, push, A1, 'é'\rD2, pop, A1", pushPop, ""},
	{"utf16.tsv", "\xff\xfe\t\x00p\x00u\x00s\x00h\x00\t\x00\t\x00\xe9\x00", `push("é")`, ""},
	{"titled.csv", "Stack tests\n\n,create,Stack\n# first, a push\ntrue,push,A3,é\nD5,pop,A3\n", pushPop, ""},
	{"lettered.csv", ",A,B,C,D\n1,,create,Stack\n2,true,push,A1,é\n3,D2,pop,A1\n", pushPop, ""},
	{"grouped.csv", "Details,,,Values\nOutput,Operation,Target,Arg1,Remarks\n,create,Stack,,ok\ntrue,push,A1,é,ok\nD2,pop,A1,,ok\n", pushPop, ""},
	{"shuffled.csv", "arg2,expected,method,arg1\n2,3,add,1\n", "add(1, 2) -> 3", ""},
	{"named.csv", "method,a,n,expected\nadd,1,2,3\n", "add(1, 2) -> 3", ""},
	{"abc.csv", "expected,method,a,b,c\n3,join,0,1,2\n", "join(0, 1, 2) -> 3", ""},
	{"unknown.csv", "output,op,arg1,owner\n,push,1,Kim\n", "push(1)", "the column owner is left out"},
	{"words.csv", "1,pop\n,join,,a,b,c\n,join,,result,method,x\n", `pop() -> 1; join("a", "b", "c"); join("result", "method", "x")`, ""},
	{"throws.csv", "!IndexError,pop\n\n,push,,1\n", "pop() -> !IndexError; push(1)", ""},
	{"semicolons.csv", `,push,,"""a;b;c;d;e"""`, `push("a;b;c;d;e")`, ""},
	{"commas.tsv", "\tpush\t\t[true, false, null, true]\n", "push([true, false, null, true])", ""},
	{"typed.csv", "3.0,add,,1.00E+00,２\n", "add(1, 2) -> 3.0", ""},
	{"point.csv", ";push;;2.500\n", "push(2.5)", "D1: `2.500` is read as a fraction"},
	{"nulls.jsonl", `{"cells":{"A1":null,"b1":"push","C1":null,"D1":null}}`, "push(null) -> null", ""},
	{"array.jsonl", `[{"cells":{"B1":"push","D1":[1,2]}},{"cells":{}}]`, "push([1, 2])", ""},
	{"formula.xlsx", workbook(func(b *excelize.File) error { return b.SetCellFormula("Sheet1", "E1", "$D$1") }), "add(1, 1) -> 3", ""},
	{"cover.xlsx", workbook(func(b *excelize.File) error {
		_, _ = b.NewSheet("Cover")
		return b.SetCellValue("Cover", "A1", "Tests of May")
	}), "add(1, 2) -> 3", ""},
}

func TestSheetsAsPeopleSaveThem(t *testing.T) {
	for _, c := range readable {
		sheets, warnings, err := readSheets(c.name, c.content)
		if got := spelled(sheets); err != nil || got != c.want || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("%s: %s, warning %q, error %v; want %s, warning %q", c.name, got, warnings, err, c.want, c.warning)
		}
	}
}

func TestDoubtfulSheetsAreRefusedWithThePlaceAndCause(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"comma.csv", ";push;;1,5\n", "D1: `1,5` has a decimal comma"},
		{"point.csv", ";add;;2.000;1\n", "D1: `2.000` may have a thousands separator"},
		{"reversed.csv", "Stack,create,\n", "A1: create takes its class in column C"},
		{"total.csv", "3,add,,1,2\nTotal,,,1,2\n", "B2 is empty"},
		{"quote.csv", ",push,,1\n,push,,\"a\n,pop\n", "line 2: "},
		{"header.csv", "output,operation,target\n", "there is no call in it"},
		{"empty.csv", "", "there is no call in it"},
		{"key.jsonl", `{"cells":{"B1":"pop","remarks":"x"}}`, `line 1: the key "remarks" is not a cell`},
		{"digits.xlsx", workbook(func(b *excelize.File) error { return b.SetCellValue("Sheet1", "D1", 1e17) }), "D1 is a number of more than 15 digits"},
		{"date.xlsx", workbook(func(b *excelize.File) error {
			style, _ := b.NewStyle(&excelize.Style{NumFmt: 14})
			return b.SetCellStyle("Sheet1", "E1", "E1", style)
		}), "E1 was turned into the date"},
	} {
		if _, _, err := readSheets(c.name, c.content); err == nil || !strings.HasPrefix(err.Error(), c.name) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v; want %q", c.name, err, c.want)
		}
	}
}

// A file is refused by name, or else has calls that survive an export.
func FuzzSheetFiles(f *testing.F) {
	for _, c := range readable {
		f.Add(strings.HasSuffix(c.name, ".jsonl"), c.content)
	}
	f.Fuzz(func(t *testing.T, jsonl bool, content string) {
		name := "in.csv" // the content decides whether it is a workbook, and its separator
		if jsonl {
			name = "in.jsonl"
		}
		sheets, _, err := readSheets(name, content)
		if err != nil {
			if !strings.HasPrefix(err.Error(), name) {
				t.Fatalf("%q does not name the file", err)
			}
			return
		}
		for _, s := range sheets {
			again, _, err := readSheets("out.jsonl", writeJSONL(s.Texts()))
			if err != nil || again[0].Digest() != s.Digest() {
				t.Fatalf("%+v comes back as %+v (%v)", s, again, err)
			}
		}
	})
}
