package ui_test

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// terminal is the real program in a real terminal: a tmux server of its own.
type terminal struct {
	*lab
	socket string
}

func (l *lab) workbench(width, height int, args ...string) *terminal {
	l.Helper()
	return l.inTerminal(width, height, binary(l), args...)
}

func (l *lab) inTerminal(width, height int, program string, args ...string) *terminal {
	l.Helper()
	needProgram(l, "tmux")
	// A socket's path is too short for the name of a test.
	folder, err := os.MkdirTemp("", "tmux")
	if err != nil {
		l.Fatal(err)
	}
	t := &terminal{lab: l, socket: folder + "/socket"}
	l.Cleanup(func() {
		_ = exec.Command("tmux", "-S", t.socket, "kill-server").Run()
		_ = os.RemoveAll(folder)
	})
	command := append([]string{"sh", "-c", `env "$@"; echo "exit $?"; exec sleep 600`, "sh"}, l.env...)
	command = append(append(command, "sh", "-c", `echo $$ >pid; exec "$@"`, "sh", program), args...)
	for i, word := range command {
		if word == "sh" {
			command[i] = "/bin/sh"
		}
	}
	t.tmux(append([]string{"start-server", ";", "set", "-g", "status", "off", ";",
		"new-session", "-d", "-c", l.dir, "-x", fmt.Sprint(width), "-y", fmt.Sprint(height)}, command...)...)
	return t
}

func (t *terminal) tmux(args ...string) string {
	t.Helper()
	cmd := exec.Command("tmux", append([]string{"-u", "-f", os.DevNull, "-S", t.socket}, args...)...)
	cmd.Env = append(os.Environ(), "LC_ALL=C.UTF-8")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("tmux %s: %v: %s", args, err, out)
	}
	return string(out)
}

func (t *terminal) press(keys ...string) *terminal {
	t.Helper()
	t.tmux(append([]string{"send-keys", "--"}, keys...)...)
	return t
}

var spaceRuns = regexp.MustCompile(` +`)

// sees waits until the screen shows all the texts, taking each run of spaces as one.
func (t *terminal) sees(texts ...string) *terminal {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(30 * time.Millisecond) {
		screen, missing := t.tmux("capture-pane", "-p"), ""
		for _, text := range texts {
			if !strings.Contains(spaceRuns.ReplaceAllString(screen, " "), text) {
				missing = text
			}
		}
		if missing == "" {
			return t
		}
		if time.Now().After(deadline) {
			t.Fatalf("%q is not on the screen:\n%s", missing, screen)
		}
	}
}

func TestTheSamplesOpenWithoutPython(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.env = []string{"PATH=" + l.dir}
	term := l.workbench(80, 24).sees("4 abstractions", "enter open its matrix")
	term.press("G", "Enter").sees("samples › gcd", "= why differ").press("=").sees("C1 vs C2", "≠ -4", "def gcd")
	term.press("a", "gcd(4, 6)", "Enter").sees("systems are not run", "install ")
	term.press("q", "q").sees("not in a cube yet").press("d").sees("exit 0")
}

func TestFromAnExportToAnOracleInFiveKeys(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	term := l.workbench(80, 24, shared(t, "lasso/DGAI.parquet")).sees("90 of 338 rows")
	term.press("=").sees("C1 vs C2", "in 31 tests", "(-8, -12) │ · │ 4 │ Δ -4")
	term.press("/", "(-8, -12)", "Enter").sees("20 pass")
	term.press("o", "mine", "Enter", "4", "Enter").sees("✓ 1/1 │ ✗ 0/1", "13 pass, 7 fail")
	term.press("C-c").sees("not in a cube yet").press("s", "Enter").sees("saved DGAI.srh", "exit 0")
	if cells := decode[[]cellRow](l, "oracle", "list", "DGAI.srh", "mine"); len(cells) != 1 || cells[0].Value != "4" || !strings.HasSuffix(cells[0].Call, "(-8, -12)") {
		t.Errorf("the saved oracle is %+v", cells)
	}
}

