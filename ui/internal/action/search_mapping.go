package action

import (
	"cmp"
	"strings"

	"srmlab/cube"
	"srmlab/cube/lazy"
)

// plainCall is a call whose arguments are not converted.
var plainCall = lazy.Regexp(`^([\pL\pM\pN_$.]+)(\([\w, ]*\))$`)

// ShortMapping says how an adapter departs from the interface, such as "enqueue→add, dequeue→remove(0)".
// It is empty for another system.
func ShortMapping(system cube.System) string {
	if system.Origin != cube.Found {
		return ""
	}
	var parts []string
	for binding := range strings.SplitSeq(system.Tags[cube.MappingTag], "; ") {
		wanted, called, _ := strings.Cut(binding, " = ")
		name, arguments, _ := strings.Cut(wanted, "(")
		call := plainCall().FindStringSubmatch(called)
		switch {
		case call == nil || call[2] != "("+arguments:
			parts = append(parts, strings.TrimSuffix(name+"→"+called, "→"))
		case call[1] != name && (name != "create" || !strings.HasSuffix(system.Tags[cube.ClassTag], call[1])):
			parts = append(parts, name+"→"+call[1])
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "as it is")
}
