package ui_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// star is network namespaces: a hub, joined to each spoke by a veth pair. None touches the machine's own network.
type star struct {
	farm
	prefix string
}

func newStar(f farm, spokes int) star {
	f.Helper()
	needProgram(f, "ip")
	s := star{f, fmt.Sprintf("srmlab-test-%d-", os.Getpid())}
	for i := range spokes + 1 {
		if out, err := exec.Command("ip", "netns", "add", s.name(i)).CombinedOutput(); err != nil {
			unavailable(f, "root, to make network namespaces: "+string(out))
		}
		f.Cleanup(func() { s.ip("netns delete %s", s.name(i)) })
		if i > 0 {
			s.ip("-n %s link add spoke%d type veth peer name hub netns %s", s.name(0), i, s.name(i))
			s.ip("-n %s address add 10.0.%d.1/24 dev spoke%[2]d", s.name(0), i)
			s.ip("-n %s address add 10.0.%d.2/24 dev hub", s.name(i), i)
			s.ip("-n %s link set hub up", s.name(i))
			s.link(i, "up")
		}
	}
	return s
}

// name is that of spoke i, or of the hub for 0.
func (s star) name(i int) string { return fmt.Sprint(s.prefix, i) }

func (s star) ip(format string, args ...any) {
	s.Helper()
	if out, err := exec.Command("ip", strings.Fields(fmt.Sprintf(format, args...))...).CombinedOutput(); err != nil {
		s.Fatalf("ip %s: %s", fmt.Sprintf(format, args...), out)
	}
}

func (s star) link(i int, state string) { s.ip("-n %s link set spoke%d %s", s.name(0), i, state) }

func (s star) start(i int, args ...string) *daemon {
	inner := s.command(args...)
	cmd := exec.Command("ip", append([]string{"netns", "exec", s.name(i)}, inner.Args...)...)
	cmd.Dir, cmd.Env = inner.Dir, inner.Env
	return startDaemon(s, cmd)
}

// hasHarness reports whether a worker has started a Python harness, which it does for its first batch.
func (d *daemon) hasHarness() bool {
	all, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range all {
		stat, _ := os.ReadFile(path)
		_, rest, _ := strings.Cut(string(stat), ") ")
		if fields := strings.Fields(rest); len(fields) > 1 && fields[1] == fmt.Sprint(d.cmd.Process.Pid) {
			if line, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "cmdline")); strings.Contains(string(line), "\x00serve\x00") {
				return true
			}
		}
	}
	return false
}

func TestWorkersAndCoordinatorFailInMidRun(t *testing.T) {
	t.Parallel()
	const distinct, copies, tests = 45, 5, 3
	systems := pythonSystems{}
	for i := range distinct + copies {
		systems[fmt.Sprintf("s%02d", i)] = fmt.Sprintf("import time\ndef f(x):\n    time.sleep(0.06)\n    return %d // (x - 2)", i%distinct)
	}
	f := newFarm(t, "f(1)\nf(2)\nf(3)", systems)
	s := newStar(f, 3)
	f.execute("local.srh", "--jobs", "6")
	var workers [4]*daemon
	for i := 1; i <= 3; i++ {
		workers[i] = s.start(i, "worker", fmt.Sprintf("nats://10.0.%d.1:4222", i), "--name", fmt.Sprint("w", i), "--jobs", "1", "--languages", "python")
	}
	for _, w := range workers[1:] {
		w.says("waiting for")
	}
	coordinate := func() *daemon {
		return s.start(0, "run", arenaCube, "--listen", ":4222", "--patience", "1s", "--format", "json")
	}

	run := coordinate()
	run.says("listening without TLS")
	for _, w := range workers[1:] {
		pollUntil(t, "a worker's first batch", w.hasHarness)
	}
	workers[1].end(syscall.SIGKILL)
	s.link(2, "down")
	run.says("worker w1 is silent")
	run.says("worker w2 is silent")
	run.end(syscall.SIGKILL)

	const all = (distinct + copies) * tests
	before := strings.Count(f.stored(arenaCube), "\n") - 1
	if before <= 0 || before >= all {
		t.Fatalf("the coordinator was killed with %d of %d cells stored, not in mid-run", before, all)
	}

	// The restarted run has to get over a loss too: the batch that w3 holds goes to w2, which is back.
	pollUntil(t, "the end of the first run's harness", func() bool { return !workers[3].hasHarness() })
	run = coordinate()
	pollUntil(t, "a batch of the second run", workers[3].hasHarness)
	s.link(3, "down")
	s.link(2, "up")
	if got := run.counts(); got.Executed+got.Reused != all-before {
		t.Errorf("%d of %d cells were stored, and the restarted run filled %+v", before, all, got)
	}
	if shares := run.says("cells executed with"); !strings.Contains(shares, "on w2") {
		t.Errorf("the worker that was cut off did not come back: %s", shares)
	}
	f.equalsLocal(arenaCube)
	if got := coordinate().counts(); got != (runCounts{}) {
		t.Errorf("a third run filled %+v", got)
	}
}
