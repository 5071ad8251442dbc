// Package cli turns arguments into actions, and their results into text.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/alecthomas/kong"

	"srmlab/cube/value"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/config"
	"srmlab/ui/internal/show"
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
	Import       importCommand       `cmd:"" help:"Create or grow a cube from completions, LASSO exports, study folders, sheets and sources."`
	Run          runCommand          `cmd:"" help:"Execute the cells that a cube lacks."`
	Eval         evalCommand         `cmd:"" help:"Import completions, run them and print pass@k, leaving a cube to explore."`
	Passk        passkCommand        `cmd:"" help:"Print pass@k."`
	Abstractions abstractionsCommand `cmd:"" help:"List the abstractions, the most disputed first."`
	Systems      systemsCommand      `cmd:"" help:"List the systems with their clusters and verdicts."`
	Clusters     clustersCommand     `cmd:"" help:"List the clusters of systems that behave alike."`
	Matrix       matrixCommand       `cmd:"" help:"Print the stimulus response matrix."`
	Pivot        pivotCommand        `cmd:"" help:"Fold the cube onto any dimensions."`
	Views        viewsCommand        `cmd:"" help:"List the saved pivots, each with the command that makes it."`
	clusterCommands
	diffCommands
	statisticsCommands
	exchangeCommands
	workerCommands
	packageCommands
	Oracle oracleCommands `cmd:"" help:"Make, edit and list oracles."`
	Add    addCommand     `cmd:"" help:"Add tests, typed as calls, to a cube."`
	Remove removeCommand  `cmd:"" help:"Take tests or systems out of a matrix."`
	Export exportCommand  `cmd:"" help:"Write a LASSO export, as Parquet or CSV, or each sample's result."`
	Config configCommand  `cmd:"" help:"Say where the config file is, check it, and print a starter."`
	Doctor doctorCommand  `cmd:"" help:"Say which runtimes were found, how strong the sandbox is, and what to install."`
}

// env is what a command runs with.
type env struct {
	context.Context
	stdout, stderr io.Writer
	config         config.Config
	// configFault stops every command but config.
	configFault error
}

func (e *env) tell(format string, args ...any) {
	_, _ = fmt.Fprintln(e.stderr, strings.Join(show.Lines(fmt.Sprintf(format, args...)), "\n"))
}

func (e *env) warn(warnings []string) {
	for _, text := range warnings {
		e.tell("warning: %s", text)
	}
}

// with opens a source for the length of fn.
func (e *env) with(source string, access action.Access, fn func(*action.Session) error) error {
	s, warnings, err := action.Open(e, []string{source}, access)
	if err != nil {
		return err
	}
	e.warn(warnings)
	return errors.Join(fn(s), s.Close())
}

// usageError is a mistake in the command line that only a command can notice.
type usageError struct{ error }

// exit carries the status with which the parser wants to stop.
type exit int

// Main runs one command line and returns its exit status.
func Main(ctx context.Context, args []string, stdout, stderr io.Writer) (status int) {
	e := &env{Context: ctx, stdout: stdout, stderr: stderr}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case exit:
			status = int(r)
		default:
			panic(r)
		}
	}()
	e.config, e.configFault = config.Load()
	fromFile := &defaults{all: e.config.Defaults}
	parser := kong.Must(&commands{}, kong.Resolvers(kong.ResolverFunc(fromFile.resolve)),
		kong.Name("srmlab"), kong.Writers(stdout, stderr), kong.Exit(func(n int) { panic(exit(n)) }),
		kong.Description("A workbench for stimulus response matrices: many implementations, many tests, every output kept.\n\n"+
			"SRC is a cube (NAME.srh) or anything that import takes, which is then read without being changed."),
		kong.WithHyphenPrefixedParameters(true), kong.ConfigureHelp(kong.HelpOptions{Compact: true}), kong.Vars{"version": action.Version(), "equality": value.RuleOptions})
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
	case err != nil:
		err = usageError{err}
	default:
		err = parsed.Run(e)
	}
	if usage, ok := errors.AsType[usageError](err); ok {
		e.tell("srmlab: %v%s; see srmlab --help", usage, fromFile.explain(err))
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
