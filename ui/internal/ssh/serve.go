package ssh

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"charm.land/ssh"
	"charm.land/wish/v2"
	gossh "golang.org/x/crypto/ssh"

	"srmlab/cube/lazy"
	"srmlab/ui/internal/action"
)

const (
	// handshakeTime is how long a client has to prove its key.
	handshakeTime = 20 * time.Second
	// maxInput bounds all that one session sends, in bytes, since a paste is held until it ends.
	maxInput = 32 << 20
	// latecomers is how many connections may be open beyond the limit. Only one that has got in can be told why it gets no session.
	latecomers = 32
	// keyPace is how often an open session's key is looked up again.
	keyPace = 500 * time.Millisecond
	// partingTime is how long sessions get to restore their terminals when the server stops.
	partingTime = 2 * time.Second
)

// Server says how guests are served.
type Server struct {
	// Address is on loopback unless it names a host.
	Address                 string
	AuthorizedKeys, HostKey string
	// Connections bounds the sessions, of which a connection usually has one.
	Connections int
	// Idle ends a workbench in which nothing was typed for so long.
	Idle        time.Duration
	QueryTime   time.Duration
	QueryMemory int64
	Log         func(format string, args ...any)
	// Redact returns a command line as the log may have it.
	Redact func(line string) string

	keys *keyFile
}

// Serve takes guests until the context ends.
func (s Server) Serve(ctx context.Context, handle Handler) error {
	s.keys = &keyFile{path: s.AuthorizedKeys}
	guests, err := s.keys.current()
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
	sessions, connections := make(slots, s.Connections), make(slots, s.Connections+latecomers)
	srv, err := wish.NewServer(wish.WithHostKeyPath(s.HostKey), wish.WithVersion("srmlab"), wish.WithPublicKeyAuth(s.knows),
		// A silent connection goes a little after its workbench would have.
		wish.WithIdleTimeout(s.Idle+time.Minute),
		all.sessionsOnly(ctx, action.ErrLeft, sessions, func(session ssh.Session) int { return s.visit(session, handle) }))
	if err != nil {
		return fmt.Errorf("the host key %s: %w", s.HostKey, err)
	}
	srv.HandshakeTimeout = handshakeTime
	srv.ConnCallback = func(connection ssh.Context, conn net.Conn) net.Conn {
		leave := connections.take()
		if leave == nil {
			s.Log("%s is turned away, at the limit of %d connections", conn.RemoteAddr(), s.Connections)
			// A client shows what comes before the server's version when it is verbose.
			_, _ = io.WriteString(conn, "srmlab: "+sessions.refusal()+"\r\n")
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

// onLoopback completes an address that lacks its host or its port.
func onLoopback(address string) string {
	host, port, err := net.SplitHostPort(address)
	switch {
	case err == nil:
	case strings.Trim(address, "0123456789") == "":
		port = address
	default:
		host = strings.Trim(address, "[]")
	}
	return net.JoinHostPort(cmp.Or(host, "127.0.0.1"), cmp.Or(port, "2222"))
}

func (s Server) find(key ssh.PublicKey) (g guest, known bool, err error) {
	guests, err := s.keys.current()
	g, known = guests[gossh.FingerprintSHA256(key)]
	return g, known, err
}

func (s Server) knows(connection ssh.Context, key ssh.PublicKey) bool {
	_, known, err := s.find(key)
	if err != nil {
		s.Log("nobody is let in: %v", err)
	} else if !known {
		s.Log("%s offers the unknown key %s", connection.RemoteAddr(), gossh.FingerprintSHA256(key))
	}
	return known
}

// whileAllowed ends a session whose key has left the file or lost rights. It looks
// twice, since an editor may be saving, and a mistyped line throws nobody out.
func (s Server) whileAllowed(ctx context.Context, key ssh.PublicKey, role action.Role, end context.CancelCauseFunc) {
	for misses := 0; misses < 2; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(keyPace):
		}
		if g, _, err := s.find(key); g.role < role && (err == nil || errors.Is(err, fs.ErrNotExist)) {
			misses++
		} else {
			misses = 0
		}
	}
	end(fmt.Errorf("%w: your key no longer has the role %s", action.ErrLeft, role))
}

// heeded are the variables of a guest that say something about their terminal.
var heeded = lazy.Regexp(`^(TERM|COLORTERM|NO_COLOR|SRMLAB_THEME)=[\w.+-]{0,64}$`)

func (s Server) visit(session ssh.Session, handle Handler) int {
	c, given := session.Context().(*channel), session.Environ()
	ctx, end := context.WithCancelCause(c.ended)
	defer end(nil)
	in := &input{from: session, end: end}
	v := &Visit{Line: session.RawCommand(), In: in, Out: session, Err: session.Stderr()}
	if c.pty != nil {
		screen := &Terminal{struct {
			io.Reader
			io.Writer
		}{in, session}, sizeOf(c.pty.Window)}
		v.In, v.Out, v.Err, v.Resized, given = screen, screen, screen, follow(c.resizes), append(given, "TERM="+c.pty.Term)
	}
	for _, pair := range given {
		if heeded().MatchString(pair) {
			v.Env = append(v.Env, pair)
		}
	}
	g, known, _ := s.find(session.PublicKey())
	if !known {
		fmt.Fprintln(v.Err, "srmlab: your key is no longer allowed")
		return 1
	}
	go s.whileAllowed(ctx, session.PublicKey(), g.role, end)
	if c.pty != nil {
		idle := fmt.Errorf("%w: nothing was typed for %s, which is this server's limit", action.ErrLeft, s.Idle)
		in.timer, in.idle = time.AfterFunc(s.Idle, func() { end(idle) }), s.Idle
		defer in.timer.Stop()
	}
	v.Caller = action.Caller{Name: g.name, Guest: g.role, QueryTime: s.QueryTime, QueryMemory: s.QueryMemory}
	s.Log("%s (%s, from %s) starts: %.200s", g.name, g.role, session.RemoteAddr(), cmp.Or(s.Redact(v.Line), "the workbench"))
	status := handle(ctx, v)
	if cause := context.Cause(ctx); cause != nil {
		if status = 1; !errors.Is(cause, action.ErrLeft) {
			cause = errors.New("the server has stopped")
		}
		fmt.Fprintln(v.Err, "srmlab:", cause)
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
