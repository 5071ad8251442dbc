package ui_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"
)

// BenchmarkLoopbackWorker runs one cube locally and through one worker with as
// many jobs, and reports the ratio of their wall times. The worker's
// start is counted, and the systems do next to nothing, which is the worst case.
func BenchmarkLoopbackWorker(b *testing.B) {
	const jobs = "2"
	for _, study := range []struct {
		name, language, file, source string
		systems, tests               int
	}{
		{"python", "python", "s%d.py", "def f(x): return [x * %d, str(x)]", 1500, 10},
		{"python-many-tests", "python", "s%d.py", "def f(x): return [x * %d, str(x)]", 100, 1000},
		{"java", "java", "s%d.java", "class F { static long f(long x) { return x * %d; } }", 400, 10},
	} {
		b.Run(study.name, func(b *testing.B) {
			f := farm{arena{newLab(b)}}.with("SRMLAB_PYTHON="+realPython(), "SRMLAB_NATS_TOKEN="+farmToken)
			var calls strings.Builder
			for i := range study.tests {
				fmt.Fprintf(&calls, "f(%d)\n", i)
			}
			for i := range study.systems {
				f.write("f/systems/"+fmt.Sprintf(study.file, i), fmt.Sprintf(study.source, i))
			}
			f.grow("calls.txt", calls.String())
			var wall [2]time.Duration
			for b.Loop() {
				for side, cube := range []string{"local.srh", "spread.srh"} {
					f.twin(cube)
					start, flags := time.Now(), [][]string{{"--jobs", jobs}, {"--listen", anyPort}}[side]
					run := f.coordinate(cube, flags...)
					var worker *daemon
					if side == 1 {
						worker = startDaemon(b, f.command("worker", run.url(), "--jobs", jobs, "--languages", study.language))
					}
					if got := run.counts(); got.Executed != study.systems*study.tests {
						b.Fatalf("the run filled %+v", got)
					}
					if wall[side] += time.Since(start); worker != nil {
						worker.end(syscall.SIGINT)
					}
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(wall[0].Seconds()/float64(b.N), "local-s")
			b.ReportMetric(wall[1].Seconds()/wall[0].Seconds(), "ratio")
		})
	}
}
