package driver

import (
	"context"
	"embed"
	"fmt"
	"os/exec"
	"path/filepath"

	"srmlab/runner/internal/sandbox"
)

//go:embed javascript/*.js
var javaScriptHarness embed.FS

func findJavaScript(ctx context.Context, name string) (Runtime, error) {
	const probe = `JSON.stringify({path: process.execPath, version: process.versions.node, major: parseInt(process.versions.node)})`
	var found struct {
		Path, Version string
		Major         int
	}
	if err := ask(exec.CommandContext(ctx, name, "-p", probe), &found); err != nil {
		return Runtime{}, err
	}
	if found.Major < 18 {
		return Runtime{}, fmt.Errorf("%s is Node.js %s", name, found.Version)
	}
	args := []string{"--v8-pool-size=1", "-e", embedded(javaScriptHarness, "javascript/boot.js"), "serve"}
	for _, module := range []string{"actuate", "adapt", "capture", "clock", "distances", "execute", "garbage", "gauges", "hits", "libraries", "modules", "pristine", "realm", "serve", "wire"} {
		args = append(args, module, embedded(javaScriptHarness, "javascript/"+module+".js"))
	}
	program := sandbox.Program{
		Path: found.Path, Args: args, Memory: MemoryLimit, Reserves: true,
		Readable: append(libraryStore(), found.Path, filepath.Join(found.Path, "..", "..", "lib")),
		// OpenSSL would stop Node over a configuration file that the sandbox hides.
		Env: []string{"OPENSSL_CONF=/dev/null", "MALLOC_ARENA_MAX=2", "UV_USE_IO_URING=0"},
	}
	worker := func(box sandbox.Sandbox) *lookahead {
		return &lookahead{harness: harness{program: program, language: "javascript", link: link{sandbox: box}}}
	}
	return Runtime{
		Path: found.Path, Version: "Node.js " + found.Version, Batch: 1,
		Worker:  func(box sandbox.Sandbox) Worker { return worker(box) },
		Tracer:  func(box sandbox.Sandbox) Tracer { return newProbeTracer("javascript", worker(box), worker(box)) },
		Coverer: func(box sandbox.Sandbox) Coverer { return &probeCoverer{language: "javascript", worker: worker(box)} },
	}, nil
}
