package tui

import (
	"context"
	"fmt"
	"io"
	"os"
	"testing"

	"srmlab/ui/internal/study"
)

// onStep opens a cube as a step of a study. The program itself runs scripts, and is tested doing so.
func onStep(t *testing.T, steps ...study.Step) *user {
	t.Chdir(t.TempDir())
	write(t, "s.star", "step('first')\n")
	if steps != nil {
		ran := study.New("s.star", "s.study", "")
		ran.Steps, ran.Complete = steps, true
		check(t, os.Mkdir(ran.Folder, 0o777))
		check(t, ran.Save())
	}
	options := usual
	options.Studies = &Studies{Folder: "s.study", Next: func(string) {},
		Run: func(_ context.Context, _ string, out io.Writer, _ func(string)) (string, error) {
			_, err := fmt.Fprintln(out, "printed")
			return "ran", err
		}}
	return startWith(t, openSession(t, export(t, "t", "a", "1")), options, 80, 24)
}

func TestNoKeyOfAStudysStepsIsDead(t *testing.T) {
	t.Run("not run", func(t *testing.T) { onStep(t).press("ctrl+p").sees("no step yet").walkHere(noGuest) })
	t.Run("run", func(t *testing.T) {
		onStep(t, study.Step{Name: "first", Cube: study.File{Path: "first.srh"}}).press("ctrl+p").sees("first.srh").walkHere(noGuest)
	})
}

func TestNoKeyOfAVerificationIsDead(t *testing.T) {
	needPython(t)
	t.Chdir(t.TempDir())
	u := onStudy(t, 80, 24, "calls.txt", "f(1) -> 1", "systems/a.py", "def f(x):\n    return x\n").press("r")
	_, err := u.session.Bundle(t.Context(), "b")
	check(t, err)
	verify := func() *user { return u.press(":", "verify", "enter", "ctrl+u", "b", "enter") }
	verify().sees("verified: 1 cell").walkHere(noGuest).press("esc")
	write(t, "b/stray.txt", "")
	verify().sees("extra-file").walkHere(noGuest).press("i", "Y").sees("copied: srmlab verify b --summary")
}
