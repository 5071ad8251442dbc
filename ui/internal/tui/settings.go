package tui

import (
	"fmt"
	"strconv"
)

// settingsMenu makes the choices of a menu that comes back after each change.
type settingsMenu struct {
	*app
	// again opens the menu with the cursor on the choice that has a key.
	again func(key string)
}

func (s settingsMenu) switched(key, help string, change func()) binding {
	return binding{key, "", help, func() {
		change()
		s.again(key)
	}}
}

// typed asks for a value, which read stores if it is valid. An empty text is never a mistake.
func (s settingsMenu) typed(key, label, now, about string, read func(text string) bool) binding {
	again := func() { s.again(key) }
	return binding{key, "", label + ": " + s.pen.Cut(now, 36), func() {
		s.ask(&prompt{label: label, placeholder: now, about: about, cancelled: again, submit: func(text string) {
			if !read(text) && text != "" {
				s.fail("%s is not %s", text, about)
				return
			}
			s.prompt = nil
			again()
		}}, "")
	}}
}

func (s settingsMenu) seed(key string, seed *uint64) binding {
	return s.typed(key, "seed", fmt.Sprint(*seed), "a whole number from 0", func(text string) bool {
		given, err := strconv.ParseUint(text, 10, 64)
		if err == nil {
			*seed = given
		}
		return err == nil
	})
}
