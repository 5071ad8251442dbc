// Package lazy puts off what every command would otherwise pay for as it starts.
package lazy

import (
	"regexp"
	"sync"
	"testing"
)

// Regexp returns a pattern that is compiled when it is first used. In a test that is at once, so that no bad one goes unnoticed.
func Regexp(pattern string) func() *regexp.Regexp {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	if testing.Testing() {
		compiled()
	}
	return compiled
}
