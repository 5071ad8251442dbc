package sandbox

import (
	"time"

	"golang.org/x/sys/unix"
)

// CPUTime returns what the threads of the program's first process have used. It
// fails once that process has gone.
func (p *Process) CPUTime() (time.Duration, error) {
	const scheduler = 2 // the kind of clock that counts all time on a CPU
	var now unix.Timespec
	err := unix.ClockGettime(int32(^p.pid<<3|scheduler), &now)
	return time.Duration(now.Nano()), err
}
