package ui_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"srmlab/cube/format"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/study"
)

// contentOf is all that a replay must make again: everything but times and authors.
const contentOf = `SELECT concat_ws(' ', 'abstraction', abstraction, interface) FROM abstractions
	UNION ALL SELECT concat_ws(' ', 'system', abstraction, system, label, sample, origin, tags, source, parent) FROM systems
	UNION ALL SELECT concat_ws(' ', 'test', abstraction, test, origin, sheet, tags) FROM tests
	UNION ALL SELECT concat_ws(' ', 'cell', abstraction, environment, test, "row", system, repetition, outcome, value, limits) FROM observations
	UNION ALL SELECT concat_ws(' ', 'expectation', oracle, abstraction, test, "row", outcome, value, comparator) FROM expectations
	UNION ALL SELECT concat_ws(' ', 'measurement', abstraction, test, system, measurement, value) FROM measurements
	UNION ALL SELECT concat_ws(' ', 'note', abstraction, kind, subject, label, note) FROM notes
	UNION ALL SELECT concat_ws(' ', 'precondition', abstraction, operation, code) FROM preconditions
	UNION ALL SELECT concat_ws(' ', 'yield', abstraction, test, system) FROM yields ORDER BY 1`

func (l *lab) content(path string) (lines []string) {
	l.Helper()
	ctx := l.Context()
	s, _, err := action.Caller{}.Open(ctx, []string{path}, action.Read)
	l.check(err)
	defer s.Close()
	all, err := s.SQL(ctx, action.SQLRequest{Query: contentOf})
	l.check(err)
	for _, row := range all.Rows {
		lines = append(lines, fmt.Sprint(row...))
	}
	matrices, err := s.Matrices(ctx, action.Scope{})
	l.check(err)
	for _, m := range matrices {
		var order, oracles []string
		for _, t := range m.Tests {
			order = append(order, t.Name)
		}
		for _, system := range m.Systems {
			order = append(order, system.Name)
		}
		for _, o := range m.Oracles {
			oracles = append(oracles, o.Name)
		}
		lines = append(lines, fmt.Sprint("order ", order, m.Clusters, slices.Sorted(slices.Values(oracles))))
	}
	views, err := s.Views(ctx)
	l.check(err)
	return append(lines, strings.ReplaceAll(fmt.Sprint("views ", views.Rows), path, "CUBE"))
}

func (l *lab) check(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

// wantReplay runs a cube's script with the real program, and compares the two cubes. It returns the script and its warnings.
func (l *lab) wantReplay(name string) (script, warnings string) {
	l.Helper()
	l.write("again/.keep", "")
	_, warnings = l.run("script", name, "-o", "again/made.star")
	text, err := os.ReadFile(l.path("again/made.star"))
	l.check(err)
	if _, stderr, status := l.try("study", "again/made.star"); status != 0 {
		l.Fatalf("the replay fails:\n%s\n%s", stderr, text)
	}
	done, err := study.Read(l.path("again/made.star"))
	l.check(err)
	last, err := done.Step("")
	l.check(err)
	want, got := l.content(l.path(name)), l.content(done.Path(last.Cube))
	without := func(a, b []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(a), func(line string) bool { return slices.Contains(b, line) }), "\n")
	}
	if !slices.Equal(want, got) {
		l.Errorf("the replay lacks\n%.2000s\nand has instead\n%.2000s\nafter\n%s", without(want, got), without(got, want), text)
	}
	return string(text), warnings
}

func recordLab(t *testing.T) *lab {
	t.Parallel()
	needProgram(t, "python3")
	l := newLab(t).frugal()
	l.write("sign/interface.lql", "Sign { sign(n=int)->int }", "sign/calls.txt", "sign(5) -> 1\nsign(1)\nsign(-7); sign(3) -> 1\n",
		"sign/systems/good.py", "def sign(n):\n    if n < 0:\n        return -1\n    return 1 if n > 0 else 0\n",
		"sign/systems/near.py", "def sign(n): return -1 if n < 0 else 1\n", "sign/systems/lazy.py", "def sign(n): return 1\n",
		"twice/calls.txt", "twice(3) -> 6\n", "twice/systems/off.py", "def twice(n):\n    return n - n\n", "oracle.csv", "test,value\nsign(1),2\n")
	return l
}

func newPlayer(t *testing.T, seed uint64, everything bool) *player {
	l := recordLab(t)
	p := &player{lab: l, r: rand.New(rand.NewPCG(seed, 0)), ctx: t.Context()}
	_, err := action.Caller{}.ImportInto(p.ctx, action.ImportRequest{Cube: l.path("c.srh"), Paths: []string{l.path("sign"), l.path("twice")}})
	l.check(err)
	p.Session, _, err = action.Caller{}.Open(p.ctx, []string{l.path("c.srh")}, action.Write)
	l.check(err)
	if everything {
		l.write("lib/arithmetic.py", arithmetic+"\ndef greater(a, b):\n    return max(a, b)\n")
		l.run("index", "corpus", "lib")
		p.askOnly(newModelServer(t, "system", "system-wrong"))
	}
	return p
}

