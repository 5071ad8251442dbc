package tui

import (
	"math/rand"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
)

// pointAt returns the place of the first text on the screen.
func (u *user) pointAt(text string, button tea.MouseButton) tea.Mouse {
	u.Helper()
	for y, line := range strings.Split(u.screen(), "\n") {
		if before, _, ok := strings.Cut(line, text); ok {
			return tea.Mouse{X: u.pen.StringWidth(before), Y: y, Button: button}
		}
	}
	u.Fatalf("%q is not on the screen:\n%s", text, u.screen())
	return tea.Mouse{}
}

// clicks on a text, long after any earlier click.
func (u *user) clicks(text string, times int) *user {
	u.Helper()
	u.clicked.when = time.Time{}
	at := u.pointAt(text, tea.MouseLeft)
	for range times {
		u.send(tea.MouseClickMsg(at))
		u.idle()
		u.clicked.when = time.Now().Add(time.Hour) // however slow the machine is
	}
	return u
}

func (u *user) rolls(text string, button tea.MouseButton, mod tea.KeyMod) *user {
	u.Helper()
	at := u.pointAt(text, button)
	at.Mod = mod
	u.send(tea.MouseWheelMsg(at))
	u.idle()
	return u
}

func TestClicksSelectOpenAndGoBack(t *testing.T) {
	u := onSamples(t, 100, 30)
	u.clicks("gcd", 1).sees("─ gcd ─").misses("› gcd").clicks("gcd", 1).sees("samples › gcd")
	if u.clicks("≠ -4", 1).press("y"); u.pasteboard != "-4" {
		t.Errorf("the click picked %q", u.pasteboard)
	}
	// The first of these clicks opens the cell, and the second must not open what then lies there.
	if u.clicks("≠ -4", 2); len(u.stack) != 3 {
		t.Errorf("a double click led to:\n%s", u.screen())
	}
	u.clicks("samples", 1).sees("4 abstractions").press("g").clicks("gcd", 2).sees("samples › gcd")
	u.clicks("esc back", 1).clicks("s sort", 1).sees("Sort by").clicks("samples", 1).misses("Sort by")
	u.clicks("s sort", 1).clicks("name", 1).misses("Sort by").press("g", "y")
	if rows := u.top().(*overview).rows; rows[0].Name > rows[1].Name || rows[1].Name > rows[2].Name || rows[2].Name > rows[3].Name {
		t.Errorf("the menu's choice did not sort:\n%s", u.screen())
	}
	u.press(":", "go to").clicks("go to gcd", 1).sees("samples › gcd")
	u.options.Mouse = false
	if u.clicks("samples", 1).sees("samples › gcd"); u.View().MouseMode != tea.MouseModeNone {
		t.Error("the terminal is asked for the mouse although it is off")
	}
}

func TestTheWheelScrollsWhatIsUnderThePointer(t *testing.T) {
	u := onStudy(t, 80, 24, "calls.txt", "f(1)\nf(2)\nf(3)\nf(4)\nf(5)", "systems/a.py", "def f(x):\n"+strings.Repeat("    x += 1\n", 60))
	s := u.top().(*matrixScreen)
	if u.rolls("def f", tea.MouseWheelDown, 0).sees("4–").misses("def f"); s.panes.focus != 0 || s.grid.Row != 0 {
		t.Errorf("the wheel moved the focus to %d, and the cursor to %d", s.panes.focus, s.grid.Row)
	}
	u.clicks("x += 1", 1).press("down").sees("5–")
	if u.rolls("f(1)", tea.MouseWheelDown, 0).sees("line 4/5"); s.panes.focus != 1 {
		t.Errorf("the focus went to %d", s.panes.focus)
	}
	u.clicks("f(2)", 1).press("down").sees("line 3/5")
	column := s.grid.Column
	if u.rolls("f(1)", tea.MouseWheelUp, tea.ModShift).sees("line 3/5"); s.grid.Column != column-1 {
		t.Errorf("shift and the wheel led to column %d", s.grid.Column)
	}
	if u.rolls("f(1)", tea.MouseWheelRight, 0); s.grid.Column != column {
		t.Errorf("the sideways wheel led to column %d", s.grid.Column)
	}
	u.press("?").rolls("Explore", tea.MouseWheelDown, 0).misses("Explore")
}

func TestACrumbDoesNotDiscardWhatIsTyped(t *testing.T) {
	onSamples(t, 80, 24).press("enter", "A", "p", "def f").clicks("samples", 1).sees("is not added yet").press("esc").sees("def f")
}

// Wherever the pointer goes, on whatever screen, no frame breaks and nothing panics.
func TestRandomClicks(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("SRMLAB_PYTHON", "none")
	keys := strings.Fields(`enter enter esc esc tab : : ctrl+y y ctrl+t p K t = s T ?`)
	buttons := []tea.MouseButton{tea.MouseWheelUp, tea.MouseWheelDown, tea.MouseWheelLeft, tea.MouseWheelRight}
	r, u := rand.New(rand.NewSource(1)), onSamples(t, 80, 24)
	for range 600 {
		at := tea.Mouse{X: r.Intn(u.width + 2), Y: r.Intn(u.height + 1), Button: tea.MouseLeft}
		switch n := r.Intn(40); {
		case n == 0:
			u.send(tea.WindowSizeMsg{Width: 30 + r.Intn(140), Height: 8 + r.Intn(40)})
		case n < 10:
			u.hit(keys[r.Intn(len(keys))])
		case n < 20:
			at.Button = buttons[r.Intn(len(buttons))]
			u.send(tea.MouseWheelMsg(at))
		default:
			u.send(tea.MouseClickMsg(at))
		}
		u.idle()
		u.leaving = false
	}
}
