package ui_test

import (
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	doublePrompt = "def double(x: int) -> int:\n    \"\"\"Doubles x.\"\"\"\n"
	doubleTests  = "def check(candidate):\n    assert candidate(2) == 4\n    assert candidate(3) > 5\n"
	doubles      = "    return 2 * x\n"
	squares      = "    return x * x + 0\n"
	halves       = "    return x // 2\n"
	samplesSQL   = "SELECT abstraction, system, completion FROM systems WHERE origin <> 'reference' ORDER BY ALL"
)

// jsonLine takes keys and values in turn.
func jsonLine(pairs ...any) string {
	var fields []string
	for pair := range slices.Chunk(pairs, 2) {
		text, _ := json.Marshal(pair[1])
		fields = append(fields, fmt.Sprintf("%q: %s", pair[0], text))
	}
	return "{" + strings.Join(fields, ", ") + "}\n"
}

func doubleProblem(id string) string {
	return jsonLine("task_id", id, "prompt", doublePrompt, "entry_point", "double", "canonical_solution", "    return x + x\n", "test", doubleTests)
}

func completed(id, completion string) string {
	return jsonLine("task_id", id, "completion", completion)
}

// multiPLE returns a problem's file, with the given further fields.
func multiPLE(pairs ...any) string {
	return jsonLine(append([]any{"name", "D_0_double", "language", "py", "prompt", doublePrompt, "tests", doubleTests}, pairs...)...)
}

// doublingLab has the problems D/0 to D/2 in p.jsonl.
func doublingLab(t *testing.T) *lab {
	t.Parallel()
	l := newLab(t)
	l.write("p.jsonl", doubleProblem("D/0")+doubleProblem("D/1")+doubleProblem("D/2"))
	return l
}

// imports runs an import into c.srh, which must say each of want.
func (l *lab) imports(args string, want ...string) {
	l.Helper()
	_, said := l.run(strings.Fields("import c.srh " + args)...)
	for _, text := range want {
		if !strings.Contains(said, text) {
			l.Errorf("import %s said %q, want %q", args, said, text)
		}
	}
}

func TestSamplesBecomeSystemsBesideTheReference(t *testing.T) {
	l := doublingLab(t)
	repeats, whole := "def double(x):\n    return x << 1\n", "def double(x):\n    return 4\n"
	l.write("tiny-1.5b.jsonl.gz", gzipText(completed("D/0", doubles)+completed("D/1", halves)+completed("D/0", repeats)+"\n"+
		completed("D/9", doubles)+jsonLine("task_id", "D/0", "solution", whole)))
	l.imports("tiny-1.5b.jsonl.gz --problems p.jsonl --tag size=small", "3 abstractions", "tiny-1.5b.jsonl.gz: line 5: there is no problem D/9")
	l.importChangesNothing("c.srh", "tiny-1.5b.jsonl.gz", "--problems", "p.jsonl", "--tag", "size=small")
	l.wantRows("c.srh", `SELECT system, sample, origin, tags::VARCHAR LIKE '%small%', source FROM systems WHERE abstraction = 'D/0' ORDER BY system`,
		"reference|<nil>|reference|false|"+doublePrompt+"    return x + x\n", "tiny-1.5b/0|0|imported|true|"+doublePrompt+doubles,
		"tiny-1.5b/1|1|imported|true|"+doublePrompt+repeats, "tiny-1.5b/2|2|imported|true|"+whole)
	l.wantRows("c.srh", "SELECT test, value, comparator FROM expectations WHERE abstraction = 'D/2' ORDER BY test",
		"assert candidate(3) > 5|true|<nil>", "double(2)|4|python")
	l.execute("c.srh")
	var verdicts []string
	for _, s := range l.systems("c.srh") {
		verdicts = append(verdicts, s.Abstraction+" "+s.System+" "+s.Verdict)
	}
	slices.Sort(verdicts)
	if want := []string{"D/0 reference pass", "D/0 tiny-1.5b/0 pass", "D/0 tiny-1.5b/1 pass", "D/0 tiny-1.5b/2 fail",
		"D/1 reference pass", "D/1 tiny-1.5b/0 fail", "D/2 reference pass"}; !slices.Equal(verdicts, want) {
		t.Errorf("got %q, want %q", verdicts, want)
	}
}

