package script

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"srmlab/cube"
	"srmlab/ui/internal/paths"
	"srmlab/ui/internal/study"
)

// What a results folder has beside the steps' cubes and the script's files is in keptFolder.
const (
	keptFolder       = ".kept"
	workFolder       = "work"
	unfinishedFolder = "unfinished"
	displacedFolder  = "displaced"
	definedFolder    = "defined"
	filesEntry       = "files"
)

// store is a results folder, held by one run.
type store struct {
	folder string
	lock   *os.File
	// files has, for each file that the study has made, the digests that it may have.
	files map[string][]string
	// digests are those of the cubes as they are, by name.
	digests map[string]string
	// used has the entries and files that this run has needed. A complete run removes the others.
	used map[string]bool
}

func openStore(folder string) (*store, error) {
	s := &store{folder: folder, files: map[string][]string{}, digests: map[string]string{}, used: map[string]bool{}}
	err := os.MkdirAll(s.path(""), 0o777)
	if err == nil {
		s.lock, err = os.Open(s.path(""))
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot keep the results (%w); --into names another folder", folder, errors.Unwrap(err))
	}
	if !isWithin(folder, s.path(workFolder)) {
		s.close()
		return nil, fmt.Errorf("%s is a link that leads out of its folder; remove it", s.path(""))
	}
	if err := syscall.Flock(int(s.lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		s.close()
		return nil, fmt.Errorf("%s: another srmlab is running this study", folder)
	}
	s.get(filesEntry, &s.files)
	if _, err := os.Stat(s.path(workFolder)); err == nil {
		if err := errors.Join(os.RemoveAll(s.path(unfinishedFolder)), os.Rename(s.path(workFolder), s.path(unfinishedFolder))); err != nil {
			s.close()
			return nil, err
		}
	}
	return s, nil
}

func (s *store) close() { _ = s.lock.Close() }

func (s *store) path(name string) string { return filepath.Join(s.folder, keptFolder, name) }

// get reads an entry. One that is damaged is as good as none.
func (s *store) get(key string, into any) bool {
	text, err := os.ReadFile(s.path(key + ".json"))
	s.used[key+".json"] = true
	return err == nil && json.Unmarshal(text, into) == nil
}

func (s *store) put(key string, v any) error {
	s.used[key+".json"] = true
	return study.WriteJSON(s.path(key+".json"), v)
}

// unfinished is claimed while a call writes. If that breaks off it may leave a part, which the next may then remove.
const unfinished = ""

// claim notes that the study is about to make a file with some digest, or has made it.
func (s *store) claim(name, digest string) error {
	claimed := s.files[name]
	if s.used[name] = true; slices.Contains(claimed, digest) && !slices.Contains(claimed, unfinished) {
		return nil
	}
	s.files[name] = append(slices.DeleteFunc(claimed, func(old string) bool { return old == unfinished || old == digest }), digest)
	return s.put(filesEntry, s.files)
}

// finish claims what a call has left of an output, so that nothing made there later passes for a part of it.
func (s *store) finish(name string) {
	if slices.Contains(s.files[name], unfinished) {
		left, _ := study.Digest(context.Background(), filepath.Join(s.folder, name))
		_ = s.claim(name, cmp.Or(left, "nothing")) // the folder's next write fails too, and says why
	}
}

// made reports whether an output is as the study left it, whole or in part.
func (s *store) made(name string) bool {
	path := filepath.Join(s.folder, name)
	now, err := study.Digest(context.Background(), path)
	return slices.Contains(s.files[name], unfinished) || err == nil && slices.Contains(s.files[name], now) && !study.HoldsMore(path)
}

func (s *store) foreign(name string) error {
	return fmt.Errorf("%s is not as this study left it, and is not replaced; move or remove it", filepath.Join(s.folder, name))
}

// digest returns that of a cube in the folder, or "" if there is none.
func (s *store) digest(name string) string {
	if _, known := s.digests[name]; !known {
		s.digests[name], _ = study.Digest(context.Background(), filepath.Join(s.folder, name))
	}
	return s.digests[name]
}

// isOurs reports whether a cube is as the study left it.
func (s *store) isOurs(name string) bool { return slices.Contains(s.files[name], s.digest(name)) }

// mayReplace refuses the name of a cube that someone else has made or changed.
func (s *store) mayReplace(name string) error {
	if s.digest(name) != "" && !s.isOurs(name) {
		return s.foreign(name)
	}
	return nil
}

// cubeOf returns the path of a cube that holds a state, or "". It looks first at the name that is likely.
func (s *store) cubeOf(state, likely string) string {
	var digest string
	if !s.get("cube-"+state, &digest) {
		return ""
	}
	for _, name := range append([]string{likely}, slices.Sorted(maps.Keys(s.files))...) {
		if filepath.Ext(name) == cube.Extension && slices.Contains(s.files[name], digest) && s.digest(name) == digest {
			return filepath.Join(s.folder, name)
		}
	}
	return ""
}

// keep moves a cube into the folder, as that of a state.
func (s *store) keep(path, name, state string) (study.File, error) {
	digest, err := study.Digest(context.Background(), path)
	if err == nil {
		err = s.put("cube-"+state, digest)
	}
	if err != nil {
		return study.File{}, err
	}
	return s.settle(path, study.File{Path: name, Digest: digest})
}

// share gives a kept cube a second name, unless it has that one.
func (s *store) share(path, name string) (study.File, error) {
	f := study.File{Path: name, Digest: s.digest(filepath.Base(path))}
	if filepath.Base(path) == name {
		return f, s.claim(name, f.Digest)
	}
	draft := s.path("draft")
	_ = os.Remove(draft) // there is one only after a crash
	if os.Link(path, draft) != nil {
		if err := copyFile(path, draft); err != nil {
			return f, err
		}
	}
	return s.settle(draft, f)
}

func (s *store) settle(draft string, f study.File) (study.File, error) {
	if err := errors.Join(s.claim(f.Path, f.Digest), os.Chmod(draft, 0o444)); err != nil {
		return f, err
	}
	s.digests[f.Path] = f.Digest
	return f, os.Rename(draft, filepath.Join(s.folder, f.Path))
}

// remove takes away a file that the study has made. One that someone has changed since stays.
func (s *store) remove(name string) error {
	if path := filepath.Join(s.folder, name); filepath.IsLocal(name) && s.made(name) && isWithin(s.folder, path) {
		return os.RemoveAll(path)
	}
	return nil
}

// sweep removes what earlier runs made and this one has not needed.
func (s *store) sweep() (err error) {
	for name := range s.files {
		if !s.used[name] {
			err = errors.Join(err, s.remove(name))
			delete(s.files, name)
		}
	}
	for _, folder := range []string{"", definedFolder} {
		entries, _ := os.ReadDir(s.path(folder))
		for _, entry := range entries {
			if name := filepath.Join(folder, entry.Name()); !s.used[name] && name != definedFolder && isWithin(s.folder, s.path(name)) {
				err = errors.Join(err, os.RemoveAll(s.path(name)))
			}
		}
	}
	return errors.Join(err, s.put(filesEntry, s.files))
}

// isWithin reports whether no link takes a path out of a folder.
func isWithin(folder, path string) bool {
	parent := filepath.Dir(path)
	if _, err := os.Lstat(parent); errors.Is(err, fs.ErrNotExist) {
		return isWithin(folder, parent)
	}
	return strings.HasPrefix(paths.Resolved(parent)+string(filepath.Separator), paths.Resolved(folder)+string(filepath.Separator))
}

func copyFile(source, target string) error {
	in, err := os.Open(source)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.Create(target)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Sync(), out.Close())
}
