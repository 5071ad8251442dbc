package tui

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"srmlab/cube"
	"srmlab/cube/value"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/config"
	"srmlab/ui/internal/draw"
)

func TestThePaletteFindsCommandsAbstractionsAndThemes(t *testing.T) {
	u := onSamples(t, 80, 24).press(":").sees("enter open its matrix", "type a few letters")
	u.press("gcd go").sees("go to gcd").misses("pivot the cube").press("enter").sees("samples › gcd")
	u.press(":", "trnsps").sees("T transpose")
	if !strings.Contains(strings.Join(u.frame(), ""), (u.pen.Cursor + draw.Underline).On("t")) {
		t.Error("the matched letters are not marked")
	}
	if u.press("enter"); !u.top().(*matrixScreen).transposed {
		t.Errorf("the command did not run:\n%s", u.screen())
	}
	u.press(":", "zzzz", "enter").sees("Nothing matches").press("esc").misses("Nothing matches")
	if u.press(":", "theme blind", "down", "enter"); u.pen.Palette.Name != "colorblind-light" {
		t.Errorf("the theme is %s", u.pen.Palette.Name)
	}
	if u.press("ctrl+t", "down"); u.pen.Palette.Name != "mono" {
		t.Errorf("the menu shows %s", u.pen.Palette.Name)
	}
	if u.press("esc"); u.pen.Palette.Name != "colorblind-light" {
		t.Errorf("leaving the menu kept %s", u.pen.Palette.Name)
	}
}

func keysOf(t *testing.T, text string) []config.Rebinding {
	path := filepath.Join(t.TempDir(), "c.toml")
	write(t, path, text)
	t.Setenv("SRMLAB_CONFIG", path)
	c, err := config.Load(os.Getenv)
	if err != nil {
		t.Fatal(err)
	}
	return c.Keys
}

func TestTheUsersKeysWorkAndAreShown(t *testing.T) {
	keys := keysOf(t, "[keys]\n'?' = 'f1'\ns = 'z'\nenter = ['ctrl+o', 'enter']\n[keys.matrix]\ns = 'Z'\na = 'A'\nA = 'a'\nT = []")
	if err := CheckKeys(keys); err != nil {
		t.Fatal(err)
	}
	u := samplesWith(t, Options{Keys: keys}).sees("z sort", "f1 help", "ctrl+o open")
	u.press("s").sees("s does nothing here; f1 lists").press("z").sees("Sort by").press("esc", "/", "sz?").sees("filter › sz?")
	u.press("esc", "ctrl+o").sees("A add test").press("z").sees("z does nothing").press("Z").sees("rows by call").press("esc")
	u.send(tea.KeyPressMsg{Code: tea.KeyF1})
	u.press().sees("Z sort the rows", "no key transpose").press("esc", ":", "sort the").sees("Z sort the rows")
	u.press("esc", "a", "p", "sz?Aa").sees("new system", "sz?Aa")
}

