package ui_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
)

// economise suits the usual run to its work, which is thousands of commands on tiny studies.
// With -long, and in benchmarks, commands run as they do for a user.
func economise() error {
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	if *long || given["test.bench"] {
		return nil
	}
	// A test often waits, for a screen or a time limit, and another can use its core.
	if !given["test.parallel"] {
		if err := flag.Set("test.parallel", fmt.Sprint(runtime.GOMAXPROCS(0)+2)); err != nil {
			return err
		}
	}
	// A second set of runtimes costs more than a small study does. See allCores.
	if err := os.Setenv("GOMAXPROCS", "1"); err != nil {
		return err
	}
	// A version manager's Python takes ten times as long to start as the system's.
	const systemPython = "/usr/bin/python3"
	if exec.Command(systemPython, "-c", "import sys; sys.exit(sys.version_info < (3, 9))").Run() != nil {
		return nil //nolint:nilerr // the one on the path will do
	}
	folder := filepath.Join(binaryFolder, "path")
	if err := os.Mkdir(folder, 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(folder, "python3"), []byte("#!/bin/sh\nexec "+systemPython+` "$@"`), 0o755); err != nil {
		return err
	}
	return os.Setenv("PATH", strings.Join([]string{folder, os.Getenv("PATH")}, string(filepath.ListSeparator)))
}

// allCores is for a test in which it matters that a command does several things at once.
func (l *lab) allCores() *lab {
	l.env = append(l.env, "GOMAXPROCS=")
	return l
}

// realPython is the interpreter itself, and not a script that starts it.
var realPython = sync.OnceValue(func() string {
	if path := os.Getenv("SRMLAB_PYTHON"); path != "" {
		return path
	}
	path, _ := exec.Command("python3", "-c", "import sys; print(sys.executable, end='')").Output()
	return string(path)
})
