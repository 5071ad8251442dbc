package action

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"srmlab/cube"
)

// exchangesIn returns those of a scope's abstractions, and the name of each abstraction.
func exchangesIn(tx *cube.Tx, sc Scope) ([]cube.Exchange, map[cube.ID]string, error) {
	ids, err := sc.abstractions(tx)
	return tx.Exchanges(ids), namesByID(tx.Abstractions()), err
}

// Exchanges lists the requests to models, the oldest first.
func (s *Session) Exchanges(ctx context.Context, sc Scope) (Table, error) {
	t := Table{Columns: []string{"exchange", "abstraction", "purpose", "repeat", "status", "kept", "dropped", "model", "temperature", "seed", "tokens", "seconds", "asked"}}
	err := s.cube.View(ctx, func(tx *cube.Tx) error {
		all, names, err := exchangesIn(tx, sc)
		for _, x := range all {
			t.add(int(x.ID), names[x.Abstraction], string(x.Purpose), x.Repeat, string(x.Status), len(x.Tests)+len(x.Systems), len(x.Dropped), x.Model,
				temperatureOf(x), x.Seed, x.PromptTokens+x.ReplyTokens, spelled("%.1f", x.Elapsed.Seconds()), x.Asked.Format(time.DateTime))
		}
		return err
	})
	if t.Rows == nil {
		t.Caption = "no model has been asked here; srmlab generate --strategy llm and srmlab sample do that"
	}
	return t, err
}

func temperatureOf(x cube.Exchange) any {
	if x.Temperature == nil {
		return nil
	}
	return Number{Value: *x.Temperature, Text: fmt.Sprint(*x.Temperature)}
}

// Transcript is one exchange whole, with the names of what it gave.
type Transcript struct {
	cube.Exchange
	In   string
	Gave []string
}

// Transcript returns an exchange by its number.
func (s *Session) Transcript(ctx context.Context, number int) (t Transcript, err error) {
	err = s.cube.View(ctx, func(tx *cube.Tx) error {
		var found bool
		if t.Exchange, found = tx.Exchange(cube.ID(number)); !found || int(t.ID) != number {
			return fmt.Errorf("there is no exchange %d; srmlab model exchanges lists them", number)
		}
		all := tx.Abstractions()
		t.In = all[slices.IndexFunc(all, func(a cube.Abstraction) bool { return a.ID == t.Abstraction })].Name
		m, err := s.matrix(tx, Scope{Abstraction: t.In})
		if err != nil {
			return err
		}
		for _, test := range m.Tests {
			if slices.Contains(t.Tests, test.ID) {
				t.Gave = append(t.Gave, test.Name)
			}
		}
		for _, system := range m.Systems {
			if slices.Contains(t.Systems, system.ID) {
				t.Gave = append(t.Gave, system.Name)
			}
		}
		return nil
	})
	return t, err
}

// Sections are the titles and the texts of a transcript, for people. The texts are as the model wrote them.
func (t Transcript) Sections() (sections [][2]string) {
	// A bundle names neither the server nor the author.
	settings, asked := t.Model, "asked"
	if t.Endpoint == givenEndpoint {
		settings += ", from given replies"
	} else if t.Endpoint != "" {
		settings += " at " + t.Endpoint
	}
	if t.Author != "" {
		asked += " by " + t.Author
	}
	settings += fmt.Sprint(", seed ", t.Seed)
	if t.Temperature != nil {
		settings += fmt.Sprint(", temperature ", *t.Temperature)
	}
	if t.MaxTokens > 0 {
		settings += fmt.Sprintf(", at most %d tokens", t.MaxTokens)
	}
	var dropped []string
	for _, d := range t.Dropped {
		dropped = append(dropped, strings.TrimSuffix(d.Test+": "+d.Reason+": "+d.Detail, ": "))
	}
	about := fmt.Sprintf("%s\n%s at %s UTC; %s after %.1f s\n%s", settings, asked, t.Asked.Format(time.DateTime), t.Status, t.Elapsed.Seconds(), t.Detail)
	title := fmt.Sprintf("Exchange %d: a system for %s", t.ID, t.In)
	if t.Purpose == cube.ForTests {
		title = fmt.Sprintf("Exchange %d: tests of %s in %s, repeat %d", t.ID, t.Subject, t.In, t.Repeat)
	}
	for _, section := range [][2]string{
		{title, about}, {"Kept", strings.Join(t.Gave, "\n")}, {"Dropped", strings.Join(dropped, "\n")}, {"Prompt", t.Prompt}, {"Reply", cmp.Or(t.Reply, "(none)")},
	} {
		if section[1] = strings.TrimRight(section[1], "\r\n"); section[1] != "" {
			sections = append(sections, section)
		}
	}
	return sections
}

// Row is the transcript for programs.
func (t Transcript) Row() Table {
	row := Table{Columns: []string{
		"exchange", "abstraction", "purpose", "repeat", "status", "detail", "endpoint", "model", "temperature", "max_tokens", "seed", "subject", "attempts", "prompt", "reply", "kept", "dropped",
	}}
	dropped := []string{}
	for _, d := range t.Dropped {
		dropped = append(dropped, d.Test+": "+d.Reason)
	}
	row.add(int(t.ID), t.In, string(t.Purpose), t.Repeat, string(t.Status), t.Detail, t.Endpoint, t.Model, temperatureOf(t.Exchange), t.MaxTokens, t.Seed, t.Subject, t.Attempts,
		t.Prompt, t.Reply, append([]string{}, t.Gave...), dropped)
	return row
}
