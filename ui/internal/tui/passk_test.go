package tui

import (
	"os/exec"
	"path/filepath"
	"testing"
)

func TestPassAtKAsBars(t *testing.T) {
	u := doubling(t).press("K").sees("1 │ 0.6667 │ undefined │ undefined │ 1 │ 1 │ 3 │ 2", "all samples │█")
	u.press("K", "2, x", "enter").sees("x is not a whole number").press("backspace", "4", "enter")
	u.sees("2 │ 1.0000", "4 │ undefined │ undefined │ undefined │ 0 │ 1", "k=4 │ undefined")
	u.press("K", "1", "enter", "t", "f(2)", "enter").sees("1 │ 1.0000", "on the tests f(2)")
	u.press("b", "2").sees("language │", "python │ 1")
	u.press("t", "nothing", "enter").sees(`no test has the tag "nothing"`)
}

func TestASecondEnvironmentStandsBesideTheFirst(t *testing.T) {
	needPython(t)
	venv := filepath.Join(t.TempDir(), "other")
	if out, err := exec.Command("python3", "-m", "venv", "--without-pip", venv).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	u := onStudy(t, 100, 30, "calls.txt", "f() -> false", "systems/where.py", "import sys\ndef f(): return sys.prefix.endswith('other')")
	u.press("r").press("E", "n", venv+"/bin/python", "enter", "second", "enter").sees("executed 1 cell", "in default", "✓ 1/1")
	u.press("E", "p").sees("system ╲ environment │ default │ second", "where.py │ 1/1 │ ✗ 0/1")
	u.press("l", "enter").sees("in second", "actuation sheet", "≠ true")
}

func TestTheDoctorListsTheSandboxAndTheRuntimes(t *testing.T) {
	t.Setenv("SRMLAB_PYTHON", filepath.Join(t.TempDir(), "absent"))
	onSamples(t, 200, 40).press("D").sees("sandbox", "✗ python", "install Python 3.9", "javascript")
}
