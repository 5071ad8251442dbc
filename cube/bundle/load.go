package bundle

import (
	"bufio"
	"bytes"
	"cmp"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"srmlab/cube"
	"srmlab/cube/internal/duck"
)

// Fault is a place where a bundle's files contradict each other. Load leaves out what it cannot place.
type Fault struct {
	File, Abstraction, Environment, Test, System string
	Row, Repetition                              int
	Cause                                        string
}

// Loaded is what Load found.
type Loaded struct {
	Counts
	Measurements, Preconditions, Annotations int
	Faults                                   []Fault
	// Removed are the cells that a system is said to have, and of which no observation is left.
	Removed []cube.Cell
}

type loader struct {
	*Bundle
	Loaded
	tx    *cube.Tx
	sql   *duck.Tx
	parts []*part
}

// Load rebuilds the bundle in a cube that has no abstraction yet.
func (b *Bundle) Load(tx *cube.Tx) (Loaded, error) {
	l := loader{Bundle: b, tx: tx, sql: tx.SQL()}
	if err := l.load(); err != nil {
		return l.Loaded, fmt.Errorf("%s: %w", b.Path, err)
	}
	return l.Loaded, nil
}

func (l *loader) load() error {
	var studies []*cube.Study
	seen := map[string]bool{}
	for _, a := range l.Manifest.Abstractions {
		if a.Name == "" || seen["name "+a.Name] || seen["folder "+a.Folder] {
			return fmt.Errorf("%s: the abstraction %.100q has no name, or another's name or folder", manifestFile, a.Name)
		}
		seen["name "+a.Name], seen["folder "+a.Folder] = true, true
		p, err := l.readPart(a)
		if err = cmp.Or(err, l.sql.Context().Err()); err != nil {
			return err
		}
		l.parts, studies = append(l.parts, p), append(studies, &p.Study)
	}
	if _, err := l.tx.Merge(studies); err != nil {
		return err
	}
	l.systems()
	l.oracles()
	if err := cmp.Or(l.annotations(), l.tables()); err != nil {
		return err
	}
	if timeout, err := time.ParseDuration(l.Timeout); err == nil && timeout > 0 && l.tx.Timeout() == 0 {
		l.tx.SetTimeout(timeout)
	}
	// Storing signs things with the time, and the name of whoever loads them.
	l.sql.Exec("UPDATE srm_expectation SET author = '', set_at = NULL; UPDATE srm_exchange SET author = ''")
	l.compareCells()
	if l.Counts = count(l.sql); l.Counts != l.Manifest.Counts {
		l.Faults = append(l.Faults, Fault{File: manifestFile, Cause: miscount(l.Manifest.Counts, l.Counts)})
	}
	return l.sql.Err()
}

func miscount(stated, found Counts) (cause string) {
	list := func(c Counts) []int { return []int{c.Abstractions, c.Systems, c.Tests, c.Expectations, c.Observations} }
	for i, noun := range []string{"abstractions", "systems", "tests", "expectations", "observations"} {
		if want, got := list(stated)[i], list(found)[i]; want != got {
			cause += fmt.Sprintf("; it counts %d %s, and there are %d", want, noun, got)
		}
	}
	return cause[2:]
}

// systems stores what a merge does not.
func (l *loader) systems() {
	var attachments []cube.Attachment
	var present []cube.Cell
	l.sql.Exec("CREATE TEMP TABLE lineage (id INTEGER, parent INTEGER)")
	l.sql.Append("temp.lineage", func(add func(...driver.Value)) {
		for _, p := range l.parts {
			for i, s := range p.listed {
				id := p.Systems[i].ID
				if s.Parent != "" {
					add(id, p.Systems[p.system[s.Parent]].ID)
				}
				if text, attached := p.sources[s.Attached]; attached {
					attachments = append(attachments, cube.Attachment{System: id, Language: s.Language, Source: text})
				}
				for _, environment := range s.Environments {
					present = append(present, cube.Cell{Abstraction: p.ID, System: id, Environment: environment})
				}
			}
		}
	})
	l.sql.Exec("UPDATE srm_system s SET parent = l.parent FROM lineage l WHERE s.id = l.id; DROP TABLE lineage")
	l.tx.Attach(attachments)
	l.tx.Enter(present)
}

func (l *loader) oracles() {
	l.sql.Exec("DELETE FROM srm_expectation") // those that the sheets brought
	for _, name := range l.Oracles {
		l.tx.AddOracle(name)
	}
	var cells []cube.Expectation
	for _, p := range l.parts {
		for _, e := range p.expectations {
			cells = append(cells, cube.Expectation{
				Oracle: e.Oracle, Abstraction: p.ID, Test: p.Tests[p.test[e.Test]].ID, Row: e.Row, Output: &e.Output,
				Provenance: cube.Provenance{Method: e.Method, Source: e.Source, Votes: e.Votes, Voters: e.Voters},
			})
		}
	}
	l.tx.Expect(cells)
}

// compareCells finds the cells that systems are said to have and have not.
func (l *loader) compareCells() {
	found := observedOf(l.sql)
	for _, p := range l.parts {
		for i, s := range p.listed {
			id := p.Systems[i].ID
			for _, said := range s.Observed {
				var is observed
				if at := slices.IndexFunc(found[id], said.isLike); at >= 0 {
					is = found[id][at]
				}
				before := len(l.Removed)
				for n, t := range p.Tests {
					if said.Tests.Has(n+1) && !is.Tests.Has(n+1) {
						l.Removed = append(l.Removed, cube.Cell{Abstraction: p.ID, Environment: said.Environment, Test: t.ID, System: id, Repetition: said.Repetition})
					}
				}
				if is.Rows != said.Rows || len(l.Removed) > before {
					l.Faults = append(l.Faults, Fault{
						File: observationsFile, Abstraction: p.Name, Environment: said.Environment, System: s.Name, Repetition: said.Repetition,
						Cause: fmt.Sprintf("the system has %d observations, and not the %d that %s lists", is.Rows, said.Rows, systemsFile),
					})
				}
			}
		}
	}
}

// eachLine shows the records of a file, which need not exist.
func eachLine[T any](b *Bundle, name string, use func(T) error) error {
	if !b.has(name) {
		return nil
	}
	return b.read(name, func(from io.Reader) error {
		lines := bufio.NewScanner(from)
		lines.Buffer(nil, maxLine)
		for n := 1; lines.Scan(); n++ {
			if len(bytes.TrimSpace(lines.Bytes())) == 0 {
				continue
			}
			var record T
			err := json.Unmarshal(lines.Bytes(), &record)
			if err == nil {
				err = use(record)
			}
			if err != nil {
				return fmt.Errorf("line %d: %w", n, err)
			}
		}
		if errors.Is(lines.Err(), bufio.ErrTooLong) {
			return fmt.Errorf("a line is longer than the limit of %d MiB", maxLine>>20)
		}
		return lines.Err()
	})
}

// Verdicts returns those that the bundle states.
func (b *Bundle) Verdicts() (all []Verdict, err error) {
	err = eachLine(b, VerdictsFile, func(v Verdict) error {
		all = append(all, v)
		return nil
	})
	return all, err
}
