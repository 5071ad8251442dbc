package format

import (
	"cmp"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"srmlab/cube"
	"srmlab/cube/internal/duck"
	"srmlab/cube/lazy"
)

// dataSetTag is the tag of a system that keeps its data_set_id.
const dataSetTag = "data_set"

// lakeExtras is the column srmlab of the side tables, with what the Lakehouse has no place for.
type lakeExtras struct {
	Position int `json:"position"`
	// Home is the problem's default environment.
	Home     string   `json:"default_environment"`
	TestTags []string `json:"test_tags,omitempty"`

	Name         string            `json:"name,omitempty"`
	Label        string            `json:"label,omitempty"`
	Sample       int               `json:"sample,omitempty"`
	Reference    bool              `json:"reference,omitempty"`
	Tags         map[string]string `json:"tags,omitempty"`
	Environments []string          `json:"environments,omitempty"`
	// Everywhere is set for a system with its own source, which is in the default environment without being listed.
	Everywhere bool `json:"everywhere,omitempty"`
}

func (x lakeExtras) String() string {
	text, _ := json.Marshal(x) // it holds only texts and numbers
	return string(text)
}

// lakehouse imports the files that parquet kept, by turning their rows into those of a LASSO export.
func (im *importer) lakehouse() error {
	if err := im.sortParquet(im.partitioned); err != nil || len(im.lake) == 0 {
		return err
	}
	warned := len(im.report.Warnings)
	err := im.importLake()
	for i := warned; i < len(im.report.Warnings); i++ {
		im.report.Warnings[i] = im.placeInLake(im.report.Warnings[i])
	}
	switch {
	case duck.Cause(err) != nil:
		return fmt.Errorf("a Parquet file of the Lakehouse is damaged (%w)", err)
	case err != nil:
		return errors.New(im.placeInLake(err.Error()))
	}
	return nil
}

func (im *importer) importLake() error {
	tx := im.tx.SQL()
	scratch, err := duck.NewScratch(os.TempDir())
	if err != nil {
		return err
	}
	defer scratch.Remove()
	for _, t := range lakeTables {
		im.viewLake(t, scratch.Path)
	}
	if err := im.checkLake(); err != nil {
		return err
	}
	tx.Exec(lakeNames)
	if err := im.lakeSystems(); err != nil {
		return err
	}
	im.lakeInputs()
	tx.Exec("CREATE TEMP VIEW lake_lasso AS " + lakeAsLasso)
	if duck.One[bool](tx, "SELECT EXISTS (FROM lake_observations) OR EXISTS (FROM lake_tests) OR EXISTS (FROM lake_presence)") {
		stageLasso(tx, "lake_lasso")
		if err := (&lassoImport{importer: im, sql: tx, file: file{shown: lakeUnit}, unit: lakeUnit}).run(); err != nil {
			return err
		}
	} else if !duck.One[bool](tx, "SELECT EXISTS (FROM lake_code)") && tx.Err() == nil {
		return im.lake[0].fault(errors.New("this Lakehouse has no rows"))
	}
	tx.Exec(lakeDetails)
	im.tx.Outdate(duck.Column[cube.ID](tx, "SELECT id FROM srm_abstraction WHERE name IN (SELECT problem FROM lake_problem)")...)
	im.lakeSources()
	tx.Exec("DROP VIEW lake_lasso; DROP TABLE lake_problem; DROP TABLE lake_system; DROP TABLE lake_presence; DROP TABLE lake_call; DROP TABLE lake_input")
	for _, t := range lakeTables {
		tx.Exec("DROP VIEW lake_" + t.name)
	}
	return tx.Err()
}

// lakeID matches the implementation_id that the Lakehouse makes of LASSO's three ids.
var lakeID = lazy.Regexp(`^(.+)_(original|default|mutant\d+)_([^_]*)$`)

type lakeSystem struct {
	problem, id string
	// extras has no Name unless srmlab wrote the Lakehouse.
	lakeExtras
}

// lakeSystems names each implementation. Those that srmlab exported are merged
// now, with their labels, tags and order, for the staged rows to find.
func (im *importer) lakeSystems() error {
	tx := im.tx.SQL()
	var all []lakeSystem
	var problem, id, extras string
	tx.Each(`SELECT problem, implementation_id, coalesce(max(srmlab), '{}') FROM (
			SELECT DISTINCT data_set_id, problem_id, implementation_id, NULL AS srmlab FROM lake_observations
			UNION ALL SELECT data_set_id, problem_id, implementation_id, srmlab FROM lake_code WHERE implementation_id IS NOT NULL
		) t `+joinProblem+" GROUP BY ALL ORDER BY ALL", nil, []any{&problem, &id, &extras}, func() {
		s := lakeSystem{problem: problem, id: id}
		if err := json.Unmarshal([]byte(extras), &s.lakeExtras); err != nil {
			im.warn("the column srmlab of %s in %s is damaged, and is left out", id, problem)
			s.lakeExtras = lakeExtras{}
		}
		s.Name = strings.Trim(s.Name, " ")
		all = append(all, s)
	})
	tx.Exec(`CREATE TEMP TABLE lake_system (problem VARCHAR, implementation_id VARCHAR, system VARCHAR, variant VARCHAR, adapter VARCHAR,
			name VARCHAR, own BOOLEAN);
		CREATE TEMP TABLE lake_presence (problem VARCHAR, system VARCHAR, environment VARCHAR)`)
	tx.Append("temp.lake_system", func(add func(...driver.Value)) {
		for _, s := range all {
			ids, name := s.lassoIDs()
			add(s.problem, s.id, ids[0], ids[1], ids[2], name, s.Name != "")
		}
	})
	all = slices.DeleteFunc(all, func(s lakeSystem) bool { return s.Name == "" })
	tx.Append("temp.lake_presence", func(add func(...driver.Value)) {
		for _, s := range all {
			_, name := s.lassoIDs()
			if s.Everywhere {
				add(s.problem, name, s.Home)
			}
			for _, environment := range s.Environments {
				add(s.problem, name, environment)
			}
		}
	})
	return im.mergeOwnSystems(all)
}

