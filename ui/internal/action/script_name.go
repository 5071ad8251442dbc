package action

import (
	"slices"
	"strings"
)

// reserved are Starlark's keywords.
var reserved = strings.Fields(`and as assert async await break class continue def del elif else except finally for from global
	if import in is lambda load nonlocal not or pass raise return try while with yield`)

// ScriptName spells a command or a flag as a script does: "oracle from-system" is oracle.from_system, and import is import_.
func ScriptName(name string) string {
	words := strings.Fields(strings.ReplaceAll(strings.TrimLeft(name, "-"), "-", "_"))
	for i, word := range words {
		if slices.Contains(reserved, word) {
			words[i] += "_"
		}
	}
	return strings.Join(words, ".")
}
