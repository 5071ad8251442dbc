package suite

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"srmlab/cube/lazy"
	"srmlab/cube/value"
)

var shellWord = lazy.Regexp(`^[\w./][\w./-]*$`)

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

func ofKind(kinds ...value.Kind) func(value.Value) bool {
	return func(v value.Value) bool { return slices.Contains(kinds, v.Kind) }
}

func indented(lines []string, by string) string {
	return strings.Join(each(lines, func(line string) string { return by + line + "\n" }), "")
}
