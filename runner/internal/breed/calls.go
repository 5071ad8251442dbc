package breed

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/syntax"
	"srmlab/cube/value"
	"srmlab/runner/internal/vary"
)

// calls breeds tests that call one function once.
type calls struct {
	operation string
	shapes    []*vary.Shape
	// arities has the number of arguments of each example, or else the declared one.
	arities  []int
	examples [][]value.Value
	pool     vary.Pool
	// languages and guarded are as in vary.Maker.
	languages []string
	guarded   bool
	// twins are the pairs of parameters that are equally long in every example.
	twins [][2]int
	// costs counts, for each parameter and magnitude, the calls that ended and those that timed out.
	costs map[[2]int][2]int
}

// call is a test of calls.
type call struct {
	*calls
	arguments []value.Value
}

// function returns nil unless the subject has one operation, which its tests mostly call once, on literals.
func function(s Subject) *calls {
	operations := s.Interface.Operations
	if len(operations) > 1 || syntax.ImportedClass(s.Systems[0].Language, s.Systems[0].Source) != "" {
		return nil
	}
	b := &calls{costs: map[[2]int][2]int{}, guarded: s.Preconditions != nil}
	var declared []sheet.Type
	if len(operations) == 1 {
		b.operation, declared = operations[0].Name, operations[0].Parameters
	}
	if !b.takeExamples(s) || b.operation == "" || b.operation == s.Interface.Name && b.examples == nil {
		return nil
	}
	if b.arities == nil {
		b.arities = []int{len(declared)}
		b.examples = slices.DeleteFunc(quotedCalls(s.Systems[0].Source, b.operation), func(arguments []value.Value) bool { return len(arguments) != len(declared) })
	}
	for i := range slices.Max(b.arities) {
		shape, literal := vary.ShapeOf("")
		if i < len(declared) {
			shape, literal = vary.ShapeOf(declared[i])
		}
		if !literal && len(b.examples) == 0 {
			return nil
		}
		b.shapes = append(b.shapes, shape)
	}
	if b.shapes == nil {
		return nil
	}
	for _, arguments := range b.examples {
		b.learnShapes(arguments)
	}
	b.findTwins()
	b.languages = s.languages()
	for _, system := range s.Systems[:min(len(s.Systems), maxPooled)] {
		b.pool.AddSource(system.Language, system.Source)
	}
	for _, code := range s.Preconditions {
		b.pool.AddSource("python", code)
	}
	return b
}

// takeExamples reads the calls of the sheets, and reports whether they look like a function's.
func (b *calls) takeExamples(s Subject) bool {
	single, several := 0, 0
	for _, rows := range s.Sheets {
		count := 0
		for _, row := range rows {
			switch {
			case row.Target.Kind == sheet.Script:
				b.pool.AddSource(row.Target.Language, row.Target.Text)
			case row.Operation == sheet.Create && row.Target.Kind == sheet.Subject && row.Arguments == nil:
			case row.Operation == sheet.Create || b.operation != "" && !sheet.SameName(row.Operation, b.operation):
				return false
			default:
				b.operation, count = row.Operation, count+1
				if arguments, plain := row.Literals(); plain {
					b.examples, b.arities = append(b.examples, arguments), append(b.arities, len(arguments))
				}
			}
		}
		if count == 1 {
			single++
		} else if count > 1 {
			several++
		}
	}
	return single >= several
}

func (b *calls) learnShapes(arguments []value.Value) {
	for i, v := range arguments {
		b.shapes[i].Learn(v)
	}
}

func (b *calls) findTwins() {
	for i := range slices.Min(b.arities) {
		for j := range i {
			unlike := func(arguments []value.Value) bool {
				m, has := vary.Length(arguments[i])
				n, hasToo := vary.Length(arguments[j])
				return !has || !hasToo || m != n
			}
			if len(b.examples) >= 2 && !slices.ContainsFunc(b.examples, unlike) {
				b.twins = append(b.twins, [2]int{j, i})
			}
		}
	}
}

func (b *calls) maker(r *rand.Rand, beside []value.Value) vary.Maker {
	return vary.Maker{Rand: r, Pool: &b.pool, Near: vary.Around(beside...), Languages: b.languages, Guarded: b.guarded}
}

// New draws each argument with an eye on those before it.
func (b *calls) New(r *rand.Rand) Test {
	return b.affordable(r, func() []value.Value {
		arguments := make([]value.Value, b.arities[r.IntN(len(b.arities))])
		for i := range arguments {
			arguments[i] = b.maker(r, arguments[:i]).New(b.shapes[i])
		}
		return b.matched(r, arguments, r.IntN(len(b.shapes)))
	})
}

// matched mostly gives the twins of a parameter its length.
func (b *calls) matched(r *rand.Rand, arguments []value.Value, leading int) []value.Value {
	for _, pair := range b.twins {
		from, to := pair[0], pair[1]
		if to == leading {
			from, to = to, from
		}
		if size, has := vary.Length(arguments[from]); has && r.IntN(8) > 0 {
			arguments[to] = b.maker(r, nil).Resized(b.shapes[to], arguments[to], size)
		}
	}
	return arguments
}

// magnitude puts values that should cost about the same into one class.
func magnitude(v value.Value) int {
	size := 0.0
	if n, isNumber := v.Real(); isNumber {
		size = n.Number
	} else if length, has := vary.Length(v); has {
		size = float64(length)
	}
	class := 1 + int(min(math.Log2(1+math.Abs(size))/2, 12))
	if size < 0 {
		return -class
	}
	return class
}