func TestBenchmarkFilesInEveryLayout(t *testing.T) {
	l := doublingLab(t)
	l.write("s.jsonl", completed("D/0", doubles)+completed("D/0", halves))
	l.imports("s.jsonl --problems p.jsonl")
	shouted := strings.NewReplacer(`"task_id"`, `"Task_ID"`, `"prompt"`, `"PROMPT"`, `"test"`, `"Test"`)
	l.write("array/s.json", "\ufeff[\r\n"+jsonLine("COMPLETION", doubles, "task_id", "D/0")+","+completed("D/0", halves)+"]",
		"array/p.json.gz", gzipText("["+shouted.Replace(doubleProblem("D/0")+","+doubleProblem("D/1")+","+doubleProblem("D/2"))+"]"),
		"array/settings.json", `{"seed": 1}`,
		"s.jsonl_results.jsonl", "# judged\n"+jsonLine("task_id", "D/0", "completion", doubles, "passed", true)+completed("D/0", halves))
	for i, paths := range []string{"array", "array/s.json p.jsonl", "s.jsonl s.jsonl_results.jsonl --problems array"} {
		other := fmt.Sprint(i, ".srh")
		l.run(strings.Fields("import " + other + " " + paths)...)
		l.sameViews("c.srh", other)
	}
}

func TestJSONAsPythonWritesIt(t *testing.T) {
	l := doublingLab(t)
	l.write("plus.jsonl", `{"task_id": "E/0", "prompt": "", "entry_point": "f", "canonical_solution": "def f(x): return x", `+
		`"base_input": [[-Infinity], ["\"NaN"]], "plus_input": [[NaN]], "atol": 0}`)
	l.imports("plus.jsonl")
	l.wantRows("c.srh", "SELECT call FROM calls ORDER BY call", `f("\"NaN")`, "f(-Infinity)", "f(NaN)")
}

func TestResultsNeverCountTwice(t *testing.T) {
	l := doublingLab(t)
	result := func(completion string) map[string]string {
		return map[string]string{"program": doublePrompt + completion + "\n" + doubleTests, "status": "OK"}
	}
	l.write("m/D_0_double.json.gz", gzipText(multiPLE("completions", []string{doubles, halves, doubles})),
		"m/D_0_double.results.json.gz", gzipText(multiPLE("results", []any{result(doubles), result(halves)})))
	want := []string{"D_0_double|m/0|" + doubles, "D_0_double|m/1|" + halves, "D_0_double|m/2|" + doubles}
	l.imports("m/D_0_double.results.json.gz")
	l.wantRows("c.srh", samplesSQL, want[:2]...)
	l.imports("m")
	l.wantRows("c.srh", samplesSQL, want...)
	l.importChangesNothing("c.srh", "m/D_0_double.results.json.gz", "m/D_0_double.json.gz")
}

func TestInputsWithOneLabelNeverReplaceEachOther(t *testing.T) {
	l := doublingLab(t)
	l.write("a/s.jsonl", completed("D/0", doubles)+completed("D/0", halves), "b/s.jsonl", completed("D/0", squares))
	l.fails(strings.Fields("import c.srh a/s.jsonl b/s.jsonl p.jsonl"), "b/s.jsonl: line 1: D/0 already has different samples", "a/s.jsonl", "--tag model=")
	l.imports("a/s.jsonl p.jsonl")
	l.fails(strings.Fields("import c.srh b/s.jsonl p.jsonl"), "D/0 already has different samples", "a/s.jsonl", "--tag model=")
	l.imports("b/s.jsonl p.jsonl --tag model=org/other")
	l.write("a/s.jsonl", completed("D/0", halves))
	l.imports("a/s.jsonl p.jsonl")
	l.wantRows("c.srh", samplesSQL, "D/0|org/other/0|"+squares, "D/0|s/0|"+halves)
}

