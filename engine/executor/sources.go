package executor

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/skilldrill/skilldrill/internal/textfile"
)

// SourcesDigest identifies the code that the executor runs, which may lie outside the skill's folder.
// It starts no process, and is empty for a nil spec or one that is no program.
func (s *Spec) SourcesDigest() string {
	if !s.IsProgram() {
		return ""
	}
	hash := sha256.New()
	for _, path := range slices.Concat(s.command.sources()) {
		if file := sha256.New(); textfile.CopyContent(file, path) == nil { // running the skill reports what cannot be read
			name, _ := filepath.Rel(s.command.dir, path)
			_, _ = fmt.Fprintf(hash, "%s\x00%x", filepath.ToSlash(name), file.Sum(nil))
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// Sources returns the absolute paths of the code that the executor runs, and of what it declares that it writes.
// Some of either may not exist.
func (s *Spec) Sources() (code, written []string) {
	if !s.IsProgram() {
		return nil, nil
	}
	for _, path := range s.command.access.writable {
		written = append(written, s.command.path(path))
	}
	code, _ = s.command.sources()
	return code, written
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
