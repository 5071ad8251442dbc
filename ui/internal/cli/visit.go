package cli

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"srmlab/cube/lazy"
	"srmlab/runner"
	"srmlab/themes"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/ssh"
)

// This file runs a command line for a visitor: a guest, or another process of the
// owner's. The tag file marks what names a file, and host what a guest may not give.

// visitors returns the handler of visits to a session's cube.
func visitors(owner *action.Session) ssh.Handler {
	return func(ctx context.Context, v *ssh.Visit) int {
		s := owner.Admit(ctx, v.Caller)
		e := &env{Context: ctx, stdin: v.In, stdout: v.Out, stderr: v.Err, getenv: v.Getenv, caller: v.Caller, visit: v, held: s}
		if v.Caller.IsGuest() {
			// The space ends the last word, after which an empty one is begun.
			words, quote := splitLine(v.Line + " ")
			if quote != 0 || words[len(words)-1] != "" {
				e.tell("srmlab: the command has a quote that is not closed; ssh takes one level of quotes away")
				return exitUsage
			}
			return e.main(words[:len(words)-1])
		}
		if v.Lend != "" {
			if err := s.Lend(ctx, v.Lend); err != nil {
				e.tell("%v", err)
				return exitError
			}
			return exitDone
		}
		e.Context = runner.WithShell(ctx, v.Getenv)
		e.getenv = func(name string) string {
			if name == "SRMLAB_CONFIG" {
				return v.Caller.Path(v.Getenv(name))
			}
			return v.Getenv(name)
		}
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
				argument.Required, argument.Enum, argument.Tag.Enum = false, "", ""
			}
			for _, flag := range command.Flags {
				flag.Required = false
			}
		default:
			command.Positional = command.Positional[1+cubeArgument(command):]
			for i, argument := range command.Positional {
				if argument.Position = i; argument.Name == "out" {
					argument.Required, argument.Default, argument.HasDefault = false, "-", true
				}
			}
		}
	}
}

// forGuests reports whether a command is about one cube that exists, and is not kept for the owner.
func forGuests(command *kong.Node) bool {
	return !command.Hidden && !command.Tag.Has("host") && cubeArgument(command) >= 0
}

// cubeArgument returns the place of the argument that names a command's cube, or -1. Only a corpus, which is the server's too, may come before it.
func cubeArgument(command *kong.Node) int {
	at := slices.IndexFunc(command.Positional, func(v *kong.Positional) bool { return v.Name != "corpus" })
	if at < 0 || !slices.Contains([]string{"src", "cube"}, command.Positional[at].Name) {
		return -1
	}
	return at
}

// AfterApply runs before any command's own hook. It spells an attached process's files
// from its folder, and tells a guest early what the actions would refuse.
func (*commands) AfterApply(parsed *kong.Context, e *env) error {
	command := parsed.Selected()
	if e.visit == nil || command == nil {
		return nil
	}
	if e.caller.IsGuest() && command.Hidden {
		return e.caller.MayReach("files and programs, as " + command.Path() + " does")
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
	targets := []reflect.Value{v.Target}
	if v.Target.Type() == reflect.TypeFor[[]string]() {
		for i := range v.Target.Len() {
			targets = append(targets, v.Target.Index(i))
		}
	}
	for _, target := range targets {
		switch text := target.String(); {
		case target.Kind() != reflect.String || !namesFile(v, text):
		case ownStream().MatchString(text):
			return errors.New(text + " cannot be passed to the process that holds the cube; name a plain file")
		default:
			target.SetString(e.caller.Path(text))
		}
	}
	return nil
}

// asTyped takes the folder that admit put before an attached process's files out of a message.
func (e *env) asTyped(text string) string {
	if e.caller.Folder == "" {
		return text
	}
	return strings.ReplaceAll(" "+text, " "+e.caller.Folder+"/", " ")[1:]
}

// ownStream matches the names that mean something else in each process.
var ownStream = lazy.Regexp(`^/(dev/(std(in|out|err)$|tty$|fd/)|proc/self/)`)

func namesFile(v *kong.Value, text string) bool {
	hasFolder := strings.Contains(text, "/")
	return v.Tag.Has("file") || v.Tag.PlaceHolder == "PROGRAM" && hasFolder || v.Name == "theme" && (hasFolder || strings.HasSuffix(text, ".toml"))
}

// runVisit holds a guest's command, unless it is meant to last, to the time of a query.
func (e *env) runVisit(parsed *kong.Context) error {
	command := parsed.Selected()
	if !e.caller.IsGuest() {
		return parsed.Run(e)
	}
	if command.Name != "open" && isTerminal(e.stdin) {
		e.heedInterrupt()
	}
	// The workbench and the commands that execute code have a time limit for each sheet instead.
	if !slices.ContainsFunc(command.Flags, func(f *kong.Flag) bool { return f.Name == "timeout" }) {
		var cancel context.CancelFunc
		e.Context, cancel = e.caller.Limit(e.Context)
		defer cancel()
		e.stdout = until(e.Context, e.stdout)
	}
	err := parsed.Run(e)
	if errors.Is(context.Cause(e), action.ErrLeft) {
		return nil // the server says why
	}
	return e.caller.Discreet(action.Overdue(e, err))
}

// until returns a stream that takes nothing once a context has ended, and is a terminal if the given one is.
func until(ctx context.Context, w io.Writer) io.Writer {
	if t, is := w.(*ssh.Terminal); is {
		return &ssh.Terminal{Size: t.Size, ReadWriter: struct {
			io.Reader
			io.Writer
		}{t, timedWriter{ctx, t}}}
	}
	return timedWriter{ctx, w}
}

type timedWriter struct {
	ctx context.Context
	to  io.Writer
}

func (w timedWriter) Write(text []byte) (done int, err error) {
	// A slow reader could make one large write last.
	for piece := range slices.Chunk(text, 32<<10) {
		if err := w.ctx.Err(); err != nil {
			return done, err
		}
		n, err := w.to.Write(piece)
		if done += n; err != nil {
			return done, err
		}
	}
	return done, nil
}

// heedInterrupt does for a guest's terminal, which is raw, what the kernel does for a local one at ctrl+c.
func (e *env) heedInterrupt() {
	ctx, cancel := context.WithCancel(e.Context)
	typed := e.stdin
	none, w := io.Pipe()
	_ = w.CloseWithError(errors.New("with ssh -t there is no standard input; leave -t out")) // it always returns nil
	e.Context, e.stdin = ctx, none
	go func() {
		for keys := make([]byte, 256); ; {
			n, err := typed.Read(keys)
			if bytes.IndexByte(keys[:n], ansi.ETX) >= 0 {
				cancel()
			}
			if err != nil {
				return
			}
		}
	}()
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
