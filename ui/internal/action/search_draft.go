package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/runner/search"
)

// SearchDraft is what a search is for, where a cube does not have that yet. It adds to the request's
// abstraction if one is named, and otherwise makes one. With a piece of code, it always has its own.
type SearchDraft struct {
	Interface string
	// Calls has a test a line, and Sheets the cells of further tests.
	Calls  string
	Sheets [][][]string
	// Like names a file, and LikeSystem a system of the request's abstraction, to take the interface and the tests from.
	Like, LikeSystem string
	// New keeps tests without an interface from going to the only abstraction of a cube.
	New bool
}

func (d SearchDraft) isLike() bool { return d.Like != "" || d.LikeSystem != "" }

// IsEmpty reports whether the cube has all that the search is for.
func (d SearchDraft) IsEmpty() bool {
	return !d.isLike() && strings.TrimSpace(d.Interface+d.Calls) == "" && d.Sheets == nil
}

// SearchField is a part of a request.
type SearchField string

// The fields that can be at fault.
const (
	CorpusField    SearchField = "corpus"
	InterfaceField SearchField = "interface"
	TestsField     SearchField = "tests"
	LikeField      SearchField = "like"
	FiltersField   SearchField = "filters"
)

// SearchFault is a mistake in one field.
type SearchFault struct {
	Field SearchField
	Err   error
}

func (f SearchFault) Error() string { return f.Err.Error() }

func (f SearchFault) Unwrap() error { return f.Err }

func faultIn(field SearchField, err error) error {
	if err == nil {
		return nil
	}
	return SearchFault{field, err}
}

// CheckSearch finds the mistakes in a request that need no execution, and names the abstraction that its draft is of.
func (s *Session) CheckSearch(ctx context.Context, req SearchRequest) (abstraction string, err error) {
	if err := s.May("CheckSearch"); err != nil {
		return "", err
	}
	study, err := s.checkSearch(ctx, &req)
	if study == nil {
		return req.Abstraction, err
	}
	return study.Name, err
}

// checkSearch settles the request, and returns its draft as a study, or nil.
func (s *Session) checkSearch(ctx context.Context, req *SearchRequest) (study *cube.Study, err error) {
	req.Scope = Scope{Abstraction: req.Abstraction, Oracle: req.Oracle, Equality: req.Equality}
	req.Candidates, req.Adapters = cmp.Or(req.Candidates, search.DefaultCandidates), cmp.Or(req.Adapters, search.DefaultAdapters)
	if s.IsGuest() && (req.Candidates > search.DefaultCandidates || req.Adapters > search.DefaultAdapters) {
		return nil, fmt.Errorf("%w: a guest may try %d candidates, with %d adapters each; ask for less", ErrDenied, search.DefaultCandidates, search.DefaultAdapters)
	}
	err = s.cube.View(ctx, func(tx *cube.Tx) (err error) {
		if !req.Draft.IsEmpty() {
			study, err = s.drafted(ctx, tx, *req)
		}
		for _, name := range []string{req.oracle(), cmp.Or(req.Relaxed, req.oracle())} {
			if names := tx.Oracles(); !slices.Contains(names, name) {
				return unknown("oracle", name, names)
			}
		}
		return err
	})
	if err = cmp.Or(err, faultIn(FiltersField, search.CheckFilter(req.Filters))); err != nil {
		return nil, err
	}
	req.Corpus, err = s.corpus(req.Corpus)
	return study, faultIn(CorpusField, err)
}

func (s *Session) drafted(ctx context.Context, tx *cube.Tx, req SearchRequest) (study *cube.Study, err error) {
	d, all := req.Draft, tx.Abstractions()
	study = &cube.Study{Abstraction: cube.Abstraction{LQL: strings.TrimSpace(d.Interface)}}
	if in, err := sheet.ParseLQL(study.LQL); study.LQL != "" && cmp.Or(err, search.CheckFilter(in.Filters)) != nil {
		return nil, faultIn(InterfaceField, cmp.Or(err, search.CheckFilter(in.Filters)))
	}
	chosen, absent := req.chosen(tx)
	switch {
	case d.isLike():
		if err := s.draftLike(ctx, tx, req, study); err != nil {
			return nil, faultIn(LikeField, err)
		}
	case absent != nil && study.LQL != "":
		if study.Name = req.Abstraction; checkName("", study.Name) != nil {
			return nil, absent
		}
	case study.LQL == "" && (len(all) == 0 || d.New) && keywordsName(req.Keywords) != "":
		study.Name = cmp.Or(req.Abstraction, keywordsName(req.Keywords))
		if err := checkName("", study.Name); err != nil {
			return nil, absent
		}
	case study.LQL == "" && (len(all) == 0 || d.New):
		return nil, faultIn(InterfaceField, errors.New("give an interface, such as Gcd { gcd(long, long)->long }, or keywords"))
	case study.LQL == "" || req.Abstraction != "":
		m, err := s.matrix(tx, Scope{Abstraction: req.Abstraction})
		if err != nil {
			return nil, err
		}
		study.Name, study.LQL = m.Name, cmp.Or(study.LQL, m.LQL)
	default:
		in := study.Interface()
		study.Name = freeName(chosen, strings.ToLower(in.Name), func(a cube.Abstraction) bool { return reflect.DeepEqual(a.Interface(), in) })
	}
	typed, err := d.tests(study.Interface())
	if study.Tests = append(typed, study.Tests...); err == nil && study.Tests == nil && !d.isLike() && !slices.ContainsFunc(all, func(a cube.Abstraction) bool {
		return a.Name == study.Name && len(tx.Sheets(a.ID)) > 0
	}) {
		err = errors.New("a search needs a test, such as gcd(12, 18) -> 6")
	}
	return study, faultIn(TestsField, err)
}

