package script

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.starlark.net/lib/json"
	"go.starlark.net/starlark"

	"srmlab/runner"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
	"srmlab/ui/internal/study"
)

// result is what is kept of a call.
type result struct {
	// Next is the state that it left, if it changed the cube.
	Next     string                 `json:"next,omitempty"`
	Printed  []byte                 `json:"printed,omitempty"`
	Told     []string               `json:"told,omitempty"`
	Outputs  []output               `json:"outputs,omitempty"`
	Runtimes []runner.RuntimeChoice `json:"runtimes,omitempty"`
	// Lacking is set if a library was missing or a request to a model failed, so that it is tried again.
	Lacking  bool    `json:"lacking,omitempty"`
	Executed int     `json:"executed,omitempty"`
	Seconds  float64 `json:"seconds,omitempty"`
}

var errNotText = errors.New("that format is not text; name a file with output=")

// function returns a command as a script calls it.
func (p *pass) function(c Command) *starlark.Builtin {
	return builtin(action.ScriptName(c.Name), func(thread *starlark.Thread, args starlark.Tuple, keywords []starlark.Tuple) (starlark.Value, error) {
		bound, err := c.bind(args, keywords)
		if err != nil {
			return nil, err
		}
		return p.invoke(thread, bound)
	})
}

// invoke prints the result of a call that stands alone, as the command would, and otherwise returns it.
// The rows of a change tell of work that a rerun does not do, so they are printed only on request.
func (p *pass) invoke(thread *starlark.Thread, c *call) (starlark.Value, error) {
	bare := p.isBare(thread)
	_, hasRows := c.flag("format")
	if c.rows = hasRows && (!bare || c.changes()) && !c.has("format", "output", "chart"); c.rows {
		c.flags = append(c.flags, word{flag: "format", text: "json"})
	}
	binary := func(w word) bool { return w.flag == "format" && (w.text == "parquet" || w.text == "xlsx") }
	if slices.ContainsFunc(c.flags, binary) && !c.has("output") {
		return nil, errNotText
	}
	r, err := p.answer(thread, c)
	switch {
	case err != nil:
		return nil, err
	case bare && !c.rows:
		p.show(string(r.Printed))
	case bare || len(r.Printed) == 0:
	case c.rows:
		return starlark.Call(thread, json.Module.Members["decode"], starlark.Tuple{starlark.String(r.Printed)}, nil)
	default:
		return starlark.String(r.Printed), nil
	}
	return starlark.None, nil
}

// answer returns a call's kept result, or else executes it.
func (p *pass) answer(thread *starlark.Thread, c *call) (r result, err error) {
	if err := p.begin(); err != nil {
		return r, err
	}
	if c.changes() && !p.named && (p.step == nil || !slices.Contains(p.step.Commands, c.title)) {
		if err := p.endStep(); err != nil {
			return r, err
		}
		if err := p.beginStep(thread, p.freeName(c.title)); err != nil {
			return r, err
		}
	}
	key, outputs, err := p.locate(c)
	if err != nil {
		return r, err
	}
	// The same change in another branch is another repeat of the experiment, and may come out otherwise.
	if c.changes() {
		p.repeats[key]++
		key = fmt.Sprintf("%s-%d", key, p.repeats[key])
	}
	r, found := p.recall(key, c)
	if found {
		p.voice.say(func() { p.retell(r, c) })
	} else if r, err = p.perform(key, c, outputs); err != nil {
		return r, err
	}
	for _, o := range r.Outputs {
		if err := p.wrote(o); err != nil {
			return r, err
		}
	}
	if c.changes() {
		p.state = r.Next
		p.step.add(c.title, key, r)
		if found {
			p.voice.hold()
		}
	}
	return r, nil
}

// recall returns the result that a call had last time, if that still holds.
func (p *pass) recall(key string, c *call) (r result, found bool) {
	if !p.made[key] && (p.doubted[key] || p.step != nil && p.step.Name == p.Redo) {
		return r, false
	}
	superseded := func(choice runner.RuntimeChoice) bool { return p.isSuperseded(chosen{c.environment(), choice}) }
	if !p.kept.get(key, &r) || c.changes() == (r.Next == "") || r.Lacking && !p.made[key] || slices.ContainsFunc(r.Runtimes, superseded) {
		return r, false
	}
	return r, !slices.ContainsFunc(r.Outputs, func(o output) bool { return !p.restore(o) })
}

