package ui_test

import "strings"

// suiteSystems are one class in each language, with names spelled in each one's way.
var suiteSystems = map[string]string{
	"pytest": `count = 0
class Node:
    def __init__(self, x): self.x = x
    def get_x(self): return self.x
class Box:
    def __init__(self, size=0):
        if size < 0: raise ValueError("negative")
        self.items = []
    def echo(self, x): return x
    def twice(self, n): return 2 * n
    def half(self, x): return x / 2
    def join(self, words): return "".join(words)
    def sorted_up(self, xs): return sorted(xs)
    def pop_last(self, xs): return xs.pop()
    def add(self, x): self.items.append(x)
    def is_empty(self): return not self.items
    def me(self): return self
    def node(self, x): return Node(x)
    def fail(self, message): raise ValueError(message)
    def next_count(self):
        global count
        count += 1
        return count
    def spin(self):
        while True: pass
`,
	"node": `let count = 0;
class Node { constructor(x) { this.x = x; } getX() { return this.x; } }
class ValueError extends Error {}
class Box {
  constructor(size = 0) { if (size < 0) throw new ValueError("negative"); this.items = []; }
  echo(x) { return x; }
  static twice(n) { return n + n; }
  half(x) { return x / 2; }
  join(words) { return words.join(""); }
  sortedUp(xs) { return [...xs].sort((a, b) => a - b); }
  popLast(xs) { return xs.pop(); }
  add(x) { this.items.push(x); }
  get isEmpty() { return !this.items.length; }
  me() { return this; }
  node(x) { return new Node(x); }
  fail(message) { throw new ValueError(message); }
  nextCount() { return ++count; }
  spin() { for (;;); }
}
`,
	"junit": `package org.example;
import java.util.*;
class Node { int x; Node(int x) { this.x = x; } int getX() { return x; } }
class ValueError extends RuntimeException { ValueError(String m) { super(m); } }
class Test {}
public class Box {
    static int count;
    List<Object> items = new ArrayList<>();
    Box() {}
    Box(int size) { if (size < 0) throw new ValueError("negative"); }
    Object echo(Object x) { return x; }
    private static long twice(long n) { return 2 * n; }
    private static String twice(String s) { return s + s; }
    private static String twice(Object x) { return "other"; }
    double half(double x) { return x / 2; }
    String join(String... words) { return String.join("", words); }
    long[] sortedUp(long[] xs) { long[] out = xs.clone(); Arrays.sort(out); return out; }
    long popLast(List<Long> xs) { return xs.remove(xs.size() - 1); }
    void add(Object x) { items.add(x); }
    boolean isEmpty() { return items.isEmpty(); }
    Box me() { return this; }
    Node node(int x) { return new Node(x); }
    void fail(String message) { throw new ValueError(message); }
    static int nextCount() { return ++count; }
    void spin() throws InterruptedException { while (!Thread.interrupted()) {} }
}
`,
	"go": `import ("fmt"; "slices"; "strings")
var count, check, sort int
type Node struct{ x int }
func (n Node) GetX() int { return n.x }
type ValueError string
func (e ValueError) Error() string { return string(e) }
type Box struct{ items []any }
func NewBox(size ...int) (*Box, error) {
	if len(size) > 0 && size[0] < 0 { return nil, ValueError("negative") }
	return &Box{}, nil
}
func (b *Box) Echo(x any) any { return x }
func (b *Box) twice(n int64) int64 { return 2 * n }
func (b *Box) Half(x float64) float64 { return x / 2 }
func (b *Box) Join(words []string) string { return strings.Join(words, "") }
func (b *Box) SortedUp(xs []int) []int { return slices.Sorted(slices.Values(xs)) }
func (b *Box) PopLast(xs []int) int { last := xs[len(xs)-1]; xs[len(xs)-1] = 0; return last }
func (b *Box) Add(x any) { b.items = append(b.items, x) }
func (b *Box) IsEmpty() bool { return len(b.items) == 0 }
func (b *Box) Me() *Box { return b }
func (b *Box) Node(x int) Node { return Node{x} }
func (b *Box) Fail(message string) error { return ValueError(message) }
func (b *Box) NextCount() int { count++; return count }
func (b *Box) Spin() { for {} }
`,
}

const suiteFiller = `123456789012, "a", `

// suiteValues are given to echo, and each is then expected to be itself and its neighbour, which looks like it.
var suiteValues = []string{
	`null`, `"null"`, `true`, `1`, `1.0`, `"1"`, `b"1"`, `[49]`, `false`, `0`, `-0.0`, `NaN`, `Infinity`, `-Infinity`, `2.5`, `1e300`, `5e-324`,
	`9007199254740993`, `9007199254740992.0`, `-9223372036854775808`, `1` + strings.Repeat("0", 5000), `[]`, `()`, `set()`, `{}`, `""`,
	`[1, 2]`, `(1, 2)`, `{1, 2}`, `{1: 2}`, `{"1": 2}`, `Point{"1": 2}`, `Point{}`, `[null]`, `[[2, 3], [4.0, {"k": [true]}]]`, `[[2, 3], [4, {"k": [1]}]]`,
	`{"__proto__": 2, "b": null}`, `{2: "a", null: "b", 2.5: "c"}`, `b"\x00\xff\x22"`, `"\ud800"`, `"\udc80"`,
	`"*/ \\u000a \"\"\" ' ${x} \u0000\u0001\r\n\u2028\ufeff é 漢 😀 \udb40\udc01"`,
	`"` + strings.Repeat(`é\"`, 40_000) + `"`, `[` + strings.Repeat(suiteFiller, 4000) + `{"k": (2.5, b"\xfe")}, {3}, set(), {}]`,
}

