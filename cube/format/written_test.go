package format

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
)

func testedBy(t testing.TB, lql, language, source string) Tested {
	in, err := sheet.ParseLQL(lql)
	if err != nil {
		t.Fatal(err)
	}
	return Tested{Interface: in, Language: language, Source: source}
}

func testedQueue(t testing.TB) Tested {
	return testedBy(t, "Queue { enqueue(Object)->boolean dequeue()->Object size()->int isEmpty()->boolean mean()->double toArray()->Object[] }",
		"java", "class Fifo<T> { int size() { return 0; } class Node {} }")
}

func testedGcd(t testing.TB) Tested {
	return testedBy(t, "Gcd { gcd(long, long)->long }", "java", "class Euclid { static long gcd(long a, long b) { return a; } }")
}

// spelled has a line for each test and each that was dropped.
func (w Written) spelled() string {
	var out strings.Builder
	for _, test := range w.Tests {
		calls := test.Sheet.Calls()
		for i, row := range test.Sheet {
			if row.Expected != nil {
				calls[i] += " " + strings.TrimSpace("-> "+row.Expected.String()+" "+row.Expected.Comparator)
			}
		}
		if len(calls) > 1 {
			out.WriteString(test.Name + ": ")
		}
		out.WriteString(strings.Join(calls, "; ") + "\n")
	}
	for _, d := range w.Dropped {
		fmt.Fprintf(&out, "dropped %s: %s\n", d.Test, d.Reason)
	}
	return out.String()
}

func TestWrittenTestsBecomeSheets(t *testing.T) {
	for name, c := range map[string]struct {
		of  Tested
		cut bool
	}{
		"junit4": {testedQueue(t), false}, "junit5": {testedQueue(t), true}, "pytest": {testedQueue(t), true}, "sheets": {testedQueue(t), true},
		"gcd": {testedGcd(t), false}, "tables": {testedGcd(t), true},
	} {
		reply, err := os.ReadFile(filepath.Join("testdata", "written", name+".md"))
		if err != nil {
			t.Fatal(err)
		}
		want, _ := os.ReadFile(filepath.Join("testdata", "written", name+".txt"))
		for _, text := range []string{string(reply), "\uFEFF" + strings.ReplaceAll(string(reply), "\n", "\r\n")} {
			if got := ReadTests(text, c.cut, c.of); got.spelled() != string(want) {
				t.Errorf("%s gives\n%s\n%v", name, got.spelled(), got.Dropped)
				break
			}
		}
	}
}

// Wherever a reply is cut, each test that is taken is one that the whole reply has, with the same expectations.
func TestWrittenTestsAreWholeAtEveryCut(t *testing.T) {
	for name, of := range map[string]Tested{"junit4": testedQueue(t), "pytest": testedQueue(t), "gcd": testedGcd(t), "tables": testedGcd(t)} {
		reply, _ := os.ReadFile(filepath.Join("testdata", "written", name+".md"))
		whole := strings.Split(ReadTests(string(reply), false, of).spelled(), "\n")
		for end := 0; end < len(reply); end += 23 {
			part := ReadTests(string(reply[:end]), true, of)
			for line := range strings.Lines(Written{Tests: part.Tests}.spelled()) {
				if !slices.Contains(whole, strings.TrimSuffix(line, "\n")) {
					t.Fatalf("%s, cut after %q, gives %s", name, reply[max(0, end-60):end], line)
				}
			}
		}
	}
}

func TestWrittenTestsWithoutAFence(t *testing.T) {
	for reply, want := range map[string]string{
		"Sure, here they are:\n\ndef test_a():\n    assert gcd(2, 4) == 2\n\nThese cover the basics.": "gcd(2, 4) -> 2 python\n",
		"Try these:\n- `gcd(2, 4)` -> `2`\n2. gcd(3, 9) → 3\nNote that gcd(a, b) is symmetric.":       "gcd(2, 4) -> 2\ngcd(3, 9) -> 3\n",
		"I am sorry, but I cannot, in good conscience, help.":                                         "",
	} {
		if got := ReadTests(reply, false, testedGcd(t)).spelled(); got != want {
			t.Errorf("%q gives %q, want %q", reply, got, want)
		}
	}
}

