package cli

import (
	"errors"
	"fmt"

	"github.com/alecthomas/kong"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/study"
)

type bundleCommands struct {
	Bundle bundleCommand `cmd:"" host:"" help:"Write a cube or a study as plain files with checksums, for publication."`
	Verify verifyCommand `cmd:"" host:"" help:"Execute a bundle again, and list each cell that differs. Exit with 3 if any does."`
}

type bundleCommand struct {
	Src  string `arg:"" file:"" help:"A cube, anything importable, or a study that has run."`
	Out  string `arg:"" file:"" help:"A new folder, or a name that ends in .zip."`
	Step string `placeholder:"NAME" help:"The step of a study to bundle, by default its last."`
	formatFlag
}

func (c bundleCommand) Run(e *env) (err error) {
	var b action.Bundled
	switch {
	case study.Is(c.Src):
		b, err = e.caller.BundleStudy(e, action.BundleStudyRequest{Study: c.Src, Step: c.Step, Path: c.Out})
	case c.Step != "":
		return usageError{fmt.Errorf("--step is for a study, and %s is none", c.Src)}
	default:
		err = e.with(c.Src, action.Read, func(s *action.Session) (err error) {
			b, err = s.Bundle(e, c.Out)
			return err
		})
	}
	if err != nil {
		return err
	}
	e.warn(b.Warnings)
	e.tell("wrote %s; srmlab verify %[1]s checks it", c.Out)
	return c.print(e, b.Table())
}

type verifyCommand struct {
	Bundle string `arg:"" file:"" help:"A bundle's folder or zip archive."`
	abstractionFlag
	Environment string  `placeholder:"NAME" help:"Only the cells of this environment."`
	Sample      int     `placeholder:"N" help:"Execute only N systems, chosen at random."`
	Seed        *uint64 `placeholder:"N" help:"The seed of that choice. By default one is drawn, and reported."`
	Strict      bool    `help:"Fail also for cells that vary, turn on the time limit, or cannot be checked."`
	Summary     bool    `help:"List what was checked and what was not, in place of the findings."`
	programFlags
	executionFlags
	remoteFlags
	formatFlag
}

func (c verifyCommand) Run(e *env, parsed *kong.Context) (err error) {
	if c.Sample < 0 || c.Sample == 0 && c.Seed != nil {
		return usageError{errors.New("--sample is a number of systems, from 1, and --seed goes with it")}
	}
	req := action.VerifyRequest{Path: c.Bundle, Sample: c.Sample, Seed: c.Seed, Strict: c.Strict}
	run := runFlags{Environment: c.Environment, Repetitions: 1, programFlags: c.programFlags, executionFlags: c.executionFlags, remoteFlags: c.remoteFlags}
	if req.RunRequest, err = run.request(); err != nil {
		return err
	}
	req.Abstraction = c.Abstraction
	bar := e.showProgress(&req.RunRequest)
	v, err := e.caller.Verify(e, req)
	if bar.clear(); err == nil {
		err = c.report(e, v)
	}
	switch {
	case err != nil:
	case v.Standing == action.Refuted:
		parsed.Exit(exitDiffers)
	case v.Standing == action.Unverified:
		parsed.Exit(exitError)
	}
	return err
}

func (c verifyCommand) report(e *env, v action.Verification) error {
	if c.Summary {
		return c.print(e, v.Summary())
	}
	if c.Format != "table" || c.Output != "" {
		defer e.tell("%s", v.Text())
		return c.print(e, v.Table(false))
	}
	if len(v.Findings) == 0 {
		return c.printText(e, v.Text()+"\n")
	}
	return errors.Join(c.print(e, v.Table(true)), c.printText(e, "\n"+v.Text()+"\n"))
}
