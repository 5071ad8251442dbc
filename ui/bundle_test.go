package ui_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// filesBelow returns the content of each file in a folder.
func (l *lab) filesBelow(folder string) map[string]string {
	l.Helper()
	files := map[string]string{}
	root := os.DirFS(l.path(folder))
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var text []byte
			text, err = fs.ReadFile(root, name)
			files[name] = string(text)
		}
		return err
	})
	if err != nil {
		l.Fatal(err)
	}
	return files
}

// stranger has nothing of the lab's but one bundle.
func (l *lab) stranger(archive string) *lab {
	l.Helper()
	other := newLab(l.TB).frugal()
	other.env = append(other.env, "HOME="+other.path("home"), "XDG_CACHE_HOME="+other.path("home/cache"))
	other.write(archive, l.bytesOf(archive))
	return other
}

// wantSameContent compares all that a bundle keeps of a cube.
func (l *lab) wantSameContent(a, b string) {
	l.Helper()
	var parts []string
	for _, view := range []string{
		"abstractions", "systems", "tests", "calls", "observations", "measurements", "notes", "preconditions", "prompts", "verdicts",
		"(SELECT * EXCLUDE (author, set_at) FROM expectations)",
	} {
		parts = append(parts, "SELECT to_json(v)::VARCHAR FROM "+view+" v")
	}
	query := strings.Join(parts, " UNION ALL ") + " ORDER BY ALL"
	want, _ := l.run("sql", a, query, "--format", "csv")
	got, _ := l.run("sql", b, query, "--format", "csv")
	if lines := strings.Split(want, "\n"); got != want {
		l.Errorf("%s is not as %s; it has %.2000q", b, a, slices.DeleteFunc(strings.Split(got, "\n"), func(line string) bool { return slices.Contains(lines, line) }))
	}
}

func TestABundleHoldsTheWholeCubeAndNothingOfItsAuthor(t *testing.T) {
	t.Parallel()
	needProgram(t, "sha256sum")
	l := newLab(t).frugal()
	const right = "def f(x):\n    print(x)\n    return x + 1\n"
	l.write("up/interface.lql", "Up { f(x=Object)->Object }", "up/calls.txt", "f(1) -> 2\nf(2) -> 3\nf(\"../\\u0000\")\n", "up/systems/a.py", right, "up/systems/A.py", "def f(x): return x - 1\n",
		"up/systems/deep/a.py", right, "up/systems/"+strings.Repeat("x", 200)+".py", "def f(x): return 2.0\n", "up/systems/con.py", "")
	l.run("import", "c.srh", l.path("up"), "--tag", "model=m")
	l.run("import", "c.srh", "up/systems/a.py", "-a", "../UP")
	l.run("oracle", "set", "c.srh", "expected", "-a", "up", "--test", "f(2)", "--value", "3.1", "--comparator", "tolerance:0.5")
	l.run("precondition", "set", "c.srh", "-a", "up", "--operation", "f", "True")
	l.execute("c.srh", "--repetitions", "2")
	l.execute("c.srh", "--environment", "other", "--python", realPython())
	l.run("note", "set", "c.srh", "-a", "up", "--cluster", "C1", "--label", "right")
	l.run("mutate", "c.srh", "-a", "up", "--limit", "2")
	l.run("repair", "c.srh", "-a", "up")

	l.run("bundle", "c.srh", "b")
	l.run("bundle", "c.srh", "b.zip")
	l.run("bundle", "c.srh", "again.zip")
	if l.bytesOf("b.zip") != l.bytesOf("again.zip") {
		t.Error("one cube gave two archives")
	}
	check := exec.Command("sha256sum", "-c", "--strict", "SHA256SUMS")
	if check.Dir = l.path("b"); check.Run() != nil {
		t.Error("sha256sum refuses the checksums")
	}
	me, _ := user.Current()
	copies := 0
	for name, text := range l.filesBelow("b") {
		if strings.Contains(text, l.dir) || strings.Contains(text, realPython()) || me != nil && strings.Contains(text, `"`+me.Username+`"`) {
			t.Errorf("%s tells of its author: %.500s", name, text)
		}
		if text == right && strings.HasPrefix(name, "abstractions/up/") {
			copies++
		}
	}
	if copies != 1 {
		t.Errorf("two systems with one source have %d files", copies)
	}
	l.wantSameContent("c.srh", "b")
	l.write("else/calls.txt", "g()\n")
	l.run("import", "grown.srh", "else", "b.zip")
	for _, command := range []string{"mutants", "clusters"} {
		want, _ := l.run(command, "c.srh", "-a", "up")
		if got, _ := l.run(command, "grown.srh", "-a", "up"); got != want {
			t.Errorf("the %s are\n%s\nand were\n%s", command, got, want)
		}
	}
	said, _ := l.stranger("b.zip").run("verify", "b.zip", "--strict")
	l.wantText("the report", said, "cells in other", "\nverified: ")
	l.fails([]string{"bundle", "c.srh", "b"}, "exists")
	l.fails([]string{"bundle", "c.srh", "b.zip"}, "exists")
}

