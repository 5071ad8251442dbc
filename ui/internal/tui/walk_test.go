package tui

import (
	"flag"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
)

var (
	long   = flag.Bool("long", false, "let walks try every choice, and the shared keys on every screen")
	frames = flag.String("frames", "", "a folder in which each walk leaves the screens, menus and prompts that it met")
)

// walker presses every key that is offered, and follows it into whatever that opens.
type walker struct {
	*user
	seen map[string]bool
	// path has the keys that led here.
	path []string
	met  strings.Builder
	// local keeps the walk off the matrix, and off the keys that all screens have.
	local bool
	// refused says that the last key is not for the walker's role.
	refused bool
	// barren has the code of the choices that opened nothing in an earlier walk, and did not refuse either.
	barren map[uintptr]bool
}

// walk fails for a key that shows nothing, and for an empty screen or pane that names no key.
func (u *user) walk(barren map[uintptr]bool) { (&walker{user: u, barren: barren}).run() }

// noGuest is the role of the owner.
const noGuest action.Role = 0

// walkHere walks a screen that takes work to reach, in a role that cannot spoil that work.
func (u *user) walkHere(role action.Role) *user {
	own := u.session
	u.session = own.Admit(u.Context(), action.Caller{Name: "walker", Guest: role})
	(&walker{user: u, local: true, barren: map[uintptr]bool{}}).run()
	u.session = own
	return u
}

func (w *walker) run() {
	w.seen = map[string]bool{}
	w.Setenv("TMPDIR", w.TempDir())
	w.Setenv("XDG_STATE_HOME", w.TempDir())
	if w.visit(); *frames != "" {
		write(w, filepath.Join(*frames, filepath.Base(w.Name())+".ans"), w.met.String())
	}
}

func (w *walker) first(what ...any) bool {
	key := fmt.Sprint(what...)
	defer func() { w.seen[key] = true }()
	return !w.seen[key]
}

func (w *walker) complain(format string, args ...any) {
	w.Errorf("after %q: %s\n%s", w.path, fmt.Sprintf(format, args...), w.screen())
}

func signature(bindings []binding) (text string) {
	for _, b := range bindings {
		text += b.keys + either(b.hint == "" || !*long, ",", ":hinted,")
	}
	return text
}

// visit tries the keys of the menu, the prompt or the screen that is open, unless it has met their like.
func (w *walker) visit() {
	if w.first("picture", w.top().crumb(), w.menu != nil && w.first("menu", w.menu.title), w.footer()) {
		fmt.Fprintf(&w.met, "=== %s\n%s\n", strings.Join(w.path, " "), strings.Join(w.frame(), "\n"))
	}
	switch {
	case w.menu != nil:
		w.visitMenu()
	case w.prompt != nil:
		w.visitPrompt()
	default:
		w.visitScreen()
	}
}

func (w *walker) visitMenu() {
	choices := slices.DeleteFunc(slices.Clone(w.menu.choices), binding.isHeading)
	if w.menu.title == "Keys" || !w.first("menu", w.menu.title, signature(choices)) {
		return
	}
	taken := []string{"j", "k", "q"}
	for _, b := range choices {
		if b.keys == "" {
			continue
		}
		if slices.Contains(taken, b.keys) {
			w.complain("%s has two meanings in this menu", b.keys)
		}
		taken = append(taken, b.keys)
		// Choices that share their code, such as the dimensions, differ only in what they set.
		if code := reflect.ValueOf(b.run).Pointer(); *long || !w.barren[code] && w.first("choice", code) {
			w.barren[code] = !w.try(b.keys)
		}
	}
	w.tryUnbound()
}

func (w *walker) visitPrompt() {
	p := w.prompt
	if !w.first("prompt", p.label, signature(w.hints())) {
		return
	}
	for _, b := range w.hints() {
		// Enter would take what is suggested, such as to index the JDK, which is for other tests.
		if b.firstKey() != "enter" || p.placeholder == "" {
			w.try(b.firstKey())
		}
	}
	w.tryUnbound()
}

