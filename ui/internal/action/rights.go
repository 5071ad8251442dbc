package action

import (
	"errors"
	"fmt"
	"slices"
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
		"HasOracle", "Script",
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
