package study

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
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
		if IsApart(entry.Name()) || strings.HasSuffix(entry.Name(), ScriptExtension) {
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