func (w *walker) visitScreen() {
	w.checkAdvice()
	own := w.top().bindings()
	if _, isMatrix := w.top().(*matrixScreen); isMatrix && w.local || !w.first(fmt.Sprintf("%T", w.top()), signature(own), fmt.Sprint(w.extent())) {
		return
	}
	if _, typing := w.top().(editor); typing {
		own = append(own, w.editorHelp())
	} else {
		for _, b := range w.globalBindings() {
			if _, hidden := bound(own, b.firstKey()); !hidden && (*long || !w.local && w.first("global", b.keys) || dependsOnTheScreen(b)) {
				own = append(own, b)
			}
		}
	}
	keys := map[string]bool{}
	for _, b := range slices.DeleteFunc(own, binding.isHeading) {
		for key := range strings.FieldsSeq(b.keys) {
			if keys[key] {
				w.complain("%s is bound twice", key)
			}
			keys[key] = true
		}
		key, _, _ := strings.Cut(b.firstKey(), "-9")
		if w.try(key) && w.refused && b.hint != "" {
			w.complain("the footer offers %s, which this role may not use", key)
		}
	}
	w.tryUnbound()
}

// extent tells screens of one kind apart by whether they have no row or some, and a matrix also by its lack of systems.
func (w *walker) extent() (rows, systems bool) {
	if s, ok := w.top().(interface{ mainGrid() *draw.Grid }); ok {
		rows = s.mainGrid().Rows > 0
	}
	m := w.nearestMatrix()
	_, isMatrix := w.top().(*matrixScreen)
	return rows, isMatrix && len(m.Systems) > 0
}

func dependsOnTheScreen(b binding) bool { return b.keys == "y" || b.keys == "Y" }

func (w *walker) tryUnbound() {
	restore := w.checkpoint()
	defer restore()
	w.frame()
	w.send(tea.KeyPressMsg{Code: tea.KeyF9})
	if w.idle(); !strings.Contains(w.screen(), "f9 ") {
		w.complain("a key that is not bound is not answered")
	}
}

// try presses a key, and comes back from wherever it led. It reports whether that was anywhere, or the key refused.
func (w *walker) try(key string) (led bool) {
	restore := w.checkpoint()
	top, menu, prompt, before := w.top(), w.menu, w.prompt, w.frame()
	w.path = append(w.path, key)
	if w.press(key); slices.Equal(before, w.frame()) && !w.quit {
		w.complain("the key shows nothing")
	}
	refused := strings.HasPrefix(w.notice.text, action.ErrDenied.Error())
	if led = w.notice.failed; !w.quit && (!slices.Contains(w.stack[:len(w.stack)-1], w.top()) && w.top() != top || w.menu != nil && w.menu != menu || w.prompt != nil && w.prompt != prompt) {
		led = true
		w.visit()
	} else {
		w.checkAdvice()
	}
	restore()
	w.path, w.refused = w.path[:len(w.path)-1], refused
	return led
}

// checkAdvice holds a screen without rows, and any pane, to showing something, and the former to naming a key that works.
func (w *walker) checkAdvice() {
	if _, typing := w.top().(editor); typing || w.menu != nil || w.prompt != nil {
		return
	}
	body := w.pen.Fill(w.top().view(w.width, w.bodyHeight()), w.width, w.bodyHeight())
	_, filled := w.top().(interface{ find(int, int) })
	for _, widget := range w.widgets() {
		area := widget.Sub(bodyOrigin)
		if widget.Grid != nil {
			filled = filled || widget.Grid.Rows > 0
			continue
		}
		inside := ""
		for _, line := range body[area.Min.Y+1 : min(area.Max.Y, len(body))] {
			inside += ansi.Strip(ansi.Cut(line, area.Min.X, area.Max.X))
		}
		if filled = filled || widget.Focused; strings.TrimSpace(inside) == "" {
			w.complain("a pane is blank")
		}
	}
	named := regexp.MustCompile(regexp.QuoteMeta(string(w.pen.Key)) + `([^\x1b ]+)\x1b`).FindStringSubmatch(strings.Join(body, "\n"))
	if filled {
		return
	}
	if named == nil {
		w.complain("the screen is empty, and names no key")
	} else if _, works := bound(append(w.top().bindings(), w.globalBindings()...), named[1]); !works {
		w.complain("the screen names %s, which it lacks", named[1])
	}
}
