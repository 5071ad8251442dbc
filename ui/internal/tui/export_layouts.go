package tui

// layoutExporters write the whole cube for other tools than LASSO.
func (a *app) layoutExporters() []exporter { return nil }
