package ui_test

import (
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

var update = flag.Bool("update", false, "rewrite the manual's screenshots and its reference of commands")

const tutorial = "docs/tutorial.md"

// slowPages execute the most. Without -long, only the flags of their commands are checked.
var slowPages = []string{
	"compare-runs.md", "evaluate-a-model.md", "generate-tests.md", "measure-tests.md", "publishing.md",
	"recording.md", "repair-code.md", "run-your-code.md", "search-code.md", "studies.md",
}

// The tutorial comes first, since the other pages use the cube that it leaves.
func TestTheDocumentedCommandsWork(t *testing.T) {
	t.Parallel()
	needLandlock(t)
	for _, program := range []string{"python3", "java", "node", "tmux", "ssh"} {
		needProgram(t, program)
	}
	first := newReader(t, tutorial)
	first.follow()
	for _, page := range manualPages(t) {
		if page == tutorial {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			r := newReader(t, page)
			r.write("gcd.srh", first.bytesOf("gcd.srh"))
			r.follow()
		})
	}
}

// reader does what a page says, in a folder that has the samples and small files of the names that pages use.
type reader struct {
	*lab
	page    string
	port    string
	printed string
	// term is the open workbench, and typed says that the page has pressed keys in it.
	term  *terminal
	typed bool
}

func newReader(t *testing.T, page string) *reader {
	r := &reader{lab: newLab(t).frugal(), page: page}
	if !slices.ContainsFunc(stepsOf(readPage(t, page)), func(s docStep) bool { return s.kind == "block" }) {
		return r
	}
	r.write("HumanEval.jsonl", doubleProblem("D/0"), "samples.jsonl", completed("D/0", doubles)+completed("D/0", halves),
		"other.jsonl", completed("D/0", doubles)+completed("D/0", squares), "bin/.keep", "")
	if err := os.CopyFS(r.path("samples"), os.DirFS("../samples")); err != nil {
		t.Fatal(err)
	}
	r.env = append(r.env, "PATH="+r.path("bin")+":"+filepath.Dir(binary(t))+":"+os.Getenv("PATH"), "COLORTERM=truecolor", "SRMLAB_THEME=dark",
		"XDG_STATE_HOME="+r.path("state"), "XDG_CONFIG_HOME="+r.path("config"))
	if strings.Contains(readPage(t, page), " &\n") {
		r.stayOnLoopback()
	}
	return r
}

// stayOnLoopback picks the port that stands in for the page's, and leads ssh there with a key of the test's own.
func (r *reader) stayOnLoopback() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		r.Fatal(err)
	}
	_, r.port, _ = net.SplitHostPort(listener.Addr().String())
	_ = listener.Close()
	for _, name := range []string{"ann", "bob"} {
		r.must("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", name, "-f", r.path(name))
	}
	ssh, _ := exec.LookPath("ssh")
	options := (&served{lab: r.lab, port: r.port}).options("bob")
	if err := os.WriteFile(r.path("bin/ssh"), fmt.Appendf(nil, "#!/bin/sh\nexec %s '%s' \"$@\"\n", ssh, strings.Join(options, "' '")), 0o755); err != nil {
		r.Fatal(err)
	}
}

func (r *reader) follow() {
	for _, step := range stepsOf(readPage(r, r.page)) {
		if !*long && slices.Contains(slowPages, filepath.Base(r.page)) && (step.kind == "command" || step.kind == "output") {
			step.kind = "not run"
		}
		switch step.kind {
		case "stray":
			r.Errorf("%s has code outside a plain fence, where no test finds it: %s", r.page, step.text)
		case "file":
			r.write(step.name, step.text)
		case "block":
			r.printed = ""
		case "command":
			r.leave()
			r.do(step.text)
		case "not run":
			if strings.HasPrefix(step.text, "srmlab ") {
				r.sh(`srmlab() { command srmlab "$@" --help; }; ` + step.text)
			}
		case "output":
			r.wantPrinted(step.text)
		case "kbd":
			r.strike(step.text)
		case "samp":
			r.term.sees(step.text)
		case "picture":
			if *update && r.page == tutorial {
				r.term.photograph(filepath.Join("..", "docs", step.name))
			}
		}
	}
	r.leave()
}

