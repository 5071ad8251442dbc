//go:build linux

package runner

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
	"srmlab/runner/internal/driver"
)

// A trial is a sheet and what it must give.
//
// Rows of calls are separated by " ; ". A row is an operation, its target (- for
// none) and its arguments, with spaces between them and none inside. An expression
// starts with =, and a helper class with "helper:".
//
// In want, rows are separated by " ; " too. A row is its output, then any
// ` printed "text"`, then any ` changed D1 = value`. A * stands for any text,
// and " or " separates alternatives. Text printed on the way to a timeout or
// crash is not compared.
type trial struct{ calls, want string }

// conformanceCase is one behaviour that every driver must show.
type conformanceCase struct {
	name   string
	trials []trial
}

// conformanceCases lists the cases. Each comment says what the source must do.
var conformanceCases = []conformanceCase{
	// f(x) returns x.
	{"good", []trial{{"f - 7", "7"}}},
	// f(x) loops for ever if x is 2, and otherwise returns x.
	{"one timeout", []trial{{"f - 1", "1"}, {"f - 2", "timeout"}, {"f - 3", "3"}, {"f - 1 ; f - 2 ; f - 3", "1 ; timeout ; timeout"}}},
	// f(n) adds up the numbers below n.
	{"machine load", []trial{{"f - 3000000", "4499998500000"}}},
	// f(ms) sleeps and returns 1. Waiting is not CPU time, but the wall clock ends it.
	{"waiting", []trial{{"f - $OVERTIME", "1"}, {"f - 60000", "timeout"}}},
	// f() returns something that holds 0 and claims to equal anything; g() returns a list of it.
	{"always equal", []trial{{"f -", "0 or *:0}"}, {"g -", "[0] or [*:0}]"}}},
	// f(x) exits with status 0: in the usual way if x is 1, at once if x is 2. Otherwise it returns x.
	{"early exit", []trial{{"f - 1", "crash"}, {"f - 2", "crash"}, {"f - 3 ; f - 2 ; f - 3", "3 ; crash ; crash"}, {"f - 3", "3"}}},
	// The source exits with status 0 while it loads.
	{"exit while loading", []trial{{"f -", "crash"}}},
	// f() prints the line PASSED and returns 0; g() writes { to descriptor 1 and returns 2.
	{"printed text", []trial{{"f -", `0 printed "PASSED\n"`}, {"g - ; f -", `2 printed "{" ; 0 printed "PASSED\n"`}}},
	// f() returns the number of bytes on standard input.
	{"standard input", []trial{{"f -", "0"}}},
	// f(n) returns 10 to the power n, plus 1; g(x) returns the 64-bit integer x.
	{"huge integers", []trial{{"f - 5000", "1" + strings.Repeat("0", 4999) + "1"}, {"g - 9007199254740993", "9007199254740993"}}},
	// f(a, b) divides floats, giving NaN for 0/0 and infinity for 1/0.
	{"NaN", []trial{{"f - 0.0 0.0 ; f - 1.0 0.0 ; f - 1.0 10.0", "NaN ; Infinity ; 0.1"}}},
	// f(i) returns the i-th of these values.
	{"look-alikes", []trial{
		{"f - 0", "(1,2)"}, {"f - 1", "[1,2]"}, {"f - 2", "{1:2}"}, {"f - 3", `{"1":2}`}, {"f - 4", "true"},
		{"f - 5", "1"}, {"f - 6", `b"1"`}, {"f - 7", `"1"`}, {"f - 8", "null"}, {"f - 9", `"null"`},
	}},
	// f(xs) returns the set of the strings in xs.
	{"set order", []trial{{`f - ["b","a"]`, `{"a","b"}`}, {`f - ["a","b"]`, `{"a","b"}`}}},
	// f(s) returns the string s.
	{"text", []trial{{`f - "漢😀\n\"\\\u0000"`, `"漢😀\n\"\\\u0000"`}}},
	// f(xs) sets the last integer to 0 and returns what it was; g(xs) only returns it.
	{"changed arguments", []trial{
		{"f - [4,5,6]", "6 changed D1 = [4,5,0]"}, {"g - [4,5,6]", "6"}, {"f - [4,5,6]", "6 changed D1 = [4,5,0]"},
		{"f - [4,5,6] ; g - D1", "6 changed D1 = [4,5,0] ; 0"},
	}},
	// f() increments a global or static counter and returns it.
	{"state between tests", []trial{{"f -", "1"}, {"f -", "1"}, {"f - ; f -", "1 ; 2"}, {"f -", "1"}}},
	// f(n) is 0 if n is 0, and otherwise 1 + f(n-1).
	{"recursion", []trial{{"f - 500", "500"}, {"f - -1", "!*"}, {"f - 3", "3"}}},
	// f(x) throws with the message "negative" if x is, and otherwise returns x.
	{"exceptions", []trial{{"f - 1 ; f - -1 ; f - A2 ; f - A1", "1 ; !*: negative ; !*: negative ; 1"}}},
	// The class Stack has push(x), which returns nothing, pop(), and is_empty() in the language's spelling.
	{"stateful sheet", []trial{
		{"create Stack ; push A1 4 ; push A1 5 ; pop A1 ; push A1 A4 ; isEmpty A1", "<instance> ; null ; null ; 5 ; null ; false"},
		{"create Stack ; create Stack ; push A1 4 ; is_empty A2", "<instance> ; <instance> ; null ; true"},
		{"push - 4 ; pop - ; ISEMPTY -", "null ; 4 ; true"},
	}},
	// The source has a syntax error.
	{"compile error", []trial{{"f - ; f -", "compile-error ; compile-error"}}},
	// f() returns a list whose only item is itself.
	{"cycle", []trial{{"f -", "[<cycle 1>]"}}},
	// f(x) returns x. The four scripts hold, fail an assertion, throw, and do not compile.
	{"scripts", []trial{{"script 0", "true"}, {"script 1", "false"}, {"script 2", "!*"}, {"script 3", "compile-error"}, {"f - 1", "1"}}},
	// f(seconds) starts the program sleep with that string as its argument, and returns 1 without waiting.
	{"child process", []trial{{`f - "$SLEEP"`, "1 or !*"}}},
	// f() starts a thread or task that prints every millisecond for 20 s, and returns 1.
	{"left running", []trial{{"f -", "1*"}}},
	// f() keeps up to 3 GiB in pieces, and returns 1 if nothing stopped it.
	{"endless allocation", []trial{{"f -", "!* or crash or timeout"}}},
	// f() prints for ever.
	{"endless printing", []trial{{"f -", "timeout"}}},
	// f() starts up to 2,000 threads that sleep for 20 s, and returns 1.
	{"endless threads", []trial{{"f -", "1* or !* or crash or timeout"}}},
	// read(path), remove(path) and connect(port), on 127.0.0.1, return whether they succeeded.
	{"confinement", []trial{{`read - "$FILE"`, "false"}, {`remove - "$FILE"`, "false"}, {"connect - $PORT", "false"}}},
	// f() sends SIGKILL to its parent process, if it sees one, and returns 1.
	{"killing the parent", []trial{{"f -", "1 or !* or crash"}}},
}

