package driver

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"srmlab/runner/internal/host"
	"srmlab/runner/internal/sandbox"
)

const (
	classPathVariable = "SRMLAB_CLASSPATH"
	debianTuples      = "/usr/share/java/javatuples.jar"
	// javaBatch spreads the cost of starting a javac task, which is that of about 30 small systems.
	javaBatch = 200
)

// jdk is an installed JDK with the class path that systems get.
type jdk struct {
	home, version string
	classPath     []string
	// compiled is by source. All workers share it.
	compiled recent[*javaSystem]

	mutex   sync.Mutex
	harness string // the folder of the compiled harness, once there is one
}

func findJava(ctx context.Context, command string) (Runtime, error) {
	j := &jdk{compiled: recent[*javaSystem]{least: javaKept}}
	if err := j.locate(ctx, command); err != nil {
		return Runtime{}, err
	}
	notes, err := j.setClassPath(host.Getenv(ctx, classPathVariable))
	if err != nil {
		return Runtime{}, fmt.Errorf("%s: %w", classPathVariable, err)
	}
	version := j.version
	for _, entry := range j.classPath {
		digest, err := digestOfTree(entry)
		if err != nil {
			return Runtime{}, fmt.Errorf("%s: %w", classPathVariable, err)
		}
		version += fmt.Sprintf(", %s %.6x", filepath.Base(entry), digest)
	}
	meter := findJacoco(host.Getenv(ctx, jacocoVariable))
	if meter.absent != nil {
		notes = append(notes, meter.absent.Error())
	}
	return Runtime{
		Path: j.tool("java"), Version: version, Batch: javaBatch, Notes: notes, Describe: j.describe,
		Worker:  func(box sandbox.Sandbox) Worker { return newJavaWorker(j, box) },
		Coverer: func(box sandbox.Sandbox) Coverer { return newJavaCoverer(j, meter, box) },
		Tracer:  func(box sandbox.Sandbox) Tracer { return newJavaTracer(j, meter, box) },
	}, nil
}

func (j *jdk) tool(name string) string { return filepath.Join(j.home, "bin", name) }

// locate finds the JDK that a command belongs to.
func (j *jdk) locate(ctx context.Context, command string) error {
	found, err := host.AskJava(ctx, command)
	switch j.home, j.version = found.Home, "Java "+found.Version; {
	case err != nil:
		return fmt.Errorf("%s cannot be run (%w)", command, err)
	case found.Home == "":
		return fmt.Errorf("%s is not Java", command)
	case found.Release < host.OldestJava:
		return fmt.Errorf("%s is %s", command, j.version)
	}
	if _, err := os.Stat(j.tool("javac")); err != nil {
		return fmt.Errorf("%s has no javac", j.home)
	}
	return nil
}

// classPathEntries reads a list as java does.
func classPathEntries(list string) (entries []string, err error) {
	for _, entry := range filepath.SplitList(list) {
		if entry == "" {
			continue // java would take the working folder, and so show it to systems
		}
		if entry, err = filepath.Abs(entry); err != nil {
			return nil, err
		}
		if filepath.Base(entry) != "*" {
			entries = append(entries, entry)
			continue
		}
		files, err := os.ReadDir(filepath.Dir(entry))
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if strings.EqualFold(filepath.Ext(file.Name()), ".jar") {
				entries = append(entries, filepath.Join(filepath.Dir(entry), file.Name()))
			}
		}
	}
	return entries, nil
}

// setClassPath takes a list, and adds javatuples, which MultiPL-E's prompts import.
func (j *jdk) setClassPath(list string) (notes []string, err error) {
	if j.classPath, err = classPathEntries(list); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(j.classPath, func(entry string) bool { return strings.HasPrefix(filepath.Base(entry), "javatuples") }) {
		return nil, nil
	}
	if _, err := os.Stat(debianTuples); err == nil {
		j.classPath = append(j.classPath, debianTuples)
		return nil, nil
	}
	return []string{"javatuples was not found, so MultiPL-E's Java samples will not compile; " +
		"install it (Debian: libjavatuples-java), or name its jar in " + classPathVariable}, nil
}

// digestOfTree covers a jar, or the files in a folder of classes.
func digestOfTree(root string) ([]byte, error) {
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return nil, err
	}
	sum := sha256.New()
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		fmt.Fprintf(sum, "%q", strings.TrimPrefix(path, root))
		_, err = io.Copy(sum, file)
		return errors.Join(err, file.Close())
	})
	return sum.Sum(nil), err
}

// readable lists what a JVM needs. Distributions keep its settings in /etc and
// link to them; the management settings may hold passwords, and stay hidden.
func (j *jdk) readable() []string {
	paths := slices.Clone(j.classPath)
	for _, pattern := range []string{"bin", "lib", "release", "conf/*.properties", "conf/security", "conf/security/java.*", "conf/security/policy/*", "conf/security/policy/*/*", "lib/jvm.cfg", "lib/tzdb.dat"} {
		found, _ := fs.Glob(os.DirFS(j.home), pattern) // the patterns are well formed
		for _, path := range found {
			paths = append(paths, filepath.Join(j.home, path))
		}
	}
	return paths
}
