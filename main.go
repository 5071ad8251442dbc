// Command srmlab is a terminal workbench for stimulus response matrices.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"srmlab/ui"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A second signal ends the program at once.
	context.AfterFunc(ctx, stop)
	os.Exit(ui.Main(ctx, os.Args[1:], os.Stdout, os.Stderr))
}
