package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube/sheet"
	"srmlab/runner/internal/code"
	"srmlab/runner/internal/corpus"
)

// Indexed is what a change to a corpus did.
type Indexed = corpus.Indexed

// Index creates the corpus in a folder, or brings it up to date with some paths, or else with all that it was given.
// It executes none of their code, and keeps what is done if it is cancelled. Progress, if set, counts artifacts.
func Index(ctx context.Context, folder string, paths []string, progress func(done, all int)) (Indexed, error) {
	return corpus.Update(ctx, folder, paths, progress)
}

// Unindex takes paths that were given out of a corpus.
func Unindex(ctx context.Context, folder string, paths []string) (Indexed, error) {
	return corpus.Remove(ctx, folder, paths)
}

// CheckCorpus refuses a folder that holds no corpus.
func CheckCorpus(folder string) error {
	return reading(folder, func(*corpus.Corpus) error { return nil })
}

// CheckFilter says what is wrong with a text of filters, if anything. It needs no corpus.
func CheckFilter(text string) error { return corpus.CheckFilters(text) }

func reading(folder string, read func(*corpus.Corpus) error) error {
	c, err := corpus.Open(folder)
	if err != nil {
		return err
	}
	return errors.Join(read(c), c.Close())
}

// Holding is a jar, a module of the JDK or a folder's sources in one language.
type Holding struct {
	Artifact, Language string
	// Given is the path that led to it, and Path its file, if it has just one.
	Given, Path  string
	Files, Units int
	// Fault says why it could not be read.
	Fault string
}

// Holdings lists what a corpus has, by the paths that it was given.
func Holdings(folder string) (all []Holding, err error) {
	err = reading(folder, func(c *corpus.Corpus) error {
		artifacts, err := c.Artifacts()
		for _, root := range c.Roots() {
			at := map[Holding]int{}
			for _, a := range artifacts {
				if !slices.Contains(a.Roots, root) || a.Units == 0 && a.Fault == "" {
					continue
				}
				h := Holding{Artifact: a.Name, Language: a.Language, Given: root, Fault: a.Fault}
				i, seen := at[h]
				if !seen {
					i, at[h], all = len(all), len(all), append(all, h)
				}
				if all[i].Path = ""; !seen {
					all[i].Path = a.Path
				}
				all[i].Files, all[i].Units = all[i].Files+1, all[i].Units+a.Units
			}
			if len(at) == 0 {
				all = append(all, Holding{Given: root})
			}
		}
		return err
	})
	return all, err
}

// Hit is a class, or a module of functions, that resembles a query.
type Hit struct {
	Class, Artifact, Language string
	// Match is exact, relaxed, names, keywords or types.
	Match             string
	Score             float64
	Lines, Complexity int
}

// Retrieve lists what a search would try, the best first, and executes nothing.
// The query is an interface in LQL if it has a brace, and otherwise keywords.
func Retrieve(ctx context.Context, folder, query, filters string, limit int) (hits []Hit, warnings []string, err error) {
	q := corpus.Query{Keywords: query, Filters: filters, Limit: limit}
	if strings.ContainsAny(query, "{}") {
		if q.Interface, err = sheet.ParseLQL(query); err != nil {
			return nil, nil, fmt.Errorf("the interface: %w", err)
		}
		q.Keywords = ""
	}
	err = reading(folder, func(c *corpus.Corpus) error {
		found, said, err := c.Retrieve(ctx, q)
		for _, h := range found {
			hits = append(hits, Hit{h.Name(), h.Artifact, h.Language, h.Match, h.Score, h.Lines, h.Complexity})
		}
		warnings = said
		return err
	})
	return hits, warnings, err
}

// ClassSource returns the text and the language of the file that declares a class. A simple name will do if only one class
// has it. The artifact, if given, chooses among namesakes.
func ClassSource(folder, class, artifact string) (text, language string, err error) {
	err = reading(folder, func(c *corpus.Corpus) error {
		units := c.Named(class)
		if len(units) == 0 {
			return fmt.Errorf("%s has no class %s", folder, class)
		}
		var names []string
		for _, u := range units {
			names = append(names, u.Name())
		}
		if names = slices.Compact(names); len(names) > 1 {
			return fmt.Errorf("%d classes are named %s; say which, such as %s", len(names), class, strings.Join(names[:min(5, len(names))], " or "))
		}
		rank := func(u code.Unit) (n int) {
			if u.Artifact == artifact {
				n += 2
			}
			return n + min(len(u.Source), 1)
		}
		u := slices.MaxFunc(units, func(a, b code.Unit) int { return cmp.Compare(rank(a), rank(b)) })
		if u.Source == "" {
			return fmt.Errorf("%s has no source for %s; put a -sources.jar beside its jar, or src.zip in the JDK, and index again", u.Artifact, u.Name())
		}
		text, err = corpus.ReadSource(u.Source)
		language = u.Language
		return err
	})
	return text, language, err
}