func TestASystemFromTheEditorRunsWithoutTakingKeys(t *testing.T) {
	t.Parallel()
	needProgram(t, "python3")
	l := newLab(t)
	l.write("f/interface.lql", "F { f(int)->int }", "f/calls.txt", "f(1) -> 2\nf(2) -> 4",
		"my editor.sh", `grep -q 'def f(a)' "$2" && printf 'def f(x):\n    return input()\n' >"$2"`)
	l.run("import", "c.srh", "f")
	l.env = []string{"VISUAL=", `EDITOR=sh "my editor.sh" --wait`}
	term := l.workbench(160, 48, "c.srh").sees("There is no system yet")
	term.press("A", "e").sees("typed.py").press("j").sees("executed 2 cells", "! EOFError", "─ f(2) ─")
	term.press("q").sees("exit 0")
	if counts := l.execute("c.srh"); counts != (runCounts{}) {
		t.Errorf("the workbench left work for the next run: %+v", counts)
	}
}

func TestEditsSurviveASignal(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.write("f/calls.txt", "f(1)")
	term := l.workbench(80, 24, "f").sees("There is no system yet").press("e", "7", "Enter").sees("(unsaved)")
	text, err := os.ReadFile(l.path("pid"))
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil || pid <= 0 || syscall.Kill(pid, syscall.SIGHUP) != nil {
		t.Fatalf("no process to signal: %q, %v", text, err)
	}
	term.sees("they are in f.srh", "exit 0")
	if cells := decode[[]cellRow](l, "oracle", "list", "f.srh", "expected"); len(cells) != 1 || cells[0].Value != "7" {
		t.Errorf("the rescued oracle is %+v", cells)
	}
}

// The terminal itself says in which column it drew each separator.
func TestWideCharactersLineUpInARealTerminal(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	text := "ABSTRACTIONID,SHEETID,SYSTEMID,X,Y,TYPE,VALUE\n"
	values := []string{"abcde", "漢字漢", "e\u0301e\u0301", "🇩🇪🇯🇵", "👨\u200d👩\u200d👧x", "❤\ufe0f👍🏽"}
	for y, v := range values {
		text += fmt.Sprintf("a,t,s1,0,%d,value,\"\"\"%s\"\"\"\na,t,s2,0,%[1]d,value,0\n", y, v)
	}
	l.write("e.csv", text)
	lines := strings.Split(l.workbench(80, 24, "e.csv").sees("returned").tmux("capture-pane", "-p"), "\n")[3:][:len(values)]
	columns := map[string]bool{}
	for i, line := range lines {
		l.write("line", line[:strings.LastIndex(line, "│")])
		term := l.workbench(80, 24, "--version")
		term.tmux("respawn-pane", "-k", fmt.Sprintf("cat %q; printf end%d; sleep 600", l.path("line"), i))
		columns[term.sees(fmt.Sprint("end", i)).tmux("display", "-p", "#{cursor_x}")] = true
	}
	if len(columns) != 1 {
		t.Errorf("the separators are in columns %v:\n%s", columns, strings.Join(lines, "\n"))
	}
}

func TestTheTerminalIsUnaffectedByValues(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.write("e.csv", "ABSTRACTIONID,SHEETID,SYSTEMID,X,Y,TYPE,VALUE\n"+
		"a,t\x1b]2;taken\x07,s,0,0,value,$EXCEPTION@E@\x1b]2;taken\x07\x1b[2J\n"+
		"a,u,s,0,0,value,\"\"\"漢字漢\"\"\"\n")
	term := l.workbench(80, 24, "e.csv").sees(`threw E: \x1b]2;taken\x07\x1b[2J`, `"漢字漢"`)
	if title := term.tmux("display", "-p", "#{pane_title}"); strings.Contains(title, "taken") {
		t.Errorf("a value set the terminal's title to %q", title)
	}
}
