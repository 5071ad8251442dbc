package ui_test

import (
	"io"
	"strings"
	"testing"
	"time"
)

func TestTheServersLogHasNoCredential(t *testing.T) {
	t.Parallel()
	l := labWithCube(t)
	l.makeKeys()
	s := l.serve()
	for line, want := range map[string]string{
		"run --token sesame -a x":                       "run --token *** -a x",
		"run '--password=open sesame' --user ann":       "run --password=*** --user ann",
		"run --nats nats://ann:se/s@sesame@127.0.0.1:1": "run --nats nats://***@127.0.0.1:1",
		"worker sesame@127.0.0.1:1":                     "worker ***@127.0.0.1:1",
		"SRMLAB_NATS_TOKEN=sesame run":                  "SRMLAB_NATS_TOKEN=*** run",
		"run --tokn sesame":                             "run --tokn ***",
		"run 'x --token sesame":                         "a command with a quote",
		"systems -a tls://sesame@127.0.0.1":             "systems -a tls://***@127.0.0.1",
		"pivot --measure pass@1 --where 'model=a b'":    "pivot --measure pass@1 --where 'model=a b'",
	} {
		s.ssh(viewer, line)
		s.wantText("the server's log", s.bytesOf("server.log"), "starts: "+want)
	}
	if logs := s.bytesOf("server.log") + s.does(viewer, "log"); strings.Contains(logs, "sesame") {
		t.Errorf("the logs are:\n%s", logs)
	}
}

func TestTheLimitsOnJobsAndInput(t *testing.T) {
	onlyIfLong(t)
	t.Parallel()
	l := sharedLab(t)
	l.makeKeys()
	s := l.serve()
	s.does(viewer, "jobs") // the clients below then find the host's key known
	for range 32 {
		startDaemon(t, s.client(runnerGuest, "run -a slow"))
	}
	pollUntil(s, "32 jobs", func() bool { return len(s.jobs()) == 32 })
	s.wantRefusal("one more run", s.ssh(runnerGuest, "run -a gcd"), "32 runs are waiting already")
	s.does(runnerGuest, "jobs --cancel 32")
	startDaemon(t, s.client(runnerGuest, "run -a slow"))
	pollUntil(s, "a job in the free place", func() bool { return len(s.jobs()) == 32 })

	paste := "\x1b[200~" + strings.Repeat("x", 32<<20)
	s.wantRefusal("an endless paste", s.outcomeOf(s.client(viewer, "", "-tt"), paste), "more than 32 MiB were sent")
}

func TestTheQueryTimeBoundsEveryRead(t *testing.T) {
	t.Parallel()
	l := labWithCube(t)
	l.makeKeys()
	s := l.serve("--query-time", "1ns")
	for _, line := range []string{"matrix", "pivot --rows system", "export --as csv", "passk", "stats", "compare --a x --b y", "tree", "report", "jobs"} {
		s.wantRefusal(line, s.ssh(viewer, line), "limit of 1ns")
	}
	s.visit(viewer).sees("limit of 1ns", "exit 1")
	s.stop()

	// The table is ready in time, but is more than the connection holds while nobody reads.
	l.write("wide/calls.txt", "f(\""+strings.Repeat("ab", 100_000)+"\")\n")
	for n := range 60 {
		l.write("wide/systems/s"+strings.Repeat("x", n)+".py", "def f(x): return 1")
	}
	l.run("import", "c.srh", "wide")
	s = l.serve("--query-time", "2s")
	slow := s.client(viewer, "pivot -a wide --rows system,test --measure systems --format csv")
	out, _ := slow.StdoutPipe()
	var said strings.Builder
	if slow.Stderr = &said; slow.Start() != nil {
		t.Fatal("ssh does not start")
	}
	if _, err := out.Read(make([]byte, 1)); err == nil {
		time.Sleep(2 * time.Second)
	}
	if n, _ := io.Copy(io.Discard, out); slow.Wait() == nil || !strings.Contains(said.String(), "limit of 2s") {
		t.Errorf("a slow reader gets %d bytes and %q", n, said.String())
	}
}