func TestAProblemInAnotherLanguageStaysApart(t *testing.T) {
	l := doublingLab(t)
	l.write("py.jsonl", multiPLE(), "s.jsonl", completed("D_0_double", "return 2 * x }"), "js.jsonl",
		jsonLine("name", "D_0_double", "language", "js", "prompt", "function double(x){\n", "tests", "assert.deepEqual(double(7), 14);"))
	l.imports("py.jsonl")
	l.imports("s.jsonl --problems js.jsonl")
	l.importChangesNothing("c.srh", "s.jsonl", "py.jsonl", "--problems", "js.jsonl")
	l.wantRows("c.srh", "SELECT abstraction, count(*) FROM tests GROUP BY ALL ORDER BY ALL", "D_0_double|2", "D_0_double (javascript)|1")
	l.wantRows("c.srh", "SELECT abstraction, language FROM systems", "D_0_double (javascript)|javascript")
	l.fails(strings.Fields("import c.srh s.jsonl py.jsonl js.jsonl"), "in both python and javascript", "--problems")
}

func TestAnotherVersionOfAProblemIsNotMixedInSilently(t *testing.T) {
	l := doublingLab(t)
	l.write("q.jsonl", strings.Replace(doubleProblem("D/1"), "(2) == 4", "(5) == 10", 1))
	l.fails(strings.Fields("import c.srh p.jsonl q.jsonl"), "q.jsonl: line 1: D/1 has other tests in p.jsonl, line 2")
	l.imports("p.jsonl")
	l.imports("q.jsonl", "the cube had other tests for D/1")
}

func TestFencesSuggestCleaning(t *testing.T) {
	l := doublingLab(t)
	reply := "Here it is:\n```python\ndef double(x):\n    return 2 * x\n```\n"
	l.write("s.jsonl", completed("D/0", reply)+completed("D/0", doubles))
	l.imports("s.jsonl p.jsonl", "1 of 2 samples hold a code fence", "--clean")
	l.imports("s.jsonl p.jsonl --clean", "changed 1 of 2 samples")
	l.wantRows("c.srh", "SELECT completion, contains(source, 'Here') FROM systems WHERE sample = 0", reply+"|false")
}

func TestBadBenchmarkFilesAreRefusedWithThePlaceAndCause(t *testing.T) {
	l := doublingLab(t)
	good := completed("D/0", doubles)
	l.write("s.jsonl", good)
	l.fails(strings.Fields("import c.srh s.jsonl"), "s.jsonl: these are samples without their problems", "D/0 with --problems FILE")
	l.fails(strings.Fields("import c.srh p.jsonl --problems s.jsonl"), "s.jsonl: there is no problem in it")
	for content, want := range map[string]string{
		good + `{"task_id": "D/0", "completion": "    ret`:               "line 2: the file ends inside this record",
		good + "\n{'task_id': 'D/0'}\n":                                  "line 3: this is not JSON",
		"[" + good + "," + good:                                          "line 3: the JSON does not end properly",
		good + jsonLine("completion", doubles):                           "line 2: this record has no task_id",
		jsonLine("task_id", "D/0", "output", doubles):                    "line 1: D/0 is neither a sample",
		jsonLine("task_id", "D/0", "completion", []string{doubles}):      "line 1: completion is [",
		strings.Replace(multiPLE(), `"py"`, `"rs"`, 1):                   "line 1: D_0_double is in the language rs",
		multiPLE("results", []any{map[string]string{"program": "pass"}}): "line 1: the program of result 1 is not",
		jsonLine("name", "E", "prompt", "x = 1\n", "tests", "assert x"):  "line 1: E: the prompt declares no function",
	} {
		l.write("s.jsonl", content)
		l.fails(strings.Fields("import c.srh s.jsonl --problems p.jsonl"), "s.jsonl: "+want)
	}
}

func TestEveryPublishedProblemImports(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	for _, language := range []string{"go", "java", "js", "py"} {
		l.run("import", "c.srh", shared(t, "problems/multiple-"+language+".jsonl.gz"))
	}
	l.wantRows("c.srh", `SELECT regexp_extract(interface, 'language: (\w+)', 1), count(DISTINCT abstraction)
		FROM abstractions JOIN tests USING (abstraction) GROUP BY ALL ORDER BY ALL`, "go|154", "java|158", "javascript|161", "python|161")
}

func TestCanonicalSolutionsPass(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.run("import", "c.srh", shared(t, "problems/HumanEval.jsonl.gz"))
	l.execute("c.srh")
	systems := l.systems("c.srh")
	if failed := slices.DeleteFunc(slices.Clone(systems), func(s systemRow) bool { return s.Verdict == "pass" }); len(systems) != 164 || len(failed) > 0 {
		t.Errorf("of %d solutions, these do not pass: %v", len(systems), failed)
	}
}

