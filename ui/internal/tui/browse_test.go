package tui

import (
	"fmt"
	"image/color"
	"math/rand"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

func TestHintsLeadToWhyClustersDiffer(t *testing.T) {
	u := onSamples(t, 80, 24).sees("enter open its matrix", "4 abstractions")
	u.press("/", "gcd").misses("median")
	u.press("enter").sees("1 of 4 abstractions").press("enter").sees("samples › gcd", "= why differ", "C1 ×9", "C2 ×3")
	u.press("=").sees("C1 vs C2", "gcd(-8, -12) │ 4 │ 4 │ ≠ -4", "─ C1 · ", "─ C2 · ", "def ").misses("gcd(144, 60)")
}

func TestAComparisonShowsTheCallsThatSetUpTheState(t *testing.T) {
	onSamples(t, 80, 24).press("/", "queue", "enter", "enter", "=").sees(`enqueue("x")`, `dequeue() │ "x" │ "x" │ ≠ "y"`, "differ on 3 calls")
}

func TestDrillDownAndBack(t *testing.T) {
	u := onSamples(t, 160, 48)
	u.press("/", "queue", "enter", "enter", "/", "elements", "enter", "l")
	u.press("enter").sees("queue › C2", "append_pop.py", "differs from C1 on")
	u.press("enter").sees("C2 › append_pop.py", "self.items.pop()")
	u.press("j", "j", "j", "enter").sees("actuation sheet", "1 │ · │ ◇ │ create │ Queue", "5 │ 1 │ ≠ 2 │ dequeue │ A1", "expected 1", "C1 gives 1")
	u.press("enter").sees("elements › A5", "returned 2")
	u.press("esc", "q", "esc", "esc", "esc").sees("1 of 4 abstractions")
	if u.press("q"); !u.quit {
		t.Error("q does not quit at the top")
	}
}

func TestOneAbstractionOpensOnItsMatrix(t *testing.T) {
	u := onFile(t, lassoFile(t, "DGAI.parquet"), 80, 24).sees("90 of 338 rows tell clusters apart", "C1 ×11", "C2 ×6", "No source. It called:")
	u.press("=").sees("in 31 tests", "(-8, -12) │ · │ 4 │ Δ -4")
	u.press("/", "(-8, -12)", "enter").sees("20 pass")
	u.press("o", "mine", "enter", "e", "4", "enter").sees("13 pass, 7 fail", "✓ 1/1 │ ✗ 0/1", "(-8, -12) │ · │ 4 │ 4 │ ≠ -4")
	u.press("esc", "c").sees("more ▸").misses("C1 ×11")
}

func TestFoldingFilteringAndMarking(t *testing.T) {
	u := onSamples(t, 160, 48).press("/", "gcd", "enter", "enter").sees("gcd(144, 60)")
	u.press("d").sees("(only these)", "gcd(-8, -12)").press("d")
	u.press("&", "-8", "enter").sees("gcd(-8, -12)").misses("│ gcd(144, 60)")
	u.press("&", "ctrl+u", "nothing like it").sees("No row matches").press("esc").sees("gcd(-8, -12)")
	u.press("c", "*", "sub", "enter").sees("subtract.py").misses("primes.py")
	u.press("*", "ctrl+u", "enter", "&", "ctrl+u", "enter", "c", "home", "l", "l", "space", "l", "space").sees("●C2 ×3", "●C3 ×1")
	u.press("=").sees("C2 vs C3").misses("C1 ×9")
	u.press("esc", "T").sees("C2 ×3 │ ✗")
	u.press("T", "end", "!").sees("expected │ ⚑C6 ×1 │ C1 ×9")
}

func TestOraclesStayInViewWhileColumnsScroll(t *testing.T) {
	u := onSamples(t, 80, 24).press("enter", "c", "end", "G")
	u.sees("│ expected │", "◂ ").misses("by_sorting.py")
}

func TestPivotDrillsToAFlakyCell(t *testing.T) {
	u := onSamples(t, 120, 30).press("p").sees("abstraction ╲ repetition")
	u.press("c", "s").sees("abstraction ╲ system").press("/", "priority", "enter", "j", "j").sees("queue")
	u.press("enter").sees("test ╲ repetition", "queue · priority.py")
	u.press("m", "o", "/", "elements", "enter", "enter").sees("actuation sheet", "priority.py")
	u.press("k").sees("varies", "repetition 1/3").press("]").sees("repetition 2/3")
}

func TestAMergedPivotCellSaysThatItsOutputsDiffer(t *testing.T) {
	u := onSamples(t, 160, 48).press("/", "gcd", "enter", "enter", "p", "r", "t", "m", "o").sees("test ╲ repetition", "over all systems", " differ │")
	u.press("enter").sees("system │ output", "subtract.py │ 1")
}

func TestEnvironmentsOfAnOlderExport(t *testing.T) {
	u := onFile(t, lassoFile(t, "quickstart_base64.csv"), 120, 40).sees("in execute", "2 pass, 19 fail").misses("jacoco_class")
	u.press("E", "2").sees("in jacoco", "Measurements:", "jacoco_class")
}

func TestHelpListsTheKeysAndSigns(t *testing.T) {
	u := onSamples(t, 100, 100).press("enter", "?").sees("only the rows that differ", "varies over repetitions", "undo the last edit")
	u.press("?", "Z").sees("Z does nothing here")
}

func TestThemesFollowTheTerminalUntilOneIsChosen(t *testing.T) {
	u := onSamples(t, 80, 24).press("enter")
	dark := strings.Join(u.frame(), "\n")
	u.options.Theme = "auto"
	u.send(tea.BackgroundColorMsg{Color: color.White})
	u.idle()
	if light := strings.Join(u.frame(), "\n"); light == dark || ansi.Strip(light) != ansi.Strip(dark) {
		t.Error("a light terminal must change the colours and nothing else")
	}
	if u.press("ctrl+t", "d"); strings.Join(u.frame(), "\n") != dark {
		t.Error("ctrl+t does not lead back to the dark theme")
	}
}

// export writes a LASSO export in which each system returns one value.
func export(t testing.TB, test string, systemsAndValues ...string) string {
	quote := func(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }
	text := "ABSTRACTIONID,SHEETID,SYSTEMID,ADAPTERID,X,Y,TYPE,VALUE\n"
	for i := 0; i < len(systemsAndValues); i += 2 {
		for y, v := range strings.Split(systemsAndValues[i+1], "|") {
			text += fmt.Sprintf("a,%s,%s,direct,0,%d,value,%s\n", quote(test), quote(systemsAndValues[i]), y, quote(v))
		}
	}
	path := t.TempDir() + "/export.csv"
	write(t, path, text)
	return path
}

func TestControlCharactersAreShownAsEscapes(t *testing.T) {
	const nasty = "a\x00b\rc\nd\x1b[31m\x1b]0;title\x07\u009b"
	path := export(t, "t"+nasty, "s"+nasty, `"\u0000\r\n\u001b[31m"`, "other", "$EXCEPTION@Bad\x1b[2J@"+nasty)
	u := onFile(t, path, 160, 48).press("c").sees(`"\u0000\r\n\u001b[31m"`, `! Bad\x1b[2J`, `ta\x00b\rc\nd\x1b[31m\x1b]0;title\x07\x9b`)
	u.press("x").sees(`the test ta\x00b`).press("esc", "p").sees(`sa\x00b`).press("esc", "e", "tab", "tab", "esc")
	u.press("l", "enter", "enter", "enter").sees(`threw Bad\x1b[2J: a\x00b\rc`)

	u = onStudy(t, 100, 30, "calls.txt", "f(1)", "systems/a.py", "def f(x):\n\treturn '\x1b[31m\x1b]0;x\x07\x00'\r\n")
	u.sees(`2 return '\x1b[31m\x1b]0;x\x07\x00'`)
}

func TestTextStaysText(t *testing.T) {
	u := onFile(t, export(t, "x'); DROP TABLE t;--", "%s%d", `"=1+1"`), 120, 30)
	u.press("c", "e", "tab", "enter").sees("x'); DROP TABLE t;--", `"=1+1" │ "=1+1"`, "%s%d", "1 pass")
}

func TestWideCharactersKeepSeparatorsInLine(t *testing.T) {
	texts := []string{"漢字漢", "e\u0301e\u0301e\u0301e\u0301e\u0301e\u0301", "🇩🇪🇫🇷🇯🇵", "👩‍💻👨‍👩‍👧👩‍💻", "❤️❤️❤️"}
	var values []string
	for _, text := range texts {
		values = append(values, `"`+strings.Repeat(text, 6)+`"`)
	}
	path := export(t, "t", "a", strings.Join(values, "|"), "b", "1|2|3|4|5")
	for _, joins := range []ansi.ModeSetting{ansi.ModeNotRecognized, ansi.ModeSet} {
		u := onFile(t, path, 80, 13)
		u.send(tea.ModeReportMsg{Mode: ansi.ModeUnicodeCore, Value: joins})
		for width := minWidth; width < 70; width++ {
			u.send(tea.WindowSizeMsg{Width: width, Height: 13})
			lines := strings.Split(u.screen(), "\n")[1:8]
			offset := func(line string) int { return u.pen.StringWidth(line[:strings.LastIndex(line, "│")]) }
			for _, line := range lines {
				if offset(line) != offset(lines[0]) {
					t.Fatalf("the separators do not line up:\n%s", u.screen())
				}
			}
		}
		for width := 1; width <= 12; width++ {
			for _, text := range texts {
				kept := strings.TrimSuffix(u.pen.Cut(text, width), "…")
				whole := ""
				for rest := text; len(whole) < len(kept); {
					cluster, _ := ansi.FirstGraphemeCluster(rest, ansi.GraphemeWidth)
					whole, rest = whole+cluster, rest[len(cluster):]
				}
				if kept != whole || u.pen.StringWidth(u.pen.Right(text, width)) != width {
					t.Errorf("%q in %d cells is %q", text, width, u.pen.Right(text, width))
				}
			}
		}
	}
}

func hugeCell(t testing.TB) *user {
	u := onFile(t, lassoFile(t, "humaneval_mbpp.parquet"), 160, 48).press("/", "HumanEval_36_", "enter", "enter", "c")
	s := u.top().(*matrixScreen)
	for row := range s.m.Rows {
		for system := range s.m.Systems {
			if len(s.m.Output(row, system).Text) > 250_000 {
				s.jump(place{test: s.m.Tests[s.m.Rows[row].Test].ID, system: s.m.Systems[system].ID})
				return u.press("v", "v")
			}
		}
	}
	t.Fatal("the huge cell is not there")
	return nil
}

func TestAHugeCellIsCutInTheGridAndScrollsInFull(t *testing.T) {
	u := hugeCell(t).sees("…")
	s := u.top().(*matrixScreen)
	row, c := s.at()
	whole := s.m.Output(row, c.systems[0]).Text
	u.press("enter", "enter", "tab", "tab", "G").sees("enter opens all of it").press("enter", "G")
	var shown strings.Builder
	for _, line := range u.top().(*textScreen).lines {
		shown.WriteString(string([]rune(ansi.Strip(line))[10:]))
	}
	if !strings.HasPrefix(shown.String(), strings.ReplaceAll(whole, "\n", "")) {
		t.Errorf("the value screen has %d of %d characters", shown.Len(), len(whole))
	}
}

// BenchmarkFrameWithAHugeCell reports a frame's cost beside a 260,067-character
// value as a ratio to that of a frame of the samples.
func BenchmarkFrameWithAHugeCell(b *testing.B) {
	huge, plain := hugeCell(b), onSamples(b, 160, 48).press("enter")
	var times [2]float64
	for b.Loop() {
		for i, u := range []*user{huge, plain} {
			start := b.Elapsed()
			u.frame()
			times[i] += (b.Elapsed() - start).Seconds()
		}
	}
	b.ReportMetric(times[0]/times[1], "×plain")
	b.ReportMetric(1000*times[0]/float64(b.N), "ms/frame")
}

// Whatever the keys and the window's size, no frame breaks and nothing panics.
func TestRandomKeys(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("SRMLAB_PYTHON", "none")
	keys := strings.Fields(`enter enter enter enter esc esc tab space up down down down left right right right pgdown home end delete
		= = e o a A d c p r R O v & * s ! T ] [ E x / n N g G u u ctrl+r ctrl+t ctrl+s ? m . , f t 1 2 4 漢 gcd(1,2)
		w i L W X ~ % : y Y V S C H b J +`)
	for seed := range int64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := rand.New(rand.NewSource(seed))
			u := onSamples(t, 80, 24)
			if seed%3 == 2 {
				u = onStudy(t, 80, 24, "interface.lql", "Gcd { gcd(long, long)->long }")
			}
			for range 900 {
				if r.Intn(40) == 0 {
					u.send(tea.WindowSizeMsg{Width: 30 + r.Intn(140), Height: 8 + r.Intn(40)})
				}
				if u.hit(keys[r.Intn(len(keys))]); r.Intn(4) > 0 {
					u.idle()
				}
			}
			if u.idle(); u.holding != 0 || len(u.typedAhead) > 0 && !u.leaving {
				t.Errorf("%d requests still hold %d keys", u.holding, len(u.typedAhead))
			}
		})
	}
}
