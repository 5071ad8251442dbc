package action

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"strings"

	"srmlab/cube"
	"srmlab/query"
)

// development is the version of a build from no tag.
const development = "0.1.0-dev"

// version is set by the linker, in .ci/release.
var version string

// Version names this program, and the format of cube that it writes.
func Version() string {
	v := cmp.Or(version, development)
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && strings.HasPrefix(info.Main.Version, "v") {
		// Before the first tag, Go makes up v0.0.0-TIME-COMMIT.
		v = strings.Replace(info.Main.Version, "v0.0.0-", "v"+development+".", 1)[1:]
	}
	return fmt.Sprintf("srmlab %s (cube format %d)", v, cube.FormatVersion())
}

// Setups lists a row for each way in which the matrices' observations were made.
func (s *Session) Setups(ctx context.Context, all []*query.Matrix) (Table, error) {
	t := Table{Columns: []string{"environment", "runtime", "limits", "observations"}}
	abstractions := make([]cube.Abstraction, len(all))
	for i, m := range all {
		abstractions[i] = m.Abstraction
	}
	err := s.cube.View(ctx, func(tx *cube.Tx) error {
		for _, use := range tx.Runtimes(abstractions) {
			if use.Runtime == "" {
				use.Runtime = "recorded by another tool"
			}
			t.add(use.Environment, use.Runtime, use.Limits, use.Observations)
		}
		return nil
	})
	return t, err
}

// SourcesOf returns the sources of some systems, by their digests.
func (s *Session) SourcesOf(ctx context.Context, systems []cube.ID) (sources map[string]string, err error) {
	err = s.cube.View(ctx, func(tx *cube.Tx) error {
		sources = tx.Sources(systems...)
		return nil
	})
	return sources, err
}