func testedDiv(t testing.TB, language string) Tested {
	of := testedBy(t, "Calc { div(int, int)->int }", language, "class Odd(KeyError): pass\ndef div(a, b=1, *, c=0): return helper(a)\n")
	of.Scripts = true
	return of
}

func TestWrittenTestsKeepTheirMeaning(t *testing.T) {
	const table = `func TestDiv(t *testing.T) {
	for _, c := range []struct{ a, b, want int; bad bool }{{b: 2}, {a: 1, bad: true}} {
		t.Run("", func(t *testing.T) { got, err := Div(c.a, c.b); %s })
	}
}`
	for _, c := range [][3]string{
		{"python", "assert div(b=2, a=8) == 4", "div(8, 2) -> 4 python"},
		{"java", "assert div(b=2) == 4", "dropped assert div(b=2) == 4: cannot be read"},
		{"java", "assert math.isclose(2e9, div(4, 2))", "div(4, 2) -> 2000000000.0 tolerance:2"},
		{"java", "@Test void a() { assertNotEquals(3, div(8, 2)); }", "dropped assertNotEquals(3, div(8, 2));: only says what is wrong"},
		{"java", "assert div(8, 2) != 3", "dropped assert div(8, 2) != 3: only says what is wrong"},
		{"java", "expect(div(8, 2)).not.toBe(3);", "dropped expect(div(8, 2)).not.toBe(3);: only says what is wrong"},
		{"java", "@Test void a() { assertNotEquals(null, div(8, 2)); }", "div(8, 2) -> true not-none"},
		{"python", "assert div(8, 2) != 3", "script: def _test(): assert div(8, 2) != 3 _test() -> true"},
		{"python", "assert div(8, 2)", "script: def _test(): assert div(8, 2) _test() -> true"},
		{"python", "def test_a():\n  x = div(8, 2)\n  assert x > 0\n  assert x < helper(1)",
			"script: def _test(): x = div(8, 2) assert x > 0 _test() -> true\ndropped assert x < helper(1): cannot be read"},
		{"javascript", "test('a', () => { assert.ok(div(8, 2) > 0); });", "script: (() => { assert.ok(div(8, 2) > 0); })(); -> true"},
		{"python", "with raises(KeyError) as e: div(1, 0)\nassert 'zero' in str(e.value)", "div(1, 0) -> !KeyError"},
		{"java", `@Test void a() { Exception e = assertThrows(Odd.class, () -> div(1, 0)); assertEquals("zero", e.getMessage()); }`, "div(1, 0) -> !Odd"},
		{"javascript", "test('a', async (t) => { await t.test('b', () => { assert.strictEqual(div(8, 2), 4); }); });", "div(8, 2) -> 4"},
		{"javascript", "assert.throws(() => div(1, 0), { name: 'RangeError' });", "div(1, 0) -> !RangeError"},
		{"java", "@Test void a() { for (int i = 1; i <= 2; i++) assertEquals(i, div(i, 1)); }", "div(1, 1) -> 1\ndiv(2, 1) -> 2"},
		{"java", "@Test void a() { for (int i = 1; i <= 2; i++) { assertEquals(i, div(i, 1)); i = 5; } }", "dropped a: cannot be read"},
		{"go", fmt.Sprintf(table, `if (err != nil) != c.bad { t.Fatal(err) }; if !c.bad && got != c.want { t.Error(got) }`), "div(0, 2) -> 0\ndiv(1, 0) -> !Exception"},
		{"go", fmt.Sprintf(table, `if c.bad { if err == nil { t.Fail() }; return }; if err != nil || got != c.want { t.Fail() }`), "div(0, 2) -> 0\ndiv(1, 0) -> !Exception"},
	} {
		if got := ReadTests("```\n"+c[1]+"\n```\n", false, testedDiv(t, c[0])); got.spelled() != c[2]+"\n" {
			t.Errorf("%s gives\n%s%v", c[1], got.spelled(), got.Dropped)
		}
	}
}

