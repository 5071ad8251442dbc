package ssh

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"charm.land/ssh"
	"charm.land/wish/v2"
	"github.com/anmitsu/go-shlex"
	gossh "golang.org/x/crypto/ssh"

	"srmlab/ui/internal/action"
)

const (
	// handshakeTime is how long a client has to prove its key.
	handshakeTime = 20 * time.Second
	// maxInput bounds all that one session sends, in bytes, since a paste is held until it ends.
	maxInput = 32 << 20
	// partingTime is how long sessions get to restore their terminals when the server stops.
	partingTime = 2 * time.Second
)

// Server says how guests are served.
type Server struct {
	// Address is on loopback unless it names a host.
	Address                 string
	AuthorizedKeys, HostKey string
	// Connections bounds the connections, and also the sessions on all of them.
	Connections int
	// Idle ends a workbench in which nothing was typed for so long.
	Idle        time.Duration
	QueryTime   time.Duration
	QueryMemory int64
	Log         func(format string, args ...any)
}

// Serve takes guests until the context ends.
func (s Server) Serve(ctx context.Context, handle Handler) error {
	guests, err := readKeys(s.AuthorizedKeys)
	if err == nil && len(guests) == 0 {
		err = fmt.Errorf("%s holds no key; add the content of a .pub file to it", s.AuthorizedKeys)
	}
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(s.HostKey), 0o700); err != nil {
		return err
	}
	var all visits
	sessions, connections := make(slots, s.Connections), make(slots, s.Connections)
	srv, err := wish.NewServer(wish.WithHostKeyPath(s.HostKey), wish.WithVersion("srmlab"), wish.WithPublicKeyAuth(s.knows),
		// A silent connection goes a little after its workbench would have.
		wish.WithIdleTimeout(s.Idle+time.Minute), sessionsOnly(ctx, action.ErrLeft, func(ssh.Context) func() { return sessions.take() }),
		wish.WithMiddleware(func(ssh.Handler) ssh.Handler {
			return func(session ssh.Session) {
				if all.enter() {
					defer all.running.Done()
					_ = session.Exit(s.visit(session, handle)) // the client may have gone
				}
			}
		}))
	if err != nil {
		return fmt.Errorf("the host key %s: %w", s.HostKey, err)
	}
	srv.HandshakeTimeout = handshakeTime
	srv.ConnCallback = func(connection ssh.Context, conn net.Conn) net.Conn {
		leave := connections.take()
		if leave == nil {
			s.Log("%s is turned away, at the limit of %d connections", conn.RemoteAddr(), s.Connections)
			// A client shows what comes before the server's version when it is verbose.
			_, _ = io.WriteString(conn, "srmlab: this server has reached its limit of connections\r\n")
			return nil
		}
		context.AfterFunc(connection, leave)
		return conn
	}
	listener, err := net.Listen("tcp", onLoopback(s.Address))
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	s.Log("listening on %s, with the host key %s", listener.Addr(), gossh.FingerprintSHA256(srv.HostSigners[0].PublicKey()))
	failed := make(chan error, 1)
	go func() { failed <- closedByUs(srv.Serve(listener)) }()
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	all.close()
	late := time.AfterFunc(partingTime, func() { _ = srv.Close() })
	defer late.Stop()
	all.running.Wait()
	_, _ = srv.Close(), listener.Close() // either may be closed already
	return err
}

func onLoopback(address string) string {
	if port := strings.TrimPrefix(address, ":"); !strings.Contains(port, ":") {
		return "127.0.0.1:" + port
	}
	return address
}

// slots counts something up to its capacity.
type slots chan struct{}

// take returns the function that gives the slot back, or nil if there is none.
func (s slots) take() func() {
	select {
	case s <- struct{}{}:
		return sync.OnceFunc(func() { <-s })
	default:
		return nil
	}
}

// find reads the file each time, so that a change to it applies to the next session.
func (s Server) find(key ssh.PublicKey) (guest, bool) {
	guests, err := readKeys(s.AuthorizedKeys)
	if err != nil {
		s.Log("nobody is let in: %v", err)
	}
	g, known := guests[gossh.FingerprintSHA256(key)]
	return g, known
}

func (s Server) knows(connection ssh.Context, key ssh.PublicKey) bool {
	_, known := s.find(key)
	if !known {
		s.Log("%s offers the unknown key %s", connection.RemoteAddr(), gossh.FingerprintSHA256(key))
	}
	return known
}

// heeded are the variables of a guest that say something about their terminal.
var heeded = regexp.MustCompile(`^(TERM|COLORTERM|NO_COLOR|SRMLAB_THEME)=[\w.+-]{0,64}$`)

func (s Server) visit(session ssh.Session, handle Handler) int {
	c, given := session.Context().(*channel), session.Environ()
	ctx, end := context.WithCancelCause(c.ended)
	defer end(nil)
	in := &input{from: session, end: end}
	v := &Visit{In: in, Out: session, Err: session.Stderr()}
	if c.pty != nil {
		screen := &Terminal{struct {
			io.Reader
			io.Writer
		}{in, session}, sizeOf(c.pty.Window)}
		v.In, v.Out, v.Err, v.Resized, given = screen, screen, screen, follow(c.resizes), append(given, "TERM="+c.pty.Term)
	}
	for _, pair := range given {
		if heeded.MatchString(pair) {
			v.Env = append(v.Env, pair)
		}
	}
	g, known := s.find(session.PublicKey())
	var err error
	if v.Args, err = shlex.Split(session.RawCommand(), true); err != nil || !known {
		fmt.Fprintln(v.Err, "srmlab:", map[bool]string{true: "the command has a quote that is not closed", false: "your key is no longer allowed"}[known])
		return 2
	}
	if c.pty != nil {
		idle := fmt.Errorf("%w: nothing was typed for %s, which is this server's limit", action.ErrLeft, s.Idle)
		in.timer, in.idle = time.AfterFunc(s.Idle, func() { end(idle) }), s.Idle
		defer in.timer.Stop()
	}
	v.Caller = action.Caller{Name: g.name, Guest: g.role, QueryTime: s.QueryTime, QueryMemory: s.QueryMemory}
	s.Log("%s (%s, from %s) starts: %.200s", g.name, g.role, session.RemoteAddr(), strings.Join(v.Args, " ")+map[bool]string{true: "the workbench"}[len(v.Args) == 0])
	status := handle(ctx, v)
	if cause := context.Cause(ctx); errors.Is(cause, action.ErrLeft) {
		fmt.Fprintln(v.Err, "srmlab:", cause)
	} else if cause != nil {
		fmt.Fprintln(v.Err, "srmlab: the server has stopped")
	}
	s.Log("%s ends with status %d", g.name, status)
	return status
}

// input holds a guest's session to its limits.
type input struct {
	from  io.Reader
	read  int
	timer *time.Timer
	idle  time.Duration
	end   context.CancelCauseFunc
}

func (in *input) Read(p []byte) (int, error) {
	n, err := in.from.Read(p)
	if in.timer != nil && n > 0 {
		in.timer.Reset(in.idle)
	}
	if in.read += n; in.read > maxInput {
		err = fmt.Errorf("%w: more than %d MiB were sent, which is the limit", action.ErrLeft, maxInput>>20)
		in.end(err)
		return 0, err
	}
	return n, err
}
