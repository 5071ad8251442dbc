package draw

import "fmt"

// Scroll is a position in lines of text.
type Scroll struct {
	Top, page int
}

// Move scrolls. View keeps the position within the text.
func (s *Scroll) Move(rows, _ int) { s.Top += rows }

// Page returns the number of lines in view.
func (s *Scroll) Page() int { return max(1, s.page) }

// View returns the lines in view, and which they are if that is not all.
func (s *Scroll) View(lines []string, height int) (shown []string, position string) {
	s.page = max(height, 0)
	s.Top = max(0, min(s.Top, len(lines)-height))
	shown = append(shown, lines[s.Top:min(len(lines), s.Top+s.page)]...)
	if len(shown) < len(lines) {
		position = fmt.Sprintf(" · %d–%d of %d", s.Top+1, s.Top+len(shown), len(lines))
	}
	return shown, position
}
