// Package themes embeds the workbench's colour palettes.
package themes

import (
	"embed"
	"fmt"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/alecthomas/chroma/v2/styles"

	"srmlab/cube/lazy"
)

//go:embed *.toml
var files embed.FS

// Mono names the palette that has no colour.
const Mono = "mono"

// Palette gives a colour, as #rrggbb, to each role on the screen.
type Palette struct {
	Name string
	// Background and Text apply when the palette is chosen rather than detected.
	Background, Text string
	Dim, Border      string
	Accent, Oracle   string
	Pass, Fail, Warn string
	// Row is the background of the cursor's row.
	Row string
	// Syntax names a Chroma style.
	Syntax string
}

// Names lists the built-in palettes.
func Names() []string { return []string{"dark", "light", "colorblind-dark", "colorblind-light", Mono} }

// Named returns a built-in palette.
func Named(name string) (Palette, error) {
	p := Palette{Name: name}
	if name == Mono {
		return p, nil
	}
	data, err := files.ReadFile(name + ".toml")
	if err != nil {
		return p, fmt.Errorf("there is no theme %q; there are %s", name, strings.Join(Names(), ", "))
	}
	err = toml.Unmarshal(data, &p)
	return p, err
}

// Following returns the palette that auto or colorblind stands for on a
// terminal's background, and false for any other name.
func Following(name string, light bool) (string, bool) {
	family, follows := map[string]string{"auto": "", "colorblind": "colorblind-"}[name]
	switch {
	case !follows:
		return name, false
	case light:
		return family + "light", true
	}
	return family + "dark", true
}

var hexColour = lazy.Regexp(`^#([0-9a-f]{3}){1,2}$`)

// Set gives a role, named as in a theme file, a colour or a Chroma style.
func (p *Palette) Set(role, value string) error {
	value = strings.ToLower(strings.TrimSpace(value))
	field := map[string]*string{
		"background": &p.Background, "text": &p.Text, "dim": &p.Dim, "border": &p.Border, "accent": &p.Accent,
		"oracle": &p.Oracle, "pass": &p.Pass, "fail": &p.Fail, "warn": &p.Warn, "row": &p.Row, "syntax": &p.Syntax,
	}[role]
	switch {
	case field == nil:
		return fmt.Errorf("a theme has no %q; it has base, background, text, dim, border, accent, oracle, pass, fail, warn, row and syntax", role)
	case field == &p.Syntax:
		if styles.Registry[value] == nil {
			return fmt.Errorf("there is no syntax style %q; there are %s", value, strings.Join(styles.Names(), ", "))
		}
	case !hexColour().MatchString(value):
		return fmt.Errorf(`%s is %q, which is no colour; write one as "#rrggbb" or "#rgb"`, role, value)
	case len(value) == len("#rgb"):
		value = string([]byte{'#', value[1], value[1], value[2], value[2], value[3], value[3]})
	}
	*field = value
	return nil
}
