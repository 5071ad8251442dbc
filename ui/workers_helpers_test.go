package ui_test

import (
	"bytes"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"math/big"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

const farmToken = "open-sesame-4711"

// farm is an arena whose cube has a twin, local.srh, to run without workers.
type farm struct{ arena }

func newFarm(t *testing.T, calls string, systems pythonSystems, files ...string) farm {
	t.Helper()
	f := farm{newArena(t, calls, systems, files...)}
	f.env = append(f.env, "SRMLAB_NATS_TOKEN="+farmToken)
	f.allCores()
	f.twin("local.srh")
	return f
}

func (f farm) twin(name string) {
	f.Helper()
	data, err := os.ReadFile(f.path(arenaCube))
	if err != nil {
		f.Fatal(err)
	}
	f.write(name, string(data))
}

// with returns the farm with more variables in its environment.
func (f farm) with(env ...string) farm {
	return farm{arena{&lab{TB: f.TB, dir: f.dir, env: append(f.env[:len(f.env):len(f.env)], env...)}}}
}

// stored lists every observation that a cube holds, so a doubled or stale one shows too.
func (f farm) stored(cube string) string {
	f.Helper()
	rows, _ := f.run("sql", cube, "--format", "csv", `SELECT s.name, t.name, repetition, step, outcome, md5(v.text), stale, runtime, limits, printed, changed
		FROM srm_observation o JOIN srm_system s ON s.id = o.system JOIN srm_test t ON t.id = o.test
		JOIN srm_output v ON v.id = o.output JOIN srm_setup u ON u.id = o.setup ORDER BY ALL`)
	return rows
}

func (f farm) equalsLocal(cubes ...string) {
	f.Helper()
	want := f.stored("local.srh")
	for _, cube := range cubes {
		if got := f.stored(cube); got != want || strings.Count(got, "\n") < 2 {
			f.Errorf("%s holds\n%s\nand a local run\n%s", cube, got, want)
		}
	}
}

// daemon is a program that runs beside the test.
type daemon struct {
	testing.TB
	cmd    *exec.Cmd
	ended  chan struct{}
	stdout bytes.Buffer

	mutex  sync.Mutex
	stderr bytes.Buffer
}

func startDaemon(t testing.TB, cmd *exec.Cmd) *daemon {
	t.Helper()
	d := &daemon{TB: t, cmd: cmd, ended: make(chan struct{})}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &d.stdout, d, time.Second
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = cmd.Wait()
		close(d.ended)
	}()
	t.Cleanup(func() {
		if d.end(syscall.SIGTERM); t.Failed() {
			t.Logf("%s said:\n%s", cmd.Args[1:], d.said())
		}
	})
	return d
}

func (f farm) coordinate(cube string, flags ...string) *daemon {
	return startDaemon(f, f.command(append([]string{"run", cube, "--format", "json"}, flags...)...))
}

func (f farm) worker(url string, flags ...string) *daemon {
	return startDaemon(f, f.command(append([]string{"worker", url, "--languages", "python"}, flags...)...))
}

func (d *daemon) Write(text []byte) (int, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.stderr.Write(text)
}

func (d *daemon) said() string {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.stderr.String()
}

func pollUntil(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(90 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

func (d *daemon) isOver() bool {
	select {
	case <-d.ended:
		return true
	default:
		return false
	}
}

// says waits for a text on standard error, and returns the rest of its line.
func (d *daemon) says(text string) string {
	d.Helper()
	pollUntil(d, text, func() bool { return d.isOver() || strings.Contains(d.said(), text) })
	_, rest, found := strings.Cut(d.said(), text)
	if !found {
		d.Fatalf("%s ended without saying %q", d.cmd.Args[1:], text)
	}
	rest, _, _ = strings.Cut(rest, "\n")
	return rest
}

func (d *daemon) url() string {
	return strings.Fields(d.says("start workers with: srmlab worker "))[0]
}

func (d *daemon) status() int {
	d.Helper()
	pollUntil(d, "the end of "+strings.Join(d.cmd.Args[1:], " "), d.isOver)
	return d.cmd.ProcessState.ExitCode()
}

func (d *daemon) end(signal syscall.Signal) int {
	d.Helper()
	_ = d.cmd.Process.Signal(signal) // it may have ended already
	return d.status()
}

// counts waits for a run to succeed.
func (d *daemon) counts() (counts runCounts) {
	d.Helper()
	if status := d.status(); status != 0 || json.Unmarshal(d.stdout.Bytes(), &counts) != nil {
		d.Fatalf("the run ended with %d and printed %q", status, d.stdout.String())
	}
	return counts
}

// certify writes NAME.pem and NAME.key, a certificate for 127.0.0.1 that is its own authority.
func (f farm) certify(name string) {
	f.Helper()
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true,
	}
	template.Subject.CommonName = name
	certificate, err := x509.CreateCertificate(nil, template, template, public, private)
	if err != nil {
		f.Fatal(err)
	}
	key, _ := x509.MarshalPKCS8PrivateKey(private)
	f.write(name+".pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})),
		name+".key", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
}

// startCluster stands for a NATS server that somebody else runs.
func startCluster(t testing.TB, options *server.Options) *server.Server {
	t.Helper()
	options.Host, options.Port, options.NoSigs, options.StoreDir = "127.0.0.1", server.RANDOM_PORT, true, t.TempDir()
	s, err := server.NewServer(options)
	if err != nil {
		t.Fatal(err)
	}
	s.Start()
	t.Cleanup(func() {
		s.Shutdown()
		s.WaitForShutdown()
	})
	if !s.ReadyForConnections(time.Minute) {
		t.Fatal("the server did not start")
	}
	return s
}
