package ui_test

import (
	"bufio"
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"
)

// watcher is a command under --watch.
type watcher struct {
	*lab
	lines chan string
	stop  func()
}

func (l *lab) watch(args ...string) *watcher {
	needProgram(l, "python3")
	cmd := l.command(append(args, "--watch")...)
	out, err := cmd.StdoutPipe()
	if cmd.Stderr = cmd.Stdout; err == nil {
		err = cmd.Start()
	}
	if err != nil {
		l.Fatal(err)
	}
	l.Cleanup(func() { _ = cmd.Process.Kill() })
	w := &watcher{lab: l, lines: make(chan string, 1000)}
	go func() {
		defer close(w.lines)
		for lines := bufio.NewScanner(out); lines.Scan(); {
			w.lines <- lines.Text()
		}
	}()
	w.stop = func() {
		_ = cmd.Process.Signal(os.Interrupt)
		for range w.lines { //nolint:revive // the output ends with the process
		}
		if err := cmd.Wait(); err != nil {
			l.Errorf("ctrl+c ends the watch with %v", err)
		}
	}
	return w
}

// prints waits for lines with the texts, in their order, and returns all that it read.
func (w *watcher) prints(texts ...string) (read []string) {
	w.Helper()
	for deadline := time.After(time.Minute); len(texts) > 0; {
		select {
		case line, open := <-w.lines:
			if read = append(read, line); !open {
				w.Fatalf("the watch ended before %q:\n%s", texts[0], strings.Join(read, "\n"))
			} else if strings.Contains(line, texts[0]) {
				texts = texts[1:]
			}
		case <-deadline:
			w.Fatalf("%q was not printed:\n%s", texts[0], strings.Join(read, "\n"))
		}
	}
	return read
}

func TestRepairFollowsEachSave(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	right := strings.Replace(agePy, ">", ">=", 1)
	l.write("all/adult/calls.txt", "adult(", "all/adult/systems/a.py", agePy, "all/adult/systems/b.py", right)
	w := l.watch("repair", "all", "--timeout", "10m")
	w.prints("all/adult/calls.txt: line 1")
	l.write("all/adult/calls.txt", ageCalls)
	w.prints("✗ adult/a.py fails 1 test: adult(18) gives false; expected true", "✓ adult/b.py passes", "fix adult/a.py:2: age > 18 → age >= 18", "1 pass, 1 fail")

	// This would run for ten minutes.
	l.write("all/adult/systems/b.py", "def adult(age):\n    while True: pass\n")
	w.prints("changed all/adult/systems/b.py")
	l.write("all/adult/systems/b.py", "def adult(age):\n    return age < 18\n")
	if read := w.prints("✗ adult/b.py", "fix adult/b.py:2", "2 fail"); strings.Contains(strings.Join(read, "\n"), "a.py") {
		t.Errorf("a system that did not change is told again: %q", read)
	}
	l.write("all/new/systems/n.py", right, "all/new/calls.txt", ageCalls)
	w.prints("✓ new/n.py passes")
	w.stop()
}

func TestACubeFollowsItsFoldersAndLosesNothing(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.write("f/calls.txt", ageCalls, "f/systems/a.py", agePy)
	l.run("import", "c.srh", "f", "-a", "ages")
	l.run("oracle", "set", "c.srh", "expected", "-a", "ages", "--test", "adult(18)", "--row", "1", "--value", "false")
	w := l.watch("run", "c.srh", "--format", "json")
	next := func(event string) (object struct{ Abstraction, Verdict, Message string }) {
		t.Helper()
		for _, line := range w.prints(`"` + event + `"`) {
			// On a busy machine, a run lasts long enough to tell its progress.
			if err := json.Unmarshal([]byte(line), &object); err != nil && !strings.HasPrefix(line, "running: ") {
				t.Fatalf("%v in %q", err, line)
			}
		}
		return object
	}
	if v := next("verdict"); v.Abstraction != "ages" || v.Verdict != "pass" {
		t.Errorf("at the start: %+v", v)
	}
	next("done")
	l.write("f/calls.txt", ageCalls[:15])
	if fault := next("error"); !strings.Contains(fault.Message, "calls.txt: line 2") || len(l.matrix("c.srh")) != 3 {
		t.Errorf("a half-written file gives %+v, or loses tests", fault)
	}
	// Cut at the end of a line it parses, and the oracle's edit still comes back with its test.
	l.write("f/calls.txt", "adult(17) -> false\n")
	next("done")
	l.write("f/calls.txt", ageCalls)
	if v := next("verdict"); v.Verdict != "pass" {
		t.Errorf("at the end: %+v", v)
	}
	w.stop()
	if counts := l.execute("c.srh"); counts != (runCounts{}) {
		t.Errorf("the watch left %+v", counts)
	}
}

func TestWatchSaysWhatItCannotFollow(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.write("empty/notes.md", "", "f/calls.txt", "f(1)", "e.csv", "ABSTRACTIONID,SHEETID,SYSTEMID,X,Y,TYPE,VALUE\na,t,s,0,0,value,1\n")
	l.fails([]string{"repair", "empty", "--watch"}, "no study folder to watch in empty")
	l.fails([]string{"run", "f", "--watch", "-a", "g"}, `no study folder for the abstraction "g"`)
	l.fails([]string{"repair", "e.csv", "--watch"}, "nothing to watch")
	if _, stderr, status := l.try("repair", "empty", "--watch", "--format", "csv"); status != 2 {
		t.Errorf("CSV gives exit %d: %s", status, stderr)
	}
}

func TestTheWorkbenchFollowsEachSave(t *testing.T) {
	t.Parallel()
	needProgram(t, "python3")
	l := newLab(t)
	l.write("adult/calls.txt", ageCalls, "adult/systems/a.py", strings.Replace(agePy, ">", ">=", 1))
	term := l.workbench(100, 24, "--watch", "adult").sees("adult: 1 pass").press("j").sees("watching")
	l.write("adult/calls.txt", "adult(")
	term.sees("calls.txt: line 1", "adult(40)").press("j").sees("waiting for calls.txt")
	l.write("adult/calls.txt", ageCalls+"adult(99) -> true\n")
	term.sees("adult(99)", "adult: 1 pass")
	l.write("adult/systems/a.py", agePy)
	term.sees("≠ false", "F shows the patches · a.py, line 2: age > 18 → age >= 18").press("F").sees("return age >= 18")
	if screen := term.tmux("capture-pane", "-p"); strings.Contains(screen, "unsaved") {
		t.Errorf("saves and their runs count as edits:\n%s", screen)
	}
	// An edit is still unsaved when a save has ended its undo history.
	term.press("a").sees("a-fixed.py", "(unsaved)").press("Escape")
	l.write("adult/calls.txt", ageCalls+"adult(77) -> true\n")
	term.sees("adult(77)").press("q").sees("save them as a cube")
}
