package cube

import (
	"database/sql/driver"
	"maps"
	"slices"

	"srmlab/cube/internal/duck"
)

// Prompt is the code that a benchmark gives a model to complete.
type Prompt struct{ Language, Text string }

// Prompt returns an abstraction's, which is zero if it has none.
func (tx *Tx) Prompt(abstraction ID) (p Prompt) {
	tx.sql.Each("SELECT language, text FROM srm_prompt WHERE abstraction = ?", []any{abstraction}, []any{&p.Language, &p.Text}, func() {})
	return p
}

// SetPrompts replaces those of some abstractions.
func (tx *Tx) SetPrompts(prompts map[ID]Prompt) {
	ids := slices.Sorted(maps.Keys(prompts))
	tx.sql.Exec("DELETE FROM srm_prompt WHERE " + duck.In("abstraction", ids))
	tx.sql.Append("srm_prompt", func(add func(...driver.Value)) {
		for _, id := range ids {
			add(id, prompts[id].Language, prompts[id].Text)
		}
	})
}

// prompts adds those of the abstractions that have none here.
func (a *absorption) prompts() {
	a.sql.Insert("srm_prompt", `FROM (SELECT p.* REPLACE (ours AS abstraction) FROM their_prompt p JOIN abstraction_map ON theirs = abstraction)
		ANTI JOIN srm_prompt USING (abstraction)`, "")
}
