// Package show makes users' text safe for a terminal, and fits it into columns.
package show

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"srmlab/cube/lazy"
	"srmlab/cube/value"
)

// Text returns text on one line, with visible escapes for whatever a terminal
// would act on.
func Text(text string) string {
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		switch i := strings.IndexRune("\n\r\t", r); {
		case !unsafe(r) || r == utf8.RuneError:
			out.WriteRune(r)
		case i >= 0:
			out.WriteString([]string{`\n`, `\r`, `\t`}[i])
		case r < 0x100:
			fmt.Fprintf(&out, `\x%02x`, r)
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return out.String()
}

func unsafe(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// Lines is Text for text whose line ends and tabs are layout.
func Lines(text string) []string {
	lines := strings.Split(strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")
	for i, line := range lines {
		lines[i] = Text(strings.ReplaceAll(line, "\t", "    "))
	}
	return lines
}

// Start returns Text of no more of text than a line of the given width could
// show, so that a huge value costs no more than a small one.
func Start(text string, width int) string {
	if limit := 32 * (width + 1); len(text) > limit {
		text = strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return Text(text)
}

// Output spells an output for a grid. Each outcome has its own sign, so that
// none rests on colour.
func Output(o value.Output) string {
	switch o.Outcome {
	case value.Returned:
		return o.Text
	case value.Exception:
		kind := o.ExceptionType()
		return "! " + kind[strings.LastIndex(kind, ".")+1:]
	case value.OneOf:
		var each []string
		for _, one := range o.Alternatives() {
			each = append(each, Output(one))
		}
		return strings.Join(each, " | ")
	case value.Timeout:
		return "⧗ timeout"
	case value.Crash:
		return "↯ crash"
	case value.CompileError:
		return "⊘ compile-error"
	case value.Skipped:
		return "» skipped"
	}
	return "… missing"
}

// Count spells a number of things whose plural ends in s.
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s") || strings.HasSuffix(noun, "ch"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

var modifiedEmoji = lazy.Regexp(`[^\x00-\x1f][\x{fe0f}\x{1f3fb}-\x{1f3ff}]\x{20e3}?`)

// WithoutEmojiModifiers draws an emoji that has a skin tone or a presentation
// selector as its plain form, in the same width. Versions of tmux disagree on
// how wide the modified ones are.
func WithoutEmojiModifiers(text string) string {
	if !strings.Contains(text, "\ufe0f") && !strings.Contains(text, "\xf0\x9f\x8f") {
		return text
	}
	return modifiedEmoji().ReplaceAllStringFunc(text, func(emoji string) string {
		base, _ := utf8.DecodeRuneInString(emoji)
		return Ruler{ansi.GraphemeWidth}.Left(string(base), ansi.StringWidth(emoji))
	})
}

// Ruler measures text as a terminal does. Terminals that join emoji need
// ansi.GraphemeWidth, and the others ansi.WcWidth.
type Ruler struct{ ansi.Method }

// Truncate is the method's own, which returns early for any text that fits by
// its graphemes, and so needs one that does not.
func (r Ruler) Truncate(text string, width int, tail string) string {
	if r.StringWidth(text) <= width {
		return text
	}
	return r.Method.Truncate(text+strings.Repeat(" ", width+1), width, tail)
}

// Cut shortens text to width cells, between characters, and marks the cut.
func (r Ruler) Cut(text string, width int) string {
	if width <= 0 {
		return ""
	}
	return r.Truncate(text, width, "…")
}

// Left cuts or pads text to exactly width cells.
func (r Ruler) Left(text string, width int) string {
	text = r.Cut(text, width)
	return text + strings.Repeat(" ", max(0, width-r.StringWidth(text)))
}

// Right is Left with the padding first.
func (r Ruler) Right(text string, width int) string {
	text = r.Cut(text, width)
	return strings.Repeat(" ", max(0, width-r.StringWidth(text))) + text
}
