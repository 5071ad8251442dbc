package script

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"go.starlark.net/starlark"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/render"
)

// table is table(rows, columns, format, output). It prints, returns or writes rows as a command does its own.
func (p *pass) table(thread *starlark.Thread, args starlark.Tuple, keywords []starlark.Tuple) (starlark.Value, error) {
	var rows, columns starlark.Iterable
	var kind, output string
	err := starlark.UnpackArgs("table", args, keywords, "rows", &rows, "columns??", &columns, "format??", &kind, "output??", &output)
	if err != nil {
		return nil, err
	}
	t, err := tableOf(rows, columns)
	if err == nil && kind == "" && output != "" {
		kind, err = render.FormatOf(output)
	}
	if err != nil {
		return nil, err
	}
	if output == "" && (kind == "parquet" || kind == "xlsx") {
		return nil, errNotText
	}
	var text bytes.Buffer
	var warnings []string
	printer := render.Printer{Format: cmp.Or(kind, "table"), Uncut: output != "", Warn: func(text string) { warnings = append(warnings, text) }}
	if err := printer.Write(p.ctx, &text, t); err != nil {
		return nil, err
	}
	p.voice.say(func() {
		for _, text := range warnings {
			p.Tell("warning: " + text)
		}
	})
	switch {
	case output != "":
		return starlark.None, p.writeFile(output, text.Bytes())
	case p.isBare(thread):
		p.show(text.String())
	}
	return starlark.String(text.String()), nil
}

// tableOf takes a dict a row. Without columns, it has every key in the order in which they come.
func tableOf(rows, columns starlark.Iterable) (t action.Table, err error) {
	var dicts []*starlark.Dict
	for row := range starlark.Elements(rows) {
		dict, is := row.(*starlark.Dict)
		if !is {
			return t, fmt.Errorf("a row is a dict, not a %s", row.Type())
		}
		dicts = append(dicts, dict)
		for key := range dict.Entries() {
			if !slices.Contains(t.Columns, plain(key)) {
				t.Columns = append(t.Columns, plain(key))
			}
		}
	}
	if all := t.Columns; columns != nil {
		t.Columns = nil
		for name := range starlark.Elements(columns) {
			if len(dicts) > 0 && !slices.Contains(all, plain(name)) {
				return t, fmt.Errorf("no row has %s; they have %q", name, all)
			}
			t.Columns = append(t.Columns, plain(name))
		}
	}
	for _, dict := range dicts {
		row := make([]any, len(t.Columns))
		for key, v := range dict.Entries() {
			if at := slices.Index(t.Columns, plain(key)); at >= 0 {
				row[at] = cellOf(v)
			}
		}
		t.Rows = append(t.Rows, row)
	}
	return t, nil
}

func cellOf(v starlark.Value) any {
	switch v := v.(type) {
	case starlark.NoneType:
		return nil
	case starlark.Bool:
		return bool(v)
	case starlark.Int:
		if n, fits := v.Int64(); fits {
			return int(n)
		}
	case starlark.Float:
		return action.Number{Value: float64(v), Text: strconv.FormatFloat(float64(v), 'g', 6, 64)}
	case *starlark.List:
		texts := []string{}
		for item := range v.Elements() {
			texts = append(texts, plain(item))
		}
		return texts
	case *starlark.Dict:
		pairs := map[string]string{}
		for key, item := range v.Entries() {
			pairs[plain(key)] = plain(item)
		}
		return pairs
	}
	return plain(v)
}
