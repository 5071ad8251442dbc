package script

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"srmlab/cube/format"
	"srmlab/cube/lazy"
	"srmlab/ui/internal/paths"
	"srmlab/ui/internal/study"
)

// maxOperations stops a loop without an end, after some seconds. Commands do not count.
const maxOperations = 500_000_000

// Recursion stays off, since too much of it would end the process.
var dialect = &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true}

// sources are the Starlark files of a pass.
type sources struct {
	predeclared starlark.StringDict
	// loaded is nil for a file that is being run.
	loaded map[string]starlark.StringDict
	// bare has the places of the calls whose results nothing takes.
	bare map[string]bool
}

// compile reads a file, whose path is from the script's folder.
func (p *pass) compile(name string) (*starlark.Program, error) {
	if p.source.predeclared == nil {
		p.source = sources{predeclared: p.functions(), loaded: map[string]starlark.StringDict{}, bare: map[string]bool{}}
	}
	path := filepath.Clean(p.beside(name))
	text, err := format.ReadText(path)
	if err != nil {
		return nil, err
	}
	file, program, err := starlark.SourceProgramOptions(dialect, path, text, p.source.predeclared.Has)
	if err != nil {
		return nil, hinted(err, text)
	}
	syntax.Walk(file, func(n syntax.Node) bool {
		if statement, is := n.(*syntax.ExprStmt); is {
			if call, is := statement.X.(*syntax.CallExpr); is {
				p.source.bare[call.Lparen.String()] = true
			}
		}
		return true
	})
	p.addScript(study.Script{Path: name, Text: text})
	return program, nil
}

func (p *pass) addScript(s study.Script) {
	s.Path = filepath.ToSlash(filepath.Clean(s.Path))
	if !slices.ContainsFunc(p.study.Scripts, func(other study.Script) bool { return other.Path == s.Path }) {
		p.study.Scripts = append(p.study.Scripts, s)
	}
}

// load runs a file once, and returns what it defines.
func (p *pass) load(name string) (starlark.StringDict, error) {
	name = filepath.Clean(name)
	switch defined, seen := p.source.loaded[name]; {
	case !strings.EqualFold(filepath.Ext(name), study.ScriptExtension):
		return nil, fmt.Errorf("load takes a %s file, and import_ takes data", study.ScriptExtension)
	case seen && defined == nil:
		return nil, errors.New("it loads itself")
	case seen:
		return defined, nil
	}
	program, err := p.compile(name)
	if err != nil {
		return nil, err
	}
	thread := &starlark.Thread{
		Print: p.print,
		Load: func(_ *starlark.Thread, other string) (starlark.StringDict, error) {
			return p.load(paths.From(filepath.Dir(name), other))
		},
		OnMaxSteps: func(t *starlark.Thread) {
			t.Cancel("it passed the limit of 500 million operations; does a loop never end?")
		},
	}
	thread.SetMaxExecutionSteps(maxOperations)
	defer context.AfterFunc(p.ctx, func() { thread.Cancel("interrupted") })()
	p.source.loaded[name] = nil
	defined, err := program.Init(thread, p.source.predeclared)
	p.source.loaded[name] = defined
	return defined, err
}

// isBare reports whether nothing takes the result of the call that a thread is in.
func (p *pass) isBare(thread *starlark.Thread) bool {
	return p.source.bare[thread.CallFrame(1).Pos.String()]
}

func place(at syntax.Position) string { return fmt.Sprintf("%s:%d", at.Filename(), at.Line) }

var (
	keywordAsName = lazy.Regexp(`\b(import)\s*\(|\b(as|from|with)\s*=`)
	pythonImport  = lazy.Regexp(`^\s*(import|from) \w`)
	formatString  = lazy.Regexp(`\bf["']`)
)

// hinted says what to write in place of Python that Starlark lacks.
func hinted(err error, text string) error {
	fault, is := errors.AsType[syntax.Error](err)
	lines := strings.Split(text, "\n")
	if !is || fault.Pos.Line < 1 || int(fault.Pos.Line) > len(lines) {
		return err
	}
	switch line := lines[fault.Pos.Line-1]; {
	case keywordAsName().MatchString(line):
		word := strings.TrimRight(keywordAsName().FindString(line), "(= \t")
		fault.Msg = fmt.Sprintf("%s is a keyword of Starlark; write %[1]s_", word)
	case pythonImport().MatchString(line):
		fault.Msg = `a script imports no module; json and math are there, and load("FILE.star", "NAME") takes from another script`
	case formatString().MatchString(line):
		fault.Msg += `; Starlark has no f-strings, but "{}".format(x) and %`
	}
	return fault
}

// unplaced is an error that no line of the script is to blame for.
type unplaced struct{ error }

// fault is an error that starts with its file and line.
type fault struct {
	text  string
	cause error
}

func (f fault) Error() string { return f.text }
func (f fault) Unwrap() error { return f.cause }

// placed puts the script's line before an error, and after it the calls that led there.
func placed(err error) error {
	if joined, is := err.(interface{ Unwrap() []error }); is { //nolint:errorlint // each part has a place of its own
		var parts []error
		for _, part := range joined.Unwrap() {
			parts = append(parts, placed(part))
		}
		return errors.Join(parts...)
	}
	if plain, is := errors.AsType[unplaced](err); is {
		return plain.error
	}
	switch e := err.(type) { //nolint:errorlint // only the outermost is this script's
	case syntax.Error:
		return fault{place(e.Pos) + ": " + e.Msg, nil}
	case resolve.ErrorList:
		return fault{place(e[0].Pos) + ": " + e[0].Msg, nil}
	case *starlark.EvalError:
		return traced(e)
	}
	return err
}

func traced(e *starlark.EvalError) error {
	var places []string
	for _, frame := range slices.Backward(e.CallStack) {
		if frame.Pos.Line > 0 {
			places = append(places, place(frame.Pos))
		}
	}
	text := strings.Replace(e.Msg, "Starlark computation cancelled: ", "", 1)
	// A fault in a loaded file has its own line.
	if cause := errors.Unwrap(e.Unwrap()); strings.HasPrefix(text, "cannot load ") && cause != nil {
		if inner, is := errors.AsType[fault](placed(cause)); is {
			return fault{inner.text + "\n  loaded at " + strings.Join(places, ", "), inner.cause}
		}
	}
	if len(places) > 0 {
		text = strings.Join(append([]string{places[0] + ": " + text}, places[1:]...), "\n  called from ")
	}
	return fault{text, e.Unwrap()}
}
