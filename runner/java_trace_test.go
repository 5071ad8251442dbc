//go:build linux

package runner

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/runner/internal/driver"
	"srmlab/runner/internal/sandbox"
)

const javaTraceSteps = 100_000

func needJavaTracer(t *testing.T) func(source, calls string) Trace {
	t.Helper()
	java, box := needRuntime(t, "java")
	w := java.Tracer(box)
	t.Cleanup(w.Close)
	if err := w.Compile(t.Context(), nil); err != nil {
		unavailable(t, "JaCoCo", err)
	}
	return func(source, calls string) Trace {
		job := javaJob(t, source, sheetOf(calls))
		job.Steps = javaTraceSteps
		trace, err := w.Trace(t.Context(), job)
		if err != nil {
			t.Fatal(err)
		}
		for i := range trace.Rows {
			trace.Rows[i].Time = 0
		}
		return trace
	}
}

func javaReached(t Trace) (c cube.Coverage) {
	for i, g := range t.Goals {
		if slices.Contains(t.Reached, int32(i)) {
			c.Reached = append(c.Reached, g)
		} else {
			c.Missed = append(c.Missed, g)
		}
	}
	return c
}

func javaMisses(t Trace) string {
	var words []string
	for _, miss := range t.Near {
		words = append(words, fmt.Sprintf("%d:%.3g", t.Goals[miss.Goal].Branch, miss.Distance))
	}
	return strings.Join(words, " ")
}

func javaOutputs(t Trace) string {
	var words []string
	for _, row := range t.Rows {
		words = append(words, strings.TrimSpace(strings.TrimPrefix(string(row.Outcome), "value")+" "+row.Text+row.Printed))
	}
	return strings.Join(words, "; ")
}

func TestJavaTrace(t *testing.T) {
	t.Parallel()
	trace := needJavaTracer(t)

	t.Run("distances", func(t *testing.T) {
		const source = `import java.util.*;
class A {
	static int eq(int x) { return x == 1000 ? 1 : 0; }
	static int less(int x) { return x < 10 ? 1 : 0; }
	static int negative(int x) { return x < 0 ? 1 : 0; }
	static int wide(long x) { return x > 5000000000L ? 1 : 0; }
	static int real(double x) { return x / x * x >= 2.5 ? 1 : 0; }
	static int single(float x) { return x == 0.75f ? 1 : 0; }
	static int none(String s) { return s == null ? 1 : 0; }
	static int same(String s) { return s.equals("abc") ? 1 : 0; }
	static int starts(String s) { return !s.startsWith("ab") ? 1 : 0; }
	static int ends(String s) { return s.endsWith("ab") ? 1 : 0; }
	static int has(String s) { return s.contains("ab") ? 1 : 0; }
	static int empty(List<Long> xs) { return xs.isEmpty() ? 1 : 0; }
	static int boxed(Long x) { return x.equals(70L) ? 1 : 0; }
	static int pick(int x) { switch (x) { case 10: case 20: return 1; case 500: return 2; default: return 0; } }
	static int word(String s) { switch (s) { case "go": return 1; case "stop": return 2; default: return 0; } }
	static int loop(int n) { int k = 0; for (int i = 0; i < n; i++) if (i == 9) k++; return k; }
	static int thrown(int x) { return x > 0 ? 1 / (x - x) : 0; }
}`
		for calls, want := range map[string]string{
			"eq - 990": "1:10", "eq - 1000": "2:1", "eq - 990 ; eq - 1003": "1:3", "less - 12": "1:3", "less - 7": "2:3", "negative - 0": "1:1",
			"wide - 4999999990": "1:11", "real - 2.25": "1:0.25", "real - 0.0": "1:1e+300", "single - 0.5": "1:0.25", `none - "a"`: "1:1",
			`same - "abd"`: "1:0.5", `same - "a"`: "1:2", `same - "abc"`: "2:1", `starts - "acx"`: "2:0.5", `ends - "xxac"`: "1:0.5",
			`has - "xacx"`: "1:0.5", "empty - [1,2,3]": "1:3", "boxed - 64": "1:6", "pick - 18": "2:2 3:482", "pick - 10": "1:1 3:490",
			`word - "stoq"`: "2:3.76 3:0.5", "loop - 5": "3:5", "thrown - 1": "1:1e-12 2:1",
		} {
			if got := trace(source, calls); javaMisses(got) != want {
				t.Errorf("%s missed %s, want %s (%s)", calls, javaMisses(got), want, javaOutputs(got))
			}
		}
		if got := trace(source, "loop - 5").Steps; got != 11 {
			t.Errorf("5 rounds took %d steps", got)
		}
	})

	t.Run("goals are those of coverage", func(t *testing.T) {
		_, cover := needJacoco(t)
		for _, calls := range []string{"f - 1", "f - 2", "f - 4", "f - -7", "f - 50", "f - 9 ; f - 3"} {
			if got, want := javaReached(trace(javaKitchenSink, calls)), cover(javaJob(t, javaKitchenSink, sheetOf(calls))); !reflect.DeepEqual(got, want) {
				t.Errorf("%s reached\n%v, and covered\n%v", calls, got, want)
			}
		}
	})

	t.Run("a sheet cannot tell what ran before", func(t *testing.T) {
		const source = `import java.util.*;
class A {
	static int n;
	static final int[] TABLE = new int[3];
	static final Map<String, List<Integer>> SEEN = new HashMap<>(Map.of("a", new ArrayList<>()));
	static final Random DICE = new Random(1);
	static final ThreadLocal<int[]> OWN = ThreadLocal.withInitial(() -> new int[1]);
	static { for (int i = 0; i < 3; i++) TABLE[i] = i; }
	static class Broken { static int x = 1 / TABLE[0]; }
	static int field() { return ++n; }
	static int table() { return ++TABLE[1]; }
	static int nested() { SEEN.get("a").add(1); return SEEN.get("a").size(); }
	static int dice() { return DICE.nextInt(); }
	static int own() { return ++OWN.get()[0]; }
	static int broken() { return Broken.x; }
	static int hash() { return new Object().hashCode() % 1000 < 500 ? 1 : 0; }
	static double random() { return Math.random(); }
}`
		for _, operation := range []string{"own", "field", "table", "nested", "dice", "broken", "hash", "random"} {
			first := trace(source, operation+" -")
			if again := trace(source, operation+" -"); !reflect.DeepEqual(first, again) {
				t.Errorf("%s gave\n%v, and then\n%v", operation, first, again)
			}
		}
	})

	t.Run("endless and huge work ends, and the JVM stays", func(t *testing.T) {
		const source = `class A {
	static long pid() { return ProcessHandle.current().pid(); }
	static void bare() { while (true) {} }
	static void stubborn(int x) { while (true) { try { while (x == 1) {} } catch (Throwable t) {} } }
	static int twice(int n) { try { return n > 60 ? 0 : twice(n + 1) + twice(n + 1); } catch (Throwable t) { return twice(n); } }
	static int deep(int n) { return deep(n + 1) + 1; }
	static int array(int n) { return new long[n].length; }
	static int grid(int n) { return new int[n][n].length; }
	static int repeat(int n) { return "ab".repeat(n).length(); }
	static void doubling() { for (String s = "a"; ; ) s += s; }
	static int[] wide() { return new int[5000000]; }
	static int memory() { return new java.util.BitSet(2147483647).size(); }
	static void print(int x) { System.out.print("<" + x + ">"); }
	static void exit() { System.exit(3); }
}`
		pid := javaOutputs(trace(source, "pid -"))
		for calls, want := range map[string]string{
			"print - 1 ; bare - ; print - 2": "null<1>; timeout; timeout", "stubborn - 1": "timeout", "twice - 0": "timeout",
			"deep - 0": "exception java.lang.StackOverflowError", "array - 2000000000": "timeout", "array - 1000 ; print - 1 ; print - 2": "1000; null<1>; null<2>",
			"grid - 50000": "timeout", "repeat - 500000000": "timeout", "doubling -": "timeout", "wide -": "timeout",
			"memory -": "exception java.lang.OutOfMemoryError: Java heap space",
		} {
			if got := trace(source, calls); javaOutputs(got) != want || got.Steps > javaTraceSteps != strings.Contains(want, "timeout") {
				t.Errorf("%s gave %s after %d steps, want %s", calls, javaOutputs(got), got.Steps, want)
			}
		}
		if now := javaOutputs(trace(source, "pid -")); now != pid {
			t.Errorf("process %s has become %s", pid, now)
		}
		if got := javaOutputs(trace(source, "array - 1 ; exit -")); got != "1; crash exit 3" {
			t.Errorf("an exit gave %s", got)
		}
		if got := trace(source, "array - 2"); javaOutputs(got) != "2" || len(got.Reached) != 1 {
			t.Errorf("a new JVM gave %v", got)
		}
	})

	t.Run("a source that does not compile has no goals", func(t *testing.T) {
		if got := trace("class A {", "f -"); got.Goals != nil || !strings.HasPrefix(javaOutputs(got), "compile-error") {
			t.Errorf("got %v", got)
		}
	})
}

