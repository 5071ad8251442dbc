package ui_test

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"srmlab/cube/format"
)

// lassoFigures are a file's figures as an independent script counted them.
type lassoFigures struct {
	abstractions, systems, clusters int
	sizes                           []int // nil where there are several abstractions
	verdicts                        map[string]int
	more                            func(l *lab, src string)
}

var published = map[string]lassoFigures{
	"HELLO_WORLD_QUICKSTART.parquet":     {1, 3, 2, []int{2, 1}, map[string]int{"unjudged": 3}, nil},
	"STACK_PARAMETERIZED.parquet":        {1, 3, 2, []int{2, 1}, map[string]int{"unjudged": 3}, nil},
	"OPENAI_GEN.parquet":                 {1, 1, 1, []int{1}, map[string]int{"pass": 1}, nil},
	"BASE64_ENCODE_DECODE_MAVEN.parquet": {1, 1, 1, []int{1}, map[string]int{"pass": 1}, nil},
	"BOUNDED_QUEUE_MUTATION.parquet":     {1, 29, 10, []int{17, 3, 2, 1, 1, 1, 1, 1, 1, 1}, map[string]int{"unjudged": 29}, checkSurvivingMutants},
	"DGAI.parquet":                       {1, 20, 5, []int{11, 6, 1, 1, 1}, map[string]int{"pass": 20}, checkTellingRows},
	"quickstart_base64.csv":              {1, 21, 11, []int{6, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1}, map[string]int{"pass": 2, "fail": 19}, checkSilentSystems},
	"humaneval_mbpp.parquet":             {461, 3496, 1425, nil, map[string]int{"pass": 1113, "fail": 2359, "incomplete": 8, "unjudged": 16}, nil},
}

func (want lassoFigures) check(l *lab, src string) {
	l.Helper()
	abstractions, verdicts, systems := map[string]bool{}, map[string]int{}, 0
	for _, s := range l.systems(src) {
		if abstractions[s.Abstraction] = true; s.Cluster > 0 {
			verdicts[s.Verdict]++
			systems++
		}
	}
	var sizes []int
	for _, c := range l.clusters(src) {
		sizes = append(sizes, c.Size)
	}
	if len(abstractions) != want.abstractions || systems != want.systems || !maps.Equal(verdicts, want.verdicts) {
		l.Errorf("%s: %d abstractions, %d systems, %v; want %d, %d, %v",
			src, len(abstractions), systems, verdicts, want.abstractions, want.systems, want.verdicts)
	}
	if len(sizes) != want.clusters || want.sizes != nil && !slices.Equal(sizes, want.sizes) {
		l.Errorf("%s: %d clusters %v; want %d %v", src, len(sizes), sizes[:min(len(sizes), 20)], want.clusters, want.sizes)
	}
	if want.more != nil {
		want.more(l, src)
	}
}

func checkSurvivingMutants(l *lab, src string) {
	systems := l.systems(src)
	at := slices.IndexFunc(systems, func(s systemRow) bool { return s.Label == "original" })
	if at < 0 {
		l.Fatalf("%s: no system is labelled original", src)
	}
	original := systems[at]
	mutants := slices.Delete(systems, at, at+1)
	alike := slices.DeleteFunc(slices.Clone(mutants), func(s systemRow) bool { return s.Cluster != original.Cluster })
	if len(alike) != 16 || len(mutants) != 28 {
		l.Errorf("%s: %d of %d mutants behave like the original, want 16 of 28", src, len(alike), len(mutants))
	}
}

func checkTellingRows(l *lab, src string) {
	overview := decode[[]map[string]any](l, "abstractions", src)[0]
	if overview["telling_rows"] != 90.0 || overview["rows"] != 338.0 {
		l.Errorf("%s: %v of %v rows tell clusters apart, want 90 of 338", src, overview["telling_rows"], overview["rows"])
	}
	tests, answers := map[string]bool{}, map[string]bool{}
	for _, c := range l.matrix(src, "--system", "C1", "--system", "C2", "--differ") {
		if tests[c.Test] = true; strings.HasSuffix(c.Call, "(-8, -12)") {
			answers[c.Value] = true
		}
	}
	if len(tests) != 31 || !maps.Equal(answers, map[string]bool{"4": true, "-4": true}) {
		l.Errorf("%s: the big clusters differ on %d tests and give %v for (-8, -12); want 31, and 4 and -4", src, len(tests), answers)
	}
}