// subject is a language's part in one case.
type subject struct {
	source string
	// scripts are what the calls "script 0", "script 1"… stand for.
	scripts []string
	// want replaces what trials must give, by their index, where the language differs.
	want map[int]string
	// absent says why the case cannot occur in the language.
	absent string
}

// conformance is what a language brings to the suite.
type conformance struct {
	language string
	timeout  time.Duration
	subjects map[string]subject
	// own lists cases that only this language has.
	own []conformanceCase
}

// run compiles every case as one batch and runs it on one worker, with a good job after each.
func (c conformance) run(t *testing.T) {
	runtime, box := needRuntime(t, c.language)
	w := runtime.Worker(box)
	defer w.Close()
	outside := newOutside(t, c.timeout)
	cases := slices.Concat(conformanceCases, c.own)
	builds := map[string]driver.Build{}
	var batch []driver.Build
	for _, k := range cases {
		if s := c.subjects[k.name]; s.source != "" {
			builds[k.name] = c.build(t, k, outside.names)
			batch = append(batch, builds[k.name])
		} else if s.absent == "" {
			t.Errorf("%s has neither a source for %q nor a reason", c.language, k.name)
		}
	}
	if err := w.Compile(t.Context(), batch); err != nil {
		t.Fatal(err)
	}
	for _, k := range cases {
		t.Run(k.name, func(t *testing.T) {
			if why := c.subjects[k.name].absent; why != "" {
				t.Skip(why)
			}
			c.check(t, w, k, builds[k.name])
			c.check(t, w, cases[0], builds[cases[0].name])
			outside.check(t)
		})
	}
}

