package ui_test

import (
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// elsewhere is a second terminal's lab, in a folder below the first.
func (l *lab) elsewhere(env ...string) *lab {
	l.write("sub/.keep", "")
	return &lab{TB: l.TB, dir: l.path("sub"), env: append(l.env[:len(l.env):len(l.env)], env...)}
}

const heldCube = "../c.srh"

func TestCommandsAttachToAWorkbench(t *testing.T) {
	t.Parallel()
	l := sharedLab(t)
	owner := l.workbench(80, 24, "c.srh").sees("2 abstractions")
	second := l.elsewhere("SRMLAB_AUTHOR=ada", "SRMLAB_CONFIG=own.toml")
	second.write("own.toml", "[commands.systems]\nformat = \"csv\"\n", "half/calls.txt", "half(4) -> 2\n", "half/systems/shift.py", "def half(n): return n >> 1\n")
	stdout, _ := second.run("systems", heldCube, "-a", "gcd")
	l.wantText("a listing with the second terminal's config", stdout, "abstraction,label", "gcd,euclid")
	second.run("export", heldCube, "out.csv")
	l.wantText("the export", l.bytesOf("sub/out.csv"), "ABSTRACTIONID")
	second.fails([]string{"systems", heldCube, "-a", "nothing"}, "nothing")
	l.wantRefusal("a stream as a file", l.outcomeOf(second.command("import", heldCube, "/dev/stdin"), ""), "/dev/stdin cannot be passed")
	if _, _, status := second.try("diff", heldCube, "-a", "gcd", "C1", "C2", "--exit-code"); status != 3 {
		t.Errorf("diff --exit-code exits with %d", status)
	}
	l.wantText("a piped query", l.outcomeOf(second.command("sql", heldCube), "SELECT 6 * 7").stdout, "42")
	loop := exec.Command("sh", "-c", `while read -r n; do "$0" sql "$1" "SELECT 100 + $n"; done`, binary(t), l.path("c.srh"))
	l.wantText("a shell's loop", l.outcomeOf(loop, "1\n2\n").stdout, "101", "102")

	second.run("oracle", "set", heldCube, "expected", "-a", "gcd", "--test", "gcd(0, 0)", "--value", "0")
	owner.sees("ada: ")
	second.run("import", heldCube, "half")
	owner.sees("half │ 1 │ 1")

	// The runtime is the second terminal's, as after activating a virtual environment.
	second.write("bin/python3", "#!/bin/sh\n: >"+l.path("asked")+"\nexec "+realPython()+` "$@"`)
	l.must("chmod", "+x", second.path("bin/python3"))
	activated := l.elsewhere("SRMLAB_PYTHON=", "PATH="+second.path("bin"))
	if counts := activated.execute(heldCube, "-a", "half", "--environment", "venv"); counts.Executed != 1 || l.bytesOf("asked") != "" {
		t.Errorf("the attached run gives %+v", counts)
	}

	run := second.inTerminal(80, 24, binary(t), "run", heldCube, "-a", "slow").sees("running: ")
	owner.sees("is running")
	run.signal(syscall.SIGINT)
	run.sees("interrupted after", "exit 1")
	if jobs := decode[[]jobRow](l, "jobs", "c.srh"); len(jobs) > 0 {
		t.Errorf("ctrl+c left %+v", jobs)
	}
	owner.press("q").sees("exit 0")
}

func TestAWorkbenchAttachesAndTakesOver(t *testing.T) {
	t.Parallel()
	l := sharedLab(t)
	l.makeKeys()
	server := l.serve()
	second := l.elsewhere("VISUAL=", "EDITOR=sh edit.sh")
	second.write("edit.sh", `printf 'name it: ' >/dev/tty; read -r n </dev/tty; echo "def gcd(a, b): return $n" >"$1"`)
	term := second.workbench(80, 24, heldCube).sees("2 abstractions").press("Enter").sees("› gcd")
	term.tmux("resize-window", "-x", "150", "-y", "40")
	pollUntil(l, "a frame of the new size", func() bool {
		return strings.Contains(strings.Split(term.tmux("capture-pane", "-p"), "\n")[39], "? help")
	})
	term.press("A", "e").sees("name it:").press("31337", "Enter").sees("typed.py", "executed 3 cells", "31337")
	l.elsewhere().workbench(80, 24, heldCube).sees("2 abstractions").press("q").sees("exit 0")

	server.stop()
	term.sees("has opened it")
	third := l.elsewhere().workbench(80, 24, heldCube).sees("2 abstractions").press("Enter", "j", "e", "4", "Enter").sees("2/2")
	term.press("q").sees("exit 0")
	third.sees("has opened it")

	// The shell outlives the workbench, to say what state the terminal is left in.
	last := l.inTerminal(80, 24, "sh", "-c", `was=$(stty -g); "$0" c.srh; [ "$was" = "$(stty -g)" ] && echo as it was`, binary(t)).sees("2 abstractions")
	(&terminal{lab: second}).signal(syscall.SIGKILL)
	last.sees("has opened it").press("Enter").sees("2/2").press("q", "q").sees("as it was", "exit 0")
	if modes := last.tmux("display", "-p", "#{alternate_on}#{mouse_any_flag}#{cursor_flag}"); modes != "001\n" {
		t.Errorf("the terminal's alternate screen, mouse and cursor are %s", modes)
	}
}

func TestManyProcessesEditAtOnce(t *testing.T) {
	t.Parallel()
	l := sharedLab(t)
	edit := func(oracle string, count int) {
		var all sync.WaitGroup
		for n := range count {
			cmd := l.command("oracle", "set", "c.srh", oracle, "-a", "slow", "--test", fmt.Sprintf("slow(%d)", n), "--value", fmt.Sprint(n))
			all.Go(func() {
				if out, err := cmd.CombinedOutput(); err != nil {
					t.Errorf("%v: %s", err, out)
				}
			})
		}
		all.Wait()
		if cells := decode[[]cellRow](l, "oracle", "list", "c.srh", oracle); len(cells) != count {
			t.Errorf("%d of %d edits are in %s", len(cells), count, oracle)
		}
	}
	edit("in-turn", 10)
	run := l.inTerminal(80, 24, binary(t), "run", "c.srh", "--jobs", "1").sees("running: ")
	edit("attached", 10)
	// eval imports and then runs, both in the owner.
	l.write("half/calls.txt", "half(4) -> 2\n", "half/systems/shift.py", "def half(n): return n >> 1\n")
	eval := l.elsewhere().inTerminal(80, 24, binary(t), "eval", "../half", "--cube", heldCube)
	pollUntil(l, "eval's job", func() bool { return len(decode[[]jobRow](l, "jobs", "c.srh")) == 2 })
	l.run("jobs", "c.srh", "--cancel", "1")
	run.sees("waiting for 1 command of another terminal")
	eval.sees("running: ").signal(syscall.SIGINT)
	eval.sees("interrupted after", "exit 1")
	run.sees("interrupted after", "exit 1")
	if log, _ := l.run("log", "c.srh", "--format", "csv"); strings.Count(log, ",import,") != 2 || strings.Count(log, "slow(7)") != 2 {
		t.Errorf("something was not done exactly once:\n%s", log)
	}
}
