package mutation

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"unicode/utf8"

	"srmlab/cube/syntax"
)

var hardFiles = map[string]string{"python": "hard.py", "javascript": "hard.js", "java": "Hard.java", "go": "hard.go.txt"}

func hard(t testing.TB, language string) string {
	data, err := os.ReadFile("testdata/" + hardFiles[language])
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// wellFormed checks what holds for any source, and returns the mutated sources.
func wellFormed(t testing.TB, language, source string) (all []Mutation, texts []string) {
	t.Helper()
	all = of(t, language, source)
	seen := map[string]bool{source: true}
	for i, m := range all {
		text := m.Apply(source)
		texts = append(texts, text)
		switch {
		case seen[text]:
			t.Errorf("%+v gives a text twice, of %q", m, source)
		case i > 0 && m.Start < all[i-1].Start, m.Line != 1+strings.Count(source[:m.Start], "\n"):
			t.Errorf("%+v is out of place in %q", m, source)
		case m.ReachFrom > m.ReachTo, m.ReachFrom > 0 && (m.Line < m.ReachFrom || m.Line > m.ReachTo):
			t.Errorf("%+v is outside its reach in %q", m, source)
		case strings.ContainsAny(m.Change, "\r\n"), utf8.ValidString(source) && (!utf8.ValidString(m.Text) || !utf8.ValidString(m.Change)):
			t.Errorf("%+v cannot be shown", m)
		}
		seen[text] = true
	}
	return all, texts
}

// refusers print the index of each source, of those between NULs, that the language's own parser refuses.
var refusers = map[string][]string{
	"python": {"python3", "-Wignore", "-c", `import sys
for i, text in enumerate(sys.stdin.buffer.read().split(b"\0")):
    try: compile(text, "m", "exec")
    except SyntaxError: print(i)`},
	"javascript": {"node", "-e", `fs.readFileSync(0, "utf8").split("\0").forEach((text, i) => { try { new vm.Script(text) } catch { console.log(i) } })`},
}

// refused returns the indexes of the sources that have a syntax error.
func refused(t testing.TB, language string, texts []string) (bad []int) {
	t.Helper()
	if command := refusers[language]; command != nil {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Stdin = strings.NewReader(strings.Join(texts, "\x00"))
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		for word := range strings.FieldsSeq(string(out)) {
			bad = append(bad, 0)
			_, _ = fmt.Sscan(word, &bad[len(bad)-1])
		}
		return bad
	}
	for i, text := range texts {
		if language == "go" {
			if _, err := parser.ParseFile(token.NewFileSet(), "", text, 0); err != nil {
				bad = append(bad, i)
			}
		} else if tree, _ := syntax.Parse(language, text); tree.Broken {
			bad = append(bad, i)
		}
	}
	return bad
}

// randomExpression spells numbers with or without spaces, and in parentheses where a language might need them.
func randomExpression(r *rand.Rand, language string, depth int) string {
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	if depth == 0 {
		return pick("a", "b", "c", "0", "1", "7")
	}
	sub := func() string { return randomExpression(r, language, r.IntN(depth)) }
	switch space := pick("", " "); r.IntN(8) {
	case 0:
		return "(-" + pick("a", "1", "("+sub()+")") + ")"
	case 1:
		return "max(" + sub() + "," + pick(" ", "\n") + sub() + ")"
	case 2:
		return "(" + sub() + ")"
	case 3:
		return "s[" + sub() + "]"
	default:
		return sub() + space + pick("+", "-", "*", "/", "%", "&", "|", ">>") + space + sub()
	}
}

func randomSource(r *rand.Rand, language string) string {
	form := map[string]string{
		"python": "while (E) < (E) and not a:\n  a -= E\n  g(E)\nb = E if c else E\nreturn E",
		"go":     "for (E) < (E) && !g() {\n\ta -= E\n\tg(E)\n}\nb = E\nreturn E",
	}[language]
	if form == "" {
		form = "while ((E) < (E) && !g()) {\n  a -= E;\n  g(E);\n}\nb = g() ? E : E;\nreturn E;"
	}
	for strings.Contains(form, "E") {
		form = strings.Replace(form, "E", randomExpression(r, language, r.IntN(4)), 1)
	}
	return around(language, form)
}

func TestNoMutantHasASyntaxError(t *testing.T) {
	for language := range hardFiles {
		sources := []string{hard(t, language), strings.ReplaceAll(hard(t, language), "\n", "\r\n")}
		r := rand.New(rand.NewPCG(1, 2))
		for range 6 {
			sources = append(sources, randomSource(r, language))
		}
		var all []Mutation
		var texts []string
		var counts []int
		for _, source := range sources {
			mutations, mutated := wellFormed(t, language, source)
			all, texts, counts = append(all, mutations...), append(texts, mutated...), append(counts, len(mutations))
		}
		if counts[0] < 200 || counts[0] != counts[1] {
			t.Errorf("%s: %d mutations, and %d with CRLF", language, counts[0], counts[1])
		}
		for _, text := range texts[counts[0] : counts[0]+counts[1]] {
			if strings.Count(text, "\r\n") != strings.Count(text, "\n") || strings.Count(text, "\r") != strings.Count(text, "\n") {
				t.Fatalf("line ends are mixed in %q", text)
			}
		}
		bad := refused(t, language, texts)
		for _, i := range bad[:min(len(bad), 20)] {
			t.Errorf("%s: %+v", language, all[i])
		}
	}
}

// shape spells a tree without its parentheses and operators.
func shape(language, source string) string {
	var spell func(n *node) string
	spell = func(n *node) (text string) {
		if n = n.bare(); len(n.kids) == 0 {
			return n.Text
		}
		for _, kid := range n.kids {
			text += spell(kid) + " "
		}
		return "(" + text + ")"
	}
	tree, _ := syntax.Parse(language, source)
	return spell(newMutator(languages()[language], source, nil).link(tree, absent, 0))
}

func TestOnlyParenthesesRegroup(t *testing.T) {
	for language := range hardFiles {
		r := rand.New(rand.NewPCG(3, 4))
		for range 40 {
			source := around(language, "return "+randomExpression(r, language, 4)+";")
			before := shape(language, source)
			for _, m := range of(t, language, source, "operator", "parentheses") {
				if (shape(language, m.Apply(source)) == before) != (m.Operator == "operator") {
					t.Errorf("%s: %s: %s", language, m.Operator, m.Change)
				}
			}
		}
	}
}

func TestGoMutantsCompile(t *testing.T) {
	files := token.NewFileSet()
	config := types.Config{Importer: importer.ForCompiler(files, "gc", nil)}
	all, texts := wellFormed(t, "go", hard(t, "go"))
	for i, text := range texts {
		file, err := parser.ParseFile(files, "", text, 0)
		if err == nil {
			_, err = config.Check("hard", files, []*ast.File{file}, nil)
		}
		if err != nil {
			t.Errorf("%s: %v", all[i].Change, err)
		}
	}
}

func FuzzOf(f *testing.F) {
	order := []string{"python", "javascript", "java", "go"}
	for i, language := range order {
		f.Add(uint8(i), around(language, "return a <= (b - 1) * g(c, 'é');"))
		f.Add(uint8(i), hard(f, language)[:600])
	}
	f.Fuzz(func(t *testing.T, which uint8, source string) { wellFormed(t, order[int(which)%len(order)], source) })
}

func TestHalfWrittenSourcesGiveSoundEdits(t *testing.T) {
	for language := range hardFiles {
		r, source := rand.New(rand.NewPCG(5, 6)), hard(t, language)
		for range 15 {
			at := r.IntN(len(source))
			wellFormed(t, language, source[:at]+source[min(len(source), at+r.IntN(200)):])
		}
	}
}