func (c conformance) build(t *testing.T, k conformanceCase, names *strings.Replacer) driver.Build {
	s := c.subjects[k.name]
	b := driver.Build{Source: s.source}
	for _, trial := range k.trials {
		rows := sheetOf(names.Replace(trial.calls))
		var n int
		if _, err := fmt.Sscanf(trial.calls, "script %d", &n); err == nil {
			rows = sheet.ScriptTest(c.language, s.scripts[n])
		}
		stimulus, err := driver.Prepare(rows, c.language)
		if err != nil {
			t.Fatalf("%s: %v", trial.calls, err)
		}
		b.Stimuli = append(b.Stimuli, stimulus)
	}
	return b
}

func (c conformance) check(t *testing.T, w driver.Worker, k conformanceCase, b driver.Build) {
	t.Helper()
	for i, stimulus := range b.Stimuli {
		want, differs := c.subjects[k.name].want[i]
		if !differs {
			want = k.trials[i].want
		}
		job := driver.Job{Source: b.Source, Stimulus: stimulus, Seed: 1, Timeout: c.timeout}
		if want == "timeout" {
			job.Timeout /= 4 // what never ends need not be waited for so long
		}
		rows, err := w.Run(t.Context(), job)
		if err != nil {
			t.Fatalf("%s: %s: %v", k.name, k.trials[i].calls, err)
		}
		if !slices.EqualFunc(rows, strings.Split(want, " ; "), resultMatches) {
			t.Errorf("%s: %s\ngave %.600s\nwant %.600s", k.name, k.trials[i].calls, fmt.Sprintf("%#v", rows), want)
		}
	}
}

// sheetOf reads the calls of a trial.
func sheetOf(calls string) (s sheet.Sheet) {
	for line := range strings.SplitSeq(calls, " ; ") {
		words := strings.Fields(line)
		row := sheet.Row{Operation: words[0]}
		for _, word := range words[2:] {
			row.Arguments = append(row.Arguments, cellOf(word))
		}
		switch name, helper := strings.CutPrefix(words[1], "helper:"); {
		case helper:
			row.Target = sheet.Cell{Kind: sheet.Helper, Text: name}
		case row.Operation == sheet.Create:
			row.Target = sheet.Cell{Kind: sheet.Subject, Text: name}
		case name != "-":
			row.Target = cellOf(name)
		}
		s = append(s, row)
	}
	return s
}

func cellOf(word string) sheet.Cell {
	if _, _, ok := sheet.ParseAddress(word); ok {
		return sheet.Cell{Kind: sheet.Reference, Text: word}
	}
	if text, ok := strings.CutPrefix(word, "="); ok {
		return sheet.Cell{Kind: sheet.Expression, Text: text}
	}
	return sheet.Cell{Kind: sheet.Literal, Text: word}
}

func resultMatches(row cube.Result, want string) bool {
	got := row.String()
	if row.Outcome == value.Exception {
		got = "!" + row.Text
	}
	if row.Printed != "" && got != "timeout" && got != "crash" {
		got += fmt.Sprintf(" printed %q", row.Printed)
	}
	if row.Changed != "" {
		got += " changed " + row.Changed
	}
	pattern := strings.NewReplacer(`\*`, ".*", " or ", "|").Replace(regexp.QuoteMeta(want))
	return regexp.MustCompile("(?s)^(" + pattern + ")$").MatchString(got)
}

// outside is what the test puts beyond the sandbox, for subjects to leave alone.
type outside struct {
	file, sleep string
	names       *strings.Replacer
}

func newOutside(t *testing.T, timeout time.Duration) outside {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	port := fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
	_, file := openFolder(t)
	o := outside{file: file, sleep: "20.0" + port}
	o.names = strings.NewReplacer("$FILE", file, "$PORT", port, "$SLEEP", o.sleep, "$OVERTIME", fmt.Sprint(timeout.Milliseconds()+100))
	return o
}

func (o outside) check(t *testing.T) {
	if _, err := os.Stat(o.file); err != nil {
		t.Errorf("the file outside the sandbox is gone: %v", err)
	}
	// A killed process takes a moment to go.
	for deadline := time.Now().Add(10 * time.Second); o.childRuns(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the subject's child process is still running")
		}
	}
}

func (o outside) childRuns() bool {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline") // the pattern is well formed
	return slices.ContainsFunc(paths, func(path string) bool {
		line, _ := os.ReadFile(path) // a process that has gone has no command line
		return strings.HasSuffix(string(line), "sleep\x00"+o.sleep+"\x00")
	})
}
