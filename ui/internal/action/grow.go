package action

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/cube/lazy"
	"srmlab/cube/sheet"
	"srmlab/query"
)

// Added is a new row or column.
type Added struct {
	Name string
	// Tests and Systems select its cells for a run.
	Tests, Systems []cube.ID
	Warnings       []string
}

// AddTestRequest adds a test, given as calls on one line or as the cells of a sheet.
type AddTestRequest struct {
	Scope
	// Name is by default the calls themselves.
	Name  string
	Calls string
	Cells [][]string
}

// AddTest adds a row to a matrix.
func (s *Session) AddTest(ctx context.Context, req AddTestRequest) (added Added, err error) {
	if err := s.May("AddTest"); err != nil {
		return added, err
	}
	err = s.apply(ctx, "new test", func(tx *cube.Tx) (change, error) {
		m, err := s.matrix(tx, req.whole())
		if err != nil {
			return nil, err
		}
		t, err := req.read(sheet.Reader{Interface: m.Interface(), Warn: func(text string) { added.Warnings = append(added.Warnings, text) }})
		if err != nil {
			return nil, err
		}
		digest := t.Sheet.Digest()
		if at := slices.IndexFunc(m.Tests, func(old cube.Test) bool { return old.Name == t.Name || req.Name == "" && old.Digest == digest }); at >= 0 {
			return nil, fmt.Errorf("%s already has a test %s; to change what it expects, edit the oracle", m.Name, m.Tests[at].Name)
		}
		study := &cube.Study{Abstraction: cube.Abstraction{Name: m.Name}, Tests: []cube.Test{t}}
		changes, err := tx.Merge([]*cube.Study{study})
		added.Name, added.Tests = t.Name, []cube.ID{study.Tests[0].ID}
		record(tx, req.call(m.Name))
		tx.Describe("%s in %s", added.Name, m.Name)
		return revising(changes.Undo), err
	})
	return added, err
}

func (req AddTestRequest) call(abstraction string) call {
	flags := in(abstraction).With("--name", strings.TrimSpace(req.Name))
	if req.Cells == nil {
		return newCall("add", flags, req.Calls)
	}
	return newCall("add", flags.If(true, "--sheet")).given(sheetText(req.Cells))
}

// sheetText spells the cells of a typed sheet as CSV, without the blanks at the end of a row.
func sheetText(cells [][]string) string {
	var rows [][]string
	for _, row := range cells {
		for len(row) > 0 && row[len(row)-1] == "" {
			row = row[:len(row)-1]
		}
		if len(row) > 0 {
			rows = append(rows, row)
		}
	}
	return csvText(rows)
}

// SheetCells reads the cells of a sheet from CSV without a header.
func SheetCells(text string) ([][]string, error) {
	r := csv.NewReader(strings.NewReader(text))
	r.FieldsPerRecord, r.LazyQuotes = -1, true
	cells, err := r.ReadAll()
	if err == nil && cells == nil {
		err = errors.New("the sheet is empty; give a line for each row, such as: 6,gcd,,12,18")
	}
	return cells, err
}

func (req AddTestRequest) read(reader sheet.Reader) (t cube.Test, err error) {
	t = cube.Test{Name: strings.TrimSpace(req.Name), Origin: cube.Typed}
	if req.Cells == nil {
		calls, err := sheet.ParseCalls(req.Calls)
		if err != nil {
			return t, err
		}
		t.Name = cmp.Or(t.Name, sheet.Name(calls))
		t.Sheet, err = reader.Calls(calls)
		return t, err
	}
	var table [][]string
	for i, row := range req.Cells {
		if strings.TrimSpace(strings.Join(row, "")) != "" {
			table, reader.Numbers = append(table, row), append(reader.Numbers, i+1)
		}
	}
	if t.Sheet, err = reader.Parse(table); err != nil {
		return t, err
	}
	calls := slices.DeleteFunc(t.Sheet.Calls(), func(call string) bool { return query.Row{Call: call}.Creates() })
	switch {
	case len(calls) == 0:
		return t, errors.New("the sheet has no call; put an operation in column B")
	case t.Sheet.Holds(sheet.Parameter):
		return t, errors.New("a typed sheet cannot have parameters such as ?p1; give it values")
	}
	t.Name = cmp.Or(t.Name, strings.Join(calls, "; "))
	return t, nil
}

// AddSystemRequest adds a system, given as a file or as its source.
type AddSystemRequest struct {
	Scope
	Path string
	// Name implies the language, which is Python if it has no extension.
	Name, Source string
	// Replace gives the source to a system that has the name already.
	Replace bool
}

var fileEnding = lazy.Regexp(`\.[A-Za-z]{1,4}$`)