func checkSilentSystems(l *lab, src string) {
	if silent := slices.DeleteFunc(l.systems(src), func(s systemRow) bool { return s.Cluster > 0 }); len(silent) != 15 {
		l.Errorf("%s: %d systems have no outputs, want 15", src, len(silent))
	}
}

func TestPublishedFiguresSurviveExportAndImport(t *testing.T) {
	t.Parallel()
	for name, want := range published {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l, file := newLab(t), shared(t, "lasso/"+name)
			want.check(l, file)
			// These two have the older layout, and measurements and mutants.
			if !*long && name != "quickstart_base64.csv" && name != "BOUNDED_QUEUE_MUTATION.parquet" {
				return
			}
			l.run("import", "first.srh", file)
			for _, out := range []string{"out.parquet", "out.csv"} {
				l.run("export", "first.srh", out)
				l.run("import", out+".srh", out)
				want.check(l, out+".srh")
				l.sameViews("first.srh", out+".srh", "observations", "expectations", "measurements", "calls", "abstractions", "systems")
			}
			l.importChangesNothing("first.srh", "out.csv") // the next test does so for the file, and for Parquet
		})
	}
}

func TestAFolderOfExportsImportsOnce(t *testing.T) {
	onlyIfLong(t)
	t.Parallel()
	l, folder := newLab(t), shared(t, "lasso")
	_, warnings := l.run("import", "all.srh", folder)
	if !strings.Contains(warnings, "--environment execute") {
		t.Errorf("nothing says where the older Base64 export went: %s", warnings)
	}
	// Three files use these two names for different tests.
	l.wantRows("all.srh", `SELECT test, origin FROM tests WHERE regexp_matches(test, '^(testPush\(\)|testEncode)( #2)?$') ORDER BY 1`,
		"testEncode|recorded", "testEncode #2|imported", "testPush()|recorded", "testPush() #2|recorded")
	l.wantRows("all.srh", "SELECT count(*) FROM history WHERE stale", "0")
	l.run("export", "all.srh", "all.parquet")
	l.importChangesNothing("all.srh", folder, "all.parquet")
}

// lassoRows writes a LASSO CSV of the abstraction A from rows of
// execution|arena|sheet|system|x|y|type|value.
func lassoRows(rows ...string) string {
	var out strings.Builder
	table := [][]string{{"ABSTRACTIONID", "EXECUTIONID", "ARENAID", "SHEETID", "SYSTEMID", "X", "Y", "TYPE", "VALUE"}}
	for _, row := range rows {
		table = append(table, strings.SplitN("A|"+row, "|", 9))
	}
	_ = csv.NewWriter(&out).WriteAll(table)
	return out.String()
}

