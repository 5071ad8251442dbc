// Package mask finds brackets and margins in code that need not parse, such as a reply that was cut short.
package mask

import (
	"strings"

	"srmlab/cube/lazy"
)

// Fence opens and closes a block of code in Markdown.
const Fence = "```"

// A regular expression's literal can only stand where an operand is due.
var (
	regexpLiteral = lazy.Regexp(`^/(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+/`)
	operandDue    = lazy.Regexp(`(?:^|[(,=:\[!&|?{;>]|\breturn)\s*$`)
)

// Code hides comments behind spaces, and strings behind quotes, so that
// brackets and names can be found at their own offsets. It stops at a fence
// that is in neither, so the result may be shorter than the code.
func Code(language, code string) string {
	out := make([]byte, 0, len(code))
	for len(out) < len(code) && !strings.HasPrefix(code[len(out):], Fence) {
		at := len(out)
		if n := commentLength(language, code[at:]); n > 0 {
			out = append(out, strings.Repeat(" ", n)...)
		} else if n := stringLength(language, code, at); n > 0 {
			out = append(out, strings.Repeat(`"`, n)...)
		} else {
			out = append(out, code[at])
		}
	}
	return string(out)
}

func commentLength(language, rest string) int {
	switch python := language == "python"; {
	case python && rest[0] == '#', !python && strings.HasPrefix(rest, "//"):
		line, _, _ := strings.Cut(rest, "\n")
		return len(line)
	case !python && strings.HasPrefix(rest, "/*"):
		if end := strings.Index(rest[2:], "*/"); end >= 0 {
			return end + 4
		}
	}
	return 0
}

// stringLength measures the string that starts at an offset. A quote that is
// never closed, such as an apostrophe in prose, starts none.
func stringLength(language, code string, at int) int {
	rest := code[at:]
	quote, multiline := rest[:1], false
	switch {
	case quote == "/" && language == "javascript" && operandDue().MatchString(code[max(0, at-16):at]):
		return len(regexpLiteral().FindString(rest))
	case quote == "`" && (language == "javascript" || language == "go"):
		multiline = true
	case quote != `"` && quote != "'":
		return 0
	case strings.HasPrefix(rest, quote+quote+quote) && (language == "python" || language == "java"):
		quote, multiline = rest[:3], true
	}
	for i := len(quote); i < len(rest) && (multiline || rest[i] != '\n'); i++ {
		switch {
		case rest[i] == '\\' && (quote != "`" || language != "go"):
			i++
		case quote == "`" && rest[i-1] == '\n' && strings.HasPrefix(rest[i:], Fence):
			return 0
		case strings.HasPrefix(rest[i:], quote):
			return i + len(quote)
		}
	}
	return 0
}

// Nesting is how much a byte of masked code changes the depth of brackets.
func Nesting(c byte) int {
	switch c {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}

// ClosingBracket finds the partner of the bracket at open, or returns -1.
func ClosingBracket(masked string, open int) int {
	depth := 0
	for i := open; i < len(masked); i++ {
		if depth += Nesting(masked[i]); depth == 0 {
			return i
		}
	}
	return -1
}

// OpenBraces counts those of masked code that are not closed.
func OpenBraces(masked string) int { return strings.Count(masked, "{") - strings.Count(masked, "}") }

// Margin returns the indentation of the first line that is not blank.
func Margin(code string) string {
	first := len(code) - len(strings.TrimLeft(code, " \t\r\n"))
	if first == len(code) {
		return ""
	}
	return code[LineStart(code, first):first]
}

// LineStart returns where the line of an offset begins.
func LineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// Outdented takes a margin off each line that has it.
func Outdented(code, margin string) string {
	return strings.ReplaceAll("\n"+code, "\n"+margin, "\n")[1:]
}
