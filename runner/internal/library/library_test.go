package library

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func ownStore(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
}

func folderOf(t *testing.T, files ...string) string {
	t.Helper()
	tree, folder := fstest.MapFS{}, filepath.Join(t.TempDir(), "my lib")
	for _, file := range files {
		name, text, _ := strings.Cut(file, "=")
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(folder, tree); err != nil {
		t.Fatal(err)
	}
	return folder
}

func mustKeep(t *testing.T, language, path string) Ref {
	t.Helper()
	r, err := Keep(language, path)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestKeepTakesWhatALanguageNeeds(t *testing.T) {
	ownStore(t)
	mixed := folderOf(t, "a.py", "p/b.py", "p/d.json", "p/__pycache__/c.py", ".git/h.py", ".env", "key.pem", "m.js", "go.mod", "x.go", "x_test.go",
		"src/A.java=// package no;\npackage a . b;", "out/a/b/A.class=a/b/A")
	outside := filepath.Join(folderOf(t, "secret.json"), "secret.json")
	if err := errors.Join(os.Symlink(outside, filepath.Join(mixed, "link.json")), os.Symlink(".", filepath.Join(mixed, "loop"))); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ language, folder, want string }{
		{"python", mixed, "a.py p/b.py p/d.json"},
		{"javascript", mixed, "m.js p/d.json"},
		{"go", mixed, "go.mod p/d.json x.go"},
		{"java", mixed, "a/b/A.java p/d.json"},
		{"java", folderOf(t, "a/A.class=a/A", "a/table.bin"), "a/A.class a/table.bin"},
	} {
		folder, err := mustKeep(t, c.language, c.folder).Folder()
		var names []string
		_ = fs.WalkDir(os.DirFS(folder), ".", func(at string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				names = append(names, at)
			}
			return err
		})
		if got := strings.Join(names, " "); got != c.want || err != nil {
			t.Errorf("%s kept %q with %v, want %q", c.language, got, err, c.want)
		}
	}
}

func TestDigestFollowsContentAlone(t *testing.T) {
	ownStore(t)
	folder := folderOf(t, "a.py=1")
	first := mustKeep(t, "python", folder)
	// Sources in stored cubes have such digests, so the archive's layout must not change.
	if want := (Ref{"my-lib", "f6adfd3166a87eaacf44e129127514d5536691f3155679e6e88ecc5814f55207"}); first != want {
		t.Errorf("got %v", first)
	}
	if err := os.WriteFile(filepath.Join(folder, "a.py"), []byte("2"), 0o600); err != nil || mustKeep(t, "python", folder) == first {
		t.Errorf("an edit kept the digest: %v", err)
	}
	archive, _ := first.Archive()
	if err := os.Remove(archive); err != nil {
		t.Fatal(err)
	}
	if _, err := Folders("python", first.Line("python")); !errors.Is(err, ErrMissing) || !strings.Contains(err.Error(), "my-lib") {
		t.Errorf("a removed library gave %v", err)
	}
	mustKeep(t, "python", folderOf(t, "a.py=1", "notes.md"))
	if _, err := first.Archive(); err != nil {
		t.Error(err)
	}
}

func TestKeepRefuses(t *testing.T) {
	ownStore(t)
	folder := folderOf(t, "text.jar=no", "huge/a.py")
	if err := os.Truncate(filepath.Join(folder, "huge", "a.py"), MaxBytes+1); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][3]string{{"java", "text.jar", "not a valid zip"}, {"java", "absent", "no such"}, {"go", ".", "no .go"}, {"python", "huge", "256 MiB"}} {
		if _, err := Keep(c[0], filepath.Join(folder, c[1])); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s gave %v", c[1], err)
		}
	}
}

func TestWhatIsFetchedIsChecked(t *testing.T) {
	ownStore(t)
	link := &zip.FileHeader{Name: "link"}
	link.SetMode(fs.ModeSymlink)
	for _, header := range []*zip.FileHeader{{Name: "../up"}, link, {Name: "bomb", UncompressedSize64: MaxBytes + 1}} {
		var archive bytes.Buffer
		z := zip.NewWriter(&archive)
		if _, err := z.CreateRaw(header); errors.Join(err, z.Close()) != nil {
			t.Fatal(err)
		}
		fetch := func(w io.Writer) error { _, err := w.Write(archive.Bytes()); return err }
		forged := Ref{"x", strings.Repeat("0", 64)}
		if err := forged.Obtain(fetch); err == nil {
			t.Error("another digest was accepted")
		}
		digest, _ := digestOf(io.Discard, fetch)
		r := Ref{"x", digest}
		if err := r.Obtain(fetch); err != nil {
			t.Fatal(err)
		}
		if _, err := r.Folder(); err == nil {
			t.Errorf("%s was unpacked", header.Name)
		}
	}
	if entries, _ := os.ReadDir(must(Store())); len(entries) != 3 {
		t.Errorf("the store has %v", entries)
	}
}

func must(path string, _ error) string { return path }

func TestRequiredReadsOnlyLeadingComments(t *testing.T) {
	a, b := Ref{"a.jar", strings.Repeat("a", 64)}, Ref{"b", strings.Repeat("b", 64)}
	noise := []string{"", " \t", "// requires care", "/* \n" + b.Line("go") + "\n*/", "// requires x sha256:../../etc", "//"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var lines []string
		for _, line := range []string{a.Line("go"), a.Line("go"), "package p", b.Line("go")} {
			lines = append(lines, noise[random.IntN(len(noise))], line)
		}
		source := strings.Join(lines, []string{"\n", "\r\n"}[random.IntN(2)])
		if got := Required("go", source); !slices.Equal(got, []Ref{a}) {
			t.Fatalf("%q requires %v", source, got)
		}
	}
}

func FuzzRequired(f *testing.F) {
	f.Add("/**/ // requires a sha256:" + strings.Repeat("a", 64))
	f.Fuzz(func(t *testing.T, source string) {
		for _, r := range Required("java", source) {
			if again := Required("python", r.Line("python")); len(again) != 1 || again[0] != r || !digestText().MatchString(r.Digest) {
				t.Errorf("%v reads back as %v", r, again)
			}
		}
	})
}
