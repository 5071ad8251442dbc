package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/draw"
	"srmlab/ui/internal/show"
)

// repairList has a row for each patch, and for each system without one, above the diff of the cursor's.
type repairList struct {
	*tableScreen
	all  action.Repairs
	diff preview[patchKey, []string]
}

// listedPatch ends each row, in no column. Its index is -1 where there is no patch.
type listedPatch struct {
	*action.Repair
	index int
}

type patchKey struct {
	listedPatch
	layout
}

func (a *app) openRepairs(all action.Repairs, req action.RepairRequest) {
	s := &repairList{tableScreen: &tableScreen{app: a, title: "patches"}, all: all}
	s.request = func() (string, action.Flags, tableQuery) {
		return "repair", req.Flags().With("--system", req.Systems...).If(true, "--each"), nil
	}
	s.open = func([]any) {
		s.withPatch(func(p listedPatch) {
			sc := action.Scope{Abstraction: p.Abstraction, Environment: s.environments[p.Abstraction]}
			sc.Derived = action.Patches
			s.openSources(p.Diff(p.index), action.ColumnsRequest{Scope: sc, Columns: [2]string{p.System.Name, p.PatchName(p.index)}}.Flags())
		})
	}
	s.keys = s.patchKeys()
	s.table = action.Table{Columns: []string{"abstraction", "system", "rank", "line", "change", "operator"}, Caption: all.String()}
	skip := 1
	for i := range all.List {
		r := &all.List[i]
		if r.Abstraction != all.List[0].Abstraction {
			skip = 0
		}
		for n, p := range r.Patches {
			s.table.Rows = append(s.table.Rows, []any{r.Abstraction, r.System.Label, n + 1, p.Line, briefChange(p.Change, a.width/2), p.Operator, listedPatch{r, n}})
		}
	}
	for i, r := range all.List {
		if len(r.Patches) == 0 {
			s.table.Rows = append(s.table.Rows, []any{r.Abstraction, r.System.Label, nil, nil, "(none)", nil, listedPatch{&all.List[i], -1}})
		}
	}
	s.table.Columns = s.table.Columns[skip:]
	for i := range s.table.Rows {
		s.table.Rows[i] = s.table.Rows[i][skip:]
	}
	a.push(s)
}

func (s *repairList) patchKeys() []binding {
	return []binding{
		{"a", s.hintFor("AcceptPatch", "accept"), "accept the patch as a new system", func() { s.withPatch(s.accept) }},
		{"w", s.hintFor("WritePatch", "write to file"), "write the patch into the system's file", func() { s.withPatch(func(p listedPatch) { s.write(p, "") }) }},
		{"m", "matrix", "open the matrix of the patches, beside their originals", func() { s.withPatch(s.openMatrix) }},
		{"t", "", "add the call on which the patches disagree as a test", func() { s.withPatch(s.addTest) }},
	}
}

func (s *repairList) openMatrix(p listedPatch) {
	sc := action.Scope{Abstraction: p.Abstraction, Environment: s.environments[p.Abstraction], Derived: action.Patches}
	s.hold(func(ctx context.Context) reply {
		m, err := s.session.Matrix(ctx, sc)
		return func() {
			if !s.allowed(err) {
				return
			}
			if at := slices.IndexFunc(m.Systems, func(s cube.System) bool { return s.Name == p.PatchName(p.index) }); at >= 0 {
				s.openDerived(derivedView{name: p.Abstraction, kind: action.Patches}, m.Systems[at].ID)
			} else {
				s.fail("the patch has been removed; go back, and %s looks again", s.keyFor("F"))
			}
		}
	})
}

func (s *repairList) listed() listedPatch {
	row := s.row()
	return row[len(row)-1].(listedPatch)
}

func (s *repairList) withPatch(use func(listedPatch)) {
	switch p := s.listed(); {
	case p.index < 0:
		s.fail("%s has no patch: %s", p.System.Label, p.Note())
	case !s.isCurrent(*p.Repair):
		s.fail("%s has changed since; go back, and %s looks again", p.System.Label, s.keyFor("F"))
	default:
		use(p)
	}
}

func (s *repairList) content() tableQuery {
	return func(context.Context) (action.Table, error) { return s.all.Table(true, true), nil }
}

