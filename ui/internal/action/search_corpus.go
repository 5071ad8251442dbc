package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"srmlab/cube"
	"srmlab/cube/lazy"
	"srmlab/runner/search"
)

// ErrNoCorpus is wrapped by the error of a search in a folder that an index could make into a corpus.
var ErrNoCorpus = errors.New("there is no such corpus")

// lastCorpusFile, in the state folder, names the corpus that the user last searched or indexed.
const lastCorpusFile = "last-corpus"

// OfferCorpus lets guests search a corpus, and read the sources in it. Call it before admitting any.
func (s *Session) OfferCorpus(_ context.Context, folder string) (err error) {
	if err := s.May("OfferCorpus"); err != nil {
		return err
	}
	s.guestCorpus, err = s.corpus(folder)
	return err
}

// corpus returns the absolute folder of the corpus that a caller names, or else is offered, if it can be opened.
func (s *Session) corpus(named string) (folder string, err error) {
	switch folder = s.guestCorpus; {
	case named != "" && s.IsGuest():
		return "", s.MayReach("files; leave the corpus out")
	case named != "":
		if folder, err = filepath.Abs(named); err != nil {
			return "", err
		}
	case folder == "" && s.IsGuest():
		return "", errors.New("this server offers no corpus; its owner names one with serve --corpus")
	case folder == "":
		return "", errors.New("name a corpus, which srmlab index makes")
	}
	if entries, err := os.ReadDir(folder); errors.Is(err, fs.ErrNotExist) || err == nil && len(entries) == 0 {
		return "", s.Discreet(fmt.Errorf("%s: %w; make one with: srmlab index %s PATH", cmp.Or(named, folder), ErrNoCorpus, quoted(cmp.Or(named, folder))))
	}
	return folder, s.Discreet(search.CheckCorpus(cmp.Or(named, folder)))
}

// IsCorpus reports whether a folder holds a corpus that can be read.
func IsCorpus(folder string) bool { return folder != "" && search.CheckCorpus(folder) == nil }

// rememberCorpus makes a folder the one that the user's next search begins with. It may fail, which costs a little typing.
func (c Caller) rememberCorpus(folder string) {
	if c.IsGuest() || c.InScript {
		return
	}
	folder, err := filepath.Abs(folder)
	if state := StateFolder(); err == nil && state != "" && os.MkdirAll(state, 0o700) == nil {
		_ = os.WriteFile(filepath.Join(state, lastCorpusFile), []byte(folder), 0o600)
	}
}

// SearchDefaults returns the settings of an abstraction's last search. Where its corpus is not
// here, they have the one that the user last searched, or else a place for a first one.
func (s *Session) SearchDefaults(ctx context.Context, abstraction string) (set SearchSettings, err error) {
	if err := s.May("SearchDefaults"); err != nil {
		return set, err
	}
	set = DefaultSearch()
	err = s.cube.View(ctx, func(tx *cube.Tx) error {
		if last := lastSearch(tx, abstraction); last != nil {
			set = last.SearchSettings
		}
		return nil
	})
	if s.IsGuest() {
		set.Corpus, set.Candidates, set.Adapters = "", min(set.Candidates, search.DefaultCandidates), min(set.Adapters, search.DefaultAdapters)
		_, absent := s.corpus("")
		return set, cmp.Or(err, absent)
	}
	remembered, _ := os.ReadFile(filepath.Join(StateFolder(), lastCorpusFile)) // there may be none
	for _, set.Corpus = range []string{set.Corpus, s.guestCorpus, string(remembered), filepath.Join(StateFolder(), "corpus")} {
		if _, err := os.Stat(set.Corpus); err == nil {
			break
		}
	}
	return set, err
}

// namesakeNumber is how a search tells classes of one name apart.
var namesakeNumber = lazy.Regexp(`@\d+$`)

// ClassSource returns the source of the code that an adapter calls, if its corpus has that.
func (s *Session) ClassSource(ctx context.Context, sc Scope, system string) (string, error) {
	if err := s.May("ClassSource"); err != nil {
		return "", err
	}
	m, err := s.Matrix(ctx, sc)
	if err != nil {
		return "", err
	}
	named, err := findSystems(m, system)
	if err != nil {
		return "", err
	}
	adapter := m.Systems[named[0]]
	if adapter.Origin != cube.Found {
		return "", fmt.Errorf("%s is not an adapter that a search found", adapter.Label)
	}
	set, err := s.SearchDefaults(ctx, m.Name)
	if err == nil {
		set.Corpus, err = s.corpus(set.Corpus)
	}
	if errors.Is(err, ErrNoCorpus) {
		return "", errors.New("the corpus that was searched is not where it was; search again, or index the same code")
	}
	if err != nil {
		return "", err
	}
	source, _, err := search.ClassSource(set.Corpus, namesakeNumber().ReplaceAllString(adapter.Tags[cube.ClassTag], ""), adapter.Tags[cube.ArtifactTag])
	return source, s.Discreet(err)
}