// affordable draws again, more often the more that calls of such magnitudes have timed out.
func (b *calls) affordable(r *rand.Rand, draw func() []value.Value) Test {
	for tries := 1; ; tries++ {
		arguments, risk := draw(), 0.0
		for i, v := range arguments {
			cost := b.costs[[2]int{i, magnitude(v)}]
			risk = max(risk, float64(cost[1])/float64(cost[0]+cost[1]+1))
		}
		if r.Float64() >= math.Sqrt(risk) || tries == 5 {
			return call{b, arguments}
		}
	}
}

// Adopt takes a sheet's first call on literals.
func (b *calls) Adopt(s sheet.Sheet) Test {
	for _, row := range s {
		if arguments, plain := row.Literals(); plain && sheet.SameName(row.Operation, b.operation) && slices.Contains(b.arities, len(arguments)) {
			return call{b, arguments}
		}
	}
	return nil
}

// Learn notes what is dear and, where there are no examples, what the function takes.
func (b *calls) Learn(t Test, rows []cube.Result, fruitful bool) {
	arguments := t.(call).arguments
	for i, v := range arguments {
		key := [2]int{i, magnitude(v)}
		cost := b.costs[key]
		if rows[0].Outcome == value.Timeout {
			cost[1]++
		} else {
			cost[0]++
		}
		b.costs[key] = cost
	}
	if len(b.examples) == 0 && fruitful && rows[0].Outcome == value.Returned {
		b.learnShapes(arguments)
	}
}

func (c call) Sheet() sheet.Sheet {
	row := sheet.Row{Operation: c.operation}
	for _, v := range c.arguments {
		row.Arguments = append(row.Arguments, sheet.Cell{Kind: sheet.Literal, Text: v.Literal()})
	}
	return sheet.Sheet{row}
}

func (c call) Without(dropped func(int) bool) Test {
	if dropped(0) {
		return nil
	}
	return c
}

func (c call) Changed(r *rand.Rand) Test {
	return c.affordable(r, func() []value.Value {
		arguments := slices.Clone(c.arguments)
		for more := len(arguments) > 0; more; more = r.IntN(3) == 0 {
			at, other := r.IntN(len(arguments)), r.IntN(len(arguments))
			maker := c.maker(r, slices.Delete(slices.Clone(arguments), at, at+1))
			switch alike := at != other && c.shapes[at].Takes(arguments[other]); {
			case alike && r.IntN(8) == 0:
				arguments[at] = arguments[other]
			case alike && r.IntN(5) == 0 && c.shapes[other].Takes(arguments[at]):
				// The same chance changes both alike, which keeps a relation between them.
				seed := r.Uint64()
				for _, i := range []int{at, other} {
					maker.Rand = rand.New(rand.NewPCG(seed, 0))
					arguments[i] = maker.Changed(c.shapes[i], arguments[i])
				}
			default:
				arguments[at] = maker.Changed(c.shapes[at], arguments[at])
			}
			arguments = c.matched(r, arguments, at)
		}
		return arguments
	})
}

func (c call) Crossed(r *rand.Rand, other Test) Test {
	arguments, theirs := slices.Clone(c.arguments), other.(call).arguments
	for i := range min(len(arguments), len(theirs)) {
		if r.IntN(2) == 0 {
			arguments[i] = theirs[i]
		}
	}
	return call{c.calls, c.matched(r, arguments, 0)}
}

// Larger grows one argument or all of them.
func (c call) Larger(r *rand.Rand, factor int) Test {
	arguments, grown, all := slices.Clone(c.arguments), -1, r.IntN(3) == 0
	for _, i := range r.Perm(len(arguments)) {
		own := rand.New(rand.NewPCG(r.Uint64(), 0))
		if larger, grew := c.maker(own, nil).Larger(c.shapes[i], arguments[i], factor); grew && (grown < 0 || all) {
			arguments[i], grown = larger, i
		}
	}
	if grown < 0 {
		return nil
	}
	return call{c.calls, c.matched(r, arguments, grown)}
}

// Smaller takes turns among the arguments.
func (c call) Smaller() iter.Seq[Test] {
	return func(yield func(Test) bool) {
		nexts := make([]func() (value.Value, bool), len(c.arguments))
		for i, v := range c.arguments {
			next, stop := iter.Pull(vary.Smaller(c.shapes[i], v))
			defer stop()
			nexts[i] = next
		}
		for going := true; going; {
			going = false
			for i, next := range nexts {
				if smaller, more := next(); more {
					if going = true; !yield(c.with(i, smaller)) {
						return
					}
				}
			}
		}
	}
}

// with replaces an argument by a smaller one, and cuts its twins to match.
func (c call) with(at int, v value.Value) Test {
	arguments := slices.Clone(c.arguments)
	arguments[at] = v
	was, _ := vary.Length(c.arguments[at])
	size, _ := vary.Length(v)
	for _, pair := range c.twins {
		for side, i := range pair {
			if length, _ := vary.Length(arguments[i]); pair[1-side] == at && length == was {
				arguments[i] = vary.Maker{}.Resized(c.shapes[i], arguments[i], size)
			}
		}
	}
	return call{c.calls, arguments}
}
