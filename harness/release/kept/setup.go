package kept

import (
	"errors"
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/realpath"
)

// setUp gives a kept program a place to run in. Its own files are the kept ones; whatever else its
// relative paths may reach, such as data, output folders and installed packages, links to the project's.
func (s Shelf) setUp(stored *workflow.Skill, described index, key Key) (*workflow.Skill, error) {
	copied, _ := filepath.Abs(filepath.Join(s.Path(key), filesName))
	home, _ := filepath.Abs(filepath.Join(s.Project, described.Root))
	place := filepath.Join(s.Scratch, relative(s.Dir, s.Path(key)))
	if described.Whole {
		described.origin = filepath.Join(home, described.Anchor)
	}
	skill, err := described.load(place, key)
	if err != nil {
		if err := copyTree(copied, place); err != nil {
			return nil, err
		}
		if skill, err = described.load(place, key); err != nil {
			return nil, errors.Join(err, os.RemoveAll(place))
		}
	}
	linked := []string{filepath.Join(described.Anchor, ".venv"), filepath.Join(described.Anchor, "node_modules")}
	if !described.OwnsFolder { // an entry of a list shares its folder with the rest of the project
		linked = append(linked, neighbours(home, copied, described.Anchor, described.Anchor)...)
	}
	for dir := filepath.FromSlash(described.Anchor); dir != "."; {
		dir = filepath.Dir(dir)
		linked = append(linked, neighbours(home, copied, dir, described.Anchor)...)
	}
	if described.Whole {
		linked = besideSharedCode(linked, stored, home, copied)
		linked = withoutLaterCode(linked, laterCode(stored, home, copied), home, place)
	}
	_, written := stored.Executor.Sources()
	for _, path := range written {
		if within := relative(copied, path); filepath.IsLocal(within) {
			linked = append(linked, within)
			if _, err := os.Stat(filepath.Join(home, within)); err != nil && filepath.Ext(within) == "" {
				_ = os.MkdirAll(filepath.Join(home, within), 0o777) // running it reports what cannot be written
			}
		}
	}
	for _, path := range linked {
		if _, err := os.Stat(filepath.Join(copied, filepath.Dir(path), "go.mod")); err == nil && described.OwnModules && filepath.Base(path) == "vendor" {
			continue // Go would build from it, though the version was measured without
		}
		if _, err := os.Stat(filepath.Join(home, path)); err == nil {
			_ = os.MkdirAll(filepath.Dir(filepath.Join(place, path)), 0o755)
			_ = os.Symlink(filepath.Join(home, path), filepath.Join(place, path)) // it may be there from last time
		}
	}
	return skill, nil
}

// besideSharedCode corrects the links within the folders that a program declares under read. It gets all the data
// there, but no compiled code, which could take the place of what was kept.
func besideSharedCode(linked []string, stored *workflow.Skill, home, copied string) []string {
	for _, read := range stored.Executor.Reads() {
		declared := relative(copied, read)
		_ = filepath.WalkDir(read, func(dir string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() || !filepath.IsLocal(declared) || holds(dir, stored.Anchor()) {
				return err
			}
			dotFiles, _ := fs.Glob(os.DirFS(filepath.Join(home, relative(copied, dir))), ".*")
			for _, name := range dotFiles {
				linked = append(linked, filepath.Join(relative(copied, dir), name))
			}
			return nil
		})
		linked = slices.DeleteFunc(linked, func(path string) bool {
			return holds(declared, path) && filepath.Base(path) == "__pycache__"
		})
	}
	return linked
}

// laterCode lists the code that the project now has under a program's read paths, and that was not kept.
func laterCode(stored *workflow.Skill, home, copied string) (paths []string) {
	_, written := stored.Executor.Sources()
	for _, read := range stored.Executor.Reads() {
		for _, file := range workflow.CodeAt(realpath.Of(home), filepath.Join(home, relative(copied, read))) {
			path := relative(home, file)
			kept := filepath.Join(copied, path)
			isOutput := slices.ContainsFunc(written, func(output string) bool { return holds(output, kept) })
			if _, err := os.Stat(kept); err != nil && !isOutput {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// withoutLaterCode links a folder that has gained code entry by entry, and leaves that code out.
// A new package lib/rates/ would otherwise be imported in place of the kept lib/rates.py.
func withoutLaterCode(linked, later []string, home, place string) (paths []string) {
	for _, path := range linked {
		if !slices.ContainsFunc(later, func(code string) bool { return holds(path, code) }) {
			paths = append(paths, path)
			continue
		}
		if _, err := os.Readlink(filepath.Join(place, path)); err == nil { // from when it held only data
			_ = os.Remove(filepath.Join(place, path))
		}
		var inner []string
		entries, _ := os.ReadDir(filepath.Join(home, path)) // a file has none
		for _, entry := range entries {
			if entry.Name() != "__pycache__" {
				inner = append(inner, filepath.Join(path, entry.Name()))
			}
		}
		paths = append(paths, withoutLaterCode(inner, later, home, place)...)
	}
	return paths
}

// neighbours lists what the project has in a folder, and the copy has not. Go code is all in the copy.
func neighbours(home, copied, dir, anchor string) (paths []string) {
	entries, _ := os.ReadDir(filepath.Join(home, dir))
	isCode := codeIn(filepath.Join(copied, dir))
	for _, entry := range entries {
		path, name := filepath.Join(dir, entry.Name()), entry.Name()
		switch _, err := os.Stat(filepath.Join(copied, path)); {
		case isCode(name), strings.HasPrefix(name, ".") && name != ".venv":
		case err != nil:
			paths = append(paths, path)
		case entry.IsDir() && !holds(path, filepath.FromSlash(anchor)):
			paths = append(paths, neighbours(home, copied, path, anchor)...)
		}
	}
	return paths
}

// codeIn tells the names that a Go build would take from a folder, embedded files among them.
func codeIn(dir string) func(name string) bool {
	context := build.Default
	context.UseAllFiles = true
	found, _ := context.ImportDir(dir, 0) // with no package there, it embeds nothing
	patterns := []string{"*.go", "go.*"}
	if len(found.GoFiles) > 0 {
		patterns = append(patterns, "*.s")
	}
	for _, pattern := range found.EmbedPatterns {
		first, _, _ := strings.Cut(strings.TrimPrefix(pattern, "all:"), "/")
		patterns = append(patterns, first)
	}
	return func(name string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			matches, _ := filepath.Match(pattern, name)
			return matches
		})
	}
}

func copyTree(from, to string) error {
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return CopyFile(path, filepath.Join(to, relative(from, path)))
	})
}
