//go:build linux

package runner

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"srmlab/cube"
	"srmlab/runner/internal/driver"
	"srmlab/runner/internal/sandbox"
)

func needJacoco(t *testing.T) (driver.Runtime, func(driver.Job) cube.Coverage) {
	t.Helper()
	java, box := needRuntime(t, "java")
	w := java.Coverer(box)
	t.Cleanup(w.Close)
	if err := w.Compile(t.Context(), nil); err != nil {
		unavailable(t, "JaCoCo", err)
	}
	return java, func(job driver.Job) cube.Coverage {
		c, err := w.Cover(t.Context(), job)
		if err != nil {
			t.Fatal(err)
		}
		return c
	}
}

const javaKitchenSink = `import java.util.*;
public class A {
	enum Kind { LOW, MID, HIGH }
	record Pair(int a, int b) { int most() { return a > b ? a : b; } }
	static class Unused { int g(int x) { return x > 0 ? 1 : 0; } }
	public static int f(int x) {
		int n = x > 0 && x % 2 == 0 || x == -7 ? 1 : 0;
		switch (x) {
			case 1: case 2: n++;
			case 3: n += 2; break;
			case 50: return 50;
			default: n--;
		}
		switch ("k" + x) { case "k1" -> n++; case "k4", "k9" -> n--; default -> { } }
		n += switch (Kind.values()[Math.abs(x) % 3]) { case LOW -> 1; case MID -> 2; case HIGH -> 3; };
		try (Scanner in = new Scanner("1")) {
			if (x == 4) throw new IllegalStateException();
		} catch (IllegalStateException e) {
			n = new StringBuilder(x > 9 ? "a" : "bb").length();
		} finally {
			if (x > 3) n++;
		}
		for (int i = 0; i < x; i++) n += new Object() { int g(int y) { return y > 2 ? 1 : 0; } }.g(i);
		return n + new Pair(x, 2).most() + (int) List.of(x).stream().filter(y -> y > 1).count();
	}
}`

func TestJavaCoverage(t *testing.T) {
	t.Parallel()
	java, cover := needJacoco(t)
	const sign = "class A {\n static int f(int x) {\n  if (x > 0)\n   return 1;\n  return x < 0 ? -1 : 0;\n }\n}"
	const stops = "class A {\n static int f(int x) {\n  int[] a = {1};\n  if (x == 1) System.exit(3);\n  while (x == 2)\n   a[0]++;\n  x = a[x];\n  return x;\n }\n}"

	t.Run("small programs", func(t *testing.T) {
		for _, c := range []struct{ name, source, calls, want string }{
			{"one way", sign, "f - 5", "[3 3.1 4] [1 3.2 5 5.1 5.2] false"},
			{"the other, with nothing left from the first", sign, "f - 0", "[3 3.2 5 5.2] [1 3.1 4 5.1] false"},
			{"several rows", sign, "create A ; f A1 5 ; f A1 -5", "[1 3 3.1 3.2 4 5 5.1] [5.2] false"},
			{"an expression is not measured", sign, "f - =Math.abs(2)>1?5:6", "[3 3.1 4] [1 3.2 5 5.1 5.2] false"},
			{"the line that throws is reached", stops, "f - 9", "[3 4 4.2 5 7] [1 4.1 5.1 5.2 6 8] false"},
			{"an exit", stops, "f - 1", "[3 4] [1 4.1 4.2 5 5.1 5.2 6 7 8] true"},
			{"a timeout", stops, "f - 2", "[3 4 4.2 5 5.1 6] [1 4.1 5.2 7 8] true"},
			{"no class files", "class A {", "f -", "[] [] true"},
			{
				"sealed types", "sealed interface S permits B {}\nrecord B() implements S {}\nclass A { static int f() { return S.class.isSealed() ?\nnew B().hashCode() :\n2; } }",
				"f -", "[2 3 3.1 4] [3.2 5] false",
			},
			{"javatuples is not measured", "class A {\n static int f() { return org.javatuples.Pair.with(1, 2).getValue0(); } }", "f -", "[2] [1] false"},
		} {
			job := javaJob(t, c.source, sheetOf(c.calls))
			if c.name == "a timeout" {
				job.Timeout = glimpse
			}
			if got := cover(job); fmt.Sprint(got.Reached, got.Missed, got.Partial) != c.want {
				t.Errorf("%s: got %v, want %s", c.name, got, c.want)
			}
		}
	})

	t.Run("a union has JaCoCo's own counts", func(t *testing.T) {
		source, inputs := filepath.Join(t.TempDir(), "A.java"), []string{"1", "2", "4", "-7", "1"}
		if err := os.WriteFile(source, []byte(javaKitchenSink), 0o600); err != nil {
			t.Fatal(err)
		}
		jars := cmp.Or(os.Getenv("SRMLAB_JACOCO"), "/usr/share/java/org.jacoco.core.jar:/usr/share/java/asm-all.jar")
		want, err := exec.CommandContext(t.Context(), java.Path,
			append([]string{"-XX:TieredStopAtLevel=1", "-cp", jars, "testdata/JacocoCounts.java", source}, inputs...)...).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, want)
		}
		var each []cube.Coverage
		for _, x := range inputs {
			each = append(each, cover(javaJob(t, javaKitchenSink, sheetOf("f - "+x))))
		}
		var got strings.Builder
		for n, union := 1, cube.Union(each...); n <= strings.Count(javaKitchenSink, "\n"); n++ {
			line := goalsWhere(union, func(g cube.Goal) bool { return g.Line == n })
			if reached, all := line.Lines(); all > 0 {
				taken, branches := line.Branches()
				fmt.Fprintf(&got, "%d %t %d/%d\n", n, reached > 0, taken, branches)
			}
		}
		if got.String() != string(want) {
			t.Errorf("got\n%s\nand JaCoCo\n%s", &got, want)
		}
	})
}

func goalsWhere(c cube.Coverage, keep func(cube.Goal) bool) cube.Coverage {
	drop := func(g cube.Goal) bool { return !keep(g) }
	return cube.Coverage{Reached: slices.DeleteFunc(slices.Clone(c.Reached), drop), Missed: slices.DeleteFunc(slices.Clone(c.Missed), drop)}
}

func TestJavaRunsWithoutJacoco(t *testing.T) {
	with, _ := needJava(t)
	t.Setenv("SRMLAB_JACOCO", filepath.Join(t.TempDir(), "absent.jar"))
	java, w := needJava(t)
	job := javaJob(t, "class A { static int f() { return 1; } }", sheetOf("f -"))
	if got := lastRow(t, w, job).Text; got != "1" || java.Version != with.Version || !strings.Contains(fmt.Sprint(java.Notes), "libjacoco-java") {
		t.Errorf("got %s from %s, with the notes %q", got, java.Version, java.Notes)
	}
	coverer := java.Coverer(sandbox.Sandbox{})
	defer coverer.Close()
	if _, err := coverer.Cover(t.Context(), job); !errors.Is(err, ErrNoCoverage) || !strings.Contains(err.Error(), "absent.jar") {
		t.Errorf("measuring gave %v", err)
	}
}
