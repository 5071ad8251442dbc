package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"srmlab/themes"
)

// folder makes the user's config folder from names and contents in turn.
func folder(t *testing.T, files ...string) (Config, error) {
	home := t.TempDir()
	t.Setenv("SRMLAB_CONFIG", "")
	t.Setenv("XDG_CONFIG_HOME", home)
	if err := os.MkdirAll(filepath.Join(home, "srmlab", "themes"), 0o755); err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(filepath.Join(home, "srmlab", files[i]), []byte(files[i+1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return Load(os.Getenv)
}

func TestSettingsKeepTheirLinesHoweverTheFileIsSaved(t *testing.T) {
	const clean = "mouse = false\n\n[commands.oracle.vote]\ndry_run = true\n[keys]\nmatrix = { d = ['Ctrl-F', 'shift+x', 'alt+G', 'F2', ' '] }\n"
	for _, text := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), strings.TrimSpace(clean)} {
		c, err := folder(t, "config.toml", text)
		got := strings.ReplaceAll(fmt.Sprintf("%v %v", c.Defaults[0].Place, c.Defaults[1].Place), c.Path, "")
		if d := c.Defaults[1]; err != nil || got != ":1 :4" || d.Command != "oracle vote" || d.Flag != "dry-run" {
			t.Errorf("%q: %s, %v", text, got, err)
		}
		if r := c.Keys[0]; r.Line != 6 || r.Screen != "matrix" || strings.Join(r.To, " ") != "ctrl+f X alt+shift+g f2 space" {
			t.Errorf("%q: line %d has %q", text, r.Line, r.To)
		}
	}
}

func TestAMistakeIsGivenItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"\ntheme = dark":                    "config.toml:2: ",
		"\n\nthem = 'dark'":                 ":3: there is no setting them",
		"[defaults.run]\njobs = 1":          ":2: the defaults of one command go under [commands.run]",
		"[defaults]\njobs = 2001-01-01":     ":2: jobs takes a text",
		"[defaults]\na_b = 1\na-b = 2":      ":3: a-b is set on line 2",
		"[keys]\nd = 'crtl+d'":              `:2: "crtl+d" is no key`,
		"[keys]\nd = ''":                    `:2: "" is no key`,
		"[keys]\nd = 3":                     ":2: d takes a key in quotes",
		"[keys]\nfind = 'f'":                `:2: "find" is no key`,
		"[keys]\nq = 'ctrl+c'":              ":2: ctrl+c always cancels",
		"[keys]\nq = 'ctrl+m'":              ":2: most terminals send ctrl+m as enter",
		"[[keys]]\nq = 'x'":                 ":1: there is no setting keys",
		strings.Repeat("# long\n", maxFile): "over the limit of 64 KiB",
	} {
		if _, err := folder(t, "config.toml", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: %v, want %s", text, err, want)
		}
	}
}

func TestThemeFilesExtendABase(t *testing.T) {
	c, _ := folder(t, "themes/paper.toml", "base = 'light'\naccent = '#F0a'", "themes/ink.toml", "base = 'paper'\nfail = '#010203'",
		"themes/light.toml", "syntax = 'Monokai'")
	want, _ := themes.Named("light")
	want.Name, want.Accent, want.Fail, want.Syntax = "ink", "#ff00aa", "#010203", "monokai"
	for _, name := range []string{"ink", filepath.Join(c.ThemeFolder(), "ink.toml")} {
		if got, err := c.Theme(name); got != want || err != nil {
			t.Errorf("%s is %+v, %v", name, got, err)
		}
	}
}

func TestBadThemesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"\npass = 'green'":     `x.toml:2: pass is "green", which is no colour`,
		"pass = #00ff00":       "x.toml:1: ",
		"pas = '#0f0'":         `x.toml:1: a theme has no "pas"`,
		"pass = 2":             "x.toml:1: pass does not fit a theme",
		"syntax = 'none-such'": "x.toml:1: there is no syntax style",
		"base = 'nord'":        `x.toml:1: there is no theme "nord"; there are dark, light`,
		"base = 'x'":           "is its own base",
		"base = 'mono'":        "x.toml:1: mono has no colours",
	} {
		c, _ := folder(t, "themes/x.toml", text, "themes/good.toml", "")
		if good, faults := c.Themes(); len(good) != 1 || len(faults) != 1 || !strings.Contains(faults[0].Error(), want) {
			t.Errorf("%q: %v, want %s", text, faults, want)
		}
	}
}
