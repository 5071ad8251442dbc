package bundle

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"srmlab/cube/lazy"
)

// maxName bounds a name of a file or folder, before its number and its ending.
const maxName = 64

var (
	unportable = lazy.Regexp(`[^\w.+=@-]+`)
	// Windows keeps these names for devices, whatever their ending.
	device = lazy.Regexp(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// names gives out paths that every file system takes, and that differ in more than their case.
type names map[string]int

// in returns a new path in a folder, which is as like the name as it can be.
func (taken names) in(folder, name, ending string) string {
	stem := unportable().ReplaceAllString(strings.TrimSuffix(name, ending), "_")
	stem = cmp.Or(strings.Trim(stem[:min(len(stem), maxName)], ".-"), "_")
	if device().MatchString(stem) {
		stem = "_" + stem
	}
	free := path.Join(folder, stem+ending)
	for first := strings.ToLower(free); taken[strings.ToLower(free)] > 0; {
		taken[first]++
		free = path.Join(folder, fmt.Sprintf("%s-%d%s", stem, taken[first], ending))
	}
	taken[strings.ToLower(free)] = 1
	return free
}

// Namer gives files their places below a folder of a bundle, and keeps their names where that is safe.
type Namer struct {
	taken   names
	folders map[[2]string]string
}

// Place returns a new path for a file, whose own has slashes and may lead anywhere.
func (n *Namer) Place(folder, file string) string {
	if n.taken == nil {
		n.taken, n.folders = names{}, map[[2]string]string{}
	}
	parts := strings.Split(strings.TrimPrefix(path.Clean(file), "/"), "/")
	for _, part := range parts[:len(parts)-1] {
		key := [2]string{folder, part}
		if n.folders[key] == "" {
			n.folders[key] = n.taken.in(folder, part, "")
		}
		folder = n.folders[key]
	}
	ending := path.Ext(file)
	if len(ending) < 2 || len(ending) > 10 || unportable().MatchString(ending) {
		ending = ""
	}
	return n.taken.in(folder, parts[len(parts)-1], ending)
}
