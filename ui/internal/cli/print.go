package cli

import (
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/render"
)

// formatFlag is shared by the commands that print rows.
type formatFlag struct {
	Format string `enum:"table,csv,json,markdown,latex" default:"table" help:"One of ${enum}."`
}

// forPrograms reports whether the format is for programs, which want one
// rectangular table with whole values.
func (f formatFlag) forPrograms() bool { return f.Format == "json" || f.Format == "csv" }

func (f formatFlag) print(e *env, tables ...action.Table) error {
	for _, t := range tables {
		if t.Caption != "" {
			e.tell("%s", t.Caption)
		}
	}
	return render.Write(e.stdout, f.Format, tables...)
}
