package gitsource

import (
	"os"
	"path/filepath"
)

// Present returns where the skills lie of the sources that are checked out already, and the other sources. It runs no git.
func (s Shared) Present() (paths []string, absent []Source) {
	known, err := s.read()
	if err != nil {
		return nil, s.Sources
	}
	for _, source := range s.Sources {
		commit := known.commit(source)
		path := filepath.Join(s.checkouts(), Short(commit), source.name(), filepath.FromSlash(source.path()))
		if _, err := os.Stat(path); commit == "" || err != nil {
			absent = append(absent, source)
		} else {
			paths = append(paths, path)
		}
	}
	return paths, absent
}
