//go:build linux

package runner

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/runner/internal/driver"
)

func needJava(t *testing.T) (driver.Runtime, driver.Worker) {
	t.Helper()
	java, box := needRuntime(t, "java")
	w := java.Worker(box)
	t.Cleanup(w.Close)
	return java, w
}

func javaJob(t *testing.T, source string, s sheet.Sheet) driver.Job {
	t.Helper()
	stimulus, err := driver.Prepare(s, "java")
	if err != nil {
		t.Fatal(err)
	}
	return driver.Job{Source: source, Stimulus: stimulus, Seed: 1, Timeout: 5 * time.Second}
}

func lastRow(t *testing.T, w driver.Worker, job driver.Job) cube.Result {
	t.Helper()
	rows, err := w.Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	return rows[len(rows)-1]
}

func TestJavaWorker(t *testing.T) {
	t.Parallel()
	_, w := needJava(t)

	// Without the device, the JDK spends seconds on a seed of its own for temporary files and UUIDs.
	t.Run("secure random numbers come from the kernel", func(t *testing.T) {
		const source = "class A { static String f() { return new java.security.SecureRandom().getAlgorithm(); } }"
		if got := lastRow(t, w, javaJob(t, source, sheet.Sheet{{Operation: "f"}})); got.Text != `"NativePRNG"` {
			t.Errorf("the generator is %v", got.Output)
		}
	})

	t.Run("each system of a batch has its own first error", func(t *testing.T) {
		systems := []struct{ source, want string }{
			{"class A { static int f() { return 1; } }", "1"},
			{"class A {\n static int f() { return 1 } \n int g( }", "line 2: ';' expected"},
			{"class A {\n\n static int f() { return B.n; } }", "line 3: cannot find symbol; symbol: variable B"},
			{"class B { static int n = 4; static int f() { return n; } }", "4"},
			{"package\np;\nclass A { static int f() { return new A(); } }", "line 3: incompatible types: p.A cannot be converted to int"},
			{"class A { static int f() { } }", "line 1: missing return statement"},
			{"import no.such.Thing;\nclass A {}", "line 1: package no.such does not exist"},
			{"class A { static int f() { return " + strings.Repeat("(", 500_000) + "; } }", "javac failed: java.lang.StackOverflowError"},
			{"class A { static int f() { return 2; } }", "2"},
			{"", "java.lang.ClassNotFoundException: the source defines no class"},
		}
		var batch []driver.Build
		for _, s := range systems {
			batch = append(batch, driver.Build{Source: s.source})
		}
		if err := w.Compile(t.Context(), batch); err != nil {
			t.Fatal(err)
		}
		for _, s := range systems {
			if got := lastRow(t, w, javaJob(t, s.source, sheetOf("f -"))).Text; got != s.want {
				t.Errorf("%.60q gave %q, want %q", s.source, got, s.want)
			}
		}
	})

	t.Run("a Java spelling decides where the parameter does not", func(t *testing.T) {
		source := `class A { static String open(Object x) { return x.getClass().getName(); }
			static String typed(Short x) { return x.getClass().getName(); }
			static String overloaded(int x) { return "int"; } static String overloaded(long x) { return "long"; } }`
		for _, c := range []struct{ operation, spelling, want string }{
			{"open", "", `"java.lang.Integer"`}, {"open", "4L", `"java.lang.Long"`}, {"typed", "4L", `"java.lang.Short"`},
			{"overloaded", "", `"int"`}, {"overloaded", "4L", `"long"`},
		} {
			s := sheet.Sheet{{Operation: c.operation, Arguments: []sheet.Cell{{Kind: sheet.Literal, Text: "4", Java: c.spelling}}}}
			if got := lastRow(t, w, javaJob(t, source, s)).Text; got != c.want {
				t.Errorf("%+v gave %s", c, got)
			}
		}
	})

	t.Run("the seed decides Math.random", func(t *testing.T) {
		job := javaJob(t, "class A { static double f() { return Math.random(); } }", sheetOf("f -"))
		first, again := lastRow(t, w, job).Text, lastRow(t, w, job).Text
		job.Seed++
		if other := lastRow(t, w, job).Text; first != again || first == other {
			t.Errorf("one seed gave %s and %s, and the next %s", first, again, other)
		}
	})

	t.Run("an exit keeps its status and what was printed", func(t *testing.T) {
		row := lastRow(t, w, javaJob(t, `class A { static void f() { System.err.print("a\0b"); System.exit(3); } }`, sheetOf("f -")))
		if row.Text != "exit 3" || row.Printed != "a\x00b" {
			t.Errorf("got %#v", row)
		}
	})

	t.Run("cancelling observes nothing", func(t *testing.T) {
		job := javaJob(t, "class A { static int f(long ms) throws Exception { Thread.sleep(ms); return 1; } }", sheetOf("f - 0"))
		lastRow(t, w, job)
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		if rows, err := w.Run(ctx, javaJob(t, job.Source, sheetOf("f - 60000"))); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v and %v", rows, err)
		}
		if got := lastRow(t, w, job).Text; got != "1" {
			t.Errorf("the next job gave %s", got)
		}
	})
}
