package harness

import (
	"syscall"
	"time"
	"unsafe"
)

const (
	// allChildren also waits for those that were started with another exit signal.
	allChildren = syscall.WALL
	// peakUnit is how many of the kernel's units of peak memory make a KiB.
	peakUnit = 1
)

// endAfter has the kernel end the process with SIGPROF after that much more CPU
// time. A goroutine could do it, but would keep the runtime from seeing a deadlock.
func endAfter(d time.Duration) {
	const profilingTimer, signalSetSize = 2, 8
	var defaultAction [4]uint64
	_, _, _ = syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(syscall.SIGPROF), uintptr(unsafe.Pointer(&defaultAction)), 0, signalSetSize, 0, 0)
	if d < time.Microsecond {
		d = time.Microsecond // zero would disarm it
	}
	timer := [2]syscall.Timeval{1: syscall.NsecToTimeval(int64(d))}
	if _, _, errno := syscall.RawSyscall(syscall.SYS_SETITIMER, profilingTimer, uintptr(unsafe.Pointer(&timer)), 0); errno != 0 {
		must(errno)
	}
}

// cpuOf returns the CPU time of another process, or 0 if it has gone.
func cpuOf(pid int) time.Duration {
	var t syscall.Timespec
	_, _, _ = syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, uintptr(^pid<<3|2), uintptr(unsafe.Pointer(&t)), 0)
	return time.Duration(t.Nano())
}
