package value

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"srmlab/cube/lazy"
)

// ChangeKind says how a part of one value differs in another.
type ChangeKind string

// The kinds of change, from the first value to the second.
const (
	Added     ChangeKind = "added"
	Removed   ChangeKind = "removed"
	Changed   ChangeKind = "changed"
	Reordered ChangeKind = "reordered"
	// OtherKind is a list against a tuple, say, and OtherOutcome a value against an exception.
	OtherKind    ChangeKind = "kind"
	OtherOutcome ChangeKind = "outcome"
)

// Change is one place at which two outputs differ.
type Change struct {
	// Path, such as [2].name, is empty for the whole. It counts from 0 in the first
	// value, except that the last index of an added item is its place in the second.
	Path string
	Kind ChangeKind
	A, B Excerpt
	Note string
}

// String spells the change on one line.
func (c Change) String() string {
	text := c.A.String() + " → " + c.B.String()
	switch c.Kind {
	case Added:
		text = "added " + c.B.String()
	case Removed:
		text = "removed " + c.A.String()
	case Reordered, OtherKind, OtherOutcome:
		text = c.Note
	}
	if c.Path != "" {
		return c.Path + ": " + text
	}
	return text
}

// Diff has the first of the changes between two outputs, and counts the rest.
type Diff struct {
	Changes []Change
	More    int
}

// Diff returns at most limit changes from a to b. There is none exactly when the rule counts them as equal.
// Of an expectation that accepts several outputs, it takes the nearest.
func (r Rule) Diff(a, b Output, limit int) Diff {
	d := differ{rule: r, limit: limit}
	a.Comparator, b.Comparator = "", ""
	switch {
	case r.Alike(a, b):
	case a.Outcome == OneOf && b.Outcome != OneOf:
		return nearest(a, func(one Output) Diff { return r.Diff(one, b, limit) })
	case b.Outcome == OneOf && a.Outcome != OneOf:
		return nearest(b, func(one Output) Diff { return r.Diff(a, one, limit) })
	case a.Outcome != b.Outcome:
		d.add(Change{Kind: OtherOutcome, A: whole(a.String()), B: whole(b.String()), Note: fmt.Sprint(a.Outcome, " → ", b.Outcome)})
	case a.Outcome == Exception && a.ExceptionType() != b.ExceptionType():
		d.add(Change{Kind: Changed, A: whole(a.String()), B: whole(b.String()), Note: "another type of exception"})
	case a.Outcome == Exception:
		message := func(o Output) Value {
			return Of(strings.TrimPrefix(strings.TrimPrefix(o.Text, o.ExceptionType()), ": "))
		}
		d.rule.IgnoreSpace = false
		d.texts("message", message(a), message(b))
	default:
		x, errA := Parse(a.Text)
		y, errB := Parse(b.Text)
		if errA == nil && errB == nil {
			d.values("", x, y)
		}
	}
	if len(d.Changes)+d.More == 0 && !r.Alike(a, b) {
		d.add(Change{Kind: Changed, A: whole(a.String()), B: whole(b.String())})
	}
	return d.Diff
}

// nearest returns the smallest diff with any of the outputs that an expectation accepts.
func nearest(several Output, diff func(Output) Diff) (best Diff) {
	least := math.MaxInt
	for _, one := range several.Alternatives() {
		d := diff(one)
		size := len(d.Changes) + d.More
		if len(d.Changes) > 0 && d.Changes[0].Path == "" && d.Changes[0].Kind != Reordered {
			size += math.MaxInt32 // it has nothing in common
		}
		if size < least {
			best, least = d, size
		}
	}
	return best
}

// Alike reports whether two outputs are equal under the rule, with its tolerance.
// Unlike Accepts, it takes neither for an expectation.
func (r Rule) Alike(a, b Output) bool {
	a.Comparator, b.Comparator = "", ""
	return a == b || r.Key(a) == r.Key(b) || r.Tolerance > 0 && a.Outcome == Returned && r.Accepts(a, b)
}

type differ struct {
	Diff
	rule  Rule
	limit int
}

func (d *differ) full() bool { return len(d.Changes) >= d.limit }

func (d *differ) add(c Change) {
	if d.full() {
		d.More++
	} else {
		d.Changes = append(d.Changes, c)
	}
}

