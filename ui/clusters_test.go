package ui_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// under checks the clusters, spelled as groups does, and the systems that pass, under a rule of equality.
func (a arena) under(rule, clusters, passing string) {
	a.Helper()
	members, passed := map[int]string{}, []string{}
	for _, s := range a.systems(arenaCube, "--equality", rule) {
		name := strings.TrimSuffix(s.System, ".py")
		if members[s.Cluster] = strings.TrimSpace(members[s.Cluster] + " " + name); s.Verdict == "pass" {
			passed = append(passed, name)
		}
	}
	if got := strings.Join(slices.Sorted(maps.Values(members)), " | "); got != clusters || strings.Join(passed, " ") != passing {
		a.Errorf("under %s the clusters are %s and %v pass; want %s and %s", rule, got, passed, clusters, passing)
	}
}

func TestToleranceRespectsShape(t *testing.T) {
	t.Parallel()
	a := newArena(t, "f() -> [2.5]", returning("[]", "2.5", "[2.5, 2.5]", "[2.5000000001]"))
	a.fills(runCounts{Executed: 4})
	a.under("default", "a | b | c | d", "")
	a.under("tolerance=1e-6", "a | b | c | d", "d")
}

func TestToleranceNeverAcceptsNaN(t *testing.T) {
	t.Parallel()
	a := newArena(t, "f() -> 0.3", returning("0.1+0.2", "float('nan')", "-float('nan')", "float('inf')"))
	a.fills(runCounts{Executed: 4})
	a.under("tolerance=1e-6", "a | b c | d", "a")
}

func TestToleranceKeepsHugeIntegersApart(t *testing.T) {
	t.Parallel()
	a := newArena(t, "f() -> 9007199254740993", returning("10**5000", "10**5000+1", "2**53", "2**53+1"))
	a.fills(runCounts{Executed: 4})
	a.under("tolerance=1e-6", "a | b | c | d", "d")
	a.under("tolerance=10", "a | b | c | d", "d")
}

// fourClusters has a and b alike, c near them, and d and e further off. No one test tells all apart.
func fourClusters(t *testing.T) *lab {
	var rows []string
	for system, answers := range []string{"1 1 1 1", "1 1 1 1", "1 1 1 2", "1 5 5 1", "1 5 5 2"} {
		for test, answer := range strings.Fields(answers) {
			rows = append(rows, fmt.Sprintf("e|execute|t%d|%c|0|0|value|%s", test+1, 'a'+system, answer))
		}
	}
	l := newLab(t)
	l.write("e.csv", lassoRows(rows...))
	l.run("import", "c.srh", "e.csv")
	return l
}

// printsWords compares a command's output, with each run of spaces as one and its lines joined by " / ".
func (l *lab) printsWords(want string, args ...string) {
	l.Helper()
	stdout, _ := l.run(args...)
	if got := strings.Join(strings.Fields(strings.ReplaceAll(strings.TrimSpace(stdout), "\n", " / ")), " "); got != want {
		l.Errorf("srmlab %s:\n got %s\nwant %s", strings.Join(args, " "), got, want)
	}
}

func TestCommandsOnClusters(t *testing.T) {
	t.Parallel()
	l := fourClusters(t)
	l.printsWords("abstraction tree cluster size joins join_share nearest share differing_rows user_label / "+
		"A ╭─┬── 1 2 2 75.0% 1 / A │ ╰── 2 1 1 75.0% 1 75.0% 1 / A ╰─┬── 3 1 1 37.5% 4 75.0% 1 / A ╰── 4 1 3 75.0% 3 75.0% 1", "tree", "c.srh")
	l.printsWords("abstraction test apart clusters method user_label / A t2 2 4 exact / A t4 4 4 exact", "minimal", "c.srh")
	l.printsWords("test row call expected C1 C2 / t4 1 call() 1 2 / systems 2 1", "matrix", "c.srh", "--clusters", "--largest", "2", "--differ")
	l.printsWords("test row call expected C1 C2 / t2 1 call() 1 5 / systems 3 2",
		"matrix", "c.srh", "--clusters", "--only", "t2", "--only", "t4", "--equality", "ignore-rows=t4@1")
	if _, stderr := l.run("clusters", "c.srh", "--equality", "ignore-rows=1,ignore-rows=nowhere"); stderr != "warning: ignore-rows=nowhere matches no row\n" {
		t.Errorf("the warning is %q", stderr)
	}
	l.fails([]string{"makeup", "c.srh", "--by", "model"}, `there is no tag "model"; there are: language`)
}

func TestMakeUpOfARealExport(t *testing.T) {
	t.Parallel()
	type part struct {
		Cluster, Systems int
		Group            string
		Share            float64
		OfGroup          float64 `json:"of_group"`
	}
	got := decode[[]part](newLab(t), "makeup", shared(t, "lasso/DGAI.parquet"), "--cluster", "C1")
	if want := []part{{1, 9, "deepseekr132b", 9.0 / 11, 0.9}, {1, 2, "llama31latest", 2.0 / 11, 0.2}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNotesSurviveReclustering(t *testing.T) {
	t.Parallel()
	l := fourClusters(t)
	labels := func(args ...string) (all string) {
		for _, row := range decode[[]map[string]any](l, args...) {
			all += fmt.Sprint(row["user_label"], ":", row["note"], ";")
		}
		return all
	}
	const hostile = "x'); DROP TABLE t;--"
	l.run("note", "set", "c.srh", "--cluster", "C1", "--label", "right", "--text", "two\nlines")
	l.run("note", "set", "c.srh", "--cluster", "c", "--label", "sign")
	l.run("note", "set", "c.srh", "--cluster", "b", "--label", "good")
	l.run("note", "set", "c.srh", "--system", "e", "--text", hostile)
	l.run("note", "set", "c.srh", "--test", "t4", "--label", "edge")
	for want, got := range map[string]string{
		"good:two lines;sign:;:;:;": labels("clusters", "c.srh"),
		"sign + good:two lines;:;":  labels("clusters", "c.srh", "--only", "t2"),
		":;:;:;:;:" + hostile + ";": labels("systems", "c.srh"),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	l.fails([]string{"note", "set", "c.srh", "--only", "t2", "--cluster", "C1", "--label", "x"}, "2 notes meet in C1", ": c/original, a/original")
	l.fails([]string{"note", "set", "c.srh", "--test", "t1", "--label", strings.Repeat("é", 41)}, "at most 40 characters, and this has 41")
	l.fails([]string{"note", "set", "c.srh", "--test", "t1", "--text", "\x1b[31m"}, "without control characters")
	l.fails([]string{"note", "remove", "c.srh", "--test", "t1"}, "has no label or note")
	l.run("note", "remove", "c.srh", "--only", "t2", "--cluster", "c")
	l.run("remove", "c.srh", "--test", "t4")
	l.printsWords("abstraction kind cluster label note subject removed / A cluster 1 good two lines a/original false / "+
		"A system 2 "+hostile+" e/original false / A test edge t4 true", "note", "list", "c.srh")
	l.run("note", "remove", "c.srh", "--test", "t4")
}
