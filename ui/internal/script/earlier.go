package script

import (
	"os"
	"path/filepath"
	"slices"

	"srmlab/cube"
	"srmlab/ui/internal/study"
)

// This file finds the cubes of the last run from which a step may take cells. A branch takes none from
// its siblings, since it is another repeat of the experiment.

// stepMark, in the work folder, names the step that is changing the cube there.
const stepMark = "step"

// earlierCubes returns those that may have cells of this step: its own, the last that followed from it, and what a failure left.
func (p *pass) earlierCubes() []*cube.Cube {
	if p.work == nil || p.step == nil {
		return nil
	}
	if p.work.asked || p.step.Name == p.Redo {
		return p.work.earlier
	}
	p.work.asked = true
	lend := func(c *cube.Cube, unreadable error) {
		if unreadable == nil {
			p.work.earlier = append(p.work.earlier, c)
		}
	}
	names := []string{p.step.file()}
	if last, err := p.before.Step(""); err == nil && p.leadsTo(last.Name) {
		names = slices.Compact([]string{last.Cube.Path, p.step.file()})
	}
	for _, name := range names {
		lend(cube.OpenReadOnly(p.ctx, p.kept.path(filepath.Join(displacedFolder, name))))
		// A new repeat before it moves a branch's result to another name.
		moved := slices.ContainsFunc(p.study.Steps, func(s study.Step) bool { return s.Cube.Digest == p.kept.digest(name) })
		if p.kept.isOurs(name) && !moved {
			lend(cube.OpenReadOnly(p.ctx, filepath.Join(p.Folder, name)))
		}
	}
	if stopped, err := os.ReadFile(p.kept.path(filepath.Join(unfinishedFolder, stepMark))); err == nil && p.leadsTo(string(stopped)) {
		left := p.kept.path(filepath.Join(unfinishedFolder, p.workName()))
		// Opening it to write takes in the log that a killed process left.
		if _, err := os.Stat(left); err == nil {
			lend(cube.Open(p.ctx, left))
		}
	}
	return p.work.earlier
}

// leadsTo reports whether a step of the last run was this one, or built on it. Where steps have been
// renamed or added, that is known only of a study without branches.
func (p *pass) leadsTo(name string) bool {
	if isChain(p.before.Steps) && isChain(append(slices.Clip(p.study.Steps), p.step.Step)) {
		return true
	}
	for _, s := range slices.Backward(p.before.Steps) {
		if s.Name == name && name != p.step.Name {
			name = s.After
		}
	}
	return name == p.step.Name
}

func isChain(steps []study.Step) bool {
	for i := 1; i < len(steps); i++ {
		if steps[i].After != steps[i-1].Name {
			return false
		}
	}
	return true
}

// displace sets a step's whole cube aside before that of a failed run takes its place. A complete run removes it.
func (s *store) displace(name string) {
	// Without it, cells are merely executed again. If one is there already, it is the fuller.
	if s.isOurs(name) && os.MkdirAll(s.path(displacedFolder), 0o777) == nil && isWithin(s.folder, s.path(filepath.Join(displacedFolder, name))) {
		_ = os.Link(filepath.Join(s.folder, name), s.path(filepath.Join(displacedFolder, name)))
	}
}
