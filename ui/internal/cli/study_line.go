package cli

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/script"
)

// This file gives a script the commands as functions, and executes its command lines.

// notForScripts are the commands about one cube that a script lacks.
var notForScripts = []string{"open", "serve", "jobs", "bundle"}

// A command whose argument is a CUBE changes it, and one with a SRC does not, but for these. An empty list means never.
var (
	alwaysChanging = []string{"repair", "search"}
	changingWith   = map[string][]string{"pivot": {"save"}, "views": {"remove"}, "matches": {}, "log": {}}
)

// Of the flags that a guest cannot give, these decide results, so a script can.
var hostFlagsOfScripts = []string{"timeout", "model", "max-tokens", "given", "replies"}

var refusedFlags = map[string]string{
	"watch": "it would never end", "exit-code": "look at the rows, and call fail", "theme": "it prints no colours",
	"into": "it works on its own cube, and changes no file of yours", "write": "it changes no file of yours",
	"author": "its cells are signed by the user who runs it",
}

// scriptLine parses and runs the calls of one script.
type scriptLine struct {
	host   hostFlags
	outer  *env
	parser *kong.Kong
	// inner is what the parser's hooks and commands run with.
	inner env
}

func (l *scriptLine) commands() (all []script.Command) {
	l.parser = l.inner.newParser()
	for _, node := range l.parser.Model.Leaves(true) {
		name, at := commandPath(node), cubeArgument(node)
		if at < 0 && name != "index" || slices.Contains(notForScripts, name) {
			continue
		}
		flags, conditional := changingWith[name]
		c := script.Command{Name: name, ChangesWith: flags}
		c.Changes = slices.Contains(alwaysChanging, name) || at >= 0 && node.Positional[at].Name == "cube" && !conditional
		for _, v := range node.Positional {
			c.Arguments = append(c.Arguments, describe(name, v))
		}
		if at >= 0 {
			c.Arguments[at].Role = script.Cube
		}
		for _, flag := range node.Flags {
			// Neither the environment nor the config file has a say in a script's results.
			flag.Tag.Envs = nil
			c.Flags = append(c.Flags, describe(name, flag.Value))
		}
		all = append(all, c)
	}
	return all
}

func describe(command string, v *kong.Value) script.Parameter {
	p := script.Parameter{Name: v.Name, Required: v.Required, Refusal: refusedFlags[v.Name]}
	if v.Tag.Has("host") && !slices.Contains(hostFlagsOfScripts, v.Name) {
		p.Refusal = cmp.Or(p.Refusal, "whoever runs it does, with srmlab study --"+v.Name)
	}
	switch {
	case v.IsBool():
		p.Kind = script.Switch
	case v.IsMap():
		p.Kind = script.Pairs
	case v.IsSlice():
		p.Kind = script.List
	case v.Tag.PlaceHolder == "V":
		p.Kind = script.Literal
	}
	switch which := command + " " + v.Name; {
	case v.Name == "output" || v.Name == "out" || which == "oracle export file":
		p.Role = script.Output
	case which == "sql query":
		p.Role = script.Query
	case which == "index corpus":
		p.Role = script.Corpus
	case which == "index path" || which == "diff with":
		p.Role = script.Maybe
	case v.Tag.Has("file"):
		p.Role = script.Input
	}
	return p
}

func (l *scriptLine) execute(ctx context.Context, line script.Line) error {
	l.inner = env{
		Context: ctx, stdin: line.In, stdout: line.Out, stderr: l.outer.stderr, getenv: l.outer.getenv,
		caller: action.Caller{InScript: true}, held: line.Session, script: &line, progress: l.outer.progress,
	}
	// The parser remembers which flags an earlier call gave, and would find them in conflict with this one's.
	for _, command := range l.parser.Model.Leaves(true) {
		for _, flag := range command.Flags {
			flag.Set = false
		}
	}
	parsed, err := l.parser.Parse(line.Args)
	if err != nil {
		return err
	}
	l.host.fill(parsed.Selected())
	err = parsed.Run(&l.inner)
	// A mistake in a script is no mistake in the command line that runs it.
	if usage, is := errors.AsType[usageError](err); is {
		return usage.error
	}
	return err
}

// fill gives a command the study's values for the flags that a script cannot give. The runtimes are in the context instead,
// since a cube would remember them.
func (f hostFlags) fill(command *kong.Node) {
	f.programFlags = programFlags{}
	for _, field := range reflect.VisibleFields(reflect.TypeOf(f)) {
		if field.Anonymous {
			continue
		}
		for _, flag := range command.Flags {
			if flag.Tag.Has("host") && strings.EqualFold(strings.ReplaceAll(flag.Name, "-", ""), field.Name) {
				flag.Target.Set(reflect.ValueOf(f).FieldByIndex(field.Index))
			}
		}
	}
}

var errUndeclaredChange = errors.New("this changes the cube, which a script does not expect of it")
