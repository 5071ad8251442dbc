package mutation

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// around puts statements into a function of a, b and c, which are integers, and of the string s. They start on line 2.
func around(language, body string) string {
	switch language {
	case "python":
		return "def f(a, b, c, s):\n  " + strings.ReplaceAll(body, "\n", "\n  ") + "\n"
	case "java":
		return "class A { int f(int a, int b, int c, String s) {\n" + body + "\n} }\n"
	case "go":
		return "package p; func f(a, b, c int, s string) int {\n" + body + "\n}\n"
	}
	return "function f(a, b, c, s) {\n" + body + "\n}\n"
}

func of(t testing.TB, language, source string, names ...string) []Mutation {
	t.Helper()
	all, err := Of(language, source, names...)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// The bodies that an operator gives, all of them, with | between them.
var edits = []struct{ operator, language, body, want string }{
	{"swap-operands", "python", "return a - b - c", "return b - a - c | return c - (a - b)"},
	{"swap-operands", "python", "return a < b <= c", "return b < a <= c | return a < c <= b"},
	{"swap-operands", "python", "return a & b ^ c >> s", "return a & b ^ s >> c"},
	{"drop-operand", "python", "return a ^ b & c", "return a | return b & c | return a ^ b | return a ^ c"},
	{"swap-operands", "java", "return a * b + c;", ""},
	{"parentheses", "go", "return a + b*c", "return (a + b)*c"},
	{"parentheses", "javascript", "return (a + b) * c", "return a + b * c"},
	{"parentheses", "java", "return a - b - c;", "return a - (b - c);"},
	{"parentheses", "python", "return a + b + c", ""},
	{"parentheses", "python", "return not a and b", "return not (a and b)"},
	{"off-by-one", "python", "return a < b", "return a < b + 1 | return a < b - 1"},
	{"off-by-one", "go", "return a % 2", "return a % 1 | return a % 3 | return (a + 1) % 2 | return (a - 1) % 2"},
	{"off-by-one", "javascript", "return a - 1", "return a | return a - 2"},
	{"off-by-one", "python", "return a - b - c", "return a - b - c + 1 | return a - b - c - 1"},
	{"drop-argument", "javascript", "return [a, b]", "return [a] | return [b]"},
	{"operator", "python", "return a or b or c", "return a and b or c | return (a or b) and c"},
	{"operator", "python", "return a not  in s", "return a in s"},
	{"operator", "javascript", "a-=b", "a+=b | a*=b | a/=b | a%=b | a**=b"},
	{"operator", "java", `return s == null ? g(s + a) : b;`, `return s != null ? g(s + a) : b;`},
	{"swap-lines", "python", "a += 1\nb += 1\nreturn a", "b += 1\na += 1\nreturn a"},
	{"swap-lines", "python", "if a:\n  b += 1\n  g()", "if a:\n  g()\n  b += 1 | b += 1\nif a:\n  g()"},
	{"swap-lines", "go", "for a > 0 {\n\ta--\n}\nb++\nreturn b", "for a > 0 {\n\ta--\n\tb++\n}\nreturn b | b++\nfor a > 0 {\n\ta--\n}\nreturn b"},
	{"swap-lines", "java", "int d = a;\nb = d;\nreturn b;", ""},
	{"conditionals-boundary", "java", "return a <= b ? a : b;", "return a < b ? a : b;"},
	{"increments", "go", "a++\nb -= 2\nreturn a", "a--\nb -= 2\nreturn a | a++\nb += 2\nreturn a"},
	{"invert-negatives", "python", "return-a", "return a"},
	{"math", "javascript", "return a+-b", "return a- -b"},
	{"math", "java", "return a * b % c;", "return a / b % c; | return a * b * c;"},
	{"negate-conditionals", "javascript", "if (a < b && c) g()", "if (a >= b && c) g() | if (a < b && !c) g()"},
	{"void-method-calls", "python", "if a:\n  g()", "if a:\n  pass"},
	{"empty-returns", "python", "return [a]", "return []"},
	{"false-returns", "javascript", "return a < b", "return false"},
	{"true-returns", "python", "return not a", "return True"},
	{"null-returns", "javascript", "return g(a)", "return null"},
	{"primitive-returns", "go", "return a", "return 0"},
	{"constant", "java", "return a / 2;", "return a / 1; | return a / 3; | return a / -2;"},
	{"constant", "python", "return '', True", "return ' ', True | return '', False"},
	{"variable", "java", "return a;", "return b; | return c;"},
	{"variable", "go", "d := 1\nreturn d", ""},
	{"argument-by-one", "python", "return range(a)", "return range(a + 1) | return range(a - 1)"},
	{"unwrap-call", "python", "return abs(a - b) * s.strip()", "return (a - b) * s.strip() | return abs(a - b) * s"},
	{"swap-arguments", "java", "return g(a, b, s);", "return g(b, a, s);"},
	{"drop-argument", "python", "return g(a, key=b)", "return g(a) | return g(key=b)"},
	{"sibling-call", "javascript", "return Math.min(a, s.startsWith(b))", "return Math.max(a, s.startsWith(b)) | return Math.min(a, s.endsWith(b))"},
	{"drop-operand", "python", "return a and (b or c)", "return a | return b or c | return a and b | return a and c"},
	{"not", "go", "if !g() { a++ }\nreturn a", "if g() { a++ }\nreturn a"},
	{"assignment", "python", "a += b", "a = b"},
	{"delete-statement", "java", "a = b;\nreturn a;", "return a;"},
	{"break-continue", "javascript", "switch (a) { case 1: break }\nwhile (a) break", "switch (a) { case 1: break }\nwhile (a) continue"},
	{"indentation", "python", "while a:\n  a -= 1\n  g()", "while a:\n  a -= 1\ng()"},
}

func TestEachOperatorMakesItsEditsAndNoOthers(t *testing.T) {
	tested := set{}
	for _, c := range edits {
		tested[c.operator] = true
		source := around(c.language, c.body)
		var got, want []string
		for _, m := range of(t, c.language, source, c.operator) {
			got = append(got, m.Apply(source))
		}
		for body := range strings.SplitSeq(c.want, " | ") {
			if body != "" {
				want = append(want, around(c.language, body))
			}
		}
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Errorf("%s of %q:\n got %q\nwant %q", c.operator, c.body, got, want)
		}
	}
	for _, o := range Operators() {
		if !tested[o.Name] {
			t.Errorf("%s has no case", o.Name)
		}
	}
}

