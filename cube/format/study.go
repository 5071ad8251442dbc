package format

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/sheet"
)

// role returns what a file or folder is in a study folder, or "".
func (f file) role() string {
	switch name := strings.ToLower(f.plain()); {
	case f.dir && (name == "sheets" || name == "systems" || name == preconditionFolder),
		!f.dir && (name == "interface.lql" || name == "calls.txt" || name == preconditionFile):
		return name
	}
	return ""
}

func isStudy(entries []file) bool {
	return slices.ContainsFunc(entries, func(f file) bool {
		return f.role() != "" && f.role() != preconditionFile && f.role() != preconditionFolder
	})
}

const notAPart = "%s is left out: a study folder has interface.lql, calls.txt, sheets/ and systems/, and may have precondition.py"

func (im *importer) study(dir file, entries []file) error {
	var p parts
	var passed []file
	for _, f := range entries {
		var err error
		switch f.role() {
		case "interface.lql":
			err = p.addInterface(f)
		case "calls.txt":
			err = f.with(func(in input) error { return p.addCalls(f, in) })
		case preconditionFile:
			err = p.addPrecondition(f, "")
		case preconditionFolder:
			err = f.walk("", func(f file, _ string) error {
				if !f.belongsIn(preconditionFolder) {
					im.warn("%s is left out: a precondition is Python, and ends in .py", f.shown)
					return nil
				}
				return p.addPrecondition(f, f.stem())
			})
		case "sheets":
			err = f.walk("", func(f file, relative string) error {
				if !slices.Contains(sheetExtensions, f.extension()) {
					im.warn("%s is left out: a sheet ends in %s", f.shown, strings.Join(sheetExtensions, ", "))
					return nil
				}
				return f.with(func(in input) error { return p.addSheets(f, path.Join(path.Dir(relative), f.stem()), in) })
			})
		case "systems":
			err = f.walk("", func(f file, relative string) error {
				if languages[f.extension()] == "" {
					im.warn("%s is left out: a system ends in .py, .java, .js or .go", f.shown)
					return nil
				}
				return p.addSystem(f, relative)
			})
		default:
			if !f.dir && (slices.Contains(dataExtensions, f.extension()) || languages[f.extension()] != "") {
				im.warn(notAPart, f.shown)
			} else if f.dir && f.extension() == "" || f.extension() == ".txt" {
				passed = append(passed, f)
			}
		}
		if err != nil {
			return err
		}
	}
	// Other folders and notes are the user's business, unless one may be a missing part under the wrong name.
	for _, f := range passed {
		if p.sheets == nil && p.calls == nil || f.dir && p.systems == nil {
			im.warn(notAPart, f.shown)
		}
	}
	for i := range p.systems {
		p.systems[i].system.Sample = i
	}
	return im.assemble(cmp.Or(im.Abstraction, dir.base()), dir.disk, p)
}

func (f file) with(fn func(input) error) error {
	in, err := f.open()
	if err != nil {
		return err
	}
	defer in.Close()
	return fn(in)
}

// assemble reads the parts by their interface and merges them as one abstraction.
func (im *importer) assemble(name, folder string, p parts) error {
	study := &cube.Study{Abstraction: cube.Abstraction{Name: name}, Folder: folder}
	for _, a := range im.tx.Abstractions() {
		if a.Name == name {
			study.LQL = a.LQL
		}
	}
	for _, in := range p.interfaces {
		study.LQL = in.text
	}
	tests := testSet{importer: im, abstraction: name, in: study.Interface()}
	if err := tests.read(p); err != nil {
		return err
	}
	study.Tests = tests.all
	for _, s := range p.systems {
		if err := im.claim(claimKey{name, "system", s.system.Name}, s.file, s.system.Source); err != nil {
			return s.file.fault(err)
		}
		study.Systems = append(study.Systems, s.system)
	}
	study.Tests = distinct(study.Tests, func(t cube.Test) string { return t.Name })
	study.Systems = distinct(study.Systems, func(s cube.System) string { return s.Name })
	if err := im.merge([]*cube.Study{study}); err != nil {
		return err
	}
	return im.folderPreconditions(study, p.conditions)
}

// testSet collects the tests of one abstraction.
type testSet struct {
	*importer
	abstraction string
	in          sheet.Interface
	all         []cube.Test
}

func (ts *testSet) read(p parts) error {
	used := map[string]bool{}
	for _, line := range p.calls {
		if err := ts.addLine(line, p.sheets, used); err != nil {
			return line.file.fault(fmt.Errorf("line %d: %w", line.line, err))
		}
	}
	for _, d := range p.sheets {
		table := d.table
		if parameters := sheet.Parameters(table); len(parameters) > 0 {
			if used[d.name] {
				continue
			}
			var err error
			if table, err = bindByName(d, parameters); err != nil {
				return d.file.fault(err)
			}
		}
		s, err := d.parse(table, ts.in, ts.warn)
		if err != nil {
			return err
		}
		if err := ts.add(d.file, d.name, s); err != nil {
			return d.file.fault(err)
		}
	}
	return nil
}

// addLine adds a line of calls.txt, which calls the system or else gives values
// to the parameters of a sheet.
func (ts *testSet) addLine(line callLine, sheets []draft, used map[string]bool) error {
	call := line.calls[0]
	at := slices.IndexFunc(sheets, func(d draft) bool { return d.name == call.Name && len(sheet.Parameters(d.table)) > 0 })
	var s sheet.Sheet
	var err error
	if at < 0 || len(line.calls) > 1 {
		warn := func(text string) { ts.warn("%s: line %d: %s", line.file.shown, line.line, text) }
		s, err = sheet.Reader{Interface: ts.in, Warn: warn}.Calls(line.calls)
	} else {
		used[call.Name] = true
		var table [][]string
		if table, err = sheet.Bind(sheets[at].table, call); err == nil {
			s, err = sheets[at].parse(table, ts.in, ts.warn)
		}
	}
	if err != nil {
		return err
	}
	return ts.add(line.file, sheet.Name(line.calls), s)
}

// bindByName takes the values of parameters from a name such as push("a").
func bindByName(d draft, parameters []string) ([][]string, error) {
	calls, err := sheet.ParseCalls(path.Base(d.name))
	if err == nil {
		return sheet.Bind(d.table, calls[0])
	}
	at := ""
	for y, row := range slices.Backward(d.table) {
		if x := (record{fields: row}).column(parameters[0]); x >= 0 {
			if at = sheet.Address(x, y+1); d.lines != nil {
				at = sheet.Address(x, d.lines[y])
			}
		}
	}
	return nil, fmt.Errorf("%s uses %s, which has no value; add a line such as %s(%s) to calls.txt, with values for the parameters",
		at, parameters[0], d.name, strings.Join(parameters, ", "))
}

func (ts *testSet) add(f file, name string, s sheet.Sheet) error {
	ts.all = append(ts.all, cube.Test{Name: name, Origin: cube.Imported, Sheet: s})
	return ts.claim(claimKey{ts.abstraction, "test", name}, f, s)
}

// SystemFile returns the file of a system in a study folder, whatever the letter case of systems/.
func SystemFile(folder, name string) string {
	systems := "systems"
	entries, _ := os.ReadDir(folder) // reading the file says what is wrong
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), systems) {
			systems = entry.Name()
		}
	}
	return filepath.Join(folder, systems, filepath.FromSlash(name))
}
