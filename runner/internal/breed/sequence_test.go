package breed

import (
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
	"srmlab/runner"
)

// stacks are one class in each language, with a cursor that only a call can give.
var stacks = []cube.System{
	{Language: "python", Source: `
class Cursor:
    def __init__(self, stack: "Stack"): self.left = list(stack.items)
    def advance(self): return self.left.pop() if self.left else -1
class Stack:
    def __init__(self, limit: int = 9): self.items, self.limit = [], limit
    def push(self, x: int):
        if len(self.items) < self.limit: self.items.append(x)
    def pop(self): return self.items.pop() if self.items else -1
    def has(self, x: int): return x in self.items
    def cursor(self): return Cursor(self)
    def _hidden(self): pass
`},
	{Language: "javascript", Source: `
class Cursor {
  constructor(stack) { this.left = [...stack.items] }
  advance() { return this.left.length ? this.left.pop() : -1 }
}
class Stack {
  constructor(limit = 9) { this.items = []; this.limit = limit }
  push(x) { if (this.items.length < this.limit) this.items.push(x) }
  pop() { return this.items.length ? this.items.pop() : -1 }
  has(x) { return this.items.includes(x) }
  cursor() { return new Cursor(this) }
  _hidden() {}
}`},
	{Language: "go", Source: `package stack
type Stack struct { items []int; limit int }
type Cursor struct { left int }
func NewStack(limit int) *Stack { return &Stack{limit: limit} }
func (s *Stack) Push(x int) { if len(s.items) < s.limit { s.items = append(s.items, x) } }
func (s *Stack) Pop() int {
	if len(s.items) == 0 { return -1 }
	x := s.items[len(s.items)-1]
	s.items = s.items[:len(s.items)-1]
	return x
}
func (s *Stack) Has(x int) bool {
	for _, y := range s.items { if x == y { return true } }
	return false
}
func (s *Stack) Cursor() *Cursor { return &Cursor{len(s.items)} }
func (c *Cursor) Advance() int { c.left--; return c.left }
func (s *Stack) hidden() {}
`},
	{Language: "java", Source: `
class Cursor {
    private int left;
    Cursor(Stack stack) { left = stack == null ? 0 : stack.items.size(); }
    int advance() { return left--; }
}
public class Stack {
    final java.util.ArrayDeque<Integer> items = new java.util.ArrayDeque<>();
    private final int limit;
    public Stack(int limit) { this.limit = limit; }
    public void push(int x) { if (items.size() < limit) items.push(x); }
    public int pop() { return items.isEmpty() ? -1 : items.pop(); }
    public boolean has(int x) { return items.contains(x); }
    public Cursor cursor() { return new Cursor(this); }
    private void hidden() {}
}`},
}

func stackSubject(t *testing.T) Subject {
	in, err := sheet.ParseLQL("Stack { Stack(int) push(int) pop()->int has(int)->boolean }")
	if err != nil {
		t.Fatal(err)
	}
	rows, err := sheet.Reader{Interface: in}.Parse([][]string{{"", "create", "Stack", "3"}, {"", "push", "A1", "7"}, {"", "pop", "A1"}, {"", "has", "A1", "A3"}})
	if err != nil {
		t.Fatal(err)
	}
	return Subject{Interface: in, Sheets: []sheet.Sheet{rows}}
}

