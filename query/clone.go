package query

import (
	"fmt"
	"strconv"

	"srmlab/cube"
	"srmlab/cube/lazy"
)

// CloneType is 1 for sources that differ only in layout and comments, and 2 if they may also differ in names, types and literals.
type CloneType int

// CloneType returns the type of clones that the dimension groups, or 0.
func (d Dimension) CloneType() CloneType {
	switch d {
	case ByClone1:
		return 1
	case ByClone2:
		return 2
	}
	return 0
}

// Name is that of a group, such as T2-5. Number 0, which is no group, has none.
func (t CloneType) Name(number int) string {
	if number == 0 {
		return ""
	}
	return fmt.Sprintf("T%d-%d", t, number)
}

var cloneName = lazy.Regexp(`^[Tt]([12])-([1-9]\d*)$`)

// ParseClone reads what Name spells, and gives zeros for anything else.
func ParseClone(name string) (t CloneType, number int) {
	if parts := cloneName().FindStringSubmatch(name); parts != nil {
		number, _ = strconv.Atoi(parts[2])
		return CloneType(parts[1][0] - '0'), number
	}
	return 0, 0
}

// cloning has, for each type, the groups and the number of each system's.
type cloning [2]struct {
	groups []Cluster
	of     []int
}

// HasClones reports whether GroupClones was called. Until then no system is in a group, since parsing is dear.
func (m *Matrix) HasClones() bool { return m.clones.Load() != nil }

// GroupClones groups the systems, here and in each matrix derived from the same grid, by the digests of their sources.
// A found system is grouped by the code that it adapts instead.
func (m *Matrix) GroupClones(digests map[int][2]string) {
	var all cloning
	for i, tag := range []string{cube.Clone1Tag, cube.Clone2Tag} {
		all[i].groups, all[i].of = m.group(func(key []byte, system int) []byte {
			if m.Systems[system].Origin == cube.Found {
				return append(key, m.Systems[system].Tags[tag]...)
			}
			return append(key, digests[system][i]...)
		})
	}
	m.clones.CompareAndSwap(nil, &all)
}

// Clones returns the groups of a type, numbered as clusters are.
func (m *Matrix) Clones(t CloneType) []Cluster {
	if all := m.clones.Load(); all != nil {
		return all[t-1].groups
	}
	return nil
}

// CloneOf returns the number of a system's group, or 0 if it has no source.
func (m *Matrix) CloneOf(t CloneType, system int) int {
	if all := m.clones.Load(); all != nil {
		return all[t-1].of[system]
	}
	return 0
}
