package search

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"srmlab/cube"
	"srmlab/cube/lazy"
	"srmlab/cube/sheet"
	"srmlab/cube/syntax"
	"srmlab/runner/internal/code"
	"srmlab/runner/internal/sources"
)

const (
	// anyType stands where the code does not say.
	anyType sheet.Type = "Object"
	// maxOperations bounds an interface that is taken from code, since a candidate must have them all.
	maxOperations = 8
)

var extensions = map[string]string{"python": ".py", "java": ".java", "javascript": ".js", "go": ".go"}

// InterfaceOf returns the LQL of a system's class with the most methods, or else of its functions, less those that only serve the others.
func InterfaceOf(ctx context.Context, system cube.System) (string, error) {
	best, err := offered(ctx, system)
	if best.Operations == nil && (system.Language == "go" || system.Language == "javascript") {
		system.Source = exported(system)
		best, err = offered(ctx, system)
	}
	switch {
	case err != nil:
		return "", fmt.Errorf("%s: %w", system.Name, err)
	case best.Operations == nil:
		return "", fmt.Errorf("%s has no public function, nor a class with methods", system.Name)
	case len(best.Operations) > maxOperations:
		return "", fmt.Errorf("%s offers %d operations, and a match must have them all; give an interface with at most %d", system.Name, len(best.Operations), maxOperations)
	}
	return spell(best), nil
}

func offered(ctx context.Context, system cube.System) (best sheet.Interface, err error) {
	units, err := unitsOf(ctx, system)
	helpers, most := helpersIn(system), 0
	for _, u := range units {
		// A class wins a tie, and so against the function that makes it.
		if in, worth := interfaceOf(u, helpers); worth > most || worth == most && worth > 0 && u.Kind == code.Class {
			best, most = in, worth
		}
	}
	return best, err
}

var (
	identifier = lazy.Regexp(`[\pL_][\pL\pN_]*`)
	goPackage  = lazy.Regexp(`(?m)^package \w+`)
)

// exported returns a script or a program as a library, only to be read. A harness can call what neither exports.
func exported(system cube.System) string {
	root, _ := syntax.Parse(system.Language, system.Source) // without a tree nothing changes
	var names []string
	for _, top := range root.Children {
		for _, n := range append([]syntax.Node{top}, top.Children...) {
			if name := n.Field("name").Text; name != "" && name != "main" && name != "init" {
				names = append(names, name)
			}
		}
	}
	if system.Language == "javascript" {
		return system.Source + "\n;module.exports = { " + strings.Join(names, ", ") + " };\n"
	}
	return goPackage().ReplaceAllString(identifier().ReplaceAllStringFunc(system.Source, func(word string) string {
		if slices.Contains(names, word) {
			return withFirst(word, unicode.ToUpper)
		}
		return word
	}), "package like")
}

func withFirst(name string, change func(rune) rune) string {
	letters := []rune(name)
	return string(change(letters[0])) + string(letters[1:])
}

// unitsOf reads a source as a corpus would.
func unitsOf(ctx context.Context, system cube.System) (units []code.Unit, err error) {
	folder, err := os.MkdirTemp("", "srmlab-like-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "like"+extensions[system.Language])
	if err := os.WriteFile(path, []byte(system.Source), 0o600); err != nil {
		return nil, err
	}
	found, warnings, err := sources.Find(ctx, path)
	if err == nil && len(found) > 0 {
		units, warnings, err = found[0].Read(ctx)
	}
	if err == nil && units == nil && warnings != nil {
		err = errors.New(warnings[0])
	}
	if err != nil {
		return nil, errors.New(strings.TrimLeft(strings.ReplaceAll(err.Error(), path, ""), ": "))
	}
	return units, nil
}

// helpersIn names the functions that another one calls.
func helpersIn(system cube.System) map[string]bool {
	root, _ := syntax.Parse(system.Language, system.Source) // without a tree there are none
	helpers := map[string]bool{}
	for f := range root.All() {
		name := f.Field("name").Text
		if name == "" || name == "main" || !strings.Contains(f.Kind, "function_d") && f.Kind != "method_declaration" {
			continue
		}
		for n := range f.All() {
			called := n.Field("function").Text
			if n.Kind == "method_invocation" && n.Field("object").Kind == "" {
				called = n.Field("name").Text
			}
			helpers[called] = helpers[called] || called != name
		}
	}
	return helpers
}

// objectMethods say nothing of what a class is for.
var objectMethods = []string{"main", "toString", "hashCode", "equals", "String"}

// interfaceOf also counts the operations that are no constructor.
func interfaceOf(u code.Unit, helpers map[string]bool) (in sheet.Interface, worth int) {
	if u.Kind == code.Interface || u.Abstract || strings.HasPrefix(u.Local, "_") {
		return in, 0
	}
	in.Name = u.Local[strings.LastIndex(u.Local, ".")+1:]
	methods := slices.DeleteFunc(slices.Clone(u.Members), func(m code.Member) bool {
		return m.Kind != code.Method || !sheet.IsName(m.Name) || slices.Contains(objectMethods, m.Name) || m.Name[0] == '_' && m.Name != "__len__"
	})
	// Each of these is left out unless that leaves nothing.
	for _, minor := range []func(code.Member) bool{
		func(m code.Member) bool { return !m.Public },
		func(m code.Member) bool { return m.Static },
		func(m code.Member) bool { return m.Static && helpers[m.Name] },
	} {
		if rest := slices.DeleteFunc(slices.Clone(methods), minor); len(rest) > 0 {
			methods = rest
		}
	}
	if len(methods) == 0 {
		return in, 0
	}
	if in.Name == "" {
		// An operation with the very name of its interface would be a constructor.
		in.Name, methods[0].Name = withFirst(methods[0].Name, unicode.ToUpper), withFirst(methods[0].Name, unicode.ToLower)
	}
	var makers []sheet.Operation
	for _, m := range u.Members {
		if m.Kind == code.Constructor && !methods[0].Static {
			makers = append(makers, operationOf(in.Name, m))
		}
	}
	if makers != nil {
		if least := slices.MinFunc(makers, func(a, b sheet.Operation) int { return len(a.Parameters) - len(b.Parameters) }); least.Parameters != nil {
			least.Result = ""
			in.Operations = append(in.Operations, least)
		}
	}
	for _, m := range methods {
		in.Operations = append(in.Operations, operationOf(m.Name, m))
	}
	return in, len(methods)
}

func operationOf(name string, m code.Member) sheet.Operation {
	op := sheet.Operation{Name: name, Result: typeIn(m.Result)}
	for _, p := range m.Parameters {
		if !p.Optional {
			op.Parameters, op.Names = append(op.Parameters, typeIn(p.Type)), append(op.Names, p.Name)
		}
	}
	return op
}