// brood returns tests that every way of breeding has had a hand in, and checks that they can be read back.
func brood(t *testing.T, s Subject, count int) (tests []Test, sheets []sheet.Sheet) {
	t.Helper()
	b, err := newSequences(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	r := rand.New(rand.NewPCG(1, 2))
	for i := range count {
		next := b.New(r)
		if i%2 == 1 {
			next = tests[r.IntN(i)].Changed(r).Crossed(r, next).Changed(r)
		}
		rows := next.Sheet()
		back, err := sheet.Reader{Interface: s.Interface}.Parse(rows.Texts())
		if err != nil || back.Digest() != rows.Digest() || len(rows) > maxSteps {
			t.Fatalf("%q reads back as %v, %v", rows.Texts(), back, err)
		}
		tests, sheets = append(tests, next), append(sheets, rows)
	}
	return tests, sheets
}

// misunderstood matches what the harnesses say of a call that a system cannot take.
var misunderstood = regexp.MustCompile(`AttributeError|NameError|positional argument|not a function|not defined|undefined|mismatch|NoSuchMethod|ClassNotFound|does not fit`)

func TestSequencesRunInEveryLanguage(t *testing.T) {
	options, done := runner.Options{Jobs: 1}.WithBench()
	defer done()
	_, portable := brood(t, stackSubject(t), 16)
	for _, system := range stacks {
		t.Run(system.Language, func(t *testing.T) {
			if _, err := runner.NewSuite(t.Context(), options, system.Language, nil); err != nil && os.Getenv("CI") != "true" {
				t.Skip(err)
			}
			_, own := brood(t, Subject{Options: options, Systems: []cube.System{system}}, 40)
			sheets := slices.Concat(portable, own)
			suite, err := runner.NewSuite(t.Context(), options, system.Language, sheets)
			if err != nil {
				t.Fatal(err)
			}
			trial := runner.Trial{Source: system.Source, Timeout: 10 * time.Second}
			for i := range sheets {
				trial.Sheets = append(trial.Sheets, i)
			}
			ran, seen := 0, map[string]bool{}
			err = suite.Try(t.Context(), []runner.Trial{trial}, func(_, n int, rows []cube.Result) error {
				ran++
				for i, row := range rows {
					if row.Outcome != value.Returned && (row.Outcome != value.Exception || misunderstood.MatchString(row.Text)) {
						t.Errorf("row %d of %q is %s", i+1, sheets[n].Calls(), row)
					}
					name := map[bool]string{true: "portable ", false: ""}[n < len(portable)] + strings.Trim(strings.ToLower(sheets[n][i].Operation), "_")
					seen[name], seen[name+" "+row.Text] = true, true
				}
				return nil
			})
			if err != nil || ran != len(sheets) {
				t.Fatalf("%d of %d sheets ran: %v", ran, len(sheets), err)
			}
			for name, want := range map[string]bool{"portable has true": true, "portable cursor": false, "has true": true, "pop": true, "advance": true, "hidden": false} {
				if seen[name] != want {
					t.Errorf("%s was seen: %t", name, seen[name])
				}
			}
		})
	}
}

func TestSequencesRepeatForASeed(t *testing.T) {
	_, first := brood(t, stackSubject(t), 100)
	_, second := brood(t, stackSubject(t), 100)
	if !slices.EqualFunc(first, second, func(a, b sheet.Sheet) bool { return a.Digest() == b.Digest() }) {
		t.Error("one seed gave two broods")
	}
}

func TestSequencesShrinkToWhatMatters(t *testing.T) {
	tests, _ := brood(t, stackSubject(t), 40)
	pushes := func(test Test) bool {
		return slices.ContainsFunc(test.Sheet(), func(row sheet.Row) bool { return row.Operation == "push" && row.Arguments[0].Kind == sheet.Literal })
	}
	for _, test := range slices.DeleteFunc(tests, func(test Test) bool { return !pushes(test) }) {
		for rounds, shrunk := 0, true; shrunk; rounds++ {
			if shrunk = false; rounds > 500 {
				t.Fatalf("%q goes on shrinking", test.Sheet().Calls())
			}
			for smaller := range test.Smaller() {
				if shrunk = pushes(smaller); shrunk {
					test = smaller
					break
				}
			}
		}
		rows := test.Sheet()
		if !rows.Holds(sheet.Reference) || rows[0].Arguments[0].Text != "0" && rows[0].Arguments[0].Text != "1" || len(rows) != 2 {
			t.Errorf("%q is not the least", rows.Calls())
		}
	}
}

func TestSequencesAdoptAndGrow(t *testing.T) {
	s := stackSubject(t)
	b, err := newSequences(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	seed := b.Adopt(s.Sheets[0])
	if seed == nil || seed.Sheet().Digest() != s.Sheets[0].Digest() {
		t.Fatalf("the existing sheet became %v", seed)
	}
	if b.Adopt(sheet.Sheet{{Operation: "peek"}}) != nil {
		t.Error("an unknown operation was adopted")
	}
	longest := 0
	for i := range uint64(10) {
		if larger := seed.Larger(rand.New(rand.NewPCG(i, 0)), 100); larger != nil {
			longest = max(longest, len(larger.Sheet()))
		}
	}
	if longest != 103 || seed.Sheet().Digest() != s.Sheets[0].Digest() {
		t.Errorf("a call repeated 100 times gave %d rows, and left %q", longest, seed.Sheet().Calls())
	}
}

func TestSequencesAvoidWhatTimesOut(t *testing.T) {
	b, err := newSequences(t.Context(), stackSubject(t))
	if err != nil {
		t.Fatal(err)
	}
	r, late := rand.New(rand.NewPCG(1, 2)), map[string]int{}
	for i := range 400 {
		test := b.New(r)
		rows, outcome := make([]cube.Result, len(test.Sheet())), value.Returned
		for n, row := range test.Sheet() {
			if row.Operation == "pop" {
				outcome = value.Timeout
			}
			rows[n].Outcome = outcome
			late[row.Operation] += i / 200
		}
		b.Learn(test, rows, false)
	}
	if 10*late["pop"] > late["has"] {
		t.Errorf("the later calls are %v", late)
	}
}

func TestSequencesNeedSomethingToCall(t *testing.T) {
	_, err := newSequences(t.Context(), Subject{Systems: []cube.System{{Language: "python", Source: "x = 1"}}})
	if err == nil || !strings.Contains(err.Error(), "interface") {
		t.Error(err)
	}
}
