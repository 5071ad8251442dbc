// Package script runs studies: Starlark programs in which each command is a function.
//
// The calls of a script take one cube through a series of states. The result of each call is
// kept under the state that it found, its arguments and the contents of its files, and the
// cube itself is kept at the end of each step. So a script always runs from its top, but is
// answered from what was kept until a call differs. That call's step, and those that build on it, run again.
//
// A script is someone else's text. It names no program, server or key, and writes only into its results folder.
package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.starlark.net/starlark"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
	"srmlab/ui/internal/study"
)

// Options say which script to run, and how.
type Options struct {
	// Script may also be a results folder, whose script then runs again with the parameters of its last run.
	Script string
	// Folder keeps the results. By default it is beside the script.
	Folder string
	// Set has values for the script's parameters.
	Set map[string]string
	// AsBefore gives the other parameters the values that the last run was given.
	AsBefore bool
	// Redo names a step that runs again though nothing has changed, and reuses no cell of its last run.
	Redo string
	// Commands are the script's functions, and Execute runs one.
	Commands []Command
	Execute  func(context.Context, Line) error
	// In returns a context that finds the runtimes of an environment.
	In func(ctx context.Context, environment string) context.Context
	// Out takes what the script prints, and Tell what it says of its progress.
	Out  io.Writer
	Tell func(text string)

	// within lists the scripts that wait for this one.
	within []string
}

// Outcome is what a run did about a step.
type Outcome struct {
	study.Step
	// Ran is unset for a step that was kept.
	Ran              bool
	Executed, Reused int
}

// Report says what a run did, also one that failed.
type Report struct {
	Study study.Study
	Steps []Outcome
}

// Table lists a row a step.
func (r Report) Table() action.Table {
	t := action.Table{Columns: []string{"step", "state", "executed", "reused", "seconds", "cube"}}
	for _, s := range r.Steps {
		state, seconds := "kept", 0.0
		if s.Ran {
			state, seconds = "ran", s.Seconds
		}
		t.Rows = append(t.Rows, []any{s.Name, state, s.Executed, s.Reused, action.Seconds(seconds), r.Study.Path(s.Cube)})
	}
	return t
}

// String says what ran, and where the results are.
func (r Report) String() string {
	ran, executed := 0, 0
	for _, s := range r.Steps {
		if executed += s.Executed; s.Ran {
			ran++
		}
	}
	text := fmt.Sprintf("ran %d of %s and executed %s", ran, show.Count(len(r.Steps), "step"), show.Count(executed, "cell"))
	if n := len(r.Study.Outputs); n > 0 {
		text += fmt.Sprintf("; %s has %s", r.Study.Folder, show.Count(n, "file"))
	}
	return text
}

// run is what outlasts a pass over the script.
type run struct {
	Options
	ctx  context.Context
	home string // the script's folder
	kept *store
	// before is the last run's study.
	before study.Study
	voice  voice
	// doubted has the calls whose kept results lead to no cube, and made those that this run has executed.
	doubted, made map[string]bool
	ran           map[string]Outcome
	superseded    map[chosen]bool
	digests       map[string]string // of inputs, by their paths
}

// pass is one way through the script, from its top.
type pass struct {
	*run
	study    study.Study
	outcomes []Outcome
	source   sources
	// state names what the cube holds now. It is empty for an empty cube.
	state string
	step  *step
	work  *work
	// named is set once the script has named a step, and begun once it has read its parameters.
	named, begun bool
	// outside has the cube of each state that another study or file brought.
	outside map[string]string
	// written has a digest of each file and corpus that the script has made so far.
	written map[string]string
	// repeats counts how often each change has been made to the same state.
	repeats map[string]int
	// taken is the runner.Ledger's, for all calls.
	taken map[time.Time]bool
}

// errAgain ends a pass that needs a state in the middle of a kept step, of which there is no cube. The next runs that step.
var errAgain = errors.New("the step runs again")

// Run runs a script, from the first step whose inputs have changed.
func Run(ctx context.Context, options Options) (Report, error) {
	if filepath.Ext(filepath.Clean(options.Script)) == study.FolderExtension && options.Folder == "" {
		last, err := study.Read(options.Script)
		if err != nil && !errors.Is(err, study.ErrNotRun) {
			return Report{}, err
		}
		options.Script, options.Folder, options.AsBefore = last.Script(), last.Folder, true
	}
	if !strings.EqualFold(filepath.Ext(options.Script), study.ScriptExtension) {
		return Report{}, fmt.Errorf("%s is not a script, whose name ends in %s", options.Script, study.ScriptExtension)
	}
	r := &run{
		Options: options, ctx: ctx, home: filepath.Dir(options.Script),
		doubted: map[string]bool{}, made: map[string]bool{}, ran: map[string]Outcome{},
		superseded: map[chosen]bool{}, digests: map[string]string{},
	}
	r.Folder = study.FolderOf(cmp.Or(options.Folder, options.Script))
	// A mistake in the text is reported before anything is made.
	if _, err := r.newPass().compile(filepath.Base(r.Script)); err != nil {
		return Report{}, placed(err)
	}
	var err error
	if r.before, err = study.Read(r.Folder); err != nil && !errors.Is(err, study.ErrNotRun) {
		return Report{}, err
	}
	if r.Redo != "" {
		if _, err := r.before.Step(r.Redo); err != nil {
			return Report{}, err
		}
	}
	if r.kept, err = openStore(r.Folder); err != nil {
		return Report{}, err
	}
	defer r.kept.close()
	for {
		p := r.newPass()
		if err = p.execute(); !errors.Is(err, errAgain) {
			return Report{p.study, p.outcomes}, placed(err)
		}
		r.voice.rewind()
	}
}

func (r *run) newPass() *pass {
	return &pass{
		run: r, outside: map[string]string{}, written: map[string]string{}, repeats: map[string]int{}, taken: map[time.Time]bool{},
		study: study.New(r.Script, r.Folder, action.Version()),
	}
}

func (p *pass) execute() error {
	_, err := p.load(filepath.Base(p.Script))
	if err == nil {
		err = p.begin()
	}
	if err == nil {
		err = p.endStep()
	}
	switch {
	case errors.Is(err, errAgain):
		return cmp.Or(p.dropWork(), err)
	case err != nil:
		return errors.Join(err, p.salvage())
	}
	p.study.Complete = true
	if err := errors.Join(p.dropWork(), p.save()); err != nil {
		return err
	}
	return p.kept.sweep()
}

// begin ends the part of the script that may read parameters, and refuses a value that none of them took.
func (p *pass) begin() error {
	if p.begun {
		return nil
	}
	p.begun = true
	for _, name := range slices.Sorted(maps.Keys(p.Set)) {
		if _, known := p.study.Parameters[name]; !known && p.within == nil {
			names := strings.Join(slices.Sorted(maps.Keys(p.study.Parameters)), ", ")
			return unplaced{fmt.Errorf("%s has no parameter %q; it has %s", p.Script, name, cmp.Or(names, "none"))}
		}
	}
	return nil
}

func (p *pass) save() error { return p.study.Save() }

func (p *pass) print(_ *starlark.Thread, text string) { p.show(text + "\n") }

// show prints the script's text, or a command's.
func (p *pass) show(text string) {
	p.voice.say(func() {
		if text != "" {
			_, _ = fmt.Fprintln(p.Out, strings.Join(show.Lines(strings.TrimSuffix(text, "\n")), "\n"))
		}
	})
}
