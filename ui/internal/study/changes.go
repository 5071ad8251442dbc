package study

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"srmlab/cube/format"
	"srmlab/ui/internal/paths"
)

// Changes lists the files of a study that are not as it left them: a step's cube, the outputs, and what it was made from.
// The last may be absent, as when its folder was copied.
func (s Study) Changes(ctx context.Context, step Step) (changed, absent []string, err error) {
	home := filepath.Dir(s.Script())
	beside := func(name string) string { return paths.From(home, filepath.FromSlash(name)) }
	note := func(name string, own, same bool, fault error) {
		switch gone := errors.Is(fault, fs.ErrNotExist); {
		case gone && !own:
			absent = append(absent, name)
		case fault != nil && !gone:
			err = fault
		case gone || !same:
			changed = append(changed, name)
		}
	}
	for _, script := range s.Scripts {
		text, fault := format.ReadText(beside(script.Path))
		note(script.Path, false, text == script.Text, fault)
	}
	for _, f := range s.Inputs {
		digest, fault := Digest(ctx, beside(f.Path))
		note(f.Path, false, digest == f.Digest, fault)
	}
	for _, g := range s.Globs {
		found, digest, fault := Glob(home, g.Path)
		note(g.Path, false, found == nil || digest == g.Digest, fault)
	}
	for _, f := range append([]File{step.Cube}, s.Outputs...) {
		digest, fault := Digest(ctx, s.Path(f))
		note(s.Path(f), true, digest == f.Digest, fault)
	}
	return changed, absent, err
}
