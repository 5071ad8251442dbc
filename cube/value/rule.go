package value

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube/lazy"
)

// Rule says which outputs count as the same behaviour. The zero Rule is the
// default: structural, numbers by mathematical value, objects by their fields,
// exceptions by type, and the other outcomes by their name alone.
type Rule struct {
	// Tolerance is how far a float may be from another number.
	Tolerance float64
	// StrictNumbers tells 2 from 2.0.
	StrictNumbers bool
	TuplesAsLists bool
	// IgnoreOrder applies to lists and tuples at any depth, and IgnoreSpace to all white space in strings.
	IgnoreOrder, IgnoreSpace bool
	Exceptions               Exceptions
	// IgnoreRows has row numbers, patterns of calls and rows such as TEST@2, for a matrix to apply.
	IgnoreRows []string
}

// Exceptions says how exceptions are compared.
type Exceptions string

// The ways to compare exceptions.
const (
	ByType    Exceptions = ""
	ByMessage Exceptions = "message"
	AllAlike  Exceptions = "alike"
)

// RuleOptions lists what ParseRule takes.
const RuleOptions = "tolerance=1e-6, strict-numbers, tuples-as-lists, ignore-order, ignore-space, exceptions=message or alike, ignore-rows=PATTERN"

type ruleSwitch struct {
	name string
	on   *bool
}

func (r *Rule) switches() []ruleSwitch {
	return []ruleSwitch{
		{"strict-numbers", &r.StrictNumbers}, {"tuples-as-lists", &r.TuplesAsLists}, {"ignore-order", &r.IgnoreOrder}, {"ignore-space", &r.IgnoreSpace},
	}
}

// A comma ends a pattern of rows only where an option follows it.
var nextOption = lazy.Regexp(`(?i),\s*(tolerance|strict-numbers|tuples-as-lists|ignore-order|ignore-space|exceptions|ignore-rows)\s*(=|,|$)`)

// ParseRule reads options separated by commas, as String writes them.
func ParseRule(text string) (r Rule, err error) {
	for rest := text; rest != "" && err == nil; {
		var option string
		name, after, _ := strings.Cut(rest, "=")
		if strings.ToLower(strings.TrimSpace(name)) == "ignore-rows" {
			option, rest = cutPattern(after)
			err = r.set("ignore-rows", option)
			continue
		}
		option, rest, _ = strings.Cut(rest, ",")
		name, argument, _ := strings.Cut(option, "=")
		err = r.set(strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(argument))
	}
	return r, err
}

// cutPattern splits a pattern of rows, which may be quoted, from the options after it.
func cutPattern(text string) (pattern, rest string) {
	text = strings.TrimSpace(text)
	if quoted, err := strconv.QuotedPrefix(text); err == nil && quoted[0] == '"' {
		if between, rest, _ := strings.Cut(text[len(quoted):], ","); strings.TrimSpace(between) == "" {
			pattern, _ = strconv.Unquote(quoted)
			return pattern, rest
		}
	}
	if at := nextOption().FindStringIndex(text); at != nil {
		return strings.TrimSpace(text[:at[0]]), text[at[0]+1:]
	}
	return text, ""
}

func (r *Rule) set(name, argument string) (err error) {
	switches := r.switches()
	switch at := slices.IndexFunc(switches, func(s ruleSwitch) bool { return s.name == name }); {
	case (name == "" || name == "default") && argument == "":
	case at >= 0 && argument == "":
		*switches[at].on = true
	case name == "tolerance" && argument == "":
		r.Tolerance = defaultTolerance
	case name == "tolerance":
		if r.Tolerance, err = strconv.ParseFloat(argument, 64); err != nil || !(r.Tolerance >= 0) || math.IsInf(r.Tolerance, 0) {
			return fmt.Errorf("the tolerance %q is not a number from 0, such as 1e-6", argument)
		}
	case name == "exceptions":
		if r.Exceptions = Exceptions(strings.ToLower(argument)); r.Exceptions == "type" {
			r.Exceptions = ByType
		} else if r.Exceptions != ByMessage && r.Exceptions != AllAlike {
			return fmt.Errorf("exceptions are compared by type, by message or all alike; %q is none of these", argument)
		}
	case name == "ignore-rows" && argument == "":
		return errors.New("ignore-rows needs a row's number, a pattern of calls or TEST@ROW, as in ignore-rows=toString*")
	case name == "ignore-rows":
		if !slices.Contains(r.IgnoreRows, argument) {
			r.IgnoreRows = append(r.IgnoreRows, argument)
		}
	default:
		return fmt.Errorf("%q is no option of equality; there are: %s", strings.TrimSuffix(name+"="+argument, "="), RuleOptions)
	}
	return nil
}

// String spells the rule's options, or "default".
func (r Rule) String() string {
	var options []string
	if r.Tolerance > 0 {
		options = append(options, "tolerance="+strings.Replace(strconv.FormatFloat(r.Tolerance, 'g', -1, 64), "e-0", "e-", 1))
	}
	for _, s := range r.switches() {
		if *s.on {
			options = append(options, s.name)
		}
	}
	if r.Exceptions != ByType {
		options = append(options, "exceptions="+string(r.Exceptions))
	}
	for _, pattern := range r.IgnoreRows {
		if nextOption().MatchString(pattern) || strings.HasPrefix(pattern, `"`) || strings.TrimSpace(pattern) != pattern {
			pattern = strconv.Quote(pattern)
		}
		options = append(options, "ignore-rows="+pattern)
	}
	if options == nil {
		return "default"
	}
	return strings.Join(options, ",")
}

// IsDefault reports whether the rule has no option.
func (r Rule) IsDefault() bool { return r.String() == "default" }

// MarshalText is String.
func (r Rule) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText is ParseRule.
func (r *Rule) UnmarshalText(text []byte) (err error) {
	*r, err = ParseRule(string(text))
	return err
}
