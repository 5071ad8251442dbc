// Package watch notices what is saved in study folders.
//
// Editors save in many ways, so an event only says which study to look at. Once
// events pause, its files are compared with the last look, and the difference is the save.
package watch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"srmlab/cube/format"
)

const (
	// quiet is the pause that ends a save, and longest the wait for such a pause.
	quiet, longest = 40 * time.Millisecond, time.Second
	// grace is the further wait for a file that is gone or empty, as it is in the middle of a slow save.
	grace = 500 * time.Millisecond
	// maxFolders bounds the folders in which studies are sought.
	maxFolders = 10_000
)

// Save is a change in one study folder.
type Save struct {
	Study string
	// Files were written, made or deleted, the latest first. The first look has none.
	Files []string
	// Err says why the study cannot be read, and Warnings where saves go unnoticed.
	Err      error
	Warnings []string
}

// Nudge has a study looked at without waiting for an event.
type Nudge struct {
	Study string
	// File, if set, counts as saved even if it is unchanged.
	File string
}

// Watcher follows the study folders at or below some roots. It is not safe for concurrent use.
type Watcher struct {
	events  *fsnotify.Watcher
	roots   []string
	studies map[string]*study
	// concerns has, for each watched folder by its real path, the studies that have files in it.
	concerns map[string][]string
	// due are the studies to look at, each with the files that count as saved. With seek, new studies are sought too.
	due  map[string][]string
	seek bool
	// unwatched has a warning about the first folder that could not be watched.
	unwatched []string
}

// New starts to watch. The first call of Next returns every study.
func New(roots []string) (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if errors.Is(err, syscall.EMFILE) {
		err = errors.New("too many programs watch files; close some, or raise fs.inotify.max_user_instances")
	}
	if err != nil {
		return nil, fmt.Errorf("saves cannot be watched: %w", err)
	}
	w := &Watcher{events: events, roots: roots, studies: map[string]*study{}, concerns: map[string][]string{}, due: map[string][]string{}}
	if err = w.discover(); len(w.studies) == 0 || errors.Is(err, errTooMany) {
		if err == nil {
			err = fmt.Errorf("there is no study folder to watch in %s; one has interface.lql, calls.txt, sheets/ or systems/", strings.Join(roots, ", "))
		}
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// Close stops watching.
func (w *Watcher) Close() error { return w.events.Close() }

var errTooMany = fmt.Errorf("it holds more than the limit of %d folders; name the study folders, or the folder that holds only them", maxFolders)

func (w *Watcher) discover() (faults error) {
	add := func(folder string) {
		if w.studies[folder] == nil {
			w.studies[folder] = &study{}
		}
		if w.studies[folder].files == nil && w.due[folder] == nil {
			w.due[folder] = []string{}
		}
	}
	for _, root := range w.roots {
		// A root that is deleted and made again is seen from its parent.
		if absolute, err := filepath.Abs(root); err == nil {
			_ = w.add(filepath.Dir(absolute), "") // which need not be readable
		}
		count := 0
		found, err := format.Studies(root, func(folder string) error {
			if count++; count > maxFolders {
				return fmt.Errorf("%s: %w", root, errTooMany)
			}
			w.mustAdd(folder, "")
			return nil
		})
		for _, folder := range found {
			add(filepath.Clean(folder))
		}
		faults = errors.Join(faults, err)
	}
	return faults
}

// add watches a folder for a study or, if that is "", for new studies.
func (w *Watcher) add(folder, study string) error {
	folder, err := filepath.Abs(folder)
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err == nil {
		err = w.events.Add(folder)
	}
	if err == nil && !slices.Contains(w.concerns[folder], study) {
		w.concerns[folder] = append(w.concerns[folder], study)
	}
	return err
}

func (w *Watcher) mustAdd(folder, study string) {
	switch err := w.add(folder, study); {
	case err == nil, errors.Is(err, syscall.ENOENT), w.unwatched != nil:
	case errors.Is(err, syscall.ENOSPC):
		w.unwatched = []string{"saves in " + folder + " and later folders go unnoticed; raise fs.inotify.max_user_watches"}
	default:
		w.unwatched = []string{fmt.Sprintf("saves in %s go unnoticed: %v", folder, err)}
	}
}

// Next waits for saves. Nudges may be nil.
func (w *Watcher) Next(ctx context.Context, nudges <-chan Nudge) ([]Save, error) {
	var wake <-chan time.Time
	var first time.Time
	if len(w.due) > 0 {
		wake = time.After(0)
	}
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case n := <-nudges:
			w.nudge(n)
			wake = time.After(0)
		case event := <-w.events.Events:
			if !w.note(event) {
				continue
			}
			if first.IsZero() {
				first = time.Now()
			}
			wake = time.After(min(quiet, longest-time.Since(first)))
		case <-w.events.Errors:
			// Events were lost.
			for folder := range w.studies {
				w.nudge(Nudge{Study: folder})
			}
			w.seek, wake = true, time.After(quiet)
		case <-wake:
			for len(nudges) > 0 {
				w.nudge(<-nudges)
			}
			if saves := w.look(); saves != nil {
				return saves, nil
			}
			if first = (time.Time{}); len(w.due) > 0 {
				wake = time.After(grace)
			}
		}
	}
}

func (w *Watcher) nudge(n Nudge) {
	if w.studies[n.Study] == nil {
		return
	}
	files := w.due[n.Study]
	if n.File != "" {
		files = append([]string{n.File}, files...)
	}
	w.due[n.Study] = files
}

// note marks what an event concerns, and reports whether there is anything.
func (w *Watcher) note(event fsnotify.Event) (matters bool) {
	var studies []string
	if !strings.HasPrefix(filepath.Base(event.Name), ".") {
		studies = slices.Clone(w.concerns[filepath.Dir(event.Name)])
	}
	if w.concerns[event.Name] != nil && event.Has(fsnotify.Rename|fsnotify.Remove) {
		// The watches below a moved folder would go on under their old names.
		for folder, its := range w.concerns {
			if strings.HasPrefix(folder+"/", event.Name+"/") {
				_ = w.events.Remove(folder) // it may have ended by itself
				studies = append(studies, its...)
				delete(w.concerns, folder)
			}
		}
	}
	for _, folder := range studies {
		if folder != "" {
			w.nudge(Nudge{Study: folder})
			matters = true
		} else if event.Has(fsnotify.Create) {
			w.seek, matters = true, true
		}
	}
	return matters
}

// look returns the saves in the studies that are due. One that may be in mid-save stays due.
func (w *Watcher) look() (saves []Save) {
	if w.seek {
		w.seek = false
		_ = w.discover() // a known study that cannot be read says so itself
	}
	for _, folder := range slices.Sorted(maps.Keys(w.due)) {
		files, err := stampFiles(folder, func(dir string) { w.mustAdd(dir, folder) })
		save, news, wait := w.studies[folder].compare(files, err, w.due[folder])
		if !wait {
			delete(w.due, folder)
		}
		if news {
			save.Study, save.Warnings = folder, w.unwatched
			saves = append(saves, save)
		}
	}
	return saves
}
