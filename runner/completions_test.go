package runner

import (
	"compress/gzip"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/runner/internal/driver"
	"srmlab/runner/internal/sandbox"
)

var stride = flag.Int("stride", 1, "run the baseline of BenchmarkCompletions on every nth program, and scale its time")

const benchmarkJobs = 2

// BenchmarkCompletions times importing, running and storing a whole set of
// completions, against one process for each program, both with two jobs. The
// baseline runs in the sandbox too, which it sets up only once for each job.
func BenchmarkCompletions(b *testing.B) {
	for _, set := range []struct {
		name, language, file, command string
		distinct                      bool
	}{
		{"codegen-350m-py", "python", "program.py", `timeout --foreground 15 "$RUNTIME" "$p"program.py`, true},
		{"codellama-7b-java", "java", "Problem.java", `"$RUNTIME"c -J-XX:-UsePerfData -cp "$JARS" -d . "$p"Problem.java &&
			timeout --foreground 15 "$RUNTIME" -XX:-UsePerfData -ea -cp ".:$JARS" Problem`, false},
	} {
		b.Run(set.name, func(b *testing.B) {
			folder := filepath.Join("..", "..", "shared", "data", "completions", set.name)
			if _, err := os.Stat(folder); err != nil {
				unavailable(b, "the shared data", err)
			}
			runtime, err := driver.Find(b.Context(), set.language, "")
			if err != nil {
				unavailable(b, set.language, err)
			}
			var own, again time.Duration
			for b.Loop() {
				own, again = evaluate(b, folder)
			}
			programs := wholePrograms(b, folder, set.distinct)
			baseline, passed := oneProcessEach(b, programs, set.file, set.command, runtime.Path)
			b.ReportMetric(own.Seconds(), "s")
			b.ReportMetric(again.Seconds(), "s-again")
			b.ReportMetric(baseline.Seconds(), "s-baseline")
			b.ReportMetric(float64(passed), "passed-in-baseline")
			b.ReportMetric(baseline.Seconds()/own.Seconds(), "×baseline")
		})
	}
}

// evaluate returns the time of an import and a run, and of opening the cube and running it again.
func evaluate(b *testing.B, folder string) (first, again time.Duration) {
	path, start := filepath.Join(b.TempDir(), "c.srh"), time.Now()
	c, err := cube.Create(b.Context(), path)
	if err == nil {
		err = c.Update(b.Context(), func(tx *cube.Tx) error {
			_, err := format.Import(tx, []string{folder}, format.Options{})
			return err
		})
	}
	for _, took := range []*time.Duration{&first, &again} {
		if took == &again {
			start = time.Now()
			c, err = cube.Open(b.Context(), path)
		}
		if err != nil {
			b.Fatal(err)
		}
		summary := mustRun(b, c, Options{Jobs: benchmarkJobs})
		if err := c.Close(); err != nil || (summary.Executed == 0) != (took == &again) {
			b.Fatalf("%+v, %v", summary, err)
		}
		*took = time.Since(start)
	}
	return first, again
}

// wholePrograms returns each sample with its tests, as MultiPL-E runs it.
func wholePrograms(b *testing.B, folder string, distinct bool) (programs []string) {
	paths, _ := filepath.Glob(filepath.Join(folder, "*.json.gz"))
	seen := map[string]bool{}
	for _, path := range paths {
		var problem struct {
			Prompt, Tests string
			Completions   []string
		}
		f, err := os.Open(path)
		if err != nil {
			b.Fatal(err)
		}
		text, err := gzip.NewReader(f)
		if err != nil || json.NewDecoder(text).Decode(&problem) != nil || f.Close() != nil {
			b.Fatalf("%s cannot be read", path)
		}
		for _, completion := range problem.Completions {
			if program := problem.Prompt + completion + "\n" + problem.Tests; !distinct || !seen[program] {
				programs, seen[program] = append(programs, program), true
			}
		}
	}
	return programs
}

// oneProcessEach has two shells take programs from one queue as they become free.
func oneProcessEach(b *testing.B, programs []string, file, command, runtime string) (took time.Duration, passed int) {
	box, err := sandbox.Strongest()
	root := b.TempDir()
	if runtime, _ = filepath.EvalSymlinks(runtime); err != nil {
		unavailable(b, "Landlock", err)
	}
	queue := make(chan string, len(programs))
	for i := 0; i < len(programs); i += *stride {
		dir := filepath.Join(root, fmt.Sprint(i))
		if os.Mkdir(dir, 0o755) != nil || os.WriteFile(filepath.Join(dir, file), []byte(programs[i]), 0o644) != nil {
			b.Fatal("the baseline's programs cannot be written")
		}
		queue <- dir + "/"
	}
	close(queue)
	count, start := len(queue), time.Now()
	configuration, _ := filepath.Glob("/etc/java*")
	var shells sync.WaitGroup
	var mu sync.Mutex
	for range benchmarkJobs {
		shell, err := box.Start(sandbox.Program{
			Path: "/bin/sh", Args: []string{"-c", "while read -r p; do { " + command + "; } </dev/null >/dev/null 2>&1 && printf y || printf n; done"},
			Env: []string{
				"RUNTIME=" + runtime, "JARS=/usr/share/java/javatuples.jar",
				"LD_LIBRARY_PATH=" + filepath.Join(runtime, "..", "..", "lib"), "JAVA_TOOL_OPTIONS=-Xmx512m",
			},
			Readable: append(configuration, root, filepath.Join(runtime, "..", "..")), Memory: 4 * driver.MemoryLimit, Reserves: true,
		})
		if err != nil {
			b.Fatal(err)
		}
		shells.Go(func() {
			defer shell.Kill()
			for dir := range queue {
				var verdict [1]byte
				_, err := fmt.Fprintln(shell.Input, dir)
				if _, readErr := io.ReadFull(shell.Output, verdict[:]); err != nil || readErr != nil {
					b.Error("the baseline's shell ended")
					return
				}
				mu.Lock()
				passed += strings.Count(string(verdict[:]), "y")
				mu.Unlock()
			}
		})
	}
	if shells.Wait(); passed == 0 {
		b.Fatal("nothing passes in the baseline, so it cannot be running the programs")
	}
	return time.Since(start) * time.Duration(len(programs)) / time.Duration(count), passed
}
