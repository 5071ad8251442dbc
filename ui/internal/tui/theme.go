package tui

import (
	"cmp"
	"slices"

	"srmlab/themes"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// repaint makes the pen for the theme, the terminal and a way to measure.
func (a *app) repaint(ruler show.Ruler) {
	name, _ := themes.Following(cmp.Or(a.options.Theme, "auto"), a.lightTerminal)
	palette, err := themes.Named(name)
	if at := slices.IndexFunc(a.options.Themes, func(p themes.Palette) bool { return p.Name == name }); at >= 0 {
		palette, err = a.options.Themes[at], nil
	}
	if a.options.NoColor {
		palette, err = themes.Named(themes.Mono)
	}
	if a.failure = cmp.Or(a.failure, err); a.pen == nil || a.pen.Palette != palette || a.pen.Ruler != ruler {
		a.pen = draw.NewPen(palette, ruler)
		a.refresh()
	}
}

func (a *app) setTheme(name string) {
	a.options.Theme = name
	a.repaint(a.pen.Ruler)
}

// themeChoices has a choice for each theme, whose help is its name.
func (a *app) themeChoices() (choices []binding) {
	names := append([]string{"auto"}, themes.Names()...)
	for _, p := range a.options.Themes {
		if !slices.Contains(names, p.Name) {
			names = append(names, p.Name)
		}
	}
	for _, name := range names {
		choices = append(choices, binding{"", "", name, func() { a.setTheme(name) }})
	}
	return choices
}

// chooseTheme offers the themes, and shows each as the cursor comes to it.
func (a *app) chooseTheme() {
	if a.options.NoColor {
		a.tell("there are no colours, since NO_COLOR is set or the terminal has none")
		return
	}
	old := a.options.Theme
	a.offer("Theme", lettered(a.themeChoices())...)
	m := a.menu
	m.cursor = max(0, slices.IndexFunc(m.choices, func(b binding) bool { return b.help == old || old != "auto" && b.help == a.pen.Palette.Name }))
	m.moved, m.cancelled = func() { m.choices[m.cursor].run() }, func() { a.setTheme(old) }
}
