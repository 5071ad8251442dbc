package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const (
	scratchPrefix = "srmlab-scratch-"
	// abandonedAfter leaves the maker of a scratch folder time to lock it.
	abandonedAfter = time.Minute
)

// scratch is a program's folder on disk, locked for as long as it is in use.
type scratch struct{ *os.File }

func newScratch() (*scratch, error) {
	path, err := os.MkdirTemp("", scratchPrefix)
	if err != nil {
		return nil, err
	}
	folder, err := os.Open(path)
	if err != nil {
		return nil, errors.Join(err, os.Remove(path))
	}
	_ = unix.Flock(int(folder.Fd()), unix.LOCK_EX|unix.LOCK_NB) // where there are no locks, nothing is swept either
	return &scratch{folder}, nil
}

// Sweep removes the scratch folders of an srmlab that was killed.
func Sweep() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), scratchPrefix) {
			continue
		}
		folder, err := os.OpenFile(filepath.Join(os.TempDir(), entry.Name()), os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
		if err != nil {
			continue
		}
		info, err := folder.Stat()
		if err == nil && time.Since(info.ModTime()) > abandonedAfter && unix.Flock(int(folder.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil {
			(&scratch{folder}).remove()
		} else {
			_ = folder.Close()
		}
	}
}

// remove copes with folders that a program made unreadable, and with a killed
// process that finishes its last write.
func (s *scratch) remove() {
	if s == nil {
		return
	}
	defer s.Close()
	for try := 0; try < 5 && os.RemoveAll(s.Name()) != nil; try++ {
		unlock(s.Name())
		time.Sleep(10 * time.Millisecond)
	}
}

// unlock gives the owner full access to every folder in a tree.
func unlock(path string) {
	root, err := os.OpenRoot(path)
	if err != nil {
		return
	}
	defer root.Close()
	_ = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = root.Chmod(name, 0o700)
		}
		return nil
	})
}
