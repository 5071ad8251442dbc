package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"srmlab/runner"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/render"
)

const (
	maxRepetitions = 1000
	maxJobs        = 1024
	maxTimeout     = 24 * time.Hour
)

// duration also takes a bare number of seconds.
type duration time.Duration

func (d *duration) UnmarshalText(text []byte) error {
	spelled := string(text)
	if _, err := strconv.ParseFloat(spelled, 64); err == nil {
		spelled += "s"
	}
	parsed, err := time.ParseDuration(spelled)
	if *d = duration(parsed); err != nil || parsed < time.Millisecond || parsed > maxTimeout {
		return fmt.Errorf("%q is not a time from 1ms to 24h, such as 2s or 500ms", text)
	}
	return nil
}

// executionFlags are shared with the workbench.
type executionFlags struct {
	Timeout duration `host:"" placeholder:"D" help:"CPU time for each sheet. By default what the cube last ran with, or 1s."`
	machineFlags
}

// machineFlags are shared with study, whose script sets the time limit.
type machineFlags struct {
	Jobs      int  `host:"" placeholder:"N" help:"Sheets to run at once. By default one for each core."`
	NoSandbox bool `host:"" help:"Run the systems unconfined, with access to your files and network."`
}

func (f executionFlags) options() (runner.Options, error) {
	if f.Jobs < 0 || f.Jobs > maxJobs {
		return runner.Options{}, usageError{fmt.Errorf("--jobs must be from 1 to %d", maxJobs)}
	}
	return runner.Options{Timeout: time.Duration(f.Timeout), Jobs: f.Jobs, NoSandbox: f.NoSandbox}, nil
}

// programFlags name the runtimes.
type programFlags struct {
	Python string `host:"" placeholder:"PROGRAM" help:"The Python interpreter. A run has the cube remember each runtime for the environment."`
	Java   string `host:"" placeholder:"PROGRAM" help:"The java program of a JDK."`
	Node   string `host:"" placeholder:"PROGRAM" help:"The Node.js program."`
	Go     string `host:"" placeholder:"PROGRAM" help:"The go program."`
}

func (f programFlags) commands() map[string]string {
	return map[string]string{"python": f.Python, "java": f.Java, "javascript": f.Node, "go": f.Go}
}

// runFlags are shared with eval.
type runFlags struct {
	Environment string `placeholder:"NAME" help:"Keep the results under this name, beside those of other runtimes."`
	programFlags
	Repetitions int `placeholder:"N" default:"1" help:"Fill repetitions 1 to N (${default})."`
	executionFlags
	remoteFlags
	Complete bool `help:"Also run the cells that come after a system's third timeout."`
}

func (c runFlags) request() (action.RunRequest, error) {
	options, err := c.options()
	if c.Repetitions < 1 || c.Repetitions > maxRepetitions {
		err = usageError{fmt.Errorf("--repetitions must be from 1 to %d", maxRepetitions)}
	}
	options.Repetitions, options.Complete, options.Environment = c.Repetitions, c.Complete, c.Environment
	options.Commands = c.commands()
	for language, program := range options.Commands {
		if _, absent := os.Stat(program); absent != nil && filepath.IsAbs(program) {
			err = fmt.Errorf("%s names %s, which does not exist", runner.ProgramFlag(language), program)
		}
	}
	if err == nil {
		options.Remote, err = c.coordinator()
	}
	return action.RunRequest{Options: options}, err
}

// execute runs a request with a progress bar.
func (e *env) execute(s *action.Session, req action.RunRequest) (runner.Summary, error) {
	bar := e.showProgress(&req)
	summary, err := s.Run(e, req)
	bar.clear()
	e.warn(summary.Warnings)
	if errors.Is(err, context.Canceled) {
		err = fmt.Errorf("interrupted after %d of %d cells, which are stored; run again to carry on", summary.Done(), summary.Planned)
	}
	if err == nil && summary.Skipped > 0 {
		e.tell("%d cells come after a system's third timeout and are skipped; --complete runs them", summary.Skipped)
	}
	return summary, err
}

type runCommand struct {
	Cube string `arg:"" file:"" help:"The cube or, with --watch, a study folder."`
	abstractionFlag
	runFlags
	Test []string `sep:"none" placeholder:"NAME" help:"Only this test. May be repeated."`
	coveredSystems
	DryRun bool `help:"Only count the cells."`
	watchFlag
	formatFlag
}

func (c runCommand) Run(e *env) error {
	req, err := c.request()
	if err != nil {
		return err
	}
	if c.Watch && c.Test != nil {
		return usageError{errors.New("--watch runs every test; leave --test out")}
	}
	req.Abstraction, req.DryRun = c.Abstraction, c.DryRun
	if c.Watch {
		live := action.RepairRequest{Scope: action.Scope{Abstraction: c.Abstraction, Environment: c.Environment}, Run: req, Systems: c.System}
		return e.watch(c.Cube, action.Write, action.LiveRequest{RepairRequest: live}, newsPrinter{formatFlag: c.formatFlag})
	}
	req.TestNames, req.SystemNames = c.Test, c.System
	return e.with(c.Cube, action.Write, func(s *action.Session) error {
		defer e.host(s)()
		summary, err := e.execute(s, req)
		if err != nil {
			return err
		}
		if summary.Planned == 0 && summary.Warnings == nil && !c.forPrograms() {
			all, _ := s.Matrices(e, action.Scope{Abstraction: c.Abstraction})
			if why := action.WhyNoCell(all); why != "" {
				e.tell("%s", why)
			}
		}
		t := action.Table{
			Columns: []string{"executed", "reused", "skipped", "timeout"},
			Rows:    [][]any{{summary.Executed, summary.Reused, summary.Skipped, summary.Timeout.String()}},
		}
		if c.Format == "json" {
			return c.printText(e, render.Object(t.Columns, t.Rows[0])+"\n")
		}
		return c.print(e, t)
	})
}
