package cube

import (
	"cmp"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"srmlab/cube/internal/duck"
	"srmlab/cube/lazy"
)

// member is a current test or system of either cube, under our id of its abstraction.
type member struct {
	named
	id     ID
	within string // the abstraction's name
	digest string
	// The rest, up to twin, is a system's.
	label, attached string
	sample          int
	parent          *member
	tags            map[string]string
	// twin is the same member in the other cube, and rename the name of one that is new here.
	twin   *member
	rename string
}

// isSame reports whether theirs, of a like name, is the same thing as m. Equal
// code from two models is two samples, so tags count too, and so does a mutant's parent.
func (m *member) isSame(theirs *member) bool {
	if (m.parent == nil) != (theirs.parent == nil) || m.parent != nil && m.parent.twin != theirs.parent {
		return false
	}
	for key, text := range theirs.tags {
		if own, ok := m.tags[key]; ok && own != text {
			return false
		}
	}
	return m.digest == theirs.digest && (m.attached == "" || theirs.attached == "" || m.attached == theirs.attached)
}

var numbered = lazy.Regexp(`( #\d+)+$`)

// stem is the name that the member had before any merge renamed it.
func (m *member) stem() named { return named{m.abstraction, numbered().ReplaceAllString(m.name, "")} }

// freeName returns name, or else name with the first number that is not taken.
func freeName(name string, taken func(string) bool) string {
	free := name
	for n := 2; taken(free); n++ {
		free = fmt.Sprintf("%s #%d", name, n)
	}
	return free
}

// readMembers returns our members of the other cube's abstractions, and theirs.
func (a *absorption) readMembers(kind, columns string) (ours, theirs []*member) {
	read := func(table, side string) (all []*member) {
		var m member
		var tags []byte
		var parent ID
		byID, parents := map[ID]*member{}, map[*member]ID{}
		a.sql.Each(fmt.Sprintf(`SELECT a.id, a.name, m.id, m.name, digest, %s
			FROM %s m JOIN abstraction_map ON %s = m.abstraction JOIN srm_abstraction a ON a.id = ours
			WHERE NOT retired ORDER BY a.id, position`, columns, table, side), nil,
			[]any{&m.abstraction, &m.within, &m.id, &m.name, &m.digest, &m.label, &m.attached, &m.sample, &tags, &parent}, func() {
				m.tags = map[string]string{}
				a.sql.Fail(json.Unmarshal(tags, &m.tags))
				byID[m.id] = new(m)
				all, parents[byID[m.id]] = append(all, byID[m.id]), parent
			})
		for m, parent := range parents {
			m.parent = byID[parent]
		}
		return all
	}
	return read("srm_"+kind, "ours"), read("their_"+kind, "theirs")
}

// pair finds the twins, and names the rest of theirs.
func (a *absorption) pair(kind string, ours, theirs []*member) {
	byStem, here, there := map[named][]*member{}, map[named]bool{}, map[named]bool{}
	for _, m := range ours {
		byStem[m.stem()], here[m.named] = append(byStem[m.stem()], m), true
	}
	// The last round is for the mutants of parents that were paired in the one before.
	for _, exactly := range []bool{true, false, false} {
		for _, t := range theirs {
			there[t.named] = true
			for _, m := range byStem[t.stem()] {
				if t.twin == nil && m.twin == nil && (m.name == t.name || !exactly) && m.isSame(t) {
					t.twin, m.twin = m, t
				}
			}
		}
	}
	var renamed []string
	for _, t := range theirs {
		if t.twin != nil {
			continue
		}
		t.rename = freeName(t.name, func(name string) bool {
			return here[named{t.abstraction, name}] || name != t.name && there[named{t.abstraction, name}]
		})
		if here[named{t.abstraction, t.rename}] = true; t.rename != t.name && t.parent == nil {
			renamed = append(renamed, t.rename+" in "+t.within)
		}
	}
	a.warn("different "+kind+"s whose names were taken are renamed", renamed)
}

