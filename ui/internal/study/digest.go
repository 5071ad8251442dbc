package study

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"srmlab/ui/internal/paths"
)

// IsApart reports whether a name in a folder is no part of its data: a hidden file, a cache or a study's results.
func IsApart(name string) bool {
	return strings.HasPrefix(name, ".") || name == "__pycache__" || strings.HasSuffix(name, FolderExtension)
}

// Digest returns the SHA-256 of a file, or one of the names and contents below a folder. Scripts in it do not count.
func Digest(ctx context.Context, path string) (string, error) { return digest(ctx, path, nil) }

func digest(ctx context.Context, path string, above []os.FileInfo) (string, error) {
	info, err := os.Stat(path)
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case above != nil && (err != nil || !info.IsDir() && !info.Mode().IsRegular()):
		return "", nil // such as a link to nothing, which a reader of the folder passes over or reports
	case err != nil:
		return "", err
	case slices.ContainsFunc(above, func(folder os.FileInfo) bool { return os.SameFile(folder, info) }):
		return "", nil
	case !info.IsDir() && !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a plain file or folder, so a later run could not tell whether it has changed", path)
	}
	hash := sha256.New()
	if !info.IsDir() {
		f, err := os.Open(path)
		if err != nil {
			return "", err
		}
		defer f.Close()
		_, err = io.Copy(hash, f)
		return fmt.Sprintf("%x", hash.Sum(nil)), err
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if isPassedOver(entry.Name()) {
			continue
		}
		below, err := digest(ctx, path+string(filepath.Separator)+entry.Name(), append(above, info))
		if err != nil {
			return "", err
		}
		_, _ = fmt.Fprintf(hash, "%q %s\n", entry.Name(), below)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

// HoldsMore reports whether a folder has something that Digest passes over, and that is no cache.
func HoldsMore(folder string) (more bool) {
	_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
		switch name := filepath.Base(path); {
		case path == folder:
		case name == "__pycache__" || name == ".pytest_cache":
			return fs.SkipDir
		case isPassedOver(name):
			more = true
			return fs.SkipAll
		}
		return nil
	}) // nothing above fails
	return more
}

func isPassedOver(name string) bool { return IsApart(name) || strings.HasSuffix(name, ScriptExtension) }

// Glob returns the sorted paths, from a folder, that match a pattern, and a digest of their names.
func Glob(folder, pattern string) (found []string, digest string, err error) {
	folder = paths.Resolved(folder)
	escaped := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(folder)
	all, err := filepath.Glob(filepath.Clean(paths.From(escaped, pattern)))
	hash := sha256.New()
	for _, path := range slices.DeleteFunc(all, func(path string) bool { return IsApart(filepath.Base(path)) }) {
		if !filepath.IsAbs(pattern) {
			path, _ = filepath.Rel(folder, path) // both are absolute
		}
		found = append(found, path)
		_, _ = fmt.Fprintf(hash, "%q\n", filepath.Base(path))
	}
	return found, fmt.Sprintf("%x", hash.Sum(nil)), err
}
