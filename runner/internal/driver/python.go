package driver

import (
	"context"
	"embed"
	"fmt"
	"os/exec"

	"srmlab/runner/internal/sandbox"
)

//go:embed python/*.py
var pythonHarness embed.FS

func findPython(ctx context.Context, name string) (Runtime, error) {
	var found struct {
		Path, Runtime string
		Supported     bool
		Readable      []string
	}
	if err := ask(exec.CommandContext(ctx, name, "-I", "-c", embedded(pythonHarness, "python/probe.py")), &found); err != nil {
		return Runtime{}, err
	}
	if !found.Supported {
		return Runtime{}, fmt.Errorf("%s is %s", name, found.Runtime)
	}
	args := []string{"-s", "-u", "-B", "-X", "utf8", "-c", embedded(pythonHarness, "python/boot.py")}
	for _, module := range []string{"adapt", "capture", "distances", "gauges", "hits", "libraries", "standstill", "actuate", "printed", "purity", "endless", "resident", "serve"} {
		args = append(args, module, embedded(pythonHarness, "python/"+module+".py"))
	}
	program := sandbox.Program{
		Path: found.Path, Args: args, Readable: append(found.Readable, libraryStore()...), Memory: MemoryLimit,
		Env: []string{"PYTHONHASHSEED=0", "MALLOC_ARENA_MAX=2", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1"},
	}
	worker := func(box sandbox.Sandbox) *lookahead {
		return &lookahead{harness: harness{program: program, language: "python", link: link{sandbox: box}}}
	}
	return Runtime{
		Path: found.Path, Version: found.Runtime + ", hash seed 0", Batch: 1,
		Worker:  func(box sandbox.Sandbox) Worker { return worker(box) },
		Tracer:  func(box sandbox.Sandbox) Tracer { return newProbeTracer("python", worker(box), worker(box)) },
		Coverer: func(box sandbox.Sandbox) Coverer { return &probeCoverer{language: "python", worker: worker(box)} },
	}, nil
}
