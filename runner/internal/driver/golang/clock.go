package harness

import (
	"syscall"
	"time"
)

// captureTime is the CPU time for capturing a sheet's values, which does not count against the subject.
const captureTime = 10 * time.Second

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

func used(usage *syscall.Rusage) time.Duration {
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func cpu() time.Duration {
	var usage syscall.Rusage
	must(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return used(&usage)
}

// clock divides the process's CPU time between the subject and the harness.
type clock struct {
	remaining, spare time.Duration
	since, charged   time.Duration
}

// enter starts charging the subject.
func (c *clock) enter() {
	now := cpu()
	c.spare -= now - c.since
	c.since = now
	endAfter(c.remaining)
}

// leave stops charging the subject, and reports whether it kept the limit.
func (c *clock) leave() bool {
	endAfter(c.spare)
	now := cpu()
	c.charged += now - c.since
	c.remaining -= now - c.since
	c.since = now
	return c.remaining >= 0
}
