package tui

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"srmlab/ui/internal/action"
)

func TestNoKeyIsDeadAndNoScreenIsBlank(t *testing.T) {
	// Nothing is executed: each runtime is absent, which a key must then say.
	for _, runtime := range []string{"PYTHON", "JAVA", "NODE", "GO"} {
		t.Setenv("SRMLAB_"+runtime, "none")
	}
	const source = "def f(x):\n    return x\n"
	states := map[string]func(t *testing.T) *user{
		"clusters": func(t *testing.T) *user {
			if *long {
				return onSamples(t, 80, 24)
			}
			return onFile(t, export(t, "t", "a", "1|2", "b", "1|3", "c", "1|2"), 80, 24)
		},
		"viewer": func(t *testing.T) *user {
			session := onFile(t, export(t, "t", "a", "1|2", "b", "1|3"), 80, 24).session
			return start(t, session.Admit(t.Context(), action.Caller{Name: "vera", Guest: action.Viewer}), 80, 24)
		},
		"empty cube": func(t *testing.T) *user {
			path := filepath.Join(t.TempDir(), "empty.srh")
			execute(t, path, "SELECT 1")
			return onFile(t, path, 80, 24)
		},
		"nothing run": func(t *testing.T) *user {
			return onStudy(t, 80, 24, "f/calls.txt", "f(1) -> 1", "f/systems/a.py", source)
		},
		"bare interface": func(t *testing.T) *user {
			return onStudy(t, 80, 24, "f/interface.lql", "F { f()->int }", "g/interface.lql", "G { g(int)->int }")
		},
		"one system": func(t *testing.T) *user { return onFile(t, export(t, "t", "a", "1"), 80, 24) },
	}
	// A bare interface has neither.
	if *long {
		states["no test"] = func(t *testing.T) *user { return onStudy(t, 80, 24, "systems/a.py", source) }
		states["no system"] = func(t *testing.T) *user { return onStudy(t, 80, 24, "calls.txt", "f(1) -> 1") }
	}
	barren := map[uintptr]bool{}
	for _, name := range slices.Sorted(maps.Keys(states)) {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			states[name](t).walk(barren)
		})
	}
}

func TestAKeyThatMeetsAnEdgeSaysSo(t *testing.T) {
	u := onFile(t, export(t, "t", "a", "1|2"), 80, 24)
	u.press("up").sees("at the top").press("down").misses("at the").sees("line 2/2").press("down").sees("at the bottom")
}

func TestAMatrixOffersItsOracles(t *testing.T) {
	u := onFile(t, export(t, "t", "a", "1|2"), 80, 24).press("o", "mine", "enter").sees("oracle: mine")
	u.press("O").sees("1 judge by expected", "2 judge by mine (as now)").press("1").sees("oracle: expected")
}

func TestAdviceNamesTheUsersKeys(t *testing.T) {
	samplesWith(t, Options{Keys: keysOf(t, "[keys]\n'/' = 'z'")}).press("z", "{r}", "enter").sees("No abstraction matches the filter. z changes it.")
}

func TestALoneMatrixLeadsToTheOverview(t *testing.T) {
	u := onFile(t, export(t, "t", "a", "1|2", "b", "1|3", "c", "1|2"), 80, 24).press("esc", "i").sees("write the HTML report")
	u.press("esc", "x", "w", "cluster=C1", "enter").sees("kept 2 systems and removed 1").press("esc").sees("this is the top")
}

func TestALongChangeKeepsWhatTheCodeBecomes(t *testing.T) {
	if got := briefChange("max(low, min(x, high)) → None", 24); got != "max(low, min(x, … → None" {
		t.Errorf("it is cut to %q", got)
	}
}
