package ui_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

const sheetsSQL = `SELECT abstraction, test, call || coalesce(' -> ' || value, '') FROM calls
	LEFT JOIN (FROM expectations WHERE oracle = 'expected') USING (abstraction, test, "row") ORDER BY abstraction, test, "row"`

func TestPublishedWorkbooks(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	var books []string
	for _, name := range []string{"CalculatorDivideNormal", "stack_oracle", "testEncode"} {
		books = append(books, shared(t, "lasso/"+name+".xlsx"))
	}
	l.run(append([]string{"import", "c.srh"}, books...)...)
	l.wantRows("c.srh", sheetsSQL,
		"Base64|testEncode|create Base64()", `Base64|testEncode|encode([117, 115, 101, 114, 58, 112, 97, 115, 115]) -> "dXNlcjpwYXNz"`,
		"Calculator|CalculatorDivideNormal|create Calculator()", "Calculator|CalculatorDivideNormal|divide(10, 5) -> 2",
		"Stack|stack_oracle|create Stack()", `Stack|stack_oracle|push("hi!") -> "hi!"`, `Stack|stack_oracle|peek() -> "hi!"`,
		"Stack|stack_oracle|size() -> 1", `Stack|stack_oracle|pop() -> "hi!"`, "Stack|stack_oracle|size() -> 0")
	l.importChangesNothing("c.srh", books...)
}

func workbookOf(t testing.TB, rows ...[]any) string {
	t.Helper()
	book := excelize.NewFile()
	for y, row := range rows {
		cell, _ := excelize.CoordinatesToCellName(1, y+1)
		if err := book.SetSheetRow("Sheet1", cell, &row); err != nil {
			t.Fatal(err)
		}
	}
	out, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestSheetsWithParametersAndReferencesInEveryFormat(t *testing.T) {
	t.Parallel()
	for name, content := range map[string]string{
		"both.csv": "Push, then pop\n\noutput,operation,target,arg1,notes\n,create,Stack,,new\n,push,A1,?p1,\nD2,pop,A1,,the same\n",
		"both.tsv": "\tcreate\tStack\n\tpush\tA1\t?p1\nD2\tpop\tA1\n",
		"both.jsonl": `{"cells":{"A1":{},"B1":"create","C1":"Stack"}}` + "\n" + `{"cells":{"A2":"","B2":"push","C2":"A1","D2":"?p1"}}` + "\n" +
			`{"cells":{"A1":"D2","B3":"pop","C3":"A1"}}`,
		"both.xlsx": workbookOf(t, []any{"A", "B", "C", "D"}, []any{nil, "create", "Stack"}, []any{nil, "push", "A2", "?p1"}, []any{"D3", "pop", "A2"}),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLab(t)
			l.write("stack/sheets/"+name, content, "stack/calls.txt", "both(7)\nboth(p1=“hi”)\n")
			l.run("import", "c.srh", "stack")
			l.wantRows("c.srh", sheetsSQL,
				"stack|both(7)|create Stack()", "stack|both(7)|push(7)", "stack|both(7)|pop() -> 7",
				"stack|both(p1=“hi”)|create Stack()", `stack|both(p1=“hi”)|push("hi")`, `stack|both(p1=“hi”)|pop() -> "hi"`)
			l.importChangesNothing("c.srh", "stack")
		})
	}
}

func writeGcdStudy(l *lab, folder string) {
	l.write(folder+"/interface.lql", "Gcd { gcd(long, long)->long }",
		folder+"/calls.txt", "# plain cases\ngcd(12, 18) -> 6\ngcd(-8, -12) -> 4\ngcd(0, 0)\n",
		folder+"/sheets/twice.csv", "4,gcd,,8,12\n2,gcd,,A1,6\n",
		folder+"/systems/euclid.py", "def gcd(a, b):\n    return gcd(b, a % b) if b else a\n",
		folder+"/systems/more/one.py", "def gcd(a, b):\n    return 1\n")
}

