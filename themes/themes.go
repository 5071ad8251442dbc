// Package themes embeds the workbench's colour palettes.
package themes

import (
	"embed"
	"encoding/json"
	"fmt"
)

//go:embed *.json
var files embed.FS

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

// Named returns the palette dark or light.
func Named(name string) (Palette, error) {
	p := Palette{Name: name}
	data, err := files.ReadFile(name + ".json")
	if err != nil {
		return p, fmt.Errorf("there is no theme %q; there are dark and light", name)
	}
	err = json.Unmarshal(data, &p)
	return p, err
}
