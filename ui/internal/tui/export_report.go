package tui

// reportExporters are offered on every screen.
func (a *app) reportExporters() []exporter { return nil }
