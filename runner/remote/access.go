package remote

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"
)

// Access is the credentials and certificates of either side. The names of files end in File.
type Access struct {
	Token, User, Password string
	// CredsFile is a NATS user's JWT and seed, for a cluster.
	CredsFile string
	// CertFile and KeyFile identify this side, and CAFile vouches for the other.
	CertFile, KeyFile, CAFile string
}

// String keeps the secrets out of anything that prints an Access.
func (Access) String() string { return "(credentials)" }

var errNoCredentials = errors.New("credentials are required: put a token in SRMLAB_NATS_TOKEN or --token-file, " +
	"give --user with SRMLAB_NATS_PASSWORD or --password-file, or give --creds for a cluster")

func (a Access) check() error {
	kinds := slices.DeleteFunc([]string{a.Token, a.User + a.Password, a.CredsFile}, func(s string) bool { return s == "" })
	switch {
	case len(kinds) == 0:
		return errNoCredentials
	case len(kinds) > 1:
		return errors.New("there are several kinds of credentials, in flags or SRMLAB_NATS_ variables; keep one of a token, a user and --creds")
	case (a.User == "") != (a.Password == ""):
		return errors.New("a user and a password go together; give --user, and SRMLAB_NATS_PASSWORD or --password-file")
	}
	if a.CredsFile != "" {
		text, err := os.ReadFile(a.CredsFile)
		if err != nil {
			return fmt.Errorf("--creds: %w", err)
		}
		if _, err := nkeys.ParseDecoratedUserNKey(text); err != nil {
			return fmt.Errorf("%s is not a NATS creds file, which holds a user's JWT and seed; a token goes in --token-file", a.CredsFile)
		}
	}
	_, err := a.tls()
	return err
}

