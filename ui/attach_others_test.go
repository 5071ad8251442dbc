package ui_test

import (
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestAHeldCubeIsASecondSource(t *testing.T) {
	t.Parallel()
	l := sharedLab(t)
	l.write("twin.srh", l.bytesOf("c.srh"), "tmp/.keep", "")
	l.workbench(80, 24, "c.srh").sees("2 abstractions")
	second := l.elsewhere("TMPDIR=" + l.path("tmp"))
	second.run("diff", "../twin.srh", heldCube, "--exit-code")
	second.run("oracle", "set", heldCube, "expected", "-a", "gcd", "--test", "gcd(0, 0)", "--value", "4711")
	stdout, stderr := second.run("diff", "../twin.srh", heldCube)
	l.wantText("the diff", stdout+stderr, "4711", "c.srh")
	for _, command := range []string{"merge", "import"} {
		second.run(command, command+".srh", heldCube)
		stdout, _ = second.run("oracle", "list", command+".srh", "expected")
		l.wantText("the oracle after "+command, stdout, "4711")
	}
	l.write("s.star", "print('once')\noracle.list('expected', src='c.srh')\n")
	if stdout, _ = second.run("study", "../s.star"); strings.Count(stdout, "once") != 1 || !strings.Contains(stdout, "4711") {
		t.Errorf("a script that reads the cube printed\n%s", stdout)
	}
	if left, _ := os.ReadDir(l.path("tmp")); len(left) != 1 {
		t.Errorf("the temporary folder has %v", left)
	}
	second.workbench(80, 24, "../twin.srh", heldCube).sees("2 abstractions").press("q")

	// Each of the two is now held by a process of its own.
	second.workbench(80, 24, "../twin.srh").sees("2 abstractions")
	l.run("merge", "twin.srh", "c.srh")
	l.run("diff", "c.srh", "twin.srh", "--exit-code")
}

func TestAnAttachedRunCoordinatesWorkers(t *testing.T) {
	t.Parallel()
	f := newFarm(t, "f(1)\nf(2)\n", oneSystem)
	want := f.execute("local.srh")
	f.makeKeys()
	owner := startDaemon(t, f.with("SRMLAB_NATS_TOKEN=the-owners-own").command("serve", arenaCube, "--authorized-keys", "keys", "--listen", "0"))
	owner.says("listening on")

	// Interrupting frees the port, although the process that listened goes on.
	first := f.coordinate(arenaCube, "--listen", anyPort, "--token", farmToken)
	url := first.url()
	if first.end(syscall.SIGINT) != 1 {
		t.Errorf("the interrupted run said %s", first.said())
	}
	run := f.coordinate(arenaCube, "--listen", strings.TrimPrefix(url, "nats://"))
	f.worker(run.url())
	if got := run.counts(); got != want {
		t.Errorf("workers filled %+v, and a local run %+v", got, want)
	}
	f.equalsLocal(arenaCube)
	if log, _ := f.run("log", arenaCube); !strings.Contains(log, "executed 2") || strings.Contains(log+owner.said(), farmToken) {
		t.Errorf("the logs are:\n%s%s", log, owner.said())
	}
}
