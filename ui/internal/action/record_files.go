package action

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/cube/lazy"
	"srmlab/ui/internal/paths"
	"srmlab/ui/internal/study"
)

// inputFile is a file or a folder that a call read.
type inputFile struct {
	// Path is absolute. Near is the same from the cube's folder, and finds it after both have moved.
	Path string `json:"path"`
	Near string `json:"near,omitempty"`
	// Stamp changes with its content. It is empty where that does not matter, or cannot be read twice.
	Stamp string `json:"stamp,omitempty"`
}

// A stamp takes the content of a file up to this size, and the time and size of a larger one. It takes so many of a folder's entries.
const (
	stampedBytes   = 4 << 20
	stampedEntries = 100_000
)

var stamped = lazy.Regexp(importablePattern + `|\.(xml|ndjson|jar)$`)

// stampOf sums up a file, or what an import might read in a folder.
func stampOf(path string) string {
	sum, root, entries := sha256.New(), paths.Resolved(path), 0
	err := filepath.WalkDir(root, func(at string, entry fs.DirEntry, err error) error {
		switch name := filepath.Base(at); {
		case at == root && err != nil:
			return err
		case entries == stampedEntries:
			return fs.SkipAll
		case at == root:
		case err == nil && entry.IsDir() && study.IsApart(name):
			return fs.SkipDir
		case name[0] == '.' || !stamped().MatchString(name):
			entries++
			return nil
		}
		entries++
		if info, absent := os.Stat(at); absent == nil && info.Mode().IsRegular() {
			_, _ = fmt.Fprintf(sum, "%q %d\n", strings.TrimPrefix(at, root), info.Size())
			stampFile(sum, at, info)
		} else if at == root && (absent != nil || !info.IsDir()) {
			return fs.ErrInvalid
		}
		return nil
	})
	if err != nil {
		return ""
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}

func stampFile(sum io.Writer, path string, info fs.FileInfo) {
	if info.Size() > stampedBytes || cube.IsCube(path) {
		_, _ = fmt.Fprintln(sum, info.ModTime().Unix())
	} else if content, err := os.ReadFile(path); err == nil {
		_, _ = sum.Write(content)
	}
}

// locate returns a file under its absolute name, without a stamp.
func (s *store) locate(path string) inputFile {
	f := inputFile{Path: path}
	// Cleaning would misread a link that comes before two dots.
	if strings.Contains(path, "..") {
		f.Path = paths.Resolved(path)
	} else if absolute, err := filepath.Abs(path); err == nil {
		f.Path = absolute
	}
	if home, err := filepath.Abs(filepath.Dir(s.cube.Path())); err == nil && s.cube.Path() != "" {
		f.Near, _ = filepath.Rel(home, f.Path) // both are absolute
	}
	return f
}

// reading notes that a call reads a file, and returns the name to give it.
func (s *store) reading(files *[]inputFile, path string) string {
	if path == "" {
		return ""
	}
	f := s.locate(path)
	f.Stamp = stampOf(path)
	*files = append(*files, f)
	return f.Path
}

// importCall spells import, or merge or attach, which have some of its flags.
func (s *store) importCall(command string, paths []string, o format.Options) call {
	var files []inputFile
	var names []string
	for _, path := range paths {
		names = append(names, s.reading(&files, path))
	}
	flags := in(o.Abstraction).With("--problems", s.reading(&files, o.Problems)).If(o.Clean, "--clean")
	if o.BaseOnly {
		flags = flags.With("--tests", "base")
	}
	if o.EarlyEvalPlus {
		flags = flags.With("--evalplus-rules", "early")
	}
	if command == "import" && len(flags) == 0 && !slices.ContainsFunc(paths, func(path string) bool { return filepath.Ext(path) != cube.Extension }) {
		command = "merge"
	}
	c := newCall(command, flags.pairs("--tag", o.Tags), names...)
	c.Files = files
	if slices.ContainsFunc(files, func(f inputFile) bool { return f.Stamp == "" }) {
		c.Caveat = "this read a pipe, which cannot be read again; name a file in its place"
	}
	if slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, study.FolderExtension+"/.") }) {
		c.Caveat = "this was a define in a study, whose files last only while that is unchanged; build on the study with step(..., after=)"
	}
	return c
}

// Exported notes that the user wrote a file with what a command prints, so that the cube's script writes it too.
// A cube's file gets that with its next change.
func (s *Session) Exported(ctx context.Context, command string, flags Flags, path string) error {
	if err := s.May("Exported"); err != nil {
		return err
	}
	name := filepath.Base(path)
	arguments := max(0, slices.IndexFunc(append(slices.Clone(flags), "-a"), isFlag))
	if command == "sql" {
		arguments = 1 // a query may start with a comment
	}
	c := call{Command: command, Flags: flags.With("--output", name), Arguments: arguments, Output: name}
	c.Place = fmt.Sprintf("%.6x", sha256.Sum256([]byte(paths.Resolved(filepath.Dir(path)))))
	if command == "export" || command == "report" {
		c.Flags, c.Arguments = append(Flags{name}, flags...), 1
	} else if command == "diff" && arguments == 1 {
		// Its only argument is another run.
		if _, err := os.Stat(flags[0]); err == nil {
			c.Flags[0] = s.reading(&c.Files, flags[0])
		}
	}
	s.exports.Lock()
	s.exports.waiting = append(s.exports.waiting, c)
	s.exports.Unlock()
	if s.Stored() {
		return nil
	}
	return s.journalled(ctx, func(_ *cube.Tx, flush func()) error {
		flush()
		return nil
	})
}
