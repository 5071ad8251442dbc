package action

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"srmlab/cube/bundle"
	"srmlab/ui/internal/study"
)

// BundleStudyRequest bundles a step of a study, by default its last.
type BundleStudyRequest struct{ Study, Step, Path string }

// bundledStudy is what a manifest says of a study. It leaves out what changes when that is run again.
type bundledStudy struct {
	// Step is the one whose cube the bundle holds.
	Step       string            `json:"step"`
	Program    string            `json:"program"`
	Parameters map[string]string `json:"parameters"`
	Scripts    []bundledFile     `json:"scripts"`
	Inputs     []study.File      `json:"inputs"`
	Outputs    []bundledFile     `json:"outputs"`
	Steps      []bundledStep     `json:"steps"`
}

// bundledFile is known to the script by its Path, and is File in the bundle.
type bundledFile struct {
	Path string `json:"path"`
	File string `json:"file"`
}

type bundledStep struct {
	Name     string   `json:"name"`
	Place    string   `json:"place"`
	After    string   `json:"after,omitempty"`
	Commands []string `json:"commands"`
}

// BundleStudy is Bundle for a study that has run to its end, with its scripts and the files that they wrote.
func (caller Caller) BundleStudy(ctx context.Context, req BundleStudyRequest) (b Bundled, err error) {
	if err := caller.May("BundleStudy"); err != nil {
		return b, err
	}
	ran, err := study.Read(req.Study)
	if err != nil {
		return b, err
	}
	again := "srmlab study " + ran.Folder
	if !ran.Complete {
		return b, fmt.Errorf("%s stopped before its end, and is not bundled; %s carries on", req.Study, again)
	}
	step, err := ran.Step(req.Step)
	if err != nil {
		return b, err
	}
	changed, absent, err := ran.Changes(ctx, step)
	if err == nil && changed != nil {
		if at := slices.IndexFunc(ran.Steps, func(s study.Step) bool { return study.InOther().MatchString(s.After) }); at >= 0 {
			again += ", after the same for " + study.InOther().FindStringSubmatch(ran.Steps[at].After)[1] + ","
		}
		err = fmt.Errorf("%s is not bundled, since these are not as when it ran: %s; %s brings it up to date", req.Study, some(changed), again)
	}
	if err != nil {
		return b, err
	}
	extras, err := describeStudy(ran, step)
	if err != nil {
		return b, err
	}
	s, _, err := caller.Open(ctx, []string{ran.Path(step.Cube)}, Read)
	if err != nil {
		return b, err
	}
	if b, err = s.bundle(ctx, req.Path, extras); absent != nil {
		b.Warnings = append(b.Warnings, "these are no longer there, so the bundle describes them as they were when the study ran: "+some(absent))
	}
	return b, errors.Join(err, s.Close())
}

func describeStudy(ran study.Study, step study.Step) (req bundle.Request, err error) {
	d := bundledStudy{Step: step.Name, Program: ran.Program, Parameters: map[string]string{}, Inputs: []study.File{}, Outputs: []bundledFile{}}
	var places bundle.Namer
	for name, text := range ran.Parameters {
		d.Parameters[name] = withoutFolders(text)
	}
	for _, script := range ran.Scripts {
		name := withoutFolders(script.Path)
		f := bundle.File{Name: places.Place("script", name), Text: script.Text}
		d.Scripts, req.Files = append(d.Scripts, bundledFile{name, f.Name}), append(req.Files, f)
	}
	for _, f := range ran.Inputs {
		d.Inputs = append(d.Inputs, study.File{Path: withoutFolders(f.Path), Digest: f.Digest})
	}
	for _, s := range ran.Steps {
		told := bundledStep{Name: s.Name, Place: withoutFolders(s.Place), After: withoutFolders(s.After), Commands: []string{}}
		for _, command := range s.Commands {
			told.Commands = append(told.Commands, withoutFolders(command))
		}
		d.Steps = append(d.Steps, told)
	}
	for _, output := range ran.Outputs {
		root := ran.Path(output)
		err = errors.Join(err, filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && file != root && study.IsApart(entry.Name()):
				return fs.SkipDir
			case entry.Type().IsRegular() && (file == root || !study.IsApart(entry.Name())):
				name := path.Join(output.Path, filepath.ToSlash(strings.TrimPrefix(file, root)))
				f := bundle.File{Name: places.Place("outputs", name), Path: file}
				d.Outputs, req.Files = append(d.Outputs, bundledFile{name, f.Name}), append(req.Files, f)
			}
			return nil
		}))
	}
	if req.Study = d; len(d.Scripts) > 0 {
		req.Script = d.Scripts[0].File
	}
	return req, err
}