// suiteComparisons have a comparator, what is expected, and what echo is given in turn.
var suiteComparisons = [][]string{
	{"", `4 | -4 | "x"`, `-4`, `5`},
	{"", `[2, 3.5, "a b"]`, `[3.5, "a b", 2]`, `[2, 3.501, "ab"]`, `[2.0, 3.5, "a b"]`, `(2, 3.5, "a b")`, `[2, 3.6, "a b"]`},
	{"python", `[1, 0]`, `[true, 0.0]`, `(1, 0)`, `[1, 1]`},
	{"python", `NaN`, `NaN`},
	{"python", `NaN | 3`, `NaN`, `3.0`},
	{"javascript", `[1, {"a": "2"}]`, `["1", {"a": 2}]`, `[true, {"a": "2.0"}]`, `[1, {"b": "2"}]`},
	{"go", `["a b", 2]`, `["a", "b", 2.0]`, `["a", 2]`},
	{"tolerance:0.01", `[2.5, 3]`, `[2.505, 3.001]`, `[2.5, 4]`, `[2.52, 3]`, `2.5`, `[NaN, 3]`},
	{"evalplus", `[2.5, 1.0]`, `[2.5000005, true]`, `[2.50001, 1.0]`},
	{"evalplus", `2.0000001`, `2`, `2.0000002`},
	{"evalplus", `[2.5, 3]`, `[2.5000001, 3]`},
	{"also:7", `8`, `7`, `8`, `9`},
	{"set", `[1, 2, 2]`, `[2, true]`, `{1: 5, 2: 6}`, `[1]`, `3`},
	{"set", `"aba"`, `["b", "a"]`, `"abc"`},
	{"not-none", `"match"`, `0`, `null`, `false`},
	{"any", `1`, `"else"`},
	{"root:([-4, 0, 1], 0.0001)", `2.0`, `-2.00001`, `2.1`, `"2"`},
}

// suiteSheets have rows of cells, separated by ¦.
var suiteSheets = []string{
	"4¦twice¦¦2", "5¦twice¦¦2", `"abab"¦twice¦¦"ab"`, "1.25¦half¦¦2.5", "1¦half¦¦2", "0¦half¦¦-0.0", "2¦half¦¦2",
	`"ab"¦join¦¦["a", "b"]`, "[1, 2, 3]¦SORTED_UP¦¦[3, 1, 2]", "[3, 1, 2]¦sortedUp¦¦[3, 1, 2]",
	"1¦nextCount", "1¦nextCount\n2¦nextCount", "2¦nextCount",
	"¦create¦Box\ntrue¦isEmpty¦A1\nnull¦add¦A1¦null\nfalse¦isEmpty¦A1", "¦create¦Box\n3¦add¦A1¦1",
	"¦create¦Box\n¦me¦A1\n¦add¦A2¦1\nfalse¦isEmpty¦A1", "¦create¦Box\n<instance>¦me¦A1", "¦create¦Box\n<instance>¦node¦A1¦1",
	"6¦popLast¦¦[4, 5, 6]\n6¦popLast¦¦D1", "6¦popLast¦¦[4, 5, 6]\n5¦popLast¦¦D1", "¦twice¦¦3\n3¦half¦¦A1\n6¦twice¦¦A2",
	"¦node¦¦3\n3¦getX¦A1", `Other{"x": 3}¦node¦¦3`, `{"x": 3}¦node¦¦3`, "¦create¦Box\n¦create¦Node¦4\n4¦getX¦A2\n¦add¦A1¦A2\nfalse¦isEmpty¦A1",
	`!ValueError¦fail¦¦"no"`, `!ValueError: no¦fail¦¦"no"`, `!ValueError: yes¦fail¦¦"no"`, `!KeyError¦fail¦¦"no"`, `!Exception¦fail¦¦"no"`, "!ValueError¦twice¦¦2",
	`3 | !ValueError¦fail¦¦"no"`, "4 | !ValueError¦twice¦¦2", "3 | !ValueError¦twice¦¦2", `null¦fail¦¦"no"`,
	"¦fail¦¦\"no\"\n4¦twice¦¦2", "¦fail¦¦\"no\"\n!ValueError¦echo¦¦A1", "¦fail¦¦\"no\"\nnull¦echo¦¦A1", "¦create¦Box¦-1\n!ValueError¦isEmpty¦A1",
	"¦create¦Box¦1\n!ValueError¦isEmpty¦A1", "4¦noSuchThing¦¦2", "¦noSuchThing¦¦[2]\n[2]¦echo¦¦D1", `4¦half¦¦"x"`,
	"4¦twice¦¦2\n¦spin", "¦spin\n4¦twice¦¦2", "¦twice¦¦2\n10¦twice¦¦A1 + 1",
	"¦create¦Box\n¦create¦java.util.ArrayList\ntrue¦add¦A2¦5\n[5]¦echo¦A1¦A2", `"a"¦echo¦¦new StringBuilder("a")`, "4¦echo¦¦4L",
	"¦echo¦¦[3]\n[3]¦echo¦¦(java.util.List) A1", `"other"¦twice¦¦(java.lang.Object) "a"`, "¦echo¦¦[3, 4]\n2¦size¦A1",
}
