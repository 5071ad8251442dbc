package ui_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// changeObservations runs statements on a bundle's observations, as the table o.
func (l *lab) changeObservations(bundle, statements string) {
	l.Helper()
	db, file := l.duckDB(bundle+".duckdb", "read_write"), l.path(bundle+"/observations.parquet")
	defer db.Close()
	if _, err := db.Exec(fmt.Sprintf("CREATE TEMP TABLE o AS FROM '%s'; %s; COPY o TO '%[1]s'", file, statements)); err != nil {
		l.Fatal(err)
	}
}

func (l *lab) renewSums(bundle string) {
	var sums strings.Builder
	for name, text := range l.filesBelow(bundle) {
		if name != "SHA256SUMS" {
			fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256([]byte(text)), name)
		}
	}
	l.write(bundle+"/SHA256SUMS", sums.String())
}

// wantFindings verifies a bundle. A finding is spelled by its kind and its file, or by its cell and both answers. A wanted one may end in *.
func (l *lab) wantFindings(args string, status int, want ...string) {
	l.Helper()
	stdout, stderr, exit := l.try(append([]string{"verify", "--format", "json"}, strings.Fields(args)...)...)
	var rows []struct {
		Kind, Test, System, Recorded, Now, File string
		Row                                     int
	}
	if err := json.Unmarshal([]byte(stdout), &rows); err != nil {
		l.Fatalf("verify %s: exit %d: %s", args, exit, stderr)
	}
	var got []string
	for _, r := range rows {
		if r.File != "" {
			got = append(got, r.Kind+" "+r.File)
		} else {
			got = append(got, fmt.Sprintf("%s %s %s@%d %s -> %s", r.Kind, r.System, r.Test, r.Row, r.Recorded, r.Now))
		}
	}
	fits := func(got, want string) bool {
		start, open := strings.CutSuffix(want, "*")
		return got == want || open && strings.HasPrefix(got, start)
	}
	if exit != status || !slices.EqualFunc(got, want, fits) {
		l.Errorf("verify %s: exit %d with\n%s\nwant %d with\n%s\n%s", args, exit, strings.Join(got, "\n"), status, strings.Join(want, "\n"), stderr)
	}
}

