package tui

import (
	"context"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

// layoutExporters write the whole cube for other tools than LASSO.
func (a *app) layoutExporters() []exporter {
	scope := action.Scope{Oracle: a.oracle}
	return []exporter{{"o", "the whole cube, as an Observation Lakehouse", "a new folder, with the oracle " + a.oracle, "-lakehouse",
		func(ctx context.Context, path string) (string, error) {
			rows, err := a.session.Export(ctx, action.ExportRequest{Scope: scope, Path: path, As: "lakehouse"})
			return show.Count(rows, "row"), err
		}}}
}
