package runner

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"time"

	"srmlab/cube"
	"srmlab/runner/internal/driver"
	"srmlab/runner/internal/host"
)

// DefaultTimeout is the CPU time that a sheet may take.
const DefaultTimeout = time.Second

// Options say what to run and how.
type Options struct {
	// Abstractions, Tests and Systems narrow the run. Each is all of them if nil.
	Abstractions, Tests, Systems []cube.ID
	// Repetitions is 1 and Jobs the number of cores if zero.
	Repetitions, Jobs int
	// Timeout, if zero, is the one that the cube was last run with.
	Timeout time.Duration
	// Environment names where the results go, by default each abstraction's own.
	Environment string
	// Commands names the runtime for a language. The cube remembers them for the environment.
	Commands map[string]string
	// Complete also runs the cells that come after a system's third timeout.
	Complete bool
	// DryRun counts the cells as if none timed out, and changes nothing.
	DryRun    bool
	NoSandbox bool
	// Remote, if set, executes the cells on other machines. This one then executes
	// only if Jobs is set, and Commands and NoSandbox apply to those jobs alone.
	Remote Remote
	// Derived runs the mutants or the patches, with their parents, in place of the other systems.
	Derived cube.Origin
	// Timeouts gives some systems a limit of their own.
	Timeouts map[cube.ID]time.Duration
	// Settles, if set, is shown each cell of a run on this machine. Once it is true, the system's later cells are left missing.
	Settles func(cube.Execution) bool
	// Bench, if set, lends its warm harnesses.
	Bench *Bench
	// Progress, if set, is called after the plan is made and after each commit.
	Progress func(Summary)
}

// WithBench returns options that have a bench, and a function that closes it if it is new.
func (o Options) WithBench() (_ Options, done func()) {
	if o.Bench != nil {
		return o, func() {}
	}
	o.Bench = new(Bench)
	return o, o.Bench.Close
}

// Parallelism is the number of jobs on this machine.
func (o Options) Parallelism() int { return cmp.Or(o.Jobs, runtime.GOMAXPROCS(0)) }

// Here returns the options without workers.
func (o Options) Here() Options {
	o.Remote = nil
	return o
}

// Settled returns the options with the cube's time limit and runtimes, where they name none.
func (o Options) Settled(tx *cube.Tx) Options {
	commands := map[string]string{}
	for _, language := range driver.Names() {
		commands[language] = command(tx, o, language)
	}
	o.Timeout, o.Commands = timeLimit(tx, o), commands
	return o
}

// TimeLimit returns the CPU time that the cube's last run gave a sheet on a system of some origin.
func TimeLimit(tx *cube.Tx, origin cube.Origin) time.Duration {
	if origin == cube.Reference {
		return referenceAllowance * timeLimit(tx, Options{})
	}
	return timeLimit(tx, Options{})
}

func timeLimit(tx *cube.Tx, options Options) time.Duration {
	return cmp.Or(options.Timeout, tx.Timeout(), DefaultTimeout)
}

func commandSetting(options Options, language string) string {
	return fmt.Sprintf("%s in %s", language, cmp.Or(options.Environment, cube.DefaultEnvironment))
}

func command(tx *cube.Tx, options Options, language string) string {
	return cmp.Or(options.Commands[language], host.FromCube(tx.Setting(commandSetting(options, language))))
}

// WithShell makes a run find its runtimes by another process's variables, its PATH among them.
func WithShell(ctx context.Context, getenv func(string) string) context.Context {
	return host.WithShell(ctx, getenv)
}

// WithPrograms is WithShell with the programs of some languages, which no cube then remembers.
func WithPrograms(ctx context.Context, commands map[string]string, getenv func(string) string) context.Context {
	named := map[string]string{}
	for language, command := range commands {
		named[driver.ProgramOf(language).Variable] = command
	}
	return WithShell(ctx, func(name string) string { return cmp.Or(named[name], getenv(name)) })
}

// ProgramFlag returns the flag that names a language's runtime.
func ProgramFlag(language string) string { return driver.ProgramOf(language).Flag }
