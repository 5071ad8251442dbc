package config

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"srmlab/themes"
)

const themeExtension = ".toml"

func isPath(theme string) bool {
	return strings.ContainsRune(theme, filepath.Separator) || strings.HasSuffix(theme, themeExtension)
}

// ThemeFolder is where the user's themes are found by name.
func (c Config) ThemeFolder() string { return filepath.Join(filepath.Dir(c.Path), "themes") }

func (c Config) themeNames() (names []string) {
	if c.Path == "" {
		return nil
	}
	entries, _ := os.ReadDir(c.ThemeFolder()) // most users have no such folder
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), themeExtension); ok && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, name)
		}
	}
	return names
}

// Themes returns the palettes in the user's folder, and an error for each file that is none.
func (c Config) Themes() (palettes []themes.Palette, faults []error) {
	for _, name := range c.themeNames() {
		if p, err := c.Theme(name); err != nil {
			faults = append(faults, err)
		} else {
			palettes = append(palettes, p)
		}
	}
	return palettes, faults
}

// Theme returns a palette by path, or by its name in the user's folder, or a built-in one.
func (c Config) Theme(name string) (themes.Palette, error) { return c.theme(name, nil) }

// theme reads a palette as the base of the files in extending.
func (c Config) theme(name string, extending []string) (themes.Palette, error) {
	path := filepath.Join(c.ThemeFolder(), name+themeExtension)
	if isPath(name) {
		path = filepath.Clean(name)
	}
	// A user's dark.toml replaces the built-in dark, and may extend it.
	switch own, builtIn := c.themeNames(), themes.Names(); {
	case slices.Contains(builtIn, name) && (!slices.Contains(own, name) || slices.Contains(extending, path)):
		return themes.Named(name)
	case slices.Contains(extending, path):
		return themes.Palette{}, fmt.Errorf("%s is its own base; end the chain at dark or light", path)
	case !isPath(name) && !slices.Contains(own, name):
		return themes.Palette{}, fmt.Errorf("there is no theme %q; there are %s, and any NAME.toml in %s", name, strings.Join(append(builtIn, own...), ", "), c.ThemeFolder())
	}
	settings, err := read(path)
	if err != nil {
		return themes.Palette{}, err
	}
	for _, s := range settings {
		if _, ok := s.value.(string); !ok || len(s.key) > 1 {
			return themes.Palette{}, s.Errorf(`%s does not fit a theme, whose lines are like accent = "#7cb7ff", under no table`, s.key)
		}
	}
	name = strings.TrimSuffix(filepath.Base(path), themeExtension)
	p, err := c.base(name, settings, append(extending, path))
	if err != nil {
		return p, err
	}
	p.Name = name
	for _, s := range settings {
		if s.name() != "base" {
			if err := p.Set(s.name(), s.value.(string)); err != nil {
				return p, s.Errorf("%w", err)
			}
		}
	}
	return p, nil
}

// base returns the palette that a file extends: the one it names, or its built-in namesake, or dark.
func (c Config) base(name string, settings []setting, extending []string) (themes.Palette, error) {
	at := slices.IndexFunc(settings, func(s setting) bool { return s.name() == "base" })
	if at < 0 {
		if name == themes.Mono || !slices.Contains(themes.Names(), name) {
			name = "dark"
		}
		return themes.Named(name)
	}
	s := settings[at]
	if name = s.value.(string); isPath(name) {
		name = beside(s.File, name)
	}
	p, err := c.theme(name, extending)
	switch {
	case err != nil:
		return p, s.Errorf("%w", err)
	case p.Text == "":
		return p, s.Errorf("%s has no colours to extend; take dark or light", name)
	}
	return p, nil
}
