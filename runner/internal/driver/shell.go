package driver

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

type shellKey struct{}

// WithShell makes Find go by another process's variables, its PATH among them.
func WithShell(ctx context.Context, getenv func(string) string) context.Context {
	return context.WithValue(ctx, shellKey{}, getenv)
}

func variable(ctx context.Context, name string) string {
	if getenv, other := ctx.Value(shellKey{}).(func(string) string); other {
		return getenv(name)
	}
	return os.Getenv(name)
}

// locate returns the program that a name means in the other process, if there is one.
func locate(ctx context.Context, name string) string {
	if ctx.Value(shellKey{}) == nil || filepath.IsAbs(name) {
		return name
	}
	folders := filepath.SplitList(variable(ctx, "PATH"))
	if strings.Contains(name, "/") {
		folders = []string{variable(ctx, "PWD")}
	}
	for _, folder := range folders {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return name
}