func TestABundleBringsTheLibrariesOfFoundSystems(t *testing.T) {
	t.Parallel()
	needProgram(t, "python3")
	l := newLab(t).frugal()
	l.env = append(l.env, "XDG_CACHE_HOME="+l.path("cache"))
	l.write("lib/twice.py", "def twice(x): return 2 * x\n", "twice/interface.lql", "Twice { twice(int)->int }", "twice/calls.txt", "twice(2) -> 4\n")
	l.run("index", "corpus", "lib")
	l.run("search", "corpus", "twice", "--into", "c.srh")
	l.run("bundle", "c.srh", "b.zip")
	l.stranger("b.zip").run("verify", "b.zip")

	if err := os.RemoveAll(l.path("cache")); err != nil {
		t.Fatal(err)
	}
	_, said := l.run("bundle", "c.srh", "bare")
	l.wantText("the warning and the README", said+l.filesBelow("bare")["README.md"], "lacks libraries", "**missing**")
	if said, _, status := l.try("verify", "bare"); status != 1 || !strings.Contains(said, "nor is it in the bundle") {
		t.Errorf("exit %d: %s", status, said)
	}
	l.run("import", "again.srh", "b.zip")
	l.run("verify", "bare")
}

func TestAStudyIsBundledAsItRan(t *testing.T) {
	l := studyLab(t)
	const script = "folder = param('from', 'gcd')\nstep('in')\nimport_(folder)\nstep('run')\nrun()\nsystems(output='tables/systems.csv')\n"
	l.write("s.star", script)
	l.fails([]string{"bundle", "s.star", "b"}, "has not been run")
	l.run("study", "s.star", "--set", "from="+l.path("gcd"))
	l.run("bundle", "s.study", "b")
	files := l.filesBelow("b")
	if files["script/s.star"] != script || files["outputs/tables/systems.csv"] != l.bytesOf("s.study/tables/systems.csv") || strings.Contains(files["manifest.json"], l.dir) {
		t.Errorf("the bundle has %q, with the manifest %s", slices.Sorted(maps.Keys(files)), files["manifest.json"])
	}
	l.wantText("the manifest", files["manifest.json"], `"step": "run"`, `"from": "…/gcd"`, `"name": "in"`)
	_, said := l.run("bundle", "s.star", "early", "--step", "in")
	l.wantText("the warning", said, "has executed no cell")
	for _, file := range []string{"s.star", "gcd/calls.txt", "s.study/tables/systems.csv"} {
		was := l.bytesOf(file)
		l.write(file, was+"\n")
		l.fails([]string{"bundle", "s.star", "late"}, "not as when it ran")
		l.write(file, was)
	}
	l.write("t.star", "import_('gcd')\nfail('stop')\n")
	l.try("study", "t.star")
	l.fails([]string{"bundle", "t.star", "late"}, "stopped before its end")
}

func TestARecordingIsBundledAndNotVerified(t *testing.T) {
	t.Parallel()
	l, recording := newLab(t), shared(t, "lasso/STACK_PARAMETERIZED.parquet")
	_, said := l.run("bundle", recording, "b.zip")
	l.wantText("the warning", said, "not verified")
	l.wantSameContent(recording, "b.zip")
	if said, _, status := l.try("verify", "b.zip"); status != 1 || !strings.Contains(said, "no source") || !strings.Contains(said, "not verified") {
		t.Errorf("exit %d: %s", status, said)
	}
}

// Never write this bundle again: every later release must read it.
func TestABundleOfVersion1IsRead(t *testing.T) {
	t.Parallel()
	needProgram(t, "python3")
	l := newLab(t).frugal()
	path, _ := filepath.Abs("testdata/bundle-1.zip")
	l.wantSQL(path, "SELECT system, cluster, verdict FROM verdicts ORDER BY ALL", "floor.py,2,fail", "half.py,1,pass", "same.py,1,pass")
	l.wantSQL(path, `SELECT comparator FROM expectations WHERE oracle = 'near' UNION ALL SELECT label FROM notes UNION ALL SELECT code FROM preconditions
		UNION ALL SELECT parent FROM systems WHERE origin = 'mutant' UNION ALL SELECT max(measurement) FROM measurements ORDER BY ALL`,
		"True", "exact", "half.py", "line_coverage", "tolerance:0.2")
	said, _ := l.run("verify", path)
	l.wantText("the report", said, "\nverified: ")
}

func TestHostileBundlesAreRefused(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	const manifest = `{"format": "srmlab-bundle", "version": 1, "abstractions": [{"name": "a", "folder": "a"}]}`
	for want, header := range map[string]zip.FileHeader{
		"leads out": {Name: "../evil"}, "leads out of": {Name: "/evil"}, "twice": {Name: "manifest.json"},
		"times its size": {Name: "bomb", UncompressedSize64: 1 << 40}, "is a link": {Name: "link", CreatorVersion: 3 << 8, ExternalAttrs: 0o120777 << 16},
	} {
		var archive bytes.Buffer
		z := zip.NewWriter(&archive)
		w, _ := z.Create("manifest.json")
		_, _ = w.Write([]byte(manifest))
		if _, err := z.CreateRaw(&header); err != nil || z.Close() != nil {
			t.Fatal(err)
		}
		l.write("b.zip", archive.String())
		l.fails([]string{"verify", "b.zip"}, want)
	}
	l.write("linked/manifest.json", manifest, "newer/manifest.json", `{"format": "srmlab-bundle", "version": 99, "counts": []}`, "looped/manifest.json", manifest,
		"looped/a/sheets.jsonl", `{"test": "t", "rows": [{"operation": "f", "arguments": [{"kind": "reference", "text": "D1"}]}]}`)
	if err := os.Symlink(l.path("b.zip"), l.path("linked/README.md")); err != nil {
		t.Fatal(err)
	}
	l.fails([]string{"verify", "linked"}, "is a link")
	l.fails([]string{"systems", "newer"}, "version 99")
	l.fails([]string{"systems", "looped"}, "a/sheets.jsonl: line 1: D1 refers to")
	l.fails([]string{"verify", "."}, "not a bundle")
}