func TestTamperingIsReportedByCell(t *testing.T) {
	t.Parallel()
	needProgram(t, "python3")
	l := newLab(t).frugal()
	l.write("up/calls.txt", "f(1) -> 2\nf(5) -> 6\n", "up/systems/right.py", "def f(x): return x + 1\n", "up/systems/wrong.py", "def f(x): return 2 * x\n")
	l.run("import", "c.srh", "up")
	l.execute("c.srh")
	l.run("bundle", "c.srh", "honest")
	copied := func(name string) string {
		if err := os.CopyFS(l.path(name), os.DirFS(l.path("honest"))); err != nil {
			t.Fatal(err)
		}
		return name
	}
	const cell, flipped = " WHERE system = 'wrong.py' AND test = 'f(5)'", "verdict wrong.py f(5)@1 pass -> fail"
	l.changeObservations(copied("value"), "UPDATE o SET value = '6'"+cell)
	l.wantFindings("value", 3, "changed-file observations.parquet", "differs wrong.py f(5)@1 6 -> 10")
	l.renewSums("value")
	l.wantFindings("value", 3, "differs wrong.py f(5)@1 6 -> 10")
	// A forger can have srmlab make everything else fit.
	l.run("bundle", "value", "whole")
	l.wantFindings("whole", 3, "differs wrong.py f(5)@1 6 -> 10", flipped)

	edit := func(file, old, with string) func(string) {
		return func(b string) { l.replace(b+"/"+file, old, with) }
	}
	change := func(statements string) func(string) { return func(b string) { l.changeObservations(b, statements) } }
	for i, c := range []struct {
		tamper func(bundle string)
		want   []string
	}{
		{edit("abstractions/up/sources/right.py", "x + 1", "x + 1 + x // 5"), []string{"differs right.py f(5)@1 6 -> 7", "verdict right.py f(5)@1 pass -> fail"}},
		{edit("abstractions/up/sheets.jsonl", `"text":"5"`, `"text":"4"`),
			[]string{"differs right.py f(5)@1 6 -> 5", "differs wrong.py f(5)@1 10 -> 8", "verdict right.py f(5)@1 pass -> fail"}},
		{edit("abstractions/up/oracles.jsonl", `"value":"6"`, `"value":"10"`), []string{"verdict right.py f(5)@1 pass -> fail", "verdict wrong.py f(5)@1 fail -> pass"}},
		{edit("verdicts.jsonl", `"verdict":"fail"`, `"verdict":"pass"`), []string{"verdict wrong.py @0 pass, 1 of 2 -> fail, 1 of 2"}},
		{change("DELETE FROM o" + cell), []string{"differs wrong.py f(5)@1 missing -> 10", "inconsistent observations.parquet", "inconsistent manifest.json"}},
		{change("UPDATE o SET value = '10.0', runtime = NULL, limits = NULL" + cell), []string{"differs wrong.py f(5)@1 10.0 -> 10"}},
		{change("UPDATE o SET outcome = 'timeout', value = '', limits = '1ns'" + cell), []string{"differs wrong.py f(5)@1 timeout -> 10", "time-limit wrong.py f(5)@1 timeout -> "}},
		{change("UPDATE o SET outcome = 'skipped', value = ''" + cell), []string{"differs wrong.py f(5)@1 skipped -> 10"}},
		{change("INSERT INTO o SELECT * REPLACE ('ghost.py' AS system) FROM o" + cell), []string{"inconsistent observations.parquet"}},
	} {
		name := copied(fmt.Sprint("b", i))
		c.tamper(name)
		l.renewSums(name)
		l.wantFindings(name, 3, c.want...)
	}

	l.write(copied("files")+"/more.txt", "")
	if err := os.Remove(l.path("files/README.md")); err != nil {
		t.Fatal(err)
	}
	l.wantFindings("files --sample 1", 3, "missing-file README.md", "extra-file more.txt")
	said, _ := l.run("verify", "honest", "--sample", "1", "--seed", "7")
	l.wantText("a sample's report", said, "among 2, with the seed 7", "verified in part: 2 cells")
	l.wantFindings("honest --python absent", 1)
}

func TestChanceAndTheTimeLimitExcuseNoForgery(t *testing.T) {
	t.Parallel()
	needProgram(t, "python3")
	l := newLab(t).frugal()
	spinning := func(seconds string) string {
		return "import time\ndef f():\n    end = time.process_time() + " + seconds + "\n    while time.process_time() < end: pass\n    return 1\n"
	}
	l.write("odd/calls.txt", "f() -> 1\n", "odd/systems/noise.py", "import os\ndef f(): return int.from_bytes(os.urandom(9), 'big') + 2\n",
		"odd/systems/fast.py", "def f(): return 2\n", "odd/systems/near.py", spinning("0.06"), "odd/systems/over.py", spinning("0.16"),
		"odd/systems/over2.py", spinning("0.17"), "odd/systems/zloop.py", "def f():\n    while True: pass\n")
	l.run("import", "c.srh", "odd")
	l.execute("c.srh", "--timeout", "120ms")
	l.run("bundle", "c.srh", "b")
	forge := func(name, statements string) {
		l.changeObservations("b", statements)
		l.run("bundle", "b", name)
	}
	// This is what another machine could have recorded.
	forge("honest", "UPDATE o SET outcome = 'timeout', value = '' WHERE system = 'near.py'; UPDATE o SET outcome = 'value', value = '1' WHERE system = 'over.py'")
	tolerated := []string{"varies noise.py f()@1 *", "time-limit near.py f()@1 timeout -> 1", "time-limit over.py f()@1 1 -> timeout"}
	l.wantFindings("honest", 0, tolerated...)
	if *long {
		l.wantFindings("honest --strict", 3, tolerated...)
	}

	forge("forged", `UPDATE o SET outcome = 'timeout', value = '' WHERE system IN ('fast.py', 'over.py');
		UPDATE o SET outcome = 'value', value = if(system = 'over2.py', '7', '1') WHERE system IN ('near.py', 'noise.py', 'over2.py', 'zloop.py')`)
	l.wantFindings("forged", 3, "differs fast.py f()@1 timeout -> 2", "differs noise.py f()@1 1 -> *", "differs over2.py f()@1 7 -> 1", "differs zloop.py f()@1 1 -> timeout",
		"verdict noise.py f()@1 pass -> fail", "verdict over2.py f()@1 fail -> pass", "verdict zloop.py f()@1 pass -> fail")
}

