package bundle

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"

	"srmlab/cube"
)

// content is what a cube holds of one abstraction, besides observations.
type content struct {
	cube.Abstraction
	prompt        cube.Prompt
	search        string
	tests         []test
	expectations  []expectation
	systems       []sourced
	preconditions []precondition
	notes         []note
	exchanges     []exchange
}

// sourced is a system whose source has no file yet.
type sourced struct {
	system
	// digest is empty if it has no source, and own is unset if that is only attached.
	digest, text string
	own          bool
}

// contents reads each table once for all abstractions, of which there may be thousands.
type contents struct {
	tx *cube.Tx
	of map[cube.ID]*content
	// tests and systems give each one's place in its abstraction.
	tests, systems map[cube.ID]int
}

func readContents(tx *cube.Tx) (all []*content) {
	r := contents{tx, map[cube.ID]*content{}, map[cube.ID]int{}, map[cube.ID]int{}}
	var ids []cube.ID
	var c content
	tx.SQL().Each(`SELECT id, name, interface, environment, coalesce(language, ''), coalesce(text, '')
		FROM srm_abstraction LEFT JOIN srm_prompt ON abstraction = id ORDER BY id`, nil,
		[]any{&c.ID, &c.Name, &c.LQL, &c.Environment, &c.prompt.Language, &c.prompt.Text}, func() {
			r.of[c.ID] = new(c)
			all, ids = append(all, r.of[c.ID]), append(ids, c.ID)
		})
	r.readTests()
	r.readSystems()
	r.readExchanges()
	for _, p := range tx.Preconditions(ids...) {
		r.of[p.Abstraction].preconditions = append(r.of[p.Abstraction].preconditions, precondition{p.Operation, p.Code, p.Origin})
	}
	for _, n := range tx.Notes(ids...) {
		r.of[n.Abstraction].notes = append(r.of[n.Abstraction].notes, note{n.Kind, n.Name, n.Label, n.Text})
	}
	expectations := tx.Expectations(nil)
	for _, c := range all {
		r.takeExpectations(c, expectations[c.ID])
		if slices.ContainsFunc(c.systems, func(s sourced) bool { return s.Origin == cube.Found }) {
			c.search = tx.LastSearch(c.Name)
		}
	}
	return all
}

func (r contents) readTests() {
	var abstraction, id cube.ID
	var row test
	var rows, tags []byte
	r.tx.SQL().Each("SELECT abstraction, id, name, origin, sheet, tags FROM srm_test WHERE NOT retired ORDER BY position", nil,
		[]any{&abstraction, &id, &row.Name, &row.Origin, &rows, &tags}, func() {
			t, c := row, r.of[abstraction]
			r.tx.SQL().Fail(cmp.Or(json.Unmarshal(rows, &t.Rows), json.Unmarshal(tags, &t.Tags)))
			r.tests[id], c.tests = len(c.tests), append(c.tests, t)
		})
}

// takeExpectations lists the cells of the oracles, and moves the sheets' own among them.
func (r contents) takeExpectations(c *content, cells []cube.Expectation) {
	slices.SortFunc(cells, func(a, b cube.Expectation) int {
		return cmp.Or(cmp.Compare(a.Oracle, b.Oracle), cmp.Compare(r.tests[a.Test], r.tests[b.Test]), cmp.Compare(a.Row, b.Row))
	})
	for _, e := range cells {
		place, isCurrent := r.tests[e.Test]
		if !isCurrent {
			continue
		}
		cell := expectation{e.Oracle, c.tests[place].Name, e.Row, *e.Output, false, e.Method, e.Source, e.Votes, e.Voters}
		if e.Method == cube.ByImport && e.Source != "" {
			cell.Source = filepath.Base(e.Source)
		}
		if row := &c.tests[place].Rows[e.Row-1]; e.Oracle == cube.DefaultOracle && row.Expected != nil && *row.Expected == *e.Output {
			cell.InSheet, row.Expected = true, nil
		}
		c.expectations = append(c.expectations, cell)
	}
	for _, t := range c.tests {
		for i, row := range t.Rows {
			if row.Expected != nil {
				c.expectations, t.Rows[i].Expected = append(c.expectations, expectation{Test: t.Name, Row: i + 1, Output: *row.Expected, InSheet: true}), nil
			}
		}
	}
}

func (r contents) readSystems() {
	var abstraction, id cube.ID
	var row sourced
	var sample int
	var tags, environments []byte
	seen := observedOf(r.tx.SQL())
	r.tx.SQL().Each(`SELECT s.abstraction, s.id, s.name, s.label, s.origin, s.sample, coalesce(p.name, ''), s.language, s.tags, s.digest <> '',
			coalesce(c.digest, ''), coalesce(c.text, ''), coalesce(raw.text, ''), coalesce(environments, '[]')
		FROM srm_system s LEFT JOIN srm_system p ON p.id = s.parent LEFT JOIN srm_source raw ON raw.digest = s.completion
		LEFT JOIN srm_source c ON c.digest = if(s.digest = '', s.attached, s.digest)
		LEFT JOIN (SELECT system, to_json(list(DISTINCT environment ORDER BY environment))::VARCHAR AS environments FROM srm_presence GROUP BY ALL) ON system = s.id
		WHERE NOT s.retired ORDER BY s.position`, nil, []any{
		&abstraction, &id, &row.Name, &row.Label, &row.Origin, &sample, &row.Parent, &row.Language, &tags, &row.own,
		&row.digest, &row.text, &row.Completion, &environments,
	}, func() {
		s, c := row, r.of[abstraction]
		r.tx.SQL().Fail(cmp.Or(json.Unmarshal(tags, &s.Tags), json.Unmarshal(environments, &s.Environments)))
		if s.Observed = seen[id]; sample != cube.NoSample {
			s.Sample = new(sample)
		}
		r.systems[id], c.systems = len(c.systems), append(c.systems, s)
	})
}

func (r contents) readExchanges() {
	for _, listed := range r.tx.Exchanges(nil) {
		x, _ := r.tx.Exchange(listed.ID)
		if !x.Status.Answered() {
			x.Detail = "" // a server's complaint may name a host or an account
		}
		c := r.of[listed.Abstraction]
		var tests, systems []string
		for _, id := range x.Tests {
			tests = append(tests, c.tests[r.tests[id]].Name)
		}
		for _, id := range x.Systems {
			systems = append(systems, c.systems[r.systems[id]].Name)
		}
		c.exchanges = append(c.exchanges, exchange{
			x.Purpose, x.Batch, x.Repeat, x.Asked, x.Model, x.Temperature, x.MaxTokens, x.Seed, x.Subject, x.Prompt, x.Reply, x.Status, x.Detail,
			x.Attempts, x.PromptTokens, x.ReplyTokens, x.Elapsed, tests, systems, x.Dropped,
		})
	}
}
