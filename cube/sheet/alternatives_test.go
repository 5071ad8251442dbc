package sheet

import (
	"slices"
	"strings"
	"testing"

	"srmlab/cube/value"
)

func TestABarSeparatesAlternativesOnlyAtTheTop(t *testing.T) {
	for _, c := range []struct {
		text string
		of   Type
		want []string
	}{
		{"4 | -4 | !ValueError", "long", []string{"4", "-4", "!ValueError"}},
		{"4|-4|4", "", []string{"4", "-4"}},
		{"True | true", "", []string{"true"}},
		{`"a | b" | ['|'] | None`, "", []string{`"a | b"`, `["|"]`, "null"}},
		{`"a\" | b"`, "", []string{`"a\" | b"`}},
		{"!KeyError | raises a.b.Bad: it's a | b", "", []string{"!KeyError", "!a.b.Bad: it's a | b"}},
		{"!ValueError: a | 4", "", []string{"!ValueError: a | 4"}},
		{`!"ValueError: a | b" | 4`, "", []string{"!ValueError: a | b", "4"}},
		{"a|b", "String", []string{`"a|b"`}},
		{"|", "String", []string{`"|"`}},
		{"a|b | c | !Bad", "String", []string{`"a|b"`, `"c"`, "!Bad"}},
		{"it's | ok", "String", []string{`"it's"`, `"ok"`}},
		{"[a | b]", "String", []string{`"[a | b]"`}},
	} {
		o, err := ParseExpected(c.text, c.of)
		if err != nil {
			t.Errorf("%s: %v", c.text, err)
			continue
		}
		var got []string
		for _, one := range o.Alternatives() {
			if got = append(got, one.String()); !(value.Rule{}).Accepts(*o, one) {
				t.Errorf("%s does not accept %s", c.text, one)
			}
		}
		if !slices.Equal(got, c.want) || (value.Rule{}).Accepts(*o, value.Of("other").Output()) {
			t.Errorf("%s reads as %q, want %q and nothing else", c.text, got, c.want)
		}
		if again, err := ParseExpected(o.Exact(), c.of); err != nil || *again != *o {
			t.Errorf("%s is spelled %s, which reads as %v, %v", c.text, o.Exact(), again, err)
		}
		if again, ok := value.ParseExact(o.Exact()); !ok || again != *o {
			t.Errorf("%s is spelled %s, which is not exact: %v", c.text, o.Exact(), again)
		}
	}
}

func TestAlternativesAreEqualInAnyOrder(t *testing.T) {
	key := func(text string) string {
		o, _ := ParseExpected(text, "")
		return o.Key()
	}
	if key("4 | -4") != key("-4 | 4.0") || key("4 | -4") == key("4 | 5") {
		t.Error("two oracles would be compared wrongly")
	}
}

func TestBadAlternativesSayWhatIsWrong(t *testing.T) {
	many := "0"
	for n := range value.MaxAlternatives {
		many += " | 1" + strings.Repeat("0", n)
	}
	for text, want := range map[string]string{
		"4 |": "lacks a value", "| 4": "lacks a value", "4 || 5": "lacks a value", "4 | four": "`four`", "[4 | 5]": "not a literal", many: "at most 100",
	} {
		if _, err := ParseExpected(text, "long"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s gives %v, want %s", text, err, want)
		}
	}
}

func TestACallMayAcceptSeveralValues(t *testing.T) {
	calls, err := ParseCalls("f(1 | 2) -> 4 | -4; f(2) -> 5 # or 6 | 7")
	if err != nil {
		t.Fatal(err)
	}
	s, err := Reader{}.Calls(calls)
	if err != nil || s[0].Expected.Text != "4 | -4" || s[0].Arguments[0].Kind != Expression || s[1].Expected.Text != "5" {
		t.Errorf("got %+v, %v", s, err)
	}
}
