package driver

import (
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"srmlab/runner/internal/host"
	"srmlab/runner/internal/sandbox"
)

//go:embed java/*.java
var javaHarness embed.FS

// javaRole is a main class of the harness with its JVM's options.
type javaRole struct {
	class   string
	memory  uint64
	options []string
	// meter is the class path of what measures coverage, if that is wanted.
	meter []string
}

var (
	// javac's work is too varied for the optimising compiler to repay its cost.
	javaBuilder = javaRole{class: "Builder", memory: 2 * MemoryLimit, options: []string{"-Xms256m", "-Xmn192m", "-Xmx1g", "-XX:TieredStopAtLevel=1"}}
	// The thresholds keep that compiler for a subject's hot loops, and away from the harness.
	javaExecutor = javaRole{class: "Executor", memory: MemoryLimit, options: []string{
		"-Xms512m", "-Xmx512m", "-XX:-OmitStackTraceInFastThrow",
		"-XX:Tier4InvocationThreshold=200000", "-XX:Tier4CompileThreshold=300000", "-XX:Tier4BackEdgeThreshold=300000",
	}}
)

// javaOptions make a JVM quiet, and the same on every machine.
var javaOptions = []string{
	"-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseSerialGC", "-XX:ActiveProcessorCount=2", "-XX:-UseContainerSupport",
	"-XX:-UsePerfData", "-XX:+DisableAttachMechanism", "-XX:+SuppressFatalErrorMessage", "-Xlog:disable", "-Xshare:auto",
	"-XX:+UseTransparentHugePages",
	"-Dfile.encoding=UTF-8", "-Duser.language=en", "-Duser.country=US", "-Duser.timezone=UTC", "-Djava.io.tmpdir=.",
	"-Djava.awt.headless=true", "-Djava.security.manager=disallow", "-Djdk.reflect.useNativeAccessorOnly=true",
}

// javaManifest opens the JDK to the harness. Options that did so would slow the JVM's start.
const javaManifest = "Add-Opens: java.base/java.io java.base/java.lang java.base/java.util\n" +
	"Add-Exports: java.base/jdk.internal.misc java.management/sun.management\nMain-Class: srmlab.Main\n"

// javaDescriptors moves the protocol out of a subject's way, which Java cannot do
// itself. The JVM's own complaints then arrive as printed text.
const javaDescriptors = `exec "$@" 3<&0 4>&1 2>&1 </dev/null`

// jvm is one of the harness's two programs.
type jvm struct {
	link
	jdk  *jdk
	role javaRole
}

func (v *jvm) start(ctx context.Context) error {
	program, err := v.jdk.program(ctx, v.role)
	if err != nil {
		return err
	}
	if err := v.link.start(ctx, program); err != nil {
		return fmt.Errorf("%s: %w", v.jdk.tool("java"), err)
	}
	return nil
}

// harnessFolder compiles the harness if no run has yet.
func (j *jdk) harnessFolder(ctx context.Context) (string, error) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.harness == "" {
		folder, err := j.cachedHarness(ctx)
		if err != nil {
			return "", fmt.Errorf("the Java harness cannot be built: %w", err)
		}
		if _, err := os.Stat(javaExecutor.archive(folder)); err != nil {
			_ = j.archiveClasses(ctx, folder) // without archives, a JVM only starts more slowly
		}
		j.harness = folder
	}
	return j.harness, nil
}

// program returns how to start a JVM.
func (j *jdk) program(ctx context.Context, role javaRole) (sandbox.Program, error) {
	harness, err := j.harnessFolder(ctx)
	if err != nil {
		return sandbox.Program{}, err
	}
	options := slices.Concat(javaOptions, role.options)
	if _, err := os.Stat(role.archive(harness)); err == nil {
		options = append(options, "-XX:SharedArchiveFile="+role.archive(harness))
	}
	if role.meter != nil {
		options = append(options, "-Dsrmlab.meter="+strings.Join(role.meter, string(filepath.ListSeparator)))
	}
	return sandbox.Program{
		Path: "/bin/sh", Env: []string{"MALLOC_ARENA_MAX=2"}, Memory: role.memory, Reserves: true,
		Readable: slices.Concat(j.readable(), role.meter, []string{harness}, libraryStore()),
		Args: slices.Concat([]string{"-c", javaDescriptors, "sh", j.tool("java")}, options,
			[]string{"-jar", filepath.Join(harness, "harness.jar"), role.class}, j.classPath),
	}, nil
}

func (j *jdk) cachedHarness(ctx context.Context) (string, error) {
	sources, _ := fs.Glob(javaHarness, "java/*.java") // the pattern is well formed
	sum := sha256.New()
	fmt.Fprintf(sum, "%q %q %q", j.home, j.version, javaManifest)
	for _, name := range sources {
		text, _ := javaHarness.ReadFile(name) // embedded above
		sum.Write(text)
	}
	cache, err := host.Cache("")
	if err != nil {
		return "", err
	}
	return host.BuiltOnce(filepath.Join(cache, fmt.Sprintf("java-%.12x", sum.Sum(nil))), func(draft string) error { return j.buildHarness(ctx, draft, sources) })
}

// buildHarness needs no sandbox, since it compiles only srmlab's own source.
func (j *jdk) buildHarness(ctx context.Context, draft string, sources []string) error {
	if err := os.CopyFS(draft, javaHarness); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(draft, "manifest"), []byte(javaManifest), 0o600); err != nil {
		return err
	}
	options := []string{"-J-XX:TieredStopAtLevel=1", "-proc:none", "-XDstringConcat=inline", "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED"}
	err := j.runTool(ctx, draft, "javac", slices.Concat(options, []string{"-d", "out/classes"}, sources)...)
	if err == nil {
		err = j.runTool(ctx, draft, "jar", "--create", "--no-compress", "--file", "out/harness.jar", "--manifest", "manifest", "-C", "out/classes", ".")
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(filepath.Join(draft, "out", "classes"))
}

func (j *jdk) runTool(ctx context.Context, folder, name string, args ...string) error {
	cmd := exec.CommandContext(ctx, j.tool(name), args...)
	cmd.Dir, cmd.Env = folder, []string{"LANG=C.UTF-8"}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", name, err, strings.TrimSpace(string(out)))
	}
	return nil
}
