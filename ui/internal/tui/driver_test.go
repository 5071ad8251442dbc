package tui

import (
	"context"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"srmlab/ui/internal/action"
)

var spaces = regexp.MustCompile(` +`)

// user drives the workbench as Bubble Tea does, and waits for idle rather than for time.
type user struct {
	testing.TB
	*app
	replies chan tea.Msg
	pending int
	quit    bool
	// pasteboard is what was last copied.
	pasteboard string
	// checked is the last frame, whose lines need no second check.
	checked []string
}

func start(t testing.TB, session *action.Session, width, height int) *user {
	return startWith(t, session, usual, width, height)
}

var usual = Options{Theme: "dark", Mouse: true}

func startWith(t testing.TB, session *action.Session, options Options, width, height int) *user {
	t.Cleanup(func() { check(t, session.Close()) })
	return attend(t, session, options, width, height)
}

// attend is startWith for a session that someone else closes.
func attend(t testing.TB, session *action.Session, options Options, width, height int) *user {
	ctx, cancel := context.WithCancel(t.Context())
	u := &user{TB: t, app: newApp(ctx, session, options), replies: make(chan tea.Msg, 256)}
	u.patience = time.Hour
	t.Cleanup(func() {
		cancel()
		u.work.Lock()
		defer u.work.Unlock()
	})
	u.launch(u.Init())
	u.send(tea.WindowSizeMsg{Width: width, Height: height})
	u.idle()
	return u
}

func (u *user) launch(cmd tea.Cmd) {
	if cmd != nil {
		u.pending++
		go func() { u.replies <- cmd() }()
	}
}

func (u *user) send(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.BatchMsg:
		for _, cmd := range msg {
			u.launch(cmd)
		}
	case tea.WindowSizeMsg, tea.ModeReportMsg:
		u.checked = nil
		u.update(msg)
	case tea.QuitMsg:
		u.quit = true
	default:
		if reflect.TypeOf(msg) == reflect.TypeOf(tea.SetClipboard("")()) {
			u.pasteboard = reflect.ValueOf(msg).String()
		}
		u.update(msg)
	}
}

func (u *user) update(msg tea.Msg) {
	_, cmd := u.Update(msg)
	u.launch(cmd)
	u.checkFrame()
}

// checkFrame holds every frame of every test to the size of the terminal, and
// to no control sequence but colours.
func (u *user) checkFrame() {
	u.Helper()
	lines := u.frame()
	if len(u.stack) == 0 || u.width < minWidth || u.height < minHeight {
		return
	}
	if len(lines) != u.height {
		u.Fatalf("the frame has %d lines, not %d", len(lines), u.height)
	}
	checked := u.checked
	u.checked = lines
	for y, line := range lines {
		if y < len(checked) && line == checked[y] {
			continue
		}
		if u.pen.StringWidth(line) != u.width {
			u.Fatalf("this line is %d wide, not %d: %q", u.pen.StringWidth(line), u.width, line)
		}
		if hasControls(line) {
			u.Fatalf("this line holds a control character: %q", line)
		}
	}
}

// hasControls reports whether a line has any control character but those of colours.
func hasControls(line string) bool {
	for i, part := range strings.Split(line, "\x1b[") {
		if rest, isColour := strings.CutPrefix(strings.TrimLeft(part, "0123456789;"), "m"); i > 0 && !isColour ||
			strings.ContainsFunc(rest, func(r rune) bool { return r < ' ' || r >= 0x7f && r < 0xa0 }) {
			return true
		}
	}
	return false
}

// until handles replies until the condition holds.
func (u *user) until(condition func() bool) {
	u.Helper()
	for !condition() {
		if u.pending == 0 {
			u.Fatalf("the workbench is idle on:\n%s", u.screen())
		}
		select {
		case msg := <-u.replies:
			u.pending--
			u.send(msg)
		case <-time.After(2 * time.Minute):
			u.Fatalf("the workbench hangs on:\n%s", u.screen())
		}
	}
}

func (u *user) idle() {
	u.Helper()
	u.until(func() bool { return u.pending == 0 })
}

var namedKeys = map[string]rune{
	"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "space": tea.KeySpace, "backspace": tea.KeyBackspace,
	"up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight, "pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown,
	"home": tea.KeyHome, "end": tea.KeyEnd, "delete": tea.KeyDelete, "f1": tea.KeyF1,
}

// hit sends keys without waiting. A word that names no key is typed.
func (u *user) hit(keys ...string) {
	for _, key := range keys {
		if code, ok := namedKeys[key]; ok {
			u.send(tea.KeyPressMsg{Code: code})
		} else if key == "shift+tab" {
			u.send(tea.KeyPressMsg{Code: tea.KeyTab, Mod: tea.ModShift})
		} else if letter, ok := strings.CutPrefix(key, "ctrl+"); ok {
			u.send(tea.KeyPressMsg{Code: rune(letter[0]), Mod: tea.ModCtrl})
		} else {
			for _, r := range key {
				u.send(tea.KeyPressMsg{Code: r, Text: string(r)})
			}
		}
	}
}

func (u *user) press(keys ...string) *user {
	u.Helper()
	u.hit(keys...)
	u.idle()
	return u
}

func (u *user) screen() string { return ansi.Strip(strings.Join(u.frame(), "\n")) }

// squeezed is the screen with each run of spaces as one.
func (u *user) squeezed() string { return spaces.ReplaceAllString(u.screen(), " ") }

func (u *user) sees(texts ...string) *user {
	u.Helper()
	for _, text := range texts {
		if !strings.Contains(u.squeezed(), text) {
			u.Fatalf("%q is not on the screen:\n%s", text, u.screen())
		}
	}
	return u
}

func (u *user) misses(texts ...string) *user {
	u.Helper()
	for _, text := range texts {
		if strings.Contains(u.squeezed(), text) {
			u.Fatalf("%q is on the screen:\n%s", text, u.screen())
		}
	}
	return u
}
