package ui_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// must runs another program than srmlab in the lab, and returns all that it printed.
func (l *lab) must(program string, args ...string) string {
	l.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = l.dir, append(append([]string{}, ownEnvironment...), l.env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		l.Fatalf("%s %s: %v: %s", program, strings.Join(args, " "), err, out)
	}
	return string(out)
}

// manPage returns the page as it is read, on lines that are never broken.
func (l *lab) manPage() string {
	l.Helper()
	needProgram(l, "mandoc")
	source, _ := l.run("man")
	l.write("srmlab.1", source)
	l.must("mandoc", "-T", "lint", "-W", "warning", "srmlab.1")
	return regexp.MustCompile(".\b").ReplaceAllString(l.must("mandoc", "-T", "ascii", "-O", "width=1000", "srmlab.1"), "")
}

func TestTheManPageHasEveryCommandAndVariable(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	page := l.manPage()
	for _, command := range l.helpedCommands() {
		if !strings.Contains(page, "\n   "+command+"\n") {
			t.Errorf("the page has no section on %s", command)
		}
	}
	if strings.Contains(page, "complete-line") {
		t.Error("the page has a hidden command")
	}
	for _, command := range []string{"eval", "pivot", "oracle set"} {
		_, section, _ := strings.Cut(page, "\n   "+command+"\n")
		section = regexp.MustCompile(`\n   \S`).Split(section, 2)[0]
		help, _ := l.run(append(strings.Fields(command), "--help")...)
		for _, flag := range regexp.MustCompile(`(?m)^  (?:-\w, |    )(--[a-z-]+)`).FindAllStringSubmatch(help, -1)[2:] { // after --help and --version
			if !strings.Contains(section, flag[1]) {
				t.Errorf("the section on %s lacks %s", command, flag[1])
			}
		}
	}
	_, environment, _ := strings.Cut(page, "\nENVIRONMENT\n")
	variable := regexp.MustCompile(`"(SRMLAB_[A-Z_]+)"`)
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		for _, name := range variable.FindAllStringSubmatch(string(source), -1) {
			if !strings.Contains(environment, name[1]) {
				t.Errorf("%s reads %s; give its flag an env tag, or describe it in cli/installed/srmlab.1", path, name[1])
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheManPagesExamplesWork(t *testing.T) {
	onlyIfLong(t)
	t.Parallel()
	needProgram(t, "python3")
	l := newLab(t)
	l.write("HumanEval.jsonl", doubleProblem("D/0"), "samples.jsonl", completed("D/0", doubles))
	if err := os.CopyFS(l.path("samples/gcd"), os.DirFS("../samples/gcd")); err != nil {
		t.Fatal(err)
	}
	_, examples, _ := strings.Cut(l.manPage(), "\nEXAMPLES\n")
	lines := regexp.MustCompile(`(?m)^ +srmlab( .*)$`).FindAllStringSubmatch(examples, -1)
	if len(lines) < 5 {
		t.Fatalf("the examples are %q", lines)
	}
	for _, line := range lines {
		if strings.HasPrefix(line[1], " serve") {
			line[1] += " --help" // checks the flags, and listens nowhere
		}
		cmd := l.command()
		cmd.Path, cmd.Args = "/bin/sh", []string{"sh", "-c", `"$0"` + line[1], binary(t)}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("srmlab%s: %v: %s", line[1], err, out)
		}
	}
}
