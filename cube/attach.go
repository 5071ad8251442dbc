package cube

import (
	"database/sql/driver"

	"srmlab/cube/internal/duck"
)

// Attachment is source code for a system that another tool ran. It is there to be
// read: the system gains a Language and no Digest, so it is never executed, and
// its recorded cells are judged as before.
type Attachment struct {
	System           ID
	Language, Source string
}

// Attach stores attachments, at most one a system, and returns how many changed something.
func (tx *Tx) Attach(all []Attachment) int {
	if len(all) == 0 {
		return 0
	}
	sources := map[string]string{}
	tx.sql.Exec("CREATE TEMP TABLE attaching (id INTEGER, language VARCHAR, attached VARCHAR)")
	tx.sql.Append("temp.attaching", func(add func(...driver.Value)) {
		for _, a := range all {
			key := digest(a.Language, a.Source)
			sources[key] = a.Source
			add(a.System, a.Language, key)
		}
	})
	tx.storeSources(sources)
	tx.sql.Exec("DELETE FROM attaching a USING srm_system s WHERE s.id = a.id AND (s.digest <> '' OR s.attached = a.attached)")
	tx.outdate("id IN (SELECT abstraction FROM srm_system JOIN attaching USING (id))")
	changed := tx.sql.Exec("UPDATE srm_system s SET language = a.language, attached = a.attached FROM attaching a WHERE s.id = a.id")
	tx.sql.Exec("DROP TABLE attaching")
	return changed
}

// Source returns a system's own source, or else the one attached to it, or "".
func (tx *Tx) Source(system ID) string {
	return duck.One[string](tx.sql, `SELECT text FROM srm_source
		WHERE digest = (SELECT if(digest = '', attached, digest) FROM srm_system WHERE id = ?)`, system)
}
