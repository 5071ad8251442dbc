package cube

import (
	"strings"
	"testing"
)

func journalOf(t *testing.T, c *Cube) (all []Entry) {
	t.Helper()
	must(t, c.View(t.Context(), func(tx *Tx) error {
		all = tx.Journal()
		return nil
	}))
	must(t, c.Close())
	return all
}

// The version 6 cube has the journal of an import and of an edit.
func TestAVersion6CubeOpensWhole(t *testing.T) {
	path, _ := unpackCube(t, "version6")
	for _, open := range openers {
		c, err := open(t.Context(), path)
		must(t, err)
		wantColumn(t, c, "SELECT oracle || ' ' || value FROM expectations ORDER BY 1", "expected 1", "mine 2")
		if all := journalOf(t, c); len(all) != 2 || !strings.Contains(all[0].Calls, `"import"`) || !strings.Contains(all[1].Calls, `"oracle set"`) {
			t.Errorf("the journal is %+v", all)
		}
	}
}

func TestTheJournalOfAnOlderCubeSaysThatItLacksTheStart(t *testing.T) {
	path, _ := unpackCube(t, "version5")
	c, err := OpenCopy(t.Context(), path)
	must(t, err)
	if all := journalOf(t, c); len(all) != 1 || all[0].Calls != "" {
		t.Errorf("the journal is %+v", all)
	}
}
