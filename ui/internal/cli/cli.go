// Package cli turns arguments into actions, and their results into text.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"srmlab/cube"
	"srmlab/cube/value"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/config"
	"srmlab/ui/internal/script"
	"srmlab/ui/internal/show"
	"srmlab/ui/internal/ssh"
)

// Exit statuses.
const (
	exitDone  = 0
	exitError = 1
	exitUsage = 2
)

// commands is the whole command line.
type commands struct {
	Version kong.VersionFlag `help:"Print the version."`

	Open         openCommand         `cmd:"" default:"withargs" help:"Open the workbench, on the samples if no SRC is named. The word open can be left out."`
	Import       importCommand       `cmd:"" host:"" help:"Create or grow a cube from completions, LASSO exports, study folders, sheets and sources."`
	Run          runCommand          `cmd:"" help:"Execute the cells that a cube lacks."`
	Eval         evalCommand         `cmd:"" help:"Import completions, run them and print pass@k, leaving a cube to explore."`
	Passk        passkCommand        `cmd:"" help:"Print pass@k, in all or by a tag such as model."`
	Abstractions abstractionsCommand `cmd:"" help:"List the abstractions, the most disputed first."`
	Systems      systemsCommand      `cmd:"" help:"List the systems with their clusters and verdicts."`
	Clusters     clustersCommand     `cmd:"" help:"List the clusters of systems that behave alike."`
	Matrix       matrixCommand       `cmd:"" help:"Print the matrix: tests down, systems across."`
	Pivot        pivotCommand        `cmd:"" help:"Tabulate a measure over any dimensions, such as pass rate by model."`
	Views        viewsCommand        `cmd:"" help:"List the saved views, each with the command that makes it."`
	clusterCommands
	diffCommands
	statisticsCommands
	coverageCommands
	rankCommands
	mutantCommands
	repairCommands
	generateCommands
	searchCommands
	modelCommands
	liveCommands
	exchangeCommands
	bundleCommands
	sharingCommands
	workerCommands
	packageCommands
	Study   studyCommand   `cmd:"" host:"" help:"Run a study script, from the first step whose inputs have changed."`
	Index   indexCommand   `cmd:"" host:"" help:"Create or update a corpus of jars and sources for code search, or look into one."`
	Oracle  oracleCommands `cmd:"" help:"Make, edit and list oracles."`
	Add     addCommand     `cmd:"" help:"Add tests or a system to a cube."`
	Remove  removeCommand  `cmd:"" help:"Remove tests or systems from a matrix."`
	Select  selectCommand  `cmd:"" help:"Keep only the systems that pass, have a tag or are in a random choice."`
	Restore restoreCommand `cmd:"" help:"Bring removed tests or systems back, with their cells."`
	Script  scriptCommand  `cmd:"" help:"Print how a cube was made, as a study script that makes it again."`
	Export  exportCommand  `cmd:"" help:"Write a cube for LASSO or a Lakehouse, each sample's verdict, unit tests or adapters."`
	Config  configCommand  `cmd:"" help:"Say where the config file is, check it, and print a starter."`
	Doctor  doctorCommand  `cmd:"" help:"Say which runtimes were found, how strong the sandbox is, and what to install."`
}

// env is what a command runs with.
type env struct {
	context.Context
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         func(string) string
	// visit is set for a command line from elsewhere, and held is then the caller's session.
	visit  *ssh.Visit
	held   *action.Session
	caller action.Caller
	// script is set for a call of a study script, and held is then the session on the script's cube.
	script *script.Line
	// progress, if set, takes the place of the progress bar.
	progress func(text string)
	// notice is what the workbench says first.
	notice string
	config config.Config
	// configFault stops every command but config.
	configFault error
}

func (e *env) tell(format string, args ...any) {
	if e.script != nil {
		e.script.Tell(fmt.Sprintf(format, args...))
		return
	}
	_, _ = fmt.Fprintln(e.stderr, strings.Join(show.Lines(e.asTyped(fmt.Sprintf(format, args...))), "\n"))
}

// log tells something on one line, with the time.
func (e *env) log(format string, args ...any) {
	e.tell("%s %s", time.Now().Format(time.DateTime), show.Text(fmt.Sprintf(format, args...)))
}

func (e *env) warn(warnings []string) {
	for _, text := range warnings {
		e.tell("warning: %s", text)
	}
}

// with opens a source for the length of fn.
func (e *env) with(source string, access action.Access, fn func(*action.Session) error) error {
	if e.script != nil && !e.script.Changes && access != action.Read {
		return errUndeclaredChange
	}
	if e.holds(source) {
		return fn(e.held)
	}
	// A study cannot move to the process that holds one of its sources.
	if e.script != nil && access == action.Read {
		access = action.Borrow
	}
	s, warnings, err := e.caller.Open(e, []string{source}, access)
	if err != nil {
		return e.ifHeld(source, err)
	}
	e.warn(warnings)
	return errors.Join(fn(s), s.Close())
}

// usageError is a mistake in the command line that only a command can notice.
type usageError struct{ error }

// exit carries the status with which the parser wants to stop.
type exit int

// Main runs one command line and returns its exit status.
func Main(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	return (&env{Context: cube.WithLender(ctx, askOwner), stdin: os.Stdin, stdout: stdout, stderr: stderr, getenv: os.Getenv}).main(args)
}

func (e *env) newParser(options ...kong.Option) *kong.Kong {
	return kong.Must(&commands{}, append(options,
		kong.Name("srmlab"), kong.Bind(e), kong.Writers(e.stdout, e.stderr), kong.Exit(func(n int) { panic(exit(n)) }),
		kong.WithHyphenPrefixedParameters(true), kong.PostBuild(groupByTopic), kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Vars{"version": action.Version(), "equality": value.RuleOptions, "criteria": criteriaHelp})...)
}

func (e *env) main(args []string) (status int) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case exit:
			status = int(r)
		default:
			panic(r)
		}
	}()
	description := "SRC is a cube (NAME.srh) or anything that import takes, which is then read without being changed."
	if e.caller.IsGuest() {
		description = fmt.Sprintf("Every command is about the served cube, %s. Your role is %s.", show.Text(e.held.Title()), e.caller.Guest)
	} else {
		e.config, e.configFault = config.Load(e.getenv)
	}
	fromFile := &defaults{all: e.config.Defaults, getenv: e.getenv}
	parser := e.newParser(kong.Resolvers(kong.ResolverFunc(fromFile.resolve)), e.narrowed(args),
		kong.Description("A workbench for stimulus response matrices: many implementations, many tests, every output kept.\n\n"+description))
	if e.visit != nil {
		e.fit(parser.Model)
	}
	if len(args) > 0 && args[0] == "help" {
		args = append(args[1:], "--help")
	}
	if e.configFault == nil {
		e.configFault = fromFile.check(parser.Model)
	}
	parsed, err := parser.Parse(args)
	switch {
	case e.configFault != nil && (err != nil || parsed.Command() != "config"):
		err = e.configFault
	case errors.Is(err, action.ErrDenied):
	case err != nil:
		err = usageError{err}
	case e.visit == nil:
		err = e.runOrAttach(parsed, args)
	default:
		err = e.runVisit(parsed)
	}
	if usage, ok := errors.AsType[usageError](err); ok {
		e.tell("srmlab: %s", withHelp(usage.Error()+fromFile.explain(err), parsed, usage.error))
		return exitUsage
	}
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, context.Canceled):
		e.tell("srmlab: interrupted")
	default:
		e.tell("srmlab: %v%s", err, fromFile.explain(err))
	}
	return exitError
}
