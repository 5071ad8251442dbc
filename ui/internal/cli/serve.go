package cli

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/alecthomas/kong"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/ssh"
)

type sharingCommands struct {
	Serve serveCommand `cmd:"" host:"" help:"Share a cube over SSH: the workbench, and commands."`
	Jobs  jobsCommand  `cmd:"" help:"List the runs of the process that holds a cube, or cancel one."`
	Log   logCommand   `cmd:"" help:"List who changed what, the latest first."`
}

type serveCommand struct {
	Cube           string        `arg:"" file:"" help:"The cube."`
	Listen         string        `default:"127.0.0.1:2222" placeholder:"ADDR" help:"Where to listen (${default}). A port alone is on loopback; 0.0.0.0:2222 is on every interface."`
	AuthorizedKeys string        `required:"" file:"" placeholder:"FILE" help:"Public keys, a line each. role=editor or role=runner before a key gives it more than a viewer's rights."`
	HostKey        string        `file:"" placeholder:"FILE" help:"The server's private key, which is made if it is absent. By default it is in your state folder."`
	MaxConnections int           `default:"100" placeholder:"N" help:"The most connections, and sessions, at once (${default})."`
	Idle           time.Duration `default:"30m" placeholder:"D" help:"End a session with a terminal when nothing is typed for so long (${default})."`
	QueryTime      time.Duration `default:"1m" placeholder:"D" help:"The longest that a guest's query may take (${default})."`
	QueryMemory    int64         `default:"1024" placeholder:"MIB" help:"The memory of guests' SQL, in MiB (${default})."`
	Corpus         string        `file:"" placeholder:"DIR" help:"A corpus that runners may search, and read the sources of."`
	executionFlags
	endpointFlags
}

func (c serveCommand) Run(e *env, parsed *kong.Context) error {
	options, err := c.options()
	switch {
	case err != nil:
		return err
	case c.MaxConnections < 1 || c.MaxConnections > 10_000 || c.Idle <= 0 || c.QueryTime <= 0 || c.QueryMemory < 16 || c.QueryMemory > 1<<24:
		return usageError{errors.New("--max-connections is from 1 to 10000, --idle and --query-time are above 0, and --query-memory is 16 or more")}
	case strings.TrimSpace(c.Listen) == "":
		return usageError{errors.New("--listen is empty; give a port, or a host and a port")}
	case c.HostKey == "" && action.StateFolder() == "":
		return usageError{errors.New("you have no home folder for the host key; name a file with --host-key")}
	case c.NoSandbox:
		e.warn([]string{"without the sandbox, every runner can use your files and network"})
	}
	var lines sync.Mutex
	var offered string // the model, which is told after the address
	server := ssh.Server{
		Address: c.Listen, AuthorizedKeys: c.AuthorizedKeys, HostKey: cmp.Or(c.HostKey, filepath.Join(action.StateFolder(), "host_ed25519")),
		Connections: c.MaxConnections, Idle: c.Idle, QueryTime: c.QueryTime, QueryMemory: c.QueryMemory << 20,
		Redact: secretsOf(parsed.Model).redact,
		Log: func(format string, args ...any) {
			lines.Lock()
			defer lines.Unlock()
			if e.log(format, args...); offered != "" {
				e.log("runners may ask %s", offered)
				offered = ""
			}
		},
	}
	holdLess()
	return e.with(c.Cube, action.Write, func(s *action.Session) error {
		s.SetLimits(options)
		if offered, err = c.offer(e, s); err != nil {
			return err
		}
		if c.Corpus != "" {
			if err := s.OfferCorpus(e, c.Corpus); err != nil {
				return err
			}
		}
		defer e.host(s)()
		return server.Serve(e, visitors(s))
	})
}

// replaceFlag is shared by the commands that edit oracles, notes and views.
type replaceFlag struct {
	Replace replacing `help:"On a shared cube: replace what another person set."`
}

type replacing bool

func (r replacing) AfterApply(e *env) error {
	if r {
		e.Context = action.Replacing(e.Context)
	}
	return nil
}

type jobsCommand struct {
	Cube   string `arg:"" file:"" help:"The cube."`
	Cancel int    `placeholder:"N" help:"Cancel this job, keeping the cells that are done."`
	formatFlag
}

func (c jobsCommand) Run(e *env) error {
	return e.with(c.Cube, action.Read, func(s *action.Session) error {
		if c.Cancel != 0 {
			return s.CancelJob(e, c.Cancel)
		}
		t, err := s.Jobs(e)
		return errors.Join(err, c.print(e, orElse(t, "nothing is running on this cube")))
	})
}

type logCommand struct {
	Cube string `arg:"" file:"" help:"The cube."`
	formatFlag
}

func (c logCommand) Run(e *env) error {
	return e.with(c.Cube, action.Read, func(s *action.Session) error {
		t, err := s.Log(e)
		if err != nil {
			return err
		}
		return c.print(e, orElse(t, "no change is logged"))
	})
}
