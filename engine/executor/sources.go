package executor

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var moduleLine = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)

// SourcesDigest identifies the code that the executor runs, which may lie outside the skill's folder.
// It starts no process, and is empty for a nil spec or one that is no program.
func (s *Spec) SourcesDigest() string {
	if !s.IsProgram() {
		return ""
	}
	hash := sha256.New()
	for _, path := range s.command.sources() {
		if content, err := os.ReadFile(path); err == nil { // running the skill reports what cannot be read
			name, _ := filepath.Rel(s.command.dir, path)
			_, _ = fmt.Fprintf(hash, "%s\x00%x", filepath.ToSlash(name), sha256.Sum256(content))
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
	return s.command.sources(), written
}

func (c *commandSpec) sources() []string {
	var paths []string
	for _, word := range append([]string{c.program, c.pythonFile}, c.args...) {
		if file := c.ownFile(word); file != "" {
			paths = append(paths, file)
		}
	}
	if c.goPackage != "" {
		paths = append(paths, goSources(c.goFolder())...)
	}
	return paths
}

// goSources lists what a package is built from: its files, those of the packages of its module that
// it imports however indirectly, and the module's requirements.
func goSources(dir string) []string {
	root, module := moduleOf(dir)
	paths := []string{filepath.Join(root, "go.mod"), filepath.Join(root, "go.sum")}
	context := build.Default
	context.CgoEnabled, context.UseAllFiles = false, true // the same files on every system
	for folders, i := []string{dir}, 0; i < len(folders); i++ {
		found, _ := context.ImportDir(folders[i], 0) // a broken package is still described in part
		for _, name := range slices.Concat(found.GoFiles, found.SFiles) {
			paths = append(paths, filepath.Join(folders[i], name))
		}
		paths = append(paths, embedded(folders[i], found.EmbedPatterns)...)
		for _, imported := range found.Imports {
			rest, own := strings.CutPrefix(imported+"/", module+"/")
			if folder := filepath.Join(root, rest); own && !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return paths
}

func moduleOf(dir string) (root, module string) {
	for root = dir; ; root = filepath.Dir(root) {
		text, _ := os.ReadFile(filepath.Join(root, "go.mod"))
		if match := moduleLine.FindSubmatch(text); match != nil {
			return root, string(match[1])
		}
		if root == filepath.Dir(root) {
			return dir, ""
		}
	}
}

func embedded(dir string, patterns []string) (paths []string) {
	folder := os.DirFS(dir)
	for _, pattern := range patterns {
		matches, _ := fs.Glob(folder, strings.TrimPrefix(pattern, "all:"))
		for _, match := range matches {
			_ = fs.WalkDir(folder, match, func(path string, _ fs.DirEntry, err error) error {
				paths = append(paths, filepath.Join(dir, path))
				return err
			})
		}
	}
	return paths
}
