package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/query"
	"srmlab/ui/internal/watch"
)

// LiveRequest follows study folders. Its functions are called one at a time, though not by one goroutine.
type LiveRequest struct {
	// RepairRequest says what is run and judged, and how patches are sought. Its Found is not used.
	RepairRequest
	// Folders hold the studies, beside those that the cube was imported from.
	Folders []string
	// Search has patches sought, and Store makes them columns.
	Search, Store bool
	// Wanted, if set, chooses the systems by name, in place of Systems.
	Wanted func(system string) bool
	// Rescope, if set, says how an abstraction is to be judged now, in place of Scope.
	Rescope func(abstraction string) Scope
	// Nudges tell of saves sooner than the file system does.
	Nudges <-chan watch.Nudge
	Report func(News)
}

// NewsKind says what has happened in a study.
type NewsKind string

// The kinds of news, in the order in which they follow a save.
const (
	Saved     NewsKind = "saved"     // Files were brought in
	Broken    NewsKind = "error"     // Fault stops the work, and the cube keeps what it had
	Warned    NewsKind = "warning"   // Warning is new
	Judged    NewsKind = "verdict"   // Findings are of the systems that were saved, or whose tests or score changed
	Suspected NewsKind = "suspected" // the search begins for Findings
	Patched   NewsKind = "patch"     // the search has a better patch, and goes on
	Searched  NewsKind = "repair"    // the search has ended
	Settled   NewsKind = "done"      // nothing is left to do; Tally counts the verdicts, and Repairs has every search
)

// News is one step of live work.
type News struct {
	Kind                NewsKind
	Folder, Abstraction string
	// Files were saved or deleted, the latest first. At the start there are none.
	Files    []string
	Fault    Fault
	Warning  string
	Findings []Finding
	Tally    map[query.Verdict]int
	Repairs  Repairs
}

// Live brings in each save in some study folders, runs what is missing and repairs what fails, the saved
// systems first. A newer save interrupts that. It returns when its context ends, with no error.
func (s *Session) Live(ctx context.Context, req LiveRequest) error {
	if err := s.May("Live"); err != nil {
		return err
	}
	l := &live{Session: s, req: req, warned: map[string]bool{}}
	roots, err := l.roots(ctx)
	if err != nil {
		return err
	}
	w, err := watch.New(roots)
	if err != nil {
		return err
	}
	defer w.Close()
	s.watched.Store(true)
	var rest func()
	l.req.Run.Options, rest = req.Run.WithBench()
	defer rest()
	for stop := func() {}; ; stop = l.start(ctx) {
		saves, err := w.Next(ctx, req.Nudges)
		if stop(); err != nil {
			return nil //nolint:nilerr // the end of the context is the only way out
		}
		for _, save := range slices.Backward(saves) {
			l.take(save)
		}
		if len(l.studies) == 0 {
			return fmt.Errorf("there is no study folder for the abstraction %q", req.Abstraction)
		}
	}
}

type live struct {
	*Session
	req LiveRequest
	// names has the abstraction of each folder that the cube knows, and chosen those that the scope selects, or nil.
	names  map[string]string
	chosen []string
	// studies has the latest saved first.
	studies []*liveStudy
	warned  map[string]bool
}

var errNoFolders = errors.New("there is nothing to watch: name a study folder, or a cube that was imported from study folders that are still there")

func (l *live) roots(ctx context.Context) (roots []string, err error) {
	err = l.cube.View(ctx, func(tx *cube.Tx) error {
		if names := tx.Oracles(); l.req.Rescope == nil && !slices.Contains(names, l.req.oracle()) {
			return unknown("oracle", l.req.Oracle, names)
		}
		if l.names = tx.Folders(); l.req.Abstraction == "" || len(l.names) == 0 {
			return nil
		}
		chosen, err := l.req.chosen(tx)
		for _, a := range chosen {
			l.chosen = append(l.chosen, a.Name)
		}
		return err
	})
	others := maps.Clone(l.names)
	for _, folder := range l.req.Folders {
		absolute, _ := filepath.Abs(folder) // watching it says what is wrong
		maps.DeleteFunc(others, func(other, _ string) bool {
			relative, err := filepath.Rel(absolute, other)
			return err == nil && filepath.IsLocal(relative)
		})
	}
	roots = slices.Clone(l.req.Folders)
	for _, folder := range slices.Sorted(maps.Keys(others)) {
		if _, gone := os.Stat(folder); gone == nil {
			roots = append(roots, folder)
		} else {
			l.warn(&liveStudy{folder: folder, name: others[folder]}, folder+" is not there, and is not watched")
		}
	}
	if len(roots) == 0 {
		err = cmp.Or(err, errNoFolders)
	}
	return roots, err
}

// take puts a saved study first in line.
func (l *live) take(save watch.Save) {
	absolute, _ := filepath.Abs(save.Study) // the watcher has used it
	st := &liveStudy{folder: save.Study, name: cmp.Or(l.names[absolute], format.StudyName(save.Study))}
	if l.chosen != nil && !slices.Contains(l.chosen, st.name) || l.chosen == nil && !nameMatcher(l.req.Abstraction)(st.name) {
		return
	}
	if at := slices.IndexFunc(l.studies, func(other *liveStudy) bool { return other.folder == save.Study }); at >= 0 {
		st = l.studies[at]
		l.studies = slices.Delete(l.studies, at, at+1)
	}
	l.studies = slices.Insert(l.studies, 0, st)
	// An earlier save that was not judged yet still counts.
	if st.step > judgeSaved {
		st.saved = nil
	}
	st.saved = append(slices.Clone(save.Files), slices.DeleteFunc(st.saved, func(f string) bool { return slices.Contains(save.Files, f) })...)
	st.step, st.wanted, st.unsearched = bringIn, nil, nil
	if l.warn(st, save.Warnings...); save.Err != nil {
		l.halt(st, save.Err)
	}
}

// start works until all is done, or until the function that it returns is called.
func (l *live) start(ctx context.Context) (stop func()) {
	// Unlike a run, the work does not go on when its user has left.
	ctx, cancel := context.WithCancel(context.WithValue(context.WithoutCancel(ctx), watchedKey{}, true))
	done := make(chan struct{})
	go func() {
		defer close(done)
		for ctx.Err() == nil {
			st := slices.MinFunc(l.studies, func(a, b *liveStudy) int { return cmp.Compare(a.step, b.step) })
			if st.step == idle {
				return
			}
			if err := l.advance(ctx, st); err != nil && ctx.Err() == nil {
				l.halt(st, err)
			}
		}
	}()
	return func() {
		cancel()
		<-done
	}
}

// halt leaves a study until its next save.
func (l *live) halt(st *liveStudy, err error) {
	if errors.Is(err, context.Canceled) {
		err = errors.New("the run was cancelled; the next save starts it again")
	}
	st.step, st.told = idle, nil
	l.tell(st, News{Kind: Broken, Fault: locate(st.folder, err)})
}

func (l *live) warn(st *liveStudy, warnings ...string) {
	for _, text := range warnings {
		if !l.warned[text] {
			l.warned[text] = true
			l.tell(st, News{Kind: Warned, Warning: text})
		}
	}
}

func (l *live) tell(st *liveStudy, n News) {
	n.Folder, n.Abstraction = st.folder, st.name
	l.req.Report(n)
}