func TestBundlingAndVerifyingInTheWorkbench(t *testing.T) {
	t.Parallel()
	l := newLab(t).frugal()
	l.write("up/calls.txt", "f(1) -> 2\n", "up/systems/right.py", "def f(x): return x + 1\n")
	l.run("import", "c.srh", "up")
	l.execute("c.srh")
	screen := l.workbench(100, 24, "c.srh").sees("f(1)")
	screen.press("C-e").sees("a bundle").press("b").sees("export to").press("out/", "Enter").sees("wrote 1 system")
	l.replace("out/abstractions/up/sources/right.py", "x + 1", "x + 76")
	screen.press(":").press("verify").sees("execute a bundle").press("Enter").sees("a bundle's folder").press("out", "Enter")
	screen.sees("changed-file", "differs", "the bundle does not hold").press("i").sees("SHA256SUMS")
}

func TestACompileErrorDoesNotDependOnWhatIsCompiledWithIt(t *testing.T) {
	t.Parallel()
	needProgram(t, "javac")
	l := newLab(t).frugal()
	l.write("f/calls.txt", "f(1)\n")
	for _, name := range []string{"A", "B", "C"} {
		l.write("f/systems/"+name+".java", "class "+name+" { static int f(int n) { java.util.List<?> l = null; return l.get(0); } }")
	}
	l.run("import", "c.srh", "f")
	l.execute("c.srh")
	messages, _ := l.run("sql", "c.srh", "SELECT DISTINCT value FROM observations", "--format", "csv")
	if strings.Count(messages, "capture") != 1 {
		t.Errorf("the same mistake is told in these ways:\n%s", messages)
	}
}

func TestAFindingShowsWhereLongAnswersPart(t *testing.T) {
	t.Parallel()
	l := newLab(t).frugal()
	l.write("f/calls.txt", "f(1)\n", "f/systems/a.py", "def f(x): return 'a' * 200 + 'first'\n")
	l.run("import", "c.srh", "f")
	l.execute("c.srh")
	l.run("bundle", "c.srh", "out")
	l.replace("out/abstractions/f/sources/a.py", "first", "second")
	printed, _ := l.command("verify", "out").Output()
	l.wantText("the finding", string(printed), `afirst"`, `asecond"`)
}

func TestTextThatResemblesAnAddressMustComeAgain(t *testing.T) {
	t.Parallel()
	l := newLab(t).frugal()
	l.write("f/calls.txt", "f(1)\n", "f/systems/a.py", "def f(x): return 'bob@12345.org'\n", "f/systems/b.py", "def f(x): return '0xc012345'\n")
	l.run("import", "c.srh", "f")
	l.execute("c.srh")
	l.run("bundle", "c.srh", "out")
	l.replace("out/abstractions/f/sources/a.py", "12345", "99999")
	l.replace("out/abstractions/f/sources/b.py", "12345", "99999")
	if printed, _ := l.command("verify", "out").Output(); !strings.Contains(string(printed), "differs") || strings.Contains(string(printed), "varies") {
		t.Errorf("the findings are:\n%s", printed)
	}
}
