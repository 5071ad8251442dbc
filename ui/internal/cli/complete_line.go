package cli

import (
	"strings"
	"unicode"
)

// splitLine reads an unfinished command line as a shell would, but expands nothing. The last
// word is the one being typed, and may be empty; quote is the mark still open in it, or 0.
func splitLine(line string) (words []string, quote rune) {
	var word strings.Builder
	var begun, escaped bool
	for _, r := range line {
		switch {
		case escaped && r == '\n':
			escaped = false
			continue
		case escaped:
			if escaped = false; quote == '"' && !strings.ContainsRune("\"\\$`", r) {
				word.WriteByte('\\')
			}
			word.WriteRune(r)
		case r == '\\' && quote != '\'':
			escaped = true
			continue
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		case quote == 0 && (r == ' ' || r == '\t' || r == '\n'):
			if begun {
				words = append(words, word.String())
				word.Reset()
			}
			begun = false
			continue
		default:
			word.WriteRune(r)
		}
		begun = true
	}
	return append(words, word.String()), quote
}

// quoteRest writes text so that bash takes it literally, after an open quote or none.
func quoteRest(text string, quote rune) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case quote == '\'' && r == '\'':
			out.WriteString(`'\'`)
		case quote == '"' && r == '!': // within double quotes, a backslash before it would stay
			out.WriteString(`"\!"`)
			continue
		case quote == '"' && strings.ContainsRune("\"\\$`", r),
			quote == 0 && r <= unicode.MaxASCII && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./,+@%=:", r):
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	// Readline closes the quote itself, unless the text ends in that mark.
	if quote != 0 && strings.HasSuffix(out.String(), string(quote)) {
		out.WriteRune(quote)
	}
	return out.String()
}
