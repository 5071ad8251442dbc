package format

import (
	"cmp"
	"database/sql/driver"
	"fmt"
	"maps"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/internal/duck"
	"srmlab/cube/lazy"
	"srmlab/cube/sheet"
)

const (
	// realSystem is the condition that a staged row is about a system.
	realSystem = "system NOT IN ('oracle', 'abstraction')"
	// directAdapter is the ADAPTERID of a system that has only a name.
	directAdapter = "direct"
)

// lassoImport merges a staged LASSO export. Go works out the few distinct
// abstractions, tests, systems and values; SQL then joins them to the many rows.
type lassoImport struct {
	*importer
	sql  *duck.Tx
	file file
	unit string // what the file counts: lines or rows

	studies map[string]*cube.Study
}

func (li *lassoImport) fault(line int, err error) error {
	return fmt.Errorf("%s %d: %w", li.unit, line, err)
}

func (li *lassoImport) run() error {
	if err := li.check(); err != nil {
		return err
	}
	li.stripSystemSuffixes()
	li.abstractions()
	systems := li.systems()
	tests, err := li.tests()
	if err != nil {
		return err
	}
	studies := slices.Collect(maps.Values(li.studies))
	sortNaturally(studies, func(s *cube.Study) string { return s.Name })
	if err := li.mergeBeside(studies); err != nil {
		return err
	}
	li.sql.Exec(`CREATE TEMP TABLE lasso_system (abstraction VARCHAR, system VARCHAR, variant VARCHAR, adapter VARCHAR, id INTEGER);
		CREATE TEMP TABLE lasso_test (abstraction VARCHAR, sheet VARCHAR, execution VARCHAR, id INTEGER, name VARCHAR)`)
	li.sql.Append("temp.lasso_system", func(add func(...driver.Value)) {
		for _, s := range systems {
			add(s.abstraction, s.id, s.variant, s.adapter, li.studies[s.abstraction].Systems[s.index].ID)
		}
	})
	li.sql.Append("temp.lasso_test", func(add func(...driver.Value)) {
		for _, t := range tests {
			merged := li.studies[t.abstraction].Tests[t.index]
			for _, execution := range t.executions {
				add(t.abstraction, t.name, execution, merged.ID, merged.Name)
			}
		}
	})
	return li.store()
}

// mergeBeside merges the studies, leaving an abstraction the interface and the
// default environment that it has: other files were read by them.
func (li *lassoImport) mergeBeside(studies []*cube.Study) error {
	arenas := map[string]string{}
	for _, a := range li.tx.Abstractions() {
		if s := li.studies[a.Name]; s != nil {
			s.LQL, arenas[a.Name] = cmp.Or(a.LQL, s.LQL), s.Environment
		}
	}
	err := li.merge(studies)
	for _, s := range studies {
		if arena := arenas[s.Name]; arena != "" && arena != s.Environment {
			li.warn("%s: %s shows the environment %s; see this file's observations with --environment %s", li.file.shown, s.Name, s.Environment, arena)
		}
	}
	return err
}

// stripSystemSuffixes undoes the _<SYSTEMID> that older exports append to SHEETID.
func (li *lassoImport) stripSystemSuffixes() {
	li.sql.Exec(`CREATE TEMP TABLE suffixed AS
		SELECT abstraction, sheet, system
		FROM (SELECT abstraction, sheet FROM lasso_place WHERE contains(sheet, '_') GROUP BY ALL HAVING NOT bool_or("type" = 'stimulussheet'))
		JOIN (SELECT DISTINCT abstraction, system FROM lasso_who WHERE ` + realSystem + `) USING (abstraction)
		WHERE ends_with(sheet, '_' || system) AND length(sheet) > length(system) + 1;

		UPDATE lasso_place p SET sheet = left(p.sheet, length(p.sheet) - length(old.suffix) - 1) FROM (
			SELECT abstraction, sheet, arg_max(system, length(system)) AS suffix
			FROM (
				SELECT abstraction, sheet, any_value(system) FILTER (` + realSystem + `) AS sole
				FROM lasso SEMI JOIN suffixed USING (abstraction, sheet) GROUP BY ALL
				HAVING count(DISTINCT system) FILTER (` + realSystem + `) <= 1
			) JOIN suffixed USING (abstraction, sheet)
			WHERE system = coalesce(sole, system) GROUP BY ALL
		) old WHERE (p.abstraction, p.sheet) = (old.abstraction, old.sheet);
		DROP TABLE suffixed`)
}

