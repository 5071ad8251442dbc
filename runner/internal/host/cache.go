package host

import (
	"fmt"
	"os"
	"path/filepath"
)

// Cache returns a folder in srmlab's cache, or that itself for an empty name, and makes it if need be.
func Cache(name string) (string, error) {
	folder, err := os.UserCacheDir()
	if err == nil {
		folder = filepath.Join(folder, "srmlab", name)
		err = os.MkdirAll(folder, 0o700)
	}
	if err != nil {
		return "", fmt.Errorf("%w; name a folder that you can write in XDG_CACHE_HOME", err)
	}
	return folder, nil
}

// BuiltOnce returns a folder. If that is absent, it becomes what build leaves as out in a draft folder.
func BuiltOnce(folder string, build func(draft string) error) (string, error) {
	if _, err := os.Stat(folder); err == nil {
		return folder, nil
	}
	draft, err := os.MkdirTemp(filepath.Dir(folder), "draft-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	if err := build(draft); err != nil {
		return "", err
	}
	if err := os.Rename(filepath.Join(draft, "out"), folder); err != nil && !os.IsExist(err) { // another run may have been quicker
		return "", err
	}
	return folder, nil
}