// report adds a change between whole values, of which one may be absent.
func (d *differ) report(path string, kind ChangeKind, a, b Value, note string) {
	c := Change{Path: path, Kind: kind, Note: note}
	if kind != Added && !d.full() {
		c.A = whole(a.Literal())
	}
	if kind != Removed && !d.full() {
		c.B = whole(b.Literal())
	}
	d.add(c)
}

func (d *differ) key(v Value) string { return d.rule.normal(v, !d.rule.StrictNumbers).String() }

func (d *differ) alike(a, b Value) bool {
	return d.key(a) == d.key(b) || d.rule.Tolerance > 0 && d.rule.Accepts(a.Output(), b.Output())
}

var kindNames = [...]string{
	Null: "null", Bool: "boolean", Int: "integer", Float: "float", Complex: "complex", String: "string", Bytes: "bytes",
	List: "list", Tuple: "tuple", Set: "set", Map: "map", Object: "object", Marker: "marker",
}

func (d *differ) values(path string, a, b Value) {
	numbers := func(v Value) bool { return v.Kind == Int || v.Kind == Float }
	// Containers are compared item by item below.
	if len(a.Items) == 0 || len(b.Items) == 0 || a.Kind == Complex {
		if d.alike(a, b) {
			return
		}
	}
	sequences := a.isSequence() && b.isSequence()
	if a.Kind != b.Kind && (!sequences || !d.rule.TuplesAsLists) && (!numbers(a) || !numbers(b) || d.rule.StrictNumbers) {
		d.report(path, OtherKind, a, b, kindNames[a.Kind]+" → "+kindNames[b.Kind])
		if !sequences {
			return
		}
	}
	switch {
	case a.Kind == Set || sequences && d.rule.IgnoreOrder:
		d.bags(path, a, b)
	case sequences:
		d.sequences(path, a.Items, b.Items)
	case a.paired():
		d.fields(path, a, b)
	case a.Kind == String || a.Kind == Bytes || a.Kind == Int && b.Kind == Int && min(len(a.Text), len(b.Text)) > 2*contextRunes:
		d.texts(path, a, b)
	case numbers(a):
		d.report(path, Changed, a, b, distance(a, b))
	default:
		d.report(path, Changed, a, b, "")
	}
}

// distance says how far b is from a, where that is a finite number.
func distance(a, b Value) string {
	if a.isNaN() || b.isNaN() || math.IsInf(a.Number, 0) || math.IsInf(b.Number, 0) {
		return ""
	}
	by := new(big.Rat).Sub(b.exact(), a.exact())
	if by.IsInt() && by.Num().IsInt64() {
		return fmt.Sprintf("by %+d", by.Num().Int64())
	}
	if f, _ := by.Float64(); !math.IsInf(f, 0) {
		return fmt.Sprintf("by %+.3g", f)
	}
	return ""
}

var identifier = lazy.Regexp(`^[\pL_][\pL\d_]*$`)

func index(path string, i int) string { return path + "[" + strconv.Itoa(i) + "]" }

func field(path string, key Value) string {
	if key.Kind == String && utf8.RuneCountInString(key.Text) <= 64 && identifier().MatchString(key.Text) {
		return path + "." + key.Text
	}
	return path + "[" + whole(key.Literal()).Part + "]"
}

func (d *differ) fields(path string, a, b Value) {
	places, paired := map[string][]int{}, make([]bool, len(b.Items))
	for i := 0; i < len(b.Items); i += 2 {
		key := d.key(b.Items[i])
		places[key] = append(places[key], i)
	}
	next := 0
	for i := 0; i < len(a.Items); i += 2 {
		at, key := -1, d.key(a.Items[i])
		for next < len(paired) && paired[next] {
			next += 2
		}
		if found := places[key]; len(found) > 0 && !paired[found[0]] {
			at, places[key] = found[0], found[1:]
		} else if next < len(paired) && d.rule.Tolerance > 0 && d.alike(a.Items[i], b.Items[next]) {
			at = next // keys are in order, so a near one comes next
		}
		if at < 0 {
			d.report(field(path, a.Items[i]), Removed, a.Items[i+1], Value{}, "")
			continue
		}
		paired[at] = true
		d.values(field(path, a.Items[i]), a.Items[i+1], b.Items[at+1])
	}
	for i := 0; i < len(b.Items); i += 2 {
		if !paired[i] {
			d.report(field(path, b.Items[i]), Added, Value{}, b.Items[i+1], "")
		}
	}
}
