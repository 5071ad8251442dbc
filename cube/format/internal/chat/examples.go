package chat

import (
	"regexp"
	"slices"
	"strings"

	"srmlab/cube/format/internal/mask"
	"srmlab/cube/lazy"
)

var (
	mainHead = map[string]func() *regexp.Regexp{
		"java": lazy.Regexp(`(?:(?:public|static|final)\s+)+void\s+main\s*\([^)]*\)[^{;]*\{`),
		"go":   lazy.Regexp(`(?m)^func +(?:main\(\)|Test\w*\(\w+ \*testing\.T\))\s*\{`),
	}
	// These lines belong to the statement above them.
	laterClause  = lazy.Regexp(`^\s*(?:(?:else|elif|except|finally|catch)\b|[.{?:+&|])`)
	declaredName = lazy.Regexp(`^\s*(?:(?:async +)?(?:def|class|function\*?|func|type) +([\w$]+)|(?:const|let|var) +([\w$]+)|(\w+) *=[^=])`)
	definesCode  = lazy.Regexp(`^\s*(?:@|import\b|from\b|(?:async +)?(?:def|class|function)\b|` +
		`(?:\w+ +)?[\w$]+ *= *(?:lambda\b|(?:async +)?(?:function\b|(?:\([^()]*\)|[\w$]+) *=>)))`)
	exampleStart = lazy.Regexp(`^\s*(?:print\b|assert\b|console\.|module\.exports\b|export\b|>>>|` +
		`if +__name__\b|if *\(require\.main\b|doctest\.|unittest\.main\b|(?:\w+ *= *)?(?:\w+\()*input\()`)
	exportWord = lazy.Regexp(`(?m)^export +(?:default +)?(async|function|class|const|let|var)\b`)
	identifier = lazy.Regexp(`[\w$]+`)
)

// topStatement is a statement at the top level of a program, with the blank lines and comments after it.
type topStatement struct{ text, masked string }

func (s topStatement) declares() string {
	if match := declaredName().FindStringSubmatch(s.masked); match != nil {
		return strings.Join(match[1:], "")
	}
	return ""
}

func topStatements(language, code string) (all []topStatement) {
	masked := mask.Code(language, code)
	start, offset, depth := 0, 0, 0
	for line := range strings.Lines(masked) {
		inner := language == "python" && (line[0] == ' ' || line[0] == '\t')
		if offset > 0 && depth <= 0 && !inner && strings.TrimSpace(line) != "" && !laterClause().MatchString(line) {
			all, start = append(all, topStatement{code[start:offset], masked[start:offset]}), offset
		}
		for i := range len(line) {
			depth += mask.Nesting(line[i])
		}
		offset += len(line)
	}
	return append(all, topStatement{code[start:], masked[start:]})
}

// notRedeclared returns the statements of a prompt that the code does not repeat.
func notRedeclared(language, preamble, code string) (kept string) {
	declared := map[string]bool{}
	for _, s := range topStatements(language, code) {
		declared[s.declares()] = s.declares() != ""
	}
	for _, s := range topStatements(language, preamble) {
		if !declared[s.declares()] {
			kept += s.text
		}
	}
	return kept
}

// withoutExamples drops what a program does to show off its function, which
// would otherwise run, print or fail before each test.
func withoutExamples(language, source, entry string) string {
	if mainHead[language] != nil {
		return withoutMain(language, source)
	}
	var kept strings.Builder
	// leads holds the function, whatever calls it, and what examples have assigned.
	leads := map[string]bool{entry: true}
	for _, s := range topStatements(language, exportWord().ReplaceAllString(source, "$1")) {
		name := s.declares()
		uses := slices.ContainsFunc(identifier().FindAllString(s.masked, -1), func(word string) bool { return leads[word] })
		example := name != entry && !definesCode().MatchString(s.masked) && (uses || exampleStart().MatchString(s.masked)) &&
			!setsAttribute(s.masked, entry) && definitionAt(language, s.masked, entry) < 0
		if name != "" && (uses || example) {
			leads[name] = true
		}
		if !example {
			kept.WriteString(s.text)
		}
	}
	return kept.String()
}

// setsAttribute recognises state that a function keeps on itself, such as fib.memo = {}.
func setsAttribute(statement, function string) bool {
	target, _, assigns := strings.Cut(statement, "=")
	return assigns && strings.HasPrefix(target, function+".") && !strings.Contains(target, "(")
}

func withoutMain(language, source string) string {
	masked := mask.Code(language, source)
	for _, at := range slices.Backward(mainHead[language]().FindAllStringIndex(masked, -1)) {
		if end := mask.ClosingBracket(masked, at[1]-1); end >= 0 {
			source, masked = source[:at[0]]+source[end+1:], masked[:at[0]]+masked[end+1:]
		}
	}
	return source
}
