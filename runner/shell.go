package runner

import (
	"context"

	"srmlab/runner/internal/driver"
)

// WithShell makes a run find its runtimes by another process's variables, its PATH among them.
func WithShell(ctx context.Context, getenv func(string) string) context.Context {
	return driver.WithShell(ctx, getenv)
}
