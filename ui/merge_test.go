package ui_test

import (
	"strings"
	"testing"
)

func TestAMergeIntoNothingIsACopyThatNeedsNoRun(t *testing.T) {
	t.Parallel()
	l := labWithCube(t)
	l.write("f/calls.txt", "f(1) -> 2\n", "f/systems/a.py", "def f(x): return x + 1\n")
	l.run("import", "c.srh", "f")
	l.execute("c.srh", "--timeout", "3s")
	l.alter("c.srh", `INSERT INTO srm_note VALUES (2, 'system', 'a.py', 'good', 'adds one'); INSERT INTO srm_view VALUES ('v', '{}');
		UPDATE srm_expectation SET author = 'Ann'`)
	before := l.bytesOf("c.srh")
	l.run("merge", "all.srh", "c.srh")
	l.sameViews("all.srh", "c.srh", "abstractions", "systems", "tests", "history", "expectations", "measurements", "notes", "srm_view")
	l.importChangesNothing("all.srh", "c.srh")
	if counts := l.execute("all.srh"); counts != (runCounts{}) || l.bytesOf("c.srh") != before {
		t.Errorf("the run did %+v, or the other cube changed", counts)
	}
	l.fails([]string{"merge", "c.srh", "./c.srh"}, "being merged into")
	l.fails([]string{"merge", "c.srh", "new.csv"}, "is not a cube")
}

func TestAMergeLosesNeitherSideOfAConflict(t *testing.T) {
	t.Parallel()
	l := labWithCube(t)
	l.write("other.csv", strings.NewReplacer("-1234.5", "7", `oracle,0,2,value,"""Zoë"""`, "oracle,0,2,value,5").Replace(readTestdata(t, "new.csv")),
		"a/f/sheets/t.csv", "2,f,,1\n", "a/f/systems/x.py", "def f(x): return 1\n", "a/f/systems/y.py", "def f(x): return 0\n",
		"b/f/sheets/t.csv", "3,f,,2\n", "b/f/systems/x.py", "def f(x): return 2\n", "b/f/systems/y.py", "def f(x): return 0\n")
	l.run("import", "c.srh", "a/f")
	l.run("import", "o.srh", "other.csv", "b/f")
	l.alter("c.srh", "INSERT INTO srm_note VALUES (2, 'system', 'y.py', 'zero', 'ours'); INSERT INTO srm_view VALUES ('v', '{}')")
	l.alter("o.srh", `INSERT INTO srm_note VALUES (2, 'system', 'y.py', 'nil', 'theirs'), (2, 'test', 't', '', 'two'); INSERT INTO srm_view VALUES ('v', '{"a":1}')`)
	_, said := l.run("import", "c.srh", "o.srh", "--tag", "lab=b")
	for _, want := range []string{"t #2 in f", "x.py #2 in f", "further repetitions: 1 in Stack", "expected has 5 for Stack pushes() row 3", "v #2"} {
		if !strings.Contains(said, want) {
			t.Errorf("%q is not in %s", want, said)
		}
	}
	l.wantRows("c.srh", "SELECT system, sample, tags->>'lab', trim(source[-2:], chr(10)) FROM systems WHERE abstraction = 'f' ORDER BY sample",
		"x.py|0|<nil>|1", "y.py|1|b|0", "x.py #2|2|b|2")
	l.wantRows("c.srh", `SELECT repetition, value FROM observations WHERE system = '2/original/0' AND "row" = 2 ORDER BY 1`, "1|-1234.5", "2|7")
	l.wantRows("c.srh", "SELECT test, value FROM expectations ORDER BY 1", `pushes()|"Zoë"`, "t|2", "t #2|3")
	l.wantRows("c.srh", "SELECT subject, label, note FROM notes ORDER BY 1", "t #2|<nil>|two", "y.py|zero|ours / nil / theirs")
	l.importChangesNothing("c.srh", "o.srh", "--tag", "lab=b")
	// The same code under another value of a tag is another sample.
	l.run("import", "c.srh", "o.srh", "--tag", "lab=c")
	l.wantRows("c.srh", "SELECT count(*), count(DISTINCT sample), count(DISTINCT label) FROM systems WHERE abstraction = 'f'", "5|5|5")
}

func TestAttachedSourcesChangeNoResult(t *testing.T) {
	t.Parallel()
	l := labWithCube(t)
	l.write("src/1/a/Stack.java", "class Stack {}", "src/1/a/Zed.java", "class Zed {}", "src/99.java", "class Nobody {}", "none/x.java", "class X {}",
		"solr.json", "\uFEFF"+`{"responseHeader":{},"response":{"docs":[{"id":2,"content":["class Pile {}"],"lang":"JAVA"}]}}`)
	l.run("add", "c.srh", "push(3)")
	results := func() string {
		systems, _ := l.run("sql", "c.srh", "FROM verdicts")
		passk, _ := l.run("passk", "c.srh", "--k", "1")
		return systems + passk + strings.Join(l.viewDigests("c.srh", "history"), "")
	}
	before := results()
	if _, said := l.run("attach", "c.srh", "src"); !strings.Contains(said, "the id of src/99.java") || !strings.Contains(said, "no source for 2/original/0") {
		t.Error(said)
	}
	l.run("import", "c.srh", "solr.json")
	l.wantRows("c.srh", "SELECT language, source FROM systems ORDER BY system", "java|class Stack {}\nclass Zed {}", "java|class Pile {}")
	if counts := decode[runCounts](l, "run", "c.srh"); counts != (runCounts{}) || results() != before {
		t.Errorf("the run did %+v, or the results changed from\n%s", counts, before)
	}
	l.importChangesNothing("c.srh", "src", "new.csv", "solr.json")
	l.run("import", "d.srh", "src", "solr.json", "new.csv")
	l.sameViews("c.srh", "d.srh", "systems")
	l.fails([]string{"attach", "c.srh", "none"}, "none/x.java", "an id here is 1")
}
