package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	"srmlab/runner"
	"srmlab/ui/internal/script"
	"srmlab/ui/internal/study"
)

type studyCommand struct {
	Script string            `arg:"" file:"" help:"The study script, NAME.star; or a results folder, to run its script again with the same parameters."`
	Set    map[string]string `mapsep:"none" placeholder:"NAME=VALUE" help:"A value for one of the script's parameters. May be repeated."`
	Into   string            `file:"" placeholder:"FOLDER" help:"The results folder, whose name ends in .study. By default NAME.study, beside the script."`
	Redo   string            `xor:"list" placeholder:"STEP" help:"Execute this step again, and go on from there, though nothing has changed."`
	List   bool              `xor:"list" help:"List the steps as they last ran, and run nothing."`
	hostFlags
	formatFlag
}

// hostFlags say where and with what a study runs. All that decides its results is in its script.
type hostFlags struct {
	machineFlags
	programFlags
	Runtime map[string]string `mapsep:"none" host:"" placeholder:"ENVIRONMENT:NAME=PROGRAM" help:"A runtime for one environment alone, such as py313:python=/opt/bin/python3; NAME is python, java, node or go. May be repeated."`
	serverFlags
	remoteFlags
}

func (studyCommand) Help() string {
	return "The script is Starlark, in which the commands on a cube are functions. The cube of each step is kept, and a rerun starts at the first step whose inputs have changed."
}

func (c studyCommand) Run(e *env) error {
	if c.Into != "" && filepath.Ext(filepath.Clean(c.Into)) != study.FolderExtension {
		return usageError{fmt.Errorf("--into takes a name that ends in %s", study.FolderExtension)}
	}
	if c.List {
		t, err := e.caller.Steps(e, cmp.Or(c.Into, c.Script))
		if err != nil {
			return err
		}
		return c.print(e, t)
	}
	if _, err := (executionFlags{machineFlags: c.machineFlags}).options(); err != nil {
		return err
	}
	// A format for programs has standard output to itself.
	printed := e.stdout
	if c.Format != "table" && c.Output == "" {
		printed = e.stderr
	}
	done, err := c.runStudy(e, script.Options{Script: c.Script, Folder: c.Into, Set: c.Set, Redo: c.Redo, Out: printed})
	if errors.Is(err, context.Canceled) || err != nil && e.Err() != nil {
		return errors.New("interrupted; the finished steps and the executed cells are kept, and the same command carries on")
	} else if err != nil {
		return err
	}
	if c.Format != "table" || c.Output != "" {
		return c.print(e, done.Table())
	}
	if len(done.Steps) > 0 {
		e.tell("%s; explore the steps with: srmlab %s", done, done.Study.Folder)
	}
	return nil
}

// runStudy runs a script, whose commands tell of their work as they do on the command line.
func (f hostFlags) runStudy(e *env, options script.Options) (script.Report, error) {
	line := &scriptLine{host: f, outer: e}
	options.Commands, options.Execute = line.commands(), line.execute
	options.Tell = func(text string) { e.tell("%s", text) }
	own, err := f.runtimes()
	if err != nil {
		return script.Report{}, err
	}
	options.In = func(ctx context.Context, environment string) context.Context {
		commands := f.commands()
		maps.Copy(commands, own[environment])
		return runner.WithPrograms(ctx, commands, e.getenv)
	}
	return script.Run(e, options)
}

// runtimes returns the programs of --runtime, by environment and language.
func (f hostFlags) runtimes() (map[string]map[string]string, error) {
	all, languages := map[string]map[string]string{}, map[string]string{}
	for language := range f.commands() {
		languages[runner.ProgramFlag(language)] = language
	}
	for key, program := range f.Runtime {
		at := strings.LastIndex(key, ":")
		language := languages["--"+key[at+1:]]
		if at < 1 || language == "" {
			return nil, usageError{fmt.Errorf("--runtime takes an environment, a colon and python, java, node or go before its =, not %q", key)}
		}
		if all[key[:at]] == nil {
			all[key[:at]] = map[string]string{}
		}
		all[key[:at]][language] = program
	}
	return all, nil
}
