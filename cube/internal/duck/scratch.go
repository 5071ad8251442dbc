package duck

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"syscall"
	"time"

	"srmlab/cube/lazy"
)

// Scratch is a private folder that lasts no longer than its process needs it.
// The process holds a lock on it, so one without a lock was left by a crash.
type Scratch struct {
	Path string
	lock *os.File
}

const scratchPrefix = ".srmlab-scratch-"

var (
	scratchName = lazy.Regexp(`^` + regexp.QuoteMeta(scratchPrefix) + `\d+$`)
	// draftName is that of an export until it is whole. It has no lock, so only its age tells.
	draftName = lazy.Regexp(`^\.srmlab-[A-Z2-7]{8}$`)
)

const draftLife = 24 * time.Hour

// NewScratch makes a folder in parent, and sweeps there.
func NewScratch(parent string) (*Scratch, error) {
	Sweep(parent)
	for {
		path, err := os.MkdirTemp(parent, scratchPrefix)
		if err != nil {
			return nil, err
		}
		lock, err := os.Open(path)
		if err == nil {
			// Where folders cannot be locked, they are not swept either.
			_ = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX)
			if _, err = os.Stat(path); err == nil {
				return &Scratch{path, lock}, nil
			}
			_ = lock.Close()
		}
		// Another process may have swept it before it was locked.
		if !errors.Is(err, os.ErrNotExist) {
			return nil, errors.Join(err, os.Remove(path))
		}
	}
}

// Remove deletes the folder. What it cannot is left to a later sweep.
func (s *Scratch) Remove() {
	if s != nil {
		_ = os.RemoveAll(s.Path)
		_ = s.lock.Close()
	}
}

// Sweep removes from a folder what this user's killed processes left there, as far as it can.
func Sweep(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		scratch := entry.IsDir() && scratchName().MatchString(entry.Name())
		if !scratch && !draftName().MatchString(entry.Name()) {
			continue
		}
		info, err := entry.Info()
		if err != nil || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		if !scratch {
			if time.Since(info.ModTime()) > draftLife {
				_ = os.RemoveAll(path)
			}
		} else if lock, err := os.Open(path); err == nil {
			if syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil {
				_ = os.RemoveAll(path)
			}
			_ = lock.Close()
		}
	}
}
