package value

import (
	"fmt"
	"slices"
	"strings"
)

// goPrinted returns what Go's %v prints for v. Maps and structs are in the order
// of their printed keys, since both sides only have to agree.
func goPrinted(v Value) string {
	switch v.Kind {
	case Null:
		return "<nil>"
	case Bool, Int, String:
		return v.Text
	case Float:
		return fmt.Sprint(v.Number)
	case Complex:
		return fmt.Sprint(complex(v.Items[0].Number, v.Items[1].Number))
	case Bytes:
		return fmt.Sprintf("%d", []byte(v.Text))
	case List, Tuple:
		parts := make([]string, len(v.Items))
		for i, item := range v.Items {
			parts[i] = goPrinted(item)
		}
		return "[" + strings.Join(parts, " ") + "]"
	case Map, Object:
		var parts []string
		for pair := range slices.Chunk(v.Items, 2) {
			parts = append(parts, goPrinted(pair[0])+":"+goPrinted(pair[1]))
		}
		slices.Sort(parts)
		if v.Kind == Object {
			return "{" + strings.Join(parts, " ") + "}"
		}
		return "map[" + strings.Join(parts, " ") + "]"
	}
	return v.String()
}
