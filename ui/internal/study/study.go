// Package study is the folder in which a script's results are kept.
//
// The script NAME.star has the folder NAME.study beside it. That holds a cube for each
// step, the files that the script wrote, and study.json, which lists them.
package study

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"srmlab/cube/lazy"
	"srmlab/ui/internal/paths"
)

// The endings of a script and of its folder.
const (
	ScriptExtension = ".star"
	FolderExtension = ".study"
)

// ListName is the file that has the Study.
const ListName = "study.json"

const version = 1

// Study is what a script's last run did.
type Study struct {
	// Folder is where it is kept.
	Folder  string `json:"-"`
	Version int    `json:"version"`
	// Source is the script's path from beside Folder, unless that is Folder's own name with the script's ending.
	Source string `json:"source,omitempty"`
	// Program is the version of srmlab that ran it.
	Program string `json:"program"`
	// Complete is unset if the run stopped before the script's end.
	Complete bool `json:"complete"`
	// Scripts are the script, and then those that it loads or builds on, as they were when it ran.
	Scripts []Script `json:"scripts"`
	// Parameters have the values that param returned.
	Parameters map[string]string `json:"parameters"`
	// Set has those that were given. A file's path is from the script's folder.
	Set map[string]string `json:"set,omitempty"`
	// Inputs are the files and folders that it read, spelled as in the script.
	Inputs []File `json:"inputs"`
	// Globs are the patterns that it expanded, with what Glob returned.
	Globs []File `json:"globs,omitempty"`
	// Outputs are the files that it wrote, from Folder.
	Outputs []File `json:"outputs"`
	Steps   []Step `json:"steps"`
}

// Script is a Starlark file. Its path is from the first script's folder.
type Script struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// File is a file or a folder, and its SHA-256. That of a folder covers the names and contents below it.
type File struct {
	Path   string `json:"path"`
	Digest string `json:"sha256"`
}

// Step is a stage of a script, and the cube that it left.
type Step struct {
	Name string `json:"name"`
	// Place is the file and line where it begins.
	Place string `json:"place"`
	// After is the step or cube that it builds on, if any.
	After string `json:"after,omitempty"`
	// Cube is read-only, and its path is from Folder.
	Cube File `json:"cube"`
	// Key is a digest of all that decided the cube.
	Key string `json:"key"`
	// Commands are those that changed the cube.
	Commands []string `json:"commands"`
	// Executed counts the cells that it executed, and Seconds is how long it took, when it last ran.
	Executed int     `json:"executed"`
	Seconds  float64 `json:"seconds"`
}

// New returns a study that has done nothing yet.
func New(script, folder, program string) Study {
	s := Study{Folder: folder, Version: version, Program: program, Parameters: map[string]string{}, Set: map[string]string{}, Inputs: []File{}, Outputs: []File{}, Steps: []Step{}}
	if filepath.Clean(script) != s.Script() {
		home, _ := filepath.Rel(paths.Resolved(filepath.Dir(folder)), paths.Resolved(filepath.Dir(script))) // both are absolute
		s.Source = filepath.ToSlash(filepath.Join(home, filepath.Base(script)))
	}
	return s
}

// Script returns the path of the script whose results these are.
func (s Study) Script() string {
	if s.Source == "" {
		return strings.TrimSuffix(s.Folder, FolderExtension) + ScriptExtension
	}
	return paths.From(filepath.Dir(s.Folder), filepath.FromSlash(s.Source))
}

// Save writes the study's list.
func (s Study) Save() error { return WriteJSON(filepath.Join(s.Folder, ListName), s) }

// WriteJSON makes a file that appears whole or not at all.
func WriteJSON(path string, v any) error {
	text, err := json.MarshalIndent(v, "", " ")
	if err != nil {
		return err
	}
	draft := filepath.Join(filepath.Dir(path), ".draft-"+rand.Text()[:8])
	defer os.Remove(draft)
	if err := os.WriteFile(draft, append(text, '\n'), 0o666); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// Is reports whether a path names a script or its folder.
func Is(path string) bool {
	ending := strings.ToLower(filepath.Ext(filepath.Clean(path)))
	if ending == FolderExtension {
		_, err := os.Stat(filepath.Join(path, ListName))
		return err == nil
	}
	return ending == ScriptExtension
}

// FolderOf returns the folder of a script, or of itself.
func FolderOf(path string) string {
	path = filepath.Clean(path)
	return strings.TrimSuffix(path, filepath.Ext(path)) + FolderExtension
}

// ErrNotRun is wrapped by the error for a script that has no results.
var ErrNotRun = errors.New("has not been run")

// Read returns the study of a script or of its folder.
func Read(path string) (s Study, err error) {
	s.Folder = FolderOf(path)
	list := filepath.Join(s.Folder, ListName)
	text, err := os.ReadFile(list)
	if errors.Is(err, fs.ErrNotExist) {
		return s, fmt.Errorf("%s %w; srmlab study %s does that", path, ErrNotRun, s.Script())
	}
	if err != nil {
		return s, err
	}
	if err := json.Unmarshal(text, &s); err != nil {
		return Study{Folder: s.Folder}, fmt.Errorf("%s is damaged (%w); remove it, and the study runs from its start", list, err)
	}
	if s.Version > version {
		return Study{Folder: s.Folder}, fmt.Errorf("%s was written by a newer srmlab (%s)", list, s.Program)
	}
	if s.Source != "" && !strings.EqualFold(filepath.Ext(s.Source), ScriptExtension) {
		return Study{Folder: s.Folder}, fmt.Errorf("%s names %s, which is no script", list, s.Source)
	}
	files := slices.Clone(s.Outputs)
	for _, step := range s.Steps {
		files = append(files, step.Cube)
	}
	for _, f := range files {
		if !filepath.IsLocal(f.Path) {
			return Study{Folder: s.Folder}, fmt.Errorf("%s names %s, which is outside its folder", list, f.Path)
		}
	}
	return s, nil
}

// Step returns the step of a name or, for "", the last.
func (s Study) Step(name string) (Step, error) {
	var names []string
	for _, step := range slices.Backward(s.Steps) {
		if step.Name == name || name == "" {
			return step, nil
		}
		names = slices.Insert(names, 0, step.Name)
	}
	if names == nil {
		return Step{}, fmt.Errorf("%s has no step yet", s.Folder)
	}
	return Step{}, fmt.Errorf("%s has no step %q; it has %s", s.Folder, name, strings.Join(names, ", "))
}

// Path returns where one of its outputs or cubes is.
func (s Study) Path(f File) string { return filepath.Join(s.Folder, filepath.FromSlash(f.Path)) }

// InOther matches the After of a step that builds on another study, and takes it apart into that study and its step.
var InOther = lazy.Regexp(`(?i)^(.+\.(?:star|study))/?(?::(.+))?$`)
