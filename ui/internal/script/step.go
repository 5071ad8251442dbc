package script

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"go.starlark.net/starlark"

	"srmlab/cube"
	"srmlab/cube/lazy"
	"srmlab/ui/internal/show"
	"srmlab/ui/internal/study"
)

// maxSteps bounds a study, since each step keeps a cube.
const maxSteps = 1000

// step is the one that a pass is in.
type step struct {
	Outcome
	// first is the key of its first change.
	first  string
	failed bool
	// pending has the changes that it has executed. They are kept once their cube is.
	pending map[string]result
}

func (s *step) file() string { return fileOf(s.Name) }

func fileOf(step string) string { return strings.ReplaceAll(step, " ", "-") + cube.Extension }

func (s *step) add(command, key string, r result) {
	if !slices.Contains(s.Commands, command) {
		s.Commands = append(s.Commands, command)
	}
	s.first = cmp.Or(s.first, key)
	s.Step.Executed, s.Seconds = s.Step.Executed+r.Executed, s.Seconds+r.Seconds
}

var stepName = lazy.Regexp(`^[\pL\pN][\pL\pN_ .+-]*$`)

// stepFunction is step(name, after).
func (p *pass) stepFunction(thread *starlark.Thread, args starlark.Tuple, keywords []starlark.Tuple) (starlark.Value, error) {
	var name string
	var after starlark.Value
	if err := starlark.UnpackArgs("step", args, keywords, "name", &name, "after?", &after); err != nil {
		return nil, err
	}
	if !stepName().MatchString(name) || utf8.RuneCountInString(name) > 64 {
		return nil, fmt.Errorf("%q cannot name a file; use up to 64 letters, digits, spaces and _ . + -", name)
	}
	if err := p.begin(); err != nil {
		return nil, err
	}
	if err := p.endStep(); err != nil {
		return nil, err
	}
	if other, taken := p.finished(name); taken {
		return nil, fmt.Errorf("there is a step %s already, at %s", other.Name, other.Place)
	}
	p.named = true
	if err := p.beginStep(thread, name); err != nil {
		return nil, err
	}
	var err error
	switch from := after.(type) {
	case nil:
	case starlark.NoneType:
		p.state, p.step.After = "", ""
	case starlark.String:
		p.step.After = string(from)
		if earlier, is := p.finished(string(from)); is {
			p.step.After = earlier.Name
		}
		p.state, err = p.stateAfter(string(from))
	default:
		err = fmt.Errorf("after takes a step's name, a script, a cube or None, not a %s", after.Type())
	}
	if err != nil {
		p.step = nil
	}
	return starlark.String(name), err
}

// finished returns an earlier step, by its name or that of its cube. Letter case does not count, as on some file systems.
func (p *pass) finished(name string) (study.Step, bool) {
	at := slices.IndexFunc(p.study.Steps, func(s study.Step) bool { return strings.EqualFold(s.Cube.Path, fileOf(name)) })
	if at < 0 {
		return study.Step{}, false
	}
	return p.study.Steps[at], true
}

// freeName names a step after its command.
func (p *pass) freeName(command string) string {
	base := strings.NewReplacer(".", "-", "_", "-").Replace(strings.TrimSuffix(command, "_"))
	name := base
	for n := 2; ; n++ {
		if _, taken := p.finished(name); !taken {
			return name
		}
		name = fmt.Sprintf("%s-%d", base, n)
	}
}

func (p *pass) beginStep(thread *starlark.Thread, name string) error {
	if len(p.study.Steps) >= maxSteps {
		return fmt.Errorf(`a study has at most %d steps; step("NAME") makes one of all the calls after it`, maxSteps)
	}
	at := thread.CallFrame(1).Pos
	file, _ := filepath.Rel(p.home, at.Filename())
	s := &step{pending: map[string]result{}}
	s.Name, s.Place = name, fmt.Sprintf("%s:%d", cmp.Or(file, filepath.Base(at.Filename())), at.Line)
	if last, err := p.study.Step(""); err == nil {
		s.After = last.Name
	}
	if err := p.kept.mayReplace(s.file()); err != nil {
		return err
	}
	p.step = s
	return nil
}

// endStep keeps the cube of the step that the pass is in.
func (p *pass) endStep() (err error) {
	s := p.step
	if s == nil {
		return nil
	}
	if s.Cube, err = p.keepCube(s.file()); err != nil {
		return err
	}
	for key, r := range s.pending {
		if err := p.kept.put(key, r); err != nil {
			return err
		}
	}
	if s.Key = p.state; s.Ran {
		p.ran[s.Name] = s.Outcome
	}
	outcome := s.Outcome
	if earlier, ran := p.ran[s.Name]; ran {
		outcome = earlier
	}
	p.step, p.outcomes, p.study.Steps = nil, append(p.outcomes, outcome), append(p.study.Steps, s.Step)
	p.voice.say(func() {
		if s.failed {
			p.Tell("step " + s.Name + ": stopped, and kept as far as it got")
		} else if s.Ran {
			p.Tell(fmt.Sprintf("step %s: done in %.1f s; executed %s and reused %d", s.Name, s.Seconds, show.Count(s.Executed, "cell"), s.Reused))
		} else if s.Commands != nil {
			p.Tell("step " + s.Name + ": kept")
		}
	})
	if p.voice.release(); !s.Ran {
		return nil
	}
	return p.save()
}

// again gives up the kept results of the step that the pass is in.
func (p *pass) again() error {
	if p.step == nil || p.step.first == "" || p.doubted[p.step.first] {
		return fmt.Errorf("a cube in %s was changed or removed while the script ran; run it again", p.Folder)
	}
	p.doubted[p.step.first], p.made[p.step.first] = true, false
	return errAgain
}

// salvage keeps what a pass that failed has done: the step so far or, if a change broke off, the cells for the next run to reuse.
func (p *pass) salvage() error {
	p.voice.release()
	switch {
	case p.work != nil && p.work.torn:
		return errors.Join(p.work.close(), p.save())
	case p.step != nil && len(p.step.pending) > 0:
		p.kept.displace(p.step.file())
		p.step.failed = true
		return p.endStep()
	case len(p.ran) > 0 || p.before.Complete:
		return errors.Join(p.dropWork(), p.saveUnfinished())
	}
	return p.dropWork()
}

// saveUnfinished marks the study as stopped short. Where nothing has run, the last run's steps are still there to open.
func (p *pass) saveUnfinished() error {
	if len(p.ran) > 0 {
		return p.save()
	}
	p.before.Complete = false
	return p.before.Save()
}
