package suite

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"srmlab/cube/lazy"
	"srmlab/cube/value"
)

var (
	identifier = lazy.Regexp(`^[\pL_][\pL\p{Nd}_]*$`)
	negative   = lazy.Regexp(`(^|[^\w])-(\d)`)
	separators = lazy.Regexp(`[^A-Za-z0-9]+`)
	shellWord  = lazy.Regexp(`^[\w./][\w./-]*$`)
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

// Quoted returns a path as one word of a shell.
func Quoted(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	if shellWord().MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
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

// comment makes a text safe on one line of a comment. Java reads \u even there, and Python an encoding.
func comment(text string) string {
	if utf8.RuneCountInString(text) > 200 {
		text = fmt.Sprintf("%.200s…", text)
	}
	return strings.NewReplacer(`\u`, `\ u`, "coding:", "coding :", "coding=", "coding =").Replace(strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text))
}

// points returns a string's code points, with the lone surrogates that a value keeps in three bytes.
func points(s string) (all []rune) {
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if len(s) >= 3 && s[0] == 0xed && s[1]&0xe0 == 0xa0 {
			r, size = 0xd000|rune(s[1]&0x3f)<<6|rune(s[2]&0x3f), 3
		}
		all, s = append(all, r), s[size:]
	}
	return all
}

// quote spells a string for Java or JavaScript or, if wide is set, for Python.
func quote(s string, wide bool) string { return quotePoints(points(s), wide) }

func quotePoints(all []rune, wide bool) string {
	out := []byte{'"'}
	for _, r := range all {
		switch short := strings.IndexRune("\"\\\n\r\t", r); {
		case short >= 0:
			out = append(out, '\\', `"\nrt`[short])
		case unicode.IsPrint(r):
			out = utf8.AppendRune(out, r)
		case r <= 0xffff:
			out = fmt.Appendf(out, `\u%04x`, r)
		case wide:
			out = fmt.Appendf(out, `\U%08x`, r)
		default:
			high, low := utf16.EncodeRune(r)
			out = fmt.Appendf(out, `\u%04x\u%04x`, high, low)
		}
	}
	return string(append(out, '"'))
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

func each[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

func listed[T any](items []T, spell func(T) string) string {
	return strings.Join(each(items, spell), ", ")
}

// paired spells the entries of a map or an object.
func paired(v value.Value, spell func(key, item value.Value) string) string {
	return listed(slices.Collect(slices.Chunk(v.Items, 2)), func(pair []value.Value) string { return spell(pair[0], pair[1]) })
}

// keys returns a set's elements, or a map's keys.
func keys(v value.Value) []value.Value {
	if v.Kind == value.Set {
		return v.Items
	}
	return each(slices.Collect(slices.Chunk(v.Items, 2)), func(pair []value.Value) value.Value { return pair[0] })
}

// holds reports whether v or any part of it satisfies is.
func holds(v value.Value, is func(value.Value) bool) bool {
	return is(v) || slices.ContainsFunc(v.Items, func(item value.Value) bool { return holds(item, is) })
}

func ofKind(kinds ...value.Kind) func(value.Value) bool {
	return func(v value.Value) bool { return slices.Contains(kinds, v.Kind) }
}

func indented(lines []string, by string) string {
	return strings.Join(each(lines, func(line string) string { return by + line + "\n" }), "")
}
