package value_test

import (
	"encoding/json"
	"math"
	"math/big"
	"math/rand"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"srmlab/cube/value"
)

func output(t *testing.T, text string) value.Output {
	t.Helper()
	v, err := value.Parse(text)
	if err != nil {
		t.Fatalf("Parse(%s): %v", text, err)
	}
	return v.Output()
}

func TestSpellingsReachTheCanonicalText(t *testing.T) {
	for typed, want := range map[string]string{
		`None`: `null`, `TRUE`: `true`, `-0L`: `0`, `4l`: `4`, `1_000`: `1000`, `0x1F`: `31`, `−5`: `-5`,
		`2.`: `2.0`, `1e3`: `1000.0`, `1e22`: `1e+22`, `-0.0`: `-0.0`, `226.18800000000002f`: `226.188`,
		`float("-inf")`: `-Infinity`, `nan`: `NaN`, `1-2j`: `complex(1.0,-2.0)`,
		`-2**2`: `-4`, `2**53 + 1`: `9007199254740993`, `Long.MAX_VALUE - 3`: `9223372036854775804`,
		`“hi!”`: `"hi!"`, `'it\'s'`: `"it's"`, `"\x1b[31m\0"`: `"\u001b[31m\u0000"`, `"\d"`: `"\\d"`,
		`"\ud83d\ude00"`: `"😀"`, `"\ud83d"`: `"\ud83d"`, `"\u202e"`: `"\u202e"`,
		`b'\xff"'`: `b"\xff\x22"`, `"user".getBytes()`: `b"user"`, `new byte[]{117, -1}`: `b"u\xff"`,
		`(1,)`: `(1,)`, `((1), True)`: `(1,true)`, `set()`: `set()`, `{10, 9, -1}`: `{-1,9,10}`,
		`{"b": 1, "a": [2,],}`: `{"a":[2],"b":1}`, `Point{"y":1,"x":2}`: `Point{"x":2,"y":1}`,
		`new int[][]{{1}, {}}`: `[[1],[]]`, `(float) -1l`: `-1.0`, `java.util.Optional.of(2l)`: `2`,
		`new java.util.ArrayList<java.lang.Long>(java.util.Arrays.asList((long) 4l, (long) -1l))`: `[4,-1]`,
		`new HashMap<String, List<Long>>(Map.of("a", (ArrayList<Long>) new ArrayList<Long>()))`:   `{"a":[]}`,
	} {
		if got := output(t, typed).Text; got != want {
			t.Errorf("%s reads as %s, want %s", typed, got, want)
		}
	}
}

func TestWhatIsNoLiteralIsRefused(t *testing.T) {
	for _, text := range []string{
		``, `[1,`, `"open`, `hello`, `1 2`, `007`, `{1:2,3}`, `len([1])`, `<script>`, `10**10**10`, `1.5+1`,
		`Long.MAX_VALUE + 1`, `Integer.MAX_VALUE * 2`, `(byte) 200`, `new ArrayList<>(10)`,
		strings.Repeat("[", 100_000), strings.Repeat("-", 100_000) + "1",
	} {
		if v, err := value.Parse(text); err == nil {
			t.Errorf("%.40s reads as %.40s", text, v)
		}
	}
}

func TestEquality(t *testing.T) {
	classes := [][]string{
		{`2`, `2.0`, `complex(2,0)`}, {`0`, `-0.0`}, {`1`}, {`true`}, {`"1"`}, {`b"1"`}, {`null`}, {`"null"`},
		{`(1,2)`}, {`[1,2]`, `[1.0,2]`}, {`{1:2}`, `{1.0:2.0}`}, {`{"1":2}`}, {`A{"1":2}`, `B{"1":2.0}`}, {`A{}`}, {`B{}`},
		{`NaN`, `nan`}, {`Infinity`}, {`0.3`}, {`0.30000000000000004`}, {`{1,2.0,3}`, `{3.0,2,1}`},
		{`2**53`, `9007199254740992.0`}, {`2**53+1`}, {`10**5000`}, {`10**5000+1`}, {`1e22`, `10**22`}, {`1e23`}, {`10**23`},
	}
	for i, left := range classes {
		for j, right := range classes {
			for _, a := range left {
				for _, b := range right {
					if equal := output(t, a).Key() == output(t, b).Key(); equal != (i == j) {
						t.Errorf("%s equals %s: %v", a, b, equal)
					}
				}
			}
		}
	}
}

