//go:build !linux

package harness

import (
	"os"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	allChildren = 0
	peakUnit    = 1024
)

var cpuDeadline atomic.Int64

// endAfter kills the process after that much more CPU time.
func endAfter(d time.Duration) {
	if cpuDeadline.Swap(int64(cpu()+d)) != 0 {
		return
	}
	go func() {
		for int64(cpu()) <= cpuDeadline.Load() {
			time.Sleep(10 * time.Millisecond)
		}
		must(syscall.Kill(os.Getpid(), syscall.SIGKILL))
	}()
}

func cpuOf(int) time.Duration { return 0 }
