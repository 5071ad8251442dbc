//go:build linux

package runner

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"srmlab/runner/internal/driver"
)

// buildJar compiles the sources of some classes, by name. It returns a folder with them in classes and in lib.jar.
func buildJar(t *testing.T, sources map[string]string) string {
	t.Helper()
	plain, _ := needRuntime(t, "java")
	folder, compile := t.TempDir(), []string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-proc:none", "-d", "classes"}
	for name, source := range sources {
		if err := os.WriteFile(filepath.Join(folder, name+".java"), []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
		compile = append(compile, name+".java")
	}
	cmd := exec.CommandContext(t.Context(), filepath.Join(filepath.Dir(plain.Path), "javac"), compile...)
	cmd.Dir = folder
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	var jar bytes.Buffer
	z := zip.NewWriter(&jar)
	if err := errors.Join(z.AddFS(os.DirFS(filepath.Join(folder, "classes"))), z.Close(), os.WriteFile(filepath.Join(folder, "lib.jar"), jar.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestJavaClassPath(t *testing.T) {
	plain, _ := needRuntime(t, "java")
	folder := buildJar(t, map[string]string{
		"Counter": "package lib;\npublic class Counter {\n static int n;\n public int next() {\n  if (n++ == 0)\n   return 1;\n  return 2;\n }\n}",
		"Tally": `package lib;
public class Tally {
	static int n;
	public int next() { return Other.twice(++n); }
	public static class Inner { public static int sign(int x) { return x < 0 ? -1 : 1; } }
}`,
		"Other": `package lib;
public abstract class Other {
	static int calls;
	public static int twice(int x) { return x == 0 ? 0 : 2 * x; }
	public static int count() { return ++calls; }
	public static int spin(int n) { int sum = 0; for (int i = 0; i < n; i++) sum += i; return sum; }
	public abstract int twice();
	public abstract int size();
}`,
		"Shape": "package lib; public interface Shape { static int sides() { return 3; } }",
	})
	t.Setenv("SRMLAB_CLASSPATH", filepath.Join(folder, "*"))
	const tally = "import lib.Tally;"

	t.Run("is part of the version", func(t *testing.T) {
		if java, _ := needRuntime(t, "java"); java.Version == plain.Version || !strings.Contains(java.Version, "lib.jar") {
			t.Errorf("the jar is not part of the version %q", java.Version)
		}
		t.Setenv("SRMLAB_CLASSPATH", filepath.Join(folder, "absent.jar"))
		if _, err := driver.Find(t.Context(), "java", ""); err == nil || !strings.Contains(err.Error(), "absent.jar") {
			t.Errorf("a missing jar gave %v", err)
		}
	})

	t.Run("runs", func(t *testing.T) {
		_, w := needJava(t)
		for _, c := range []struct{ source, calls, want string }{
			{tally, "create Any ; next A1 ; next A1", "4"},
			{tally, "next -", "2"},
			{"class Mine extends lib.Counter {}", "create Mine ; next A1 ; next A1", "2"},
			{"class Mine extends lib.Counter {}", "create helper:lib.Counter ; next A1", "1"},
			{"package lib; class Friend { static int f() { return Counter.n; } }", "f -", "0"},
			{tally, "sign - 1", "java.lang.NoSuchMethodException: Tally has no sign"},
			{"import lib.Tally.Inner;", "sign - -4", "-1"},
			{"import lib.Other;", "create Other ; twice A1 4", "8"},
			{"import lib.Other;", "size -", "java.lang.NoSuchMethodException: size needs an instance, and Other cannot be made without arguments"},
			{"import lib.Other;", "twice - =twice(Other.count())", "4"},
			{"import lib.Shape;", "sides -", "3"},
			{"import java.util.ArrayDeque;", "create Stack ; push A1 7 ; pop A1", "7"},
			{"import java.lang.Integer;", "toString - 255 16", `"ff"`},
			{"import lib.Absent;", "f -", "lib.Absent is neither in the JDK nor on the class path; name its jar in SRMLAB_CLASSPATH"},
		} {
			if got := lastRow(t, w, javaJob(t, c.source, sheetOf(c.calls))).Text; got != c.want {
				t.Errorf("%s on %s gave %s, want %s", c.calls, c.source, got, c.want)
			}
		}
	})

	t.Run("is covered as the system's own, and alone", func(t *testing.T) {
		_, cover := needJacoco(t)
		for _, c := range []struct{ source, calls, want string }{
			{tally, "next -", "[2 4] [5 5.1 5.2] false"},
			{"import lib.Tally.Inner;", "sign - 1", "[5 5.2] [5.1] false"},
			{"class A { static int f() { return lib.Shape.sides(); } }", "f -", "[1 lib.Shape:1] [] false"},
			{"import java.util.ArrayDeque;", "size -", "[] [] true"},
		} {
			if got := cover(javaJob(t, c.source, sheetOf(c.calls))); fmt.Sprint(got.Reached, got.Missed, got.Partial) != c.want {
				t.Errorf("%s: got %v, want %s", strings.Fields(c.source)[1], got, c.want)
			}
		}
		for _, c := range []struct{ calls, want string }{
			{"create Mine ; next A1 ; next A1", "[1 :2 :5 :5.1 :5.2 :6 :7] []"},
			{"create Mine ; next A1", "[1 :2 :5 :5.1 :6] [:5.2 :7]"},
			{"create helper:lib.Counter", "[:2] [1 :5 :5.1 :5.2 :6 :7]"},
			{"create helper:java.util.ArrayList", "[] [1]"},
		} {
			got := cover(javaJob(t, "class Mine extends lib.Counter {}", sheetOf(c.calls)))
			if fmt.Sprint(got.Reached, got.Missed) != strings.ReplaceAll(c.want, ":", "lib.Counter:") {
				t.Errorf("%s: got %v, want %s", c.calls, got, c.want)
			}
		}
	})

	t.Run("is traced alone, and its library is bounded and fresh", func(t *testing.T) {
		trace := needJavaTracer(t)
		const user = "class A { static int count() { return lib.Other.count(); }\n static int spin(int n) { return lib.Other.spin(n); } }"
		for _, c := range []struct{ source, calls, want string }{
			{tally, "next -", "2 [2 4] [5 5.1 5.2]"},
			{tally, "next -", "2 [2 4] [5 5.1 5.2]"},
			{user, "count -", "1 [1] [2]"},
			{user, "count -", "1 [1] [2]"},
			{user, "spin - 2000000000", "timeout [2] [1]"},
			{"import java.util.ArrayDeque;", "size -", "0 [] []"},
		} {
			got := trace(c.source, c.calls)
			if goals := javaReached(got); fmt.Sprint(javaOutputs(got), " ", goals.Reached, goals.Missed) != c.want {
				t.Errorf("%s: got %v, want %s", c.calls, got, c.want)
			}
		}
	})
}
