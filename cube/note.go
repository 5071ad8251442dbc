package cube

import "srmlab/cube/internal/duck"

// Subject is the kind of thing that a note is about.
type Subject string

// The subjects.
const (
	OnTest   Subject = "test"
	OnSystem Subject = "system"
	// OnCluster is about whichever cluster holds a system, since clusters are not stored.
	OnCluster Subject = "cluster"
)

// Note is a user's short label and free text on a test, a system or a cluster.
type Note struct {
	Abstraction ID
	Kind        Subject
	// Name is that of the test or system, so a note outlives an edit of either.
	Name        string
	Label, Text string
}

// Notes returns the notes of abstractions, the oldest first.
func (tx *Tx) Notes(abstractions ...ID) (all []Note) {
	var n Note
	tx.sql.Each("SELECT abstraction, kind, subject, label, note FROM srm_note WHERE "+duck.In("abstraction", abstractions)+" ORDER BY rowid", nil,
		[]any{&n.Abstraction, &n.Kind, &n.Name, &n.Label, &n.Text}, func() { all = append(all, n) })
	return all
}

// SetNote stores a note, or removes it if it is empty, and returns the one that undoes that.
func (tx *Tx) SetNote(n Note) (previous Note) {
	const same = " FROM srm_note WHERE abstraction = ? AND kind = ? AND subject = ?"
	key := []any{n.Abstraction, string(n.Kind), n.Name}
	previous = Note{Abstraction: n.Abstraction, Kind: n.Kind, Name: n.Name}
	tx.sql.Each("SELECT label, note"+same, key, []any{&previous.Label, &previous.Text}, func() {})
	if tx.sql.Exec("DELETE"+same, key...); n.Label != "" || n.Text != "" {
		tx.sql.Exec("INSERT INTO srm_note VALUES (?, ?, ?, ?, ?)", append(key, n.Label, n.Text)...)
	}
	tx.annotate(duck.In("id", []ID{n.Abstraction}))
	return previous
}

// Views returns the definition of each saved view, by name.
func (tx *Tx) Views() map[string]string {
	all := map[string]string{}
	var name, definition string
	tx.sql.Each("SELECT name, definition FROM srm_view", nil, []any{&name, &definition}, func() { all[name] = definition })
	return all
}

// SetView saves a view, or removes it if the definition is empty.
func (tx *Tx) SetView(name, definition string) {
	if tx.sql.Exec("DELETE FROM srm_view WHERE name = ?", name); definition != "" {
		tx.sql.Exec("INSERT INTO srm_view VALUES (?, ?)", name, definition)
	}
}