func TestWrittenTestsInEachLanguagesIdiom(t *testing.T) {
	const (
		inJava, inGo = "@Test void a() { Stack s = new Stack(); %s }", "func TestA(t *testing.T) { %s }"
		inNode       = "let s;\nbeforeEach(() => { s = new Stack(); });\n%s"
	)
	of := testedBy(t, "Stack { push(int)->void pop()->int }", "go", "package s\nfunc (s *Stack) Pop() (int, error) { return 0, nil }")
	for _, c := range [][3]string{
		{inJava, "assertThrows(Odd.class, s::pop);", "pop() -> !Odd"},
		{inJava, "int n = 2; for (int i = n; i > 0; --i) s.push(i);", "push(2); push(1)"},
		{inJava, "int[] xs = {4, 5, 6}; for (int i = 0; i < xs.length; i += 2) s.push(xs[i]);", "push(4); push(6)"},
		{inJava, "int[] a = {3, 1, 3}, b = {}; int[][] c = {{2, 1}, {}}; s.push(a); s.push(b); s.push(c); s.push(new int[][]{{2, 1}, {}});", "push([3, 1, 3]); push([]); push([[2, 1], []]); push([[2, 1], []])"},
		{inJava, "String[] want = {\"b\", \"a\"}; assertArrayEquals(want, s.pop());", `pop() -> ["b","a"]`},
		{inJava, "for (char c : new char[]{'b', 'a'}) s.push(c); s.push(new int[2]);", `push("b"); push("a"); push([0, 0])`},
		{inJava, "int[] a = {1}; s.push(a); a[0] = 2; s.push(a);", "dropped"},
		{inJava, "List.of(1, 2).forEach(x -> s.push(x));", "push(1); push(2)"},
		{inJava, "for (int i = 0; i < 4; i++) { s.push(i); i++; }", "dropped"},
		{inJava, "int n = 4; for (int i = 0; i < n; i++) { s.push(i); n = 1; }", "dropped"},
		{inJava, "for (int i = 0; i < 4; i--) s.push(i);", "dropped"},
		{inJava, "for (int i = 0; i < s.pop(); i++) s.push(i);", "dropped"},
		{inNode, "it('a', () => { [7, 8].forEach((x, i) => s.push(x + i)); for (let i = 1; i >= 1; i--) s.pop(); });", "push(7); push(9); pop()"},
		{inNode, "const cases = [{x: 1}, {x: 2}];\ncases.forEach(({x}) => {\n  it(`a ${x}`, () => { s.push(x); });\n});", "push(1)|push(2)"},
		{inNode, "for (const x of [1, 2])\n  test('a', () => assert.equal(s.pop(), x));", "pop() -> 1 javascript|pop() -> 2 javascript"},
		{inNode, "test.each([[1, 2], [3, 4]])('a', (x, y) => { s.push(x); expect(s.pop()).toBe(y); });", "push(1); pop() -> 2|push(3); pop() -> 4"},
		{inNode, "made().forEach(x => {\n  it('a', () => { s.push(x); });\n});", "dropped"},
		{inGo, "var s Stack; for i := range 2 { s.Push(i) }; v, _ := s.Pop(); assert.Equal(t, 1, v)", "push(0); push(1); pop() -> 1"},
		{inGo, `s := new(Stack); for _, x := range map[string]int{"a": 3, "b": 4} { s.Push(x) }`, "push(3); push(4)"},
		{inGo, "s := New(); xs := []int{5, 6}; for i := len(xs) - 1; i >= 0; i-- { s.Push(xs[i]) }", "push(6); push(5)"},
		{inGo, "type args struct{ x int }; const n = 4; s := New(); for _, c := range []struct{ args args }{{args{n}}, {args: args{}}} { c := c; s.Push(c.args.x) }", "push(4); push(0)"},
		{inGo, "s := New(); _, err := s.Pop(); if !errors.Is(err, ErrEmpty) { t.Fail() }", "pop() -> !Exception"},
		{inGo, "s := New(); v, err := s.Pop(); require.NoError(t, err); assert.Equal(t, 1, v); _, err = s.Pop(); assert.Error(t, err)", "pop() -> 1; pop() -> !Exception"},
	} {
		written := ReadTests("```\n"+fmt.Sprintf(c[0], c[1])+"\n```\n", false, of)
		var got []string
		for line := range strings.Lines(written.spelled()) {
			if _, calls, made := strings.Cut(strings.TrimSpace(line), "; "); made && !strings.HasPrefix(line, "dropped") {
				got = append(got, calls)
			} else {
				got = append(got, strings.Fields(line)[0])
			}
		}
		if strings.Join(got, "|") != c[2] {
			t.Errorf("%s gives\n%s%v", c[1], written.spelled(), written.Dropped)
		}
	}
}

