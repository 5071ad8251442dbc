package ui_test

import (
	"encoding/csv"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

// recorded returns a lab with a cube c.srh, in which the systems a to d of the
// abstraction abs return 1, 1, 2, 3 on the test one, and 5, 5, 6, 6 on two.
func recorded(t *testing.T) *lab {
	t.Parallel()
	l := newLab(t)
	text := "ABSTRACTIONID,SHEETID,SYSTEMID,ADAPTERID,X,Y,TYPE,VALUE\nabs2,one,a,direct,0,0,value,0\n"
	for i, system := range "abcd" {
		text += fmt.Sprintf("abs,one,%c,direct,0,0,value,%c\nabs,two,%[1]c,direct,0,0,value,%[3]c\n", system, "1123"[i], "5566"[i])
	}
	l.write("e.csv", text)
	l.run("import", "c.srh", "e.csv")
	return l
}

func (l *lab) wantVerdicts(oracle, want string) {
	l.Helper()
	var got []string
	for _, s := range l.systems("c.srh", "-a", "abs", "--oracle", oracle) {
		got = append(got, s.Verdict)
	}
	if strings.Join(got, " ") != want {
		l.Errorf("the verdicts of %s are %s, want %s", oracle, got, want)
	}
}

func TestOracleCommands(t *testing.T) {
	l := recorded(t)
	l.run("oracle", "set", "c.srh", "mine", "-a", "abs", "--test", "one", "--row", "1", "--value", "1.0")
	l.wantVerdicts("mine", "pass pass fail fail")
	l.wantVerdicts("expected", "unjudged unjudged unjudged unjudged")
	l.run("oracle", "set", "c.srh", "mine", "-a", "abs", "--test", "two", "--value", "-4")
	l.wantVerdicts("mine", "fail fail fail fail")
	l.run("oracle", "set", "c.srh", "mine", "-a", "abs", "--test", "two", "--value", "")
	l.wantVerdicts("mine", "pass pass fail fail")

	l.run("oracle", "from-system", "c.srh", "like-c", "-a", "abs", "--system", "c")
	l.wantVerdicts("like-c", "fail fail pass fail")
	l.run("oracle", "vote", "c.srh", "vote", "-a", "abs")
	if cells := decode[[]cellRow](l, "oracle", "list", "c.srh", "vote"); len(cells) != 1 || cells[0].Test != "one" || cells[0].Value != "1" {
		t.Errorf("a vote must take the majority and leave the tie open, but gives %+v", cells)
	}

	listed, _ := l.run("oracle", "list", "c.srh", "like-c", "--format", "csv")
	l.write("o.csv", listed)
	l.run("oracle", "import", "c.srh", "copy", "o.csv")
	l.wantVerdicts("copy", "fail fail pass fail")
	l.run("oracle", "remove", "c.srh", "like-c")
	var names []string
	for _, row := range decode[[]struct{ Oracle string }](l, "oracle", "list", "c.srh") {
		names = append(names, row.Oracle)
	}
	if want := []string{"expected", "mine", "vote", "copy"}; !reflect.DeepEqual(names, want) {
		t.Errorf("the oracles are %q, want %q", names, want)
	}
}

func TestABadOracleEditChangesNothing(t *testing.T) {
	l := recorded(t)
	set := []string{"oracle", "set", "c.srh", "new", "--test"}
	l.fails(append(set, "one", "--value", "1"), "name one abstraction with -a: abs, abs2")
	l.fails(append(set, "three", "-a", "abs", "--value", "1"), `no test "three"; there are: one, two`)
	l.fails(append(set, "one", "-a", "abs", "--row", "2", "--value", "1"), "has no row 2")
	l.fails(append(set, "one", "-a", "abs", "--value", "[1,"), "a bracket is not closed")
	l.write("o.csv", "test,value\none,1\ntwo,what\n")
	l.fails([]string{"oracle", "import", "c.srh", "new", "o.csv", "-a", "abs"}, "o.csv: line 3", "put quotes around text")
	l.fails([]string{"systems", "c.srh", "--oracle", "new"}, `no oracle "new"; there are: expected`)
	l.fails([]string{"oracle", "set", "e.csv", "new", "--test", "one", "--value", "1"}, "e.csv is not a cube", "srmlab import")
}

func TestAnExactAbstractionWinsOverAPattern(t *testing.T) {
	l := recorded(t)
	for pattern, want := range map[string]int{"abs": 3, "AB": 4, "*2": 1, "ab?": 3} {
		if got := len(l.clusters("c.srh", "-a", pattern)); got != want {
			t.Errorf("-a %s gives %d clusters, want %d", pattern, got, want)
		}
	}
	l.fails([]string{"clusters", "c.srh", "-a", "gcd"}, `no abstraction "gcd"`)
}

func TestMatrixAndPivotNarrowAsTheWorkbenchDoes(t *testing.T) {
	l := recorded(t)
	squeezed := func(args ...string) string {
		stdout, _ := l.run(args...)
		return spaceRuns.ReplaceAllString(stdout, " ")
	}
	for want, args := range map[string][]string{
		"test row call expected C1 C2 C3\none 1 call() 1 2 3\ntwo 1 call() 5 6 6\nsystems 2 1 1\n": {"matrix", "c.srh", "-a", "abs", "--clusters"},
		"test row call expected c d\none 1 call() 2 3\n":                                           {"matrix", "c.srh", "-a", "abs", "--system", "C2", "--system", "d", "--differ"},
		"abstraction one two\nabs 3 differ 2 differ\nabs2 0\n":                                     {"pivot", "c.srh", "--rows", "abstraction", "--cols", "test", "--measure", "output"},
		"repetition abs abs2\n1 3 1\n":                                                             {"pivot", "c.srh", "--rows", "repetition", "--cols", "abstraction", "--measure", "clusters"},
	} {
		if got := squeezed(args...); got != want {
			t.Errorf("%s prints\n%swant\n%s", args, got, want)
		}
	}
	l.run("remove", "c.srh", "-a", "abs", "--test", "one", "--system", "a")
	l.run("add", "c.srh", "-a", "abs", "g(1) -> 2")
	l.wantVerdicts("expected", "incomplete incomplete incomplete")
	if got := l.clusters("c.srh", "-a", "abs"); len(got) != 2 || got[0].Size != 2 {
		t.Errorf("after the removal the clusters are %+v", got)
	}
}

func TestTextStaysTextInEveryFormat(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	const name = "=1+1|<script>_\x1b[31m\\input{x}"
	l.write("e.csv", "ABSTRACTIONID,SHEETID,SYSTEMID,X,Y,TYPE,VALUE\na,"+name+",s,0,0,value,-5\n")
	for format, want := range map[string]string{
		"table":    `=1+1|<script>_\x1b[31m\input{x}`,
		"markdown": `| =1+1\|\<script>\_\\x1b\[31m\\input{x} |`,
		"latex":    `=1+1\textbar{}\textless{}script\textgreater{}\_\textbackslash{}x1b{[}31m\textbackslash{}input\{x\} &`,
		"json":     `"test":"=1+1|<script>_\u001b[31m\\input{x}"`,
	} {
		if stdout, _ := l.run("matrix", "e.csv", "--format", format); !strings.Contains(stdout, want) {
			t.Errorf("%s lacks %s:\n%s", format, want, stdout)
		}
	}
	stdout, _ := l.run("matrix", "e.csv", "--format", "csv")
	if rows, err := csv.NewReader(strings.NewReader(stdout)).ReadAll(); err != nil || !strings.HasPrefix(rows[1][1], "'=1+1") || rows[1][6] != "-5" {
		t.Errorf("a spreadsheet would evaluate the name, or not read the number: %s", stdout)
	}
}

func TestExitStatuses(t *testing.T) {
	l := recorded(t)
	for line, want := range map[string]int{
		"--version": 0, "--help": 0, "run --help": 0,
		"systems": 2, "systms c.srh": 2, "--nonsense": 2, "systems c.srh --format xml": 2, "run c.srh --timeout soon": 2,
		"run c.srh --repetitions 0": 2, "run c.srh --jobs -1": 2, "export c.srh out.csv --as pdf": 2, "remove c.srh": 2,
		"pivot c.srh --rows test --cols test": 2, "matrix c.srh --repetition -1": 2,
		"systems absent.srh": 1, "run absent.srh": 1, "absent.parquet": 1, "c.srh": 1, "export c.srh c.srh --as csv": 1,
		"export e.csv e.csv": 1, "matrix c.srh --repetition 2": 1, "matrix c.srh --environment other": 1,
	} {
		stdout, stderr, status := l.try(strings.Fields(line)...)
		if status != want || (want == 0) != (stderr == "") || (want == 0) == (stdout == "") {
			t.Errorf("srmlab %s: exit %d, want %d; stdout %.60q, stderr %.200q", line, status, want, stdout, stderr)
		}
	}
	if stdout, _ := l.run("--version"); !regexp.MustCompile(`^srmlab \d+\.\d+\.\d+`).MatchString(stdout) {
		t.Errorf("--version prints %q", stdout)
	}
}