func TestOutcomesAreNeverMistakenForEachOther(t *testing.T) {
	outputs := []value.Output{
		output(t, `null`), output(t, `"timeout"`), value.Raised("timeout", ""), {Outcome: value.Timeout}, {Outcome: value.Crash},
		{Outcome: value.CompileError}, {Outcome: value.Skipped}, {Outcome: value.Missing},
	}
	keys := map[string]bool{}
	for _, o := range outputs {
		keys[o.Key()] = true
	}
	if len(keys) != len(outputs) {
		t.Errorf("%d outputs share %d keys", len(outputs), len(keys))
	}
}

func TestExceptionsCompareByType(t *testing.T) {
	got := value.Raised("java.lang.IllegalStateException", "empty: nothing queued")
	if got.Key() != value.Raised("java.lang.IllegalStateException", "other").Key() {
		t.Error("the message tells exceptions apart")
	}
	if !(value.Rule{}).Accepts(value.Raised("IllegalStateException", ""), got) || (value.Rule{}).Accepts(value.Raised("StateException", ""), got) {
		t.Error("an expected type must match a whole name")
	}
}

func values(depth int) *rapid.Generator[value.Value] {
	return rapid.Custom(func(t *rapid.T) value.Value {
		last := value.Object
		if depth == 0 {
			last = value.Bytes
		}
		v := value.Value{Kind: value.Kind(rapid.IntRange(0, int(last)).Draw(t, "kind"))}
		floats := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{math.NaN(), math.Inf(-1), 2}))
		switch v.Kind {
		case value.Null:
		case value.Bool:
			v.Text = rapid.SampledFrom([]string{"true", "false"}).Draw(t, "bool")
		case value.Int:
			v.Text = new(big.Int).Lsh(big.NewInt(rapid.Int64().Draw(t, "n")), rapid.UintMax(200).Draw(t, "shift")).String()
		case value.Float:
			v.Number = floats.Draw(t, "float")
		case value.Complex:
			v.Items = []value.Value{{Kind: value.Float, Number: floats.Draw(t, "re")}, {Kind: value.Float, Number: floats.Draw(t, "im")}}
		case value.String:
			v.Text = rapid.String().Draw(t, "string")
		case value.Bytes:
			v.Text = string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
		default:
			v.Items = rapid.SliceOfN(values(depth-1), 0, 4).Draw(t, "items")
			if v.Kind >= value.Map {
				v.Items = v.Items[:len(v.Items)/2*2]
			}
			if v.Kind == value.Object {
				v.Text = "Thing"
			}
		}
		return v
	})
}

func shuffled(v value.Value, r *rand.Rand) value.Value {
	items := make([]value.Value, len(v.Items))
	for i := range items {
		items[i] = shuffled(v.Items[i], r)
	}
	if v.Kind >= value.Set {
		groups := slices.Collect(slices.Chunk(items, min(2, int(v.Kind-value.Set)+1)))
		r.Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
		items = slices.Concat(groups...)
	}
	v.Items = items
	return v
}

func TestCanonicalTextProperties(t *testing.T) {
	for seed := range 3000 {
		v := values(3).Example(seed)
		text := v.String()
		if got := output(t, text).Text; got != text {
			t.Fatalf("seed %d: %s reads back as %s", seed, text, got)
		}
		if got := output(t, shuffled(v, rand.New(rand.NewSource(int64(seed)))).Literal()).Text; got != text {
			t.Fatalf("seed %d: order changes %s to %s", seed, text, got)
		}
		if !json.Valid([]byte(v.JSON())) {
			t.Fatalf("seed %d: %s is not JSON", seed, v.JSON())
		}
		if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r >= 0x7f && r < 0xa0 }) {
			t.Fatalf("seed %d: %q holds a control character", seed, text)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a":[1,2.5e3,null]}`, `(b"\x00",{1},<cycle 1>)`, `new int[]{(int) 1l}`, `“a” `, `"\ud83d\ude00"`, `2**8-1j`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, err := value.Parse(text)
		if err != nil {
			if json.Valid([]byte(text)) && strings.Count(text, "[")+strings.Count(text, "{") < 200 && strings.ToValidUTF8(text, "") == text {
				t.Fatalf("valid JSON %q is refused: %v", text, err)
			}
			return
		}
		if got := output(t, v.String()).Text; got != v.String() {
			t.Fatalf("%s reads back as %s", v, got)
		}
	})
}
