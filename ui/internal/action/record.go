package action

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"sync"

	"srmlab/cube"
)

// Each change stores the commands that repeat it in the cube's journal, and Script spells them. An edit calls
// record within its transaction. A job, which has many transactions, is wrapped in recorded.

// call is a command without its cube. One without a command is only its remarks.
type call struct {
	Command string `json:"command,omitempty"`
	// Flags start with the positional arguments, of which there are Arguments.
	Flags     Flags  `json:"flags,omitempty"`
	Arguments int    `json:"arguments,omitempty"`
	Input     string `json:"input,omitempty"`
	// Exchanges stand for the input, which is their replies.
	Exchanges []cube.ID `json:"exchanges,omitempty"`
	// Files are the values among Flags that name what it read, and Output is the name of what it wrote.
	Files  []inputFile `json:"files,omitempty"`
	Output string      `json:"output,omitempty"`
	// Place tells outputs of one name apart, by a digest of the folder that each went to.
	Place string `json:"place,omitempty"`
	// Remark explains it, and Caveat says why it may not replay to the same result.
	Remark string `json:"remark,omitempty"`
	Caveat string `json:"caveat,omitempty"`
	// By names a guest.
	By         string `json:"by,omitempty"`
	Unfinished bool   `json:"unfinished,omitempty"`
	// Lasting is set if it did more than its undo takes back.
	Lasting bool `json:"lasting,omitempty"`
	// Watched is set if it followed from the saving of a file.
	Watched bool `json:"watched,omitempty"`
}

func newCall(command string, flags Flags, arguments ...string) call {
	return call{Command: command, Flags: slices.Concat(Flags(arguments), flags), Arguments: len(arguments)}
}

func (c call) given(input string) call {
	c.Input = input
	return c
}

// in is the flag that names an abstraction.
func in(abstraction string) Flags { return Flags{}.With("-a", abstraction) }

// record says how to repeat a transaction's change. Without a call, it says that there is nothing to repeat.
func record(tx *cube.Tx, calls ...call) { tx.Draft(calls) }

// effect spells one step of a change by what it left behind. It is asked only where
// no call was recorded, as for an undo.
type effect func() []call

// callsOf returns what a transaction recorded, or else its effects, or else a confession.
func callsOf(tx *cube.Tx, what string) (calls []call) {
	var effects []effect
	said := false
	for _, draft := range tx.Drafts() {
		switch draft := draft.(type) {
		case []call:
			calls, said = append(calls, draft...), true
		case effect:
			effects = append(effects, draft)
		}
	}
	if said {
		return calls
	} else if effects == nil {
		return []call{{Caveat: "no command repeats the " + what}}
	}
	for _, spell := range effects {
		calls = append(calls, spell()...)
	}
	return calls
}

// turn places an entry among those of one edit.
type turn struct {
	edit   int64
	number int
}

func newTurn() turn { return turn{edit: rand.Int64()} }

func (t turn) next() turn { return turn{t.edit, t.number + 1} }

type watchedKey struct{}

// enter writes an entry, at the end of the journal if its number is 0, and returns that number.
func (s *Session) enter(ctx context.Context, tx *cube.Tx, number int, t turn, calls []call) int {
	calls = slices.Clone(calls)
	for i := range calls {
		if calls[i].Watched = ctx.Value(watchedKey{}) != nil; s.IsGuest() {
			calls[i].By = s.Name
		}
	}
	return tx.SetEntry(cube.Entry{Number: number, Edit: t.edit, Turn: t.number, Calls: encodeCalls(calls)})
}

func encodeCalls(calls []call) string {
	text, _ := json.Marshal(calls) // it has only texts and numbers
	return string(text)
}

// exports wait for the cube's next change, since reading it must leave its file as it is.
type exports struct {
	sync.Mutex
	waiting []call
}

// journalled is an Update in which enter can be called. That must follow flush, which stores the exports before it.
func (s *store) journalled(ctx context.Context, fn func(tx *cube.Tx, flush func()) error) error {
	// Script sees an export either here or in the journal.
	s.exports.Lock()
	defer s.exports.Unlock()
	flushed := false
	err := s.cube.Update(ctx, func(tx *cube.Tx) error {
		return fn(tx, func() {
			if flushed = true; s.exports.waiting != nil {
				tx.SetEntry(cube.Entry{Calls: encodeCalls(s.exports.waiting)})
			}
		})
	})
	if err == nil && flushed {
		s.exports.waiting = nil
	}
	return err
}
