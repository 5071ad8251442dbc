package tui

import (
	"context"
	"slices"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/ui/internal/action"
)

func (s *matrixScreen) repairBindings() []binding {
	_, c := s.at()
	return []binding{{"F", s.hintFor("Repair", either(s.fails(c), "repair", "")), "repair: look for one-edit patches of this column, or of all", func() {
		var systems []string
		if s.fails(c) {
			for _, system := range c.systems {
				systems = append(systems, s.m.Systems[system].Name)
			}
		}
		s.repair(s.scope(s.m), systems)
	}}}
}

func (s *matrixScreen) fails(c column) bool {
	return c.systems != nil && s.m.Systems[c.systems[0]].Parent == 0 && s.m.Score(s.m.Oracle(s.oracle), c.systems[0]).Verdict == query.Fail
}

// repair searches for patches of some systems, or of all that fail, and shows them.
func (a *app) repair(scope action.Scope, systems []string) {
	if all := a.offered; all != nil {
		if a.offered = nil; a.areCurrent(*all) {
			a.openRepairs(*all, action.RepairRequest{Scope: a.wholeScope()})
			return
		}
	}
	if !a.allowed(a.session.May("Repair")) {
		return
	}
	from, req := a.top(), action.RepairRequest{Scope: scope, Systems: systems}
	a.launch(scope.Abstraction, func(ctx context.Context, run action.RunRequest) (reply, error) {
		search := req
		search.Run = run
		all, err := a.session.Repair(ctx, search)
		return func() {
			switch {
			case len(all.List) == 0:
				a.tell("%s", all)
			case a.undisturbed(from):
				a.openRepairs(all, req)
			default:
				a.offerRepairs(all)
			}
			if len(all.Warnings) > 0 {
				a.fail("%s; %s", all, all.Warnings[0])
			}
		}, err
	})
}

// offerRepairs says what was found while the user was elsewhere, and keeps it for the next F.
func (a *app) offerRepairs(all action.Repairs) {
	if a.offered = nil; len(all.List) == 0 {
		return
	}
	a.offered = &all
	if at := slices.IndexFunc(all.List, func(r action.Repair) bool { return len(r.Patches) > 0 }); at >= 0 {
		r := all.List[at]
		a.tell("%s shows the patches · %s, line %d: %s", a.keyFor("F"), r.System.Label, r.Patches[0].Line, r.Patches[0].Change)
	} else {
		a.tell("%s; %s says why", all, a.keyFor("F"))
	}
}

// isCurrent reports whether the system that was repaired still has that source.
func (a *app) isCurrent(r action.Repair) bool {
	return slices.ContainsFunc(a.matrices, func(m *query.Matrix) bool {
		return m.Name == r.Abstraction && slices.ContainsFunc(m.Systems, func(s cube.System) bool { return s.ID == r.System.ID })
	})
}

func (a *app) areCurrent(all action.Repairs) bool {
	return !slices.ContainsFunc(all.List, func(r action.Repair) bool { return !a.isCurrent(r) })
}