func changed(t *testing.T, language, source, change string) Mutation {
	t.Helper()
	all := of(t, language, source)
	at := slices.IndexFunc(all, func(m Mutation) bool { return m.Change == change })
	if at < 0 {
		t.Fatalf("no %q among %v", change, all)
	}
	return all[at]
}

func TestReachStartsWhereEveryTestThatGetsThereHasBeen(t *testing.T) {
	for _, c := range []struct {
		language, source, change string
		from, to                 int
	}{
		{"python", around("python", "g()\nreturn g(1,\n  a < b)"), "a < b → a <= b", 3, 4},
		{"python", around("python", "if c:\n  g()\nelif a < b:\n  g()"), "a < b → a <= b", 2, 4},
		{"python", around("python", "g()\nh()"), "g() ⏎ h() → h() ⏎ g()", 2, 3},
		{"python", around("python", "while a:\n  g()\nh()"), "h() → (indented)", 2, 4},
		{"python", around("python", "g()\nreturn lambda: a < b"), "a < b → a <= b", 3, 3},
		{"python", "x = a < b\n", "a < b → a <= b", 0, 0},
		{"python", "f = lambda: a < b\n", "a < b → a <= b", 0, 0},
		{"python", around("python", "def g(x=a < b):\n  return x"), "a < b → a <= b", 0, 0},
		{"javascript", around("javascript", "if (c) g()\nelse if (s) g()\nelse if (a < b) g()"), "a < b → a <= b", 2, 4},
		{"javascript", around("javascript", "switch (c) {\ncase 1: g()\ncase a < b: g()\n}"), "a < b → a <= b", 2, 4},
		{"javascript", around("javascript", "for (let i = 0;\na < b;\ni++) g()"), "a < b → a <= b", 2, 3},
		{"java", around("java", "do {\nif (s != null) return 1;\n} while (a < b);\nreturn a;"), "a < b → a <= b", 2, 4},
		{"java", around("java", "while (a < b) {\nif (s != null)\nbreak;\n}\nreturn a;"), "break; → continue;", 3, 4},
		{"java", around("java", "class B {\nboolean d = a < b;\n}\nreturn a;"), "a < b → a <= b", 0, 0},
		{"go", around("go", "for ; ;\na++ {\n}"), "a++ → a--", 2, 3},
		{"go", around("go", "if c > 0 {\ng()\n} else if a < b {\n}\nreturn a"), "a < b → a <= b", 2, 4},
		{"go", around("go", "const d = 1 < 2\nreturn a"), "1 < 2 → 1 <= 2", 0, 0},
	} {
		if m := changed(t, c.language, c.source, c.change); m.ReachFrom != c.from || m.ReachTo != c.to {
			t.Errorf("%s in %q is reached from %d to %d, want %d to %d", c.change, c.source, m.ReachFrom, m.ReachTo, c.from, c.to)
		}
	}
}

