package library

import (
	"archive/zip"
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// settled is how old a file must be for its size and time to stand for its content.
const settled = 2 * time.Second

// digests remembers, by a stamp of the files, what this process has read.
var digests sync.Map

// Keep copies a jar, a folder of classes, or a folder's source files of one language, unless they are kept already.
// A folder is listed in each call, and read only if it has changed.
func Keep(language, path string) (Ref, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return Ref{}, err
	}
	r := Ref{Name: fmt.Sprintf("%.100s", notInName().ReplaceAllString(nameOf(path), "-"))}
	if r.Digest, err = keep(language, path); err != nil {
		return Ref{}, fmt.Errorf("%s cannot be kept as a library: %w", path, err)
	}
	return r, nil
}

// nameOf passes over the folders that every project has, as in shop/src/main/java.
func nameOf(path string) string {
	for slices.Contains([]string{"src", "main", "java", "lib", "classes", "target", "build"}, filepath.Base(path)) && filepath.Dir(path) != "/" {
		path = filepath.Dir(path)
	}
	return filepath.Base(path)
}

func keep(language, path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", err
	case info.Size() > MaxBytes:
		return "", errTooLarge
	case info.Mode().IsRegular():
		return once(path, []file{{info: info}}, func(w io.Writer) error { return copyJar(w, path) })
	case !info.IsDir():
		return "", errors.New("it is neither a jar nor a folder")
	}
	root, err := os.OpenRoot(path) // so that no link leads out of it
	if err != nil {
		return "", err
	}
	defer root.Close()
	files, err := choose(language, root.FS())
	if err != nil {
		return "", err
	}
	return once(language+" "+path, files, func(w io.Writer) error { return pack(w, root.FS(), files) })
}

// once stores what write makes of some files, unless it is there.
func once(key string, files []file, write func(io.Writer) error) (digest string, err error) {
	stamp, trusted := sha256.New(), true
	for _, f := range files {
		fmt.Fprintln(stamp, f.path, f.info.Size(), f.info.ModTime().UnixNano())
		trusted = trusted && time.Since(f.info.ModTime()) > settled
	}
	key += string(stamp.Sum(nil))
	if known, found := digests.Load(key); found {
		digest = known.(string)
	} else if digest, err = digestOf(io.Discard, write); err != nil {
		return "", err
	}
	if _, err := (Ref{Digest: digest}).Archive(); err != nil {
		if digest, err = put("", write); err != nil {
			return "", err
		}
	}
	if trusted {
		digests.Store(key, digest)
	}
	return digest, nil
}

func copyJar(w io.Writer, path string) error {
	z, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	_ = z.Close() // it was only read
	jar, err := os.Open(path)
	if err != nil {
		return err
	}
	defer jar.Close()
	_, err = io.Copy(w, jar)
	return err
}

// pack writes no time, mode or compression, so that the same files have the same digest everywhere.
func pack(w io.Writer, folder fs.FS, files []file) error {
	buffered := bufio.NewWriterSize(w, 64<<10)
	z, taken := zip.NewWriter(buffered), map[string]bool{}
	for _, f := range files {
		content, err := fs.ReadFile(folder, f.path)
		if errors.Is(err, fs.ErrPermission) {
			continue
		} else if err != nil {
			return err
		}
		name := place(f.path, content)
		if name == "" || taken[name] {
			continue
		}
		taken[name] = true
		const zipVersion, namesInUTF8 = 20, 0x800
		size := uint64(len(content))
		entry, err := z.CreateRaw(&zip.FileHeader{
			Name: name, ReaderVersion: zipVersion, Flags: namesInUTF8, CRC32: crc32.ChecksumIEEE(content), CompressedSize64: size, UncompressedSize64: size,
		})
		if err != nil {
			return err
		}
		if _, err := entry.Write(content); err != nil {
			return err
		}
	}
	return errors.Join(z.Close(), buffered.Flush())
}