func (s *repairList) clippings() []clipping {
	p := s.listed()
	if p.index < 0 {
		return nil
	}
	return []clipping{{"y", "the patch", func(context.Context) (string, error) { return p.Diff(p.index).Patch(), nil }}}
}

func (s *repairList) follow() {
	key := patchKey{s.listed(), layout{s.pen, s.width}}
	s.diff.want(s.app, key, func() (lines []string) {
		if note := key.Note(); note != "" {
			if key.Disagreement != nil {
				note = "! " + note + " (t makes that a test)"
			}
			lines = key.pen.Paragraph(show.Text(note), key.pen.Warn, key.width)
			lines = lines[:min(len(lines), 3)]
		}
		if key.index < 0 {
			return lines
		}
		diff := key.Diff(key.index)
		return append(lines, key.pen.Code(diff.Sources, diff.Lines).Page(key.width, false, true)[1:]...)
	})
}

func (s *repairList) view(width, height int) []string {
	s.grid.MaxWidth = func(x, width int) int {
		if s.table.Columns[x] == "change" {
			return width / 2
		}
		return width / 5
	}
	below := max(height/2, height-len(s.table.Rows)-2)
	p := s.listed()
	title := show.Start(p.System.Label, width/2)
	if p.index >= 0 {
		title += fmt.Sprintf(" · patch %d of %d", p.index+1, len(p.Patches))
	}
	return append(s.tableScreen.view(width, height-below), s.pen.Panes(below, draw.Pane{Title: title, Width: width, Lines: s.diff.value})...)
}

func (s *repairList) bindings() []binding {
	bindings := s.tableScreen.bindings()
	bindings[0].help = "open the whole diff"
	return bindings
}

func (s *repairList) patchRequest(p listedPatch) action.PatchRequest {
	return action.PatchRequest{Scope: s.scope(s.matrix(p.Abstraction)), Run: s.options.Run, Patch: p.PatchName(p.index)}
}

func (s *repairList) accept(p listedPatch) {
	var added action.Added
	req := s.patchRequest(p)
	s.change(func(ctx context.Context) (err error) {
		added, err = s.session.AcceptPatch(ctx, req)
		return err
	}, func() {
		s.run(p.Abstraction, 1, added, func() string { return outcome(s.matrix(p.Abstraction), added) + "; u takes it back" })
	})
}

func (s *repairList) write(p listedPatch, file string) {
	req := s.patchRequest(p)
	req.File = file
	unknown := false
	s.change(func(ctx context.Context) (err error) {
		if file, err = s.session.WritePatch(ctx, req); errors.Is(err, action.ErrNoFile) {
			unknown, err = true, nil
		}
		return err
	}, func() {
		if unknown {
			s.askPath("file of "+p.System.Label, "it is not from a study folder; the file must hold exactly its source", "", func(file string) { s.write(p, file) })
			return
		}
		if !slices.ContainsFunc(s.all.List, func(r action.Repair) bool { return len(r.Patches) > 0 && s.isCurrent(r) }) {
			s.back()
		}
		s.run(p.Abstraction, 1, action.Added{}, func() string {
			m := s.matrix(p.Abstraction)
			if at := slices.IndexFunc(m.Systems, func(s cube.System) bool { return s.Name == p.System.Name }); at >= 0 && m.Score(m.Oracle(s.oracle), at).Verdict == query.Pass {
				return "it passes now · wrote " + file
			}
			return "wrote " + file
		})
	})
}

func (s *repairList) addTest(p listedPatch) {
	if p.Disagreement == nil {
		s.tell("no call was found on which the patches of %s disagree", p.System.Label)
		return
	}
	m := s.matrix(p.Abstraction)
	req := action.AddTestRequest{Scope: s.scope(m), Cells: p.Disagreement.Sheet.Texts()}
	s.back()
	if _, open := s.top().(*matrixScreen); !open {
		s.push(newMatrix(s.app, p.Abstraction))
	}
	s.top().(*matrixScreen).grow(func(ctx context.Context) (action.Added, error) {
		added, err := s.session.AddTest(ctx, req)
		added.Warnings = append(added.Warnings, "e says what is right, and F looks again")
		return added, err
	})
}
