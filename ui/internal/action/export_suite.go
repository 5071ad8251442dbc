package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/runner"
	"srmlab/ui/internal/show"
	"srmlab/ui/internal/suite"
)

// SuiteRequest writes the scope's tests, with its oracle, for a test framework.
type SuiteRequest struct {
	Scope
	// As names one of suite.Frameworks.
	As string
	// System is the one that the tests are written against. By default it is the
	// reference or a passing system, if there is one in the framework's language.
	System string
	// Path is a file if it ends as one of that language does, and otherwise a folder, which also gets the sources.
	Path string
	// Stream, if set, receives the one file instead of Path.
	Stream io.Writer
}

// SuiteReport says what an export wrote, and how to run it.
type SuiteReport struct {
	Tests, Skipped int
	// Against names the system, or counts them.
	Against string
	// Needs says what the user must put beside the tests.
	Needs, Warnings []string
	Command         string
}

// Summary is such as "12 pytest tests against euclid.py".
func (r SuiteReport) Summary() string {
	text := show.Count(r.Tests, "test")
	if r.Skipped > 0 {
		text += fmt.Sprintf(" (%d skipped)", r.Skipped)
	}
	return text + " against " + cmp.Or(r.Against, "the interface")
}

// ExportSuite writes a file or a new folder, which appears whole or not at all.
func (s *Session) ExportSuite(ctx context.Context, req SuiteRequest) (report SuiteReport, err error) {
	if err := s.May("ExportSuite"); err != nil {
		return report, err
	}
	if err := s.MayReach("files"); err != nil && req.Stream == nil {
		return report, err
	}
	defer s.exported(ctx, &err, req.Stream, req.Path, req.exportFlags(req.As).With("--system", req.System))
	f, known := suite.Find(req.As)
	if !known {
		return report, fmt.Errorf("%q is no test framework; there are junit, pytest, node and go", req.As)
	}
	switch extension := filepath.Ext(req.Path); {
	case req.Stream == nil && extension == ".go" && !strings.HasSuffix(req.Path, f.Extension),
		req.Stream == nil && extension != filepath.Ext(f.Extension) && importable().MatchString(req.Path):
		return report, fmt.Errorf("%s: a file of %s tests ends in %s; or name a folder", req.Path, f.Title, f.Extension)
	case req.Stream != nil || extension == filepath.Ext(f.Extension):
		return s.exportSuiteFile(ctx, req, f)
	}
	var path libraryPath
	err = stageFolder(req.Path, func(draft string) error {
		files, stems := slices.Clone(f.Beside), suite.Names{}
		flush := func(folder string) error {
			err := os.MkdirAll(filepath.Join(draft, folder), 0o777)
			for _, file := range files {
				if file.Text != "" {
					err = errors.Join(err, os.WriteFile(filepath.Join(draft, folder, file.Path), []byte(file.Text), 0o666))
				}
			}
			return err
		}
		if err := flush(""); err != nil {
			return err
		}
		return s.eachSuite(ctx, req, f, &report, func(one suite.Suite, count int) (suite.Written, error) {
			stem, folder := stems.Take(one.Name), ""
			written, err := f.Write(ctx, one, stem, "")
			if f.Apart && count > 1 {
				folder = strings.ToLower(stem)
			}
			if files = []suite.File{written.Tests, written.Source}; one.Source == "" {
				report.Needs = append(report.Needs, supply(filepath.Join(req.Path, folder, written.Source.Path), written))
			}
			report.Needs = append(report.Needs, path.add(f.Language, one)...)
			return written, cmp.Or(err, flush(folder))
		})
	})
	report.Command = "cd " + suite.Quoted(req.Path) + " && " + path.before(f.Language, f.Command)
	return report, err
}

func supply(path string, written suite.Written) string {
	return fmt.Sprintf("supply %s, with: %s", path, strings.Join(strings.Fields(strings.Join(written.Supply, "  ")), " "))
}

func (s *Session) exportSuiteFile(ctx context.Context, req SuiteRequest, f suite.Framework) (report SuiteReport, err error) {
	folder, name := filepath.Split(req.Path)
	if req.Stream != nil {
		folder, name = "", ""
	}
	var written suite.Written
	var path libraryPath
	err = s.eachSuite(ctx, req, f, &report, func(one suite.Suite, count int) (_ suite.Written, err error) {
		if count > 1 {
			return written, fmt.Errorf("one file holds one abstraction, and there are %d; choose one with -a, or name a folder", count)
		}
		if written, err = f.Write(ctx, one, suite.Names{}.Take(one.Name), name); err == nil && name == written.Source.Path {
			err = fmt.Errorf("%s is the name of the system's source; choose another", name)
		}
		need := fmt.Sprintf("save the source of %s as %s, or export to a folder, which includes it", one.System, folder+written.Source.Path)
		if one.Source == "" {
			need = supply(folder+written.Source.Path, written)
		}
		report.Needs = append([]string{need}, path.add(f.Language, one)...)
		return written, err
	})
	if err != nil {
		return report, err
	}
	if report.Command = path.before(f.Language, f.CommandFor(written.Tests.Path, written.Source.Path)); folder != "" {
		report.Command = "cd " + suite.Quoted(folder) + " && " + report.Command
	}
	write := func(w io.Writer) error {
		_, err := io.WriteString(w, written.Tests.Text)
		return err
	}
	if req.Stream != nil {
		return report, write(req.Stream)
	}
	return report, s.WriteFile(ctx, req.Path, write)
}

