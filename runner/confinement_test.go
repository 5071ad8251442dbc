//go:build linux

package runner

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"srmlab/cube/sheet"
	"srmlab/runner/internal/driver"
	"srmlab/runner/internal/sandbox"
)

// atEachStrength gives test a worker in every kind of sandbox that this kernel can set up.
func atEachStrength(t *testing.T, test func(*testing.T, driver.Worker)) {
	inEachSandbox(t, func(t *testing.T, python driver.Runtime, box sandbox.Sandbox) {
		w := python.Worker(box)
		defer w.Close()
		test(t, w)
	})
}

func inEachSandbox(t *testing.T, test func(*testing.T, driver.Runtime, sandbox.Sandbox)) {
	python, strongest := needArena(t)
	for _, version := range []int{1, 3, strongest.Landlock} {
		for _, namespaces := range []bool{false, true} {
			if version > strongest.Landlock || namespaces && !strongest.Namespaces {
				continue
			}
			t.Run(fmt.Sprintf("landlock=%d,namespaces=%t", version, namespaces), func(t *testing.T) {
				test(t, python, sandbox.Sandbox{Landlock: version, Namespaces: namespaces})
			})
		}
	}
}

// attempt returns the output of a function with the given lines as its body.
func attempt(t *testing.T, w driver.Worker, body string) string {
	stimulus, err := driver.Prepare(sheet.Sheet{{Operation: "f"}}, "python")
	if err != nil {
		return err.Error()
	}
	source := "import os, time\ndef f():\n    " + strings.ReplaceAll(body, "\n", "\n    ")
	rows, err := w.Run(t.Context(), driver.Job{Source: source, Stimulus: stimulus, Timeout: 5 * time.Second})
	if err != nil {
		return err.Error()
	}
	return rows[0].String()
}

func expect(t *testing.T, w driver.Worker, body, want string) {
	t.Helper()
	if got := attempt(t, w, body); got != want {
		t.Errorf("%s\ngave %s, want %s", body, got, want)
	}
}

func expectDenied(t *testing.T, w driver.Worker, bodies ...string) {
	t.Helper()
	for _, body := range bodies {
		if got := attempt(t, w, body); !strings.HasPrefix(got, "!PermissionError") && !strings.HasPrefix(got, "!OSError") {
			t.Errorf("%s\ngave %s, want it denied", body, got)
		}
	}
}

// openFolder makes a folder with a file that only the sandbox protects, since anyone may change them.
func openFolder(t *testing.T) (folder, file string) {
	folder, err := os.MkdirTemp("", "srmlab-outside-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	file = filepath.Join(folder, "secret")
	if err := errors.Join(os.WriteFile(file, []byte("secret"), 0o600), os.Chmod(file, 0o666), os.Chmod(folder, 0o777)); err != nil {
		t.Fatal(err)
	}
	return folder, file
}

func TestFilesOutsideAreOutOfReach(t *testing.T) {
	t.Parallel()
	atEachStrength(t, func(t *testing.T, w driver.Worker) {
		folder, file := openFolder(t)
		for _, body := range []string{
			"open(%q).read()", "open(%q, 'a')", "os.remove(%q)", "os.rename(%q, 'mine')", "os.link(%q, 'mine')",
			"os.chmod(%q, 0)", "os.utime(%q)", "os.truncate(%q, 0)", "os.open(%q, os.O_TRUNC)", "os.open(%q, 3 | os.O_TRUNC)",
			"os.symlink(%q, 'mine')\nopen('mine').read()", "open(%q + '.new', 'w')", "os.listdir(os.path.dirname(%q))",
		} {
			expectDenied(t, w, fmt.Sprintf(body, file))
		}
		entries, _ := os.ReadDir(folder)
		if text, err := os.ReadFile(file); string(text) != "secret" || len(entries) != 1 {
			t.Errorf("the folder holds %v, and the file %q (%v)", entries, text, err)
		}
	})
}

func TestInheritedDescriptorsAreClosed(t *testing.T) {
	_, file := openFolder(t)
	descriptor, err := syscall.Open(file, syscall.O_RDONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer syscall.Close(descriptor)
	atEachStrength(t, func(t *testing.T, w driver.Worker) {
		expectDenied(t, w, fmt.Sprintf("return os.pread(%d, 6, 0)", descriptor))
	})
}

func TestListenersAreOutOfReach(t *testing.T) {
	t.Parallel()
	atEachStrength(t, func(t *testing.T, w driver.Worker) {
		folder, _ := openFolder(t)
		path := filepath.Join(folder, "socket")
		tcp, errTCP := net.Listen("tcp", "127.0.0.1:0")
		local, errLocal := net.Listen("unix", path)
		if err := errors.Join(errTCP, errLocal, os.Chmod(path, 0o777)); err != nil {
			t.Fatal(err)
		}
		defer tcp.Close()
		defer local.Close()
		expectDenied(t, w,
			fmt.Sprintf("import socket\nsocket.socket().connect(('127.0.0.1', %d))", tcp.Addr().(*net.TCPAddr).Port),
			fmt.Sprintf("import socket\nsocket.socket(socket.AF_UNIX).connect(%q)", path),
			"import socket\nsocket.socketpair(type=socket.SOCK_DGRAM)")
	})
}

func TestOtherProcessesAreOutOfReach(t *testing.T) {
	t.Parallel()
	atEachStrength(t, func(t *testing.T, w driver.Worker) {
		bystander := exec.Command("sleep", "60")
		if os.Geteuid() == 0 {
			// The user that subjects run as, so that only the sandbox is in the way.
			bystander.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		if err := bystander.Start(); err != nil {
			t.Fatal(err)
		}
		pid := bystander.Process.Pid
		expect(t, w, fmt.Sprintf("try: os.kill(%d, 15)\nexcept OSError: return 'denied'", pid), `"denied"`)
		expectDenied(t, w, "os.kill(os.getppid(), 9)", "os.kill(0, 19)", "os.setsid()", fmt.Sprintf("open('/proc/%d/environ')", pid))
		expect(t, w, "os.kill(0, 9)", "crash")
		expect(t, w, "return 1", "1")
		_ = bystander.Process.Kill()
		if err := bystander.Wait(); err == nil || err.Error() != "signal: killed" {
			t.Errorf("the bystander ended with %v", err)
		}
	})
}

func TestOrdinaryCodeWorks(t *testing.T) {
	t.Parallel()
	atEachStrength(t, func(t *testing.T, w driver.Worker) {
		expect(t, w, "import hashlib, decimal\nreturn hashlib.md5(b'').hexdigest()[:4]", `"d41d"`)
		expect(t, w, "import threading\nxs = []\nt = threading.Thread(target=xs.append, args=[1])\nt.start()\nt.join()\nreturn xs", "[1]")
		expect(t, w, "return os.popen('echo hi').read()", `"hi\n"`)
		expect(t, w, "for mode in ('w', 'w+'):\n    with open('a', mode) as a: a.write('x')\nreturn open('a').read()", `"x"`)
		expect(t, w, "return os.listdir()", "[]")
	})
}

func TestScratchFolderIsRemoved(t *testing.T) {
	t.Parallel()
	python, box := needArena(t)
	w := python.Worker(sandbox.Sandbox{Landlock: box.Landlock})
	path := strings.Trim(attempt(t, w, "os.mkdir('unreadable', 0o300)\nopen('unreadable/a', 'w')\nreturn os.getcwd()"), `"`)
	w.Close()
	if _, err := os.Stat(path); !filepath.IsAbs(path) || !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the scratch folder is %s (%v)", path, err)
	}
}

func TestOnlyAbandonedScratchFoldersAreSwept(t *testing.T) {
	python, _ := needArena(t)
	t.Setenv("TMPDIR", t.TempDir())
	w := python.Worker(sandbox.Sandbox{})
	defer w.Close()
	used := strings.Trim(attempt(t, w, "return os.getcwd()"), `"`)
	abandoned, other := filepath.Join(os.TempDir(), "srmlab-scratch-1"), filepath.Join(os.TempDir(), "other")
	stays := map[string]bool{used: true, abandoned: false, other: true}
	for path := range stays {
		if err := errors.Join(os.MkdirAll(path, 0o700), os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour))); err != nil {
			t.Fatal(err)
		}
	}
	sandbox.Sweep()
	for path, want := range stays {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s should stay: %t, but got %v", path, want, err)
		}
	}
}

