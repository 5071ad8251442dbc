package remote

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

// serverOptions checks the address and the access, and listens nowhere yet.
func (a Access) serverOptions(address string) (*server.Options, error) {
	host, portText, err := net.SplitHostPort(address)
	port, portErr := strconv.ParseUint(portText, 10, 16)
	if err != nil || portErr != nil {
		return nil, errors.New("--listen takes a host and a port, such as 127.0.0.1:4222, or :4222 for every interface")
	}
	if err := a.check(); err != nil {
		return nil, err
	}
	if a.CredsFile != "" {
		return nil, errors.New("--creds is for an existing cluster; --listen needs a token, or a user and a password")
	}
	options := &server.Options{
		Host: host, Port: cmp.Or(int(port), server.RANDOM_PORT), JetStream: true, NoSigs: true,
		Authorization: a.Token, Username: a.User, Password: a.Password,
		// The defaults of two seconds are too few for a machine whose cores are all executing.
		AuthTimeout: 10, TLSTimeout: 10,
	}
	config, err := a.tls()
	if config == nil {
		return options, err
	}
	if a.CertFile == "" {
		return nil, errors.New("with --listen, --tls-ca checks the workers' certificates, and needs --tls-cert and --tls-key too")
	}
	if config.ClientCAs, config.RootCAs = config.RootCAs, nil; config.ClientCAs != nil {
		config.ClientAuth, options.TLSVerify = tls.RequireAndVerifyClientCert, true
	}
	options.TLSConfig = config
	return options, nil
}

// embedded is a NATS server in this process. It keeps its streams in memory,
// since the cube is the only record that a restart needs.
type embedded struct {
	*server.Server
	folder string
}

func listen(options *server.Options, tell func(string)) (e *embedded, err error) {
	e = &embedded{}
	if e.folder, err = os.MkdirTemp("", "srmlab-nats-"); err != nil {
		return nil, err
	}
	// JetStream wants a folder only to start in, and this way a killed run leaves none behind.
	defer os.RemoveAll(e.folder)
	options.StoreDir = e.folder
	if e.Server, err = server.NewServer(options); err != nil {
		return nil, err
	}
	log := &serverLog{tell: tell, fatal: make(chan string, 1)}
	e.SetLogger(log, false, false)
	e.Start()
	for deadline := time.Now().Add(time.Minute); !e.ReadyForConnections(50 * time.Millisecond); {
		if len(log.fatal) > 0 || time.Now().After(deadline) {
			e.stop()
			log.Fatalf("the server did not start")
			return nil, fmt.Errorf("%s; choose another address for --listen", <-log.fatal)
		}
	}
	bound, scheme := e.Addr().(*net.TCPAddr), "tls"
	if options.TLSConfig == nil {
		if scheme = "nats"; !bound.IP.IsLoopback() {
			tell("warning: listening without TLS, so the credentials, sources and answers travel in the clear; give --tls-cert and --tls-key")
		}
	}
	host := options.Host
	if bound.IP.IsUnspecified() {
		host, _ = os.Hostname()
	}
	flags := "--token-file FILE"
	if options.Authorization == "" {
		flags = "--user NAME --password-file FILE"
	}
	if options.TLSVerify {
		flags += " --tls-cert FILE --tls-key FILE"
	}
	tell(fmt.Sprintf("listening; start workers with: srmlab worker %s://%s %s", scheme, net.JoinHostPort(host, strconv.Itoa(bound.Port)), flags))
	return e, nil
}

func (e *embedded) stop() {
	e.Shutdown()
	e.WaitForShutdown()
	_ = os.RemoveAll(e.folder) // it is empty, if it is there at all
}

// serverLog passes on the little that a user can act on, in words that hold nothing of a client's.
type serverLog struct {
	tell               func(string)
	fatal              chan string
	refused, handshake sync.Once
}

func (l *serverLog) Fatalf(format string, args ...any) {
	select {
	case l.fatal <- fmt.Sprintf(format, args...):
	default:
	}
}

func (l *serverLog) Errorf(format string, args ...any) {
	switch text := fmt.Sprintf(format, args...); {
	case strings.Contains(text, "authentication error"):
		l.refused.Do(func() { l.tell("warning: a connection with wrong credentials was refused") })
	case strings.Contains(text, "TLS handshake error"):
		l.handshake.Do(func() { l.tell("warning: a connection failed its TLS handshake") })
	}
}

func (*serverLog) Noticef(string, ...any) {}
func (*serverLog) Warnf(string, ...any)   {}
func (*serverLog) Debugf(string, ...any)  {}
func (*serverLog) Tracef(string, ...any)  {}
