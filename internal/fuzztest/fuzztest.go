// Package fuzztest holds what the fuzz targets of the readers share.
package fuzztest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/skilldrill/skilldrill/internal/problem"
)

// File writes text under a name in a new folder, and returns its path.
func File(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Located fails unless each problem in err, which may be nil, names a file and says something.
func Located(t testing.TB, err error) {
	t.Helper()
	for _, one := range problem.Of(err) {
		if one.At.Path == "" || one.Message == "" {
			t.Fatalf("a refusal has no place or no reason: %#v", one)
		}
	}
}
