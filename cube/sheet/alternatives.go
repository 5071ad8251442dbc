package sheet

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"srmlab/cube/value"
)

// expected reads an expectation, which may list alternatives: 4 | -4 | !ValueError.
func (t Type) expected(text string, bare bool) (*value.Output, error) {
	text = strings.TrimSpace(text)
	parts := t.alternatives(text, bare)
	if len(parts) == 1 {
		return t.single(text, bare)
	}
	outputs := make([]value.Output, len(parts))
	for i, part := range parts {
		o, err := t.single(part, bare)
		if err != nil {
			return nil, err
		}
		if o == nil {
			return nil, fmt.Errorf("%s lacks a value beside a |; write it like 4 | -4, or put quotes around text", excerpt(text))
		}
		outputs[i] = *o
	}
	o, err := value.AnyOf(outputs...)
	if err != nil {
		return nil, fmt.Errorf("%s is too long: %w", excerpt(text), err)
	}
	return &o, nil
}

// alternatives cuts text at each bar outside quotes, brackets and an exception's
// message. Bare text ends only at a bar between spaces, so a|b stays one string.
func (t Type) alternatives(text string, bare bool) (parts []string) {
	for strings.Contains(text, "|") && !raisesPattern().MatchString(text) && !strings.HasPrefix(text, "$EXCEPTION@") && len(parts) <= value.MaxAlternatives {
		end, err := scanTo(text, "|")
		if t.isBareText(strings.TrimSpace(text[:end]), bare) {
			if err != nil {
				end = 0 // an apostrophe or a lone bracket in it is only text
			}
			end = max(0, end-1)
			spaced := strings.Index(text[end:], " | ")
			if spaced < 0 {
				break
			}
			end += spaced + 1
		} else if err != nil || end == len(text) {
			break
		}
		parts, text = append(parts, strings.TrimSpace(text[:end])), strings.TrimSpace(text[end+1:])
	}
	return append(parts, text)
}

// isBareText reports whether text would be a string without having quotes.
func (t Type) isBareText(text string, bare bool) bool {
	first, _ := utf8.DecodeRuneInString(text)
	if value.ClosingQuotes(first) != "" {
		return false
	}
	o, err := t.single(text, bare)
	if o == nil {
		return err == nil && (t.isText() || bare && t.isOpen())
	}
	return o.Outcome == value.Returned && strings.HasPrefix(o.Text, `"`)
}

// quotedException returns the type and message of an exception such as !"ValueError: a | b", or "".
func quotedException(text string) string {
	if name, raised := strings.CutPrefix(text, "!"); raised {
		if v, err := value.Parse(name); err == nil && v.Kind == value.String {
			return v.Text
		}
	}
	return ""
}
