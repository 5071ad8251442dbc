package script

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"srmlab/cube"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/study"
)

// work is the copy of a state's cube on which commands are executed.
type work struct {
	*action.Session
	state string
	// changed is set once it differs from every kept cube, and torn if a change broke off, so that it is in no state.
	changed, torn bool
	// earlier are the cubes that lend it their cells, once a run has asked.
	earlier []*cube.Cube
	asked   bool
}

func (w *work) close() error {
	for _, c := range w.earlier {
		_ = c.Close() // it was only read
	}
	w.earlier = nil
	return w.Close()
}

// workName is that of the results folder, since reports and exports take their titles from the file.
func (p *pass) workName() string {
	return strings.TrimSuffix(filepath.Base(p.Folder), study.FolderExtension) + cube.Extension
}

// openWork makes the cube of the present state ready.
func (p *pass) openWork() error {
	if p.work != nil && p.work.state == p.state {
		return nil
	}
	if err := p.dropWork(); err != nil {
		return err
	}
	path := filepath.Join(p.kept.path(workFolder), p.workName())
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	var err error
	switch kept := p.kept.cubeOf(p.state, ""); {
	case p.state == "":
		err = copyCube(p.ctx, nil, path)
	case kept != "":
		err = copyFile(kept, path)
	case p.outside[p.state] != "":
		err = copyCube(p.ctx, []string{p.outside[p.state]}, path)
	default:
		err = p.again()
	}
	if err != nil {
		return err
	}
	s, _, err := action.Caller{InScript: true}.Open(p.ctx, []string{path}, action.Write)
	if err == nil {
		p.work = &work{Session: s, state: p.state}
	}
	return err
}

// copyCube copies a cube that another process may hold, or makes an empty one.
func copyCube(ctx context.Context, source []string, to string) error {
	s, _, err := action.Caller{}.Open(ctx, source, action.Borrow)
	if err != nil {
		return err
	}
	return errors.Join(s.Lend(ctx, to), s.Close())
}

func (p *pass) dropWork() (err error) {
	if p.work != nil {
		err, p.work = p.work.close(), nil
	}
	return errors.Join(err, os.RemoveAll(p.kept.path(workFolder)))
}

// change executes a command that changes the cube.
func (p *pass) change(do func() error) error {
	if !p.step.Ran {
		p.Tell("step " + p.step.Name + ": running")
	}
	if err := os.WriteFile(p.kept.path(filepath.Join(workFolder, stepMark)), []byte(p.step.Name), 0o666); err != nil {
		return err
	}
	before := p.work.Changes()
	err := do()
	p.step.Ran, p.work.changed = true, p.work.changed || err == nil
	p.work.torn = err != nil && p.work.Changes() != before
	return err
}

// keepCube gives the present state a read-only file in the results folder.
func (p *pass) keepCube(name string) (study.File, error) {
	if p.work == nil || !p.work.changed {
		if kept := p.kept.cubeOf(p.state, name); kept != "" {
			return p.kept.share(kept, name)
		}
	}
	if err := p.openWork(); err != nil {
		return study.File{}, err
	}
	path := p.work.Path()
	err := p.work.close()
	if p.work = nil; err != nil {
		return study.File{}, err
	}
	// A full disk can leave changes in the log, and the file alone would lack them.
	if _, err := os.Stat(cube.LogOf(path)); err == nil {
		return study.File{}, errors.New("the cube of step " + p.step.Name + " could not be written whole; is the disk full?")
	}
	return p.kept.keep(path, name, p.state)
}