var documentedPort = regexp.MustCompile(`\b[24]222\b`)

func (r *reader) do(line string) {
	if documentedPort.MatchString(line) || strings.HasPrefix(line, "ssh ") {
		if r.port == "" {
			r.Fatalf("%s starts no server for: %s", r.page, line)
		}
		line = documentedPort.ReplaceAllString(line, r.port)
	}
	switch {
	case strings.HasPrefix(line, "go test ./..."):
		// It cannot run itself, being the command that runs this test.
		if !regexp.MustCompile(`(?m)^[^#\n]*go test .*\./\.\.\.`).MatchString(readPage(r, ".ci/run")) {
			r.Errorf("CI does not run %s", line)
		}
		return
	case strings.HasPrefix(line, "go "):
		line = r.inCheckout(line)
	}
	switch {
	case strings.Contains(line, "# opens"):
		r.term, r.typed = r.inTerminal(100, 30, "sh", "-c", line), false
		pollUntil(r, line, func() bool { return strings.TrimSpace(r.term.tmux("capture-pane", "-p")) != "" })
		r.term.sees("? help")
	case strings.HasSuffix(line, " &"):
		d := startDaemon(r, r.shellCommand("exec "+strings.TrimSuffix(line, "&")))
		if d.says("\n"); d.isOver() {
			r.Fatalf("%s: %s: %s", r.page, line, d.said())
		}
	default:
		r.printed += r.sh(line)
	}
}

// inCheckout installs into the front of the reader's PATH, so the page's later commands use that very program.
// With the same flags, go run and go install share one link.
func (r *reader) inCheckout(line string) string {
	settings := exec.Command("go", "env", "GOENV")
	settings.Env = ownEnvironment
	file, err := settings.Output()
	root, _ := filepath.Abs("..")
	if err != nil {
		r.Fatal(err)
	}
	return fmt.Sprintf(`cd %q && export GOENV=%q GOBIN=%q && GOFLAGS="$(go env GOFLAGS) -buildvcs=false -ldflags=-s" %s`,
		root, strings.TrimSpace(string(file)), r.path("bin"), line)
}

func (r *reader) shellCommand(line string) *exec.Cmd {
	cmd := exec.Command("bash", "-o", "pipefail", "-c", line)
	cmd.Dir, cmd.Env = r.dir, append(os.Environ(), r.env...)
	return cmd
}

func (r *reader) sh(line string) string {
	cmd := r.shellCommand(line)
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.Fatalf("%s: %s: %v: %s", r.page, line, err, out)
	}
	r.Logf("%.1f s of CPU: %s\n%.1000s", (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), line, out)
	return string(out)
}

func (r *reader) wantPrinted(lines string) {
	for line := range strings.Lines(lines) {
		if !strings.Contains(spaceRuns.ReplaceAllString(r.printed, " "), spaceRuns.ReplaceAllString(strings.TrimSpace(line), " ")) {
			r.Errorf("%s shows %q, but its commands print:\n%s", r.page, line, r.printed)
			return
		}
	}
}

var tmuxKeys = map[string]string{"enter": "Enter", "esc": "Escape", "tab": "Tab", "space": "Space", "up": "Up", "down": "Down", "left": "Left", "right": "Right"}

// strike presses a key by the name that the workbench gives it, and types any other text.
func (r *reader) strike(key string) {
	r.typed = true
	if letter, ok := strings.CutPrefix(key, "ctrl+"); ok {
		r.term.press("C-" + letter)
	} else if name, ok := tmuxKeys[key]; ok {
		r.term.press(name)
	} else {
		r.term.tmux("send-keys", "-l", "--", key)
	}
	if key == "esc" {
		time.Sleep(100 * time.Millisecond) // a terminal's esc and the key right behind it are one key with alt
	}
}

// leave waits for the workbench to end. A page that presses keys must also say how to quit.
func (r *reader) leave() {
	if r.term == nil {
		return
	}
	if !r.typed {
		r.term.press("C-c")
	}
	r.term.sees("exit 0")
	r.term = nil
}
