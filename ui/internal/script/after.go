package script

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/ui/internal/paths"
	"srmlab/ui/internal/study"
)

// stateAfter returns the state that a step starts from: an earlier step's, that of another study's step, or a cube's.
func (p *pass) stateAfter(after string) (string, error) {
	if s, found := p.finished(after); found {
		return s.Key, nil
	}
	if parts := study.InOther().FindStringSubmatch(after); parts != nil {
		return p.stateOfStudy(parts[1], parts[2])
	}
	if !cube.IsCube(p.beside(after)) {
		var names []string
		for _, s := range p.study.Steps {
			names = append(names, s.Name)
		}
		return "", fmt.Errorf("%q is no script, cube or earlier step; the steps so far are: %s", after, cmp.Or(strings.Join(names, ", "), "none"))
	}
	path, digest, err := p.input(after)
	p.outside[digest] = path
	return digest, err
}

// stateOfStudy takes another study as it last ran, and runs one that has no such step yet.
func (p *pass) stateOfStudy(name, stepName string) (string, error) {
	path := p.beside(name)
	isScript := strings.EqualFold(filepath.Ext(name), study.ScriptExtension)
	if study.FolderOf(paths.Resolved(path)) == paths.Resolved(p.Folder) || slices.Contains(p.within, paths.Resolved(path)) {
		return "", fmt.Errorf("%s would build on itself", name)
	}
	other, err := study.Read(path)
	if _, lacks := other.Step(stepName); isScript && (errors.Is(err, study.ErrNotRun) || err == nil && !other.Complete && (stepName == "" || lacks != nil)) {
		other, err = p.runOther(path)
	}
	if err != nil {
		return "", err
	}
	s, err := other.Step(stepName)
	if err != nil {
		return "", err
	}
	home := filepath.Dir(paths.From(filepath.Dir(name), cmp.Or(other.Source, filepath.Base(name))))
	changed, _, err := other.Changes(p.ctx, s)
	if err != nil {
		return "", err
	}
	if slices.Contains(changed, other.Path(s.Cube)) {
		return "", fmt.Errorf("%s is missing, or not as its study left it; without that file, srmlab study %s makes it again", other.Path(s.Cube), other.Folder)
	}
	for _, script := range other.Scripts {
		script.Path = paths.From(home, script.Path)
		p.addScript(script)
	}
	for _, g := range other.Globs {
		p.study.Globs = append(p.study.Globs, study.File{Path: paths.From(home, g.Path), Digest: g.Digest})
	}
	p.voice.say(func() {
		if changed != nil {
			p.Tell(fmt.Sprintf("warning: %s has changed since it ran, and its earlier results are used; srmlab study %s renews them", changed[0], other.Folder))
		}
	})
	for _, f := range other.Inputs {
		p.addInput(study.File{Path: paths.From(home, f.Path), Digest: f.Digest})
	}
	for key, v := range other.Parameters {
		p.study.Parameters[name+":"+key] = v
	}
	p.outside[s.Cube.Digest] = other.Path(s.Cube)
	return s.Cube.Digest, nil
}

// runOther runs a script with the values that this one was given, or else with those of its last run, and prints nothing of it.
func (p *pass) runOther(path string) (study.Study, error) {
	options := p.Options
	options.Script, options.Folder, options.Redo, options.Out = path, "", "", io.Discard
	options.within = append(slices.Clone(p.within), paths.Resolved(p.Script))
	options.AsBefore = true
	p.Tell("running " + path + ", on which this builds")
	done, err := Run(p.ctx, options)
	return done.Study, err
}
