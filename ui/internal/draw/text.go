package draw

import (
	"fmt"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/alecthomas/chroma/v2/styles"
	"github.com/charmbracelet/x/ansi"

	"srmlab/ui/internal/show"
)

const (
	// maxHighlighted bounds the source that is worth the lexer's time, in bytes.
	maxHighlighted = 128 << 10
	// maxLine bounds the part of a source line that is shown, to about 2000 bytes.
	maxLine = 64
)

// Highlight returns the lines of a source, in colour.
func (p *Pen) Highlight(source, language string) []string {
	lines := show.Lines(source)
	for i, line := range lines {
		lines[i] = show.Start(line, maxLine)
	}
	if lexer := lexers.Get(language); lexer != nil && !p.Colourless() && len(source) <= maxHighlighted {
		if tokens, err := chroma.Tokenise(lexer, nil, strings.Join(lines, "\n")+"\n"); err == nil {
			lines = p.highlight(tokens)
		}
	}
	return lines
}

// Listing folds styled lines to a width, so that no code is hidden, and may number them.
func (p *Pen) Listing(lines []string, width int, numbered bool) []string {
	listing, _ := p.Fold(lines, width, numbered)
	return listing
}

// Fold is Listing that also gives, for each row, the number of the line that starts on it, or 0.
func (p *Pen) Fold(lines []string, width int, numbered bool) (listing []string, starts []int) {
	digits := 0
	if numbered {
		digits = len(fmt.Sprint(len(lines)))
	}
	for i, line := range lines {
		plain := ansi.Strip(line)
		gutter, room := fmt.Sprintf(" %*d ", digits, i+1), max(8, width-digits-2)
		if !numbered {
			gutter = " "
		}
		indent := min(len(plain)-len(strings.TrimLeft(plain, " "))+2, room/3)
		for at := 0; at == 0 || plain != ""; {
			part := p.Truncate(plain, room, "")
			if space := strings.LastIndex(part, " "); part != plain && space > len(part)/2 {
				part = part[:space+1]
			}
			size := max(1, p.StringWidth(part))
			listing = append(listing, p.Dim.On(gutter)+p.TruncateLeft(p.Truncate(line, at+size, ""), at, "")+ansi.ResetStyle)
			if starts = append(starts, 0); at == 0 {
				starts[len(starts)-1] = i + 1
				gutter, room = fmt.Sprintf("%*s", p.StringWidth(gutter)+indent, "↳ "), room-indent
			}
			if at, plain = at+size, plain[len(part):]; part == "" {
				break
			}
		}
	}
	return listing, starts
}

func (p *Pen) highlight(tokens []chroma.Token) (lines []string) {
	style := styles.Get(p.Palette.Syntax)
	paints := map[chroma.TokenType]Paint{}
	var line strings.Builder
	for _, token := range tokens {
		ink, known := paints[token.Type]
		if colour := style.Get(token.Type).Colour; !known && colour.IsSet() && colour != style.Get(chroma.Text).Colour && token.Type != chroma.Error {
			ink = paint(lipgloss.NewStyle().Foreground(lipgloss.Color(colour.String())))
		}
		paints[token.Type] = ink
		for part := range strings.Lines(token.Value) {
			text, ended := strings.CutSuffix(part, "\n")
			if line.WriteString(ink.On(text)); ended {
				lines = append(lines, line.String())
				line.Reset()
			}
		}
	}
	return lines
}

// Wrapped breaks a user's text into safe lines of at most width cells, and
// stops after limit lines.
func (p *Pen) Wrapped(text string, width, limit int) (lines []string) {
	if most := 8 * (width + 1) * limit; len(text) > most {
		text = strings.ToValidUTF8(text[:most], "")
	}
	for _, line := range show.Lines(text) {
		lines = append(lines, strings.Split(p.Hardwrap(line, max(width, 2), true), "\n")...)
	}
	return lines[:min(len(lines), limit)]
}

// Paragraph wraps safe text between words, with a margin on both sides.
func (p *Pen) Paragraph(text string, paint Paint, width int) (lines []string) {
	for line := range strings.SplitSeq(p.Wrap(text, max(1, width-2), ""), "\n") {
		lines = append(lines, " "+paint.On(line))
	}
	return lines
}
