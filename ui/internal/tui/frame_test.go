package tui

import (
	"path/filepath"
	"testing"
	"time"
)

// BenchmarkWideMatrix reports a frame of 200×60 full of cells, and how long a
// search that finds nothing keeps a key waiting.
func BenchmarkWideMatrix(b *testing.B) {
	u := onFile(b, generated(b, filepath.Join(b.TempDir(), "wide.parquet"), 1, 40_000, 60), 200, 60).press("c", "v")
	b.Run("frame", func(b *testing.B) {
		for b.Loop() {
			u.Update(keyNamed("l"))
			u.View()
		}
	})
	b.Run("find", func(b *testing.B) {
		var longest time.Duration
		for b.Loop() {
			u.hit("/", "nowhere", "enter")
			for u.pending > 0 {
				msg := <-u.replies
				u.pending--
				longest = max(longest, timed(func() { u.send(msg) }))
			}
		}
		b.ReportMetric(float64(longest.Milliseconds()), "ms-longest-wait")
	})
}
