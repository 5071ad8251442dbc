// Package sandbox starts programs that run hostile code.
//
// Start executes this binary again as a small helper, which confines itself and
// then becomes the program. On Linux it applies Landlock for files, seccomp for
// system calls, resource limits and, where the kernel allows, namespaces. Every
// process of a program stays in one process group, so Kill ends them all.
package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Sandbox is a strength of confinement. The zero Sandbox only sets resource limits.
type Sandbox struct {
	// Landlock is the version of the kernel's Landlock interface to use.
	Landlock int
	// Namespaces hides other processes, and gives a scratch folder of bounded size.
	Namespaces bool
}

// Program is what to run.
type Program struct {
	Path string
	Args []string
	Env  []string
	// Readable lists the files and folders that the program may read and execute,
	// beyond the system's libraries and programs.
	Readable []string
	// Memory bounds the bytes of data in each process.
	Memory uint64
	// Reserves is set for a runtime that maps far more addresses than it uses.
	Reserves bool
	// Writable lists folders, besides the scratch folder, that the program may
	// change. They are for compilers, never for subjects.
	Writable []string
}

const (
	// helperName, as a process's first argument, makes it the helper.
	helperName = "srmlab-sandbox"
	// helperFailed is the helper's exit status when it cannot confine itself.
	helperFailed = 125

	maxFileSize  = 64 << 20
	maxOpenFiles = 256
	maxStderr    = 4 << 10
)

// order is what the helper is told.
type order struct {
	Sandbox
	Program
	Scratch string
}

// The helper takes over before main, so that it works in any binary that
// imports this package, tests included.
func init() {
	if len(os.Args) < 2 || os.Args[0] != helperName {
		return
	}
	// Credentials and filters belong to a thread, and exec keeps this one's.
	runtime.LockOSThread()
	// A collection in the background could need memory after the limits hold.
	debug.SetGCPercent(-1)
	var o order
	err := json.Unmarshal([]byte(os.Args[1]), &o)
	if err == nil {
		err = o.become(os.Args[2:])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(helperFailed)
	}
	os.Exit(0)
}

// become confines the process and executes the program, if there is one.
func (o order) become(args []string) error {
	if err := o.confine(); err != nil || o.Path == "" {
		return err
	}
	env := append(o.Env, "HOME="+o.Scratch, "TMPDIR="+o.Scratch, "PATH=/usr/bin:/bin", "LANG=C.UTF-8", "TZ=UTC")
	return fmt.Errorf("%s: %w", o.Path, o.exec(append([]string{o.Path}, args...), env))
}

// limit lowers resource limits and enters the scratch folder.
func (o order) limit(more map[int]uint64) error {
	more[unix.RLIMIT_CORE], more[unix.RLIMIT_FSIZE], more[unix.RLIMIT_NOFILE] = 0, maxFileSize, maxOpenFiles
	if o.Memory > 0 {
		more[unix.RLIMIT_DATA] = o.Memory
	}
	for resource, n := range more {
		var now syscall.Rlimit
		if err := syscall.Getrlimit(resource, &now); err != nil {
			return err
		}
		n = min(n, now.Max)
		if err := syscall.Setrlimit(resource, &syscall.Rlimit{Cur: n, Max: n}); err != nil {
			return fmt.Errorf("resource limit %d: %w", resource, err)
		}
	}
	return os.Chdir(o.Scratch)
}

// Process is a running program. It must exit when its input ends, which is how
// it learns that srmlab was killed.
type Process struct {
	Input  io.WriteCloser
	Output *os.File

	pid     int
	stderr  boundedBuffer
	exited  chan struct{}
	state   *os.ProcessState
	scratch *scratch // nil in a mount namespace
	kill    sync.Once
}

// Start runs a program in a fresh scratch folder.
func (s Sandbox) Start(program Program) (p *Process, err error) {
	p = &Process{exited: make(chan struct{})}
	o := order{Sandbox: s, Program: program, Scratch: privateScratch}
	if !s.Namespaces {
		if p.scratch, err = newScratch(); err != nil {
			return nil, err
		}
		o.Scratch = p.scratch.Name()
	}
	if err := p.start(o); err != nil {
		p.scratch.remove()
		return nil, err
	}
	return p, nil
}

func (p *Process) start(o order) error {
	self, err := executable()
	if err != nil {
		return err
	}
	args := o.Args
	o.Args = nil
	encoded, err := json.Marshal(o)
	if err != nil {
		return err
	}
	cmd := &exec.Cmd{
		Path: self, Args: append([]string{helperName, string(encoded)}, args...), Env: []string{"MALLOC_ARENA_MAX=1"},
		Stderr: &p.stderr, SysProcAttr: o.attributes(), WaitDelay: 100 * time.Millisecond,
	}
	if p.Input, err = cmd.StdinPipe(); err != nil {
		return err
	}
	output, theirs, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirs.Close()
	p.Output, cmd.Stdout = output, theirs
	started := make(chan error)
	go func() {
		// The parent-death signal fires when the starting thread ends.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		if started <- err; err == nil {
			_ = cmd.Wait() // the state says how it ended
			p.state = cmd.ProcessState
			close(p.exited)
		}
	}()
	if err := <-started; err != nil {
		return errors.Join(err, output.Close())
	}
	p.pid = cmd.Process.Pid
	return nil
}

// Kill ends every process of the program and removes its scratch folder. It
// returns how the program ended, and what it wrote to standard error.
func (p *Process) Kill() (state *os.ProcessState, stderr string) {
	p.kill.Do(func() {
		_ = syscall.Kill(-p.pid, syscall.SIGKILL) // fails only if all have gone
		<-p.exited
		_ = p.Output.Close()
		p.scratch.remove()
	})
	return p.state, strings.TrimSpace(string(p.stderr))
}

type boundedBuffer []byte

func (b *boundedBuffer) Write(data []byte) (int, error) {
	*b = append(*b, data[:min(len(data), maxStderr-len(*b))]...)
	return len(data), nil
}

// probe sets the sandbox up once with nothing to run.
func (s Sandbox) probe() error {
	p, err := s.Start(Program{})
	if err != nil {
		return err
	}
	<-p.exited
	if state, stderr := p.Kill(); !state.Success() {
		return fmt.Errorf("%s (%s)", stderr, state)
	}
	return nil
}

// Strongest returns the strongest sandbox that this machine can set up, or
// why it can set up none.
var Strongest = sync.OnceValues(strongest)
