package config

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"srmlab/cube/lazy"
)

// Rebinding moves what a key does by default to other keys, or to none.
type Rebinding struct {
	Place
	// Screen is empty for every screen.
	Screen string
	From   string
	To     []string
}

func (c *Config) addRebinding(s setting) (err error) {
	r := Rebinding{Place: s.Place}
	if len(s.key) == 3 {
		r.Screen = s.key[1]
	}
	if r.From, err = parseKey(s.name()); err != nil {
		return s.Errorf("%w. On the left stands the key that does it by default, as ? lists it", err)
	}
	for _, v := range s.list() {
		text, ok := v.(string)
		if !ok {
			return s.Errorf(`%s takes a key in quotes, a list of them, or [] for none`, s.name())
		}
		key, err := parseKey(text)
		if err != nil {
			return s.Errorf("%w", err)
		}
		r.To = append(r.To, key)
	}
	for _, other := range c.Keys {
		if other.Screen == r.Screen && other.From == r.From {
			return s.Errorf("%s is moved on line %d already; keep one", r.From, other.Line)
		}
	}
	c.Keys = append(c.Keys, r)
	return nil
}

var (
	modified = lazy.Regexp(`^(?i)(ctrl|alt|shift)[+-](.+)$`)
	namedKey = lazy.Regexp(`^(enter|tab|space|esc|backspace|delete|insert|up|down|left|right|home|end|pgup|pgdown|f[1-9]|f1[0-2])$`)
)

// parseKey spells a key as the terminal library reports it.
func parseKey(text string) (string, error) {
	key, held := text, map[string]bool{}
	for m := modified().FindStringSubmatch(key); m != nil; m = modified().FindStringSubmatch(key) {
		key, held[strings.ToLower(m[1])] = m[2], true
	}
	r, size := utf8.DecodeRuneInString(key)
	switch single := size == len(key) && size > 0 && unicode.IsPrint(r); {
	case key == " ":
		key = "space"
	case !single:
		if key = strings.ToLower(key); !namedKey().MatchString(key) {
			return "", fmt.Errorf("%q is no key; write one such as x, X, ctrl+x, alt+x, f5, enter, space, pgdown or shift+tab", text)
		}
	case held["shift"] && !unicode.IsLetter(r):
		return "", fmt.Errorf("%q depends on the keyboard; write the character that it types", text)
	case held["ctrl"] || held["alt"]:
		key, held["shift"] = strings.ToLower(key), held["shift"] || !held["ctrl"] && unicode.IsUpper(r)
	case held["shift"]:
		key, held["shift"] = strings.ToUpper(key), false
	}
	for _, modifier := range slices.Backward([]string{"ctrl", "alt", "shift"}) {
		if held[modifier] {
			key = modifier + "+" + key
		}
	}
	if key == "ctrl+c" {
		return "", fmt.Errorf("%s always cancels or quits; choose another key", key)
	}
	if same := map[string]string{"ctrl+i": "tab", "ctrl+m": "enter", "ctrl+[": "esc"}[key]; same != "" {
		return "", fmt.Errorf("most terminals send %s as %s; choose another key", key, same)
	}
	return key, nil
}
