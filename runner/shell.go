package runner

import (
	"context"

	"srmlab/runner/internal/host"
)

// WithShell makes a run find its runtimes by another process's variables, its PATH among them.
func WithShell(ctx context.Context, getenv func(string) string) context.Context {
	return host.WithShell(ctx, getenv)
}
