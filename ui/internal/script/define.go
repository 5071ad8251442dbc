package script

import (
	"bytes"
	"crypto/sha256"
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.starlark.net/starlark"
)

// define is define(name, interface, calls, sheets, systems, tag). It lays them out as a study folder and imports that.
func (p *pass) define(thread *starlark.Thread, args starlark.Tuple, keywords []starlark.Tuple) (starlark.Value, error) {
	var name, lql string
	var calls starlark.Value
	var sheets, systems starlark.IterableMapping
	var tags starlark.Value = starlark.None
	err := starlark.UnpackArgs("define", args, keywords, "name", &name, "interface??", &lql, "calls??", &calls, "sheets??", &sheets, "systems??", &systems, "tag??", &tags)
	if err != nil {
		return nil, err
	}
	lines, err := Parameter{Name: "calls", Kind: List}.words(calls)
	if err != nil {
		return nil, err
	}
	files := map[string]string{"interface.lql": lql, "calls.txt": strings.Join(lines, "\n")}
	maps.DeleteFunc(files, func(_, text string) bool { return text == "" })
	for _, pair := range itemsOf(sheets) {
		if files["sheets/"+plain(pair[0])+".csv"], err = sheetText(pair[1]); err != nil {
			return nil, fmt.Errorf("the sheet %s: %w", plain(pair[0]), err)
		}
	}
	for _, pair := range itemsOf(systems) {
		files["systems/"+plain(pair[0])] = plain(pair[1])
	}
	if len(files) == 0 {
		return nil, errors.New("it needs interface=, calls=, sheets= or systems=")
	}
	folder, err := p.layOut(name, files)
	if err != nil {
		return nil, err
	}
	importing := p.Commands[slices.IndexFunc(p.Commands, func(c Command) bool { return c.Name == "import" })]
	c, err := importing.bind(starlark.Tuple{starlark.String(folder)}, []starlark.Tuple{{starlark.String("tag"), tags}})
	if err != nil {
		return nil, err
	}
	c.title, c.unsaid = "define", filepath.Join(p.Folder, filepath.Dir(folder))+string(filepath.Separator)
	return p.invoke(thread, c)
}

func itemsOf(dict starlark.IterableMapping) []starlark.Tuple {
	if dict == nil {
		return nil
	}
	return dict.Items()
}

// sheetText takes a sheet as CSV text, or as rows of cells. A string is as it would be typed into the cell.
func sheetText(sheet starlark.Value) (string, error) {
	rows, isList := sheet.(starlark.Iterable)
	if !isList {
		return plain(sheet), nil
	}
	var text bytes.Buffer
	w := csv.NewWriter(&text)
	for row := range starlark.Elements(rows) {
		cells, is := row.(starlark.Iterable)
		if !is {
			return "", fmt.Errorf("a row is a list of cells, not a %s", row.Type())
		}
		var record []string
		for cell := range starlark.Elements(cells) {
			record = append(record, plain(cell))
		}
		_ = w.Write(record) // a buffer does not fail
	}
	w.Flush()
	return text.String(), nil
}

// layOut writes a study folder, whose place its contents decide, and returns its path from the study's.
func (p *pass) layOut(name string, files map[string]string) (string, error) {
	if !filepath.IsLocal(name) || strings.ContainsRune(name, '/') || strings.HasPrefix(name, ".") {
		return "", fmt.Errorf("%q cannot name a folder, and so not an abstraction", name)
	}
	digest := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q", name, files)))
	place := filepath.Join(definedFolder, digest[:16])
	if !isWithin(p.Folder, p.kept.path(place)) {
		return "", fmt.Errorf("%s is a link; remove it", p.kept.path(definedFolder))
	}
	err := os.RemoveAll(p.kept.path(place))
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if file != filepath.Clean(file) || !filepath.IsLocal(file) {
			return "", fmt.Errorf("%q cannot name a file", file)
		}
		path := p.kept.path(filepath.Join(place, name, file))
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(files[file]), 0o666))
	}
	folder := filepath.Join(keptFolder, place, name)
	p.kept.used[place], p.written[folder] = true, digest
	return folder, err
}
