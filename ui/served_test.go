package ui_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// served is srmlab serve on loopback, which OpenSSH's client visits.
type served struct {
	*lab
	process *exec.Cmd
	port    string
}

// The guests, by their keys' comments.
const viewer, editor, otherEditor, runnerGuest = "vera", "eddie", "edna", "rune"

// sharedLab has c.srh, with the executed abstraction gcd and the unexecuted slow, which takes a minute.
func sharedLab(t testing.TB) *lab {
	needProgram(t, "python3")
	needLandlock(t)
	l := newLab(t)
	l.env = []string{"SRMLAB_PYTHON=" + realPython(), "XDG_STATE_HOME=" + l.path("state")}
	var calls strings.Builder
	for n := range 600 {
		fmt.Fprintf(&calls, "slow(%d)\n", n)
	}
	l.write("gcd/calls.txt", "gcd(12, 18) -> 6\ngcd(-8, -12)\ngcd(0, 0)\n",
		"gcd/systems/euclid.py", "def gcd(a, b):\n    return gcd(b, a % b) if b else a\n",
		"gcd/systems/library.py", "import math\ndef gcd(a, b):\n    return math.gcd(a, b)\n",
		"slow/calls.txt", calls.String(), "slow/systems/sleeper.py", "import time\ndef slow(n):\n    time.sleep(0.1)\n    return n\n")
	l.run("import", "c.srh", "gcd", "slow")
	l.run("run", "c.srh", "-a", "gcd", "--python", realPython())
	return l.allCores()
}

// makeKeys makes each guest's key, one for a stranger, and the file that lets the guests in.
func (l *lab) makeKeys() {
	needProgram(l, "ssh")
	var lines string
	for name, role := range map[string]string{viewer: "", editor: "role=editor ", otherEditor: "role=editor ", runnerGuest: "role=runner ", "stranger": ""} {
		l.must("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", name, "-f", l.path(name))
		if name != "stranger" {
			lines += role + l.bytesOf(name+".pub")
		}
	}
	l.write("keys", lines)
}

var listening = regexp.MustCompile(`listening on 127\.0\.0\.1:(\d+)`)

// serve starts a server on c.srh, whose log is the file server.log.
func (l *lab) serve(flags ...string) *served {
	l.Helper()
	log, err := os.Create(l.path("server.log"))
	if err != nil {
		l.Fatal(err)
	}
	defer log.Close()
	s := &served{lab: l, process: l.command(append([]string{"serve", l.path("c.srh"), "--authorized-keys", l.path("keys"), "--listen", "0", "--jobs", "1"}, flags...)...)}
	s.process.Stderr = log
	if err := s.process.Start(); err != nil {
		l.Fatal(err)
	}
	l.Cleanup(s.stop)
	s.port = l.awaitPort()
	return s
}

func (l *lab) awaitPort() string {
	l.Helper()
	pollUntil(l, "the server's first line", func() bool { return strings.Contains(l.bytesOf("server.log"), "\n") })
	found := listening.FindStringSubmatch(l.bytesOf("server.log"))
	if found == nil {
		l.Fatalf("the server does not listen on loopback: %s", l.bytesOf("server.log"))
	}
	return found[1]
}

func (s *served) stop() {
	if s.process.ProcessState == nil {
		_ = s.process.Process.Signal(syscall.SIGTERM)
		if err := s.process.Wait(); err != nil {
			s.Errorf("the server: %v: %s", err, s.bytesOf("server.log"))
		}
	}
}

// options are those of ssh, scp and sftp that lead any host's name to the server. The first value of an option counts.
func (s *served) options(guest string, first ...string) []string {
	args := append([]string{"-F", "none", "-i", s.path(guest)}, first...)
	for _, option := range []string{
		"HostName=127.0.0.1", "Port=" + s.port, "HostKeyAlias=srmlab", "UserKnownHostsFile=" + s.path("known_hosts"), "GlobalKnownHostsFile=none",
		"StrictHostKeyChecking=accept-new", "IdentitiesOnly=yes", "IdentityAgent=none", "BatchMode=yes", "KexAlgorithms=curve25519-sha256",
	} {
		args = append(args, "-o", option)
	}
	return args
}

// outcome is how a program ended.
type outcome struct {
	stdout, stderr string
	status         int
}

func (l *lab) outcomeOf(cmd *exec.Cmd, input string) outcome {
	l.Helper()
	var out, errs bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &out, &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		l.Fatal(err)
	}
	return outcome{out.String(), errs.String(), cmd.ProcessState.ExitCode()}
}

func (s *served) client(guest, line string, options ...string) *exec.Cmd {
	return exec.Command("ssh", slices.Concat(s.options(guest, options...), []string{"HOST", line})...)
}

// ssh gives a command that may fail.
func (s *served) ssh(guest, line string, options ...string) outcome {
	s.Helper()
	return s.outcomeOf(s.client(guest, line, options...), "")
}

// does gives a command that must succeed, and returns its output.
func (s *served) does(guest, line string) string {
	s.Helper()
	got := s.ssh(guest, line)
	if got.status != 0 {
		s.Fatalf("%s: %s: exit %d: %s", guest, line, got.status, got.stderr)
	}
	return got.stdout
}

func (l *lab) wantRefusal(what string, got outcome, want string) {
	l.Helper()
	if got.status == 0 || !strings.Contains(got.stdout+got.stderr, want) {
		l.Errorf("%s: exit %d with %.400q, want a refusal with %q", what, got.status, got.stdout+got.stderr, want)
	}
}

func (l *lab) wantText(what, got string, want ...string) {
	l.Helper()
	for _, text := range want {
		if !strings.Contains(got, text) {
			l.Errorf("%s lacks %q: %.2000s", what, text, got)
		}
	}
}

// visit opens the workbench at 80×24.
func (s *served) visit(guest string, options ...string) *terminal {
	s.Helper()
	return s.inTerminal(80, 24, "ssh", append(s.options(guest, options...), "HOST")...)
}

type jobRow struct {
	Job, Done int
	By, State string
}

func (s *served) jobs() (jobs []jobRow) {
	s.Helper()
	if err := json.Unmarshal([]byte(s.does(viewer, "jobs --format json")), &jobs); err != nil {
		s.Fatal(err)
	}
	return jobs
}

// advances waits until the one job has done more than it has now, and returns it.
func (s *served) advances() jobRow {
	s.Helper()
	var first, now []jobRow
	pollUntil(s, "a job's progress", func() bool {
		if now = s.jobs(); len(first) == 0 {
			first = now
		}
		return len(now) == 1 && now[0].Done > first[0].Done
	})
	return now[0]
}

// signal sends a signal to the program in a terminal, which must be the lab's latest.
func (t *terminal) signal(signal syscall.Signal) {
	t.Helper()
	var pid int
	if _, err := fmt.Sscan(t.bytesOf("pid"), &pid); err != nil || pid <= 0 || syscall.Kill(pid, signal) != nil {
		t.Fatalf("there is no process to signal: %v", err)
	}
}
