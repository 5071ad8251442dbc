// Package config reads the user's settings: defaults of flags, keys and themes.
//
// A file becomes a list of Settings, each of which knows its line. What flags
// and keys exist is known to the front ends, which check the Settings against
// them and so can name the line of a mistake.
package config

import (
	"cmp"
	_ "embed" // for the starter
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"srmlab/ui/internal/paths"
)

// Starter is a config file in which every line is a comment.
//
//go:embed starter.toml
var Starter string

// Config is the content of a config file.
type Config struct {
	// Path is where the file is, or would be.
	Path     string
	Found    bool
	Defaults []Default
	Keys     []Rebinding
}

// Default is the value that a flag has when the command line does not give it.
type Default struct {
	Place
	// Command is a path such as "oracle vote", or empty for every command.
	Command, Flag string
	// Values has several only for a flag that may be repeated.
	Values []string
}

// Load reads the file that SRMLAB_CONFIG names, or else the user's own, which
// need not exist. The result has its Path even with an error.
func Load(getenv func(string) string) (Config, error) {
	named := getenv("SRMLAB_CONFIG")
	c := Config{Path: cmp.Or(named, usualPath(getenv))}
	if c.Path == "" {
		return c, nil
	}
	settings, err := read(c.Path)
	switch c.Found = !errors.Is(err, fs.ErrNotExist); {
	case !c.Found && named != "":
		return c, fmt.Errorf("SRMLAB_CONFIG names %s, which does not exist; srmlab config --init makes it", named)
	case !c.Found:
		return c, nil
	}
	for i := 0; i < len(settings) && err == nil; i++ {
		err = c.add(settings[i])
	}
	return c, err
}

func usualPath(getenv func(string) string) string {
	folder := getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(folder) {
		home, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		folder = filepath.Join(home, ".config")
	}
	return filepath.Join(folder, "srmlab", "config.toml")
}

func (c *Config) add(s setting) error {
	switch section, depth := s.key[0], len(s.key); {
	case depth == 1 && (section == "theme" || section == "mouse"):
		return c.addDefault(s, "open")
	case section == "defaults" && depth == 2:
		return c.addDefault(s, "")
	case section == "defaults" && depth > 2:
		return s.Errorf("the defaults of one command go under [commands.%s]", strings.Join(s.key[1:depth-1], "."))
	case section == "commands" && depth > 2:
		return c.addDefault(s, strings.Join(s.key[1:depth-1], " "))
	case section == "keys" && (depth == 2 || depth == 3):
		return c.addRebinding(s)
	}
	return s.Errorf("there is no setting %s; there are theme and mouse, and the tables [defaults], [commands.NAME], [keys] and [keys.SCREEN]", s.key)
}

func (c *Config) addDefault(s setting, command string) error {
	d := Default{Place: s.Place, Command: command, Flag: strings.ReplaceAll(strings.TrimLeft(s.name(), "-"), "_", "-")}
	for _, v := range s.list() {
		switch v := v.(type) {
		case string:
			if d.Flag == "theme" && isPath(v) {
				v = beside(c.Path, v)
			}
			d.Values = append(d.Values, v)
		case bool, int64:
			d.Values = append(d.Values, fmt.Sprint(v))
		case float64:
			d.Values = append(d.Values, strconv.FormatFloat(v, 'f', -1, 64))
		default:
			return s.Errorf("%s takes a text in quotes, a number, true or false, or a list of those", d.Flag)
		}
	}
	for _, other := range c.Defaults {
		if other.Command == d.Command && other.Flag == d.Flag {
			return s.Errorf("%s is set on line %d already; keep one", d.Flag, other.Line)
		}
	}
	c.Defaults = append(c.Defaults, d)
	return nil
}

// beside resolves a path that is written in a file.
func beside(file, path string) string {
	if path = paths.ExpandHome(path); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(file), path)
}