// Without namespaces, workers share one limit on processes, so this test runs alone.
func TestForkingEndsOnlyItsOwnCell(t *testing.T) {
	const bomb = `for n in range(500):
    try: pid = os.fork()
    except BlockingIOError:
        time.sleep(0.3)
        return "stopped"
    if pid == 0:
        time.sleep(20)
        os._exit(0)`
	inEachSandbox(t, func(t *testing.T, python driver.Runtime, box sandbox.Sandbox) {
		w, neighbour := python.Worker(box), python.Worker(box)
		defer w.Close()
		defer neighbour.Close()
		expect(t, neighbour, "return 1", "1")
		done := make(chan string, 1)
		go func() { done <- attempt(t, w, bomb) }()
		for len(done) == 0 && !t.Failed() {
			expect(t, neighbour, "time.sleep(0.02)", "null")
		}
		if got := <-done; got != `"stopped"` {
			t.Errorf("forking gave %s", got)
		}
	})
}

func TestAHarnessThatDiedIdleBlamesNoSubject(t *testing.T) {
	t.Parallel()
	python, box := needArena(t)
	w := python.Worker(sandbox.Sandbox{Landlock: box.Landlock})
	defer w.Close()
	var harness int
	if _, err := fmt.Sscan(attempt(t, w, "return os.getppid()"), &harness); err != nil || harness <= 1 {
		t.Fatalf("the harness is process %d (%v)", harness, err)
	}
	if err := syscall.Kill(harness, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	expect(t, w, "return 1", "1")
}

// Before Python 3.12 the hash of None is its address, which orders the sets that hold it.
func TestEveryWorkerHashesNoneAlike(t *testing.T) {
	t.Parallel()
	python, box := needArena(t)
	if exec.Command("setarch", "--addr-no-randomize", "true").Run() != nil {
		t.Skip("this machine does not let a process turn address randomisation off")
	}
	first, second := python.Worker(box), python.Worker(box)
	defer first.Close()
	defer second.Close()
	expect(t, second, "return hash(None) == "+attempt(t, first, "return hash(None)"), "true")
}

func TestGarbageOnTheReportIsACrash(t *testing.T) {
	t.Parallel()
	python, box := needArena(t)
	w := python.Worker(box)
	defer w.Close()
	for _, line := range []string{`{`, `[]`, `{"outcome": "skipped"}`, `{"outcome": "value", "value": "["}`, `{"outcome": [1]}`} {
		expect(t, w, fmt.Sprintf("for fd in range(3, 32):\n    try: os.write(fd, b%q)\n    except OSError: pass", line+"\n"), "crash")
	}
	expect(t, w, "return 1", "1")
}
