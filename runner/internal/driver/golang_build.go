package driver

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"go/version"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"srmlab/cube/lazy"
	"srmlab/runner/internal/sandbox"
)

//go:embed golang/*.go
var goHarness embed.FS

const (
	// goSharedBinary holds the harness and every system that need not be alone.
	goSharedBinary = "shared"
	// goBuildPatience leaves time to compile the standard library on a busy machine.
	goBuildPatience = 20 * time.Minute
	goBuilt         = "srmlab-built"
)

var (
	goKeyPattern = lazy.Regexp(`\bs[0-9a-f]{24}\b`)
	goPackageKey = lazy.Regexp(`\bp[0-9a-f]{24}\b`)
	goPosition   = lazy.Regexp(`^(?:\S*/)?(([^/\s]+\.go):\d+(?::\d+)?: (.*))`)
	// goMachineFault matches what is no fault of a source.
	goMachineFault = lazy.Regexp(`no space left|quota exceeded|temporarily unavailable|failed to create new OS thread|permission denied|signal: killed`)
)

// goBuild is one batch as a Go module: the harness, a package for each system,
// and a main package for each binary.
type goBuild struct {
	toolchain     goToolchain
	box           sandbox.Sandbox
	cache, folder string
}

// all builds the systems, again and again without what failed.
func (b goBuild) all(ctx context.Context, systems []*goSystem) error {
	for slices.ContainsFunc(systems, func(s *goSystem) bool { return s.fault == "" }) {
		if err := b.write(systems); err != nil {
			return err
		}
		output, err := b.run(ctx)
		if err != nil || strings.HasSuffix(output, goBuilt+"\n") {
			return err
		}
		if err := blameGo(output, systems); err != nil {
			return fmt.Errorf("go build failed: %w", err)
		}
	}
	return nil
}

func goMain(keys ...string) string {
	var imports strings.Builder
	for _, key := range keys {
		fmt.Fprintf(&imports, "import _ \"batch/%s\"\n", key)
	}
	return "package main\nimport \"batch/harness\"\n" + imports.String() + "func main() { harness.Main() }\n"
}

func (b goBuild) write(systems []*goSystem) error {
	files := map[string]string{
		"go.mod": "module batch\ngo " + strings.TrimPrefix(version.Lang(b.toolchain.Version), "go") + "\n",
		// Otherwise the go command starts a process that outlives it.
		"config/go/telemetry/mode": "off",
	}
	entries, _ := goHarness.ReadDir("golang") // embedded above
	for _, entry := range entries {
		text, _ := goHarness.ReadFile("golang/" + entry.Name())
		files["harness/"+entry.Name()] = string(text)
	}
	binaries := map[string][]string{goBinary(goSharedBinary, systems[0].build): nil}
	for _, s := range systems {
		if s.fault != "" {
			continue
		}
		binaries[s.binary()] = append(binaries[s.binary()], s.key)
		for name, text := range s.files {
			files[s.key+"/"+name] = text
		}
		for key, p := range s.packages {
			for name, text := range p.files {
				files[key+"/"+name] = text
			}
		}
	}
	for name, keys := range binaries {
		files["cmd/"+name+"/main.go"] = goMain(keys...)
	}
	module := filepath.Join(b.folder, "module")
	err := os.RemoveAll(module)
	for name, text := range files {
		path := filepath.Join(module, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
	}
	return err
}

// run returns what the go command printed, and then goBuilt if it succeeded.
func (b goBuild) run(ctx context.Context) (string, error) {
	// -e lists every error, so that one round finds all the scripts that do not compile.
	const script = `cd "$1/module" && "$2" build -p=2 -trimpath -buildvcs=false -gcflags=batch/...=-e -ldflags='-s -w' -o ../bin/ ./cmd/... 2>&1 && echo ` + goBuilt
	temporary := filepath.Join(b.folder, "tmp")
	process, err := b.box.Start(sandbox.Program{
		Path: "/bin/sh", Args: []string{"-c", script, "sh", b.folder, b.toolchain.path()},
		// A distribution may link parts of its Go to folders elsewhere.
		Readable: []string{b.toolchain.Root, filepath.Join(b.toolchain.Root, "src"), filepath.Join(b.toolchain.Root, "pkg", "include"), b.folder},
		Writable: []string{b.cache, temporary, filepath.Join(b.folder, "bin")},
		Memory:   2 * MemoryLimit, Reserves: true,
		Env: []string{
			"GOROOT=" + b.toolchain.Root, "GOCACHE=" + b.cache, "GOTMPDIR=" + temporary, "XDG_CONFIG_HOME=" + filepath.Join(b.folder, "module", "config"),
			"CGO_ENABLED=0", "GOPROXY=off", "GOTOOLCHAIN=local", "GOENV=off", "GOWORK=off", "GOMAXPROCS=2",
		},
	})
	if err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, func() { process.Kill() })()
	err = process.Output.SetReadDeadline(time.Now().Add(goBuildPatience))
	output, readErr := io.ReadAll(io.LimitReader(process.Output, maxPart))
	_, stderr := process.Kill()
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if err := errors.Join(err, readErr); err != nil {
		return "", fmt.Errorf("go build did not finish: %w", err)
	}
	return stderr + "\n" + string(output), nil
}

// blameGo gives each system its own first error, or drops the optional files
// that have one. It fails if another round would go no better.
func blameGo(output string, systems []*goSystem) error {
	byKey := map[string]*goSystem{}
	for _, s := range systems {
		if s.fault == "" {
			byKey[s.key] = s
		}
	}
	var heading *goSystem
	var inPackage string
	progress := false
	for line := range strings.SplitSeq(output, "\n") {
		at, named := goPosition().FindStringSubmatch(line), byKey[goKeyPattern().FindString(line)]
		s := heading
		if s == nil {
			s = named
		}
		switch {
		case strings.HasPrefix(line, "# "):
			heading, inPackage = named, goPackageKey().FindString(line)
		case heading != nil && strings.HasPrefix(line, "\t"): // it continues the last error
		case at == nil && goMachineFault().MatchString(line):
			return errors.New(line)
		case s == nil && line != "":
			key := cmp.Or(inPackage, goPackageKey().FindString(line))
			for _, s := range byKey {
				if p := s.packages[key]; p != nil {
					progress = s.blame("", strings.ReplaceAll(strings.TrimSpace(line), key, p.path), "") || progress
				}
			}
		case line == "":
		case at == nil:
			progress = s.blame("", strings.TrimSpace(line), "") || progress
		default:
			progress = s.blame(at[2], at[1], at[3]) || progress
		}
	}
	if progress {
		return nil
	}
	// The linker does not say whose fault it is, until each has a binary of its own.
	for _, s := range byKey {
		progress, s.alone = progress || !s.alone, true
	}
	if progress {
		return nil
	}
	return fmt.Errorf("%.2000s", strings.TrimSpace(output))
}
