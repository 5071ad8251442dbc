package action

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/query"
	"srmlab/runner"
)

// PatchRequest names one stored patch.
type PatchRequest struct {
	// Scope says what the patch must pass, and Run how to execute the cells that it lacks.
	Scope
	Run runner.Options
	// Patch is its name or label. That of a failing system stands for its best patch.
	Patch string
	// File is where the system's source is, if not in the study folder that it was imported from.
	File string
}

// findPatch returns a patch and its parent, with their sources.
func (s *Session) findPatch(tx *cube.Tx, req PatchRequest) (abstraction string, patch, parent cube.System, err error) {
	sc := req.whole()
	sc.Derived = Patches
	m, err := s.matrix(tx, sc)
	if err != nil {
		return "", patch, parent, err
	}
	var labels []string
	for _, system := range m.Systems {
		if system.Parent == 0 {
			continue
		}
		labels = append(labels, system.Label)
		if names := []string{system.Name, system.Label}; slices.Contains(names, req.Patch) || slices.Contains(names, req.Patch+patchSuffix(0)) {
			patch, parent = system, m.Systems[slices.IndexFunc(m.Systems, func(p cube.System) bool { return p.ID == system.Parent })]
			patch.Source, parent.Source = tx.Source(patch.ID), tx.Source(parent.ID)
			return m.Name, patch, parent, nil
		}
	}
	return "", patch, parent, fmt.Errorf("in %s %w; repair searches for patches", m.Name, unknown("patch", req.Patch, labels))
}

// vet refuses a patch that fails, since tests and expectations may have changed after the search.
func (s *Session) vet(ctx context.Context, req PatchRequest) error {
	sc := req.Scope
	sc.Derived, sc.Repetition = Patches, 0
	var f Finding
	judge := func(tx *cube.Tx) (err error) {
		var patch cube.System
		if sc.Abstraction, patch, _, err = s.findPatch(tx, req); err != nil {
			return err
		}
		m, err := s.matrix(tx, sc)
		if err == nil {
			f = findingOf(m, m.Oracle(sc.oracle()), slices.IndexFunc(m.Systems, func(s cube.System) bool { return s.ID == patch.ID }), patch.Source)
		}
		return err
	}
	err := s.cube.View(ctx, judge)
	if err == nil && f.Verdict == query.Incomplete {
		run := RunRequest{Abstraction: sc.Abstraction, Options: req.Run}
		run.Environment, run.Derived, run.Systems, run.Repetitions = sc.Environment, cube.Patch, []cube.ID{f.System.ID}, 1
		if _, err = s.Run(ctx, run); err == nil {
			err = s.cube.View(ctx, judge)
		}
	}
	if err == nil && f.Verdict == query.Fail {
		return fmt.Errorf("%s %s; %w", f.System.Label, f.Outcome(), ErrFailingPatch)
	}
	return err
}

// ErrFailingPatch is wrapped by the error for a patch that does not pass the tests as they are now.
var ErrFailingPatch = errors.New("search again")