// keywordsName names an abstraction that has only keywords.
func keywordsName(keywords string) string {
	words := strings.FieldsFunc(strings.ToLower(keywords), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return fmt.Sprintf("%.40s", strings.Join(words, "_"))
}

// freeName numbers a name while an abstraction has it that is not the same one.
func freeName(all []cube.Abstraction, stem string, same func(cube.Abstraction) bool) string {
	name := stem
	for n := 2; slices.ContainsFunc(all, func(a cube.Abstraction) bool { return a.Name == name && !same(a) }); n++ {
		name = fmt.Sprintf("%s-%d", stem, n)
	}
	return name
}

// CheckSheet finds the mistakes in the cells of a typed sheet.
func CheckSheet(in sheet.Interface, cells [][]string) error {
	_, err := AddTestRequest{Cells: cells}.read(sheet.Reader{Interface: in})
	return err
}

func (d SearchDraft) tests(in sheet.Interface) (all []cube.Test, err error) {
	add := func(where string, n int, req AddTestRequest) {
		t, fault := req.read(sheet.Reader{Interface: in})
		if fault != nil {
			err = cmp.Or(err, fmt.Errorf("%s %d: %w", where, n, fault))
		}
		all = append(slices.DeleteFunc(all, func(old cube.Test) bool { return old.Name == t.Name }), t)
	}
	for i, line := range strings.Split(d.Calls, "\n") {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			add("line", i+1, AddTestRequest{Calls: line})
		}
	}
	for i, cells := range d.Sheets {
		add("sheet", i+1, AddTestRequest{Cells: cells})
	}
	return all, err
}

// draft stores a study, after generating its tests if it is of a piece of code.
func (g *searching) draft(ctx context.Context, study *cube.Study) error {
	if g.req.Draft.isLike() {
		if err := g.imitate(ctx, study); err != nil {
			return faultIn(LikeField, err)
		}
	}
	var undo change
	err := g.s.update(ctx, "draft of a search", func(tx *cube.Tx) (altered bool, err error) {
		tx.Describe("for %s", study.Name)
		var steps []change
		if slices.ContainsFunc(tx.Abstractions(), func(a cube.Abstraction) bool { return a.Name == study.Name }) {
			m, err := g.s.matrix(tx, Scope{Abstraction: study.Name})
			if err != nil {
				return false, err
			}
			var outdated []cube.ID
			for _, t := range m.Tests {
				if g.req.Draft.isLike() && slices.Contains(t.Tags, likeTag) {
					outdated = append(outdated, t.ID)
				}
			}
			steps = []change{revising(cube.Retirement(outdated, nil)), declaring(m.Name, study.LQL)}
		} else {
			steps = []change{func(*cube.Tx) (change, error) { return shelving(study.Name), nil }}
		}
		undo, err = inTurn(append(steps, func(tx *cube.Tx) (change, error) {
			changes, err := tx.Merge([]*cube.Study{study})
			return revising(changes.Undo), err
		})...)(tx)
		return true, err
	})
	if err == nil {
		g.undo = append(g.undo, undo)
	}
	return err
}

// shelving takes out an abstraction that an undo has emptied. It stays if somebody has added to it, or added a later one.
func shelving(name string) change {
	return func(tx *cube.Tx) (change, error) {
		record(tx, callsOf(tx, "undo")...) // while its members can still be named
		shelved, done := tx.Shelve(name)
		if !done {
			return nil, nil
		}
		return func(tx *cube.Tx) (change, error) {
			if done, err := tx.Unshelve(shelved); err != nil || done {
				return shelving(name), err
			}
			return nil, &Conflict{text: "another abstraction has been added since, so " + name + " stays out; search again"}
		}, nil
	}
}

// declaring sets the interface of an abstraction that exists.
func declaring(name, lql string) change {
	return func(tx *cube.Tx) (change, error) {
		all := tx.Abstractions()
		before := all[slices.IndexFunc(all, func(a cube.Abstraction) bool { return a.Name == name })].LQL
		_, err := tx.Merge([]*cube.Study{{Abstraction: cube.Abstraction{Name: name, LQL: lql}}})
		return declaring(name, before), err
	}
}
