package golden

import (
	"bytes"
	"path/filepath"
	"slices"

	"github.com/skilldrill/skilldrill/internal/realpath"
	"github.com/skilldrill/skilldrill/internal/textfile"
	"github.com/skilldrill/skilldrill/skills"
)

// takeBesideCopies takes the case files of a skill, whichever of its copies holds them.
// A file that was copied along with the skill is read once.
func (s *search) takeBesideCopies(skill *skills.Skill) {
	earlier := map[string][]string{} // by the path within the skill
	for _, dir := range append([]string{skill.CaseDir()}, skill.Copies...) {
		found, _ := s.walk(dir, skillRoot, map[string]bool{})
		s.takeBeside(slices.DeleteFunc(found, func(file foundFile) bool {
			if file.nested || !hasCaseExtension(file.path) {
				return file.nested
			}
			within, _ := filepath.Rel(dir, file.path) // the walk began at dir
			if slices.ContainsFunc(earlier[within], func(other string) bool { return sameText(other, file.path) }) {
				s.taken[s.real.Of(file.path)] = true
				return true
			}
			earlier[within] = append(earlier[within], file.path)
			return false
		}))
	}
}

func sameText(a, b string) bool {
	first, errA := textfile.Read(a)
	second, errB := textfile.Read(b)
	return errA == nil && errB == nil && realpath.Of(a) != realpath.Of(b) && bytes.Equal(first, second)
}
