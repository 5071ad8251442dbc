// Package driver runs sheets on systems, through a harness in their language.
//
// A Worker keeps one harness warm in the sandbox and exchanges a line of JSON
// with it for each sheet. The harness gives every sheet fresh state. When a
// sheet leaves anything behind, or the harness dies, the worker starts another.
// Replies come from hostile code, so they are checked and made canonical here.
package driver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"time"

	"srmlab/cube"
	"srmlab/runner/internal/host"
	"srmlab/runner/internal/sandbox"
)

const (
	// MemoryLimit bounds each process of a subject, in bytes.
	MemoryLimit = 1 << 30
	// Revision is part of every cell's identity. It rises whenever a change to a
	// harness can change what is observed.
	Revision = 5
)

// Language is a driver: how to find a runtime and put it to work.
type Language struct {
	Name string
	host.Program
	// Advice says what to install.
	Advice string
	find   func(ctx context.Context, command string) (Runtime, error)
}

// Languages lists the drivers.
func Languages() []Language {
	return []Language{
		{"python", host.Python, "install Python 3.9 or later (Debian: python3)", findPython},
		{"java", host.Java, "install a JDK, 17 or later (Debian: default-jdk-headless and libjavatuples-java)", findJava},
		{"javascript", host.Node, "install Node.js 18 or later (Debian: nodejs)", findJavaScript},
		{"go", host.Go, "install Go (Debian: golang-go)", findGo},
	}
}

// Names lists those of the languages.
func Names() (names []string) {
	for _, l := range Languages() {
		names = append(names, l.Name)
	}
	return names
}

// Runtime is an installed interpreter or compiler with its harness.
type Runtime struct {
	// Path is the program that was found.
	Path string
	// Version describes all about the runtime that can change a result.
	Version string
	// Batch is the most systems that are worth compiling together.
	Batch int
	// Notes say what is absent but not essential, and how to install it.
	Notes []string
	// Describe, which only Java has, says what can be called on a source.
	Describe func(ctx context.Context, box sandbox.Sandbox, source string) ([]byte, error)
	// Worker returns a worker, which starts its processes when it needs them.
	Worker func(sandbox.Sandbox) Worker
	// Coverer returns one likewise.
	Coverer func(sandbox.Sandbox) Coverer
	// Tracer returns one likewise.
	Tracer func(sandbox.Sandbox) Tracer
}

// Find locates the runtime of a language, as command if that is not empty. Its
// error says what to install.
func Find(ctx context.Context, language, command string) (Runtime, error) {
	for _, l := range Languages() {
		if l.Name != language {
			continue
		}
		if err := l.Check(command); err != nil {
			return Runtime{}, err
		}
		runtime, err := l.find(ctx, l.Locate(ctx, command))
		if err != nil {
			return runtime, fmt.Errorf("%w; %s, or name the program in %s", err, l.Advice, l.Variable)
		}
		return runtime, nil
	}
	return Runtime{}, fmt.Errorf("srmlab has no driver for %s", language)
}

// ask runs a runtime's command, which says in JSON where it really is. That also resolves the shim of a version manager.
func ask(cmd *exec.Cmd, found any) error {
	out, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(out, found)
	}
	if err != nil {
		return fmt.Errorf("%s cannot be run (%w)", cmd.Args[0], err)
	}
	return nil
}

// Build is a system with the sheets that are about to run on it.
type Build struct {
	Source  string
	Stimuli []Stimulus
}

// Job is one sheet on one system.
type Job struct {
	Source   string
	Stimulus Stimulus
	// Seed starts the language's default random generator.
	Seed    int
	Timeout time.Duration
	// Steps, unless it is 0, bounds those of a Trace.
	Steps int
	// probes counts those of an instrumented source.
	probes int
	// traced is set if it has gauges too.
	traced bool
}

// wall is the looser limit for code that sleeps.
func (j Job) wall() time.Duration { return 3*j.Timeout + 2*time.Second }

// Worker runs jobs one at a time.
type Worker interface {
	// Compile announces the next jobs, so that their systems can be built as one
	// batch. It replaces the last batch. A source that does not compile is no
	// error here: it is the outcome of its jobs.
	Compile(ctx context.Context, batch []Build) error
	// Run returns a result for each row, whether or not the job was announced.
	// An error means that nothing was observed.
	Run(ctx context.Context, job Job) ([]cube.Result, error)
	// Close ends every process that the worker started.
	Close()
}

// ErrNoCoverage is wrapped by the error of a Coverer that lacks a tool, which says what to install.
var ErrNoCoverage = errors.New("coverage cannot be measured")

// Coverer is a Worker that runs instrumented code, and reports what it reached rather than what it did.
type Coverer interface {
	Compile(ctx context.Context, batch []Build) error
	// Cover includes what loading the source reaches. A sheet that times out or crashes, and a
	// source that cannot be instrumented, give a Partial coverage with whatever is known.
	Cover(ctx context.Context, job Job) (cube.Coverage, error)
	Close()
}

// ProgramOf returns the program that runs a language, or the zero one.
func ProgramOf(language string) host.Program {
	for _, l := range Languages() {
		if l.Name == language {
			return l.Program
		}
	}
	return host.Program{}
}