// tls returns a client's configuration, or nil if no file is named.
func (a Access) tls() (*tls.Config, error) {
	if a.CertFile+a.KeyFile+a.CAFile == "" {
		return nil, nil
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if (a.CertFile == "") != (a.KeyFile == "") {
		return nil, errors.New("--tls-cert and --tls-key go together")
	}
	if a.CertFile != "" {
		pair, err := tls.LoadX509KeyPair(a.CertFile, a.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("%s and %s are not a certificate and its key, in PEM: %w", a.CertFile, a.KeyFile, err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	if a.CAFile != "" {
		text, err := os.ReadFile(a.CAFile)
		if err != nil {
			return nil, fmt.Errorf("--tls-ca: %w", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(text) {
			return nil, fmt.Errorf("%s holds no certificate in PEM", a.CAFile)
		}
	}
	return config, nil
}

// target is the servers to connect to. Its address holds no credentials, and so may be shown.
type target struct {
	Access
	address  string
	loopback bool
}

// at reads a list of URLs, and moves any credentials out of them.
func (a Access) at(urls string) (target, error) {
	t := target{Access: a, loopback: true}
	var addresses []string
	for text := range strings.SplitSeq(urls, ",") {
		if text = strings.TrimSpace(text); !strings.Contains(text, "://") {
			text = "nats://" + text
		}
		u, err := url.Parse(text)
		// The text is not repeated, since it may hold a password.
		if err != nil || u.Hostname() == "" || strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment != "" || u.Scheme != "nats" && u.Scheme != "tls" {
			return t, errors.New("the server's URL must look like nats://host:4222 or tls://host:4222")
		}
		port := cmp.Or(u.Port(), "4222")
		if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 {
			return t, errors.New("the port in the server's URL must be from 1 to 65535")
		}
		if password, has := u.User.Password(); has {
			t.User, t.Password = u.User.Username(), password
		} else if u.User != nil {
			t.Token = u.User.Username()
		}
		addresses = append(addresses, u.Scheme+"://"+net.JoinHostPort(u.Hostname(), port))
		t.loopback = t.loopback && isLoopback(u.Hostname())
	}
	t.address = strings.Join(addresses, ",")
	return t, t.check()
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// redial is the time between attempts to connect.
func (t target) redial() time.Duration {
	if t.loopback {
		return 50 * time.Millisecond
	}
	return 500 * time.Millisecond
}

// connect makes a connection that, once it stands, is restored for ever.
func (t target) connect(tell func(string), more ...nats.Option) (*nats.Conn, error) {
	options := []nats.Option{
		nats.Name("srmlab"), nats.MaxReconnects(-1), nats.IgnoreAuthErrorAbort(), nats.NoCallbacksAfterClientClose(),
		nats.ReconnectWait(t.redial()), nats.ReconnectJitter(t.redial()/5, t.redial()/5),
		nats.PingInterval(5 * time.Second), nats.MaxPingsOutstanding(3), nats.FlusherTimeout(20 * time.Second),
		// What was said during an outage is out of date after it.
		nats.ReconnectBufSize(-1),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { tell("warning: " + t.explain(err).Error()) }),
	}
	switch {
	case t.Token != "":
		options = append(options, nats.Token(t.Token))
	case t.User != "":
		options = append(options, nats.UserInfo(t.User, t.Password))
	default:
		options = append(options, nats.UserCredentials(t.CredsFile))
	}
	config, err := t.tls()
	if err != nil {
		return nil, err
	}
	if config != nil {
		options = append(options, nats.Secure(config))
	}
	conn, err := nats.Connect(t.address, append(options, more...)...)
	if err != nil {
		return nil, t.explain(err)
	}
	if _, err := conn.TLSConnectionState(); err != nil && !t.loopback {
		tell("warning: the connection to " + t.address + " has no TLS, so the credentials, sources and answers travel in the clear")
	}
	return conn, nil
}

func (t target) explain(err error) error {
	_, unverified := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, nats.ErrAuthorization) || strings.Contains(strings.ToLower(err.Error()), nats.AUTHORIZATION_ERR):
		return fmt.Errorf("%s refused the credentials; give the same ones as the server has", t.address)
	case unverified:
		return fmt.Errorf("%s: %w; name its authority with --tls-ca, and use a host name that its certificate lists", t.address, err)
	case strings.Contains(err.Error(), "remote error: tls"):
		return fmt.Errorf("%s refused this side's certificate (%w); give --tls-cert and --tls-key from the authority that it trusts", t.address, err)
	case errors.Is(err, nats.ErrSecureConnWanted):
		return fmt.Errorf("%s has no TLS; give the server --tls-cert and --tls-key", t.address)
	case errors.Is(err, nats.ErrNoInfoReceived):
		return fmt.Errorf("%s is not a NATS server; check the port", t.address)
	case errors.Is(err, nats.ErrPermissionViolation):
		return fmt.Errorf("%s: %w; the user must be allowed to publish and subscribe to srmlab.>, $JS.>, $O.> and _INBOX.>", t.address, err)
	}
	return fmt.Errorf("%s: %w", t.address, err)
}

// unreachable tells a server that is not there yet from one that refuses.
func unreachable(err error) bool {
	op, network := errors.AsType[*net.OpError](err)
	return network && op.Op != "remote error" || errors.Is(err, nats.ErrNoServers) || errors.Is(err, io.EOF) || errors.Is(err, nats.ErrTimeout)
}

// absence says why a server is unreachable, in words that stay the same from one attempt to the next.
func absence(err error) string {
	network, _ := errors.AsType[net.Error](err)
	_, unnamed := errors.AsType[*net.DNSError](err)
	switch {
	case unnamed:
		return "its host name cannot be resolved"
	case errors.Is(err, nats.ErrTimeout) || network != nil && network.Timeout():
		return "it does not answer"
	case errors.Is(err, nats.ErrNoServers): // the library's word for a refused connection
		return "nothing listens there"
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno.Error()
	}
	return "it closes the connection"
}
