package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

// maxPatches bounds --patches.
const maxPatches = 100

type repairCommands struct {
	Mutate mutateCommand `cmd:"" help:"Add mutants of systems to a cube and run them, to see how strong the tests are."`
	Repair repairCommand `cmd:"" help:"Look for one-edit patches of the systems that fail."`
	Accept acceptCommand `cmd:"" help:"Accept a patch as a new system, or write it into the system's file."`
}

// searchFlags steer the search for patches.
type searchFlags struct {
	operatorFlags
	Patches int      `placeholder:"N" default:"5" help:"How many of the best patches to keep for each system (${default})."`
	Budget  duration `placeholder:"D" help:"The time to spend on one system. By default 1m."`
	executionFlags
}

func (f searchFlags) request(sc action.Scope) (action.RepairRequest, error) {
	options, err := f.options()
	if f.Patches < 1 || f.Patches > maxPatches {
		err = usageError{fmt.Errorf("--patches must be from 1 to %d", maxPatches)}
	}
	return action.RepairRequest{
		Scope: sc, Run: action.RunRequest{Options: options}, Systems: f.System, Operators: f.Operators, Patches: f.Patches, Budget: time.Duration(f.Budget),
	}, cmp.Or(err, f.check())
}

type repairCommand struct {
	Src string `arg:"" file:"" help:"A cube, which keeps the patches, or anything importable."`
	scopeFlags
	Oracle string `placeholder:"NAME" default:"expected" help:"The oracle that a patch must pass (${default})."`
	searchFlags
	Each bool `help:"A row for each patch, and not only for a system's best."`
	Diff bool `help:"Print the patches as unified diffs."`
	watchFlag
	formatFlag
}

func (c repairCommand) Run(e *env) error {
	req, err := c.request(c.scope(c.Oracle))
	if err != nil {
		return err
	}
	if c.Watch {
		return e.watch(c.Src, action.Browse, action.LiveRequest{RepairRequest: req, Search: true}, newsPrinter{formatFlag: c.formatFlag, each: c.Each, diff: c.Diff})
	}
	return e.with(c.Src, action.Browse, func(s *action.Session) error {
		defer e.host(s)()
		finish := e.follow(&req.Run)
		all, err := s.Repair(e, req)
		if err = finish(all.Warnings, err); err != nil && len(all.List) == 0 {
			return err
		}
		return errors.Join(c.show(e, all), err)
	})
}

func (c repairCommand) show(e *env, all action.Repairs) error {
	if !c.Diff || c.Format != "table" {
		return c.print(e, all.Table(c.Each, c.Diff || c.Format == "json"))
	}
	e.tell("%s", all)
	var text strings.Builder
	for _, r := range all.List {
		fmt.Fprintln(&text, show.Text(strings.TrimSuffix("# "+r.Abstraction+": "+r.System.Label+": "+r.Note(), ": ")))
		for i := 0; i < len(r.Patches) && (i == 0 || c.Each); i++ {
			text.WriteString(c.patchText(e, r.Diff(i).Patch()))
		}
	}
	return c.printText(e, text.String())
}

// patchText leaves a diff as it is for programs, and makes it safe for a terminal.
func (c repairCommand) patchText(e *env, diff string) string {
	if c.Output != "" || !isTerminal(e.stdout) {
		return diff
	}
	return strings.Join(show.Lines(strings.TrimSuffix(diff, "\n")), "\n") + "\n"
}

type acceptCommand struct {
	Cube  string `arg:"" file:"" help:"The cube."`
	Patch string `arg:"" help:"A patch, such as euclid.py+2, or a failing system for its best."`
	scopeFlags
	Oracle string `placeholder:"NAME" default:"expected" help:"The oracle that the patch must pass (${default})."`
	Write  bool   `host:"" help:"Change the system's file in its study folder, unless that has changed since the import."`
	Into   string `file:"" placeholder:"FILE" help:"The same for a system whose file is elsewhere."`
	executionFlags
}

func (c acceptCommand) Run(e *env) error {
	options, err := c.options()
	if err != nil {
		return err
	}
	return e.with(c.Cube, action.Write, func(s *action.Session) error {
		req := action.PatchRequest{Scope: c.scope(c.Oracle), Run: options, Patch: c.Patch, File: c.Into}
		var done string
		if c.Write || c.Into != "" {
			done, err = s.WritePatch(e, req)
			done = "wrote " + done
		} else {
			var added action.Added
			added, err = s.AcceptPatch(e, req)
			done, options.Systems = "added "+added.Name, added.Systems
		}
		if errors.Is(err, action.ErrNoFile) {
			return fmt.Errorf("%w: give --into the file that has its source", err)
		} else if errors.Is(err, action.ErrFailingPatch) {
			return fmt.Errorf("%w with repair, or give the --oracle, --tests and --equality that repair had", err)
		} else if err != nil {
			return err
		}
		e.tell("%s", done)
		options.Environment = c.Environment
		_, err := e.execute(s, action.RunRequest{Abstraction: c.Abstraction, Options: options})
		return err
	})
}
