package runner

import (
	"slices"

	"srmlab/cube"
	"srmlab/runner/internal/library"
)

// leaveUnequipped takes out of the plan the systems that require a library which is not kept. Their cells stay as they are.
func (p *planner) leaveUnequipped() {
	left := map[cube.ID]bool{}
	p.units = slices.DeleteFunc(p.units, func(u *unit) bool {
		_, err := library.Archives(u.language, u.source)
		if err == nil {
			return false
		}
		LedgerOf(p.ctx).Lacking.Store(true)
		p.summary.warn("some systems are not run: %v", err)
		for _, c := range u.columns {
			left[c.cell.System] = true
			p.summary.Planned -= len(c.steps)
		}
		return true
	})
	isLeft := func(c cube.Cell) bool { return left[c.System] }
	p.stale, p.entering = slices.DeleteFunc(p.stale, isLeft), slices.DeleteFunc(p.entering, isLeft)
}

// Library is one that a source requires. Its path is empty if it is not kept on this machine.
type Library struct{ Name, Path string }

// Libraries lists those of a source: for Java as archives, which a class path can name, and otherwise as folders.
func Libraries(language, source string) (all []Library) {
	for _, r := range library.Required(language, source) {
		find := r.Folder
		if language == "java" {
			find = r.Archive
		}
		path, _ := find() // whatever the cause, it cannot be used
		all = append(all, Library{r.Name, path})
	}
	return all
}
