// Package library keeps the jars and source folders that systems depend on.
//
// A source names each library by its digest, in a comment at its top, so the library is part of
// every cell's identity, and no source can point the sandbox at a file that was not put here.
// The store has one archive for each digest: a jar as it was, or a folder's files in a zip.
package library

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube/lazy"
)

// Ref names a library.
type Ref struct{ Name, Digest string }

// ErrMissing is wrapped by the error for a library that is not in the store.
var ErrMissing = errors.New("searching again restores it")

var (
	requirement = lazy.Regexp(`^[ \t]*requires +([\w.+@-]{1,100}) +sha256:([0-9a-f]{64})\s*$`)
	notInName   = lazy.Regexp(`[^\w.+@-]`)
	digestText  = lazy.Regexp(`^[0-9a-f]{64}$`)
)

func commentMark(language string) string {
	if language == "python" {
		return "#"
	}
	return "//"
}

// Line is the comment by which a source requires the library.
func (r Ref) Line(language string) string {
	return commentMark(language) + " requires " + r.Name + " sha256:" + r.Digest
}

// Required lists the libraries in the comments that come before a source's code, each once.
func Required(language, source string) (refs []Ref) {
	for source = strings.TrimPrefix(source, "\uFEFF"); ; {
		source = strings.TrimLeft(source, " \t\r\n\f")
		if rest, found := strings.CutPrefix(source, "/*"); found && language != "python" {
			_, source, _ = strings.Cut(rest, "*/")
			continue
		}
		comment, found := strings.CutPrefix(source, commentMark(language))
		if !found {
			return refs
		}
		comment, source, _ = strings.Cut(comment, "\n")
		m := requirement().FindStringSubmatch(comment)
		if m != nil && !slices.ContainsFunc(refs, func(r Ref) bool { return r.Digest == m[2] }) {
			refs = append(refs, Ref{m[1], m[2]})
		}
	}
}

// Archives returns the files in the store that a source requires, in its order.
func Archives(language, source string) ([]string, error) {
	return each(Required(language, source), Ref.Archive)
}

// Folders is Archives with each of them unpacked.
func Folders(language, source string) ([]string, error) {
	return each(Required(language, source), Ref.Folder)
}

func each(refs []Ref, find func(Ref) (string, error)) (paths []string, err error) {
	for _, r := range refs {
		path, err := find(r)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func (r Ref) missing() error {
	return fmt.Errorf("the library %s (sha256:%.12s) is not kept on this machine; %w", r.Name, r.Digest, ErrMissing)
}
