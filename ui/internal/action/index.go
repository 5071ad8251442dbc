package action

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"

	"srmlab/runner/search"
	"srmlab/ui/internal/show"
)

// IndexRequest brings a corpus up to date with some paths, or with all that it was given.
type IndexRequest struct {
	Corpus string
	Paths  []string
	// Remove forgets the paths instead.
	Remove bool
	// Progress, if set, counts the artifacts that have to be read.
	Progress func(done, all int)
}

// Indexed says what a change to a corpus did.
type Indexed struct{ search.Indexed }

// String counts artifacts and classes.
func (i Indexed) String() string {
	return fmt.Sprintf("added %s, changed %d, removed %d and kept %d; the corpus has %s",
		show.Count(i.Added, "artifact"), i.Changed, i.Removed, i.Unchanged, classCount(i.Units))
}

func classCount(n int) string {
	if n == 1 {
		return "1 class or module"
	}
	return fmt.Sprint(n, " classes and modules")
}

// Index creates or changes a corpus.
func (c Caller) Index(ctx context.Context, req IndexRequest) (done Indexed, err error) {
	if err := c.May("Index"); err != nil {
		return done, err
	}
	named := make([]string, len(req.Paths))
	for i, path := range req.Paths {
		named[i] = c.Path(path)
		for _, word := range []string{"jdk", "python"} {
			if _, err := os.Stat(named[i]); named[i] == c.Path(word) && errors.Is(err, fs.ErrNotExist) {
				named[i] = word
			}
		}
	}
	if req.Remove {
		done.Indexed, err = search.Unindex(ctx, c.Path(req.Corpus), named)
	} else {
		done.Indexed, err = search.Index(ctx, c.Path(req.Corpus), named, req.Progress)
	}
	if err == nil {
		c.rememberCorpus(c.Path(req.Corpus))
	}
	return done, err
}

// Holdings lists a row for each jar, module of the JDK or folder of sources in a corpus.
func (c Caller) Holdings(_ context.Context, corpus string) (Table, error) {
	t := Table{Columns: []string{"artifact", "language", "classes", "files", "given", "path", "fault"}}
	if err := c.May("Holdings"); err != nil {
		return t, err
	}
	all, err := search.Holdings(c.Path(corpus))
	for _, h := range all {
		t.add(h.Artifact, h.Language, h.Units, h.Files, h.Given, h.Path, h.Fault)
	}
	return t, err
}

// RetrieveRequest asks what in a corpus resembles an interface in LQL, or keywords.
type RetrieveRequest struct {
	Corpus, Query, Filters string
	Limit                  int
}

// Flags returns those of the index command.
func (req RetrieveRequest) Flags() Flags {
	return Flags{}.With("--find", req.Query).With("--filter", req.Filters).With("--limit", strconv.Itoa(req.Limit))
}

// Retrieve lists a row a hit, the best first. It executes nothing.
func (c Caller) Retrieve(ctx context.Context, req RetrieveRequest) (t Table, warnings []string, err error) {
	t.Columns = []string{"rank", "class", "artifact", "match", "score", "lines", "complexity", "language"}
	if err := c.May("Retrieve"); err != nil {
		return t, nil, err
	}
	hits, warnings, err := search.Retrieve(ctx, c.Path(req.Corpus), req.Query, req.Filters, req.Limit)
	for i, h := range hits {
		t.add(i+1, h.Class, h.Artifact, h.Match, Number{Value: h.Score, Text: fmt.Sprintf("%.2f", h.Score)}, h.Lines, h.Complexity, h.Language)
	}
	return t, warnings, err
}

// IndexedSource returns the source of a class in a corpus, and its language. The artifact, if given, chooses among namesakes.
func (c Caller) IndexedSource(_ context.Context, corpus, class, artifact string) (text, language string, err error) {
	if err := c.May("IndexedSource"); err != nil {
		return "", "", err
	}
	return search.ClassSource(c.Path(corpus), class, artifact)
}