// chosen is the runtime that a call had in an environment.
type chosen struct {
	environment string
	runner.RuntimeChoice
}

func (r *run) isSuperseded(choice chosen) bool {
	if _, asked := r.superseded[choice]; !asked {
		r.superseded[choice] = choice.Superseded(r.In(r.ctx, choice.environment))
	}
	return r.superseded[choice]
}

// retell repeats what is still true of a kept call: its warnings, and the captions of what it prints.
func (p *pass) retell(r result, c *call) {
	for _, text := range r.Told {
		if isWarning(text) || !c.changes() {
			p.Tell(text)
		}
	}
}

func isWarning(text string) bool { return strings.HasPrefix(text, "warning:") }

func (p *pass) perform(key string, c *call, outputs []output) (r result, err error) {
	var printed bytes.Buffer
	line := Line{Changes: c.changes(), In: strings.NewReader(c.input), Out: &printed}
	if c.usesCube() {
		if err := p.openWork(); err != nil {
			return r, err
		}
		line.Session = p.work.Session
		c.arguments[slices.IndexFunc(c.arguments, func(w word) bool { return w.role == Cube })].text = p.work.Path()
		p.voice.release()
	}
	line.Args, line.Tell = c.line(), func(text string) {
		if !isWarning(text) && !c.changes() && (c.rows || outputs != nil) {
			return
		}
		text = p.reword(c, text)
		r.Told = append(r.Told, text)
		p.Tell(text)
	}
	for _, o := range outputs {
		if err := p.makeRoom(o.Path); err != nil {
			return r, err
		}
		defer p.kept.finish(o.Path)
	}
	ledger, taken, start := &runner.Ledger{Earlier: p.earlierCubes, ShellRuntimes: true, Taken: p.taken}, len(p.taken), time.Now()
	do := func() error { return p.Execute(runner.WithLedger(p.In(p.ctx, c.environment()), ledger), line) }
	if p.voice.say(func() {}); c.changes() {
		err = p.change(do)
	} else {
		err = do()
	}
	if n := len(p.taken) - taken; n > 0 {
		p.Tell(fmt.Sprintf("the last run had the answer to %s; --redo %q asks the model afresh", show.Count(n, "request"), p.step.Name))
	}
	if err != nil {
		return r, fault{p.reword(c, err.Error()), err}
	}
	var reused int
	r.Printed, r.Seconds, r.Lacking = printed.Bytes(), time.Since(start).Seconds(), ledger.Lacking.Load()
	r.Executed, reused, r.Runtimes = ledger.Totals()
	if r.Outputs, err = p.gather(outputs, c.changes()); err != nil {
		if c.changes() {
			p.work.torn = true
		}
		return r, err
	}
	if p.made[key] = true; !c.changes() {
		return r, p.kept.put(key, r)
	}
	// The same call can leave another cube, under a time budget or from a model. So a state is named for the occasion.
	r.Next = rand.Text()
	p.work.state, p.step.pending[key] = r.Next, r
	p.step.Executed, p.step.Reused = p.step.Executed+r.Executed, p.step.Reused+reused
	return r, nil
}

// reword puts a command's message into a script's words. It names the step's cube, and not the copy that is being worked on.
func (p *pass) reword(c *call, text string) string {
	if c.unsaid != "" {
		text = strings.ReplaceAll(text, c.unsaid, "")
	}
	if p.work != nil && p.step != nil {
		text = strings.ReplaceAll(text, p.work.Path(), p.study.Path(study.File{Path: p.step.file()}))
	}
	// A whole command that it suggests is for the shell.
	if strings.Contains(text, "srmlab ") {
		return text
	}
	return c.reword(text)
}

// builtin makes a function whose errors start with its name.
func builtin(name string, fn func(*starlark.Thread, starlark.Tuple, []starlark.Tuple) (starlark.Value, error)) *starlark.Builtin {
	return starlark.NewBuiltin(name, func(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, keywords []starlark.Tuple) (starlark.Value, error) {
		v, err := fn(thread, args, keywords)
		if err != nil && !strings.HasPrefix(err.Error(), name+": ") {
			err = fmt.Errorf("%s: %w", name, err)
		}
		return v, err
	})
}
