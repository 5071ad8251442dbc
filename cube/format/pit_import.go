package format

import (
	"cmp"
	"crypto/sha256"
	"database/sql/driver"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"srmlab/cube"
	"srmlab/cube/internal/duck"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
)

// A test of PIT's has one row, whose output is one of these.
var (
	pitPassed = value.Output{Outcome: value.Returned, Text: `"passed"`}
	pitFailed = value.Output{Outcome: value.Returned, Text: `"failed"`}
)

func (im *importer) holdPIT(f file, units map[string]*pitUnit) {
	if im.pitFiles = append(im.pitFiles, f.disk); im.pit == nil {
		im.pit = map[string]*pitUnit{}
	}
	if len(units) == 0 {
		im.warn("%s: the report has no mutation", f.shown)
	}
	for _, name := range slices.Sorted(maps.Keys(units)) {
		if earlier := im.pit[name]; earlier != nil && earlier.file.disk != f.disk {
			im.warn("%s takes the place of %s for the classes that both report on", f.shown, earlier.file.shown)
		}
		im.pit[name] = units[name]
	}
}

// pitStored is what earlier reports left in an abstraction.
type pitStored struct {
	digest, file   string
	systems, tests []cube.ID
	names          map[string]bool
}

func (im *importer) storedPIT() map[string]*pitStored {
	all := map[string]*pitStored{}
	var abstraction, name, digest, file string
	var id cube.ID
	im.tx.SQL().Each(`WITH parents AS (SELECT id, abstraction, folder, tags->>? AS digest FROM srm_system
			WHERE NOT retired AND origin = ? AND sample = ? AND json_exists(tags, ?))
		SELECT a.name, s.id, s.name, p.digest, p.folder
		FROM srm_system s JOIN parents p ON p.id = if(s.parent = 0, s.id, s.parent) JOIN srm_abstraction a ON a.id = s.abstraction WHERE NOT s.retired
		UNION ALL SELECT a.name, t.id, t.name, '', '' FROM srm_test t JOIN srm_abstraction a ON a.id = t.abstraction
		WHERE NOT retired AND origin = ? AND t.id IN (SELECT test FROM srm_observation WHERE system IN (SELECT id FROM parents))`,
		[]any{cube.ReportTag, string(cube.Recorded), cube.NoSample, cube.ReportTag, string(cube.Recorded)}, []any{&abstraction, &id, &name, &digest, &file}, func() {
			if all[abstraction] == nil {
				all[abstraction] = &pitStored{names: map[string]bool{}}
			}
			s := all[abstraction]
			if s.names[name] = true; digest == "" {
				s.tests = append(s.tests, id)
			} else {
				s.systems, s.digest, s.file = append(s.systems, id), digest, file
			}
		})
	return all
}

// mergePIT replaces each class whose report has changed, and takes out those that a file no longer has.
func (im *importer) mergePIT() error {
	if im.pitFiles == nil {
		return nil
	}
	stored := im.storedPIT()
	var units []*pitUnit
	var studies []*cube.Study
	var old pitStored
	retire := func(was *pitStored) {
		old.systems, old.tests = append(old.systems, was.systems...), append(old.tests, was.tests...)
	}
	for name, was := range stored {
		if im.pit[name] == nil && slices.Contains(im.pitFiles, was.file) {
			retire(was)
		}
	}
	var tests, systems cube.Count
	for _, name := range slices.Sorted(maps.Keys(im.pit)) {
		u, was := im.pit[name], cmp.Or(stored[name], &pitStored{})
		digest := u.digest(im.Tags)
		study := u.study(digest, im.Tags)
		if was.digest == digest && len(was.systems) == len(study.Systems)+len(u.mutants) && len(was.tests) == len(study.Tests) {
			continue
		}
		retire(was)
		units, studies = append(units, u), append(studies, study)
	}
	im.tx.Revise(cube.Retirement(old.tests, old.systems))
	if studies != nil {
		if err := im.storePIT(units, studies); err != nil {
			return err
		}
	}
	count := func(c *cube.Count, s *cube.Study, name string) {
		if stored[s.Name] != nil && stored[s.Name].names[name] {
			c.Changed++
		} else {
			c.Added++
		}
	}
	for _, s := range studies {
		for _, t := range s.Tests {
			count(&tests, s, t.Name)
		}
		for _, system := range s.Systems {
			count(&systems, s, system.Name)
		}
	}
	tests.Removed, systems.Removed = len(old.tests)-tests.Changed, len(old.systems)-systems.Changed
	im.report.count(cube.Changes{Tests: tests, Systems: systems})
	return im.tx.SQL().Err()
}

func (u *pitUnit) digest(tags map[string]string) string {
	h := sha256.New()
	h.Write(fmt.Appendf(nil, "%q %q", u.tests, tags))
	for _, x := range u.mutants {
		h.Write(fmt.Appendln(nil, x))
	}
	return fmt.Sprintf("%.6x", h.Sum(nil))
}

