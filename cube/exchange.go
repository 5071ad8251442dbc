package cube

import (
	"encoding/json"
	"time"

	"srmlab/cube/internal/duck"
)

// Purpose is what a model was asked for.
type Purpose string

// The purposes.
const (
	ForTests  Purpose = "tests"
	ForSystem Purpose = "system"
)

// Status says how a request to a model ended.
type Status string

// The statuses.
const (
	Complete  Status = "complete"
	CutOff    Status = "cut-off" // at a limit of tokens
	Filtered  Status = "filtered"
	Refused   Status = "refused"
	Empty     Status = "empty"
	Oversized Status = "oversized"
	Rejected  Status = "rejected" // the server does not take this request, as when the prompt is too long
	Failed    Status = "failed"
)

// Answered reports whether the outcome is the model's doing, and so counts as a repeat or a sample.
func (s Status) Answered() bool { return s != Rejected && s != Failed }

// Dropped is a test of a reply that was not kept.
type Dropped struct {
	Test   string `json:"test"`
	Reason string `json:"reason"`
	Detail string `json:"detail,omitempty"`
}

// Exchange is one prompt to a model, with its settings, its reply and what came of it. It holds no credential.
type Exchange struct {
	ID, Abstraction ID
	Purpose         Purpose
	// Batch is when the command began that asked, and Repeat counts its requests about the abstraction, from 1.
	Batch  time.Time
	Repeat int
	Asked  time.Time
	Author string

	Endpoint, Model string
	// Temperature and MaxTokens are nil and 0 where they were left to the server.
	Temperature     *float64
	MaxTokens, Seed int
	// Subject names the system whose source the prompt shows, if any.
	Subject       string
	Prompt, Reply string

	Status Status
	// Detail explains any status but Complete.
	Detail                              string
	Attempts, PromptTokens, ReplyTokens int
	Elapsed                             time.Duration

	// Tests and Systems are those that it gave and that are in the matrix. A test may have been there before.
	Tests, Systems []ID
	// Removed counts those that it gave and that are no longer there.
	Removed int
	Dropped []Dropped
}

// AddExchange stores an exchange, and returns its id.
func (tx *Tx) AddExchange(x Exchange) ID {
	id := duck.One[ID](tx.sql, "SELECT coalesce(max(id), 0) + 1 FROM srm_exchange")
	var temperature any
	if x.Temperature != nil {
		temperature = *x.Temperature
	}
	tx.sql.Exec("INSERT INTO srm_exchange VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		id, x.Abstraction, string(x.Purpose), x.Batch.UTC(), x.Repeat, x.Asked.UTC(), tx.Author(), x.Endpoint, x.Model, temperature, x.MaxTokens, x.Seed,
		x.Subject, x.Prompt, x.Reply, string(x.Status), x.Detail, x.Attempts, x.PromptTokens, x.ReplyTokens, int64(x.Elapsed), tx.encode(append([]Dropped{}, x.Dropped...)))
	tx.sql.Insert("srm_yield", "SELECT ?::INTEGER, id, NULL FROM srm_test WHERE "+duck.In("id", x.Tests), "", id)
	tx.sql.Insert("srm_yield", "SELECT ?::INTEGER, NULL, id FROM srm_system WHERE "+duck.In("id", x.Systems), "", id)
	tx.annotate(duck.In("id", []ID{x.Abstraction}))
	return id
}

// Exchanges lists those of some abstractions or, if that is nil, of all, without their prompts and replies.
func (tx *Tx) Exchanges(abstractions []ID) []Exchange {
	if abstractions == nil {
		return tx.exchanges("true", "'', ''")
	}
	return tx.exchanges(duck.In("abstraction", abstractions), "'', ''")
}

// Exchange returns one whole.
func (tx *Tx) Exchange(id ID) (x Exchange, found bool) {
	if all := tx.exchanges(duck.In("id", []ID{id}), "prompt, reply"); len(all) > 0 {
		return all[0], true
	}
	return x, false
}

func (tx *Tx) exchanges(where, texts string) (all []Exchange) {
	var x Exchange
	var dropped []byte
	at := map[ID]int{}
	tx.sql.Each(`SELECT id, abstraction, purpose, batch, repeat, asked, author, endpoint, model, temperature, max_tokens, seed, subject, `+texts+`,
			status, detail, attempts, prompt_tokens, reply_tokens, nanoseconds, dropped FROM srm_exchange WHERE `+where+` ORDER BY id`, nil,
		[]any{&x.ID, &x.Abstraction, &x.Purpose, &x.Batch, &x.Repeat, &x.Asked, &x.Author, &x.Endpoint, &x.Model, &x.Temperature, &x.MaxTokens, &x.Seed,
			&x.Subject, &x.Prompt, &x.Reply, &x.Status, &x.Detail, &x.Attempts, &x.PromptTokens, &x.ReplyTokens, &x.Elapsed, &dropped}, func() {
			x.Dropped = nil
			tx.sql.Fail(json.Unmarshal(dropped, &x.Dropped))
			at[x.ID], all = len(all), append(all, x)
		})
	var exchange, test, system ID
	var retired bool
	tx.sql.Each(`SELECT exchange, coalesce(t.id, 0), coalesce(s.id, 0), coalesce(t.retired, s.retired) FROM srm_yield
			LEFT JOIN srm_test t ON t.id = test LEFT JOIN srm_system s ON s.id = system
			WHERE exchange IN (SELECT id FROM srm_exchange WHERE `+where+`) ORDER BY ALL`, nil,
		[]any{&exchange, &test, &system, &retired}, func() {
			if x := &all[at[exchange]]; retired {
				x.Removed++
			} else if test != 0 {
				x.Tests = append(x.Tests, test)
			} else {
				x.Systems = append(x.Systems, system)
			}
		})
	return all
}

// exchanges adds those that are not here yet, and links each to our copies of what it gave.
func (a *absorption) exchanges() {
	a.sql.Exec(`CREATE TEMP TABLE exchange_map AS
		SELECT t.id AS theirs, a.ours AS home, o.id IS NULL AS fresh,
			coalesce(o.id, (SELECT coalesce(max(id), 0) FROM srm_exchange) + row_number() OVER (PARTITION BY o.id IS NULL ORDER BY t.id))::INTEGER AS ours
		FROM their_exchange t JOIN abstraction_map a ON a.theirs = t.abstraction
		LEFT JOIN srm_exchange o ON (o.abstraction, o.batch, o.repeat, o.asked) = (a.ours, t.batch, t.repeat, t.asked)`)
	a.Annotations += a.sql.Insert("srm_exchange BY NAME", `
		SELECT t.* REPLACE (ours AS id, home AS abstraction) FROM their_exchange t JOIN exchange_map ON theirs = id WHERE fresh`, "ours")
	a.sql.Insert("srm_yield", `
		SELECT x.ours, t.ours, s.ours FROM their_yield y JOIN exchange_map x ON x.theirs = y.exchange
		LEFT JOIN test_map t ON t.theirs = y.test LEFT JOIN system_map s ON s.theirs = y.system WHERE coalesce(t.ours, s.ours) IS NOT NULL
		EXCEPT FROM srm_yield`, "")
}
