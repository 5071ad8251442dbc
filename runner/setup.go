package runner

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"srmlab/cube"
	"srmlab/runner/internal/driver"
)

// The endings of a setup's runtime and limits.
const inEnvironment, unconfined = ", in ", ", no sandbox"

func limits(timeout time.Duration, noSandbox bool) string {
	text := fmt.Sprintf("%s of CPU, %d MiB, harness %d", timeout, driver.MemoryLimit>>20, driver.Revision)
	if noSandbox {
		text += unconfined
	}
	return text
}

// demanded is the part of a setup that a coordinator decides. The runtime and
// the sandbox are each worker's own, so a distributed run accepts any.
func demanded(s cube.Setup) cube.Setup {
	d := cube.Setup{Limits: strings.TrimSuffix(s.Limits, unconfined)}
	if i := strings.LastIndex(s.Runtime, inEnvironment); i >= 0 {
		d.Runtime = s.Runtime[i:]
	}
	return d
}

// anyRuntime files known results under what is demanded of them, and says how
// each was really made. Among several it takes the setup that the cube met last. Those that only
// an earlier run of a study has come after all these, and go by their names.
func anyRuntime(known map[cube.Identity][]cube.Result, setups map[cube.ID]cube.Setup) (map[cube.Identity][]cube.Result, map[cube.Identity]cube.Setup) {
	order := map[cube.Setup]cube.ID{}
	for id, s := range setups {
		order[s] = id
	}
	results, origins := map[cube.Identity][]cube.Result{}, map[cube.Identity]cube.Setup{}
	for id, rows := range known {
		made := id.Setup
		id.Setup = demanded(made)
		rival, taken := origins[id]
		if !taken || cmp.Or(cmp.Compare(order[made], order[rival]), cmp.Compare(made.Runtime, rival.Runtime), cmp.Compare(rival.Limits, made.Limits)) > 0 {
			results[id], origins[id] = rows, made
		}
	}
	return results, origins
}

// TimeLimitOf returns the CPU time that a setup gave a sheet, or 0 if another tool made it.
func TimeLimitOf(s cube.Setup) time.Duration {
	text, _, _ := strings.Cut(s.Limits, " ")
	limit, _ := time.ParseDuration(text)
	return limit
}

// RuntimeOf returns a setup's runtime, without the name of its environment.
func RuntimeOf(s cube.Setup, environment string) string {
	return strings.TrimSuffix(s.Runtime, inEnvironment+environment)
}
