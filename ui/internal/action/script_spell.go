package action

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"srmlab/cube/lazy"
	"srmlab/ui/internal/show"
)

// scriptWidth is the longest line on which a call or a list is left whole.
const scriptWidth = 100

// numericFlags are the flags whose values a script writes without quotes.
var numericFlags = strings.Fields(`--adapters --candidates --clones --confidence --evaluations --k --largest --limit --max-tokens --patches
	--repeats --repetition --repetitions --resamples --row --sample --samples --seed --temperature --top`)

var decimal = lazy.Regexp(`^(0|[1-9]\d*)(\.\d+)?$`)

// String spells a call in Starlark.
func (c call) String() string {
	var parts []string
	for _, text := range c.Flags[:c.Arguments] {
		parts = append(parts, starlarkText(text))
	}
	for _, o := range c.options() {
		parts = append(parts, ScriptName(o.flag)+"="+o.String())
	}
	if c.Input != "" {
		parts = append(parts, "input="+starlarkText(c.Input))
	}
	return enclosed(ScriptName(c.Command)+"(", parts, ")", "")
}

func (o option) String() string {
	values := o.values
	if o.flag == "--k" && len(values) == 1 {
		values = strings.Split(values[0], ",")
	}
	items := make([]string, len(values))
	for i, v := range values {
		switch key, rest, _ := strings.Cut(v, "="); {
		case o.flag == "--tag":
			items[i] = starlarkText(key) + ": " + starlarkText(rest)
		case slices.Contains(numericFlags, o.flag) && decimal().MatchString(v):
			items[i] = v
		default:
			items[i] = starlarkText(v)
		}
	}
	switch {
	case len(items) == 0:
		return "True"
	case o.flag == "--tag":
		return enclosed("{", items, "}", "    ")
	case len(items) == 1:
		return items[0]
	}
	return enclosed("[", items, "]", "    ")
}

// enclosed puts items on one line if they fit, and otherwise each on its own. A last text of many lines may start on the first.
func enclosed(open string, items []string, end, indent string) string {
	whole := open + strings.Join(items, ", ") + end
	first, _, broken := strings.Cut(whole, "\n")
	if hanging := strings.HasSuffix(first, `"""\`) || strings.HasSuffix(first, `'''\`) || strings.Contains(first, `input=r`); utf8.RuneCountInString(first) <= scriptWidth-3*len(indent) && (!broken || hanging) {
		return whole
	}
	return open + "\n" + indent + "    " + strings.Join(items, ",\n"+indent+"    ") + ",\n" + indent + end
}

// starlarkText returns the most readable literal that is exactly a text, and is safe on a terminal.
func starlarkText(text string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	lines := strings.Contains(strings.TrimSuffix(text, "\n"), "\n") || strings.HasSuffix(text, "\n") && len(text) > scriptWidth/2
	hidden := func(r rune) bool { return !unicode.IsPrint(r) && (!lines || r != '\n' && r != '\t') }
	quote := `"`
	if lines {
		quote = `"""`
	}
	clashes := func() bool { return strings.Contains(text, quote) || strings.HasSuffix(text, quote[:1]) }
	if clashes() {
		if quote = strings.ReplaceAll(quote, `"`, "'"); clashes() {
			quote = strings.ReplaceAll(quote, "'", `"`)
		}
	}
	if strings.Contains(text, `\`) && !clashes() && !strings.ContainsFunc(text, hidden) && !strings.HasSuffix(text, `\`) {
		return "r" + quote + text + quote
	}
	var out strings.Builder
	if out.WriteString(quote); lines {
		out.WriteString("\\\n")
	}
	escapesQuotes := clashes()
	for _, r := range text {
		switch at := strings.IndexRune("\n\t\r", r); {
		case r == '\\' || r == rune(quote[0]) && escapesQuotes:
			out.WriteString(`\` + string(r))
		case !hidden(r):
			out.WriteRune(r)
		case at >= 0:
			out.WriteString(`\` + "ntr"[at:at+1])
		case r > 0xFFFF:
			fmt.Fprintf(&out, `\U%08x`, r)
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return out.String() + quote
}

// comment spells any text as a comment, in lines of a readable length.
func comment(text string) (lines string) {
	line := "#"
	for word := range strings.FieldsSeq(show.Text(text)) {
		if len(line)+len(word) >= scriptWidth && line != "#" {
			lines, line = lines+line+"\n", "#"
		}
		line += " " + word
	}
	return lines + line + "\n"
}
