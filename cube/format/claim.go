package format

import (
	"fmt"
	"reflect"
	"slices"
)

type claimKey struct{ abstraction, kind, name string }

// claim is what a file of this import has put under a name.
type claim struct {
	file    string
	content any
}

// claim refuses to give one name to two different things in one import, where
// the later would silently replace the earlier.
func (im *importer) claim(key claimKey, f file, content any) error {
	if earlier, seen := im.claims[key]; seen && !reflect.DeepEqual(earlier.content, content) {
		return fmt.Errorf("%s already has a different %s named %s; remove or rename one of them", earlier.file, key.kind, key.name)
	}
	if im.claims == nil {
		im.claims = map[claimKey]claim{}
	}
	im.claims[key] = claim{f.shown, content}
	return nil
}

// distinct keeps the first item of each name.
func distinct[T any](items []T, name func(T) string) []T {
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		repeated := seen[name(item)]
		seen[name(item)] = true
		return repeated
	})
}
