package action

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"srmlab/cube"
)

const maxName = 64

// checkName refuses a name that could not be shown or typed again. What is, for instance, "an oracle's name".
func checkName(what, name string) error {
	if strings.TrimSpace(name) == "" || utf8.RuneCountInString(name) > maxName || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("%s has 1 to %d printable characters", what, maxName)
	}
	return nil
}

func heldInView(name, definition string) []holding {
	words := func() string {
		var req PivotRequest
		if json.Unmarshal([]byte(definition), &req) != nil {
			return "nothing"
		}
		return strings.Join(append([]string{"pivot"}, req.Flags()...), " ")
	}
	return []holding{{content: content{place: place{noun: "view", name: name}, text: definition}, words: words}}
}

// defining saves a view, or removes it if the definition is empty.
func (s *Session) defining(name, definition string, check guard) change {
	return func(tx *cube.Tx) (change, error) {
		previous, left := tx.Views()[name], heldInView(name, definition)
		if previous == definition {
			return nil, nil
		}
		tx.SetView(name, definition)
		var req PivotRequest
		if json.Unmarshal([]byte(definition), &req) == nil {
			record(tx, newCall("pivot", req.Flags().With("--save", name)))
		} else {
			record(tx, newCall("views", Flags{}.With("--remove", name)))
		}
		return s.defining(name, previous, s.undoing(left)), check(tx, heldInView(name, previous), left)
	}
}

// SaveView keeps a pivot's request in the cube, in the place of any other of that name.
func (s *Session) SaveView(ctx context.Context, name string, req PivotRequest) error {
	if err := s.May("SaveView"); err != nil {
		return err
	}
	if err := checkName("a view's name", name); err != nil {
		return err
	}
	definition, err := json.Marshal(req)
	if err != nil {
		return err
	}
	return s.apply(ctx, "saving of view "+name, s.defining(name, string(definition), s.guard(ctx)))
}

// RemoveView forgets a saved view.
func (s *Session) RemoveView(ctx context.Context, name string) error {
	if err := s.May("RemoveView"); err != nil {
		return err
	}
	return s.apply(ctx, "removal of view "+name, func(tx *cube.Tx) (change, error) {
		if views := tx.Views(); views[name] == "" {
			return nil, unknown("view", name, slices.Sorted(maps.Keys(views)))
		}
		return s.defining(name, "", s.guard(ctx))(tx)
	})
}

func (s *Session) views(ctx context.Context) (map[string]PivotRequest, error) {
	all := map[string]PivotRequest{}
	return all, s.cube.View(ctx, func(tx *cube.Tx) error {
		for name, definition := range tx.Views() {
			var req PivotRequest
			if err := json.Unmarshal([]byte(definition), &req); err != nil {
				return fmt.Errorf("the view %s is damaged; remove it (%w)", name, err)
			}
			all[name] = req
		}
		return nil
	})
}

// View returns a saved view.
func (s *Session) View(ctx context.Context, name string) (PivotRequest, error) {
	all, err := s.views(ctx)
	req, saved := all[name]
	if err == nil && !saved {
		err = unknown("view", name, slices.Sorted(maps.Keys(all)))
	}
	return req, err
}

// Views lists a row a saved view, with the command that reproduces it.
func (s *Session) Views(ctx context.Context) (Table, error) {
	all, err := s.views(ctx)
	t := Table{Columns: []string{"view", "command"}}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		t.add(name, Whole(s.Command("pivot", all[name].Flags())))
	}
	return t, err
}

// Whole is text in a Table that is never cut to fit a column.
type Whole string