func (p *player) play(m move) (err error) {
	p.m, err = p.Matrix(p.ctx, onSign)
	p.check(err)
	return m.play(p)
}

func (p *player) finish() string {
	p.Helper()
	p.check(p.Close())
	script, warnings := p.wantReplay("c.srh")
	if strings.Contains(warnings, "no command repeats") || strings.Contains(script, modelKey) || strings.Contains(script, "127.0.0.1") || strings.Contains(script, p.dir) {
		p.Errorf("the script is\n%s", script)
	}
	return script
}

func TestEveryActionThatChangesACubeIsReplayed(t *testing.T) {
	p := newPlayer(t, 1, true)
	for method := range reflect.TypeFor[*action.Session]().Methods() {
		isAction := method.Type.NumIn() > 1 && method.Type.In(1) == reflect.TypeFor[context.Context]() && !slices.Contains([]string{"Admit", "Limit"}, method.Name)
		if name := method.Name; isAction && (action.Caller{Guest: action.Viewer}).May(name) != nil && recordedElsewhere[name] == "" &&
			!slices.Contains(leaveTheCube, name) && !slices.ContainsFunc(moves, func(m move) bool { return m.action == name }) {
			t.Errorf("give %s a move in record_moves_test.go, or list it in leaveTheCube", name)
		}
	}
	changes := func() string {
		r, err := p.Script(p.ctx, action.ScriptRequest{})
		p.check(err)
		return r.Text
	}
	for _, m := range moves {
		var err error
		for before, tries := changes(), 0; changes() == before; tries++ {
			if tries == 40 {
				t.Fatalf("%s leaves no trace in the script: %v", m.action, err)
			}
			err = p.play(m)
		}
	}
	p.finish()
}

func TestRandomEditsWithUndoAndRedoAreReplayed(t *testing.T) {
	seeds, count := 1, 40
	if *long {
		seeds, count = 24, 80
	}
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			// The dear moves, which come last, are left to every third of the long runs.
			everything := seed%3 == 2
			p := newPlayer(t, uint64(seed), everything)
			var deck []move
			for _, m := range moves {
				if m.action == "SetPrecondition" && !everything {
					break
				}
				deck = append(deck, slices.Repeat([]move{m}, m.weight)...)
			}
			// A guest has an undo of their own, so that edits are not taken back in order.
			sessions := []*action.Session{p.Session, p.Session, p.Admit(p.ctx, action.Caller{Name: "ann", Guest: action.Runner})}
			p.ctx = action.Replacing(p.ctx)
			for range count {
				p.Session = pick(p, sessions[:2+seed%2]...)
				_ = p.play(pick(p, deck...)) // what is refused must leave no trace
			}
			p.Session = sessions[0]
			p.finish()
		})
	}
}

func TestAnUndoneEditLeavesTheScriptUnlessSomethingSawIt(t *testing.T) {
	p := newPlayer(t, 0, false)
	defer p.Close()
	add := func(calls string) {
		p.check(p.grown(p.AddTest(p.ctx, action.AddTestRequest{Scope: onSign, Calls: calls})))
	}
	undo := func() { p.check(only(p.Undo(p.ctx))) }
	add("sign(8) -> 1")
	add("sign(9) -> 1")
	undo()
	undo()
	p.check(only(p.Redo(p.ctx)))
	p.check(only(p.Expect(p.ctx, action.ExpectRequest{Scope: onSign, Test: "sign(1)", Value: "-4"})))
	p.check(only(p.Export(p.ctx, action.ExportRequest{Path: p.path("all.csv")})))
	undo()
	p.check(only(p.Import(p.ctx, []string{p.path("sign")}, format.Options{})))
	r, err := p.Script(p.ctx, action.ScriptRequest{Folder: p.dir})
	const want = `# How c.srh was made. srmlab study runs this script.

step("import")
import_("sign", "twice")

step("edit")
add("sign(8) -> 1", abstraction="sign")
run(abstraction="sign", test="sign(8)")
oracle.set("expected", abstraction="sign", test="sign(1)", value="-4")
export("all.csv")
# An undo. What it takes back stays above, since something has depended on it.
oracle.import_("expected", "-", input="""\
abstraction,test,row,outcome,value,comparator
sign,sign(1),1,,,
""")
`
	if err != nil || r.Text != want || r.Warnings != nil {
		t.Errorf("the script is\n%s\nwith %q and %v", r.Text, r.Warnings, err)
	}
}
