package ui_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// shell runs a shell's command line in a terminal of its own.
func (l *lab) shell(line string) *terminal {
	l.Helper()
	term := l.workbench(120, 40, "--version").sees("exit 0")
	term.tmux("respawn-pane", "-k", "-c", l.dir, "/bin/sh", "-c", line+`; echo "exit $?"; exec sleep 600`)
	return term
}

// offered returns the choices for the end of a line, and "files" if those fit too.
func (l *lab) offered(line string) (choices []string) {
	l.Helper()
	stdout, _ := l.run("complete-line", "fish", "srmlab "+line)
	for answer := range strings.Lines(strings.TrimPrefix(stdout, "names\n")) {
		text, _, _ := strings.Cut(strings.TrimSuffix(answer, "\n"), "\t")
		choices = append(choices, text)
	}
	return choices
}

// helpedCommands returns the commands that --help lists.
func (l *lab) helpedCommands() (commands []string) {
	l.Helper()
	help, _ := l.run("--help")
	_, list, _ := strings.Cut(help, "Start:")
	for _, match := range regexp.MustCompile(`(?m)^  ([a-z-]+(?: [a-z-]+)*)  `).FindAllStringSubmatch(list, -1) {
		commands = append(commands, match[1])
	}
	if !slices.Contains(commands, "oracle vote") {
		l.Fatalf("the help lists only %q", commands)
	}
	return commands
}

// awkwardName would run a command, or fall into several words, if it met a shell unquoted.
const awkwardName = `it's $(touch ran) "a:b"!`

func labWithNames(t *testing.T) *lab {
	t.Parallel()
	l := newLab(t)
	l.write("all/gcd/calls.txt", "gcd(12, 18) -> 6", "all/gcd/systems/euclid.py", "def gcd(a, b): pass", "all/half/calls.txt", "half(2)",
		"e.csv", "ABSTRACTIONID,SHEETID,SYSTEMID,X,Y,TYPE,VALUE\nhx\x1b[2J,t,s,0,0,value,1\n", "some problems.jsonl", "")
	l.run("import", "my cube.srh", "all", "e.csv", "--tag", "model=m")
	l.run("oracle", "from-tests", "my cube.srh", awkwardName)
	return l
}

func TestCompletionFollowsTheCommandLine(t *testing.T) {
	l := labWithNames(t)
	var want []string
	for _, command := range l.helpedCommands() {
		want = append(want, strings.Fields(command)[0])
	}
	if got := l.offered(""); !slices.Equal(got, slices.Compact(want)) {
		t.Errorf("the commands offered are %q, want %q", got, want)
	}
	for line, want := range map[string]string{
		"orac":                                 "files|oracle",
		"help oracle from":                     "from-tests|from-system",
		"--no-m":                               "--no-mouse",
		"x.srh --theme colorblind-":            "colorblind-dark|colorblind-light",
		"run x.srh --complete --dr":            "--dry-run",
		"run x.srh --jobs ":                    "",
		"run -- --dr":                          "files",
		"import x.srh a b ":                    "files",
		"diff x.srh ":                          "files",
		"worker ":                              "",
		"sql x.srh ":                           "",
		"export x.srh --as la":                 "lasso-parquet|lasso-csv|lakehouse",
		"doctor > ":                            "files",
		"matrix --format=m":                    "--format=markdown",
		"matrix -o ":                           "files",
		"completion ":                          "bash|zsh|fish",
		`systems my\ cube.srh -a h`:            "half",
		`matrix -a half "my cube.srh" --test `: "half(2)",
		`matrix 'my cube.srh' --system e`:      "euclid.py",
		`pivot 'my cube.srh' --rows test,m`:    "test,model",
		`oracle remove 'my cube.srh' `:         "expected|" + awkwardName,
		`systems nothing.srh --oracle `:        "",
		`systems e.csv -a `:                    "",
		`matrix 'my cube.srh' --abstraction=g --only g`: "gcd(12, 18)",
	} {
		if got := strings.Join(l.offered(line), "|"); got != want {
			t.Errorf("after %q come %q, want %q", line, got, want)
		}
	}
	if _, err := os.Stat(l.path("nothing.srh")); err == nil {
		t.Error("completion made a cube")
	}
}

func TestTabInRealShells(t *testing.T) {
	onlyIfLong(t)
	t.Parallel()
	for shell, start := range map[string][2]string{
		"bash": {"bash --norc --noprofile", "source <(srmlab completion bash)"},
		"zsh":  {"zsh -f", "autoload compinit; compinit -uD; source <(srmlab completion zsh)"},
		"fish": {"fish --no-config", "srmlab completion fish | source"},
	} {
		t.Run(shell, func(t *testing.T) {
			needProgram(t, shell)
			l := labWithNames(t)
			// This srmlab shows the words that the shell made of a finished line.
			l.write("bin/srmlab", fmt.Sprintf("#!/bin/sh\ncase $1 in complet*) exec %q \"$@\";; esac\nprintf '[%%s]' \"$@\"; echo\n", binary(t)))
			if err := os.Chmod(l.path("bin/srmlab"), 0o755); err != nil {
				t.Fatal(err)
			}
			term := l.shell(fmt.Sprintf("HOME=%q PATH=%q:$PATH %s", l.dir, filepath.Join(l.dir, "bin"), start[0]))
			term.press(start[1]+"; srmlab ready", "Enter").sees("[ready]")
			for _, step := range [][2]string{
				{"srmlab orac\tvo\tmy\tit\t--form\tj\t", "[oracle][vote][my cube.srh][" + awkwardName + "][--format][json]"},
				{"srmlab matrix ~/my\t--format=ma\t-a g\t--test 'gcd(1\t", "[--format=markdown][-a][gcd][--test][gcd(12, 18)]"},
				{"srmlab eval e.c\t--problems=so\t", "[eval][e.csv][--problems=some problems.jsonl]"},
				{"srmlab my\t--oracle \"it\t", "[my cube.srh][--oracle][" + awkwardName + "]"},
				{"srmlab passk my\t--oracle 'it\t", "[passk][my cube.srh][--oracle][" + awkwardName + "]"},
			} {
				term.press(step[0], "Enter").sees(step[1])
			}
			term.press("exit", "Enter").sees("exit 0") // or it would write its history while the folder is removed
			if _, err := os.Stat(l.path("ran")); err == nil {
				t.Error("a name from the cube was executed")
			}
		})
	}
}
