package tui

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/config"
)

// keymap is the user's changes to the keys. An action is known by its default
// key, so a screen declares its bindings without regard to them.
type keymap []config.Rebinding

// family is a screen that others are built on. Each of those has keys of its own,
// which are known only once it is open.
type family interface{ familyName() string }

func (*tableScreen) familyName() string { return "table" }

func (*textScreen) familyName() string { return "text" }

// namedScreens returns an empty screen of each kind, by its name in the config file.
func namedScreens(a *app) map[string]screen {
	return map[string]screen{
		"overview": &overview{app: a}, "matrix": &matrixScreen{app: a, m: &query.Matrix{}}, "sheet": &sheetScreen{app: a, m: &query.Matrix{}},
		"pivot": &pivotScreen{app: a}, "tree": &treeScreen{app: a}, "table": &tableScreen{app: a}, "text": &textScreen{app: a},
		"review": &reviewScreen{app: a}, "sheet-editor": &sheetEditor{app: a}, "source-editor": &sourceEditor{app: a}, "console": &console{app: a},
		"mutants": &mutantList{app: a}, "search": &searchForm{app: a}, "matches": &foundScreen{app: a},
	}
}

func screenName(s screen) string {
	if s, ok := s.(family); ok {
		return s.familyName()
	}
	for name, kind := range namedScreens(nil) {
		if reflect.TypeOf(kind) == reflect.TypeOf(s) {
			return name
		}
	}
	return ""
}

// on returns the rebindings in force on a screen, by default key. An editor has only its own.
func (k keymap) on(s screen) map[string]config.Rebinding {
	if len(k) == 0 {
		return nil
	}
	name, moved := screenName(s), map[string]config.Rebinding{}
	_, typing := s.(editor)
	for _, r := range k {
		if _, taken := moved[r.From]; r.Screen == "" && !typing && !taken || r.Screen != "" && r.Screen == name {
			moved[r.From] = r
		}
	}
	// Many give this key to find. Code search then yields it, and is left to the palette.
	const search = "ctrl+f"
	if _, placed := moved[search]; !placed && slices.ContainsFunc(slices.Collect(maps.Values(moved)), func(r config.Rebinding) bool {
		return slices.Contains(r.To, search)
	}) {
		moved[search] = config.Rebinding{From: search}
	}
	return moved
}

// keyed returns bindings with the keys that the user has on the screen on top.
func (a *app) keyed(bindings []binding) []binding {
	moved := keymap(a.options.Keys).on(a.top())
	if len(moved) == 0 {
		return bindings
	}
	bindings = slices.Clone(bindings)
	for i, b := range bindings {
		var keys []string
		for key := range strings.FieldsSeq(b.keys) {
			if r, ok := moved[key]; ok {
				keys = append(keys, r.To...)
			} else {
				keys = append(keys, key)
			}
		}
		bindings[i].keys = strings.Join(keys, " ")
	}
	return bindings
}

// keyFor spells, for a message, the user's key for what a key does by default.
func (a *app) keyFor(key string) string {
	return cmp.Or(a.keyed([]binding{{keys: key}})[0].firstKey(), "the command palette")
}

// defaultKeys returns what each key does on a screen, before any rebinding.
func (a *app) defaultKeys(s screen) map[string]string {
	bindings, does := s.bindings(), map[string]string{}
	if _, typing := s.(editor); !typing {
		bindings = append(bindings, a.globalBindings()...)
	}
	for _, b := range slices.Backward(bindings) {
		for key := range strings.FieldsSeq(b.keys) {
			does[key] = b.help
		}
	}
	return does
}

// clash returns an error if the user's keys give one key two meanings on a screen.
func (a *app) clash(s screen) error {
	moved := keymap(a.options.Keys).on(s)
	if len(moved) == 0 {
		return nil
	}
	does, now := a.defaultKeys(s), map[string]string{}
	for key := range does {
		if _, ok := moved[key]; !ok {
			now[key] = key
		}
	}
	_, typing := s.(editor)
	where := cmp.Or(screenName(s), "this screen")
	for _, r := range slices.SortedFunc(maps.Values(moved), func(a, b config.Rebinding) int { return a.Line - b.Line }) {
		if _, bound := does[r.From]; !bound {
			continue
		}
		for _, key := range r.To {
			if typing && (key == "space" || utf8.RuneCountInString(key) == 1) {
				return r.Errorf("on %s, %s is typed as text; choose a key with ctrl or alt", where, key)
			}
			if other, taken := now[key]; taken && does[other] != does[r.From] {
				return r.Errorf("on %s, %s would be both %q and %q; choose another key, or move %q too", where, key, does[r.From], does[other], other)
			}
			now[key] = r.From
		}
	}
	return nil
}

// CheckKeys returns the first mistake in the user's keys: an unknown screen or action, or a clash.
func CheckKeys(keys []config.Rebinding) error {
	a := newApp(context.Background(), new(action.Session), Options{Keys: keys})
	screens := namedScreens(a)
	names := slices.Sorted(maps.Keys(screens))
	for _, r := range keys {
		if r.Screen != "" && screens[r.Screen] == nil {
			return r.Errorf("there is no screen %q; there are %s", r.Screen, strings.Join(names, ", "))
		}
		if _, open := screens[r.Screen].(family); !open && !slices.ContainsFunc(names, func(name string) bool {
			_, bound := a.defaultKeys(screens[name])[r.From]
			_, typing := screens[name].(editor)
			return bound && (r.Screen == name || r.Screen == "" && !typing)
		}) {
			return r.Errorf("%s does nothing on %s by default; write the default key, as ? lists it, on the left, and yours on the right. "+
				"A key that only some tables or texts have goes under [keys.table] or [keys.text]", r.From, cmp.Or(r.Screen, "any screen"))
		}
	}
	for _, name := range names {
		if err := a.clash(screens[name]); err != nil {
			return err
		}
	}
	return nil
}
