// Package paths reads the names of files as users give them. It cleans none, since a link may come before two dots.
package paths

import (
	"os"
	"path/filepath"
	"strings"
)

// From returns a path that starts at a folder as one from where that folder is named.
func From(folder, path string) string {
	if filepath.IsAbs(path) || folder == "" || folder == "." {
		return path
	}
	return folder + string(filepath.Separator) + path
}

// Resolved returns the one name of a path, as far as it exists.
func Resolved(path string) string {
	if direct, err := filepath.EvalSymlinks(path); err == nil {
		path = direct
	}
	if here, err := os.Getwd(); err == nil && !filepath.IsAbs(path) {
		return filepath.Join(Resolved(here), path)
	}
	return path
}

// ExpandHome puts the user's home folder in the place of ~/.
func ExpandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}
