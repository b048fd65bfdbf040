package changed

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

// Excuses reports whether a threshold that a target misses at the ref too was really missed before the change.
// That is unknown where the ref was not read whole, or where today's code may answer for both sides,
// as an MCP server or the user's own router may.
func (r *Ref) Excuses(p *project.Project, now target.Definition) bool {
	return len(r.mistakes) == 0 && r.unreadable == "" && !p.HasServers() && !now.RunsUserCode()
}

// unreadFiles lists the ref's files that could not be read as part of the project, and that the change has
// edited, moved or removed. Nothing can show that it kept the cases and gates that they stand for.
func (r *Ref) unreadFiles() []string {
	var paths []string
	for _, mistake := range r.mistakes {
		if name, inTree := r.files.nameOf(mistake.At.Path); inTree && r.files.edited(name) {
			paths = append(paths, name)
		}
	}
	if len(r.Run.Cases) == 0 && len(r.Run.Skills) == 0 { // the project is new, or was in another folder
		paths = append(paths, r.files.removed(project.FileName, "SKILL.md", "manifest.yaml")...)
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

// nameOf returns the name that git has for a path of the snapshot.
func (s *snapshot) nameOf(path string) (name string, inTree bool) {
	relative, err := filepath.Rel(filepath.Join(s.dir, "tree"), path)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// edited reports whether a file of the snapshot is different today, or gone.
func (s *snapshot) edited(name string) bool {
	was, missing := textfile.Read(filepath.Join(s.dir, "tree", name))
	now, _ := textfile.Read(filepath.Join(s.repository, name))
	return missing == nil && !sameWords(was, now)
}

// removed lists the snapshot's files that have one of these base names, and are gone today.
func (s *snapshot) removed(baseNames ...string) (names []string) {
	_ = fs.WalkDir(os.DirFS(filepath.Join(s.dir, "tree")), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && slices.Contains(baseNames, entry.Name()) {
			if _, gone := os.Lstat(filepath.Join(s.repository, name)); gone != nil {
				names = append(names, name)
			}
		}
		return err
	})
	return names
}
