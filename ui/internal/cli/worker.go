package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"srmlab/runner"
	"srmlab/runner/remote"
)

type workerCommands struct {
	Worker workerCommand `cmd:"" help:"Execute the batches of runs on other machines, until interrupted."`
}

// accessFlags are shared by coordinators and workers.
type accessFlags struct {
	Token        string `group:"Workers" host:"" secret:"" env:"SRMLAB_NATS_TOKEN" placeholder:"TEXT" help:"The shared token. Other users can see a command line, so prefer the variable or a file."`
	TokenFile    string `group:"Workers" host:"" file:"" placeholder:"FILE" help:"A file that holds the token."`
	User         string `group:"Workers" host:"" env:"SRMLAB_NATS_USER" placeholder:"NAME" help:"A user, in place of a token."`
	Password     string `group:"Workers" host:"" secret:"" env:"SRMLAB_NATS_PASSWORD" placeholder:"TEXT" help:"The user's password. Prefer the variable or a file."`
	PasswordFile string `group:"Workers" host:"" file:"" placeholder:"FILE" help:"A file that holds the password."`
	Creds        string `group:"Workers" host:"" file:"" env:"SRMLAB_NATS_CREDS" placeholder:"FILE" help:"A NATS credentials file, for an existing cluster."`
	TLSCert      string `group:"Workers" host:"" file:"" name:"tls-cert" placeholder:"FILE" help:"This side's certificate, in PEM."`
	TLSKey       string `group:"Workers" host:"" file:"" name:"tls-key" placeholder:"FILE" help:"The certificate's key."`
	TLSCA        string `group:"Workers" host:"" file:"" name:"tls-ca" placeholder:"FILE" help:"The authority that must have signed the other side's certificate."`
}

func (f accessFlags) access() (a remote.Access, err error) {
	a = remote.Access{User: f.User, CredsFile: f.Creds, CertFile: f.TLSCert, KeyFile: f.TLSKey, CAFile: f.TLSCA}
	if a.Token, err = secret(f.Token, f.TokenFile); err == nil {
		a.Password, err = secret(f.Password, f.PasswordFile)
	}
	return a, err
}

// secret returns the one line of the file, if one is named, or else the text.
func secret(text, file string) (string, error) {
	const limit = 1024
	if file == "" {
		return text, nil
	}
	f, err := os.Open(file)
	if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, limit+1))
	text = strings.TrimSpace(strings.TrimPrefix(string(data), "\uFEFF"))
	if err == nil && (text == "" || len(data) > limit || strings.ContainsAny(text, "\r\n\x00") || !utf8.ValidString(text)) {
		err = fmt.Errorf("%s must hold the secret alone, as one line of UTF-8 of up to %d bytes", file, limit)
	}
	return text, err
}

// remoteFlags make a run the coordinator of workers.
type remoteFlags struct {
	Listen   address  `group:"Workers" host:"" secret:"url" xor:"server" placeholder:"ADDR" help:"Hand the cells to workers, which connect to this host:port. This machine then executes only if --jobs is given."`
	Nats     address  `group:"Workers" host:"" secret:"url" xor:"server" placeholder:"URL" help:"The same, through an existing NATS cluster with JetStream."`
	Patience duration `group:"Workers" host:"" placeholder:"D" help:"How long a silent worker keeps its batch (15s)."`
	accessFlags
}

// address refuses to be empty, as from a variable that is not set, since the cells would then quietly run here.
type address string

func (a *address) UnmarshalText(text []byte) error {
	if *a = address(text); strings.TrimSpace(string(text)) == "" {
		return errors.New("it is empty; give an address, or leave the flag out to execute on this machine")
	}
	return nil
}

// coordinator returns nil for a local run.
func (f remoteFlags) coordinator() (runner.Remote, error) {
	if f.Listen == "" && f.Nats == "" {
		return nil, nil
	}
	access, err := f.access()
	if err != nil {
		return nil, err
	}
	c := &remote.Coordinator{Listen: string(f.Listen), URL: string(f.Nats), Access: access, Patience: time.Duration(f.Patience)}
	if err := c.Check(); err != nil {
		return nil, usageError{err}
	}
	return c, nil
}

// narrate prints a coordinator's news in place of the progress bar, which the next commit draws again.
func (e *env) narrate(r runner.Remote, bar *progressLine) {
	if c, ok := r.(*remote.Coordinator); ok {
		c.Tell = func(text string) { bar.interrupt(func() { e.tell("%s", text) }) }
	}
}

// newsOf returns a coordinator's news, or nil. It drops what is not read, so that a run never waits for a screen.
func newsOf(r runner.Remote) <-chan string {
	c, ok := r.(*remote.Coordinator)
	if !ok {
		return nil
	}
	news := make(chan string, 16)
	c.Tell = func(text string) {
		select {
		case news <- text:
		default:
		}
	}
	return news
}

type workerCommand struct {
	URL       string   `arg:"" host:"" secret:"url" help:"The coordinator's address or the cluster's, such as nats://host:4222 or tls://host:4222."`
	Jobs      int      `placeholder:"N" help:"Sheets to run at once. By default one for each core."`
	Name      string   `help:"What coordinators call this worker. By default the host's name."`
	Languages []string `enum:"python,java,javascript,go" placeholder:"python,java" help:"Take only these, of python, java, javascript and go. By default all that have a runtime here."`
	programFlags
	NoSandbox bool `host:"" help:"Run the systems unconfined, which gives every coordinator your files and network."`
	accessFlags
}

func (c workerCommand) Run(e *env) error {
	if _, err := (executionFlags{machineFlags: machineFlags{Jobs: c.Jobs}}).options(); err != nil {
		return err
	}
	access, err := c.access()
	if err != nil {
		return err
	}
	w := remote.Worker{URL: c.URL, Access: access, Tell: func(text string) { e.tell("%s", text) }, Machine: runner.Machine{
		Name: c.Name, Jobs: c.Jobs, Languages: c.Languages, NoSandbox: c.NoSandbox,
		Commands: c.commands(),
	}}
	if err := w.Check(); err != nil {
		return usageError{err}
	}
	// An interruption is how a worker is meant to end.
	if err := w.Work(e); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}
