package driver

import (
	"context"
	"errors"
	"fmt"
	"go/version"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
	"srmlab/runner/internal/host"
	"srmlab/runner/internal/library"
	"srmlab/runner/internal/sandbox"
)

// goToolchain is an installed Go, as `go env` describes it.
type goToolchain struct {
	Root    string `json:"GOROOT"`
	Version string `json:"GOVERSION"`
}

func (g goToolchain) path() string { return filepath.Join(g.Root, "bin", "go") }

func findGo(ctx context.Context, name string) (Runtime, error) {
	probe := exec.CommandContext(ctx, name, "env", "-json", "GOROOT", "GOVERSION")
	probe.Env = append(os.Environ(), "GOTOOLCHAIN=local")
	var found goToolchain
	if err := ask(probe, &found); err != nil {
		return Runtime{}, err
	}
	if found.Version, _, _ = strings.Cut(found.Version, " "); version.Compare(found.Version, "go1.19") < 0 {
		return Runtime{}, fmt.Errorf("%s is %s, and 1.19 or later is needed", name, found.Version)
	}
	worker := func(box sandbox.Sandbox, probes string) *goWorker {
		return &goWorker{toolchain: found, harness: harness{link: link{sandbox: box}}, probes: probes}
	}
	return Runtime{
		Path: found.path(), Version: "Go " + strings.TrimPrefix(found.Version, "go"), Batch: 48,
		Worker:  func(box sandbox.Sandbox) Worker { return worker(box, "") },
		Coverer: func(box sandbox.Sandbox) Coverer { return &probeCoverer{language: "go", worker: worker(box, goProbes)} },
		Tracer: func(box sandbox.Sandbox) Tracer {
			return newProbeTracer("go", worker(box, goProbes+goGauges), worker(box, ""))
		},
	}, nil
}

// goProbes is what an instrumented source calls. It names no built-in, since the source may declare its own.
const goProbes = `package subject
import srmlab_harness "batch/harness"
func __srmlab_hit(probe srmlab_harness.Probe) srmlab_harness.Probe { srmlab_harness.Hits[probe] = 1; return 0 }
func __srmlab_unless(flag, probe srmlab_harness.Probe) {
	if srmlab_harness.Hits[flag] == 0 { __srmlab_hit(probe) }
	srmlab_harness.Hits[flag] = 0
}
`

// goGauges is what a traced source calls too. The relations have their numbers from probe/gauges.go.
var goGauges = strings.ReplaceAll(`
func __srmlab_pass(p h.Probe) h.Probe { h.Step(); return __srmlab_hit(p) }
func __srmlab_cases[T h.Any](x T, constants ...h.Any) T { h.Cases(x, constants); return x }
func __srmlab_relation0[T h.Comparable](p h.Probe, a, b T) h.Probe { return h.Equal(p, a, b, a == b) }
func __srmlab_relation1[T h.Comparable](p h.Probe, a, b T) h.Probe { return h.Equal(p, a, b, a != b) }
func __srmlab_relation2[T h.Ordered](p h.Probe, a, b T) h.Probe { return h.Less(p, a, b, a < b) }
func __srmlab_relation3[T h.Ordered](p h.Probe, a, b T) h.Probe { return h.Less(p, a, b, a >= b) }
func __srmlab_relation4[T h.Ordered](p h.Probe, a, b T) h.Probe { return h.Less(p, b, a, a > b) }
func __srmlab_relation5[T h.Ordered](p h.Probe, a, b T) h.Probe { return h.Less(p, b, a, a <= b) }
func __srmlab_relation6(p h.Probe, a, b h.Text) (_, _ h.Text) { return h.Prefix(p, a, b) }
func __srmlab_relation7(p h.Probe, a, b h.Text) (_, _ h.Text) { return h.Suffix(p, a, b) }
func __srmlab_relation8(p h.Probe, a, b h.Text) (_, _ h.Text) { return h.Substring(p, a, b) }
func __srmlab_relation9[S ~[]E, E h.Any](p h.Probe, a S, b E) (S, E) { return h.Element(p, a, b) }
`, "h.", "srmlab_harness.")

// goKeptBinaries bounds what a worker keeps on disk, at a few MiB each, before it builds more.
const goKeptBinaries = 80

// goWorker builds what is new in each batch into a binary, which can also be the harness.
type goWorker struct {
	harness   harness
	toolchain goToolchain
	// probes is the code that instrumented sources call.
	probes string
	// folder holds the binaries of so many builds, and the sources of the last.
	folder, cache string
	builds        int
	// systems are those that were built, by their source. A search comes back to them.
	systems map[string]*goSystem
}

func goScripts(stimuli ...Stimulus) (scripts []string) {
	for _, stimulus := range stimuli {
		for _, row := range stimulus.rows {
			if row.Target.Kind == sheet.Script {
				scripts = append(scripts, row.Target.Text)
			}
		}
	}
	return scripts
}

