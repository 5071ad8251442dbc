package ui_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

type differenceRow struct {
	Abstraction, What, System, Test, Call, A, B, Difference, Path, Change string
	Row                                                                   int
}

// observed spells a LASSO export from lines of abstraction, test, system and value.
func observed(lines ...string) string {
	text := "ABSTRACTIONID,SHEETID,SYSTEMID,VALUE,ADAPTERID,X,Y,TYPE\n"
	for _, line := range lines {
		adapter := "direct"
		if strings.Contains(line, ",oracle,") {
			adapter = "oracle"
		}
		text += line + "," + adapter + ",0,0,value\n"
	}
	return text
}

func (l *lab) wantDifferences(args string, spell func(differenceRow) string, want ...string) {
	l.Helper()
	var got []string
	for _, d := range decode[[]differenceRow](l, strings.Fields("diff "+args)...) {
		got = append(got, strings.Join(strings.Fields(spell(d)), " "))
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		l.Errorf("diff %s:\ngot  %q\nwant %q", args, got, want)
	}
}

func TestDiffOfTwoColumns(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.write("e.csv", observed(`f,list,a,"[1,2,3]"`, `f,list,b,"[0,1,2,4]"`, "f,near,a,0.3", "f,near,b,0.3000000001", "f,same,a,2", "f,same,b,2.0", "f,same,oracle,7"))
	l.run("import", "c.srh", "e.csv")
	calls := func(d differenceRow) string { return d.Test + " " + d.A + " " + d.B + " " + d.Difference }
	l.wantDifferences("c.srh a C2", calls, "list [1,2,3] [0,1,2,4] [0]: added 0 (and 1 more)", "near 0.3 0.3000000001 by +1e-10")
	l.wantDifferences("c.srh a b --values --equality tolerance=1e-6", func(d differenceRow) string { return d.Path + " " + d.Change + " " + d.A + " " + d.B },
		"[0] added 0", "[2] changed 3 4")
	l.wantDifferences("c.srh expected b", calls, "same 7 2.0 by -5")
	l.fails([]string{"diff", "c.srh", "a", "z"}, `no system or cluster "z"`, "oracles expected")
	l.fails([]string{"diff", "c.srh", "a", "b", "--sources"}, "has no source")
	l.write("src/a.java", "class A {}\n", "src/b.java", "class B {}\n")
	l.run("attach", "c.srh", "src")
	if stdout, _ := l.run("diff", "c.srh", "a", "b", "--sources"); !strings.HasSuffix(stdout, "-class A {}\n+class B {}\n") {
		t.Errorf("the patch of attached sources is %q", stdout)
	}
	for line, want := range map[string]int{"a b --exit-code": 3, "a b --test same --exit-code": 0, "": 2, "a": 1, "--repetitions 1": 2, "--repetitions 1,2": 1} {
		if _, stderr, status := l.try(strings.Fields("diff c.srh " + line)...); status != want {
			t.Errorf("diff %s: exit %d, want %d: %s", line, status, want, stderr)
		}
	}
}

func TestDiffChecksAReplication(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.write("first.csv", observed("f,t,oracle,1", "f,t,a,1", "f,t,b,1", "f,u,a,0.5", "f,u,b,2", "f,old,a,0", "f,t,gone,1", "g,t,a,1"),
		"second.csv", observed("f,u,a,0.5000000001", "f,t,b,2", "f,t,a,1.0", "f,t,oracle,1", "f,t,new,1"))
	spell := func(d differenceRow) string {
		if d.What == "test" {
			d.A = "…"
		}
		return fmt.Sprint(d.What, ": ", d.Abstraction, " ", d.System, " ", d.Test, " ", d.A, " ", d.B)
	}
	l.wantDifferences("first.csv second.csv", spell,
		"abstraction: g present absent", "cells run: f b 1 only here 0 only here", "output: f a u 0.5 0.5000000001", "output: f b t 1 2",
		"system: f gone present absent", "system: f new absent present", "test: f old … absent", "verdict: f b pass fail")
	stdout, stderr, status := l.try("diff", "first.csv", "second.csv", "--equality", "tolerance=1e-6", "--summary", "--format", "csv", "--exit-code")
	if !strings.Contains(stdout, "\nf,3,1,1,4,\ng,0,0,0,1,a\n") || !strings.Contains(stderr, "3 answers compared, 1 differing, 1 verdict changed") || status != 3 {
		t.Errorf("exit %d with the summary:\n%s%s", status, stdout, stderr)
	}
	l.run("diff", "first.csv", "first.csv", "--exit-code")
}