func TestImportingAStudyAgainBringsInWhatChanged(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	writeGcdStudy(l, "gcd")
	l.run("import", "c.srh", "gcd")
	l.run("oracle", "set", "c.srh", "expected", "--test", "gcd(-8, -12)", "--value", "-4")
	l.run("oracle", "set", "c.srh", "mine", "--test", "twice", "--row", "1", "--value", "44")
	l.run("add", "c.srh", "gcd(1, 1) -> 1")
	l.importChangesNothing("c.srh", "gcd")

	l.write("gcd/calls.txt", "gcd(12, 18) -> 66\ngcd(-8, -12) -> 4\ngcd(5, 5) -> 5\n", "gcd/sheets/twice.csv", "4,gcd,,8,12\n1,gcd,,A1,7\n",
		"gcd/systems/euclid.py", "from math import gcd\n")
	if err := os.Remove(l.path("gcd/systems/more/one.py")); err != nil {
		t.Fatal(err)
	}
	if _, said := l.run("import", "c.srh", "gcd"); !strings.Contains(said, "added 1 test; changed 1 system, 1 test; removed 1 system, 1 test") {
		t.Errorf("the import said %s", said)
	}
	l.wantRows("c.srh", sheetsSQL, "gcd|gcd(-8, -12)|gcd(-8, -12) -> -4", "gcd|gcd(1, 1)|gcd(1, 1) -> 1", "gcd|gcd(12, 18)|gcd(12, 18) -> 66",
		"gcd|gcd(5, 5)|gcd(5, 5) -> 5", "gcd|twice|gcd(8, 12) -> 4", "gcd|twice|gcd(A1, 7) -> 1")
	l.wantRows("c.srh", `SELECT test, "row", value FROM expectations WHERE oracle = 'mine'`, "twice|1|44")
	l.wantRows("c.srh", "SELECT system, source FROM systems", "euclid.py|from math import gcd\n")
	l.importChangesNothing("c.srh", "gcd")
}

func TestAStudyThatRanTakesItsOwnExportBack(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	writeGcdStudy(l, "gcd")
	l.write("gcd/sheets/odd.csv", ",gcd,,2**70,len([1])\n,gcd,,4l,\"{1: (2,)}\"\n", "gcd/systems/broken.py", "def gcd(:\n",
		"text/interface.lql", "Text { up(String)->String }", "text/calls.txt", "up(\"\u00e9\")\nup(\"e\u0301\")\nup(B52) -> 12\nup(?)\nup(\"D1\")\n",
		"text/systems/up.py", "def up(s):\n    return s.upper()\n")
	l.run("import", "c.srh", "gcd", "text")
	l.execute("c.srh", "--repetitions", "2")
	l.run("oracle", "set", "c.srh", "expected", "-a", "gcd", "--test", "gcd(-8, -12)", "--value", "-4")
	want := l.matrix("c.srh")
	for _, out := range []string{"out.csv", "out.parquet"} {
		l.run("export", "c.srh", out)
		l.importChangesNothing("c.srh", out)
		key := func(a, b cellRow) int {
			return strings.Compare(a.Abstraction+a.Test+a.System, b.Abstraction+b.Test+b.System)
		}
		if got := l.matrix(out); !slices.Equal(slices.SortedStableFunc(slices.Values(got), key), slices.SortedStableFunc(slices.Values(want), key)) {
			t.Errorf("%s holds\n%+v\nwant\n%+v", out, got, want)
		}
	}
	l.importChangesNothing("c.srh", "gcd", "text")
	if again := l.execute("c.srh", "--repetitions", "2"); again.Executed != 0 {
		t.Errorf("after the imports, a run executed %d cells", again.Executed)
	}
}

func TestAFolderOfStudies(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	writeGcdStudy(l, "all/numbers/gcd")
	l.write("all/neg/calls.txt", "neg(1) -> -1", "all/neg/astray.py", "", "all/README.md", "Two studies.", "all/empty/.keep", "")
	if _, said := l.run("import", "c.srh", "all", "--tag", "model=m1"); !strings.Contains(said, "all/neg/astray.py is left out") {
		t.Errorf("the import said %s", said)
	}
	l.wantRows("c.srh", "SELECT abstraction, count(*) FROM tests GROUP BY 1 ORDER BY 1", "gcd|4", "neg|1")
	l.wantRows("c.srh", "SELECT system, sample, tags->>'model' FROM systems ORDER BY 2", "euclid.py|0|m1", "more/one.py|1|m1")
	l.importChangesNothing("c.srh", "all", "all/neg")
}

