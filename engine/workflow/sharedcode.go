package workflow

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/realpath"
)

// IsCode tells by a file's name that it is code which a program can load or run. Any other file is data.
func IsCode(name string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".py", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".sh", ".bash", ".zsh", ".ps1", ".bat",
		".cmd", ".rb", ".pl", ".pm", ".php", ".lua", ".r", ".jl", ".awk", ".jq", ".jar", ".wasm":
		return true
	}
	return false
}

// SharedCode lists the code in the project that a program declares under read or imports, relative to Anchor.
// Data there is left out and never opened, since it may be huge and may change without a release.
func (s *Skill) SharedCode() (paths []string) {
	if s.Kept {
		return s.KeptCode
	}
	if !s.Executor.IsProgram() {
		return nil
	}
	anchor := s.Anchor()
	top := realpath.Of(topAbove(anchor))
	found := s.importedCode(top)
	for _, read := range s.Executor.Reads() {
		found = append(found, s.disk.codeAt(top, read)...)
	}
	for _, path := range found {
		relative, _ := filepath.Rel(anchor, path)
		paths = append(paths, filepath.ToSlash(relative))
	}
	return paths
}

func (d *diskCache) codeAt(top, path string) []string {
	return d.code.get(path, func(path string) []string { return CodeAt(top, path) })
}

// topAbove returns the repository that holds a skill's folder, or else its project.
// With neither, it takes the folder to be skills/NAME.
func topAbove(anchor string) string {
	for _, markers := range [][]string{{".git"}, {"skilldrill.yaml", "skilldrill.yml"}} {
		for dir := anchor; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			for _, marker := range markers {
				if _, err := os.Stat(filepath.Join(dir, marker)); err == nil {
					return dir
				}
			}
		}
	}
	return filepath.Dir(filepath.Dir(anchor))
}

// isGenerated holds for the folders of installed packages and compiled code.
func isGenerated(name string) bool {
	return name == "node_modules" || name == "site-packages" || name == "__pycache__" || name == ".venv"
}

// isOwn holds for a path that really lies within top, and not among installed packages.
func isOwn(top, path string) bool {
	within, _ := filepath.Rel(top, realpath.Of(path))
	return filepath.IsLocal(within) && !slices.ContainsFunc(strings.Split(filepath.ToSlash(within), "/"), isGenerated)
}

// CodeAt lists the code files at a path, which is a file or a folder. top is the real path of the project or
// its repository, and what lies outside that is left out.
func CodeAt(top, path string) []string {
	info, err := os.Stat(path)
	switch {
	case err != nil, !isOwn(top, path): // running the skill reports what is missing
		return nil
	case info.IsDir():
		return codeIn(top, path, nil)
	case info.Mode().IsRegular() && (IsCode(path) || isScript(path)):
		return []string{path}
	}
	return nil
}

// codeIn follows links to folders. followed has the targets of those that led here, so that a circle ends.
func codeIn(top, dir string, followed []string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	holdsScripts := filepath.Base(dir) == "bin" || filepath.Base(dir) == "scripts"
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == "pyvenv.cfg", name == "kept.json": // a Python environment, or a released version
			return nil
		case strings.HasPrefix(name, "."), isGenerated(name):
		case entry.IsDir():
			paths = append(paths, codeIn(top, filepath.Join(dir, name), followed)...)
		case entry.Type()&os.ModeSymlink != 0 && !isFile(filepath.Join(dir, name)):
			link := filepath.Join(dir, name)
			target := realpath.Of(link)
			if isOwn(top, link) && !realpath.Contains(target, realpath.Of(dir)) && !slices.Contains(followed, target) {
				paths = append(paths, codeIn(top, link, append(slices.Clip(followed), target))...)
			}
		case IsCode(name), holdsScripts:
			if path := filepath.Join(dir, name); isFile(path) && (IsCode(name) || isScript(path)) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// isScript reports whether a file begins by naming its interpreter.
func isScript(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 2))
	return string(start) == "#!"
}
