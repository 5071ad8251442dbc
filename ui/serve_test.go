package ui_test

import (
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestGuestsWorkTogether(t *testing.T) {
	t.Parallel()
	l := sharedLab(t)
	l.makeKeys()
	local := map[string]string{}
	for _, command := range []string{"clusters %s -a gcd --format json", "export %s - --as csv", "matrix %s -a gcd --format csv"} {
		local[fmt.Sprintf(command, "")], _ = l.run(strings.Fields(fmt.Sprintf(command, "c.srh"))...)
	}
	s := l.serve()
	for line, want := range local {
		if got := s.does(viewer, line); got != want || got == "" {
			t.Errorf("%s gives %.300q, and locally %.300q", line, got, want)
		}
	}
	s.streamsExports()

	eddie := s.visit(editor).sees("c.srh (editor)", "2 abstractions").press("Enter").sees("› gcd", "gcd(-8, -12)")
	eddie.tmux("resize-window", "-x", "150", "-y", "40")
	pollUntil(eddie, "a frame of the new size", func() bool {
		lines := strings.Split(eddie.tmux("capture-pane", "-p"), "\n")
		return strings.Contains(lines[39], "? help") && len([]rune(lines[0])) > 140
	})
	edna := s.visit(otherEditor).sees("2 abstractions").press("Enter").sees("› gcd")
	edna.press("j", "e").sees("oracle expected ›")
	eddie.press("j", "e", "4", "Enter").sees("2/2")
	edna.press("77", "Enter").sees("Someone else has changed this cell", "keep theirs: 4 (eddie, ", "replace it with mine: 77")
	s.wantText("the oracle", s.does(viewer, "oracle list expected --format csv"), ",4,")
	edna.press("m")
	eddie.sees("edna: ", "│ 77 │").press("u").sees("edna set this cell to 77", "stays as it is")

	set := "oracle set expected -a gcd --test 'gcd(-8, -12)' --value "
	s.wantRefusal("a conflicting command", s.ssh(editor, set+"5"), "edna set this cell to 77")
	s.does(editor, set+"55 --replace")
	edna.sees("eddie: ", "│ 55 │")
	s.does(editor, set+"''")
	pollUntil(s, "the emptied cell", func() bool { return !strings.Contains(edna.tmux("capture-pane", "-p"), "│ 55") })
	log := s.does(viewer, "log --format csv")
	if !regexp.MustCompile(`(?s),eddie,[^\n]*55.*,edna,[^\n]*77.*,eddie,[^\n]*gcd\(-8, -12\)`).MatchString(log) {
		t.Errorf("the log is:\n%s", log)
	}
	edna.press("J", "l").sees("› log", "eddie", "edna").press("q")

	s.copiedCommandWorks(eddie)
	s.jobsOutliveConnections(edna)
	s.stop()
	edna.sees("the server has stopped", "exit 1")
}

func (s *served) streamsExports() {
	s.write("back.parquet", s.does(viewer, "export --as parquet -a gcd"), "table.parquet", s.does(viewer, "systems -a gcd --format parquet"))
	if n := len(s.clusters("back.parquet")); n != 2 {
		s.Errorf("the streamed export has %d clusters, want 2", n)
	}
	s.wantSQL("back.parquet", "SELECT count(*) AS n FROM 'table.parquet'", "2")
	book, err := excelize.OpenReader(strings.NewReader(s.does(viewer, "systems -a gcd --format xlsx")))
	if err != nil {
		s.Fatal(err)
	}
	rows, _ := book.GetRows(book.GetSheetName(0))
	s.wantText("the workbook", fmt.Sprint(rows), "euclid", "library")
	s.wantText("the report", s.does(viewer, "report"), "euclid", "</html>")
}

// copiedCommandWorks gives a shell what Y shows for a query that needs every kind of quoting.
func (s *served) copiedCommandWorks(term *terminal) {
	term.tmux("set-buffer", `SELECT 'it''s $HOME \ "!' AS x`)
	term.press(`\;`).sees("› SQL").tmux("paste-buffer", "-p")
	term.press("Enter").sees("› result", "1 row").press("Y").sees("copied: ssh HOST sql")
	line := regexp.MustCompile(`copied: (.*)`).FindStringSubmatch(term.tmux("capture-pane", "-p"))[1]
	shell := exec.Command("sh", "-c", `ssh() { command ssh $OPTIONS "$@"; }; `+line)
	shell.Env = append(shell.Environ(), "OPTIONS="+strings.Join(s.options(viewer), " "))
	got := s.outcomeOf(shell, "")
	s.wantText(line, got.stdout+got.stderr, `it's $HOME \ "!`)
}

func (s *served) jobsOutliveConnections(watcher *terminal) {
	starter := s.visit(runnerGuest).sees("2 abstractions").press("r").sees("running: ")
	watcher.sees("rune is running")
	starter.signal(syscall.SIGKILL)
	pollUntil(s, "the end of rune's session", func() bool { return strings.Contains(s.bytesOf("server.log"), "rune ends") })
	s.does(runnerGuest, fmt.Sprint("jobs --cancel ", s.advances().Job))

	command := s.client(runnerGuest, "run")
	if err := command.Start(); err != nil {
		s.Fatal(err)
	}
	pollUntil(s, "the command's job", func() bool { return len(s.jobs()) == 1 })
	_, _ = command.Process.Kill(), command.Wait()
	job := s.advances()
	s.wantRefusal("a viewer's cancelling", s.ssh(viewer, fmt.Sprint("jobs --cancel ", job.Job)), "this takes a runner")
	s.does(runnerGuest, fmt.Sprint("jobs --cancel ", job.Job))

	interrupted := s.inTerminal(80, 24, "ssh", append(s.options(runnerGuest, "-t"), "HOST", "run")...)
	interrupted.sees("running: ").press("C-c").sees("interrupted after", "exit 1")
	if left := s.jobs(); len(left) > 0 || job.By != runnerGuest {
		s.Errorf("after the job %+v, these are left: %+v", job, left)
	}
	s.wantText("the log", s.does(viewer, "log --format csv"), "rune,cancelling of a run", "rune,run,")
}

func TestAGuestsOwnColoursAndEarlyRefusals(t *testing.T) {
	t.Parallel()
	l := sharedLab(t)
	l.makeKeys()
	l.env = append(l.env, "NO_COLOR=1", "EDITOR=touch "+l.path("edited"))
	s := l.serve()
	colours := func(term *terminal) string {
		screen := term.sees("2 abstractions").tmux("capture-pane", "-p", "-e")
		return strings.Join(regexp.MustCompile(`[34]8;[25];[\d;]+`).FindAllString(screen, 3), " ")
	}
	vera, coder := s.visit(viewer, "-o", "SetEnv=SRMLAB_THEME=dark"), s.visit(runnerGuest, "-o", "SetEnv=SRMLAB_THEME=light TERM=xterm-256color COLORTERM=truecolor")
	dark, light, none := colours(vera), colours(coder), colours(s.visit(viewer, "-o", "SetEnv=NO_COLOR=1"))
	if !strings.Contains(dark, "8;5;") || !strings.Contains(light, "8;2;") || none != "" {
		t.Errorf("the colours are %q for dark, %q for light and %q for none", dark, light, none)
	}

	// Each refusal must come before any prompt, so z, which no screen binds, then clears it.
	refuses := func(term *terminal, want string, attempts ...string) {
		for _, keys := range attempts {
			term.press(strings.Fields(keys)...).sees(want).press("z").sees("z does nothing here")
		}
	}
	refuses(vera, "this takes an editor", "O o", "O f", "O V")
	refuses(vera.press("W").sees("It splits"), "this takes an editor", "e", "1", "q Enter e", "o", "L t", "p S")
	refuses(vera, "this takes a runner", "q a", "A", "r")
	refuses(coder, "a guest cannot use the server's", "I", "D", "O i", "O w", "= c", "Enter A f", "A e", "c End E n")
	refuses(coder, "an export is a command's output", "C-e")
	coder.press("a").sees("new test ›")
	l.write("paste", strings.Repeat("x", 1<<20+1))
	coder.tmux("load-buffer", l.path("paste"), ";", "paste-buffer", "-p")
	coder.sees("longer than the limit of 1 MiB").press("gcd(4, 6)", "Enter").sees("executed 2 cells")
	l.wantAbsent("edited")

	// Her key goes from the file, while her workbench is open.
	l.write("keys", strings.Replace(l.bytesOf("keys"), l.bytesOf(viewer+".pub"), "", 1))
	vera.sees("your key no longer has the role viewer", "exit 1")
	s.wantRefusal("a removed key", s.ssh(viewer, "systems"), "Permission denied (publickey)")
	coder.press("q", "q").sees("exit 0")
}

func TestTheServersLimitsAndItsHostKey(t *testing.T) {
	t.Parallel()
	l := labWithCube(t)
	l.makeKeys()
	s := l.serve("--max-connections", "1")
	term := s.visit(viewer).sees("(viewer)")
	s.wantRefusal("a second connection", s.ssh(editor, "systems"), "reached its limit of 1 connection")
	term.press("q").sees("exit 0")
	pollUntil(s, "a free place", func() bool { return s.ssh(editor, "systems").status == 0 })
	l.fails([]string{"serve", "c.srh", "--authorized-keys", "keys", "--listen", "0"}, "c.srh is in use by another process")
	s.stop()

	s = l.serve("--idle", "1s", "--query-time", "1s", "--query-memory", "64")
	if got := s.ssh(viewer, "jobs", "-o", "StrictHostKeyChecking=yes"); got.status != 0 {
		t.Errorf("after a restart: %s", got.stderr)
	}
	term = s.visit(viewer)
	s.wantRefusal("a long query", s.ssh(viewer, "sql 'SELECT sum(hash(range)) FROM range(1000000000000)'"), "limit of 1s")
	s.wantRefusal("a long input", s.outcomeOf(s.client(viewer, "sql"), strings.Repeat(" ", 2<<20)), "limit of 1 MiB")
	s.wantRefusal("a large query", s.ssh(viewer, `sql "SELECT length(repeat('x', 2000000000))"`), "limit of")
	term.sees("nothing was typed for 1s", "exit 1")
}
