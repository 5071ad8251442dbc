package driver

import (
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"srmlab/cube"
	"srmlab/cube/value"
	"srmlab/runner/internal/host"
	"srmlab/runner/internal/sandbox"
)

const (
	jacocoVariable = "SRMLAB_JACOCO"
	debianJacoco   = "/usr/share/java/org.jacoco.core.jar:/usr/share/java/asm.jar:/usr/share/java/asm-commons.jar:/usr/share/java/asm-tree.jar"
	jacocoAdvice   = "install JaCoCo (Debian: libjacoco-java), or name the jars of org.jacoco.core, asm, asm-commons and asm-tree in " + jacocoVariable
	// javaWarmUp is added to a sheet's limit, so that even a short one outlasts the first steps of a new JVM.
	javaWarmUp = 200 * time.Millisecond
)

//go:embed java/coverage/*.java
var javaMeter embed.FS

// jacoco is the jars of JaCoCo's core library, which are no part of a runtime's version.
type jacoco struct {
	jars []string
	// absent says why there are none.
	absent error

	mutex sync.Mutex
	meter string // the folder of the classes that use them, once there is one
}

func findJacoco(list string) *jacoco {
	named := list != ""
	if !named {
		list = debianJacoco
	}
	jars, err := classPathEntries(list)
	for i := 0; i < len(jars) && err == nil; i++ {
		_, err = os.Stat(jars[i])
	}
	switch {
	case err == nil:
		return &jacoco{jars: jars}
	case named:
		return &jacoco{absent: fmt.Errorf("%w for Java: %w; %s", ErrNoCoverage, err, jacocoAdvice)}
	}
	return &jacoco{absent: fmt.Errorf("%w for Java; %s", ErrNoCoverage, jacocoAdvice)}
}

// path returns the class path of the meter, and compiles it if no run has yet.
func (c *jacoco) path(ctx context.Context, j *jdk) ([]string, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.absent != nil {
		return nil, c.absent
	}
	if c.meter == "" {
		harness, err := j.harnessFolder(ctx)
		if err != nil {
			return nil, err
		}
		if c.meter, err = c.cachedMeter(ctx, j, harness); ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			reason, _, _ := strings.Cut(err.Error(), "\n")
			return nil, fmt.Errorf("%w for Java with these jars (%s); %s", ErrNoCoverage, reason, jacocoAdvice)
		}
	}
	return append([]string{c.meter}, c.jars...), nil
}

func (c *jacoco) cachedMeter(ctx context.Context, j *jdk, harness string) (string, error) {
	sources, _ := fs.Glob(javaMeter, "java/coverage/*.java") // the pattern is well formed
	sum := sha256.New()
	for _, name := range sources {
		sum.Write([]byte(embedded(javaMeter, name)))
	}
	for _, jar := range c.jars {
		digest, err := digestOfTree(jar)
		if err != nil {
			return "", err
		}
		sum.Write(digest)
	}
	return host.BuiltOnce(fmt.Sprintf("%s-meter-%.12x", harness, sum.Sum(nil)), func(draft string) error {
		if err := os.CopyFS(draft, javaMeter); err != nil {
			return err
		}
		path := strings.Join(append([]string{filepath.Join(harness, "harness.jar")}, c.jars...), string(filepath.ListSeparator))
		return j.runTool(ctx, draft, "javac", append([]string{"-J-XX:TieredStopAtLevel=1", "-proc:none", "-XDstringConcat=inline", "-cp", path, "-d", "out"}, sources...)...)
	})
}

// javaGoals is what an executor has measured of a sheet so far.
type javaGoals struct {
	Partial bool
	Classes []struct {
		Name string
		// Lines has, for each, its number, 1 if it was reached, and likewise for each of its branches.
		Lines [][]int
	}
}

// javaCoverer is a worker whose executor has a meter.
type javaCoverer struct {
	*javaWorker
	jacoco *jacoco
}

func newJavaCoverer(j *jdk, c *jacoco, box sandbox.Sandbox) Coverer {
	w := newJavaWorker(j, box)
	w.slots = 1 // a meter knows one system at a time
	return javaCoverer{w, c}
}

func (w javaCoverer) equip(ctx context.Context) (err error) {
	w.executor.role.meter, err = w.jacoco.path(ctx, w.executor.jdk)
	return err
}

// Compile builds the same class files as for a plain run. The executor instruments them.
func (w javaCoverer) Compile(ctx context.Context, batch []Build) error {
	if err := w.equip(ctx); err != nil {
		return err
	}
	return w.javaWorker.Compile(ctx, batch)
}

// Cover returns the goals of the source, and of each class on the class path whose code ran.
// A source that stands for a class has that class's goals as its own, and no others.
func (w javaCoverer) Cover(ctx context.Context, job Job) (cube.Coverage, error) {
	if err := w.equip(ctx); err != nil {
		return cube.Coverage{}, err
	}
	w.measured, job.Timeout = nil, job.Timeout+javaWarmUp
	rows, err := w.Run(ctx, job)
	if err != nil || w.measured == nil {
		return cube.Coverage{Partial: true}, err
	}
	c := cube.Coverage{Partial: w.measured.Partial}
	for _, row := range rows {
		c.Partial = c.Partial || row.Outcome == value.Timeout || row.Outcome == value.Crash
	}
	for _, class := range w.measured.Classes {
		for _, line := range class.Lines {
			for i := 1; i < len(line) && line[0] > 0; i++ {
				if g := (cube.Goal{Class: class.Name, Line: line[0], Branch: i - 1}); line[i] == 1 {
					c.Reached = append(c.Reached, g)
				} else {
					c.Missed = append(c.Missed, g)
				}
			}
		}
	}
	return cube.Union(c), nil
}
