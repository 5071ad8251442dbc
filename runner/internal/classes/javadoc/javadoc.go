// Package javadoc finds what the comments of a Java file say of its classes.
//
// It only tells comments, literals, braces and words apart, which is many times faster than parsing.
package javadoc

import (
	"fmt"
	"html"
	"strings"
	"unicode"

	"srmlab/cube/lazy"
)

const (
	longestDoc     = 300
	longestComment = 2000
	deepestClass   = 32
)

// OfClasses returns the start of each class's documentation as plain text, by names such as Base64.Encoder.
func OfClasses(source string) map[string]string {
	s := scanner{docs: map[string]string{}}
	for source != "" {
		n := tokenLength(source)
		s.token(source[:n])
		source = source[n:]
	}
	return s.docs
}

type scanner struct {
	docs map[string]string
	// open are the classes whose bodies have not ended, and declared is one whose body has not begun.
	open                []class
	declared            string
	comment, previous   string
	braces, parentheses int
}

type class struct {
	name   string
	braces int
}

func (s *scanner) token(t string) {
	switch {
	case t[0] <= ' ':
		return
	case t[0] == '/' && len(t) > 1:
		if strings.HasPrefix(t, "/**") || strings.HasPrefix(t, "///") {
			s.comment = t
		}
		return
	case t == "(":
		s.parentheses++
	case t == ")":
		s.parentheses--
	case s.parentheses > 0: // An annotation's braces do not part a comment from its class.
	case t == "{" || t == "}" || t == ";":
		s.punctuation(t)
	case s.previous == "class" || s.previous == "interface" || s.previous == "enum" || s.previous == "record":
		s.declare(t)
	}
	s.previous = t
}

func (s *scanner) punctuation(t string) {
	switch last := len(s.open) - 1; t {
	case "{":
		if s.braces++; s.declared != "" {
			s.open = append(s.open, class{s.declared, s.braces})
		}
	case "}":
		if last >= 0 && s.open[last].braces == s.braces {
			s.open = s.open[:last]
		}
		s.braces--
	}
	s.comment, s.declared = "", ""
}

func (s *scanner) declare(name string) {
	outer := class{}
	if len(s.open) > 0 {
		outer = s.open[len(s.open)-1]
	}
	if !wordly(name[0]) || outer.braces != s.braces || s.declared != "" || len(s.open) == deepestClass || len(name) > longestDoc {
		return
	}
	s.declared = strings.TrimPrefix(outer.name+"."+name, ".")
	if s.comment != "" {
		s.docs[s.declared] = plain(s.comment)
	}
}

func wordly(b byte) bool {
	return b|0x20 >= 'a' && b|0x20 <= 'z' || b >= '0' && b <= '9' || b == '_' || b == '$' || b >= 0x80
}

func tokenLength(text string) (n int) {
	switch first := text[0]; {
	case first <= ' ':
		for n < len(text) && text[n] <= ' ' {
			n++
		}
	case wordly(first):
		for n < len(text) && wordly(text[n]) {
			n++
		}
	case strings.HasPrefix(text, "/*"):
		_, rest, _ := strings.Cut(text[2:], "*/")
		n = len(text) - len(rest)
	case strings.HasPrefix(text, "//"):
		// The lines of a Markdown comment make one token.
		_, rest, _ := strings.Cut(text, "\n")
		for strings.HasPrefix(text, "///") && strings.HasPrefix(strings.TrimLeft(rest, " \t"), "///") {
			_, rest, _ = strings.Cut(rest, "\n")
		}
		n = len(text) - len(rest)
	case first == '"' || first == '\'':
		quote := text[:1]
		if strings.HasPrefix(text, `"""`) {
			quote = `"""`
		}
		for n = len(quote); n < len(text) && !strings.HasPrefix(text[n:], quote); n++ {
			if text[n] == '\\' {
				n++
			}
		}
		n += len(quote)
	}
	return min(max(n, 1), len(text))
}

var markup = lazy.Regexp(`\{@\w+\s*([^{}]*)\}|</?[a-zA-Z][^<>]*>`)

// plain keeps the description that comes before a comment's tags, without its markup.
func plain(comment string) string {
	var text strings.Builder
	for line := range strings.Lines(strings.TrimSuffix(comment[:min(len(comment), longestComment)], "*/")) {
		line = strings.TrimLeft(line, " \t/*")
		if strings.HasPrefix(line, "@") || text.Len() > 2*longestDoc {
			break
		}
		text.WriteString(line)
	}
	words := strings.FieldsFunc(html.UnescapeString(markup().ReplaceAllString(strings.ToValidUTF8(text.String(), ""), "$1")),
		func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return strings.TrimSpace(fmt.Sprintf("%.*s", longestDoc, strings.Join(words, " ")))
}
