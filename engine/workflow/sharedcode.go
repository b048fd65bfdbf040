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

// SharedCode lists the code in the project that a program declares under read, relative to Anchor.
// Data there is left out and never opened, since it may be huge and may change without a release.
func (s *Skill) SharedCode() (paths []string) {
	if s.Kept {
		return s.KeptCode
	}
	reads := s.Executor.Reads()
	if len(reads) == 0 {
		return nil
	}
	anchor := s.Anchor()
	top := realpath.Of(topAbove(anchor))
	for _, read := range reads {
		within, _ := filepath.Rel(top, realpath.Of(read))
		if !filepath.IsLocal(within) || slices.ContainsFunc(strings.Split(filepath.ToSlash(within), "/"), isGenerated) {
			continue
		}
		for _, path := range s.disk.code.get(read, codeAt) {
			relative, _ := filepath.Rel(anchor, path)
			paths = append(paths, filepath.ToSlash(relative))
		}
	}
	return paths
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

// codeAt lists the code files at a path, which is a file or a folder.
func codeAt(path string) []string {
	info, err := os.Stat(path)
	switch {
	case err != nil: // running the skill reports it
		return nil
	case info.IsDir():
		return codeIn(path)
	case info.Mode().IsRegular() && (IsCode(path) || isScript(path)):
		return []string{path}
	}
	return nil
}

func codeIn(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	holdsScripts := filepath.Base(dir) == "bin" || filepath.Base(dir) == "scripts"
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == "pyvenv.cfg", name == "kept.json": // a Python environment, or a released version
			return nil
		case strings.HasPrefix(name, "."), isGenerated(name):
		case entry.IsDir():
			paths = append(paths, codeIn(filepath.Join(dir, name))...)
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
