package executor

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/realpath"
)

// Sources returns the absolute paths of the code that the executor runs, and of what it declares that it writes.
// Some of either may not exist. It starts no process.
func (s *Spec) Sources() (code, written []string) {
	if !s.IsProgram() {
		return nil, nil
	}
	for _, path := range s.command.access.writable {
		written = append(written, s.command.path(path))
	}
	code, _ = s.command.sources()
	for _, listed := range s.command.access.folders { // what a call leaves in one is no edit to the skill
		folder := s.command.path(strings.TrimRight(listed, "*"))
		holdsCode := slices.ContainsFunc(code, func(file string) bool { return realpath.Contains(folder, file) })
		if !holdsCode && !s.command.access.readsOnly {
			written = append(written, folder)
		}
	}
	return code, written
}

// Reads returns the absolute form of each relative path that a program declares under read.
// The other entries, such as those with a variable, differ from one machine to the next.
func (s *Spec) Reads() (paths []string) {
	if !s.IsProgram() {
		return nil
	}
	for _, path := range s.command.access.readable {
		if !filepath.IsAbs(path) && !strings.HasPrefix(path+"/", "~/") {
			paths = append(paths, s.command.path(path))
		}
	}
	return paths
}

// LooseSources returns the Go code that a copy of Sources would not build from: what is reached through
// go.work, an absolute path or a symbolic link to a module.
func (s *Spec) LooseSources() (loose []string) {
	if s.IsProgram() {
		_, loose = s.command.sources()
	}
	return loose
}

func (c *commandSpec) sources() (paths, loose []string) {
	for _, word := range append([]string{c.program, c.pythonFile}, c.args...) {
		if file := c.ownFile(word); file != "" {
			paths = append(paths, file)
		}
	}
	if c.goPackage != "" {
		var code []string
		code, loose = goSources(c.goFolder())
		paths = append(paths, code...)
	}
	return paths, loose
}
