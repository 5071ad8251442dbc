package bundle

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxFiles = 2_000_000
	// maxText bounds a file that is read whole, and maxLine a record, in bytes.
	maxText, maxLine = 256 << 20, 256 << 20
	// An archive may unpack to maxRatio times its size, and to slack more.
	maxRatio, slack = 200, 256 << 20
)

// Bundle is an open bundle.
type Bundle struct {
	Manifest
	// Path is as it was given to Open.
	Path  string
	files map[string]func() (io.ReadCloser, error)
	io.Closer
}

// Is reports whether a path is meant as a bundle: it is a zip archive by name, or a folder with a bundle's manifest or tables.
func Is(name string) bool {
	if info, err := os.Stat(name); err != nil || !info.IsDir() {
		return err == nil && IsZip(name)
	}
	plain := func(file string) bool {
		info, err := os.Stat(filepath.Join(name, file))
		return err == nil && info.Mode().IsRegular()
	}
	if plain(sumsFile) && plain(observationsFile) && plain(VerdictsFile) {
		return true
	}
	if !plain(manifestFile) {
		return false
	}
	f, err := os.Open(filepath.Join(name, manifestFile))
	if err != nil {
		return false
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, 1<<20)) // whoever reads it next reports a fault
	return bytes.Contains(head, []byte(`"`+formatName+`"`))
}

// IsZip reports whether a name is that of an archive.
func IsZip(name string) bool { return strings.EqualFold(filepath.Ext(name), ".zip") }

// Open lists a bundle's files and reads its manifest. It refuses links, paths that lead out, and an archive that unpacks to too much.
func Open(name string) (*Bundle, error) {
	b := &Bundle{Path: name, files: map[string]func() (io.ReadCloser, error){}}
	info, err := os.Stat(name)
	switch {
	case err != nil:
		err = errors.Unwrap(err)
	case info.IsDir():
		err = b.listFolder()
	case info.Mode().IsRegular():
		err = b.listArchive(info.Size())
	default:
		err = errNoBundle
	}
	if err == nil {
		err = b.readManifest()
	}
	if err != nil {
		if b.Closer != nil {
			_ = b.Close() // it was only read
		}
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return b, nil
}

var (
	errNoBundle = errors.New("this is not a bundle, which is a folder or a zip archive with " + manifestFile + "; srmlab bundle makes one")
	errTooMany  = fmt.Errorf("a bundle may have up to %d files", maxFiles)
)

func notPlain(name string) error {
	return fmt.Errorf("%.200q is a link or a device, and a bundle has only plain files", name)
}

func (b *Bundle) listFolder() error {
	root, err := os.OpenRoot(b.Path)
	if err != nil {
		return err
	}
	b.Closer = root
	if _, err := root.Lstat(manifestFile); err != nil {
		return errNoBundle
	}
	return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name == ".git" && entry.IsDir(): // a bundle may be published as a repository
			return fs.SkipDir
		case entry.IsDir():
		case !entry.Type().IsRegular():
			return notPlain(name)
		case len(b.files) == maxFiles:
			return errTooMany
		default:
			b.files[name] = func() (io.ReadCloser, error) { return root.Open(name) }
		}
		return nil
	})
}

func (b *Bundle) listArchive(size int64) error {
	archive, err := zip.OpenReader(b.Path)
	if errors.Is(err, zip.ErrFormat) && IsZip(b.Path) {
		return errors.New("this zip archive is damaged or cut short")
	} else if errors.Is(err, zip.ErrFormat) {
		return errNoBundle
	} else if err != nil {
		return err
	}
	if b.Closer = archive; len(archive.File) > maxFiles {
		return errTooMany
	}
	// The archive's reader holds each entry to the size that it states.
	left, top := uint64(size)*maxRatio+slack, topFolder(archive.File)
	for _, f := range archive.File {
		switch name := strings.TrimPrefix(f.Name, top); {
		case !fs.ValidPath(strings.TrimSuffix(f.Name, "/")) || strings.Contains(f.Name, `\`):
			return fmt.Errorf("the path %.200q leads out of the archive", f.Name)
		case f.Mode().IsDir() || strings.HasPrefix(f.Name, "__MACOSX/"):
		case !f.Mode().IsRegular():
			return notPlain(f.Name)
		case b.files[name] != nil:
			return fmt.Errorf("%.200q is in the archive twice", f.Name)
		case f.UncompressedSize64 > left:
			return fmt.Errorf("it unpacks to more than %d times its size, which is the limit; if you trust it, unzip it and name the folder", maxRatio)
		default:
			b.files[name], left = f.Open, left-f.UncompressedSize64
		}
	}
	return nil
}

// topFolder returns the one that has all files, as when a bundle's folder was zipped by hand, or "".
func topFolder(files []*zip.File) string {
	at := slices.IndexFunc(files, func(f *zip.File) bool { return path.Base(f.Name) == manifestFile && strings.Count(f.Name, "/") == 1 })
	if at < 0 {
		return ""
	}
	top := path.Dir(files[at].Name) + "/"
	if slices.ContainsFunc(files, func(f *zip.File) bool {
		return !strings.HasPrefix(f.Name, top) && !strings.HasPrefix(f.Name, "__MACOSX/")
	}) {
		return ""
	}
	return top
}

func (b *Bundle) readManifest() error {
	if !b.has(manifestFile) {
		return errNoBundle
	}
	text, err := b.text(manifestFile)
	if err != nil {
		return err
	}
	// Fields are filled as far as they fit, so a newer version is recognised whatever else has changed.
	switch err := json.Unmarshal([]byte(text), &b.Manifest); {
	case b.Format == formatName && b.Version > version:
		return fmt.Errorf("this bundle has version %d, and this srmlab reads up to %d; open it with a newer srmlab", b.Version, version)
	case err != nil:
		return fmt.Errorf("%s is damaged: %w", manifestFile, err)
	case b.Format != formatName || b.Version < 1:
		return errNoBundle
	}
	return nil
}

func (b *Bundle) has(name string) bool { return b.files[name] != nil }

// Copy writes out one of the bundle's files.
func (b *Bundle) Copy(name string, to io.Writer) error {
	return b.read(name, func(from io.Reader) error {
		_, err := io.Copy(to, from)
		return err
	})
}

func (b *Bundle) read(name string, use func(io.Reader) error) error {
	if !b.has(name) {
		return fmt.Errorf("%.200s is missing", name)
	}
	from, err := b.files[name]()
	if err == nil {
		defer from.Close()
		err = use(from)
	}
	if err != nil {
		return fmt.Errorf("%.200s: %w", name, err)
	}
	return nil
}

func (b *Bundle) text(name string) (text string, err error) {
	err = b.read(name, func(from io.Reader) error {
		data, err := io.ReadAll(io.LimitReader(from, maxText+1))
		switch text = string(data); {
		case err != nil:
			return err
		case len(text) > maxText:
			return fmt.Errorf("it is larger than the limit of %d MiB", maxText>>20)
		case !utf8.ValidString(text):
			return errors.New("it is not UTF-8")
		}
		return nil
	})
	return text, err
}
