package tui

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/ui/internal/action"
)

// onTwoModels opens three abstractions with four samples of each model, and two tests of which the first is tagged base.
func onTwoModels(t *testing.T) *user {
	path := filepath.Join(t.TempDir(), "c.srh")
	for _, model := range []string{"large", "small"} {
		req := action.ImportRequest{Cube: path, Paths: []string{"../../testdata/models/" + model + ".csv"}, Options: format.Options{Tags: map[string]string{"model": model}}}
		if _, err := new(action.Caller).ImportInto(t.Context(), req); err != nil {
			t.Fatal(err)
		}
	}
	c, err := cube.Open(t.Context(), path)
	if err == nil {
		err = errors.Join(c.Update(t.Context(), func(tx *cube.Tx) error {
			tx.SQL().Exec(`UPDATE srm_test SET tags = '["base"]' WHERE name = 'first'`)
			for _, a := range tx.Abstractions() {
				tx.Outdate(a.ID)
			}
			return nil
		}), c.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	return onFile(t, path, 80, 24)
}

func (u *user) wroteText(path, want string) {
	u.Helper()
	if text, err := os.ReadFile(path); !strings.Contains(string(text), want) {
		u.Fatalf("%s lacks %q: %v\n%s", path, want, err, u.screen())
	}
}

func TestAStudysTablesTakeFewKeys(t *testing.T) {
	u := onTwoModels(t)
	within := func(limit int, keys ...string) *user {
		t.Helper()
		if u.keep(1); len(keys) > limit {
			t.Fatalf("%q are more than %d keys", keys, limit)
		}
		return u.press(keys...)
	}
	within(2, "i", "s").sees("model │ min │ q25 │ median │ q75 │ max │ mean │ sd", "total │ 4 │ 4 │ 4 │ 4.500 │ 5 │ 4.333 │ 0.5774",
		"large │ 1 │ 1.500 │ 2 │ 2 │ 2 │ 1.667", "small │ 3 │", "┃", "median 2")
	within(3, "K", "B", "1").sees("before │ after │ loss │ loss_percent", "large │ 1 │ 0.8333 │ 0.7500 │ 0.0833 │ 10.0", "small before │█")
	within(4, "K", "K", "1", "enter").sees("mean pass@1 by model", "large │██", "0.7500", "small │██", "0.1667")
	within(7, "K", "K", "1", "enter", "ctrl+e", "c", "enter").wroteText("c.svg", ">0.1667</text>")
}

func TestStatisticsFollowTheirKeys(t *testing.T) {
	u := onTwoModels(t).press("i", "s", "c").sees("count of each value", "n = 3").press("c").sees("mean clusters per abstraction")
	u.press("m", "r", "p", "s").sees("pass-rate per system", "large │ 0.5000 │")
	u.press("tab", "Y").misses("│ median │").sees("--chart bars")
	u.press("tab", "=", "m", "2").sees("small against large", "-3.")
	u.press("T").sees("large against small").misses("-3.")
	u.press("b", "m").sees("model is what is compared").misses("large against small").press("b", "-").sees("large against small")

	u.keep(1)
	u.press("p", "b").sees("pass-rate by abstraction and model", "A large │█", "7/8").press("esc", "i").sees("pass-rate per abstraction, by model")
	u.press("esc", "m", "o", "b").sees("› bars", "pass-rate by abstraction and model")
	u.keep(1)
	u.press("i", "h", "enter").wroteText("c.html", "mean pass@1 by model")
}

func TestTwoColumnsOfAFileAreCompared(t *testing.T) {
	u := onTwoModels(t)
	write(t, "s.csv", "kind;old;new\nx;1,000;4\nx;2;6\nx;3;\ny;1;1\n")
	u.press("i", "f", "s.cs", "enter").sees("no such file").press("v", "enter", "2", "2").sees(`line 2: old is "1,000"`)
	u.press(",", "c", "b", "1").sees("x │ -2.60 │", "y │ undefined", "left out 1 empty cell, on line 4", "old against new")
	u.press("Y").sees("srmlab compare s.csv --a old --b new --by kind --decimal comma")
}
