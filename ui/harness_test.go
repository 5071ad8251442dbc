package ui_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// These tests drive the real program, which is built once.

var binaryFolder string

// ownEnvironment is for the go command, whose settings lie under XDG_CONFIG_HOME too.
var ownEnvironment = os.Environ()

func TestMain(m *testing.M) {
	var err error
	if binaryFolder, err = os.MkdirTemp("", "srmlab-test-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaryFolder)
	// The developer's own config, history and colours stay out of the tests.
	for name, value := range map[string]string{
		"XDG_CONFIG_HOME": filepath.Join(binaryFolder, "config"), "XDG_STATE_HOME": filepath.Join(binaryFolder, "state"),
		"SRMLAB_CONFIG": "", "SRMLAB_THEME": "", "NO_COLOR": "",
		"GOGC": "400", // thousands of short processes need not collect while they start
	} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	flag.Parse()
	if err := economise(); err != nil {
		panic(err)
	}
	m.Run()
}

var build = sync.OnceValues(func() (string, error) {
	path := filepath.Join(binaryFolder, "srmlab")
	cmd := exec.Command("go", "build", "-ldflags=-s -w", "-o", path, "srmlab")
	cmd.Env = ownEnvironment
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return path, nil
})

func binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// unavailable skips a test that lacks something, except in CI, which must have it all.
func unavailable(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("CI needs %s", what)
	}
	t.Skipf("this test needs %s", what)
}

var long = flag.Bool("long", false, "also run the slowest tests, and every case of the others")

// onlyIfLong keeps a slow test out of the usual run, which must stay well within go test's ten minutes.
func onlyIfLong(t testing.TB) {
	t.Helper()
	if !*long {
		t.Skip("this test is slow; -long runs it")
	}
}

func needProgram(t testing.TB, name string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		unavailable(t, name)
	}
}

// shared returns the path of a file in the shared data, which lies beside the checkout.
func shared(t testing.TB, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("..", "..", "shared", "data", name))
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		unavailable(t, "the shared data in ../shared/data")
	}
	return path
}

// lab is an empty working folder in which to run srmlab.
type lab struct {
	testing.TB
	dir string
	env []string
}

func newLab(t testing.TB) *lab { return &lab{TB: t, dir: t.TempDir()} }

// frugal spares each command a version manager's shim and a second set of runtimes, which cost more than a small study does.
func (l *lab) frugal() *lab {
	l.env = append(l.env, "GOMAXPROCS=1", "SRMLAB_PYTHON="+realPython())
	return l
}

func (l *lab) path(name string) string { return filepath.Join(l.dir, name) }

// write makes files, given as name and content in turn.
func (l *lab) write(files ...string) {
	l.Helper()
	for i := 0; i < len(files); i += 2 {
		path := l.path(files[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			l.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(files[i+1]), 0o644); err != nil {
			l.Fatal(err)
		}
	}
}

func (l *lab) command(args ...string) *exec.Cmd {
	l.Helper()
	cmd := exec.Command(binary(l), args...)
	cmd.Dir, cmd.Env = l.dir, append(os.Environ(), l.env...)
	return cmd
}

// try runs a command that may fail.
func (l *lab) try(args ...string) (stdout, stderr string, status int) {
	l.Helper()
	var out, errs bytes.Buffer
	cmd := l.command(args...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		l.Fatal(err)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

// run runs a command that must succeed.
func (l *lab) run(args ...string) (stdout, stderr string) {
	l.Helper()
	stdout, stderr, status := l.try(args...)
	if status != 0 {
		l.Fatalf("srmlab %s: exit %d: %s", strings.Join(args, " "), status, stderr)
	}
	return stdout, stderr
}

// fails runs a command that must exit with 1, and say each of want.
func (l *lab) fails(args []string, want ...string) {
	l.Helper()
	_, stderr, status := l.try(args...)
	for _, text := range want {
		if status != 1 || !strings.Contains(stderr, text) {
			l.Errorf("srmlab %s: exit %d with %q, want exit 1 with %q", strings.Join(args, " "), status, stderr, text)
		}
	}
}

// decode runs a command with --format json.
func decode[T any](l *lab, args ...string) (result T) {
	l.Helper()
	stdout, _ := l.run(append(args, "--format", "json")...)
	if err := json.Unmarshal([]byte(stdout), &result); err != nil {
		l.Fatalf("srmlab %s: %v in %.200q", strings.Join(args, " "), err, stdout)
	}
	return result
}

type systemRow struct {
	Abstraction, System, Label, Verdict string
	Sample, Cluster, Matches, Expected  int
}

type clusterRow struct {
	Abstraction   string
	Cluster, Size int
}

type cellRow struct {
	Abstraction, Test, System, Outcome, Value, Call, Expected, Verdict, Printed, Changed string
	Row, Repetition                                                                      int
}

type runCounts struct{ Executed, Reused, Skipped int }

func (l *lab) systems(args ...string) []systemRow {
	l.Helper()
	return decode[[]systemRow](l, append([]string{"systems"}, args...)...)
}

func (l *lab) clusters(args ...string) []clusterRow {
	l.Helper()
	return decode[[]clusterRow](l, append([]string{"clusters"}, args...)...)
}

func (l *lab) matrix(args ...string) []cellRow {
	l.Helper()
	return decode[[]cellRow](l, append([]string{"matrix"}, args...)...)
}

func (l *lab) execute(args ...string) runCounts {
	l.Helper()
	needProgram(l, "python3")
	return decode[runCounts](l, append([]string{"run"}, args...)...)
}
