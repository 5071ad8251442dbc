package ui_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"
)

func configured(t *testing.T, text string) *lab {
	l := newLab(t)
	l.env = []string{"XDG_CONFIG_HOME=" + l.dir}
	l.write("srmlab/config.toml", text, "e.csv", "ABSTRACTIONID,SHEETID,SYSTEMID,X,Y,TYPE,VALUE\n"+
		"a,t,s1,0,0,value,1.0\na,t,s2,0,0,value,1.001\na,u,s1,0,0,value,7\na,u,s2,0,0,value,7\n")
	return l
}

func TestTheConfigGivesFlagsTheirDefaults(t *testing.T) {
	t.Parallel()
	l := configured(t, "[defaults]\nformat = 'csv'\nequality = ['tolerance=0.01', 'ignore-order']\n[commands.systems]\nformat = 'json'\nonly = ['u']\nequality = 'default'")
	if out, _ := l.run("clusters", "e.csv"); !strings.Contains(out, "\na,1,2,") {
		t.Errorf("the defaults for every command gave %q", out)
	}
	if out, _ := l.run("systems", "e.csv"); !strings.HasPrefix(out, "[") || regexp.MustCompile(`"cluster": ?2`).MatchString(out) {
		t.Errorf("the defaults for one command gave %q", out)
	}
	if clusters := l.clusters("e.csv", "--equality", "default"); len(clusters) != 2 {
		t.Errorf("the flags lost: %+v", clusters)
	}
}

func TestMistakesInTheConfigHaveALine(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"[defaults]\nformat = 'yaml'":       `config.toml:2: format is "yaml", but must be one of`,
		"[defaults]\nformt = 'csv'":         "config.toml:2: no command has a flag --formt",
		"[commands.rnu]\njobs = 1":          `config.toml:2: there is no command "rnu"`,
		"[commands.run]\n\ntimeout = 'x'":   "config.toml:3: --timeout",
		"[commands.run]\nno_sandbox = true": "config.toml:2: no-sandbox cannot be set in a file",
		"[defaults]\noracle = 'gone'":       "config.toml:2 sets oracle",
	} {
		configured(t, text).fails([]string{"clusters", "e.csv"}, want)
	}
	l := configured(t, "[keys.matrix]\nd = 'T'")
	l.fails(nil, "config.toml:2: on matrix, T would be both")
	l.fails([]string{"config"}, "config.toml:2: on matrix")
}

func TestEveryLineOfTheStarterIsValid(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.env = []string{"SRMLAB_CONFIG=" + l.path("new/c.toml")}
	l.fails([]string{"doctor"}, "does not exist")
	l.run("config", "--init")
	l.fails([]string{"config", "--init"}, "exists and is left")
	starter, _ := l.run("config")
	l.write("new/c.toml", regexp.MustCompile(`(?m)^#(\S)`).ReplaceAllString(starter, "$1"))
	if _, said := l.run("config"); !strings.Contains(starter, l.path("new/c.toml")) || !strings.Contains(said, "is in order") {
		t.Errorf("config printed %q and said %q", starter, said)
	}
}

func TestTheMouseTheClipboardAndAThemeInARealTerminal(t *testing.T) {
	t.Parallel()
	l := configured(t, "theme = 'none-such'\n[commands.open]\nequality = 'ignore-order'\n[keys]\ny = 'f2'")
	long := strings.Repeat("é0123456", 40_000)
	l.write("srmlab/themes/mine.toml", "accent = '#ff00ff'",
		"e.csv", "ABSTRACTIONID,SHEETID,SYSTEMID,X,Y,TYPE,VALUE\na,t,s,0,0,value,7\na,u,s,0,0,value,\"\"\""+long+"\"\"\"\n")
	l.env = append(l.env, "SRMLAB_THEME=mine", "COLORTERM=truecolor")
	term := l.workbench(80, 24, "e.csv").sees("ignore-order", "line 1/2")
	if screen := term.tmux("capture-pane", "-p", "-e"); !strings.Contains(screen, "38;2;255;0;255") && !strings.Contains(screen, "38;5;201") {
		t.Errorf("the theme's accent is not in %q", screen)
	}
	if mode := term.tmux("display", "-p", "#{mouse_any_flag}"); mode != "1\n" {
		t.Errorf("the terminal is not asked for the mouse: %q", mode)
	}
	term.tmux("set", "-s", "set-clipboard", "on")
	term.press(fmt.Sprintf("\x1b[<0;%d;%dM\x1b[<0;%[1]d;%[2]dm", 3, 5)).sees("line 2/2").press("F2").sees("copied the value")
	for deadline := time.Now().Add(time.Minute); term.tmux("list-buffers") == "" && time.Now().Before(deadline); {
		time.Sleep(30 * time.Millisecond)
	}
	if copied := term.tmux("show-buffer"); copied != `"`+long+`"` {
		t.Errorf("the clipboard has %d bytes: %.40q", len(copied), copied)
	}
}

func TestNoColorAndNoMouseInARealTerminal(t *testing.T) {
	t.Parallel()
	l := configured(t, "theme = 'light'\nmouse = false")
	l.env = append(l.env, "NO_COLOR=yes", "COLORTERM=truecolor")
	term := l.workbench(80, 24, "e.csv").sees("returned")
	screen := term.tmux("capture-pane", "-p", "-e")
	if regexp.MustCompile(`\x1b\[(\d+;)*[349][0-8][;m]`).MatchString(screen) || !regexp.MustCompile(`[\[;]7[;m]`).MatchString(screen) {
		t.Errorf("there is colour, or no cursor, in %q", screen)
	}
	if mode := term.tmux("display", "-p", "#{mouse_any_flag}"); mode != "0\n" {
		t.Errorf("the terminal is asked for the mouse: %q", mode)
	}
}
