package runner

import (
	"context"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/runner/internal/wire"
)

// Remote executes batches on other machines. Package remote has the one there is.
type Remote interface {
	// Open starts a run's queue. If own is not nil, it takes batches as a worker does.
	Open(ctx context.Context, languages []string, own wire.Executor) (wire.Queue, error)
}

// hostsSetting, followed by a runtime, lists the workers that have executed with it.
const hostsSetting = "hosts of "

// noteHosts keeps workers' names beside the setups, where they are no part of a cell's identity.
func noteHosts(tx *cube.Tx, batch []filling) {
	seen := map[[2]string]bool{}
	for _, f := range batch {
		if key := [2]string{f.host, f.Setup.Runtime}; f.host != "" && !seen[key] {
			seen[key] = true
			name := hostsSetting + f.Setup.Runtime
			hosts := append(strings.Fields(tx.Setting(name)), f.host)
			slices.Sort(hosts)
			tx.SetSetting(name, strings.Join(slices.Compact(hosts), " "))
		}
	}
}
