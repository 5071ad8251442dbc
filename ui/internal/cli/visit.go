package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"github.com/charmbracelet/x/term"

	"srmlab/cube"
	"srmlab/themes"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
	"srmlab/ui/internal/ssh"
)

// This file runs a command line for a visitor: a guest, or another process of the
// owner's. The tag file marks what names a file, and host what a guest may not give.

// visitors returns the handler of visits to a session's cube.
func visitors(owner *action.Session) ssh.Handler {
	return func(ctx context.Context, v *ssh.Visit) int {
		ctx, s := owner.Admit(ctx, v.Caller)
		e := &env{Context: ctx, stdin: v.In, stdout: v.Out, stderr: v.Err, getenv: v.Getenv, caller: v.Caller, visit: v, held: s}
		return e.main(v.Args)
	}
}

// fit gives the model the visitor's variables in place of this process's. For a
// guest, it takes out the cube's argument and hides what they cannot use.
func (e *env) fit(app *kong.Application) {
	for _, command := range app.Leaves(false) {
		for _, flag := range command.Flags {
			for _, name := range flag.Tag.Envs {
				if text := e.getenv(name); text != "" {
					flag.Default, flag.HasDefault = text, true
				}
			}
			flag.Tag.Envs = nil
			flag.Hidden = flag.Hidden || e.caller.IsGuest() && (flag.Tag.Has("host") || flag.Tag.Has("file"))
		}
		switch {
		case !e.caller.IsGuest():
		case !forGuests(command):
			// It must parse, so that the answer is a refusal rather than a lesson in its arguments.
			command.Hidden = true
			for _, argument := range command.Positional {
				argument.Required = false
			}
			for _, flag := range command.Flags {
				flag.Required = false
			}
		default:
			command.Positional = command.Positional[1:]
			for i, argument := range command.Positional {
				argument.Position = i
			}
		}
	}
}

// forGuests reports whether a command is about one cube that exists, and is not kept for the owner.
func forGuests(command *kong.Node) bool {
	return !command.Hidden && !command.Tag.Has("host") && len(command.Positional) > 0 && slices.Contains([]string{"src", "cube"}, command.Positional[0].Name)
}

// AfterApply runs before any command's own hook. It spells an attached process's files
// from its folder, and tells a guest early what the actions would refuse.
func (*commands) AfterApply(parsed *kong.Context, e *env) error {
	command := parsed.Selected()
	if e.visit == nil || command == nil {
		return nil
	}
	if e.caller.IsGuest() && command.Hidden {
		return e.caller.MayReach("files and programs, as " + command.Name + " does")
	}
	values := slices.Clone(command.Positional)
	for _, flag := range command.Flags {
		values = append(values, flag.Value)
	}
	for _, v := range values {
		if err := e.admit(v, slices.ContainsFunc(parsed.Path, func(p *kong.Path) bool { return p.Flag != nil && p.Flag.Value == v })); err != nil {
			return err
		}
	}
	return nil
}

func (e *env) admit(v *kong.Value, given bool) error {
	switch text := v.Target.String(); {
	case !e.caller.IsGuest():
	case v.Tag.Has("host") && given:
		return e.caller.MayReach("settings, such as --" + v.Name)
	case v.Tag.Has("file") && !v.Target.IsZero() && text != "-":
		return e.caller.MayReach("files; leave the file out or name -, and redirect the output")
	case v.Name == "theme" && !slices.Contains(append(themes.Names(), "auto", "colorblind"), text):
		return e.caller.MayReach("files; the themes are auto, colorblind, " + strings.Join(themes.Names(), ", "))
	}
	// A program or a theme is a file where it has a slash.
	spell := func(target reflect.Value) {
		if v.Tag.Has("file") || (v.Tag.PlaceHolder == "PROGRAM" || v.Name == "theme") && strings.Contains(target.String(), "/") {
			target.SetString(e.caller.Path(target.String()))
		}
	}
	switch {
	case v.Target.Kind() == reflect.String:
		spell(v.Target)
	case v.Target.Type() == reflect.TypeFor[[]string]():
		for i := range v.Target.Len() {
			spell(v.Target.Index(i))
		}
	}
	return nil
}

// runVisit holds a guest's command, unless it is meant to last, to the time of a query.
func (e *env) runVisit(parsed *kong.Context) error {
	if command := parsed.Selected().Name; command == "open" || command == "run" {
		return parsed.Run(e)
	}
	var cancel context.CancelFunc
	e.Context, cancel = e.caller.Limit(e.Context)
	defer cancel()
	err := parsed.Run(e)
	if errors.Is(err, context.DeadlineExceeded) {
		return context.Cause(e)
	}
	return err
}

// heldElsewhere is the error of a command whose cube another process holds. The command has done nothing.
type heldElsewhere struct {
	error
	cube string
}

func (h heldElsewhere) Unwrap() error { return h.error }

// holds reports whether a source is the cube that this process already has open.
func (e *env) holds(source string) bool {
	return e.held != nil && (e.caller.IsGuest() || e.held.Holds(source))
}

func (e *env) ifHeld(source string, err error) error {
	if errors.Is(err, cube.ErrInUse) && e.visit == nil && strings.HasPrefix(err.Error(), source+" ") {
		return heldElsewhere{err, source}
	}
	return err
}

// ownerPatience is how long a command waits for a process that holds its cube and takes no visits.
const ownerPatience = 5 * time.Second

// runOrAttach runs a command here or, if another process holds its cube, there.
func (e *env) runOrAttach(parsed *kong.Context, args []string) error {
	command := parsed.Selected().Name
	client := ssh.Client{Args: args, Out: e.stdout, Err: e.stderr, Workbench: command == "open", ReadsInput: command == "sql" || command == "add"}
	for deadline := time.Now().Add(ownerPatience); ; {
		err := parsed.Run(e)
		held, isHeld := errors.AsType[heldElsewhere](err)
		if !isHeld || command == "serve" {
			return err
		}
		switch status, err := client.Attach(e, held.cube); {
		case err == nil:
			panic(exit(status))
		case e.Err() != nil:
			return e.Err()
		case errors.Is(err, ssh.ErrMoved):
			e.notice, deadline = err.Error()+", so this workbench has opened it again", time.Now().Add(ownerPatience)
		case !errors.Is(err, ssh.ErrNoOwner):
			return err
		case time.Now().After(deadline):
			return held
		}
		time.Sleep(40 * time.Millisecond)
	}
}

// host lets other processes attach while a session has a cube's file, until the function that it returns is called.
func (e *env) host(s *action.Session) (stop func()) {
	if e.visit != nil || !s.Stored() {
		return func() {}
	}
	hosting, err := ssh.Host(e, s.Path(), visitors(s))
	if err != nil {
		e.warn([]string{fmt.Sprintf("other terminals cannot attach to this cube: %v", err)})
		return func() {}
	}
	return func() {
		hosting.Close(func(n int) { e.tell("waiting for %s of another terminal; ctrl+c interrupts", show.Count(n, "command")) })
	}
}

func isTerminal(stream any) bool {
	_, is := terminalSize(stream)
	return is
}

func terminalSize(stream any) (size ssh.Size, isTerminal bool) {
	switch stream := stream.(type) {
	case *ssh.Terminal:
		return stream.Size, true
	case *os.File:
		size.Width, size.Height, _ = term.GetSize(stream.Fd()) // zero where it is no terminal
		return size, term.IsTerminal(stream.Fd())
	}
	return size, false
}
