// Package glob matches the patterns that users write for paths, such as plugins/*/skills or **/fixtures.
package glob

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/skilldrill/skilldrill/internal/realpath"
)

// Expand returns the paths that a pattern matches, sorted. A path that exists is never read as a
// pattern, and neither is one with no wildcard: the caller reports it if it is missing.
func Expand(pattern string) ([]string, error) {
	if _, err := os.Lstat(pattern); err == nil || !strings.ContainsAny(pattern, "*?[{") {
		return []string{pattern}, nil
	}
	matches, err := doublestar.FilepathGlob(pattern, doublestar.WithNoFollow())
	if err != nil {
		return nil, fmt.Errorf("not a valid pattern: %w", err)
	}
	if len(matches) == 0 {
		return nil, errors.New("this pattern matches no file or folder")
	}
	slices.Sort(matches)
	return matches, nil
}

// Check refuses a pattern of Exclusions that could never match.
func Check(pattern string) error {
	switch {
	case strings.TrimSpace(pattern) == "":
		return errors.New("a pattern is empty")
	case !doublestar.ValidatePattern(filepath.ToSlash(pattern)):
		return fmt.Errorf("%q is not a valid pattern: a bracket or a brace is left open", pattern)
	case strings.HasPrefix(pattern, "!"):
		return fmt.Errorf("%q is not a valid pattern: a leading ! does not negate it", pattern)
	case filepath.IsAbs(pattern):
		return fmt.Errorf("%q must be relative to the project's folder", pattern)
	default:
		return nil
	}
}

// Covers reports whether a pattern would match the path, which need not exist.
func Covers(pattern, path string) bool {
	// Expand reports a pattern that is not valid.
	matched, _ := doublestar.PathMatch(realpath.Absolute(pattern), realpath.Absolute(path))
	return matched
}

// Exclusions are patterns, relative to Dir, of what is not to be read. The zero value excludes nothing.
type Exclusions struct {
	Dir      string
	Patterns []string
}

// Match returns the pattern that excludes the path or a folder above it, or "".
func (e Exclusions) Match(path string) string {
	if len(e.Patterns) == 0 {
		return ""
	}
	relative, _ := filepath.Rel(realpath.Absolute(e.Dir), realpath.Absolute(path))
	for _, pattern := range e.Patterns {
		if matched, _ := doublestar.Match(filepath.ToSlash(filepath.Clean(pattern))+"/**", filepath.ToSlash(relative)); matched {
			return pattern
		}
	}
	return ""
}
