package draw

import (
	"strings"
	"unicode/utf8"
)

// signs are the workbench's own characters beyond ASCII. None joins a neighbour.
const signs = "│─·…≠Δ✓✗×█░╭╰┬◇●›"

// StringWidth is the Ruler's, with a short cut for ASCII, signs and styles,
// which is nearly all of a frame.
func (p *Pen) StringWidth(text string) (width int) {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c >= ' ' && c < 0x7f:
			width++
		case strings.HasPrefix(text[i:], "\x1b["):
			for i += 2; i < len(text) && text[i] >= '0' && text[i] <= ';'; {
				i++
			}
			if i == len(text) || text[i] != 'm' {
				return p.Ruler.StringWidth(text)
			}
		default:
			r, size := utf8.DecodeRuneInString(text[i:])
			if !p.narrowSigns || !strings.ContainsRune(signs, r) {
				return p.Ruler.StringWidth(text)
			}
			width, i = width+1, i+size-1
		}
	}
	return width
}

// Left cuts or pads text to exactly width cells.
func (p *Pen) Left(text string, width int) string {
	if spare := width - p.StringWidth(text); spare >= 0 && width > 0 {
		return text + strings.Repeat(" ", spare)
	}
	return p.Ruler.Left(text, width)
}

// Right is Left with the padding first.
func (p *Pen) Right(text string, width int) string {
	if spare := width - p.StringWidth(text); spare >= 0 && width > 0 {
		return strings.Repeat(" ", spare) + text
	}
	return p.Ruler.Right(text, width)
}