func TestWrittenExceptionsTakeSubclasses(t *testing.T) {
	for _, c := range [][3]string{
		{"with raises(LookupError): div(1, 0)", "Odd: x", "!LookupError | !Odd"},
		{"with raises(KeyError): div(1, 0)", "LookupError", "!KeyError"},
		{"with raises((OSError, Exception)): div(1, 0)", "Odd", "!OSError | !Odd"},
		{"assertThrows(IllegalArgumentException.class, () -> div(1, 0));", "java.lang.NumberFormatException", "!IllegalArgumentException | !java.lang.NumberFormatException"},
		{"assertThrowsExactly(IllegalArgumentException.class, () -> div(1, 0));", "java.lang.NumberFormatException", "!IllegalArgumentException"},
	} {
		of := testedDiv(t, "python")
		want := ReadTests("```\n@Test void a() { "+c[0]+" }\n```", false, of).Tests
		if strings.HasPrefix(c[0], "with") {
			want = ReadTests("```\ndef test_a():\n  "+c[0]+"\n```", false, of).Tests
		}
		if got := of.Widened(*want[0].Sheet[0].Expected, value.Raised(c[1], "")); got.String() != c[2] || got.Comparator != "" {
			t.Errorf("%s, where %s is thrown, expects %+v", c[0], c[1], got)
		}
	}
}

func TestWrittenTestsAreBounded(t *testing.T) {
	doubling := "def test_a():\n    x = [1]\n" + strings.Repeat("    x = [x, x]\n", 80) + "    assert gcd(x, 1) == 1\n"
	loops := "def test_a():\n for a in range(9999):\n  for b in range(9999):\n   for c in range(9999):\n    pass\n"
	for _, reply := range []string{doubling, loops, "assert gcd(9**9**9, 'a' * 10**12) == 1\n", strings.Repeat("gcd(1, 2) -> 1\n", 600)} {
		began := time.Now()
		if got := ReadTests(reply, false, testedGcd(t)); len(got.Dropped) == 0 || len(got.Tests) > 500 || time.Since(began) > 20*time.Second {
			t.Errorf("%.40q gives %d tests and drops %d in %s", reply, len(got.Tests), len(got.Dropped), time.Since(began))
		}
	}
}

func FuzzReadTests(f *testing.F) {
	names, _ := filepath.Glob(filepath.Join("testdata", "written", "*.md"))
	for i, name := range names {
		reply, _ := os.ReadFile(name)
		f.Add(string(reply), i%2 == 0)
	}
	subjects := []Tested{testedQueue(f), testedGcd(f), testedDiv(f, "python"), {}}
	f.Fuzz(func(t *testing.T, reply string, cut bool) {
		for _, of := range subjects {
			got := ReadTests(reply, cut, of)
			for _, test := range got.Tests {
				for y, row := range test.Sheet {
					for _, cell := range append(row.Arguments, row.Target) {
						if _, at, _ := sheet.ParseAddress(cell.Text); cell.Kind == sheet.Reference && at > y+1 {
							t.Fatalf("%s refers to %s in row %d", test.Name, cell.Text, y+1)
						}
					}
				}
				if test.Name == "" || len(test.Sheet) == 0 {
					t.Fatalf("a test is empty: %+v", test)
				}
			}
			if slices.ContainsFunc(got.Dropped, func(d cube.Dropped) bool { return d.Reason == "" }) {
				t.Fatalf("a test is dropped for no reason: %+v", got.Dropped)
			}
		}
	})
}
