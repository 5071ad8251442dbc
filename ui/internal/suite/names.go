package suite

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"srmlab/cube/lazy"
)

var (
	identifier = lazy.Regexp(`^[\pL_][\pL\p{Nd}_]*$`)
	negative   = lazy.Regexp(`(^|[^\w])-(\d)`)
	separators = lazy.Regexp(`[^A-Za-z0-9]+`)
	// lexeme finds names, with any dot before them, and what must be passed over to find only names.
	lexeme = lazy.Regexp(`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(?m:^\s*(?://|#|/\*\*).*)|\.{0,3}[\pL\pN_$]+`)
)

func isIdentifier(name string) bool { return identifier().MatchString(name) }

// Names gives out identifiers that differ in more than letter case.
type Names map[string]int

// Take returns the words of a text in ASCII, joined by underscores, with a number if that is taken.
func (taken Names) Take(text string) string {
	plain := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(fmt.Sprintf("%.200s", text)))
	plain = separators().ReplaceAllString(negative().ReplaceAllString(plain, "$1 minus $2"), "_")
	stem := strings.Trim(fmt.Sprintf("%.60s", plain), "_")
	if stem == "" || stem[0] <= '9' {
		stem = strings.TrimSuffix("sheet_"+stem, "_")
	}
	name := stem
	for taken[strings.ToLower(name)] > 0 {
		taken[strings.ToLower(stem)]++
		name = stem + "_" + strconv.Itoa(taken[strings.ToLower(stem)])
	}
	taken[strings.ToLower(name)] = 1
	return name
}

func capital(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(first)) + name[size:]
}

func camel(words string) (name string) {
	for word := range strings.FieldsFuncSeq(words, func(r rune) bool { return r == '_' }) {
		name += capital(word)
	}
	return name
}

func folded(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// spelling finds an operation among names as the harnesses do: isEmpty also finds is_empty.
func spelling(names []string, name string) string {
	if slices.Contains(names, name) {
		return name
	}
	if at := slices.IndexFunc(names, func(n string) bool { return !strings.HasPrefix(n, "_") && folded(n) == folded(name) }); at >= 0 {
		return names[at]
	}
	return ""
}

// offered counts the operations that are among names.
func offered(names, operations []string) (n int) {
	for _, op := range operations {
		if spelling(names, op) != "" {
			n++
		}
	}
	return n
}

// best returns the first of the candidates with the highest score.
func best[T any](candidates []T, score func(T) int) T {
	return slices.MaxFunc(candidates, func(a, b T) int { return score(a) - score(b) })
}

// replaceNames rewrites the names in code, other than members and those in quotes or lines of comment.
func replaceNames(code string, replace func(name string) string) string {
	return lexeme().ReplaceAllStringFunc(code, func(word string) string {
		if name := strings.TrimPrefix(word, "..."); isIdentifier(name) {
			return word[:len(word)-len(name)] + replace(name)
		}
		return word
	})
}
