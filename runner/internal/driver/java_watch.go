package driver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"srmlab/runner/internal/sandbox"
)

const (
	// javaMark starts a message. Whatever else a JVM writes is printed text.
	javaMark       = "\x00\x1esrmlab\x1e"
	maxJavaPrinted = 16 << 10
	maxJavaMessage = 64 << 20
	// javaTick is the longest time between two readings of a JVM's clock.
	javaTick = 100 * time.Millisecond
	// javaLoadAllowance is how many times as long as it has computed a JVM may wait, for a busy machine.
	javaLoadAllowance = 30
)

// jvm is one of the harness's two programs. A JVM cannot fork or stop a thread,
// so it reports as it goes, while its time is kept from outside.
type jvm struct {
	jdk     *jdk
	role    javaRole
	sandbox sandbox.Sandbox

	process *sandbox.Process
	output  *bufio.Reader
	printed []byte
}

// javaMessage is a reply of the protocol that may hold only some of the rows, or a question.
type javaMessage struct {
	reply
	Done bool
	// Clock says whose time it is from now on: "capture" or "subject".
	Clock   string
	Need    *javaSnippet
	Systems []javaCode
}

func (v *jvm) start(ctx context.Context) error {
	program, err := v.jdk.program(ctx, v.role)
	if err != nil {
		return err
	}
	if v.process, err = v.sandbox.Start(program); err != nil {
		return err
	}
	v.output, v.printed = bufio.NewReaderSize(v.process.Output, 64<<10), nil
	watch := v.watch(ctx, time.Minute, time.Minute)
	_, err = v.receive()
	if watch.stop(); err != nil {
		state, stderr := v.stop()
		return errors.Join(ctx.Err(), fmt.Errorf("%s did not start (%s): %s%s", v.jdk.tool("java"), state, stderr, v.takePrinted()))
	}
	v.printed = nil
	return nil
}

func (v *jvm) stop() (*os.ProcessState, string) {
	process := v.process
	if v.process = nil; process == nil {
		return nil, ""
	}
	return process.Kill()
}

func (v *jvm) send(request any) error { return json.NewEncoder(v.process.Input).Encode(request) }

// receive returns the next message, and keeps the start of the text before it.
func (v *jvm) receive() (m javaMessage, err error) {
	for {
		text, err := v.output.ReadSlice(javaMark[0])
		if err == nil {
			v.keep(text[:len(text)-1])
			if next, _ := v.output.Peek(len(javaMark) - 1); string(next) == javaMark[1:] {
				break
			}
			text = []byte(javaMark[:1])
		}
		if v.keep(text); err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return m, err
		}
	}
	var line []byte
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull) && len(line) < maxJavaMessage; {
		var part []byte
		part, err = v.output.ReadSlice('\n')
		line = append(line, part...)
	}
	if err != nil {
		return m, err
	}
	return m, json.Unmarshal(bytes.TrimPrefix(line, []byte(javaMark[1:])), &m)
}

func (v *jvm) keep(text []byte) {
	v.printed = append(v.printed, text[:min(len(text), maxJavaPrinted+1-len(v.printed))]...)
}

func (v *jvm) takePrinted() string {
	text := string(v.printed)
	if v.printed = v.printed[:0]; len(text) > maxJavaPrinted {
		text = text[:maxJavaPrinted] + "…"
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// javaWatch kills a JVM that overruns its CPU time or the wall clock, or whose run is cancelled.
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

func (v *jvm) watch(ctx context.Context, cpu, wall time.Duration) *javaWatch {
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
		if w.expired || ctx.Err() != nil || gone > int(time.Second/javaTick) {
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