// AcceptPatch adds a patch to the matrix, beside the system that it mends. It is no sample, and so stays out of pass@k.
func (s *Session) AcceptPatch(ctx context.Context, req PatchRequest) (added Added, err error) {
	if err := s.May("AcceptPatch"); err != nil {
		return added, err
	}
	if err := s.vet(ctx, req); err != nil {
		return added, err
	}
	err = s.apply(ctx, "accepted patch", func(tx *cube.Tx) (change, error) {
		abstraction, patch, parent, err := s.findPatch(tx, req)
		if err != nil {
			return nil, err
		}
		m, err := s.matrix(tx, Scope{Abstraction: abstraction})
		if err != nil {
			return nil, err
		}
		if at := slices.IndexFunc(m.Systems, func(s cube.System) bool { return s.Origin == cube.Patch && s.Digest == patch.Digest }); at >= 0 {
			return nil, fmt.Errorf("%s has this patch already, as %s", abstraction, m.Systems[at].Label)
		}
		fixed := cube.System{Origin: cube.Patch, Sample: cube.NoSample, Language: patch.Language, Source: patch.Source, Tags: map[string]string{"patch_of": parent.Name}}
		for n := 1; n == 1 || slices.ContainsFunc(m.Systems, func(s cube.System) bool { return s.Name == fixed.Name }); n++ {
			fixed.Name, fixed.Label = fixedName(parent.Name, n), fixedName(parent.Label, n)
		}
		study := &cube.Study{Abstraction: cube.Abstraction{Name: abstraction}, Systems: []cube.System{fixed}}
		changes, err := tx.Merge([]*cube.Study{study})
		added.Name, added.Systems = fixed.Label, []cube.ID{study.Systems[0].ID}
		tx.Describe("%s in %s: %s", fixed.Name, abstraction, patch.Tags[cube.ChangeTag])
		sc := req.Scope
		sc.Abstraction, sc.Derived = abstraction, ""
		record(tx, newCall("accept", sc.Flags(), patch.Name))
		return revising(changes.Undo), err
	})
	return added, err
}

func fixedName(name string, n int) string {
	ending := ""
	if format.LanguageOf(name) != "" {
		ending = path.Ext(name)
	}
	if name = strings.TrimSuffix(name, ending) + "-fixed"; n > 1 {
		name += fmt.Sprint("-", n)
	}
	return name + ending
}

// WritePatch applies a patch to its system's file, unless that has changed since it was imported, and
// gives the system its new source. It returns the file's name.
func (s *Session) WritePatch(ctx context.Context, req PatchRequest) (file string, err error) {
	if err := s.May("WritePatch"); err != nil {
		return "", err
	}
	if err := s.vet(ctx, req); err != nil {
		return "", err
	}
	var abstraction, folder string
	var patch, parent cube.System
	err = s.cube.View(ctx, func(tx *cube.Tx) (err error) {
		abstraction, patch, parent, err = s.findPatch(tx, req)
		folder = tx.Folder(parent.ID)
		return err
	})
	if err != nil {
		return "", err
	}
	if file = req.File; file == "" && folder == "" {
		return "", fmt.Errorf("%s: %w", parent.Label, ErrNoFile)
	} else if file == "" {
		file = format.SystemFile(folder, parent.Name)
	}
	if err := s.rewrite(ctx, file, parent.Source, patch.Source); err != nil {
		return file, err
	}
	return file, s.update(context.WithoutCancel(ctx), "written patch", func(tx *cube.Tx) (bool, error) {
		tx.Describe("%s in %s: %s", parent.Name, abstraction, patch.Tags[cube.ChangeTag])
		// A script changes no file, and its import may well bring in the patched one.
		c := newCall("add", in(abstraction).With("--system", parent.Name).If(true, "--replace")).given(patch.Source)
		c.Remark = "A patch was written into this system's file."
		record(tx, c)
		parent.Source = patch.Source
		study := &cube.Study{Abstraction: cube.Abstraction{Name: abstraction}, Systems: []cube.System{parent}}
		_, err := tx.Merge([]*cube.Study{study})
		tx.SetFolder(study.Systems[0].ID, folder)
		return true, err
	})
}

// ErrNoFile is wrapped by the error of WritePatch when it needs to be told the file.
var ErrNoFile = errors.New("it was not imported from a study folder, so its file must be named")

// rewrite replaces a file's text, keeping any byte order mark.
func (s *Session) rewrite(ctx context.Context, file, before, after string) error {
	text, err := format.ReadSource(file)
	if err != nil {
		return err
	}
	if text != before {
		return fmt.Errorf("%s has changed since it was imported, and is left as it is; import it and repair again", file)
	}
	saved, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	mark, plain := strings.CutSuffix(string(saved), before)
	if !plain {
		return fmt.Errorf("%s is not plain UTF-8, and is left as it is; save it so, or make the change by hand", file)
	}
	return s.Caller.WriteFile(ctx, file, func(w io.Writer) error {
		_, err := io.WriteString(w, mark+after)
		return err
	})
}
