package driver

import (
	"sync"
	"time"

	"srmlab/runner/internal/sandbox"
)

const (
	// javaTick is the longest time between two readings of a JVM's clock.
	javaTick = 100 * time.Millisecond
	// javaLoadAllowance is how many times as long as it has computed a JVM may wait, for a busy machine.
	javaLoadAllowance = 30
)

// javaWatch kills a JVM that overruns its CPU time or the wall clock. A JVM
// cannot fork or stop a thread, so its time is kept from outside.
type javaWatch struct {
	mutex   sync.Mutex
	process *sandbox.Process
	timer   *time.Timer
	// work and capture are the CPU time that is left for each, and account is the one in use.
	work, capture time.Duration
	account       *time.Duration
	reading       time.Duration
	deadline      time.Time
	expired, over bool
}

func (v *jvm) watch(cpu, wall time.Duration) *javaWatch {
	const captureTime = 10 * time.Second
	w := &javaWatch{process: v.process, work: cpu, capture: captureTime, deadline: time.Now().Add(wall)}
	w.account = &w.work
	w.reading, _ = v.process.CPUTime() // the first tick sees a process that has gone
	w.mutex.Lock()
	defer w.mutex.Unlock()
	gone := 0
	w.timer = time.AfterFunc(min(javaTick, cpu), func() {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		if w.over {
			return
		}
		// A child can hold the pipe of a JVM that has gone. What is in it gets a second to be read.
		if !w.charge() {
			gone++
		}
		if w.expired || gone > int(time.Second/javaTick) {
			w.process.Kill()
			return
		}
		pause := javaTick
		if gone == 0 {
			pause = min(javaTick, *w.account/2+2*time.Millisecond)
		}
		w.timer.Reset(pause)
	})
	return w
}

// charge books the time since the last reading, and reports whether the JVM is still there.
func (w *javaWatch) charge() bool {
	now, err := w.process.CPUTime()
	if err != nil {
		return false
	}
	*w.account -= now - w.reading
	w.deadline, w.reading = w.deadline.Add(javaLoadAllowance*(now-w.reading)), now
	w.expired = w.expired || *w.account < 0 || time.Now().After(w.deadline)
	return true
}

// use chooses the account for the time to come.
func (w *javaWatch) use(account *time.Duration) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.charge()
	w.account = account
}

// excuse keeps the wall clock from running during wait.
func (w *javaWatch) excuse(wait func()) {
	const ample = 24 * time.Hour
	postpone := func(d time.Duration) {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.deadline = w.deadline.Add(d)
	}
	start := time.Now()
	postpone(ample)
	wait()
	postpone(time.Since(start) - ample)
}

// overdue reports whether the time has run out.
func (w *javaWatch) overdue() bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.charge()
	return w.expired
}

// stop ends the watch, and reports whether the time ran out.
func (w *javaWatch) stop() bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.over = true
	w.timer.Stop()
	return w.expired
}
