package library

import (
	"archive/zip"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"srmlab/runner/internal/host"
)

const (
	// MaxBytes bounds a library, packed and unpacked, and maxFiles those of a folder.
	MaxBytes = 256 << 20
	maxFiles = 50_000
)

var errTooLarge = fmt.Errorf("a library may have up to %d MiB in %d files", MaxBytes>>20, maxFiles)

// Store returns the folder of all libraries, and makes it if need be.
func Store() (string, error) { return host.Cache("libraries") }

// Archive returns the library's file in the store.
func (r Ref) Archive() (string, error) {
	store, err := Store()
	if err != nil {
		return "", err
	}
	path := filepath.Join(store, r.Digest+".zip")
	if _, err := os.Stat(path); err != nil || !digestText().MatchString(r.Digest) {
		return "", r.missing()
	}
	return path, nil
}

// Folder returns the library's files, and unpacks them if nothing has yet.
func (r Ref) Folder() (string, error) {
	archive, err := r.Archive()
	if err != nil {
		return "", err
	}
	return host.BuiltOnce(filepath.Join(filepath.Dir(archive), r.Digest), func(draft string) error {
		out := filepath.Join(draft, "out")
		if err := cmp.Or(os.Mkdir(out, 0o700), unpack(archive, out)); err != nil {
			return fmt.Errorf("the library %s cannot be unpacked: %w", r.Name, err)
		}
		return nil
	})
}

// unpack trusts nothing in the archive, which may have come from a coordinator.
func unpack(archive, folder string) error {
	z, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer z.Close()
	var size uint64
	for _, f := range z.File {
		if size += min(f.UncompressedSize64, MaxBytes+1); size > MaxBytes || len(z.File) > maxFiles {
			return errTooLarge
		}
		if !filepath.IsLocal(f.Name) || !f.Mode().IsRegular() && !f.Mode().IsDir() {
			return fmt.Errorf("%q is no plain file inside it", f.Name)
		}
	}
	return os.CopyFS(folder, z)
}

// Obtain keeps what fetch writes, if that has the library's digest. It fetches none that is kept already.
func (r Ref) Obtain(fetch func(io.Writer) error) error {
	_, err := r.Archive()
	if errors.Is(err, ErrMissing) {
		_, err = put(r.Digest, fetch)
	}
	return err
}

// put stores what write gives, whole or not at all, and returns its digest. That must be the wanted one, unless none is.
func put(wanted string, write func(io.Writer) error) (string, error) {
	store, err := Store()
	if err != nil {
		return "", err
	}
	draft, err := os.CreateTemp(store, "draft-")
	if err != nil {
		return "", err
	}
	defer os.Remove(draft.Name())
	digest, err := digestOf(draft, write)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return "", err
	}
	if wanted != "" && digest != wanted {
		return "", errors.New("its content does not have its digest")
	}
	return digest, os.Rename(draft.Name(), filepath.Join(store, digest+".zip"))
}

// digestOf passes what write gives on to a writer.
func digestOf(to io.Writer, write func(io.Writer) error) (string, error) {
	sum := sha256.New()
	err := write(&bounded{io.MultiWriter(sum, to), MaxBytes})
	return hex.EncodeToString(sum.Sum(nil)), err
}

type bounded struct {
	to   io.Writer
	left int
}

func (b *bounded) Write(data []byte) (int, error) {
	if b.left -= len(data); b.left < 0 {
		return 0, errTooLarge
	}
	return b.to.Write(data)
}