func TestMistakesInKeysHaveALine(t *testing.T) {
	for text, want := range map[string]string{
		"[keys.matrx]\nd = 'f2'":               `c.toml:2: there is no screen "matrx"`,
		"[keys]\n\nf7 = 'f2'":                  "c.toml:3: f7 does nothing on any screen",
		"[keys.tree]\nd = 'f2'":                "c.toml:2: d does nothing on tree",
		"[keys.matrix]\nd = 'T'":               `c.toml:2: on matrix, T would be both "show only the rows`,
		"[keys.pivot]\nT = 'u'":                `"undo the last edit"`,
		"[keys]\nu = 'f2'\nV = 'f2'":           "c.toml:3: on ",
		"[keys.source-editor]\n'ctrl+s' = 's'": "c.toml:2: on source-editor, s is typed as text",
	} {
		if err := CheckKeys(keysOf(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %s", text, err, want)
		}
	}
}

func TestAClashWithTheKeysOfOneTableIsShownThere(t *testing.T) {
	u := samplesWith(t, Options{Keys: keysOf(t, "[keys.table]\nb = 'z'\nt = 'K'")})
	u.press("K").sees("z group by", "c.toml:3:", "choose the values")
}

func onValues(t *testing.T, width, height, systems, rows int, cell func(system, row int) string) *user {
	var text strings.Builder
	text.WriteString("ABSTRACTIONID,SHEETID,SYSTEMID,X,Y,TYPE,VALUE\n")
	for i := range systems * rows {
		fmt.Fprintf(&text, "a,t%03d,s%d,0,0,value,%s\n", i%rows, i/rows, cell(i/rows, i%rows))
	}
	path := filepath.Join(t.TempDir(), "e.csv")
	write(t, path, text.String())
	return onFile(t, path, width, height)
}

func TestCopyingTakesTheWholeValue(t *testing.T) {
	long := "[" + strings.Repeat("1, ", 2000) + "2]"
	values := []string{`"` + long + `"`, "$EXCEPTION@E@a\x1b[2Jb", `"""` + strings.Repeat("x", maxCopy) + `"""`}
	u := onValues(t, 80, 24, 2, 3, func(system, row int) string { return []string{values[row], "7"}[system] })
	copies := func(want string, keys ...string) {
		t.Helper()
		if u.press(keys...); strings.ReplaceAll(u.pasteboard, " ", "") != strings.ReplaceAll(want, " ", "") {
			t.Fatalf("%s copied %.80q, not %.80q:\n%s", keys, u.pasteboard, want, u.screen())
		}
	}
	u.press("c", "s", "n", "home", "right")
	copies(long, "y")
	u.sees("copied the value, ", "characters")
	copies(`!E: a\x1b[2Jb`, "down", "y")
	u.sees("control characters are spelled out")
	copies(`!E: a\x1b[2Jb`, "down", "y")
	u.sees("is not copied", "512 KiB")
	copies("7", "right", "y")
	copies(u.top().(*matrixScreen).m.Rows[1].Call+"\t\t"+`!E: a\x1b[2Jb`+"\t7", "up", "ctrl+y", "r")
	copies(long, "g", "left", "enter", "enter", "y")
	copies(long, "right", "left", "enter", "y")
}

func TestCopyingTheSourceTheCallAndTheTable(t *testing.T) {
	const source = "def f(x):\n\treturn x\n"
	u := onStudy(t, 80, 24, "calls.txt", "f(1) -> 2", "systems/a.py", source)
	for keys, want := range map[string]string{"ctrl+y s": source, "tab y tab tab": source, "ctrl+y c": "f(1)", "ctrl+y t": "\tf(1)\t2", "ctrl+y m": "| f(1) |"} {
		if u.press(strings.Fields(keys)...); !strings.Contains(u.pasteboard, want) {
			t.Errorf("%s copied %q", keys, u.pasteboard)
		}
	}
	if text, _ := tabbed([]string{"=1+1", "-4", "a\tb"}); text != "'=1+1\t-4\ta\\tb" {
		t.Errorf("a spreadsheet would get %q", text)
	}
}

func TestNoColourLeavesTheCursorAndTheFocusVisible(t *testing.T) {
	u := samplesWith(t, Options{Theme: "light", NoColor: true})
	colour := regexp.MustCompile(`\x1b\[(\d+;)*([349]\d|10\d)[;m]`)
	for _, step := range [][2]string{{"", "\x1b[4m"}, {"enter", "\x1b[7m"}, {"tab", "\x1b[7m\x1b[1mC1"}, {":", "\x1b[7m"}, {"esc esc p", "\x1b[7m"}, {"m", "\x1b[7m"}} {
		view := u.press(strings.Fields(step[0])...).View()
		if colour.MatchString(view.Content) || view.BackgroundColor != nil || !strings.Contains(view.Content, step[1]) {
			t.Errorf("after %q: %q", step[0], view.Content)
		}
	}
}

func TestALastingEditSaysSoAndCanBeCancelled(t *testing.T) {
	u := onSamples(t, 80, 24)
	u.patience = time.Millisecond
	u.equality, _ = value.ParseRule("ignore-order")
	u.change(func(ctx context.Context) error {
		<-ctx.Done()
		return ctx.Err()
	}, func() { t.Error("a cancelled edit was carried on") })
	u.hit("enter")
	u.until(u.editLasts)
	u.sees("working… ctrl+c cancels").press("ctrl+c").sees("cancelled", "equality: default", "pass@k").misses("working", "samples ›")
	if u.quit || u.holding != 0 {
		t.Errorf("quit is %t, and %d requests hold the keys", u.quit, u.holding)
	}
}

func TestAKeyStopsALongSearch(t *testing.T) {
	u := onSamples(t, 80, 24)
	table := u.top().(*overview).grid.Table
	table.Rows, table.At = 1<<30, func(y, _ int) draw.Cell { return draw.Cell{Text: fmt.Sprint(y)} }
	big := &draw.Grid{}
	big.Show(table)
	find := (&finder{pattern: "60000"}).bindings(u.app, big)
	press(find, "n")
	u.launch(u.flush())
	if u.idle(); big.Row != 60000 {
		t.Errorf("the search ended on row %d", big.Row)
	}
	press((&finder{pattern: "none"}).bindings(u.app, big), "n")
	u.launch(u.flush())
	u.sees("finding none… 0%").press("down").sees("2/4").misses("finding")
}

func TestARunThatStartsIsNotHiddenByTheNewsOfTheLast(t *testing.T) {
	u := onSamples(t, 80, 24)
	u.observe(action.Activity{Job: &action.Job{Number: 1, By: "guest"}}, true)
	u.observe(action.Activity{Job: &action.Job{Number: 2, By: "guest"}, Last: cube.Change{Author: "guest", Action: "run"}}, true)
	u.sees("guest is running")
	u.observe(action.Activity{Job: &action.Job{Number: 2, By: "guest"}, Last: cube.Change{Author: "guest", Action: "edit"}}, true)
	u.sees("guest: edit")
}
