package golden

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/skilldrill/skilldrill/internal/realpath"
	"github.com/skilldrill/skilldrill/skills"
)

// skillFolders knows which skill owns a folder.
type skillFolders struct {
	names map[string]string // by the real path of the skill's folder
	real  realpath.Cache
}

func foldersOf(catalogue *skills.Catalogue) skillFolders {
	f := skillFolders{names: map[string]string{}, real: realpath.Cache{}}
	for _, skill := range catalogue.Skills {
		for _, dir := range skill.Copies {
			f.names[f.real.Of(dir)] = skill.Name
		}
		if skill.CaseDir() != "" {
			f.names[f.real.Of(skill.CaseDir())] = skill.Name
		}
	}
	return f
}

// skillIn names the skill that owns exactly this folder. A skill that the catalogue has from
// elsewhere, such as a copy or another version, goes by the folder's name.
func (f skillFolders) skillIn(dir string) (name string, found bool) {
	dir = f.real.Of(dir)
	if name, found = f.names[dir]; found {
		return name, true
	}
	return filepath.Base(dir), slices.ContainsFunc(definitionNames(), func(definition string) bool {
		_, err := os.Stat(filepath.Join(dir, definition))
		return err == nil
	})
}

// liesBelow reports whether a skill of the catalogue is in or below dir.
func (f skillFolders) liesBelow(dir string) bool {
	dir = f.real.Of(dir)
	for folder := range f.names {
		if realpath.Contains(dir, folder) {
			return true
		}
	}
	return false
}

// owner names the nearest skill whose folder holds the file.
func (f skillFolders) owner(path string) (name string, found bool) {
	// The path as given comes first, since a skill's evals folder may be a link to elsewhere.
	for _, dir := range []string{realpath.Absolute(path), f.real.Of(path)} {
		for dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
			if name, found = f.skillIn(dir); found {
				return name, true
			}
		}
	}
	return "", false
}