// abstractions finds each one's interface and default arena: the one in which
// srmlab exported its definitions, or else the plain run, or else an
// uninstrumented one, or else the first by name.
func (li *lassoImport) abstractions() {
	li.studies = map[string]*cube.Study{}
	var a cube.Abstraction
	li.sql.Each(`SELECT abstraction, coalesce(interface, ''), environment FROM (
			SELECT abstraction, first(environment ORDER BY NOT (execution = 'srmlab' AND NOT `+realSystem+`), NOT `+realSystem+`,
				environment <> 'execute', environment <> 'default', regexp_matches(environment, '(?i)jacoco|(^|_)pit$'), environment) AS environment
			FROM lasso_who GROUP BY ALL
		) LEFT JOIN (
			SELECT abstraction, arg_min(trim("value", E' \n\r\t'), line) AS interface FROM lasso WHERE "type" = 'interface' GROUP BY ALL
		) USING (abstraction)`, nil, []any{&a.Name, &a.LQL, &a.Environment}, func() {
		if _, err := sheet.ParseLQL(a.LQL); err != nil && a.LQL != "" {
			li.warn("%s: the interface of %s is kept as text only: %v", li.file.shown, a.Name, err)
		}
		li.studies[a.Name] = &cube.Study{Abstraction: a}
	})
}

type lassoSystem struct {
	abstraction, id, variant, adapter string
	signature
	label         string
	sample, index int
}

// systems adds the file's systems to the studies, in the order of their labels.
func (li *lassoImport) systems() (all []*lassoSystem) {
	groups := map[string][]*lassoSystem{}
	var s lassoSystem
	var op string
	li.sql.Each(`SELECT abstraction, system, variant, adapter, coalesce((min(op)).v, '')
		FROM lasso_who LEFT JOIN (
			SELECT who, min({y: y, v: "value"}) AS op FROM (SELECT DISTINCT who, y, spelling FROM lasso WHERE "type" = 'op')
			JOIN lasso_value USING (spelling) GROUP BY who
		) USING (who) WHERE `+realSystem+` GROUP BY ALL ORDER BY min(line)`, nil,
		[]any{&s.abstraction, &s.id, &s.variant, &s.adapter, &op}, func() {
			s.signature, s.sample = parseSignature(op), len(groups[s.abstraction])
			groups[s.abstraction] = append(groups[s.abstraction], new(s))
		})
	for name, group := range groups {
		label(group)
		sortNaturally(group, func(s *lassoSystem) string { return s.label })
		for i, s := range group {
			s.index = i
			li.studies[name].Systems = append(li.studies[name].Systems, s.system())
		}
		all = append(all, group...)
	}
	return all
}

func (s *lassoSystem) system() cube.System {
	system := cube.System{Name: s.id, Label: s.label, Origin: cube.Recorded, Sample: s.sample}
	if s.variant != "original" || s.adapter != directAdapter {
		system.Name = strings.TrimSuffix(s.id+"/"+s.variant+"/"+s.adapter, "/")
		system.Tags = map[string]string{cube.SystemIDTag: s.id, cube.VariantTag: s.variant, cube.AdapterTag: s.adapter}
		if s.pkg != "" {
			system.Tags["package"] = s.pkg
		}
	}
	return system
}

var uuid = lazy.Regexp(uuidPattern)

// label gives each system of an abstraction a short name that no other has: its
// class, with a one-word package since that often names a model, and whatever
// else it takes.
func label(group []*lassoSystem) {
	ids, variants := map[string]bool{}, map[string]bool{}
	for _, s := range group {
		ids[s.id], variants[s.variant] = true, true
	}
	for _, s := range group {
		short := s.id
		if uuid().MatchString(short) {
			short = short[:8]
		}
		if s.label = cmp.Or(s.class, short); s.pkg != "" && !strings.Contains(s.pkg, ".") {
			s.label = s.pkg + "." + s.class
		}
		switch {
		case s.adapter == directAdapter && s.variant == "original":
			s.label = s.id
		case len(variants) > 1 && len(ids) == 1:
			s.label = s.variant
		case s.variant != "original":
			s.label += " " + s.variant
		}
	}
	distinguish(group, func(s *lassoSystem) string { return s.id }, func(s *lassoSystem) string {
		if uuid().MatchString(s.id) {
			return "#" + s.id[:4]
		}
		return "#" + s.id
	})
	distinguish(group, func(s *lassoSystem) string { return s.adapter }, func(s *lassoSystem) string { return "/" + s.adapter })
	distinguish(group, func(s *lassoSystem) string { return s.id }, func(s *lassoSystem) string { return fmt.Sprint("-", s.sample) })
}

// distinguish adds a suffix to the systems that share a label and differ in a part.
func distinguish(group []*lassoSystem, part, suffix func(*lassoSystem) string) {
	first, clash := map[string]string{}, map[string]bool{}
	for _, s := range group {
		if seen, ok := first[s.label]; ok && seen != part(s) {
			clash[s.label] = true
		}
		first[s.label] = part(s)
	}
	for _, s := range group {
		if clash[s.label] {
			s.label += suffix(s)
		}
	}
}