func TestLooseFilesFindTheirAbstraction(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	writeGcdStudy(l, "gcd")
	l.write("extra.txt", "gcd(3, 9) -> 3\nfill(2)\n", "fill.csv", ",create,Box\n,put,A1,?p1\n", "mine.py", "gcd = max\n",
		"a.csv", "1,f,,1\n", "b.csv", "2,g,,2\n", "c.csv", ",create,Bag\n")
	l.run("import", "c.srh", "gcd", "extra.txt", "fill.csv")
	l.wantRows("c.srh", "SELECT abstraction, test FROM tests WHERE test IN ('gcd(3, 9)', 'fill(2)') ORDER BY 1", "Box|fill(2)", "gcd|gcd(3, 9)")
	l.fails([]string{"import", "c.srh", "mine.py"}, "mine.py", "Name it with -a")
	l.run("import", "c.srh", "mine.py", "-a", "gcd")
	l.importChangesNothing("c.srh", "mine.py", "mine.py", "-a", "gcd")
	l.importChangesNothing("c.srh", "gcd", "extra.txt", "fill.csv", "gcd/systems/more/one.py")
	l.wantRows("c.srh", "SELECT system, sample FROM systems ORDER BY 2", "euclid.py|0", "more/one.py|1", "mine.py|2")

	l.run("import", "new.srh", "a.csv", "b.csv", "c.csv")
	l.importChangesNothing("new.srh", "a.csv", "b.csv", "c.csv")
}

func TestABadFileIsNamedAndChangesNothing(t *testing.T) {
	t.Parallel()
	l := labWithCube(t)
	writeGcdStudy(l, "gcd")
	l.run("export", "c.srh", "good.parquet")
	parquet, long := l.bytesOf("good.parquet"), gzipText(lassoRows(slices.Repeat([]string{"e||t|s|0|0|value|1"}, 9000)...))
	l.alter("scratch.duckdb", "COPY (SELECT 1 AS SYSTEMID) TO '"+l.path("other.parquet")+"'")
	before := l.bytesOf("c.srh")
	for _, c := range []struct{ name, content, want string }{
		{"later.csv", ",create,Stack\n,push,A1,1\n,pop,A5\n", "later.csv: C3 refers to A5, which comes later"},
		{"latin.csv", ",f,,1\n,f,,caf\xe9\n", "latin.csv: line 2: this is not UTF-8"},
		{"cut.jsonl", `{"cells":{"B1":"f"}}` + "\n" + `{"cells":`, "cut.jsonl: line 2: this is not a row of JSON"},
		{"text.xlsx", "not a workbook", "text.xlsx: this is not a readable .xlsx"},
		{"bad.lql", "Gcd {\n gcd(long\n}", "bad.lql: line 3: expected ','"},
		{"bad.txt", "f(1)\nf(2 -> 3\n", "bad.txt: line 2: `f(2 -> 3` cannot be read: a bracket is not closed"},
		{"copy/gcd/systems/euclid.py", "gcd = min", "gcd/systems/euclid.py already has a different system named euclid.py"},
		{"x.csv", lassoRows("e||t|s|0|0|value|1", "e||t|s|0|one|value|1"), `x.csv: line 3: X is "0" and Y is "one"`},
		{"value.csv", lassoRows("e||t|s|0|0|value|{1"), `value.csv: line 2: VALUE "{1" is neither JSON`},
		{"twice.csv", lassoRows("e||t|s|0|0|value|1", "e||t|s|0|0|value|2"), "twice.csv: line 3: its value contradicts line 2"},
		{"short.csv", lassoRows("e||t|s|0|0|value|1", "e||t"), "short.csv: line 3 has 4 fields"},
		{"bytes.csv", lassoRows("e||t|s|0|0|value|1", "e||t\xff|s|0|0|value|1"), "bytes.csv: line 3: this is not UTF-8"},
		{"cut.csv.gz", long[:len(long)-20], "the compressed file is cut short"},
		{"cut.parquet", parquet[:len(parquet)/2], "cut.parquet: this Parquet file is damaged or cut short"},
		{"other.parquet", l.bytesOf("other.parquet"), "other.parquet: a LASSO export needs the column ABSTRACTIONID"},
	} {
		l.write(c.name, c.content)
		path, _, _ := strings.Cut(c.name, "/")
		l.fails([]string{"import", "c.srh", "gcd", path}, c.name, c.want)
		if l.bytesOf("c.srh") != before {
			t.Fatalf("%s changed the cube", c.name)
		}
	}
	fresh := newLab(t)
	fresh.fails([]string{"import", "new.srh", l.path("new.csv"), l.path("twice.csv")}, "twice.csv: line 3")
	fresh.wantFiles()
}
