package executor

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/sandbox"
	"github.com/skilldrill/skilldrill/internal/realpath"
)

// largestCopy bounds the bytes that are copied for one attempt.
const largestCopy = 64 << 20

// moveToCopy has the attempt run in a copy of its skill's folder, so that the files which it declares
// that it writes are thrown away. The caller removes the copy, even after an error.
func (a *commandAttempt) moveToCopy() (copied workFolder, err error) {
	dir, err := os.MkdirTemp("", "skilldrill-")
	if err != nil {
		return "", err
	}
	original := a.spec.dir
	if err := copyPublic(original, dir, a.env.Privacy.Files); err != nil {
		return workFolder(dir), fmt.Errorf("copy %s: %w", original, err)
	}
	// A path that leaves the copy, as through a link, still names the real file.
	inCopy := func(path string) (string, bool) {
		relative, err := filepath.Rel(original, path)
		if err != nil || !filepath.IsLocal(relative) {
			return path, false
		}
		for part := relative; part != "."; part = filepath.Dir(part) {
			if _, err := os.Readlink(filepath.Join(dir, part)); err == nil {
				return path, false
			}
		}
		return filepath.Join(dir, relative), true
	}
	for i, path := range a.policy.Write {
		moved, inside := inCopy(path)
		if !inside {
			return workFolder(dir), fmt.Errorf("it writes %s, and only its own folder can be copied", path)
		}
		if a.policy.Write[i] = moved; slices.Contains(a.folders, path) {
			if err := os.MkdirAll(moved, 0o777); err != nil {
				return workFolder(dir), err
			}
		}
	}
	a.program.Path, _ = inCopy(a.program.Path)
	for i := range a.args {
		a.args[i], _ = inCopy(a.args[i])
	}
	spec := *a.spec
	spec.dir, a.spec, a.policy.Read = dir, &spec, append(a.policy.Read, dir)
	return workFolder(dir), nil
}

// copyPublic leaves out private files, and links to installed packages, which are large.
func copyPublic(from, to string, private []string) error {
	from, room := realpath.Of(from), int64(largestCopy)
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == from {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		name, target := entry.Name(), filepath.Join(to, strings.TrimPrefix(path, from))
		isPrivate := func(other string) bool { return realpath.Of(other) == path }
		switch {
		case sandbox.IsPrivateName(name, info.IsDir()), slices.ContainsFunc(private, isPrivate):
		case name == ".venv", name == ".env", name == "node_modules", !info.IsDir() && !info.Mode().IsRegular():
			err = os.Symlink(path, target)
		case info.IsDir():
			return os.Mkdir(target, 0o700)
		default:
			if room -= info.Size(); room < 0 {
				return fmt.Errorf("it holds more than %d MiB", largestCopy>>20)
			}
			var content []byte
			if content, err = os.ReadFile(path); err == nil {
				err = os.WriteFile(target, content, info.Mode().Perm())
			}
		}
		if err == nil && info.IsDir() {
			return filepath.SkipDir
		}
		return err
	})
}
