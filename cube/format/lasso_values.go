package format

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube/sheet"
	"srmlab/cube/value"
)

// exactType starts the VALUETYPE of an output that LASSO's VALUE cannot hold
// exactly. The outcome follows it, and RAWVALUE has the exact text: a value's
// canonical text, or any other as a JSON string, since CSV loses carriage returns.
const exactType = "srmlab:"

// lassoValue is an output as the columns VALUE, RAWVALUE and VALUETYPE spell it.
type lassoValue struct{ value, raw, kind string }

func (v lassoValue) decode() (value.Output, error) {
	text := strings.TrimSpace(v.value)
	if v.kind == expectationType {
		var o value.Output
		if err := json.Unmarshal([]byte(v.raw), &o); err != nil || o.Outcome == "" {
			return o, fmt.Errorf("%.60q is not the JSON object that %s needs", v.raw, v.kind)
		}
		return o, nil
	}
	if outcome, exact := strings.CutPrefix(v.kind, exactType); exact {
		if text = v.raw; outcome != string(value.Returned) {
			if !slices.Contains([]value.Outcome{value.Exception, value.Timeout, value.Crash, value.CompileError}, value.Outcome(outcome)) {
				return value.Output{}, fmt.Errorf("VALUETYPE %s names no outcome", v.kind)
			}
			message, err := value.Parse(v.raw)
			if err != nil || message.Kind != value.String {
				return value.Output{}, fmt.Errorf("RAWVALUE %.60q is not the JSON string that VALUETYPE %s needs", v.raw, v.kind)
			}
			return value.Output{Outcome: value.Outcome(outcome), Text: message.Text}, nil
		}
	}
	switch {
	case text == "_INSTANCE_" || strings.HasPrefix(text, "$CUT@"):
		text = value.Instance
	case text == "$N/A" || text == "_NA_":
		text = value.Unserialisable
	case text == "" || text == "$*":
		text = "null"
	case text == "_EXCEPTION_" && sheet.IsName(v.raw) && v.raw != text:
		return value.Raised(v.raw, ""), nil
	case text == "_EXCEPTION_":
		return value.Raised("Exception", ""), nil
	case strings.HasPrefix(text, "$EXCEPTION@"):
		kind, message, _ := strings.Cut(strings.TrimPrefix(text, "$EXCEPTION@"), "@")
		if message == "null" {
			message = ""
		}
		return value.Raised(kind, message), nil
	}
	parsed, err := value.Parse(text)
	if err != nil {
		return value.Output{}, fmt.Errorf("VALUE %.60q is neither JSON nor $CUT@, $EXCEPTION@ or $N/A (%w)", text, err)
	}
	return parsed.Output(), nil
}

// instancePrefix stands for an instance until its class and row are added.
const instancePrefix = "$CUT@"

// encodeLasso spells o so that LASSO's tools can read it and decode gives it back.
func encodeLasso(o value.Output) lassoValue {
	var text string
	switch {
	case !o.Finished():
		text = "$EXCEPTION@" + string(o.Outcome) + "@" + cmp.Or(o.Text, "null")
	case o.Outcome == value.Exception:
		kind, message, _ := strings.Cut(o.Text, ": ")
		text = "$EXCEPTION@" + kind + "@" + cmp.Or(message, "null")
	case o.Text == value.Instance:
		text = instancePrefix
	case o.Text == value.Unserialisable:
		text = "$N/A"
	case json.Valid([]byte(o.Text)):
		return lassoValue{value: o.Text, raw: o.Text}
	default:
		parsed, _ := value.Parse(o.Text)
		text = parsed.JSON()
	}
	if back, err := (lassoValue{value: text}).decode(); err == nil && back == o && !strings.Contains(text, "\r") {
		return lassoValue{value: text, raw: text}
	}
	if o.Outcome != value.Returned {
		o.Text = value.Of(o.Text).String()
	}
	return lassoValue{value: text, raw: o.Text, kind: exactType + string(o.Outcome)}
}

// expectationType marks a cell of an oracle whose exact form, with any comparator, is JSON.
const expectationType = exactType + "expectation"

// encodeExpectation spells o, for which other tools read plain.
func encodeExpectation(o value.Output, plain string) lassoValue {
	exact, _ := json.Marshal(o) // it holds only texts
	return lassoValue{value: plain, raw: string(exact), kind: expectationType}
}

// signature is an op record, such as public long a.b.Problem.gcd(long,long).
type signature struct {
	pkg, class string
	// method is empty for a constructor.
	method string
	// takesReceiver is set where older exports list the target as an argument.
	takesReceiver bool
}

func parseSignature(op string) signature {
	var unquoted string
	older := json.Unmarshal([]byte(op), &unquoted) == nil
	if older {
		op = unquoted
	}
	head, parameters, _ := strings.Cut(op, "(")
	words := strings.Fields(head)
	if len(words) == 0 {
		return signature{}
	}
	names := strings.Split(words[len(words)-1], ".")
	var s signature
	modifiersOnly := !slices.ContainsFunc(words[:len(words)-1], func(word string) bool {
		return word != "public" && word != "protected" && word != "private"
	})
	if older || !modifiersOnly || !strings.Contains(op, "(") {
		s.method, names = strings.TrimPrefix(names[len(names)-1], "<init>"), names[:len(names)-1]
	}
	if len(names) > 0 {
		s.pkg, s.class = strings.Join(names[:len(names)-1], "."), names[len(names)-1]
	}
	first, _, _ := strings.Cut(strings.TrimSuffix(parameters, ")"), ",")
	s.takesReceiver = older && first == strings.Join(names, ".")
	return s
}