func TestTheNaturalEditCostsLessAndIsSmall(t *testing.T) {
	source := around("python", "if a < b:\n  c += 1\n  g()")
	boundary := changed(t, "python", source, "a < b → a <= b")
	if source[boundary.Start:boundary.End] != "<" || boundary.Text != "<=" || boundary.Line != 2 || boundary.Operator != "conditionals-boundary" {
		t.Errorf("got %+v", boundary)
	}
	for _, change := range []string{"a < b → a < b + 1", "c += 1 → (nothing)"} {
		if other := changed(t, "python", source, change); other.Cost <= boundary.Cost {
			t.Errorf("%s costs %d, and %s %d", change, other.Cost, boundary.Change, boundary.Cost)
		}
	}
}

func TestLeavingATermOutCostsLessThanCancellingIt(t *testing.T) {
	for _, c := range [][3]string{{"a - 1", "a", "a * 1"}, {"a + 2.5", "a", "a % 2.5"}, {"2 * a", "a", "2 - a"}, {"a - b", "a", "a - a"}} {
		source := around("python", "return "+c[0])
		if plain, odd := changed(t, "python", source, c[0]+" → "+c[1]), changed(t, "python", source, c[0]+" → "+c[2]); plain.Cost >= odd.Cost {
			t.Errorf("%+v costs no less than %+v", plain, odd)
		}
	}
}

func TestWhatIsNotCodeStays(t *testing.T) {
	for language, source := range map[string]string{
		"python":     "'''1 < 2'''\nimport a\nimport b\nx: Literal[1 + 2]\ndef f(a: A[1]) -> B[2]:\n  'doc'  # 1 < 2\n",
		"javascript": "'use strict'\nimport a from 'a'\nconst b = require('b') // 1 < 2\n",
		"java":       "import a.B;\n@C(1 + 2) class A { /* 1 < 2 */ }\n",
		"go":         "package p\nimport \"a\"\ntype T [1 + 2]int // 1 < 2\nvar v [3]int\n",
	} {
		if all := of(t, language, source); len(all) > 0 {
			t.Errorf("%s: %v", language, all)
		}
	}
}

func TestUnknownNamesAreRefused(t *testing.T) {
	if _, err := Of("python", "", "basic", "maths"); err == nil || !strings.Contains(err.Error(), `"maths"`) || !strings.Contains(err.Error(), "swap-lines") {
		t.Errorf("got %v", err)
	}
	if _, err := Of("cobol", ""); err == nil {
		t.Error("cobol was mutated")
	}
	if err := Check("PIT", " Negate_Conditionals"); err != nil {
		t.Error(err)
	}
}

func long(language string, lines int) string {
	var body strings.Builder
	for i := range lines / 3 {
		form := map[string]string{
			"python": "v%[1]d = a + %[1]d\nif v%[1]d < b:\n  c += g(v%[1]d, s)\n", "go": "v%[1]d := a + %[1]d\nif v%[1]d < b {\nc += g(v%[1]d, s) }\n",
		}[language]
		fmt.Fprintf(&body, form, i)
	}
	return around(language, body.String()+"return c")
}

func TestTimeGrowsWithTheSourceAndNotItsSquare(t *testing.T) {
	spent := func() time.Duration {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only for another kind of owner.
		return time.Duration(usage.Utime.Nano())
	}
	took := func(times, lines int) time.Duration {
		source, start := long("go", lines), spent()
		for range times {
			of(t, "go", source)
		}
		return spent() - start
	}
	if parts, whole := took(20, 150), took(1, 3000); whole > 6*parts {
		t.Errorf("20 sources of 150 lines take %v, and one of 3,000 takes %v", parts, whole)
	}
}

func BenchmarkOf3000Lines(b *testing.B) {
	source := long("python", 3000)
	for b.Loop() {
		b.ReportMetric(float64(len(of(b, "python", source))), "mutations")
	}
}

func TestTheManualListsEachOperatorWithItsSet(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/reference/methods.md")
	for _, o := range Operators() {
		if !strings.Contains(string(manual), "| `"+o.Name+"` | "+o.Set+" |") {
			t.Errorf("%s is missing (%v)", o.Name, err)
		}
	}
}
