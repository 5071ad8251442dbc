package action

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"srmlab/runner"
)

// notActions are the methods of a Session that neither read nor change the cube's content.
var notActions = []string{"Discreet",
	"Admit", "CheckTarget", "Close", "Command", "FreeName", "Holds", "IsGuest", "Limit", "May", "MayReach", "Path", "SetLimits", "Stored",
	"Title", "Unsaved", "Changes",
}

func leastRole(action string) Role {
	for role, actions := range registry {
		if slices.Contains(actions, action) {
			return role
		}
	}
	return 0
}

// denied calls an action with zero values and a context that has ended, and reports whether it refused the role.
func denied(ctx context.Context, action reflect.Value) (refused bool) {
	defer func() { _ = recover() }() // an action that got as far as its zero values was not refused
	ctx, cancel := context.WithCancel(ctx)
	cancel()
	arguments := []reflect.Value{reflect.ValueOf(ctx)}
	for i := 1; i < action.Type().NumIn(); i++ {
		arguments = append(arguments, reflect.Zero(action.Type().In(i)))
	}
	// Without a stream, an export goes to a file, which no guest may write.
	for _, streamed := range []any{ExportRequest{Stream: io.Discard, As: "csv"}, SuiteRequest{Stream: io.Discard, As: "pytest"}, AdaptersRequest{Stream: io.Discard}} {
		if len(arguments) > 1 && arguments[1].Type() == reflect.TypeOf(streamed) {
			arguments[1] = reflect.ValueOf(streamed)
		}
	}
	results := action.Call(arguments)
	err, _ := results[len(results)-1].Interface().(error)
	return errors.Is(err, ErrDenied)
}

func samplesSession(t *testing.T) *Session {
	s, err := OpenSamples(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func TestEachRoleIsHeldToItsRightsOnEveryAction(t *testing.T) {
	owner := samplesSession(t)
	for role := Viewer; role < Owner; role++ {
		ctx, s := t.Context(), owner.Admit(t.Context(), Caller{Name: "guest", Guest: role})
		seen := map[string]bool{}
		check := func(name string, action reflect.Value) {
			seen[name] = true
			switch least := leastRole(name); {
			case least == 0:
				t.Errorf("%s is not in the registry", name)
			case denied(ctx, action) != (role < least):
				t.Errorf("%s takes the role %s, but for %s it is denied: %t", name, least, role.one(), role >= least)
			}
		}
		for method, action := range reflect.ValueOf(s).Methods() {
			if !slices.Contains(notActions, method.Name) {
				check(method.Name, action)
			}
		}
		check("WriteFile", reflect.ValueOf(s.Caller.WriteFile))
		for _, actions := range registry {
			for _, name := range actions {
				if !seen[name] {
					t.Errorf("the registry has %s, which is no action", name)
				}
			}
		}
	}
}

func TestNoFieldOfARequestTakesAGuestToTheMachine(t *testing.T) {
	ctx, s := t.Context(), samplesSession(t).Admit(t.Context(), Caller{Name: "guest", Guest: Runner})
	file := filepath.Join(t.TempDir(), "mine.py")
	if err := os.WriteFile(file, []byte("x = 1"), 0o600); err != nil {
		t.Fatal(err)
	}
	gcd := Scope{Abstraction: "gcd"}
	_, exported := s.Export(ctx, ExportRequest{Path: file, As: "csv"})
	_, lake := s.Export(ctx, ExportRequest{Path: file + ".d", As: "lakehouse"})
	_, added := s.AddSystem(ctx, AddSystemRequest{Scope: gcd, Path: file})
	_, compared := s.DiffRuns(ctx, RunsRequest{Other: file})
	_, program := s.Run(ctx, RunRequest{Options: runner.Options{Commands: map[string]string{"python": file}}})
	_, unconfined := s.Run(ctx, RunRequest{Options: runner.Options{NoSandbox: true}})
	for i, err := range []error{exported, lake, added, compared, program, unconfined, s.CheckTarget(file)} {
		if !errors.Is(err, ErrDenied) {
			t.Errorf("request %d gives %v", i+1, err)
		}
	}
}

func TestAnEditOrUndoNeverOverwritesWhatItsAuthorHasNotSeen(t *testing.T) {
	owner := samplesSession(t)
	ctx, ann := t.Context(), owner.Admit(t.Context(), Caller{Name: "ann", Guest: Editor})
	bob := owner.Admit(t.Context(), Caller{Name: "bob", Guest: Editor})
	m, err := owner.Matrix(ctx, Scope{Abstraction: "gcd"})
	if err != nil {
		t.Fatal(err)
	}
	row, _ := findRow(m, "gcd(3, 7)", 0)
	empty := SeenIn(m, "ours", row)
	set := func(s *Session, text string, seen Seen) error {
		_, err := s.Expect(WithSeen(ctx, seen), ExpectRequest{Scope: Scope{Abstraction: "gcd", Oracle: "ours"}, Test: "gcd(3, 7)", Value: text})
		return err
	}
	if err := set(ann, "1", empty); err != nil {
		t.Fatal(err)
	}
	var conflict *Conflict
	if err := set(bob, "2", empty); !errors.As(err, &conflict) || conflict.Mine != "2" {
		t.Fatalf("bob's edit of a cell that he saw empty gives %v", err)
	}
	if err := set(bob, "2", nil); !errors.As(err, new(*Conflict)) {
		t.Errorf("bob's command gives %v", err)
	}
	if err := errors.Join(set(bob, "1", empty), set(bob, "2", conflict.Now)); err != nil {
		t.Errorf("agreeing, and then insisting, give %v", err)
	}
	if _, err := ann.Undo(ctx); !errors.As(err, &conflict) {
		t.Errorf("ann's undo, which would remove bob's cell with the oracle, gives %v", err)
	}
	log, err := owner.Log(ctx)
	if want := []any{"bob", "edit of ours", Whole("gcd(3, 7) in gcd: 2, and was 1")}; err != nil || !slices.Equal(log.Rows[0][1:], want) {
		t.Errorf("the log is %v (%v)", log.Rows, err)
	}
	if now, err := ann.Watch(ctx, Activity{}); err != nil || now.Last.Author != "bob" || now.Changes == 0 {
		t.Errorf("ann is told %+v (%v)", now, err)
	}
}
