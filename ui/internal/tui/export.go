package tui

import (
	"context"
	"os"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

func (a *app) export() {
	about := "with the oracle " + a.oracle + ": .parquet or .csv for LASSO, .jsonl for each sample's result"
	a.askPath("export to", about, a.session.FreeName(".parquet"), func(path string) {
		req := action.ExportRequest{Scope: action.Scope{Oracle: a.oracle}, Path: path}
		write := func() {
			var rows int
			a.change(func(ctx context.Context) (err error) {
				rows, err = a.session.Export(ctx, req)
				return err
			}, func() { a.tell("wrote %s to %s", show.Count(rows, "row"), path) })
		}
		if _, err := os.Lstat(path); err == nil {
			a.offer(path+" exists", binding{"r", "", "replace it", write})
		} else {
			write()
		}
	})
}
