package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"srmlab/cube"
	"srmlab/cube/lazy"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
	"srmlab/ui/internal/ssh"
)

// heldElsewhere is the error of a command whose cube another process holds. The command has done nothing.
type heldElsewhere struct {
	error
	cube string
}

func (h heldElsewhere) Unwrap() error { return h.error }

// holds reports whether a source is the cube that this process already has open.
func (e *env) holds(source string) bool {
	return e.held != nil && (e.caller.IsGuest() || e.held.Holds(source))
}

func (e *env) ifHeld(source string, err error) error {
	if errors.Is(err, cube.ErrInUse) && e.visit == nil && e.script == nil && strings.HasPrefix(err.Error(), source+" ") {
		return heldElsewhere{err, source}
	}
	return err
}

// A command waits its turn behind one that takes no visits, such as an import. Another program is unlikely to let go.
const (
	ownPatience     = time.Minute
	foreignPatience = time.Second
	retryPace       = 40 * time.Millisecond
)

var holderID = lazy.Regexp(`\(PID (\d+)\)[^)]*$`)

// patience returns how long to wait for the holder.
func (h heldElsewhere) patience() time.Duration {
	if id := holderID().FindStringSubmatch(h.Error()); id != nil {
		theirs, _ := os.Stat("/proc/" + id[1] + "/exe")
		if own, err := os.Stat("/proc/self/exe"); err == nil && theirs != nil && os.SameFile(own, theirs) {
			return ownPatience
		}
	}
	return foreignPatience
}

// readsInput reports whether a command reads standard input. Any other must leave it to the shell's loop.
func readsInput(command *kong.Node) bool {
	switch c := command.Target.Interface().(type) {
	case sqlCommand:
		return c.Query == "-" || c.Query == "" && !isTerminal(os.Stdin)
	case addCommand:
		return c.System != "" || c.Sheet
	case oracleImport:
		return c.File == "-"
	case preconditionSet:
		return c.Code == "-"
	case generateCommand:
		return c.Given || c.Replies
	case sampleCommand:
		return c.Replies
	}
	return false
}

// runOrAttach runs a command here or, if another process holds its cube, there.
func (e *env) runOrAttach(parsed *kong.Context, args []string) error {
	command := parsed.Selected()
	client := ssh.Client{Args: args, Out: e.stdout, Err: e.stderr, Workbench: command.Name == "open", ReadsInput: readsInput(command)}
	var holder string
	var since time.Time
	var patience time.Duration
	for told := false; ; time.Sleep(retryPace) {
		err := parsed.Run(e)
		held, isHeld := errors.AsType[heldElsewhere](err)
		if !isHeld || command.Name == "serve" {
			return err
		}
		// While the cube changes hands, the queue is moving.
		if held.Error() != holder {
			holder, since, patience = held.Error(), time.Now(), held.patience()
		}
		switch status, err := client.Attach(e, held.cube); {
		case err == nil:
			panic(exit(status))
		case e.Err() != nil:
			return e.Err()
		case errors.Is(err, ssh.ErrMoved):
			e.notice, holder = err.Error()+", so this workbench has opened it again", ""
		case !errors.Is(err, ssh.ErrNoOwner):
			return err
		case time.Since(since) > patience:
			return held
		case time.Since(since) > 2*foreignPatience && !told:
			told = true
			e.tell("waiting for another srmlab to finish with %s; ctrl+c gives up", held.cube)
		}
	}
}

// askOwner is the cube.Lender for a cube that a command reads beside its own.
func askOwner(ctx context.Context, loan cube.Loan) (copied bool, err error) {
	var said strings.Builder
	switch status, err := (ssh.Client{Lend: loan.To, Out: io.Discard, Err: &said}).Attach(ctx, loan.Path); {
	case ctx.Err() != nil:
		return false, ctx.Err()
	case err == nil && status == exitDone:
		return true, nil
	case err == nil:
		return false, fmt.Errorf("%s: the process that holds it gives no copy: %s", loan.Path, strings.TrimPrefix(strings.TrimSpace(said.String()), "srmlab: "))
	case time.Since(loan.Since) > (heldElsewhere{error: loan.Refusal}).patience():
		return false, loan.Refusal
	}
	time.Sleep(retryPace)
	return false, nil
}

// host lets other processes attach while a session has a cube's file, until the function that it returns is called.
func (e *env) host(s *action.Session) (stop func()) {
	if e.visit != nil || e.script != nil || !s.Stored() {
		return func() {}
	}
	hosting, err := ssh.Host(e, s.Path(), visitors(s))
	if err != nil {
		e.warn([]string{fmt.Sprintf("other terminals cannot join this cube: %v", err)})
		return func() {}
	}
	return func() {
		hosting.Close(func(n int) { e.tell("waiting for %s of another terminal; ctrl+c interrupts", show.Count(n, "command")) })
	}
}