// eachSuite reads the abstractions that have something to test, one at a time, and adds what write makes of each to the report.
func (s *Session) eachSuite(ctx context.Context, req SuiteRequest, f suite.Framework, report *SuiteReport, write func(one suite.Suite, count int) (suite.Written, error)) error {
	return s.cube.View(ctx, func(tx *cube.Tx) error {
		all, err := s.matrices(tx, req.Scope)
		if err != nil {
			return err
		}
		count, systems := len(all), 0
		all = slices.DeleteFunc(slices.Clone(all), func(m *query.Matrix) bool { return m.Oracle(req.oracle()).Cells == 0 })
		if len(all) == 0 {
			return fmt.Errorf("the oracle %s expects nothing of these tests; choose another with --oracle, or fill it with srmlab oracle", req.oracle())
		} else if count > len(all) {
			report.Warnings = []string{fmt.Sprintf("left out %s, of which the oracle expects nothing", show.Count(count-len(all), "abstraction"))}
		}
		for _, m := range all {
			one, err := req.suite(tx, m, f)
			if err != nil {
				return err
			}
			if at := slices.IndexFunc(m.Systems, func(s cube.System) bool { return s.Name == one.System }); at >= 0 && req.System == "" &&
				m.Systems[at].Origin != cube.Reference && m.Score(m.Oracle(req.oracle()), at).Verdict != query.Pass {
				report.Warnings = append(report.Warnings, fmt.Sprintf("%s: %s has not run, and may be wrong; run the cube, or choose with --system", m.Name, one.System))
			}
			written, err := write(one, len(all))
			if err != nil {
				return err
			}
			report.Tests, report.Skipped = report.Tests+len(one.Tests), report.Skipped+written.Skipped
			if report.Warnings = append(report.Warnings, written.Warnings...); one.Source != "" {
				if systems, report.Against = systems+1, one.System; len(all) > 1 {
					report.Against = show.Count(systems, "system")
				}
			}
		}
		return ctx.Err()
	})
}

func (req SuiteRequest) suite(tx *cube.Tx, m *query.Matrix, f suite.Framework) (suite.Suite, error) {
	oracle := m.Oracle(req.oracle())
	one := suite.Suite{Name: m.Name, Interface: m.Interface(), Oracle: oracle.Name, Rule: m.Rule}
	system, err := req.against(m, oracle, f)
	if err != nil {
		return one, err
	}
	if one.Limit = runner.TimeLimit(tx, system.Origin); system.Digest != "" {
		one.System, one.Source = system.Name, tx.Sources(system.ID)[system.Digest]
	}
	snap, err := tx.Read(cube.Selection{Abstractions: []cube.ID{m.ID}, Environment: req.Environment, Sheets: true})
	if err != nil {
		return one, err
	}
	stored := map[cube.ID]cube.Test{}
	for _, t := range snap.Slices[0].Tests {
		stored[t.ID] = t
	}
	for i, t := range m.Tests {
		rows := slices.Clone(stored[t.ID].Sheet)
		first, _ := m.RowsOf(i)
		for y := range rows {
			rows[y].Expected = oracle.Expected[first+y]
		}
		one.Tests = append(one.Tests, suite.Test{Name: t.Name, Sheet: rows})
	}
	return one, nil
}

// against returns the system that the tests are written against, which is the zero System if there is none.
func (req SuiteRequest) against(m *query.Matrix, oracle *query.Oracle, f suite.Framework) (cube.System, error) {
	usable := func(s cube.System) bool { return s.Language == f.Language && s.Digest != "" }
	if req.System != "" {
		named, err := findSystems(m, req.System)
		if err != nil {
			return cube.System{}, err
		}
		for _, i := range named {
			if usable(m.Systems[i]) {
				return m.Systems[i], nil
			}
		}
		return cube.System{}, fmt.Errorf("%s of %s has no source in %s, which %s tests need; choose another system or framework", req.System, m.Name, f.Language, f.Title)
	}
	var chosen cube.System
	most := 0
	for i, s := range m.Systems {
		// One that has not run comes last: it is not known to be wrong.
		rank := map[query.Verdict]int{query.Pass: 2, query.Incomplete: 1}[m.Score(oracle, i).Verdict]
		if s.Origin == cube.Reference {
			rank = 3
		}
		if usable(s) && rank > most {
			chosen, most = s, rank
		}
	}
	return chosen, nil
}
