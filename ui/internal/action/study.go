package action

import (
	"context"
	"fmt"

	"srmlab/ui/internal/study"
)

// Steps lists a row for each step of a study, as it last ran.
func (caller Caller) Steps(_ context.Context, path string) (t Table, err error) {
	if err := caller.May("Steps"); err != nil {
		return t, err
	}
	s, err := study.Read(path)
	t.Columns = []string{"step", "after", "commands", "executed", "seconds", "place", "cube"}
	for _, step := range s.Steps {
		t.add(step.Name, step.After, append([]string{}, step.Commands...), step.Executed, Seconds(step.Seconds), step.Place, s.Path(step.Cube))
	}
	if !s.Complete {
		t.Caption = "the last run stopped before the script's end"
	}
	return t, err
}

// lastStep returns the cube that a study stands for, or else the path itself.
func lastStep(path string) (cube string, warnings []string, err error) {
	if !study.Is(path) {
		return path, nil, nil
	}
	s, err := study.Read(path)
	if err != nil {
		return "", nil, err
	}
	step, err := s.Step("")
	if !s.Complete {
		warnings = []string{fmt.Sprintf("%s stopped before its end, so this is its step %s; srmlab study %[1]s carries on", s.Folder, step.Name)}
	}
	return s.Path(step.Cube), warnings, err
}
