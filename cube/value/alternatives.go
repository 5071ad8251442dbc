package value

import (
	"fmt"
	"slices"
	"strings"

	"srmlab/cube/lazy"
)

// OneOf is the outcome of an expectation that any of several outputs meets. Its text
// lists them, as in 4 | -4 | !ValueError, and its comparator applies to each value.
const OneOf Outcome = "one-of"

// MaxAlternatives bounds the outputs that one expectation accepts.
const MaxAlternatives = 100

const alternativeSeparator = " | "

// plainException matches the exceptions that need no quotes, of which the second group is the message.
var plainException = lazy.Regexp(`^((?:[\w$]+\.)*[A-Z][\w$]*)(: [ -~]*[!-~])?$`)

// AnyOf returns the expectation that one or more values, exceptions or such
// expectations meet. It has the comparator of the first.
func AnyOf(outputs ...Output) (Output, error) {
	var texts []string
	for _, o := range outputs {
		for _, one := range o.Alternatives() {
			if one.Outcome != Returned && one.Outcome != Exception {
				return o, fmt.Errorf("only values and exceptions can be accepted together, and %s is neither", one.Outcome)
			}
			// A message that is not in quotes would run on over the alternatives after it.
			if text := one.exact(false); !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
			if len(texts) > MaxAlternatives {
				return o, fmt.Errorf("an expectation accepts at most %d answers; a comparator such as tolerance or any accepts more", MaxAlternatives)
			}
		}
	}
	if len(texts) == 1 {
		return outputs[0], nil
	}
	return Output{Outcome: OneOf, Text: strings.Join(texts, alternativeSeparator), Comparator: outputs[0].Comparator}, nil
}

// Alternatives returns the outputs that an expectation lists, which is o alone unless it is OneOf.
func (o Output) Alternatives() (all []Output) {
	if o.Outcome != OneOf {
		return []Output{o}
	}
	add := func(text string) {
		one := Output{Outcome: Returned, Text: text, Comparator: o.Comparator}
		if name, raised := strings.CutPrefix(text, "!"); raised {
			if v, err := Parse(name); err == nil && v.Kind == String {
				name = v.Text
			}
			one = Output{Outcome: Exception, Text: name}
		}
		all = append(all, one)
	}
	// Canonical text has a bar only inside double quotes.
	start, quoted := 0, false
	for i := 0; i < len(o.Text); i++ {
		switch c := o.Text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == ' ' && !quoted && i >= start && strings.HasPrefix(o.Text[i:], alternativeSeparator):
			add(o.Text[start:i])
			start = i + len(alternativeSeparator)
		}
	}
	add(o.Text[start:])
	return all
}

// keyOfSeveral is equal for expectations that list equal outputs, in any order.
func (r Rule) keyOfSeveral(o Output) string {
	var keys []string
	for _, one := range o.Alternatives() {
		keys = append(keys, r.Key(one))
	}
	slices.Sort(keys)
	return strings.Join(slices.Compact(keys), "\x00")
}

// Exact is String on one printable line that loses nothing: an exception goes in quotes where it must.
func (o Output) Exact() string { return o.exact(true) }

func (o Output) exact(bareMessage bool) string {
	if o.Outcome == Exception {
		if parts := plainException().FindStringSubmatch(o.Text); parts == nil || parts[2] != "" && !bareMessage {
			return "!" + Of(o.Text).String()
		}
	}
	return o.String()
}

// ParseExact is the inverse of Exact for values, exceptions and OneOf. It takes no other spelling.
func ParseExact(text string) (Output, bool) {
	if name, raised := strings.CutPrefix(text, "!"); raised && plainException().MatchString(name) {
		return Output{Outcome: Exception, Text: name}, true
	}
	all := Output{Outcome: OneOf, Text: text}.Alternatives()
	o, err := AnyOf(all...)
	return o, err == nil && o.Exact() == text && !slices.ContainsFunc(all, func(one Output) bool {
		v, err := Parse(one.Text)
		return one.Outcome == Returned && (err != nil || v.String() != one.Text)
	})
}
