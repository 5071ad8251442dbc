package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"srmlab/cube"
	"srmlab/ui/internal/script"
	"srmlab/ui/internal/study"
	"srmlab/ui/internal/tui"
)

// studies lets a workbench run scripts, with its own settings of the machine.
func (c openCommand) studies(e *env, next func(cube string)) *tui.Studies {
	host := hostFlags{machineFlags: c.machineFlags, serverFlags: c.serverFlags, remoteFlags: c.remoteFlags}
	s := &tui.Studies{Next: next}
	s.Run = func(ctx context.Context, folder string, out io.Writer, progress func(string)) (string, error) {
		quiet := &env{Context: ctx, stdout: out, stderr: out, getenv: e.getenv, progress: progress}
		done, err := host.runStudy(quiet, script.Options{Script: folder, Out: out})
		return done.String(), err
	}
	switch {
	case len(c.Src) != 1:
	case study.Is(c.Src[0]):
		s.Folder = study.FolderOf(c.Src[0])
	case cube.IsCube(c.Src[0]) && study.Is(filepath.Dir(c.Src[0])):
		s.Folder = filepath.Dir(c.Src[0])
	}
	return s
}

// enter returns what to say of the step that is opened. For a script without results, it has an empty cube opened instead.
func (c *openCommand) enter(folder string) (notice string) {
	if folder == "" {
		return ""
	}
	s, err := study.Read(folder)
	if _, absent := os.Stat(c.Src[0]); absent == nil && len(s.Steps) == 0 && study.Is(c.Src[0]) && (err == nil || errors.Is(err, study.ErrNotRun)) {
		c.Src = []string{}
		return ""
	}
	at := slices.IndexFunc(s.Steps, func(step study.Step) bool { return step.Cube.Path == filepath.Base(c.Src[0]) })
	if study.Is(c.Src[0]) {
		at = len(s.Steps) - 1
	}
	if at < 0 {
		return ""
	}
	return fmt.Sprintf("step %d of %d, %s; edits here change a copy · ctrl+p lists the steps", at+1, len(s.Steps), s.Steps[at].Name)
}
