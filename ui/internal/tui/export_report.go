package tui

import (
	"context"
	"io"

	"srmlab/ui/internal/report"
)

// reportExporters are offered on every screen.
func (a *app) reportExporters() []exporter {
	req := report.Request{Scope: a.wholeScope(), Details: report.DefaultDetails}
	return []exporter{a.scripted(exporter{"h", "a report on the whole cube, as one HTML page", "judged by the oracle " + a.oracle, ".html",
		func(ctx context.Context, path string) (string, error) {
			if err := report.CheckName(path); err != nil {
				return "", err
			}
			return "the report", a.session.WriteFile(ctx, path, func(w io.Writer) error { return report.Write(ctx, w, a.session, req) })
		}}, "report", req.Flags())}
}