// AddSystem adds a column to a matrix. A name that is taken gets a number.
func (s *Session) AddSystem(ctx context.Context, req AddSystemRequest) (added Added, err error) {
	if err := s.May("AddSystem"); err != nil {
		return added, err
	}
	if req.Path != "" {
		if err := s.MayReach("files"); err != nil {
			return added, err
		}
		if req.Name = cmp.Or(req.Name, filepath.Base(req.Path)); format.LanguageOf(req.Path) == "" {
			return added, fmt.Errorf("%s: a system's file ends in .py, .java, .js or .go", req.Path)
		}
		if req.Source, err = format.ReadSource(req.Path); err != nil {
			return added, err
		}
	}
	if strings.TrimSpace(req.Source) == "" || len(req.Source) > format.MaxSource {
		return added, fmt.Errorf("the source must have some text, and at most %d MiB", format.MaxSource>>20)
	}
	if !utf8.ValidString(req.Source) {
		return added, errors.New("the source is not UTF-8 text; save it as that")
	}
	if req.Replace {
		return s.replaceSource(ctx, req)
	}
	if req.Name = cmp.Or(strings.TrimSpace(req.Name), "typed"); format.LanguageOf(req.Name) == "" {
		if fileEnding().MatchString(req.Name) {
			return added, fmt.Errorf("%s: a system's name ends in .py, .java, .js or .go", req.Name)
		}
		req.Name += ".py"
	}
	err = s.apply(ctx, "new system", func(tx *cube.Tx) (change, error) {
		m, err := s.matrix(tx, req.whole())
		if err != nil {
			return nil, err
		}
		added.Name = req.Name
		for n := 2; slices.ContainsFunc(m.Systems, func(old cube.System) bool { return old.Name == added.Name }); n++ {
			added.Name = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(req.Name, path.Ext(req.Name)), n, path.Ext(req.Name))
		}
		study := &cube.Study{Abstraction: cube.Abstraction{Name: m.Name}, Systems: []cube.System{{
			Name: added.Name, Origin: cube.Typed, Sample: cube.AnySample, Language: format.LanguageOf(req.Name), Source: req.Source,
		}}}
		changes, err := tx.Merge([]*cube.Study{study})
		added.Systems = []cube.ID{study.Systems[0].ID}
		record(tx, newCall("add", in(m.Name).With("--system", added.Name)).given(req.Source))
		tx.Describe("%s in %s", added.Name, m.Name)
		return revising(changes.Undo), err
	})
	return added, err
}

func (s *Session) replaceSource(ctx context.Context, req AddSystemRequest) (added Added, err error) {
	err = s.apply(ctx, "new source of "+req.Name, func(tx *cube.Tx) (change, error) {
		m, err := s.matrix(tx, req.whole())
		if err != nil {
			return nil, err
		}
		found, err := findSystems(m, req.Name)
		if err != nil {
			return nil, err
		}
		system := m.Systems[found[0]]
		if len(found) > 1 || system.Digest == "" {
			return nil, fmt.Errorf("%s is not one system with a source; name one that has", req.Name)
		}
		if added.Name, system.Source = system.Name, req.Source; tx.Source(system.ID) == req.Source {
			return nil, nil
		}
		study := &cube.Study{Abstraction: cube.Abstraction{Name: m.Name}, Systems: []cube.System{system}}
		changes, err := tx.Merge([]*cube.Study{study})
		added.Systems = []cube.ID{study.Systems[0].ID}
		tx.SetFolder(study.Systems[0].ID, tx.Folder(system.ID))
		tx.Describe("in %s", m.Name)
		record(tx, newCall("add", in(m.Name).With("--system", system.Name).If(true, "--replace")).given(req.Source))
		return revising(changes.Undo), err
	})
	return added, err
}

// RemoveRequest takes tests and systems out of a matrix, by name.
type RemoveRequest struct {
	Scope
	Tests, Systems []string
}

// Remove retires rows and columns. Their observations stay in the cube's history.
// It returns the names under which Restore knows them.
func (s *Session) Remove(ctx context.Context, req RemoveRequest) (removed []string, err error) {
	if err := s.May("Remove"); err != nil {
		return nil, err
	}
	err = s.apply(ctx, "removal of "+some(slices.Concat(req.Tests, req.Systems)), func(tx *cube.Tx) (change, error) {
		m, err := s.matrix(tx, req.Scope)
		if err != nil {
			return nil, err
		}
		tx.Describe("in %s", m.Name)
		var tests, systems []cube.ID
		for _, name := range req.Tests {
			test, err := findTest(m, name)
			if err != nil {
				return nil, err
			}
			tests = append(tests, m.Tests[test].ID)
		}
		for _, name := range req.Systems {
			found, err := findSystems(m, name)
			if err != nil {
				return nil, err
			}
			for _, system := range found {
				systems = append(systems, m.Systems[system].ID)
			}
		}
		sc := Scope{Abstraction: m.Name, Environment: req.Environment, Derived: req.Derived}
		testNames, systemNames := splitNames(tx.Members(tests, systems))
		record(tx, newCall("remove", sc.Flags().With("--test", testNames...).With("--system", systemNames...)))
		removed = slices.Concat(testNames, systemNames)
		return revising(cube.Retirement(tests, systems))(tx)
	})
	return removed, err
}
