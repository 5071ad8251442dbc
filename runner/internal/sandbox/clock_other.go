//go:build !linux

package sandbox

import (
	"os"
	"time"
)

var epoch = time.Now()

// CPUTime reads the wall clock, as only Linux shows another process's CPU time.
// It fails once the program's first process has gone.
func (p *Process) CPUTime() (time.Duration, error) {
	select {
	case <-p.exited:
		return 0, os.ErrProcessDone
	default:
		return time.Since(epoch), nil
	}
}
