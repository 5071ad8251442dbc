package ui_test

import (
	"cmp"
	"fmt"
	"html"
	"image/color"
	"os"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
)

// A terminal's cell in pixels, and the colours of the dark theme.
const (
	cellWidth, cellHeight = 9, 18
	paper, ink            = "#14171f", "#d8dee9"
)

// photograph writes the screen as SVG, once it has stopped changing.
func (t *terminal) photograph(path string) {
	t.Helper()
	var screen string
	for last := "?"; screen != last; time.Sleep(500 * time.Millisecond) {
		last, screen = screen, t.tmux("capture-pane", "-p", "-e", "-N")
	}
	if err := os.WriteFile(path, []byte(asSVG(strings.TrimSuffix(screen, "\n"))), 0o644); err != nil {
		t.Fatal(err)
	}
}

// asSVG places each word by its column, so that the picture lines up in any monospaced font.
func asSVG(screen string) string {
	styled := uv.NewStyledString(screen)
	area := styled.Bounds()
	cells := uv.NewScreenBuffer(area.Dx(), area.Dy())
	styled.Draw(cells, area)
	var fills, texts strings.Builder
	for y := range area.Dy() {
		fmt.Fprintf(&texts, `<text y="%d">`, y*cellHeight+14)
		eachRun(cells, y, fillOf, func(fill string, x int, run []string) {
			fmt.Fprintf(&fills, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, x*cellWidth, y*cellHeight, len(run)*cellWidth, cellHeight, fill)
		})
		eachRun(cells, y, penOf, func(pen string, x int, run []string) {
			fmt.Fprintf(&texts, `<tspan x="%d"%s>%s</tspan>`, x*cellWidth, strings.TrimPrefix(pen, ` fill="`+ink+`"`), html.EscapeString(strings.Join(run, "")))
		})
		texts.WriteString("</text>\n")
	}
	width, height := (area.Dx()+2)*cellWidth, (area.Dy()+1)*cellHeight
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d">
<rect width="100%%" height="100%%" rx="6" fill="%s"/>
<g transform="translate(%d %[4]d)" fill="%s" font-family="DejaVu Sans Mono,Menlo,Liberation Mono,monospace" font-size="15">
%s
%s</g>
</svg>
`, width, height, paper, cellWidth, ink, &fills, &texts)
}

// eachRun calls draw for the neighbouring cells of a line that look alike. An empty look is not drawn.
func eachRun(cells uv.ScreenBuffer, y int, lookOf func(*uv.Cell) string, draw func(look string, x int, run []string)) {
	for x := 0; x < cells.Width(); {
		look, start := lookOf(cells.CellAt(x, y)), x
		var run []string
		for ; x < cells.Width() && lookOf(cells.CellAt(x, y)) == look; x++ {
			run = append(run, cells.CellAt(x, y).Content)
		}
		if look != "" {
			draw(look, start, run)
		}
	}
}

func fillOf(cell *uv.Cell) string {
	if _, back := coloursOf(cell); back != paper {
		return back
	}
	return ""
}

func penOf(cell *uv.Cell) string {
	if strings.TrimSpace(cell.Content) == "" {
		return ""
	}
	front, _ := coloursOf(cell)
	if cell.Style.Attrs&uv.AttrBold != 0 {
		return ` fill="` + front + `" font-weight="bold"`
	}
	return ` fill="` + front + `"`
}

func coloursOf(cell *uv.Cell) (front, back string) {
	hex := func(c color.Color) string {
		if c == nil {
			return ""
		}
		r, g, b, _ := c.RGBA()
		return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
	}
	front, back = cmp.Or(hex(cell.Style.Fg), ink), cmp.Or(hex(cell.Style.Bg), paper)
	if cell.Style.Attrs&uv.AttrReverse != 0 {
		return back, front
	}
	return front, back
}
