// Package lazy puts off work that every start of the program would otherwise pay for.
package lazy

import (
	"regexp"
	"sync"
	"testing"
)

// Regexp compiles a pattern when it is first used. Under test it does so at once, so that no bad pattern ships.
func Regexp(pattern string) func() *regexp.Regexp {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	if testing.Testing() {
		compiled()
	}
	return compiled
}