// mapMembers makes the map of tests or systems, and adds those that are new.
func (a *absorption) mapMembers(kind, replaced string, theirs []*member) (added int) {
	last := duck.One[ID](a.sql, "SELECT coalesce(max(id), 0) FROM srm_"+kind)
	a.sql.Exec("CREATE TEMP TABLE " + kind + `_map (theirs INTEGER, ours INTEGER, fresh BOOLEAN, home INTEGER,
		name VARCHAR, label VARCHAR, sample INTEGER, tags VARCHAR)`)
	a.sql.Append("temp."+kind+"_map", func(add func(...driver.Value)) {
		for _, t := range theirs {
			if t.twin != nil {
				add(t.id, t.twin.id, false, t.abstraction, t.twin.name, "", 0, a.encode(t.tags))
				continue
			}
			last++
			add(t.id, last, true, t.abstraction, t.rename, t.label, t.sample, a.encode(t.tags))
		}
	})
	// One that is renamed is no longer its folder's, which would retire it when imported again.
	return a.sql.Insert("srm_"+kind+" BY NAME", fmt.Sprintf(`
		SELECT t.* REPLACE (ours AS id, ours AS position, home AS abstraction, m.name AS name, if(m.name = t.name, folder, '') AS folder%[2]s)
		FROM their_%[1]s t JOIN %[1]s_map m ON theirs = id WHERE fresh`, kind, replaced), "ours")
}

func (a *absorption) members() {
	ours, theirs := a.readMembers("test", "'', '', 0, '{}', 0")
	a.pair("test", ours, theirs)
	a.Tests.Added = a.mapMembers("test", "", theirs)
	a.Tests.Changed = a.sql.Exec(`UPDATE srm_test o SET tags = t.tags FROM test_map JOIN their_test t ON t.id = theirs
		WHERE o.id = ours AND o.tags = 'null' AND t.tags <> 'null'`)

	ours, theirs = a.readMembers("system", "label, attached, sample, if(tags = 'null', '{}', tags), parent")
	for _, t := range theirs {
		if t.sample != NoSample {
			maps.Copy(t.tags, a.tags)
		}
	}
	a.pair("system", ours, theirs)
	a.seat(ours, theirs)
	a.Systems.Added = a.mapMembers("system", ", m.label AS label, m.sample AS sample, m.tags AS tags", theirs)
	a.sql.Exec(`UPDATE srm_system o SET tags = m.tags FROM system_map m WHERE o.id = ours AND NOT fresh AND o.tags <> m.tags;
		UPDATE srm_system o SET attached = t.attached, language = t.language FROM system_map JOIN their_system t ON t.id = theirs
		WHERE o.id = ours AND o.attached = '' AND t.attached <> '';
		UPDATE srm_system o SET parent = p.ours FROM system_map m, system_map p WHERE o.id = m.ours AND m.fresh AND o.parent = p.theirs`)
}

// seat gives each new system a label and a sample number that no other has, and each twin the tags of both.
func (a *absorption) seat(ours, theirs []*member) {
	labels, next := map[named]bool{}, map[ID]int{}
	for _, m := range ours {
		labels[named{m.abstraction, m.label}], next[m.abstraction] = true, max(next[m.abstraction], m.sample+1)
	}
	for _, t := range slices.SortedStableFunc(slices.Values(theirs), func(a, b *member) int { return cmp.Compare(a.sample, b.sample) }) {
		if t.twin != nil {
			if maps.Copy(t.tags, t.twin.tags); len(t.tags) > len(t.twin.tags) || t.attached != "" && t.twin.attached == "" {
				a.Systems.Changed++
			}
			continue
		}
		t.label = freeName(t.label, func(label string) bool { return labels[named{t.abstraction, label}] })
		if labels[named{t.abstraction, t.label}] = true; t.sample != NoSample {
			t.sample = max(t.sample, next[t.abstraction])
			next[t.abstraction] = t.sample + 1
		}
	}
}
