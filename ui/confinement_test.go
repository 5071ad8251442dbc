package ui_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	landlock "github.com/landlock-lsm/go-landlock/landlock/syscall"
)

func needLandlock(t testing.TB) {
	t.Helper()
	if _, err := landlock.LandlockGetABIVersion(); err != nil {
		unavailable(t, "Landlock")
	}
}

// uniqueSleep returns a number of seconds by which sleeping can find a process.
func uniqueSleep() string { return fmt.Sprintf("60.%d", rand.Uint64()) }

// sleeping counts the processes that run sleep for that many seconds.
func sleeping(seconds string) (n int) {
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range files {
		if text, _ := os.ReadFile(file); string(text) == "sleep\x00"+seconds+"\x00" {
			n++
		}
	}
	return n
}

func awaitSleeping(t *testing.T, seconds string, want int) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); sleeping(seconds) != want; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d of the subjects' processes are running, want %d", sleeping(seconds), want)
		}
	}
}

func TestSubjectsAreConfined(t *testing.T) {
	t.Parallel()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	outside := newLab(t)
	outside.write("secret", "secret")
	file := outside.path("secret")
	body := func(format string, args ...any) string {
		return "import os, socket\ndef f(x): return x or " + fmt.Sprintf(format, args...)
	}
	a := newArena(t, "f(0)\nf(1)", pythonSystems{
		"read":    body("open(%q).read()", file),
		"delete":  body("os.remove(%q)", file),
		"connect": body("socket.socket().connect(('127.0.0.1', %d))", listener.Addr().(*net.TCPAddr).Port),
		"kill":    body("os.kill(os.getppid(), 9)"),
		"environ": body("os.environ.get('SRMLAB_SECRET')"),
		"proc":    body("open(f'/proc/{os.getppid()}/environ').read()"),
	})
	a.env = append(a.env, "SRMLAB_SECRET=secret")
	a.fills(runCounts{Executed: 12})
	const denied = "!PermissionError | 1"
	a.shows(columnTexts{"read": denied, "delete": denied, "connect": denied, "kill": denied, "proc": denied, "environ": "null | 1"})
	if text, err := os.ReadFile(file); string(text) != "secret" {
		t.Errorf("the file holds %q (%v)", text, err)
	}
}

// The runaways stop by themselves, well beyond the limits, in case a limit fails.
func TestARunawayEndsOnlyItsOwnCell(t *testing.T) {
	// Not parallel, and one job: without namespaces, all subjects share a limit on processes.
	seconds := uniqueSleep()
	body := func(lines ...string) string {
		return "import os, subprocess, threading, time\ndef f(x):\n    if x: return x\n    xs, nap = [], ['sleep', '" + seconds + "']\n    " +
			strings.Join(lines, "\n    ")
	}
	a := newArena(t, "f(0)\nf(1)", pythonSystems{
		"child":   body("subprocess.Popen(nap)", "time.sleep(60)"),
		"orphan":  body("os.system(' '.join(nap) + ' &')"),
		"memory":  body("for _ in range(200): xs.append(bytes(10 << 20))"),
		"print":   body("for _ in range(10**8): print('x' * 100)"),
		"fork":    body("for _ in range(500): subprocess.Popen(nap)"),
		"threads": body("for _ in range(500): threading.Thread(target=time.sleep, args=[60]).start()"),
		"disk":    body("os.ftruncate(os.open('big', os.O_CREAT | os.O_WRONLY), 100 << 20)"),
	})
	a.fills(runCounts{Executed: 14}, "--timeout", "500ms", "--jobs", "1")
	a.shows(columnTexts{
		"child": "timeout | 1", "orphan": "null | 1", "memory": "!MemoryError | 1", "print": "timeout | 1",
		"fork": "!BlockingIOError | 1", "threads": "!RuntimeError | 1", "disk": "!OSError | 1",
	})
	if printed := a.matrix(arenaCube, "--system", "print.py")[0].Printed; len(printed) > 17<<10 || !strings.HasSuffix(printed, "…") {
		t.Errorf("%d printed bytes were kept, want a cut at 16 KiB", len(printed))
	}
	awaitSleeping(t, seconds, 0)
}

func TestAnInterruptedRunLeavesNothingAndCarriesOn(t *testing.T) {
	t.Parallel()
	// The third test starts a child and hangs, until the gate's file is gone.
	const source = `import os, subprocess, time
def f(x):
    if x == 3 and os.path.exists(%q):
        time.sleep(2)  # for the earlier cells to be committed
        subprocess.run(['sleep', %q])
    return x`
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		for _, flag := range []string{"--no-sandbox=false", "--no-sandbox"} {
			t.Run(fmt.Sprint(signal, flag), func(t *testing.T) {
				t.Parallel()
				gate, seconds := newLab(t), uniqueSleep()
				gate.write("closed", "")
				a := newArena(t, "f(1)\nf(2)\nf(3)\nf(4)", pythonSystems{"a": fmt.Sprintf(source, gate.path("closed"), seconds)})
				a.env = append(a.env, "TMPDIR="+t.TempDir())
				cmd, stderr := a.startRun("--timeout", "20s", flag)
				awaitSleeping(t, seconds, 1)
				if err := cmd.Process.Signal(signal); err != nil {
					t.Fatal(err)
				}
				if err := cmd.Wait(); err == nil || signal == syscall.SIGINT && !strings.Contains(stderr.String(), "after 2 of 4 cells") {
					t.Errorf("the run ended with %v and %q", err, stderr)
				}
				awaitSleeping(t, seconds, 0)
				a.shows(columnTexts{"a": "1 | 2 | missing | missing"})
				if err := os.Remove(gate.path("closed")); err != nil {
					t.Fatal(err)
				}
				a.fills(runCounts{Executed: 2}, flag)
				a.shows(columnTexts{"a": "1 | 2 | 3 | 4"})
			})
		}
	}
}

func (a arena) startRun(flags ...string) (*exec.Cmd, *bytes.Buffer) {
	a.Helper()
	cmd, stderr := a.command(append([]string{"run", arenaCube}, flags...)...), new(bytes.Buffer)
	cmd.Stderr = stderr
	if err := cmd.Start(); err != nil {
		a.Fatal(err)
	}
	a.Cleanup(func() { _ = cmd.Process.Kill() })
	return cmd, stderr
}
