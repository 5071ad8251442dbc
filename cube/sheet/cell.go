package sheet

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"srmlab/cube/lazy"
	"srmlab/cube/value"
)

// maxCell is the length in bytes above which harnesses cut a value, so that no
// longer text could be met as an expectation.
const maxCell = 4 << 20

var (
	parameterPattern = lazy.Regexp(`^\?\w+$`)
	namePattern      = lazy.Regexp(`^[\pL_$][\pL\pN_$]*(\.[\pL_$][\pL\pN_$]*)*$`)
	raisesPattern    = lazy.Regexp(`(?s)^(?:!\s*|raises\s+|throws\s+)((?:[\w$]+\.)*[A-Z][\w$]*|\w+\.error)(?:: (.*))?$`)
	javaPattern      = lazy.Regexp(`\bnew [\w.]+[<(\[]|\bjava\.|\d[lL]\b|\.getBytes\(|\.(MAX|MIN)_VALUE\b|` +
		`^\((byte|short|char|float|([a-z]\w*\.)+[A-Z][\w.$]*)\) ?[-\w'"]`)
	codePattern    = lazy.Regexp(`[\w)\]][(\[]|^[(\[{"'“‘]|^lambda\b|^math\.|^-?[\d.]+\s*[-+*/%<>&|^]|^[A-Z]\d+\s*[-+*/%.]`)
	groupedPattern = lazy.Regexp(`^-?[1-9]\d{0,2}\.\d{3}$`)
	quotedPattern  = lazy.Regexp(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`)
)

// ambiguous lists texts that spreadsheets produce and that have no one reading.
var ambiguous = []struct {
	pattern func() *regexp.Regexp
	cause   string
}{
	{lazy.Regexp(`^\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}([ T]\d|$)|^\d{1,2}[/.]\d{1,2}[/.]\d$`), "looks like a date; put quotes around it if it is text"},
	{lazy.Regexp(`^[-−+]?\d[\d.]*([,'’\pZ]\d[\d.]*)+$`), "has a decimal comma or a thousands separator; write numbers like 1234.5"},
	{lazy.Regexp(`^\(\d([\d.]|,\d{3})*\)$|^\d[\d.,]*-$`), "may be a negative number; write it like -5, or a tuple like (5,)"},
	{lazy.Regexp(`^[-−+]?([$€£¥]\s?\d[\d.,]*|\d[\d.,]*\s?[%$€£¥])$`), "has a unit; write the number alone, or put quotes around text"},
	{lazy.Regexp(`^[-−+]?0\d+$`), "has a leading zero; drop it, or put quotes around text"},
	{lazy.Regexp(`^#(N/A|[A-Z/0]+[!?])$`), "is a spreadsheet error; correct the formula"},
}

func (t Type) isOneOf(names ...string) bool { return slices.Contains(names, t.simple()) }

func (t Type) isText() bool { return t.isOneOf("string", "str", "charsequence", "char", "character") }

func (t Type) isInteger() bool {
	return t.isOneOf("int", "integer", "long", "short", "byte", "biginteger")
}

// isOpen reports whether t says nothing about what a cell holds.
func (t Type) isOpen() bool { return len(t) <= 1 || t.isOneOf("object", "any") }

// coerce gives v the declared type where a spreadsheet would have lost it.
func (t Type) coerce(v value.Value) value.Value {
	converted, ok := v, false
	switch {
	case v.Kind == value.Float && t.isInteger():
		converted, ok = v.Integer()
	case v.Kind == value.List && t.isOneOf("byte[]", "bytes"):
		converted, ok = v.AsBytes()
	}
	if ok {
		return converted
	}
	return v
}

// errCode marks a text that is no literal but may be an expression.
var errCode = errors.New("is not a literal")

// literal reads text as a value of type t. Bare text is a string where t is
// one and, if bare is set, where t allows anything.
func (t Type) literal(text string, bare bool) (value.Value, error) {
	if len(text) > maxCell {
		return value.Value{}, fmt.Errorf("is longer than the limit of %d MiB", maxCell>>20)
	}
	first, _ := utf8.DecodeRuneInString(text)
	quoted := value.ClosingQuotes(first) != ""
	if t.isText() && !quoted && text != "null" {
		return value.Of(text), nil
	}
	v, err := value.Parse(text)
	if !quoted && len(text) < 64 {
		narrow := norm.NFKC.String(text)
		for _, a := range ambiguous {
			if a.pattern().MatchString(narrow) {
				return v, errors.New(a.cause)
			}
		}
		if t.isInteger() && groupedPattern().MatchString(narrow) {
			return v, fmt.Errorf("may have a thousands separator; write a %s without a point", t)
		}
		if err != nil && !strings.ContainsAny(narrow, `"'`) {
			v, err = value.Parse(narrow)
		}
	}
	switch {
	case err == nil:
		return v, nil
	case codePattern().MatchString(text) || looksLikeJava(text):
		if _, unbalanced := split(text, ','); unbalanced != nil {
			return v, fmt.Errorf("cannot be read: %w", unbalanced)
		}
		return v, errCode
	case bare && t.isOpen():
		return value.Of(text), nil
	case t.isOpen():
		return v, errors.New("is not a value; put quotes around text")
	}
	return v, fmt.Errorf("is not a value of type %s; put quotes around it if it is meant as text", t)
}

func looksLikeJava(text string) bool {
	return javaPattern().MatchString(quotedPattern().ReplaceAllString(text, `""`))
}

// argument reads a cell that is no reference.
func (t Type) argument(text string) (Cell, error) {
	if parameterPattern().MatchString(text) {
		return Cell{Kind: Parameter, Text: text}, nil
	}
	v, err := t.literal(text, true)
	java := looksLikeJava(text)
	switch {
	case errors.Is(err, errCode) && java:
		return Cell{Kind: Java, Text: text}, nil
	case errors.Is(err, errCode):
		return Cell{Kind: Expression, Text: text}, nil
	case err != nil:
		return Cell{}, fmt.Errorf("%s %w", excerpt(text), err)
	}
	cell := Cell{Kind: Literal, Text: t.coerce(v).Literal()}
	if java && v.Text != text {
		cell.Java = text
	}
	return cell, nil
}

// ParseExpected reads an expectation for an operation whose result is of type
// t: a literal, an exception such as !ValueError, or several with | between
// them. It returns nil for the spellings of "not specified".
func ParseExpected(text string, t Type) (*value.Output, error) { return t.expected(text, false) }

// single reads an expectation that has no alternatives.
func (t Type) single(text string, bare bool) (*value.Output, error) {
	var out value.Output
	raises := raisesPattern().FindStringSubmatch(text)
	switch {
	case text == "" || text == "$*" || text == "_INSTANCE_" || strings.HasPrefix(text, "$CUT@"):
		return nil, nil
	case raises != nil:
		out = value.Raised(raises[1], raises[2])
	case quotedException(text) != "":
		out = value.Output{Outcome: value.Exception, Text: quotedException(text)}
	case strings.HasPrefix(text, "$EXCEPTION@"):
		kind, message, _ := strings.Cut(strings.TrimPrefix(text, "$EXCEPTION@"), "@")
		out = value.Raised(kind, message)
	default:
		v, err := t.literal(text, bare)
		if err != nil {
			return nil, fmt.Errorf("%s %w", excerpt(text), err)
		}
		out = v.Output()
	}
	return &out, nil
}

// excerpt shortens a user's text for an error message.
func excerpt(text string) string {
	if utf8.RuneCountInString(text) > 40 {
		text = fmt.Sprintf("%.40s…", text)
	}
	return "`" + text + "`"
}