// lassoIDs returns the system, variant and adapter, and the name that a LASSO import makes of them.
func (s lakeSystem) lassoIDs() (ids [3]string, name string) {
	name = norm.NFC.String(strings.Trim(cmp.Or(s.Name, s.id), " "))
	if parts := lakeID().FindStringSubmatch(name); parts != nil && s.Name == "" && parts[3] != directAdapter {
		ids = [3]string{parts[1], strings.Replace(parts[2], "default", "original", 1), parts[3]}
		return ids, strings.TrimSuffix(strings.Join(ids[:], "/"), "/")
	}
	if strings.EqualFold(name, "abstraction") || strings.EqualFold(name, "oracle") {
		name += "_" // in a LASSO export these two are no systems
	}
	return [3]string{name, "original", directAdapter}, name
}

func (im *importer) mergeOwnSystems(all []lakeSystem) error {
	stored, studies := map[string]cube.Abstraction{}, map[string]*cube.Study{}
	for _, a := range im.tx.Abstractions() {
		stored[a.Name] = a
	}
	interfaces := map[string]string{}
	var problem, lql string
	im.tx.SQL().Each("SELECT problem, coalesce(arg_min(focal_interface, line), '') FROM lake_tests t "+joinProblem+" GROUP BY ALL", nil,
		[]any{&problem, &lql}, func() { interfaces[problem] = strings.TrimSpace(lql) })
	slices.SortStableFunc(all, func(a, b lakeSystem) int { return cmp.Compare(a.Position, b.Position) })
	var ordered []*cube.Study
	for _, s := range all {
		old, exists := stored[s.problem]
		if studies[s.problem] == nil {
			studies[s.problem] = &cube.Study{Abstraction: cube.Abstraction{Name: s.problem, LQL: cmp.Or(old.LQL, interfaces[s.problem]), Environment: s.Home}}
			ordered = append(ordered, studies[s.problem])
		}
		_, name := s.lassoIDs()
		system := cube.System{Name: name, Label: s.Label, Origin: cube.Recorded, Sample: s.Sample, Tags: s.Tags}
		if s.Reference {
			system.Origin = cube.Reference
		}
		if exists && s.Sample != cube.NoSample {
			system.Sample = cube.AnySample
		}
		studies[s.problem].Systems = append(studies[s.problem].Systems, system)
	}
	return im.merge(ordered)
}

// lakeInputs finds the commonest inputs of each call, and takes them apart.
func (im *importer) lakeInputs() {
	tx := im.tx.SQL()
	tx.Exec(lakeCalls)
	texts := duck.Column[string](tx, "SELECT DISTINCT inputs FROM lake_call WHERE inputs <> ''")
	tx.Exec("CREATE TEMP TABLE lake_input (inputs VARCHAR, x INTEGER, input VARCHAR)")
	tx.Append("temp.lake_input", func(add func(...driver.Value)) {
		for _, text := range texts {
			for i, input := range splitInputs(text) {
				add(text, 3+i, input)
			}
		}
	})
}

// splitInputs parts JSON values that are joined by commas.
func splitInputs(text string) (inputs []string) {
	start, depth, quoted := 0, 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case strings.IndexByte("[{(", c) >= 0:
			depth++
		case strings.IndexByte("]})", c) >= 0:
			depth--
		case c == ',' && depth == 0:
			inputs, start = append(inputs, text[start:i]), i+1
		}
	}
	return append(inputs, text[start:])
}

// lakeSources attaches code_implementations. The row of a LASSO system serves all its adapters.
func (im *importer) lakeSources() {
	var all []cube.Attachment
	var unmatched []string
	var a cube.Attachment
	var id string
	im.tx.SQL().Each(lakeCode, nil,
		[]any{&a.System, &id, &a.Language, &a.Source}, func() {
			if n := len(all); a.System == 0 {
				unmatched = append(unmatched, id)
			} else if n == 0 || all[n-1].System != a.System {
				all = append(all, a)
			}
		})
	im.report.Sources += im.tx.Attach(all)
	im.warnOf("code_implementations has code, and there is no observation, for", unmatched)
}