func TestDiffOfRepetitionsEnvironmentsAndSources(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	const steady = "def f():\n\treturn 1 # \x1b[31m\n"
	l.write("f/interface.lql", "F { f()->int }", "f/calls.txt", "f() -> 1", "f/systems/steady.py", steady,
		"f/systems/fickle.py", "import time\ndef f():\n\treturn time.time_ns()\n")
	l.run("import", "c.srh", "f")
	l.execute("c.srh", "--repetitions", "2")
	l.execute("c.srh", "--environment", "other")
	spell := func(d differenceRow) string { return d.What + " " + d.System + " " + d.Call }
	l.wantDifferences("c.srh --repetitions 1,2", spell, "output fickle.py f()")
	l.wantDifferences("c.srh --environments default,other", spell, "output fickle.py f()")
	flaky := decode[[]struct {
		System                 string
		Outputs                []string
		Distinct, Passes, Runs int
	}](l, "flaky", "c.srh")
	if len(flaky) != 1 || flaky[0].System != "fickle.py" || flaky[0].Distinct != 2 || flaky[0].Runs != 2 || len(flaky[0].Outputs) != 2 {
		t.Errorf("the flaky cells are %+v", flaky)
	}
	if stdout, _ := l.run("diff", "c.srh", "fickle.py", "steady.py", "--sources"); !strings.HasSuffix(stdout,
		"-import time\n def f():\n-\treturn time.time_ns()\n+\treturn 1 # \\x1b[31m\n") {
		t.Errorf("the patch is %q", stdout)
	}
	l.write("f/systems/steady.py", "def f():\n\treturn 2\n")
	l.run("import", "d.srh", "f")
	l.execute("d.srh")
	l.wantDifferences("c.srh d.srh --system steady.py", spell, "output steady.py f()", "source steady.py", "verdict steady.py")
	if stdout, _ := l.run("diff", "c.srh", "d.srh", "--sources"); !strings.Contains(stdout, "+++ d.srh steady.py") || !strings.HasSuffix(stdout, "+\treturn 2\n") {
		t.Errorf("the patch is %q", stdout)
	}
}

func TestOutputWritesAFileWholeAndSparesSources(t *testing.T) {
	l := recorded(t)
	for file, start := range map[string]string{
		"o.CSV": "abstraction,cluster", "o.json": "[", "o.md": "| abstraction", "o.tex": `\begin{tabular}{lrr`, "o.parquet": "PAR1", "o.xlsx": "PK",
	} {
		stdout, _ := l.run("clusters", "c.srh", "-o", file)
		if text, _ := os.ReadFile(l.path(file)); !strings.HasPrefix(string(text), start) || stdout != "" {
			t.Errorf("%s starts %.30q, and %q was printed", file, text, stdout)
		}
	}
	l.run("clusters", "c.srh", "-o", "o.md", "--format", "json")
	l.write("f/interface.lql", "F { f()->int }", "f/calls.txt", "f() -> 1")
	if err := os.Symlink("e.csv", l.path("link.csv")); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"clusters e.csv -o link.csv": "is what is being exported", "clusters e.csv -o c.srh --format csv": "is a cube", "diff c.srh e.csv -o e.csv": "is what",
		"systems f -o f/calls.txt": "is in f", "clusters c.srh -o o.pdf": "ends in .csv", "clusters c.srh -o no/o.csv": "folder does not exist",
		"clusters c.srh -o o.md --format svg": "no svg form", "clusters c.srh -a nothing -o o.md": "no abstraction",
	} {
		if _, stderr, status := l.try(strings.Fields(line)...); status == 0 || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d with %q, want %q", line, status, stderr, want)
		}
	}
	if text, _ := os.ReadFile(l.path("o.md")); !strings.HasPrefix(string(text), "[\n{") {
		t.Errorf("after failed exports the file starts %.30q", text)
	}
	if entries, _ := os.ReadDir(l.dir); strings.HasPrefix(entries[0].Name(), ".") {
		t.Errorf("%s was left behind", entries[0].Name())
	}
}
