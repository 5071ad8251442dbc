// Package ui is everything that a person touches: the command line and the workbench.
package ui

import (
	"context"
	"io"

	"srmlab/ui/internal/cli"
)

// Main runs a command line, without the program's name, and returns its exit
// status: 0 done, 1 error, 2 wrong usage.
func Main(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	return cli.Main(ctx, args, stdout, stderr)
}
