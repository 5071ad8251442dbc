package ui_test

import (
	"os"
	"reflect"
	"strings"
	"testing"
)

type oracleCell struct{ Test, Value, Outcome, Comparator string }

func TestAnOracleGoesToAFileAndBackWithoutLoss(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.write("f/interface.lql", "F { f(int)->String }", "f/calls.txt", `f(1) -> a | "=1+1" | !Bad
f(2) -> !"odd type:  two\r\nlines | "
f(3) -> '\'@x'
f(4)
f(5)
f(6)
f(7)`, "more.csv", `test,value,outcome,comparator
f(4),"(1,234)",value,set
f(5),-Infinity | 4 | -1e+30,one-of,tolerance:0.5
f(6),,reference,"also:[1,2]"
f(7),!ValueError: a | b,,
`)
	l.run("import", "c.srh", "f")
	l.run("oracle", "import", "c.srh", "expected", "more.csv", "--author", "ann")
	want := decode[[]oracleCell](l, "oracle", "list", "c.srh", "expected")
	if len(want) != 7 || want[0].Value != `"a" | "=1+1" | !Bad` || want[3].Value != "(1,234)" || want[4].Comparator != "tolerance:0.5" {
		t.Fatalf("the oracle is %+v", want)
	}
	viewed := decode[[]struct{ Outcome, Method, Source, Author string }](l, "sql", "c.srh", "FROM expectations WHERE test = 'f(5)' AND set_at IS NOT NULL AND votes IS NULL")
	if len(viewed) != 1 || viewed[0].Outcome != "one-of" || viewed[0].Method != "import" || viewed[0].Source != "more.csv" || viewed[0].Author != "ann" {
		t.Errorf("the view has %+v", viewed)
	}
	l.run("oracle", "export", "c.srh", "expected", "o.csv")
	if text, _ := os.ReadFile(l.path("o.csv")); !strings.Contains(string(text), ",'-Infinity | 4") || !strings.Contains(string(text), ",import,,,ann,20") {
		t.Errorf("the file lacks its guard against formulas, or its author:\n%s", text)
	}
	l.run("oracle", "import", "c.srh", "copy", "o.csv")
	if got := decode[[]oracleCell](l, "oracle", "list", "c.srh", "copy"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	l.run("export", "c.srh", "lasso.csv")
	if got := decode[[]oracleCell](l, "oracle", "list", "lasso.csv", "expected"); len(got) != 6 || got[0] != want[0] || got[4].Value != want[4].Value {
		t.Errorf("through LASSO's layout: %+v", got)
	}
}

func TestAReviewsFormIsFilledInAndImported(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.write("e.csv", "ABSTRACTIONID,SHEETID,SYSTEMID,X,Y,TYPE,VALUE\nA,t,a,0,0,value,4\nA,t,b,0,0,value,4\nA,t,c,0,0,value,-4\nA,t,d,0,0,value,0\n")
	l.run("import", "c.srh", "e.csv")
	form, _ := l.run("oracle", "review", "c.srh", "mine", "--format", "csv")
	l.write("form.csv", strings.Replace(form, ",,,", ",1|2,,", 1))
	l.run("oracle", "import", "c.srh", "mine", "form.csv")
	if grid, _ := l.run("matrix", "c.srh", "--oracle", "mine"); !strings.Contains(grid, "4 | -4") {
		t.Errorf("the matrix is\n%s", grid)
	}
	votes := decode[[]struct{ Votes, Voters int }](l, "oracle", "vote", "c.srh", "v", "--among", "mine", "--min-support", "60%", "--rows")
	if len(votes) != 1 || votes[0].Votes != 2 || votes[0].Voters != 3 {
		t.Errorf("the vote is %+v", votes)
	}
	if _, told := l.run("oracle", "accept", "c.srh", "mine", "--system", "C3"); !strings.Contains(told, "4 pass, from 3") {
		t.Errorf("accepting says %s", told)
	}
}
