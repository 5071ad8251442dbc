package value

import (
	"fmt"
	"math"
	"math/big"
	"strings"
)

// Outcome says how a call ended.
type Outcome string

// The outcomes. Missing is never stored, and Skipped only for a test that does not reach a mutant.
const (
	Returned     Outcome = "value"
	Exception    Outcome = "exception"
	Timeout      Outcome = "timeout"
	Crash        Outcome = "crash"
	CompileError Outcome = "compile-error"
	Skipped      Outcome = "skipped"
	Missing      Outcome = "missing"
)

// AsReference is the outcome of an expectation that stands for whatever the
// abstraction's reference system returned on that row.
const AsReference Outcome = "reference"

// Output is what one row of a sheet produced, or is expected to produce.
type Output struct {
	Outcome Outcome `json:"outcome"`
	// Text is a value's canonical text, an exception's "Type: message", or the
	// cause of a crash or compile error.
	Text string `json:"value,omitempty"`
	// Comparator, in an expectation, names how it is met, with any argument
	// after a colon. It decides verdicts only, never clusters.
	Comparator string `json:"comparator,omitempty"`
}

// Output returns v as the result of a call.
func (v Value) Output() Output { return Output{Outcome: Returned, Text: v.String()} }

// Raised returns the output of a call that threw.
func Raised(kind, message string) Output {
	if message != "" {
		kind += ": " + message
	}
	return Output{Outcome: Exception, Text: kind}
}

// ExceptionType returns an exception's type, without its message.
func (o Output) ExceptionType() string {
	kind, _, _ := strings.Cut(o.Text, ": ")
	return kind
}

// Observed reports whether o is a result rather than the absence of one.
func (o Output) Observed() bool { return o.Outcome != Missing && o.Outcome != Skipped }

// Finished reports whether the call came back, with a value or an exception. Any other outcome ends its sheet.
func (o Output) Finished() bool { return o.Outcome == Returned || o.Outcome == Exception }

// String spells o as a user would type it into an oracle.
func (o Output) String() string {
	switch o.Outcome {
	case Returned:
		return o.Text
	case Exception:
		return "!" + o.Text
	case OneOf:
		return o.Text
	}
	return string(o.Outcome)
}

// Integer returns the integer that equals the number v, if there is one.
func (v Value) Integer() (Value, bool) {
	if v.Kind != Float || math.IsInf(v.Number, 0) || v.Number != math.Trunc(v.Number) {
		return v, v.Kind == Int
	}
	if math.Abs(v.Number) < 1<<62 {
		return Value{Kind: Int, Text: fmt.Sprint(int64(v.Number))}, true
	}
	n, _ := big.NewFloat(v.Number).Int(nil)
	return Value{Kind: Int, Text: n.String()}, true
}
