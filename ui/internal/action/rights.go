package action

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

// Role says what a caller may do. Each may do all that the one before it may.
type Role int

// The roles.
const (
	Viewer Role = iota + 1
	Editor      // of oracles, labels and views
	Runner      // who adds, removes and executes code
	Owner       // the user who runs srmlab, and the only one who reaches the machine
)

var roleNames = []string{Viewer: "viewer", Editor: "editor", Runner: "runner", Owner: "owner"}

func (r Role) String() string { return roleNames[r] }

// GuestRole returns the role of that name, which is never the owner's.
func GuestRole(name string) (Role, bool) {
	r := Role(slices.Index(roleNames, name))
	return r, r >= Viewer && r < Owner
}

// registry has the least role for every action, by the name of its method on Session
// or Caller. A test holds it to the methods of Session, and each method to it.
var registry = map[Role][]string{
	Viewer: {
		"Abstractions", "Actuation", "ActuationTable", "Clusters", "Cells", "Comparable", "CompareGroups", "Cover", "Covers", "Dendrogram",
		"DiffColumns", "DiffRuns", "DiffSources", "Everywhere", "Expectations", "Export", "Fold", "Grids", "Jobs", "Log", "MakeUp", "Matrices",
		"Matrix", "Measurements", "Notes", "Oracles", "PassK", "Relations", "Review", "ReviewForm", "SQL", "Setups", "SourcesOf", "Statistics",
		"Systems", "Trees", "Varying", "View", "Views", "Watch",
		"Descent", "Kills", "MutantPatches",
		"Exchanges", "ModelReport", "Transcript",
		"Coverage", "Reach", "Suspects",
		"ExportSuite",
		"Preconditions",
		"Clones", "GroupClones", "Rank", "SystemsWithClones",
		"ExportAdapters", "Matches",
		"Script",
	},
	Editor: {
		"Accept", "Expect", "NewOracle", "OracleByVote", "OracleFromSystem", "OracleFromTests", "Redo", "RemoveNote", "RemoveOracle",
		"RemoveView", "SaveView", "SetNote", "Undo",
	},
	Runner: {
		"CheckModel", "Sample", "AcceptPatch", "MeasureCoverage", "Mutate", "RemoveDerived", "Repair", "AddSystem", "AddTest", "CancelJob", "Remove", "Select", "Run",
		"Generate", "RemoveGenerated", "SetPrecondition", "Restore",
		"CheckSearch", "ClassSource", "CompleteMatches", "RemoveFound", "Search", "SearchDefaults",
	},
	Owner: {
		"Attach", "CompareFile", "Doctor", "FileColumns", "Import", "ImportInto", "ImportOracle", "Lend", "Live", "OfferModel", "Open", "Save", "WriteFile", "WritePatch",
		"Steps",
		"Holdings", "Index", "IndexedSource", "OfferCorpus", "Retrieve",
		"Exported", "ImportOracleText", "ImportSamples", "WriteScript",
		"Bundle", "BundleStudy", "Verify",
	},
}

// ErrDenied is wrapped by the error of every action that a caller's role does not allow.
var ErrDenied = errors.New("not allowed")

// Caller is who makes a session's requests. The zero Caller is the owner, in this process.
type Caller struct {
	// Name signs changes. It is the operating system's user if it is empty.
	Name string
	// Guest is the role of someone who came over SSH, and otherwise zero.
	Guest Role
	// Folder is where the owner's relative paths start, if that is not the working folder.
	Folder string
	// QueryTime and QueryMemory, in bytes, bound a guest's queries.
	QueryTime   time.Duration
	QueryMemory int64
}

// IsGuest reports whether the caller is anyone but the owner.
func (c Caller) IsGuest() bool { return c.Guest != 0 }

// May refuses an action that the caller's role does not allow, or that the registry lacks.
func (c Caller) May(action string) error {
	for role := Viewer; role < Owner && c.IsGuest(); role++ {
		switch listed := slices.Contains(registry[role], action); {
		case listed && role > c.Guest:
			return fmt.Errorf("%w: your key is for %s, and this takes %s; ask the cube's owner", ErrDenied, c.Guest.one(), role.one())
		case listed:
			return nil
		}
	}
	return c.MayReach("files and programs")
}

func (r Role) one() string {
	if r == Editor || r == Owner {
		return "an " + r.String()
	}
	return "a " + r.String()
}

// MayReach refuses a guest something of the machine, such as "files".
func (c Caller) MayReach(what string) error {
	if c.IsGuest() {
		return fmt.Errorf("%w: a guest cannot use the server's %s", ErrDenied, what)
	}
	return nil
}

var folders = regexp.MustCompile(`(^|[\s"'(=])/(?:[^\s/"']+/)+`)

type discreet struct{ error }

func (d discreet) Error() string { return folders.ReplaceAllString(d.error.Error(), "$1…/") }

func (d discreet) Unwrap() error { return d.error }

// Discreet takes the machine's folders out of an error for a guest.
func (c Caller) Discreet(err error) error {
	if err == nil || !c.IsGuest() {
		return err
	}
	return discreet{err}
}

// Path returns a file's name as this process must spell it.
func (c Caller) Path(path string) string {
	if c.Folder == "" || path == "" || path == "-" || filepath.IsAbs(path) {
		return path
	}
	return c.Folder + string(filepath.Separator) + path // not cleaned, since a link may come before ..
}

// Limit bounds the time of one of a guest's queries.
func (c Caller) Limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if c.QueryTime == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, c.QueryTime, fmt.Errorf("the query passed this server's limit of %s; ask for less", c.QueryTime))
}

// Overdue puts the reason in the place of an error, if the context that Limit made has run out.
func Overdue(ctx context.Context, err error) error {
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return context.Cause(ctx)
	}
	return err
}

// Admit returns another caller's session on the same cube, with its own undo. They count as a visitor until ctx ends.
func (s *Session) Admit(ctx context.Context, caller Caller) *Session {
	s.shared.Store(true)
	s.board.visitors.Add(1)
	context.AfterFunc(ctx, func() { s.board.visitors.Add(-1) })
	return &Session{store: s.store, Caller: caller, admitted: true}
}