// study returns the unit's tests, in the order of their names, and its classes.
func (u *pitUnit) study(digest string, tags map[string]string) *cube.Study {
	s := &cube.Study{Abstraction: cube.Abstraction{Name: u.name}}
	for _, name := range slices.Sorted(slices.Values(u.tests)) {
		class, short := describeTest(name)
		t := cube.Test{Name: name, Origin: cube.Recorded, Sheet: sheet.Sheet{{Expected: &pitPassed, Operation: short}}}
		if class != "" {
			t.Tags = []string{class}
		}
		s.Tests = append(s.Tests, t)
	}
	classes := map[string]bool{}
	for _, x := range u.mutants {
		classes[x.class] = true
	}
	own := map[string]string{}
	maps.Copy(own, tags)
	own[cube.ReportTag] = digest
	for _, class := range slices.Sorted(maps.Keys(classes)) {
		s.Systems = append(s.Systems, cube.System{Name: class, Label: simpleName(class), Origin: cube.Recorded, Sample: cube.NoSample, Tags: own})
	}
	return s
}

// offspring sorts the unit's mutants, and returns a system for each.
func (u *pitUnit) offspring(parents []cube.System) (all []cube.System) {
	slices.SortStableFunc(u.mutants, func(a, b pitMutant) int { return cmp.Or(cmp.Compare(a.class, b.class), cmp.Compare(a.line, b.line)) })
	onLine := 0
	for i, x := range u.mutants {
		for parents[0].Name != x.class {
			parents = parents[1:]
		}
		if onLine++; i > 0 && (x.class != u.mutants[i-1].class || x.line != u.mutants[i-1].line) {
			onLine = 1
		}
		tags := map[string]string{
			cube.OperatorTag: x.operator, cube.LineTag: strconv.Itoa(x.line), cube.ChangeTag: x.change, cube.CellsTag: x.cells,
			cube.StatusTag: cmp.Or(pitStatuses[x.status], "pending"), cube.MethodTag: x.method, cube.PITStatusTag: x.status,
		}
		maps.DeleteFunc(tags, func(_, text string) bool { return text == "" })
		suffix := fmt.Sprintf("~%d.%d", x.line, onLine)
		all = append(all, cube.System{
			Name: x.class + suffix, Label: parents[0].Label + suffix, Origin: cube.Mutant, Sample: cube.NoSample, Parent: parents[0].ID, Tags: tags,
		})
	}
	return all
}

// storePIT merges the classes and then their mutants, which it adds to the studies, and stores the cells that the reports name.
func (im *importer) storePIT(units []*pitUnit, studies []*cube.Study) error {
	changes, err := im.tx.Merge(studies)
	if err != nil {
		return err
	}
	im.report.count(cube.Changes{Abstractions: changes.Abstractions, Expectations: changes.Expectations})
	mutants, byFile := make([]*cube.Study, len(units)), map[string][]cube.ID{}
	for i, u := range units {
		mutants[i] = &cube.Study{Abstraction: studies[i].Abstraction, Systems: u.offspring(studies[i].Systems)}
		for _, parent := range studies[i].Systems {
			byFile[u.file.disk] = append(byFile[u.file.disk], parent.ID)
		}
	}
	if _, err := im.tx.Merge(mutants); err != nil {
		return err
	}
	sql, setup := im.tx.SQL(), cube.Setup{Execution: "PIT"}
	for path, parents := range byFile {
		sql.Exec("UPDATE srm_system SET folder = ? WHERE "+duck.In("id", parents), path)
	}
	outputs, setupID := im.tx.Intern([]value.Output{pitPassed, pitFailed}), im.tx.InternSetups([]cube.Setup{setup})[setup]
	sql.Exec("CREATE TEMP TABLE pit_cell (test INTEGER, system INTEGER, output INTEGER)")
	sql.Append("temp.pit_cell", func(add func(...driver.Value)) {
		for i, u := range units {
			ids := make([]cube.ID, len(u.tests))
			for n, name := range slices.Sorted(slices.Values(u.tests)) {
				ids[u.places[name]] = studies[i].Tests[n].ID
				// PIT mutates only code on which every test passes.
				for _, parent := range studies[i].Systems {
					add(studies[i].Tests[n].ID, parent.ID, outputs[0])
				}
			}
			for n, x := range u.mutants {
				for outcome, tests := range [][]int32{x.sparers, x.killers} {
					for _, test := range tests {
						add(ids[test], mutants[i].Systems[n].ID, outputs[outcome])
					}
				}
			}
		}
	})
	im.report.Observations.Added += sql.Insert("srm_observation BY NAME", `
		SELECT s.abstraction, a.environment, test, system, 1 AS repetition, 1 AS step, output, ? AS setup, false AS stale
		FROM pit_cell JOIN srm_system s ON s.id = system JOIN srm_abstraction a ON a.id = s.abstraction`, "s.abstraction, system, test", setupID)
	sql.Exec("DROP TABLE pit_cell")
	sql.Append("srm_presence", func(add func(...driver.Value)) {
		for i, s := range studies {
			s.Systems = append(s.Systems, mutants[i].Systems...)
			for _, system := range s.Systems {
				add(s.ID, system.ID, s.Environment)
			}
		}
	})
	return sql.Err()
}
