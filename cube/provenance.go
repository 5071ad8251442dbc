package cube

import (
	"cmp"
	"context"
	"os"
	"os/user"
	"strings"
	"sync"
	"time"
)

// Method says how a cell of an oracle was set.
type Method string

// The methods.
const (
	ByTest      Method = "test" // from the test's own sheet
	ByTyping    Method = "typed"
	ByImport    Method = "import"
	BySystem    Method = "system"
	ByVote      Method = "vote"
	ByReview    Method = "review"
	ByAccepting Method = "accepted"
	ByModel     Method = "model" // that wrote the test
)

// Provenance says who set a cell of an oracle, when and how. It is zero in a cell from an older cube.
type Provenance struct {
	Author string
	SetAt  time.Time
	Method Method
	// Source is the file or the system that the cell came from, or the terms of the vote.
	Source string
	// Votes of Voters were for the cell's output. Both are zero unless a vote set it.
	Votes, Voters int
}

// how is the method with its source, as they are stored.
func (p Provenance) how() string {
	if p.Source == "" {
		return string(p.Method)
	}
	return string(p.Method) + ": " + strings.ToValidUTF8(p.Source, "\uFFFD")
}

func (p *Provenance) setHow(how string) {
	method, source, _ := strings.Cut(how, ": ")
	p.Method, p.Source = Method(method), source
}

type authorKey struct{}

// WithAuthor returns a context whose changes are signed with a name, rather than by the operating system's user.
func WithAuthor(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, authorKey{}, name)
}

func authorIn(ctx context.Context) string {
	name, _ := ctx.Value(authorKey{}).(string)
	return name
}

// SystemUser names whoever runs this process, who signs what no guest does.
var SystemUser = sync.OnceValue(func() string {
	if u, err := user.Current(); err == nil {
		return u.Username
	}
	return os.Getenv("USER") // a container may have no entry for its user
})

// Author returns the name that signs the transaction's changes.
func (tx *Tx) Author() string { return cmp.Or(tx.author, SystemUser()) }
