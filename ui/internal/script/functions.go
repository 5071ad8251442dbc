package script

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"go.starlark.net/lib/json"
	"go.starlark.net/lib/math"
	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"

	"srmlab/cube/format"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/paths"
	"srmlab/ui/internal/study"
)

// functions returns all that a script can name beyond Starlark's own.
func (p *pass) functions() starlark.StringDict {
	all := starlark.StringDict{
		"step": builtin("step", p.stepFunction), "param": builtin("param", p.param), "define": builtin("define", p.define),
		"table": builtin("table", p.table), "glob": builtin("glob", p.glob), "read": builtin("read", p.read), "write": builtin("write", p.write),
		"json": json.Module, "math": math.Module,
	}
	for _, c := range p.Commands {
		name, member, grouped := strings.Cut(action.ScriptName(c.Name), ".")
		if !grouped {
			all[name] = p.function(c)
			continue
		}
		if all[name] == nil {
			all[name] = &starlarkstruct.Module{Name: name, Members: starlark.StringDict{}}
		}
		all[name].(*starlarkstruct.Module).Members[member] = p.function(c)
	}
	return all
}

// param is param(name, default, file). A value that is set takes the default's type.
func (p *pass) param(_ *starlark.Thread, args starlark.Tuple, keywords []starlark.Tuple) (v starlark.Value, err error) {
	var name string
	var isFile bool
	if err := starlark.UnpackArgs("param", args, keywords, "name", &name, "default?", &v, "file?", &isFile); err != nil {
		return nil, err
	}
	text, set := p.Set[name]
	if !set && p.AsBefore {
		text, set = p.before.Set[name]
		isFile = false
	}
	switch {
	case p.begun:
		return nil, errors.New("parameters come before the first step or command")
	case !set && v == nil:
		return nil, fmt.Errorf("%s has no default; give it with --set %[1]s=VALUE", name)
	case !set:
		p.study.Parameters[name] = spelled(v)
		return v, nil
	case isFile && v != nil && v.Type() == "list":
		paths := strings.Split(text, ",")
		for i := range paths {
			paths[i] = p.respell(strings.TrimSpace(paths[i]))
		}
		text = strings.Join(paths, ",")
	case isFile:
		text = p.respell(text)
	}
	p.study.Parameters[name], p.study.Set[name] = text, text
	if v, err = like(v, text); err != nil {
		return nil, fmt.Errorf("--set %s=%s: %w", name, text, err)
	}
	return v, nil
}

// respell turns a path from the working folder, where the user typed it, into one from the script's.
func (p *pass) respell(path string) string {
	if _, err := os.Stat(path); err != nil {
		return path
	}
	// The last part stays, since things are named after it even if it is a link.
	path = filepath.Clean(path)
	relative, err := filepath.Rel(paths.Resolved(p.home), filepath.Join(paths.Resolved(filepath.Dir(path)), filepath.Base(path)))
	if err != nil {
		return path
	}
	return relative
}

// spelled returns a default as --set would give it.
func spelled(v starlark.Value) string {
	switch v := v.(type) {
	case starlark.NoneType:
		return ""
	case *starlark.List:
		var items []string
		for item := range v.Elements() {
			items = append(items, plain(item))
		}
		return strings.Join(items, ",")
	}
	return plain(v)
}

// like reads a text as a value of an example's type.
func like(example starlark.Value, text string) (starlark.Value, error) {
	switch example := example.(type) {
	case starlark.Int:
		if n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64); err == nil {
			return starlark.MakeInt64(n), nil
		}
		return nil, errors.New("it takes a whole number")
	case starlark.Float:
		if n, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil {
			return starlark.Float(n), nil
		}
		return nil, errors.New("it takes a number, such as 0.5")
	case starlark.Bool:
		if on, err := strconv.ParseBool(strings.TrimSpace(text)); err == nil {
			return starlark.Bool(on), nil
		}
		return nil, errors.New("it takes true or false")
	case *starlark.List:
		var first starlark.Value
		if example.Len() > 0 {
			first = example.Index(0)
		}
		var items []starlark.Value
		for _, part := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' }) {
			item, err := like(first, strings.TrimSpace(part))
			if err != nil {
				return nil, err
			}
			items = append(items, item)
		}
		return starlark.NewList(items), nil
	case starlark.NoneType:
		if text == "" {
			return starlark.None, nil
		}
	}
	return starlark.String(text), nil
}

// glob is glob(pattern), whose paths are sorted and start at the script's folder.
func (p *pass) glob(_ *starlark.Thread, args starlark.Tuple, keywords []starlark.Tuple) (starlark.Value, error) {
	var pattern string
	if err := starlark.UnpackArgs("glob", args, keywords, "pattern", &pattern); err != nil {
		return nil, err
	}
	found, digest, err := study.Glob(p.home, pattern)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", pattern, err)
	}
	p.study.Globs = append(p.study.Globs, study.File{Path: pattern, Digest: digest})
	var all []starlark.Value
	for _, path := range found {
		all = append(all, starlark.String(path))
	}
	return starlark.NewList(all), nil
}

// read is read(path).
func (p *pass) read(_ *starlark.Thread, args starlark.Tuple, keywords []starlark.Tuple) (starlark.Value, error) {
	var name string
	if err := starlark.UnpackArgs("read", args, keywords, "path", &name); err != nil {
		return nil, err
	}
	path, _, err := p.input(name)
	if err != nil {
		return nil, err
	}
	text, err := format.ReadText(path)
	return starlark.String(text), err
}

// write is write(path, text).
func (p *pass) write(_ *starlark.Thread, args starlark.Tuple, keywords []starlark.Tuple) (starlark.Value, error) {
	var name, text string
	if err := starlark.UnpackArgs("write", args, keywords, "path", &name, "text", &text); err != nil {
		return nil, err
	}
	return starlark.None, p.writeFile(name, []byte(text))
}

func (p *pass) writeFile(name string, content []byte) error {
	name, err := p.target(name)
	if err != nil {
		return err
	}
	path := filepath.Join(p.Folder, name)
	if old, err := os.ReadFile(path); err != nil || !bytes.Equal(old, content) {
		if err := p.makeRoom(name); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o666); err != nil {
			return err
		}
	}
	made, err := p.gather([]output{{File: study.File{Path: name}}}, false)
	if err != nil {
		return err
	}
	return p.wrote(made[0])
}