// Compile builds those of the batch that are not built yet, with their scripts.
func (w *goWorker) Compile(ctx context.Context, batch []Build) (err error) {
	scripts := map[string][]string{}
	for _, b := range batch {
		scripts[b.Source] = append(scripts[b.Source], goScripts(b.Stimuli...)...)
	}
	if !slices.ContainsFunc(batch, func(b Build) bool { return !w.has(b.Source, scripts[b.Source]) }) {
		return nil
	}
	if binaries, _ := os.ReadDir(w.binary("")); w.systems == nil || len(w.systems) >= maxRemembered || len(binaries) >= goKeptBinaries {
		w.Close()
		if w.cache, w.folder, err = goFolders(w.harness.sandbox); err != nil {
			return fmt.Errorf("cannot make Go's build cache: %w", err)
		}
		w.systems = map[string]*goSystem{}
	}
	w.builds++
	systems, shelves := map[string]*goSystem{}, map[string]*goShelf{}
	for source, texts := range scripts {
		if w.has(source, texts) {
			continue
		}
		if earlier := w.systems[source]; earlier != nil {
			texts = append(texts, slices.Sorted(maps.Keys(earlier.scripts))...)
		}
		libraries, err := library.Folders("go", source)
		if err != nil {
			return err
		}
		key := strings.Join(libraries, "\n")
		if shelves[key] == nil {
			shelves[key] = newGoShelf(w.toolchain, libraries)
		}
		s := newGoSystem(source, texts, shelves[key])
		if systems[source], s.build = s, w.builds; w.probes != "" {
			s.files["probes.go"] = w.probes
		}
	}
	all := slices.SortedFunc(maps.Values(systems), func(a, b *goSystem) int { return strings.Compare(a.key, b.key) })
	if err := (goBuild{w.toolchain, w.harness.sandbox, w.cache, w.folder}).all(ctx, all); err != nil {
		return err
	}
	maps.Copy(w.systems, systems)
	if slices.ContainsFunc(all, func(s *goSystem) bool { return s.fault == "" }) {
		w.harness.program = sandbox.Program{
			Path: w.binary(goBinary(goSharedBinary, w.builds)), Readable: []string{w.binary("")}, Memory: MemoryLimit, Reserves: true,
			// With one thread, idle ones add nothing to the CPU time.
			Env: []string{"GOMAXPROCS=1", "GOTRACEBACK=none", "GODEBUG=randseednop=0"},
		}
	}
	return nil
}

func (w *goWorker) has(source string, scripts []string) bool {
	s := w.systems[source]
	return s != nil && s.has(scripts)
}

func (w *goWorker) binary(name string) string { return filepath.Join(w.folder, "bin", name) }

// Run returns a result for each row. A job that was not announced becomes a batch of its own.
func (w *goWorker) Run(ctx context.Context, job Job) ([]cube.Result, error) {
	scripts := goScripts(job.Stimulus)
	if !w.has(job.Source, scripts) {
		if err := w.Compile(ctx, []Build{{job.Source, []Stimulus{job.Stimulus}}}); err != nil {
			return nil, err
		}
	}
	s := w.systems[job.Source]
	if fault := s.faultWith(scripts); fault != "" {
		return ended(nil, value.Output{Outcome: value.CompileError, Text: fault}, len(job.Stimulus.rows)), nil
	}
	job.Source = s.key + " " + w.binary(s.binary())
	return w.harness.Run(ctx, job)
}

func (w *goWorker) lastHits() string { return w.harness.lastHits() }

// Close ends the harness and removes what was built.
func (w *goWorker) Close() {
	w.harness.Close()
	if w.folder != "" {
		_ = os.RemoveAll(w.folder) // what stays is swept by a later batch
	}
	w.folder, w.systems = "", nil
}

// goFolders returns the lasting build cache and a new folder for a batch. It
// also removes the batches of an srmlab that was killed.
func goFolders(box sandbox.Sandbox) (cache, folder string, err error) {
	home, err := host.Cache("")
	if err != nil {
		return "", "", err
	}
	// Root's confined compiler is another user, who cannot share root's files.
	cache = filepath.Join(home, fmt.Sprint("go-build-", goCompilerUser(box)))
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return "", "", err
	}
	entries, _ := os.ReadDir(home)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), "go-batch-") && time.Since(info.ModTime()) > 7*24*time.Hour {
			_ = os.RemoveAll(filepath.Join(home, entry.Name()))
		}
	}
	if folder, err = os.MkdirTemp(home, "go-batch-"); err != nil {
		return "", "", err
	}
	for _, path := range []string{cache, filepath.Join(folder, "bin"), filepath.Join(folder, "tmp")} {
		err = errors.Join(err, os.MkdirAll(path, 0o700), os.Chown(path, goCompilerUser(box), -1))
	}
	return cache, folder, err
}

func goCompilerUser(box sandbox.Sandbox) int {
	const nobody = 65534
	if os.Geteuid() == 0 && box.Landlock > 0 {
		return nobody
	}
	return os.Geteuid()
}