func gzipText(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

const (
	observedSQL = `SELECT environment, system, test, "row", repetition, outcome, value FROM observations ORDER BY ALL`
	expectedSQL = `SELECT test, "row", outcome, value FROM expectations ORDER BY ALL`
)

func TestTheNewerLayout(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.write("new.csv", readTestdata(t, "new.csv"))
	l.run("import", "c.srh", "new.csv")
	l.wantRows("c.srh", observedSQL,
		"default|1/original/0|pushes()|1|1|value|<instance>",
		`default|1/original/0|pushes()|2|1|value|{"load":0.25,"size":1}`,
		`default|1/original/0|pushes()|3|1|value|"Zoë"`,
		"default|2/original/0|pushes()|1|1|value|<instance>",
		"default|2/original/0|pushes()|2|1|value|-1234.5",
		"default|2/original/0|pushes()|3|1|exception|java.util.EmptyStackException")
	// The sheet has this value under the key A1, on the line of row 3.
	l.wantRows("c.srh", expectedSQL, `pushes()|3|value|"Zoë"`)
	l.wantRows("c.srh", "SELECT system, measurement, number FROM measurements", "1/original/0|BRANCH_COVEREDRATIO|0.75")
	l.wantRows("c.srh", "SELECT call FROM calls", "create Stack()", `push("Zoë")`, "peek()")
}

func TestTheOlderLayout(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.write("old.csv", readTestdata(t, "old.csv"))
	l.run("import", "c.srh", "old.csv")
	l.wantRows("c.srh", observedSQL,
		"execute|s1/original/0|doubles|1|1|value|<instance>", "execute|s1/original/0|doubles|2|1|value|4200",
		"execute|s2/original/0|doubles|1|1|value|<instance>", "execute|s2/original/0|doubles|2|1|exception|Exception",
		"jacoco|s1/original/0|doubles|1|1|value|<instance>", "jacoco|s1/original/0|doubles|2|1|value|<n/a>")
	l.wantRows("c.srh", expectedSQL, "doubles|2|value|4200")
	l.wantRows("c.srh", "SELECT call FROM calls", "create Twice()", "twice(2100)")
	l.wantRows("c.srh", "SELECT environment, measurement, value FROM measurements ORDER BY 1",
		"execute|seq|new Twice().twice(2100);", "jacoco|jacoco_class_branch.total|2")
	if plain, instrumented := l.systems("c.srh"), l.systems("c.srh", "--environment", "jacoco"); len(plain) != 2 ||
		plain[0].Verdict != "pass" || len(instrumented) != 1 || instrumented[0].Verdict != "fail" {
		t.Errorf("execute has %+v, and jacoco %+v", plain, instrumented)
	}
}

func TestLassoTraps(t *testing.T) {
	t.Parallel()
	stimulus := func(expected ...string) (text string) {
		for i, e := range expected {
			text += fmt.Sprintf(`{"cells":{"A1":%q,"B%d":"f"}}`+"\n", e, i+1)
		}
		return "e||t|abstraction|-1|-1|stimulussheet|" + text
	}
	for name, c := range map[string]struct {
		rows  []string
		query string
		want  []string
	}{
		"null is expected only where the sheet says it": {[]string{
			stimulus("", "null", "null", "7", ""), "e||t|oracle|0|0|value|null", "e||t|oracle|0|1|value|null",
			"e||t|oracle|0|2|value|$*", "e||t|oracle|0|4|value|_INSTANCE_", "e||t|s|0|0|value|1",
		}, expectedSQL, []string{"t|2|value|null", "t|4|value|7"}},
		"executions are repetitions": {
			[]string{"z||t|s|0|0|value|1", "a||t|s|0|0|value|2", "a||t|r|0|0|value|3"}, observedSQL,
			[]string{"default|r/original|t|1|1|value|3", "default|s/original|t|1|1|value|1", "default|s/original|t|1|2|value|2"}},
		"an uninstrumented arena is the default": {
			[]string{"e|a_pit|t|s|0|0|value|1", "e|jacoco|t|s|0|0|value|1", "e|plain|t|s|0|0|value|1"},
			"SELECT default_environment FROM abstractions", []string{"plain"}},
		"or else the first by name": {
			[]string{"e|jacoco|t|s|0|0|value|1", "e|a_pit|t|s|0|0|value|1"},
			"SELECT default_environment FROM abstractions", []string{"a_pit"}},
		"ids are text": {
			[]string{"e||t|1|0|0|value|1", "e||t|01|0|0|value|1", "e||t|1.0|0|0|value|1"},
			"SELECT system FROM systems ORDER BY 1", []string{"01/original", "1.0/original", "1/original"}},
		"maps come in any order": {
			[]string{`e||t|r|0|0|value|{"a":1,"b":2}`, `e||t|s|0|0|value|{"b": 2, "a": 1}`},
			"SELECT DISTINCT value FROM observations", []string{`{"a":1,"b":2}`}},
		"a test may never run, and a system have only measurements": {
			[]string{stimulus("1"), "e||all|s|-1|-1|made.up|high"},
			"SELECT t.test, system, measurement, value FROM tests t, measurements", []string{"t|s/original|made.up|high"}},
		"calls are rebuilt where there is no sheet": {[]string{
			"e||t|s|1|0|op|public p.Box()", "e||t|s|2|0|service|$CUT@p.Box@0", "e||t|s|1|1|op|public int p.Box.put(int,int)",
			"e||t|s|2|1|service|$CUT@p.Box@0", "e||t|s|3|1|input_value|", "e||t|s|4|1|input_value|5",
		}, "SELECT call FROM calls", []string{"create A()", "put(null, 5)"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLab(t)
			l.write("in.csv", lassoRows(c.rows...))
			l.run("import", "c.srh", "in.csv")
			l.wantRows("c.srh", c.query, c.want...)
			l.run("export", "c.srh", "out.csv.gz")
			l.run("import", "again.srh", "out.csv.gz")
			l.wantRows("again.srh", c.query, c.want...)
			l.importChangesNothing("c.srh", "in.csv", "out.csv.gz")
		})
	}
}

func TestALaterExecutionIsTheNextRepetition(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.write("1.csv", lassoRows("e1||t|s|0|0|value|1"), "2.csv", lassoRows("e2||t|s|0|0|value|2"), "fixed.csv", lassoRows("e1||t|s|0|0|value|3"))
	l.run("import", "c.srh", "1.csv", "2.csv", "fixed.csv")
	l.wantRows("c.srh", "SELECT repetition, value, stale FROM history ORDER BY ALL", "1|1|true", "1|3|false", "2|2|false")
}

func TestLassoCSVAsOtherProgramsSaveIt(t *testing.T) {
	t.Parallel()
	text := readTestdata(t, "new.csv")
	rewrite := func(separator rune, change func(y int, row []string)) string {
		table, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		for y, row := range table {
			change(y, row)
		}
		var out strings.Builder
		w := csv.NewWriter(&out)
		w.Comma = separator
		_ = w.WriteAll(table)
		return out.String()
	}
	l := newLab(t)
	l.write("plain.csv", text)
	want, _ := l.run("matrix", "plain.csv", "--format", "json")
	for name, content := range map[string]string{
		"zipped.csv.gz":  gzipText(text),
		"windows.CSV":    "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"titled.csv":     "Results of May\n\n" + text + ",,,\n",
		"semicolons.csv": rewrite(';', func(int, []string) {}),
		"reversed.tsv": rewrite('\t', func(y int, row []string) {
			if slices.Reverse(row); y == 0 {
				copy(row, strings.Fields(strings.ToLower(strings.Join(row, " "))))
			}
		}),
	} {
		l.write(name, content)
		if got, _ := l.run("matrix", name, "--format", "json"); got != want {
			t.Errorf("%s reads as %s, want %s", name, got, want)
		}
	}
}

func TestTextStaysTextThroughExportAndImport(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	names := []string{"x'); DROP TABLE t;--", "=1+1", "'=1+1", "@sum", "-x", "a\x00é\x1b[31m\rc\nd\te", `q"uo,te`, "\u00e9", "e\u0301"}
	huge := "1" + strings.Repeat("0", 4999) + "1"
	rows := []string{"e||big|=s|0|0|value|" + huge, "e||all|=s|-1|-1|+note|=HYPERLINK(1)"}
	for _, name := range names {
		rows = append(rows, "e||"+format.GuardFormula(name)+`|=s|0|0|value|"=1+1\u0000\r\n"`, "e||"+format.GuardFormula(name)+"|=s|0|1|value|$EXCEPTION@E@"+name+"!")
	}
	l.write("in.csv", lassoRows(rows...))
	l.run("import", "c.srh", "in.csv")
	l.wantRows("c.srh", "SELECT test FROM tests ORDER BY 1", slices.Sorted(slices.Values(append(names, "big")))...)
	l.wantRows("c.srh", "SELECT value FROM observations WHERE test = 'big'", huge)
	l.run("oracle", "set", "c.srh", "expected", "--test", "=1+1", "--value", "!E: two\r\nlines")
	l.run("oracle", "set", "c.srh", "expected", "--test", "big", "--value", `{(1,): b"\xff", 2: {NaN}}`)
	for _, out := range []string{"out.csv", "out.parquet"} {
		l.run("export", "c.srh", out)
		l.run("import", out+".srh", out)
		l.sameViews("c.srh", out+".srh", "observations", "expectations", "measurements", "systems")
	}
	table, err := csv.NewReader(strings.NewReader(l.bytesOf("out.csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, field := range slices.Concat(table...) {
		if field != "-1" && strings.IndexAny(field, "=+-@") == 0 {
			t.Errorf("a spreadsheet would evaluate %q", field)
		}
	}
}