func TestJavaTraceNeedsJacoco(t *testing.T) {
	t.Setenv("SRMLAB_JACOCO", filepath.Join(t.TempDir(), "absent.jar"))
	java, _ := needJava(t)
	w := java.Tracer(sandbox.Sandbox{})
	defer w.Close()
	if _, err := w.Trace(t.Context(), driver.Job{Source: "class A {}"}); !errors.Is(err, ErrNoCoverage) {
		t.Errorf("tracing gave %v", err)
	}
}

func BenchmarkJavaTrace(b *testing.B) {
	const source = `class A { static boolean close(java.util.ArrayList<Float> xs, float most) {
	for (int i = 0; i < xs.size(); i++) for (int j = 0; j < i; j++) if (Math.abs(xs.get(i) - xs.get(j)) < most) return true;
	return false;
} }`
	options, done := Options{Jobs: 1}.WithBench()
	defer done()
	suite, err := NewSuite(b.Context(), options, "java", []sheet.Sheet{sheetOf("close - [1.0,2.0,3.9,4.5,5.0,2.6] 0.3")})
	if err != nil {
		b.Fatal(err)
	}
	trials := []Trial{{Source: source, Sheets: make([]int, 1000), Timeout: time.Second, Steps: javaTraceSteps}}
	for name, run := range map[string]func() error{
		"traced": func() error { return suite.Trace(b.Context(), trials, func(int, int, Trace) error { return nil }) },
		"plain": func() error {
			return suite.Try(b.Context(), trials, func(int, int, []cube.Result) error { return nil })
		},
	} {
		if err := run(); err != nil {
			b.Fatal(err)
		}
		b.Run(name+" 1000 sheets", func(b *testing.B) {
			for b.Loop() {
				if err := run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