// recordedVerdicts says for each sample of each problem whether its harness passed it.
type recordedVerdicts map[string][]bool

func gunzipped(t *testing.T, path string) *json.Decoder {
	t.Helper()
	f, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	text, err := gzip.NewReader(f)
	if err != nil {
		t.Fatal(err)
	}
	return json.NewDecoder(text)
}

func verdictsOfSet(t *testing.T, set string) recordedVerdicts {
	t.Helper()
	verdicts := recordedVerdicts{}
	results, _ := filepath.Glob(filepath.Join(shared(t, "completions/"+set), "*.results.json.gz"))
	for _, path := range results {
		var file struct {
			Name    string
			Results []struct{ Status string }
		}
		if err := gunzipped(t, path).Decode(&file); err != nil {
			t.Fatal(err)
		}
		for _, r := range file.Results {
			verdicts[file.Name] = append(verdicts[file.Name], r.Status == "OK")
		}
	}
	if len(results) > 0 {
		return verdicts
	}
	rows, err := csv.NewReader(strings.NewReader(newLab(t).bytesAt(shared(t, "completions/"+set+".verdicts.csv")))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		verdicts[row[0]] = append(verdicts[row[0]], row[2] == "pass")
	}
	return verdicts
}

func (l *lab) bytesAt(path string) string {
	l.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		l.Fatal(err)
	}
	return string(data)
}

// agrees runs c.srh, whose samples must be exactly those that have a verdict.
func (l *lab) agrees(want recordedVerdicts) {
	l.Helper()
	l.run("run", "c.srh")
	unseen := 0
	for _, verdicts := range want {
		unseen += len(verdicts)
	}
	for _, s := range l.systems("c.srh") {
		if s.System == "reference" {
			continue
		}
		unseen--
		if passed := want[s.Abstraction][s.Sample]; s.Verdict != map[bool]string{true: "pass", false: "fail"}[passed] {
			l.Errorf("%s %s: %s, but its harness recorded passed = %t", s.Abstraction, s.System, s.Verdict, passed)
		}
	}
	if unseen != 0 || len(want) == 0 {
		l.Errorf("%d samples of %d problems were not judged", unseen, len(want))
	}
}

func TestVerdictsAgreeWithMultiPLE(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		set, runtime string
		every        int // of the problems that have verdicts
	}{
		{"codegen-350m-py", "python3", 48}, {"qwen-7b-js", "node", 10},
		{"qwen-7b-java", "javac", 16}, {"codellama-7b-java", "javac", 5}, {"incoder-6b-java", "javac", 1},
	} {
		t.Run(c.set, func(t *testing.T) {
			if needProgram(t, c.runtime); c.set == "codellama-7b-java" {
				onlyIfLong(t) // two other sets are in Java
			}
			l, all, slice := newLab(t).frugal(), verdictsOfSet(t, c.set), recordedVerdicts{}
			args := []string{"import", "c.srh"}
			for i, name := range slices.Sorted(maps.Keys(all)) {
				if i%c.every == 0 {
					files, _ := filepath.Glob(filepath.Join(shared(t, "completions/"+c.set), name+".*"))
					slice[name], args = all[name], append(args, files...)
				}
			}
			l.run(args...)
			l.agrees(slice)
		})
	}
}

func TestVerdictsAgreeWithHumanEval(t *testing.T) {
	t.Parallel()
	needProgram(t, "python3")
	l, want := newLab(t).allCores(), recordedVerdicts{}
	var samples, problems strings.Builder
	for name, into := range map[string]*strings.Builder{"completions/codellama-7b-py.results.jsonl.gz": &samples, "problems/HumanEval.jsonl.gz": &problems} {
		for decoder := gunzipped(t, shared(t, name)); decoder.More(); {
			var record map[string]any
			if err := decoder.Decode(&record); err != nil {
				t.Fatal(err)
			}
			if id, _ := record["task_id"].(string); strings.HasSuffix(id, "2") {
				if passed, judged := record["passed"].(bool); judged {
					want[id] = append(want[id], passed)
				}
				_ = json.NewEncoder(into).Encode(record) // it was decoded from JSON
			}
		}
	}
	l.write("s.jsonl", samples.String(), "p.jsonl", problems.String())
	l.imports("s.jsonl --problems p.jsonl")
	l.agrees(want)
}
