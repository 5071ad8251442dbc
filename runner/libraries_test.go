//go:build linux

package runner

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/runner/internal/library"
)

// requiring keeps a library until the test ends, and returns the line that requires it.
func requiring(t testing.TB, language, path string) string {
	t.Helper()
	ref, err := library.Keep(language, path)
	if err != nil {
		t.Fatal(err)
	}
	archive, _ := ref.Archive()
	if strings.HasPrefix(path, os.TempDir()) {
		t.Cleanup(func() { _ = errors.Join(os.Remove(archive), os.RemoveAll(strings.TrimSuffix(archive, ".zip"))) })
	}
	return ref.Line(language) + "\n"
}

// probing is a source, a sheet, and the rows that resultMatches should find.
type probing struct{ source, calls, want string }

// tryAll runs the cases in order, as one batch.
func tryAll(t *testing.T, options Options, language string, cases []probing) {
	t.Helper()
	sheets, trials := make([]sheet.Sheet, len(cases)), make([]Trial, len(cases))
	for i, c := range cases {
		sheets[i], trials[i] = sheetOf(c.calls), Trial{Source: c.source, Sheets: []int{i}, Timeout: 10 * time.Second}
	}
	seen := 0
	err := needSuite(t, options, language, sheets...).Try(t.Context(), trials, func(i, _ int, rows []cube.Result) error {
		seen++
		for n, want := range strings.Split(cases[i].want, " ; ") {
			if !resultMatches(rows[n], want) {
				t.Errorf("%s on\n%s\ngave %s %q in row %d, want %s", cases[i].calls, cases[i].source, rows[n].Outcome, rows[n].Text, n+1, want)
			}
		}
		return nil
	})
	if err != nil || seen != len(cases) {
		t.Fatalf("%d of %d sheets ran: %v", seen, len(cases), err)
	}
}

func needSuite(t testing.TB, options Options, language string, sheets ...sheet.Sheet) *Suite {
	t.Helper()
	suite, err := NewSuite(t.Context(), options, language, sheets)
	if err != nil {
		unavailable(t, language, err)
	}
	return suite
}

func oneJob(t testing.TB) Options {
	options, done := Options{Jobs: 1}.WithBench()
	t.Cleanup(done)
	return options
}

func TestJavaLibraries(t *testing.T) {
	first := buildJar(t, map[string]string{
		"Version": `package lib; public class Version { static int calls; public static int get() { return Integer.parseInt("00010") + Help.zero() + calls++; } }`,
		"Help":    "package lib; class Help { static int zero() { return 0; } }",
	})
	// The loose classes become a second version, without another start of javac.
	class := filepath.Join(first, "classes", "lib", "Version.class")
	code, err := os.ReadFile(class)
	err = errors.Join(err, os.WriteFile(class, bytes.Replace(code, []byte("00010"), []byte("00020"), 1), 0o600))
	if err := errors.Join(err, os.WriteFile(filepath.Join(first, "classes", "a b.bin"), []byte("x"), 0o600)); err != nil {
		t.Fatal(err)
	}
	ten, twenty := requiring(t, "java", filepath.Join(first, "lib.jar")), requiring(t, "java", filepath.Join(first, "classes"))
	const user = "class User { static int get() { return lib.Version.get(); } }"
	options := oneJob(t)
	tryAll(t, options, "java", []probing{
		{ten + user, "get - ; get -", "10 ; 11"},
		{twenty + user, "get -", "20"},
		{ten + user, "get -", "10"},
		{twenty + ten + user, "get -", "20"},
		{user, "get -", "compile-error*"},
		{`class Spy { static Object get() throws Exception { return Class.forName("lib.Version"); } }`, "get -", "!java.lang.ClassNotFoundException*"},
		{twenty + "import lib.Version;", "get -", "20"},
		{ten + "package lib; class Friend { static int id(int x) { return x + Help.zero(); } }", "id - =lib.Version.get()", "10"},
		{twenty + `class R { static int get() throws Exception { return R.class.getResourceAsStream("/a b.bin").read(); } }`, "get -", "120"},
	})

	t.Run("come before the class path", func(t *testing.T) {
		t.Setenv("SRMLAB_CLASSPATH", filepath.Join(first, "lib.jar"))
		tryAll(t, oneJob(t), "java", []probing{{user, "get -", "10"}, {twenty + user, "get -", "20"}, {twenty + "import lib.Version;", "get -", "20"}})
	})
	t.Run("are described", func(t *testing.T) {
		if text, err := DescribeJava(t.Context(), options, ten+"import lib.Version;"); err != nil || !strings.Contains(string(text), `"get"`) {
			t.Errorf("got %.200s and %v", text, err)
		}
	})
	t.Run("are covered and traced", func(t *testing.T) {
		suite, trials := needSuite(t, options, "java", sheetOf("get -")), []Trial{{Source: ten + user, Sheets: []int{0}, Timeout: 10 * time.Second}}
		var classes, traced string
		err := errors.Join(suite.Cover(t.Context(), trials, func(_, _ int, c cube.Coverage) error {
			for _, goal := range c.Reached {
				classes += goal.Class + ","
			}
			return nil
		}), suite.Trace(t.Context(), trials, func(_, _ int, trace Trace) error {
			traced = trace.Rows[0].Text
			return nil
		}))
		if errors.Is(err, ErrNoCoverage) {
			unavailable(t, "JaCoCo", err)
		} else if err != nil || classes != ",lib.Help,lib.Version," || traced != "10" {
			t.Errorf("reached %q, traced %q, and got %v", classes, traced, err)
		}
	})
}

func TestMissingLibraryLeavesCellsMissing(t *testing.T) {
	needArena(t)
	gone := library.Ref{Name: "gone", Digest: strings.Repeat("0", 64)}.Line("python")
	c := newCube(t, study{"calls.txt": "f(1)", "systems/a.py": gone + "\ndef f(x): return x", "systems/b.py": "def f(x): return x"})
	summary, err := Run(t.Context(), c, Options{})
	warned := len(summary.Warnings) == 1 && strings.Contains(summary.Warnings[0], "library gone") && strings.Contains(summary.Warnings[0], "searching again")
	if err != nil || !warned || summary.Planned != 1 || summary.Executed != 1 {
		t.Errorf("the run ended with %+v and %v", summary, err)
	}
}
