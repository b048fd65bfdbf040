// Package realpath gives every spelling of a path, and every link to it, the same text.
package realpath

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Of returns the absolute path with no links in it. A path that leads to no file, or to a pipe, is only made absolute.
func Of(path string) string {
	path = Absolute(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// Absolute keeps the links in a path. If the current folder is gone, it returns the path as it is.
func Absolute(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// Contains reports whether inner is outer, or lies below it. Both are real paths, and "" contains nothing.
func Contains(outer, inner string) bool {
	const separator = string(filepath.Separator)
	return outer != "" && strings.HasPrefix(inner+separator, strings.TrimSuffix(outer, separator)+separator)
}

// Cache remembers real paths, so that the folders above many files are looked at once.
// It is for one search, by one goroutine.
type Cache map[string]string

// Of is the function Of.
func (c Cache) Of(path string) string {
	path = filepath.Clean(path)
	if known, found := c[path]; found {
		return known
	}
	dir, name := filepath.Dir(path), filepath.Base(path)
	if info, err := os.Lstat(path); err != nil || info.Mode()&fs.ModeSymlink != 0 || dir == path || name == ".." {
		c[path] = Of(path)
	} else {
		c[path] = filepath.Join(c.Of(dir), name)
	}
	return c[path]
}
