package value

import (
	"errors"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// closingQuotes maps an opening quote to those that may close it. Spreadsheets
// curl quotes, and not always in matching pairs.
var closingQuotes = map[rune]string{
	'"': `"`, '\'': `'`, '“': `”“"`, '”': `”"`, '„': `“”"`, '‘': `’'`, '«': `»`,
}

// ClosingQuotes returns the characters that end a string which r opens, or ""
// if r opens none.
func ClosingQuotes(r rune) string { return closingQuotes[r] }

var escapes = map[byte]byte{
	'n': '\n', 'r': '\r', 't': '\t', 'b': '\b', 'f': '\f', 'v': '\v', 'a': '\a',
	'\\': '\\', '"': '"', '\'': '\'', '/': '/',
}

// quoted reads a string. In raw bytes, \xNN is a byte and not a character.
func (p *parser) quoted(raw bool) (string, error) {
	open, size := utf8.DecodeRuneInString(p.rest())
	p.pos += size
	stops := closingQuotes[open] + `\`
	var out []byte
	for {
		i := strings.IndexAny(p.rest(), stops)
		if i < 0 {
			return "", errors.New("a quote is not closed")
		}
		plain := p.rest()[:i]
		if !utf8.ValidString(plain) {
			return "", errors.New("a string is not valid UTF-8")
		}
		out = append(out, plain...)
		stop, size := utf8.DecodeRuneInString(p.rest()[i:])
		p.pos += i + size
		if stop != '\\' {
			return string(out), nil
		}
		out = p.escape(out, raw)
	}
}

// escape appends what follows a backslash. An unknown escape stays as it is,
// as in Python.
func (p *parser) escape(out []byte, raw bool) []byte {
	if p.pos == len(p.text) {
		return out
	}
	if c, ok := escapes[p.text[p.pos]]; ok {
		p.pos++
		return append(out, c)
	}
	r, ok := p.codePoint()
	switch {
	case !ok:
		return append(out, '\\')
	case raw && r < 0x100:
		return append(out, byte(r))
	case !utf16.IsSurrogate(r):
		return utf8.AppendRune(out, r)
	}
	if n := len(out); n >= 3 {
		high, _ := decodeRune(string(out[n-3:]))
		if pair := utf16.DecodeRune(high, r); pair != utf8.RuneError {
			return utf8.AppendRune(out[:n-3], pair)
		}
	}
	return append(out, 0xed, 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f)
}

func (p *parser) codePoint() (rune, bool) {
	rest := p.rest()
	from, to, base := 1, 0, 16
	switch rest[0] {
	case 'x':
		to = 3
	case 'u':
		to = 5
	case 'U':
		to = 9
	default:
		from, base = 0, 8
		for to < min(3, len(rest)) && rest[to] >= '0' && rest[to] <= '7' {
			to++
		}
	}
	if to > len(rest) {
		return 0, false
	}
	n, err := strconv.ParseUint(rest[from:to], base, 31)
	if err != nil || n > utf8.MaxRune {
		return 0, false
	}
	p.pos += to
	return rune(n), true
}
