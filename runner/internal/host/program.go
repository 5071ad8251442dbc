// Package host finds what this machine has for running code: programs, and a cache for what is built.
//
// A command may have been typed in another terminal than the one that started this process. Its context
// then carries that terminal's variables, and programs are found by those.
package host

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Program is a language's runtime: a command, unless a variable names another.
type Program struct{ Command, Variable, Flag string }

// The runtimes.
var (
	Python = Program{"python3", "SRMLAB_PYTHON", "--python"}
	Java   = Program{"java", "SRMLAB_JAVA", "--java"}
	Node   = Program{"node", "SRMLAB_NODE", "--node"}
	Go     = Program{"go", "SRMLAB_GO", "--go"}
)

type shellKey struct{}

// WithShell returns a context in which another process's variables count, its PATH among them.
func WithShell(ctx context.Context, getenv func(string) string) context.Context {
	return context.WithValue(ctx, shellKey{}, getenv)
}

// Getenv returns a variable of the terminal that asks.
func Getenv(ctx context.Context, name string) string {
	if getenv, other := ctx.Value(shellKey{}).(func(string) string); other {
		return getenv(name)
	}
	return os.Getenv(name)
}

// Locate returns what to execute for the program, or for the given command if that is not empty.
func (p Program) Locate(ctx context.Context, given string) string {
	name := cmp.Or(given, Getenv(ctx, p.Variable), p.Command)
	if ctx.Value(shellKey{}) == nil || filepath.IsAbs(name) {
		return name
	}
	folders := filepath.SplitList(Getenv(ctx, "PATH"))
	if strings.Contains(name, "/") {
		folders = []string{Getenv(ctx, "PWD")}
	}
	for _, folder := range folders {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return name
}
