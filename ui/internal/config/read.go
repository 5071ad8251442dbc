package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/BurntSushi/toml"
)

// maxFile bounds a config or theme file, in bytes.
const maxFile = 64 << 10

// Place is a line of a file.
type Place struct {
	File string
	Line int
}

// String returns file:line.
func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Errorf returns an error that starts with the place.
func (p Place) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", p, fmt.Errorf(format, args...))
}

// setting is one value of a TOML file that is not a table.
type setting struct {
	Place
	key   toml.Key
	value any
}

func (s setting) name() string { return s.key[len(s.key)-1] }

// list returns a single value as a list of one.
func (s setting) list() []any {
	if list, ok := s.value.([]any); ok {
		return list
	}
	return []any{s.value}
}

// read returns the settings of a file, in its order.
func read(path string) ([]setting, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, maxFile+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxFile {
		return nil, fmt.Errorf("%s is over the limit of %d KiB for a config or theme file", path, maxFile>>10)
	}
	var top map[string]toml.Primitive
	meta, err := toml.Decode(string(text), &top)
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		return nil, Place{path, syntax.Position.Line}.Errorf(`%s; the file is TOML, in which a line is name = "text" or [table]`, syntax.Message)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	settings := flatten(&meta, path, nil, top)
	slices.SortFunc(settings, func(a, b setting) int { return cmp.Or(a.Line-b.Line, slices.Compare(a.key, b.key)) })
	return settings, nil
}

// probe takes a value and fails, since the library gives a line only with an error.
type probe struct{ value any }

func (p *probe) UnmarshalTOML(value any) error {
	p.value = value
	return errors.ErrUnsupported
}

func flatten(meta *toml.MetaData, path string, prefix toml.Key, table map[string]toml.Primitive) (settings []setting) {
	for name, primitive := range table {
		var p probe
		var inner map[string]toml.Primitive
		key := append(slices.Clone(prefix), name)
		where, _ := errors.AsType[toml.ParseError](meta.PrimitiveDecode(primitive, &p))
		if _, isTable := p.value.(map[string]any); isTable && meta.PrimitiveDecode(primitive, &inner) == nil {
			settings = append(settings, flatten(meta, path, key, inner)...)
		} else {
			settings = append(settings, setting{Place{path, where.Position.Line}, key, p.value})
		}
	}
	return settings
}
