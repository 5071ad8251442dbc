package action

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"strings"

	"srmlab/cube"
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
